//! A label for each row of a matrix.

use std::borrow::Cow;
use std::sync::Arc;

use regex::Regex;

use crate::error::{OrFail, Result, bail, ensure, error};
use crate::input::attributes::values_for;
use crate::input::bytes::files::Files;
use crate::input::data::Data;
use crate::input::opened::Opened;
use crate::input::schema::{ColumnRole, NAMES, Schema};
use crate::input::spellings::subject_in;
use crate::input::tables::frame::Use;
use crate::input::tables::header::{HeaderRule, Preamble, normalise};
use crate::input::tables::profile::{Column, Profile};
use crate::input::tables::table::Table;
use crate::input::text::sample::SampleRow;
use crate::input::text::separator::Separator;
use crate::input::vectors::matrix::RowNames;
use crate::report::Reading;
use crate::support::text::{counted, quoted};
use crate::trials::attributes::Attributes;

#[derive(Clone, Copy, Default)]
pub struct LabelOptions<'a> {
    /// Whether the labels are cameras, and not identities.
    pub are_cameras: bool,
    pub column: Option<&'a str>,
    pub skip_columns: &'a [String],
    /// The pattern that will extract the identities from the labels.
    pub pattern: Option<&'a Regex>,
}

pub const LABEL: ColumnRole = ColumnRole {
    suits: Column::has_repeats,
    option: Some("label-column"),
    ..ColumnRole::new(
        "label",
        &[
            "label labels identity subject person user speaker class gesture target labelid \
             identityid subjectid personid userid speakerid classid gestureid targetid",
        ],
    )
};
const CAMERA: ColumnRole = ColumnRole {
    suits: Column::has_repeats,
    ..ColumnRole::new(
        "camera",
        &["camera cameras cam camid camids cameraid camera* cam*"],
    )
};

/// Whether a heading is one that a column of identities has.
pub fn heads_labels(heading: &str) -> bool {
    LABEL.headings.has(heading)
}

/// Whether a column gives every row an identity and, if all rows were seen, repeats one.
pub fn could_be_labels(column: &Column, pattern: Option<&Regex>, is_complete: bool) -> bool {
    let identities: Option<foldhash::HashSet<_>> = match pattern {
        Some(pattern) => column
            .distinct()
            .map(|value| subject_in(value, pattern))
            .collect(),
        None => Some(column.distinct().map(Cow::from).collect()),
    };
    identities.is_some_and(|identities| !is_complete || identities.len() < column.count(|_| true))
}

/// Reads the labels from an array, or from text with a row for each.
pub fn read(
    files: &Files,
    data: &Data,
    names: RowNames,
    options: LabelOptions,
) -> Result<Vec<String>> {
    let (name, labels) = match data.open(files)? {
        Opened::Array(array) => {
            array.expect_list("labels")?;
            files.record(Reading::new(&array.name, "labels, in order"));
            names.require_original_order(files)?;
            (array.name.clone(), array.texts()?)
        }
        opened => {
            let table = opened.into_table(files, &heads_labels)?;
            (table.name.clone(), read_table(table, names, options)?)
        }
    };
    let (found, needed) = (
        counted(labels.len(), "label"),
        counted(names.count, names.noun),
    );
    ensure!(
        labels.len() == names.count,
        ShapeMismatch,
        "{name} has {found}, but {} has {needed}; give one for each, in the same order",
        names.source
    );
    Ok(labels.into_iter().map(without_fraction).collect())
}

/// NumPy and pandas write the label 3 as `3.000000000000000000e+00` or `3.0`.
pub fn without_fraction(label: String) -> String {
    if !label.contains("e+") && !label.contains("E+") && !label.ends_with(".0") {
        return label;
    }
    match label.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number + 0.0).to_string(),
        _ => label,
    }
}

fn read_table(mut table: Table, names: RowNames, options: LabelOptions) -> Result<Vec<String>> {
    let is_name = |heading: &str| {
        heads_labels(heading)
            || (options.are_cameras && CAMERA.headings.has(heading))
            || ["id", "name", "file", "filename", "path", "image"].contains(&&*normalise(heading))
            || options.column == Some(heading)
    };
    let mut profile = table.profile(HeaderRule::knowing(&is_name));
    // `Ann Lee` above single words is not a title, nor `0` above `1.0` a header. The count of rows
    // decides that below.
    if !profile.has_names()
        && !profile.is_typed
        && (profile.separator == Separator::Spaces || profile.preamble.header.is_some())
    {
        profile.preamble = Preamble::default();
    }
    table.follow(&profile);
    // The same file may also hold the vectors.
    let mut uses = vec![Use::Text; profile.width()];
    for list in profile.lists() {
        uses[list.columns].fill(Use::Nothing);
    }
    table.read_only(uses);
    let (files, mut rows) = (table.files.clone(), Vec::new());
    table
        .kept_in_memory("holding the labels", 128, 64)
        .for_each(|row| {
            let mut kept = SampleRow::of(row);
            Arc::make_mut(&mut kept.fields).truncate(row.filled_width());
            rows.push(kept);
            Ok(())
        })?;
    if profile.preamble.header.is_none()
        && !profile.is_typed
        && rows.len() == names.count + 1
        && could_be_header(&rows[0])
    {
        profile.preamble.header = Some(rows.remove(0));
    }
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let row_names: foldhash::HashSet<_> = (0..names.count).map(|row| names.name(row)).collect();
    let values_in = |column: usize| {
        rows.iter()
            .map(|row| row.field(column))
            .collect::<foldhash::HashSet<_>>()
    };
    let covers_names = |column: &usize| {
        let values = values_in(*column);
        row_names.len() == names.count
            && row_names.iter().all(|name| values.contains(name.as_str()))
    };
    // The rows of an array have numbers too, but may have been reordered along with the labels.
    let has_only_index = names.names.is_empty() && profile.has_shuffled_index();
    let name_column = if !has_only_index && profile.width() > 1 {
        (0..profile.width().min(8)).find(covers_names)
    } else {
        None
    };
    // A label may hold spaces, as `Ann Lee` does. Names of rows, unlike its first word, are
    // numbered and all differ.
    let firsts = values_in(0);
    let starts_with_names = firsts.len() == rows.len()
        && firsts
            .iter()
            .all(|first| first.contains(|c: char| c.is_ascii_digit() || c == '/'));
    let is_free_text = profile.separator == Separator::Spaces
        && options.column.is_none()
        && profile.columns.iter().any(|column| !column.holds_numbers())
        && (!profile.has_names() || profile.width() == 1);
    if profile.width() == 1 || (is_free_text && name_column.is_none() && !starts_with_names) {
        files.record(profile.reading("labels, in order", &[]));
        names.require_original_order(&files)?;
        return Ok(rows.iter().map(|row| row.fields.join(" ")).collect());
    }
    let column = if is_free_text && name_column.unwrap_or(0) == 0 {
        1
    } else {
        find_labels(&profile, name_column, options)?
    };
    let label = |row: &SampleRow| {
        if is_free_text && column == 1 {
            row.fields[1..].join(" ")
        } else {
            row.field(column).to_owned()
        }
    };
    if let Some(row) = rows.iter().find(|row| {
        row.field(column).is_empty() || (!is_free_text && row.fields.len() > profile.width())
    }) {
        bail!(
            error!(
                MalformedRow,
                "{} lacks its label, or has more fields than the other rows",
                quoted(row.fields.join(" "))
            )
            .at_line(&profile.file, row.line)
        );
    }
    // If both sides have names, they must match, unless the first column does not hold names.
    let has_own_names = !names.names.is_empty()
        && row_names.len() == names.count
        && column != 0
        && firsts.len() == rows.len();
    let Some(name_column) = name_column.or((has_own_names && !profile.is_index(0)).then_some(0))
    else {
        files.record(profile.reading(
            format!("labels in {}, in order", profile.mention(column)),
            &[],
        ));
        names.require_original_order(&files)?;
        files.require_original_order(&profile.file, profile.has_shuffled_index())?;
        return Ok(rows.iter().map(label).collect());
    };
    files.record(profile.reading(
        format!(
            "labels in {}, by the names in {}",
            profile.mention(column),
            profile.mention(name_column)
        ),
        &[],
    ));
    let mut labels = Attributes::new(&profile.file, 1);
    for row in &rows {
        labels.push(
            row.line,
            Some(row.field(name_column).as_bytes()),
            [label(row).as_bytes()],
        );
    }
    values_for(&files, &labels, names)
}

/// A person may be called Y or 0, so these are headers only where there is a row too many.
fn could_be_header(row: &SampleRow) -> bool {
    row.filled()
        .all(|field| NAMES.has(field) || ["x", "y", "Y"].contains(&field))
        || HeaderRule::knowing(&|_| false).is_numbering(row)
}

fn find_labels(
    profile: &Profile,
    name_column: Option<usize>,
    options: LabelOptions,
) -> Result<usize> {
    let mut taken = profile.require_each(options.skip_columns, "--skip-columns")?;
    taken.extend(name_column.or(profile.is_index(0).then_some(0)));
    // If the pattern matches any columns, only those can hold the labels.
    let unmatched =
        profile.columns_where(|column| !could_be_labels(column, options.pattern, false));
    if profile
        .filled_columns()
        .iter()
        .any(|column| !taken.contains(column) && !unmatched.contains(column))
    {
        taken.extend(unmatched);
    }
    let role = if options.are_cameras { CAMERA } else { LABEL };
    let starts_with_names = !profile.columns[0].has_repeats();
    let layouts: &[_] = match (
        options.are_cameras,
        starts_with_names && !taken.contains(&0),
    ) {
        (true, true) => &["camera", "name camera"],
        (true, false) => &["camera"],
        (false, true) => &["label", "name label"],
        (false, false) => &["label"],
    };
    let [column] = Schema {
        roles: [role],
        layouts,
    }
    .resolve(profile, [options.column], &taken)?;
    column.or_fail(|| {
        error!(
            MissingColumn,
            "{}: no column repeats its values, as a {} does; give the right one that heading",
            profile.file,
            role.name
        )
    })
}
