//! All pairs for `--explain`, computed one sample's row at a time so that none is stored.

use std::ops::Range;

use super::estimates::{Estimates, TILE};
use super::factors::{Precision, Products};
use super::pairs::distinct_names;
use super::samples::Matchup;
use crate::analysis::explain::population::{Population, Sample};
use crate::analysis::explain::rows::{AllPairs, Row, Rows, Trial, margin_of};
use crate::error::Result;
use crate::support::memory::Memory;
use crate::support::names::Names;
use crate::support::parallel;

pub struct EveryPair<'a> {
    matchup: Matchup<'a>,
    identities: &'a Names,
    /// The side of each sample of the population, 0 for the probes and 1 for the gallery, and its
    /// number there.
    members: Vec<(usize, usize)>,
    /// The number in the population of each probe, and of each sample of the gallery.
    numbers: [Vec<u32>; 2],
}

impl<'a> EveryPair<'a> {
    pub fn new(matchup: Matchup<'a>, identities: &'a Names) -> Self {
        let sides = [matchup.probes, matchup.gallery];
        let side_count = if matchup.leaves_one_out() { 1 } else { 2 };
        let mut members: Vec<_> = (0..side_count)
            .flat_map(|side| (0..sides[side].len()).map(move |sample| (side, sample)))
            .collect();
        members.sort_by_key(|&(side, sample)| sides[side].identities[sample]);
        let mut numbers = sides.map(|samples| vec![0; samples.len()]);
        for (number, &(side, sample)) in (0..).zip(&members) {
            numbers[side][sample] = number;
        }
        if matchup.leaves_one_out() {
            numbers[1] = numbers[0].clone();
        }
        Self {
            matchup,
            identities,
            members,
            numbers,
        }
    }
}

impl AllPairs for EveryPair<'_> {
    fn population(&self) -> Population {
        let sides = [self.matchup.probes, self.matchup.gallery];
        let names = sides.map(distinct_names);
        let sample = |&(side, sample): &(usize, usize)| Sample {
            name: names[side][sample].clone(),
            subject: sides[side].identities[sample],
            is_probe: side == 0,
        };
        Population::new(
            self.identities.clone(),
            self.members.iter().map(sample).collect(),
        )
    }

    fn genuine(&self, threshold: f64) -> Vec<Trial> {
        let matchup = self.matchup;
        parallel::map(matchup.genuine_pairs(), |[probe, mate]| Trial {
            samples: [self.numbers[1][mate], self.numbers[0][probe]],
            margin: margin_of(matchup.score(probe, mate), threshold),
            row: 0,
        })
    }

    fn impostors(&self, threshold: f64, memory: &Memory) -> Result<Box<dyn Rows + '_>> {
        let matchup = self.matchup;
        memory.reserve(
            "--explain",
            2 * Estimates::bytes_needed(matchup, Precision::Single),
        )?;
        let mut estimates = vec![Estimates::new(matchup, Precision::Single, TILE)];
        if !matchup.leaves_one_out() {
            let turned = Matchup {
                probes: matchup.gallery,
                gallery: matchup.probes,
                ..matchup
            };
            estimates.push(Estimates::new(turned, Precision::Single, TILE));
        }
        Ok(Box::new(Impostors {
            pairs: self,
            estimates,
            threshold,
        }))
    }
}

struct Impostors<'a> {
    pairs: &'a EveryPair<'a>,
    /// The estimates for each side, with its samples as the rows.
    estimates: Vec<Estimates<'a>>,
    threshold: f64,
}

impl Impostors<'_> {
    /// The margins of a block of one side's samples against all of the other side.
    fn fill(&self, side: usize, block: usize, products: &mut Products, margins: &mut Vec<f32>) {
        let estimates = &self.estimates[side];
        let width = estimates.matchup.gallery.len();
        margins.resize(estimates.rows[block].samples.len() * width, 0.0);
        for column in 0..estimates.columns.len() {
            let tile = estimates.tile([block, column], products);
            for (row, margins) in margins.chunks_mut(width).enumerate() {
                estimates.margins(
                    &tile,
                    row,
                    self.threshold,
                    &mut margins[tile.columns.samples.clone()],
                );
            }
        }
    }
}

impl Rows for Impostors<'_> {
    fn sides(&self) -> u64 {
        2
    }

    fn samples_at_once(&self) -> usize {
        8 * TILE[0]
    }

    fn visit(&self, samples: Range<usize>, visit: &mut dyn FnMut(usize, Row)) {
        let (mut products, mut blocks) = (
            Products::default(),
            [(); 2].map(|()| (usize::MAX, Vec::new())),
        );
        for number in samples {
            let (side, sample) = self.pairs.members[number];
            let (matchup, (block, margins)) = (self.estimates[side].matchup, &mut blocks[side]);
            if *block != sample / TILE[0] {
                *block = sample / TILE[0];
                self.fill(side, *block, &mut products, margins);
            }
            let width = matchup.gallery.len();
            let margins = &mut margins[sample % TILE[0] * width..][..width];
            margins[matchup
                .gallery
                .with_identity(matchup.probes.identities[sample])]
            .fill(f32::NAN);
            if let Some(keeps) = matchup.filter {
                for (other, margin) in margins.iter_mut().enumerate() {
                    if !(if side == 0 {
                        keeps(sample, other)
                    } else {
                        keeps(other, sample)
                    }) {
                        *margin = f32::NAN;
                    }
                }
            }
            visit(
                number,
                Row {
                    others: &self.pairs.numbers[1 - side],
                    margins,
                    table_rows: &[],
                },
            );
        }
    }
}
