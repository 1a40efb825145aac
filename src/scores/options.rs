//! What to read and to measure.

use std::path::PathBuf;

use regex::Regex;

use super::read::{LabelValues, Parser, PathPattern};
use crate::analysis::protocol::Protocol;
use crate::error::{OrFail, Result, error};
use crate::input::tables::columns::Columns;
use crate::input::tables::filter::Condition;
use crate::metrics::fitting::fusion::Fuse;
use crate::metrics::verification::folds::Folds;
use crate::options::{options, values};
use crate::run::options::{IntervalOptions, RunOptions};
use crate::support::amount::parse_amount;
use crate::trials::batch::Class;

pub fn class(text: &str) -> Result<Class> {
    let class = [Class::Genuine, Class::Impostor]
        .into_iter()
        .find(|class| text.eq_ignore_ascii_case(class.name()));
    class.or_fail(|| error!(InvalidOption, "write genuine or impostor"))
}

/// How a threshold is chosen.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "cli", value(rename_all = "UPPER"))]
pub enum Criterion {
    /// FMR and FNMR as near as can be
    Eer,
    /// The least mean of FMR and FNMR
    Hter,
    /// FMR at most --far-value
    Far,
}

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// In the files of one class, every field is a score
        #[arg(long, requires = "genuine_files")]
        pub flatten: bool,
        /// The files of these classes say how often the scores 0, 1, 2 and so on occur, a count to
        /// a row
        #[arg(long, value_name = "CLASS", num_args = 1.., value_delimiter = ',')]
        #[arg(value_parser = class, requires = "genuine_files")]
        pub histograms: Vec<Class>,
        /// How the files are read.
        #[command(flatten)]
        pub input: InputOptions,
        /// What is measured.
        #[command(flatten)]
        pub metrics: MetricOptions,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}

options! {
    /// The options of [`collect`](super::collect).
    pub struct CollectOptions {
        /// The name of development score files, which may end in .csv or a compression suffix
        #[arg(long, value_name = "NAME")]
        pub dev_name: String = "scores-dev".to_owned(),
        /// The name of evaluation score files
        #[arg(long, value_name = "NAME")]
        pub eval_name: String = "scores-eval".to_owned(),
        /// Make a table of systems by data sets from the experiments' paths, as in
        /// '{system}/{dataset}' or '{dataset}/{system}.txt'
        #[arg(long, value_name = "PATTERN", conflicts_with = "legends")]
        pub pattern: Option<PathPattern>,
        /// Put the best first by this metric, on the evaluation set unless another is named
        /// [default: by name]
        #[arg(long, value_name = "[SET.]KEY")]
        pub sort: Option<String>,
        /// How the files are read.
        #[command(flatten)]
        pub input: InputOptions,
        /// What is measured.
        #[command(flatten)]
        pub metrics: MetricOptions,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}

options! {
    /// How score files are read.
    #[command(next_help_heading = "Reading")]
    pub struct InputOptions {
        /// The role of each column (model subject probe label score attack count, or - to skip), by
        /// position or as ROLE=HEADER [default: recognised]
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
        #[arg(overrides_with = "columns")]
        pub columns: Option<Columns>,
        /// Read four or five columns, with any further spaces in the probe's path
        #[arg(short, long, value_enum, ignore_case = true, conflicts_with = "columns")]
        pub parser: Option<Parser>,
        /// Trial lists that label the development scores, joined by ids: one for all systems, or
        /// one each
        #[arg(long, value_name = "FILE", num_args = 1..)]
        pub dev_keys: Vec<PathBuf>,
        /// Trial lists that label the evaluation scores
        #[arg(long, value_name = "FILE", num_args = 1..)]
        pub eval_keys: Vec<PathBuf>,
        /// The role of each column of the keys
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
        #[arg(overrides_with = "key_columns")]
        pub key_columns: Option<Columns>,
        /// Whether the keys have a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub key_header: Option<bool>,
        /// The keys list only the genuine trials; every other score is an impostor's
        #[arg(long)]
        pub mates_only: bool,
        /// Leave out the scores that the key does not list
        #[arg(long)]
        pub ignore_extra_scores: bool,
        /// Whether the first row of the score files is a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub header: Option<bool>,
        /// What the labels mean, as in genuine=1,impostor=2,attack=0
        #[arg(long, value_name = "CLASS=VALUE,...")]
        pub classes: Option<LabelValues>,
        /// The scores detect attacks, so in a file of three classes the impostors are bona fide too
        #[arg(long)]
        pub countermeasure: bool,
        /// Keep only the rows with this value, or with != without it, in a column of the scores or
        /// of the key (repeatable)
        #[arg(long = "where", value_name = "COLUMN=VALUE")]
        pub conditions: Vec<Condition>,
        /// Cut the subject out of both ids: the first group of this regular expression
        #[arg(long, value_name = "REGEX")]
        pub id_pattern: Option<Regex>,
        /// Take each of these columns as a system
        #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
        pub score_columns: Vec<String>,
        /// The scores are a matrix with a row for each probe, and this file has the subject of each
        /// row; give two files if the evaluation set has its own
        #[arg(long, value_name = "FILE", num_args = 1..=2, conflicts_with_all = ["dev_keys", "eval_keys"])]
        pub row_labels: Vec<PathBuf>,
        /// The subject of each column, which is a model [default: those of the rows, without the
        /// diagonal]
        #[arg(long, value_name = "FILE", num_args = 1..=2, requires = "row_labels")]
        pub column_labels: Vec<PathBuf>,
        /// For t-DCF and t-EER, a verifier's scores in three classes; give two files if the
        /// evaluation set has its own
        #[arg(long, value_name = "FILE", num_args = 1..=2, help_heading = "Benchmarks")]
        pub asv_scores: Vec<PathBuf>,
        /// The keys of those files, if they have no labels
        #[arg(long, value_name = "FILE", num_args = 1..=2, requires = "asv_scores", help_heading = "Benchmarks")]
        pub asv_keys: Vec<PathBuf>,
        /// The verifier's scores are in this column of the score files
        #[arg(long, value_name = "NAME", conflicts_with = "asv_scores", help_heading = "Benchmarks")]
        pub asv_column: Option<String>,
        /// The countermeasure's scores are in this column [default: the scores themselves]
        #[arg(long, value_name = "NAME", help_heading = "Benchmarks")]
        pub cm_column: Option<String>,
        /// Lower scores mean more alike
        #[arg(long)]
        pub distance: bool,
        /// Lower scores mean more alike for only these systems, by name or by number from 1
        #[arg(long, value_name = "SYSTEM", num_args = 1.., conflicts_with = "distance")]
        pub distance_for: Vec<String>,
    }
}

options! {
    /// What is measured on scores.
    #[command(next_help_heading = "Metrics")]
    pub struct MetricOptions {
        /// How the threshold is set on the development set [default: EER]
        #[arg(short, long, value_enum, ignore_case = true)]
        pub criterion: Option<Criterion>,
        /// The highest FMR allowed under the FAR criterion [default: 0.001]
        #[arg(long, value_name = "RATE")]
        pub far_value: Option<f64> => values::rate,
        /// Set the threshold so that the upper end of the FMR's interval is at most this; implies
        /// --ci
        #[arg(long, value_name = "RATE", conflicts_with_all = ["far_value", "threshold"])]
        pub far_upper: Option<f64> => values::probability,
        /// A fixed threshold, in place of a criterion
        #[arg(long, value_name = "SCORE")]
        #[arg(allow_hyphen_values = true, conflicts_with_all = ["criterion", "far_value"])]
        pub threshold: Option<f64> => parse_amount,
        /// Give FNMR at these FMRs [default: 0.01, 0.001 and each further power of ten that can be
        /// resolved]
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
        /// Give open-set results, with DIR at these FPIRs
        #[arg(long, value_name = "RATE", num_args = 1.., value_delimiter = ',')]
        pub fpir: Vec<f64> => values::rate,
        /// Also give results for each value of this column, or of several together
        #[arg(long, value_name = "COLUMN,...", help_heading = "Analysis")]
        pub group_by: Option<String>,
        /// Take that column from a table with a header and a row per subject
        #[arg(long, value_name = "FILE", requires = "group_by", help_heading = "Analysis")]
        pub subject_table: Option<PathBuf>,
        /// The column of that table which holds the subjects [default: recognised]
        #[arg(long, value_name = "NAME", requires = "subject_table", help_heading = "Analysis")]
        pub subject_column: Option<String>,
        /// Give the FMR between each two groups of that table
        #[arg(long, requires = "subject_table", help_heading = "Analysis")]
        pub cross_groups: bool,
        /// Map the scores to log-likelihood ratios, by a fit on the development set
        #[arg(long, help_heading = "Analysis")]
        pub calibrate: bool,
        /// List the N highest impostor and the N lowest genuine trials
        #[arg(long, value_name = "N", help_heading = "Analysis")]
        pub worst: Option<usize> => values::how_many,
        /// List N trials that each system decides otherwise than the first does
        #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "20", help_heading = "Analysis")]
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
        /// Give the error against discard, by this table of each sample's qualities
        #[arg(long, value_name = "FILE")]
        pub quality: Option<PathBuf>,
        /// The share of genuine trials discarded, up to which its area is taken
        #[arg(long, value_name = "SHARE")]
        pub discard_limit: f64 = 0.2 => values::share,
        /// The priors of genuine trials, impostors and attacks in a-DCF and t-DCF [default:
        /// 0.9405,0.0095,0.05]
        #[arg(long, value_name = "P,P,P", value_delimiter = ',')]
        pub tandem_priors: Vec<f64> => values::probability,
        /// The costs of an error on each [default: 1,10,10]
        #[arg(long, value_name = "C,C,C", value_delimiter = ',')]
        pub tandem_costs: Vec<f64> => values::positive,
        /// For t-DCF, the verifier's error rate on each, in place of its scores
        #[arg(long, value_name = "RATE,RATE,RATE", value_delimiter = ',')]
        pub asv_rates: Vec<f64> => values::rate,
    }
}
