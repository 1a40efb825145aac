//! The error rate of one class alone, at a fixed threshold.

use crate::analysis::findings::Findings;
use crate::analysis::plan::{Plan, Rule};
use crate::error::{Result, bail, ensure};
use crate::metrics::catalogue::{
    FAILED, FALSE_MATCHES, FALSE_NON_MATCHES, FMR, FNMR, FTA, GENUINE, HTER, IMPOSTOR, THRESHOLD,
};
use crate::metrics::class::Class;
use crate::metrics::sweep::Sorted;
use crate::metrics::verification::rounding::as_stored;
use crate::report::{MetricKey, ResultRow, Set, Value};
use crate::trials::collect::collector::{Collector, Needs};
use crate::trials::source::TrialSource;
pub fn evaluate(
    name: &str,
    (set, source): (Set, &dyn TrialSource),
    class: Class,
    plan: &Plan,
) -> Result<Findings> {
    let Rule::Fixed(threshold) = plan.rule else {
        bail!(
            MissingOption,
            "{} scores alone cannot set a threshold; give one with --threshold, or give both \
             --genuine-files and --impostor-files",
            class.name()
        );
    };
    let (count, errors, rate) = match class {
        Class::Genuine => (&GENUINE, &FALSE_NON_MATCHES, &FNMR),
        Class::Impostor | Class::Attack => (&IMPOSTOR, &FALSE_MATCHES, &FMR),
    };
    let collector = Collector::new(
        Needs {
            direction: plan.direction(),
            ..Needs::default()
        },
        plan.memory(),
    );
    plan.scan(source, &collector)?;
    let collected = collector.finish()?;
    let trials = collected
        .whole
        .classes()
        .into_iter()
        .max_by_key(|trials| trials.attempts())
        .expect("there are classes");
    let total = trials.scores.total();
    ensure!(
        total > 0,
        InsufficientData,
        "every comparison in {} failed (nan), so there is no error rate",
        source.name()
    );
    let accepted = trials.scores.accepted(as_stored(
        plan.direction().orient(threshold),
        &collected.whole,
    ));
    let wrong = if class == Class::Genuine {
        total - accepted
    } else {
        accepted
    };
    let mut row = ResultRow {
        set: Some(set),
        ..ResultRow::new(name, &source.name())
    };
    row.add(count, total);
    row.add(&FAILED, trials.failed);
    row.add(&FTA, Value::Share(trials.failed, trials.attempts()));
    row.failure_share = trials.failed as f64 / trials.attempts() as f64;
    row.add(&THRESHOLD, threshold);
    row.add(errors, wrong);
    row.add(rate, Value::Share(wrong, total));
    let is_measured = |key: &MetricKey| row.get(*key).is_some() || key.metric == &HTER;
    let wants_more = !plan.requested.figures.is_empty()
        || plan.bootstrap.is_some()
        || plan.calibrates
        || plan.table().is_some()
        || plan.options.wants_every_attribute()
        || !plan.group_by.is_empty();
    ensure!(
        plan.requested.keys.iter().all(is_measured) && !wants_more,
        MissingOption,
        "one class alone gives only its own rate; for anything else, give both --genuine-files \
         and --impostor-files"
    );
    Ok(Findings {
        results: vec![row],
        ..Findings::default()
    })
}
