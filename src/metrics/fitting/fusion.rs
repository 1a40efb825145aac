//! Score-level fusion of several systems.

use rayon::prelude::*;

use crate::error::{OrFail, Result, ensure, error};
use crate::metrics::class::Class;
use crate::metrics::fitting::logistic::{Slope, minimise, terms};
use crate::metrics::sweep::{FixedSum, sort_key};
use crate::support::parallel;
use crate::support::sums::dot;

/// Trials per partial sum. The sums are added in order, so threads do not affect the result.
const BATCH: usize = 512;
const BATCHES_IN_PIECE: usize = 64;
/// A first fit on about this many trials leaves few steps for the full fit.
const FIRST_FIT: usize = 200_000;

/// How the scores of several systems become one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Fuse {
    /// By logistic regression, which gives log-likelihood ratios
    Logistic,
    /// The mean, once each system's scores are standardised
    Mean,
}

pub struct Fusion {
    pub weights: Vec<f64>,
    pub offset: f64,
}

impl Fusion {
    /// Each of `systems` has one score per entry of `classes`, and a name in `names`.
    pub fn fit(
        method: Fuse,
        classes: &[Class],
        systems: &[Vec<f64>],
        names: &[String],
    ) -> Result<Self> {
        let mut scales = Vec::new();
        for ((centre, deviation), name) in parallel::map(systems, |scores| moments(scores))
            .into_iter()
            .zip(names)
        {
            ensure!(
                deviation.is_normal(),
                Degenerate,
                "the scores of {name} are all equal, or not all finite, so they cannot be fused"
            );
            scales.push((centre, deviation));
        }
        let mut point = vec![1.0 / systems.len() as f64; systems.len()];
        point.push(0.0);
        if method == Fuse::Logistic {
            point = TrainingData {
                classes,
                systems,
                scales: &scales,
            }
            .fit()?;
        }
        let weights: Vec<_> = point
            .iter()
            .zip(&scales)
            .map(|(weight, (_, deviation))| weight / deviation)
            .collect();
        let shift: f64 = weights
            .iter()
            .zip(&scales)
            .map(|(weight, (centre, _))| weight * centre)
            .sum();
        Ok(Self {
            offset: point[systems.len()] - shift,
            weights,
        })
    }

    /// A trial that any system failed is a failure.
    pub fn scores(&self, systems: &[Vec<f64>]) -> Vec<f64> {
        let score = |row: usize| {
            let terms = self
                .weights
                .iter()
                .zip(systems)
                .map(|(weight, scores)| weight * scores[row]);
            terms.fold(self.offset, |sum, term| sum + term)
        };
        (0..systems[0].len()).into_par_iter().map(score).collect()
    }
}

/// The mean and population standard deviation of the non-NaN scores, independent of their order.
fn moments(scores: &[f64]) -> (f64, f64) {
    let valid = || scores.iter().copied().filter(|score| !score.is_nan());
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        let bound = valid().map(|score| term(score).abs()).fold(0.0, f64::max);
        if !bound.is_finite() {
            return f64::NAN;
        }
        let mut sum = FixedSum::up_to(bound);
        for chunk in scores.chunks(4096) {
            sum.add_each(
                chunk
                    .iter()
                    .filter(|score| !score.is_nan())
                    .map(|&score| term(score)),
            );
        }
        sum.mean(valid().count() as u64)
    };
    let centre = mean_of(&|score| score);
    (centre, mean_of(&|score| (score - centre).powi(2)).sqrt())
}

struct TrainingData<'a> {
    classes: &'a [Class],
    systems: &'a [Vec<f64>],
    /// The mean and standard deviation of each system.
    scales: &'a [(f64, f64)],
}

impl TrainingData<'_> {
    /// The weights of the standardised scores, and then the offset. Each class has half of the
    /// weight, as in a calibration.
    fn fit(&self) -> Result<Vec<f64>> {
        let has_impostors = self.classes.contains(&Class::Impostor);
        let negative = if has_impostors {
            Class::Impostor
        } else {
            Class::Attack
        };
        let all = [Class::Genuine, negative].map(|class| self.standardised(class));
        let fit = |rows: &[Vec<f64>; 2], start: Vec<f64>| {
            let at = |point: &[f64]| {
                self.mean_slope(&rows[0], -1.0, point)
                    .plus(&self.mean_slope(&rows[1], 1.0, point), 1.0)
            };
            // If the classes are linearly separable, the loss has no minimum.
            minimise(start, at).filter(|best| at(best).loss > 1e-12)
        };
        let mut start = vec![0.0; self.systems.len() + 1];
        let width = self.systems.len();
        if all[0].len() + all[1].len() > 2 * FIRST_FIT * width {
            let few = all.each_ref().map(|rows| {
                rows.chunks(width)
                    .step_by(1 + 2 * rows.len() / width / FIRST_FIT)
                    .flatten()
                    .copied()
                    .collect()
            });
            start = fit(&few, start.clone()).unwrap_or(start);
        }
        fit(&all, start).or_fail(|| {
            error!(
                Degenerate,
                "together the systems make no error on the development set, so no weights are the \
                 best; use --fuse mean"
            )
        })
    }

    /// The standardised scores of the trials of `class` that no system failed, trial by trial. They
    /// are sorted, so that row order cannot affect a sum.
    fn standardised(&self, class: Class) -> Vec<f64> {
        let scores_of = |row: usize| self.systems.iter().map(move |scores| scores[row]);
        let is_valid = |&row: &usize| {
            self.classes[row] == class && scores_of(row).all(|score| !score.is_nan())
        };
        let mut rows: Vec<_> = (0..self.classes.len())
            .filter(is_valid)
            .map(|row| (sort_key::of(self.systems[0][row]), row))
            .collect();
        rows.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| {
                scores_of(a.1)
                    .map(sort_key::of)
                    .cmp(scores_of(b.1).map(sort_key::of))
            })
        });
        let of_rows = |rows: &[(u64, usize)]| {
            rows.iter()
                .flat_map(|&(_, row)| {
                    scores_of(row)
                        .zip(self.scales)
                        .map(|(score, (centre, deviation))| (score - centre) / deviation)
                })
                .collect::<Vec<_>>()
        };
        parallel::map(rows.chunks(1 << 16), of_rows).concat()
    }

    fn mean_slope(&self, trials: &[f64], sign: f64, point: &[f64]) -> Slope {
        let width = self.systems.len();
        let pieces = parallel::map(trials.chunks(width * BATCH * BATCHES_IN_PIECE), |trials| {
            sum_slope(trials, sign, point)
        });
        let share = 1.0 / (trials.len() / width) as f64;
        pieces.iter().fold(Slope::zero(point.len()), |sum, piece| {
            sum.plus(piece, share)
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn sum_slope(trials: &[f64], sign: f64, point: &[f64]) -> Slope {
    let width = point.len() - 1;
    let mut slope = Slope::zero(point.len());
    // The last input is 1, for the offset.
    let mut inputs = vec![[1.0; BATCH]; point.len()];
    for trials in trials.chunks(width * BATCH) {
        for (system, input) in inputs[..width].iter_mut().enumerate() {
            input
                .iter_mut()
                .zip(trials.chunks_exact(width))
                .for_each(|(input, scores)| *input = scores[system]);
        }
        let (mut ratios, [mut losses, mut errors, mut curvatures]) =
            ([0.0; BATCH], [[0.0; BATCH]; 3]);
        for (input, weight) in inputs.iter().zip(point) {
            ratios
                .iter_mut()
                .zip(input)
                .for_each(|(ratio, input)| *ratio += weight * input);
        }
        for row in 0..(trials.len() / width).min(BATCH) {
            [losses[row], errors[row], curvatures[row]] = terms(ratios[row], sign);
        }
        slope.loss += dot(&losses, &[1.0; BATCH]);
        for (index, input) in inputs.iter().enumerate() {
            slope.gradient[index] += dot(&errors, input);
            let weighted: [f64; BATCH] = std::array::from_fn(|row| curvatures[row] * input[row]);
            for (sum, other) in slope.curvature[index].iter_mut().zip(&inputs) {
                *sum += dot(&weighted, other);
            }
        }
    }
    slope
}
