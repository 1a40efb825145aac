//! `evaluate match`: top-k matching of feature vectors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use crate::cli::score_plots::ScorePlots;
use crate::cli::shared::Shared;
use crate::cli::task::Task;
use crate::features::options::check_file_count;
use crate::features::{self, Options};
use crate::input::host::Export;
use crate::input::{Data, LabelledVectors};
use crate::options::own_or_shared;
use crate::report::Report;
use crate::run::options::RunOptions;

/// Match feature vectors: ranks, mAP, trial lists and templates
#[derive(Args)]
#[command(
    next_help_heading = "Input",
    after_help = r"Examples:
  evaluate match features.npy --labels labels.npy --cmc cmc.pdf
  evaluate match features.csv --id-pattern '^(\d+)_' --metric euclidean --rank 5 --top-matches top.csv
  evaluate match gallery.npz:x --labels gallery.npz:y --probes probes.npz:x --probe-labels probes.npz:y --verify
  evaluate match xvector.scp --trials trials.txt --protocol voxceleb",
    mut_arg("rank", |rank| rank.help("Give the recognition rate at these ranks [default: 1 5 10]")),
    mut_arg("rr", |rr| rr.hide(true)),
    mut_arg("epc", |epc| epc.hide(true)),
)]
pub struct Command {
    /// For each system, an .npy, an .npz (as FILE:NAME), a Kaldi .ark or .scp, or a table whose first
    /// column is a name. Repeat an option to give each system its own file.
    #[arg(value_name = "FEATURES", required = true)]
    features: Vec<PathBuf>,
    /// The identity of each row, as text, .npy or .npz [default: the names]
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,
    /// Match these against FEATURES [default: each sample against all the others]
    #[arg(long, value_name = "FILE")]
    probes: Vec<PathBuf>,
    /// The identity of each probe
    #[arg(long, value_name = "FILE", requires = "probes")]
    probe_labels: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    plots: ScorePlots,
    /// Write each probe's best matches as CSV, down to the highest --rank
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    top_matches: Vec<PathBuf>,
    /// Write every score, in four columns
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    write_scores: Vec<PathBuf>,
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
        let matches = (0..).map(Export::TopMatches).zip(self.top_matches.clone());
        matches
            .chain((0..).map(Export::PairScores).zip(self.write_scores.clone()))
            .collect()
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        for (option, paths, may_share) in [
            ("--labels", &self.labels, true),
            ("--probe-labels", &self.probe_labels, true),
            ("--probes", &self.probes, false),
            ("--top-matches", &self.top_matches, false),
            ("--write-scores", &self.write_scores, false),
        ] {
            check_file_count(option, paths.len(), self.features.len(), may_share)?;
        }
        let labelled = |vectors: &[PathBuf], labels: &[PathBuf], system: usize| LabelledVectors {
            vectors: Data::File(vectors[system].clone()),
            labels: own_or_shared(labels, system).cloned().map(Data::File),
        };
        let input = |system: usize| features::Input {
            gallery: labelled(&self.features, &self.labels, system),
            probes: (!self.probes.is_empty())
                .then(|| labelled(&self.probes, &self.probe_labels, system)),
        };
        let inputs: Vec<_> = (0..self.features.len()).map(input).collect();
        Ok(features::evaluate(
            &inputs,
            &Options {
                run,
                ..self.options.clone()
            },
        )?)
    }
}
