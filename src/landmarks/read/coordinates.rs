//! What a coordinate may be, and a face made of them.

use crate::input::vectors::matrix::Quantity;
use crate::landmarks::measure::shapes::{ABSENT, Face, Point, is_present};

pub const COORDINATE: Quantity = Quantity {
    name: "a coordinate",
    may_be_absent: true,
};

pub fn whole_or_absent(point: &Point) -> Point {
    if is_present(point) { *point } else { ABSENT }
}

impl Face {
    /// A row with no point at all says that no face was found.
    pub fn of_row(name: String, place: String, points: impl Iterator<Item = Point>) -> Self {
        let mut points: Vec<_> = points.map(|point| whole_or_absent(&point)).collect();
        if !points.iter().any(is_present) {
            points.clear();
        }
        Self {
            name,
            place,
            points,
            ..Self::default()
        }
    }
}
