//! Dividing a set's trials into folds, and reporting the accuracy over them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::analysis::options::Folds;
use crate::analysis::plan::Plan;
use crate::error::question::Answer;
use crate::error::{Doubt, OrFail, Question, Result, ensure, error};
use crate::metrics::catalogue::{ACCURACY, ACCURACY_STD};
use crate::metrics::class::Class;
use crate::metrics::intervals::binomial;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::sweep::{Sorted, Store};
use crate::metrics::verification::folds::accuracies;
use crate::report::{Note, ResultRow, Unit, Units};
use crate::support::memory::Memory;
use crate::support::parallel;
use crate::support::statistics::mean;
use crate::support::text::{printable, quoted, shift_point};
use crate::trials::batch::{Field, group_name};
use crate::trials::table::TrialTable;

const MOST_FOLDS: usize = 100;

pub fn measure(
    result: &mut ResultRow,
    pools: &[Pool],
    step: Option<f64>,
    bootstrap: Option<&Bootstrap>,
) -> Result<()> {
    let accuracies = accuracies(pools, step);
    let accuracy = mean(accuracies.iter().copied());
    let measured = result.add(&ACCURACY, accuracy);
    if let Some(bootstrap) = bootstrap {
        let parts: Vec<_> = accuracies.iter().map(|&accuracy| (accuracy, 1.0)).collect();
        bootstrap.add_ratio_interval(measured, Units::new(pools.len(), 0), &parts)?;
        // Folds that happen to agree must not give a narrower interval than the trial count allows.
        let trials: u64 = pools
            .iter()
            .map(|pool| pool.genuine.scores.total() + pool.impostor.scores.total())
            .sum();
        measured.widen(binomial::interval(
            (accuracy * trials as f64).round() as u64,
            trials,
            bootstrap.level,
        ));
    }
    result.add(
        &ACCURACY_STD,
        mean(accuracies.iter().map(|other| (other - accuracy).powi(2))).sqrt(),
    );
    Ok(())
}

/// Returns a note if the threshold step costs over a percentage point of accuracy. If the step is
/// the protocol's and not the user's, it asks first.
pub fn check_step(result: &ResultRow, pools: &[Pool], plan: &Plan) -> Result<Option<Note>> {
    let Some(step) = plan.threshold_step() else {
        return Ok(None);
    };
    let without_steps = mean(accuracies(pools, None));
    if without_steps <= result.number(&ACCURACY) + 0.01 {
        return Ok(None);
    }
    if plan.options.benchmarks.threshold_step.is_none() {
        let finer = (1..=12)
            .map(|decades| shift_point(step, -decades))
            .find(|&finer| mean(accuracies(pools, Some(finer))) >= without_steps - 0.001);
        let cause = format!(
            "the protocol's thresholds, in steps of {step}, are too coarse for these scores, \
             whose accuracy is {} without them",
            Unit::Rate.show(without_steps)
        );
        plan.files.ask(
            Doubt::UnsuitedSteps,
            Question::new(
                &printable(&result.system),
                cause,
                Vec::from_iter(finer.map(|finer| Answer::default().with("threshold-step", finer))),
            ),
        )?;
    }
    Ok(Some(Note::UnsuitedSteps {
        result: result.name(),
        without_steps,
    }))
}

/// Gives each group the accuracy over its own trials in the set's folds. It has none if those lie
/// in one fold.
pub fn measure_groups(
    groups: &mut [ResultRow],
    table: &TrialTable,
    folds: &Folds,
    plan: &Plan,
) -> Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    let (mut by_group, mut name) = (BTreeMap::<(Vec<u8>, usize), Vec<usize>>::new(), Vec::new());
    let rows_of_folds = match folds {
        &Folds::Count(count) => (0..count)
            .map(|fold| block(table, count, fold).collect())
            .collect(),
        Folds::Column(name) => rows_by_value(table, name)?,
    };
    let batch = table.batch(0..table.len(), &plan.group_by);
    let columns: Vec<_> = plan
        .group_by
        .iter()
        .map(|field| batch.column(field))
        .collect();
    for (fold, rows) in rows_of_folds.iter().enumerate() {
        for &row in rows.iter().filter(|&&row| !table.scores[row].is_nan()) {
            group_name(&columns, row, &mut name);
            by_group.entry((name.clone(), fold)).or_default().push(row);
        }
    }
    let store = Store::new(plan.memory());
    for group in groups {
        let name = group.group.clone().unwrap_or_default().into_bytes();
        let pools = by_group
            .range((name.clone(), 0)..(name, MOST_FOLDS))
            .map(|(_, rows)| pool_of(table, rows.iter().copied(), &store))
            .collect::<Result<Vec<_>>>()?;
        if pools.len() > 1 {
            measure(
                group,
                &pools,
                plan.threshold_step(),
                plan.bootstrap.as_ref(),
            )?;
        } else {
            group.add(&ACCURACY, f64::NAN);
        }
    }
    Ok(())
}

/// The rows of one of `count` blocks. The first blocks take one extra row if needed.
fn block(table: &TrialTable, count: usize, fold: usize) -> Range<usize> {
    let start = |fold: usize| fold * (table.len() / count) + fold.min(table.len() % count);
    start(fold)..start(fold + 1)
}

/// Attacks count as impostors.
fn pool_of(
    table: &TrialTable,
    mut rows: impl Iterator<Item = usize>,
    store: &Store,
) -> Result<Pool> {
    let mut pool = PoolBuilder::new(store);
    let class_of = |row: usize| {
        if table.classes[row] == Class::Genuine {
            Class::Genuine
        } else {
            Class::Impostor
        }
    };
    loop {
        let (classes, scores): (Vec<_>, Vec<_>) = rows
            .by_ref()
            .take(4096)
            .map(|row| (class_of(row), table.scores[row]))
            .unzip();
        if scores.is_empty() {
            return pool.finish();
        }
        pool.add_each(&classes, &scores)?;
    }
}

/// The scores of each fold.
pub fn divide(table: &TrialTable, folds: &Folds, memory: &Memory) -> Result<Vec<Pool>> {
    table.require_single_trials("folds")?;
    let store = Store::new(memory);
    let pools: Vec<Pool> = match folds {
        &Folds::Count(count) => {
            check_count(count)?;
            parallel::try_map(0..count, |fold| {
                pool_of(table, block(table, count, fold), &store)
            })?
        }
        Folds::Column(name) => parallel::try_map(rows_by_value(table, name)?, |rows| {
            pool_of(table, rows.into_iter(), &store)
        })?,
    };
    let has_scores = |pool: &Pool| pool.genuine.scores.total() + pool.impostor.scores.total() > 0;
    ensure!(
        pools.iter().all(has_scores),
        InsufficientData,
        "a fold has no scores"
    );
    Ok(pools)
}

fn check_count(folds: usize) -> Result<()> {
    ensure!(
        (2..=MOST_FOLDS).contains(&folds),
        InvalidOption,
        "there must be from 2 to {MOST_FOLDS} folds, not {folds}"
    );
    Ok(())
}

/// The rows that have each value of the attribute `name`, in the order of the values.
fn rows_by_value(table: &TrialTable, name: &str) -> Result<Vec<Vec<usize>>> {
    let column = table
        .column(&Field::Attribute(name.to_owned()))
        .or_fail(|| error!(MissingColumn, "no trial has a fold in {}", quoted(name)))?;
    let mut rows = vec![Vec::new(); column.names.len()];
    for (row, &code) in column.codes.iter().enumerate() {
        ensure!(
            !column.get(row).is_empty(),
            MalformedRow,
            "the trial on line {} has no fold",
            table.lines[row]
        );
        rows[code as usize].push(row);
    }
    check_count(rows.len())?;
    Ok(column
        .names
        .in_order()
        .into_iter()
        .map(|code| std::mem::take(&mut rows[code as usize]))
        .collect())
}
