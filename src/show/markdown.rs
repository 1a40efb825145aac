//! Markdown for a pull request or a job summary: the verdict first, then the tables.

use super::grid::{Cell, Grid};
use super::layout::Layout;
use crate::report::Report;
use crate::support::text::{counted, printable};

/// GitHub drops a step's summary that is larger than 1 MiB.
const MOST_BYTES: usize = 1_000_000;

pub fn render(report: &Report) -> String {
    let layout = Layout::new(report);
    let (failures, grids, passes) = (
        layout.checks(false),
        layout.for_reading(),
        layout.checks(true),
    );
    let (errors, notes) = (
        report.error_messages(),
        report.shown_notes(!report.has_many_systems()),
    );
    let [changes, further_changes] = layout.changes();
    let page = |most_rows: usize| {
        // The checks that passed and the further tables matter least.
        let few = most_rows / 8;
        let shown_errors = errors.iter().take(most_rows);
        let mut parts: Vec<_> = shown_errors
            .map(|error| format!("⚠️ **Not evaluated:** {}\n", escape(error)))
            .collect();
        parts.extend(more(errors.len(), most_rows, "error"));
        let sign = if report.failures().next().is_some() {
            "❌"
        } else {
            "✅"
        };
        parts.extend(
            report
                .verdict()
                .map(|verdict| format!("{sign} **{verdict}**\n")),
        );
        parts.extend(
            failures
                .iter()
                .chain(&changes)
                .map(|grid| table(grid, most_rows)),
        );
        parts.extend(
            further_changes
                .iter()
                .map(|grid| folded("Further comparisons", &table(grid, few))),
        );
        let start_of_results = parts.len();
        parts.extend(
            grids
                .iter()
                .take(few.max(1))
                .map(|grid| table(grid, most_rows)),
        );
        parts.extend(more(grids.len(), few.max(1), "table"));
        let sentences = report
            .caption()
            .into_iter()
            .chain(report.reading_sentences());
        parts.extend(sentences.map(|sentence| format!("{}\n", escape(&sentence))));
        // Beside a baseline, the changes are what a reviewer came for.
        if changes.is_some() {
            let results = parts.split_off(start_of_results).join("\n");
            parts.push(folded("All results", &results));
        }
        parts.extend(
            report
                .note_messages(&notes)
                .iter()
                .map(|note| format!("> **Note:** {}\n", escape(note))),
        );
        parts.extend(
            passes
                .iter()
                .map(|grid| folded("Checks that passed", &table(grid, few))),
        );
        parts.join("\n")
    };
    let mut most_rows = 1 << 17;
    loop {
        let text = page(most_rows);
        if text.len() <= MOST_BYTES || most_rows == 0 {
            return text;
        }
        most_rows /= 2;
    }
}

fn folded(summary: &str, content: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{content}\n</details>\n")
}

fn more(count: usize, shown: usize, noun: &str) -> Option<String> {
    let rest = count.checked_sub(shown).filter(|&rest| rest > 0)?;
    Some(format!(
        "The JSON report has {}.\n",
        counted(rest, &format!("more {noun}"))
    ))
}

fn table(grid: &Grid, most_rows: usize) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = match &grid.title {
        Some(sentence) if grid.rows.is_empty() => return format!("{}\n", escape(sentence)),
        Some(title) => format!("**{}**\n\n", escape(title.trim())),
        None => String::new(),
    };
    text += &line(
        grid.header
            .iter()
            .map(|heading| escape(&heading.on_one_line()))
            .collect(),
    );
    text += &line(
        (0..grid.header.len())
            .map(|column| {
                if grid.is_numeric(column) {
                    "---:"
                } else {
                    ":---"
                }
                .to_owned()
            })
            .collect(),
    );
    for row in grid.rows.iter().take(most_rows) {
        text += &line(row.iter().map(cell).collect());
    }
    text.extend(more(grid.rows.len(), most_rows, "row").map(|more| format!("\n{more}")));
    text
}

fn cell(cell: &Cell) -> String {
    let text = if cell.is_best {
        format!("**{}**", escape(&cell.text))
    } else {
        escape(&cell.text)
    };
    format!("{text} {}", cell.detail()).trim_end().to_owned()
}

fn escape(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => format!("\\{character}"),
        _ => character.to_string(),
    };
    printable(text).chars().map(escaped).collect()
}
