//! Arrays side by side, as a table.

use std::ops::Range;

use super::array::Array;
use crate::error::Result;
use crate::input::tables::body::{Batches, Parsing, StoredTable};
use crate::input::tables::frame;
use crate::input::tables::frame::{Frame, Use};

const BATCHES_IN_PIECE: usize = 32;

pub struct ArrayColumns {
    arrays: Vec<Array>,
    headings: Option<Vec<String>>,
    rows: usize,
    width: usize,
    /// The rows in a batch.
    batch: usize,
}

impl ArrayColumns {
    /// The arrays must have equally many rows. `names` has a name for each, or is empty.
    pub fn new(arrays: Vec<Array>, names: &[String]) -> Result<Self> {
        let rows = arrays[0].rows();
        let width = arrays.iter().map(|array| array.len() / rows).sum();
        frame::check_width(width)?;
        let headings = names.iter().zip(&arrays).flat_map(|(name, array)| {
            frame::element_headings(
                name,
                if array.is_list() {
                    &[]
                } else {
                    &array.shape[1..]
                },
            )
        });
        let row_bytes: usize = arrays
            .iter()
            .map(|array| array.len() / rows * array.bytes_per_value())
            .sum();
        Ok(Self {
            headings: (!names.is_empty()).then(|| headings.collect()),
            batch: frame::rows_in_batch(width).min((1_usize << 20).div_ceil(row_bytes)),
            arrays,
            rows,
            width,
        })
    }
}

impl StoredTable for ArrayColumns {
    fn headings(&self) -> Option<Vec<String>> {
        self.headings.clone()
    }

    fn width(&self) -> usize {
        self.width
    }

    fn pieces(&self) -> usize {
        self.rows.div_ceil(self.batch * BATCHES_IN_PIECE)
    }

    fn open(&self, piece: usize, parsing: &Parsing) -> Result<Box<dyn Batches + '_>> {
        let (mut used, mut is_numeric) = (Vec::new(), Vec::new());
        for array in &self.arrays {
            let columns = is_numeric.len()..is_numeric.len() + array.len() / self.rows;
            let uses = columns.clone().map(|column| parsing.use_of(column));
            is_numeric.extend(
                uses.clone()
                    .map(|usage| usage != Use::Text && !array.holds_text()),
            );
            if uses.into_iter().any(|usage| usage != Use::Nothing) {
                used.push((array, columns));
            }
        }
        let length = self.batch * BATCHES_IN_PIECE;
        Ok(Box::new(ArrayReader {
            used,
            rows: piece * length..self.rows.min((piece + 1) * length),
            batch: self.batch,
            frame: Frame::new(is_numeric),
            buffer: Vec::new(),
        }))
    }
}

struct ArrayReader<'a> {
    /// The arrays that are needed, with their columns.
    used: Vec<(&'a Array, Range<usize>)>,
    /// The rows still to be read.
    rows: Range<usize>,
    batch: usize,
    frame: Frame,
    buffer: Vec<u8>,
}

impl Batches for ArrayReader<'_> {
    fn next(&mut self) -> Result<Option<&Frame>> {
        let (first, count) = (self.rows.start, self.rows.len().min(self.batch));
        if count == 0 {
            return Ok(None);
        }
        self.rows.start += count;
        let frame = &mut self.frame;
        frame.start(first as u64 + 1, count);
        for (array, columns) in &self.used {
            let values = first * columns.len()..(first + count) * columns.len();
            let (mut cells, columns) = (frame.cells(), columns.clone());
            let (mut row, mut column) = (0, columns.start);
            array.visit(
                values,
                &mut self.buffer,
                #[inline(always)]
                move |_, cell| {
                    cells.put(row, column, cell);
                    column += 1;
                    if column == columns.end {
                        (row, column) = (row + 1, columns.start);
                    }
                },
            )?;
        }
        Ok(Some(frame))
    }
}
