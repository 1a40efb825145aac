//! Moving what was found about the systems into the report, and laying out its figures.

pub(crate) mod axes;
pub(crate) mod figures;
mod groups;
pub(crate) mod plots;
pub(crate) mod results;
