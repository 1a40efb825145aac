//! What to measure on trials.

use std::fmt;
use std::str::FromStr;

use crate::analysis::protocol::Protocol;
use crate::error::{Error, Result};
use crate::input::data::Data;
use crate::metrics::fitting::fusion::Fuse;
use crate::options::{options, values};
use crate::run::options::IntervalOptions;
use crate::support::amount::parse_amount;
use crate::trials::columns::bins::Bins;
use crate::trials::columns::filter::Condition;
use crate::trials::columns::pooling::PoolMethod;
/// How many trials `--changes` lists without a value.
pub const USUAL_CHANGES: &str = "20";

/// How a threshold is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "cli", value(rename_all = "UPPER"))]
pub enum Criterion {
    /// The threshold where FMR and FNMR are nearest
    Eer,
    /// The threshold with the lowest mean of FMR and FNMR
    Hter,
    /// The lowest threshold whose FMR is at most --far-value; also spelled FMR
    #[cfg_attr(feature = "cli", value(alias = "FMR"))]
    Far,
}

options! {
    /// What is measured on scores.
    #[command(next_help_heading = "Metrics")]
    pub struct MetricOptions {
        /// How the threshold is set on the development set [default: EER]
        #[arg(short, long, value_enum, ignore_case = true)]
        pub criterion: Option<Criterion>,
        /// Set the threshold for at most this FMR, or for searches this FPIR [default with --criterion FAR: 0.001]
        #[arg(long, value_name = "RATE")]
        pub far_value: Option<f64> => values::rate,
        /// Set the threshold so that the upper end of the FMR's interval is at most this; implies
        /// --ci
        #[arg(long, value_name = "RATE", conflicts_with_all = ["far_value", "threshold"])]
        pub far_upper: Option<f64> => values::probability,
        /// Set the highest threshold whose FNMR is at most this
#[arg(long, value_name = "RATE", conflicts_with_all = ["criterion", "far_value", "far_upper", "threshold"])] pub frr_value: Option<f64> => values::rate,
/// A fixed threshold, in place of a criterion
        #[arg(long, value_name = "SCORE")]
        #[arg(allow_hyphen_values = true, conflicts_with_all = ["criterion", "far_value"])]
        pub threshold: Option<f64> => parse_amount,
        /// Report the FNMR at these FMRs; this does not move the threshold [default: 0.01, 0.001 and each further power of ten that the impostors can resolve]
        #[arg(long, value_name = "RATE", num_args = 1.., value_delimiter = ',')]
        pub fmr: Vec<f64> => values::rate,
        /// Give Cllr and minCllr
        #[arg(short = 'x', long)]
        pub cllr: bool,
        /// Give minDCF and actDCF
        #[arg(short, long)]
        pub mindcf: bool,
        /// The prior of a genuine trial in the DCF [default: 0.01]
        #[arg(long, value_name = "P")]
        pub p_target: Option<f64> => values::probability,
        /// The cost of a miss [default: 1]
        #[arg(long, value_name = "COST")]
        pub c_miss: Option<f64> => values::positive,
        /// The cost of a false alarm [default: 1]
        #[arg(long, value_name = "COST")]
        pub c_fa: Option<f64> => values::positive,
        /// The same as --p-target 1 − C
        #[arg(long, value_name = "C", conflicts_with = "p_target")]
        pub cost: Option<f64> => values::probability,
        /// Give the recognition rate at ranks 1, 5 and 10
        #[arg(short, long)]
        pub rr: bool,
        /// Give the recognition rate at these ranks
        #[arg(long, value_name = "K", num_args = 1.., value_delimiter = ',')]
        pub rank: Vec<f64> => values::rank,
        /// Give open-set results, with FNIR and DIR at these FPIRs
        #[arg(long, value_name = "RATE", num_args = 1.., value_delimiter = ',')]
        pub fpir: Vec<f64> => values::rate,
        /// Also give results for each value of this column, or of several together
        #[arg(long, value_name = "COLUMN,...", help_heading = "Analysis")]
        pub group_by: Option<String>,
        /// Divide a column of numbers into groups at these edges, as in age=30,45 (repeatable)
        #[arg(long, value_name = "COLUMN=EDGE,...", help_heading = "Analysis")]
        pub bins: Vec<Bins>,

        /// Make one trial of the rows that agree in these columns, such as a video's frames
        #[arg(long, value_name = "COLUMN,...", help_heading = "Analysis")]
        pub pool_by: Option<String>,

        /// How --pool-by combines the scores [default: mean]
        #[arg(long, value_name = "METHOD", value_enum, ignore_case = true, help_heading = "Analysis")]
        pub pool: Option<PoolMethod>,

        /// Take further columns from a table with a header and a row per sample
        #[arg(long, value_name = "FILE", help_heading = "Analysis")]
        pub sample_table: Option<Data<'static>>,

        /// Take further columns from a table with a header and a row per subject
        #[arg(long, value_name = "FILE", help_heading = "Analysis")]
        pub subject_table: Option<Data<'static>>,
        /// The column of --subject-table that names the subjects [default: recognised]
        #[arg(long, value_name = "NAME", help_heading = "Analysis")]
        pub subject_column: Option<String>,
        /// Give the FMR between each two groups of subjects or samples
        #[arg(long, help_heading = "Analysis")]
        pub cross_groups: bool,
        /// Map the scores to log-likelihood ratios, by a fit on the development set
        #[arg(long, help_heading = "Analysis")]
        pub calibrate: bool,
        /// Say where the errors come from: mislabelled samples, doubled subjects, hard subjects and
        /// hard conditions
        #[arg(long, help_heading = "Analysis")]
        pub explain: bool,

        /// List the N highest impostor and the N lowest genuine trials
        #[arg(long, value_name = "N", help_heading = "Analysis")]
        pub worst: Option<usize> => values::how_many,
        /// List N trials on which each system's decision differs from the first system's
        #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = USUAL_CHANGES, help_heading = "Analysis")]
        pub changes: Option<usize> => values::how_many,
        /// The benchmarks' own metrics.
        #[command(flatten)]
        pub benchmarks: BenchmarkOptions,
        /// Confidence intervals, and comparisons of systems.
        #[command(flatten)]
        pub intervals: IntervalOptions,
    }
}

options! {
    /// The benchmarks' own metrics.
    #[command(next_help_heading = "Benchmarks")]
    pub struct BenchmarkOptions {
        /// Use a benchmark's options and metrics; any option that you give wins
        #[arg(long, value_name = "NAME", value_enum, ignore_case = true)]
        pub protocol: Option<Protocol>,
        /// Give the accuracy over so many blocks of the trials, or over the folds in this column
        #[arg(long, value_name = "N|COLUMN")]
        pub folds: Option<Folds>,
        /// For folds, try only multiples of this as thresholds
        #[arg(long, value_name = "STEP")]
        pub threshold_step: Option<f64> => values::positive,
        /// Add a system that fuses the others, as fitted on the development set
        #[arg(long, value_name = "METHOD", value_enum, ignore_case = true)]
        pub fuse: Option<Fuse>,
        /// Give the error-versus-discard curve, from this table of each sample's quality scores
        #[arg(long, value_name = "FILE")]
        pub quality: Option<Data<'static>>,
        /// The area under that curve is taken up to this share of discarded genuine trials
        #[arg(long, value_name = "SHARE")]
        pub discard_limit: f64 = 0.2 => values::share,
        /// The priors of genuine trials, impostors and attacks in a-DCF and t-DCF [default:
        /// 0.9405,0.0095,0.05]
        #[arg(long, value_name = "P,P,P", value_delimiter = ',')]
        pub tandem_priors: Vec<f64> => values::probability,
        /// The costs of an error on each of those three classes [default: 1,10,10]
        #[arg(long, value_name = "C,C,C", value_delimiter = ',')]
        pub tandem_costs: Vec<f64> => values::positive,
        /// For t-DCF, the verifier's error rates on genuine trials, impostors and attacks, in place of its scores
        #[arg(long, value_name = "RATE,RATE,RATE", value_delimiter = ',')]
        pub asv_rates: Vec<f64> => values::rate,
    }
}

/// How trials are divided into folds.
#[derive(Clone, Debug, PartialEq)]
pub enum Folds {
    /// So many blocks, in the order of the key or of the scores.
    Count(usize),
    /// By the values of this column.
    Column(String),
}

impl FromStr for Folds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(text
            .parse()
            .map_or_else(|_| Self::Column(text.to_owned()), Self::Count))
    }
}

impl fmt::Display for Folds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Column(name) => name.fmt(f),
        }
    }
}

impl MetricOptions {
    /// The attributes that these options and the `conditions` name.
    pub(crate) fn named_attributes(&self, conditions: &[Condition]) -> Vec<String> {
        let mut names: Vec<_> = self
            .group_by
            .iter()
            .chain(&self.pool_by)
            .flat_map(|names| names.split(','))
            .map(|name| name.trim().to_owned())
            .collect();
        if let Some(Folds::Column(name)) = &self.benchmarks.folds {
            names.push(name.clone());
        }
        // A number in a condition is that of a column of the scores.
        names.extend(
            conditions
                .iter()
                .map(|condition| condition.column.clone())
                .filter(|name| name.parse::<usize>().is_err()),
        );
        names
    }

    /// Whether something is shown of each attribute that there is.
    pub(crate) fn wants_every_attribute(&self) -> bool {
        self.explain || self.worst.is_some() || self.changes.is_some()
    }
}
