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

/// Whether an AUC is so far below chance that the scores or the labels are likely the wrong way
/// round: below 0.4, and below 0.5 by three standard errors of the Mann–Whitney statistic.
pub fn seems_reversed(auc: f64, genuine: f64, impostors: f64) -> bool {
    auc < 0.4
        && 0.5 - auc > 3.0 * ((genuine + impostors + 1.0) / (12.0 * genuine * impostors)).sqrt()
}
