//! Typed trials, whatever they were read from, and the operations on their columns. Nothing here
//! knows of paths or of options.

pub(crate) mod attributes;
pub(crate) mod batch;
pub(crate) mod collect;
pub(crate) mod columns;
pub(crate) mod ids;
pub(crate) mod join;
pub(crate) mod sink;
pub(crate) mod slices;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod text_column;
