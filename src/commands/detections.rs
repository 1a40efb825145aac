//! `evaluate detections`: FDDB curves, precision and recall.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::shared::Shared;
use super::task::Task;
use crate::detections::{self, Options, Source};
use crate::input::data::Data;
use crate::input::host::Export;
use crate::options::{options, required};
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
                      errors.pdf"
    )]
    pub struct Command {
        /// The true faces: a file, a directory of folds, or that of WIDER's .mat files
        #[arg(short, long, value_name = "PATH", required = true)]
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
        /// Draw the discrete and the continuous ROC; any plot may be a .pdf, .svg or .png
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub roc: Option<PathBuf>,
        /// Draw precision against recall
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub pr: Option<PathBuf>,
        /// Draw the photographs with their faces and detections, into a PDF or a directory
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
            self.write_image_sizes
                .clone()
                .map(|file| (Export::ImageSizes, file)),
        );
        exports
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let systems = self.detections.len();
        ensure!(
            self.roc_prefix.len() <= 1 || self.roc_prefix.len() == systems,
            "give --roc-prefix once, or once for each of the {}",
            counted(systems, "system")
        );
        let detectors: Vec<_> = self.detections.iter().cloned().map(Source::Data).collect();
        Ok(detections::evaluate(
            &Source::Data(required("annotations", &self.annotations)?),
            &detectors,
            &Options {
                run,
                ..self.options.clone()
            },
        )?)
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
