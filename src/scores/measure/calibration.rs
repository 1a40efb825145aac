//! Turning scores into log-likelihood ratios by logistic regression.

use rayon::prelude::*;

use super::cllr::{exp_neg, softplus};
use super::collector::{Collected, Collecting, Collector};
use super::sweep::{ClassScores, Sweep, sort_key};
use super::trial::{Class, Trial};
use crate::error::{Result, ScoreError, bail, ensure};

const MOST_STEPS: usize = 200;

#[derive(Clone, Copy)]
pub struct Calibration {
    pub slope: f64,
    pub offset: f64,
}

/// The loss at one point, and the step of Newton's method from there.
struct Slope {
    loss: f64,
    step: [f64; 2],
    /// How much that step is expected to lower the loss, doubled.
    gain: f64,
}

impl Calibration {
    /// Finds the line with the least Cllr (Brümmer and du Preez, 2006), by Newton's method. Each
    /// class has half of the weight, and there is no penalty.
    pub fn fit(sweep: &Sweep) -> Result<Self> {
        let ([lowest_genuine, highest_genuine], [lowest_impostor, highest_impostor]) =
            (sweep.genuine.range(), sweep.impostor.range());
        let (low, high) = (
            lowest_genuine.min(lowest_impostor),
            highest_genuine.max(highest_impostor),
        );
        ensure!((high - low).is_finite(), ScoreError::InfiniteForCalibration);
        ensure!(
            lowest_genuine < highest_impostor && lowest_impostor < highest_genuine,
            ScoreError::Separable
        );
        // The fit is made on scores from −1 to 1 around the overlap, where the loss is decided.
        let centre = lowest_genuine
            .max(lowest_impostor)
            .midpoint(highest_genuine.min(highest_impostor));
        let reach = (high - centre).max(centre - low);
        let at = |point: [f64; 2]| slope_at(sweep, point, centre, reach);
        let (mut point, mut here) = ([0.0; 2], at([0.0; 2]));
        for _ in 0..MOST_STEPS {
            let moved = |share: f64| [0, 1].map(|axis| point[axis] + share * here.step[axis]);
            let tries = (0..60)
                .map(|halvings| moved(0.5_f64.powi(halvings)))
                .map(|next| (next, at(next)));
            let better = if here.gain > 1e-15 * here.loss {
                { tries }.find(|(_, there)| there.loss < here.loss)
            } else {
                None
            };
            let Some(next) = better else {
                let [slope, offset] = if here.gain <= 1e-15 * here.loss {
                    moved(1.0)
                } else {
                    point
                };
                return Ok(Self {
                    slope: slope / reach,
                    offset: offset - slope * (centre / reach),
                });
            };
            (point, here) = next;
        }
        bail!(ScoreError::CalibrationUnsettled)
    }

    pub fn map(self, score: f64) -> f64 {
        self.slope * score + self.offset
    }

    /// Collects the mapped trials anew. A negative slope turns every order around, so nothing can
    /// be reused.
    pub fn apply(self, raw: &Collected, collecting: &Collecting) -> Result<Collected> {
        let collect = |trials: &mut dyn Iterator<Item = Trial>, collector: &mut Collector| {
            trials
                .map(|trial| Trial {
                    score: self.map(trial.score),
                    ..trial
                })
                .try_for_each(|trial| collector.add(trial))
        };
        let replay = |share: usize| {
            let mut collector = collecting.collector();
            if collecting.needs_ids() {
                collect(&mut raw.trial_tables[share].trials(), &mut collector)?;
                return Ok(collector);
            }
            let (class, trials) = (Class::ALL[share], raw.whole.classes()[share]);
            collector.add(Trial {
                class,
                score: f64::NAN,
                count: trials.failed,
                ..Trial::default()
            })?;
            for piece in trials.scores.stretches().map(|stretch| stretch()) {
                let trial = |(key, count)| Trial {
                    class,
                    score: sort_key::score(key),
                    count,
                    ..Trial::default()
                };
                collect(&mut piece.entries().map(trial), &mut collector)?;
            }
            Ok(collector)
        };
        let shares = if collecting.needs_ids() {
            raw.trial_tables.len()
        } else {
            Class::ALL.len()
        };
        Collector::finish_all(
            (0..shares)
                .into_par_iter()
                .with_max_len(1)
                .map(replay)
                .collect::<Result<_>>()?,
        )
    }
}

fn slope_at(sweep: &Sweep, [slope, offset]: [f64; 2], centre: f64, reach: f64) -> Slope {
    // `sign` is that of a log-likelihood ratio which is wrong for the class.
    let of_class = |scores: &ClassScores, sign: f64| {
        let worst = softplus(slope.abs() + offset.abs());
        scores.means([worst, 1.0, 1.0, 1.0, 1.0, 1.0], |score| {
            let x = (score - centre) / reach;
            let wrongness = sign * (slope * x + offset);
            let small = exp_neg(wrongness.abs());
            let error = sign * if wrongness > 0.0 { 1.0 } else { small } / (1.0 + small);
            let curvature = small / (1.0 + small).powi(2);
            [
                softplus(wrongness),
                error * x,
                error,
                curvature * x * x,
                curvature * x,
                curvature,
            ]
        })
    };
    let (genuine, impostor) = (of_class(sweep.genuine, -1.0), of_class(sweep.impostor, 1.0));
    let [loss, by_slope, by_offset, xx, x, one] =
        std::array::from_fn(|term| genuine[term] + impostor[term]);
    let determinant = xx * one - x * x;
    let step = [
        (x * by_offset - one * by_slope) / determinant,
        (x * by_slope - xx * by_offset) / determinant,
    ];
    Slope {
        loss,
        step,
        gain: -(step[0] * by_slope + step[1] * by_offset),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Memory;
    use crate::scores::measure::classes::Classes;
    use crate::scores::measure::collector::Needs;
    use crate::scores::measure::slices::ClassSlices;
    use crate::scores::measure::source::TrialSource;

    fn fit(genuine: &[f64], impostor: &[f64]) -> Result<Calibration> {
        let collecting = Collecting::new(Needs::default(), &Memory::new(usize::MAX));
        let pool = ClassSlices { genuine, impostor }
            .collect(&collecting)?
            .whole;
        Calibration::fit(&Classes::of(&pool, &pool).sweep())
    }

    #[test]
    fn two_scores_are_mapped_to_their_likelihood_ratios() {
        // 7 has 3/4 of the genuine scores and 1/2 of the impostor scores, and 5 has 1/4 and 1/2.
        let calibration = fit(&[7.0, 7.0, 7.0, 5.0], &[7.0, 5.0]).unwrap();
        assert!((calibration.map(7.0) - 1.5_f64.ln()).abs() < 1e-9);
        assert!((calibration.map(5.0) - 0.5_f64.ln()).abs() < 1e-9);
    }

    #[test]
    fn separable_classes_have_no_best_fit() {
        let error = fit(&[3.0, 4.0], &[1.0, 2.0]).err().unwrap();
        assert!(matches!(
            error.cause(),
            crate::error::Cause::Scores(ScoreError::Separable)
        ));
    }
}
