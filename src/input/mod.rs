//! The one door for input: bytes from files, pipes and archives, then rows of fields.

mod array;
mod blocks;
mod container;
pub mod header;
mod index;
pub mod labels;
pub mod matrix;
pub mod names;
pub mod number;
mod open;
pub mod photos;
mod progress;
mod row;
mod sample;
mod split;
mod table;
mod tidy;

pub use array::{Array, ArrayOrText};
pub use open::{Source, files_in, is_hidden, name_of, protect};
pub use row::{Fault, Row, Rows, quoted};
pub use sample::{Sample, SampleRow, filled_width};
pub use split::Separator;
pub use table::Table;
