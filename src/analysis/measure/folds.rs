//! Dividing a set's trials into folds, and reporting the accuracy over them.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::metrics::catalogue::{ACCURACY, ACCURACY_STD};
use crate::metrics::class::Class;
use crate::metrics::intervals::binomial;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::sweep::{Sorted, Store};
use crate::metrics::verification::folds::accuracies;
use crate::report::{Note, ResultRow, Units};
use crate::support::memory::Memory;
use crate::support::parallel;
use crate::support::statistics::mean;
use crate::support::text::quoted;
use crate::trials::batch::Field;
use crate::trials::table::TrialTable;

const MOST_FOLDS: usize = 100;

/// How trials are divided into folds.
#[derive(Clone, Debug, PartialEq)]
pub enum Folds {
    /// So many blocks, in the order of the key or of the scores.
    Count(usize),
    /// By the values of this column.
    Column(String),
}

impl FromStr for Folds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(text
            .parse()
            .map_or_else(|_| Self::Column(text.to_owned()), Self::Count))
    }
}

impl fmt::Display for Folds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Column(name) => name.fmt(f),
        }
    }
}

/// Gives a note if the `step` does not suit the scores.
pub fn measure(
    result: &mut ResultRow,
    pools: &[Pool],
    step: Option<f64>,
    bootstrap: Option<&Bootstrap>,
) -> Result<Option<Note>> {
    let without_steps = step.map(|_| mean(accuracies(pools, None)));
    let accuracies = accuracies(pools, step);
    let accuracy = mean(accuracies.iter().copied());
    let measured = result.add(&ACCURACY, accuracy);
    if let Some(bootstrap) = bootstrap {
        let parts: Vec<_> = accuracies.iter().map(|&accuracy| (accuracy, 1.0)).collect();
        bootstrap.add_ratio_interval(measured, Units::new(pools.len(), 0), &parts)?;
        // Folds that happen to agree do not make the mean surer than its trials do.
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
    let without_steps = without_steps.filter(|&without| without > accuracy + 0.01);
    Ok(without_steps.map(|without_steps| Note::UnsuitedSteps {
        result: result.name(),
        without_steps,
    }))
}

/// The scores of each fold. Attacks count as impostors.
pub fn divide(table: &TrialTable, folds: &Folds, memory: &Memory) -> Result<Vec<Pool>> {
    table.require_single_trials("folds")?;
    let store = Store::new(memory);
    let class_of = |row: usize| {
        if table.classes[row] == Class::Genuine {
            Class::Genuine
        } else {
            Class::Impostor
        }
    };
    let pool_of = |rows: &mut dyn Iterator<Item = usize>| {
        let mut pool = PoolBuilder::new(&store);
        loop {
            let (classes, scores): (Vec<_>, Vec<_>) = rows
                .take(4096)
                .map(|row| (class_of(row), table.scores[row]))
                .unzip();
            if scores.is_empty() {
                return pool.finish();
            }
            pool.add_each(&classes, &scores)?;
        }
    };
    let pools: Vec<Pool> = match folds {
        &Folds::Count(count) => {
            check_count(count)?;
            // The first blocks are longer by one where need be.
            let start = |fold: usize| fold * (table.len() / count) + fold.min(table.len() % count);
            parallel::try_map(0..count, |fold| {
                pool_of(&mut (start(fold)..start(fold + 1)))
            })?
        }
        Folds::Column(name) => parallel::try_map(rows_by_value(table, name)?, |rows| {
            pool_of(&mut rows.into_iter())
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
