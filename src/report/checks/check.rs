//! One comparison of a metric with its limit.

use crate::report::result_row::{Set, result_name};

pub struct Check {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    /// What must hold, such as `eer <= 10%`.
    pub rule: String,
    pub value: f64,
    pub passed: bool,
    /// What was found, in words.
    pub finding: String,
}

impl Check {
    pub fn whose(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}
