//! The main job: score files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::score_options::{Experiment, Measuring, Reading, origin};
use super::shared::Shared;
use super::{Task, values};
use crate::input::Files;
use crate::report::{Catalogue, MetricKey, Report, Requested, Set};
use crate::scores::measure::system::{self, Input};
use crate::scores::measure::trial::Class;
use crate::scores::metrics::CATALOGUE;
use crate::scores::publish::publish;
use crate::scores::read::{Origin, ReadOptions};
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
    #[arg(short, long, value_name = "FILE", num_args = 1.., required_unless_present = "genuine_files")]
    dev_files: Vec<PathBuf>,
    /// The evaluation scores of each system
    #[arg(short, long, value_name = "FILE", num_args = 1..)]
    eval_files: Vec<PathBuf>,
    /// The directory that the score files are in
    #[arg(short = 's', long, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// The genuine scores of each system, in place of --dev-files
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "impostor_files", conflicts_with_all = ["dev_files", "dev_keys"])]
    genuine_files: Vec<PathBuf>,
    /// The impostor scores of each system
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "genuine_files", conflicts_with = "dev_files")]
    impostor_files: Vec<PathBuf>,
    /// In those files, every field is a score
    #[arg(long, requires = "genuine_files")]
    flatten: bool,
    /// The files of these classes say how often the scores 0, 1, 2 and so on occur, a count to a row
    #[arg(long, value_name = "CLASS", num_args = 1.., value_delimiter = ',', value_parser = values::class, requires = "genuine_files")]
    histograms: Vec<Class>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    measuring: Measuring,
    /// Write each system's calibrated development scores
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "calibrate", help_heading = "Analysis")]
    write_scores: Vec<PathBuf>,
    /// Write each system's calibrated evaluation scores
    #[arg(long, value_name = "FILE", num_args = 1.., requires_all = ["calibrate", "eval_files"], help_heading = "Analysis")]
    write_eval_scores: Vec<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "scores";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        self.measuring.plots()
    }

    fn other_outputs(&self) -> Vec<PathBuf> {
        self.write_scores.iter().chain(&self.write_eval_scores).cloned().collect()
    }

    fn asked(&self) -> Vec<MetricKey> {
        self.measuring.asked()
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()> {
        let sources = self.origins()?;
        self.reading.keep_shared_inputs(files, sources.iter().flatten())?;
        let paths: Vec<_> =
            self.dev_files.iter().chain(&self.genuine_files).map(|path| path.display().to_string()).collect();
        let names = self.shared.names(self.reading.system_names(&paths))?;
        require_one_each("--write-scores", &self.write_scores, names.len())?;
        require_one_each("--write-eval-scores", &self.write_eval_scores, names.len())?;
        let experiment = Experiment {
            systems: names.len(),
            has_eval: !self.eval_files.is_empty(),
            is_distance: self.reading.is_distance(),
        };
        let plan = self.measuring.plan(files, requested, &experiment)?;
        let plans = self.reading.plans(&plan, &names, report)?;
        let options = ReadOptions {
            flatten: self.flatten,
            histograms: self.histograms.clone(),
            ..self.reading.options(&self.measuring)
        };
        let readers = self.reading.readers(files, &options);
        let evaluate = |index: usize| {
            let (origins, reader) = (&sources[index / readers.len()], &readers[index % readers.len()]);
            let sets = Set::BOTH.into_iter().zip(origins).zip([&self.write_scores, &self.write_eval_scores]);
            let inputs = sets.map(|((set, origin), files)| Input {
                calibrated_file: files.get(index).map(PathBuf::as_path),
                ..reader.input(set, origin)
            });
            system::evaluate(&names[index], &inputs.collect::<Vec<_>>(), &plans[index])
        };
        let findings = (0..names.len()).map(evaluate).collect::<Result<_>>()?;
        plan.describe_in(report);
        publish(findings, &plan, report);
        Ok(())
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
    /// For each system, its dev set and perhaps its eval set.
    fn origins(&self) -> Result<Vec<Vec<Origin>>> {
        let count = self.dev_files.len() + self.genuine_files.len();
        require_one_each("--eval-files", &self.eval_files, count)?;
        require_one_each("--impostor-files", &self.impostor_files, count)?;
        // A key often lies elsewhere than the scores.
        let locate_key =
            |key: &PathBuf| Some(self.locate(key)).filter(|beside| beside.exists()).unwrap_or(key.clone());
        let keys = self.reading.keys([count, self.eval_files.len()])?;
        let [dev_keys, eval_keys] = &keys.map(|keys| keys.iter().map(locate_key).collect::<Vec<_>>());
        let of_system = |index: usize| {
            let path = |files: &[PathBuf]| self.locate(&files[index]);
            let dev = match self.dev_files.is_empty() {
                true => Origin::Separate {
                    genuine: path(&self.genuine_files),
                    impostor: path(&self.impostor_files),
                },
                false => origin(path(&self.dev_files), dev_keys, index),
            };
            let eval =
                (!self.eval_files.is_empty()).then(|| origin(path(&self.eval_files), eval_keys, index));
            std::iter::once(dev).chain(eval).collect()
        };
        Ok((0..count).map(of_system).collect())
    }

    fn locate(&self, file: &Path) -> PathBuf {
        self.directory
            .as_ref()
            .filter(|_| file != "-")
            .map_or(file.to_owned(), |directory| directory.join(file))
    }
}
