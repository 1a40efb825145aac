//! How vectors are read and compared.

use regex::Regex;

use super::measure::samples::Measure;
use crate::options::options;
use crate::run::options::{RunOptions, VectorColumns};
use crate::scores::MetricOptions;

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// Cut the identity out of each name or label: the first group of this regular expression
        #[arg(long, value_name = "REGEX")]
        pub id_pattern: Option<Regex>,
        /// Which columns of a table are features.
        #[command(flatten)]
        pub columns: VectorColumns,
        /// How two vectors are compared
        #[arg(long, value_enum, ignore_case = true, help_heading = "Metrics")]
        pub metric: Measure = Measure::Cosine,
        /// Also take every pair as a trial, for the metrics and plots of score files
        #[arg(long, help_heading = "Metrics")]
        pub verify: bool,
        /// What is measured on the ranks, and on the pairs as trials.
        #[command(flatten)]
        pub metrics: MetricOptions,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}
