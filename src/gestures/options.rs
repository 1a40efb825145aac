//! How gestures are scored, and their scores judged.

use super::measure::quantifiers::Quantifier;
use super::measure::ranking::Ties;
use crate::options::{options, values};
use crate::run::options::{RunOptions, VectorColumns};

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// Which columns of a table are features.
        #[command(flatten)]
        pub columns: VectorColumns,
        /// Compute the scores from the embeddings; each is a system [default: the table's scores,
        /// or else dgbqa]
        #[arg(long, value_enum, ignore_case = true, num_args = 1.., value_delimiter = ',')]
        #[arg(help_heading = "Metrics")]
        pub quantifier: Vec<Quantifier>,
        /// λ, the weight of relevance
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub lambda: f64 = 2.0 => values::weight,
        /// κ, the weight of rank deviation
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub kappa: f64 = 1.0 => values::weight,
        /// ν, the weight of the trend match distance
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub nu: f64 = 1.0 => values::weight,
        /// β, the weight of ICGD
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub beta: f64 = 0.75 => values::weight,
        /// How gestures with the same EER are ranked
        #[arg(long, value_enum, ignore_case = true, help_heading = "Metrics")]
        pub ties: Ties = Ties::Keep,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}
