//! The options of every command.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{ArgAction, Args};
use log::LevelFilter;

use super::report_file::ReportFile;
use crate::Format;
use crate::run::options::RunOptions;
use crate::show::plot::PlotOptions;
use crate::support::text::printable;

#[derive(Args)]
pub struct Shared {
    /// What goes to standard output
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value = "table",
        help_heading = "Output"
    )]
    pub format: Format,
    /// Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub report: Vec<ReportFile>,
    /// Write the points of every curve as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub curves: Option<PathBuf>,
    #[command(flatten)]
    pub plot: PlotOptions,
    #[command(flatten)]
    pub run: RunOptions,
    /// Say what is read and written; twice, how long it takes
    #[arg(short, long, action = ArgAction::Count, help_heading = "Running")]
    verbose: u8,
    /// Use at most this many threads [default: one per core]
    #[arg(
        long,
        value_name = "N",
        value_parser = clap::value_parser!(u16).range(1..=1024),
        help_heading = "Running"
    )]
    threads: Option<u16>,
}

impl Shared {
    pub fn set_up(&self) -> Result<()> {
        crate::cli::interrupt::survive_file_size_limit();
        let level = [LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug]
            [usize::from(self.verbose.min(2))];
        let mut logger = env_logger::Builder::new();
        logger.filter_module(env!("CARGO_CRATE_NAME"), level);
        logger.format(|out, record| writeln!(out, "{}", printable(&record.args().to_string())));
        logger.try_init()?;
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .use_current_thread()
            .build_global()?)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.report
            .iter()
            .map(|report| &*report.path)
            .chain(self.curves.as_deref())
    }

    pub fn wants_all_figures(&self) -> bool {
        self.curves.is_some() || self.report.iter().any(ReportFile::holds_figures)
    }
}
