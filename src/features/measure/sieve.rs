//! Single-precision stand-ins for the vectors, whose products bracket the true scores.
//!
//! A pair's *level* rises with its score: the cosine itself, or minus half the squared distance. It
//! lies between product + low(a) + low(b) and product + high(a) + high(b).

use rayon::prelude::*;

use crate::features::measure::arithmetic::Vectors;
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::sums::dot;

pub struct Approximations {
    pub vectors: Vectors<f32>,
    pub low: Vec<f32>,
    pub high: Vec<f32>,
}

pub struct Sieve {
    measure: Measure,
    /// Distances are taken around this point and in this unit, which keeps the brackets narrow.
    centre: Vec<f64>,
    unit: f64,
}

impl Sieve {
    pub fn new(matchup: Matchup) -> Self {
        let mut sieve = Self {
            measure: matchup.measure,
            centre: vec![0.0; matchup.width()],
            unit: 1.0,
        };
        if matchup.measure == Measure::Euclidean {
            let (gallery, mut buffer) = (matchup.gallery, vec![0.0; matchup.width()]);
            for sample in 0..gallery.len() {
                gallery.load(sample, &mut buffer);
                sieve
                    .centre
                    .iter_mut()
                    .zip(&buffer)
                    .for_each(|(sum, value)| *sum += value / gallery.len() as f64);
            }
            let longest = gallery
                .squared_lengths
                .iter()
                .chain(&matchup.probes.squared_lengths)
                .fold(0.0, |a: f64, &b| a.max(b));
            sieve.unit = longest.sqrt().max(f64::MIN_POSITIVE);
        }
        sieve
    }

    pub fn level(&self, score: f64) -> f32 {
        (if self.measure == Measure::Cosine {
            score
        } else {
            -(score / self.unit).powi(2) / 2.0
        }) as f32
    }

    pub fn approximate(&self, samples: &Samples) -> Approximations {
        let width = self.centre.len();
        // A sum of n products errs by at most n roundings of the lengths' product; the rest covers
        // the other steps.
        let error = (width + 16) as f64 * f64::from(f32::EPSILON);
        let mut values = vec![0.0; samples.len() * width];
        let convert = |buffer: &mut Vec<f64>, (sample, row): (usize, &mut [f32])| {
            samples.load(sample, buffer);
            let is_cosine = self.measure == Measure::Cosine;
            let scale = 1.0
                / if is_cosine {
                    samples.squared_lengths[sample].sqrt()
                } else {
                    self.unit
                };
            buffer
                .iter_mut()
                .zip(&self.centre)
                .for_each(|(value, centre)| *value = (*value - centre) * scale);
            row.iter_mut()
                .zip(&*buffer)
                .for_each(|(slot, &value)| *slot = value as f32);
            let half_square = dot(buffer, buffer) / 2.0;
            let (bias, slack) = (
                if is_cosine { 0.0 } else { -half_square },
                error * half_square + 1e-30,
            );
            ((bias - slack) as f32, (bias + slack) as f32)
        };
        let (low, high) = values
            .par_chunks_mut(width)
            .enumerate()
            .map_init(|| vec![0.0; width], convert)
            .unzip();
        Approximations {
            vectors: Vectors { values, width },
            low,
            high,
        }
    }
}
