//! One page with everything, which needs no network. Its first screen has the verdicts, the
//! leaderboard and the main plot, and the details fold away below.

mod figures;
mod operating_point;
mod tables;
mod verdicts;
mod words;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use tables::table;
use verdicts::Tone;

use super::grid::{Grid, Kind};
use super::layout::Layout;
use super::plot::Appearance;
use crate::report::result_row::result_name;
use crate::report::{Figure, Report};
use crate::support::parallel;
use crate::support::text::counted;

const SCRIPTS: [&str; 4] = [
    include_str!("page.js"),
    include_str!("zoom.js"),
    include_str!("readout.js"),
    include_str!("charts.js"),
];

/// Renders the page. Each figure comes with its appearance.
pub fn render(report: &Report, figures: &[(&Figure, Appearance)]) -> Result<String> {
    let layout = Layout::new(report).with_short_names();
    let mut grids = layout.for_web_page();
    let leaderboard = grids
        .first()
        .is_some_and(|grid| matches!(grid.kind, Kind::Systems | Kind::Groups))
        .then(|| tables::best_first(grids.remove(0), report));
    let verdicts = verdicts::of(report, layout);
    let main_plot = figures::main_plot(report, figures)?;
    let sections = parallel::try_map(figures, |(figure, appearance)| {
        figures::panels(report, figure, appearance)
    })?;
    let [first_terms, further_terms] = words::glossary(
        report,
        leaderboard.as_ref(),
        verdicts.iter().map(|(_, sentence)| sentence),
    );
    let of_kinds = |kinds: &[Kind]| html! { @for grid in grids.iter().filter(|grid| kinds.contains(&grid.kind)) { (table(grid)) } };
    let notes: Vec<_> = report
        .shown_notes(true)
        .iter()
        .map(|note| words::with_labels(note, report))
        .collect();
    let title = title(report, layout);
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
                ul.verdicts {
                    @for (tone, sentence) in &verdicts {
                        li.bad[*tone == Tone::Bad].doubtful[*tone == Tone::Doubtful].good[*tone == Tone::Good] { (sentence) }
                    }
                }
                div.lead.wide[leaderboard.as_ref().is_some_and(|grid| grid.header.len() > 6)] {
                    div {
                        @if let Some(grid) = &leaderboard {
                            div.tall[grid.rows.len() > tables::MOST_ROWS_IN_VIEW] { (table(grid)) }
                        }
                        @if let Some(caption) = report.caption() { p.caption { (caption) } }
                        (first_terms)
                    }
                    (main_plot)
                }
                (operating_point::section(report, layout))
                h2 { "Contents" }
                (folded(&counted(notes.len(), "note"), html! { @for note in report.note_messages(&notes) { p.note { (note) } } }))
                (folded("Checks", checks(layout)))
                (folded("Comparisons", tables::comparisons(report, layout)))
                (folded("All metrics", of_kinds(&[Kind::Systems, Kind::Metrics])))
                (folded("Groups", of_kinds(&[Kind::Groups])))
                (folded("Causes of errors", of_kinds(&[Kind::Finding])))
                (folded("Further tables", of_kinds(&[Kind::List])))
                @for ((figure, _), panels) in figures.iter().zip(sections) {
                    (folded(&format!("Figure: {}", figure.title), panels))
                }
                (folded("How to use the plots", figures::help(figures)))
                (folded("Further terms", further_terms))
                (folded("Settings and inputs", settings(report, layout)))
                footer { "Made by evaluate " (env!("CARGO_PKG_VERSION")) }
                div #tip role="status" hidden {}
                script { (PreEscaped(SCRIPTS.concat())) }
            }
        }
    };
    Ok(words::without_absolute_paths(page.into_string(), report) + "\n")
}

fn title(report: &Report, layout: Layout) -> String {
    let names: indexmap::IndexSet<_> = layout
        .systems()
        .into_iter()
        .map(|system| report.view.row_name(system))
        .collect();
    match names.len() {
        1 | 2 => format!("Evaluation of {}", Vec::from_iter(names).join(" and ")),
        count => format!("Evaluation of {}", counted(count, "system")),
    }
}

/// A collapsible section, or nothing if its content is empty.
fn folded(summary: &str, content: Markup) -> Markup {
    html! { @if !content.0.is_empty() { details { summary { (summary) } (content) } } }
}

fn checks(layout: Layout) -> Markup {
    let titled = |title: &str, grid: Option<Grid>| {
        grid.map(|grid| Grid {
            title: Some(title.to_owned()),
            ..grid
        })
    };
    let [changes, further_changes] = layout.changes();
    let grids = [
        titled("Failed", layout.checks(false)),
        changes,
        titled("Further comparisons", further_changes),
        titled("Passed", layout.checks(true)),
    ];
    html! { @for grid in grids.iter().flatten() { (table(grid)) } }
}

fn settings(report: &Report, layout: Layout) -> Markup {
    html! {
        dl {
            @for (name, value) in &report.settings {
                @if let Some(value) = words::setting(value) { dt { (words::setting_name(name)) } dd { (value) } }
            }
            @for result in report.results.iter().filter(|result| result.group.is_none()) {
                dt { (result_name(layout.name(&result.system), report.shown_set(result.set), None)) }
                dd { (result.source) }
            }
        }
        @for sentence in report.reading_sentences() { p { (sentence) } }
    }
}
