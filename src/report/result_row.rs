//! The metrics of one system on one set.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::metric::{Better, Failures, MetricKey};
use super::value::{Measured, Value};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    Dev,
    Eval,
}

impl Set {
    pub const BOTH: [Self; 2] = [Self::Dev, Self::Eval];

    pub fn name(self) -> &'static str {
        ["dev", "eval"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Development set", "Evaluation set"][self as usize]
    }
}

/// The metrics of one system on one set, or on one group of it.
#[derive(Clone, Default)]
pub struct ResultRow {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    pub source: String,
    pub metrics: IndexMap<MetricKey, Measured, foldhash::fast::RandomState>,
    /// The share of failures in the class that has the most.
    pub failure_share: f64,
}

impl ResultRow {
    pub fn new(system: &str, source: &str) -> Self {
        Self { system: system.to_owned(), source: source.to_owned(), ..Self::default() }
    }

    /// Adds a metric, unless it is there already.
    pub fn add(&mut self, key: impl Into<MetricKey>, value: impl Into<Value>) -> &mut Measured {
        let key = key.into();
        self.metrics.entry(key).or_insert_with(|| Measured::new(key, value.into()))
    }

    pub fn get(&self, key: impl Into<MetricKey>) -> Option<&Measured> {
        self.metrics.get(&key.into())
    }

    /// What results are ranked by, the lowest first. A metric that leaves failures out is charged for them here.
    pub fn badness(&self, key: MetricKey) -> f64 {
        let value = self.number(key);
        let share =
            if key.metric.failures == Failures::LeftOut && !key.is_delta { self.failure_share } else { 0.0 };
        match key.metric.better {
            _ if share == 0.0 && key.metric.better != Better::Higher => value,
            Better::Higher => share * value.abs() - value,
            _ if value < 1.0 => value + share * (1.0 - value),
            _ => value / (1.0 - share),
        }
    }

    /// The metric as a number; NaN where it is absent or undefined.
    pub fn number(&self, key: impl Into<MetricKey>) -> f64 {
        self.get(key).map_or(f64::NAN, |measured| measured.value.number())
    }

    /// What a message calls this result.
    pub fn name(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}

pub fn result_name(system: &str, set: Option<Set>, group: Option<&str>) -> String {
    let parts: Vec<_> = set.map(Set::name).into_iter().chain(group).collect();
    if parts.is_empty() { system.to_owned() } else { format!("{system} ({})", parts.join(", ")) }
}
