//! A key: the list of trials with their classes, held ready to be joined with scores.

use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::decode::Decoded;
use super::layout::Layout;
use super::roles::Role;
use crate::input::names::{Names, SharedNames};
use crate::input::{Row, Table};
use crate::memory::{Allowance, Memory};
use crate::report::counted;
use crate::scores::trial::Class;

/// Rows are dealt into this many parts by their ids, so that each part is joined within a core's cache.
pub const PARTS: usize = 256;
/// Stands between the fields of an id that has several.
const JOINT: u8 = 0x1f;

/// Rows in parts, as one thread dealt them.
pub struct Dealt<T> {
    pub parts: Vec<Vec<T>>,
    length: usize,
    allowance: Allowance,
}

impl<T> Dealt<T> {
    pub fn new(memory: &Memory) -> Self {
        Self {
            parts: (0..PARTS).map(|_| Vec::new()).collect(),
            length: 0,
            allowance: memory.allowance("joining scores with a key"),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, pair: Pair, row: T, other_bytes: usize) -> Result<()> {
        self.parts[(pair.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize].push(row);
        self.length += 1;
        self.allowance.cover(self.length * size_of::<T>() + other_bytes)
    }
}

/// The numbers of a trial's model and probe.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair(u64);

impl Pair {
    #[inline(always)]
    pub fn new(model: u32, probe: u32) -> Self {
        Self(u64::from(model) << 32 | u64::from(probe))
    }
}

pub struct KeyRow {
    pub pair: Pair,
    pub line: u32,
    /// The class in the low two bits; above them, the number of the subject and group.
    traits: u32,
}

impl KeyRow {
    pub fn class(&self) -> Class {
        Class::ALL[self.traits as usize & 3]
    }
}

pub struct Key {
    pub name: String,
    pub layout: Layout,
    pub ids: IdColumns,
    pub models: Names,
    pub probes: Names,
    traits: Names,
    pub rows: Vec<Dealt<KeyRow>>,
}

impl Key {
    pub fn read(table: Table, layout: Layout, ids: IdColumns, memory: &Memory) -> Result<Self> {
        let name = table.name.clone();
        let shared: [Mutex<Names>; 3] = Default::default();
        let has_traits = layout.has(Role::Subject) || layout.group.is_some();
        let states = table.scan(
            || (shared.each_ref().map(SharedNames::new), Dealt::new(memory), Decoded::default(), Vec::new()),
            |([models, probes, traits], dealt, decoded, scratch), rows| {
                layout.decode(rows, decoded, &mut |batch| {
                    batch.rows.each(|index| {
                        let trial = batch.trial(index);
                        ensure!(trial.count == 1, "a key lists each trial, so it cannot have counts");
                        let (model, probe) = ids.of(&batch.rows.row(index), scratch);
                        let pair = Pair::new(models.number(model), probes.number(probe));
                        let number = if has_traits {
                            traits.number(joined([trial.subject, trial.group], scratch))
                        } else {
                            0
                        };
                        let row = KeyRow {
                            pair,
                            line: short_line(trial.line)?,
                            traits: number << 2 | trial.class as u32,
                        };
                        dealt.push(pair, row, models.bytes_held() + probes.bytes_held())
                    })
                })
            },
        )?;
        let rows = states.into_iter().map(|(_, dealt, ..)| dealt).collect();
        let [models, probes, traits] = shared.map(|names| names.into_inner().expect("no holder panics"));
        Ok(Self { name, layout, ids, models, probes, traits, rows })
    }

    #[inline(always)]
    pub fn model_and_probe(&self, pair: Pair) -> (&[u8], &[u8]) {
        (self.models.get((pair.0 >> 32) as u32)[0], self.probes.get(pair.0 as u32)[0])
    }

    #[inline(always)]
    pub fn subject_and_group(&self, row: &KeyRow) -> (&[u8], &[u8]) {
        if self.traits.is_empty() {
            return (&[], &[]);
        }
        let mut parts = self.traits.get(row.traits >> 2)[0].splitn(2, |&byte| byte == JOINT);
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
    }
}

#[inline(always)]
pub fn short_line(line: u64) -> Result<u32> {
    ensure!(
        line < 1 << 30,
        "a key can be joined with at most 2^30 rows; label the scores before evaluating them"
    );
    Ok(line as u32)
}

#[inline(always)]
fn joined<'a>(fields: impl IntoIterator<Item = &'a [u8]>, scratch: &mut Vec<u8>) -> &[u8] {
    scratch.clear();
    for field in fields {
        scratch.extend_from_slice(field);
        scratch.push(JOINT);
    }
    &scratch[..scratch.len() - 1]
}

/// The columns that together name a trial.
#[derive(Clone, PartialEq)]
pub struct IdColumns(Vec<usize>);

impl IdColumns {
    /// The first of several ids is the model, and the rest are the probe.
    #[inline(always)]
    pub fn of<'a>(&self, row: &Row<'_, 'a>, scratch: &'a mut Vec<u8>) -> (&'a [u8], &'a [u8]) {
        match self.0[..] {
            [probe] => (&[], row.field(probe)),
            [model, probe] => (row.field(model), row.field(probe)),
            _ => (row.field(self.0[0]), joined(self.0[1..].iter().map(|&column| row.field(column)), scratch)),
        }
    }

    /// The ids of the scores and of the key. A wrong pairing cannot pass the join.
    pub fn shared_by(scores: &Layout, key: &Layout) -> Result<(Self, Self)> {
        let by_role =
            [Role::Model, Role::Probe, Role::Subject].map(|role| scores.column(role).zip(key.column(role)));
        let mut pairs: Vec<_> = by_role.into_iter().flatten().collect();
        // NIST's trials also differ by channel and by image. Other shared columns matter only without a probe.
        let is_id =
            |name: &str| !name.is_empty() && (by_role[1].is_none() || ["side", "imageid"].contains(&name));
        let named = scores.free_columns().into_iter().filter(|&column| is_id(&scores.names[column]));
        pairs.extend(named.filter_map(|column| Some((column, key.find(&scores.names[column])?))));
        let (ours, mut theirs) = (id_candidates(scores), id_candidates(key));
        if pairs.is_empty() || (by_role[1].is_none() && pairs.len() < ours.len().min(theirs.len())) {
            if let ([_], [_, _, ..]) = (&ours[..], &theirs[..]) {
                // ASVspoof's protocols name the speaker before the utterance.
                let overlap = |column: usize| {
                    key.values(column).filter(|id| scores.values(ours[0]).any(|ours| ours == *id)).count()
                };
                theirs.sort_by_cached_key(|&column| {
                    (!key.holds_distinct(column), std::cmp::Reverse(overlap(column)))
                });
            }
            ensure!(
                !ours.is_empty() && ours.len() <= theirs.len(),
                "the scores have {} and the key has {}; name those to join by as model and probe in --columns and --key-columns",
                counted(ours.len(), "id column"),
                theirs.len()
            );
            pairs = ours.into_iter().zip(theirs).collect();
        }
        let (ours, theirs) = pairs.into_iter().unzip();
        Ok((Self(ours), Self(theirs)))
    }
}

fn id_candidates(layout: &Layout) -> Vec<usize> {
    let mut columns: Vec<_> =
        [Role::Model, Role::Probe].into_iter().filter_map(|role| layout.column(role)).collect();
    if !layout.has(Role::Probe) {
        columns.extend(layout.free_columns().into_iter().filter(|&column| Some(column) != layout.group));
    }
    columns
}
