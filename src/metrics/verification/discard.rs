//! Error against discard (ISO/IEC 29794-1): how the FNMR falls as the worst samples are thrown out.

use crate::error::Result;
use crate::metrics::catalogue::EDC_PAUC;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::report::figure::{Point, Series, Shape};
use crate::report::{Measured, Units};

pub struct GenuineTrial {
    /// The lower quality of its two samples.
    pub quality: f64,
    pub is_rejected: bool,
    /// Its unit of resampling.
    pub unit: usize,
}

/// The area under the curve up to `limit`, and the curve.
pub fn error_against_discard(
    mut trials: Vec<GenuineTrial>,
    units: Units,
    limit: f64,
    bootstrap: Option<&Bootstrap>,
) -> Result<(Measured, Series)> {
    trials.sort_by(|a, b| a.quality.total_cmp(&b.quality));
    let points = curve(&trials, &vec![1; units.count]);
    let mut measured = Measured::new((&EDC_PAUC).into(), area(&points, limit).into());
    if let Some(bootstrap) = bootstrap {
        bootstrap.add_interval(&mut measured, units, |weights| {
            area(&curve(&trials, weights), limit)
        })?;
    }
    let end = points.last().map(|last| Point::new(1.0, last.y));
    Ok((
        measured,
        Series {
            points: points.into_iter().chain(end).collect(),
            shape: Shape::Steps,
            ..Series::default()
        },
    ))
}

/// For each distinct quality, the share of `trials` below it and the FNMR of the rest.
fn curve(trials: &[GenuineTrial], weights: &[u32]) -> Vec<Point> {
    let counts = |trials: &[GenuineTrial]| {
        trials.iter().fold((0.0, 0.0), |(all, rejected), trial| {
            let weight = f64::from(weights[trial.unit]);
            (
                all + weight,
                rejected + if trial.is_rejected { weight } else { 0.0 },
            )
        })
    };
    let (total, mut rejected) = counts(trials);
    let (mut points, mut discarded) = (Vec::new(), 0.0);
    for ties in trials.chunk_by(|a, b| a.quality == b.quality) {
        let (count, errors) = counts(ties);
        if count > 0.0 {
            points.push(Point {
                x: discarded / total,
                y: rejected / (total - discarded),
                threshold: ties[0].quality,
            });
        }
        (discarded, rejected) = (discarded + count, rejected - errors);
    }
    points
}

fn area(steps: &[Point], limit: f64) -> f64 {
    let ends = steps.iter().skip(1).map(|next| next.x).chain([1.0]);
    steps
        .iter()
        .zip(ends)
        .map(|(step, end)| step.y * (end.min(limit) - step.x).max(0.0))
        .sum()
}
