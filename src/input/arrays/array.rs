//! An array of any shape, which stays in its file until its values are asked for.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Locate, OrFail, Result, ensure, error};
use crate::input::bytes::stored::Stored;
use crate::input::tables::cell::Cell;
use crate::support::memory::Memory;
use crate::support::text::lossy;

const HOLDING: &str = "holding an array";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
    /// UTF-8, padded with zeros.
    Bytes,
    /// UTF-32, padded with zeros.
    Unicode,
}

/// How one value is stored.
#[derive(Clone, Copy)]
pub struct Element {
    pub kind: Kind,
    pub size: usize,
    pub is_big_endian: bool,
}

impl Element {
    pub fn new(kind: Kind, size: usize) -> Self {
        Self {
            kind,
            size,
            is_big_endian: false,
        }
    }
}

/// An array in row-major order: the last index runs fastest.
#[derive(Clone)]
pub struct Array {
    pub name: String,
    /// The array's name within its file, if it has one.
    pub heading: String,
    pub shape: Vec<usize>,
    element: Element,
    bytes: Stored,
}

impl Array {
    pub fn new(name: String, shape: Vec<usize>, element: Element, bytes: Stored) -> Result<Self> {
        let length = shape
            .iter()
            .try_fold(element.size, |length, &side| length.checked_mul(side));
        let (length, held) = (
            length.or_fail(|| error!(DamagedFile, "the array's header is truncated or damaged"))?
                as u64,
            bytes.len(),
        );
        ensure!(
            length > 0,
            EmptyInput,
            "the array is empty; its shape is {shape:?}"
        );
        ensure!(
            held >= length,
            DamagedFile,
            "the array is truncated: its shape {shape:?} needs {length} bytes, but it has {held}"
        );
        ensure!(
            held == length,
            DamagedFile,
            "more data follows the array; save one array per .npy file"
        );
        Ok(Self {
            name,
            heading: String::new(),
            shape,
            element,
            bytes,
        })
    }

    pub fn of_numbers(name: String, values: &[f64], width: usize, memory: &Memory) -> Result<Self> {
        let count = values.len();
        ensure!(
            count > 0 && count.is_multiple_of(width),
            ShapeMismatch,
            "{count} numbers do not make rows of {width}"
        );
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        let bytes = Stored::of_bytes(bytes.collect(), memory.allowance(HOLDING))?;
        Self::new(
            name,
            vec![count / width, width],
            Element::new(Kind::Float, 8),
            bytes,
        )
    }

    pub fn of_texts(name: String, texts: &[impl AsRef<str>], memory: &Memory) -> Result<Self> {
        let texts = texts.iter().map(AsRef::as_ref);
        let (count, size) = (texts.len(), texts.clone().map(str::len).fold(1, usize::max));
        let mut allowance = memory.allowance(HOLDING);
        allowance.hold(count.saturating_mul(size))?;
        let padded = texts.flat_map(|text| text.bytes().chain(std::iter::repeat(0)).take(size));
        let bytes = Stored::of_bytes(padded.collect(), allowance)?;
        Self::new(name, vec![count], Element::new(Kind::Bytes, size), bytes)
    }

    /// Converts an array from column-major order, which Fortran and MATLAB use, to row-major order.
    pub fn reordered_from_fortran(self, memory: &Memory) -> Result<Self> {
        if self.is_list() {
            return Ok(self);
        }
        let mut allowance = memory.allowance(HOLDING);
        allowance.hold(self.bytes.len() as usize)?;
        let size = self.element.size;
        let mut reordered = vec![0; self.bytes.len() as usize];
        let (rows, width) = (self.shape[0], self.len() / self.shape[0]);
        // Where each run of the first index goes within a row.
        let column_of = |mut run: usize| {
            self.shape[1..].iter().fold(0, |column, side| {
                let along = run % side;
                run /= side;
                column * side + along
            })
        };
        // Several runs are taken at once, so that a row is written a cache line at a time.
        let (step, mut buffer) = (width.min(16), Vec::new());
        for first in (0..width).step_by(step) {
            let columns: Vec<_> = (first..width.min(first + step)).map(column_of).collect();
            let part = self.part(first * rows..(first + columns.len()) * rows)?;
            let runs = part.bytes(&mut buffer)?;
            for (index, row) in reordered.chunks_exact_mut(width * size).enumerate() {
                for (run, column) in columns.iter().enumerate() {
                    row[column * size..][..size]
                        .copy_from_slice(&runs[(run * rows + index) * size..][..size]);
                }
            }
        }
        let bytes = Stored::of_bytes(reordered, allowance)?;
        Ok(Self { bytes, ..self })
    }

    /// Moves the last axis in front of the others.
    pub fn with_last_side_first(self, memory: &Memory) -> Result<Self> {
        let mut shape = self.shape.clone();
        shape.rotate_right(1);
        // Seen as a matrix of that shape, the data are in column-major order.
        let matrix = Self {
            shape: vec![shape[0], self.len() / shape[0]],
            ..self
        };
        Ok(Self {
            shape,
            ..matrix.reordered_from_fortran(memory)?
        })
    }

    /// The first `most` values of a list, or all if there are fewer.
    pub fn first_of_list(&self, most: usize) -> Result<Self> {
        let length = self.len().min(most);
        Ok(Self {
            shape: vec![length],
            bytes: self.part(0..length)?,
            ..self.clone()
        })
    }

    pub fn into_one_row(self) -> Self {
        Self {
            shape: vec![1, self.len()],
            ..self
        }
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn bytes_per_value(&self) -> usize {
        self.element.size
    }

    pub fn holds_text(&self) -> bool {
        matches!(self.element.kind, Kind::Bytes | Kind::Unicode)
    }

    /// Whether `f32` holds every value exactly.
    pub fn fits_f32(&self) -> bool {
        self.element.size
            <= if self.element.kind == Kind::Float {
                4
            } else {
                2
            }
    }

    /// Whether the array has one dimension, ignoring axes of length 1.
    pub fn is_list(&self) -> bool {
        self.shape.iter().filter(|&&side| side != 1).count() <= 1
    }

    /// The number of rows that it makes in a table, in which a list is a column.
    pub fn rows(&self) -> usize {
        if self.is_list() {
            self.len()
        } else {
            self.shape[0]
        }
    }

    pub fn expect_list(&self, of_what: &str) -> Result<()> {
        ensure!(
            self.is_list(),
            ShapeMismatch,
            "{} has the shape {:?}, but a list of {of_what} has one dimension",
            self.name,
            self.shape
        );
        Ok(())
    }

    pub fn expect_rows(&self) -> Result<()> {
        ensure!(
            self.shape.len() > 1,
            ShapeMismatch,
            "{} has the shape {:?}, but a row for each sample is needed",
            self.name,
            self.shape
        );
        self.expect_numbers()
    }

    pub fn expect_numbers(&self) -> Result<()> {
        ensure!(
            !self.holds_text(),
            UnsupportedFormat,
            "{} holds text, but numbers are needed here",
            self.name
        );
        Ok(())
    }

    /// All the values, each passed through `convert`.
    pub fn numbers<T: Clone + Send>(&self, convert: impl Fn(f64) -> T + Sync) -> Result<Vec<T>> {
        self.expect_numbers()?;
        self.map(convert(0.0), |cell| convert(cell.number()))
    }

    /// All the values as text; 3.0 reads as `3`.
    pub fn texts(&self) -> Result<Vec<String>> {
        self.map(String::new(), |cell| {
            let mut text = Vec::new();
            cell.write(&mut text);
            lossy(text)
        })
    }

    fn map<T: Clone + Send>(&self, blank: T, convert: impl Fn(Cell) -> T + Sync) -> Result<Vec<T>> {
        let mut all = vec![blank; self.len()];
        self.fill(&mut all, convert)?;
        Ok(all)
    }

    /// Converts the values into `all`, which has room for every one.
    pub fn fill<T: Send>(&self, all: &mut [T], convert: impl Fn(Cell) -> T + Sync) -> Result<()> {
        let step = ((128 << 10) / self.element.size).max(1);
        // A .mat file may hold thousands of tiny arrays.
        if all.len() <= step {
            return self.visit(0..all.len(), &mut Vec::new(), |index, cell| {
                all[index] = convert(cell)
            });
        }
        all.par_chunks_mut(step).enumerate().try_for_each_init(
            Vec::new,
            |buffer, (number, values)| {
                let range = number * step..number * step + values.len();
                self.visit(range, buffer, |index, cell| values[index] = convert(cell))
            },
        )
    }

    /// Visits a range of values, each with its index in the range. `buffer` is scratch space.
    #[inline(always)]
    pub fn visit(
        &self,
        values: Range<usize>,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(usize, Cell),
    ) -> Result<()> {
        let part = self.part(values)?;
        let bytes = part.bytes(buffer).at(|| &self.name)?;
        let Element {
            kind,
            size,
            is_big_endian,
        } = self.element;
        let swapped;
        let bytes = if is_big_endian && kind != Kind::Bytes {
            let words = bytes.chunks_exact(if kind == Kind::Unicode { 4 } else { size });
            swapped = words
                .flat_map(|word| word.iter().rev().copied())
                .collect::<Vec<_>>();
            &swapped
        } else {
            bytes
        };
        // Each type gets a loop of its own.
        macro_rules! each {
            ($cell:ident, $type:ty) => {
                for (index, word) in bytes.as_chunks().0.iter().enumerate() {
                    visit(index, Cell::$cell(<$type>::from_le_bytes(*word).into()));
                }
            };
        }
        match (kind, size) {
            (Kind::Float, 2) => each!(Single, half::f16),
            (Kind::Float, 4) => each!(Single, f32),
            (Kind::Float, _) => each!(Double, f64),
            (Kind::Signed, 1) => each!(Signed, i8),
            (Kind::Signed, 2) => each!(Signed, i16),
            (Kind::Signed, 4) => each!(Signed, i32),
            (Kind::Signed, _) => each!(Signed, i64),
            (Kind::Unsigned, 1) => each!(Signed, u8),
            (Kind::Unsigned, 2) => each!(Signed, u16),
            (Kind::Unsigned, 4) => each!(Signed, u32),
            (Kind::Unsigned, _) => each!(Unsigned, u64),
            (Kind::Bytes | Kind::Unicode, _) => {
                let mut text = String::new();
                for (index, padded) in bytes.chunks_exact(size).enumerate() {
                    visit(index, Cell::Text(unpadded(padded, kind, &mut text)));
                }
            }
        }
        Ok(())
    }

    fn part(&self, values: Range<usize>) -> Result<Stored> {
        let [start, length] = [values.start, values.len()].map(|count| count * self.element.size);
        Ok(self.bytes.part(start as u64, length as u64)?)
    }
}

/// The text as UTF-8, for which `buffer` may be needed.
fn unpadded<'a>(padded: &'a [u8], kind: Kind, buffer: &'a mut String) -> &'a [u8] {
    if kind == Kind::Bytes {
        return &padded[..padded
            .iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| last + 1)];
    }
    let character =
        |code: &[u8; 4]| char::from_u32(u32::from_le_bytes(*code)).unwrap_or('\u{fffd}');
    buffer.clear();
    buffer.extend(padded.as_chunks().0.iter().map(character));
    buffer.trim_end_matches('\0').as_bytes()
}
