//! Showing a threshold with no more digits than its counts need.

use crate::metrics::pool::Pool;
use crate::metrics::sweep::{Cut, Sorted, sort_key};

const FEWEST_DIGITS: usize = 6;

/// The thresholds above `low` and up to `high`, which all give the same counts on every set so far.
pub struct SameCounts {
    low: f64,
    high: f64,
}

impl SameCounts {
    pub const ANY: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    /// The threshold of a cut, as tables would show it.
    pub fn threshold_of(cut: &Cut) -> f64 {
        let [low, high] = [
            cut.highest_rejected().unwrap_or(f64::NEG_INFINITY),
            cut.lowest_accepted().unwrap_or(f64::INFINITY),
        ];
        Self::shortest_between(low, high, cut.threshold())
    }

    /// `threshold` with the fewest digits that keep it above `low`, and up to `high`.
    pub fn shortest_between(low: f64, high: f64, threshold: f64) -> f64 {
        Self { low, high }.shorten(threshold).unwrap_or(threshold)
    }

    pub fn narrow(&mut self, pool: &Pool, threshold: f64) {
        for place in pool
            .classes()
            .map(|trials| trials.scores.place(sort_key::of(threshold)))
        {
            self.low = place
                .previous
                .map_or(self.low, |below| self.low.max(sort_key::score(below)));
            self.high = place
                .next
                .map_or(self.high, |above| self.high.min(sort_key::score(above)));
        }
    }

    pub fn shorten(&self, threshold: f64) -> Option<f64> {
        let mut roundings = (FEWEST_DIGITS - 1..17)
            .filter_map(|decimals| format!("{threshold:.decimals$e}").parse::<f64>().ok());
        roundings.find(|&rounded| {
            self.low < rounded && rounded <= self.high && self.low != f64::from(rounded as f32)
        })
    }
}

/// The typed `threshold`, or the float32 score that prints the same. The float32 0.7 is just below
/// 0.7, but a threshold of 0.7 must accept it, as it would in a text file.
pub fn as_stored(threshold: f64, pool: &Pool) -> f64 {
    let single = f64::from(threshold as f32);
    let mut below = pool
        .classes()
        .into_iter()
        .map(|trials| trials.scores.place(sort_key::of(threshold)).previous);
    if single.is_finite() && below.any(|key| key == Some(sort_key::of(single))) {
        single
    } else {
        threshold
    }
}
