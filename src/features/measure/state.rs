//! The running state of one probe during a pass over the gallery.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::estimates::Estimates;
use crate::metrics::ranks::Precision;

/// When this many samples are waiting, those that may still be among the best are scored.
const MOST_WAITING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub score: f64,
    pub sample: usize,
}

pub struct ProbeState {
    /// The scores of the mates being ranked, from the highest down, and their levels.
    pub mates: Vec<f64>,
    levels: Levels,
    /// For each mate, the number of non-mates that score at least as high, but below the previous
    /// mate. The last entry counts those below every mate.
    pub rivals: Vec<u32>,
    /// Once this many non-mates tie or beat the best mate, the probe's rank no longer matters.
    depth: u32,
    /// The lowest level at which a non-mate affects a rank.
    rank_cutoff: f32,
    /// The best matches so far; ties go to the earlier row of the file.
    pub best: Vec<Match>,
    most_matches: usize,
    /// The lowest level at which a sample can be among the best matches.
    top_k_cutoff: f32,
    /// Samples that may be above `top_k_cutoff`, each with the upper bound of its level. The cutoff
    /// later rises above most of them, and those are never scored.
    waiting: Vec<(u32, f32)>,
}

impl ProbeState {
    pub fn new(estimates: &Estimates, mates: Vec<f64>, depth: u32, most_matches: usize) -> Self {
        let levels = Levels::new(mates.iter().map(|&score| estimates.level(score)));
        Self {
            rivals: vec![0; mates.len() + 1],
            rank_cutoff: mates
                .last()
                .map_or(f32::INFINITY, |&lowest| estimates.level(lowest)),
            top_k_cutoff: if most_matches == 0 {
                f32::INFINITY
            } else {
                f32::NEG_INFINITY
            },
            best: Vec::new(),
            waiting: Vec::new(),
            mates,
            levels,
            depth,
            most_matches,
        }
    }

    /// No sample below this level is of interest.
    #[inline(always)]
    pub fn floor(&self) -> f32 {
        if self.rank_cutoff < self.top_k_cutoff {
            self.rank_cutoff
        } else {
            self.top_k_cutoff
        }
    }

    /// Takes a sample whose level is between `low` and `high`. Returns the number of exact scores
    /// used.
    #[inline(always)]
    pub fn offer(
        &mut self,
        simd: impl Simd,
        estimates: &Estimates,
        [probe, sample]: [usize; 2],
        [low, high]: [f32; 2],
    ) -> usize {
        let (matchup, mut scored) = (&estimates.matchup, 0);
        if high >= self.rank_cutoff && !matchup.are_mates(probe, sample) {
            let mut reached = self.levels.count_above(simd, high);
            if self.levels.0.as_flattened()[reached] >= low {
                let score = matchup.score(probe, sample);
                (reached, scored) = (self.mates.partition_point(|&mate| mate > score), 1);
            }
            self.rivals[reached] += 1;
            if self.rivals[0] >= self.depth {
                self.rank_cutoff = f32::INFINITY;
            }
        }
        if low + high >= 2.0 * self.top_k_cutoff {
            self.enter(estimates, probe, sample);
            scored += 1;
        } else if high >= self.top_k_cutoff {
            self.waiting.push((sample as u32, high));
            if self.waiting.len() == MOST_WAITING {
                self.waiting.retain(|&(_, high)| high >= self.top_k_cutoff);
                if self.waiting.len() > MOST_WAITING * 3 / 4 {
                    scored += self.settle(estimates, probe);
                }
            }
        }
        scored
    }

    /// Scores the waiting samples that need it, and says how many did.
    pub fn settle(&mut self, estimates: &Estimates, probe: usize) -> usize {
        let mut scored = 0;
        for (sample, high) in std::mem::take(&mut self.waiting) {
            if high >= self.top_k_cutoff {
                self.enter(estimates, probe, sample as usize);
                scored += 1;
            }
        }
        scored
    }

    fn enter(&mut self, estimates: &Estimates, probe: usize, sample: usize) {
        let (score, rows) = (
            estimates.matchup.score(probe, sample),
            &estimates.matchup.gallery.rows,
        );
        let place = self.best.partition_point(|kept| {
            kept.score > score || (kept.score == score && rows[kept.sample] < rows[sample])
        });
        if place < self.most_matches {
            self.best.truncate(self.most_matches - 1);
            self.best.insert(place, Match { score, sample });
            if let Some(last) = self.best.get(self.most_matches - 1) {
                self.top_k_cutoff = estimates.level(last.score);
            }
        }
    }

    /// The probe's precisions. This needs the scores of all its mates.
    pub fn precision(&self) -> Precision {
        let mut rivals = 0.0;
        Precision::of(self.rivals[..self.mates.len()].iter().map(|&more| {
            rivals += f64::from(more);
            rivals
        }))
    }
}

/// Descending levels, in groups for SIMD comparison. The last group is padded with −∞.
struct Levels(Vec<[f32; 32]>);

impl Levels {
    fn new(levels: impl ExactSizeIterator<Item = f32>) -> Self {
        let mut groups = vec![[f32::NEG_INFINITY; 32]; levels.len() / 32 + 1];
        groups
            .as_flattened_mut()
            .iter_mut()
            .zip(levels)
            .for_each(|(slot, level)| *slot = level);
        Self(groups)
    }

    #[inline(always)]
    fn count_above(&self, simd: impl Simd, level: f32) -> usize {
        let whole = if self.0.len() == 1 {
            0
        } else {
            self.0.partition_point(|group| group[31] > level)
        };
        let mut count = 32 * whole;
        for half in self.0[whole].as_chunks::<16>().0 {
            count += f32x16::load_array_ref(simd, half)
                .simd_gt(level)
                .to_bitmask()
                .count_ones() as usize;
        }
        count
    }
}
