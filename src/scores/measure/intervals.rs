//! Confidence intervals of the verification metrics, and the band around a curve.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::classes::Classes;
use super::cllr::softplus;
use super::cut_metrics;
use super::resample::{LANES, Resample, Weighed, Weights, compare_classes};
use super::sweep::{Cost, Cut, Hull, Sorted, Sweep, share_of, sort_key};
use super::units::{Drawn, Scheme, effective_count};
use crate::binomial;
use crate::bootstrap::Bootstrap;
use crate::error::{OrFail, Result, ScoreError};
use crate::report::figure::Point;
use crate::report::{Measured, MetricKey, Note, Replicates, ResultRow, Units, Value};
use crate::scores::metrics::{
    ACT_DCF, AUC, CLLR, EER, FMR, FNMR, FNMR_AT, HTER, IAPMR, MIN_DCF, MIN_DCF_RAW,
};
use crate::text::{counted, shift_point};

/// With fewer subjects than this, resampling them says little.
const FEW_SUBJECTS: usize = 20;
/// The weights of FMR and FNMR in their mean.
const HALVES: Cost = Cost {
    miss: 0.5,
    false_alarm: 0.5,
};

/// The trials of a set or a group, ready to be resampled.
pub struct Resampler<'a> {
    classes: &'a Classes<'a>,
    bootstrap: &'a Bootstrap,
    units: Units,
    cost: Cost,
}

/// One resample of all three classes.
struct Replicate<'a> {
    genuine: Resample<'a>,
    impostor: Resample<'a>,
    attack: Resample<'a>,
    auc: f64,
    least_cost: f64,
}

impl<'a> Resampler<'a> {
    pub fn new(
        classes: &'a Classes<'a>,
        bootstrap: &'a Bootstrap,
        scheme: Scheme,
        cost: Cost,
    ) -> Self {
        let effective_count = effective_count(&classes.genuine.rows, scheme.units);
        Self {
            classes,
            bootstrap,
            units: Units {
                effective_count,
                ..scheme.units
            },
            cost,
        }
    }

    /// Gives the metrics of `result` their intervals; and if asked, returns that of FNMR along the
    /// curve.
    pub fn add_intervals(
        &self,
        result: &mut ResultRow,
        hull: &Hull,
        threshold: f64,
        with_band: bool,
    ) -> Vec<[Point; 2]> {
        let covered = [
            &FMR,
            &FNMR,
            &HTER,
            &EER,
            &FNMR_AT,
            &AUC,
            &CLLR,
            &IAPMR,
            &MIN_DCF,
            &MIN_DCF_RAW,
            &ACT_DCF,
        ];
        let impostors = self.classes.impostor.scores.total();
        let is_resolved = |key: &MetricKey| key.at.is_none_or(|fmr| share_of(fmr, impostors) > 0);
        let keys: Vec<_> = result
            .metrics
            .keys()
            .copied()
            .filter(|key| covered.contains(&key.metric) && is_resolved(key))
            .collect();
        let band_fmrs = if with_band {
            band_fmrs(impostors)
        } else {
            Vec::new()
        };
        let all_keys: Vec<_> = keys
            .iter()
            .copied()
            .chain(band_fmrs.iter().map(|&fmr| FNMR_AT.at(fmr)))
            .collect();
        let resamples = self.each_resample(keys.contains(&(&CLLR).into()), |replicate| {
            all_keys
                .iter()
                .map(|&key| self.statistic(key, replicate, threshold))
                .collect::<Vec<_>>()
        });
        let values_of = |index: usize| resamples.iter().map(move |values| values[index]);
        for (index, key) in keys.iter().enumerate() {
            let measured = &mut result.metrics[key];
            self.bootstrap.attach(
                measured,
                Replicates {
                    units: self.units,
                    values: values_of(index).collect(),
                },
            );
            if [&MIN_DCF, &MIN_DCF_RAW].contains(&key.metric) {
                self.allow_for_optimism(measured);
            }
            self.widen_to_binomial(measured, hull, threshold);
        }
        let edges = |(index, fmr): (usize, f64)| {
            Some(
                self.bootstrap
                    .interval(values_of(index), self.units)?
                    .map(|fnmr| Point::new(fmr, fnmr)),
            )
        };
        (keys.len()..).zip(band_fmrs).filter_map(edges).collect()
    }

    /// The lowest threshold at which the interval of the FMR ends at or below `target`.
    /// The numbers of false matches that are tried fall in steps of 2%.
    pub fn threshold_with_fmr_bound(&self, target: f64) -> Result<f64> {
        let (sweep, level) = (self.classes.sweep(), self.bootstrap.level);
        let impostors = sweep.impostor.total();
        let allowed = binomial::most_events_within(target, impostors, level).or_fail(|| {
            let needed = counted(binomial::trials_to_bound(target, level), "impostor score");
            ScoreError::FmrBoundUnreachable {
                target,
                needed,
                impostors,
            }
        })?;
        let fewer = |&count: &u64| count.checked_sub((count / 50).max(1));
        let cuts: Vec<_> = std::iter::successors(Some(allowed), fewer)
            .map(|count| sweep.cut_with_false_matches(count))
            .collect();
        let resamples = self.each_resample(false, |replicate| {
            cuts.iter()
                .map(|cut| self.statistic((&FMR).into(), replicate, cut.threshold()))
                .collect::<Vec<_>>()
        });
        let is_bounded = |(index, cut): &(usize, &Cut)| {
            let mut fmr = Measured::new((&FMR).into(), Value::Share(cut.false_matches, impostors));
            let values = resamples.iter().map(|values| values[*index]).collect();
            self.bootstrap.attach(
                &mut fmr,
                Replicates {
                    units: self.units,
                    values,
                },
            );
            fmr.interval.is_some_and(|[_, high]| high <= target)
        };
        let (_, cut) = cuts
            .iter()
            .enumerate()
            .find(is_bounded)
            .or_fail(|| ScoreError::InfiniteImpostors)?;
        Ok(cut.threshold())
    }

    fn each_resample<T: Send>(
        &self,
        with_cllr: bool,
        measure: impl Fn(&Replicate) -> T + Sync,
    ) -> Vec<T> {
        let Classes {
            genuine,
            impostor,
            attack,
        } = self.classes;
        let [genuine_costs, impostor_costs] =
            [(genuine, -1.0), (impostor, 1.0)].map(|(class, sign)| {
                let rows = if with_cllr { &class.rows[..] } else { &[] };
                rows.par_iter()
                    .map(|row| (softplus(sign * sort_key::score(row.key)) / LN_2) as f32)
                    .collect::<Vec<_>>()
            });
        let of_batch = |batch: usize| {
            let weights = Weights::of_batch(self.bootstrap, self.units, batch);
            let genuine = Weighed::new(&genuine.rows, &genuine_costs, &weights);
            let impostor = Weighed::new(&impostor.rows, &impostor_costs, &weights);
            let attack = Weighed::new(&attack.rows, &[], &weights);
            let (aucs, least_costs) = compare_classes(&genuine, &impostor, self.cost);
            let of_lane = |lane: usize| {
                let [genuine, impostor, attack] =
                    [&genuine, &impostor, &attack].map(|class| class.resample(lane));
                measure(&Replicate {
                    genuine,
                    impostor,
                    attack,
                    auc: aucs[lane],
                    least_cost: least_costs[lane],
                })
            };
            (0..LANES).map(of_lane).collect::<Vec<_>>()
        };
        let batches = self.bootstrap.resamples.div_ceil(LANES);
        let mut resamples: Vec<_> = (0..batches)
            .into_par_iter()
            .flat_map_iter(of_batch)
            .collect();
        resamples.truncate(self.bootstrap.resamples);
        resamples
    }

    fn statistic(&self, key: MetricKey, replicate: &Replicate, threshold: f64) -> f64 {
        let Replicate {
            genuine,
            impostor,
            attack,
            auc,
            least_cost,
        } = replicate;
        let sweep = Sweep { genuine, impostor };
        let has_both_classes = genuine.total() > 0 && impostor.total() > 0;
        match key.metric {
            metric if metric == &IAPMR => attack.accepted(threshold) as f64 / attack.total() as f64,
            metric if metric != &FMR && !has_both_classes => f64::NAN,
            metric if metric == &AUC => *auc,
            metric if metric == &CLLR => genuine.mean_cost().midpoint(impostor.mean_cost()),
            metric if metric == &MIN_DCF_RAW => *least_cost,
            metric if metric == &MIN_DCF => least_cost / self.cost.of_guessing(),
            _ => cut_metrics::value(key, &sweep, threshold, self.cost).number(),
        }
    }

    /// The least cost of a sample lies below the true one, and that of a resample lower again. So
    /// the interval reaches up by as much as it reaches down, as the basic bootstrap interval does.
    fn allow_for_optimism(&self, measured: &mut Measured) {
        let (Some([low, _]), value) = (measured.interval, measured.value.number()) else {
            return;
        };
        let of_guessing = if measured.key.metric == &MIN_DCF {
            1.0
        } else {
            self.cost.of_guessing()
        };
        measured.widen([low, (2.0 * value - low).min(of_guessing)]);
    }

    /// Resamples show too little doubt about rare errors, and none about those that never occurred.
    fn widen_to_binomial(&self, measured: &mut Measured, hull: &Hull, threshold: f64) {
        let (sweep, key, value) = (self.classes.sweep(), measured.key, measured.value.number());
        let cheapest = || sweep.cut_with_false_matches(hull.false_matches_at_least_cost(self.cost));
        let [low, high] = match key.metric {
            metric if metric == &HTER => self.interval_of_sum(HALVES, &sweep.cut_at(threshold)),
            metric if metric == &EER => self.interval_of_sum(HALVES, &sweep.equal_error().0),
            metric if metric == &ACT_DCF => self.interval_of_sum(
                self.cost.normalised(),
                &sweep.cut_at(self.cost.bayes_threshold()),
            ),
            metric if metric == &MIN_DCF => self
                .interval_of_sum(self.cost.normalised(), &cheapest())
                .map(|end| end.min(1.0)),
            metric if metric == &MIN_DCF_RAW => self
                .interval_of_sum(self.cost, &cheapest())
                .map(|end| end.min(self.cost.of_guessing())),
            metric if metric == &FNMR_AT => self.interval_at_fmr(key.at.unwrap_or_default()),
            metric if metric == &AUC && value == 1.0 => {
                let fewest = sweep.genuine.total().min(sweep.impostor.total());
                binomial::interval(fewest, fewest, self.bootstrap.level)
            }
            _ => return,
        };
        measured.widen([low, high]);
    }

    /// A weighted sum of FMR and FNMR. The reaches of their two intervals add as squares (Zou and
    /// Donner, 2008).
    fn interval_of_sum(&self, weights: Cost, cut: &Cut) -> [f64; 2] {
        let (sweep, level) = (self.classes.sweep(), self.bootstrap.level);
        let fmr = binomial::interval(cut.false_matches, sweep.impostor.total(), level);
        let fnmr = binomial::interval(cut.false_non_matches, sweep.genuine.total(), level);
        let reach = |end: usize| {
            (weights.false_alarm * (fmr[end] - sweep.fmr(cut)))
                .hypot(weights.miss * (fnmr[end] - sweep.fnmr(cut)))
        };
        let value = sweep.cost(weights, cut);
        [(value - reach(0)).max(0.0), value + reach(1)]
    }

    /// The doubt about the FNMR at a cut, and about which cut has the FMR `target`, add as squares.
    fn interval_at_fmr(&self, target: f64) -> [f64; 2] {
        let (sweep, level) = (self.classes.sweep(), self.bootstrap.level);
        let (cut, impostors) = (sweep.cut_at_fmr(target), sweep.impostor.total());
        let fnmr_with =
            |false_matches: u64| sweep.fnmr(&sweep.cut_with_false_matches(false_matches));
        let value = sweep.fnmr(&cut);
        let [low, high] = binomial::interval(cut.false_non_matches, sweep.genuine.total(), level);
        let lenient =
            impostors - binomial::most_events_within(1.0 - target, impostors, level).unwrap_or(0);
        let strict = binomial::most_events_within(target, impostors, level).unwrap_or(0);
        // The rule of three: with fewer expected false matches, the cut may well lie above every
        // impostor score.
        let is_bounded = target * impostors as f64 >= -(1.0 - level).ln();
        [
            (value - (value - low).hypot(value - fnmr_with(lenient))).max(0.0),
            if is_bounded {
                (value + (high - value).hypot(fnmr_with(strict) - value)).min(1.0)
            } else {
                1.0
            },
        ]
    }
}

/// What a reader of the intervals should know.
pub fn notes(scheme: Scheme, result: &ResultRow) -> Vec<Note> {
    let subjects = scheme.subjects;
    let mut notes = match scheme.drawn {
        Drawn::Rows => return vec![Note::SubjectsUnknown { resampled: "rows" }],
        Drawn::Samples => {
            return vec![Note::SubjectsUnknown {
                resampled: "the probes",
            }];
        }
        Drawn::Subjects => Vec::new(),
        Drawn::LinkedSubjects => vec![Note::SubjectsLinked {
            result: result.name(),
            subjects,
        }],
    };
    if subjects < FEW_SUBJECTS {
        notes.push(Note::FewSubjects {
            result: result.name(),
            subjects,
        });
    }
    notes
}

/// Spaced about evenly on a DET plot.
fn band_fmrs(impostors: u64) -> Vec<f64> {
    let low = (1..=impostors.ilog10() as i32 + 1)
        .rev()
        .flat_map(|decade| [1.0, 1.5, 2.2, 3.3, 4.7, 6.8].map(|step| shift_point(step, -decade)));
    low.chain([0.8, 0.9, 0.99, 1.0])
        .filter(|fmr| fmr * impostors as f64 >= 1.0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scores::{self, Input, Options, Source};

    fn interval(key: &str, genuine: &[f64], impostor: &[f64]) -> [f64; 2] {
        let mut options = Options::default();
        options.metrics.intervals.ci = Some(0.95);
        let input = Input::new("system", Source::Scores { genuine, impostor });
        scores::evaluate(&[input], &options).unwrap().results()[0]
            .interval(key)
            .unwrap()
    }

    #[test]
    fn no_error_in_any_resample_still_leaves_doubt() {
        let (genuine, impostor) = ([1.0; 50], [0.0; 200]);
        // With no error in n trials, the exact interval ends where (1 − p)^n is 2.5%.
        let [fnmr, fmr] = [50.0, 200.0].map(|trials: f64| 1.0 - 0.025_f64.powf(1.0 / trials));
        for (key, expected) in [
            ("fnmr", fnmr),
            ("fmr", fmr),
            ("hter", fnmr.hypot(fmr) / 2.0),
        ] {
            let [low, high] = interval(key, &genuine, &impostor);
            assert!(
                low == 0.0 && (high - expected).abs() < 1e-6,
                "{key}: {low} to {high}"
            );
        }
    }

    #[test]
    fn a_band_starts_at_one_false_match() {
        assert_eq!(band_fmrs(4), [0.33, 0.47, 0.68, 0.8, 0.9, 0.99, 1.0]);
    }
}
