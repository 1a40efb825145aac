//! Matrix products in double precision, of factors that are laid out once and used many times.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

/// The sums for this many rows and columns fill the processor's registers.
const ROWS: usize = 6;
const COLUMNS: usize = 8;
/// This many bytes of rows stay in a core's cache during a pass over the columns.
const CACHED_BYTES: usize = 1 << 17;

pub type RowPanels = Panels<ROWS>;
pub type ColumnPanels = Panels<COLUMNS>;

/// Vectors in groups of `N`: the first value of each, then the second of each, and so on.
pub struct Panels<const N: usize> {
    values: Vec<[f64; N]>,
    count: usize,
    width: usize,
}

impl<const N: usize> Panels<N> {
    pub fn new(vectors: &[f64], width: usize) -> Self {
        let count = vectors.len() / width;
        let mut values = vec![[0.0; N]; count.div_ceil(N) * width];
        for (panel, group) in values.chunks_mut(width).zip(vectors.chunks(N * width)) {
            for (lane, vector) in group.chunks(width).enumerate() {
                panel
                    .iter_mut()
                    .zip(vector)
                    .for_each(|(lanes, &value)| lanes[lane] = value);
            }
        }
        Self {
            values,
            count,
            width,
        }
    }
}

/// The dot product of each row with each column, row by row.
pub fn multiply(rows: &RowPanels, columns: &ColumnPanels, products: &mut Vec<f64>) {
    products.resize(rows.count * columns.count, 0.0);
    dispatch!(Level::new(), simd => multiply_with(simd, rows, columns, products));
}

#[inline(always)]
fn multiply_with<S: Simd>(simd: S, rows: &RowPanels, columns: &ColumnPanels, products: &mut [f64]) {
    let (width, stride) = (rows.width, columns.count);
    let cached = (CACHED_BYTES / (8 * ROWS * width)).max(4);
    for (panels, products) in rows
        .values
        .chunks(cached * width)
        .zip(products.chunks_mut(cached * ROWS * stride))
    {
        for (first, column_panel) in (0..).step_by(COLUMNS).zip(columns.values.chunks(width)) {
            for (row_panel, products) in
                panels.chunks(width).zip(products.chunks_mut(ROWS * stride))
            {
                let mut sums = [f64x8::splat(simd, 0.0); ROWS];
                for (of_rows, of_columns) in row_panel.iter().zip(column_panel) {
                    let of_columns = f64x8::load_array_ref(simd, of_columns);
                    for row in 0..ROWS {
                        sums[row] = of_columns.mul_add(of_rows[row], sums[row]);
                    }
                }
                for (products, sums) in products
                    .chunks_mut(stride)
                    .zip(sums.map(<[f64; COLUMNS]>::from))
                {
                    match products[first..].first_chunk_mut() {
                        Some(whole) => *whole = sums,
                        None => products[first..].copy_from_slice(&sums[..stride - first]),
                    }
                }
            }
        }
    }
}
