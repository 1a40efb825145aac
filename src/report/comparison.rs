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
    /// The difference, with its confidence interval.
    pub difference: Measured,
    /// The verdict, or `None` if the difference has no interval.
    pub verdict: Option<Verdict>,
    /// Whether the systems have different failure rates, so that the verdict counts failures as
    /// errors.
    pub counts_failures: bool,
    pub is_paired: bool,
    /// The two-sided p-value, before and after Holm's correction over all the report's comparisons.
    pub p: f64,
    pub p_holm: f64,
    /// Whether `p_holm` is below the significance level of the intervals.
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
