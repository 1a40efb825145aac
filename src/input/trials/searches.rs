//! The files of searches: candidate lists, a key file of mates, a gallery, and IJB's lists of
//! templates.

use std::borrow::Cow;
use std::cmp::Ordering;

use regex::Regex;

use super::key::open_table;
use super::layout::Layout;
use super::options::{ReadOptions, TableOptions};
use super::roles::{Meaning, Role, is_known_heading};
use crate::error::question::Answer;
use crate::error::{OrFail, Result, bail, error};
use crate::input::data::Data;
use crate::input::schema::{ColumnRole, Schema};
use crate::input::spellings::subject_in;
use crate::input::tables::columns::Columns;
use crate::input::tables::header::{HeaderRule, MOST_TITLES, Preamble, normalise, outline};
use crate::input::tables::profile::Profile;
use crate::input::{Files, SampleRow, Table, attributes};
use crate::support::names::Names;
use crate::support::text::lossy;
use crate::trials::attributes::Attributes;
use crate::trials::ids::IdIndex;
/// NIST's columns that say whether a search worked, and whether a row has a candidate.
pub const RETURN_CODE: &str = "searchRetCode";
pub const IS_ASSIGNED: &str = "isAssigned";

/// The placeholders for the subject or the mate of an unmated search.
pub const NO_MATE: [&[u8]; 9] = [
    b"", b"-", b"-1", b"NA", b"nan", b"NaN", b"None", b"null", b"NULL",
];

const SEARCH: ColumnRole = ColumnRole::new(
    "search",
    &["search searchid probe probeid probekey query queryid"],
);
const SUBJECT_HEADINGS: &str = "subject subjectid probesubject probesubjectid probeidentity \
                                probelabel querysubject queryidentity querylabel searchsubject";
const SUBJECT: ColumnRole = ColumnRole::new("subject", &[SUBJECT_HEADINGS]);
const CANDIDATE_HEADINGS: [&str; 2] = [
    "model modelid candidatesubject candidateidentity candidatelabel matchidentity gallerysubject \
     galleryidentity gallerylabel",
    "candidate candidateid templateid gallery galleryid",
];
const LISTS: Schema<3> = Schema {
    roles: [
        SEARCH,
        ColumnRole::new("candidate", &CANDIDATE_HEADINGS),
        SUBJECT,
    ],
    layouts: &[],
};
const MATES: Schema<2> = Schema {
    roles: [
        SEARCH,
        ColumnRole::new(
            "mate",
            &[
                "mate mateid",
                CANDIDATE_HEADINGS[0],
                CANDIDATE_HEADINGS[1],
                SUBJECT_HEADINGS,
            ],
        ),
    ],
    layouts: &["search mate", "mate search"],
};
const GALLERY: Schema<1> = Schema {
    roles: [ColumnRole::new(
        "subject",
        &[
            "subject subjectid identity label person model",
            "id name gallery templateid candidate",
        ],
    )],
    layouts: &["subject"],
};
const TEMPLATES: Schema<2> = Schema {
    roles: [
        ColumnRole::new("template", &["template templateid"]),
        ColumnRole::new("subject", &["subject subjectid"]),
    ],
    layouts: &["template subject", "template subject ..."],
};

fn is_name(heading: &str) -> bool {
    LISTS.knows(heading) || is_known_heading(heading)
}

fn header_rule(options: &ReadOptions) -> HeaderRule<'static> {
    HeaderRule {
        given: options.scores.has_header,
        ..HeaderRule::knowing(&is_name)
    }
}

/// The table's headings. This runs on every score file, so it does not profile the columns.
fn headings(table: &Table, options: &ReadOptions) -> Vec<String> {
    const ROWS: usize = MOST_TITLES + 10;
    let preamble = Preamble::take_from(
        &mut table.head.sample(table.separator, ROWS),
        header_rule(options),
    );
    preamble
        .header
        .map_or(Vec::new(), |header| header.fields.to_vec())
}

fn has_all(headings: &[String], names: &[&str]) -> bool {
    names
        .iter()
        .map(|name| normalise(name))
        .all(|name| headings.iter().any(|heading| normalise(heading) == name))
}

pub fn has_nist_header(table: &Table, options: &ReadOptions) -> bool {
    has_all(
        &headings(table, options),
        &["searchId", "templateId", IS_ASSIGNED],
    )
}

/// `options`, with the roles that the headings of candidate lists give. With a key file, a column
/// of subjects may name the candidates.
pub fn options_for_lists(
    table: &Table,
    has_key: bool,
    options: &ReadOptions,
) -> Result<ReadOptions> {
    let (profile, mut options) = (
        table.profile(header_rule(options)),
        ReadOptions {
            are_candidates: true,
            ..options.clone()
        },
    );
    if options.parser.is_some() {
        return Ok(options);
    }
    if !profile.has_names() {
        // Four columns usually start with the model, but lists usually start with the search.
        if profile.width() == 4
            && !has_key
            && heads_lists(&profile, 0, Some(3))
            && !heads_lists(&profile, 2, Some(3))
        {
            options
                .scores
                .columns
                .get_or_insert("probe,subject,model,score".parse()?);
        }
        return Ok(options);
    }
    if let Columns::ByName(named) = options
        .scores
        .columns
        .get_or_insert(Columns::ByName(Vec::new()))
    {
        let taken: Vec<_> = named
            .iter()
            .filter_map(|(_, heading)| profile.find(heading))
            .collect();
        let [search, candidate, subject] = LISTS.resolve(&profile, [None; 3], &taken)?;
        let [candidate, subject] = if has_key {
            [candidate.or(subject), None]
        } else {
            [candidate, subject]
        };
        for (role, column) in [
            (Role::Probe, search),
            (Role::Model, candidate),
            (Role::Subject, subject),
        ] {
            if let Some(column) = column
                && named.iter().all(|(word, _)| word != role.name())
            {
                named.push((role.name().to_owned(), profile.reference(column)));
            }
        }
    }
    Ok(options)
}

/// Whether rows with the same value in `column` are adjacent and sorted by `scores`, as the rows of
/// a search are.
fn heads_lists(profile: &Profile, column: usize, scores: Option<usize>) -> bool {
    let score = |row: &SampleRow| profile.decimal.parse(row.field(scores?).as_bytes());
    let neighbours: Vec<_> = profile
        .rows
        .windows(2)
        .filter(|pair| pair[0].field(column) == pair[1].field(column))
        .map(|pair| score(&pair[0]).partial_cmp(&score(&pair[1])))
        .collect();
    let are_sorted = !neighbours.contains(&Some(Ordering::Less))
        || !neighbours.contains(&Some(Ordering::Greater));
    are_sorted
        && neighbours.len() >= 2
        && neighbours.len() + profile.columns[column].values.len() == profile.rows.len()
}

/// Whether the header has a search, its subject and a candidate.
pub fn has_headings_of_lists(table: &Table, options: &ReadOptions) -> bool {
    let headings = headings(table, options);
    has_all(&headings, &["subject", "candidate"])
        && headings.iter().any(|heading| SEARCH.headings.has(heading))
}

/// Gives the search and the candidate their columns, where no heading has.
pub fn find_ids(layout: &mut Layout) -> Result<()> {
    if layout.has(Role::Probe) && layout.has(Role::Model) {
        return Ok(());
    }
    let profile = layout.profile.clone();
    let heads_lists = |column: usize| heads_lists(&profile, column, layout.column(Role::Score));
    let mut ids = layout.free_columns();
    ids.retain(|&column| {
        !layout.is_tag(column)
            && Meaning::of(&profile.columns[column].heading) != Meaning::OtherNumber
    });
    let [search, candidate] = match (
        layout.column(Role::Probe),
        layout.column(Role::Model),
        &ids[..],
    ) {
        (Some(search), None, &[candidate]) | (None, Some(candidate), &[search]) => {
            [search, candidate]
        }
        (None, None, &[a, b]) if heads_lists(a) != heads_lists(b) => {
            if heads_lists(a) {
                [a, b]
            } else {
                [b, a]
            }
        }
        _ => {
            let answer = |ids: [usize; 2]| {
                let mut words = vec![("probe", ids[0]), ("model", ids[1])];
                words.extend(layout.column(Role::Score).map(|column| ("score", column)));
                Answer::default().with("columns", Columns::of(&words, &profile))
            };
            let answers = ids
                .iter()
                .flat_map(|&a| {
                    ids.iter()
                        .filter(move |&&b| b != a)
                        .map(move |&b| answer([a, b]))
                })
                .collect();
            bail!(profile.question(
                "it is not clear which column is the search (`probe`), and which its candidate \
                 (`model`)",
                answers
            ));
        }
    };
    layout.assign(Role::Probe, search);
    layout.assign(Role::Model, candidate);
    Ok(())
}

/// Reads a key file whose rows are a search and its mate. Without a header, the searches are in the
/// column that shares ids with those of `lists`, or else in the same position as there.
pub fn read_mates(
    files: &Files,
    data: &Data,
    lists: &Layout,
    options: &TableOptions,
) -> Result<Attributes> {
    let table = open_table(files, data)?;
    let is_name = |heading: &str| {
        MATES.knows(heading)
            || options
                .columns
                .as_ref()
                .is_some_and(|columns| columns.names(heading))
    };
    let profile = table.profile(HeaderRule {
        given: options.has_header,
        ..HeaderRule::knowing(&is_name)
    });
    let given = options
        .columns
        .iter()
        .map(|columns| columns.locate(&profile, "--key-columns"))
        .next()
        .transpose()?
        .unwrap_or_default();
    let stated = ["probe", "model"].map(|role| {
        given
            .iter()
            .find(|(word, _)| *word == role)
            .map(|&(_, column)| (column + 1).to_string())
    });
    let [Some(mut search), Some(mut mate)] =
        MATES.resolve(&profile, stated.each_ref().map(Option::as_deref), &[])?
    else {
        bail!(
            MissingColumn,
            "{} must have rows of a search and its mate; name those columns as probe and model in \
             --key-columns",
            profile.file
        );
    };
    if given.is_empty()
        && !profile
            .columns
            .iter()
            .any(|column| MATES.knows(&column.heading))
    {
        let [of_search, of_candidate] = [Role::Probe, Role::Model]
            .map(|role| lists.column(role).expect("the lists have their ids"));
        let outlines: foldhash::HashSet<_> = lists.profile.columns[of_search]
            .distinct()
            .map(outline)
            .collect();
        let [first, second] = [search, mate].map(|column| {
            let values = || profile.columns[column].distinct();
            (
                values().any(|id| {
                    lists.profile.columns[of_search]
                        .distinct()
                        .any(|other| other == id)
                }),
                values().any(|id| outlines.contains(&outline(id))),
            )
        });
        if second > first || (second == first && of_candidate < of_search) {
            (search, mate) = (mate, search);
        }
    }
    let layout = format!(
        "searches ({}) with their mates ({})",
        profile.mention(search),
        profile.mention(mate)
    );
    attributes::read(table, &profile, Some(search), &[mate], layout)
}

/// Reads the enrolled subjects. `pattern` extracts the subject from any id that it matches.
pub fn read_gallery(files: &Files, data: &Data, pattern: Option<&Regex>) -> Result<IdIndex> {
    let table = Table::open(files, data)?;
    let profile = table.profile(HeaderRule::knowing(&|heading| GALLERY.knows(heading)));
    let [column] = GALLERY.resolve(&profile, [None], &[])?;
    let column = column.or_fail(|| {
        error!(
            MissingColumn,
            "{} must have one enrolled subject in each row, or a column with the heading \
             `subject`; a name with spaces needs quotes",
            profile.file
        )
    })?;
    let rows = attributes::read(
        table,
        &profile,
        Some(column),
        &[],
        format!(
            "a gallery, with its subjects in {}",
            profile.mention(column)
        ),
    )?;
    let Some(pattern) = pattern else {
        return Ok(IdIndex::new(&rows.source, rows.ids.names));
    };
    let mut subjects = Names::default();
    for id in rows.ids.names.iter().map(lossy) {
        let subject = subject_in(&id, pattern).unwrap_or(Cow::from(&id));
        subjects.number([subject.as_bytes()]);
    }
    Ok(IdIndex::new(&rows.source, subjects))
}

/// Reads rows that start with a template and its subject. A template may be listed again, as IJB
/// does for each of its images.
pub fn read_templates(files: &Files, data: &Data) -> Result<Attributes> {
    let table = Table::open(files, data)?;
    let profile = table.profile(HeaderRule::knowing(&|heading| TEMPLATES.knows(heading)));
    let [Some(template), Some(subject)] = TEMPLATES.resolve(&profile, [None; 2], &[])? else {
        bail!(
            MissingColumn,
            "{} must have rows that start `template subject`, or a header with those words",
            profile.file
        );
    };
    let layout = format!(
        "templates ({}) with their subjects ({})",
        profile.mention(template),
        profile.mention(subject)
    );
    attributes::read(table, &profile, Some(template), &[subject], layout)
}
