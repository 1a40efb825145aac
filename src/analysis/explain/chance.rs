//! Mean scores, and how far chance alone moves them.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::support::statistics::{mean, probit, quantile};

/// The counts and sums of a *cell*: related trials, such as one sample's against one subject.
#[derive(Clone, Copy, Default)]
pub struct ScoreMoments {
    pub trials: u32,
    pub accepted: u32,
    sum: f64,
    squares: f64,
}

impl ScoreMoments {
    #[inline(always)]
    pub fn add(&mut self, margin: f32) {
        self.trials += 1;
        self.accepted += u32::from(margin >= 0.0);
        self.sum += f64::from(margin);
        self.squares += f64::from(margin) * f64::from(margin);
    }

    pub fn without(self, part: Self) -> Self {
        Self {
            trials: self.trials - part.trials,
            accepted: self.accepted - part.accepted,
            sum: self.sum - part.sum,
            squares: self.squares - part.squares,
        }
    }

    /// The mean margin; NaN without trials.
    pub fn mean(self) -> f64 {
        if self.trials == 0 {
            f64::NAN
        } else {
            self.sum / f64::from(self.trials)
        }
    }

    pub fn rejected(self) -> u32 {
        self.trials - self.accepted
    }
}

/// The distribution of ordinary cells' means, in one tail. It is taken as normal, with a
/// between-cell variance and a within-cell variance that shrinks with the number of trials.
pub struct NullDistribution {
    centre: f64,
    /// 1 for the upper tail, and −1 for the lower.
    sign: f64,
    between: f64,
    within: f64,
    /// The degrees of freedom of the spread.
    freedom: f64,
}

impl NullDistribution {
    const FEWEST_CELLS: usize = 8;

    pub fn of_high(cells: &[ScoreMoments]) -> Option<Self> {
        Self::by_quantiles(cells, 1.0)
    }

    pub fn of_low(cells: &[ScoreMoments]) -> Option<Self> {
        Self::by_quantiles(cells, -1.0)
    }

    /// Fits the upper tail to cells that are all ordinary.
    pub fn of_ordinary(cells: &[ScoreMoments]) -> Option<Self> {
        let (centre, freedom) = (
            mean(cells.iter().map(|cell| cell.mean())),
            cells.len() as f64 - 1.0,
        );
        let variance = cells
            .iter()
            .map(|cell| (cell.mean() - centre).powi(2))
            .sum::<f64>()
            / freedom;
        Self::new(cells, 1.0, [centre, variance], freedom)
    }

    /// Estimates the spread from the median and the last decile, so that the few outliers being
    /// sought do not widen it. That is about as precise as a variance from a quarter of the cells.
    fn by_quantiles(cells: &[ScoreMoments], sign: f64) -> Option<Self> {
        let mut means: Vec<_> = cells.iter().map(|cell| sign * cell.mean()).collect();
        means.sort_unstable_by(f64::total_cmp);
        let centre = quantile(&means, 0.5);
        let variance = ((quantile(&means, 0.9) - centre) / probit(0.9)).powi(2);
        Self::new(cells, sign, [centre, variance], cells.len() as f64 / 4.0)
    }

    fn new(
        cells: &[ScoreMoments],
        sign: f64,
        [centre, variance]: [f64; 2],
        freedom: f64,
    ) -> Option<Self> {
        if cells.len() < Self::FEWEST_CELLS {
            return None;
        }
        let scatter: f64 = cells
            .iter()
            .map(|cell| cell.squares - cell.sum * cell.mean())
            .sum();
        let repeats: f64 = cells.iter().map(|cell| f64::from(cell.trials - 1)).sum();
        let per_trial = mean(cells.iter().map(|cell| 1.0 / f64::from(cell.trials)));
        let within = (scatter / repeats.max(1.0)).clamp(0.0, variance / per_trial);
        Some(Self {
            centre,
            sign,
            between: variance - within * per_trial,
            within,
            freedom,
        })
    }

    /// A cell's z-score towards the tail.
    pub fn deviations(&self, cell: ScoreMoments) -> f64 {
        (self.sign * cell.mean() - self.centre)
            / (self.between + self.within / f64::from(cell.trials))
                .max(1e-60)
                .sqrt()
    }

    /// The chance that an ordinary cell lies at least as far out as this one.
    pub fn of(&self, cell: ScoreMoments) -> f64 {
        let student =
            StudentsT::new(0.0, 1.0, self.freedom.min(5000.0)).expect("there are several cells");
        student.sf(self.deviations(cell))
    }
}

/// The findings that the Benjamini–Hochberg procedure keeps. Each comes with the number of such
/// findings expected by chance. More strong findings let more marginal ones through.
pub fn discoveries<T>(mut findings: Vec<(f64, T)>) -> Vec<T> {
    /// The false discovery rate.
    const FALSE_SHARE: f64 = 0.05;
    findings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count =
        (1..=findings.len()).rfind(|&count| findings[count - 1].0 <= FALSE_SHARE * count as f64);
    findings
        .into_iter()
        .take(count.unwrap_or(0))
        .map(|(_, finding)| finding)
        .collect()
}
