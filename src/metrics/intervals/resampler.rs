//! Confidence intervals of the verification metrics, and the band around a curve.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::census::Census;
use super::units::trials_by_unit;
use crate::error::{Error, OrFail, Result, error};
use crate::metrics::catalogue::*;
use crate::metrics::classes::{ByClass, Classes};
use crate::metrics::intervals::binomial;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::intervals::resample::{
    LANES, Resample, UnitWeights, WeightedRows, compare_classes,
};
use crate::metrics::intervals::units::{ResampledUnit, Scheme, effective_count};
use crate::metrics::intervals::widening::{Widening, widen_acer};
use crate::metrics::sweep::{Cut, Hull, Sorted, sort_key};
use crate::metrics::verification::cllr::softplus;
use crate::metrics::verification::cut_metrics;
use crate::metrics::verification::cut_metrics::Costs;
use crate::report::figure::Point;
use crate::report::{Measured, MetricKey, Note, Replicates, Requested, ResultRow, Units, Value};
use crate::support::text::{counted, shift_point};
use crate::support::{parallel, stop};

/// With fewer subjects than this, resampling them says little.
const FEW_SUBJECTS: usize = 20;

/// The trials of a set or a group, ready to be resampled.
pub struct Resampler<'a> {
    classes: &'a Classes<'a>,
    bootstrap: &'a Bootstrap,
    units: Units,
    /// The same units, with the effective count of the impostor trials, on which alone the FMR depends.
    units_of_fmr: Units,
    costs: &'a Costs,
    /// Whether these scores are those of the tandem's countermeasure.
    is_countermeasure: bool,
}

/// One resample of all the classes.
struct Replicate<'a> {
    scores: ByClass<'a, Resample<'a>>,
    auc: f64,
    least_cost: f64,
}

impl<'a> Resampler<'a> {
    pub fn new(
        classes: &'a Classes<'a>,
        bootstrap: &'a Bootstrap,
        scheme: Scheme,
        costs: &'a Costs,
        is_countermeasure: bool,
    ) -> Self {
        let impostors = classes.impostor;
        let [units, units_of_fmr] = [
            trials_by_unit(&classes.genuine.rows, scheme.units),
            impostors.census.as_ref().map_or_else(
                || trials_by_unit(&impostors.rows, scheme.units),
                Census::trials_by_subject,
            ),
        ]
        .map(|sizes| Units {
            effective_count: effective_count(&sizes),
            ..scheme.units
        });
        Self {
            classes,
            bootstrap,
            units,
            units_of_fmr,
            costs,
            is_countermeasure,
        }
    }

    /// Adds intervals to the metrics of `result`. If `with_band`, returns the curve's FNMR band.
    pub fn add_intervals(
        &self,
        result: &mut ResultRow,
        hull: &Hull,
        threshold: f64,
        with_band: bool,
        requested: &Requested,
    ) -> Result<Vec<[Point; 2]>> {
        let mut covered = vec![
            &FMR, &FNMR, &HTER, &EER, &FNMR_AT, &FMR_AT, &TAR_AT, &CLLR, &IAPMR, &IAPAR,
        ];
        covered.extend(self.classes.impostor.census.is_none().then_some(&AUC));
        covered.extend(
            [
                &DETECTION_COSTS[..],
                &COSTS_AT_A_PRIOR,
                &BY_ATTACK_TYPE,
                &THREE_CLASSES,
            ]
            .concat(),
        );
        covered.extend(TANDEM_COSTS.iter().filter(|_| self.is_countermeasure));
        covered.extend(
            requested
                .any_of(&[&EER_INTERPOLATED])
                .then_some(&EER_INTERPOLATED),
        );
        let impostors = self.classes.impostor.scores.total();
        let is_covered = |measured: &&Measured| {
            covered.contains(&measured.key.metric)
                && measured.unresolved.is_none()
                && !measured.has_no_attempts
        };
        let keys: Vec<_> = result
            .metrics
            .values()
            .filter(is_covered)
            .map(|measured| measured.key)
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
        let resamples = self.each_resample(&keys, |replicate| {
            all_keys
                .iter()
                .map(|&key| self.statistic(key, replicate, threshold))
                .collect::<Vec<_>>()
        })?;
        let widening = Widening {
            classes: self.classes,
            costs: self.costs,
            level: self.bootstrap.level,
        };
        let values_of = |index: usize| resamples.iter().map(move |values| values[index]);
        for (index, key) in keys.iter().enumerate() {
            let measured = &mut result.metrics[key];
            self.bootstrap.attach(
                measured,
                Replicates {
                    units: if key.metric == &FMR {
                        self.units_of_fmr
                    } else {
                        self.units
                    },
                    values: values_of(index).collect(),
                },
            );
            if [
                &MIN_DCF,
                &MIN_DCF_RAW,
                &MIN_DCF_AT,
                &MIN_ADCF,
                &MIN_TDCF,
                &MIN_TDCF_2019,
            ]
            .contains(&key.metric)
            {
                widening.allow_for_optimism(measured);
            }
            widening.widen_to_binomial(measured, hull, threshold);
        }
        widen_acer(result);
        let edges = |(index, fmr): (usize, f64)| {
            Some(
                self.bootstrap
                    .interval(values_of(index), self.units)?
                    .map(|fnmr| Point::new(fmr, fnmr)),
            )
        };
        Ok((keys.len()..).zip(band_fmrs).filter_map(edges).collect())
    }

    /// The lowest threshold at which the FMR's upper bound is at most `target`. The search lowers
    /// the number of false matches in steps of 2%.
    pub fn threshold_with_fmr_bound(&self, target: f64) -> Result<f64> {
        let (sweep, level) = (self.classes.sweep(), self.bootstrap.level);
        let impostors = sweep.impostor.total();
        let allowed = binomial::most_events_within(target, impostors, level).or_fail(|| {
            let needed = counted(binomial::trials_to_bound(target, level), "impostor score");
            error!(
                InsufficientData,
                "no threshold brings the upper bound of the FMR down to {target}; that takes at \
                 least {needed}, and there are {impostors}"
            )
        })?;
        let fewer = |&count: &u64| count.checked_sub((count / 50).max(1));
        let cuts: Vec<_> = std::iter::successors(Some(allowed), fewer)
            .map(|count| sweep.cut_with_false_matches(count))
            .collect();
        let resamples = self.each_resample(&[], |replicate| {
            cuts.iter()
                .map(|cut| self.statistic((&FMR).into(), replicate, cut.threshold()))
                .collect::<Vec<_>>()
        })?;
        let is_bounded = |(index, cut): &(usize, &Cut)| {
            let mut fmr = Measured::new((&FMR).into(), Value::Share(cut.false_matches, impostors));
            let values = resamples.iter().map(|values| values[*index]).collect();
            self.bootstrap.attach(
                &mut fmr,
                Replicates {
                    units: self.units_of_fmr,
                    values,
                },
            );
            fmr.interval.is_some_and(|[_, high]| high <= target)
        };
        let (_, cut) = cuts.iter().enumerate().find(is_bounded).or_fail(|| {
            error!(
                InsufficientData,
                "no threshold rejects the infinite impostor scores"
            )
        })?;
        Ok(cut.threshold())
    }

    /// Calls `measure` on each resample. Cllr and minDCF each cost a pass over the rows, so they
    /// are computed only if they are in `keys`.
    fn each_resample<T: Send>(
        &self,
        keys: &[MetricKey],
        measure: impl Fn(&Replicate) -> T + Sync,
    ) -> Result<Vec<T>> {
        let Classes {
            genuine,
            impostor,
            attack,
            attack_types,
        } = self.classes;
        let with_cllr = keys.contains(&(&CLLR).into());
        let with_cost = keys
            .iter()
            .any(|key| [&MIN_DCF, &MIN_DCF_RAW].contains(&key.metric));
        let cost = with_cost.then(|| self.costs.of((&MIN_DCF).into()));
        let [genuine_costs, impostor_costs] =
            [(genuine, -1.0), (impostor, 1.0)].map(|(class, sign)| {
                let rows = if with_cllr { &class.rows[..] } else { &[] };
                rows.par_iter()
                    .map(|row| {
                        (softplus(sign * self.costs.log_scale * sort_key::score(row.key)) / LN_2)
                            as f32
                    })
                    .collect::<Vec<_>>()
            });
        let of_batch = |batch: usize| {
            stop::check()?;
            let weights = UnitWeights::of_batch(self.bootstrap, self.units, batch);
            let genuine = WeightedRows::new(&genuine.rows, &genuine_costs, &weights);
            let impostor = WeightedRows::new(&impostor.rows, &impostor_costs, &weights)
                .with_census(impostor.census.as_ref());
            let attack = WeightedRows::new(&attack.rows, &[], &weights);
            let (aucs, least_costs) = compare_classes(&genuine, &impostor, cost);
            let attack_types: Vec<_> = attack_types
                .iter()
                .map(|(_, attacks)| WeightedRows::new(&attacks.rows, &[], &weights))
                .collect();
            let of_lane = |lane: usize| {
                let [genuine, impostor, attack] =
                    [&genuine, &impostor, &attack].map(|class| class.resample(lane));
                let attack_types: Vec<_> = attack_types
                    .iter()
                    .map(|attacks| attacks.resample(lane))
                    .collect();
                measure(&Replicate {
                    scores: ByClass {
                        genuine: &genuine,
                        impostor: &impostor,
                        attack: &attack,
                        attack_types: attack_types.iter().collect(),
                    },
                    auc: aucs[lane],
                    least_cost: least_costs[lane],
                })
            };
            Ok::<Vec<_>, Error>((0..LANES).map(of_lane).collect())
        };
        let batches = self.bootstrap.resamples.div_ceil(LANES);
        let mut resamples: Vec<_> = parallel::try_map(0..batches, of_batch)?
            .into_iter()
            .flatten()
            .collect();
        resamples.truncate(self.bootstrap.resamples);
        Ok(resamples)
    }

    fn statistic(&self, key: MetricKey, replicate: &Replicate, threshold: f64) -> f64 {
        let Replicate {
            scores,
            auc,
            least_cost,
        } = replicate;
        let ByClass {
            genuine, impostor, ..
        } = scores;
        let has_both_classes = genuine.total() > 0 && impostor.total() > 0;
        // If a resample has lost all its attacks, its impostors would be mistaken for them.
        let lost_attacks = scores.attack.total() == 0 && !self.classes.attack.rows.is_empty();
        let needs_attacks = |metric| {
            metric == &IAPAR || THREE_CLASSES.contains(&metric) || TANDEM_COSTS.contains(&metric)
        };
        match key.metric {
            metric if ![&FMR, &IAPMR].contains(&metric) && !has_both_classes => f64::NAN,
            metric if lost_attacks && needs_attacks(metric) => f64::NAN,
            metric if metric == &AUC => *auc,
            metric if metric == &CLLR => genuine.mean_cost().midpoint(impostor.mean_cost()),
            metric if metric == &MIN_DCF_RAW => *least_cost,
            metric if metric == &MIN_DCF => least_cost / self.costs.of(key).of_guessing(),
            _ => cut_metrics::value(key, scores, threshold, self.costs).number(),
        }
    }
}

/// What a reader of the intervals should know.
pub fn notes(scheme: Scheme, result: &ResultRow) -> Vec<Note> {
    let subjects = scheme.subjects;
    let mut notes = match scheme.drawn {
        ResampledUnit::Lines | ResampledUnit::Rows => {
            return vec![Note::SubjectsUnknown { resampled: "rows" }];
        }
        ResampledUnit::Samples => {
            return vec![Note::SubjectsUnknown {
                resampled: "the probes",
            }];
        }
        ResampledUnit::Subjects => Vec::new(),
        ResampledUnit::LinkedSubjects => vec![Note::SubjectsLinked {
            result: result.name(),
            subjects,
        }],
    };
    if subjects < FEW_SUBJECTS {
        notes.push(Note::FewSubjects {
            result: result.name(),
            subjects,
        });
    } else if let Some(replicates) = result.get(&FNMR).and_then(|fnmr| fnmr.replicates.as_ref())
        && replicates.units.effective_count < (FEW_SUBJECTS / 2) as f64
    {
        notes.push(Note::UnequalSubjects {
            result: result.name(),
            subjects: replicates.units.effective_count.round() as usize,
        });
    }
    notes
}

/// The FMRs of the confidence band, spaced about evenly on a DET plot.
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
