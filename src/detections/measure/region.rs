//! Rectangles and ellipses.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use crate::error::{Result, ensure};

/// This limit is far beyond any photograph, and small enough to keep a mask cheap.
const LARGEST_RADIUS: f64 = 30_000.0;
const LARGEST_COORDINATE: f64 = 1e9;

/// Left, top, right, bottom.
pub type Corners = [f64; 4];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Shape {
    /// A rectangle that includes its corners.
    Rectangle(Corners),
    Ellipse(Ellipse),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Ellipse {
    pub radii: [f64; 2],
    /// The angle of the first radius, in radians.
    pub angle: f64,
    pub centre: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub shape: Shape,
    pub score: f64,
    /// Whether this is a true face that the evaluation ignores, such as one of VOC's difficult
    /// ones.
    pub is_ignored: bool,
    pub traits: Traits,
}

/// What WIDER FACE says of a true face.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// A bit for each setting (easy, medium, hard) that leaves the face out.
    pub left_out_of: u8,
    /// Its blur, occlusion and pose, if it has those labels.
    pub labels: Option<[u8; 3]>,
}

impl Region {
    /// Orders by descending score, and breaks ties independently of the file's order.
    pub fn order(&self, other: &Self) -> Ordering {
        other
            .score
            .total_cmp(&self.score)
            .then_with(|| {
                self.shape
                    .partial_cmp(&other.shape)
                    .unwrap_or(Ordering::Equal)
            })
            .then(self.is_ignored.cmp(&other.is_ignored))
    }
}

impl Shape {
    pub fn rectangle(corners: Corners) -> Result<Self> {
        let [left, top, right, bottom] = corners;
        ensure!(
            left <= right && top <= bottom,
            InvalidValue,
            "the box has a negative width or height"
        );
        Self::any_rectangle(corners)
    }

    /// A rectangle whose sides may be negative, as in some of WIDER's boxes. It then overlaps
    /// nothing.
    pub fn any_rectangle(corners: Corners) -> Result<Self> {
        check_reach(&corners)?;
        Ok(Self::Rectangle(corners))
    }

    pub fn ellipse([first, second, angle, x, y]: [f64; 5]) -> Result<Self> {
        ensure!(
            first >= 0.0 && second >= 0.0,
            InvalidValue,
            "the ellipse has a negative radius"
        );
        ensure!(
            first.max(second) <= LARGEST_RADIUS,
            LimitExceeded,
            "the ellipse has a radius past the limit of {LARGEST_RADIUS} pixels"
        );
        check_reach(&[angle, x, y])?;
        Ok(Self::Ellipse(Ellipse {
            radii: [first, second],
            angle,
            centre: [x, y],
        }))
    }

    pub fn bounds(&self) -> Corners {
        match *self {
            Self::Rectangle(corners) => corners,
            Self::Ellipse(Ellipse {
                radii: [a, b],
                angle,
                centre: [x, y],
            }) => {
                let (sin, cos) = angle.sin_cos();
                let (across, down) = ((a * cos).hypot(b * sin), (a * sin).hypot(b * cos));
                [x - across, y - down, x + across, y + down]
            }
        }
    }

    /// A closed line, for drawing.
    pub fn outline(&self) -> Vec<(f64, f64)> {
        match *self {
            Self::Rectangle([left, top, right, bottom]) => {
                vec![
                    (left, top),
                    (right, top),
                    (right, bottom),
                    (left, bottom),
                    (left, top),
                ]
            }
            Self::Ellipse(Ellipse {
                radii: [a, b],
                angle,
                centre: [x, y],
            }) => {
                let (sin, cos) = angle.sin_cos();
                let upright = (0..=48)
                    .map(|step| (TAU * f64::from(step) / 48.0).sin_cos())
                    .map(|(s, c)| (a * c, b * s));
                upright
                    .map(|(u, v)| (x + u * cos - v * sin, y + u * sin + v * cos))
                    .collect()
            }
        }
    }
}

fn check_reach(numbers: &[f64]) -> Result<()> {
    ensure!(
        numbers
            .iter()
            .all(|number| number.abs() <= LARGEST_COORDINATE),
        LimitExceeded,
        "the region reaches past the limit of 10^9 pixels"
    );
    Ok(())
}
