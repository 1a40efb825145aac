//! Reading a set of scores, in whichever layout it comes.
//!
//! `candidates` lists the readings that fit a file's profile, and `choose` takes one or asks.
//! `decode` then turns rows into trials, and `plausibility` looks at the result.

pub(crate) mod ambiguity;
pub(crate) mod attack_types;
mod by_position;
mod candidates;
mod choose;
pub(crate) mod class_arrays;
mod decode;
pub(crate) mod discover;
mod join;
mod keyed;
mod labels;
pub(crate) mod layout;
pub(crate) mod lfw;
pub(crate) mod listed;
pub(crate) mod mates;
mod matrix;
mod matrix_form;
mod mismatches;
mod one_class;
mod options;
pub(crate) mod origin;
mod pairing;
pub(crate) mod partitioned;
mod pattern;
pub(crate) mod plausibility;
pub(crate) mod qualities;
pub(crate) mod reader;
mod rehearsal;
mod roles;
pub(crate) mod sets;
pub(crate) mod subject_table;
mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod trial_list;

pub use labels::LabelValues;
pub use options::{Parser, ReadOptions};
pub use pattern::PathPattern;
