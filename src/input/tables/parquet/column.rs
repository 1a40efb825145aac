//! Putting one column of a row group into frames.

use std::ops::Range;
use std::sync::Arc;

use parquet::basic::Type as Physical;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor, Type};

use crate::error::{Error, Result, RowError, ensure, error};
use crate::input::bytes::stored::Stored;
use crate::input::tables::cell::Cell;
use crate::input::tables::frame::Frame;
use crate::input::tables::parquet::file::{FORMAT, cause_of};
use crate::input::tables::parquet::pages::Pages;
use crate::input::tables::parquet::values::Values;
use crate::input::tables::row::Span;
use crate::support::memory::Memory;
use crate::support::text::{counted, quoted};

/// A column of a row group.
pub struct Chunk<'a> {
    pub file: Stored,
    pub metadata: &'a ColumnChunkMetaData,
    pub rows: usize,
    pub memory: &'a Memory,
}

impl Chunk<'_> {
    fn pages(&self) -> Result<Pages> {
        Pages::open(&self.file, self.metadata, self.rows, self.memory)
    }

    fn values(&self) -> Result<Values> {
        Ok(Values::new(self.metadata.column_descr_ptr(), self.pages()?))
    }

    /// The shape that the lists in the first rows have. None if they differ, or are all empty.
    pub fn list_shape(&self) -> Result<Option<Vec<usize>>> {
        let (mut values, column) = (self.values()?, self.metadata.column_descr());
        values.read(self.rows.min(64))?;
        let mut shapes = Vec::new();
        for slots in lists(&values.repetitions).filter(|slots| has_values(&values, slots, column)) {
            let repetitions = &values.repetitions[slots];
            let lists_at = |depth| repetitions.iter().filter(|&&level| level <= depth).count();
            let shape: Vec<_> = (1..=column.max_rep_level())
                .map(|depth| lists_at(depth) / lists_at(depth - 1))
                .collect();
            shapes.push((shape.iter().product::<usize>() == repetitions.len()).then_some(shape));
        }
        shapes.dedup();
        Ok(if shapes.len() == 1 {
            shapes.remove(0)
        } else {
            None
        })
    }
}

/// Where the values and nulls of each row lie.
fn lists(repetitions: &[i16]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    repetitions.chunk_by(|_, &next| next > 0).map(move |list| {
        end += list.len();
        end - list.len()..end
    })
}

fn has_values(values: &Values, slots: &Range<usize>, column: &ColumnDescriptor) -> bool {
    values.definitions[slots.clone()].contains(&column.max_def_level())
}

pub struct ColumnReader<'a> {
    chunk: Chunk<'a>,
    name: &'a str,
    /// The frame's columns to fill. Lists of equal length have a column for each value.
    columns: Range<usize>,
    /// Whether the rows are lists of varying length, each of which becomes one text.
    is_ragged: bool,
    values: Values,
    /// The text of the dictionary's entries, while `values` are indices into it.
    dictionary: Option<Vec<Span>>,
    rows_read: usize,
    /// The row and the column of each value, where they do not simply fill the cells.
    places: Vec<(usize, usize)>,
}

impl<'a> ColumnReader<'a> {
    /// Stores the dictionary in `frame`, if that is to get text.
    pub fn open(
        chunk: Chunk<'a>,
        name: &'a str,
        columns: Range<usize>,
        is_ragged: bool,
        frame: &mut Frame,
    ) -> Result<Self> {
        let (mut pages, mut column) = (chunk.pages()?, chunk.metadata.column_descr_ptr());
        let mut dictionary = None;
        if column.max_rep_level() == 0
            && !frame.is_numeric(columns.start)
            && let Some((entries, count)) = pages.take_dictionary()?
        {
            let (mut entries, mut spans) = (
                Values::new(retyped(&column, column.self_type_ptr(), 0), entries),
                Vec::new(),
            );
            while spans.len() < count {
                ensure!(
                    entries.read((count - spans.len()).min(1024))?.0 > 0,
                    Error::damaged(FORMAT)
                );
                entries.visit(|cell| spans.push(frame.cells().store(cell)));
            }
            frame.keep_text();
            let integers = Type::primitive_type_builder("place", Physical::INT32)
                .build()
                .map_err(cause_of)?;
            column = retyped(&column, Arc::new(integers), column.max_def_level());
            dictionary = Some(spans);
        }
        Ok(Self {
            chunk,
            name,
            columns,
            is_ragged,
            values: Values::new(column, pages),
            dictionary,
            rows_read: 0,
            places: Vec::new(),
        })
    }

    /// Fills the first `count` rows of `frame`. The line of an error is the row that it is in.
    pub fn fill(&mut self, frame: &mut Frame, count: usize) -> Result<(), RowError> {
        let mut filled = 0;
        while filled < count {
            let failed = |error| RowError {
                line: filled as u64,
                error,
            };
            let (rows, values) = self.values.read(count - filled).map_err(failed)?;
            if rows == 0 {
                self.leave_dictionary().map_err(failed)?;
                continue;
            }
            self.put(frame, filled..filled + rows, values)?;
            filled += rows;
            self.rows_read += rows;
        }
        Ok(())
    }

    /// Switches to plain pages, as a writer does when its dictionary grows too large.
    fn leave_dictionary(&mut self) -> Result<()> {
        ensure!(self.dictionary.take().is_some(), Error::damaged(FORMAT));
        self.values = self.chunk.values()?;
        ensure!(
            self.values.skip(self.rows_read)? == self.rows_read,
            Error::damaged(FORMAT)
        );
        Ok(())
    }

    fn put(
        &mut self,
        frame: &mut Frame,
        rows: Range<usize>,
        values: usize,
    ) -> Result<(), RowError> {
        let is_list = self.chunk.metadata.column_descr().max_rep_level() > 0;
        let column = self.columns.start;
        if !is_list && values == rows.len() {
            self.put_at(frame, rows.map(|row| (row, column)));
            return Ok(());
        }
        if self.is_ragged {
            self.put_lists_as_text(frame, rows);
            return Ok(());
        }
        if values < rows.len() * self.columns.len() {
            for row in rows.clone() {
                self.columns
                    .clone()
                    .for_each(|column| frame.cells().put(row, column, Cell::Missing));
            }
        }
        self.find_places(rows)?;
        self.put_at(frame, self.places.iter().copied());
        Ok(())
    }

    #[inline(always)]
    fn put_at(&self, frame: &mut Frame, mut places: impl Iterator<Item = (usize, usize)>) {
        let mut cells = frame.cells();
        if let Some(spans) = &self.dictionary {
            for ((row, column), &entry) in places.zip(&self.values.integers) {
                cells.point(row, column, spans[entry as usize]);
            }
        } else {
            self.values.visit(
                #[inline(always)]
                move |cell| {
                    if let Some((row, column)) = places.next() {
                        cells.put(row, column, cell);
                    }
                },
            );
        }
    }

    fn find_places(&mut self, rows: Range<usize>) -> Result<(), RowError> {
        let (values, descriptor) = (&self.values, self.chunk.metadata.column_descr());
        let is_value = |slot: usize| values.definitions[slot] == descriptor.max_def_level();
        self.places.clear();
        if values.repetitions.is_empty() {
            let filled = rows.enumerate().filter(|(slot, _)| is_value(*slot));
            self.places
                .extend(filled.map(|(_, row)| (row, self.columns.start)));
            return Ok(());
        }
        for (row, slots) in rows.zip(lists(&values.repetitions)) {
            if slots.len() != self.columns.len() && has_values(values, &slots, descriptor) {
                let error = error!(
                    MalformedRow,
                    "the list {} has {} here, but {} in the first rows",
                    quoted(self.name),
                    counted(slots.len(), "value"),
                    self.columns.len()
                );
                return Err(RowError {
                    line: row as u64,
                    error,
                });
            }
            let filled = slots
                .zip(self.columns.clone())
                .filter(|(slot, _)| is_value(*slot));
            self.places.extend(filled.map(|(_, column)| (row, column)));
        }
        Ok(())
    }

    fn put_lists_as_text(&self, frame: &mut Frame, rows: Range<usize>) {
        let mut texts = Vec::new();
        self.values.visit(|cell| {
            let mut text = Vec::new();
            cell.write(&mut text);
            texts.push(text);
        });
        let (mut texts, defined) = (
            texts.into_iter(),
            self.chunk.metadata.column_descr().max_def_level(),
        );
        for (row, slots) in rows.zip(lists(&self.values.repetitions)) {
            let count = self.values.definitions[slots]
                .iter()
                .filter(|&&level| level == defined)
                .count();
            let list = texts.by_ref().take(count).collect::<Vec<_>>().join(&b' ');
            frame
                .cells()
                .put(row, self.columns.start, Cell::Text(&list));
        }
    }
}

fn retyped(column: &ColumnDescriptor, stored: Arc<Type>, nulls: i16) -> ColumnDescPtr {
    Arc::new(ColumnDescriptor::new(
        stored,
        nulls,
        0,
        column.path().clone(),
    ))
}
