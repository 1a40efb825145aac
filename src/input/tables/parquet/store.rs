//! The row groups of one or more Parquet files, as one table.

use std::ops::Range;
use std::path::PathBuf;

use parquet::file::metadata::ParquetMetaData;
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use crate::error::{Error, Locate, OrFail, Result, RowError, ensure, error};
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::parts::PartFile;
use crate::input::bytes::paths::name_of;
use crate::input::bytes::stored::Stored;
use crate::input::tables::body::{Batches, Parsing, StoredTable};
use crate::input::tables::cell::Cell;
use crate::input::tables::frame;
use crate::input::tables::frame::{Frame, Use};
use crate::input::tables::parquet::column::{Chunk, ColumnReader};
use crate::input::tables::parquet::file;
use crate::input::tables::parquet::file::{FORMAT, guarded};
use crate::input::tables::parquet::values::holds_numbers;
use crate::input::tables::row::Span;
use crate::support::parallel::in_lanes;

/// pandas' name for an index that has none. In text, it is the first column, with no heading.
const PANDAS_INDEX: &str = "__index_level_0__";

pub struct Parquet {
    parts: Vec<ParquetFile>,
    groups: Vec<RowGroup>,
    fields: Vec<StoredColumn>,
    headings: Vec<String>,
    files: Files,
}

struct ParquetFile {
    name: String,
    place: FileHandle,
    metadata: ParquetMetaData,
    partition: Vec<(String, String)>,
}

enum FileHandle {
    Open(Stored),
    /// A directory may have more parts than a process may have files open.
    Closed(PathBuf),
}

struct RowGroup {
    part: usize,
    /// The row group's index within its part.
    number: usize,
    rows: usize,
    /// The number, from 1, of its first row in the table and in its part.
    first_line: u64,
    first_in_part: u64,
}

/// A stored column, and those that it makes in the table.
struct StoredColumn {
    name: String,
    number: usize,
    columns: Range<usize>,
    is_ragged: bool,
}

impl Parquet {
    pub fn of_source(source: ByteSource) -> Result<Self> {
        let (name, files) = (source.name.clone(), source.files.clone());
        let stored = source.into_stored().at(|| &name)?;
        let part = ParquetFile {
            metadata: file::metadata(&stored).at(|| &name)?,
            name,
            place: FileHandle::Open(stored),
            partition: Vec::new(),
        };
        Self::new(vec![part], &files)
    }

    pub fn of_parts(files: &Files, parts: &[PartFile]) -> Result<Self> {
        let open = |found: &PartFile| {
            let name = name_of(&found.path);
            let stored = ByteSource::open(files, &found.path)?.into_stored();
            let mut part = ParquetFile {
                metadata: stored
                    .and_then(|stored| file::metadata(&stored))
                    .at(|| &name)?,
                name,
                place: FileHandle::Closed(found.path.clone()),
                partition: Vec::new(),
            };
            // Some writers also store the partition columns in the files.
            let stored = part.names();
            part.partition.extend(
                found
                    .partition
                    .iter()
                    .filter(|(name, _)| !stored.contains(name))
                    .cloned(),
            );
            Ok(part)
        };
        Self::new(in_lanes(parts, open)?, files)
    }

    fn new(parts: Vec<ParquetFile>, files: &Files) -> Result<Self> {
        let (mut groups, mut first_line, names) = (Vec::new(), 1_u64, parts[0].names());
        for (index, part) in parts.iter().enumerate() {
            let first = parts[0].name.clone();
            ensure!(
                part.names() == names,
                error!(
                    ShapeMismatch,
                    "its columns are not those of {first}; the parts must be of one table"
                )
                .at(&part.name)
            );
            let mut first_in_part = 1;
            for (number, group) in part.metadata.row_groups().iter().enumerate() {
                let rows = u32::try_from(group.num_rows())
                    .ok()
                    .or_fail(|| Error::damaged(FORMAT))
                    .at(|| &part.name)?;
                if rows > 0 {
                    groups.push(RowGroup {
                        part: index,
                        number,
                        rows: rows as usize,
                        first_line,
                        first_in_part,
                    });
                }
                first_line += u64::from(rows);
                first_in_part += u64::from(rows);
            }
            // A corrupt row count must not drop rows silently.
            let total = part.metadata.file_metadata().num_rows();
            ensure!(
                u64::try_from(total) == Ok(first_in_part - 1),
                Error::damaged(FORMAT).at(&part.name)
            );
        }
        let mut table = Self {
            parts,
            groups,
            fields: Vec::new(),
            headings: Vec::new(),
            files: files.clone(),
        };
        guarded(|| table.find_columns()).at(|| &table.parts[0].name)?;
        Ok(table)
    }

    fn find_columns(&mut self) -> Result<()> {
        let schema = self.parts[0].schema();
        let mut names: Vec<_> = self.parts[0].names().into_iter().enumerate().collect();
        let partition = names.split_off(schema.num_columns());
        names.sort_by_key(|(_, name)| name != PANDAS_INDEX);
        for (number, name) in names {
            let mut shape = Some(Vec::new());
            if schema.column(number).max_rep_level() > 0
                && let Some(group) = self.groups.first()
            {
                shape = self
                    .chunk(group, &self.stored(group)?, number)
                    .list_shape()?;
            }
            let (is_ragged, shape) = (shape.is_none(), shape.unwrap_or_default());
            let first = self.headings.len();
            frame::check_width(first + shape.iter().product::<usize>())?;
            self.headings.extend(frame::element_headings(
                if name == PANDAS_INDEX { "" } else { &name },
                &shape,
            ));
            self.fields.push(StoredColumn {
                name,
                number,
                columns: first..self.headings.len(),
                is_ragged,
            });
        }
        ensure!(
            !self.headings.is_empty() || self.groups.is_empty(),
            Error::damaged(FORMAT)
        );
        self.headings
            .extend(partition.into_iter().map(|(_, name)| name));
        Ok(())
    }

    fn stored(&self, group: &RowGroup) -> Result<Stored> {
        match &self.parts[group.part].place {
            FileHandle::Open(stored) => Ok(stored.clone()),
            FileHandle::Closed(path) => ByteSource::open(&self.files, path)?.into_stored(),
        }
    }

    fn chunk(&self, group: &RowGroup, file: &Stored, column: usize) -> Chunk<'_> {
        Chunk {
            file: file.clone(),
            metadata: self.parts[group.part]
                .metadata
                .row_group(group.number)
                .column(column),
            rows: group.rows,
            memory: self.files.memory(),
        }
    }

    fn open_group<'a>(
        &'a self,
        group: &'a RowGroup,
        parsing: &Parsing,
    ) -> Result<RowGroupReader<'a>> {
        let (part, file) = (&self.parts[group.part], self.stored(group)?);
        let is_used = |field: &&StoredColumn| {
            field
                .columns
                .clone()
                .any(|column| parsing.use_of(column) != Use::Nothing)
        };
        let used: Vec<_> = self.fields.iter().filter(is_used).collect();
        let mut is_numeric = vec![false; self.width()];
        for field in used
            .iter()
            .filter(|field| !field.is_ragged && holds_numbers(&part.schema().column(field.number)))
        {
            for column in field.columns.clone() {
                is_numeric[column] = parsing.use_of(column) != Use::Text;
            }
        }
        let (mut frame, mut columns, mut bytes) = (Frame::new(is_numeric), Vec::new(), 1_usize);
        for field in used {
            let chunk = self.chunk(group, &file, field.number);
            let is_list = chunk.metadata.column_descr().max_rep_level() > 0;
            ensure!(
                is_list || chunk.metadata.num_values() == group.rows as i64,
                Error::damaged(FORMAT)
            );
            bytes = bytes.saturating_add(chunk.metadata.uncompressed_size() as usize);
            columns.push(ColumnReader::open(
                chunk,
                &field.name,
                field.columns.clone(),
                field.is_ragged,
                &mut frame,
            )?);
        }
        let constants = part
            .partition
            .iter()
            .map(|(_, value)| frame.cells().store(Cell::Text(value.as_bytes())));
        let constants = constants.collect();
        frame.keep_text();
        // Rows that hold whole pictures make small batches.
        let batch =
            frame::rows_in_batch(self.width()).min(((1 << 20) / bytes.div_ceil(group.rows)).max(1));
        Ok(RowGroupReader {
            name: &part.name,
            group,
            columns,
            constants,
            frame,
            batch,
            done: 0,
        })
    }
}

impl ParquetFile {
    fn schema(&self) -> &SchemaDescriptor {
        self.metadata.file_metadata().schema_descr()
    }

    /// The names of the stored columns, and then those of the partition columns.
    fn names(&self) -> Vec<String> {
        let stored = self
            .schema()
            .columns()
            .iter()
            .map(|column| name_of_column(column));
        let given = self.partition.iter().map(|(name, _)| name.clone());
        stored.chain(given).collect()
    }
}

/// The path of a column, without the levels that only make it a list.
fn name_of_column(column: &ColumnDescriptor) -> String {
    let is_wrapping = |name: &str| {
        column.max_rep_level() > 0 && ["list", "element", "item", "array", "bag"].contains(&name)
    };
    let path = column.path().parts().iter().enumerate();
    let names = path.filter(|(depth, name)| *depth == 0 || !is_wrapping(name));
    names
        .map(|(_, name)| name.as_str())
        .collect::<Vec<_>>()
        .join(".")
}

impl StoredTable for Parquet {
    fn headings(&self) -> Option<Vec<String>> {
        Some(self.headings.clone())
    }

    fn width(&self) -> usize {
        self.headings.len()
    }

    fn pieces(&self) -> usize {
        self.groups.len()
    }

    fn open(&self, piece: usize, parsing: &Parsing) -> Result<Box<dyn Batches + '_>> {
        let group = &self.groups[piece];
        let piece = guarded(|| self.open_group(group, parsing));
        Ok(Box::new(piece.at(|| &self.parts[group.part].name)?))
    }
}

struct RowGroupReader<'a> {
    name: &'a str,
    group: &'a RowGroup,
    columns: Vec<ColumnReader<'a>>,
    /// The values of the partition columns, which come last.
    constants: Vec<Span>,
    frame: Frame,
    /// The rows in a batch.
    batch: usize,
    done: usize,
}

impl Batches for RowGroupReader<'_> {
    fn next(&mut self) -> Result<Option<&Frame>> {
        let (done, count) = (
            self.done as u64,
            self.batch.min(self.group.rows - self.done),
        );
        if count == 0 {
            return Ok(None);
        }
        self.done += count;
        let frame = &mut self.frame;
        frame.start(self.group.first_line + done, count);
        let filled = guarded(|| {
            Ok(self
                .columns
                .iter_mut()
                .try_for_each(|column| column.fill(frame, count)))
        });
        if let Err(RowError { line, error }) = filled.at(|| self.name)? {
            return Err(error.at_line(self.name, self.group.first_in_part + done + line));
        }
        for (&span, column) in self
            .constants
            .iter()
            .zip(frame.width() - self.constants.len()..)
        {
            (0..count).for_each(|row| frame.cells().point(row, column, span));
        }
        Ok(Some(frame))
    }
}
