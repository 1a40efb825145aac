//! Sending a report where the user asked: files, standard output, and standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::output::{self, Outputs};
use crate::cli::report_file::{Kind, ReportFile};
use crate::cli::shared::Shared;
use crate::report::checks::Check;
use crate::report::figure::Panel;
use crate::report::{Figure, Note, Report, ResultRow, Unit};
use crate::show::csv;
use crate::show::plot::{self, Look};
use crate::show::table::{self, Terminal};
use crate::support::parallel;
use crate::support::text::{printable, printable_lines};
use crate::{Format, PlotFormat, input};

/// Only `--draw` takes a folder.
pub fn is_folder_of_pictures(&&(name, path): &&(&str, &Path)) -> bool {
    name == "draw" && PlotFormat::of(path).is_err()
}

/// Writes every file, and only then lets any replace an earlier one.
pub fn write(
    outputs: &Outputs,
    report: &Report,
    shared: &Shared,
    look: &Look,
    plots: &[(&str, &Path)],
) -> Result<()> {
    if report.results.is_empty() {
        write_verdicts(outputs, report, shared)?;
    } else {
        write_files(outputs, report, shared, look, plots)?;
    }
    outputs.commit()
}

/// The note for characters of the figures to be drawn that the font lacks.
pub fn note_on_font(
    report: &Report,
    shared: &Shared,
    look: &Look,
    plots: &[(&str, &Path)],
) -> Option<Note> {
    let is_in_reports = shared.report.iter().any(ReportFile::holds_figures);
    let drawn = report
        .figures
        .iter()
        .filter(|figure| is_in_reports || has_own_file(figure, plots));
    let characters = plot::missing_characters(&drawn.collect::<Vec<_>>(), look);
    (!characters.is_empty()).then_some(Note::MissingCharacters { characters })
}

pub fn everything(
    outputs: &Outputs,
    report: &mut Report,
    shared: &Shared,
    look: &Look,
    plots: &[(&str, &Path)],
) -> Result<()> {
    if let Some(note) = note_on_font(report, shared, look, plots) {
        report.add_note(note);
    }
    let written = write(outputs, report, shared, look, plots);
    if written.is_err() && shared.format == Format::Junit {
        return written;
    }
    print(for_standard_output(report, shared.format).as_bytes())?;
    // With standard error closed, nobody is left to tell.
    io::stderr()
        .write_all(remarks(report, shared.format).as_bytes())
        .ok();
    written
}

fn has_own_file(figure: &Figure, plots: &[(&str, &Path)]) -> bool {
    plots.iter().any(|(name, _)| *name == figure.name)
}

fn for_standard_output(report: &Report, format: Format) -> String {
    if format != Format::Table {
        return report.render(format);
    }
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let given = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured = || Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into());
    let terminal = Terminal {
        is_styled: io::stdout().is_terminal() && !is_plain,
        width: given.or_else(measured).filter(|&width| width > 0),
    };
    table::render(report, terminal)
}

/// With nothing measured, earlier plots are better than empty ones. The reports that give a verdict
/// are still written.
fn write_verdicts(outputs: &Outputs, report: &Report, shared: &Shared) -> Result<()> {
    for file in &shared.report {
        if matches!(
            file.kind,
            Kind::Text(Format::Junit | Format::Markdown) | Kind::Html
        ) || !shared.wants_all_figures()
        {
            outputs.write_bytes(&file.path, &file.encode(report, &[])?)?;
        }
    }
    Ok(())
}

fn write_files(
    outputs: &Outputs,
    report: &Report,
    shared: &Shared,
    look: &Look,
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
        format.encode(&format.pages(figure(name)?, look)?)
    };
    // Limits and labels are meant for the figures that have a file of their own, if any has.
    let look_of = |figure| {
        if plots.is_empty() || has_own_file(figure, plots) {
            look.clone()
        } else {
            look.for_any_figure()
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
            &PlotFormat::Png.encode(&[plot::draw_alone(panel, look)?])?,
        )
    })?;
    shared
        .curves
        .iter()
        .try_for_each(|path| outputs.write(path, |out| csv::write_curves(report, out)))
}

/// Pictures of an earlier run would be taken for this one's. Only those that we are known to have
/// made are removed.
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

fn remarks(report: &Report, format: Format) -> String {
    let mut lines = Vec::new();
    if !format.holds_readings() {
        lines.extend(
            report
                .reading_sentences()
                .iter()
                .map(|sentence| printable(sentence)),
        );
    }
    if format == Format::Facereclib {
        if report.render(format).is_empty() {
            lines.push(
                "note: this format has lines only for --criterion, --mindcf, --cllr and --rr"
                    .to_owned(),
            );
        }
        let failing = report
            .results
            .iter()
            .filter(|result| result.failure_share > 0.0 && result.group.is_none());
        let share = |result: &ResultRow| Unit::Rate.show(result.failure_share);
        lines.extend(failing.map(|result| {
            printable(&format!(
                "note: {} of a class of {} failed, and are left out",
                share(result),
                result.name()
            ))
        }));
    }
    let notes = report.note_messages(&report.notes_for(format));
    lines.extend(
        notes
            .iter()
            .map(|note| format!("note: {}", printable(note))),
    );
    // The table has the comparisons that matter most, and the verdict counts the rest.
    let [shown, _] = report.changes();
    let is_told = |check: &&Check| {
        format != Format::Table
            || check.before.is_none()
            || shown.iter().any(|other| std::ptr::eq(*other, *check))
    };
    lines.extend(
        report
            .failures()
            .filter(is_told)
            .map(|check| printable(&format!("FAILED {}: {}", check.whose(), check.finding))),
    );
    lines.extend(report.verdict());
    lines.extend(
        report
            .error_messages()
            .iter()
            .map(|error| format!("error: {}", printable_lines(error))),
    );
    lines.into_iter().map(|line| line + "\n").collect()
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
