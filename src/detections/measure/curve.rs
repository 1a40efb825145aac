//! The counts at every threshold, from which each detection metric is read.

use super::matching::{Step, WHOLE_OVERLAP};

/// What is found with every detection from `threshold` up.
#[derive(Clone, Copy, Default)]
pub struct Level {
    pub threshold: f64,
    pub true_positives: u64,
    pub false_positives: u64,
    /// The sum over the matched pairs.
    pub overlap: f64,
}

impl Level {
    pub fn precision(&self) -> f64 {
        self.true_positives as f64 / (self.true_positives + self.false_positives) as f64
    }
}

pub struct Curve {
    pub faces: u64,
    /// A level for each distinct score, from the highest down.
    pub levels: Vec<Level>,
}

/// The levels of steps that come by falling score, with each image counted `weight` times.
pub fn levels(steps: &[Step], weight: impl Fn(u32) -> u32) -> impl Iterator<Item = Level> {
    let (mut admitted, mut true_positives, mut overlap) = (0, 0, 0);
    let scores = steps.chunk_by(|a, b| a.score == b.score);
    scores
        .filter(|ties| ties.iter().any(|step| !step.is_ignored))
        .map(move |ties| {
            for step in ties.iter().filter(|step| !step.is_ignored) {
                let weight = i64::from(weight(step.image));
                admitted += weight;
                true_positives += weight * i64::from(step.true_positives);
                overlap += weight * step.overlap;
            }
            Level {
                threshold: ties[0].score,
                true_positives: true_positives as u64,
                false_positives: (admitted - true_positives) as u64,
                overlap: overlap as f64 / WHOLE_OVERLAP,
            }
        })
}

/// For each number of true positives from 0, the best precision with at least that many.
pub struct Envelope(Vec<f64>);

impl Envelope {
    pub fn of(levels: impl Iterator<Item = Level>, faces: u64) -> Self {
        let mut best = vec![0.0; faces as usize + 1];
        let mut last = Level::default();
        for level in levels {
            // More false positives alone only lower the precision.
            if level.true_positives != last.true_positives {
                let slot = &mut best[level.true_positives as usize];
                *slot = level.precision().max(*slot);
            }
            last = level;
        }
        (1..best.len())
            .rev()
            .for_each(|index| best[index - 1] = f64::max(best[index - 1], best[index]));
        Self(best)
    }

    /// The average precision over every recall, as the PASCAL VOC challenge has it from 2010.
    pub fn area(&self) -> f64 {
        self.0[1..].iter().sum::<f64>() / (self.0.len() - 1) as f64
    }

    /// The average precision of VOC 2007 (Everingham and others, 2010).
    pub fn mean_of_11_points(&self) -> f64 {
        let faces = self.0.len() - 1;
        let sum: f64 = (0..=10)
            .map(|tenths| self.0[(tenths * faces).div_ceil(10)])
            .sum();
        if faces == 0 { f64::NAN } else { sum / 11.0 }
    }
}

impl Curve {
    pub fn level_at(&self, lowest: f64) -> Level {
        self.levels[..self
            .levels
            .partition_point(|level| level.threshold >= lowest)]
            .last()
            .copied()
            .unwrap_or_default()
    }

    /// The most true positives, and the most overlap, with at most so many false positives.
    pub fn best_within(&self, false_positives: u64) -> (u64, f64) {
        let allowed = self
            .levels
            .iter()
            .filter(|level| level.false_positives <= false_positives);
        allowed.fold((0, 0.0), |best, level| {
            (level.true_positives.max(best.0), level.overlap.max(best.1))
        })
    }

    /// The levels where a drawn curve can turn.
    pub fn corners(&self) -> impl Iterator<Item = &Level> {
        let found = |index: usize| {
            self.levels
                .get(index)
                .map(|level| (level.true_positives, level.overlap))
        };
        let is_corner = move |index: &usize| {
            found(index.wrapping_sub(1)) != found(*index) || found(index + 1) != found(*index)
        };
        (0..self.levels.len())
            .filter(is_corner)
            .map(|index| &self.levels[index])
    }
}
