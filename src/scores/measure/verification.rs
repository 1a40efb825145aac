//! The verification metrics of one set or group.

use anyhow::Result;

use super::classes::Classes;
use super::cllr::cllr;
use super::intervals::Resampler;
use super::plan::{Plan, Rule};
use super::sweep::{Hull, Sorted, Sweep, share_of};
use crate::report::{Note, ResultRow, Unit, Unresolved, Value};
use crate::scores::metrics::*;
use crate::text::{counted, first_few};

/// The threshold, on the scores as they are inside.
pub fn choose_threshold(
    plan: &Plan,
    sweep: &Sweep,
    hull: &Hull,
    resampler: Option<&Resampler>,
) -> Result<f64> {
    Ok(match plan.rule {
        Rule::EqualError => sweep.equal_error().0.threshold(),
        Rule::LeastHter => hull.best_cut(sweep, (1, 1)).threshold(),
        Rule::FmrAtMost(target) => sweep.cut_at_fmr(target).threshold(),
        Rule::FmrBoundAtMost(target) => {
            resampler.expect("this rule asks for intervals").threshold_with_fmr_bound(target)?
        }
        Rule::Fixed(threshold) => plan.sign() * threshold,
    })
}

pub fn measure(
    outcome: &mut ResultRow,
    classes: &Classes,
    hull: &Hull,
    threshold: f64,
    fmr_targets: &[f64],
    plan: &Plan,
) {
    let sweep = classes.sweep();
    let (genuine, impostor) = (sweep.genuine.total(), sweep.impostor.total());
    let cut = sweep.cut_at(threshold);
    outcome.add(&GENUINE, genuine);
    outcome.add(&IMPOSTOR, impostor);
    if classes.attack.attempts() > 0 {
        outcome.add(&ATTACKS, classes.attack.scores.total());
    }
    let all = [classes.genuine, classes.impostor, classes.attack];
    let failed: u64 = all.iter().map(|class| class.failed).sum();
    outcome.add(&FAILED, failed);
    outcome.add(&FTA, Value::Share(failed, all.iter().map(|class| class.attempts()).sum()));
    outcome.failure_share =
        all.iter().map(|class| class.failed as f64 / class.attempts() as f64).fold(0.0, f64::max);
    outcome.add(&THRESHOLD, plan.sign() * threshold);
    outcome.add(&FALSE_MATCHES, cut.false_matches);
    outcome.add(&FALSE_NON_MATCHES, cut.false_non_matches);
    outcome.add(&FMR, Value::Share(cut.false_matches, impostor));
    outcome.add(&FNMR, Value::Share(cut.false_non_matches, genuine));
    outcome.add(&HTER, sweep.hter(&cut));
    outcome.add(&FAR, Value::Share(cut.false_matches, classes.impostor.attempts()));
    outcome
        .add(&FRR, Value::Share(cut.false_non_matches + classes.genuine.failed, classes.genuine.attempts()));
    if classes.attack.attempts() > 0 {
        outcome.add(
            &IAPMR,
            Value::Share(classes.attack.scores.accepted(threshold), classes.attack.scores.total()),
        );
    }
    let (equal, interpolated) = sweep.equal_error();
    outcome.add(&EER, sweep.hter(&equal));
    outcome.add(&EER_INTERPOLATED, interpolated);
    outcome.add(&EER_ROCCH, hull.eer());
    for &target in fmr_targets {
        outcome
            .add(FNMR_AT.at(target), Value::Share(sweep.cut_at_fmr(target).false_non_matches, genuine))
            .unresolved = Unresolved::of(target, impostor);
    }
    outcome.add(&AUC, hull.auc());
    outcome.add(&D_PRIME, sweep.d_prime());
    if plan.requested.any_of(&LIKELIHOOD_RATIO_COSTS) {
        outcome.add(&CLLR, cllr(&sweep));
        outcome.add(&MIN_CLLR, hull.min_cllr());
    }
    if plan.requested.any_of(&DETECTION_COSTS) {
        let cost = plan.cost();
        let bayes = sweep.cut_at(cost.bayes_threshold());
        outcome.add(&MIN_DCF_RAW, hull.least_cost(cost));
        outcome.add(&MIN_DCF, hull.least_cost(cost) / cost.of_guessing());
        outcome.add(&ACT_DCF, cost.of(sweep.fmr(&bayes), sweep.fnmr(&bayes)) / cost.of_guessing());
    }
}

/// What a reader of a whole set's metrics should know.
pub fn notes(
    outcome: &ResultRow,
    sweep: &Sweep,
    threshold: f64,
    fmr_targets: &[f64],
    plan: &Plan,
) -> Vec<Note> {
    let (name, mut notes) = (outcome.name(), Vec::new());
    if outcome.number(&AUC) < 0.5 {
        let advice = if plan.is_distance {
            "if higher scores mean more alike, leave out"
        } else {
            "if these are distances, add"
        };
        let auc = Unit::Number.show(outcome.number(&AUC));
        notes.push(Note::new(
            "reversed-scores",
            format!(
                "{name} is worse than chance (AUC {auc}); {advice} --distance; otherwise the labels may be reversed \
                 (see --classes), the genuine and impostor files swapped, or another column the score"
            ),
        ));
    } else if outcome.number(&CLLR) > 1.0 && !plan.calibrates {
        let message = format!(
            "the Cllr of {name} is above 1, so its scores are not likelihood ratios; --calibrate maps them to such"
        );
        notes.push(Note::new("not-calibrated", message));
    }
    let impostors = sweep.impostor.total();
    let unresolved: Vec<_> =
        fmr_targets.iter().filter(|&&target| target > 0.0 && share_of(target, impostors) == 0).collect();
    if !unresolved.is_empty() {
        let keys =
            first_few(unresolved.iter().map(|&&target| FNMR_AT.at(target).to_string()), unresolved.len());
        let message = format!(
            "{} cannot resolve {keys}; there, the FNMR is that with no false match at all",
            counted(impostors, "impostor score")
        );
        notes.push(Note::new("too-few-impostors", message));
    }
    if threshold == f64::INFINITY
        && !matches!(plan.rule, Rule::Fixed(_))
        && sweep.impostor.accepted(threshold) > 0
    {
        notes.push(Note::new(
            "infinite-threshold",
            format!("{name} has infinite impostor scores, which no threshold rejects"),
        ));
    }
    notes
}
