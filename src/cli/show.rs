//! Sending a report to standard output, and the remarks on it to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::Format;
use crate::commands::output::Outputs;
use crate::commands::report_file::Kind;
use crate::commands::shared::Shared;
use crate::commands::write::{note_on_font, write};
use crate::report::checks::Check;
use crate::report::{Note, Report, ResultRow, Unit};
use crate::show::plot::Appearance;
use crate::show::table::{self, Terminal};
use crate::support::text::{printable, printable_lines};

pub fn everything(
    outputs: &Outputs,
    report: &mut Report,
    shared: &Shared,
    format: Format,
    appearance: &Appearance,
    plots: &[(&str, &Path)],
) -> Result<()> {
    if let Some(note) = note_on_font(report, shared, appearance, plots) {
        report.add_note(note);
    }
    let has_csv = format == Format::Csv
        || shared
            .report
            .iter()
            .any(|file| matches!(file.kind, Kind::Text(Format::Csv)));
    if has_csv && shared.listings.is_none() && !report.listings.is_empty() {
        let codes: indexmap::IndexSet<_> = report
            .listings
            .iter()
            .map(|listing| listing.code.to_owned())
            .collect();
        report.add_note(Note::ListingsNotInCsv {
            codes: codes.into_iter().collect(),
        });
    }
    let written = write(outputs, report, shared, appearance, plots);
    if written.is_err() && format == Format::Junit {
        return written;
    }
    print(for_standard_output(report, format).as_bytes())?;
    // If standard error is closed, there is nowhere to report that.
    io::stderr()
        .write_all(remarks(report, format).as_bytes())
        .ok();
    written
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

/// Writes to standard output. A broken pipe, as from `head`, is not an error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
