//! The errors of one method's fits.

use std::io::Write;

use anyhow::Result;

use super::shapes::{Face, Point};
use crate::bootstrap::{Bootstrap, units_named};
use crate::landmarks::metrics::{AUC, FACES, FAILURE_RATE, MISSING, NME, PER_FACE};
use crate::report::{Entry, Listing, ResultRow, Value};
use crate::statistics::mean;
use crate::text::{csv_number, csv_text};

pub struct Fit<'a> {
    pub truth: &'a Face,
    pub points: &'a [Point],
    pub size: f64,
    /// In the order of `PER_FACE`.
    errors: [f64; 4],
}

impl<'a> Fit<'a> {
    pub fn new(truth: &'a Face, points: &'a [Point], size: f64) -> Self {
        let mut fit = Self { truth, points, size, errors: [0.0; 4] };
        let distances: Vec<_> = fit.distances().filter(|distance| !distance.is_nan()).collect();
        let (count, squares) =
            (distances.len() as f64, distances.iter().map(|distance| distance * distance).sum::<f64>());
        let mean_error = mean(distances);
        fit.errors = [squares.sqrt() / count, mean_error, (squares / count).sqrt(), mean_error / size];
        fit
    }

    /// NaN where the true point is absent.
    pub fn distances(&self) -> impl Iterator<Item = f64> {
        self.truth
            .points
            .iter()
            .zip(self.points)
            .map(|(a, b)| ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt())
    }

    pub fn nme(&self) -> f64 {
        self.errors[3]
    }
}

/// One method's fits beside the truth.
pub struct Comparison<'a> {
    pub system: &'a str,
    pub source: &'a str,
    pub fits: Vec<Fit<'a>>,
    pub missing: Vec<&'a str>,
}

impl Comparison<'_> {
    pub fn total(&self) -> usize {
        self.fits.len() + self.missing.len()
    }

    /// The exact area under the cumulative error curve.
    pub fn auc(&self, cutoff: f64) -> f64 {
        self.fits.iter().map(|fit| (1.0 - fit.nme() / cutoff).max(0.0)).sum::<f64>() / self.total() as f64
    }

    pub fn measure(&self, cutoff: f64, bootstrap: Option<&Bootstrap>) -> ResultRow {
        let mut outcome = ResultRow::new(self.system, self.source);
        outcome.failure_share = self.missing.len() as f64 / self.total() as f64;
        outcome.add(&FACES, self.fits.len());
        outcome.add(&MISSING, self.missing.len());
        for (index, metric) in PER_FACE.into_iter().enumerate() {
            outcome.add(metric, mean(self.fits.iter().map(|fit| fit.errors[index])));
        }
        outcome.add(&AUC, self.auc(cutoff));
        let failures = self.missing.len() + self.fits.iter().filter(|fit| fit.nme() > cutoff).count();
        outcome.add(&FAILURE_RATE, Value::Share(failures as u64, self.total() as u64));
        if let Some(bootstrap) = bootstrap {
            // Faces with no fit are resampled too, so that all methods are paired.
            let fitted = self.fits.iter().map(|fit| (&*fit.truth.name, (fit.nme(), 1.0)));
            let mut parts: Vec<_> =
                fitted.chain(self.missing.iter().map(|&name| (name, (0.0, 0.0)))).collect();
            parts.sort_unstable_by_key(|(name, _)| *name);
            let units = units_named(parts.iter().map(|(name, _)| name.as_bytes()));
            bootstrap.add_ratio_interval(
                outcome.add(&NME, f64::NAN),
                units,
                &parts.iter().map(|(_, part)| *part).collect::<Vec<_>>(),
            );
        }
        outcome
    }

    /// The worst first; or without a number, all in their order.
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
            let errors = [1, 3].map(|index| Entry::Number(fit.errors[index], PER_FACE[index].unit));
            std::iter::once(Entry::Text(fit.truth.name.clone())).chain(errors).collect()
        };
        Listing {
            code: "worst-faces",
            title: format!("Worst fits of {}", self.system),
            columns: vec!["Face", "Mean error", "NME"],
            rows: self.choose(Some(worst)).into_iter().map(row).collect(),
        }
    }
}

/// A row for each method and true face; one with no fit has no errors.
pub fn write_per_face(comparisons: &[Comparison], out: &mut dyn Write) -> Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record(["system", "face"].into_iter().chain(PER_FACE.map(|metric| metric.name)))?;
    for comparison in comparisons {
        let fitted = comparison.fits.iter().map(|fit| (&*fit.truth.name, fit.errors));
        for (name, errors) in fitted.chain(comparison.missing.iter().map(|&name| (name, [f64::NAN; 4]))) {
            writer.write_record(
                [comparison.system, name].map(csv_text).into_iter().chain(errors.map(csv_number)),
            )?;
        }
    }
    Ok(writer.flush()?)
}
