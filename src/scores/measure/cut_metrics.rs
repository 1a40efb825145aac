//! The metrics that are read off one cut. The scores as they are and each resample of them share
//! this code.

use super::sweep::{Cost, Sorted, Sweep};
use crate::report::{MetricKey, Value};
use crate::scores::metrics::{ACT_DCF, EER, FMR, FNMR, FNMR_AT, HTER};

/// The value of `key`, which must be such a metric.
pub fn value<S: Sorted>(key: MetricKey, sweep: &Sweep<S>, threshold: f64, cost: Cost) -> Value {
    let (genuine, impostor) = (sweep.genuine.total(), sweep.impostor.total());
    match (key.metric, key.at) {
        (metric, _) if metric == &FMR => Value::Share(sweep.impostor.accepted(threshold), impostor),
        // A resample may lack a class.
        _ if genuine == 0 || impostor == 0 => f64::NAN.into(),
        (metric, _) if metric == &FNMR => {
            Value::Share(sweep.cut_at(threshold).false_non_matches, genuine)
        }
        (metric, _) if metric == &HTER => sweep.hter(&sweep.cut_at(threshold)).into(),
        (metric, _) if metric == &EER => sweep.hter(&sweep.equal_error().0).into(),
        (metric, _) if metric == &ACT_DCF => {
            (sweep.cost(cost, &sweep.cut_at(cost.bayes_threshold())) / cost.of_guessing()).into()
        }
        (metric, Some(fmr)) if metric == &FNMR_AT => {
            Value::Share(sweep.cut_at_fmr(fmr).false_non_matches, genuine)
        }
        _ => unreachable!("{key} is not read off one cut"),
    }
}
