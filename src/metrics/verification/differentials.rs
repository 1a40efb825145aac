//! Demographic differentials between groups, as in ISO/IEC 19795-10.

use crate::metrics::catalogue::{
    FMR, FMR_GINI, FMR_MAX_OVER_GEOMEAN, FMR_MAX_OVER_MIN, FMR_MAX_OVER_OVERALL, FNMR, FNMR_GINI,
    FNMR_MAX_OVER_GEOMEAN, FNMR_MAX_OVER_MIN, FNMR_MAX_OVER_OVERALL,
};
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::report::{Measured, Metric, MetricKey, Replicates, ResultRow, Units};
use crate::support::statistics::{mean, quantile};

/// The metrics of one kind of error.
pub struct DifferentialMetrics {
    max_over_min: &'static Metric,
    max_over_geomean: &'static Metric,
    gini: &'static Metric,
    rate: &'static Metric,
    max_over_overall: &'static Metric,
}

pub static OF_FMR: DifferentialMetrics = DifferentialMetrics {
    max_over_min: &FMR_MAX_OVER_MIN,
    max_over_geomean: &FMR_MAX_OVER_GEOMEAN,
    gini: &FMR_GINI,
    rate: &FMR,
    max_over_overall: &FMR_MAX_OVER_OVERALL,
};
pub static OF_FNMR: DifferentialMetrics = DifferentialMetrics {
    max_over_min: &FNMR_MAX_OVER_MIN,
    max_over_geomean: &FNMR_MAX_OVER_GEOMEAN,
    gini: &FNMR_GINI,
    rate: &FNMR,
    max_over_overall: &FNMR_MAX_OVER_OVERALL,
};

#[derive(Clone, Copy)]
enum Differential {
    MaxOverMin,
    MaxOverGeomean,
    Gini,
    /// The highest of the rates, which are given as multiples of the whole set's.
    MaxOverOverall,
}

impl Differential {
    /// NaN for fewer than two groups.
    fn of(self, rates: &[f64]) -> f64 {
        if let Self::MaxOverOverall = self {
            return rates.iter().copied().fold(f64::NAN, f64::max);
        }
        if rates.len() < 2 || rates.iter().any(|rate| rate.is_nan()) {
            return f64::NAN;
        }
        let highest = rates.iter().copied().fold(0.0, f64::max);
        match self {
            Self::MaxOverMin => highest / rates.iter().copied().fold(f64::INFINITY, f64::min),
            Self::MaxOverGeomean => highest / mean(rates.iter().map(|rate| rate.ln())).exp(),
            _ => spread(rates.to_vec()) / rates.iter().sum::<f64>(),
        }
    }

    /// How far the sampling error from `observed` to `resampled` can move the differential: a
    /// factor, or a difference for Gini and for the ratio to the whole set.
    fn error(self, observed: &[f64], resampled: &[f64]) -> f64 {
        let pairs = observed.iter().zip(resampled);
        if let Self::MaxOverOverall = self {
            return pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        }
        if let Self::Gini = self {
            let [before, after] = [observed, resampled].map(|rates| rates.iter().sum::<f64>());
            return spread(pairs.map(|(a, b)| b / after - a / before).collect());
        }
        let (up, down): (Vec<_>, Vec<_>) = pairs.map(|(a, b)| (b / a, a / b)).unzip();
        self.of(&up).max(self.of(&down))
    }

    /// Noise makes equal groups look unequal, so a percentile interval would never include
    /// equality. But each differential obeys the triangle inequality, so its error is at most its
    /// value on the rates' errors.
    fn interval(
        self,
        observed: &[f64],
        resamples: &[Vec<f64>],
        share_within: f64,
    ) -> Option<[f64; 2]> {
        let value = self.of(observed);
        if value.is_nan() {
            return None;
        }
        // A rate of 0 could stand for any small one.
        let error = |resampled: &Vec<f64>| {
            if matches!(self, Self::MaxOverOverall)
                || observed.iter().chain(resampled).all(|&rate| rate > 0.0)
            {
                self.error(observed, resampled)
            } else {
                f64::INFINITY
            }
        };
        let mut errors: Vec<_> = resamples.iter().map(error).collect();
        errors.sort_unstable_by(f64::total_cmp);
        let error = quantile(&errors, share_within);
        Some(match self {
            Self::Gini => [(value - error).max(0.0), (value + error).min(1.0)],
            // The worst group can be better than the whole set only if some trials have no group.
            Self::MaxOverOverall => [
                (value - error).max(if value < 1.0 { 0.0 } else { 1.0 }),
                value + error,
            ],
            _ => [(value / error).max(1.0), value * error],
        })
    }
}

/// The sum of the differences between all pairs, over n − 1. With that factor, one group with all
/// the errors has a Gini of 1.
fn spread(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len() as f64 - 1.0;
    let differences: f64 = values
        .iter()
        .zip(0..)
        .map(|(value, index)| value * (2.0 * f64::from(index) - last))
        .sum();
    differences.max(0.0) / last
}

/// The mean of `rates`, which has one rate per group.
pub fn mean_of(key: MetricKey, rates: &[&Measured], bootstrap: Option<&Bootstrap>) -> Measured {
    let mut measured = Measured::new(
        key,
        mean(rates.iter().map(|rate| rate.value.number())).into(),
    );
    let replicates: Vec<_> = rates
        .iter()
        .filter_map(|rate| rate.replicates.as_ref())
        .collect();
    let units = whole_units(&replicates);
    if let Some((bootstrap, units)) = bootstrap.zip(units) {
        // If each group is one subject, a resample leaves some groups out.
        let of_resample = |index: usize| {
            mean(
                replicates
                    .iter()
                    .map(|group| group.values[index])
                    .filter(|rate| !rate.is_nan()),
            )
        };
        let values = (0..bootstrap.resamples).map(of_resample).collect();
        bootstrap.attach(&mut measured, Replicates { units, values });
    }
    measured
}

/// The units of all the groups together.
fn whole_units(groups: &[&Replicates]) -> Option<Units> {
    let units = groups.first()?.units;
    let effective_count: f64 = groups.iter().map(|group| group.units.effective_count).sum();
    Some(Units {
        effective_count: effective_count.min(units.count as f64),
        ..units
    })
}

/// Adds the differentials of `rates`, which has one rate per group.
pub fn add(
    whole: &mut ResultRow,
    metrics: &DifferentialMetrics,
    rates: &[&Measured],
    bootstrap: Option<&Bootstrap>,
) {
    let observed: Vec<_> = rates.iter().map(|rate| rate.value.number()).collect();
    let replicates: Vec<_> = rates
        .iter()
        .filter_map(|rate| rate.replicates.as_ref())
        .collect();
    let fewest_units = replicates
        .iter()
        .map(|replicates| replicates.units)
        .min_by(|a, b| a.effective_count.total_cmp(&b.effective_count));
    let resample = |index: usize| {
        replicates
            .iter()
            .map(|replicates| replicates.values[index])
            .collect()
    };
    let resamples: Vec<Vec<f64>> = (0..bootstrap.map_or(0, |bootstrap| bootstrap.resamples))
        .map(resample)
        .collect();
    let kinds = [
        (metrics.max_over_min, Differential::MaxOverMin),
        (metrics.max_over_geomean, Differential::MaxOverGeomean),
        (metrics.gini, Differential::Gini),
    ];
    for (metric, differential) in kinds {
        let measured = whole.add(metric, differential.of(&observed));
        if let Some((bootstrap, units)) = bootstrap.zip(fewest_units) {
            measured.interval =
                differential.interval(&observed, &resamples, 1.0 - 2.0 * bootstrap.tail(units));
            // A group without errors has none in any resample, which would make a difference look
            // certain.
            let has_errors = observed.iter().all(|&rate| rate > 0.0);
            let value = |rates: &Vec<f64>| {
                if has_errors {
                    differential.of(rates)
                } else {
                    f64::NAN
                }
            };
            measured.replicates = Some(Replicates {
                units,
                values: resamples.iter().map(value).collect(),
            });
        }
    }
    let over =
        |rates: &[f64], overall: f64| Vec::from_iter(rates.iter().map(|rate| rate / overall));
    let (differential, ratios) = (
        Differential::MaxOverOverall,
        over(&observed, whole.number(metrics.rate)),
    );
    let overall = whole
        .get(metrics.rate)
        .and_then(|rate| rate.replicates.clone());
    let measured = whole.add(metrics.max_over_overall, differential.of(&ratios));
    if let (Some(bootstrap), Some(units), Some(overall)) = (bootstrap, fewest_units, overall) {
        let resamples: Vec<_> = resamples
            .iter()
            .zip(overall.values)
            .map(|(rates, overall)| over(rates, overall))
            .collect();
        measured.interval =
            differential.interval(&ratios, &resamples, 1.0 - 2.0 * bootstrap.tail(units));
        measured.replicates = Some(Replicates {
            units,
            values: resamples
                .iter()
                .map(|ratios| differential.of(ratios))
                .collect(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::Differential::{Gini, MaxOverGeomean, MaxOverMin, MaxOverOverall};

    #[test]
    fn noise_between_equal_groups_leaves_a_ratio_of_one_in_the_interval() {
        let resamples = [vec![1.5, 0.5]];
        assert_eq!(
            MaxOverOverall.interval(&[1.25, 0.75], &resamples, 0.95),
            Some([1.0, 1.5])
        );
        assert_eq!(
            MaxOverOverall.interval(&[1.75, 0.25], &resamples, 0.95),
            Some([1.5, 2.0])
        );
    }

    #[test]
    fn the_differentials_of_two_groups() {
        let values =
            [MaxOverMin, MaxOverGeomean, Gini].map(|differential| differential.of(&[0.01, 0.04]));
        assert!(
            values
                .iter()
                .zip([4.0, 2.0, 0.6])
                .all(|(value, expected)| (value - expected).abs() < 1e-12)
        );
    }

    #[test]
    fn an_interval_reaches_as_far_as_the_error_could_move_the_value() {
        let resamples = [vec![0.02, 0.04]];
        assert_eq!(
            MaxOverMin.interval(&[0.01, 0.04], &resamples, 0.95),
            Some([2.0, 8.0])
        );
        assert_eq!(
            MaxOverMin.interval(&[0.0, 0.04], &resamples, 0.95),
            Some([1.0, f64::INFINITY])
        );
    }
}
