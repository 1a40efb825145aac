//! Whether higher or lower scores mean more alike.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Direction {
    #[default]
    Similarity,
    Distance,
}

impl Direction {
    /// Turns a user's score into one where higher means more alike, and such a score back again.
    /// The result is never −0.
    #[inline(always)]
    pub fn orient(self, score: f64) -> f64 {
        let sign = if self == Self::Distance { -1.0 } else { 1.0 };
        sign * score + 0.0
    }
}
