//! Sums over vectors, and blocks of matrix products.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, LinalgScalar};

/// The sum of `term` over pairs of elements, in an order that is the same on every machine.
#[inline(always)]
fn sum_over(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    const LANES: usize = 16;
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..LANES).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
    }
    let quarters: [f64; 4] = std::array::from_fn(|lane| {
        (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12])
    });
    a_rest.iter().zip(b_rest).fold(
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]),
        |sum, (&a, &b)| sum + term(a, b),
    )
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| a * b)
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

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
