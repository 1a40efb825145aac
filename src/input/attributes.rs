//! Reading a table of attributes, and joining it with the rows that it is about.

use crate::error::{Locate, Result, error};
use crate::input::tables::frame::Use;
use crate::input::tables::profile::Profile;
use crate::input::vectors::matrix::{RowNames, check_width};
use crate::input::{Files, Table};
use crate::support::text::{lossy, quoted};
use crate::trials::attributes::Attributes;
/// Reads some `columns` of a table as text, with the `id` of each row if it has one. `layout` says
/// what the table is taken for.
pub fn read(
    mut table: Table,
    profile: &Profile,
    id: Option<usize>,
    columns: &[usize],
    layout: String,
) -> Result<Attributes> {
    let is_read = |column| Some(column) == id || columns.contains(&column);
    let unused = (0..profile.width())
        .filter(|&column| !is_read(column) && !profile.columns[column].name.is_empty());
    table
        .files
        .record(profile.reading(layout, &unused.collect::<Vec<_>>()));
    table.follow(profile);
    table.read_only(
        (0..profile.width())
            .map(|column| {
                if is_read(column) {
                    Use::Text
                } else {
                    Use::Nothing
                }
            })
            .collect(),
    );
    table
        .files
        .require_original_order(&table.name, id.is_none() && profile.has_shuffled_index())?;
    let mut attributes = Attributes::new(&table.name, columns.len());
    table
        .kept_in_memory("holding a table of attributes", 64, 0)
        .for_each(|row| {
            check_width(row, profile)?;
            attributes.push(
                row.line,
                id.map(|column| row.field(column)),
                columns.iter().map(|&column| row.field(column)),
            );
            Ok(())
        })?;
    Ok(attributes)
}

/// The row of `table` for each of `items`: by name if the table has ids, and else by position.
/// An item that has no row gets none. The table may have unused rows.
pub fn find_rows(files: &Files, table: &Attributes, items: RowNames) -> Result<Vec<Option<usize>>> {
    if table.ids.is_absent() {
        table.require_length(items.count, items.noun, items.source)?;
        items.require_original_order(files)?;
        return Ok((0..items.count).map(Some).collect());
    }
    let index = table.index()?;
    let lookup = index.ids.lookup();
    let rows = (0..items.count)
        .map(|item| {
            index
                .find(&lookup, items.name(item).as_bytes())
                .at(|| items.place(item))
        })
        .collect::<Result<_>>()?;
    files.record_loose_match(lookup.finish()?);
    Ok(rows)
}

/// The value in the first column of `table` for each of `items`, which must all have one.
pub fn values_for(files: &Files, table: &Attributes, items: RowNames) -> Result<Vec<String>> {
    let value = |(item, row): (usize, Option<usize>)| match row {
        Some(row) => Ok(lossy(table.columns[0].get(row))),
        None => Err(error!(
            UnmatchedId,
            "{} is not in {}; add a row for it",
            quoted(items.name(item)),
            table.source
        )
        .at(items.place(item))),
    };
    find_rows(files, table, items)?
        .into_iter()
        .enumerate()
        .map(value)
        .collect()
}
