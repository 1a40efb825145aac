//! The main job: score files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::score_plots::ScorePlots;
use super::shared::Shared;
use super::task::Task;
use crate::input::bytes::paths::split_array_names;
use crate::input::host::Export;
use crate::metrics::class::Class;
use crate::report::{Report, Set};
use crate::run::options::RunOptions;
use crate::scores::{self, Input, InputOptions, Options, Source};
use crate::support::text::counted;

pub const EXAMPLES: &str = "\
Examples:
  evaluate scores.txt
  evaluate -d a/scores-dev b/scores-dev -e a/scores-eval b/scores-eval -l A B --det det.pdf
  evaluate -d scores.txt --dev-keys trials.txt --mindcf --ci
  evaluate -d scores-dev -e scores-eval --require 'eval.hter <= 5%' --report report.html

Exit status: 0 done, 1 a check failed, 2 bad usage or bad input.";

#[derive(Args)]
#[command(next_help_heading = "Score files")]
#[command(group(ArgGroup::new("new_scores").args(["calibrate", "fuse"]).multiple(true)))]
#[command(group(ArgGroup::new("class_files").args(["genuine_files", "impostor_files"]).multiple(true)))]
pub struct Command {
    /// Score files, one for each system; the same as --dev-files
    #[arg(value_name = "FILE", conflicts_with_all = ["dev_files", "genuine_files", "impostor_files"])]
    files: Vec<PathBuf>,
    /// The development scores of each system, which set its threshold; - is standard input
    #[arg(
        short,
        long,
        value_name = "FILE",
        num_args = 1..,
        required_unless_present_any = ["files", "eval_files", "class_files"]
    )]
    dev_files: Vec<PathBuf>,
    /// The evaluation scores of each system, measured at that threshold, or if alone, at their own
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

        conflicts_with_all = ["dev_files", "dev_keys"]
    )]
    genuine_files: Vec<PathBuf>,
    /// The impostor scores of each system; either class alone needs --threshold
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,

        conflicts_with = "dev_files"
    )]
    impostor_files: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Write each system's calibrated development scores, or with --fuse the fused ones
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires = "new_scores",
        help_heading = "Analysis"
    )]
    write_scores: Vec<PathBuf>,
    /// The same for the evaluation scores
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires_all = ["new_scores", "eval_files"],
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
                let export = if self.fuses() {
                    Export::FusedScores(set)
                } else {
                    Export::CalibratedScores(system, set)
                };
                exports.push((export, file.clone()));
            }
        }
        exports
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let inputs = self.inputs()?;
        let systems = if self.fuses() {
            1
        } else {
            inputs.len() * self.options.input.score_columns.len().max(1)
        };
        ensure!(
            self.write_scores.is_empty() || inputs[0].dev.is_some(),
            "--write-scores needs development scores; for evaluation scores, use \
             --write-eval-scores"
        );
        require_one_each("--write-scores", &self.write_scores, systems)?;
        require_one_each("--write-eval-scores", &self.write_eval_scores, systems)?;
        let mut options = Options {
            run,
            ..self.options.clone()
        };
        let InputOptions {
            dev_keys,
            eval_keys,
            row_labels,
            column_labels,
            asv_scores,
            asv_keys,
            ..
        } = &mut options.input;
        for key in [
            dev_keys,
            eval_keys,
            row_labels,
            column_labels,
            asv_scores,
            asv_keys,
        ]
        .into_iter()
        .flatten()
        {
            // A key often lies elsewhere than the scores.
            if split_array_names(&self.locate(key)).0.exists() {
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
    fn fuses(&self) -> bool {
        self.options.metrics.benchmarks.fuse.is_some()
    }

    fn inputs(&self) -> Result<Vec<Input<'static>>> {
        let first_class = if self.genuine_files.is_empty() {
            &self.impostor_files
        } else {
            &self.genuine_files
        };
        let dev_files = [&self.files[..], &self.dev_files, first_class].concat();
        if !dev_files.is_empty() {
            require_one_each("--eval-files", &self.eval_files, dev_files.len())?;
        }
        require_one_each("--impostor-files", &self.impostor_files, dev_files.len())?;
        let input = |(index, name): (usize, &PathBuf)| {
            let dev = dev_files
                .get(index)
                .map(|file| match self.impostor_files.get(index) {
                    Some(_) if self.genuine_files.is_empty() => {
                        Source::FileOfClass(Class::Impostor, self.locate(file))
                    }
                    None if !self.genuine_files.is_empty() => {
                        Source::FileOfClass(Class::Genuine, self.locate(file))
                    }
                    Some(impostor) => Source::FilePerClass {
                        genuine: self.locate(file),
                        impostor: self.locate(impostor),
                    },
                    None => Source::File(self.locate(file)),
                });
            let eval = self.eval_files.get(index);
            Input {
                name: name.display().to_string(),
                dev,
                eval: eval.map(|file| Source::File(self.locate(file))),
            }
        };
        let names = if dev_files.is_empty() {
            &self.eval_files
        } else {
            &dev_files
        };
        Ok(names.iter().enumerate().map(input).collect())
    }

    fn locate(&self, file: &Path) -> PathBuf {
        match &self.directory {
            Some(directory) if file != "-" => directory.join(file),
            _ => file.to_owned(),
        }
    }
}
