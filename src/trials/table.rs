//! Every trial of a set, held in memory for the steps that go through the trials again.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Error, Result, RowError, ensure};
use crate::metrics::class::Class;
use crate::support::memory::{Allowance, Memory};
use crate::support::parallel::PerThread;
use crate::trials::batch::{Batch, Field, Numbers};
use crate::trials::sink::{Sink, ranges, scan_ranges};
use crate::trials::source::TrialSource;
use crate::trials::text_column::TextColumn;
/// Trials as columns of one length.
pub struct TrialTable {
    rows: Vec<u64>,
    pub lines: Vec<u64>,
    pub classes: Vec<Class>,
    pub scores: Vec<f64>,
    /// The number of comparisons in each trial. Empty if each is one.
    pub counts: Vec<u64>,
    /// Whether a filter left out each row. Empty if it left out none.
    pub is_left_out: Vec<bool>,
    columns: Vec<(Field, TextColumn)>,
    allowance: Allowance,
}

impl TrialTable {
    pub fn new(fields: &[Field], memory: &Memory) -> Self {
        Self {
            rows: Vec::new(),
            lines: Vec::new(),
            classes: Vec::new(),
            scores: Vec::new(),
            counts: Vec::new(),
            is_left_out: Vec::new(),
            columns: fields
                .iter()
                .map(|field| (field.clone(), TextColumn::default()))
                .collect(),
            allowance: memory.allowance("keeping every trial"),
        }
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    /// The column of `field`, unless the trials lack it.
    pub fn column(&self, field: &Field) -> Option<&TextColumn> {
        let (_, column) = self.columns.iter().find(|(other, _)| other == field)?;
        (!column.is_absent()).then_some(column)
    }

    /// The value of `field` in one row; empty if the trials lack it.
    pub fn text(&self, field: &Field, row: usize) -> &[u8] {
        self.column(field).map_or(&[], |column| column.get(row))
    }

    /// Gives an error the line of a row in the input `name`, if that has lines.
    pub fn locate(&self, error: Error, name: &str, row: usize) -> Error {
        RowError {
            line: self.lines[row],
            error,
        }
        .in_file(name)
    }

    /// Fails if a trial stands for several comparisons. `feature` is what cannot work with those.
    pub fn require_single_trials(&self, feature: &str) -> Result<()> {
        ensure!(
            self.counts.iter().all(|&count| count == 1),
            InsufficientData,
            "{feature} need a row for each trial, and cannot come from counts"
        );
        Ok(())
    }

    fn append(&mut self, batch: &Batch) -> Result<()> {
        batch.rows.append_to(&mut self.rows, batch.len());
        batch.lines.append_to(&mut self.lines, batch.len());
        self.append_unnumbered(batch)
    }

    /// Appends the trials without their rows and lines, which the caller keeps.
    pub fn append_unnumbered(&mut self, batch: &Batch) -> Result<()> {
        let start = self.len();
        self.classes.extend_from_slice(&batch.classes);
        self.scores.extend_from_slice(&batch.scores);
        if !batch.counts.is_empty() {
            self.counts.resize(start, 1);
            self.counts.extend_from_slice(&batch.counts);
        }
        if batch.is_left_out {
            self.is_left_out.resize(start, false);
            self.is_left_out.resize(start + batch.len(), true);
        }
        for (field, column) in &mut self.columns {
            let texts = batch.column(field);
            if (0..batch.len()).any(|index| !texts.get(index).is_empty()) {
                column.pad(start);
                (0..batch.len()).for_each(|index| column.push(texts.get(index)));
            }
        }
        self.pad_like(None);
        self.account()
    }

    /// Pads to full length each optional column that this table or `other` uses.
    fn pad_like(&mut self, other: Option<&Self>) {
        let length = self.len();
        if !self.counts.is_empty() || other.is_some_and(|other| !other.counts.is_empty()) {
            self.counts.resize(length, 1);
        }
        if !self.is_left_out.is_empty() || other.is_some_and(|other| !other.is_left_out.is_empty())
        {
            self.is_left_out.resize(length, false);
        }
        for (field, column) in &mut self.columns {
            if !column.is_absent() || other.is_some_and(|other| other.column(field).is_some()) {
                column.pad(length);
            }
        }
    }

    fn account(&mut self) -> Result<()> {
        let columns: usize = self
            .columns
            .iter()
            .map(|(_, column)| column.bytes_held())
            .sum();
        self.allowance
            .hold(25 * self.len() + 8 * self.counts.len() + columns)
    }

    /// Removes unnumbered trials, and keeps the capacity.
    pub fn clear(&mut self) {
        self.classes.clear();
        self.scores.clear();
        self.counts.clear();
        self.is_left_out.clear();
        self.columns
            .iter_mut()
            .for_each(|(_, column)| *column = TextColumn::default());
    }

    /// The trials in `range`, with the `wanted` columns.
    pub fn batch<'a>(&'a self, range: Range<usize>, wanted: &'a [Field]) -> Batch<'a> {
        let rows = match self.rows.get(range.clone()) {
            Some(rows) => Numbers::Listed(rows.into()),
            None => Numbers::From(range.start as u64),
        };
        let batch = Batch::new(
            rows,
            &self.classes[range.clone()],
            &self.scores[range.clone()],
        )
        .on_lines(Numbers::Listed(
            self.lines.get(range.clone()).unwrap_or_default().into(),
        ))
        .with_columns(wanted, |field| self.column(field)?.texts(range.clone()));
        Batch {
            counts: self.counts.get(range).unwrap_or_default().into(),
            ..batch
        }
    }

    /// Every trial in order, on this thread.
    pub fn batches<'a>(&'a self, wanted: &'a [Field]) -> impl Iterator<Item = Batch<'a>> + Clone {
        ranges(self.len()).map(|range| self.batch(range, wanted))
    }

    /// The trials as a source, with `scores` in place of their own.
    pub fn with_scores<'a>(&'a self, name: String, scores: &'a [f64]) -> impl TrialSource + 'a {
        Rescored {
            name,
            table: self,
            scores,
        }
    }

    /// One table of the trials of all `parts`, sorted by row and numbered again from 0.
    fn sorted(mut parts: Vec<Self>, mut whole: Self) -> Result<Self> {
        for pass in [
            (0..parts.len()).collect::<Vec<_>>(),
            (0..parts.len()).rev().collect(),
        ] {
            for pair in pass.windows(2) {
                let [earlier, later] = parts
                    .get_disjoint_mut([pair[0], pair[1]])
                    .expect("the parts differ");
                later.pad_like(Some(earlier));
            }
        }
        for (index, (_, column)) in whole.columns.iter_mut().enumerate() {
            for part in &mut parts {
                let theirs = &mut part.columns[index].1;
                let names = std::mem::take(&mut theirs.names);
                if column.names.is_empty() {
                    column.names = names;
                    continue;
                }
                let codes = column.names.absorb(&names);
                theirs
                    .codes
                    .iter_mut()
                    .for_each(|code| *code = codes[*code as usize]);
            }
        }
        whole
            .allowance
            .hold(17 * parts.iter().map(Self::len).sum::<usize>())?;
        let runs = &Runs::of(&parts);
        rayon::scope(|scope| {
            scope.spawn(|_| whole.lines = runs.gather(|part| &part.lines));
            scope.spawn(|_| whole.classes = runs.gather(|part| &part.classes));
            scope.spawn(|_| whole.scores = runs.gather(|part| &part.scores));
            scope.spawn(|_| whole.counts = runs.gather(|part| &part.counts));
            scope.spawn(|_| whole.is_left_out = runs.gather(|part| &part.is_left_out));
            for (index, (_, column)) in whole.columns.iter_mut().enumerate() {
                scope.spawn(move |_| {
                    column.codes = runs.gather(|part| &part.columns[index].1.codes)
                });
            }
        });
        whole.account()?;
        Ok(whole)
    }
}

/// The runs of consecutive rows in some tables, in the order of their rows. A file gives long
/// runs, so sorting these is far less work than sorting the trials.
struct Runs<'a> {
    parts: &'a [TrialTable],
    /// Each run's first row, its part, and its range in that part.
    runs: Vec<(u64, usize, Range<usize>)>,
}

impl<'a> Runs<'a> {
    fn of(parts: &'a [TrialTable]) -> Self {
        let mut runs = Vec::new();
        for (number, part) in parts.iter().enumerate() {
            let mut start = 0;
            for rows in part.rows.chunk_by(|a, b| a + 1 == *b) {
                runs.push((rows[0], number, start..start + rows.len()));
                start += rows.len();
            }
        }
        runs.par_sort_unstable_by_key(|run| run.0);
        Self { parts, runs }
    }

    /// Gathers `column` in row order. The result is empty if the parts lack it.
    fn gather<T: Copy>(&self, column: impl Fn(&TrialTable) -> &Vec<T>) -> Vec<T> {
        let mut all = Vec::with_capacity(self.parts.iter().map(|part| column(part).len()).sum());
        for (_, part, range) in &self.runs {
            all.extend_from_slice(
                column(&self.parts[*part])
                    .get(range.clone())
                    .unwrap_or_default(),
            );
        }
        all
    }
}

struct Rescored<'a> {
    name: String,
    table: &'a TrialTable,
    scores: &'a [f64],
}

impl TrialSource for Rescored<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        scan_ranges(&self.name, self.table.len(), sink, |range| Batch {
            scores: self.scores[range.clone()].into(),
            ..self.table.batch(range, sink.wanted())
        })
    }
}

/// Which trials a table keeps.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    All,
    OnlyGenuine,
    AlsoLeftOut,
}

/// Builds a table from batches.
pub struct TableSink {
    fields: Vec<Field>,
    keep: Keep,
    memory: Memory,
    parts: PerThread<TrialTable>,
}

impl TableSink {
    pub fn new(fields: Vec<Field>, keep: Keep, memory: &Memory) -> Self {
        Self {
            parts: PerThread::new(|| TrialTable::new(&fields, memory)),
            fields,
            keep,
            memory: memory.clone(),
        }
    }

    /// The trials in the order of their source.
    pub fn finish(self) -> Result<TrialTable> {
        TrialTable::sorted(
            self.parts.into_values(),
            TrialTable::new(&self.fields, &self.memory),
        )
    }
}

impl Sink for TableSink {
    fn wanted(&self) -> &[Field] {
        &self.fields
    }

    fn wants_left_out(&self) -> bool {
        self.keep == Keep::AlsoLeftOut
    }

    fn add(&self, mut batch: Batch) -> Result<(), RowError> {
        if self.keep == Keep::OnlyGenuine {
            let classes = batch.classes.clone();
            batch = batch.filter(|index| classes[index] == Class::Genuine);
        }
        Ok(self.parts.lock().append(&batch)?)
    }
}
