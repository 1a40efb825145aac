//! Shapes over a photograph, as plain data, in the photograph's pixels.

use std::path::PathBuf;

pub struct Picture {
    /// What is pictured, for the name of a file.
    pub name: String,
    pub title: String,
    /// Without one, the page is blank.
    pub photo: Option<PathBuf>,
    /// Left, top, right and bottom of what to show; without one, the whole photograph.
    pub window: Option<[f64; 4]>,
    /// Side by side, each over the same photograph.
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
    /// A place from 0 to 1 on a scale from light to dark.
    Amount(f64),
}
