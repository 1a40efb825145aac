//! All input is read here: bytes from files, pipes and archives, then arrays or rows of fields.

pub mod arrays;
pub mod attributes;
pub(crate) mod bytes;
pub(crate) mod data;
pub(crate) mod host;
mod opened;
pub mod photos;
pub(crate) mod schema;
pub(crate) mod spellings;
pub(crate) mod tables;
pub(crate) mod text;
pub(crate) mod trials;
pub mod vectors;

pub use arrays::Array;
pub use bytes::files::Files;
pub use bytes::open::ByteSource;
pub use bytes::paths::{files_in, is_hidden, name_of};
pub use data::{Data, LabelledVectors};
pub use opened::Opened;
pub use tables::frame::Use;
pub use tables::head::Head;
pub use tables::row::{Row, Rows};
pub use tables::table::{SAMPLE_ROWS, Table};
pub use text::sample::SampleRow;
pub use text::separator::Separator;
