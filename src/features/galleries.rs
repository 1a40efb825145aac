//! Searching listed galleries for listed templates, as IJB's 1:N protocol does.

use std::path::Path;

use super::all_pairs::run_search;
use crate::analysis::findings::Findings;
use crate::analysis::measure::searches;
use crate::analysis::measure::searches::SearchSet;
use crate::analysis::plan::Plan;
use crate::error::question::Answer;
use crate::error::{Doubt, Question, Result, bail, ensure, error};
use crate::features::measure::samples::{Matchup, Samples};
use crate::features::measure::search;
use crate::features::measure::search::Wanted;
use crate::features::options::ListOptions;
use crate::features::read::listed::VectorIndex;
use crate::features::read::system::System;
use crate::input::Files;
use crate::input::host::Export;
use crate::input::text::number::is_missing;
use crate::input::trials::searches::read_templates;
use crate::input::vectors::labels::without_fraction;
use crate::metrics::ranks::Ranks;
use crate::options::exclude;
use crate::support::names::Names;
use crate::support::text::{counted, lossy};
use crate::trials::attributes::Attributes;
/// `number` is the system's index.
pub fn evaluate(
    (number, name): (usize, &str),
    system: &System,
    lists: &ListOptions,
    plan: &Plan,
) -> Result<Findings> {
    let (files, all) = (&plan.files, system.matchup());
    for (option, export) in [
        ("top_matches", Export::TopMatches(number)),
        ("write_scores", Export::PairScores(number)),
    ] {
        exclude(&[("searches", true), (option, files.host().wants(export))])?;
    }
    let mut plan = searches::plan_for("searches of galleries", plan)?;
    let (wanted, mut identities) = (Wanted::of(&plan, 0), Names::default());
    let tables = lists
        .searches
        .iter()
        .chain(&lists.gallery)
        .map(|data| read_templates(files, data))
        .collect::<Result<Vec<_>>>()?;
    let (source, first_row) = (&tables[0].source, lists.first_row);
    if all.gallery.matrix.names.is_empty()
        && first_row.is_none()
        && tables
            .iter()
            .all(|rows| rows.ids.names.find([b"0"]).is_none())
    {
        let answers = [1, 0].map(|first| Answer::default().with("first-row", first));
        bail!(Question::new(
            source,
            "the vectors have no names, and no list has the row 0, so the rows may count from 1",
            answers.into()
        ));
    }
    let probes = listed(files, &tables[0], all.probes, first_row, &mut identities)?;

    let (mut names, mut each) = (Vec::new(), Vec::new());
    for rows in &tables[1..] {
        let (name, gallery) = (
            rows.source.clone(),
            listed(files, rows, all.gallery, first_row, &mut identities)?,
        );
        ensure!(
            !names.contains(&name),
            InvalidOption,
            "--gallery names {name} twice"
        );
        let matchup = Matchup {
            probes: &probes,
            gallery: &gallery,
            ..all
        };
        ensure!(
            matchup.count_mates() > 0,
            InsufficientData,
            "no subject of {source} is in {name}; the second column of both must be the subject"
        );
        let count = matchup.probes_in_gallery();
        if count > 0 {
            files.ask(
                Doubt::ProbesInGallery,
                Question::new(
                    source,
                    format!(
                        "{} would find themselves in {name}",
                        counted(count, "probe")
                    ),
                    Vec::new(),
                ),
            )?;
        }
        let states = run_search(matchup, wanted, &plan)?;
        each.push(search::ranks(matchup, &states, &identities, &[], wanted));
        names.push(name);
    }
    searches::add_usual_fpirs(
        &mut plan,
        each.iter()
            .map(|ranks| ranks.unmated.len())
            .min()
            .unwrap_or(0),
    );

    let mut ranks = Ranks::default();
    if each.len() == 1 {
        ranks = each.remove(0);
    }
    let file_names: Vec<_> = names
        .iter()
        .map(|name| {
            Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
        })
        .collect();
    let are_distinct = file_names.iter().collect::<foldhash::HashSet<_>>().len() == names.len();
    for (place, of_gallery) in each.into_iter().enumerate() {
        ranks.add_gallery(
            if are_distinct {
                &file_names[place]
            } else {
                &names[place]
            },
            of_gallery,
        );
    }
    searches::evaluate(
        name,
        &[SearchSet {
            set: None,
            source: all.gallery.matrix.source.clone(),
            ranks,
            count_false_matches: None,
        }],
        &plan,
    )
}

/// The samples of `all` that `rows` names, each with its subject.
fn listed(
    files: &Files,
    rows: &Attributes,
    all: &Samples,
    first_row: Option<u32>,
    identities: &mut Names,
) -> Result<Samples> {
    let vectors = VectorIndex::new(all.matrix.row_names(), first_row.or(Some(0)))?;
    // This fails if a template has two subjects.
    rows.index()?;
    let (lookup, mut samples) = (vectors.ids.lookup(), Vec::new());
    for row in 0..rows.len() {
        if rows.ids.codes[row] as usize == samples.len() {
            let [template, subject] = [&rows.ids, &rows.columns[0]]
                .map(|column| without_fraction(lossy(column.get(row))));
            ensure!(
                !is_missing(subject.as_bytes()),
                rows.locate(
                    error!(MalformedRow, "the subject is missing; fill it in"),
                    row
                )
            );
            let sample = vectors
                .find(&lookup, template.as_bytes())
                .map_err(|error| rows.locate(error, row))?;
            samples.push((sample as usize, identities.number([subject.as_bytes()])));
        }
    }
    files.record_loose_match(lookup.finish()?);
    Ok(all.subset(samples))
}
