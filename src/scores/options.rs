//! What to read and to measure.

use regex::Regex;

use super::read::PathPattern;
use crate::analysis::options::MetricOptions;
use crate::error::{OrFail, Result, error};
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::input::trials::labels::LabelValues;
use crate::input::trials::options::{Diagonal, Parser};
use crate::options::options;
use crate::run::options::RunOptions;
use crate::scores::Class;
use crate::trials::columns::filter::Condition;

pub fn class(text: &str) -> Result<Class> {
    let class = [Class::Genuine, Class::Impostor]
        .into_iter()
        .find(|class| text.eq_ignore_ascii_case(class.name()));
    class.or_fail(|| error!(InvalidOption, "write genuine or impostor"))
}

fn log_base(text: &str) -> Result<f64> {
    let base = if text == "e" {
        Some(std::f64::consts::E)
    } else {
        text.parse().ok()
    };
    base.filter(|base: &f64| base.is_finite() && *base > 1.0)
        .or_fail(|| error!(InvalidOption, "write e, or a number above 1, such as 10"))
}

options! { /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// In the files of one class, every field is a score
        #[arg(long)]
        pub flatten: bool,
        /// The files of these classes say how often the scores 0, 1, 2 and so on occur, a count to
        /// a row
        #[arg(long, value_name = "CLASS", num_args = 1.., value_delimiter = ',')]
        #[arg(value_parser = class)]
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
        /// '{system}/{dataset}' or '{dataset}/{system}.txt'; with {run}, cells are the mean ± deviation of the runs
        #[arg(long, value_name = "PATTERN", conflicts_with = "legends")]
        pub pattern: Option<PathPattern>,
        /// Put the best first by this metric, on the evaluation set unless another is named
        /// [default: by name]
        #[arg(long, value_name = "[SET.]METRIC")]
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
        /// Key files, which hold the labels of the development scores: one for all systems, or one each
        #[arg(long, value_name = "FILE", num_args = 1..)]
        pub dev_keys: Vec<Data<'static>>,
        /// Key files for the evaluation scores
        #[arg(long, value_name = "FILE", num_args = 1..)]
        pub eval_keys: Vec<Data<'static>>,
        /// The role of each column of the key files
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
        #[arg(overrides_with = "key_columns")]
        pub key_columns: Option<Columns>,
        /// Whether the key files have a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub key_header: Option<bool>,
        /// The key files list only the genuine trials, so every other score is an impostor score
        #[arg(long)]
        pub mates_only: bool,
        /// The rows are only each search's best candidates, and the key files list the mates
        #[arg(long)]
        pub candidates: bool,
        /// The enrolled subjects, one to a row; give two files if the evaluation set has its own.
        /// Implies --candidates
        #[arg(long, value_name = "FILE", num_args = 1..=2)]
        pub gallery: Vec<Data<'static>>,
        /// Leave out the scores that the key file does not list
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
        /// Keep only the rows that meet a condition on any column, such as split=test,
        /// camera!=cctv or 'age>=30' (repeatable)
        #[arg(long = "where", value_name = "COLUMN=VALUE")]
        pub conditions: Vec<Condition>,
        /// Take each side's subject from its id, by the groups of this regular expression
        #[arg(long, value_name = "REGEX")]
        pub id_pattern: Option<Regex>,
        /// Take each of these columns as a system
        #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
        pub score_columns: Vec<String>,
        /// The scores are a matrix with a row for each probe, and this file has the subject of each
        /// row; give two files if the evaluation set has its own
        #[arg(long, value_name = "FILE", num_args = 1..=2, conflicts_with_all = ["dev_keys", "eval_keys"])]
        pub row_labels: Vec<Data<'static>>,
        /// The subject of each column, which is a model [default: those of the rows, without the
        /// diagonal]
        #[arg(long, value_name = "FILE", num_args = 1..=2)]
        pub column_labels: Vec<Data<'static>>,
        /// The scores are a square matrix, and this is what its diagonal holds
#[arg(long, value_enum, ignore_case = true)] pub diagonal: Option<Diagonal>,
/// For t-DCF and t-EER, a verifier's scores in three classes; give two files if the
        /// evaluation set has its own
        #[arg(long, value_name = "FILE", num_args = 1..=2, help_heading = "Benchmarks")]
        pub asv_scores: Vec<Data<'static>>,
        /// The key files for --asv-scores, if those have no labels
        #[arg(long, value_name = "FILE", num_args = 1..=2, help_heading = "Benchmarks")]
        pub asv_keys: Vec<Data<'static>>,
        /// The verifier's scores are in this column of the score files
        #[arg(long, value_name = "NAME", conflicts_with = "asv_scores", help_heading = "Benchmarks")]
        pub asv_column: Option<String>,
        /// The countermeasure's scores are in this column [default: the scores themselves]
        #[arg(long, value_name = "NAME", help_heading = "Benchmarks")]
        pub cm_column: Option<String>,
        /// Lower scores mean more alike
        #[arg(long)]
        pub distance: bool,
        /// Higher scores mean more alike, whatever their heading, and even if they are far worse than chance
#[arg(long, conflicts_with = "distance")] pub similarity: bool,
/// The scores are logarithms of likelihood ratios in this base, for Cllr and actDCF [default: e]
#[arg(long, value_name = "BASE")] pub log_base: Option<f64> => log_base,
/// Lower scores mean more alike for only these systems, by name or by number from 1
        #[arg(long, value_name = "SYSTEM", num_args = 1.., conflicts_with = "distance")]
        pub distance_for: Vec<String>,
    }
}
