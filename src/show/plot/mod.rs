//! Drawing: figures become scenes through plotters, and scenes become PDF, SVG or PNG.

mod canvas;
mod chart;
mod font;
mod geometry;
mod legend;
mod pdf;
pub(crate) mod photo;
mod picture;
mod png;
mod ruler;
mod scene;
mod style;
pub mod svg;

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::error::{Cause, UsageError};
use crate::report::figure::Panel;
use crate::report::{Figure, Report};
use crate::text::extension;

pub use legend::{LegendOptions, LegendPosition};
pub use png::is_own_png;
pub use scene::Scene;

/// A kind of picture file.
#[derive(Clone, Copy, PartialEq)]
pub enum PlotFormat {
    /// A page for each panel.
    Pdf,
    /// The panels side by side.
    Svg,
    /// The panels side by side, as pixels.
    Png,
}

impl PlotFormat {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        Ok(match &*extension(path) {
            "pdf" => Self::Pdf,
            "svg" => Self::Svg,
            "png" => Self::Png,
            _ => bail!("the name of a plot must end in .pdf, .svg or .png"),
        })
    }

    pub(crate) fn encode(self, scenes: &[&Scene]) -> Result<Vec<u8>> {
        match self {
            Self::Pdf => pdf::encode(scenes),
            Self::Svg => Ok(svg::encode(&Scene::tiled(scenes)).into_bytes()),
            Self::Png => png::encode(&Scene::tiled(scenes)),
        }
    }
}

impl Report {
    /// The file of a figure that [`RunOptions::figures`](crate::RunOptions::figures) asked for.
    pub fn plot(&self, name: &str, format: PlotFormat) -> crate::error::Result<Vec<u8>> {
        let figure = self.figures.iter().find(|figure| figure.name == name);
        let figure = figure.ok_or_else(|| UsageError::NoSuchFigure {
            figure: name.to_owned(),
        })?;
        let scenes = draw(figure, &LegendOptions::default());
        let file = scenes.and_then(|scenes| format.encode(&scenes.iter().collect::<Vec<_>>()));
        file.map_err(|error| Cause::Drawing(format!("{error:#}")).into())
    }
}

/// A scene for each panel.
pub fn draw(figure: &Figure, legend: &LegendOptions) -> Result<Vec<Scene>> {
    let draw_panel = |panel: &Panel| match panel {
        Panel::Chart(chart) => chart::draw(chart, legend),
        Panel::Picture(picture) => picture::draw(picture, legend),
    };
    figure.panels.par_iter().map(draw_panel).collect()
}

/// The characters of the figures' texts that the font cannot draw.
pub fn missing_characters(figures: &[Figure]) -> String {
    let texts = figures
        .iter()
        .flat_map(|figure| &figure.panels)
        .flat_map(|panel| match panel {
            Panel::Chart(chart) => chart
                .series
                .iter()
                .map(|series| &series.name)
                .chain([&chart.title])
                .chain(&chart.x.categories)
                .collect(),
            Panel::Picture(picture) => vec![&picture.title],
        });
    let mut missing: Vec<_> = texts
        .flat_map(|text| text.chars())
        .filter(|&c| !font::has(c))
        .collect();
    missing.sort_unstable();
    missing.dedup();
    missing.into_iter().take(20).collect()
}
