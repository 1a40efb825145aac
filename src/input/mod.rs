//! The one door for input: bytes from files, pipes and archives, then rows of fields.

mod array;
mod blocks;
pub mod columns;
pub(crate) mod container;
pub(crate) mod data;
mod files;
pub mod filter;
pub mod header;
pub mod ids;
mod index;
pub mod labels;
pub mod matrix;
pub mod number;
mod open;
pub(crate) mod paths;
pub mod photos;
pub mod profile;
mod row;
pub(crate) mod sample;
pub(crate) mod separator;
mod split;
mod table;
mod tidy;
pub mod vectors;

pub use array::{Array, ArrayOrText};
pub use data::{Data, LabelledVectors};
pub use files::Files;
pub use open::Source;
pub use paths::{files_in, is_hidden, name_of};
pub use row::{Row, RowError, Rows};
pub use sample::SampleRow;
pub use separator::Separator;
pub use table::{Head, SAMPLE_ROWS, Table};
