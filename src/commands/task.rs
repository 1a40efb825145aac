//! The steps that every command goes through: claim the outputs, evaluate, and show the report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::host::OutputHost;
use super::shared::Shared;
use super::{note_advice, output, write};
use crate::input::host::Export;
use crate::options::fields::Fields;
use crate::report::Report;
use crate::run::options::RunOptions;
use crate::show::plot::{Appearance, PlotFormat};
use crate::support::text::extension;

/// A command that ends in a report.
pub trait Task: Fields {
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

pub fn wanted_plots(task: &dyn Task) -> Vec<(&'static str, &Path)> {
    task.plots()
        .into_iter()
        .filter_map(|(name, path)| Some((name, path?)))
        .collect()
}

/// Fails, before any work is done, if an output could not be written or drawn.
pub fn claim_outputs(
    shared: &Shared,
    plots: &[(&str, &Path)],
    host: &OutputHost,
) -> Result<Appearance> {
    for &(name, path) in plots {
        check_plot_name(name, path).with_context(|| format!("--{name} {}", path.display()))?;
    }
    let (folders, files): (Vec<_>, Vec<_>) = plots.iter().partition(write::is_folder_of_pictures);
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

    if let Some(font) = shared.plot.font_file() {
        host.outputs.check_input(font)?;
    }
    Appearance::new(&shared.plot)
}

fn check_plot_name(figure: &str, path: &Path) -> Result<()> {
    const OTHER_FORMATS: [&str; 16] = [
        "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "avif", "ppm", "pgm", "eps", "ps",
        "html", "txt", "csv", "json",
    ];
    let ending = extension(path);
    if figure == "draw" {
        // Another format's extension is taken for a mistake, not for a directory's name.
        let is_directory = path.is_dir() || path.to_string_lossy().ends_with('/');
        ensure!(
            is_directory || !OTHER_FORMATS.contains(&&*ending),
            "pictures go into a .pdf, .svg or .png file, or into a directory"
        );
        return Ok(());
    }
    // FaceRecLib writes a PDF under any name, so a name with no extension means a PDF here too.
    if ending.is_empty() && ["roc", "det", "cmc"].contains(&figure) {
        return Ok(());
    }
    PlotFormat::of(path).map(drop)
}

/// Evaluates the task, with the figures that `run` names and those that the outputs need.
pub fn evaluate(task: &dyn Task, host: &Arc<OutputHost>, mut run: RunOptions) -> Result<Report> {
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
