//! The counts at every threshold, from which each detection metric is read.

use super::matching::{Step, WHOLE_OVERLAP};

/// The counts at one threshold, over the detections that score at least `threshold`.
#[derive(Clone, Copy, Default)]
pub struct Level {
    pub threshold: f64,
    pub true_positives: u64,
    pub false_positives: u64,
    /// The sum of the overlaps of the matched pairs.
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

/// Accumulates steps, sorted by descending score, into a level for each distinct score, or with
/// `by_rung` for each of WIDER's thresholds. `weight` says how often a step counts, or is `None` to
/// leave it out.
pub fn levels(
    steps: &[Step],
    by_rung: bool,
    weight: impl Fn(&Step) -> Option<u32> + Copy,
) -> impl Iterator<Item = Level> {
    let (mut admitted, mut true_positives, mut overlap) = (0, 0, 0);
    let scores = steps.chunk_by(move |a, b| {
        if by_rung {
            a.rung == b.rung
        } else {
            a.score == b.score
        }
    });
    scores
        .filter(move |ties| ties.iter().any(|step| weight(step).is_some()))
        .map(move |ties| {
            for step in ties {
                let weight = i64::from(weight(step).unwrap_or(0));
                admitted += weight;
                true_positives += weight * i64::from(step.true_positives);
                overlap += weight * step.overlap;
            }
            Level {
                threshold: ties[ties.len() - 1].score,
                true_positives: true_positives as u64,
                false_positives: (admitted - true_positives) as u64,
                overlap: overlap as f64 / WHOLE_OVERLAP,
            }
        })
}

/// Gives each step its rung: the first t for which its score, min-max scaled to 0..1, is at least
/// WIDER's threshold 1 − t/1000. The steps must be sorted by descending score.
pub fn set_rungs(steps: &mut [Step]) {
    let (Some(&highest), Some(&lowest)) = (steps.first(), steps.last()) else {
        return;
    };
    let mut rung = 1;
    for step in steps {
        let scaled = (step.score - lowest.score) / (highest.score - lowest.score);
        while scaled < 1.0 - f64::from(rung) / 1000.0 {
            rung += 1;
        }
        step.rung = rung;
    }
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

    /// The average precision over all recalls, as in the PASCAL VOC challenge from 2010.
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
    /// The most true positives, and the most overlap, with at most `false_positives` false ones.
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
