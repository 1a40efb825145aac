//! `evaluate gestures`: biomQuant's measures.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::parsers;
use super::shared::Shared;
use super::task::Task;
use crate::gestures::{self, Input, Options, Source};
use crate::input::{Data, LabelledVectors};
use crate::report::Report;
use crate::run::options::RunOptions;

/// Judge estimates of gestures' biometric quality against their true error rates
#[derive(Args)]
#[command(
    next_help_heading = "Input",
    after_help = "Examples:
  evaluate gestures scores.csv --plot agreement.pdf
  evaluate gestures eer.csv --embeddings x.npy --labels y.npy --subjects ids.npy --quantifier \
                  dgbqa masterface"
)]
pub struct Command {
    /// A header, and a row per gesture: `gesture`, `eer`, and perhaps `score` and `name`
    #[arg(value_name = "TABLE")]
    table: PathBuf,
    /// An .npy, an .npz (as FILE:NAME), or a CSV whose first column is a name
    #[arg(long, value_name = "FILE")]
    embeddings: Option<PathBuf>,
    /// The gesture of each embedding, as text, .npy or .npz [default: the names]
    #[arg(long, value_name = "FILE", requires = "embeddings")]
    labels: Option<PathBuf>,
    /// The subject of each embedding
    #[arg(long, value_name = "FILE", requires = "embeddings")]
    subjects: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Draw the estimates against the ground truth, as .pdf, .svg or .png
    #[arg(long, value_name = "FILE", value_parser = parsers::plot, help_heading = "Plots")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![("plot", self.plot.as_deref())]
    }

    fn evaluate(&self, run: RunOptions) -> Result<Report> {
        let file = |path: &Option<PathBuf>| path.clone().map(Data::File);
        let input = Input {
            gestures: Source::File(self.table.clone()),
            embeddings: file(&self.embeddings).map(|vectors| LabelledVectors {
                vectors,
                labels: file(&self.labels),
            }),
            subjects: file(&self.subjects),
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
