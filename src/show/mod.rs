//! Showing a report: a file for each format, and the plots. Nothing here computes a metric.

pub(crate) mod csv;
pub(crate) mod facereclib;
pub(crate) mod format;
pub(crate) mod grid;
#[cfg(feature = "plot")]
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod latex;
mod layout;
pub(crate) mod markdown;
#[cfg(feature = "plot")]
pub(crate) mod plot;
pub(crate) mod table;
