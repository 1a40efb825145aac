//! Blocks of matrix products.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, LinalgScalar};

/// Vectors of one width, one after another.
pub struct Vectors<T> {
    pub values: Vec<T>,
    pub width: usize,
}

impl<T: LinalgScalar> Vectors<T> {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.width..][..self.width]
    }

    fn view(&self, rows: &Range<usize>) -> ArrayView2<'_, T> {
        let values = &self.values[rows.start * self.width..rows.end * self.width];
        ArrayView2::from_shape((rows.len(), self.width), values).expect("the shape is the slice's")
    }

    /// The dot product of each of `rows` with each of `columns` of `other`, row by row, in
    /// `buffer`.
    pub fn products<'b>(
        &self,
        rows: &Range<usize>,
        other: &Self,
        columns: &Range<usize>,
        buffer: &'b mut Vec<T>,
    ) -> &'b mut [T] {
        let size = rows.len() * columns.len();
        buffer.resize(size.max(buffer.len()), T::zero());
        let mut block = ArrayViewMut2::from_shape((rows.len(), columns.len()), &mut buffer[..size])
            .expect("the shape is the slice's");
        general_mat_mul(
            T::one(),
            &self.view(rows),
            &other.view(columns).t(),
            T::zero(),
            &mut block,
        );
        &mut buffer[..size]
    }
}

/// `range` in pieces of at most `size`.
pub fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    range
        .clone()
        .step_by(size)
        .map(move |start| start..range.end.min(start + size))
}
