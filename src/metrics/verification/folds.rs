//! Accuracy over folds, each judged at the threshold that is best on the others.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, ensure};
use crate::metrics::catalogue::{ACCURACY, ACCURACY_STD};
use crate::metrics::direction::Direction;
use crate::metrics::intervals::binomial;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::sweep::{Cut, Parts, Pooled, Sorted, Store, Sweep, least};
use crate::report::{Note, ResultRow, Units};
use crate::support::memory::Memory;
use crate::support::parallel;
use crate::support::statistics::mean;
use crate::trials::batch::Class;
use crate::trials::table::TrialTable;

const MOST_FOLDS: usize = 100;

/// How trials are divided into folds.
#[derive(Clone, PartialEq)]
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

/// With a `step`, only its multiples are tried as thresholds.
fn accuracies(pools: &[Pool], step: Option<f64>) -> Vec<f64> {
    let of_fold = |fold: usize| {
        let others = |class: Class| {
            let others = pools.iter().enumerate().filter(|&(other, _)| other != fold);
            Pooled(others.map(|(_, pool)| &pool.of(class).scores).collect())
        };
        let (genuine, impostor) = (&others(Class::Genuine), &others(Class::Impostor));
        let threshold = most_accurate(&Sweep { genuine, impostor }, step);
        let (genuine, impostor) = (&pools[fold].genuine.scores, &pools[fold].impostor.scores);
        let right = genuine.accepted(threshold) + impostor.total() - impostor.accepted(threshold);
        right as f64 / (genuine.total() + impostor.total()) as f64
    };
    parallel::map(0..pools.len(), of_fold)
}

/// Gives a note if the `step` does not suit the scores.
pub fn measure(
    result: &mut ResultRow,
    pools: &[Pool],
    step: Option<f64>,
    bootstrap: Option<&Bootstrap>,
) -> Option<Note> {
    let without_steps = step.map(|_| mean(accuracies(pools, None)));
    let accuracies = accuracies(pools, step);
    let accuracy = mean(accuracies.iter().copied());
    let measured = result.add(&ACCURACY, accuracy);
    if let Some(bootstrap) = bootstrap {
        let parts: Vec<_> = accuracies.iter().map(|&accuracy| (accuracy, 1.0)).collect();
        bootstrap.add_ratio_interval(measured, Units::new(pools.len(), 0), &parts);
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
    let without_steps = without_steps.filter(|&without| without > accuracy + 0.01)?;
    Some(Note::UnsuitedSteps {
        result: result.name(),
        without_steps,
    })
}

/// The strictest of equals.
fn most_accurate<S: Sorted>(sweep: &Sweep<S>, step: Option<f64>) -> f64 {
    let errors = |cut: &Cut| Parts {
        rising: cut.false_non_matches as f64,
        falling: cut.false_matches as f64,
    };
    let Some(step) = step else {
        return sweep.cheapest(errors).0.threshold();
    };
    let between = |low: &i64, high: &i64| (high - low > 1).then(|| low + (high - low) / 2);
    let (multiple, _) = least([-1 << 52, 1 << 52], between, |&multiple| {
        errors(&sweep.cut_at(multiple as f64 * step))
    });
    multiple as f64 * step
}

/// The scores of each fold. Attacks count as impostors.
pub fn divide(table: &TrialTable, folds: &Folds, memory: &Memory) -> Result<Vec<Pool>> {
    ensure!(
        !table.has_counts(),
        InsufficientData,
        "folds need a row for each trial, and cannot come from counts"
    );
    let store = Store::new(memory);
    let class_of = |row: usize| {
        if table.classes[row] == Class::Genuine {
            Class::Genuine
        } else {
            Class::Impostor
        }
    };
    let pool_of = |rows: &mut dyn Iterator<Item = usize>| {
        let (mut pool, mut classes, mut scores) =
            (PoolBuilder::new(&store), Vec::new(), Vec::new());
        loop {
            classes.clear();
            scores.clear();
            for row in rows.take(4096) {
                classes.push(class_of(row));
                scores.push(table.scores[row]);
            }
            if scores.is_empty() {
                return pool.finish();
            }
            pool.add_each(&classes, &scores, Direction::Similarity)?;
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
        Folds::Column(_) => {
            parallel::try_map(rows_by_name(table)?, |rows| pool_of(&mut rows.into_iter()))?
        }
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
    let limit = MOST_FOLDS as u64;
    ensure!(
        (2..=MOST_FOLDS).contains(&folds),
        InvalidOption,
        "there must be from 2 to {limit} folds, not {folds}"
    );
    Ok(())
}

fn rows_by_name(table: &TrialTable) -> Result<Vec<Vec<usize>>> {
    let name_of = |tags: u32| table.tags.get(tags)[2];
    let names: BTreeSet<_> = (0..table.tags.len() as u32).map(name_of).collect();
    let names: Vec<_> = names.into_iter().collect();
    check_count(names.len())?;
    let folds: Vec<_> = (0..table.tags.len() as u32)
        .map(|tags| names.partition_point(|name| *name < name_of(tags)))
        .collect();
    let mut rows = vec![Vec::new(); names.len()];
    for (row, &[_, _, tags]) in table.ids.iter().enumerate() {
        ensure!(
            !name_of(tags).is_empty(),
            MalformedRow,
            "the trial on line {} has no fold",
            table.trial(row).line
        );
        rows[folds[tags as usize]].push(row);
    }
    Ok(rows)
}
