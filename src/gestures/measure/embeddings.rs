//! Embeddings, in the order of their gestures and subjects.

use std::ops::Range;

use crate::error::{OrFail, Result, error};
use crate::features::measure::arithmetic::{Vectors, blocks};
use crate::support::parallel;

/// A block of dot products with this many rows and columns fits in a core's cache.
pub const BLOCK: usize = 256;

pub struct Embeddings {
    pub vectors: Vectors,
    pub squared_lengths: Vec<f64>,
    /// The rows of each gesture of the table.
    pub gestures: Vec<Range<usize>>,
    /// Each row's subject; empty if none were given.
    pub subjects: Vec<String>,
}

impl Embeddings {
    /// The rows of each subject within a gesture.
    pub fn subjects_in(&self, gesture: &Range<usize>) -> Result<Vec<Range<usize>>> {
        let subjects = self.subjects.get(gesture.clone()).or_fail(|| {
            error!(
                MissingOption,
                "it needs each embedding's subject; add --subjects"
            )
        })?;
        let next = |end: &mut usize, same: &[String]| {
            *end += same.len();
            Some(*end - same.len()..*end)
        };
        Ok(subjects
            .chunk_by(String::eq)
            .scan(gesture.start, next)
            .collect())
    }

    /// The ICGD: the mean of the non-negative cosines between all pairs, where pairs within a
    /// gesture count as 0.
    pub fn icgd(mut self) -> Result<f64> {
        let width = self.vectors.width;
        for (vector, squared) in self
            .vectors
            .values
            .chunks_mut(width)
            .zip(&self.squared_lengths)
        {
            vector.iter_mut().for_each(|value| *value /= squared.sqrt());
        }
        // Orthogonal vectors count, even if their product rounds to just below 0.
        let least = -(width as f64 + 4.0) * f64::EPSILON;
        let against_later_gestures =
            |buffer: &mut Vec<f64>, (rows, later): (Range<usize>, usize)| {
                let parts = blocks(later..self.vectors.len(), BLOCK).map(|columns| {
                    sum_from(
                        self.vectors
                            .products(&rows, &self.vectors, &columns, buffer),
                        least,
                    )
                });
                parts.fold((0.0, 0), |all, part| (all.0 + part.0, all.1 + part.1))
            };
        let jobs: Vec<_> = self
            .gestures
            .iter()
            .flat_map(|gesture| blocks(gesture.clone(), BLOCK).map(|rows| (rows, gesture.end)))
            .collect();
        let parts = parallel::in_lanes_with(&jobs, Vec::new, |buffer, job| {
            Ok(against_later_gestures(buffer, job.clone()))
        })?;
        let zeros: usize = self
            .gestures
            .iter()
            .map(|gesture| gesture.len().pow(2))
            .sum();
        Ok(2.0 * parts.iter().map(|part| part.0).sum::<f64>()
            / (2 * parts.iter().map(|part| part.1).sum::<usize>() + zeros) as f64)
    }
}

/// The sum of the positive cosines, and the number of cosines that are at least `least`.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn sum_from(cosines: &[f64], least: f64) -> (f64, usize) {
    let positive = |cosine: f64| if cosine > 0.0 { cosine } else { 0.0 };
    let (chunks, rest) = cosines.as_chunks::<32>();
    let mut sums = [0.0; 32];
    for chunk in chunks {
        sums.iter_mut()
            .zip(chunk)
            .for_each(|(sum, &cosine)| *sum += positive(cosine));
    }
    (
        sums.into_iter()
            .chain(rest.iter().copied().map(positive))
            .sum(),
        cosines.iter().filter(|&&cosine| cosine >= least).count(),
    )
}
