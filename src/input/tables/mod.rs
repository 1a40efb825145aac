//! Tables in any format, as batches of rows, and what their first rows say about their columns.

pub(crate) mod body;
pub(crate) mod cell;
pub(crate) mod columns;
pub(crate) mod frame;
pub(crate) mod head;
pub(crate) mod header;
pub(crate) mod lists;
pub(crate) mod parquet;
pub(crate) mod profile;
pub(crate) mod row;
pub(crate) mod table;
