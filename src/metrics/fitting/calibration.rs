//! Turning scores into log-likelihood ratios by logistic regression.

use crate::error::{OrFail, Result, ensure, error};
use crate::metrics::fitting::logistic::{Slope, minimise, terms};
use crate::metrics::sweep::{ClassScores, Sweep};
use crate::metrics::verification::cllr::softplus;

#[derive(Clone, Copy)]
pub struct Calibration {
    pub slope: f64,
    pub offset: f64,
}

impl Calibration {
    /// Finds the line with the least Cllr (Brümmer and du Preez, 2006). Each
    /// class has half of the weight, and there is no penalty.
    pub fn fit(sweep: &Sweep) -> Result<Self> {
        let ([lowest_genuine, highest_genuine], [lowest_impostor, highest_impostor]) =
            (sweep.genuine.range(), sweep.impostor.range());
        let (low, high) = (
            lowest_genuine.min(lowest_impostor),
            highest_genuine.max(highest_impostor),
        );
        ensure!(
            (high - low).is_finite(),
            Degenerate,
            "infinite scores cannot be calibrated; replace them, or leave out --calibrate"
        );
        ensure!(
            lowest_genuine < highest_impostor && lowest_impostor < highest_genuine,
            Degenerate,
            "the genuine and impostor scores are separable, so no calibration fits them best; \
             calibrate on a larger or harder set"
        );
        // The fit uses scores scaled into −1..1 and centred on the overlap, which decides the loss.
        let centre = lowest_genuine
            .max(lowest_impostor)
            .midpoint(highest_genuine.min(highest_impostor));
        let reach = (high - centre).max(centre - low);
        let best = minimise(vec![0.0; 2], |point| {
            slope_at(sweep, [point[0], point[1]], centre, reach)
        });
        let best = best.or_fail(|| {
            error!(
                Degenerate,
                "the calibration does not converge; look for extreme scores with --worst 10"
            )
        })?;
        Ok(Self {
            slope: best[0] / reach,
            offset: best[1] - best[0] * (centre / reach),
        })
    }

    pub fn map(self, score: f64) -> f64 {
        self.slope * score + self.offset
    }
}

fn slope_at(sweep: &Sweep, [slope, offset]: [f64; 2], centre: f64, reach: f64) -> Slope {
    let of_class = |scores: &ClassScores, sign: f64| {
        let worst = softplus(slope.abs() + offset.abs());
        scores.means([worst, 1.0, 1.0, 1.0, 1.0, 1.0], |score| {
            let x = (score - centre) / reach;
            let [loss, error, curvature] = terms(slope * x + offset, sign);
            [
                loss,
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
    Slope {
        loss,
        gradient: vec![by_slope, by_offset],
        curvature: vec![vec![xx], vec![x, one]],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::classes::Classes;
    use crate::support::memory::Memory;
    use crate::trials::collect::collector::Needs;
    use crate::trials::slices::ClassSlices;

    fn fit(genuine: &[f64], impostor: &[f64]) -> Result<Calibration> {
        let pool = crate::trials::source::collect(
            &ClassSlices { genuine, impostor },
            Needs::default(),
            &Memory::new(usize::MAX),
        )?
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
        assert_eq!(error.kind(), crate::error::ErrorKind::Degenerate);
        assert!(error.to_string().contains("separable"));
    }
}
