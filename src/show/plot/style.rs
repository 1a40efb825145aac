//! Colours, dashes and markers.

use anyhow::Result;
use plotters::style::{RGBColor, WHITE};

use super::canvas::{Canvas, TEXT, stroke};
use super::geometry::polygon;
use super::scene::Xy;
use crate::report::figure::{Series, Shape};

pub const GRID: RGBColor = RGBColor(226, 226, 226);
pub const GUIDE: RGBColor = RGBColor(150, 150, 150);
pub const MUTED: RGBColor = RGBColor(90, 90, 90);
const LINE_WIDTH: f64 = 1.3;
pub const TITLE_SIZE: f64 = 10.0;

/// Okabe and Ito's colours for colour-blind readers, without the yellow that vanishes on white.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(86, 180, 233),
];

/// The dash patterns, which distinguish 12 systems in greyscale, and 84 together with the colours.
const DASHES: [&[f32]; 12] = [
    &[],
    &[5.0, 2.0],
    &[1.3, 1.6],
    &[6.0, 1.8, 1.3, 1.8],
    &[10.0, 2.5],
    &[2.8, 1.6],
    &[6.0, 1.6, 1.3, 1.6, 1.3, 1.6],
    &[3.0, 4.0],
    &[11.0, 1.8, 3.0, 1.8],
    &[1.3, 3.6],
    &[1.3, 1.3, 1.3, 4.5],
    &[4.0, 1.3, 4.0, 4.5],
];

pub fn color(style: usize) -> RGBColor {
    COLORS[style % COLORS.len()]
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub color: RGBColor,
    pub width: f64,
    pub dashes: &'static [f32],
}

impl Pen {
    pub fn of(series: &Series) -> Self {
        let pen = Self {
            color: color(series.style),
            width: LINE_WIDTH,
            dashes: DASHES[series.style % DASHES.len()],
        };
        match series {
            Series {
                is_reference: true,
                shape: Shape::Dotted,
                ..
            } => Self {
                color: TEXT,
                width: 2.0,
                dashes: &[],
            },
            Series {
                is_reference: true, ..
            } => Self {
                color: MUTED,
                width: 0.8,
                dashes: &[3.0, 2.0],
            },
            Series {
                is_secondary: true, ..
            } => Self { width: 0.55, ..pen },
            Series {
                shape: Shape::Bars, ..
            } => Self { width: 0.9, ..pen },
            _ => pen,
        }
    }

    pub fn draw(self, canvas: &Canvas, line: &[Xy]) -> Result<()> {
        canvas.line(line, stroke(self.color, self.width), self.dashes)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Dot,
    Threshold,
    /// A threshold with a rate, such as 0, that the axes cannot show; drawn on the frame.
    ThresholdBeyond,
    Eer,
    /// The threshold and EER markers together, for a legend when they always coincide.
    ThresholdAtEer,
    /// An estimate, with its series' style. The style picks a shape that is distinct in greyscale.
    Estimate(usize),
}

impl Marker {
    pub fn draw(self, canvas: &Canvas, at: Xy, color: RGBColor) -> Result<()> {
        match self {
            Self::Dot => canvas.fill(&polygon(at, 1.9, 16), color),
            Self::Estimate(style) => {
                let (radius, corners) = [(2.6, 24), (3.3, 4), (3.6, 3), (3.0, 5)][style % 4];
                canvas.fill(&polygon(at, radius, corners), color)
            }
            Self::Threshold => {
                canvas.fill(&polygon(at, 3.3, 24), WHITE)?;
                canvas.fill(&polygon(at, 2.7, 24), color)
            }
            Self::ThresholdBeyond => {
                canvas.fill(&polygon(at, 2.5, 24), WHITE)?;
                canvas.outline(&polygon(at, 2.5, 24), stroke(color, 0.9))
            }
            Self::ThresholdAtEer => {
                Self::Threshold.draw(canvas, at, color)?;
                Self::Eer.draw(canvas, at, color)
            }
            // The marker is wide enough to show around a threshold's marker at the same place.
            Self::Eer => canvas.outline(&polygon(at, 5.4, 4), stroke(color, 0.8)),
        }
    }
}
