//! Aligned tables for the terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::grid::Grid;
use crate::report::Report;
use crate::text::printable;

/// A longer cell pushes the rest of its own row aside, so that it does not widen every other.
const WIDEST_ALIGNED: usize = 200;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GAP: &str = "   ";

/// With `styled`, headings and best values are bold and details are dim.
pub fn render(report: &Report, styled: bool) -> String {
    let grids = report.grids();
    let layout = |grid: &Grid| {
        // Tables with the same columns line up with each other.
        let alike: Vec<_> = grids
            .iter()
            .filter(|other| other.title == grid.title && other.header[1..] == grid.header[1..])
            .collect();
        Layout {
            columns: (0..grid.header.len())
                .map(|column| Column::fitting(&alike, column))
                .collect(),
            styled,
        }
    };
    let mut parts: Vec<_> = grids.iter().map(|grid| layout(grid).render(grid)).collect();
    if !grids.is_empty() {
        let captions = report
            .caption
            .iter()
            .map(|caption| printable(caption).replace(". ", ".\n"));
        let readings = report.reading_sentences();
        let lines = captions.chain(readings.iter().map(|sentence| printable(sentence)));
        parts.push(lines.map(|line| line + "\n").collect());
    }
    parts.join("\n")
}

struct Column {
    is_numeric: bool,
    text: usize,
    detail: usize,
}

impl Column {
    fn fitting(grids: &[&Grid], column: usize) -> Self {
        let cells = || {
            grids
                .iter()
                .flat_map(|grid| &grid.rows)
                .map(|row| &row[column])
        };
        let heading = grids
            .iter()
            .map(|grid| printable(&grid.header[column]).width())
            .max()
            .unwrap_or(0);
        let detail = cells()
            .filter(|cell| !cell.detail.is_empty())
            .map(|cell| 1 + cell.detail.width())
            .max()
            .unwrap_or(0);
        // A long heading runs on above the details.
        let text = cells()
            .map(|cell| printable(&cell.text).width())
            .filter(|&width| width <= WIDEST_ALIGNED)
            .fold(heading.saturating_sub(detail), usize::max);
        Self {
            is_numeric: grids.iter().any(|grid| grid.is_numeric(column)),
            text,
            detail,
        }
    }
}

struct Layout {
    columns: Vec<Column>,
    styled: bool,
}

impl Layout {
    fn render(&self, grid: &Grid) -> String {
        let mut text = grid.title.as_ref().map_or(String::new(), |title| {
            self.style(&printable(title), BOLD) + "\n"
        });
        text += &self.line(grid.header.iter().map(|heading| (&**heading, "", true)));
        let rules: Vec<_> = self
            .columns
            .iter()
            .map(|column| "─".repeat(column.text + column.detail))
            .collect();
        text += &(self.style(&rules.join(GAP), DIM) + "\n");
        for row in &grid.rows {
            text += &self.line(
                row.iter()
                    .map(|cell| (&*cell.text, &*cell.detail, cell.is_best)),
            );
        }
        text
    }

    fn line<'a>(&self, cells: impl Iterator<Item = (&'a str, &'a str, bool)>) -> String {
        let cell = |((text, detail, is_bold), column): ((&str, &str, bool), &Column)| {
            let text = printable(text);
            let (padding, overrun) = (
                " ".repeat(column.text.saturating_sub(text.width())),
                text.width().saturating_sub(column.text),
            );
            let text = if is_bold {
                self.style(&text, BOLD)
            } else {
                text
            };
            let detail = if detail.is_empty() {
                String::new()
            } else {
                format!(" {detail}")
            };
            let after = self.style(&detail, DIM)
                + &" ".repeat(column.detail.saturating_sub(detail.width() + overrun));
            if column.is_numeric {
                padding + &text + &after
            } else {
                text + &padding + &after
            }
        };
        cells
            .zip(&self.columns)
            .map(cell)
            .collect::<Vec<_>>()
            .join(GAP)
            .trim_end()
            .to_owned()
            + "\n"
    }

    fn style(&self, text: &str, style: Style) -> String {
        if self.styled && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }
}
