//! Joining scores with a key file by their ids.
//!
//! It is a partitioned hash join. Both sides are divided into parts by their ids, the parts may go
//! to disk, and each part is then joined within a core's cache.

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::support::memory::{Allowance, Memory};
use crate::support::parallel::{PerThread, in_lanes_with};
use crate::trials::batch::{Batch, Field, JOIN_FIELDS, Numbers};
use crate::trials::ids::LooseMatch;
use crate::trials::join::key::{Key, KeyRow, Pair, short_line};
use crate::trials::join::mismatches::Mismatches;
use crate::trials::join::partitioned::{PARTS, Partitioned, slice_of};
use crate::trials::join::tuples::{TupleCoder, Tuples, merge_columns};
use crate::trials::sink::{FnSink, Sink};

struct ScoreRow {
    pair: Pair,
    score: f64,
    line: u32,
    /// The tuple code of the row's other columns, or `LEFT_OUT`.
    tuple: u32,
}

impl ScoreRow {
    #[inline(always)]
    fn words(&self) -> [u64; 3] {
        [
            self.pair.0,
            self.score.to_bits(),
            u64::from(self.line) << 32 | u64::from(self.tuple),
        ]
    }

    #[inline(always)]
    fn of_words([pair, score, rest]: [u64; 3]) -> Self {
        Self {
            pair: Pair(pair),
            score: f64::from_bits(score),
            line: (rest >> 32) as u32,
            tuple: rest as u32,
        }
    }
}

/// The number of rows joined at a time, to stay within a core's cache.
const ROWS_IN_SLICE: usize = 1 << 12;

/// The rows of both files for one subset of the ids.
#[derive(Default)]
struct Slice {
    scores: Vec<ScoreRow>,
    listed: Vec<KeyRow>,
}

/// Marks a score that was filtered out, so that its trial is not reported as having no score.
const LEFT_OUT: u32 = u32::MAX;

pub struct ById<'a> {
    pub key: &'a Key,
    /// Whether the key file lists only the genuine trials, so that every other score is an
    /// impostor's.
    pub lists_only_mates: bool,
    /// Whether the trials take the order of the key file rather than that of the scores.
    pub keeps_key_order: bool,
    pub memory: &'a Memory,
}

impl ById<'_> {
    /// Gives each trial of the key file its score from `scan`, and hands it to `sink`. The trials
    /// keep the line numbers of the score file, which is called `name`.
    pub fn join(
        &self,
        name: &str,
        sink: &dyn Sink,
        scan: impl FnOnce(&dyn Sink) -> Result<()>,
    ) -> Result<(Mismatches, Option<LooseMatch>)> {
        let (lookups, coder) = (
            [self.key.models.lookup(), self.key.probes.lookup()],
            TupleCoder::new(sink.wanted()),
        );
        let mates = self.mates()?;
        let shares = PerThread::new(|| {
            (
                Partitioned::new(self.memory),
                Mismatches::default(),
                coder.for_thread(),
            )
        });
        let partition = |batch: Batch| {
            let (kept, mismatches, tuple_names) = &mut *shares.lock();
            let (ids, tuples, mut unlisted) =
                (batch.ids(), coder.codes(&batch, tuple_names), Vec::new());
            let models = lookups[0].find_each_exactly(ids.model.iter(batch.len()));
            let probes = lookups[1].find_each_exactly(ids.probe.iter(batch.len()));
            batch.each(|index| {
                let (ids, line) = (
                    [ids.model.get(index), ids.probe.get(index)],
                    short_line(batch.lines.get(index))?,
                );
                let pair = lookups[0]
                    .settle(ids[0], models[index])?
                    .zip(lookups[1].settle(ids[1], probes[index])?)
                    .map(|(model, probe)| Pair::new(model, probe));
                match pair.filter(|pair| !self.lists_only_mates || mates.contains(pair)) {
                    Some(pair) => {
                        ensure!(
                            batch.count(index) == 1,
                            InsufficientData,
                            "a key file lists each trial, so its scores cannot have counts"
                        );
                        let tuple = if batch.is_left_out {
                            LEFT_OUT
                        } else {
                            tuples[index]
                        };
                        kept.push(
                            ScoreRow {
                                pair,
                                score: batch.scores[index],
                                line,
                                tuple,
                            }
                            .words(),
                            || 0,
                        )?;
                    }
                    None if batch.is_left_out => {}
                    None if self.lists_only_mates => unlisted.push(index),
                    None => mismatches.unlisted.add(line, ids),
                }
                Ok(())
            })?;
            if unlisted.is_empty() {
                return Ok(());
            }
            sink.add(Batch {
                classes: vec![Class::Impostor; unlisted.len()].into(),
                ..batch.select(&unlisted)
            })
        };
        scan(&FnSink::new(Field::union(&JOIN_FIELDS, sink.wanted()), partition).with_left_out())?;
        let loose_match = lookups[0].finish()?.or(lookups[1].finish()?);

        let (mut scores, mut mismatches) = (Vec::new(), Mismatches::default());
        for (kept, found, _) in shares.into_values() {
            scores.push(kept);
            mismatches.absorb(found);
        }
        let tuples = coder.finish();
        let new_scratch = || {
            (
                Vec::new(),
                self.memory.allowance("joining scores with a key"),
            )
        };
        let join_part = |(slices, allowance): &mut (Vec<Slice>, Allowance), &part: &usize| {
            let mut found = Mismatches::default();
            self.slice_part(part, &scores, slices, allowance)?;
            for slice in slices.iter() {
                let joined = self.join_slice(slice, &mut found);
                if !joined.is_empty() {
                    sink.add(self.batch(&joined, &tuples, sink.wanted()))
                        .map_err(|error| error.in_file(name))?;
                }
            }
            Ok(found)
        };
        for found in in_lanes_with(&Vec::from_iter(0..PARTS), new_scratch, join_part)? {
            mismatches.absorb(found);
        }
        Ok((mismatches, loose_match))
    }

    /// The pairs of a key file that lists only mates. All other scores pass at once as impostors.
    fn mates(&self) -> Result<foldhash::HashSet<Pair>> {
        let (mut mates, mut allowance) = (
            foldhash::HashSet::default(),
            self.memory.allowance("--mates-only"),
        );
        for kept in self.key.rows.iter().filter(|_| self.lists_only_mates) {
            for part in 0..PARTS {
                allowance.hold(4 * size_of::<Pair>() * (mates.len() + kept.len_of(part)))?;
                kept.for_each_in(part, |[pair, _]| {
                    mates.insert(Pair(pair));
                })?;
            }
        }
        Ok(mates)
    }

    /// Divides a part further into `slices`, whose buffers are reused.
    fn slice_part(
        &self,
        part: usize,
        scores: &[Partitioned<3>],
        slices: &mut Vec<Slice>,
        allowance: &mut Allowance,
    ) -> Result<()> {
        let scored: usize = scores.iter().map(|kept| kept.len_of(part)).sum();
        let listed: usize = self.key.rows.iter().map(|kept| kept.len_of(part)).sum();
        allowance.hold(2 * (scored * size_of::<ScoreRow>() + listed * size_of::<KeyRow>()))?;
        let count = scored / ROWS_IN_SLICE + 1;
        slices.resize_with(count, Slice::default);
        for slice in slices.iter_mut() {
            slice.scores.clear();
            slice.listed.clear();
        }
        for kept in scores {
            kept.for_each_in(part, |row| {
                slices[slice_of(row[0], count)]
                    .scores
                    .push(ScoreRow::of_words(row))
            })?;
        }
        for kept in &self.key.rows {
            kept.for_each_in(part, |row| {
                slices[slice_of(row[0], count)]
                    .listed
                    .push(KeyRow::of_words(row))
            })?;
        }
        Ok(())
    }

    /// Keeps the earliest score of each pair that is not left out.
    fn index_scores<'s>(
        &self,
        slice: &'s Slice,
        mismatches: &mut Mismatches,
    ) -> foldhash::HashMap<Pair, Slot<'s>> {
        let mut slots =
            foldhash::HashMap::with_capacity_and_hasher(slice.scores.len(), Default::default());
        for row in &slice.scores {
            let kept = &mut slots
                .entry(row.pair)
                .or_insert(Slot {
                    score: row,
                    trial: None,
                })
                .score;
            let are_wanted = kept.tuple != LEFT_OUT && row.tuple != LEFT_OUT;
            let are_equal = kept.score == row.score || (kept.score.is_nan() && row.score.is_nan());
            if are_wanted && !are_equal {
                mismatches
                    .scored_twice
                    .add(row.line.max(kept.line), self.key.ids_of(row.pair));
            }
            if (row.tuple == LEFT_OUT, row.line) < (kept.tuple == LEFT_OUT, kept.line) {
                *kept = row;
            }
        }
        slots
    }

    /// A trial that the key file lists twice counts twice, as in the challenges' own scripts. In a
    /// list of mates, it counts once.
    fn join_slice<'s>(&self, slice: &'s Slice, mismatches: &mut Mismatches) -> Vec<Joined<'s>> {
        let ids = |pair: Pair| self.key.ids_of(pair);
        let (mut slots, mut joined) = (
            self.index_scores(slice, mismatches),
            Vec::with_capacity(slice.listed.len()),
        );
        let mut unclaimed = slots.len();
        for listed in &slice.listed {
            let Some(slot) = slots.get_mut(&listed.pair) else {
                if listed.class().is_some() {
                    mismatches.unscored.add(listed.line, ids(listed.pair));
                }
                continue;
            };
            unclaimed -= usize::from(slot.trial.is_none());
            let earlier = *slot.trial.get_or_insert(listed);
            let Some(class) = listed.class() else {
                continue;
            };
            if earlier.line != listed.line
                && let Some(earlier_class) = earlier.class()
            {
                if self.lists_only_mates {
                    continue;
                }
                let kind = if earlier_class == class {
                    &mut mismatches.listed_twice
                } else {
                    &mut mismatches.labelled_twice
                };
                kind.add(listed.line.max(earlier.line), ids(listed.pair));
            }
            // Keeping the earliest row reports the same repeats, whichever thread read which.
            if earlier.class().is_none() || listed.line < earlier.line {
                slot.trial = Some(listed);
            }
            if slot.score.tuple != LEFT_OUT {
                joined.push(Joined {
                    listed,
                    class,
                    score: slot.score,
                });
            }
        }
        for Slot { score, .. } in slots
            .values()
            .filter(|slot| slot.trial.is_none())
            .take(unclaimed)
        {
            if score.tuple != LEFT_OUT {
                mismatches.unlisted.add(score.line, ids(score.pair));
            }
        }
        joined
    }

    fn batch<'b>(
        &'b self,
        joined: &[Joined],
        tuples: &'b Tuples,
        wanted: &'b [Field],
    ) -> Batch<'b> {
        let lines = Numbers::Listed(joined.iter().map(|trial| trial.score.line.into()).collect());
        // A list of mates has no rows for the impostors, so the order of the scores is used.
        let rows = if self.lists_only_mates || !self.keeps_key_order {
            lines.clone()
        } else {
            Numbers::Listed(
                joined
                    .iter()
                    .map(|trial| trial.listed.line.into())
                    .collect(),
            )
        };
        let (classes, scores): (Vec<_>, Vec<_>) = joined
            .iter()
            .map(|trial| (trial.class, trial.score.score))
            .unzip();
        Batch::new(rows, classes, scores)
            .on_lines(lines)
            .with_columns(wanted, |field| {
                let of_key = self
                    .key
                    .column(field, joined.iter().map(|trial| trial.listed));
                merge_columns(
                    field,
                    of_key,
                    tuples.column(field, joined.iter().map(|trial| trial.score.tuple)),
                )
            })
    }
}

/// A pair of ids with its score, and the first row of the key file that lists it.
struct Slot<'r> {
    score: &'r ScoreRow,
    trial: Option<&'r KeyRow>,
}

struct Joined<'r> {
    listed: &'r KeyRow,
    class: Class,
    score: &'r ScoreRow,
}
