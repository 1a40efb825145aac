//! `evaluate match`: top-k matching of feature vectors.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use regex::Regex;

use super::score_options::{Experiment, Measuring};
use super::shared::Shared;
use super::vector_columns::VectorColumns;
use super::{Task, values};
use crate::features::exports::{write_scores, write_top_matches};
use crate::features::measure::pairs::Pairs;
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::features::measure::search::Search;
use crate::input::ids::{near_twins, near_twins_note};
use crate::input::{Files, name_of};
use crate::names::Names;
use crate::output;
use crate::report::{Catalogue, MetricKey, Report, Requested};
use crate::scores::measure::identification::USUAL_RANKS;
use crate::scores::measure::system::{self, Input};
use crate::scores::metrics::{CATALOGUE, RANK_AT};
use crate::scores::publish::publish;
use crate::text::counted;

/// Match feature vectors: rank rates, CMC and top matches
#[derive(Args)]
#[command(
    next_help_heading = "Input",
    after_help = r"Examples:
  evaluate match features.npy --labels labels.npy --cmc cmc.pdf
  evaluate match features.csv --id-pattern '^(\d+)_' --metric euclidean --rank 5 --top-matches top.csv
  evaluate match gallery.npz:x --labels gallery.npz:y --probes probes.npz:x --probe-labels probes.npz:y --verify",
    mut_arg("rank", |rank| rank.help("Give the recognition rate at these ranks [default: 1 5 10]")),
    mut_arg("rr", |rr| rr.hide(true)),
    mut_arg("epc", |epc| epc.hide(true)),
)]
pub struct Command {
    /// An .npy, an .npz (as FILE:NAME), or a CSV whose first column is a name
    #[arg(value_name = "FEATURES")]
    features: PathBuf,
    /// The identity of each row, as text, .npy or .npz [default: the names]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Cut the identity out of each name or label: the first group of this regular expression
    #[arg(long, value_name = "REGEX")]
    id_pattern: Option<Regex>,
    /// Match these against FEATURES [default: each sample against all the others]
    #[arg(long, value_name = "FILE")]
    probes: Option<PathBuf>,
    /// The identity of each probe
    #[arg(long, value_name = "FILE", requires = "probes")]
    probe_labels: Option<PathBuf>,
    #[command(flatten)]
    columns: VectorColumns,
    /// How two vectors are compared
    #[arg(long, value_enum, ignore_case = true, default_value = "cosine", help_heading = "Metrics")]
    metric: Measure,
    /// Also take every pair as a trial, for the metrics and plots of score files
    #[arg(long, help_heading = "Metrics")]
    verify: bool,
    #[command(flatten)]
    measuring: Measuring,
    /// Write each probe's best matches as CSV, down to the highest --rank
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    top_matches: Option<PathBuf>,
    /// Write every score, in four columns
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    write_scores: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "match";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        self.measuring.plots()
    }

    fn other_outputs(&self) -> Vec<PathBuf> {
        self.top_matches.iter().chain(&self.write_scores).cloned().collect()
    }

    fn asked(&self) -> Vec<MetricKey> {
        let mut keys = self.measuring.asked();
        if keys.iter().all(|key| key.metric != &RANK_AT) {
            keys.extend(USUAL_RANKS.map(|rank| RANK_AT.at(rank)));
        }
        keys
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()> {
        let name = self.shared.names([self.features.display().to_string()])?.remove(0);
        let plan = self.measuring.plan(
            files,
            requested,
            &Experiment { systems: 1, has_eval: false, is_distance: false },
        )?;
        let mut identities = Names::default();
        let mut read = |path: &Path, labels: Option<&Path>| {
            Samples::read(
                files,
                path,
                labels,
                self.columns.options(self.id_pattern.as_ref()),
                self.metric,
                &mut identities,
            )
        };
        let gallery = read(&self.features, self.labels.as_deref())?;
        let probes = self.probes.as_ref().map(|path| read(path, self.probe_labels.as_deref())).transpose()?;
        let matchup = Matchup {
            probes: probes.as_ref().unwrap_or(&gallery),
            gallery: &gallery,
            identities: &identities,
            measure: self.metric,
        };
        let (ours, theirs) = (&matchup.probes.matrix, &gallery.matrix);
        ensure!(
            ours.width() == theirs.width(),
            "{} has {} numbers in a row, but {} has {}",
            ours.source,
            ours.width(),
            theirs.source,
            theirs.width()
        );
        let shared = matchup.probes_in_gallery();
        ensure!(
            shared < ours.rows(),
            "every probe in {} is also in {}, so each would find itself; leave out --probes to match each sample against all the others",
            ours.source,
            theirs.source
        );
        if shared > 0 {
            let message = format!(
                "{} has {} that {} has too, and that find themselves",
                ours.source,
                counted(shared, "probe"),
                theirs.source
            );
            report.note("probes-in-gallery", message);
        }
        let spellings = (0..identities.len() as u32).map(|identity| identities.get(identity)[0]);
        report.notes.extend(near_twins(spellings).map(|twins| near_twins_note(&theirs.source, twins)));

        let samples = theirs.rows() + probes.as_ref().map_or(0, Samples::len);
        files.memory().reserve("matching the vectors", 4 * samples * ours.width())?;
        let search = Search::new(matchup);
        let ranks = search.ranks(plan.wants_open_set())?;
        if let Some(path) = &self.top_matches {
            let count = self
                .asked()
                .iter()
                .filter(|key| key.metric == &RANK_AT)
                .filter_map(|key| key.at)
                .fold(1.0, f64::max);
            files.memory().reserve("--top-matches", 16 * ours.rows() * theirs.rows().min(count as usize))?;
            output::write(path, |out| write_top_matches(matchup, &search.top_matches(count as usize), out))?;
        }
        drop(search);
        let (source, verifies) = (name_of(&self.features), self.verify || plan.needs_trials());
        if verifies {
            let pairs = Pairs::new(matchup, true, str::to_owned);
            let input = Input {
                ranks: Cell::new(Some(ranks)),
                ..Input::new(None, source, |collecting| pairs.collect(collecting))
            };
            let findings = system::evaluate(&name, &[input], &plan)?;
            plan.describe_in(report);
            publish(vec![findings], &plan, report);
        } else {
            publish(vec![system::evaluate_ranks(&name, &source, &ranks, &plan)?], &plan, report);
        }
        self.describe(report, verifies);
        self.write_scores
            .iter()
            .try_for_each(|path| output::write(path, |out| write_scores(matchup, verifies, out)))
    }
}

impl Command {
    fn describe(&self, report: &mut Report, verifies: bool) {
        report.set("metric", values::name(&self.metric));
        report.set("leave_one_out", self.probes.is_none());
        let pairs = if self.probes.is_some() {
            "Probes against the gallery"
        } else {
            "Each sample against all the others"
        };
        let measure = match self.metric {
            Measure::Cosine => "cosine",
            Measure::Euclidean if verifies => "Euclidean distance, negated to make a score",
            Measure::Euclidean => "Euclidean distance",
        };
        report.caption = Some(
            format!("{pairs}, by {measure}. {}", report.caption.take().unwrap_or_default())
                .trim_end()
                .to_owned(),
        );
    }
}
