//! Errors that come from the coordinates' convention rather than from the fit.

use super::comparison::{Comparison, Fit};
use super::shapes::{Point, is_present};
use crate::report::Note;
use crate::support::statistics::mean;

/// What the options have already done to the coordinates.
#[derive(Clone, Copy)]
pub struct Transform {
    pub truth_scale: f64,
    pub fitted_scale: f64,
    pub fitted_offset: f64,
}

/// What a reader of a method's results should know.
pub fn notes(comparison: &Comparison, transform: Transform) -> Vec<Note> {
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
    notes.extend(wrong_scale(comparison, transform).or_else(|| shifted(comparison, transform)));
    notes
}

fn pairs<'a>(fit: &'a Fit) -> impl Iterator<Item = (&'a Point, &'a Point)> {
    fit.truth
        .points
        .iter()
        .zip(fit.points)
        .filter(|(truth, _)| is_present(truth))
}

fn wrong_scale(comparison: &Comparison, transform: Transform) -> Option<Note> {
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
    is_plain.then(|| Note::ConstantScale {
        system: comparison.system.to_owned(),
        scale,
    })
}

/// One side may count pixels from 0 and the other from 1.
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
