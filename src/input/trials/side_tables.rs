//! Reading the tables that describe the trials' subjects and samples.

use std::path::Path;

use crate::error::question::Answer;
use crate::error::{OrFail, Result, error};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::matrix::{Quantity, heads_names};
use crate::input::{Files, Table, attributes};
use crate::support::text::quoted;
use crate::trials::attributes::{RowIndex, SubjectTable};
use crate::trials::batch::Field;
/// Reads those of the `wanted` attributes that a table of subjects has. The subjects are in
/// `subject_column`, or else in the column that the profile points to.
pub fn read_subjects(
    files: &Files,
    path: &Path,
    wanted: &[Field],
    subject_column: Option<&str>,
) -> Result<SubjectTable> {
    let table = Table::open(files, path)?;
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
    let id = match subject_column {
        Some(column) => profile.require(column, "--subject-column")?,
        None => find_subjects(&profile, &columns)?,
    };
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

/// A wrong column of text fails when a subject is looked up. Numbers may match by chance, so there
/// it asks.
fn find_subjects(profile: &Profile, groups: &[usize]) -> Result<usize> {
    const SUBJECT_NAMES: [&str; 8] = [
        "subject",
        "subjectid",
        "id",
        "speaker",
        "speakerid",
        "person",
        "personid",
        "clientid",
    ];
    let columns = &profile.columns;
    let mut others = profile.columns_where(|column| column.content != Content::Empty);
    others.retain(|other| !groups.contains(other));
    if others.len() > 1 {
        others.retain(|&other| {
            !profile.is_index(other) || columns[other].content != Content::Counter
        });
    }
    if let Some(named) = SUBJECT_NAMES
        .iter()
        .find_map(|name| others.iter().find(|&&other| columns[other].name == *name))
    {
        return Ok(*named);
    }
    let first = *others
        .first()
        .or_fail(|| error!(MissingColumn, "{} has no column of subjects", profile.file))?;
    others.retain(|&other| {
        other == first
            || (!columns[other].has_repeats() && columns[other].content != Content::Fractions)
    });
    if columns[first].content == Content::Counter && others.len() > 1 {
        let answer =
            |&column: &usize| Answer::default().with("subject-column", profile.reference(column));
        return Err(profile
            .question(
                "more than one column could hold the subjects",
                others.iter().map(answer).collect(),
            )
            .into());
    }
    Ok(first)
}

/// The quality of each sample, by several measures.
pub struct Qualities {
    pub index: RowIndex,
    /// The name of each measure, with its value in each row. It is NaN where a sample has none.
    pub measures: Vec<(String, Vec<f64>)>,
}

/// Reads a table with a row for each sample, and a column for each measure of quality.
pub fn read_qualities(files: &Files, path: &Path) -> Result<Qualities> {
    const QUALITY: Quantity = Quantity {
        name: "a quality",
        may_be_absent: true,
    };
    let table = Table::open(files, path)?;
    let profile = table.profile(HeaderRule::knowing(&heads_names));
    let columns = &profile.columns;
    let open: Vec<_> = (0..profile.width())
        .filter(|&column| !profile.is_index(column) || columns[column].content == Content::Text)
        .collect();
    let texts = open
        .iter()
        .filter(|&&column| columns[column].content == Content::Text);
    let name = texts
        .clone()
        .find(|&&column| !columns[column].has_repeats())
        .or(texts.chain(&open).next())
        .copied();
    let is_measure = |&column: &usize| {
        Some(column) != name
            && columns[column].holds_numbers()
            && !heads_names(&columns[column].heading)
    };
    let numbers: Vec<_> = open.iter().copied().filter(is_measure).collect();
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
