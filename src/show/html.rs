//! One page with everything, which needs no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;

use super::grid::Grid;
use super::plot::{Scene, svg};
use crate::report::figure::Panel;
use crate::report::{Figure, Report};

/// Each figure comes with a scene for each of its panels.
pub fn render(report: &Report, figures: &[(&Figure, &[Scene])]) -> String {
    let title = format!("Evaluation of {}", report.task);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                @for error in &report.error_messages() { p.failed { "Not evaluated: " (error) } }
                (checks(report))
                h2 { "Results" }
                @for grid in report.overview_grids() { (table(&grid)) }
                @if let Some(caption) = &report.caption { p.caption { (caption) } }
                @for note in &report.notes { p.note { b { "Note: " } (report.note_message(note)) } }
                @for (figure, scenes) in figures {
                    section.figure {
                        h2 { (figure.title) }
                        div.panels { @for (panel, scene) in figure.panels.iter().zip(*scenes) { (picture(panel, scene)) } }
                    }
                }
                (settings(report))
                footer { "Made by evaluate " (env!("CARGO_PKG_VERSION")) }
                div #tip hidden {}
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

fn checks(report: &Report) -> Markup {
    let failures = report.check_grid(false);
    html! {
        @if let Some(verdict) = report.verdict() { p class=(if failures.is_some() { "failed" } else { "passed" }) { (verdict) } }
        @if let Some(failures) = failures { (table(&failures)) }
        @if let Some(passes) = report.check_grid(true) { details { summary { "Checks that passed" } (table(&passes)) } }
    }
}

fn table(grid: &Grid) -> Markup {
    html! {
        @if let Some(title) = &grid.title { h3 { (title) } }
        div.scroll {
            table {
                thead { tr {
                    @for (column, heading) in grid.header.iter().enumerate() {
                        th.number[grid.is_numeric(column)] scope="col" tabindex="0" { (heading) }
                    }
                } }
                tbody {
                    @for row in &grid.rows { tr {
                        @for cell in row {
                            td.number[cell.number.is_some()].best[cell.is_best] data-value=[cell.number] {
                                (cell.text)
                                @if !cell.detail.is_empty() { " " small { (cell.detail) } }
                            }
                        }
                    } }
                }
            }
        }
    }
}

fn picture(panel: &Panel, scene: &Scene) -> Markup {
    let hints = panel.chart().map(|chart| {
        let points = scene.hints.iter().map(|hint| json!([hint.series, svg::short(hint.at.0), svg::short(hint.at.1), hint.values]));
        let names: Vec<_> = chart.series.iter().map(|series| series.label()).collect();
        let systems: Vec<_> = chart.series.iter().map(|series| &series.name).collect();
        json!({"names": names, "systems": systems, "labels": [chart.x.label, chart.y.label, "Threshold"], "points": points.collect::<Vec<_>>()})
    });
    html! { figure data-hints=[hints] { (svg::markup(scene)) } }
}

fn settings(report: &Report) -> Markup {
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
                dt { (report.shown_name(result)) }
                dd { (result.source) }
            }
        }
    }
}
