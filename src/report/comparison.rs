//! How one system differs from another, in one metric.

use super::{Measured, MetricKey, Set};
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Worse,
    Better,
    Unclear,
}

pub struct Comparison {
    /// The system that this one is compared with.
    pub reference: String,
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    /// With its interval.
    pub difference: Measured,
    /// None where the difference has no interval.
    pub verdict: Option<Verdict>,
    /// Whether the two have different shares of failures, which the verdict counts as errors.
    pub counts_failures: bool,
    pub is_paired: bool,
    /// The two-sided p-value, and that adjusted by Holm's method over all the report's comparisons.
    pub p: f64,
    pub p_holm: f64,
    /// Whether the latter is below the level of the intervals.
    pub is_significant: bool,
}

impl Comparison {
    /// The metric that is compared.
    pub fn key(&self) -> MetricKey {
        self.difference.key.undelta()
    }

    pub fn verdict_text(&self) -> String {
        let mut text = match self.verdict {
            Some(Verdict::Worse) => "worse",
            Some(Verdict::Better) => "better",
            Some(Verdict::Unclear) => "no clear difference",
            None => return String::new(),
        }
        .to_owned();
        if self.counts_failures {
            text += ", with failures as errors";
        }
        if self.is_paired {
            text
        } else {
            format!("{text} (not paired)")
        }
    }
}
