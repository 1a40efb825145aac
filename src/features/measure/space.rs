//! The space in which estimates are made, where both measures are distances.
//!
//! A pair's *level* is minus half its squared distance there, and rises with its score. For the
//! cosine, the vectors are scaled to length 1, and the level is the cosine less 1.

use std::ops::Range;

use crate::features::measure::arithmetic::Vectors;
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::input::vectors::matrix::Vector;
use crate::support::parallel;
use crate::support::sums::{add_weighted, squared_distance};

/// The centre need only be near the mean, so this many samples suffice.
const SAMPLES_FOR_CENTRE: usize = 512;

pub struct Space {
    pub measure: Measure,
    /// Vectors are centred on this point, which keeps them short and their errors small.
    centre: Vec<f64>,
    /// The unit of length, in which no vector is longer than 2.
    pub unit: f64,
}

impl Space {
    pub fn new(matchup: Matchup) -> Self {
        let (gallery, width) = (matchup.gallery, matchup.width());
        let mut space = Self {
            measure: matchup.measure,
            centre: vec![0.0; width],
            unit: 1.0,
        };
        if matchup.measure.is_given() {
            return space;
        }
        let some = (0..gallery.len()).step_by(gallery.len().div_ceil(SAMPLES_FOR_CENTRE));
        let (mut centre, share) = (vec![0.0; width], 1.0 / some.len() as f64);
        for sample in some {
            add_weighted(
                &mut centre,
                share,
                &space.place(gallery, sample..sample + 1).values,
            );
        }
        if matchup.measure == Measure::Euclidean {
            let farthest = |samples: &Samples| {
                let distance = |sample: usize| match samples.vector(sample) {
                    Vector::Single(vector) => squared_distance(vector, &centre),
                    Vector::Double(vector) => squared_distance(vector, &centre),
                };
                parallel::map(0..samples.len(), distance)
                    .into_iter()
                    .fold(0.0, f64::max)
            };
            space.unit = farthest(gallery)
                .max(farthest(matchup.probes))
                .sqrt()
                .max(1e-100);
        }
        Self { centre, ..space }
    }

    pub fn place(&self, samples: &Samples, range: Range<usize>) -> Vectors {
        let width = self.centre.len();
        let mut values = vec![0.0; range.len() * width];
        for (sample, vector) in range.zip(values.chunks_mut(width)) {
            samples.load(sample, vector);
            let [before, after] = if self.measure == Measure::Cosine {
                [1.0 / samples.squared_lengths[sample].sqrt(), 1.0]
            } else {
                [1.0, 1.0 / self.unit]
            };
            vector
                .iter_mut()
                .zip(&self.centre)
                .for_each(|(value, centre)| *value = (*value * before - centre) * after);
        }
        Vectors { values, width }
    }

    pub fn level(&self, score: f64) -> f64 {
        match self.measure {
            Measure::Cosine => score - 1.0,
            Measure::Distances | Measure::Similarities => score,
            Measure::Euclidean => -(score / self.unit).powi(2) / 2.0,
        }
    }

    /// How far rounding in double precision can move a level, on the way to this space, in a sum
    /// of products here, or in the score itself.
    pub fn rounding(&self) -> f64 {
        16.0 * (self.centre.len() + 16) as f64 * f64::EPSILON
    }
}
