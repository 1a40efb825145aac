//! Lining up the trials of two systems, for fusing them and for comparing their decisions.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Result, bail, ensure};
use crate::support::memory::Memory;
use crate::support::parallel;
use crate::support::text::quoted;
use crate::trials::batch::{Field, JOIN_FIELDS, Numbers};
use crate::trials::ids::{LooseMatch, join_fields};
use crate::trials::join::by_id::ById;
use crate::trials::join::by_position::{has_shuffled_index, require_equal_lengths};
use crate::trials::join::key::Key;
use crate::trials::join::mismatches::Examples;
use crate::trials::sink::{FnSink, Sink, scan_ranges};
use crate::trials::table::TrialTable;
use crate::trials::text_column::TextColumn;
/// A system's name and its trials.
pub type NamedTable<'a> = (&'a str, &'a TrialTable);

/// How the trials of one system were paired with those of the first.
pub struct Alignment {
    /// The system's scores, in the order of the first system's trials.
    pub scores: Vec<f64>,
    pub is_by_position: bool,
    pub loose_match: Option<LooseMatch>,
}

/// Joins `other` with `first` by the ids that both have, or else by position.
pub fn align(first: NamedTable, other: NamedTable, memory: &Memory) -> Result<Alignment> {
    let tables = [first, other].map(|(_, table)| table);
    tables
        .iter()
        .try_for_each(|table| table.require_single_trials("joined systems"))?;
    let is_shared = |field: &&Field| tables.iter().all(|table| table.column(field).is_some());
    let mut shared: Vec<_> = [&Field::Model, &Field::Probe, &Field::ProbeSubject]
        .into_iter()
        .filter(is_shared)
        .collect();
    if shared.is_empty() {
        shared.extend(Some(&Field::Index).filter(is_shared));
    }
    let is_alike = |field: &&Field| {
        first
            .1
            .column(field)
            .zip(other.1.column(field))
            .is_some_and(|(a, b)| a.equals(b))
    };

    let (rows, loose_match) = if parallel::map(&shared, is_alike).contains(&false) {
        join_by_id(first, other, &shared, memory)?
    } else {
        require_equal_lengths([first, other].map(|(name, table)| (name, table.len())))?;
        for (name, table) in [first, other] {
            ensure!(
                !shared.is_empty() || !has_shuffled_index(table),
                Ambiguous,
                "the index of {name} shows that its rows were reordered, and the other system has \
                 no ids to join them by; save both with their index, or sort it by its index"
            );
        }
        ((0..first.1.len()).collect(), None)
    };
    if let Some(row) =
        (0..rows.len()).find(|&row| first.1.classes[row] != other.1.classes[rows[row]])
    {
        let hint = if shared.is_empty() {
            "; without ids in both, they are paired by position"
        } else {
            ""
        };
        bail!(
            UnmatchedId,
            "{} and {} give different classes to the trial {}{hint}",
            first.0,
            other.0,
            describe(first.1, row)
        );
    }
    Ok(Alignment {
        scores: rows.iter().map(|&row| other.1.scores[row]).collect(),
        is_by_position: shared.is_empty(),
        loose_match,
    })
}

/// The row of `other` for each row of `first`, which acts as the key file.
fn join_by_id(
    first: NamedTable,
    other: NamedTable,
    shared: &[&Field],
    memory: &Memory,
) -> Result<(Vec<usize>, Option<LooseMatch>)> {
    let key = Key::load(first.0, &[], memory, |sink| scan_ids(first, shared, sink))?;
    let rows: Vec<_> = (0..first.1.len()).map(|_| AtomicUsize::new(0)).collect();
    let sink = FnSink::new(Vec::new(), |batch| {
        batch.each(|index| {
            rows[batch.rows.get(index) as usize - 1]
                .store(batch.lines.get(index) as usize - 1, Ordering::Relaxed);
            Ok(())
        })
    });
    let (mismatches, loose_match) = ById {
        key: &key,
        lists_only_mates: false,
        keeps_key_order: true,
        memory,
    }
    .join(other.0, &sink, |sink| scan_ids(other, shared, sink))?;

    let example = |examples: &Examples, table| {
        examples
            .first
            .first()
            .map(|(line, _)| describe(table, *line as usize - 1))
    };
    for (lacking, owner, examples) in [
        (other, first, &mismatches.unscored),
        (first, other, &mismatches.unlisted),
    ] {
        if let Some(trial) = example(examples, owner.1) {
            bail!(
                UnmatchedId,
                "{} lacks the trial {trial} of {}; if the columns are not ids, leave them out \
                 with --columns",
                lacking.0,
                owner.0
            );
        }
    }
    if let Some(trial) = example(&mismatches.scored_twice, other.1) {
        bail!(
            DuplicateId,
            "{} has the trial {trial} twice with different scores; list every system's trials in \
             one order",
            other.0
        );
    }
    ensure!(
        first.1.len() == other.1.len(),
        DuplicateId,
        "{} and {} repeat different trials; list each trial once",
        first.0,
        other.0
    );
    Ok((
        rows.into_iter().map(AtomicUsize::into_inner).collect(),
        loose_match,
    ))
}

/// Hands over the trials with the `shared` fields as their ids, and their rows from 1 as lines.
fn scan_ids((name, table): NamedTable, shared: &[&Field], sink: &dyn Sink) -> Result<()> {
    let (models, rest): (Vec<_>, Vec<_>) =
        shared.iter().partition(|field| ***field == Field::Model);
    let rest: Vec<_> = rest
        .into_iter()
        .filter_map(|field: &&Field| table.column(field))
        .collect();
    let (mut probes, mut scratch) = (TextColumn::default(), Vec::new());
    (0..table.len()).for_each(|row| {
        probes.push(join_fields(
            rest.iter().map(|column| column.get(row)),
            &mut scratch,
        ))
    });
    scan_ranges(name, table.len(), sink, |range| {
        let lines = Numbers::From(range.start as u64 + 1);
        table
            .batch(range.clone(), &[])
            .on_lines(lines)
            .with_columns(&JOIN_FIELDS, |field| match field {
                Field::Model => table.column(models.first()?)?.texts(range.clone()),
                _ => probes.texts(range.clone()),
            })
    })
}

fn describe(table: &TrialTable, row: usize) -> String {
    let ids = JOIN_FIELDS.map(|field| table.text(&field, row)).join(&b' ');
    let ids = (!ids.trim_ascii().is_empty()).then(|| quoted(ids.trim_ascii()));
    let line = (table.lines[row] > 0).then(|| format!("on line {}", table.lines[row]));
    ids.into_iter().chain(line).collect::<Vec<_>>().join(" ")
}
