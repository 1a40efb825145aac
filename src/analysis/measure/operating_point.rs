//! What the development set decides, and hands to the evaluation set.

use crate::analysis::measure::trial_set::TrialSet;
use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::plots::Plot;
use crate::error::{Locate, Result};
use crate::metrics::curves;
use crate::metrics::fitting::calibration::Calibration;
use crate::metrics::pool::Pool;
use crate::metrics::sweep::Sorted;
use crate::metrics::verification::rounding::as_stored;
use crate::report::Unresolved;

#[derive(Clone)]
pub struct OperatingPoint {
    pub calibration: Option<Calibration>,
    /// The threshold on the measured scale, where higher means more alike.
    pub threshold: f64,
    /// Set if the threshold was chosen for an FMR that dev cannot resolve.
    pub unresolved: Option<Unresolved>,
    /// Empty unless the expected performance curve is drawn.
    pub epc_thresholds: Vec<f64>,
}

impl OperatingPoint {
    /// The threshold as it applies to the scores of `pool`.
    pub fn threshold_on(&self, pool: &Pool, plan: &Plan) -> f64 {
        if matches!(plan.rule, Rule::Fixed(_)) {
            as_stored(self.threshold, pool)
        } else {
            self.threshold
        }
    }

    pub fn fit(dev: &TrialSet, plan: &Plan) -> Result<Self> {
        let classes = dev.classes();
        let sweep = classes.sweep();
        let mut unresolved = None;
        let threshold = match plan.rule {
            Rule::EqualError => sweep.equal_error().0.threshold(),
            Rule::LeastHter => dev.hull.best_cut(&sweep, (1, 1)).threshold(),
            Rule::FmrAtMost(target) => {
                unresolved = Unresolved::of(target, sweep.impostor.total());
                sweep.cut_at_fmr(target).threshold()
            }
            Rule::FnmrAtMost(target) => sweep.cut_at_fnmr(target).threshold(),
            Rule::FmrBoundAtMost(target) => {
                let resampler = dev
                    .resampler(&classes, plan)
                    .expect("this rule asks for intervals");
                resampler
                    .threshold_with_fmr_bound(target)
                    .at(|| dev.source.clone())?
            }
            Rule::Fixed(threshold) => plan.direction().orient(threshold),
        };
        let epc_thresholds = if plan.draws(Plot::Epc) {
            curves::epc_thresholds(&sweep, &dev.hull)
        } else {
            Vec::new()
        };
        Ok(Self {
            calibration: dev.calibration,
            threshold,
            unresolved,
            epc_thresholds,
        })
    }
}
