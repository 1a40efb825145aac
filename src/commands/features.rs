//! `evaluate match`: top-k matching of feature vectors.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::commands::score_plots::ScorePlots;
use crate::commands::shared::Shared;
use crate::commands::task::Task;
use crate::features::{self, Options};
use crate::input::host::Export;
use crate::input::{Data, LabelledVectors};
use crate::options::{check_file_count, options, own_or_shared, require_for};
use crate::report::Report;
use crate::run::options::RunOptions;

options! {
    /// Match feature vectors: ranks, mAP, trial lists and templates
    #[command(
        next_help_heading = "Input",
        after_help = r"Examples:
  evaluate match features.npy --labels labels.npy --cmc cmc.pdf
  evaluate match features.csv --id-pattern '^(\d+)_' --rank 5 --top-matches top.csv
  evaluate match run.npz:x --labels run.npz:y --metrics eer,tar@1e-4 --ci
  evaluate match xvector.scp --trials trials.txt --protocol voxceleb",
        mut_arg("rank", |rank| rank.help("Give the recognition rate at these ranks [default: 1 5 10]")),
        mut_arg("rr", |rr| rr.hide(true)),
        mut_arg("epc", |epc| epc.hide(true)),
    )]
    pub struct Command {
        /// For each system, an .npy, an .npz (as FILE:NAME), a Kaldi .ark or .scp, or a table whose first
        /// column is a name. Repeat an option to give each system its own file.
        #[arg(value_name = "FEATURES", required = true)]
        pub features: Vec<Data<'static>>,
        /// The identity of each row, as text, .npy or .npz [default: the names]
        #[arg(long, value_name = "FILE")]
        pub labels: Vec<Data<'static>>,
        /// Match these against FEATURES [default: each sample against all the others]
        #[arg(long, value_name = "FILE")]
        pub probes: Vec<Data<'static>>,
        /// The identity of each probe
        #[arg(long, value_name = "FILE")]
        pub probe_labels: Vec<Data<'static>>,
        #[command(flatten)]
        pub options: Options,
        #[command(flatten)]
        pub plots: ScorePlots,
        /// Write each probe's best matches as CSV, down to the highest --rank
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub top_matches: Vec<PathBuf>,
        /// Write every score, in four columns
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub write_scores: Vec<PathBuf>,
        #[command(flatten)]
        pub shared: Shared,
    }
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
        // The rows of a matrix of scores are its probes.
        let has_labelled_rows = self.options.metric.is_given()
            && self.probes.is_empty()
            && !self.probe_labels.is_empty();
        let probes = if has_labelled_rows {
            &self.features
        } else {
            &self.probes
        };
        require_for(
            &[("probe_labels", !self.probe_labels.is_empty())],
            "--probes, or --metric distances or similarities",
            !probes.is_empty(),
        )?;
        for (option, given, may_share) in [
            ("--labels", self.labels.len(), true),
            ("--probe-labels", self.probe_labels.len(), true),
            ("--probes", self.probes.len(), false),
            ("--top-matches", self.top_matches.len(), false),
            ("--write-scores", self.write_scores.len(), false),
        ] {
            check_file_count(option, given, self.features.len(), may_share)?;
        }
        let labelled =
            |vectors: &[Data<'static>], labels: &[Data<'static>], system: usize| LabelledVectors {
                vectors: vectors[system].clone(),
                labels: own_or_shared(labels, system).cloned(),
            };
        let input = |system: usize| features::Input {
            gallery: labelled(&self.features, &self.labels, system),
            probes: (!probes.is_empty()).then(|| labelled(probes, &self.probe_labels, system)),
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
