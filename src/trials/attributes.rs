//! Tables that say something about each subject, sample, vector or face, and how they are attached.

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::support::text::{counted, quoted};
use crate::trials::ids::{IdIndex, Lookup};
use crate::trials::text_column::TextColumn;
/// A table with a row for each item, and some text columns.
#[derive(Default)]
pub struct Attributes {
    /// What messages call the table.
    pub source: String,
    /// The id of each row. Without ids, the rows go in the order of the items.
    pub ids: TextColumn,
    pub columns: Vec<TextColumn>,
    pub lines: Vec<u64>,
}

impl Attributes {
    pub fn new(source: &str, columns: usize) -> Self {
        Self {
            source: source.to_owned(),
            columns: vec![TextColumn::default(); columns],
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    pub fn push<'a>(
        &mut self,
        line: u64,
        id: Option<&[u8]>,
        values: impl IntoIterator<Item = &'a [u8]>,
    ) {
        self.lines.push(line);
        if let Some(id) = id {
            self.ids.push(id);
        }
        self.columns
            .iter_mut()
            .zip(values)
            .for_each(|(column, value)| column.push(value));
    }

    /// Converts each distinct value of a column once, and gives the result for each row.
    pub fn convert<T: Clone>(
        &self,
        column: usize,
        convert: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (column, mut distinct) = (&self.columns[column], Vec::new());
        let mut values = Vec::with_capacity(self.len());
        for (row, &code) in column.codes.iter().enumerate() {
            if code as usize == distinct.len() {
                distinct.push(convert(column.get(row)).map_err(|error| self.locate(error, row))?);
            }
            values.push(distinct[code as usize].clone());
        }
        Ok(values)
    }

    /// Adds the file and the line of `row` to an error.
    pub fn locate(&self, error: Error, row: usize) -> Error {
        error.at_line(&self.source, self.lines[row])
    }

    /// Indexes the rows by their ids. An id may be listed again only with the same values.
    pub fn index(&self) -> Result<RowIndex> {
        let mut rows = Vec::new();
        for (row, &id) in self.ids.codes.iter().enumerate() {
            if id as usize == rows.len() {
                rows.push(row);
            }
            let first = rows[id as usize];
            if self
                .columns
                .iter()
                .any(|column| column.codes[row] != column.codes[first])
            {
                bail!(self.locate(
                    error!(
                        DuplicateId,
                        "{} is listed again with another value than on line {}; keep one",
                        quoted(self.ids.get(row)),
                        self.lines[first]
                    ),
                    row
                ));
            }
        }
        Ok(RowIndex {
            ids: IdIndex::new(&self.source, self.ids.names.clone()),
            rows,
        })
    }

    /// Fails unless the table has a row for each of `count` items, which `source` has.
    pub fn require_length(&self, count: usize, noun: &str, source: &str) -> Result<()> {
        ensure!(
            self.len() == count,
            ShapeMismatch,
            "{} has {}, but {source} has {}; give one for each, in the same order",
            self.source,
            counted(self.len(), "row"),
            counted(count, noun)
        );
        Ok(())
    }
}

/// Finds the row of a table by its id.
pub struct RowIndex {
    pub ids: IdIndex,
    rows: Vec<usize>,
}

impl RowIndex {
    /// The row of `id`, if it has one. `lookup` belongs to these ids.
    #[inline(always)]
    pub fn find(&self, lookup: &Lookup, id: &[u8]) -> Result<Option<usize>> {
        Ok(lookup.find(id)?.map(|number| self.rows[number as usize]))
    }

    /// As `find`, where the row must be there.
    #[inline(always)]
    pub fn require(&self, lookup: &Lookup, id: &[u8]) -> Result<usize> {
        self.find(lookup, id)?.or_fail(|| {
            error!(
                UnmatchedId,
                "{} is not in {}; add a row for it",
                quoted(id),
                self.ids.source()
            )
        })
    }
}
