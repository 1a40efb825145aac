//! A label for each row of a matrix.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::array::ArrayOrText;
use super::header::plain;
use super::matrix::Matrix;
use super::row::quoted;
use super::split::Separator;
use super::table::Table;
use crate::report::counted;

const HEADINGS: [&str; 12] = [
    "label",
    "labels",
    "id",
    "identity",
    "subject",
    "subjectid",
    "person",
    "class",
    "gesture",
    "name",
    "y",
    "target",
];

/// From an array, or from text with a label on each line, or with the row's name and then its label.
pub fn read(path: &Path, matrix: &Matrix) -> Result<Vec<String>> {
    let (name, labels) = match ArrayOrText::open(path)? {
        ArrayOrText::Array(array) => {
            (array.name.clone(), array.expect_list("labels").and_then(|()| array.texts())?)
        }
        ArrayOrText::Text(source) => (source.name.clone(), read_text(Table::from_source(*source)?, matrix)?),
    };
    let (found, needed) = (counted(labels.len(), "label"), counted(matrix.rows(), "row"));
    ensure!(
        labels.len() == matrix.rows(),
        "{name} has {found}, but {} has {needed}; give one for each, in the same order",
        matrix.source
    );
    Ok(labels.into_iter().map(without_fraction).collect())
}

/// NumPy and pandas write the label 3 as `3.000000000000000000e+00` or `3.0`.
fn without_fraction(label: String) -> String {
    let number = (label.contains("e+") || label.ends_with(".0")).then(|| label.parse::<f64>().ok()).flatten();
    number
        .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)
        .map_or(label, |number| (number + 0.0).to_string())
}

fn read_text(table: Table, matrix: &Matrix) -> Result<Vec<String>> {
    let (name, is_spaced) = (table.name.clone(), table.separator == Separator::Spaces);
    let mut rows: Vec<(u64, Vec<String>)> = Vec::new();
    table.for_each(|row| {
        rows.push((row.line, (0..row.filled_width()).map(|column| row.text(column)).collect()));
        Ok(())
    })?;
    let is_heading = |fields: &[String]| fields.last().is_some_and(|last| HEADINGS.contains(&&*plain(last)));
    // A person may be called Y, but a heading stands only once.
    if let [(_, first), rest @ ..] = &rows[..]
        && is_heading(first)
        && rest.iter().all(|(_, fields)| fields.last() != first.last())
        && (rows.len() > matrix.rows() || first.last().is_some_and(|last| last.len() > 1))
    {
        log::info!("{name}: skipped the header {}", quoted(first.join(" ")));
        rows.remove(0);
    }
    let row_names: foldhash::HashSet<_> = (0..matrix.rows()).map(|row| matrix.name(row)).collect();
    let are_named =
        rows.iter().all(|(_, fields)| fields.first().is_some_and(|first| row_names.contains(first)));
    // A label may hold spaces, as `Ann Lee` does. Names of rows, unlike its first word, are numbered and all differ.
    let firsts: foldhash::HashSet<_> = rows.iter().filter_map(|(_, fields)| fields.first()).collect();
    let are_like_names = firsts.len() == rows.len()
        && firsts.iter().all(|first| first.contains(|c: char| c.is_ascii_digit() || c == '/'));
    if rows.iter().all(|(_, fields)| fields.len() > 1) && (!is_spaced || are_named || are_like_names) {
        let mut by_name = foldhash::HashMap::default();
        for (line, fields) in &rows {
            ensure!(
                is_spaced || fields.len() == 2,
                "{name}:{line}: write a label alone, or a row's name and then its label"
            );
            let label = fields[1..].join(" ");
            let earlier = by_name.entry(&fields[0]).or_insert_with(|| label.clone());
            ensure!(
                *earlier == label,
                "{name}:{line}: {} is listed again with another label",
                quoted(&fields[0])
            );
        }
        // Rows with no names of their own to look up are labelled in order.
        if (matrix.names.is_empty() || row_names.len() < matrix.rows()) && !are_named {
            return Ok(rows.iter().map(|(_, fields)| fields[1..].join(" ")).collect());
        }
        let label = |row: usize| {
            by_name.get(&matrix.name(row)).cloned().with_context(|| {
                format!("{}: {} has no label in {name}", matrix.place(row), quoted(matrix.name(row)))
            })
        };
        return (0..matrix.rows()).map(label).collect();
    }
    Ok(rows.into_iter().map(|(_, fields)| fields.join(" ")).collect())
}
