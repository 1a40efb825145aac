//! The metrics that need attacks, each measured only if it is asked for.

use crate::analysis::measure::trial_set::TrialSet;
use crate::analysis::plan::Plan;
use crate::error::{Error, Result, ensure, error};
use crate::metrics::attacks::tandem;
use crate::metrics::catalogue::*;
use crate::metrics::classes::Classes;
use crate::metrics::sweep::Sorted;
use crate::metrics::verification::cut_metrics;
use crate::report::{MetricKey, ResultRow, Unresolved};

/// A group without attacks omits these metrics. A whole set without attacks is an error.
pub fn measure(
    result: &mut ResultRow,
    set: &TrialSet,
    classes: &Classes,
    threshold: f64,
    plan: &Plan,
) -> Result<()> {
    let (scores, requested) = (classes.scores(), &plan.requested);
    let is_whole = result.group.is_none();
    let has_own_attacks = classes.attack.scores.total() > 0;
    let has_attacks = has_own_attacks || set.collected.attacks_are_impostors;
    let is_possible = |has_input: bool, key: MetricKey, lack: fn(String) -> Error| {
        ensure!(
            has_input || !is_whole,
            lack(key.to_string()).at(&set.source)
        );
        Ok::<_, Error>(has_input)
    };
    let no_attacks = |key| {
        error!(
            InsufficientData,
            "{key} needs attacks, but no row is one; give attacks the label `spoof`, or name \
             their label in --classes"
        )
    };

    let mut by_type = requested.keys_of(&BY_ATTACK_TYPE);
    if let Some(&asked) = by_type.first()
        && is_possible(!classes.attack_types.is_empty(), asked, no_attacks)?
    {
        by_type.splice(..0, [&APCER, &BPCER, &ACER].map(MetricKey::from));
        let fewest = scores
            .attack_types
            .iter()
            .map(|attacks| attacks.total())
            .min()
            .unwrap_or(0);
        for key in by_type {
            let measured = result.add(key, cut_metrics::value(key, &scores, threshold, &set.costs));
            measured.unresolved = key.at.and_then(|apcer| Unresolved::of(apcer, fewest));
        }
    }
    for key in requested.keys_of(&[&IAPAR, &SPOOF_EER, &SASV_EER, &MIN_ADCF]) {
        if is_possible(has_attacks, key, no_attacks)?
            && is_possible(has_own_attacks || key.metric != &MIN_ADCF, key, |key| {
                error!(
                    InsufficientData,
                    "{key} needs impostors beside the attacks, but no row is one"
                )
            })?
        {
            result.add(key, cut_metrics::value(key, &scores, threshold, &set.costs));
        }
    }

    let of_column = set.countermeasure.as_ref().map(|own| {
        let group = result.group.as_ref().and_then(|name| own.groups.get(name));
        Classes::of(group.unwrap_or(&own.whole), &own.whole)
    });
    let countermeasure = of_column.as_ref().unwrap_or(classes).scores();
    let whole = &set.countermeasure.as_ref().unwrap_or(&set.collected).whole;
    if countermeasure.attack.total() == 0 && whole.attack.scores.total() > 0 {
        return Ok(());
    }
    for key in requested.keys_of(&TANDEM_COSTS) {
        result.add(
            key,
            cut_metrics::value(key, &countermeasure, threshold, &set.costs),
        );
    }
    if let (true, true, Some(verifier)) = (requested.any_of(&[&T_EER]), is_whole, &set.verifier) {
        let verifier = Classes::of(&verifier.whole, &verifier.whole).scores();
        result.add(&T_EER, tandem::t_eer(&countermeasure, &verifier));
    }
    Ok(())
}
