//! The verification metrics of one set or group.

use crate::analysis::plan::{Plan, Rule};
use crate::metrics::catalogue::*;
use crate::metrics::classes::Classes;
use crate::metrics::sweep::{Hull, Sorted, Sweep};
use crate::metrics::verification::cllr::cllr;
use crate::metrics::verification::cut_metrics;
use crate::metrics::verification::cut_metrics::Costs;
use crate::report::{MetricKey, Note, ResultRow, Unresolved, Value};

pub fn measure(
    result: &mut ResultRow,
    classes: &Classes,
    hull: &Hull,
    threshold: f64,
    fmr_targets: &[f64],
    plan: &Plan,
    costs: &Costs,
) {
    let (sweep, scores) = (classes.sweep(), classes.scores());
    let (genuine, impostor) = (sweep.genuine.total(), sweep.impostor.total());
    let cut = sweep.cut_at(threshold);
    let add_at_cut = |result: &mut ResultRow, key: MetricKey| {
        let measured = result.add(key, cut_metrics::value(key, &scores, threshold, costs));
        if [&FNMR_AT, &TAR_AT].contains(&key.metric) {
            measured.unresolved = key.at.and_then(|fmr| Unresolved::of(fmr, impostor));
        }
    };
    result.add(&GENUINE, genuine);
    result.add(&IMPOSTOR, impostor);
    if classes.attack.attempts() > 0 {
        result.add(&ATTACKS, classes.attack.scores.total());
    }
    let all = [classes.genuine, classes.impostor, classes.attack];
    let failed: u64 = all.iter().map(|class| class.failed).sum();
    result.add(&FAILED, failed);
    result.add(
        &FTA,
        Value::Share(failed, all.iter().map(|class| class.attempts()).sum()),
    );
    result.failure_share = all
        .iter()
        .map(|class| class.failed as f64 / class.attempts() as f64)
        .fold(0.0, f64::max);
    result.add(&THRESHOLD, plan.direction().orient(threshold));
    result.add(&FALSE_MATCHES, cut.false_matches);
    result.add(&FALSE_NON_MATCHES, cut.false_non_matches);
    for metric in [&FMR, &FNMR, &HTER] {
        add_at_cut(result, metric.into());
    }
    result.add(
        &FAR,
        Value::Share(cut.false_matches, classes.impostor.attempts()),
    );
    result.add(
        &FRR,
        Value::Share(
            cut.false_non_matches + classes.genuine.failed,
            classes.genuine.attempts(),
        ),
    );
    if classes.attack.attempts() > 0 {
        add_at_cut(result, (&IAPMR).into());
    }
    add_at_cut(result, (&EER).into());
    add_at_cut(result, (&EER_INTERPOLATED).into());
    result.add(&EER_ROCCH, hull.eer());
    for &target in fmr_targets {
        add_at_cut(result, FNMR_AT.at(target));
    }
    for key in plan.requested.keys_of(&[&TAR_AT]) {
        add_at_cut(result, key);
    }
    result.add(&AUC, hull.auc());
    result.add(&D_PRIME, sweep.d_prime());
    if plan.requested.any_of(&LIKELIHOOD_RATIO_COSTS) {
        result.add(&CLLR, cllr(&sweep, costs.log_scale));
        result.add(&MIN_CLLR, hull.min_cllr());
    }
    if plan.requested.any_of(&DETECTION_COSTS) {
        let cost = costs.of((&MIN_DCF).into());
        result.add(&MIN_DCF_RAW, hull.least_cost(cost));
        result.add(&MIN_DCF, hull.least_cost(cost) / cost.of_guessing());
        add_at_cut(result, (&ACT_DCF).into());
    }
    for key in plan.requested.keys_of(&COSTS_AT_A_PRIOR) {
        add_at_cut(result, key);
    }
}

/// What a reader of a whole set's metrics should know.
pub fn notes(result: &ResultRow, sweep: &Sweep, threshold: f64, plan: &Plan) -> Vec<Note> {
    let mut notes = Vec::new();
    let auc = result.number(&AUC);
    // A countermeasure is not meant to tell genuine trials from impostors.
    let against_attacks = result.get(&SPOOF_EER).is_some() || plan.requested.any_of(&TANDEM_COSTS);
    if auc < 0.5 && !(against_attacks && result.get(&ATTACKS).is_some()) {
        notes.push(Note::WorseThanChance {
            result: result.name(),
            auc,
            is_distance: plan.is_distance,
        });
    } else if result.number(&CLLR) > 1.0 && !plan.calibrates {
        notes.push(Note::NotCalibrated {
            result: result.name(),
        });
    }
    let impostors = sweep.impostor.total();
    let unresolved = result.metrics.values().filter(|measured| {
        [&FNMR_AT, &TAR_AT].contains(&measured.key.metric) && measured.unresolved.is_some()
    });
    let keys: Vec<_> = unresolved
        .map(|measured| measured.key.to_string())
        .collect();
    if !keys.is_empty() {
        notes.push(Note::TooFewImpostors { impostors, keys });
    }
    if threshold == f64::INFINITY
        && !matches!(plan.rule, Rule::Fixed(_))
        && sweep.impostor.accepted(threshold) > 0
    {
        notes.push(Note::InfiniteThreshold {
            result: result.name(),
        });
    }
    notes
}
