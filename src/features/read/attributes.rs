//! The attributes of a system's samples: the other columns of their own table, and those of a table
//! of samples.

use std::sync::Arc;

use crate::error::{Result, ensure, error};
use crate::features::measure::samples::{Matchup, Samples};
use crate::input::Files;
use crate::input::attributes::find_rows;
use crate::input::trials::side_tables::ReadTable;
use crate::support::text::quoted;
use crate::trials::attributes::Attributes;
use crate::trials::columns::side_tables::{NamedColumns, SideTable};
use crate::trials::text_column::TextColumn;

/// A table with a row for each sample, in order, or None if there are no attributes. If trials
/// `are_listed`, it omits what the sample table lacks, such as templates. `ids` are the trials'
/// names for the gallery samples and the probes.
pub fn side_table(
    files: &Files,
    matchup: Matchup,
    ids: [Vec<String>; 2],
    table: Option<&ReadTable>,
    are_listed: bool,
) -> Result<Option<SideTable>> {
    let sides = [matchup.gallery, matchup.probes];
    let is_on_both_sides = |heading: &&String| {
        sides.iter().all(|samples| {
            samples
                .matrix
                .attributes
                .iter()
                .any(|(other, _)| other == *heading)
        })
    };
    let own: Vec<_> = sides[0]
        .matrix
        .attributes
        .iter()
        .map(|(heading, _)| heading)
        .filter(is_on_both_sides)
        .collect();
    if own.is_empty() && table.is_none() {
        return Ok(None);
    }
    if let Some(table) = table.filter(|table| table.rows.ids.is_absent()) {
        ensure!(
            matchup.leaves_one_out(),
            MissingColumn,
            "{} has no column that names the samples, so it cannot serve both the gallery and the \
             probes; give one the heading `sample`",
            table.rows.source
        );
    }
    let columns_of = |samples: &Samples, ids: &[String]| {
        let (mut named, mut columns) = (
            Attributes::new(
                table.map_or(&samples.matrix.source, |table| &table.rows.source),
                0,
            ),
            Vec::new(),
        );
        let mut kept: Vec<_> = ids.iter().zip(&samples.rows).collect();
        if let Some(table) = table {
            let found = find_rows(files, &table.rows, samples.matrix.row_names())?;
            kept.retain(|&(_, &row)| !are_listed || found[row].is_some());
            let row_of = |&(_, &row): &(_, &usize)| {
                found[row].ok_or_else(|| {
                    error!(
                        UnmatchedId,
                        "{} is not in {}; add a row for it",
                        quoted(samples.matrix.name(row)),
                        table.rows.source
                    )
                    .at(samples.matrix.place(row))
                })
            };
            let rows = kept.iter().map(row_of).collect::<Result<Vec<_>>>()?;
            columns.extend(
                table
                    .headings
                    .iter()
                    .zip(&table.rows.columns)
                    .map(|(heading, column)| (heading.clone(), pick(column, &rows))),
            );
        }
        kept.iter()
            .for_each(|(id, _)| named.push(0, Some(id.as_bytes()), []));
        let rows: Vec<_> = kept.iter().map(|&(_, &row)| row).collect();
        for &heading in own
            .iter()
            .filter(|heading| table.is_none_or(|table| !table.headings.contains(heading)))
        {
            let column = samples
                .matrix
                .attributes
                .iter()
                .find(|(other, _)| other == heading);
            columns.extend(column.map(|(_, column)| (heading.clone(), pick(column, &rows))));
        }
        Ok::<_, crate::error::Error>(Arc::new(NamedColumns {
            index: named.index()?,
            columns,
        }))
    };
    let gallery = columns_of(sides[0], &ids[0])?;
    let probes = if matchup.leaves_one_out() {
        gallery.clone()
    } else {
        columns_of(sides[1], &ids[1])?
    };
    Ok(Some(SideTable {
        is_of_subjects: false,
        describes_probes: false,
        sides: [gallery, probes],
    }))
}

fn pick(column: &TextColumn, rows: &[usize]) -> TextColumn {
    TextColumn::of(rows.iter().map(|&row| column.get(row)))
}
