//! The one door for input: bytes from files, pipes and archives, then rows of fields.

mod array;
mod blocks;
pub mod columns;
mod container;
mod files;
pub mod filter;
pub mod header;
pub mod ids;
mod index;
pub mod labels;
pub mod matrix;
pub mod number;
mod open;
pub mod photos;
pub mod profile;
mod progress;
pub mod question;
mod row;
mod sample;
pub(crate) mod separator;
mod split;
mod table;
mod tidy;
pub mod vectors;

pub use array::{Array, ArrayOrText};
pub use files::Files;
pub use open::{Source, files_in, is_hidden, name_of, protect};
pub use row::{Fault, Row, Rows};
pub use sample::SampleRow;
pub use separator::Separator;
pub use table::{Head, SAMPLE_ROWS, Table};
