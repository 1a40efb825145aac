//! Reading a set of scores, in whichever layout it comes.
//!
//! `candidates` lists the readings that fit a file's profile, and `choose` takes one or asks.
//! `decode` then turns rows into trials, and `plausibility` looks at the result.

mod by_position;
pub(crate) mod class_arrays;
pub(crate) mod discover;
mod join;
mod keyed;
pub(crate) mod listed;
pub(crate) mod mates;
mod matrix;
mod matrix_form;
mod one_class;
pub(crate) mod origin;
mod pattern;
pub(crate) mod qualities;
pub(crate) mod reader;
pub(crate) mod sets;
pub(crate) mod subject_table;
pub(crate) mod trial_list;

pub use pattern::PathPattern;

pub use crate::input::trials::labels::LabelValues;
pub use crate::input::trials::options::{Parser, ReadOptions};
