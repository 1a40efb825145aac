//! The options of every command.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgAction, Args};
use log::LevelFilter;

use super::show::{Format, ReportFile};
use super::values;
use crate::memory::Memory;
use crate::show::plot::{LegendOptions, LegendPosition};
use crate::text::{counted, printable};

#[derive(Args)]
pub struct Shared {
    /// A name for each system [default: the file names]
    #[arg(long, value_name = "NAME", num_args = 1.., help_heading = "Output")]
    pub legends: Vec<String>,
    /// What goes to standard output
    #[arg(long, value_enum, ignore_case = true, default_value = "table", help_heading = "Output")]
    pub format: Format,
    /// Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub report: Vec<ReportFile>,
    /// Show these metrics, in this order
    #[arg(long, value_name = "KEY,...", value_delimiter = ',', help_heading = "Output")]
    pub metrics: Vec<String>,
    /// Write the points of every curve as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub curves: Option<PathBuf>,

    /// The size of the legend's text, in points
    #[arg(short = 'F', long, value_name = "SIZE", value_parser = values::font_size, default_value = "8.5", help_heading = "Plots")]
    legend_font_size: f64,
    /// Where the legend goes: `below`, or a position of matplotlib's by name or code
    #[arg(
        short = 'P',
        long,
        value_name = "PLACE",
        value_enum,
        ignore_case = true,
        hide_possible_values = true
    )]
    #[arg(default_value = "best", help_heading = "Plots")]
    legend_position: LegendPosition,

    /// Exit with 1 unless this holds, as in 'eval.hter <= 5%' (repeatable)
    #[arg(long, value_name = "CHECK", help_heading = "Checks")]
    pub require: Vec<String>,
    /// Exit with 1 if a metric is worse than in this earlier JSON report
    #[arg(long, value_name = "FILE", help_heading = "Checks")]
    pub baseline: Option<PathBuf>,
    /// How much worse than the baseline all metrics, or one, may be (repeatable) [default: 0]
    #[arg(
        long,
        value_name = "[KEY=]VALUE",
        value_delimiter = ',',
        requires = "baseline",
        help_heading = "Checks"
    )]
    pub tolerance: Vec<String>,

    /// Say what is read and written; twice, how long it takes
    #[arg(short, long, action = ArgAction::Count, help_heading = "Running")]
    verbose: u8,
    /// Use at most this many threads [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Running")]
    threads: Option<u16>,
    /// Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half of the memory available]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "Running")]
    max_memory: Option<usize>,
}

impl Shared {
    pub fn set_up(&self) -> Result<()> {
        crate::interrupt::survive_file_size_limit();
        let level =
            [LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug][usize::from(self.verbose.min(2))];
        let mut logger = env_logger::Builder::new();
        logger.filter_module(env!("CARGO_CRATE_NAME"), level);
        logger.format(|out, record| writeln!(out, "{}", printable(&record.args().to_string())));
        logger.try_init()?;
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .use_current_thread()
            .build_global()?)
    }

    pub fn memory(&self) -> Memory {
        self.max_memory.map_or_else(Memory::half_of_available, Memory::new)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.report.iter().map(|report| &*report.path).chain(self.curves.as_deref())
    }

    pub fn wants_all_figures(&self) -> bool {
        self.curves.is_some() || self.report.iter().any(ReportFile::holds_figures)
    }

    pub fn legend(&self) -> LegendOptions {
        LegendOptions { font_size: self.legend_font_size, position: self.legend_position }
    }

    /// The systems' names. Results are told apart by them, so a repeated name gains a number.
    pub fn names(&self, defaults: impl IntoIterator<Item = String>) -> Result<Vec<String>> {
        let mut names: Vec<_> = defaults.into_iter().collect();
        if !self.legends.is_empty() {
            let (given, needed) = (counted(self.legends.len(), "name"), counted(names.len(), "system"));
            ensure!(
                self.legends.len() == names.len(),
                "--legends gives {given} for {needed}; give one for each, in quotes if it has spaces"
            );
            names.clone_from(&self.legends);
        }
        let mut taken = foldhash::HashSet::default();
        let distinct = |name: String| {
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.clone()))
        };
        Ok(names.into_iter().filter_map(distinct).collect())
    }
}
