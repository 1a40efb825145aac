//! Arrays: NumPy's `.npy` and `.npz`, and MATLAB's `.mat`.

pub(crate) mod array;
mod columns;
pub(crate) mod in_memory;
pub(crate) mod kaldi;
pub mod mat;
mod named;
pub mod npy;

pub use array::Array;
pub use columns::ArrayColumns;
pub use named::{NamedArrays, heading};
