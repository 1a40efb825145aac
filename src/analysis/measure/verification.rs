//! The verification metrics of one set or group.

use crate::analysis::plan::{Plan, Rule};
use crate::metrics::catalogue::*;
use crate::metrics::classes::Classes;
use crate::metrics::sweep::{Hull, Sorted, Sweep};
use crate::metrics::verification::cllr::cllr;
use crate::metrics::verification::cut_metrics;
use crate::metrics::verification::cut_metrics::Costs;
use crate::metrics::verification::rounding::SameCounts;
use crate::report::{Measured, Metric, MetricKey, Note, ResultRow, Unresolved, Value};

/// The counts and the rates at the threshold, which are always of a group's `own` trials.
pub fn measure_at(result: &mut ResultRow, own: &Classes, threshold: f64, plan: &Plan) {
    let (scores, cut) = (own.scores(), own.sweep().cut_at(threshold));
    result.add(&GENUINE, own.genuine.scores.total());
    result.add(&IMPOSTOR, own.impostor.scores.total());
    if own.attack.attempts() > 0 {
        result.add(&ATTACKS, own.attack.scores.total());
    }
    let all = [own.genuine, own.impostor, own.attack];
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
    let at_cut = |metric: &'static Metric| {
        cut_metrics::value(metric.into(), &scores, threshold, &plan.costs)
    };
    for metric in [&FMR, &FNMR, &HTER] {
        result.add(metric, at_cut(metric));
    }
    result.add(
        &FAR,
        Value::Share(cut.false_matches, own.impostor.attempts()),
    );
    result.add(
        &FRR,
        Value::Share(
            cut.false_non_matches + own.genuine.failed,
            own.genuine.attempts(),
        ),
    );
    if own.attack.attempts() > 0 {
        result.add(&IAPMR, at_cut(&IAPMR));
    }
}

/// Blanks each rate at the threshold that needs a class in which the group has no attempts.
pub fn blank_unattempted(result: &mut ResultRow, own: &Classes) {
    let mut metrics = Vec::new();
    if own.genuine.attempts() == 0 {
        metrics.extend([&FNMR, &FRR, &HTER, &BPCER, &ACER]);
    }
    if own.impostor.attempts() == 0 {
        metrics.extend([&FMR, &FAR, &HTER]);
        metrics.extend((own.attack.attempts() == 0).then_some(&IAPAR));
    }
    result.borrows_a_class = !metrics.is_empty();
    for metric in metrics {
        if let Some(measured) = result.get_mut(metric) {
            *measured = Measured {
                has_no_attempts: true,
                ..Measured::new(metric.into(), f64::NAN.into())
            };
        }
    }
}

/// Adds the metrics that need both classes. `hull` is None if every attempt of a class failed.
pub fn measure_across(
    result: &mut ResultRow,
    classes: &Classes,
    hull: Option<&Hull>,
    fmr_targets: &[f64],
    plan: &Plan,
    costs: &Costs,
) {
    let (sweep, scores) = (classes.sweep(), classes.scores());
    let (genuine, impostor) = (sweep.genuine.total(), sweep.impostor.total());
    let add_at_cut = |result: &mut ResultRow, key: MetricKey| {
        let measured = result.add(key, cut_metrics::value(key, &scores, f64::NAN, costs));
        if [&FNMR_AT, &TAR_AT].contains(&key.metric) {
            measured.unresolved = key.at.and_then(|fmr| Unresolved::of(fmr, impostor));
        } else if key.metric == &FMR_AT {
            measured.unresolved = key.at.and_then(|fnmr| Unresolved::of_mated(fnmr, genuine));
        }
    };
    let defined = |value: &dyn Fn(&Hull) -> f64| hull.map_or(f64::NAN, value);
    add_at_cut(result, (&EER).into());
    add_at_cut(result, (&EER_INTERPOLATED).into());
    let has_whole_curve = !classes.impostor.has_floor;
    if has_whole_curve {
        result.add(&EER_ROCCH, defined(&Hull::eer));
    }
    for key in fmr_targets
        .iter()
        .map(|&target| FNMR_AT.at(target))
        .chain(plan.requested.keys_of(&[&TAR_AT, &FMR_AT]))
    {
        add_at_cut(result, key);
    }
    for key in plan.requested.keys_of(&[&THRESHOLD_AT]) {
        let fmr = key.at.unwrap_or_default();
        let measured = result.add(
            key,
            defined(&|_| plan.direction().orient(sweep.cut_at_fmr(fmr).threshold())),
        );
        measured.rounded = hull.map(|_| {
            plan.direction()
                .orient(SameCounts::threshold_of(&sweep.cut_at_fmr(fmr)))
        });
        measured.unresolved = Unresolved::of(fmr, impostor);
    }
    if has_whole_curve {
        result.add(&AUC, defined(&Hull::auc));
        result.add(&D_PRIME, defined(&|_| sweep.d_prime()));
    }
    if plan.requested.any_of(&LIKELIHOOD_RATIO_COSTS) {
        result.add(&CLLR, defined(&|_| cllr(&sweep, costs.log_scale)));
        result.add(&MIN_CLLR, defined(&Hull::min_cllr));
    }
    if plan.requested.any_of(&DETECTION_COSTS) {
        let cost = costs.of((&MIN_DCF).into());
        let least = defined(&|hull| hull.least_cost(cost));
        result.add(&MIN_DCF_RAW, least);
        result.add(&MIN_DCF, least / cost.of_guessing());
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
    let keys = result.unresolved_keys(&[&FNMR_AT, &TAR_AT]);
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
