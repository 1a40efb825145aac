//! Markdown for a pull request or a job summary: the verdict first, then the tables.

use super::grid::{Cell, Grid};
use crate::report::Report;
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let mut parts = Vec::new();
    parts.extend(
        report
            .error_messages()
            .iter()
            .map(|error| format!("⚠️ **Not evaluated:** {}\n", escape(error))),
    );
    let has_failures = report.failures().next().is_some();
    parts.extend(
        report
            .verdict()
            .map(|verdict| format!("{} **{verdict}**\n", if has_failures { "❌" } else { "✅" })),
    );
    parts.extend(report.check_grid(false).map(|failures| table(&failures)));
    parts.extend(report.grids().iter().map(table));
    parts.extend(
        report
            .caption
            .iter()
            .map(|caption| format!("{}\n", escape(caption))),
    );
    parts.extend(
        report
            .reading_sentences()
            .iter()
            .map(|sentence| format!("{}\n", escape(sentence))),
    );
    parts.extend(
        report
            .notes
            .iter()
            .map(|note| format!("> **Note:** {}\n", escape(&report.note_message(note)))),
    );
    if let Some(passes) = report.check_grid(true) {
        parts.push(format!(
            "<details><summary>Checks that passed</summary>\n\n{}\n</details>\n",
            table(&passes)
        ));
    }
    parts.join("\n")
}

fn table(grid: &Grid) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = grid.title.as_ref().map_or(String::new(), |title| {
        format!("**{}**\n\n", escape(title.trim()))
    });
    text += &line(grid.header.iter().map(|heading| escape(heading)).collect());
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
    grid.rows
        .iter()
        .for_each(|row| text += &line(row.iter().map(cell).collect()));
    text
}

fn cell(cell: &Cell) -> String {
    let text = if cell.is_best {
        format!("**{}**", escape(&cell.text))
    } else {
        escape(&cell.text)
    };
    format!("{text} {}", cell.detail).trim_end().to_owned()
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
