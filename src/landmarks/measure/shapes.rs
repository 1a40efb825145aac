//! Faces as lists of points.

use crate::report::figure::extent;
use crate::support::statistics::mean;

pub struct Shapes {
    pub source: String,
    /// Whether faces are known only by their position.
    pub is_nameless: bool,
    pub is_directory: bool,
    /// Whether each face was a row of numbers, with nothing to say which are x and which y.
    pub is_flat: bool,
    /// Whether the names are only an index that shows the faces to be reordered.
    pub has_shuffled_index: bool,
    /// Empty unless a header calls the points by words.
    pub point_names: Vec<String>,
    pub faces: Vec<Face>,
    /// The groups that faces are in, in the order in which they are shown.
    pub groups: Vec<String>,
}

pub type Point = [f64; 2];

#[derive(Default)]
pub struct Face {
    pub name: String,
    /// Where a message about it points.
    pub place: String,
    /// Empty where no face was found. A point that is absent is NaN.
    pub points: Vec<Point>,
    /// The photograph, where that does not name the face, because it has several.
    pub photo: Option<String>,
    pub groups: Vec<String>,
}

pub const ABSENT: Point = [f64::NAN; 2];

pub fn is_present(point: &Point) -> bool {
    !point[0].is_nan() && !point[1].is_nan()
}

/// Of the points that are present.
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
