//! The options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use regex::Regex;

use crate::error::{Doubt, Result, ensure};
use crate::input::host::Host;
use crate::input::vectors::VectorOptions;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::options::{options, require_for, values};
use crate::report::{Requested, Terms, View, shorten};
use crate::support::text::{counted, first_few, quoted};

options! {
    /// What every evaluation can be told.
    pub struct RunOptions {
        /// A name for each system [default: the file names]
        #[arg(long, value_name = "NAME", num_args = 1.., help_heading = "Output")]
        pub legends: Vec<String>,
        /// Put these systems first, in this order, which also sets their colours; any others are compared with the first
        #[arg(long, value_name = "NAME", num_args = 1.., help_heading = "Output")]
        pub order: Vec<String>,
        /// Show these metrics, in this order
        #[arg(long, value_name = "METRIC,...", value_delimiter = ',', help_heading = "Output")]
        pub metrics: Vec<String>,
        /// Show exactly so many decimals in tables and legends
        #[arg(long, value_name = "N", help_heading = "Output")]
        pub digits: Option<usize> => values::digits,
        /// The words for the two errors in tables and figures [default: fmr]
        #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
        pub terms: Option<Terms>,
        /// In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\cite{deng}'
        /// (repeatable)
        #[arg(long, value_name = "NAME=LATEX", help_heading = "Output")]
        pub latex_name: Vec<String>,
        /// Put the value of this metric in each entry of a legend
        #[arg(long, value_name = "METRIC", help_heading = "Plots")]
        pub legend_metric: Option<String>,
        /// Exit with 1 unless this holds, as in 'eval.hter <= 5%' (repeatable)
        #[arg(long, value_name = "CHECK", help_heading = "Checks")]
        pub require: Vec<String>,
        /// Exit with 1 if a metric is worse than in this earlier JSON report
        #[arg(long, value_name = "FILE", help_heading = "Checks")]
        pub baseline: Option<PathBuf>,
        /// Compare only these metrics with the baseline, and the counts of trials
#[arg(long, value_name = "METRIC,...", value_delimiter = ',', help_heading = "Checks")] pub baseline_metrics: Vec<String>,
/// How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x (repeatable) [default: 0]
        #[arg(long, value_name = "[METRIC=]VALUE", value_delimiter = ',')]
        #[arg(help_heading = "Checks")]
        pub tolerance: Vec<String>,
        /// Go on in spite of a finding that would stop the evaluation with a question (repeatable)
#[arg(long, value_enum, value_name = "FINDING", value_delimiter = ',', help_heading = "Running")]
pub accept: Vec<Doubt>,
/// Past this size, such as 2G, scores go to temporary files, and other input is refused
        /// [default: half of the memory available]
        #[arg(long, value_name = "SIZE", help_heading = "Running")]
        pub max_memory: Option<usize> => values::bytes,
        /// The figures to make, by the names of their flags, such as `det`.
        #[arg(skip)]
        pub figures: Vec<String>,
        /// Also make every other figure that suits the results.
        #[arg(skip)]
        pub all_figures: bool,
        /// The program that guards the inputs, shows progress and takes the exports.
        #[arg(skip)]
        pub host: Option<Arc<dyn Host>>,
    }
}

impl RunOptions {
    /// Sorts `systems` by `--order`, which may call one by its name, by its short name, or by its row of a table. Those that it does not name keep their order, after the others.
    pub(crate) fn put_in_order<T>(
        &self,
        systems: &mut Vec<T>,
        name: impl Fn(&T) -> &str,
        view: &View,
    ) -> Result<()> {
        if self.order.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = systems.iter().map(name).collect();
        let short = shorten(&names, !view.is_leaderboard)
            .filter(|_| self.legends.is_empty() && view.places.is_empty());
        let shown = |system: usize| {
            short
                .as_ref()
                .map_or(view.row_name(names[system]), |short| &short[system])
        };
        let mut places = vec![usize::MAX; names.len()];
        for (place, wanted) in self.order.iter().enumerate() {
            let mut called: Vec<_> = (0..names.len())
                .filter(|&system| names[system] == wanted)
                .collect();
            if called.is_empty() {
                called.extend((0..names.len()).filter(|&system| shown(system) == wanted));
            }
            let all: indexmap::IndexSet<_> = (0..names.len()).map(shown).collect();
            ensure!(
                !called.is_empty(),
                InvalidOption,
                "--order names {}, but the systems are {}",
                quoted(wanted),
                first_few(all.iter().map(quoted), all.len())
            );
            for system in called {
                ensure!(
                    places[system] == usize::MAX,
                    InvalidOption,
                    "--order names {} twice",
                    quoted(wanted)
                );
                places[system] = place;
            }
        }
        let mut placed: Vec<_> = places.into_iter().zip(systems.drain(..)).collect();
        placed.sort_by_key(|&(place, _)| place);
        systems.extend(placed.into_iter().map(|(_, system)| system));
        Ok(())
    }

    /// The numbers of the systems with these `names`, in that order.
    pub(crate) fn numbers_in_order(&self, names: &[String], view: &View) -> Result<Vec<usize>> {
        let mut numbered: Vec<_> = names.iter().enumerate().collect();
        self.put_in_order(&mut numbered, |(_, name)| name, view)?;
        Ok(numbered.into_iter().map(|(number, _)| number).collect())
    }

    /// The systems' names. Results are told apart by them, so a repeated name gains a number.
    pub(crate) fn names(&self, defaults: impl IntoIterator<Item = String>) -> Result<Vec<String>> {
        let mut names: Vec<_> = defaults.into_iter().collect();
        if !self.legends.is_empty() {
            let (given, needed) = (
                counted(self.legends.len(), "name"),
                counted(names.len(), "system"),
            );
            ensure!(
                self.legends.len() == names.len(),
                InvalidOption,
                "--legends gives {given} for {needed}; give one for each, in quotes if it has \
                 spaces"
            );
            names.clone_from(&self.legends);
        }
        let mut taken = foldhash::HashSet::default();
        let distinct = |name: String| {
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            std::iter::once(name.clone())
                .chain(numbered)
                .find(|name| taken.insert(name.clone()))
        };
        Ok(names.into_iter().filter_map(distinct).collect())
    }
}

options! {
    /// Confidence intervals, and comparisons of systems.
    #[command(next_help_heading = "Confidence")]
    pub struct IntervalOptions {
        /// Give confidence intervals [default level: 95%]
        #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = USUAL_LEVEL)]
        pub ci: Option<f64> => values::level,
        /// Test whether each system is significantly better or worse than the first
        #[arg(long)]
        pub compare: bool,
        /// How many resamples the intervals come from
        #[arg(long, value_name = "N")]
        pub resamples: u32 = 1000 => values::resamples,
        /// The seed of the resamples
        #[arg(long, value_name = "N")]
        pub seed: u64 = 0,
    }
}

impl IntervalOptions {
    pub(crate) fn bootstrap(
        &self,
        requested: &Requested,
        systems: usize,
    ) -> Result<Option<Bootstrap>> {
        self.check()?;
        let compares = self.compare || requested.keys.iter().any(|key| key.is_delta);
        ensure!(
            !compares || systems > 1,
            MissingOption,
            "a comparison needs at least two systems"
        );
        let level = self
            .ci
            .or((compares || requested.wants_intervals).then_some(0.95));
        let usual = Self::default();
        require_for(
            &[
                ("resamples", self.resamples != usual.resamples),
                ("seed", self.seed != usual.seed),
            ],
            "--ci or --compare",
            level.is_some(),
        )?;
        Ok(level.map(|level| Bootstrap {
            level,
            resamples: self.resamples as usize,
            seed: self.seed,
            compares,
        }))
    }
}

options! {
    /// Which columns of a table are features, and which are labels.
    #[command(next_help_heading = "Input")]
    pub struct VectorColumns {
        /// These columns, by name or by number from 1, are not features; `none` says that all are
        #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
        pub skip_columns: Vec<String>,
        /// The column of the labels: in --labels, or else beside the features
        #[arg(long, value_name = "NAME")]
        pub label_column: Option<String>,
        /// The column of the samples' names, or `none` [default: recognised]
        #[arg(long, value_name = "NAME")]
        pub name_column: Option<String>,
        /// Whether the first row of the features is a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub header: Option<bool>,
    }
}

impl VectorColumns {
    pub(crate) fn options<'a>(&'a self, id_pattern: Option<&'a Regex>) -> VectorOptions<'a> {
        VectorOptions {
            has_header: self.header,
            skip_columns: &self.skip_columns,
            label_column: self.label_column.as_deref(),
            name_column: self.name_column.as_deref(),
            id_pattern,
            attributes: None,
            wants_no_labels: false,
            holds_scores: false,
        }
    }
}

/// The level of `--ci` without a value.
pub const USUAL_LEVEL: &str = "0.95";
