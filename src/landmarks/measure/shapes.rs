//! Faces as lists of points.

use crate::report::figure::extent;
use crate::support::statistics::mean;

pub struct Shapes {
    pub source: String,
    /// Whether faces have no names, and are identified only by their position.
    pub is_nameless: bool,
    pub is_directory: bool,
    /// Whether each face was a row of numbers, with nothing to say which are x and which y.
    pub is_flat: bool,
    /// Whether the names are just a row index, whose order shows that the faces were shuffled.
    pub has_shuffled_index: bool,
    /// The names of the points, if a header names them with words.
    pub point_names: Vec<String>,
    pub faces: Vec<Face>,
    /// The groups that faces are in, in the order in which they are shown.
    pub groups: Vec<String>,
}

pub type Point = [f64; 2];

#[derive(Default)]
pub struct Face {
    pub name: String,
    /// The face's location in the input, for messages.
    pub place: String,
    /// The points, or none if no face was found. An absent point is NaN.
    pub points: Vec<Point>,
    /// The photograph, if it has several faces and so cannot serve as the face's name.
    pub photo: Option<String>,
    pub groups: Vec<String>,
}

pub const ABSENT: Point = [f64::NAN; 2];

pub fn is_present(point: &Point) -> bool {
    !point[0].is_nan() && !point[1].is_nan()
}

/// The centroid of the points that are present.
pub fn centre(points: &[Point]) -> Point {
    [0, 1].map(|axis| {
        mean(
            points
                .iter()
                .filter(|point| is_present(point))
                .map(|point| point[axis]),
        )
    })
}

/// Left, top, right and bottom.
pub fn bounds(points: &[Point]) -> [f64; 4] {
    let [[left, right], [top, bottom]] =
        [0, 1].map(|axis| extent(points.iter().map(|point| point[axis])));
    [left, top, right, bottom]
}
