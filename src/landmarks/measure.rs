//! Pairing fits with their truth, and measuring the errors.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

use super::absent::is_present;
use super::markup::Normaliser;
use super::metrics::{AUC, FACES, FAILURE_RATE, MISSING, NME, PER_FACE};
use super::mistakes;
pub use super::mistakes::Transform;
use super::read::{Face, Point, Shapes};
use crate::bootstrap::{Bootstrap, units_named};
use crate::input::quoted;
use crate::report::{Entry, Listing, Note, Outcome, Value, counted, csv, first_few};
use crate::statistics::mean;

/// The true shapes that fits are judged by.
pub struct Truth {
    shapes: Shapes,
    /// The faces that count, each with its index and its normaliser.
    judged: Vec<(usize, f64)>,
    pub points: usize,
}

impl Truth {
    pub fn new(
        shapes: Shapes,
        excluded: &[String],
        normaliser: impl FnOnce(usize) -> Result<Normaliser>,
    ) -> Result<Self> {
        index_by_name(&shapes)?;
        let mut counted_faces: Vec<_> =
            shapes.faces.iter().enumerate().filter(|(_, face)| !excluded.contains(&face.name)).collect();
        if !shapes.is_nameless {
            counted_faces.sort_by_key(|(_, face)| &face.name);
        }
        let mut counts: Vec<_> = counted_faces.iter().map(|(_, face)| face.points.len()).collect();
        counts.sort_unstable();
        let points = *counts
            .get(counts.len() / 2)
            .with_context(|| format!("every face of {} is excluded", shapes.source))?;
        let normaliser = normaliser(points)?;
        let judge = |&(index, face): &(usize, &Face)| {
            require_points(face, points)?;
            let size = normaliser.of(&face.points);
            let advice =
                "so its error cannot be normalised; correct it, --exclude it, or choose another --normalize";
            ensure!(
                size > 0.0 && face.points.iter().any(is_present),
                "{}: the size of the true face {} is zero, or its points are absent, {advice}",
                face.place,
                quoted(&face.name)
            );
            Ok((index, size))
        };
        Ok(Self { judged: counted_faces.iter().map(judge).collect::<Result<_>>()?, shapes, points })
    }

    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.judged.iter().map(|&(index, _)| &self.shapes.faces[index])
    }

    pub fn compare<'a>(
        &'a self,
        system: &'a str,
        fitted: &'a Shapes,
        excluded: &[String],
    ) -> Result<Comparison<'a>> {
        let (ours, theirs) = (&self.shapes, &fitted.source);
        let by_name = index_by_name(fitted)?;
        let by_position = ours.is_nameless || fitted.is_nameless;
        if by_position {
            let (found, needed) = (counted(fitted.faces.len(), "face"), ours.faces.len());
            ensure!(
                fitted.faces.len() == needed,
                "{theirs} has {found}, but {} has {needed}; an array is paired by position",
                ours.source
            );
        } else {
            let known = index_by_name(ours)?;
            let strangers: Vec<_> = fitted
                .faces
                .iter()
                .filter(|face| !known.contains_key(&*face.name) && !excluded.contains(&face.name))
                .collect();
            let (examples, ours) =
                (first_few(strangers.iter().map(|face| quoted(&face.name)), strangers.len()), &ours.source);
            let example = quoted(&self.shapes.faces[0].name);
            ensure!(
                strangers.len() < fitted.faces.len(),
                "{theirs} ({examples}) and {ours} (such as {example}) have no face in common; name them alike"
            );
            ensure!(
                strangers.is_empty(),
                "{theirs} has {} with no truth in {ours}: {examples}; remove or --exclude them",
                counted(strangers.len(), "fit")
            );
        }
        let mut comparison = Comparison { system, source: theirs, fits: Vec::new(), missing: Vec::new() };
        for &(index, size) in &self.judged {
            let truth = &ours.faces[index];
            let fit = if by_position { fitted.faces.get(index) } else { by_name.get(&*truth.name).copied() };
            match fit.filter(|fit| !fit.points.is_empty()) {
                Some(fit) => {
                    require_points(fit, self.points)?;
                    require_fitted_where_true(fit, truth)?;
                    comparison.fits.push(Fit::new(truth, &fit.points, size));
                }
                None => comparison.missing.push(&truth.name),
            }
        }
        ensure!(!comparison.fits.is_empty(), "{theirs} and {} have no face in common", ours.source);
        Ok(comparison)
    }
}

fn index_by_name(shapes: &Shapes) -> Result<foldhash::HashMap<&str, &Face>> {
    let mut by_name = foldhash::HashMap::default();
    for face in &shapes.faces {
        if let Some(earlier) = by_name.insert(&*face.name, face) {
            bail!(
                "{}: the face {} comes again, after {}; keep one",
                face.place,
                quoted(&face.name),
                earlier.place
            );
        }
    }
    Ok(by_name)
}

fn require_points(face: &Face, points: usize) -> Result<()> {
    ensure!(
        face.points.len() == points && points > 0,
        "{}: {} has {}, but the true shapes have {points}; correct it or --exclude it",
        face.place,
        quoted(&face.name),
        counted(face.points.len(), "point")
    );
    Ok(())
}

fn require_fitted_where_true(fit: &Face, truth: &Face) -> Result<()> {
    match truth.points.iter().zip(&fit.points).position(|(a, b)| is_present(a) && !is_present(b)) {
        Some(point) => bail!(
            "{}: the fit of {} lacks point {point} (from 0); give it every point, or none",
            fit.place,
            quoted(&fit.name)
        ),
        None => Ok(()),
    }
}

pub struct Fit<'a> {
    pub truth: &'a Face,
    pub points: &'a [Point],
    pub size: f64,
    /// In the order of `PER_FACE`.
    errors: [f64; 4],
}

impl<'a> Fit<'a> {
    fn new(truth: &'a Face, points: &'a [Point], size: f64) -> Self {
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
    source: &'a str,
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

    pub fn measure(&self, cutoff: f64, bootstrap: Option<&Bootstrap>) -> Outcome {
        let mut outcome = Outcome::new(self.system, self.source);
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
            bootstrap.cover_ratio(
                outcome.add(&NME, f64::NAN),
                units,
                &parts.iter().map(|(_, part)| *part).collect::<Vec<_>>(),
            );
        }
        outcome
    }

    pub fn notes(&self, transform: Transform) -> impl Iterator<Item = Note> {
        let names = first_few(self.missing.iter().map(quoted), self.missing.len());
        let message = format!(
            "{} has no fit for {}, left out of the means and counted as failed: {names}",
            self.system,
            counted(self.missing.len(), "face")
        );
        (!self.missing.is_empty())
            .then(|| Note::new("missing-faces", message))
            .into_iter()
            .chain(mistakes::note(self, transform))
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
                [comparison.system, name].map(csv::text).into_iter().chain(errors.map(csv::number)),
            )?;
        }
    }
    Ok(writer.flush()?)
}
