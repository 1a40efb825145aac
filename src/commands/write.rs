//! Writing the reports and the figures into the files that the user named.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::commands::output::{self, Outputs};
use crate::commands::report_file::{Kind, ReportFile};
use crate::commands::shared::Shared;
use crate::report::figure::Panel;
use crate::report::{Figure, Note, Report};
use crate::show::csv;
use crate::show::plot::{self, Appearance};
use crate::support::parallel;
use crate::{PlotFormat, input};

/// Only `--draw` takes a folder.
pub fn is_folder_of_pictures(&&(name, path): &&(&str, &Path)) -> bool {
    name == "draw" && PlotFormat::of(path).is_err()
}

/// Writes every file, and only then lets any replace an earlier one.
pub fn write(
    outputs: &Outputs,
    report: &Report,
    shared: &Shared,
    appearance: &Appearance,
    plots: &[(&str, &Path)],
) -> Result<()> {
    if report.results.is_empty() {
        write_verdicts(outputs, report, shared)?;
    } else {
        write_files(outputs, report, shared, appearance, plots)?;
    }
    outputs.commit()
}

/// A note if the font lacks characters that the figures to be drawn contain.
pub fn note_on_font(
    report: &Report,
    shared: &Shared,
    appearance: &Appearance,
    plots: &[(&str, &Path)],
) -> Option<Note> {
    let is_in_reports = shared.report.iter().any(ReportFile::holds_figures);
    let drawn = report
        .figures
        .iter()
        .filter(|figure| is_in_reports || has_own_file(figure, plots));
    let characters = plot::missing_characters(&drawn.collect::<Vec<_>>(), appearance);
    (!characters.is_empty()).then_some(Note::MissingCharacters { characters })
}

fn has_own_file(figure: &Figure, plots: &[(&str, &Path)]) -> bool {
    plots.iter().any(|(name, _)| *name == figure.name)
}

/// For a run that measured nothing, writes every report but a PDF. Earlier plots are kept,
/// as they are better than empty ones.
fn write_verdicts(outputs: &Outputs, report: &Report, shared: &Shared) -> Result<()> {
    for file in &shared.report {
        if matches!(file.kind, Kind::Text(_) | Kind::Html) {
            outputs.write_bytes(&file.path, &file.encode(report, &[])?)?;
        }
    }
    Ok(())
}

fn write_files(
    outputs: &Outputs,
    report: &Report,
    shared: &Shared,
    appearance: &Appearance,
    plots: &[(&str, &Path)],
) -> Result<()> {
    let (folders, files): (Vec<_>, Vec<_>) = plots.iter().partition(is_folder_of_pictures);
    let pictures: Vec<_> = folders
        .iter()
        .flat_map(|&&(name, folder)| picture_files(report, name, folder))
        .collect();
    outputs.claim(pictures.iter().map(|(_, path)| &**path))?;
    for panel in report.figures.iter().flat_map(|figure| &figure.panels) {
        if let Panel::Picture(picture) = panel
            && let Some(photo) = &picture.photo
        {
            outputs.check_input(photo)?;
        }
    }
    for (_, folder) in &folders {
        remove_earlier_pictures(
            outputs,
            folder,
            &pictures.iter().map(|(_, path)| &**path).collect(),
        )?;
    }

    let figure = |name: &str| {
        let found = report
            .figures
            .iter()
            .find(|figure| figure.name == name && !figure.panels.is_empty());
        found.with_context(|| format!("there is nothing to draw for --{name}"))
    };
    let encode_plot = |&&(name, path): &&(&str, &Path)| -> Result<_> {
        let format = PlotFormat::of(path).unwrap_or(PlotFormat::Pdf);
        format.encode(&format.pages(figure(name)?, appearance)?)
    };
    // Limits and labels are meant for the figures that have a file of their own, if any has.
    let look_of = |figure| {
        if plots.is_empty() || has_own_file(figure, plots) {
            appearance.clone()
        } else {
            appearance.for_any_figure()
        }
    };
    let in_reports: Vec<_> = report
        .figures
        .iter()
        .map(|figure| (figure, look_of(figure)))
        .collect();
    let (of_plots, of_reports) = rayon::join(
        || parallel::try_map(&files, encode_plot),
        || parallel::try_map(&shared.report, |file| file.encode(report, &in_reports)),
    );
    let paths = files
        .iter()
        .map(|&&(_, path)| path)
        .chain(shared.report.iter().map(|file| &*file.path));
    for (path, bytes) in paths.zip(of_plots?.into_iter().chain(of_reports?)) {
        outputs.write_bytes(path, &bytes)?;
    }
    parallel::try_map(&pictures, |(panel, path)| {
        outputs.write_bytes(
            path,
            &PlotFormat::Png.encode(&[plot::draw_alone(panel, appearance)?])?,
        )
    })?;
    if let Some(path) = &shared.listings {
        ensure!(
            !report.listings.is_empty(),
            "--listings has nothing to write without an option such as --worst or --explain"
        );
        outputs.write(path, |out| csv::write_listings(report, out))?;
    }
    shared
        .curves
        .iter()
        .try_for_each(|path| outputs.write(path, |out| csv::write_curves(report, out)))
}

/// Removes an earlier run's pictures, which would be mistaken for this one's. Only those that this
/// program is known to have made are removed.
fn remove_earlier_pictures(
    outputs: &Outputs,
    folder: &Path,
    current: &foldhash::HashSet<&Path>,
) -> Result<()> {
    for path in input::files_in(folder)?
        .iter()
        .filter(|path| output::is_numbered_file(path, "png") && !current.contains(path.as_path()))
    {
        ensure!(
            plot::is_own_png(path),
            "{} would be taken for a picture of this run; remove the earlier pictures, or draw \
             into another directory",
            path.display()
        );
        outputs.remove_on_commit(path);
    }
    Ok(())
}

/// A file for each panel of the figure `name`.
fn picture_files<'a>(
    report: &'a Report,
    name: &'a str,
    folder: &'a Path,
) -> impl Iterator<Item = (&'a Panel, PathBuf)> {
    let panels = report
        .figures
        .iter()
        .filter(move |figure| figure.name == name)
        .flat_map(|figure| &figure.panels);
    panels.enumerate().map(move |(index, panel)| {
        let pictured = if let Panel::Picture(picture) = panel {
            &picture.name
        } else {
            name
        };
        (
            panel,
            output::numbered_file(folder, index + 1, pictured, "png"),
        )
    })
}
