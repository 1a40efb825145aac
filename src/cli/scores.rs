//! The main job: score files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::score_plots::ScorePlots;
use super::shared::Shared;
use super::task::Task;
use crate::host::Export;
use crate::report::{Report, Set};
use crate::run::options::RunOptions;
use crate::scores::{self, Input, Options, Source};
use crate::text::counted;

pub const EXAMPLES: &str = "\
Examples:
  evaluate -d scores-dev
  evaluate -d a/scores-dev b/scores-dev -e a/scores-eval b/scores-eval -l A B --det det.pdf
  evaluate -d scores.txt --dev-keys trials.txt --mindcf --ci
  evaluate -d scores-dev -e scores-eval --require 'eval.hter <= 5%' --report report.html

Exit status: 0 done, 1 a check failed, 2 bad usage or bad input.";

#[derive(Args)]
#[command(next_help_heading = "Score files")]
pub struct Command {
    /// The development scores of each system, which set its threshold; - is standard input
    #[arg(
        short,
        long,
        value_name = "FILE",
        num_args = 1..,
        required_unless_present = "genuine_files"
    )]
    dev_files: Vec<PathBuf>,
    /// The evaluation scores of each system
    #[arg(short, long, value_name = "FILE", num_args = 1..)]
    eval_files: Vec<PathBuf>,
    /// The directory that the score files are in
    #[arg(short = 's', long, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// The genuine scores of each system, in place of --dev-files
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires = "impostor_files",
        conflicts_with_all = ["dev_files", "dev_keys"]
    )]
    genuine_files: Vec<PathBuf>,
    /// The impostor scores of each system
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires = "genuine_files",
        conflicts_with = "dev_files"
    )]
    impostor_files: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Write each system's calibrated development scores
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires = "calibrate",
        help_heading = "Analysis"
    )]
    write_scores: Vec<PathBuf>,
    /// Write each system's calibrated evaluation scores
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires_all = ["calibrate", "eval_files"],
        help_heading = "Analysis"
    )]
    write_eval_scores: Vec<PathBuf>,
    #[command(flatten)]
    plots: ScorePlots,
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
        let mut exports = Vec::new();
        for (set, files) in [
            (Set::Dev, &self.write_scores),
            (Set::Eval, &self.write_eval_scores),
        ] {
            for (system, file) in files.iter().enumerate() {
                exports.push((Export::CalibratedScores(system, set), file.clone()));
            }
        }
        exports
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let inputs = self.inputs()?;
        let systems = inputs.len() * self.options.input.score_columns.len().max(1);
        require_one_each("--write-scores", &self.write_scores, systems)?;
        require_one_each("--write-eval-scores", &self.write_eval_scores, systems)?;
        let mut options = Options {
            run,
            ..self.options.clone()
        };
        for key in options
            .input
            .dev_keys
            .iter_mut()
            .chain(&mut options.input.eval_keys)
        {
            // A key often lies elsewhere than the scores.
            if self.locate(key).exists() {
                *key = self.locate(key);
            }
        }
        Ok(scores::evaluate(&inputs, &options)?)
    }
}

fn require_one_each(option: &str, files: &[PathBuf], systems: usize) -> Result<()> {
    ensure!(
        files.is_empty() || files.len() == systems,
        "{option} names {} for {}; give one for each, in the same order",
        counted(files.len(), "file"),
        counted(systems, "system")
    );
    Ok(())
}

impl Command {
    fn inputs(&self) -> Result<Vec<Input<'static>>> {
        let count = self.dev_files.len() + self.genuine_files.len();
        require_one_each("--eval-files", &self.eval_files, count)?;
        require_one_each("--impostor-files", &self.impostor_files, count)?;
        let input = |(index, file): (usize, &PathBuf)| {
            let dev = match self.impostor_files.get(index) {
                Some(impostor) => Source::FilePerClass {
                    genuine: self.locate(file),
                    impostor: self.locate(impostor),
                },
                None => Source::File(self.locate(file)),
            };
            let eval = self
                .eval_files
                .get(index)
                .map(|file| Source::File(self.locate(file)));
            Input {
                name: file.display().to_string(),
                dev,
                eval,
            }
        };
        Ok(self
            .dev_files
            .iter()
            .chain(&self.genuine_files)
            .enumerate()
            .map(input)
            .collect())
    }

    fn locate(&self, file: &Path) -> PathBuf {
        match &self.directory {
            Some(directory) if file != "-" => directory.join(file),
            _ => file.to_owned(),
        }
    }
}
