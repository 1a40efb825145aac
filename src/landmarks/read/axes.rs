//! Which dimension of an array runs over the points, and which over x, y and perhaps z.

use crate::error::question::Answer;
use crate::error::{Question, Result, bail};
use crate::input::arrays::Array;
use crate::landmarks::measure::markup::Markup;

/// The order of the sides of an array, or of the numbers in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum AxisOrder {
    /// Faces × points × coordinates
    PointsFirst,
    /// Faces × coordinates × points
    CoordinatesFirst,
    /// Points × coordinates × faces, as is usual in MATLAB
    FacesLast,
    /// Rows of all x and then all y
    XsThenYs,
}

/// Counts of points that are common, but have no mark-up here.
const OTHER_POINT_COUNTS: [usize; 8] = [4, 5, 19, 21, 106, 194, 468, 478];

/// Whether an array is points × coordinates × faces rather than faces × coordinates × points. A
/// mark-up's number of points decides, or else the user.
pub fn has_faces_last(
    array: &Array,
    given: Option<AxisOrder>,
    markup: Option<Markup>,
) -> Result<bool> {
    let [first, 2 | 3, last] = array.shape[..] else {
        return Ok(false);
    };
    let counts = markup.map_or(&Markup::POINTS[..], |markup| {
        std::slice::from_ref(&Markup::POINTS[markup as usize])
    });
    match given {
        Some(AxisOrder::FacesLast) => return Ok(last > 3 || counts.contains(&first)),
        Some(AxisOrder::CoordinatesFirst) => return Ok(false),
        _ => {}
    }
    match (counts.contains(&first), counts.contains(&last)) {
        _ if last <= 3 || first < 3 => Ok(false),
        (false, true) => Ok(false),
        (true, false) if markup.is_some() || !OTHER_POINT_COUNTS.contains(&last) => Ok(true),
        _ => {
            let cause = format!(
                "it could hold {first} faces of {last} points, or {last} faces of {first} points"
            );
            Err(Question::new(
                &array.name,
                cause,
                ["coordinates-first", "faces-last"]
                    .map(|order| Answer::default().with("axes", order))
                    .into(),
            )
            .into())
        }
    }
}

#[derive(Clone, Copy)]
pub struct Axes {
    pub points: usize,
    coordinates: usize,
    are_in_turn: bool,
    /// Whether a face is a row of numbers, with nothing to say which are x and which y.
    pub is_flat: bool,
}

impl Axes {
    pub fn in_pairs(points: usize) -> Self {
        Self {
            points,
            coordinates: 2,
            are_in_turn: true,
            is_flat: false,
        }
    }

    pub fn of_row(points: usize, given: Option<AxisOrder>) -> Self {
        Self {
            are_in_turn: given != Some(AxisOrder::XsThenYs),
            is_flat: true,
            ..Self::in_pairs(points)
        }
    }

    /// Infers the axes from the `shape` of one face. `given` matters only if both orders fit.
    pub fn of(file: &str, shape: &[usize], given: Option<AxisOrder>) -> Result<Self> {
        let axes = |points, coordinates, order| Self {
            points,
            coordinates,
            are_in_turn: order == AxisOrder::PointsFirst,
            is_flat: false,
        };
        let of_sides = given
            .filter(|order| matches!(order, AxisOrder::PointsFirst | AxisOrder::CoordinatesFirst));
        Ok(match (shape, of_sides) {
            (&[width], _) if width % 2 == 0 && width > 2 => Self::of_row(width / 2, given),
            (&[3, 2], _) => Self::in_pairs(3),
            (&[2, 2], None) => Self::in_pairs(2),
            (&[points @ (2 | 3), coordinates @ (2 | 3)], Some(AxisOrder::PointsFirst)) => {
                axes(points, coordinates, AxisOrder::PointsFirst)
            }
            (&[coordinates @ (2 | 3), points @ (2 | 3)], Some(order)) => {
                axes(points, coordinates, order)
            }
            (&[2 | 3, 3], None) => bail!(Question::new(
                file,
                format!("in faces of the shape {shape:?}, either side could be the points"),
                ["points-first", "coordinates-first"]
                    .map(|order| Answer::default().with("axes", order))
                    .into()
            )),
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
        (0..self.points).map(move |point| {
            if self.are_in_turn {
                [point * self.coordinates, point * self.coordinates + 1]
            } else {
                [point, self.points + point]
            }
        })
    }
}
