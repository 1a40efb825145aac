//! The options of every command.

use std::path::{Path, PathBuf};

use super::report_file::ReportFile;
use crate::options::{options, values};
use crate::run::options::RunOptions;
use crate::show::plot::PlotOptions;

options! {
    pub struct Shared {
        /// Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        /// (repeatable)
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub report: Vec<ReportFile>,

        /// Write the points of every curve as CSV
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub curves: Option<PathBuf>,

        /// Write the rows of every further table, such as that of --worst, as CSV
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        pub listings: Option<PathBuf>,

        #[command(flatten)]
        pub plot: PlotOptions,

        #[command(flatten)]
        pub run: RunOptions,

        /// Use at most this many threads [default: one per core]
        #[arg(long, value_name = "N", help_heading = "Running")]
        pub threads: Option<usize> => values::threads,
    }
}

impl Shared {
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.report
            .iter()
            .map(|report| &*report.path)
            .chain(self.curves.as_deref())
            .chain(self.listings.as_deref())
    }

    pub fn wants_all_figures(&self) -> bool {
        self.curves.is_some() || self.report.iter().any(ReportFile::holds_figures)
    }
}
