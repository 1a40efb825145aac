//! Feature vectors with their identities, and the score of a pair.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::{Error, FeatureError, Result, bail};
use crate::input::matrix::Matrix;
use crate::names::Names;
use crate::sums::{dot, squared_distance};

/// How two vectors are compared.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The cosine of the angle between them
    Cosine,
    /// Scores are the distances, negated
    Euclidean,
}

/// Samples are numbered in the order of their identities, so that mates are neighbours.
pub struct Samples {
    pub matrix: Matrix,
    /// Each sample's row in the matrix.
    pub rows: Vec<usize>,
    pub identities: Vec<u32>,
    pub squared_lengths: Vec<f64>,
}

impl Samples {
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
        bail!(Error::from(FeatureError::ZeroVector).at(matrix.place(row)))
    })
}

/// Probes against a gallery, which may be the same samples.
#[derive(Clone, Copy)]
pub struct Matchup<'a> {
    pub probes: &'a Samples,
    pub gallery: &'a Samples,
    pub identities: &'a Names,
    pub measure: Measure,
}

impl Matchup<'_> {
    /// How many probes are also in the gallery, with the same identity and the very same vector.
    pub fn probes_in_gallery(&self) -> usize {
        if self.leaves_one_out() {
            return 0;
        }
        let (probes, gallery) = (self.probes, self.gallery);
        let is_in_gallery = |&probe: &usize| {
            gallery
                .with_identity(probes.identities[probe])
                .any(|sample| {
                    gallery.squared_lengths[sample] == probes.squared_lengths[probe]
                        && gallery.matrix.row(gallery.rows[sample])
                            == probes.matrix.row(probes.rows[probe])
                })
        };
        (0..probes.len())
            .into_par_iter()
            .filter(is_in_gallery)
            .count()
    }

    /// Each sample then meets all the others.
    pub fn leaves_one_out(&self) -> bool {
        std::ptr::eq(self.probes, self.gallery)
    }

    pub fn width(&self) -> usize {
        self.gallery.matrix.width()
    }

    /// The score of a probe and a gallery sample, each given with its vector. It depends on nothing
    /// else, not even on their order.
    #[inline(always)]
    pub fn score(&self, (probe, a): (usize, &[f64]), (sample, b): (usize, &[f64])) -> f64 {
        match self.measure {
            Measure::Euclidean => 0.0 - squared_distance(a, b).sqrt(),
            Measure::Cosine => {
                // With one division, whole-numbered vectors at the same angle get the very same
                // score.
                let product = dot(a, b);
                (product * product
                    / (self.probes.squared_lengths[probe] * self.gallery.squared_lengths[sample]))
                    .sqrt()
                    .copysign(product)
                    + 0.0
            }
        }
    }
}

/// Scores single pairs.
pub struct Scorer<'a> {
    matchup: Matchup<'a>,
    buffers: [Vec<f64>; 2],
}

impl<'a> Scorer<'a> {
    pub fn new(matchup: Matchup<'a>) -> Self {
        Self {
            matchup,
            buffers: [0, 1].map(|_| vec![0.0; matchup.width()]),
        }
    }

    pub fn score(&mut self, probe: usize, sample: usize) -> f64 {
        let [a, b] = &mut self.buffers;
        self.matchup.probes.load(probe, a);
        self.matchup.gallery.load(sample, b);
        self.matchup.score((probe, a), (sample, b))
    }
}
