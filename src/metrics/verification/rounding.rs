//! Showing a threshold with no more digits than its counts need.

use crate::metrics::pool::Pool;
use crate::metrics::sweep::{Sorted, sort_key};

const FEWEST_DIGITS: usize = 6;

/// Any threshold above `low`, up to `high`, gives the same counts on every set so far.
pub struct SameCounts {
    low: f64,
    high: f64,
}

impl SameCounts {
    pub const ANY: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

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
        roundings.find(|&rounded| self.low < rounded && rounded <= self.high)
    }
}
