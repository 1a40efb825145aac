//! Shapes over a photograph, as plain data, in the photograph's pixels.

use std::path::PathBuf;

pub struct Picture {
    /// The name of what is pictured, for use in a file name.
    pub name: String,
    pub title: String,
    /// The photograph. Without one, the background is blank.
    pub photo: Option<PathBuf>,
    /// The left, top, right and bottom of the area to show; by default, the whole photograph.
    pub window: Option<[f64; 4]>,
    /// The views, drawn side by side over the same photograph.
    pub views: Vec<View>,
    pub keys: Vec<(String, Tone)>,
}

pub struct View {
    pub title: String,
    pub sketches: Vec<Sketch>,
}

pub struct Sketch {
    pub points: Vec<(f64, f64)>,
    /// If given, each point is a disc of this radius on the page, and no line joins them.
    pub radius: Option<f64>,
    pub tone: Tone,
    pub label: Option<String>,
}

impl Sketch {
    pub fn line(points: Vec<(f64, f64)>, tone: Tone) -> Self {
        Self {
            points,
            radius: None,
            tone,
            label: None,
        }
    }

    pub fn dots(points: Vec<(f64, f64)>, radius: f64, tone: Tone) -> Self {
        Self {
            radius: Some(radius),
            ..Self::line(points, tone)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Truth,
    Missed,
    Right,
    Wrong,
    Ignored,
    Fit,
    /// A position from 0 to 1 on a scale from light to dark.
    Amount(f64),
}
