//! `evaluate gestures`: biomQuant's measures.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::shared::Shared;
use super::task::Task;
use crate::gestures::{self, Input, Options, Source};
use crate::input::{Data, LabelledVectors};
use crate::options::{options, require_for, required};
use crate::report::Report;
use crate::run::options::RunOptions;

options! {
    /// Judge estimates of gestures' biometric quality against their true error rates
    #[command(
        next_help_heading = "Input",
        after_help = "Examples:
  evaluate gestures scores.csv --plot agreement.pdf
  evaluate gestures eer.csv --embeddings x.npy --labels y.npy --subjects ids.npy --quantifier \
                      dgbqa masterface"
    )]
    pub struct Command {
        /// A header, and a row per gesture: `gesture`, `eer`, and perhaps `score` and `name`
        #[arg(value_name = "TABLE", required = true)]
        pub table: Option<Data<'static>>,
        /// An .npy, an .npz (as FILE:NAME), or a CSV whose first column is a name
        #[arg(long, value_name = "FILE")]
        pub embeddings: Option<Data<'static>>,
        /// The gesture of each embedding, as text, .npy or .npz [default: the names]
        #[arg(long, value_name = "FILE")]
        pub labels: Option<Data<'static>>,
        /// The subject of each embedding
        #[arg(long, value_name = "FILE")]
        pub subjects: Option<Data<'static>>,
        #[command(flatten)]
        pub options: Options,
        /// Draw the estimates against the ground truth, as .pdf, .svg or .png
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub plot: Option<PathBuf>,
        #[command(flatten)]
        pub shared: Shared,
    }
}

impl Task for Command {
    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![("plot", self.plot.as_deref())]
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        require_for(
            &[
                ("labels", self.labels.is_some()),
                ("subjects", self.subjects.is_some()),
                ("quantifier", !self.options.quantifier.is_empty()),
            ],
            "--embeddings",
            self.embeddings.is_some(),
        )?;
        let input = Input {
            gestures: Source::Data(required("table", &self.table)?),
            embeddings: self.embeddings.clone().map(|vectors| LabelledVectors {
                vectors,
                labels: self.labels.clone(),
            }),
            subjects: self.subjects.clone(),
        };
        Ok(gestures::evaluate(
            &input,
            &Options {
                run,
                ..self.options.clone()
            },
        )?)
    }
}
