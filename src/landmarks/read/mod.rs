//! Reading shapes, and bringing them into the form in which they are paired.

pub(crate) mod absent;
pub(crate) mod columns;
pub(crate) mod files;
pub(crate) mod order;
