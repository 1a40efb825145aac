//! Trials kept with their ids: the worst few for a listing, or all of them to be used again.

use std::cmp::Ordering;
use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;

use super::trial::{Class, Trial};
use crate::input::names::Names;
use crate::memory::{Allowance, Memory};
use crate::report::{Entry, Listing, Unit, csv};

/// The lowest genuine trials, and the highest of the other classes.
pub struct Worst {
    wanted: usize,
    kept: [Vec<Culprit>; 3],
    /// A trial less bad than this is no longer among the worst.
    floors: [f64; 3],
    bytes_held: usize,
    allowance: Allowance,
}

struct Culprit {
    /// The score, negated for a genuine trial.
    badness: f64,
    line: u64,
    ids: [String; 3],
}

impl Culprit {
    /// With the copies that showing it takes.
    fn bytes(&self) -> usize {
        1024 + 4 * self.ids.iter().map(String::len).sum::<usize>()
    }
}

fn direction(class: Class) -> f64 {
    if class == Class::Genuine { -1.0 } else { 1.0 }
}

impl Worst {
    pub fn new(wanted: usize, memory: &Memory) -> Self {
        Self {
            bytes_held: 0,
            allowance: memory.allowance("--worst"),
            wanted,
            kept: Default::default(),
            floors: [if wanted == 0 { f64::NAN } else { f64::NEG_INFINITY }; 3],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, trial: &Trial) -> Result<()> {
        let badness = direction(trial.class) * trial.score + 0.0;
        if badness >= self.floors[trial.class as usize] && trial.count > 0 {
            self.keep(trial, badness);
            self.allowance.cover(self.bytes_held)?;
        }
        Ok(())
    }

    fn keep(&mut self, trial: &Trial, badness: f64) {
        let ids =
            [trial.model, trial.subject, trial.probe].map(|id| String::from_utf8_lossy(id).into_owned());
        let kept = &mut self.kept[trial.class as usize];
        kept.push(Culprit { badness, line: trial.line, ids });
        self.bytes_held += kept[kept.len() - 1].bytes();
        if kept.len() / 2 >= self.wanted {
            self.trim(trial.class as usize);
        }
    }

    fn trim(&mut self, class: usize) {
        let order = |a: &Culprit, b: &Culprit| -> Ordering {
            b.badness.total_cmp(&a.badness).then((a.line, &a.ids).cmp(&(b.line, &b.ids)))
        };
        let kept = &mut self.kept[class];
        kept.sort_by(order);
        let dropped: usize = kept.drain(self.wanted.min(kept.len())..).map(|trial| trial.bytes()).sum();
        self.bytes_held = self.bytes_held.saturating_sub(dropped);
        if let Some(last) = kept.get(self.wanted.wrapping_sub(1)) {
            self.floors[class] = last.badness;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.kept.iter_mut().zip(other.kept).for_each(|(ours, theirs)| ours.extend(theirs));
    }

    pub fn take_attacks_as_impostors(&mut self) {
        self.kept.swap(Class::Impostor as usize, Class::Attack as usize);
    }

    /// `sign` turns a score into the user's.
    pub fn listings(mut self, whose: &str, sign: f64) -> Vec<Listing> {
        (0..3).for_each(|class| self.trim(class));
        let listing = |(class, kept): (Class, Vec<Culprit>)| {
            let named: Vec<_> =
                (0..3).filter(|&id| kept.iter().any(|culprit| !culprit.ids[id].is_empty())).collect();
            let has_lines = kept.iter().any(|culprit| culprit.line > 0);
            let row = |culprit: &Culprit| {
                let ids = named.iter().map(|&id| Entry::Text(culprit.ids[id].clone()));
                let score = Entry::Number(sign * direction(class) * culprit.badness + 0.0, Unit::Score);
                has_lines
                    .then_some(Entry::Count(culprit.line))
                    .into_iter()
                    .chain(ids)
                    .chain([score])
                    .collect()
            };
            let ids = named.iter().map(|&id| ["Model", "Subject", "Probe"][id]);
            Listing {
                code: ["worst-genuine", "worst-impostor", "worst-attack"][class as usize],
                title: format!("Worst {} trials of {whose}", class.name()),
                columns: has_lines.then_some("Line").into_iter().chain(ids).chain(["Score"]).collect(),
                rows: kept.iter().map(row).collect(),
            }
        };
        Class::ALL.into_iter().zip(self.kept).filter(|(_, kept)| !kept.is_empty()).map(listing).collect()
    }
}

/// Every trial that one thread met.
pub struct Transcript {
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

impl Transcript {
    pub fn new(memory: &Memory) -> Self {
        Self {
            names: Names::default(),
            records: Vec::new(),
            allowance: memory.allowance("calibrating scores with their ids"),
        }
    }

    pub fn add(&mut self, trial: &Trial) -> Result<()> {
        let ids = [trial.model, trial.subject, trial.probe, trial.group].map(|id| self.names.number([id]));
        self.records.push(Record {
            class: trial.class,
            score: trial.score,
            count: trial.count,
            line: trial.line,
            ids,
        });
        self.allowance.cover(size_of_val(&self.records[..]) + self.names.bytes_held())
    }

    pub fn take_attacks_as_impostors(&mut self) {
        for record in self.records.iter_mut().filter(|record| record.class == Class::Attack) {
            record.class = Class::Impostor;
        }
    }

    fn trial(&self, &Record { class, score, count, line, ids }: &Record) -> Trial<'_> {
        let [model, subject, probe, group] = ids.map(|id| self.names.get(id)[0]);
        Trial { class, score, count, model, subject, probe, group, line }
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial<'_>> + Clone {
        self.records.iter().map(|record| self.trial(record))
    }
}

/// The trials by line. Those of several files are ordered by what they hold, so that threads change nothing.
fn in_order(transcripts: &[Transcript]) -> impl Iterator<Item = Trial<'_>> {
    let mut records: Vec<_> = transcripts
        .iter()
        .flat_map(|transcript| transcript.records.iter().map(move |record| (transcript, record)))
        .collect();
    let content = |&(transcript, record): &(&'_ Transcript, &Record)| {
        (
            record.class as u8,
            record.score.to_bits(),
            record.count,
            record.ids.map(|id| transcript.names.text(id)),
        )
    };
    records.par_sort_unstable_by(|a, b| a.1.line.cmp(&b.1.line).then_with(|| content(a).cmp(&content(b))));
    records.into_iter().map(|(transcript, record)| transcript.trial(record))
}

/// An id must read back as it is, so only one that a spreadsheet would run gains an apostrophe.
fn id_for_csv(id: &[u8]) -> String {
    let id = String::from_utf8_lossy(id);
    let could_run = id.starts_with('=') || id.contains(['(', '|', '!']);
    if could_run { csv::text(&id) } else { id.into_owned() }
}

/// Writes the trials in the order of their lines: in four columns where those can hold them, and else as CSV.
pub fn write_trials(transcripts: &[Transcript], map: impl Fn(f64) -> f64, out: &mut dyn Write) -> Result<()> {
    let all = || transcripts.iter().flat_map(Transcript::trials);
    let in_order = in_order(transcripts).map(|trial| Trial { score: map(trial.score), ..trial });
    if all().all(|trial| trial.fits_four_columns()) {
        return in_order.into_iter().try_for_each(|trial| trial.write_four_columns(out));
    }
    let fields = |trial: &Trial| {
        let text = id_for_csv;
        let attack = if trial.class == Class::Attack { "attack" } else { "" };
        let label = if trial.class == Class::Genuine { "genuine" } else { "impostor" };
        let count = if trial.count == 1 { String::new() } else { trial.count.to_string() };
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
        is_used.iter_mut().zip(fields(&trial)).for_each(|(used, field)| *used |= !field.is_empty())
    });
    let mut writer = ::csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out);
    let mut write = |fields: [String; 7], score: String| {
        writer.write_record(
            fields.into_iter().zip(is_used).filter_map(|(field, used)| used.then_some(field)).chain([score]),
        )
    };
    write(
        ["model", "subject", "probe", "group", "attack", "label", "count"].map(String::from),
        "score".to_owned(),
    )?;
    for trial in in_order {
        let mut row = fields(&trial);
        row[6] = trial.count.to_string();
        write(row, csv::number(trial.score))?;
    }
    Ok(writer.flush()?)
}
