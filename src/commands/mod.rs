//! The commands: each has its inputs, its options and its output files, and calls the library.
//!
//! The command line fills them from its arguments, and the Python package from its keywords.

pub mod call;
pub(crate) mod collect;
pub(crate) mod detections;
pub(crate) mod features;
mod from_text;
pub(crate) mod gestures;
pub(crate) mod host;
pub mod keywords;
pub(crate) mod landmarks;
pub(crate) mod note_advice;
pub(crate) mod output;
pub(crate) mod report_file;
pub(crate) mod score_plots;
pub(crate) mod scores;
pub(crate) mod shared;
pub(crate) mod task;
pub(crate) mod write;

pub use crate::options::fields::Value;
