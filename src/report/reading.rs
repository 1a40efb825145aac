//! How each input was read, so that a misreading can be seen.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reading {
    pub file: String,
    /// The layout that was recognised, such as `four columns (model, subject, probe, score)`.
    pub layout: String,
    /// The titles, columns and rows that were not used.
    pub left_out: Vec<String>,
}

impl Reading {
    pub fn new(file: &str, layout: impl Into<String>) -> Self {
        Self {
            file: file.to_owned(),
            layout: layout.into(),
            left_out: Vec::new(),
        }
    }
}
