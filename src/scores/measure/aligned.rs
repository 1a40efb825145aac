//! The scores that several systems gave to the same trials.

use rayon::prelude::*;

use crate::error::{Result, bail, ensure, error};
use crate::support::text::{lossy, quoted};
use crate::trials::batch::Trial;
use crate::trials::table::TrialTable;

/// Stands for an id that the first system does not have.
const UNKNOWN: u32 = u32::MAX;

/// The scores of `other` in the order of the trials of `first`. Each comes with its system's name.
///
/// Trials are joined by their ids, or by position where either system has none.
pub fn scores_of(
    (name, other): (&str, &TrialTable),
    (first_name, first): (&str, &TrialTable),
) -> Result<Vec<f64>> {
    ensure!(
        !first.has_counts() && !other.has_counts(),
        InsufficientData,
        "joined systems need a row for each trial, and cannot come from counts"
    );
    let lacks = |system: &str, owner: &str, trial: Trial| {
        error!(
            UnmatchedId,
            "{system} lacks the trial {} of {owner}",
            describe(&trial)
        )
    };
    let pairs = |table: &TrialTable, numbers: Option<[Vec<u32>; 2]>| {
        let pair = |&[model, probe, _]: &[u32; 3]| match &numbers {
            Some([models, probes]) => [models[model as usize], probes[probe as usize]],
            None => [model, probe],
        };
        table.ids.par_iter().map(pair).collect::<Vec<_>>()
    };
    let numbers = [
        (&first.models, &other.models),
        (&first.probes, &other.probes),
    ]
    .map(|(ours, theirs)| {
        (0..theirs.len() as u32)
            .into_par_iter()
            .map(|number| ours.find(theirs.get(number)).unwrap_or(UNKNOWN))
            .collect()
    });
    let (ours, theirs) = (pairs(first, None), pairs(other, Some(numbers)));
    let has_ids = |table: &TrialTable| table.models.len() + table.probes.len() > 2;

    // The row of `other` for each row of `first`.
    let mut rows: Vec<_> = (0..first.len()).collect();
    if ours == theirs || !has_ids(first) || !has_ids(other) {
        ensure!(
            first.len() == other.len(),
            ShapeMismatch,
            "{} has {} trials and {} has {}, and without ids they can be joined only by position",
            [first_name, name].map(str::to_owned)[0],
            [first.len() as u64, other.len() as u64][0],
            [first_name, name].map(str::to_owned)[1],
            [first.len() as u64, other.len() as u64][1]
        );
    } else {
        let (ours, theirs) = (sorted(ours), sorted(theirs));
        for place in 0..ours.len().max(theirs.len()) {
            match (ours.get(place), theirs.get(place)) {
                (Some(a), Some(b)) if a.0 == b.0 => rows[a.1] = b.1,
                (Some(a), b) if b.is_none_or(|b| a.0 < b.0) => {
                    bail!(lacks(name, first_name, first.trial(a.1)))
                }
                (_, b) => bail!(lacks(first_name, name, other.trial(b.map_or(0, |b| b.1)))),
            }
        }
        // Nothing says which of two such trials is which.
        let differ = |pair: &&[(u64, usize)]| {
            pair[0].0 == pair[1].0
                && other.scores[pair[0].1]
                    .total_cmp(&other.scores[pair[1].1])
                    .is_ne()
        };
        if let Some(pair) = theirs.windows(2).find(differ) {
            bail!(
                DuplicateId,
                "{name} has the trial {} twice with different scores; list every system's trials \
                 in one order",
                describe(&other.trial(pair[0].1))
            );
        }
    }
    if let Some(row) = (0..first.len())
        .into_par_iter()
        .find_first(|&row| first.classes[row] != other.classes[rows[row]])
    {
        bail!(
            UnmatchedId,
            "{} and {} give different classes to the trial {}",
            [first_name, name].map(str::to_owned)[0],
            [first_name, name].map(str::to_owned)[1],
            describe(&first.trial(row))
        );
    }
    Ok(rows.into_par_iter().map(|row| other.scores[row]).collect())
}

/// Each pair of ids as one number, with its row.
fn sorted(pairs: Vec<[u32; 2]>) -> Vec<(u64, usize)> {
    let numbers = pairs
        .into_par_iter()
        .map(|[model, probe]| u64::from(model) << 32 | u64::from(probe));
    let mut sorted: Vec<_> = numbers
        .enumerate()
        .map(|(row, number)| (number, row))
        .collect();
    sorted.par_sort_unstable();
    sorted
}

fn describe(trial: &Trial) -> String {
    let ids: Vec<_> = [trial.model_id(), trial.probe]
        .into_iter()
        .filter(|id| !id.is_empty())
        .map(lossy)
        .collect();
    if ids.is_empty() {
        format!("on line {}", trial.line)
    } else {
        format!("{} on line {}", quoted(ids.join(" ")), trial.line)
    }
}
