//! Drawing: figures become scenes through plotters, and scenes become PDF, SVG or PNG.

mod canvas;
mod chart;
mod font;
mod geometry;
mod legend;
mod pdf;
mod picture;
mod png;
mod ruler;
mod scene;
mod style;
pub mod svg;

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::report::Figure;
use crate::report::figure::Panel;
use crate::text::extension;

pub use legend::{LegendOptions, LegendPosition};
pub use png::is_own_png;
pub use scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pdf,
    Svg,
    Png,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match &*extension(path) {
            "pdf" => Self::Pdf,
            "svg" => Self::Svg,
            "png" => Self::Png,
            _ => bail!("the name of a plot must end in .pdf, .svg or .png"),
        })
    }

    pub fn encode(self, scenes: &[&Scene]) -> Result<Vec<u8>> {
        match self {
            Self::Pdf => pdf::encode(scenes),
            Self::Svg => Ok(svg::encode(&Scene::tiled(scenes)).into_bytes()),
            Self::Png => png::encode(&Scene::tiled(scenes)),
        }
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
    let texts = figures.iter().flat_map(|figure| &figure.panels).flat_map(|panel| match panel {
        Panel::Chart(chart) => chart
            .series
            .iter()
            .map(|series| &series.name)
            .chain([&chart.title])
            .chain(&chart.x.categories)
            .collect(),
        Panel::Picture(picture) => vec![&picture.title],
    });
    let mut missing: Vec<_> = texts.flat_map(|text| text.chars()).filter(|&c| !font::has(c)).collect();
    missing.sort_unstable();
    missing.dedup();
    missing.into_iter().take(20).collect()
}
