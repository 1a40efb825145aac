//! Evaluating a system on listed trials, as if their scores came from a file.

use std::sync::Mutex;

use crate::analysis::exports::{write_trials, written_fields};
use crate::analysis::findings::Findings;
use crate::analysis::measure::system;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::plan::Plan;
use crate::error::Result;
use crate::features::read::listed::{ListedTrials, VectorIndex};
use crate::features::read::system::System;
use crate::input::data::Data;
use crate::input::host::Export;
use crate::input::trials::options::ReadOptions;
use crate::options::exclude;
use crate::report::Set;
use crate::trials::table::{Keep, TableSink};
/// `number` is the system's index. `lists` has the dev trials, and optionally the eval trials.
pub fn evaluate(
    (number, name): (usize, &str),
    system: &System,
    lists: &[&Data<'static>],
    options: &ReadOptions,
    first_row: Option<u32>,
    plan: &Plan,
) -> Result<Findings> {
    let (files, matchup) = (&plan.files, system.matchup());
    exclude(&[
        ("trials", true),
        (
            "top_matches",
            files.host().wants(Export::TopMatches(number)),
        ),
    ])?;
    let models = VectorIndex::new(matchup.gallery.matrix.row_names(), first_row)?;
    let probes = (!matchup.leaves_one_out())
        .then(|| VectorIndex::new(matchup.probes.matrix.row_names(), first_row))
        .transpose()?;
    let indexes = [&models, probes.as_ref().unwrap_or(&models)];
    // Only the dev list is checked for 1-based rows, and only if it is a file: programs count from
    // 0.
    let mut sources = Vec::new();
    for (set, list) in Set::BOTH.into_iter().zip(lists) {
        let doubts_first_row = set == Set::Dev && first_row.is_none() && list.path().is_some();
        sources.push((
            set,
            ListedTrials {
                files,
                matchup,
                indexes,
                list,
                options: ReadOptions {
                    conditions: plan
                        .steps
                        .conditions_on(None)
                        .into_iter()
                        .cloned()
                        .collect(),
                    spare_columns: Default::default(),
                    ..options.clone()
                },
                doubts_first_row,
                read: Mutex::default(),
            },
        ));
    }
    if files.host().wants(Export::PairScores(number)) {
        let table_of = |(_, source): &(Set, ListedTrials)| {
            let table = TableSink::new(written_fields(&[]), Keep::All, plan.memory());
            plan.scan(source, &table)?;
            table.finish()
        };
        let tables = sources.iter().map(table_of).collect::<Result<Vec<_>>>()?;
        files.export(Export::PairScores(number), &|out| {
            write_trials(&Vec::from_iter(&tables), &[], out)
        })?;
    }
    system::evaluate(
        name,
        sources
            .iter()
            .map(|(set, source)| SetInput::new(Some(*set), source))
            .collect(),
        plan,
    )
}
