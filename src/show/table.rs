//! Aligned tables for the terminal.

use std::ops::Range;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::grid::{Cell, Grid, Kind};
use super::layout::Layout;
use crate::report::Report;
use crate::support::text::printable;

/// A longer cell pushes the rest of its own row aside, so that it does not widen every other.
const WIDEST_ALIGNED: usize = 200;
const WIDEST_SENTENCE: usize = 100;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GAP: &str = "   ";

#[derive(Clone, Copy, Default)]
pub struct Terminal {
    /// Whether headings and best values are bold, and details dim.
    pub is_styled: bool,
    /// The terminal's width. A wider table gets short names, and is then split into several.
    pub width: Option<usize>,
}

pub fn render(report: &Report, terminal: Terminal) -> String {
    let (layout, room) = (Layout::new(report), terminal.width.unwrap_or(usize::MAX));
    let grids_of = |layout: Layout| {
        let [changes, _] = layout.changes();
        [layout.for_reading(), Vec::from_iter(changes)].concat()
    };
    let mut grids = grids_of(layout);
    if grids
        .iter()
        .any(|grid| total_width(&columns_for(&[grid])) > room)
    {
        grids = grids_of(layout.with_short_names());
        grids.iter_mut().for_each(|grid| cut_long_texts(grid, room));
    }
    let mut parts = Vec::new();
    for grid in &grids {
        // A finding's sentence is wrapped, and printed once above all its blocks.
        let mut sentence = grid
            .title
            .as_ref()
            .filter(|_| grid.kind == Kind::Finding)
            .map(|title| wrapped(&printable(title), room.min(WIDEST_SENTENCE)) + "\n");
        if grid.rows.is_empty() {
            parts.extend(sentence);
            continue;
        }
        // Tables with the same columns line up with each other.
        let is_alike =
            |other: &&Grid| other.title == grid.title && other.header[1..] == grid.header[1..];
        let columns = columns_for(&grids.iter().filter(is_alike).collect::<Vec<_>>());
        for shown in blocks(grid, &columns, room) {
            let block = ColumnGroup {
                grid,
                columns: (0..key_columns(grid))
                    .chain(shown)
                    .map(|index| (index, columns[index]))
                    .collect(),
                is_styled: terminal.is_styled,
            };
            parts.push(sentence.take().unwrap_or_default() + &block.render());
        }
    }
    if !grids.is_empty() {
        let caption = report
            .caption()
            .map(|caption| printable(&caption).replace(". ", ".\n"));
        let readings = report.reading_sentences();
        let lines = caption
            .into_iter()
            .chain(readings.iter().map(|sentence| printable(sentence)));
        parts.push(lines.map(|line| wrapped(&line, room) + "\n").collect());
    }
    parts.join("\n")
}

fn wrapped(text: &str, room: usize) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(room).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

#[derive(Clone, Copy)]
struct ColumnWidths {
    is_numeric: bool,
    text: usize,
    detail: usize,
}

impl ColumnWidths {
    fn width(self) -> usize {
        self.text + self.detail
    }
}

fn total_width(columns: &[ColumnWidths]) -> usize {
    columns
        .iter()
        .map(|column| column.width() + GAP.len())
        .sum::<usize>()
        - GAP.len()
}

fn columns_for(grids: &[&Grid]) -> Vec<ColumnWidths> {
    let fitting = |column: usize| {
        let cells = || {
            grids
                .iter()
                .flat_map(|grid| &grid.rows)
                .map(|row| &row[column])
        };
        let headings = grids
            .iter()
            .flat_map(|grid| [&grid.header[column].over, &grid.header[column].text]);
        let heading = headings
            .map(|text| printable(text).width())
            .max()
            .unwrap_or(0);
        let details = cells()
            .map(Cell::detail)
            .filter(|detail| !detail.is_empty());
        let detail = details.map(|detail| 1 + detail.width()).max().unwrap_or(0);
        // A long heading may extend over the details.
        let texts = cells().map(|cell| printable(&cell.text).width());
        ColumnWidths {
            is_numeric: grids.iter().any(|grid| grid.is_numeric(column)),
            text: texts
                .filter(|&width| width <= WIDEST_ALIGNED)
                .fold(heading.saturating_sub(detail), usize::max),
            detail,
        }
    };
    (0..grids[0].header.len()).map(fitting).collect()
}

/// Truncates texts so that the columns that name a row fit beside any one other column. A name
/// keeps its end, which is where paths differ.
fn cut_long_texts(grid: &mut Grid, room: usize) {
    let keys = key_columns(grid);
    let most = (room.saturating_sub(keys * GAP.len()) / (keys + 1)).max(8);
    let columns = columns_for(&[grid]);
    if columns[keys..]
        .iter()
        .all(|&other| total_width(&[&columns[..keys], &[other]].concat()) <= room)
    {
        return;
    }
    let cut = |text: &mut String| {
        if text.width() > most {
            let starts = text.char_indices().rev().map(|(start, _)| start);
            let start = starts
                .take_while(|&start| text[start..].width() < most)
                .last();
            *text = format!("…{}", &text[start.unwrap_or(text.len())..]);
        }
    };
    grid.header
        .iter_mut()
        .flat_map(|heading| [&mut heading.over, &mut heading.text])
        .for_each(cut);
    for cell in grid.rows.iter_mut().flatten() {
        if cell.number.is_none() {
            cut(&mut cell.text);
        }
        if cell.text.width() + cell.detail().width() >= most {
            cell.counts = None;
        }
    }
}

/// How many columns name a row.
fn key_columns(grid: &Grid) -> usize {
    if grid.kind == Kind::Comparison { 2 } else { 1 }
}

/// Splits the columns into blocks that fit `room`, each of which repeats the columns that name a
/// row. Columns under one upper heading stay together if possible.
fn blocks(grid: &Grid, columns: &[ColumnWidths], room: usize) -> Vec<Range<usize>> {
    let fits = |range: Range<usize>| {
        total_width(&[&columns[..key_columns(grid)], &columns[range]].concat()) <= room
    };
    let (mut blocks, mut start) = (Vec::new(), key_columns(grid));
    while start < columns.len() || blocks.is_empty() {
        let ends = (start + 1..=columns.len()).take_while(|&end| fits(start..end));
        let most = if room == usize::MAX {
            columns.len()
        } else {
            ends.last().unwrap_or(columns.len().min(start + 1))
        };
        let ends_a_span = |&end: &usize| {
            end == columns.len() || grid.header[end].over != grid.header[end - 1].over
        };
        let end = (start + 1..=most).rfind(ends_a_span).unwrap_or(most);
        blocks.push(start..end);
        start = end;
    }
    blocks
}

/// Some columns of a grid, each with its place in it.
struct ColumnGroup<'a> {
    grid: &'a Grid,
    columns: Vec<(usize, ColumnWidths)>,
    is_styled: bool,
}

impl ColumnGroup<'_> {
    fn render(&self) -> String {
        let (grid, header) = (self.grid, &self.grid.header);
        let mut text = grid
            .title
            .as_ref()
            .filter(|_| grid.kind != Kind::Finding)
            .map_or(String::new(), |title| {
                self.style(&printable(title), BOLD) + "\n"
            });
        if !grid.spans().is_empty() {
            let spans = self
                .columns
                .chunk_by(|(a, _), (b, _)| header[*a].over == header[*b].over);
            let span = |run: &[(usize, ColumnWidths)]| {
                let over = printable(&header[run[0].0].over);
                let width = total_width(&run.iter().map(|(_, column)| *column).collect::<Vec<_>>());
                self.style(&over, BOLD) + &" ".repeat(width.saturating_sub(over.width()))
            };
            text += spans.map(span).collect::<Vec<_>>().join(GAP).trim_end();
            text += "\n";
        }
        text += &self.line(|column| (&header[column].text, String::new(), true));
        let rules: Vec<_> = self
            .columns
            .iter()
            .map(|(_, column)| "─".repeat(column.width()))
            .collect();
        text += &(self.style(&rules.join(GAP), DIM) + "\n");
        for row in &grid.rows {
            text +=
                &self.line(|column| (&row[column].text, row[column].detail(), row[column].is_best));
        }
        text
    }

    /// `cell` gives a column's text, its detail, and whether it is bold.
    fn line<'a>(&self, cell: impl Fn(usize) -> (&'a String, String, bool)) -> String {
        let cell = |&(index, column): &(usize, ColumnWidths)| {
            let (text, detail, is_bold) = cell(index);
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
        let cells: Vec<_> = self.columns.iter().map(cell).collect();
        cells.join(GAP).trim_end().to_owned() + "\n"
    }

    fn style(&self, text: &str, style: Style) -> String {
        if self.is_styled && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }
}
