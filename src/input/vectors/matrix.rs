//! Rows of numbers, from an array or from the chosen columns of a table.

use rayon::prelude::*;

use crate::error::{Locate, Result, bail, ensure};
use crate::input::arrays::Array;
use crate::input::bytes::files::Files;
use crate::input::tables::frame::Use;
use crate::input::tables::header::refuse_total;
use crate::input::tables::profile::Profile;
use crate::input::tables::row::Row;
use crate::input::tables::table::Table;
use crate::input::text::number::{Decimal, is_missing};
use crate::input::text::separator::Separator;
use crate::support::buffer::Buffer;
use crate::support::sums::add_weighted;
use crate::support::text::{counted, quoted};
use crate::trials::text_column::TextColumn;

/// The largest value allowed, so that a product of four does not overflow.
const LARGEST: f64 = 1e60;

/// The memory for a row's name, its label, its line and its entries in lists.
const BYTES_PER_ROW: usize = 256;

pub struct Matrix {
    pub source: String,
    /// The number of rows, and then the shape of each.
    pub shape: Vec<usize>,
    values: Values,
    /// The name of each row. Empty if the rows have none.
    pub names: Vec<String>,
    pub labels: Vec<String>,
    /// The other columns that are wanted, with their headings.
    pub attributes: Vec<(String, TextColumn)>,
    /// The heading of each column of numbers, where a header gives them.
    pub headings: Vec<String>,
    /// Whether the names are only an index that shows the rows to be reordered.
    pub has_shuffled_index: bool,
    /// The line of each row. Empty for an array.
    lines: Vec<u64>,
}

/// What is known of some rows apart from their values.
#[derive(Clone, Copy)]
pub struct RowNames<'a> {
    pub source: &'a str,
    /// What messages call an item: a row, or a column of a matrix of scores.
    pub noun: &'static str,
    pub count: usize,
    pub has_shuffled_index: bool,
    /// Each of these is empty where the rows have none.
    pub names: &'a [String],
    pub lines: &'a [u64],
}

impl RowNames<'_> {
    /// A row's name; where it has none, its index from 0.
    pub fn name(&self, row: usize) -> String {
        self.names
            .get(row)
            .cloned()
            .unwrap_or_else(|| row.to_string())
    }

    /// Asks before these rows are paired by position, if their index shows a reordering.
    pub fn require_original_order(&self, files: &Files) -> Result<()> {
        files.require_original_order(self.source, self.has_shuffled_index)
    }

    /// Where a message about a row points.
    pub fn place(&self, row: usize) -> String {
        self.lines.get(row).map_or_else(
            || format!("{}, {} {row} (from 0)", self.source, self.noun),
            |line| format!("{}:{line}", self.source),
        )
    }
}

/// Single-precision values are not widened, to save memory.
enum Values {
    Single(Buffer<f32>),
    Double(Buffer<f64>),
}

/// A row as it is held.
#[derive(Clone, Copy)]
pub enum Vector<'a> {
    Single(&'a [f32]),
    Double(&'a [f64]),
}

/// What the numbers of a matrix are.
#[derive(Clone, Copy)]
pub struct Quantity {
    /// What messages call one value, such as "a coordinate".
    pub name: &'static str,
    /// Whether a value may be empty or NaN.
    pub may_be_absent: bool,
}

impl Quantity {
    #[inline(always)]
    fn allows(self, value: f64) -> bool {
        (value.abs() <= LARGEST) | (self.may_be_absent & value.is_nan())
    }

    #[inline]
    pub fn parse(self, field: &[u8], decimal: Decimal) -> Result<f64> {
        if self.may_be_absent && is_missing(field) {
            return Ok(f64::NAN);
        }
        self.check(decimal.finite(field, self.name)?)
    }

    pub fn check(self, value: f64) -> Result<f64> {
        if self.allows(value) {
            Ok(value)
        } else if value.is_finite() {
            bail!(
                LimitExceeded,
                "{value:e} is past the limit of 1e60 for {}",
                self.name
            )
        } else {
            bail!(
                InvalidValue,
                "{value} is not finite, as {} must be",
                self.name
            )
        }
    }

    #[inline(always)]
    pub fn first_fault<T: Copy + Into<f64>>(self, values: &[T]) -> Option<usize> {
        // Without an early exit, the usual case is vectorised.
        if values
            .iter()
            .fold(true, |all, &value| all & self.allows(value.into()))
        {
            return None;
        }
        values.iter().position(|&value| !self.allows(value.into()))
    }
}

/// The columns of a table that make a matrix.
pub struct Selection {
    pub name: Option<usize>,
    pub label: Option<usize>,
    /// In the order that they take in a row of the matrix.
    pub numbers: Vec<usize>,
    /// Further columns to keep as text, with their headings.
    pub attributes: Vec<(String, usize)>,
}

impl Selection {
    fn uses(&self, profile: &Profile) -> Vec<Use> {
        let mut uses = vec![Use::Nothing; profile.width()];
        self.numbers
            .iter()
            .for_each(|&column| uses[column] = Use::Numbers);
        self.name
            .iter()
            .chain(&self.label)
            .chain(self.attributes.iter().map(|(_, column)| column))
            .for_each(|&column| uses[column] = Use::Text);
        uses
    }

    /// The columns of `profile` that hold something, but are not selected.
    pub fn unused(&self, profile: &Profile) -> Vec<usize> {
        let used: foldhash::HashSet<_> = self
            .numbers
            .iter()
            .chain(&self.name)
            .chain(&self.label)
            .chain(self.attributes.iter().map(|(_, column)| column))
            .collect();
        let mut unused = profile.columns_where(|column| !column.values.is_empty());
        unused.retain(|column| !used.contains(column));
        unused
    }
}

impl Matrix {
    pub fn rows(&self) -> usize {
        self.shape[0]
    }

    pub fn width(&self) -> usize {
        self.shape[1..].iter().product()
    }

    /// Rows that were worked out rather than read.
    pub fn of_rows(source: String, values: Buffer<f64>, width: usize, names: Vec<String>) -> Self {
        Self {
            source,
            shape: vec![values.len() / width, width],
            values: Values::Double(values),
            names,
            labels: Vec::new(),
            headings: Vec::new(),
            attributes: Vec::new(),
            has_shuffled_index: false,
            lines: Vec::new(),
        }
    }

    /// Replaces each row, which has an even length, by the sum of its halves.
    pub fn add_halves(&mut self) {
        let half = self.width() / 2;
        let mut values = Buffer::zeroed(self.rows() * half);
        values
            .par_chunks_mut(half)
            .enumerate()
            .for_each(|(row, sum)| {
                self.row(row)
                    .chunks(half)
                    .for_each(|part| add_weighted(sum, 1.0, part))
            });
        (self.values, self.shape) = (Values::Double(values), vec![self.rows(), half]);
    }

    /// Subtracts `offset` from every row.
    pub fn subtract(&mut self, offset: &[f64]) {
        let mut values = Buffer::zeroed(self.rows() * offset.len());
        values
            .par_chunks_mut(offset.len())
            .enumerate()
            .for_each(|(row, values)| {
                self.load(row, values);
                add_weighted(values, -1.0, offset);
            });
        self.values = Values::Double(values);
    }

    #[inline(always)]
    pub fn vector(&self, row: usize, width: usize) -> Vector<'_> {
        match &self.values {
            Values::Single(values) => Vector::Single(&values[row * width..][..width]),
            Values::Double(values) => Vector::Double(&values[row * width..][..width]),
        }
    }

    /// Copies a row into `buffer`.
    #[inline(always)]
    pub fn load(&self, row: usize, buffer: &mut [f64]) {
        let range = row * buffer.len()..(row + 1) * buffer.len();
        match &self.values {
            Values::Single(values) => buffer
                .iter_mut()
                .zip(&values[range])
                .for_each(|(slot, &value)| *slot = value.into()),
            Values::Double(values) => buffer.copy_from_slice(&values[range]),
        }
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        let mut buffer = vec![0.0; self.width()];
        self.load(row, &mut buffer);
        buffer
    }

    pub fn row_names(&self) -> RowNames<'_> {
        RowNames {
            source: &self.source,
            noun: "row",
            count: self.rows(),
            has_shuffled_index: self.has_shuffled_index,
            names: &self.names,
            lines: &self.lines,
        }
    }

    pub fn name(&self, row: usize) -> String {
        self.row_names().name(row)
    }

    pub fn place(&self, row: usize) -> String {
        self.row_names().place(row)
    }

    pub fn of_array(files: &Files, array: &Array, quantity: Quantity) -> Result<Self> {
        array.expect_rows()?;
        let value_size = if array.fits_f32() { 4 } else { 8 };
        files.memory().reserve(
            "holding the vectors",
            array.shape.iter().product::<usize>() * value_size + array.shape[0] * BYTES_PER_ROW,
        )?;
        let (fault, values) = if array.fits_f32() {
            let mut values = Buffer::zeroed(array.len());
            array.fill(&mut values, |cell| cell.number() as f32)?;
            (quantity.first_fault(&values), Values::Single(values))
        } else {
            let mut values = Buffer::zeroed(array.len());
            array.fill(&mut values, |cell| cell.number())?;
            (quantity.first_fault(&values), Values::Double(values))
        };
        let (source, shape) = (array.name.clone(), array.shape.clone());
        let matrix = Self {
            source,
            shape,
            values,
            names: Vec::new(),
            labels: Vec::new(),
            headings: Vec::new(),
            attributes: Vec::new(),
            has_shuffled_index: false,
            lines: Vec::new(),
        };
        if let Some(index) = fault {
            let (row, column) = (index / matrix.width(), index % matrix.width());
            quantity
                .check(matrix.row(row)[column])
                .at(|| matrix.place(row))?;
        }
        Ok(matrix)
    }

    pub fn of_table(
        mut table: Table,
        profile: &Profile,
        selection: &Selection,
        quantity: Quantity,
    ) -> Result<Self> {
        let (source, width) = (table.name.clone(), selection.numbers.len());
        ensure!(
            width > 0 && !profile.rows.is_empty(),
            EmptyInput,
            "{source} has no rows of numbers"
        );
        table.follow(profile);
        table.read_only(selection.uses(profile));
        let add = |part: &mut RowsRead, row: &Row| {
            check_width(row, profile)?;
            for &column in &selection.numbers {
                part.values.push(match row.number(column) {
                    Some(number) => quantity.check(number)?,
                    None => quantity.parse(row.field(column), profile.decimal)?,
                });
            }
            let [name, label] = [selection.name, selection.label]
                .map(|column| column.map(|column| row.text(column)));
            refuse_total(name.as_deref().unwrap_or_default().as_bytes())?;
            part.rows.push(NamedRow {
                line: row.line,
                name,
                label,
                attributes: selection
                    .attributes
                    .iter()
                    .map(|&(_, column)| row.text(column))
                    .collect(),
            });
            Ok(())
        };
        let parts = table
            .kept_in_memory("holding the vectors", BYTES_PER_ROW, 24)
            .scan(RowsRead::default, |part, rows| {
                rows.each(|index| add(part, &rows.row(index)))
            })?;
        let mut rows: Vec<_> = parts
            .iter()
            .flat_map(|part| part.rows.iter().zip(part.values.chunks(width)))
            .collect();
        rows.sort_by_key(|(row, _)| row.line);
        Ok(Self {
            source,
            shape: vec![rows.len(), width],
            values: Values::Double(
                rows.iter()
                    .map(|(_, values)| *values)
                    .collect::<Vec<_>>()
                    .concat()
                    .into(),
            ),
            names: rows
                .iter()
                .filter_map(|(row, _)| row.name.clone())
                .collect(),
            labels: rows
                .iter()
                .filter_map(|(row, _)| row.label.clone())
                .collect(),
            attributes: selection
                .attributes
                .iter()
                .enumerate()
                .map(|(place, (heading, _))| {
                    (
                        heading.clone(),
                        TextColumn::of(
                            rows.iter().map(|(row, _)| row.attributes[place].as_bytes()),
                        ),
                    )
                })
                .collect(),
            headings: selection
                .numbers
                .iter()
                .map(|&column| profile.columns[column].heading.clone())
                .collect(),
            has_shuffled_index: selection.name == Some(0) && profile.has_shuffled_index(),
            lines: rows.iter().map(|(row, _)| row.line).collect(),
        })
    }
}

pub fn check_width(row: &Row, profile: &Profile) -> Result<()> {
    let advice = if profile.separator == Separator::Spaces {
        "; a name with spaces needs quotes"
    } else {
        ""
    };
    ensure!(
        row.has_width(profile.width()),
        MalformedRow,
        "the row of {} has {}, but the other rows have {}{advice}",
        quoted(row.field(0)),
        counted(row.filled_width(), "field"),
        profile.width()
    );
    Ok(())
}

/// The rows that one thread read.
#[derive(Default)]
struct RowsRead {
    rows: Vec<NamedRow>,
    values: Vec<f64>,
}

struct NamedRow {
    line: u64,
    name: Option<String>,
    label: Option<String>,
    attributes: Vec<String>,
}
