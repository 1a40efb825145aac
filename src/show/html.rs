//! One page with everything, which needs no network.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::figure::Panel;
use crate::report::result_row::result_name;
use crate::report::{Figure, Report};
use crate::show::grid::{Cell, Grid, Kind};
use crate::show::layout::Layout;
use crate::show::plot::{self, Look, hints, svg};
use crate::support::parallel;
use crate::support::text::{counted, first_few, shift_point};

const SCRIPTS: [&str; 4] = [
    include_str!("page/tables.js"),
    include_str!("page/zoom.js"),
    include_str!("page/readout.js"),
    include_str!("page/charts.js"),
];

/// Each figure comes with its look.
pub fn render(report: &Report, figures: &[(&Figure, Look)]) -> Result<String> {
    let title = format!("Evaluation of {}", report.task);
    let layout = Layout::new(report).with_short_names();
    let (comparisons, grids): (Vec<_>, Vec<_>) = layout
        .for_web_page()
        .into_iter()
        .partition(|grid| grid.kind == Kind::Comparison);
    let sections = parallel::try_map(figures, |(figure, look)| {
        section(figure, &look.for_web_page())
    })?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page/page.css"))) }
            }
            body {
                h1 { (title) }
                @for error in &report.error_messages() { p.failed { "Not evaluated: " (error) } }
                (checks(report, layout))
                @for grid in &comparisons { p.verdict { (summary(grid)) } }
                @for grid in &comparisons { (table(grid, report)) }
                h2 { "Results" }
                @if let Some(caption) = report.caption() { p.caption { (caption) } }
                @for grid in &grids { (table(grid, report)) }
                @for note in report.note_messages(&report.shown_notes(true)) { p.note { b { "Note: " } (note) } }
                @if figures.iter().any(|(figure, _)| figure.charts().next().is_some()) {
                    h2 { "Figures" }
                    p.caption.help {
                        "Point at a curve or tap it for its values, and click a legend entry to hide it. Zoom with "
                        "the buttons, a double click, a pinch or Ctrl and the wheel, and then drag. With a plot in "
                        "focus, ← and → follow a curve, ↑ and ↓ change it, +, − and 0 zoom, and Shift and an arrow move."
                    }
                }
                @for section in sections { (section) }
                (settings(report, layout))
                footer { "Made by evaluate " (env!("CARGO_PKG_VERSION")) }
                div #tip role="status" hidden {}
                script { (PreEscaped(SCRIPTS.concat())) }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn checks(report: &Report, layout: Layout) -> Markup {
    let (failures, [changes, further_changes]) = (layout.checks(false), layout.changes());
    html! {
        @if let Some(verdict) = report.verdict() { p class=(if report.failures().next().is_some() { "failed" } else { "passed" }) { (verdict) } }
        @for grid in failures.iter().chain(&changes) { (table(grid, report)) }
        @if let Some(grid) = further_changes { details { summary { "Further comparisons" } (table(&grid, report)) } }
        @if let Some(passes) = layout.checks(true) { details { summary { "Checks that passed" } (table(&passes, report)) } }
    }
}

/// A comparison in a few words. Its first column is the system, and its last the verdict.
fn summary(comparison: &Grid) -> String {
    let of_system = |rows: &[Vec<Cell>]| {
        let count = |verdict: &str| {
            rows.iter()
                .filter(|row| row[row.len() - 1].text.starts_with(verdict))
                .count()
        };
        let (name, all) = (&rows[0][0].text, counted(rows.len(), "metric"));
        match (count("better"), count("worse")) {
            (0, 0) => format!("{name} is not clearly different"),
            (better, 0) => format!("{name} is better in {better} of {all}"),
            (0, worse) => format!("{name} is worse in {worse} of {all}"),
            (better, worse) => {
                format!("{name} is better in {better} and worse in {worse} of {all}")
            }
        }
    };
    let systems = || comparison.rows.chunk_by(|a, b| a[0].text == b[0].text);
    let title = comparison.title.as_deref().unwrap_or_default();
    format!(
        "{title}: {}.",
        first_few(systems().map(of_system), systems().count())
    )
}

/// What the marks in a table mean.
fn explanation(grid: &Grid, report: &Report) -> String {
    let level = report.settings.get("ci").and_then(|level| level.as_f64());
    let level = shift_point(level.unwrap_or(0.95), 2);
    let mut sentences = Vec::new();
    if grid.kind == Kind::Comparison {
        sentences.push(format!(
            "Each verdict is a test of significance: it is “better” or “worse” only if the \
             {level}% confidence interval of the difference, from Low to High, leaves out 0."
        ));
    }
    if grid.has_cell(|cell| cell.is_best) {
        sentences.push(
            "Bold marks the best value, whether or not the difference is significant.".to_owned(),
        );
    }
    if grid.has_cell(|cell| cell.interval.is_some()) {
        sentences.push(format!(
            "Square brackets hold {level}% confidence intervals."
        ));
    }
    if grid.has_cell(|cell| cell.counts.is_some()) {
        sentences.push("Round brackets hold the counts behind a rate.".to_owned());
    }
    sentences.join(" ")
}

fn table(grid: &Grid, report: &Report) -> Markup {
    let (spans, explanation) = (grid.spans(), explanation(grid, report));
    if grid.rows.is_empty() {
        return html! { p { (grid.title.as_deref().unwrap_or_default()) } };
    }
    let is_sortable = grid.kind != Kind::Metrics && grid.rows.len() > 1;
    html! {
        @if let Some(title) = &grid.title {
            @if grid.kind == Kind::Finding { p { b { (title) } } } @else { h3 { (title) } }
        }
        div.scroll {
            table {
                thead {
                    @if !spans.is_empty() {
                        tr.spans { @for (over, count) in spans { th colspan=(count) scope="colgroup" { (over) } } }
                    }
                    tr {
                        @for (column, heading) in grid.header.iter().enumerate() {
                            th.number[grid.is_numeric(column)] scope="col" {
                                @if is_sortable { button type="button" { (heading.text) } } @else { (heading.text) }
                            }
                        }
                    }
                }
                tbody {
                    @for row in &grid.rows { tr {
                        @for cell in row {
                            td.number[cell.number.is_some()].best[cell.is_best] data-value=[cell.number] {
                                (cell.text)
                                @for detail in cell.interval.iter().chain(&cell.counts) { " " small { (detail) } }
                            }
                        }
                    } }
                }
            }
        }
        @if !explanation.is_empty() { p.caption { (explanation) } }
    }
}

fn section(figure: &Figure, look: &Look) -> Result<Markup> {
    let draw = |panel: &Panel| -> Result<_> {
        match panel {
            Panel::Chart(chart) => {
                let (scene, hints) = hints::draw(chart, look)?;
                Ok(
                    html! { figure data-name=(figure.name) data-hints=(hints) aria-label=(chart.full_title()) { (svg::markup(&scene)) } },
                )
            }
            Panel::Picture(picture) => {
                let scene = plot::picture::draw(picture, look)?;
                Ok(
                    html! { figure data-name=(figure.name) aria-label=(picture.title) { (svg::markup(&scene)) } },
                )
            }
        }
    };
    let panels = parallel::try_map(&figure.panels, draw)?;
    Ok(html! {
        section.figure {
            h3 { (figure.title) }
            div.panels { @for panel in panels { (panel) } }
        }
    })
}

fn settings(report: &Report, layout: Layout) -> Markup {
    html! {
        h2 { "Settings" }
        dl {
            @for (name, value) in &report.settings {
                dt { (name) }
                dd { (value.as_str().map_or_else(|| value.to_string(), str::to_owned)) }
            }
        }
        h2 { "Inputs" }
        @for sentence in report.reading_sentences() { p { (sentence) } }
        dl {
            @for result in report.results.iter().filter(|result| result.group.is_none()) {
                dt { (result_name(layout.name(&result.system), report.shown_set(result.set), None)) }
                dd { (result.source) }
            }
        }
    }
}
