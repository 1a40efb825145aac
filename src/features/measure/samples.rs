//! Feature vectors with their identities, and the score of a pair.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::{Result, bail, error};
use crate::input::vectors::matrix::{Matrix, Vector};
use crate::support::parallel;
use crate::support::sums::{dot, squared_distance};

/// How two vectors are compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The cosine of the angle between them
    Cosine,
    /// Scores are the distances, negated
    Euclidean,
    /// The file is a matrix of distances, with a row for each probe
    Distances,
    /// The file is a matrix of similarities, with a row for each probe
    Similarities,
}

/// Samples are numbered in the order of their identities, so that mates are neighbours.
pub struct Samples {
    pub matrix: Arc<Matrix>,
    /// Each sample's row in the matrix.
    pub rows: Vec<usize>,
    /// This and the next three vectors are empty if the samples have no such values.
    pub identities: Vec<u32>,
    pub cameras: Vec<u32>,
    pub norms: Vec<Norm>,
    pub squared_lengths: Vec<f64>,
    width: usize,
}

/// The mean and standard deviation of a sample's scores against a cohort.
#[derive(Clone, Copy)]
pub struct Norm {
    pub mean: f64,
    pub deviation: f64,
}

impl Samples {
    pub fn new(matrix: Matrix, rows: Vec<usize>, measure: Measure) -> Result<Self> {
        let squared_lengths = squared_lengths(&matrix, &rows);
        if measure == Measure::Cosine {
            require_directions(&matrix, &rows, &squared_lengths)?;
        }
        Ok(Self {
            width: matrix.width(),
            matrix: Arc::new(matrix),
            rows,
            identities: Vec::new(),
            cameras: Vec::new(),
            norms: Vec::new(),
            squared_lengths,
        })
    }

    pub fn of_every_row(matrix: Matrix, measure: Measure) -> Result<Self> {
        let rows = (0..matrix.rows()).collect();
        Self::new(matrix, rows, measure)
    }

    /// Some of these samples, each with its identity.
    pub fn subset(&self, mut samples: Vec<(usize, u32)>) -> Self {
        samples.sort_by_key(|&(_, identity)| identity);
        fn pick<T: Copy>(values: &[T], samples: &[(usize, u32)]) -> Vec<T> {
            samples
                .iter()
                .filter_map(|&(sample, _)| values.get(sample).copied())
                .collect()
        }
        Self {
            matrix: self.matrix.clone(),
            rows: pick(&self.rows, &samples),
            identities: samples.iter().map(|&(_, identity)| identity).collect(),
            cameras: pick(&self.cameras, &samples),
            norms: pick(&self.norms, &samples),
            squared_lengths: pick(&self.squared_lengths, &samples),
            width: self.width,
        }
    }

    #[inline(always)]
    pub fn vector(&self, sample: usize) -> Vector<'_> {
        self.matrix.vector(self.rows[sample], self.width)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn with_identity(&self, identity: u32) -> Range<usize> {
        self.identities.partition_point(|&other| other < identity)
            ..self.identities.partition_point(|&other| other <= identity)
    }

    #[inline(always)]
    pub fn load(&self, sample: usize, buffer: &mut [f64]) {
        self.matrix.load(self.rows[sample], buffer);
    }
}

pub fn squared_lengths(matrix: &Matrix, rows: &[usize]) -> Vec<f64> {
    let of_row = |buffer: &mut Vec<f64>, &row: &usize| {
        matrix.load(row, buffer);
        dot(buffer, buffer)
    };
    rows.par_iter()
        .map_init(|| vec![0.0; matrix.width()], of_row)
        .collect()
}

pub fn require_directions(matrix: &Matrix, rows: &[usize], squared_lengths: &[f64]) -> Result<()> {
    // Below this, the product of two squared lengths underflows.
    const LEAST: f64 = 1e-150;
    let zero = rows
        .iter()
        .zip(squared_lengths)
        .filter(|(_, squared)| **squared < LEAST)
        .map(|(&row, _)| row)
        .min();
    zero.map_or(Ok(()), |row| {
        bail!(
            error!(
                Degenerate,
                "the vector is zero, so it has no cosine with another; remove it"
            )
            .at(matrix.place(row))
        )
    })
}

/// Probes against a gallery, which may be the same samples.
#[derive(Clone, Copy)]
pub struct Matchup<'a> {
    pub probes: &'a Samples,
    pub gallery: &'a Samples,
    pub measure: Measure,
    /// Whether the `--where` conditions, if any, keep a probe and a gallery sample.
    pub filter: Option<&'a (dyn Fn(usize, usize) -> bool + Sync)>,
}

impl Matchup<'_> {
    /// How many probes are also in the gallery, with the same identity and the very same vector.
    pub fn probes_in_gallery(&self) -> usize {
        if self.leaves_one_out() || self.measure.is_given() {
            return 0;
        }
        let (probes, gallery) = (self.probes, self.gallery);
        let is_in_gallery = |&probe: &usize| {
            self.mates(probe).any(|sample| {
                gallery.squared_lengths[sample] == probes.squared_lengths[probe]
                    && gallery.matrix.row(gallery.rows[sample])
                        == probes.matrix.row(probes.rows[probe])
            })
        };
        parallel::map(0..probes.len(), |probe| usize::from(is_in_gallery(&probe)))
            .iter()
            .sum()
    }

    /// Whether the probes are the gallery, so that each sample is compared with all the others.
    pub fn leaves_one_out(&self) -> bool {
        std::ptr::eq(self.probes, self.gallery)
    }

    /// Whether a pair has one score, whichever of its samples is the probe.
    pub fn is_symmetric(&self) -> bool {
        self.leaves_one_out() && !self.measure.is_given()
    }

    pub fn width(&self) -> usize {
        self.gallery.width
    }

    /// Whether the pair is compared. A sample is never compared with itself, or with its own
    /// subject from the same camera.
    #[inline(always)]
    pub fn meets(&self, probe: usize, sample: usize) -> bool {
        let (probes, gallery) = (self.probes, self.gallery);
        if self.filter.is_some_and(|keeps| !keeps(probe, sample)) {
            false
        } else if probes.cameras.is_empty() {
            probe != sample || !self.leaves_one_out()
        } else {
            !self.are_mates(probe, sample) || probes.cameras[probe] != gallery.cameras[sample]
        }
    }

    #[inline(always)]
    pub fn are_mates(&self, probe: usize, sample: usize) -> bool {
        self.probes.identities[probe] == self.gallery.identities[sample]
    }

    /// The number of same-identity pairs, whether or not they are compared.
    pub fn count_mates(&self) -> usize {
        self.probes
            .identities
            .iter()
            .map(|&identity| self.gallery.with_identity(identity).len())
            .sum()
    }

    /// Each probe with each of its mates. For leave-one-out, a pair occurs once.
    pub fn genuine_pairs(&self) -> Vec<[usize; 2]> {
        let pairs = (0..self.probes.len())
            .flat_map(|probe| self.mates(probe).map(move |mate| [probe, mate]));
        pairs
            .filter(|&[probe, mate]| mate > probe || !self.leaves_one_out())
            .collect()
    }

    /// The number of impostor pairs, ignoring `filter`. For leave-one-out, a pair counts once.
    pub fn count_impostor_pairs(&self) -> u64 {
        let pairs = self.probes.len() * self.gallery.len() - self.count_mates();
        pairs as u64 / if self.leaves_one_out() { 2 } else { 1 }
    }

    /// The gallery samples of a probe's identity that it is compared with.
    pub fn mates(&self, probe: usize) -> impl Iterator<Item = usize> {
        let own = self.gallery.with_identity(self.probes.identities[probe]);
        own.filter(move |&sample| self.meets(probe, sample))
    }

    /// A pair's score. It depends only on the two vectors, and not on their order.
    #[inline(always)]
    pub fn score(&self, probe: usize, sample: usize) -> f64 {
        self.score_of(
            (probe, self.probes.vector(probe)),
            (sample, self.gallery.vector(sample)),
        )
    }

    /// Like `score`, for a caller that already has the vectors.
    #[inline(always)]
    pub fn score_of(&self, (probe, a): (usize, Vector), (sample, b): (usize, Vector)) -> f64 {
        self.finish(probe, sample, self.sum(a, sample, b))
    }

    /// Scores many (probe, gallery sample) pairs. The roots and divisions have their own loop, so
    /// that they need not wait for the sums.
    #[inline(always)]
    pub fn score_each(
        &self,
        pairs: impl Iterator<Item = [usize; 2]> + Clone,
        scores: &mut Vec<f64>,
    ) {
        scores.clear();
        scores.extend(pairs.clone().map(|[probe, sample]| {
            self.sum(
                self.probes.vector(probe),
                sample,
                self.gallery.vector(sample),
            )
        }));
        for (score, [probe, sample]) in scores.iter_mut().zip(pairs) {
            *score = self.finish(probe, sample, *score);
        }
    }

    /// The dot product, the squared distance, or the given value.
    #[inline(always)]
    fn sum(&self, a: Vector, sample: usize, b: Vector) -> f64 {
        match (a, b) {
            (Vector::Single(row), _) if self.measure.is_given() => {
                row[self.gallery.rows[sample]].into()
            }
            (Vector::Double(row), _) if self.measure.is_given() => row[self.gallery.rows[sample]],
            (Vector::Single(a), Vector::Single(b)) => self.measure.sum(a, b),
            (Vector::Single(a), Vector::Double(b)) | (Vector::Double(b), Vector::Single(a)) => {
                self.measure.sum(a, b)
            }
            (Vector::Double(a), Vector::Double(b)) => self.measure.sum(a, b),
        }
    }

    #[inline(always)]
    fn finish(&self, probe: usize, sample: usize, sum: f64) -> f64 {
        let score = match self.measure {
            // With a single division, integer vectors at the same angle get identical scores.
            Measure::Cosine => (sum * sum
                / (self.probes.squared_lengths[probe] * self.gallery.squared_lengths[sample]))
                .sqrt()
                .copysign(sum),
            Measure::Euclidean => -sum.sqrt(),
            Measure::Distances => return 0.0 - sum,
            Measure::Similarities => return sum + 0.0,
        };
        match (self.probes.norms.get(probe), self.gallery.norms.get(sample)) {
            (Some(a), Some(b)) => {
                ((score - a.mean) / a.deviation + (score - b.mean) / b.deviation) / 2.0 + 0.0
            }
            _ => score + 0.0,
        }
    }
}

impl Measure {
    /// Whether the scores are given as a matrix, and not worked out from vectors.
    #[inline(always)]
    pub(crate) fn is_given(self) -> bool {
        matches!(self, Self::Distances | Self::Similarities)
    }

    #[inline(always)]
    fn sum<A: Copy + Into<f64>, B: Copy + Into<f64>>(self, a: &[A], b: &[B]) -> f64 {
        if self == Self::Cosine {
            dot(a, b)
        } else {
            squared_distance(a, b)
        }
    }
}
