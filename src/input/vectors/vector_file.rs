//! Vectors that may still be in their file, so that they can be summed without being held.

use std::ops::Range;

use crate::error::{Locate, Result};
use crate::input::arrays::Array;
use crate::input::bytes::files::Files;
use crate::input::vectors::matrix::{Matrix, Quantity, RowNames};

pub const FEATURE: Quantity = Quantity {
    name: "a feature",
    may_be_absent: false,
};

pub enum VectorFile {
    /// `names` is empty if the rows have none.
    Unread {
        array: Array,
        names: Vec<String>,
    },
    Read(Matrix),
}

/// Room to load rows in.
#[derive(Default)]
pub struct RowBuffer {
    values: Vec<f64>,
    bytes: Vec<u8>,
}

impl VectorFile {
    pub fn row_names(&self) -> RowNames<'_> {
        match self {
            Self::Unread { array, names } => RowNames {
                source: &array.name,
                noun: "row",
                count: array.shape[0],
                has_shuffled_index: false,
                names,
                lines: &[],
            },
            Self::Read(matrix) => matrix.row_names(),
        }
    }

    pub fn set_names(&mut self, new: Vec<String>) {
        match self {
            Self::Unread { names, .. } | Self::Read(Matrix { names, .. }) => *names = new,
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Unread { array, .. } => array.len() / array.shape[0],
            Self::Read(matrix) => matrix.width(),
        }
    }

    /// The values of `rows`, one row after another.
    pub fn load<'b>(&self, rows: Range<usize>, buffer: &'b mut RowBuffer) -> Result<&'b [f64]> {
        let (width, RowBuffer { values, bytes }) = (self.width(), buffer);
        values.resize(values.len().max(rows.len() * width), 0.0);
        let values = &mut values[..rows.len() * width];
        match self {
            Self::Read(matrix) => rows
                .zip(values.chunks_mut(width))
                .for_each(|(row, values)| matrix.load(row, values)),
            Self::Unread { array, .. } => {
                if let Some(fault) = load_checked(array, rows.start * width, values, bytes)? {
                    FEATURE
                        .check(values[fault])
                        .at(|| self.row_names().place(rows.start + fault / width))?;
                }
            }
        }
        Ok(values)
    }

    pub fn into_matrix(self, files: &Files) -> Result<Matrix> {
        match self {
            Self::Unread { array, names } => {
                let mut matrix = Matrix::of_array(files, &array, FEATURE)?;
                matrix.names = names;
                Ok(matrix)
            }
            Self::Read(matrix) => Ok(matrix),
        }
    }
}

/// Loads `values`, and returns the index of the first that is not a valid feature.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn load_checked(
    array: &Array,
    start: usize,
    values: &mut [f64],
    bytes: &mut Vec<u8>,
) -> Result<Option<usize>> {
    let range = start..start + values.len();
    array.visit(range, bytes, |index, cell| values[index] = cell.number())?;
    Ok(FEATURE.first_fault(values))
}
