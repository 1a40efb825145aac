//! What a run must produce beyond a command's defaults.

use super::metric::{Metric, MetricKey};

#[derive(Clone, Default)]
pub struct Requested {
    pub keys: Vec<MetricKey>,
    /// Whether the tables leave out the command's usual metrics.
    pub shows_only_named: bool,
    /// The names of the figures that are written to files of their own.
    pub figures: Vec<&'static str>,
    /// Whether an output holds every figure that suits the results.
    pub wants_all_figures: bool,
    pub wants_intervals: bool,
}

impl Requested {
    pub fn any_of(&self, metrics: &[&Metric]) -> bool {
        self.keys.iter().any(|key| metrics.contains(&key.metric))
    }

    /// The `usual` parameters of `metric` and those that the user named, in ascending order.
    pub fn parameters(&self, metric: &Metric, usual: &[f64]) -> Vec<f64> {
        let named = self
            .keys
            .iter()
            .filter(|key| key.metric == metric)
            .filter_map(|key| key.at);
        let mut all: Vec<_> = named.chain(usual.iter().copied()).collect();
        all.sort_unstable_by(f64::total_cmp);
        all.dedup();
        all
    }

    /// The requested names among `metrics`, each once and without `delta_`.
    pub fn keys_of(&self, metrics: &[&Metric]) -> Vec<MetricKey> {
        let named = self.keys.iter().filter(|key| metrics.contains(&key.metric));
        let keys: indexmap::IndexSet<_> = named.map(|key| key.undelta()).collect();
        keys.into_iter().collect()
    }

    pub fn names_figure(&self, name: &str) -> bool {
        self.figures.contains(&name)
    }

    pub fn wants_figure(&self, name: &str) -> bool {
        self.wants_all_figures || self.names_figure(name)
    }
}
