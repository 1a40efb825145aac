//! Widening intervals where resampling understates the uncertainty.

use crate::metrics::catalogue::*;
use crate::metrics::classes::Classes;
use crate::metrics::intervals::binomial;
use crate::metrics::sweep::{Cost, Cut, Hull, Sorted, Sweep, share_of};
use crate::metrics::verification::cut_metrics::Costs;
use crate::report::{Measured, ResultRow};

/// The weights of FMR and FNMR in their mean.
const HALVES: Cost = Cost {
    miss: 0.5,
    false_alarm: 0.5,
};

pub struct Widening<'a> {
    pub classes: &'a Classes<'a>,
    pub costs: &'a Costs,
    pub level: f64,
}

impl Widening<'_> {
    /// A sample's minimum cost is biased low, and a resample's is lower still. So the interval is
    /// extended as far upwards as it goes downwards, like the basic bootstrap interval.
    pub fn allow_for_optimism(&self, measured: &mut Measured) {
        let (Some([low, _]), value) = (measured.interval, measured.value.number()) else {
            return;
        };
        let of_guessing = if measured.key.metric == &MIN_DCF_RAW {
            self.costs.of(measured.key).of_guessing()
        } else {
            1.0
        };
        measured.widen([low, (2.0 * value - low).min(of_guessing)]);
    }

    /// Resampling understates the uncertainty of rare errors, and shows none if there are no
    /// errors.
    pub fn widen_to_binomial(&self, measured: &mut Measured, hull: &Hull, threshold: f64) {
        let (sweep, key, value) = (self.classes.sweep(), measured.key, measured.value.number());
        let cost = self.costs.of(key);
        let cheapest = || sweep.cut_with_false_matches(hull.false_matches_at_least_cost(cost));
        let at_equal_error =
            |sweep: &Sweep| self.interval_of_sum(sweep, HALVES, &sweep.equal_error().0);
        let against_spoofs = Sweep {
            impostor: self.classes.scores().spoofs(),
            ..sweep
        };
        let [low, high] = match key.metric {
            metric if metric == &HTER => {
                self.interval_of_sum(&sweep, HALVES, &sweep.cut_at(threshold))
            }
            metric if [&EER, &EER_INTERPOLATED].contains(&metric) => at_equal_error(&sweep),
            metric if metric == &SPOOF_EER => at_equal_error(&against_spoofs),
            metric if [&ACT_DCF, &ACT_DCF_AT].contains(&metric) => self.interval_of_sum(
                &sweep,
                cost.normalised(),
                &sweep.cut_at(self.costs.bayes_threshold(key)),
            ),
            metric if [&MIN_DCF, &MIN_DCF_AT].contains(&metric) => self
                .interval_of_sum(&sweep, cost.normalised(), &cheapest())
                .map(|end| end.min(1.0)),
            metric if metric == &MIN_DCF_RAW => self
                .interval_of_sum(&sweep, cost, &cheapest())
                .map(|end| end.min(cost.of_guessing())),
            metric if metric == &FNMR_AT => self.interval_at_fmr(key.at.unwrap_or_default()),
            metric if metric == &TAR_AT => {
                let [low, high] = self.interval_at_fmr(key.at.unwrap_or_default());
                [1.0 - high, 1.0 - low]
            }
            // With no errors observed, the genuine trials alone leave this much uncertainty.
            metric if [&SASV_EER, &MIN_ADCF, &MIN_TDCF_2019].contains(&metric) && value == 0.0 => {
                binomial::interval(0, sweep.genuine.total(), self.level)
            }
            metric if metric == &AUC && value == 1.0 => {
                let fewest = sweep.genuine.total().min(sweep.impostor.total());
                binomial::interval(fewest, fewest, self.level)
            }
            _ => return,
        };
        measured.widen([low, high]);
    }

    /// The interval of a weighted sum of FMR and FNMR. Their half-widths are added in quadrature
    /// (Zou and Donner, 2008).
    fn interval_of_sum(&self, sweep: &Sweep, weights: Cost, cut: &Cut) -> [f64; 2] {
        let level = self.level;
        let fmr = binomial::interval(cut.false_matches, sweep.impostor.total(), level);
        let fnmr = binomial::interval(cut.false_non_matches, sweep.genuine.total(), level);
        let reach = |end: usize| {
            (weights.false_alarm * (fmr[end] - sweep.fmr(cut)))
                .hypot(weights.miss * (fnmr[end] - sweep.fnmr(cut)))
        };
        let value = sweep.cost(weights, cut);
        [(value - reach(0)).max(0.0), value + reach(1)]
    }

    fn interval_at_fmr(&self, target: f64) -> [f64; 2] {
        let sweep = self.classes.sweep();
        let misses_with = |false_matches: u64| {
            sweep
                .cut_with_false_matches(false_matches)
                .false_non_matches
        };
        interval_at_false_rate(
            target,
            [sweep.genuine.total(), sweep.impostor.total()],
            misses_with,
            self.level,
        )
    }
}

/// Adds two uncertainties in quadrature: that of the miss rate at a threshold, and that of the
/// threshold which accepts the share `target` of the `negatives`. `misses_with(n)` is the number of
/// misses when at most n negatives are accepted.
pub fn interval_at_false_rate(
    target: f64,
    [positives, negatives]: [u64; 2],
    misses_with: impl Fn(u64) -> u64,
    level: f64,
) -> [f64; 2] {
    let (rate_with, accepted) = (
        |accepted: u64| misses_with(accepted) as f64 / positives as f64,
        share_of(target, negatives),
    );
    let (value, [low, high]) = (
        rate_with(accepted),
        binomial::interval(misses_with(accepted), positives, level),
    );
    let lenient =
        negatives - binomial::most_events_within(1.0 - target, negatives, level).unwrap_or(0);
    let strict = binomial::most_events_within(target, negatives, level).unwrap_or(0);
    // The rule of three: with fewer expected false accepts, the threshold may well lie above every
    // negative's score.
    let is_bounded = target * negatives as f64 >= -(1.0 - level).ln();
    [
        (value - (value - low).hypot(value - rate_with(lenient))).max(0.0),
        if is_bounded {
            (value + (high - value).hypot(rate_with(strict) - value)).min(1.0)
        } else {
            1.0
        },
    ]
}

/// Adds APCER's and BPCER's half-widths in quadrature.
pub fn widen_acer(result: &mut ResultRow) {
    let reaches = [&APCER, &BPCER].map(|rate| {
        let measured = result.get(rate)?;
        Some(measured.interval?.map(|end| end - measured.value.number()))
    });
    if let ([Some(a), Some(b)], Some(acer)) = (reaches, result.get_mut(&ACER)) {
        let (value, [down, up]) = (
            acer.value.number(),
            [0, 1].map(|end| a[end].hypot(b[end]) / 2.0),
        );
        acer.widen([(value - down).max(0.0), value + up]);
    }
}
