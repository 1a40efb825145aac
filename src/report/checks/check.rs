//! One comparison of a metric with its limit.

use crate::report::result_row::result_name;
use crate::report::{MetricKey, Set};
/// The verdict on one requirement, or on one metric against a baseline, for one result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The name of the system.
    pub system: String,
    /// The set, or `None` if the evaluation has no sets.
    pub set: Option<Set>,
    /// The group, or `None` for a whole set.
    pub group: Option<String>,
    /// What must hold, such as `eer <= 10%`.
    pub rule: String,
    /// The value that was judged.
    pub value: f64,
    /// Whether the rule holds.
    pub passed: bool,
    /// What was found, in words.
    pub finding: String,
    /// The metric and its earlier value, if it is compared with a baseline.
    pub(crate) before: Option<(MetricKey, f64)>,
}

impl Check {
    pub(crate) fn whose(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}
