//! A key: the list of trials with their classes, held ready to be joined with scores.

use std::sync::{Mutex, OnceLock};

use crate::error::{Result, ensure};
use crate::input::ids::without_extension;
use crate::input::trials::decode::{Decoder, Part};
use crate::input::trials::layout::Layout;
use crate::input::trials::pairing::{IdColumns, JOINT, joined, parts_of};
use crate::input::trials::roles::Role;
use crate::input::trials::tally::Tally;
use crate::input::{Head, Table};
use crate::support::memory::Memory;
use crate::support::names::{Names, SharedNames};
use crate::support::text::{lossy, quoted};
use crate::trials::batch::{Class, Trial};
use crate::trials::join::partitioned::Partitioned;

/// The numbers of a trial's model and probe.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair(pub u64);

impl Pair {
    #[inline(always)]
    fn new(model: u32, probe: u32) -> Self {
        Self(u64::from(model) << 32 | u64::from(probe))
    }
}

pub struct KeyRow {
    pub pair: Pair,
    pub line: u32,
    /// The class in the low two bits; above them, the number of its subjects and tags.
    traits: u32,
}

/// Stands for the class of a row that is left out.
const LEFT_OUT: u32 = 3;

impl KeyRow {
    #[inline(always)]
    fn words(&self) -> [u64; 2] {
        [
            self.pair.0,
            u64::from(self.line) << 32 | u64::from(self.traits),
        ]
    }

    #[inline(always)]
    pub fn of_words([pair, rest]: [u64; 2]) -> Self {
        Self {
            pair: Pair(pair),
            line: (rest >> 32) as u32,
            traits: rest as u32,
        }
    }

    /// None if the row is left out.
    pub fn class(&self) -> Option<Class> {
        Class::ALL.get(self.traits as usize & 3).copied()
    }
}

/// The models or the probes of a key.
struct Ids {
    names: Names,
    /// Made on the first need.
    stems: OnceLock<Stems>,
}

/// The ids that have an extension, without it.
#[derive(Default)]
struct Stems {
    names: Names,
    /// The id of each stem, or none where several have it.
    ids: Vec<Option<u32>>,
}

impl Ids {
    /// Finds an id as it is written, or else with the extension that only one side has.
    #[inline(always)]
    fn find(&self, id: &[u8]) -> Result<Option<u32>> {
        match self.names.find([id]) {
            None => self.find_by_stem(id),
            found => Ok(found),
        }
    }

    fn find_by_stem(&self, id: &[u8]) -> Result<Option<u32>> {
        if let Some(found) = with_stem(id, |stem| self.names.find([stem])).flatten() {
            return Ok(Some(found));
        }
        let stems = self.stems.get_or_init(|| {
            let mut stems = Stems::default();
            for number in 0..self.names.len() as u32 {
                match with_stem(self.names.get(number)[0], |stem| {
                    stems.names.number([stem]) as usize
                }) {
                    Some(stem) if stem < stems.ids.len() => stems.ids[stem] = None,
                    Some(_) => stems.ids.push(Some(number)),
                    None => {}
                }
            }
            stems
        });
        let found = stems.names.find([id]).map(|stem| stems.ids[stem as usize]);
        ensure!(
            found != Some(None),
            Ambiguous,
            "{} could mean several ids of the key; write its extension",
            quoted(id)
        );
        Ok(found.flatten())
    }
}

/// Calls `use_stem` on `id` without the extension of its first field, if that has one.
fn with_stem<T>(id: &[u8], use_stem: impl FnOnce(&[u8]) -> T) -> Option<T> {
    match memchr::memchr(JOINT, id).map(|joint| id.split_at(joint)) {
        Some((first, rest)) => Some(use_stem(&[without_extension(first)?, rest].concat())),
        None => without_extension(id).map(use_stem),
    }
}

pub struct TrialList {
    pub head: Head,
    pub layout: Layout,
    pub ids: IdColumns,
    models: Ids,
    probes: Ids,
    traits: Names,
    pub rows: Vec<Partitioned<2>>,
}

impl TrialList {
    pub fn read(mut table: Table, layout: Layout, ids: IdColumns, memory: &Memory) -> Result<Self> {
        layout.prepare(&mut table, &ids.0, true);
        let (head, files) = (table.head.clone(), table.files.clone());
        let shared: [Mutex<Names>; 3] = Default::default();
        // The model is kept apart where it is cut from an id, or is no part of the join.
        let has_owner = layout.pattern_columns().is_some()
            || layout
                .column(Role::Model)
                .is_some_and(|model| !ids.0.contains(&model));
        let has_traits = layout.has(Role::Subject) || layout.has_tags() || has_owner;
        let states = table.scan(
            || {
                (
                    shared.each_ref().map(SharedNames::new),
                    Partitioned::new(memory),
                    Decoder::new(&layout),
                    Vec::new(),
                )
            },
            |([models, probes, traits], kept, decoder, scratch), rows| {
                decoder.decode(rows, &mut |part| {
                    let rows = part.rows();
                    rows.each(|index| {
                        let (model, probe) = ids.of(&rows.row(index), scratch);
                        let pair = Pair::new(models.number(model), probes.number(probe));
                        let mut row = KeyRow {
                            pair,
                            line: short_line(rows.line(index))?,
                            traits: LEFT_OUT,
                        };
                        if let Part::Trials(batch) = part {
                            let trial = batch.trial(index);
                            ensure!(
                                trial.count == 1,
                                InsufficientData,
                                "a key lists each trial, so it cannot have counts"
                            );
                            row.traits = trial.class as u32;
                            if has_traits {
                                let owner = if has_owner { trial.model } else { &[] };
                                row.traits |= traits.number(joined(
                                    [owner, trial.subject].into_iter().chain(trial.tags()),
                                    scratch,
                                )) << 2;
                            }
                        }
                        kept.push(row.words(), || models.bytes_held() + probes.bytes_held())
                    })
                })
            },
        )?;
        let (rows, tallies): (Vec<_>, Vec<_>) = states
            .into_iter()
            .map(|(_, kept, decoder, _)| (kept, decoder.tally))
            .unzip();
        let mut reading = layout.reading(&ids.0);
        Tally::publish(&tallies, &mut reading, &files);
        files.record(reading);
        let [models, probes, traits] =
            shared.map(|names| names.into_inner().expect("no holder panics"));
        let [models, probes] = [models, probes].map(|names| Ids {
            names,
            stems: OnceLock::new(),
        });
        Ok(Self {
            head,
            layout,
            ids,
            models,
            probes,
            traits,
            rows,
        })
    }

    /// None if the key has no such model or no such probe.
    #[inline(always)]
    pub fn find(&self, (model, probe): (&[u8], &[u8])) -> Result<Option<Pair>> {
        Ok(self
            .models
            .find(model)?
            .zip(self.probes.find(probe)?)
            .map(|(model, probe)| Pair::new(model, probe)))
    }

    #[inline(always)]
    pub fn model_and_probe(&self, pair: Pair) -> (&[u8], &[u8]) {
        (
            self.models.names.get((pair.0 >> 32) as u32)[0],
            self.probes.names.get(pair.0 as u32)[0],
        )
    }

    /// The trial that a row lists, with no score yet.
    #[inline(always)]
    pub fn trial(&self, row: &KeyRow, class: Class) -> Trial<'_> {
        let (model, probe) = self.model_and_probe(row.pair);
        let mut trial = Trial {
            class,
            count: 1,
            model,
            probe,
            reference: model,
            key_line: row.line.into(),
            ..Trial::default()
        };
        if !self.traits.is_empty() {
            let [owner, subject, tags @ ..] = parts_of::<5>(self.traits.get(row.traits >> 2)[0]);
            trial.model = if owner.is_empty() { model } else { owner };
            trial.subject = subject;
            trial = trial.tagged(tags);
        }
        trial
    }
}

#[inline(always)]
pub fn short_line(line: u64) -> Result<u32> {
    ensure!(
        line < 1 << 30,
        LimitExceeded,
        "a key can be joined with at most 2^30 rows; label the scores before evaluating them"
    );
    Ok(line as u32)
}
