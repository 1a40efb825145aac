//! The metrics of two slices of scores, one call each.

use std::fmt;
use std::sync::OnceLock;

use crate::error::{Result, ensure};
use crate::metrics::pool::Pool;
use crate::metrics::sweep::window::{BothClasses, Unsorted};
use crate::metrics::sweep::{Cost, Hull, Sorted, Sweep, sort_key};
use crate::metrics::verification::cllr::cllr;
use crate::report::figure::Point;
use crate::support::memory::Memory;
use crate::support::text::counted;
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
    classes: BothClasses,
    hull: OnceLock<Hull>,
}

impl fmt::Debug for Scores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [genuine, impostor] = self.classes.0.each_ref().map(Sorted::total);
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
        let Pool {
            genuine, impostor, ..
        } = collected.whole;
        Ok(Self::of(BothClasses([genuine.scores, impostor.scores])))
    }

    fn of(classes: BothClasses) -> Self {
        Self {
            classes,
            hull: OnceLock::new(),
        }
    }

    fn sweep(&self) -> Sweep<'_> {
        self.classes.sweep()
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

    /// The lowest FNMR with FMR ≤ `fmr`; NaN unless `fmr` is from 0 to 1.
    pub fn fnmr_at(&self, fmr: f64) -> f64 {
        if (0.0..=1.0).contains(&fmr) {
            self.sweep().fnmr(&self.sweep().cut_at_fmr(fmr.abs()))
        } else {
            f64::NAN
        }
    }

    /// The threshold of [`fnmr_at`](Self::fnmr_at).
    pub fn threshold_at(&self, fmr: f64) -> f64 {
        if (0.0..=1.0).contains(&fmr) {
            self.sweep().cut_at_fmr(fmr.abs()).threshold()
        } else {
            f64::NAN
        }
    }

    /// The FMR (`x`) and the FNMR (`y`) with each distinct score as the threshold, rising, and then
    /// with ∞.
    pub fn det_curve(&self) -> Vec<Point> {
        let [genuine, impostor] = self.classes.0.each_ref().map(|class| class.total());
        let [mut of_genuine, mut of_impostors] = self
            .classes
            .0
            .each_ref()
            .map(|class| class.distinct().into_iter().peekable());
        let (mut points, mut false_non_matches, mut false_matches) = (Vec::new(), 0, impostor);
        let mut key = 0;
        while key != sort_key::of(f64::INFINITY) {
            let next = of_genuine
                .peek()
                .into_iter()
                .chain(of_impostors.peek())
                .map(|&(key, _)| key)
                .min();
            key = next.unwrap_or(sort_key::of(f64::INFINITY));
            points.push(Point {
                x: false_matches as f64 / impostor as f64,
                y: false_non_matches as f64 / genuine as f64,
                threshold: sort_key::score(key),
            });
            false_non_matches += of_genuine
                .next_if(|entry| entry.0 == key)
                .map_or(0, |entry| entry.1);
            false_matches -= of_impostors
                .next_if(|entry| entry.0 == key)
                .map_or(0, |entry| entry.1);
        }
        points
    }

    /// The share of pairs in which the genuine score is the higher, with a tie as half.
    pub fn auc(&self) -> f64 {
        self.hull().auc()
    }

    /// The minimum detection cost over all thresholds, divided by the cost of guessing.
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

/// Labelled scores, as `f32` or `f64`, for when only one metric is wanted.
///
/// The numbers are those of [`Scores`], but only the scores near the threshold are sorted, which is
/// several times as fast. Each method fails if a class has no score, or if a score is NaN.
///
/// ```
/// use biometric_eval::scores::LabelledScores;
///
/// let scores = LabelledScores::new(&[1.0_f32, 2.0, 3.0, 4.0], &[false, true, false, true])?;
/// assert_eq!(scores.eer()?, 0.5);
/// assert_eq!(scores.sorted()?.auc(), 0.75);
/// # Ok::<(), biometric_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LabelledScores<'a, T>(Unsorted<'a, T>);

impl<'a, T: Copy + Into<f64> + Sync> LabelledScores<'a, T> {
    /// Fails unless there is a label for each score.
    pub fn new(scores: &'a [T], is_genuine: &'a [bool]) -> Result<Self> {
        ensure!(
            scores.len() == is_genuine.len(),
            ShapeMismatch,
            "there are {}, but {}",
            counted(scores.len(), "score"),
            counted(is_genuine.len(), "label")
        );
        Ok(Self(Unsorted { scores, is_genuine }))
    }

    /// All the scores, sorted for any metric.
    pub fn sorted(&self) -> Result<Scores> {
        self.0.sorted().map(Scores::of)
    }

    /// As [`Scores::eer`].
    pub fn eer(&self) -> Result<f64> {
        let near = self
            .0
            .sorted_near(|fmr, fnmr| fmr <= fnmr, |sweep| sweep.equal_error().0)?;
        Ok(Scores::of(near).eer())
    }

    /// As [`Scores::fnmr_at`].
    pub fn fnmr_at(&self, fmr: f64) -> Result<f64> {
        Ok(self.sorted_near_fmr(fmr)?.fnmr_at(fmr))
    }

    /// The share of genuine scores that are accepted where [`fnmr_at`](Self::fnmr_at) is measured.
    pub fn tar_at(&self, fmr: f64) -> Result<f64> {
        let near = self.sorted_near_fmr(fmr)?;
        let (genuine, cut) = (
            near.sweep().genuine.total(),
            near.sweep().cut_at_fmr(fmr.abs()),
        );
        Ok((genuine - cut.false_non_matches) as f64 / genuine as f64)
    }

    /// As [`Scores::threshold_at`].
    pub fn threshold_at(&self, fmr: f64) -> Result<f64> {
        Ok(self.sorted_near_fmr(fmr)?.threshold_at(fmr))
    }

    fn sorted_near_fmr(&self, target: f64) -> Result<Scores> {
        ensure!(
            (0.0..=1.0).contains(&target),
            InvalidOption,
            "an FMR is a fraction from 0 to 1, not {target}"
        );
        self.0
            .sorted_near(
                |fmr, _| fmr <= target,
                |sweep| sweep.cut_at_fmr(target.abs()),
            )
            .map(Scores::of)
    }
}
