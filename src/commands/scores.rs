//! The main job: score files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::score_plots::ScorePlots;
use super::shared::Shared;
use super::task::Task;
use crate::input::bytes::paths::split_array_names;
use crate::input::data::Data;
use crate::input::host::Export;
use crate::metrics::class::Class;
use crate::options::{check_file_count, options, require_for};
use crate::report::{Report, Set};
use crate::run::options::RunOptions;
use crate::scores::{self, Input, InputOptions, Options, Source};

pub const EXAMPLES: &str = "\
Examples:
  evaluate scores.txt
  evaluate -d a/scores-dev b/scores-dev -e a/scores-eval b/scores-eval -l A B --det det.pdf
  evaluate -d scores.txt --dev-keys trials.txt --mindcf --ci
  evaluate -d scores-dev -e scores-eval --require 'eval.hter <= 5%' --report report.html

Exit status: 0 done, 1 a check failed, 2 bad usage or bad input.";

options! {
    #[command(next_help_heading = "Score files")]
    pub struct Command {
        /// Score files, one for each system; the same as --dev-files
        #[arg(value_name = "FILE", conflicts_with_all = ["dev_files", "genuine_files", "impostor_files"])]
        pub files: Vec<Data<'static>>,
        /// The development scores of each system, which set its threshold; - is standard input
        #[arg(
            short,
            long,
            value_name = "FILE",
            num_args = 1..,
            required_unless_present_any = ["files", "eval_files", "genuine_files", "impostor_files"]
        )]
        pub dev_files: Vec<Data<'static>>,
        /// The evaluation scores of each system, measured at that threshold, or if alone, at their own
        #[arg(short, long, value_name = "FILE", num_args = 1..)]
        pub eval_files: Vec<Data<'static>>,
        /// The directory that the score files are in
        #[arg(short = 's', long, value_name = "DIR")]
        pub directory: Option<PathBuf>,
        /// The genuine scores of each system, in place of --dev-files
        #[arg(
            long,
            value_name = "FILE",
            num_args = 1..,

            conflicts_with_all = ["dev_files", "dev_keys"]
        )]
        pub genuine_files: Vec<Data<'static>>,
        /// The impostor scores of each system; either class alone needs --threshold
        #[arg(
            long,
            value_name = "FILE",
            num_args = 1..,

            conflicts_with = "dev_files"
        )]
        pub impostor_files: Vec<Data<'static>>,
        #[command(flatten)]
        pub options: Options,
        /// Write each system's calibrated development scores, or with --fuse the fused ones
        #[arg(
            long,
            value_name = "FILE",
            num_args = 1..,
            help_heading = "Analysis"
        )]
        pub write_scores: Vec<PathBuf>,
        /// Write each system's calibrated evaluation scores, or with --fuse the fused ones
        #[arg(
            long,
            value_name = "FILE",
            num_args = 1..,
            help_heading = "Analysis"
        )]
        pub write_eval_scores: Vec<PathBuf>,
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
        let (of_dev, of_eval) = (
            ("write_scores", !self.write_scores.is_empty()),
            ("write_eval_scores", !self.write_eval_scores.is_empty()),
        );
        require_for(
            &[of_dev, of_eval],
            "--calibrate or --fuse",
            self.fuses() || self.options.metrics.calibrate,
        )?;
        require_for(&[of_eval], "--eval-files", !self.eval_files.is_empty())?;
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
        check_file_count("--write-scores", self.write_scores.len(), systems, false)?;
        check_file_count(
            "--write-eval-scores",
            self.write_eval_scores.len(),
            systems,
            false,
        )?;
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
            // A key file is often not in the scores' directory.
            if self
                .locate(key)
                .path()
                .is_some_and(|path| split_array_names(path).0.exists())
            {
                *key = self.locate(key);
            }
        }
        Ok(scores::evaluate(&inputs, &options)?)
    }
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
            check_file_count(
                "--eval-files",
                self.eval_files.len(),
                dev_files.len(),
                false,
            )?;
        }
        check_file_count(
            "--impostor-files",
            self.impostor_files.len(),
            dev_files.len(),
            false,
        )?;
        let input = |(index, name): (usize, &Data)| {
            let dev = dev_files
                .get(index)
                .map(|file| match self.impostor_files.get(index) {
                    Some(_) if self.genuine_files.is_empty() => {
                        Source::OneClass(Class::Impostor, self.locate(file))
                    }
                    None if !self.genuine_files.is_empty() => {
                        Source::OneClass(Class::Genuine, self.locate(file))
                    }
                    Some(impostor) => Source::FilePerClass {
                        genuine: self.locate(file),
                        impostor: self.locate(impostor),
                    },
                    None => Source::Data(self.locate(file)),
                });
            let eval = self.eval_files.get(index);
            Input {
                name: name.system_name(),
                dev,
                eval: eval.map(|file| Source::Data(self.locate(file))),
            }
        };
        let names = if dev_files.is_empty() {
            &self.eval_files
        } else {
            &dev_files
        };
        Ok(names.iter().enumerate().map(input).collect())
    }

    fn locate(&self, data: &Data<'static>) -> Data<'static> {
        match (&self.directory, data.path()) {
            (Some(directory), Some(file)) if file != "-" => directory.join(file).into(),
            _ => data.clone(),
        }
    }
}
