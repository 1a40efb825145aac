//! Evaluating one system: dev sets the operating point, and both sets are measured there.

use std::sync::Arc;
use std::time::Instant;

use super::ladder::Ladder;
use crate::analysis::findings::Findings;
use crate::analysis::measure::operating_point::OperatingPoint;
use crate::analysis::measure::set;
use crate::analysis::measure::trial_set::{SetInput, TrialSet};
use crate::analysis::plan::{Plan, Rule};
use crate::error::Result;
use crate::metrics::catalogue::{
    ACER, BPCER, DIR, FALSE_NON_MATCHES, FNIR, FNMR, FRR, HTER, THRESHOLD,
};
use crate::metrics::class::Class;
use crate::metrics::verification::rounding::SameCounts;
use crate::report::ResultRow;
use crate::trials::columns::steps::ColumnSteps;

/// The first of `sets` sets the threshold. Only one set is in memory at a time.
pub fn evaluate(name: &str, sets: Vec<SetInput>, plan: &Plan) -> Result<Findings> {
    // Systems may be evaluated side by side, and each finds its own bins.
    let steps = ColumnSteps {
        found_bins: Arc::default(),
        ..plan.steps.clone()
    };
    let plan = &Plan {
        steps,
        ..plan.clone()
    };
    plan.note_unknown_values();
    let mut sets = sets.into_iter();
    let dev = TrialSet::collect(sets.next().expect("every system has a set"), None, plan)?;
    let point = OperatingPoint::fit(&dev, plan)?;
    let mut same_counts = SameCounts::ANY;
    let mut ladder = Ladder::new(
        dev.collected.valid(Class::Impostor),
        |target| dev.classes().sweep().cut_at_fmr(target).threshold(),
        plan,
    );
    let mut measure = |set: TrialSet| {
        let (source, started) = (set.source.clone(), Instant::now());
        same_counts.narrow(&set.collected.whole, point.threshold);
        ladder.add_trials(name, &set);
        let threshold = point.threshold_on(&set.collected.whole, plan);
        let findings = set::measure(
            name,
            set,
            &OperatingPoint {
                threshold,
                ..point.clone()
            },
            plan,
        );
        log::debug!(
            "{source}: measured in {:.3} s",
            started.elapsed().as_secs_f64()
        );
        findings
    };
    let reversed_auc = dev.collected.reversed_auc_of(&dev.hull);
    let mut findings = Findings {
        reversed_auc,
        ..measure(dev)?
    };
    for eval in sets {
        findings.append(measure(TrialSet::collect(eval, point.calibration, plan)?)?);
    }
    for row in &mut findings.results {
        finish(row, Some(&point), &same_counts, plan);
    }
    Ok(Findings {
        operating_points: ladder.finish(plan),
        ..findings
    })
}

/// Adds what is known only once both sets are measured, and drops the resamples that no comparison
/// needs.
pub fn finish(
    row: &mut ResultRow,
    point: Option<&OperatingPoint>,
    same_counts: &SameCounts,
    plan: &Plan,
) {
    let compares = plan.bootstrap.is_some_and(|bootstrap| bootstrap.compares);
    for measured in row.metrics.values_mut() {
        if [
            &FALSE_NON_MATCHES,
            &FNMR,
            &FRR,
            &HTER,
            &DIR,
            &FNIR,
            &BPCER,
            &ACER,
        ]
        .contains(&measured.key.metric)
        {
            measured.unresolved = point.and_then(|point| point.unresolved);
        }
        if !compares {
            measured.replicates = None;
        }
    }
    match (row.get_mut(&THRESHOLD), plan.rule) {
        (Some(threshold), Rule::Fixed(typed)) => threshold.value = (typed + 0.0).into(),
        (Some(threshold), _) => {
            threshold.rounded = point
                .and_then(|point| same_counts.shorten(point.threshold))
                .map(|short| plan.direction().orient(short))
        }
        (None, _) => {}
    }
}
