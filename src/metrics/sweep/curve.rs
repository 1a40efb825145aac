//! Choosing enough thresholds to draw the whole ROC.

use crate::metrics::sweep::cuts::{Cut, Sweep};
use crate::support::statistics::probit;

/// The curve's resolution in normal deviates: about a thousandth of an axis. Deviates stretch both
/// tails more than a linear or logarithmic axis does, so this suffices for those too.
const RESOLUTION: f64 = 0.004;

impl Sweep<'_> {
    /// Cuts in ascending order, so close that the curve between two of them looks straight.
    pub fn curve(&self) -> Vec<Cut> {
        let (first, last) = self.ends();
        let cuts = [vec![first], self.cuts_between(first, last), vec![last]].concat();
        let is_corner = |around: &&[Cut]| {
            around[0].false_matches != around[2].false_matches
                && around[0].false_non_matches != around[2].false_non_matches
        };
        let corners = cuts.windows(3).filter(is_corner).map(|around| around[1]);
        std::iter::once(first)
            .chain(corners)
            .chain([last])
            .collect()
    }

    /// The curve stays within the box that two cuts span, so a thin box needs no cut inside.
    fn cuts_between(&self, low: Cut, high: Cut) -> Vec<Cut> {
        let is_thin = |a: f64, b: f64| a == b || (probit(a) - probit(b)).abs() < RESOLUTION;
        if is_thin(self.fmr(&low), self.fmr(&high)) || is_thin(self.fnmr(&low), self.fnmr(&high)) {
            return Vec::new();
        }
        let Some(middle) = self.cut_between(&low, &high) else {
            return Vec::new();
        };
        let (before, after) = rayon::join(
            || self.cuts_between(low, middle),
            || self.cuts_between(middle, high),
        );
        [before, vec![middle], after].concat()
    }
}
