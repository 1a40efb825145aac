//! Errors that come from the coordinates' convention rather than from the fit.

use super::comparison::{Comparison, Fit};
use super::shapes::{Point, is_present};
use crate::error::question::Answer;
use crate::error::{Doubt, Question, Result};
use crate::input::Files;
use crate::report::Note;
use crate::support::statistics::mean;

/// What the options have already done to the coordinates.
#[derive(Clone, Copy)]
pub struct Transform {
    pub truth_scale: f64,
    pub fitted_scale: f64,
    pub fitted_offset: f64,
}

/// Raises a question if the fits look mis-scaled or mismatched, and returns notes for the reader.
/// `could_be_split` says that exactly one file's rows may hold all x and then all y.
pub fn check(
    files: &Files,
    comparison: &Comparison,
    transform: Transform,
    could_be_split: bool,
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    if !comparison.missing.is_empty() {
        let faces = comparison
            .missing
            .iter()
            .map(|face| face.name.clone())
            .collect();
        notes.push(Note::MissingFaces {
            system: comparison.system.to_owned(),
            faces,
        });
    }
    let mut errors: Vec<_> = comparison.fits.iter().map(Fit::nme).collect();
    errors.sort_unstable_by(f64::total_cmp);
    let median = errors[(errors.len() - 1) / 2];
    if let Some(scale) = wrong_scale(comparison, transform) {
        files.ask(
            Doubt::ConstantScale,
            Question::new(
                comparison.source,
                "its fits seem to be at another scale than the truth",
                vec![Answer::default().with("fitted-scale", scale)],
            ),
        )?;
        notes.push(Note::ConstantScale {
            system: comparison.system.to_owned(),
            scale,
        });
    } else if median > 0.5 {
        let cause = format!(
            "the median NME is {:.0}%, so its fits seem not to be of these faces",
            100.0 * median
        );
        let answers = (could_be_split && fit_better_split(comparison))
            .then(|| Answer::default().with("axes", "xs-then-ys"));
        let hint = "Check that both sides have x before y, one scale (see --fitted-scale), and \
                    one order of faces and of points.";
        files.ask(
            Doubt::LargeErrors,
            Question::new(comparison.source, cause, Vec::from_iter(answers)).with_hint(hint),
        )?;
    } else {
        notes.extend(shifted(comparison, transform));
    }
    Ok(notes)
}

/// Whether the errors would be far smaller if the numbers of either side were all x and then all y.
fn fit_better_split(comparison: &Comparison) -> bool {
    let error = |split: &[Point], paired: &[Point]| {
        let (xs, ys) = split.as_flattened().split_at(split.len());
        mean(
            xs.iter()
                .zip(ys)
                .zip(paired)
                .map(|((x, y), point)| (x - point[0]).hypot(y - point[1])),
        )
    };
    let better = comparison.fits.iter().filter(|fit| {
        error(fit.points, &fit.truth.points).min(error(&fit.truth.points, fit.points))
            < 0.5 * fit.errors.mean_error
    });
    2 * better.count() > comparison.fits.len()
}

fn pairs<'a>(fit: &'a Fit) -> impl Iterator<Item = (&'a Point, &'a Point)> {
    fit.truth
        .points
        .iter()
        .zip(fit.points)
        .filter(|(truth, _)| is_present(truth))
}

fn wrong_scale(comparison: &Comparison, transform: Transform) -> Option<f64> {
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        comparison
            .fits
            .iter()
            .flat_map(pairs)
            .map(|(truth, fit)| term(truth[0], fit[0]) + term(truth[1], fit[1]))
            .sum::<f64>()
    };
    let best = sum(&|truth, fit| truth * fit) / sum(&|_, fit| fit * fit);
    let residual = |scale: f64| sum(&|truth, fit| (truth - scale * fit).powi(2));
    let is_plain = best > 0.0 && (best - 1.0).abs() > 0.1 && residual(best) < 0.05 * residual(1.0);
    let exact = best * transform.fitted_scale;
    let scale = [1, 2]
        .into_iter()
        .filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok())
        .find(|near| (near / exact - 1.0).abs() < 0.01)?;
    is_plain.then_some(scale)
}

/// Detects a constant shift, as when one side counts pixels from 0 and the other from 1.
fn shifted(comparison: &Comparison, transform: Transform) -> Option<Note> {
    let along = |axis: usize| {
        let shifts: Vec<_> = comparison
            .fits
            .iter()
            .map(|fit| mean(pairs(fit).map(|(truth, fit)| truth[axis] - fit[axis])))
            .collect();
        let centre = mean(shifts.iter().copied());
        let standard_error = (mean(shifts.iter().map(|shift| (shift - centre).powi(2)))
            / shifts.len() as f64)
            .sqrt();
        (centre, standard_error)
    };
    let shifts = [0, 1].map(along);
    let is_shifted_by = |pixel: f64| {
        shifts.iter().all(|(centre, standard_error)| {
            (centre / pixel - 1.0).abs() < 0.25 && centre.abs() > 4.0 * standard_error
        })
    };
    let mut pixels = [transform.truth_scale, transform.fitted_scale, 1.0]
        .into_iter()
        .flat_map(|pixel| [pixel, -pixel]);
    let offset = transform.fitted_offset + pixels.find(|&pixel| is_shifted_by(pixel))?;
    Some(Note::ConstantShift {
        system: comparison.system.to_owned(),
        offset,
    })
}
