//! Reading the tables that describe the trials' subjects and samples.

use crate::error::{OrFail, Result, error};
use crate::input::data::Data;
use crate::input::schema::{ColumnRole, NAMES, Schema};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::matrix::Quantity;
use crate::input::{Files, Table, attributes};
use crate::support::text::quoted;
use crate::trials::attributes::{RowIndex, SubjectTable};
use crate::trials::batch::Field;
/// Reads those of the `wanted` attributes that a table of subjects has. The subjects are in
/// `subject_column`, or else in the column that the profile points to.
pub fn read_subjects(
    files: &Files,
    data: &Data,
    wanted: &[Field],
    subject_column: Option<&str>,
) -> Result<SubjectTable> {
    let table = Table::open(files, data)?;
    let names: Vec<_> = wanted.iter().filter_map(Field::attribute).collect();
    let is_name = |heading: &str| {
        names
            .iter()
            .any(|name| normalise(heading) == normalise(name))
    };
    let columns_in = |profile: &Profile| -> (Vec<String>, Vec<usize>) {
        names
            .iter()
            .filter_map(|&name| Some((name.to_owned(), profile.find(name)?)))
            .unzip()
    };
    let profile = table
        .profiles(HeaderRule::knowing(&is_name))
        .find(|profile| profile.width() > 1 && !columns_in(profile).1.is_empty());
    let profile = profile.or_fail(|| {
        error!(
            MissingColumn,
            "{} has no header with a column of subjects and the column {}",
            table.name,
            quoted(names.join(","))
        )
    })?;
    let (headings, columns) = columns_in(&profile);
    let [id] = SUBJECTS.resolve(&profile, [subject_column], &columns)?;
    // A data frame may have its subjects in its index.
    let id = id
        .or((0..profile.width()).find(|column| !columns.contains(column)))
        .or_fail(|| error!(MissingColumn, "{} has no column of subjects", profile.file))?;
    let layout = format!(
        "subjects ({}) with their groups ({})",
        profile.mention(id),
        profile.mention_all(&columns)
    );
    SubjectTable::new(
        attributes::read(table, &profile, Some(id), &columns, layout)?,
        headings,
    )
}

const SUBJECTS: Schema<1> = Schema {
    roles: [ColumnRole {
        suits: |column| column.content != Content::Fractions && !column.has_repeats(),
        option: Some("subject-column"),
        is_id: true,
        ..ColumnRole::new(
            "subject",
            &[
                "subject",
                "subjectid",
                "id",
                "speaker speakerid person personid clientid",
            ],
        )
    }],
    layouts: &[],
};

const QUALITIES: Schema<1> = Schema {
    roles: [ColumnRole {
        suits: |column| column.content == Content::Text && !column.has_repeats(),
        ..ColumnRole::NAME
    }],
    layouts: &[],
};

/// The quality of each sample, by several measures.
pub struct Qualities {
    pub index: RowIndex,
    /// The name of each measure, with its value in each row. It is NaN where a sample has none.
    pub measures: Vec<(String, Vec<f64>)>,
}

/// Reads a table with a row for each sample, and a column for each measure of quality.
pub fn read_qualities(files: &Files, data: &Data) -> Result<Qualities> {
    const QUALITY: Quantity = Quantity {
        name: "a quality",
        may_be_absent: true,
    };
    let table = Table::open(files, data)?;
    let profile = table.profile(HeaderRule::knowing(&|heading| QUALITIES.knows(heading)));
    let columns = &profile.columns;
    // Fractions are a measure under any heading.
    let fractions = profile.columns_where(|column| column.content == Content::Fractions);
    let mut numbers = profile.filled_columns();
    let name = QUALITIES.resolve(&profile, [None], &fractions)?[0].or(numbers.first().copied());
    numbers.retain(|column| {
        Some(*column) != name
            && (fractions.contains(column)
                || (columns[*column].holds_numbers() && !NAMES.has(&columns[*column].heading)))
    });
    let name = name.filter(|_| !numbers.is_empty()).or_fail(|| {
        error!(
            MissingColumn,
            "{} needs a column of the samples' names, and one of numbers for each quality",
            profile.file
        )
    })?;
    let layout = format!(
        "qualities ({}) of the samples in {}",
        profile.mention_all(&numbers),
        profile.mention(name)
    );
    let table = attributes::read(table, &profile, Some(name), &numbers, layout)?;
    let measure = |(place, &column): (usize, &usize)| {
        let heading = match &*columns[column].heading {
            "" => format!("column {}", column + 1),
            heading => heading.to_owned(),
        };
        Ok((
            heading,
            table.convert(place, |text| QUALITY.parse(text, profile.decimal))?,
        ))
    };
    Ok(Qualities {
        index: table.index()?,
        measures: numbers
            .iter()
            .enumerate()
            .map(measure)
            .collect::<Result<_>>()?,
    })
}
