//! The options of every command.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{ArgAction, Args};
use log::LevelFilter;

use super::report_file::ReportFile;
use crate::Format;
use crate::cli::config;
use crate::options::{Given, require_for};
use crate::run::options::RunOptions;
use crate::show::plot::PlotOptions;
use crate::support::text::{extension, printable};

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
    /// Take options from this TOML file, whose keys are their long names; those that are typed win
    #[arg(long, value_name = "FILE", help_heading = "Running")]
    pub config: Option<PathBuf>,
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

    /// Fails if an option would change only an output that is not asked for. The two options for
    /// legends that FaceRecLib has are exempt, and so are those of a settings file.
    pub fn check_combinations(&self, has_plots: bool) -> Result<()> {
        let plot = &self.plot;
        let of_plots = [
            ("style", plot.style.is_some()),
            ("size", plot.size.is_some()),
            ("font", plot.font.is_some()),
            ("font_size", plot.font_size.is_some()),
            ("title", plot.title.is_some()),
            ("xlabel", plot.xlabel.is_some()),
            ("ylabel", plot.ylabel.is_some()),
            ("xlim", plot.xlim.is_some()),
            ("ylim", plot.ylim.is_some()),
            ("no_markers", plot.no_markers),
            ("one_page", plot.one_page),
            ("legend_metric", self.run.legend_metric.is_some()),
        ];
        let settings = self
            .config
            .as_deref()
            .map(config::read)
            .transpose()?
            .unwrap_or_default();
        let typed = |(option, is_set): Given| (option, is_set && !settings.contains_key(option));
        require_for(
            &of_plots.map(typed),
            "a plot, or a --report with figures",
            has_plots || self.report.iter().any(ReportFile::holds_figures),
        )?;
        let has_latex = self.format == Format::Latex
            || self
                .report
                .iter()
                .any(|report| extension(&report.path) == "tex");
        Ok(require_for(
            &[typed(("latex_name", !self.run.latex_name.is_empty()))],
            "a LaTeX table",
            has_latex,
        )?)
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
