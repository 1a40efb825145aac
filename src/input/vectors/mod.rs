//! Feature vectors with a label each: separating the features from the columns beside them.

use crate::input::trials::side_tables::WantedColumns;
pub(crate) mod labels;
pub(crate) mod matrix;
pub(crate) mod vector_file;
use regex::Regex;

use crate::error::Result;
use crate::error::question::{Answer, MOST_ANSWERS};
use crate::input::bytes::files::Files;
use crate::input::data::{Data, LabelledVectors};
use crate::input::opened::Opened;
use crate::input::schema::NAMES;
use crate::input::tables::header::{HeaderRule, outline, words};
use crate::input::tables::lists::List;
use crate::input::tables::profile::{Column, Content, Profile};
use crate::input::vectors::labels::{LabelOptions, heads_labels};
use crate::input::vectors::matrix::{Matrix, Selection};
use crate::input::vectors::vector_file::{FEATURE, VectorFile};
use crate::report::Reading;
use crate::support::text::counted;

/// Whole numbers under a heading of only these words are not a feature.
const BOOKKEEPING: [&str; 26] = [
    "id",
    "ids",
    "labels",
    "index",
    "idx",
    "no",
    "number",
    "session",
    "rep",
    "repetition",
    "frame",
    "sample",
    "trial",
    "recording",
    "fold",
    "split",
    "camera",
    "label",
    "class",
    "subject",
    "person",
    "user",
    "identity",
    "speaker",
    "target",
    "gesture",
];
/// Fewer rows than this may hold only whole numbers by chance.
const ROWS_TO_TELL_WHOLE_NUMBERS: usize = 6;

/// What the user has said about reading vectors and their labels.
#[derive(Clone, Copy, Default)]
pub struct VectorOptions<'a> {
    pub has_header: Option<bool>,
    /// The columns to skip. `none` confirms that every column of numbers is a feature.
    pub skip_columns: &'a [String],
    /// The column of the labels, in the label file if there is one, or else beside the features.
    pub label_column: Option<&'a str>,
    /// The column of the rows' names, or `none`.
    pub name_column: Option<&'a str>,
    pub id_pattern: Option<&'a Regex>,
    /// The columns that are attributes rather than features.
    pub attributes: Option<WantedColumns<'a>>,
    /// Whether the rows need only their names.
    pub wants_no_labels: bool,
    /// Whether the numbers are a matrix of scores, whose headings are names of any kind.
    pub holds_scores: bool,
}

/// `has_labels` says that no labels are wanted from this file.
pub fn open(
    files: &Files,
    data: &Data,
    has_labels: bool,
    options: VectorOptions,
) -> Result<VectorFile> {
    let (names, array) = match data.open(files)? {
        Opened::Array(array) => (Vec::new(), array),
        Opened::NamedRows(names, array) => (names, array),
        // Only labels, beside the vectors in their file, are a reason to read several arrays.
        Opened::Arrays(arrays) if has_labels => (Vec::new(), arrays.into_array()?),
        opened => {
            let table = opened.into_table(files, &|_| false)?;
            let is_name = |heading: &str| NAMES.has(heading) || heads_labels(heading);
            let names_columns = || {
                table
                    .sample()
                    .rows
                    .first()
                    .is_some_and(|row| row.field(0).is_empty() || !row.has_number())
            };
            let given = options.has_header.or((options.holds_scores
                && !table.head.is_typed()
                && names_columns())
            .then_some(true));
            let profile = table.profile(HeaderRule {
                given,
                ..HeaderRule::knowing(&is_name)
            });
            let mut selection = select(&profile, options, has_labels)?;
            if let Some(wanted) = options.attributes {
                selection.attributes = wanted.columns_in(&profile, &selection.unused(&profile));
            }
            files.record(reading(&profile, &selection, options));
            return Ok(VectorFile::Read(Matrix::of_table(
                table, &profile, &selection, FEATURE,
            )?));
        }
    };
    array.expect_rows()?;
    let vectors = VectorFile::Unread { array, names };
    files.record(Reading::new(
        vectors.row_names().source,
        layout_of(vectors.width(), options),
    ));
    Ok(vectors)
}

/// The vectors, and the label of each.
pub fn read(
    files: &Files,
    input: &LabelledVectors,
    options: VectorOptions,
) -> Result<(Matrix, Vec<String>)> {
    let vectors = open(files, &input.vectors, input.labels.is_some(), options)?;
    with_labels(files, vectors, input.labels.as_ref(), options)
}

/// The labels come from the file `labels`, a column of labels, or the names. They are empty if
/// there are none.
pub fn with_labels(
    files: &Files,
    vectors: VectorFile,
    labels: Option<&Data>,
    options: VectorOptions,
) -> Result<(Matrix, Vec<String>)> {
    let label_options = LabelOptions {
        are_cameras: false,
        column: options.label_column,
        // An array has no columns to skip, so the option applies to its label file.
        skip_columns: if matches!(vectors, VectorFile::Read(_)) {
            &[]
        } else {
            options.skip_columns
        },
        pattern: options.id_pattern,
    };
    let mut matrix = vectors.into_matrix(files)?;
    let labels = match labels {
        Some(labels) => labels::read(files, labels, matrix.row_names(), label_options)?,
        None if matrix.labels.is_empty() => matrix.names.clone(),
        None => std::mem::take(&mut matrix.labels),
    };
    Ok((
        matrix,
        labels.into_iter().map(labels::without_fraction).collect(),
    ))
}

fn layout_of(width: usize, options: VectorOptions) -> String {
    if options.holds_scores {
        format!(
            "a matrix with a row for each probe, and {}",
            counted(width, "column")
        )
    } else {
        format!("vectors of {}", counted(width, "feature"))
    }
}

fn reading(profile: &Profile, selection: &Selection, options: VectorOptions) -> Reading {
    let mut layout = layout_of(selection.numbers.len(), options);
    for (column, word) in [(selection.name, "names"), (selection.label, "labels")] {
        layout.extend(column.map(|column| format!(", with {word} in {}", profile.mention(column))));
    }
    if !selection.attributes.is_empty() {
        let columns: Vec<_> = selection
            .attributes
            .iter()
            .map(|(_, column)| *column)
            .collect();
        layout += &format!(", with attributes in {}", profile.mention_all(&columns));
    }
    profile.reading(layout, &selection.unused(profile))
}

fn select(profile: &Profile, options: VectorOptions, has_label_file: bool) -> Result<Selection> {
    let columns = &profile.columns;
    let skipped = options.skip_columns.iter().filter(|name| *name != "none");
    let skipped = profile.require_each(skipped, "--skip-columns")?;
    require_one_list(profile, options)?;
    let mut label = match options.label_column {
        Some(name) if !has_label_file => Some(profile.require(name, "--label-column")?),
        _ => None,
    };
    // A column named as an attribute is not a feature, but may still hold the names or the labels.
    let attributes = options
        .attributes
        .map_or(Vec::new(), |wanted| wanted.named_in(profile));
    let is_attribute = |column: usize| {
        attributes.iter().any(|(_, other)| *other == column)
            && !columns[column].heading.is_empty()
            && !heads_labels(&columns[column].heading)
            && !NAMES.has(&columns[column].heading)
    };
    let mut open: Vec<_> = (0..profile.width())
        .filter(|&column| !is_attribute(column))
        .collect();
    open.retain(|column| !skipped.contains(column) && Some(*column) != label);
    // Kaldi's text archives have these around each vector.
    open.retain(|&column| {
        !columns[column].distinct().eq(["["]) && !columns[column].distinct().eq(["]"])
    });
    let name = match options.name_column {
        Some("none") => None,
        Some(name) => Some(profile.require(name, "--name-column")?),
        None => find_names(profile, &open, has_label_file || label.is_some())?,
    };
    open.retain(|&column| Some(column) != name && !profile.is_index(column));
    let (others, numbers): (Vec<_>, Vec<_>) = open
        .into_iter()
        .partition(|&column| is_no_feature(&columns[column]));
    let doubtful =
        if options.skip_columns.is_empty() && !(options.holds_scores && profile.has_names()) {
            doubtful_features(profile, &numbers)
        } else {
            Vec::new()
        };

    let names_repeat = name.is_some_and(|name| columns[name].has_repeats());
    let mut rivals = Vec::new();
    if !has_label_file
        && !options.wants_no_labels
        && label.is_none()
        && (options.id_pattern.is_none() || name.is_none())
    {
        let named: Vec<_> = others
            .iter()
            .copied()
            .filter(|&other| heads_labels(&columns[other].heading))
            .collect();
        match named[..] {
            [only] if !names_repeat => label = Some(only),
            [] if names_repeat => {
                let could_be_people = |other: &&usize| {
                    columns[**other].content == Content::Text || columns[**other].name == "id"
                };
                if !name.is_some_and(|name| {
                    heads_labels(&columns[name].heading) || options.name_column.is_some()
                }) {
                    rivals.extend(
                        others
                            .iter()
                            .filter(could_be_people)
                            .filter(|&&other| columns[other].has_repeats()),
                    );
                }
            }
            [] => rivals.extend(others.iter().filter(|&&other| columns[other].has_repeats())),
            _ => rivals = named,
        }
    }
    if doubtful.is_empty()
        && (rivals.is_empty() || (names_repeat && !options.skip_columns.is_empty()))
    {
        return Ok(Selection {
            name,
            label,
            numbers,
            attributes: Vec::new(),
        });
    }

    let skipping = |columns: &[usize]| {
        let names: Vec<_> = skipped
            .iter()
            .chain(columns)
            .map(|&column| profile.reference(column))
            .collect();
        Answer::default().with(
            "skip-columns",
            if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(",")
            },
        )
    };
    let gives_mates = |column: usize| {
        labels::could_be_labels(&columns[column], options.id_pattern, profile.is_complete)
    };
    let mut answers = Vec::new();
    if has_label_file
        || options.wants_no_labels
        || label.or(name).is_some_and(gives_mates) && (rivals.is_empty() || names_repeat)
    {
        answers.push(skipping(&[&doubtful[..], &rivals].concat()));
        answers.extend((!doubtful.is_empty()).then(|| skipping(&rivals)));
    }
    if !has_label_file && options.label_column.is_none() {
        for column in rivals
            .iter()
            .chain(&doubtful)
            .copied()
            .filter(|&column| gives_mates(column))
        {
            let rest: Vec<_> = doubtful
                .iter()
                .copied()
                .filter(|&other| other != column)
                .collect();
            let answer = if rest.is_empty() {
                Answer::default()
            } else {
                skipping(&rest)
            };
            answers.push(answer.with("label-column", profile.reference(column)));
        }
    }
    let cause = if doubtful.is_empty() {
        format!(
            "the identities could be in {}",
            profile.mention_all(&name.into_iter().chain(rivals).collect::<Vec<_>>())
        )
    } else {
        format!(
            "{} is unlike the other columns, so it may not be a feature",
            profile.mention_all(&doubtful)
        )
    };
    Err(profile.question(cause, answers).into())
}

/// Asks which list holds the features, since an embedding may have a box, points or another
/// embedding beside it.
fn require_one_list(profile: &Profile, options: VectorOptions) -> Result<()> {
    let mut lists = profile.lists();
    if lists.len() < 2 || !options.skip_columns.is_empty() {
        return Ok(());
    }
    lists.sort_by_key(|list| std::cmp::Reverse(list.columns.len()));
    let keeping = |kept: &List| {
        let others = lists
            .iter()
            .map(|list| list.name)
            .filter(|name| *name != kept.name);
        Answer::default().with("skip-columns", others.collect::<Vec<_>>().join(","))
    };
    let answers = lists.iter().take(MOST_ANSWERS).map(keeping).collect();
    Err(profile
        .question("more than one list could be the features", answers)
        .into())
}

/// The column of names: the first, unless it is a feature or only numbers the rows, and otherwise
/// the first column of text.
fn find_names(profile: &Profile, open: &[usize], has_labels: bool) -> Result<Option<usize>> {
    let first_text = open
        .iter()
        .copied()
        .find(|&column| profile.columns[column].content == Content::Text);
    let (true, [first, second, ..]) = (open.first() == Some(&0), &profile.columns[..]) else {
        return Ok(first_text);
    };
    if profile.is_index(0) || first.content == Content::Counter {
        return Ok(first_text.or(Some(0)));
    }
    let is_like_the_next =
        profile.preamble.header.is_some() && outline(&first.name) == outline(&second.name);
    let has_points = first.distinct().any(|value| value.contains(['.', ',']));
    let is_feature =
        first.content == Content::Fractions || is_like_the_next || (has_points && has_labels);
    if first.content == Content::Text || NAMES.has(&first.heading) {
        return Ok(Some(0));
    } else if is_feature {
        return Ok(first_text);
    }
    // Names are only needed for their identities, which are available elsewhere here.
    if profile.preamble.header.is_none()
        && second.content == Content::WholeNumbers
        && (has_labels || first_text.is_some())
    {
        let others = first_text.map_or("none".to_owned(), |column| profile.reference(column));
        let answers =
            [others, "1".to_owned()].map(|name| Answer::default().with("name-column", name));
        return Err(profile
            .question(
                "column 1 could be the rows' names, or a feature",
                answers.into(),
            )
            .into());
    }
    Ok(Some(0))
}

fn is_no_feature(column: &Column) -> bool {
    let words = words(&column.heading);
    let is_bookkeeping = !words.is_empty()
        && words
            .iter()
            .all(|word| BOOKKEEPING.contains(&word.as_str()));
    column.content == Content::Text || (is_bookkeeping && column.content != Content::Fractions)
}

/// The columns among `numbers` that stand out, by their heading or as whole numbers among decimal
/// numbers.
fn doubtful_features(profile: &Profile, numbers: &[usize]) -> Vec<usize> {
    let columns = &profile.columns;
    let is_fractions = |column: &usize| columns[*column].content == Content::Fractions;
    let is_mostly_fractions =
        2 * numbers.iter().filter(|column| is_fractions(column)).count() >= numbers.len();
    // A constant changes no distance, and is often a unit that never fires.
    let is_whole = |column: &usize| {
        is_mostly_fractions && !is_fractions(column) && columns[*column].values.len() > 1
    };
    let has_names = numbers
        .iter()
        .any(|&column| !columns[column].name.is_empty());
    if !has_names {
        if profile.rows.len() < ROWS_TO_TELL_WHOLE_NUMBERS {
            return Vec::new();
        }
        let leading = numbers
            .iter()
            .take(3)
            .take_while(|column| !is_fractions(column));
        let trailing = numbers
            .iter()
            .rev()
            .take(3)
            .take_while(|column| !is_fractions(column));
        let mut edges: Vec<_> = leading.chain(trailing).copied().filter(is_whole).collect();
        edges.sort_unstable();
        edges.dedup();
        return edges;
    }
    // Headings such as `f0` and `f1` are of one family.
    let mut families = foldhash::HashMap::<_, usize>::default();
    for &column in numbers {
        *families.entry(outline(&columns[column].name)).or_default() += 1;
    }
    let has_one_main_family = families
        .values()
        .any(|&size| size > 1 && 2 * size > numbers.len());
    let is_alone = |column: &usize| families[&outline(&columns[*column].name)] == 1;
    numbers
        .iter()
        .copied()
        .filter(|column| is_alone(column) && (has_one_main_family || is_whole(column)))
        .collect()
}
