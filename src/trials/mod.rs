//! Typed trials, whatever they were read from, and the operations on their columns. Nothing here
//! knows of paths or of options.

pub(crate) mod batch;
pub(crate) mod collect;
pub(crate) mod join;
pub(crate) mod slices;
pub(crate) mod source;
pub(crate) mod table;
