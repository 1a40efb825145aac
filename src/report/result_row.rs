//! The metrics of one system on one set.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::metric::{Better, Failures, Metric, MetricKey};
use super::value::{Measured, Value};

/// A part of an experiment's trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    /// The development set, on which the threshold is chosen.
    Dev,
    /// The evaluation set, which is measured at that threshold.
    Eval,
}

impl Set {
    pub(crate) const BOTH: [Self; 2] = [Self::Dev, Self::Eval];

    pub(crate) fn name(self) -> &'static str {
        ["dev", "eval"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Development set", "Evaluation set"][self as usize]
    }
}

/// The metrics of one system on one set, or on one group of it.
#[derive(Clone, Default)]
pub struct ResultRow {
    /// The name of the system.
    pub system: String,
    /// The set, or `None` if the evaluation has no sets.
    pub set: Option<Set>,
    /// The group, or `None` for a whole set.
    pub group: Option<String>,
    /// The name of the input.
    pub source: String,
    pub(crate) metrics: IndexMap<MetricKey, Measured, foldhash::fast::RandomState>,
    /// The highest failure rate of any class of trials.
    pub(crate) failure_share: f64,
    /// Whether this group lacks a class of trials and uses the whole set's, for the metrics that
    /// need both classes.
    pub(crate) borrows_a_class: bool,
}

impl fmt::Debug for ResultRow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ", self.name())?;
        f.debug_map().entries(self.metrics()).finish()
    }
}

impl ResultRow {
    /// The value of the metric with this name, such as `eer`. `fnmr@0.001`, `fnmr@1e-3` and
    /// `fnmr@0.1%` are the same. Rates are fractions, and an undefined value is NaN.
    pub fn value(&self, key: &str) -> Option<f64> {
        self.find(key).map(|measured| measured.value.number())
    }

    /// The ends of the named metric's confidence interval, if it has one.
    pub fn interval(&self, key: &str) -> Option<[f64; 2]> {
        self.find(key)?.interval
    }

    /// The name and the value of every metric, with the names spelt as in JSON reports.
    pub fn metrics(&self) -> impl Iterator<Item = (String, f64)> {
        self.metrics
            .values()
            .map(|measured| (measured.key.to_string(), measured.value.number()))
    }

    fn find(&self, key: &str) -> Option<&Measured> {
        let known: Vec<_> = self.metrics.keys().map(|key| key.metric).collect();
        self.get(MetricKey::parse(key, &[&known]).ok()?)
    }

    pub(crate) fn get_mut(&mut self, key: impl Into<MetricKey>) -> Option<&mut Measured> {
        self.metrics.get_mut(&key.into())
    }

    /// Names the values of `metrics` whose target rate has too few trials.
    pub(crate) fn unresolved_keys(&self, metrics: &[&Metric]) -> Vec<String> {
        let unresolved = self.metrics.values().filter(|measured| {
            metrics.contains(&measured.key.metric) && measured.unresolved.is_some()
        });
        unresolved
            .map(|measured| measured.key.to_string())
            .collect()
    }

    pub(crate) fn new(system: &str, source: &str) -> Self {
        Self {
            system: system.to_owned(),
            source: source.to_owned(),
            ..Self::default()
        }
    }

    /// Adds a metric, unless it is there already.
    pub(crate) fn add(
        &mut self,
        key: impl Into<MetricKey>,
        value: impl Into<Value>,
    ) -> &mut Measured {
        let key = key.into();
        self.metrics
            .entry(key)
            .or_insert_with(|| Measured::new(key, value.into()))
    }

    pub(crate) fn get(&self, key: impl Into<MetricKey>) -> Option<&Measured> {
        self.metrics.get(&key.into())
    }

    /// The value that results are ranked by; lower is better. If the metric leaves failures out,
    /// they count as errors here.
    pub(crate) fn badness(&self, key: MetricKey) -> f64 {
        let value = self.number(key);
        let share = if key.metric.failures == Failures::LeftOut && !key.is_delta {
            self.failure_share
        } else {
            0.0
        };
        match key.metric.better {
            _ if share == 0.0 && key.metric.better != Better::Higher => value,
            Better::Higher => share * value.abs() - value,
            _ if value < 1.0 => value + share * (1.0 - value),
            _ => value / (1.0 - share),
        }
    }

    /// How much of the `badness` comes from failures.
    pub(crate) fn penalty_for_failures(&self, key: MetricKey) -> f64 {
        let value = self.number(key);
        if self.failure_share == 0.0 || !value.is_finite() {
            return 0.0;
        }
        self.badness(key)
            - if key.metric.better == Better::Higher {
                -value
            } else {
                value
            }
    }

    /// The metric as a number; NaN where it is absent or undefined.
    pub(crate) fn number(&self, key: impl Into<MetricKey>) -> f64 {
        self.get(key)
            .map_or(f64::NAN, |measured| measured.value.number())
    }

    /// The name of this result in messages.
    pub(crate) fn name(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}

pub fn result_name(system: &str, set: Option<Set>, group: Option<&str>) -> String {
    let parts: Vec<_> = set.map(Set::name).into_iter().chain(group).collect();
    if parts.is_empty() {
        system.to_owned()
    } else {
        format!("{system} ({})", parts.join(", "))
    }
}
