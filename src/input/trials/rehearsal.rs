//! Trying a reading on the first rows of a file.

use crate::error::Result;
use crate::input::Head;
use crate::input::trials::decode::Decoder;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::metrics::class::Class;
use crate::trials::batch::Batch;

/// The trials that a layout makes of the sample.
pub struct DryRun {
    /// Each one's class, the bits of its score, and its count.
    trials: Vec<(Class, u64, u64)>,
    /// The scores of the genuine trials, and of the others, rising.
    genuine: Vec<f64>,
    others: Vec<f64>,
    /// False if the sample is the whole file and lacks a class.
    pub would_succeed: bool,
}

impl DryRun {
    pub fn of(head: &Head, layout: &Layout, options: &ReadOptions) -> Result<Self> {
        let mut rehearsal = Self {
            trials: Vec::new(),
            genuine: Vec::new(),
            others: Vec::new(),
            would_succeed: true,
        };
        let mut decoder = Decoder::new(layout, &[], 0);
        let mut keep = |batch: Batch| {
            for index in (0..batch.len()).filter(|_| !batch.is_left_out) {
                let (class, score) = (batch.classes[index], batch.scores[index]);
                rehearsal
                    .trials
                    .push((class, score.to_bits(), batch.count(index)));
                if class == Class::Genuine {
                    rehearsal.genuine.push(score)
                } else {
                    rehearsal.others.push(score)
                }
            }
            Ok(())
        };
        if !(options.flatten && matches!(layout.purpose, Purpose::OneClass(_))) {
            head.visit(&layout.profile, &mut |rows| decoder.decode(rows, &mut keep))?;
        }
        rehearsal.genuine.sort_unstable_by(f64::total_cmp);
        rehearsal.others.sort_unstable_by(f64::total_cmp);
        let needs_both = layout.purpose == Purpose::Trials
            || (layout.purpose == Purpose::TrialList && !options.mates_only);
        rehearsal.would_succeed =
            !needs_both || !layout.profile.is_complete || rehearsal.has_both_classes();
        Ok(rehearsal)
    }

    pub fn has_both_classes(&self) -> bool {
        !self.genuine.is_empty() && !self.others.is_empty()
    }

    /// Whether both readings give the same trials, and those show enough to say so.
    pub fn is_like(&self, other: &Self) -> bool {
        self.trials == other.trials && self.has_both_classes()
    }

    /// How far the AUC is from chance: 0 to 0.5.
    pub fn separation(&self) -> f64 {
        let doubled_wins = |&score: &f64| {
            self.others.partition_point(|&other| other < score)
                + self.others.partition_point(|&other| other <= score)
        };
        if !self.has_both_classes() || self.genuine.iter().all(|score| score.is_nan()) {
            return 0.0;
        }
        let pairs = (self.genuine.len() * self.others.len()) as f64;
        (self.genuine.iter().map(doubled_wins).sum::<usize>() as f64 / pairs / 2.0 - 0.5).abs()
    }

    /// Whether the separation is three standard errors of the Mann–Whitney statistic from chance.
    pub fn is_significant(&self) -> bool {
        let (genuine, others) = (self.genuine.len() as f64, self.others.len() as f64);
        self.separation() > 3.0 * ((genuine + others + 1.0) / (12.0 * genuine * others)).sqrt()
    }

    /// Scores mostly tell the true classes apart, and an attribute or a quality mostly does not.
    pub fn separates_far_better_than(&self, other: &Self) -> bool {
        self.is_significant() && self.separation() > other.separation() + 0.15
    }
}
