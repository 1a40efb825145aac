//! The plots of the page.

use anyhow::Result;
use maud::{Markup, html};

use crate::report::figure::{Chart, Panel};
use crate::report::{Digits, Figure, Report};
use crate::show::plot::{self, Appearance, hints, svg};
use crate::support::parallel;

/// The first of these figures that a report has is its main one.
const MAIN_FIGURES: [&str; 7] = ["det", "fnir-plot", "cmc", "pr", "roc", "ced", "plot"];

/// Draws the main figure's panel for the last set, with every system and no groups.
pub fn main_plot(report: &Report, figures: &[(&Figure, Appearance)]) -> Result<Markup> {
    // FDDB's results are published as a ROC.
    let is_fddb = report
        .settings
        .get("protocol")
        .is_some_and(|protocol| protocol == "fddb");
    let names = is_fddb.then_some("roc").into_iter().chain(MAIN_FIGURES);
    let Some((figure, appearance)) = names
        .into_iter()
        .find_map(|name| figures.iter().find(|(figure, _)| figure.name == name))
    else {
        return Ok(html! {});
    };
    let set = figure.charts().last().and_then(|chart| chart.set);
    let charts: Vec<_> = figure.charts().filter(|chart| chart.set == set).collect();
    let Some(mut chart) = charts.first().map(|&first| first.clone()) else {
        return Ok(html! {});
    };
    if chart.owner.is_some()
        && chart.series.iter().any(|series| series.group.is_some())
        && report.view.places.is_empty()
    {
        let wholes = charts
            .iter()
            .flat_map(|chart| &chart.series)
            .filter(|series| series.group.is_none());
        chart.series = wholes.cloned().collect();
        chart.owner = None;
        for (style, series) in chart.series.iter_mut().enumerate() {
            (series.style, series.shown_name) = (style, Some(series.system.clone()));
        }
    }
    chart.series.retain(|series| series.group.is_none());
    draw(report, figure.name, &chart, &appearance.for_web_page())
}

pub fn panels(report: &Report, figure: &Figure, appearance: &Appearance) -> Result<Markup> {
    let appearance = &appearance.for_web_page();
    let panels = parallel::try_map(&figure.panels, |panel| match panel {
        Panel::Chart(chart) => draw(report, figure.name, chart, appearance),
        Panel::Picture(picture) => {
            let scene = plot::picture::draw(picture, appearance)?;
            Ok(
                html! { figure data-name=(figure.name) data-file=(file_name(figure.name, &picture.name)) aria-label=(picture.title) { div.view { (svg::markup(&scene)) } } },
            )
        }
    })?;
    Ok(html! { @if !panels.is_empty() { div.panels { @for panel in panels { (panel) } } } })
}

fn draw(report: &Report, name: &str, chart: &Chart, appearance: &Appearance) -> Result<Markup> {
    let views = hints::views(chart, appearance, Digits::usual(report.view.digits))?;
    Ok(html! {
        figure data-name=(name) data-file=(file_name(name, &chart.full_title())) aria-label=(chart.full_title()) {
            @for (number, (scene, hints)) in views.iter().enumerate() {
                div.view data-hints=(hints) hidden[number > 0] { (svg::markup(scene)) }
            }
        }
    })
}

/// The file name of a saved panel. It keeps only the letters and digits of the title, so it cannot
/// point into a folder.
fn file_name(figure: &str, title: &str) -> String {
    let title = title.to_lowercase();
    let words = title
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty() && *word != figure);
    std::iter::once(figure)
        .chain(words)
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(80)
        .collect()
}

pub fn help(figures: &[(&Figure, Appearance)]) -> Markup {
    html! {
        @if figures.iter().any(|(figure, _)| figure.charts().next().is_some()) {
            p {
                "Point at a curve or tap it for its values, and press a legend entry to hide it. Zoom with the buttons, "
                "a double click, a pinch or Ctrl and the wheel, and then drag. Where a plot shows only a part of its curves, "
                "zoom out to see the rest."
            }
            p {
                "With a plot in focus, ← and → follow a curve, ↑ and ↓ change it, and Enter goes to the next point that a table has. "
                "+, − and 0 zoom, and Shift and an arrow move."
            }
        }
    }
}
