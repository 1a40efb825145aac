//! The resolved options for figures: the font, the sizes and the defaults of each style.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::report::figure::Chart;
use crate::show::plot::font::Font;
use crate::show::plot::legend_position::LegendPosition;
use crate::show::plot::options::{PageSize, PlotOptions, PlotStyle};

/// Everything is drawn for text of this size, and then scaled as a whole.
pub const TEXT_SIZE: f64 = 9.0;
/// The size limit of a font file, which is several times that of the largest Chinese fonts.
const LARGEST_FONT: u64 = 256 << 20;

#[derive(Clone)]
pub struct Appearance {
    pub options: PlotOptions,
    pub font: Font,
}

impl Appearance {
    pub fn new(options: &PlotOptions) -> Result<Self> {
        options.check()?;
        let mut appearance = Self {
            options: options.clone(),
            font: Font::default(),
        };
        if let Some(path) = options.font_file() {
            appearance.font =
                read_font(path).with_context(|| format!("the font {}", path.display()))?;
        } else if options
            .font
            .as_ref()
            .map_or(appearance.is_for_paper(), |name| is_named(name, "serif"))
        {
            appearance.font = Font::serif();
        }
        Ok(appearance)
    }

    pub fn for_any_figure(&self) -> Self {
        Self {
            options: self.options.for_any_figure(),
            font: self.font.clone(),
        }
    }

    /// Shrinks the text on a slide with several rows of panels, to leave room for the curves.
    pub fn for_rows(&self, rows: usize) -> Self {
        let mut appearance = self.clone();
        if self.options.style == Some(PlotStyle::Slides) && rows > 1 {
            appearance
                .options
                .font_size
                .get_or_insert(1.25 * PlotStyle::Slides.font_size() / rows as f64);
        }
        appearance
    }

    /// The appearance on a web page, which sets its own sizes and has no captions. Legends go below
    /// the plot, so that they hide nothing after zooming.
    pub fn for_web_page(&self) -> Self {
        let options = PlotOptions {
            style: None,
            size: None,
            legend_position: Some(LegendPosition::Below),
            font_size: None,
            title: self.options.title.clone().filter(|title| !title.is_empty()),
            ..self.options.clone()
        };
        Self {
            options,
            font: self.font.clone(),
        }
    }

    fn is_for_paper(&self) -> bool {
        self.options
            .style
            .is_some_and(|style| style != PlotStyle::Slides)
    }

    /// The factor by which a finished drawing is scaled.
    pub fn scale(&self) -> f64 {
        let size = self
            .options
            .font_size
            .or(self.options.style.map(PlotStyle::font_size));
        size.unwrap_or(TEXT_SIZE) / TEXT_SIZE
    }

    /// The page size in points. Without one, a page grows to hold its legend.
    pub fn page(&self) -> Option<PageSize> {
        self.options
            .size
            .or(self.options.style.map(PlotStyle::size))
    }

    pub fn has_one_page(&self) -> bool {
        self.options.one_page
            || self
                .options
                .style
                .is_some_and(|style| style != PlotStyle::TwoColumn)
    }

    /// The size of the legend's text, before scaling.
    pub fn legend_size(&self) -> f64 {
        self.options
            .legend_font_size
            .map_or(TEXT_SIZE, |size| size / self.scale())
    }

    pub fn legend_position(&self) -> LegendPosition {
        self.options.legend_position.unwrap_or(LegendPosition::Best)
    }

    /// The chart's title. A paper has captions, so there it only distinguishes the panels of a
    /// page.
    pub fn title(&self, chart: &Chart, shares_page: bool) -> String {
        match self.options.title.as_deref() {
            Some("") => String::new(),
            Some(title) if shares_page => format!("{title}: {}", chart.distinction()),
            Some(title) => title.to_owned(),
            None if !self.is_for_paper() => chart.full_title(),
            None if shares_page => chart.distinction(),
            None => String::new(),
        }
    }
}

impl PlotOptions {
    pub(crate) fn font_file(&self) -> Option<&Path> {
        let font = self.font.as_deref();
        font.filter(|font| !is_named(font, "sans") && !is_named(font, "serif"))
    }
}

fn is_named(font: &Path, name: &str) -> bool {
    font.as_os_str().eq_ignore_ascii_case(name)
}

fn read_font(path: &Path) -> Result<Font> {
    let file = std::fs::File::open(path)
        .context("it is not `sans`, `serif` or a file that can be opened")?;
    let mut bytes = Vec::new();
    file.take(LARGEST_FONT + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= LARGEST_FONT,
        "it is past the limit of 256 MiB"
    );
    Font::of_file(bytes)
}
