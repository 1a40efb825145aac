//! `evaluate collect`: every experiment under result directories.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::score_plots::ScorePlots;
use super::shared::Shared;
use super::task::Task;
use crate::input::host::Export;
use crate::options::{options, require_for};
use crate::report::{Report, Set};
use crate::run::options::RunOptions;
use crate::scores::{self, CollectOptions};

options! {
    /// Rank every experiment under result directories in one leaderboard
    #[command(
        after_help = "Examples:\n  evaluate collect results\n  evaluate collect results --sort eval.hter --report leaderboard.html",
        mut_arg("legends", |legends| legends.short('l')),
    )]
    pub struct Command {
        /// The directories to search
        #[arg(value_name = "DIR", required = true)]
        pub directories: Vec<PathBuf>,
        #[command(flatten)]
        pub options: CollectOptions,
        /// Write the fused development scores
        #[arg(
            long,
            value_name = "FILE",
            help_heading = "Benchmarks"
        )]
        pub write_scores: Option<PathBuf>,
        /// Write the fused evaluation scores
        #[arg(
            long,
            value_name = "FILE",
            help_heading = "Benchmarks"
        )]
        pub write_eval_scores: Option<PathBuf>,
        #[command(flatten)]
        pub plots: ScorePlots,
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
        let files = Set::BOTH
            .into_iter()
            .zip([&self.write_scores, &self.write_eval_scores]);
        files
            .filter_map(|(set, file)| Some((Export::FusedScores(set), file.clone()?)))
            .collect()
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        require_for(
            &[
                ("write_scores", self.write_scores.is_some()),
                ("write_eval_scores", self.write_eval_scores.is_some()),
            ],
            "--fuse",
            self.options.metrics.benchmarks.fuse.is_some(),
        )?;
        Ok(scores::collect(
            &self.directories,
            &CollectOptions {
                run,
                ..self.options.clone()
            },
        )?)
    }
}
