//! Tables of things other than metrics.

use super::metric::Unit;

/// A table of things other than metrics, such as the worst rows of a file.
pub struct Listing {
    /// Its name in JSON.
    pub code: &'static str,
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Entry>>,
}

pub enum Entry {
    Text(String),
    Count(u64),
    Number(f64, Unit),
}

impl Listing {
    pub const COMPARISON: &str = "comparison";
    /// Its first three columns are the row, the column and the value of a square table.
    pub const CROSS_GROUPS: &str = "cross-groups";
}
