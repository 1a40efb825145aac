//! What each point of a shape means, and the size of a face that errors are divided by.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::shapes::{Point, bounds, centre};
use crate::error::{OrFail, Result, ensure, error};

/// What each point means. It is never guessed from their number: iBUG's indices on an XM2VTS shape
/// make the error 3.6 times too large.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Markup {
    /// The 68 points of iBUG and 300-W
    Ibug68,
    /// The 68 points of XM2VTS
    Xm2vts68,
    /// The 98 points of WFLW
    Wflw98,
    /// The 29 points of COFW
    Cofw29,
}

impl Markup {
    /// The number of points of each mark-up.
    pub(crate) const POINTS: [usize; 4] = [68, 68, 98, 29];

    pub(crate) fn check(self, points: usize) -> Result<()> {
        let needed = Self::POINTS[self as usize];
        ensure!(
            points == needed,
            ShapeMismatch,
            "that --markup has {needed} points, but the shapes have {points}"
        );
        Ok(())
    }

    fn corners(self) -> [RangeInclusive<usize>; 2] {
        [[36, 45], [27, 32], [60, 72], [8, 9]][self as usize].map(|point| point..=point)
    }

    fn pupils(self) -> [RangeInclusive<usize>; 2] {
        match self {
            Self::Ibug68 => [36..=41, 42..=47],
            Self::Xm2vts68 => [31..=31, 36..=36],
            Self::Wflw98 => [96..=96, 97..=97],
            Self::Cofw29 => [16..=16, 17..=17],
        }
    }

    /// The lines that join the points into a face. A closed one ends where it starts.
    pub(crate) fn outlines(self) -> Vec<Vec<usize>> {
        let lines = |open: &[RangeInclusive<usize>], closed: &[RangeInclusive<usize>]| {
            let closed = closed
                .iter()
                .map(|points| points.clone().chain([*points.start()]).collect());
            open.iter()
                .map(|points| points.clone().collect())
                .chain(closed)
                .collect::<Vec<_>>()
        };
        match self {
            Self::Ibug68 => lines(
                &[0..=16, 17..=21, 22..=26, 27..=30, 31..=35],
                &[36..=41, 42..=47, 48..=59, 60..=67],
            ),
            Self::Xm2vts68 => {
                let inner_lips = vec![48, 60, 61, 62, 54, 63, 64, 65, 48];
                [
                    lines(
                        &[0..=14, 37..=45],
                        &[15..=20, 21..=26, 27..=30, 32..=35, 48..=59],
                    ),
                    vec![inner_lips],
                ]
                .concat()
            }
            Self::Wflw98 => lines(
                &[0..=32, 51..=54, 55..=59],
                &[33..=41, 42..=50, 60..=67, 68..=75, 76..=87, 88..=95],
            ),
            Self::Cofw29 => Vec::new(),
        }
    }
}

/// The size of a face that its error is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Normalize {
    /// √(width × height) of the true points' bounds
    Box,
    /// The diagonal of those bounds
    Diagonal,
    /// The distance between the outer eye corners
    Corners,
    /// The distance between the pupils
    Pupils,
}

pub enum Normaliser {
    Box,
    Diagonal,
    /// The distance between the means of two groups of points.
    Between([RangeInclusive<usize>; 2]),
}

impl Normalize {
    pub(crate) fn with(self, markup: Option<Markup>) -> Result<Normaliser> {
        let markup = markup.or_fail(|| {
            error!(
                MissingOption,
                "to find the eyes, add --markup ibug68, xm2vts68, wflw98 or cofw29; it cannot be \
                 told from the number of points"
            )
        });
        Ok(match self {
            Self::Box => Normaliser::Box,
            Self::Diagonal => Normaliser::Diagonal,
            Self::Corners => Normaliser::Between(markup?.corners()),
            Self::Pupils => Normaliser::Between(markup?.pupils()),
        })
    }

    pub(crate) fn description(self) -> &'static str {
        [
            "√(width × height) of the true points",
            "the diagonal of the true points",
            "the distance between the outer eye corners",
            "the distance between the pupils",
        ][self as usize]
    }
}

impl Normaliser {
    pub fn of(&self, truth: &[Point]) -> f64 {
        let [left, top, right, bottom] = bounds(truth);
        match self {
            Self::Box => ((right - left) * (bottom - top)).sqrt(),
            Self::Diagonal => (right - left).hypot(bottom - top),
            Self::Between(groups) => {
                let [a, b] = groups.clone().map(|group| centre(&truth[group]));
                (a[0] - b[0]).hypot(a[1] - b[1])
            }
        }
    }
}
