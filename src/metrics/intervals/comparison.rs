//! Comparing each system with the first, by the differences of their resamples.

use indexmap::IndexMap;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::bootstrap::{Bootstrap, digest};
use crate::report::comparison::{Comparison, Verdict};
use crate::report::result_row::result_name;
use crate::report::{
    Better, Entry, Listing, Measured, MetricKey, Note, Report, ResultRow, Spread, Units,
};
use crate::support::statistics::{mean, probit};
impl Bootstrap {
    /// Compares the systems if that was asked for, and records the settings.
    pub fn conclude(&self, report: &mut Report) {
        if self.compares {
            let mut comparisons = self.compare(report);
            add_differences(&comparisons, report);
            let row_of: foldhash::HashMap<_, _> = report
                .table_rows()
                .iter()
                .map(|row| {
                    (
                        (&row.system, row.set, &row.group),
                        report.keys_shown_of(row),
                    )
                })
                .collect();
            comparisons.retain(|found| {
                row_of[&(&found.system, found.set, &found.group)]
                    .iter()
                    .any(|key| key.undelta() == found.key())
            });
            let adjusted = holm(&Vec::from_iter(comparisons.iter().map(|found| found.p)));
            for (found, p_holm) in comparisons.iter_mut().zip(adjusted) {
                (found.p_holm, found.is_significant) = (p_holm, p_holm < 1.0 - self.level);
            }
            let listings: Vec<_> = comparisons
                .chunk_by(|a, b| a.reference == b.reference)
                .map(|rows| listing(rows, report))
                .collect();
            report.listings.extend(listings);
            report.comparisons = comparisons;
        }
        self.describe_in(report);
    }

    /// Compares the systems within each data set, on every metric that has resamples.
    fn compare(&self, report: &Report) -> Vec<Comparison> {
        let mut datasets: IndexMap<_, Vec<_>> = IndexMap::new();
        for row in report.table_rows() {
            datasets
                .entry(report.view.dataset_of(&row.system))
                .or_default()
                .push(row);
        }
        let mut comparisons = Vec::new();
        for rows in datasets.values() {
            let (firsts, others) =
                rows.split_at(rows.partition_point(|row| row.system == rows[0].system));
            for row in others {
                if let Some(first) = firsts
                    .iter()
                    .find(|first| (first.set, &first.group) == (row.set, &row.group))
                {
                    comparisons.extend(
                        row.metrics
                            .keys()
                            .filter_map(|&key| self.comparison(row, first, key)),
                    );
                }
            }
        }
        comparisons
    }

    fn comparison(
        &self,
        row: &ResultRow,
        reference: &ResultRow,
        key: MetricKey,
    ) -> Option<Comparison> {
        let (ours, theirs) = (row.get(key)?, reference.get(key)?);
        let (units, their_units) = (
            ours.replicates.as_ref()?.units,
            theirs.replicates.as_ref()?.units,
        );
        let differences: Vec<_> = self
            .resamples_of(ours, &row.system)
            .zip(self.resamples_of(theirs, &reference.system))
            .map(|(a, b)| difference(a, b))
            .collect();
        let interval = self.interval(differences.iter().copied(), units);
        let value = difference(ours.value.number(), theirs.value.number());

        // A loss is how much worse this system is, with its failures as errors.
        let penalty = row.penalty_for_failures(key) - reference.penalty_for_failures(key);
        let loss = |difference: f64| {
            penalty
                + if key.metric.better == Better::Higher {
                    -difference
                } else {
                    difference
                }
        };
        let verdict = interval
            .filter(|ends| !value.is_nan() && !ends.iter().any(|end| end.is_nan()))
            .map(|ends| match ends.map(loss) {
                [a, b] if a.max(b) < 0.0 => Verdict::Better,
                [a, b] if a.min(b) > 0.0 => Verdict::Worse,
                _ => Verdict::Unclear,
            });
        let losses: Vec<_> = differences
            .into_iter()
            .map(loss)
            .filter(|loss| !loss.is_nan())
            .collect();
        Some(Comparison {
            reference: reference.system.clone(),
            system: row.system.clone(),
            set: row.set,
            group: row.group.clone(),
            difference: Measured {
                interval,
                ..Measured::new(key.delta(), value.into())
            },
            verdict,
            counts_failures: penalty != 0.0,
            is_paired: (units.count, units.digest) == (their_units.count, their_units.digest),
            p: verdict.map_or(f64::NAN, |_| p_value(&losses, units)),
            p_holm: f64::NAN,
            is_significant: false,
        })
    }

    /// The resamples of `measured`. For a mean over runs, each gains a draw from Student's t, which
    /// adds the uncertainty between the runs.
    fn resamples_of<'m>(
        &self,
        measured: &'m Measured,
        system: &str,
    ) -> impl Iterator<Item = f64> + use<'m> {
        let mut random = fastrand::Rng::with_seed(digest(self.seed, system.as_bytes()));
        let error = measured.spread.and_then(|Spread { deviation, runs }| {
            StudentsT::new(0.0, deviation / (runs as f64).sqrt(), runs as f64 - 1.0).ok()
        });
        let values = measured
            .replicates
            .iter()
            .flat_map(|replicates| &replicates.values);
        values.map(move |value| {
            value + error.map_or(0.0, |error| error.inverse_cdf(random.f64().max(1e-12)))
        })
    }
}

/// a − b, or 0 if they differ only in their last bits, as one ratio computed in two ways may.
fn difference(a: f64, b: f64) -> f64 {
    if (a - b).abs() < 1e-14 * a.abs() {
        0.0
    } else {
        a - b
    }
}

/// One minus the confidence level at which the interval of `differences` would end at 0, so that
/// the p-value and the interval never disagree.
fn p_value(differences: &[f64], units: Units) -> f64 {
    let (centre, resamples) = (mean(differences.iter().copied()), differences.len() as f64);
    let beyond = |sign: f64| {
        let mut sorted: Vec<_> = differences
            .iter()
            .map(|difference| sign * difference)
            .collect();
        sorted.sort_unstable_by(f64::total_cmp);
        match sorted.partition_point(|&difference| difference <= 0.0) {
            0 => 0.0,
            all if all == sorted.len() => 1.0,
            count => {
                (count as f64 - 1.0
                    + (sorted[count - 1] / (sorted[count - 1] - sorted[count])).min(1.0))
                    / (resamples - 1.0)
            }
        }
    };
    // A thousand resamples cannot give p below 0.001, which may not survive a multiple-testing
    // correction. Smaller values come from the distance to 0 in standard errors.
    let standard_errors = centre.abs()
        / mean(
            differences
                .iter()
                .map(|difference| (difference - centre).powi(2)),
        )
        .sqrt();
    let farthest = if standard_errors.is_finite() {
        standard_errors
    } else {
        0.0
    }
    .max(-probit(1.0 / (resamples + 1.0)));
    let deviate = (-probit(beyond(1.0).min(beyond(-1.0)).min(0.5))).min(farthest);
    let count = units.effective_count.max(2.0);
    let student = StudentsT::new(0.0, 1.0, count - 1.0).expect("there is a degree of freedom");
    (2.0 * student.sf(deviate * ((count - 1.0) / count).sqrt())).clamp(f64::MIN_POSITIVE, 1.0)
}

/// Holm's step-down adjustment (1979). A NaN does not count as a test, and stays NaN.
fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len())
        .filter(|&test| !p_values[test].is_nan())
        .collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (p_values.to_vec(), 0.0_f64);
    for (place, &test) in order.iter().enumerate() {
        highest = highest.max((order.len() - place) as f64 * p_values[test]);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}

/// Gives each result its differences as metrics. A run gets those of its experiment's mean.
fn add_differences(comparisons: &[Comparison], report: &mut Report) {
    let mut of_row = foldhash::HashMap::<_, Vec<_>>::default();
    for found in comparisons {
        of_row
            .entry((found.system.clone(), found.set, found.group.clone()))
            .or_default()
            .push(found);
        if !found.is_paired {
            report.add_note(Note::NotPaired {
                result: result_name(&found.system, found.set, found.group.as_deref()),
                rival: found.reference.clone(),
            });
        }
    }
    let owners = report
        .results
        .iter()
        .map(|result| report.table_row_of(result))
        .chain(&report.means);
    let owners: Vec<_> = owners
        .map(|row| (row.system.clone(), row.set, row.group.clone()))
        .collect();
    for (row, owner) in report
        .results
        .iter_mut()
        .chain(&mut report.means)
        .zip(owners)
    {
        row.metrics.extend(
            of_row
                .get(&owner)
                .into_iter()
                .flatten()
                .map(|found| (found.difference.key, found.difference.clone())),
        );
    }
}

/// Lists `comparisons`, which must share one reference system.
fn listing(comparisons: &[Comparison], report: &Report) -> Listing {
    let view = &report.view;
    let name_of = |system: &'_ str| {
        view.places
            .get(system)
            .map_or(system, |place| &place.system)
            .to_owned()
    };
    let row = |found: &Comparison| {
        let [low, high] = found.difference.interval.unwrap_or([f64::NAN; 2]);
        let mut row = Vec::from(
            [
                result_name(
                    &name_of(&found.system),
                    report.shown_set(found.set),
                    found.group.as_deref(),
                ),
                view.label(found.key()),
            ]
            .map(Entry::Text),
        );
        row.extend(
            [found.difference.value.number(), low, high]
                .map(|number| Entry::Number(number, found.key().metric.unit)),
        );
        row.extend([
            Entry::Text(found.verdict_text()),
            Entry::PValue(found.p),
            Entry::PValue(found.p_holm),
        ]);
        row
    };
    let reference = &comparisons[0].reference;
    let on_dataset = view
        .dataset_of(reference)
        .map_or(String::new(), |dataset| format!(" on {dataset}"));
    let columns = [
        "System",
        "Metric",
        "Difference",
        "Low",
        "High",
        "Verdict",
        "p",
        "p Holm",
    ];
    Listing::new(
        Listing::COMPARISON,
        format!("Difference from {}{on_dataset}", name_of(reference)),
        columns,
        comparisons.iter().map(row).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holm_multiplies_the_smallest_by_all_and_never_falls() {
        let adjusted = holm(&[0.125, f64::NAN, 0.0625, 0.5, 0.15625]);
        assert_eq!(
            [adjusted[0], adjusted[2], adjusted[3], adjusted[4]],
            [0.375, 0.25, 0.5, 0.375]
        );
        assert!(adjusted[1].is_nan());
    }

    #[test]
    fn the_p_value_of_normal_resamples_is_that_of_their_distance_from_zero() {
        for (centre, expected) in [(0.0, 1.0), (1.96, 0.05), (-2.576, 0.01), (5.0, 5.7e-7)] {
            let differences: Vec<_> = (1..20_000)
                .map(|step| centre + probit(f64::from(step) / 20_000.0))
                .collect();
            assert!(
                (p_value(&differences, Units::new(100_000, 0)) / expected - 1.0).abs() < 0.03,
                "{centre}"
            );
        }
    }
}
