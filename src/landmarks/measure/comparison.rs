//! The errors of one method's fits.

use super::shapes::{Face, Point};
use crate::error::Result;
use crate::landmarks::metrics::{AUC, FACES, FAILURE_RATE, MEAN_ERROR, MISSING, NME, PER_FACE};
use crate::metrics::intervals::bootstrap::{Bootstrap, units_named};
use crate::report::{Entry, Listing, ResultRow, Value};
use crate::support::statistics::mean;

#[derive(Clone)]
pub struct Fit<'a> {
    pub truth: &'a Face,
    pub points: &'a [Point],
    pub size: f64,
    pub errors: FaceErrors,
}

/// The errors of one face, over its n points that are present, each at a distance d from the true
/// point.
#[derive(Clone, Copy, Default)]
pub struct FaceErrors {
    /// √(Σd²)/n, as the XM2VTS scripts have it.
    pub ave_err: f64,
    pub mean_error: f64,
    pub rmse: f64,
    /// The normalised mean error: the mean error divided by the size of the face.
    pub nme: f64,
}

impl FaceErrors {
    /// The errors in the order of `PER_FACE`.
    pub fn values(self) -> [f64; 4] {
        [self.ave_err, self.mean_error, self.rmse, self.nme]
    }
}

impl<'a> Fit<'a> {
    pub fn new(truth: &'a Face, points: &'a [Point], size: f64) -> Self {
        let mut fit = Self {
            truth,
            points,
            size,
            errors: FaceErrors::default(),
        };
        let distances: Vec<_> = fit
            .distances()
            .filter(|distance| !distance.is_nan())
            .collect();
        let (count, squares) = (
            distances.len() as f64,
            distances
                .iter()
                .map(|distance| distance * distance)
                .sum::<f64>(),
        );
        let mean_error = mean(distances);
        fit.errors = FaceErrors {
            ave_err: squares.sqrt() / count,
            mean_error,
            rmse: (squares / count).sqrt(),
            nme: mean_error / size,
        };
        fit
    }

    /// Each point's distance from the truth, or NaN if the true point is absent.
    pub fn distances(&self) -> impl Iterator<Item = f64> {
        self.truth
            .points
            .iter()
            .zip(self.points)
            .map(|(a, b)| ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt())
    }

    pub fn nme(&self) -> f64 {
        self.errors.nme
    }
}

/// One method's fits beside the truth.
pub struct Comparison<'a> {
    pub system: &'a str,
    pub source: &'a str,
    pub fits: Vec<Fit<'a>>,
    pub missing: Vec<&'a Face>,
}

impl Comparison<'_> {
    pub fn total(&self) -> usize {
        self.fits.len() + self.missing.len()
    }

    /// The comparison restricted to a group, or `None` if no face of the group is evaluated.
    pub fn of_group(&self, group: &String) -> Option<Self> {
        let part = Self {
            fits: self
                .fits
                .iter()
                .filter(|fit| fit.truth.groups.contains(group))
                .cloned()
                .collect(),
            missing: self
                .missing
                .iter()
                .filter(|face| face.groups.contains(group))
                .copied()
                .collect(),
            ..*self
        };
        (part.total() > 0).then_some(part)
    }

    /// The exact area under the cumulative error curve.
    pub fn auc(&self, cutoff: f64) -> f64 {
        self.fits
            .iter()
            .map(|fit| (1.0 - fit.nme() / cutoff).max(0.0))
            .sum::<f64>()
            / self.total() as f64
    }

    pub fn measure(&self, cutoff: f64, bootstrap: Option<&Bootstrap>) -> Result<ResultRow> {
        let mut result = ResultRow::new(self.system, self.source);
        result.failure_share = self.missing.len() as f64 / self.total() as f64;
        result.add(&FACES, self.fits.len());
        result.add(&MISSING, self.missing.len());
        for (index, metric) in PER_FACE.into_iter().enumerate() {
            result.add(
                metric,
                mean(self.fits.iter().map(|fit| fit.errors.values()[index])),
            );
        }
        result.add(&AUC, self.auc(cutoff));
        let failures =
            self.missing.len() + self.fits.iter().filter(|fit| fit.nme() > cutoff).count();
        result.add(
            &FAILURE_RATE,
            Value::Share(failures as u64, self.total() as u64),
        );
        if let Some(bootstrap) = bootstrap
            && let Some(nme) = result.get_mut(&NME)
        {
            // Faces with no fit are resampled too, so that all methods are paired.
            let fitted = self
                .fits
                .iter()
                .map(|fit| (&*fit.truth.name, (fit.nme(), 1.0)));
            let mut parts: Vec<_> = fitted
                .chain(self.missing.iter().map(|face| (&*face.name, (0.0, 0.0))))
                .collect();
            parts.sort_unstable_by_key(|(name, _)| *name);
            let units = units_named(parts.iter().map(|(name, _)| name.as_bytes()));
            bootstrap.add_ratio_interval(
                nme,
                units,
                &parts.iter().map(|(_, part)| *part).collect::<Vec<_>>(),
            )?;
        }
        Ok(result)
    }

    /// The `worst` fits, worst first, or else all fits in order.
    pub fn choose(&self, worst: Option<usize>) -> Vec<&Fit<'_>> {
        let mut chosen: Vec<_> = self.fits.iter().collect();
        if let Some(count) = worst {
            chosen.sort_by(|a, b| b.nme().total_cmp(&a.nme()));
            chosen.truncate(count);
        }
        chosen
    }

    pub fn listing(&self, worst: usize) -> Listing {
        let row = |fit: &Fit| {
            vec![
                Entry::Text(fit.truth.name.clone()),
                Entry::Number(fit.errors.mean_error, MEAN_ERROR.unit),
                Entry::Number(fit.errors.nme, NME.unit),
            ]
        };
        Listing::new(
            "worst-faces",
            format!("Worst fits of {}", self.system),
            ["Face", "Mean error", "NME"],
            self.choose(Some(worst)).into_iter().map(row).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::landmarks::measure::shapes::ABSENT;

    fn face(points: &[Point]) -> Face {
        Face {
            name: "a".into(),
            place: "a".into(),
            points: points.to_vec(),
            ..Face::default()
        }
    }

    #[test]
    fn the_errors_of_a_face_leave_out_its_absent_points() {
        // The distances are 3 and 4.
        let truth = face(&[[0.0, 0.0], ABSENT, [10.0, 10.0]]);
        let fit = Fit::new(&truth, &[[3.0, 0.0], [99.0, 99.0], [10.0, 14.0]], 70.0);
        assert_eq!(fit.errors.values(), [2.5, 3.5, 12.5_f64.sqrt(), 0.05]);
    }

    #[test]
    fn a_missing_face_fails_but_is_left_out_of_the_mean() {
        let truth = face(&[[0.0, 0.0]]);
        let fits = vec![
            Fit::new(&truth, &[[1.0, 0.0]], 8.0),
            Fit::new(&truth, &[[5.0, 0.0]], 8.0),
        ];
        let comparison = Comparison {
            system: "s",
            source: "s",
            fits,
            missing: vec![&truth, &truth],
        };
        // Of four faces, only the one with an NME of 1/8 is within the cut-off, and for half of it.
        let row = comparison.measure(0.25, None).unwrap();
        assert_eq!(
            [&NME, &AUC, &FAILURE_RATE].map(|metric| row.number(metric)),
            [0.375, 0.125, 0.75]
        );
    }
}
