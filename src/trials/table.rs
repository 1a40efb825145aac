//! A table of trials with their ids, for features that must go through them again.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::Result;
use crate::support::memory::{Allowance, Memory};
use crate::support::names::Names;
use crate::trials::batch::{Class, Trial};

/// The memory is counted once in so many trials.
const BATCH: usize = 1 << 12;

/// What a table keeps.
#[derive(Clone, Copy)]
pub struct Keep {
    pub ids: bool,
    /// Whether the trials of a key come in its order, rather than in that of the scores.
    pub key_order: bool,
    pub only_genuine: bool,
}

impl Keep {
    /// Every trial with its ids, in the order of the scores.
    pub const IDS: Self = Self {
        ids: true,
        key_order: false,
        only_genuine: false,
    };
}

/// The trials that one thread met, or after `in_order`, those of a set.
pub struct TrialTable {
    keep: Keep,
    pub classes: Vec<Class>,
    pub scores: Vec<f64>,
    lines: Vec<u64>,
    /// Each of these is empty while no trial has any, or any other than 1.
    pub counts: Vec<u64>,
    key_lines: Vec<u64>,
    /// The numbers of each trial's model, probe and tags. Empty unless they are kept.
    pub ids: Vec<[u32; 3]>,
    /// Each is an id and its subject.
    pub models: Names<2>,
    pub probes: Names<2>,
    pub tags: Names<3>,
    /// Of several files of one set, the one that the trials are from.
    pub part: usize,
    allowance: Allowance,
}

impl TrialTable {
    pub fn new(keep: Keep, memory: &Memory) -> Self {
        Self {
            keep,
            classes: Vec::new(),
            scores: Vec::new(),
            lines: Vec::new(),
            counts: Vec::new(),
            key_lines: Vec::new(),
            ids: Vec::new(),
            models: Names::default(),
            probes: Names::default(),
            tags: Names::default(),
            part: 0,
            allowance: memory.allowance("keeping every trial"),
        }
    }

    pub fn len(&self) -> usize {
        self.scores.len()
    }

    #[inline(always)]
    pub fn add(&mut self, trial: &Trial) -> Result<()> {
        if self.keep.only_genuine && trial.class != Class::Genuine {
            return Ok(());
        }
        if trial.count != 1 || !self.counts.is_empty() {
            self.counts.resize(self.len(), 1);
            self.counts.push(trial.count);
        }
        if self.keep.key_order && trial.key_line > 0 {
            self.key_lines.push(trial.key_line);
        }
        self.classes.push(trial.class);
        self.scores.push(trial.score);
        self.lines.push(trial.line);
        if self.keep.ids {
            // Neighbouring trials mostly share a model or a probe.
            let [model, probe, tags] = self.ids.last().copied().unwrap_or_default();
            self.ids.push([
                self.models
                    .number_like(model, [trial.model_id(), trial.model]),
                self.probes.number_like(probe, [trial.probe, trial.subject]),
                self.tags.number_like(tags, trial.tags()),
            ]);
        }
        if self.len() % BATCH == 1 {
            self.account()
        } else {
            Ok(())
        }
    }

    fn account(&mut self) -> Result<()> {
        let numbers = 2 * self.len() + self.counts.len() + self.key_lines.len();
        let names = self.models.bytes_held() + self.probes.bytes_held() + self.tags.bytes_held();
        self.allowance
            .hold(self.len() + 8 * numbers + size_of_val(&self.ids[..]) + names)
    }

    pub fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }

    /// With these scores, which are this table's own or others in their place.
    #[inline(always)]
    pub fn trial_with(&self, scores: &[f64], row: usize) -> Trial<'_> {
        let mut trial = Trial {
            class: self.classes[row],
            score: scores[row],
            count: self.counts.get(row).copied().unwrap_or(1),
            line: self.lines[row],
            // Whoever keeps these trials again then has them in this order.
            key_line: row as u64 + 1,
            ..Trial::default()
        };
        if let Some(&[model, probe, tags]) = self.ids.get(row) {
            [trial.reference, trial.model] = self.models.get(model);
            [trial.probe, trial.subject] = self.probes.get(probe);
            trial = trial.tagged(self.tags.get(tags));
        }
        trial
    }

    pub fn trial(&self, row: usize) -> Trial<'_> {
        self.trial_with(&self.scores, row)
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial<'_>> + Clone {
        (0..self.len()).map(|row| self.trial(row))
    }

    /// One table of all the trials, by file and by line. None if there are no `tables`.
    pub fn in_order(mut tables: Vec<Self>, memory: &Memory) -> Result<Option<Self>> {
        let Some(first) = tables.first() else {
            return Ok(None);
        };
        let mut whole = Self::new(first.keep, memory);
        let stretches = stretches_by_line(&tables);
        let total: usize = tables.iter().map(Self::len).sum();
        for table in &mut tables {
            whole.take_names_of(table);
        }
        if tables.iter().any(Self::has_counts) {
            tables
                .iter_mut()
                .for_each(|table| table.counts.resize(table.scores.len(), 1));
        }
        whole.allowance.hold(21 * total)?;
        let (tables, stretches) = (&tables[..], &stretches[..]);
        rayon::scope(|scope| {
            scope.spawn(|_| whole.classes = gathered(tables, stretches, |table| &table.classes));
            scope.spawn(|_| whole.scores = gathered(tables, stretches, |table| &table.scores));
            scope.spawn(|_| whole.lines = gathered(tables, stretches, |table| &table.lines));
            scope.spawn(|_| whole.counts = gathered(tables, stretches, |table| &table.counts));
            scope.spawn(|_| whole.ids = gathered(tables, stretches, |table| &table.ids));
        });
        whole.account()?;
        Ok(Some(whole))
    }

    /// Renumbers the ids of `other` as this table has them.
    fn take_names_of(&mut self, other: &mut Self) {
        if self.models.is_empty() {
            self.models = std::mem::take(&mut other.models);
            self.probes = std::mem::take(&mut other.probes);
            self.tags = std::mem::take(&mut other.tags);
            return;
        }
        let numbers = [
            self.models.absorb(&other.models),
            self.probes.absorb(&other.probes),
            self.tags.absorb(&other.tags),
        ];
        for ids in &mut other.ids {
            *ids = [0, 1, 2].map(|kind| numbers[kind][ids[kind] as usize]);
        }
    }

    fn order(&self) -> &[u64] {
        if self.key_lines.len() == self.len() {
            &self.key_lines
        } else {
            &self.lines
        }
    }
}

/// Trials of one table that are on neighbouring lines.
struct Stretch {
    /// The file, and the first line.
    place: (usize, u64),
    table: usize,
    rows: Range<usize>,
}

/// The trials of one line, as in a matrix, keep their order.
fn stretches_by_line(tables: &[TrialTable]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    for (number, table) in tables.iter().enumerate() {
        let mut start = 0;
        for lines in table.order().chunk_by(|a, b| b.wrapping_sub(*a) <= 1) {
            let rows = start..start + lines.len();
            start = rows.end;
            stretches.push(Stretch {
                place: (table.part, lines[0]),
                table: number,
                rows,
            });
        }
    }
    stretches.par_sort_by_key(|stretch| stretch.place);
    stretches
}

/// Empty if the tables have no such `column`.
fn gathered<T: Copy>(
    tables: &[TrialTable],
    stretches: &[Stretch],
    column: impl Fn(&TrialTable) -> &Vec<T>,
) -> Vec<T> {
    let mut all = Vec::with_capacity(tables.iter().map(|table| column(table).len()).sum());
    for Stretch { table, rows, .. } in stretches {
        all.extend_from_slice(
            column(&tables[*table])
                .get(rows.clone())
                .unwrap_or_default(),
        );
    }
    all
}
