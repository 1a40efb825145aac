//! A batch of rows from a typed file, in the same form as rows of text.

use crate::error::{Result, ensure};
use crate::input::tables::cell::Cell;
use crate::input::tables::row::{Rows, Span, Typed};

/// The number of cells in a batch, small enough to stay in a core's cache.
const CELLS: usize = 8 << 10;
/// The most columns that the longest line of text can have.
const MOST_COLUMNS: usize = 1 << 19;
/// The text of the usual labels, stored once so that it need not be written for each row.
const USUAL_TEXT: &[u8] = b"-10123456789truefalse";

/// What a reader does with a column. In a typed file, unused columns are not decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Nothing,
    Text,
    /// Numbers that are stored as such are handed over as they are, and have no text.
    Numbers,
}

#[derive(Clone)]
pub struct Frame {
    first_line: u64,
    count: usize,
    text: Vec<u8>,
    /// The length of the start of `text` that is kept between batches.
    kept: usize,
    befores: Vec<u32>,
    ends: Vec<u32>,
    numbers: Vec<f64>,
    /// For each column, whether its values are in `numbers`.
    is_numeric: Vec<bool>,
}

/// How many rows of this width make a batch.
pub fn rows_in_batch(width: usize) -> usize {
    CELLS.div_ceil(width.max(1))
}

pub fn check_width(width: usize) -> Result<()> {
    ensure!(
        width <= MOST_COLUMNS,
        LimitExceeded,
        "a row of {width} values is past the limit of {MOST_COLUMNS}; is the array transposed?"
    );
    Ok(())
}

/// The headings of the values in a list of this shape, such as `points[3][0]`.
pub fn element_headings(name: &str, shape: &[usize]) -> Vec<String> {
    let mut headings = vec![name.to_owned()];
    for &side in shape.iter().filter(|&&side| side > 1) {
        let with_index = |heading: &String| {
            (0..side)
                .map(|index| format!("{heading}[{index}]"))
                .collect::<Vec<_>>()
        };
        headings = headings.iter().flat_map(with_index).collect();
    }
    headings
}

impl Frame {
    pub fn new(is_numeric: Vec<bool>) -> Self {
        Self {
            first_line: 1,
            count: 0,
            text: USUAL_TEXT.to_vec(),
            kept: USUAL_TEXT.len(),
            befores: Vec::new(),
            ends: Vec::new(),
            numbers: Vec::new(),
            is_numeric,
        }
    }

    /// A copy of the text of `rows`.
    pub fn of(rows: &Rows) -> Self {
        let mut frame = Self::new(vec![false; rows.width()]);
        frame.start(rows.line(0), rows.len());
        for row in 0..rows.len() {
            for (column, field) in rows.row(row).fields().enumerate() {
                frame.cells().put(row, column, Cell::Text(field));
            }
        }
        frame
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.is_numeric.len()
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.is_numeric[column]
    }

    /// Begins a batch. A column that is in use must then be given a value in every row.
    pub fn start(&mut self, first_line: u64, count: usize) {
        (self.first_line, self.count) = (first_line, count);
        self.text.truncate(self.kept);
        let cells = count * self.width();
        self.befores.resize(cells, u32::MAX);
        self.ends.resize(cells, 0);
        if self.is_numeric.contains(&true) {
            self.numbers.resize(cells, f64::NAN);
        }
    }

    /// Shortens the batch to `count` rows.
    pub fn truncate(&mut self, count: usize) {
        self.count = count;
    }

    #[inline(always)]
    pub fn cells(&mut self) -> Cells<'_> {
        Cells {
            text: &mut self.text,
            befores: &mut self.befores,
            ends: &mut self.ends,
            numbers: &mut self.numbers,
            is_numeric: &self.is_numeric,
        }
    }

    /// Keeps the text that is stored so far for every batch.
    pub fn keep_text(&mut self) {
        self.kept = self.text.len();
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows {
            text: &self.text,
            befores: &self.befores,
            ends: &self.ends,
            width: self.width(),
            stride: self.width(),
            raws: None,
            typed: Some(Typed {
                numbers: &self.numbers,
                is_numeric: &self.is_numeric,
            }),
            first_line: self.first_line,
            count: self.count,
        }
    }
}

/// The cells of a frame, borrowed once for a whole loop.
pub struct Cells<'a> {
    text: &'a mut Vec<u8>,
    befores: &'a mut [u32],
    ends: &'a mut [u32],
    numbers: &'a mut [f64],
    is_numeric: &'a [bool],
}

impl Cells<'_> {
    #[inline(always)]
    pub fn put(&mut self, row: usize, column: usize, cell: Cell) {
        if self.is_numeric[column] {
            self.numbers[row * self.is_numeric.len() + column] = cell.number();
        } else {
            let span = self.store(cell);
            self.point(row, column, span);
        }
    }

    /// Points a cell at text that is already stored.
    #[inline(always)]
    pub fn point(&mut self, row: usize, column: usize, (start, end): Span) {
        let place = row * self.is_numeric.len() + column;
        (self.befores[place], self.ends[place]) = (start.wrapping_sub(1), end);
    }

    /// Stores the text of a value until the next batch.
    #[inline(always)]
    pub fn store(&mut self, cell: Cell) -> Span {
        match (cell, cell.whole()) {
            (_, Some(digit @ 0..=9)) => (2 + digit as u32, 3 + digit as u32),
            (_, Some(-1)) => (0, 2),
            (Cell::Flag(flag), _) => [(16, 21), (12, 16)][usize::from(flag)],
            _ => {
                let start = self.text.len();
                cell.write(self.text);
                (start as u32, self.text.len() as u32)
            }
        }
    }
}
