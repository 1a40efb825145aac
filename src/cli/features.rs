//! `evaluate match`: top-k matching of feature vectors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::score_plots::ScorePlots;
use super::shared::Shared;
use super::task::Task;
use crate::features::{self, Options};
use crate::host::Export;
use crate::input::{Data, LabelledVectors};
use crate::report::Report;
use crate::run::options::RunOptions;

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
    /// Match these against FEATURES [default: each sample against all the others]
    #[arg(long, value_name = "FILE")]
    probes: Option<PathBuf>,
    /// The identity of each probe
    #[arg(long, value_name = "FILE", requires = "probes")]
    probe_labels: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    plots: ScorePlots,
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
    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        self.plots.plots()
    }

    fn exports(&self) -> Vec<(Export, PathBuf)> {
        let files = [
            (Export::TopMatches, &self.top_matches),
            (Export::PairScores, &self.write_scores),
        ];
        files
            .into_iter()
            .filter_map(|(export, file)| Some((export, file.clone()?)))
            .collect()
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let labelled = |vectors: &PathBuf, labels: &Option<PathBuf>| LabelledVectors {
            vectors: Data::File(vectors.clone()),
            labels: labels.clone().map(Data::File),
        };
        let probes = self
            .probes
            .as_ref()
            .map(|probes| labelled(probes, &self.probe_labels));
        Ok(features::evaluate(
            &labelled(&self.features, &self.labels),
            probes.as_ref(),
            &Options {
                run,
                ..self.options.clone()
            },
        )?)
    }
}
