//! `evaluate landmarks`: the error of fitted shapes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::shared::Shared;
use super::task::Task;
use crate::input::Data;
use crate::input::host::Export;
use crate::landmarks::{self, Options};
use crate::options::{options, required};
use crate::report::Report;
use crate::run::options::RunOptions;

options! {
    /// Measure the point error of landmark fits: ave_err, NME, AUC
    #[command(
        next_help_heading = "Input",
        after_help = "Examples:
  evaluate landmarks --truth truth/ --fitted asm/ aam/ --ced ced.pdf
  evaluate landmarks --truth truth.npy --fitted fitted.npy --markup ibug68 --normalize corners
  evaluate landmarks --truth truth/ --fitted aam/ --truth-scale 0.5 --images photos --worst 10 \
                      --draw worst.pdf"
    )]
    pub struct Command {
        /// The true shapes: a directory of .pts files, a CSV of `name,x,y,x,y,…`, or an .npy of faces ×
        /// points × 2
        #[arg(long, value_name = "PATH", required = true)]
        pub truth: Option<Data<'static>>,
        /// The fits of each method, in the same forms
        #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
        pub fitted: Vec<Data<'static>>,
        #[command(flatten)]
        pub options: Options,
        /// Write every face's errors as CSV
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub per_face: Option<PathBuf>,
        /// Draw the cumulative error curves; any plot may be a .pdf, .svg or .png
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub ced: Option<PathBuf>,
        /// Draw each point's error on the mean shape
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub per_point: Option<PathBuf>,
        /// Draw each fit with its truth, into a PDF or a directory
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
            ("ced", self.ced.as_deref()),
            ("per-point", self.per_point.as_deref()),
            ("draw", self.draw.as_deref()),
        ]
    }

    fn exports(&self) -> Vec<(Export, PathBuf)> {
        self.per_face
            .iter()
            .map(|file| (Export::PerFace, file.clone()))
            .collect()
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        Ok(landmarks::evaluate(
            &required("truth", &self.truth)?,
            &self.fitted,
            &Options {
                run,
                ..self.options.clone()
            },
        )?)
    }
}
