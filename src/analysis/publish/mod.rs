//! Moving what was found about the systems into the report, and laying out its figures.

pub(crate) mod axes;
pub(crate) mod figures;
pub(crate) mod plots;
pub(crate) mod results;
