//! The steps that every command goes through: claim the outputs, evaluate, and show the report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::host::CommandLine;
use super::shared::Shared;
use super::{junit_file, note_advice, output, show};
use crate::Format;
use crate::input::host::Export;
use crate::report::Report;
use crate::run::options::RunOptions;
use crate::show::plot::Look;

pub enum Verdict {
    Passed,
    /// A check failed.
    Failed,
    /// Some input could not be evaluated, though the rest was.
    Incomplete,
}

/// A command that ends in a report.
pub trait Task {
    fn shared(&self) -> &Shared;

    /// The figures that have an option of their own, by name, each with its file if one was given.
    fn plots(&self) -> Vec<(&'static str, Option<&Path>)>;

    /// Where the command's exports go.
    fn exports(&self) -> Vec<(Export, PathBuf)> {
        Vec::new()
    }

    /// Calls the library.
    fn evaluate(&self, run: RunOptions) -> Result<Report>;
}

pub fn run(task: &dyn Task) -> Result<Verdict> {
    let host = Arc::new(CommandLine::new(task.exports()));
    let verdict = evaluate_and_show(task, &host);
    if let Err(error) = &verdict {
        host.outputs.discard();
        if task.shared().format == Format::Junit {
            show::print(junit_file::render_error(&format!("{error:#}")).as_bytes()).ok();
        }
    }
    verdict
}

fn evaluate_and_show(task: &dyn Task, host: &Arc<CommandLine>) -> Result<Verdict> {
    task.shared().set_up()?;
    task.shared()
        .check_combinations(!wanted_plots(task).is_empty())?;
    let look = claim_outputs(task, host)?;
    let mut report = evaluate(task, host, task.shared().run.clone())?;
    show::everything(
        &host.outputs,
        &mut report,
        task.shared(),
        &look,
        &wanted_plots(task),
    )?;
    Ok(if !report.errors.is_empty() {
        Verdict::Incomplete
    } else if report.passed() {
        Verdict::Passed
    } else {
        Verdict::Failed
    })
}

pub fn wanted_plots(task: &dyn Task) -> Vec<(&'static str, &Path)> {
    task.plots()
        .into_iter()
        .filter_map(|(name, path)| Some((name, path?)))
        .collect()
}

/// Fails, before any work is done, if an output could not be written or drawn.
pub fn claim_outputs(task: &dyn Task, host: &CommandLine) -> Result<Look> {
    let (shared, plots) = (task.shared(), wanted_plots(task));
    let (folders, files): (Vec<_>, Vec<_>) = plots.iter().partition(show::is_folder_of_pictures);
    host.outputs.claim(
        files
            .into_iter()
            .map(|&(_, path)| path)
            .chain(shared.outputs())
            .chain(host.export_files()),
    )?;
    folders
        .into_iter()
        .try_for_each(|&(_, path)| output::claim_directory(path))?;

    if let Some(config) = &shared.config {
        host.outputs.check_input(config)?;
    }
    if let Some(font) = shared.plot.font_file() {
        host.outputs.check_input(font)?;
    }
    Look::new(&shared.plot)
}

/// With the figures of `run`, and those that the outputs need.
pub fn evaluate(task: &dyn Task, host: &Arc<CommandLine>, mut run: RunOptions) -> Result<Report> {
    run.figures
        .extend(wanted_plots(task).iter().map(|&(name, _)| name.to_owned()));
    run.all_figures |= task.shared().wants_all_figures();
    run.host = Some(host.clone());
    let mut report = task.evaluate(run)?;
    report.view.word_note = Some(if report.task == "match" {
        note_advice::on_note_of_match
    } else {
        note_advice::on_note
    });

    Ok(report)
}
