//! Blocks of matrix products.

use std::ops::Range;

use crate::features::measure::panels::{ColumnPanels, RowPanels, multiply};

/// Vectors of one width, one after another.
pub struct Vectors {
    pub values: Vec<f64>,
    pub width: usize,
}

impl Vectors {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// The dot product of each of `rows` with each of `columns` of `other`, row by row, in
    /// `buffer`.
    pub fn products<'b>(
        &self,
        rows: &Range<usize>,
        other: &Self,
        columns: &Range<usize>,
        buffer: &'b mut Vec<f64>,
    ) -> &'b mut [f64] {
        let values = |vectors: &'_ Self, rows: &Range<usize>| {
            rows.start * vectors.width..rows.end * vectors.width
        };
        let rows = RowPanels::new(&self.values[values(self, rows)], self.width);
        multiply(
            &rows,
            &ColumnPanels::new(&other.values[values(other, columns)], self.width),
            buffer,
        );
        buffer
    }
}

/// `range` in pieces of at most `size`.
pub fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    range
        .clone()
        .step_by(size)
        .map(move |start| start..range.end.min(start + size))
}
