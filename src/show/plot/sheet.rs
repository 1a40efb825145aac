//! All the panels of a figure on one page, where they share their legend and the label of their y
//! axis.

use anyhow::Result;
use indexmap::IndexMap;

use super::canvas::record;
use super::chart::Arranged;
use super::frame::{LINE, MARGIN, Page};
use super::geometry::Rect;
use super::legend::{Legend, LegendEntry};
use super::{Appearance, PageSize, Scene, picture};
use crate::report::Figure;
use crate::report::figure::{Chart, Panel};
use crate::show::plot::legend_position::LegendPosition;
use crate::support::parallel;
pub fn draw(figure: &Figure, appearance: &Appearance) -> Result<Scene> {
    let count = figure.panels.len();
    let columns = columns_for(count, appearance.page());
    let (across, down) = (columns as f64, count.div_ceil(columns) as f64);
    let appearance = &appearance.for_rows(count.div_ceil(columns));
    let charts: Vec<_> = figure.charts().collect();
    let shares_label = charts.len() == count
        && appearance.options.ylabel.as_deref() != Some("")
        && charts
            .iter()
            .all(|chart| chart.y.label == charts[0].y.label);
    let mut unlabelled = appearance.clone();
    unlabelled.options.ylabel = Some(String::new());

    // Gives a panel's appearance and page, leaving `legend_height` for a legend below all panels.
    let place = |number: usize, legend_height: f64| {
        let (is_first, label) = (
            number.is_multiple_of(columns),
            if shares_label {
                LINE * appearance.scale()
            } else {
                0.0
            },
        );
        let width = |page: f64| (page - label) / across + if is_first { label } else { 0.0 };
        let size = appearance
            .page()
            .map(|PageSize(page, height)| (width(page), (height - legend_height) / down));
        (
            if shares_label && !is_first {
                &unlabelled
            } else {
                appearance
            },
            Page::new(size, count > 1),
        )
    };
    let with_legends: Vec<_> = charts
        .iter()
        .filter(|chart| !chart.series.is_empty())
        .collect();
    let entries_of = |chart: &Chart| {
        Vec::from_iter(
            chart
                .series
                .iter()
                .map(|series| (series.label(), series.style)),
        )
    };
    let shares_legend = with_legends.len() > 1
        && with_legends
            .iter()
            .all(|chart| entries_of(chart) == entries_of(with_legends[0]));
    let mut below = None;
    if shares_legend {
        let arranged = parallel::try_map(&with_legends, |chart| {
            Arranged::new(chart, appearance, place(0, 0.0).1)
        })?;
        let entries: IndexMap<_, _> = arranged
            .iter()
            .flat_map(|panel| &panel.entries)
            .map(|entry| (&entry.text, entry.clone()))
            .collect();
        if !arranged[0].has_legend_inside() || entries.len() > arranged[0].entries.len() {
            below = Some(entries.into_values().collect::<Vec<_>>());
        }
    }
    // Panels side by side have frames of one height only if all their legends are inside, or none
    // is.
    let mut sends_legends_below = false;
    if !shares_legend && with_legends.len() > 1 {
        let is_inside = parallel::try_map(&with_legends, |chart| {
            Arranged::new(chart, appearance, place(0, 0.0).1).map(|panel| panel.has_legend_inside())
        })?;
        sends_legends_below = is_inside.contains(&false);
    }
    let strip = |width: f64| {
        below
            .clone()
            .map(|entries| legend_strip(entries, appearance, width))
            .transpose()
    };
    let legend_height = appearance
        .page()
        .map_or(Ok(None), |PageSize(width, _)| strip(width))?
        .map_or(0.0, |strip| strip.height);

    let panels = parallel::try_map(figure.panels.iter().enumerate(), |(number, panel)| {
        let (appearance, page) = place(number, legend_height);
        let mut appearance = appearance.clone();
        if sends_legends_below {
            appearance.options.legend_position = Some(LegendPosition::Below);
        }
        let appearance = &appearance;
        draw_panel(
            panel,
            appearance,
            Page {
                has_legend: !shares_legend || (number == 0 && below.is_none()),
                ..page
            },
        )
    })?;
    let panels = Scene::tiled(&panels, columns);
    Ok(match strip(panels.width)? {
        Some(strip) => Scene::tiled(&[panels, strip], 1),
        None => panels,
    })
}

pub fn draw_panel(panel: &Panel, appearance: &Appearance, page: Page) -> Result<Scene> {
    match panel {
        Panel::Chart(chart) => Arranged::new(chart, appearance, page)?.draw(chart, appearance),
        Panel::Picture(picture) => picture::draw(picture, appearance),
    }
}

/// Draws a legend on its own, `width` points wide.
fn legend_strip(entries: Vec<LegendEntry>, appearance: &Appearance, width: f64) -> Result<Scene> {
    let (width, height) = (
        width / appearance.scale(),
        appearance
            .page()
            .map_or(f64::INFINITY, |PageSize(_, height)| {
                0.4 * height / appearance.scale()
            }),
    );
    let legend = Legend::below(
        entries,
        appearance,
        Rect::at((MARGIN, 0.0), (width - 2.0 * MARGIN, height)),
    );
    Ok(
        record(width, legend.bounds.height(), &appearance.font, |canvas| {
            legend.draw(canvas)
        })?
        .scaled(appearance.scale()),
    )
}

/// On a page of a given size, the number of columns that makes the panels largest.
fn columns_for(panels: usize, page: Option<PageSize>) -> usize {
    let Some(PageSize(width, height)) = page else {
        return if panels <= 3 {
            panels.max(1)
        } else {
            2 * (panels.isqrt() / 2).max(1)
        };
    };
    let side = |&columns: &usize| {
        (width / columns as f64).min(1.2 * height / panels.div_ceil(columns) as f64)
    };
    (1..=panels)
        .max_by(|a, b| side(a).total_cmp(&side(b)))
        .unwrap_or(1)
}
