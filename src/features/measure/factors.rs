//! Blocks of vectors, rounded and laid out for fast matrix products.

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedAMatrix, PackedBMatrix, QuantParams,
};
use rten_tensor::Matrix as View;

use crate::features::measure::arithmetic::Vectors;
use crate::features::measure::panels::{self, ColumnPanels, RowPanels};
use crate::support::sums::sum_over;

/// The rows' bytes are unsigned, and this one stands for 0.
const ZERO: u8 = 128;

/// The precision of a product, from the fastest to the most exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Bytes,
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Rows,
    Columns,
}

pub struct Factor {
    packed: Packed,
    /// The quantisation step of each vector of bytes.
    steps: Vec<f32>,
    /// Each vector's squared quantisation error; 0 for the other precisions.
    pub squared_errors: Vec<f64>,
}

enum Packed {
    RowBytes(PackedAMatrix<u8>),
    ColumnBytes(PackedBMatrix<i8>),
    RowSingles(PackedAMatrix<f32>),
    ColumnSingles(PackedBMatrix<f32>),
    RowDoubles(RowPanels),
    ColumnDoubles(ColumnPanels),
}

/// The products of two factors, row by row.
#[derive(Default)]
pub struct Products {
    pub singles: Vec<f32>,
    /// This is filled only in double precision.
    pub doubles: Vec<f64>,
    whole: Vec<i32>,
}

/// The kernels that suit this processor.
pub struct Multiplier {
    bytes: GemmExecutor<u8, i8, i32>,
    singles: GemmExecutor<f32>,
}

impl Multiplier {
    pub fn new() -> Self {
        Self {
            bytes: GemmExecutor::new(),
            singles: GemmExecutor::new(),
        }
    }

    pub fn factor(&self, vectors: &Vectors, side: Side, precision: Precision) -> Factor {
        let shape = [vectors.len(), vectors.width];
        let (mut steps, mut squared_errors) = (Vec::new(), vec![0.0; shape[0]]);
        let packed = match precision {
            Precision::Double => match side {
                Side::Rows => Packed::RowDoubles(RowPanels::new(&vectors.values, vectors.width)),
                Side::Columns => {
                    Packed::ColumnDoubles(ColumnPanels::new(&vectors.values, vectors.width))
                }
            },
            Precision::Single => {
                let singles: Vec<_> = vectors.values.iter().map(|&value| value as f32).collect();
                let view = View::from_data(shape, &singles[..]);
                match side {
                    Side::Rows => Packed::RowSingles(self.singles.prepack_a(view)),
                    Side::Columns => {
                        Packed::ColumnSingles(self.singles.prepack_b(view.transposed()))
                    }
                }
            }
            Precision::Bytes => {
                let (mut bytes, largest) = (
                    vec![0; vectors.values.len()],
                    self.largest_byte(side, shape[1]),
                );
                let rows = vectors
                    .values
                    .chunks(shape[1])
                    .zip(bytes.chunks_mut(shape[1]));
                (steps, squared_errors) = rows
                    .map(|(vector, bytes)| round(vector, largest, bytes))
                    .unzip();
                match side {
                    Side::Rows => {
                        let bytes: Vec<_> = bytes
                            .iter()
                            .map(|&byte| ZERO.wrapping_add_signed(byte))
                            .collect();
                        let zero = QuantParams {
                            zero_point: &vec![ZERO; shape[0]][..],
                        };
                        let packed = self
                            .bytes
                            .prepack_a_quantized(View::from_data(shape, &bytes[..]), zero);
                        Packed::RowBytes(packed.expect("each row has its zero"))
                    }
                    Side::Columns => Packed::ColumnBytes(
                        self.bytes
                            .prepack_b(View::from_data(shape, &bytes[..]).transposed()),
                    ),
                }
            }
        };
        Factor {
            packed,
            steps,
            squared_errors,
        }
    }

    /// No sum may overflow: some processors add two products in 16 bits, and all add the rest in
    /// 32.
    fn largest_byte(&self, side: Side, width: usize) -> f64 {
        if side == Side::Rows {
            return 127.0;
        }
        let for_pairs = if self.bytes.may_saturate() { 64 } else { 127 };
        for_pairs.min(i32::MAX as usize / 255 / width) as f64
    }

    pub fn multiply(&self, rows: &Factor, columns: &Factor, products: &mut Products) {
        let Products {
            singles,
            doubles,
            whole,
        } = products;
        let [height, width] = [rows, columns].map(|factor| factor.squared_errors.len());
        singles.resize(height * width, 0.0);
        let done = match (&rows.packed, &columns.packed) {
            (Packed::RowBytes(a), Packed::ColumnBytes(b)) => {
                whole.resize(height * width, 0);
                let done = self.bytes.gemm(
                    whole,
                    GemmInputA::Packed(a),
                    GemmInputB::Packed(b),
                    GemmOptions::default(),
                );
                scale(whole, [&rows.steps, &columns.steps], singles);
                done
            }
            (Packed::RowSingles(a), Packed::ColumnSingles(b)) => self.singles.gemm(
                singles,
                GemmInputA::Packed(a),
                GemmInputB::Packed(b),
                GemmOptions::default(),
            ),
            (Packed::RowDoubles(a), Packed::ColumnDoubles(b)) => {
                panels::multiply(a, b, doubles);
                narrow(doubles, singles);
                Ok(())
            }
            _ => unreachable!("the factors are rows and columns of one precision"),
        };
        done.expect("the factors have one width");
    }
}

/// Quantises a vector to at most `largest` steps each way. Returns the step and the squared error.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn round(vector: &[f64], largest: f64, bytes: &mut [i8]) -> (f32, f64) {
    /// Adding this rounds to an integer, held in the float's low bits.
    const SHIFTER: f64 = (3_u64 << 51) as f64;
    let peak = f64::from_bits(
        vector
            .iter()
            .map(|value| value.abs().to_bits() as i64)
            .max()
            .unwrap_or(0) as u64,
    );
    // A step that is too small for single precision would be lost in the products.
    let step = (peak / largest).clamp(1e-15, 1e15) as f32;
    let scale = 1.0 / f64::from(step);
    for (byte, value) in bytes.iter_mut().zip(vector) {
        *byte = (value * scale + SHIFTER).to_bits() as i8;
    }
    (
        step,
        sum_over(vector, bytes, |value, byte| {
            (value - f64::from(step) * byte).powi(2)
        }),
    )
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn scale(whole: &[i32], [row_steps, column_steps]: [&[f32]; 2], products: &mut [f32]) {
    let rows = products
        .chunks_mut(column_steps.len())
        .zip(whole.chunks(column_steps.len()));
    for ((products, whole), row_step) in rows.zip(row_steps) {
        for ((product, &whole), step) in products.iter_mut().zip(whole).zip(column_steps) {
            *product = whole as f32 * step * row_step;
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn narrow(doubles: &[f64], singles: &mut [f32]) {
    singles
        .iter_mut()
        .zip(doubles)
        .for_each(|(single, &double)| *single = double as f32);
}
