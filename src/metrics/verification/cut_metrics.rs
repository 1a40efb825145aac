//! The metrics at a single threshold. The observed scores and their resamples share this code.

use crate::metrics::attacks::tandem::VerifierRates;
use crate::metrics::attacks::three_classes::ClassWeights;
use crate::metrics::attacks::{pad, tandem, three_classes};
use crate::metrics::catalogue::*;
use crate::metrics::classes::ByClass;
use crate::metrics::sweep::{Cost, Sorted};
use crate::report::{MetricKey, Value};

/// The parameters of the detection costs.
#[derive(Clone, Copy)]
pub struct Costs {
    pub p_target: f64,
    pub c_miss: f64,
    pub c_fa: f64,
    pub of_three_classes: ClassWeights,
    /// The error rates of the verifier behind a countermeasure.
    pub verifier: Option<VerifierRates>,
    /// The factor that turns a score into a natural log-likelihood ratio.
    pub log_scale: f64,
}

impl Costs {
    /// The score at which accepting and rejecting are expected to cost the same.
    pub fn bayes_threshold(&self, key: MetricKey) -> f64 {
        self.of(key).bayes_threshold() / self.log_scale
    }

    /// The cost weights, with the metric's own prior if it has one.
    pub fn of(&self, key: MetricKey) -> Cost {
        Cost::new(key.at.unwrap_or(self.p_target), self.c_miss, self.c_fa)
    }
}

/// The value of `key`, which must be a metric at a single threshold.
pub fn value<S: Sorted>(
    key: MetricKey,
    scores: &ByClass<S>,
    threshold: f64,
    costs: &Costs,
) -> Value {
    let (sweep, is) = (scores.sweep(), |metric| key.metric == metric);
    let (genuine, impostor) = (sweep.genuine.total(), sweep.impostor.total());
    let rejected_at_fmr = || {
        sweep
            .cut_at_fmr(key.at.unwrap_or_default())
            .false_non_matches
    };
    match key.metric {
        _ if is(&FMR) => Value::Share(sweep.impostor.accepted(threshold), impostor),
        _ if is(&IAPMR) => Value::Share(scores.attack.accepted(threshold), scores.attack.total()),
        _ if is(&FNMR) => Value::Share(genuine - sweep.genuine.accepted(threshold), genuine),
        // A group or a resample may lack a class.
        _ if genuine == 0 || impostor == 0 => f64::NAN.into(),
        _ if is(&FMR_AT) => Value::Share(
            sweep.cut_at_fnmr(key.at.unwrap_or_default()).false_matches,
            impostor,
        ),
        _ if is(&HTER) => sweep.hter(&sweep.cut_at(threshold)).into(),
        _ if is(&EER) => sweep.hter(&sweep.equal_error().0).into(),
        _ if is(&EER_INTERPOLATED) => sweep.equal_error().1.into(),
        _ if is(&FNMR_AT) => Value::Share(rejected_at_fmr(), genuine),
        _ if is(&TAR_AT) => Value::Share(genuine - rejected_at_fmr(), genuine),
        _ if is(&ACT_DCF) || is(&ACT_DCF_AT) => {
            let cost = costs.of(key);
            (sweep.cost(cost, &sweep.cut_at(costs.bayes_threshold(key))) / cost.of_guessing())
                .into()
        }
        _ if is(&MIN_DCF_AT) => {
            (sweep.least_cost(costs.of(key)) / costs.of(key).of_guessing()).into()
        }
        _ if is(&IAPAR) => {
            Value::Share(scores.spoofs().accepted(threshold), scores.spoofs().total())
        }
        metric if BY_ATTACK_TYPE.contains(&metric) => pad::value(key, scores, threshold),
        _ if is(&SPOOF_EER) => three_classes::spoof_eer(scores).into(),
        _ if is(&SASV_EER) => three_classes::sasv_eer(scores).into(),
        _ if is(&MIN_ADCF) && scores.attack.total() == 0 => f64::NAN.into(),
        _ if is(&MIN_ADCF) => three_classes::min_adcf(scores, costs.of_three_classes).into(),
        metric if TANDEM_COSTS.contains(&metric) => {
            let verifier = costs.verifier.expect("the plan has checked for a verifier");
            tandem::min_tdcf(scores, verifier, costs.of_three_classes, is(&MIN_TDCF_2019)).into()
        }
        _ => unreachable!("{key} is not read off one cut"),
    }
}
