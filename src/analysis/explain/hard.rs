//! The subjects and the conditions that have more errors than chance explains.

use statrs::function::beta::beta_reg;

use super::chance::{NullDistribution, ScoreMoments};
use super::counts::{Counts, ErrorCounts};
use crate::support::statistics::probit;

/// The probability that a run on clean data reports any condition.
const FALSE_ALARM: f64 = 0.05;
/// The expected number of subjects reported by chance alone.
const SUBJECTS_BY_CHANCE: f64 = 0.5;
/// With fewer errors of a kind in all, any subject that has one has more than their share.
pub const FEWEST_TO_SHARE: u64 = 10;
/// A hard subject has at least this multiple of the whole set's error rate.
const SUBJECT_RATIO: f64 = 3.0;
/// A hard condition has at least this multiple of the other trials' error rate, which is NIST's
/// limit for groups.
const CONDITION_RATIO: f64 = 1.25;
const FEWEST_ERRORS: u64 = 3;

impl Counts {
    pub fn rate(self) -> f64 {
        self.errors as f64 / self.trials as f64
    }

    pub fn without(self, part: Self) -> Self {
        Self {
            trials: self.trials - part.trials,
            errors: self.errors - part.errors,
            weak: self.weak - part.weak,
        }
    }
}

/// The subjects with far more than their share of errors. Each comes with its counts, its effective
/// number of independent trials and, for genuine trials, its scores.
pub fn hard_subjects(subjects: &[(Counts, u64)], scores: Option<&[ScoreMoments]>) -> Vec<usize> {
    let mut all = Counts::default();
    subjects.iter().for_each(|(counts, _)| all += *counts);
    let looks = subjects
        .iter()
        .filter(|(counts, _)| counts.trials > 0)
        .count() as f64;
    let cells: Vec<_> = scores
        .unwrap_or_default()
        .iter()
        .copied()
        .filter(|cell| cell.trials > 0)
        .collect();
    let chance = NullDistribution::of_low(&cells);
    let is_hard = |&subject: &usize| {
        let (counts, independent) = subjects[subject];
        if counts.errors < 2
            || all.errors < FEWEST_TO_SHARE
            || counts.rate() < SUBJECT_RATIO * all.rate()
        {
            return false;
        }
        // This is the probability of at least this rate in that many independent trials.
        let trials = independent.clamp(1, counts.trials) as f64;
        let errors = counts.rate() * trials;
        let of_errors = beta_reg(errors, trials - errors + 1.0, all.rate());
        let of_scores = chance
            .as_ref()
            .zip(scores)
            .map_or(1.0, |(chance, scores)| chance.of(scores[subject]));
        of_errors.min(of_scores) * looks < SUBJECTS_BY_CHANCE
    };
    (0..subjects.len()).filter(is_hard).collect()
}

/// One value of an attribute, against all other trials of the class.
pub struct Contrast {
    /// Its number among the values of all attributes.
    pub value: usize,
    pub with: Counts,
    pub elsewhere: Counts,
    /// `with` and `elsewhere` for the system that this one is compared with.
    pub before: Option<[Counts; 2]>,
    /// The difference, in standard errors.
    pub deviations: f64,
}

/// For each value, the subjects that have it, with their counts.
fn by_value(error_counts: &ErrorCounts, values: usize) -> Vec<Vec<(usize, Counts)>> {
    let mut by_value = vec![Vec::new(); values];
    for (subject, counts) in error_counts.subjects.iter().enumerate() {
        counts
            .by_value
            .iter()
            .for_each(|&(value, counts)| by_value[value].push((subject, counts)));
    }
    by_value
}

/// Tests each attribute value. Given `earlier` counts of the same subjects and values, it tests the
/// change from those.
pub fn contrasts(
    error_counts: &ErrorCounts,
    earlier: Option<&ErrorCounts>,
    values: usize,
) -> Vec<Contrast> {
    let (ours, theirs) = (
        by_value(error_counts, values),
        earlier.map(|earlier| by_value(earlier, values)),
    );
    let split = |error_counts: &ErrorCounts, of_value: &[(usize, Counts)]| {
        let mut parts: Vec<_> = error_counts
            .subjects
            .iter()
            .map(|subject| [Counts::default(), subject.all])
            .collect();
        of_value
            .iter()
            .for_each(|&(subject, with)| parts[subject] = [with, parts[subject][1].without(with)]);
        parts
    };
    let total = |parts: &[[Counts; 2]]| {
        [0, 1].map(|side| {
            let mut all = Counts::default();
            parts.iter().for_each(|part| all += part[side]);
            Counts {
                trials: all.trials / error_counts.sides,
                errors: all.errors / error_counts.sides,
                weak: all.weak / error_counts.sides,
            }
        })
    };
    let contrast = |value: usize| {
        let parts = split(error_counts, &ours[value]);
        let before = earlier
            .zip(theirs.as_ref())
            .map(|(earlier, theirs)| split(earlier, &theirs[value]));
        let [with, elsewhere] = total(&parts);
        let test = |events: fn(Counts) -> u64| {
            let change = |subject: usize, side: usize| {
                let now = parts[subject][side];
                let Some(before) = &before else {
                    return (events(now) as f64, now.trials as f64);
                };
                let before = before[subject][side];
                // A system may have failed on some trials, or lost some with its suspects.
                if before.trials == 0 {
                    (0.0, 0.0)
                } else {
                    (
                        events(now) as f64
                            - events(before) as f64 * now.trials as f64 / before.trials as f64,
                        now.trials as f64,
                    )
                }
            };
            deviations(
                &(0..parts.len())
                    .map(|subject| [0, 1].map(|side| change(subject, side)))
                    .collect::<Vec<_>>(),
                error_counts.sides as f64,
            )
        };
        (with.trials > 0 && elsewhere.trials > 0).then(|| Contrast {
            value,
            with,
            elsewhere,
            deviations: test(|counts| counts.errors).max(test(|counts| counts.weak)),
            before: before.as_deref().map(total),
        })
    };
    (0..values).filter_map(contrast).collect()
}

/// The difference between the rates with and without a value, in standard errors clustered by
/// subject. Each subject has (events, trials) for both, and a trial counts for `sides` subjects.
fn deviations(subjects: &[[(f64, f64); 2]], sides: f64) -> f64 {
    let totals = [0, 1].map(|side| {
        subjects.iter().fold((0.0, 0.0), |all, subject| {
            (all.0 + subject[side].0, all.1 + subject[side].1)
        })
    });
    let (trials, rate) = (
        totals[0].1 + totals[1].1,
        (totals[0].0 + totals[1].0) / (totals[0].1 + totals[1].1),
    );
    let (mut of_difference, mut of_rate) = (0.0, 0.0);
    for subject in subjects {
        let [with, elsewhere] = subject.map(|(events, trials)| events - rate * trials);
        of_difference += (with / totals[0].1 - elsewhere / totals[1].1).powi(2);
        of_rate += (with + elsewhere).powi(2);
    }
    // A few error-free subjects would seem to agree closely, so the variance is at least that of a
    // random subset of this size.
    let variance = of_difference.max(of_rate / trials * (1.0 / totals[0].1 + 1.0 / totals[1].1));
    (totals[0].0 / totals[0].1 - totals[1].0 / totals[1].1) / (sides * variance.sqrt())
}

impl Contrast {
    /// Whether the value is significantly worse, allowing for `looks` tests in all.
    pub fn is_clear(&self, looks: usize) -> bool {
        let rest = match self.before {
            Some([with, elsewhere]) => {
                with.rate() + (self.elsewhere.rate() - elsewhere.rate()).max(0.0)
            }
            None => self.elsewhere.rate(),
        };
        self.with.errors >= FEWEST_ERRORS
            && self.with.rate() >= CONDITION_RATIO * rest
            && self.deviations > -probit(FALSE_ALARM / looks as f64)
    }
}
