//! Parquet files, and directories of them as Spark, DuckDB and pyarrow write those.
//!
//! A row group is a piece for one thread, which reads only the columns in use, a page at a time.

mod column;
mod file;
mod pages;
mod store;
mod values;

pub use file::is_parquet;
pub use store::Parquet;
