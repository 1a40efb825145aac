//! Which side of an array runs over the points, and which over x, y and perhaps z.

use crate::error::question::Answer;
use crate::error::{Question, Result, bail};

/// The order of the two sides of each face in an array.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum AxisOrder {
    /// Faces × points × coordinates
    PointsFirst,
    /// Faces × coordinates × points
    CoordinatesFirst,
}

#[derive(Clone, Copy)]
pub struct Axes {
    pub points: usize,
    coordinates: usize,
    order: AxisOrder,
}

impl Axes {
    pub fn in_pairs(points: usize) -> Self {
        Self {
            points,
            coordinates: 2,
            order: AxisOrder::PointsFirst,
        }
    }

    /// `shape` is that of one face. `given` counts only where both orders fit.
    pub fn of(file: &str, shape: &[usize], given: Option<AxisOrder>) -> Result<Self> {
        let axes = |points, coordinates, order| Self {
            points,
            coordinates,
            order,
        };
        Ok(match (shape, given) {
            (&[width], _) if width % 2 == 0 && width > 2 => Self::in_pairs(width / 2),
            (&[3, 2], _) => Self::in_pairs(3),
            (&[2, 2], None) => Self::in_pairs(2),
            (&[points @ (2 | 3), coordinates @ (2 | 3)], Some(AxisOrder::PointsFirst)) => {
                axes(points, coordinates, AxisOrder::PointsFirst)
            }
            (&[coordinates @ (2 | 3), points @ (2 | 3)], Some(order)) => {
                axes(points, coordinates, order)
            }
            (&[2 | 3, 3], None) => bail!(Question {
                file: file.to_owned(),
                first_row: None,
                cause: format!("in faces of the shape {shape:?}, either side could be the points"),
                answers: ["points-first", "coordinates-first"]
                    .map(|order| Answer::default().with("axes", order))
                    .into(),
                hint: None,
            }),
            (&[points, coordinates @ (2 | 3)], _) => {
                axes(points, coordinates, AxisOrder::PointsFirst)
            }
            (&[coordinates @ (2 | 3), points], _) => {
                axes(points, coordinates, AxisOrder::CoordinatesFirst)
            }
            _ => bail!(
                ShapeMismatch,
                "the faces in {file} have the shape {:?}, but points × 2 or 3, or 2 or 3 × \
                 points, is needed",
                shape.to_vec()
            ),
        })
    }

    pub fn has_third(self) -> bool {
        self.coordinates > 2
    }

    /// Where the x and the y of each point are among the values of a face.
    pub fn places(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.points).map(move |point| match self.order {
            AxisOrder::PointsFirst => [point * self.coordinates, point * self.coordinates + 1],
            AxisOrder::CoordinatesFirst => [point, self.points + point],
        })
    }
}
