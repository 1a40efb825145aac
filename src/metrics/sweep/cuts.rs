//! Thresholds on the scores of two classes, and the errors at each.

use crate::metrics::sweep::class::ClassScores;
use crate::metrics::sweep::cost::Cost;
use crate::metrics::sweep::sort_key;
use crate::metrics::sweep::sorted::Sorted;

/// The genuine and the impostor scores. Each class holds at least one.
pub struct Sweep<'a, Class = ClassScores> {
    pub genuine: &'a Class,
    pub impostor: &'a Class,
}

impl<Class: Sorted> Sweep<'_, Class> {
    /// The cut that accepts the scores from `threshold` up.
    pub fn cut_at(&self, threshold: f64) -> Cut {
        self.cut_below(sort_key::of(threshold))
    }

    pub(super) fn cut_below(&self, key: u64) -> Cut {
        let (genuine, impostor) = (self.genuine.place(key), self.impostor.place(key));
        let both = genuine.joined(impostor);
        let false_matches = self.impostor.total() - impostor.below;
        Cut {
            false_matches,
            false_non_matches: genuine.below,
            below: both.previous,
            above: both.next,
        }
    }

    /// The cuts that accept all and that reject all.
    pub(super) fn ends(&self) -> (Cut, Cut) {
        (self.cut_below(0), self.cut_below(u64::MAX))
    }

    /// A cut strictly between two others, unless they are neighbours.
    pub(super) fn cut_between(&self, low: &Cut, high: &Cut) -> Option<Cut> {
        let (first, last) = (low.above?, high.below?);
        (first < last).then(|| self.cut_below(first + (last - first).div_ceil(2)))
    }

    /// The neighbouring cuts between which `is_reached` turns true as the threshold rises.
    pub fn turning_point(&self, is_reached: impl Fn(&Cut) -> bool) -> (Cut, Cut) {
        let (mut low, mut high) = self.ends();
        if is_reached(&low) {
            return (low, low);
        }
        while let Some(middle) = self.cut_between(&low, &high) {
            *(if is_reached(&middle) {
                &mut high
            } else {
                &mut low
            }) = middle;
        }
        (low, high)
    }

    pub fn fmr(&self, cut: &Cut) -> f64 {
        cut.false_matches as f64 / self.impostor.total() as f64
    }

    pub fn fnmr(&self, cut: &Cut) -> f64 {
        cut.false_non_matches as f64 / self.genuine.total() as f64
    }

    pub fn hter(&self, cut: &Cut) -> f64 {
        (self.fmr(cut) + self.fnmr(cut)) / 2.0
    }

    pub fn cost(&self, cost: Cost, cut: &Cut) -> f64 {
        cost.of(self.fmr(cut), self.fnmr(cut))
    }

    /// FMR − FNMR, multiplied by both class sizes to make an integer.
    pub(super) fn imbalance(&self, cut: &Cut) -> i128 {
        i128::from(cut.false_matches) * i128::from(self.genuine.total())
            - i128::from(cut.false_non_matches) * i128::from(self.impostor.total())
    }

    /// The cut with the least |FMR − FNMR|, with ties going to the higher, and the EER interpolated
    /// linearly between the cuts on either side of FMR = FNMR.
    ///
    /// Genuine scores 2 and 4 against impostor scores 1 and 3 give the cut at 2.5, and 0.5.
    pub fn equal_error(&self) -> (Cut, f64) {
        let (low, high) = self.turning_point(|cut| self.imbalance(cut) <= 0);
        let nearest = if -self.imbalance(&high) <= self.imbalance(&low) {
            high
        } else {
            low
        };
        (
            nearest,
            crossing([low, high].map(|cut| (self.imbalance(&cut), self.fmr(&cut)))),
        )
    }

    /// The lowest cut with FMR ≤ `target`.
    pub fn cut_at_fmr(&self, target: f64) -> Cut {
        self.cut_with_false_matches(share_of(target, self.impostor.total()))
    }

    /// The highest cut with FNMR ≤ `target`.
    pub fn cut_at_fnmr(&self, target: f64) -> Cut {
        let allowed = share_of(target, self.genuine.total());
        let (low, high) = self.turning_point(|cut| cut.false_non_matches > allowed);
        if high.false_non_matches <= allowed {
            high
        } else {
            low
        }
    }

    /// The lowest cut with at most `allowed` false matches.
    pub fn cut_with_false_matches(&self, allowed: u64) -> Cut {
        self.turning_point(|cut| cut.false_matches <= allowed).1
    }
}

impl Sweep<'_> {
    pub fn d_prime(&self) -> f64 {
        let (genuine, impostor) = (self.genuine.moments(), self.impostor.moments());
        let d_prime = (genuine.0 - impostor.0) / ((genuine.1 + impostor.1) / 2.0).sqrt();
        if (genuine.1 + impostor.1).is_finite() {
            d_prime
        } else {
            f64::NAN
        }
    }
}

/// A gap between neighbouring scores, and the errors of accepting all that lies above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub false_matches: u64,
    pub false_non_matches: u64,
    pub(super) below: Option<u64>,
    pub(super) above: Option<u64>,
}

impl Cut {
    /// None if the cut accepts all.
    pub fn highest_rejected(&self) -> Option<f64> {
        self.below.map(sort_key::score)
    }

    /// None if the cut rejects all.
    pub fn lowest_accepted(&self) -> Option<f64> {
        self.above.map(sort_key::score)
    }

    /// The number of scores of `class` that the cut accepts. The class must be part of its sweep.
    pub fn accepts(&self, class: &impl Sorted) -> u64 {
        self.above
            .map_or(0, |key| class.total() - class.place(key).below)
    }

    /// The threshold: midway between the scores on either side, if such a number exists.
    pub fn threshold(&self) -> f64 {
        match (
            self.below.map(sort_key::score),
            self.above.map(sort_key::score),
        ) {
            (Some(f64::NEG_INFINITY), Some(f64::INFINITY)) | (None, None) => 0.0,
            (Some(f64::NEG_INFINITY) | None, Some(above)) => above,
            (Some(below), Some(f64::INFINITY) | None) => below.next_up(),
            (Some(below), Some(above)) => Some(below.midpoint(above))
                .filter(|&middle| middle > below)
                .unwrap_or(above),
        }
    }
}

/// Interpolates between two (imbalance, FMR) points for the FMR at which the imbalance is zero.
pub(super) fn crossing([(before, fmr_before), (after, fmr_after)]: [(i128, f64); 2]) -> f64 {
    fmr_after + (fmr_before - fmr_after) * (-after as f64 / (before - after) as f64)
}

/// ⌊`rate` × `total`⌋, with the rate read as the decimal that was typed: 0.3 of 10 is 3, not 2.
pub fn share_of(rate: f64, total: u64) -> u64 {
    let text = format!("{rate:e}");
    let (mantissa, exponent) = text.split_once('e').expect("a rate is finite");
    let digits = mantissa.replace('.', "");
    let decimals = digits.len() as i32 - 1 - exponent.parse::<i32>().expect("an exponent is whole");
    let product = digits.parse::<u128>().expect("a rate is not negative") * u128::from(total);
    10_u128
        .checked_pow(decimals as u32)
        .map_or(0, |divisor| (product / divisor) as u64)
}
