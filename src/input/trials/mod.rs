//! Tables of trials, which are score files and key files: the role of each column, and the
//! decoding of rows into batches.

pub(crate) mod attack_types;
pub(crate) mod candidate;
pub(crate) mod choose;
mod class_columns;
pub(crate) mod decode;
pub(crate) mod dry_run;
pub(crate) mod fields;
mod id_columns;
pub(crate) mod key;
pub(crate) mod labels;
pub(crate) mod layout;
pub(crate) mod lfw;
pub(crate) mod options;
pub(crate) mod pairing;
pub(crate) mod plausibility;
pub(crate) mod questions;
pub(crate) mod roles;
pub(crate) mod scan;
mod score_column;
pub(crate) mod searches;
pub(crate) mod side_tables;
#[cfg(test)]
mod tests;
pub(crate) mod warnings;
