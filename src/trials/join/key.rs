//! The side of a join that lists the trials and their classes, held ready for the scores.

use std::sync::{Arc, Mutex};

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::support::memory::Memory;
use crate::support::names::{Names, SharedNames};
use crate::support::parallel::PerThread;
use crate::trials::batch::{Batch, Field, JOIN_FIELDS};
use crate::trials::ids::IdIndex;
use crate::trials::join::partitioned::Partitioned;
use crate::trials::join::tuples::{TupleCoder, Tuples};
use crate::trials::sink::{FnSink, Sink};
/// The numbers of a trial's model and probe, in one word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair(pub u64);

impl Pair {
    #[inline(always)]
    pub fn new(model: u32, probe: u32) -> Self {
        Self(u64::from(model) << 32 | u64::from(probe))
    }
}

pub struct KeyRow {
    pub pair: Pair,
    pub line: u32,
    /// The class is in the low two bits, and the tuple code of the other columns above them.
    payload: u32,
}

/// Stands for the class of a row that is left out.
const LEFT_OUT: u32 = 3;

impl KeyRow {
    #[inline(always)]
    fn words(&self) -> [u64; 2] {
        [
            self.pair.0,
            u64::from(self.line) << 32 | u64::from(self.payload),
        ]
    }

    #[inline(always)]
    pub fn of_words([pair, rest]: [u64; 2]) -> Self {
        Self {
            pair: Pair(pair),
            line: (rest >> 32) as u32,
            payload: rest as u32,
        }
    }

    /// None if the row is left out.
    pub fn class(&self) -> Option<Class> {
        Class::ALL.get(self.payload as usize & 3).copied()
    }
}

pub struct Key {
    pub models: IdIndex,
    pub probes: IdIndex,
    tuples: Tuples,
    pub rows: Vec<Partitioned<2>>,
}

impl Key {
    /// Holds the trials that `scan` hands to its sink, with the `wanted` columns.
    pub fn load(
        name: &str,
        wanted: &[Field],
        memory: &Memory,
        scan: impl FnOnce(&dyn Sink) -> Result<()>,
    ) -> Result<Self> {
        let (ids, coder) = (<[Arc<Mutex<Names>>; 2]>::default(), TupleCoder::new(wanted));
        let shares = PerThread::new(|| {
            (
                ids.each_ref().map(SharedNames::new),
                coder.for_thread(),
                Partitioned::new(memory),
            )
        });
        let add = |batch: Batch| {
            let ([models, probes], tuple_names, kept) = &mut *shares.lock();
            let (ids, tuples) = (batch.ids(), coder.codes(&batch, tuple_names));
            let model_numbers = models.number_each(ids.model.iter(batch.len()));
            let probe_numbers = probes.number_each(ids.probe.iter(batch.len()));
            batch.each(|index| {
                ensure!(
                    batch.count(index) == 1,
                    InsufficientData,
                    "a key file lists each trial, so it cannot have counts"
                );
                let pair = Pair::new(model_numbers[index], probe_numbers[index]);
                let class = if batch.is_left_out {
                    LEFT_OUT
                } else {
                    batch.classes[index] as u32
                };
                let row = KeyRow {
                    pair,
                    line: short_line(batch.lines.get(index))?,
                    payload: tuples[index] << 2 | class,
                };
                kept.push(row.words(), || models.bytes_held() + probes.bytes_held())
            })
        };
        scan(&FnSink::new(Field::union(&JOIN_FIELDS, wanted), add).with_left_out())?;
        let rows = shares
            .into_values()
            .into_iter()
            .map(|(_, _, kept)| kept)
            .collect();
        let [models, probes] = ids.map(|names| IdIndex::new(name, SharedNames::take(&names)));
        Ok(Self {
            models,
            probes,
            tuples: coder.finish(),
            rows,
        })
    }

    #[inline(always)]
    pub fn ids_of(&self, pair: Pair) -> [&[u8]; 2] {
        [
            self.models.ids().get((pair.0 >> 32) as u32)[0],
            self.probes.ids().get(pair.0 as u32)[0],
        ]
    }

    /// The values of `field` in some of the rows.
    pub fn column<'r>(
        &self,
        field: &Field,
        rows: impl Iterator<Item = &'r KeyRow>,
    ) -> Option<Vec<&[u8]>> {
        match JOIN_FIELDS.iter().position(|other| other == field) {
            Some(side) => Some(rows.map(|row| self.ids_of(row.pair)[side]).collect()),
            None => self.tuples.column(field, rows.map(|row| row.payload >> 2)),
        }
    }
}

#[inline(always)]
pub fn short_line(line: u64) -> Result<u32> {
    ensure!(
        line < 1 << 30,
        LimitExceeded,
        "a key file can be joined with at most 2^30 rows; label the scores before evaluating them"
    );
    Ok(line as u32)
}
