//! The metrics of two slices of scores, one call each.

use std::fmt;
use std::sync::OnceLock;

use crate::error::Result;
use crate::metrics::classes::Classes;
use crate::metrics::pool::Pool;
use crate::metrics::sweep::{Cost, Hull, Sorted, Sweep};
use crate::metrics::verification::cllr::cllr;
use crate::support::memory::Memory;
use crate::trials::collect::collector::Needs;
use crate::trials::slices::ClassSlices;
use crate::trials::source::collect;

/// Genuine and impostor scores, sorted once for every metric.
///
/// Higher scores mean more alike, and a trial is accepted if its score is at least the threshold.
/// NaN is a failure to acquire, and is left out.
///
/// ```
/// use biometric_eval::scores::{Cost, Scores};
///
/// let scores = Scores::new(&[2.0, 4.0], &[1.0, 3.0])?;
/// assert_eq!(scores.eer(), 0.5);
/// assert_eq!(scores.auc(), 0.75); // the genuine score is higher in three pairs of four
/// assert_eq!(scores.fnmr_at(0.0), 0.5); // rejecting 3 also rejects 2
/// assert_eq!(scores.min_dcf(Cost::new(0.5, 1.0, 1.0)), 0.5);
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub struct Scores {
    pool: Pool,
    hull: OnceLock<Hull>,
}

impl fmt::Debug for Scores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [genuine, impostor, _] = self.pool.classes().map(|class| class.scores.total());
        f.debug_struct("Scores")
            .field("genuine", &genuine)
            .field("impostor", &impostor)
            .finish()
    }
}

impl Scores {
    /// Fails if a class has no score.
    pub fn new(genuine: &[f64], impostor: &[f64]) -> Result<Self> {
        let collected = collect(
            &ClassSlices { genuine, impostor },
            Needs::default(),
            &Memory::new(usize::MAX),
        )?;
        Ok(Self {
            pool: collected.whole,
            hull: OnceLock::new(),
        })
    }

    fn sweep(&self) -> Sweep<'_> {
        Classes::of(&self.pool, &self.pool).sweep()
    }

    fn hull(&self) -> &Hull {
        self.hull.get_or_init(|| self.sweep().hull())
    }

    /// The share of impostor scores that are at least `threshold`.
    pub fn fmr(&self, threshold: f64) -> f64 {
        if threshold.is_nan() {
            return f64::NAN;
        }
        self.sweep().fmr(&self.sweep().cut_at(threshold))
    }

    /// The share of genuine scores below `threshold`.
    pub fn fnmr(&self, threshold: f64) -> f64 {
        if threshold.is_nan() {
            return f64::NAN;
        }
        self.sweep().fnmr(&self.sweep().cut_at(threshold))
    }

    /// The mean of FMR and FNMR where they are nearest to each other.
    pub fn eer(&self) -> f64 {
        self.sweep().hter(&self.sweep().equal_error().0)
    }

    /// The threshold at which FMR and FNMR are nearest to each other.
    pub fn eer_threshold(&self) -> f64 {
        self.sweep().equal_error().0.threshold()
    }

    /// The least FNMR with FMR ≤ `fmr`; NaN unless that is from 0 to 1.
    pub fn fnmr_at(&self, fmr: f64) -> f64 {
        if (0.0..=1.0).contains(&fmr) {
            self.sweep().fnmr(&self.sweep().cut_at_fmr(fmr.abs()))
        } else {
            f64::NAN
        }
    }

    /// The share of pairs in which the genuine score is the higher, with a tie as half.
    pub fn auc(&self) -> f64 {
        self.hull().auc()
    }

    /// The least detection cost at any threshold, over the cost of guessing.
    pub fn min_dcf(&self, cost: Cost) -> f64 {
        if cost.of_guessing().is_nan() {
            return f64::NAN;
        }
        self.hull().least_cost(cost) / cost.of_guessing()
    }

    /// The cost of the scores as natural log-likelihood ratios, in bits (Brümmer and du Preez,
    /// 2006).
    pub fn cllr(&self) -> f64 {
        cllr(&self.sweep(), 1.0)
    }

    /// The Cllr after the best calibration that keeps the scores' order.
    pub fn min_cllr(&self) -> f64 {
        self.hull().min_cllr()
    }
}
