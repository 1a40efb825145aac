//! What can be said about the look of figures.

use std::path::PathBuf;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::options::options;
use crate::show::plot::legend_position::LegendPosition;
use crate::support::amount::parse_amount;

options! {
    /// How figures are drawn.
    #[command(next_help_heading = "Plots")]
    pub struct PlotOptions {
        /// A size and a font that suit a paper or slides; other options change its parts
        #[arg(long, value_enum, ignore_case = true)]
        pub style: Option<PlotStyle>,
        /// The whole page, as in 3.5x2.5in; also cm, mm or pt
        #[arg(long, value_name = "WxHUNIT")]
        pub size: Option<PageSize>,
        /// sans, serif (like Times), or a font file for any other script [default: sans]
        #[arg(long, value_name = "FONT")]
        pub font: Option<PathBuf>,
        /// The size of the text, in points [default: 9]
        #[arg(long, value_name = "SIZE")]
        pub font_size: Option<f64> => font_size,
        /// The title; an empty one leaves no gap
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub title: Option<String>,
        /// The label of the x axis
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub xlabel: Option<String>,
        /// The label of the y axis
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub ylabel: Option<String>,
        /// The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
        pub xlim: Option<Limits>,
        /// The ends of the y axis
        #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
        pub ylim: Option<Limits>,
        /// Leave out the markers on the curves, such as that of the threshold
        #[arg(long)]
        pub no_markers: bool,
        /// Put all the panels of a PDF on one page, as SVG and PNG have them
        #[arg(long)]
        pub one_page: bool,
        /// The size of the legend's text, in points [default: that of the other text]
        #[arg(short = 'F', long, value_name = "SIZE")]
        pub legend_font_size: Option<f64> => font_size,
        /// Where the legend goes: `below`, or a position of matplotlib's by name or code [default:
        /// best]
        #[arg(short = 'P', long, value_name = "PLACE", value_enum, ignore_case = true)]
        #[arg(hide_possible_values = true)]
        pub legend_position: Option<LegendPosition>,
    }
}

impl PlotOptions {
    /// Without what can suit only one kind of figure.
    pub(crate) fn for_any_figure(&self) -> Self {
        Self {
            title: self.title.clone().filter(String::is_empty),
            xlabel: None,
            ylabel: None,
            xlim: None,
            ylim: None,
            ..self.clone()
        }
    }
}

/// A ready set of options.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PlotStyle {
    /// For a paper of one column: 4.8x3.2in, serif, 9 pt
    OneColumn,
    /// For one column of a paper that has two: 3.48x2.6in, serif, 8 pt
    TwoColumn,
    /// Across both columns of such a paper: 7.13x2.6in, serif, 8 pt
    Wide,
    /// For a 16:9 slide: 10x5.625in, sans, 16 pt
    Slides,
}

impl PlotStyle {
    /// In points, of which an inch has 72. TeX's are smaller, and IEEE's column has 252 of those.
    pub(super) fn size(self) -> PageSize {
        let (width, height) = match self {
            Self::OneColumn => (4.8, 3.2),
            Self::TwoColumn => (3.48, 2.6),
            Self::Wide => (7.13, 2.6),
            Self::Slides => (10.0, 5.625),
        };
        PageSize(72.0 * width, 72.0 * height)
    }

    pub(super) fn font_size(self) -> f64 {
        match self {
            Self::OneColumn => 9.0,
            Self::TwoColumn | Self::Wide => 8.0,
            Self::Slides => 16.0,
        }
    }
}

/// A width and a height, which are parsed from text such as `3.5x2.5in`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageSize(pub(super) f64, pub(super) f64);

impl FromStr for PageSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const POINTS: [(&str, f64); 4] = [
            ("in", 72.0),
            ("cm", 72.0 / 2.54),
            ("mm", 7.2 / 2.54),
            ("pt", 1.0),
        ];
        let split = |side: &str| {
            let side = side.trim();
            let unit = POINTS.iter().find(|(unit, _)| side.ends_with(unit));
            let number = side[..side.len() - unit.map_or(0, |(unit, _)| unit.len())].trim();
            Some((number.parse::<f64>().ok()?, unit.map(|(_, points)| *points)))
        };
        let parse = |text: &str| {
            let (width, height) = text.split_once(['x', '×'])?;
            let ((width, own_unit), (height, unit)) = (split(width)?, split(height)?);
            let sides = [width * own_unit.or(unit)?, height * unit?];
            sides
                .iter()
                .all(|side| (36.0..=7200.0).contains(side))
                .then_some(Self(sides[0], sides[1]))
        };
        parse(&text.to_lowercase()).or_fail(|| {
            error!(
                InvalidOption,
                "write a size like 3.5x2.5in, in in, cm, mm or pt, with sides from 0.5 to 100 \
                 inches"
            )
        })
    }
}

/// The ends of an axis, which are parsed from text such as `1e-6,1`. Either may be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits(pub(super) [Option<f64>; 2]);

impl FromStr for Limits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (low, high) = text.split_once(',').or_fail(|| {
            error!(
                InvalidOption,
                "write the lower and then the higher end, like 1e-6,1 or 0.1%,40%"
            )
        })?;
        let end = |text: &str| {
            (!text.trim().is_empty())
                .then(|| parse_amount(text.trim()))
                .transpose()
        };
        let ends = [end(low)?, end(high)?];
        let rises = ends[0].zip(ends[1]).is_none_or(|(low, high)| low < high);
        ensure!(
            rises && ends.iter().flatten().all(|end| end.abs() < 1e100),
            InvalidOption,
            "write the lower and then the higher end, like 1e-6,1 or 0.1%,40%"
        );
        Ok(Self(ends))
    }
}

fn font_size(text: &str) -> Result<f64> {
    let size = parse_amount(text.strip_suffix("pt").unwrap_or(text))?;
    ensure!(
        (1.0..=72.0).contains(&size),
        InvalidOption,
        "a font size is from 1 to 72 points"
    );
    Ok(size)
}
