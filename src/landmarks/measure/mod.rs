//! From shapes in memory to their errors. Nothing here knows of files.

pub(crate) mod comparison;
pub(crate) mod markup;
pub(crate) mod mistakes;
pub(crate) mod shapes;
pub(crate) mod truth;
