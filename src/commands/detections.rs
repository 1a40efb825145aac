//! `evaluate detections`: FDDB curves, precision and recall.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::shared::Shared;
use super::task::Task;
use crate::detections::{self, Options, Source};
use crate::input::data::Data;
use crate::input::host::Export;
use crate::options::{check_file_count, options, require_for};
use crate::report::Report;
use crate::run::options::RunOptions;
use crate::support::text::counted;

options! {
    /// Score face detectors: WIDER FACE, FDDB curves, precision and recall, AP
    #[command(
        visible_alias = "fddb",
        next_help_heading = "Input",
        after_help = "Examples:
  evaluate detections -a ground_truth -d widerface_txt --pr pr.pdf
  evaluate detections -a FDDB-folds -d detections.txt -i originalPics -r out --roc roc.pdf
  evaluate detections -a boxes.txt -d raw.txt --iou 0.3 --nms 0.3 --pr pr.pdf
  evaluate detections -a boxes.txt -d raw.txt -i photos --min-score 0.4 1.0 --worst 10 --draw \
                      errors.pdf
  evaluate detections -d raw.txt -i photos --nms 0.3 --min-score 0.4 1.0 --draw found.pdf")]
    pub struct Command {
        /// The true faces: a file, a directory of folds, or that of WIDER's .mat files [default: none; the detections are only counted and drawn]
        #[arg(short, long, value_name = "PATH")]
        pub annotations: Option<Data<'static>>,
        /// The detections of each system: a file, a directory of folds, or for WIDER a tree or an archive
        #[arg(
            short,
            long,
            value_name = "PATH",
            num_args = 1..,
            required_unless_present = "write_image_sizes"
        )]
        pub detections: Vec<Data<'static>>,
        #[command(flatten)]
        pub options: Options,
        /// Write a file for --image-sizes
        #[arg(
            long,
            value_name = "FILE",
            conflicts_with = "no_clip",
            help_heading = "Input"
        )]
        pub write_image_sizes: Option<PathBuf>,
        /// Write PREFIXDiscROC.txt and PREFIXContROC.txt; a prefix for each system, or one that gains
        /// their numbers
        #[arg(short, long, value_name = "PREFIX", num_args = 1.., help_heading = "Output")]
        pub roc_prefix: Vec<std::ffi::OsString>,
        /// Write each system's false detections as a CSV list of boxes, from the lowest --min-score up
        #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Output")]
        pub write_false_positives: Vec<PathBuf>,

        /// Draw the discrete and the continuous ROC; any plot may be a .pdf, .svg or .png
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub roc: Option<PathBuf>,
        /// Draw precision against recall
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub pr: Option<PathBuf>,
        /// Draw the photographs with their faces and detections, into a PDF, one .png or .svg, or a directory
        #[arg(
            long,
            value_name = "FILE.pdf|DIR",
            help_heading = "Plots"
        )]
        pub draw: Option<PathBuf>,
        #[command(flatten)]
        pub shared: Shared,
    }
}

impl Task for Command {
    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![
            ("roc", self.roc.as_deref()),
            ("pr", self.pr.as_deref()),
            ("draw", self.draw.as_deref()),
        ]
    }

    fn exports(&self) -> Vec<(Export, PathBuf)> {
        let mut exports = Vec::new();
        for system in 0..self.detections.len() {
            for (export, ending) in [
                (Export::DiscreteRoc(system), "DiscROC.txt"),
                (Export::ContinuousRoc(system), "ContROC.txt"),
            ] {
                exports.extend(self.roc_file(system, ending).map(|file| (export, file)));
            }
        }
        exports.extend(
            (0..)
                .map(Export::FalsePositives)
                .zip(self.write_false_positives.clone()),
        );
        exports.extend(
            self.write_image_sizes
                .clone()
                .map(|file| (Export::ImageSizes, file)),
        );
        exports
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let systems = self.detections.len();
        ensure!(
            systems > 0 || self.write_image_sizes.is_some(),
            "there are no detections to evaluate; give them with --detections"
        );
        ensure!(
            self.roc_prefix.len() <= 1 || self.roc_prefix.len() == systems,
            "give --roc-prefix once, or once for each of the {}",
            counted(systems, "system")
        );
        check_file_count(
            "--write-false-positives",
            self.write_false_positives.len(),
            systems,
            false,
        )?;
        require_for(
            &[("roc_prefix", !self.roc_prefix.is_empty())],
            "--annotations",
            self.annotations.is_some(),
        )?;
        let detectors: Vec<_> = self.detections.iter().cloned().map(Source::Data).collect();
        let options = Options {
            run,
            ..self.options.clone()
        };
        Ok(match self.annotations.clone() {
            Some(annotations) => {
                detections::evaluate(&Source::Data(annotations), &detectors, &options)
            }
            None => detections::without_annotations(&detectors, &options),
        }?)
    }
}

impl Command {
    fn roc_file(&self, system: usize, ending: &str) -> Option<PathBuf> {
        let mut name = self
            .roc_prefix
            .get(system)
            .or(self.roc_prefix.first())?
            .clone();
        if self.roc_prefix.len() < self.detections.len() {
            name.push(format!("{}-", system + 1));
        }
        name.push(ending);
        Some(name.into())
    }
}
