//! Error against discard (ISO/IEC 29794-1): how the FNMR falls as the worst samples are thrown out.

use crate::error::{OrFail, Result, ensure, error};
use crate::input::ids::without_extension;
use crate::metrics::catalogue::EDC_PAUC;
use crate::metrics::intervals::bootstrap::{Bootstrap, units_named};
use crate::report::figure::{Point, Series, Shape};
use crate::report::{Measured, Units};
use crate::support::names::Names;
use crate::support::text::{lossy, quoted};
use crate::trials::batch::Class;
use crate::trials::table::TrialTable;

/// The quality of each sample, by several measures.
pub struct Qualities {
    pub file: String,
    pub measures: Vec<String>,
    /// Without their extensions.
    pub samples: Names,
    /// A row for each sample. NaN where it has none.
    pub values: Vec<f64>,
}

impl Qualities {
    fn of(&self, sample: &[u8]) -> Result<&[f64]> {
        ensure!(
            !sample.is_empty(),
            MissingColumn,
            "qualities need the names of both samples of each genuine trial; name them as model \
             and probe in --columns"
        );
        let width = self.measures.len();
        let row = self
            .samples
            .find([without_extension(sample).unwrap_or(sample)]);
        let values = row.map(|row| &self.values[row as usize * width..][..width]);
        values
            .filter(|values| !values.iter().any(|value| value.is_nan()))
            .or_fail(|| {
                error!(
                    UnmatchedId,
                    "the sample {} has no quality in {}",
                    quoted(sample),
                    self.file
                )
            })
    }
}

struct GenuineTrial {
    quality: f64,
    is_rejected: bool,
    unit: usize,
}

/// For each measure, the area up to `limit` and the curve.
pub fn measure(
    table: &TrialTable,
    qualities: &Qualities,
    threshold: f64,
    limit: f64,
    bootstrap: Option<&Bootstrap>,
) -> Result<Vec<(Measured, Series)>> {
    ensure!(
        !table.has_counts(),
        InsufficientData,
        "qualities need a row for each trial, and cannot come from counts"
    );
    let (mut trials, mut people) = (Vec::new(), Names::<1>::default());
    for trial in table
        .trials()
        .filter(|trial| trial.class == Class::Genuine && !trial.score.is_nan())
    {
        let pair = [qualities.of(trial.model_id())?, qualities.of(trial.probe)?];
        trials.push((
            pair,
            trial.score < threshold,
            people.number([trial.model]) as usize,
        ));
    }
    let units: Units = units_named((0..people.len() as u32).map(|person| people.get(person)[0]));
    let of_measure = |measure: usize| {
        let trial = |&([a, b], is_rejected, unit): &([&[f64]; 2], bool, usize)| GenuineTrial {
            quality: a[measure].min(b[measure]),
            is_rejected,
            unit,
        };
        let mut trials: Vec<_> = trials.iter().map(trial).collect();
        trials.sort_by(|a, b| a.quality.total_cmp(&b.quality));
        let points = curve(&trials, &vec![1; units.count]);
        let mut measured = Measured::new((&EDC_PAUC).into(), area(&points, limit).into());
        if let Some(bootstrap) = bootstrap {
            bootstrap.add_interval(&mut measured, units, |weights| {
                area(&curve(&trials, weights), limit)
            });
        }
        let end = points.last().map(|last| Point::new(1.0, last.y));
        let series = Series {
            points: points.into_iter().chain(end).collect(),
            shape: Shape::Steps,
            ..Series::default()
        };
        (measured, series)
    };
    Ok((0..qualities.measures.len()).map(of_measure).collect())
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
