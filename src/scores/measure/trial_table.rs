//! A table of trials with their ids, for features that must go through them again.

use std::io::{self, Write};

use rayon::prelude::*;

use super::trial::{Class, Trial};
use crate::error::Result;
use crate::memory::{Allowance, Memory};
use crate::names::Names;
use crate::text::{csv_number, csv_text};

/// Every trial that one thread met.
pub struct TrialTable {
    names: Names,
    records: Vec<Record>,
    allowance: Allowance,
}

struct Record {
    class: Class,
    score: f64,
    count: u64,
    line: u64,
    ids: [u32; 4],
}

impl TrialTable {
    pub fn new(memory: &Memory) -> Self {
        Self {
            names: Names::default(),
            records: Vec::new(),
            allowance: memory.allowance("calibrating scores with their ids"),
        }
    }

    pub fn add(&mut self, trial: &Trial) -> Result<()> {
        let ids = [trial.model, trial.subject, trial.probe, trial.group]
            .map(|id| self.names.number([id]));
        self.records.push(Record {
            class: trial.class,
            score: trial.score,
            count: trial.count,
            line: trial.line,
            ids,
        });
        self.allowance
            .hold(size_of_val(&self.records[..]) + self.names.bytes_held())
    }

    pub fn take_attacks_as_impostors(&mut self) {
        for record in self
            .records
            .iter_mut()
            .filter(|record| record.class == Class::Attack)
        {
            record.class = Class::Impostor;
        }
    }

    fn trial(
        &self,
        &Record {
            class,
            score,
            count,
            line,
            ids,
        }: &Record,
    ) -> Trial<'_> {
        let [model, subject, probe, group] = ids.map(|id| self.names.get(id)[0]);
        Trial {
            class,
            score,
            count,
            model,
            subject,
            probe,
            group,
            line,
        }
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial<'_>> + Clone {
        self.records.iter().map(|record| self.trial(record))
    }
}

/// The trials by line. Those of several files are ordered by what they hold, so that threads change
/// nothing.
fn in_order(trial_tables: &[TrialTable]) -> impl Iterator<Item = Trial<'_>> {
    let mut records: Vec<_> = trial_tables
        .iter()
        .flat_map(|trial_table| {
            trial_table
                .records
                .iter()
                .map(move |record| (trial_table, record))
        })
        .collect();
    let content = |&(trial_table, record): &(&'_ TrialTable, &Record)| {
        (
            record.class as u8,
            record.score.to_bits(),
            record.count,
            record.ids.map(|id| trial_table.names.text(id)),
        )
    };
    records.par_sort_unstable_by(|a, b| {
        a.1.line
            .cmp(&b.1.line)
            .then_with(|| content(a).cmp(&content(b)))
    });
    records
        .into_iter()
        .map(|(trial_table, record)| trial_table.trial(record))
}

/// An id must read back as it is, so only one that a spreadsheet would run gains an apostrophe.
fn id_for_csv(id: &[u8]) -> String {
    let id = String::from_utf8_lossy(id);
    let could_run = id.starts_with('=') || id.contains(['(', '|', '!']);
    if could_run {
        csv_text(&id)
    } else {
        id.into_owned()
    }
}

/// Writes the trials in the order of their lines: in four columns where those can hold them, and
/// else as CSV.
pub fn write_trials(
    trial_tables: &[TrialTable],
    map: impl Fn(f64) -> f64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let all = || trial_tables.iter().flat_map(TrialTable::trials);
    let in_order = in_order(trial_tables).map(|trial| Trial {
        score: map(trial.score),
        ..trial
    });
    if all().all(|trial| trial.fits_four_columns()) {
        return in_order
            .into_iter()
            .try_for_each(|trial| trial.write_four_columns(out));
    }
    let fields = |trial: &Trial| {
        let text = id_for_csv;
        let attack = if trial.class == Class::Attack {
            "attack"
        } else {
            ""
        };
        let label = if trial.class == Class::Genuine {
            "genuine"
        } else {
            "impostor"
        };
        let count = if trial.count == 1 {
            String::new()
        } else {
            trial.count.to_string()
        };
        [
            text(trial.model),
            text(trial.subject),
            text(trial.probe),
            text(trial.group),
            attack.into(),
            label.into(),
            count,
        ]
    };
    let mut is_used = [false; 7];
    all().for_each(|trial| {
        is_used
            .iter_mut()
            .zip(fields(&trial))
            .for_each(|(used, field)| *used |= !field.is_empty())
    });
    let mut writer = ::csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .from_writer(out);
    let mut write = |fields: [String; 7], score: String| {
        writer.write_record(
            fields
                .into_iter()
                .zip(is_used)
                .filter_map(|(field, used)| used.then_some(field))
                .chain([score]),
        )
    };
    write(
        [
            "model", "subject", "probe", "group", "attack", "label", "count",
        ]
        .map(String::from),
        "score".to_owned(),
    )?;
    for trial in in_order {
        let mut row = fields(&trial);
        row[6] = trial.count.to_string();
        write(row, csv_number(trial.score))?;
    }
    writer.flush()
}
