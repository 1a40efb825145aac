//! Drawing: figures become scenes through plotters, and scenes become PDF, SVG or PNG.

use anyhow::Context;
use frame::Page;
mod appearance;
mod canvas;
mod chart;
mod font;
pub(crate) mod frame;
mod geometry;
mod heat;
pub mod hints;
mod legend;
pub(crate) mod legend_position;
mod options;
mod pdf;
pub(crate) mod photo;
pub mod picture;
mod png;
mod ruler;
mod scene;
mod sheet;
mod style;
pub mod svg;
mod ticks;

use std::path::Path;

use anyhow::{Result, bail};
pub use appearance::Appearance;
pub use legend_position::LegendPosition;
pub use options::{Limits, PageSize, PlotOptions, PlotStyle};
pub use png::is_own_png;
pub use scene::Scene;

use crate::error::error;
use crate::report::figure::Panel;
use crate::report::{Figure, Report};
use crate::support::parallel;
use crate::support::text::{extension, quoted};

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlotFormat {
    /// A page for each panel, unless the options ask for one page.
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

    pub(crate) fn pages(self, figure: &Figure, appearance: &Appearance) -> Result<Vec<Scene>> {
        if self == Self::Pdf && !appearance.has_one_page() {
            return parallel::try_map(&figure.panels, |panel| draw_alone(panel, appearance));
        }
        Ok(vec![sheet::draw(figure, appearance).with_context(
            || format!("the figure \"{}\"", figure.title),
        )?])
    }

    /// Encodes the pages as a file. Only a PDF has more than one page.
    pub(crate) fn encode(self, pages: &[Scene]) -> Result<Vec<u8>> {
        match self {
            Self::Pdf => pdf::encode(pages),
            Self::Svg => Ok(svg::encode(&pages[0]).into_bytes()),
            Self::Png => png::encode(&pages[0]),
        }
    }
}

impl Report {
    /// The file of a figure that [`RunOptions::figures`](crate::RunOptions::figures) asked for.
    pub fn plot(
        &self,
        name: &str,
        format: PlotFormat,
        options: &PlotOptions,
    ) -> crate::error::Result<Vec<u8>> {
        let figure = self.figures.iter().find(|figure| figure.name == name);
        let figure =
            figure.ok_or_else(|| error!(NotFound, "the report has no figure {}", quoted(name)))?;
        let pages =
            Appearance::new(options).and_then(|appearance| format.pages(figure, &appearance));
        let file = pages.and_then(|pages| format.encode(&pages));
        file.map_err(|error| error!(Drawing, "{error:#}"))
    }
}

/// Draws a panel on a page of its own.
pub fn draw_alone(panel: &Panel, appearance: &Appearance) -> Result<Scene> {
    sheet::draw_panel(
        panel,
        appearance,
        Page::new(
            appearance
                .page()
                .map(|PageSize(width, height)| (width, height)),
            false,
        ),
    )
}

/// The characters of the figures' texts that the font cannot draw.
pub fn missing_characters(figures: &[&Figure], appearance: &Appearance) -> String {
    let options = &appearance.options;
    let mut texts: Vec<_> = [&options.title, &options.xlabel, &options.ylabel]
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    for panel in figures.iter().flat_map(|figure| &figure.panels) {
        match panel {
            Panel::Chart(chart) => {
                texts.push(appearance.title(chart, true));
                texts.extend(chart.series.iter().map(|series| series.label()));
                texts.extend(
                    [&chart.x, &chart.y]
                        .into_iter()
                        .flat_map(|axis| axis.categories.iter().chain([&axis.label]))
                        .cloned(),
                );
            }
            Panel::Picture(picture) => texts.push(picture.title.clone()),
        }
    }
    let mut characters: Vec<_> = texts.iter().flat_map(|text| text.chars()).collect();
    characters.sort_unstable();
    characters.dedup();
    characters
        .into_iter()
        .filter(|&character| !appearance.font.has(character))
        .take(20)
        .collect()
}
