//! Reading the table of gestures, and their embeddings.

pub(crate) mod embeddings;
pub(crate) mod table;
