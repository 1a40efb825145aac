//! Running a command from a terminal.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{ArgAction, Args};
use indicatif::MultiProgress;
use log::LevelFilter;

use super::{config, interrupt, junit_file, progress, show};
use crate::commands::host::OutputHost;
use crate::commands::output::Outputs;
use crate::commands::report_file::ReportFile;
use crate::commands::shared::Shared;
use crate::commands::task::{self, Task};
use crate::options::{Given, require_for};
use crate::show::format::Format;
use crate::support::text::{extension, printable};

pub enum Verdict {
    Passed,
    /// A check failed.
    Failed,
    /// Some input could not be evaluated, though the rest was.
    Incomplete,
}

// A command, with the options that only the command line has. A doc comment would replace its help.
#[derive(Args)]
pub struct InTerminal<T: Task + Args> {
    #[command(flatten)]
    task: T,

    /// What goes to standard output
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value = "table",
        help_heading = "Output"
    )]
    format: Format,

    /// Take options from this TOML file, which has them under their long names; options on the command line win
    #[arg(long, value_name = "FILE", help_heading = "Running")]
    config: Option<PathBuf>,

    /// Say what is skipped and written; twice, how long each step takes
    #[arg(short, long, action = ArgAction::Count, help_heading = "Running")]
    verbose: u8,
}

impl<T: Task + Args> InTerminal<T> {
    pub fn run(&self) -> Result<Verdict> {
        let mut host = OutputHost::new(
            Outputs::with_cleanup(interrupt::before_ending),
            self.task.exports(),
        );
        if io::stderr().is_terminal() {
            let bars = MultiProgress::new();
            host.progress = Some(Box::new(move |name, size, bytes| {
                progress::watch(&bars, bytes, name, size)
            }));
        }
        let host = Arc::new(host);
        let verdict = self.evaluate_and_show(&host);
        if let Err(error) = &verdict {
            host.outputs.discard();
            if self.format == Format::Junit {
                show::print(junit_file::render_error(&format!("{error:#}")).as_bytes()).ok();
            }
        }
        verdict
    }

    fn evaluate_and_show(&self, host: &Arc<OutputHost>) -> Result<Verdict> {
        let (shared, plots) = (self.task.shared(), task::wanted_plots(&self.task));
        set_up(self.verbose, shared.threads)?;
        let settings = self
            .config
            .as_deref()
            .map(config::read)
            .transpose()?
            .unwrap_or_default();
        check_combinations(shared, !plots.is_empty(), self.format, &settings)?;
        let appearance = task::claim_outputs(shared, &plots, host)?;
        if let Some(config) = &self.config {
            host.outputs.check_input(config)?;
        }
        let mut report = task::evaluate(&self.task, host, shared.run.clone())?;
        show::everything(
            &host.outputs,
            &mut report,
            shared,
            self.format,
            &appearance,
            &plots,
        )?;
        Ok(if !report.errors.is_empty() {
            Verdict::Incomplete
        } else if report.passed() {
            Verdict::Passed
        } else {
            Verdict::Failed
        })
    }
}

fn set_up(verbose: u8, threads: Option<usize>) -> Result<()> {
    interrupt::survive_file_size_limit();
    let level =
        [LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug][usize::from(verbose.min(2))];
    let mut logger = env_logger::Builder::new();
    logger.filter_module(env!("CARGO_CRATE_NAME"), level);
    logger.format(|out, record| writeln!(out, "{}", printable(&record.args().to_string())));
    logger.try_init()?;
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .use_current_thread()
        .build_global()?)
}

/// Fails if an option would change only an output that is not asked for. The two options for
/// legends that FaceRecLib has are exempt, and so are those of a settings file.
fn check_combinations(
    shared: &Shared,
    has_plots: bool,
    format: Format,
    settings: &toml::Table,
) -> Result<()> {
    let plot = &shared.plot;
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
        ("legend_metric", shared.run.legend_metric.is_some()),
    ];
    let typed = |(option, is_set): Given| (option, is_set && !settings.contains_key(option));
    require_for(
        &of_plots.map(typed),
        "a plot, or a --report with figures",
        has_plots || shared.report.iter().any(ReportFile::holds_figures),
    )?;
    let has_latex = format == Format::Latex
        || shared
            .report
            .iter()
            .any(|report| extension(&report.path) == "tex");
    Ok(require_for(
        &[typed(("latex_name", !shared.run.latex_name.is_empty()))],
        "a LaTeX table",
        has_latex,
    )?)
}
