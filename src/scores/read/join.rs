//! Joining scores with a key by their ids.

use std::sync::Mutex;

use crate::error::{Result, ensure};
use crate::input::Table;
use crate::input::trials::decode::{Decoder, Part};
use crate::input::trials::layout::Layout;
use crate::input::trials::pairing::{IdColumns, joined as joined_parts, parts_of};
use crate::input::trials::tally::Tally;
use crate::input::trials::{choose, pairing};
use crate::scores::read::trial_list::{KeyRow, Pair, TrialList, short_line};
use crate::support::memory::Allowance;
use crate::support::names::{Names, SharedNames};
use crate::support::{parallel, stop};
use crate::trials::batch::Trial;
use crate::trials::collect::collector::{Collecting, Collector};
use crate::trials::join::mismatches::Mismatches;
use crate::trials::join::partitioned::{PARTS, Partitioned, slice_of};

struct ScoreRow {
    pair: Pair,
    score: f64,
    line: u32,
    /// The number of its tags, or `LEFT_OUT`.
    tags: u32,
}

impl ScoreRow {
    #[inline(always)]
    fn words(&self) -> [u64; 3] {
        [
            self.pair.0,
            self.score.to_bits(),
            u64::from(self.line) << 32 | u64::from(self.tags),
        ]
    }

    #[inline(always)]
    fn of_words([pair, score, rest]: [u64; 3]) -> Self {
        Self {
            pair: Pair(pair),
            score: f64::from_bits(score),
            line: (rest >> 32) as u32,
            tags: rest as u32,
        }
    }
}

/// So many rows are joined within a core's cache.
const ROWS_IN_SLICE: usize = 1 << 12;

/// The rows of both files that have some of the ids.
#[derive(Default)]
struct Slice {
    scores: Vec<ScoreRow>,
    listed: Vec<KeyRow>,
}

/// Marks a score that is not wanted. The trial that the key lists for it is then not missed.
const LEFT_OUT: u32 = u32::MAX;

pub struct Join<'a> {
    pub key: &'a TrialList,
    pub layout: &'a Layout,
    pub ids: &'a IdColumns,
    pub collecting: &'a Collecting<'a>,
}

/// What each thread has gathered.
pub struct Joined<'a> {
    pub collectors: Vec<Collector<'a>>,
    pub mismatches: Vec<Mismatches>,
    pub tallies: Vec<Tally<'a>>,
}

impl<'a> Join<'a> {
    /// For a key that lists every trial.
    pub fn all_trials(&self, table: Table) -> Result<Joined<'a>> {
        let tag_names = Mutex::<Names>::default();
        let mut joined = Joined {
            collectors: Vec::new(),
            mismatches: Vec::new(),
            tallies: Vec::new(),
        };
        let scores = self.partition_scores(table, &tag_names, &mut joined)?;
        let tag_names = tag_names.into_inner().expect("no holder panics");
        let has_tags = self.layout.has_tags();
        let threads = rayon::current_num_threads().min(PARTS);
        let join_share = |thread: usize| -> Result<_> {
            let (mut collector, mut mismatches) =
                (self.collecting.collector(), Mismatches::default());
            let (mut slices, mut allowance) = (
                Vec::new(),
                self.collecting
                    .memory()
                    .allowance("joining scores with a key"),
            );
            for part in (thread..PARTS).step_by(threads) {
                stop::if_requested();
                self.slice_part(part, &scores, &mut slices, &mut allowance)?;
                for slice in &slices {
                    self.join_slice(slice, &mut mismatches, |trial, score| {
                        let tags = if has_tags {
                            parts_of(tag_names.get(score.tags)[0])
                        } else {
                            Default::default()
                        };
                        collector.add(Trial {
                            score: score.score,
                            line: score.line.into(),
                            ..trial.tagged(tags)
                        })
                    })?;
                }
            }
            Ok((collector, mismatches))
        };
        for (collector, mismatches) in parallel::try_map(0..threads, join_share)? {
            joined.collectors.push(collector);
            joined.mismatches.push(mismatches);
        }
        Ok(joined)
    }

    fn partition_scores(
        &self,
        table: Table,
        tag_names: &Mutex<Names>,
        joined: &mut Joined<'a>,
    ) -> Result<Vec<Partitioned<3>>> {
        let (memory, has_tags) = (self.collecting.memory(), self.layout.has_tags());
        let states = table.scan(
            || {
                (
                    Partitioned::new(memory),
                    Mismatches::default(),
                    SharedNames::new(tag_names),
                    Decoder::new(self.layout),
                    Vec::new(),
                )
            },
            |(kept, mismatches, tag_names, decoder, scratch), rows| {
                decoder.decode(rows, &mut |part| {
                    let (rows, mut joint) = (part.rows(), Vec::new());
                    rows.each(|index| {
                        let (ids, line) = (
                            self.ids.of(&rows.row(index), scratch),
                            short_line(rows.line(index))?,
                        );
                        match (self.key.find(ids)?, part) {
                            (Some(pair), Part::Trials(batch)) => {
                                let trial = batch.trial(index);
                                ensure!(
                                    trial.count == 1,
                                    InsufficientData,
                                    "a key lists each trial, so its scores cannot have counts"
                                );
                                let tags = if has_tags {
                                    tag_names.number(joined_parts(trial.tags(), &mut joint))
                                } else {
                                    0
                                };
                                kept.push(
                                    ScoreRow {
                                        pair,
                                        score: trial.score,
                                        line,
                                        tags,
                                    }
                                    .words(),
                                    || 0,
                                )?;
                            }
                            (Some(pair), Part::LeftOut(_)) => kept.push(
                                ScoreRow {
                                    pair,
                                    score: f64::NAN,
                                    line,
                                    tags: LEFT_OUT,
                                }
                                .words(),
                                || 0,
                            )?,
                            (None, Part::Trials(_)) => mismatches.unlisted.add(line, ids),
                            (None, Part::LeftOut(_)) => {}
                        }
                        Ok(())
                    })
                })
            },
        )?;
        let mut scores = Vec::new();
        for (kept, mismatches, _, decoder, _) in states {
            scores.push(kept);
            joined.mismatches.push(mismatches);
            joined.tallies.push(decoder.tally);
        }
        Ok(scores)
    }

    /// Divides a part further, into `slices`, whose room is used again.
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
        let place = |ids: u64| slice_of(ids, count);
        for kept in scores {
            kept.for_each_in(part, |row| {
                slices[place(row[0])].scores.push(ScoreRow::of_words(row))
            });
        }
        for kept in &self.key.rows {
            kept.for_each_in(part, |row| {
                slices[place(row[0])].listed.push(KeyRow::of_words(row))
            });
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
            let are_wanted = kept.tags != LEFT_OUT && row.tags != LEFT_OUT;
            if are_wanted && scores_differ(kept.score, row.score) {
                mismatches
                    .scored_twice
                    .add(row.line.max(kept.line), self.key.model_and_probe(row.pair));
            }
            if (row.tags == LEFT_OUT, row.line) < (kept.tags == LEFT_OUT, kept.line) {
                *kept = row;
            }
        }
        slots
    }

    /// A trial that the key lists twice counts twice, as it does for the challenges' own scripts.
    fn join_slice(
        &self,
        slice: &Slice,
        mismatches: &mut Mismatches,
        mut emit: impl FnMut(Trial<'a>, &ScoreRow) -> Result<()>,
    ) -> Result<()> {
        let ids = |pair: Pair| self.key.model_and_probe(pair);
        let mut slots = self.index_scores(slice, mismatches);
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
                let kind = if earlier_class == class {
                    &mut mismatches.listed_twice
                } else {
                    &mut mismatches.labelled_twice
                };
                kind.add(listed.line.max(earlier.line), ids(listed.pair));
            }
            // Keeping the earliest row names the same repeats, whichever thread read which.
            if earlier.class().is_none() || listed.line < earlier.line {
                slot.trial = Some(listed);
            }
            if slot.score.tags != LEFT_OUT {
                emit(self.key.trial(listed, class), slot.score)?;
            }
        }
        for Slot { score, .. } in slots
            .values()
            .filter(|slot| slot.trial.is_none())
            .take(unclaimed)
        {
            if score.tags != LEFT_OUT {
                mismatches.unlisted.add(score.line, ids(score.pair));
            }
        }
        Ok(())
    }
}

/// Whether a trial that is scored twice has two results. Two failures are the same one.
#[inline(always)]
pub fn scores_differ(a: f64, b: f64) -> bool {
    a != b && !(a.is_nan() && b.is_nan())
}

/// A pair of ids with its score, and the first row of the key that lists it.
struct Slot<'r> {
    score: &'r ScoreRow,
    trial: Option<&'r KeyRow>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Files;
    use crate::input::trials::options::{Purpose, ReadOptions};
    use crate::support::memory::Memory;
    use crate::trials::batch::Class;
    use crate::trials::collect::collector::Needs;

    /// The lowest and the highest genuine score, and then the same of the impostors.
    fn join(scores: &str, key: &str, conditions: &[&str]) -> Result<[[f64; 2]; 2]> {
        let options = ReadOptions {
            conditions: conditions
                .iter()
                .map(|text| text.parse().unwrap())
                .collect(),
            ..Default::default()
        };
        let (scores, key, memory) = (
            Table::of_text(scores),
            Table::of_text(key),
            Memory::new(1 << 30),
        );
        let layouts = choose::layouts(
            &[
                (&scores.head, Purpose::ScoresForKey),
                (&key.head, Purpose::TrialList),
            ],
            &options,
        )?;
        let (ids, key_ids) = pairing::pair_ids(&layouts[0], &layouts[1]);
        let key = TrialList::read(key, layouts[1].clone(), key_ids, &memory)?;
        let (collecting, mut scores) = (Collecting::new(Needs::default(), &memory), scores);
        scores.follow(&layouts[0].profile);
        let joined = Join {
            key: &key,
            layout: &layouts[0],
            ids: &ids,
            collecting: &collecting,
        }
        .all_trials(scores)?;
        Mismatches::judge(
            &joined.mismatches,
            "scores",
            "key",
            false,
            &Files::default(),
        )?;
        let collected = Collector::finish_all(joined.collectors)?;
        Ok([Class::Genuine, Class::Impostor].map(|class| collected.scores(class).range()))
    }

    #[test]
    fn an_extension_on_one_side_does_not_matter() {
        let expected = [[0.9, 0.9], [0.1, 0.1]];
        assert_eq!(
            join("b.wav .1\na.wav .9\n", "a target\nb nontarget\n", &[]).unwrap(),
            expected
        );
        assert_eq!(
            join("b .1\na .9\n", "a.wav target\nb.wav nontarget\n", &[]).unwrap(),
            expected
        );
        assert_eq!(
            join(
                "a.mp3 .1\na.wav .9\n",
                "a.wav target\na.mp3 nontarget\n",
                &[]
            )
            .unwrap(),
            expected
        );
    }

    #[test]
    fn ids_that_only_their_extension_tells_apart_are_not_merged() {
        let error = |scores, key| join(scores, key, &[]).unwrap_err().to_string();
        assert!(
            error(
                "a .9\nb .1\n",
                "a.wav target\na.mp3 target\nb.wav nontarget\n"
            )
            .contains("several ids")
        );
        assert!(
            error("a.wav .9\na.mp3 .8\nb.wav .1\n", "a target\nb nontarget\n")
                .contains("scored twice")
        );
        assert!(
            error("a.wav .9\nb.wav .1\n", "a.mp3 target\nb.mp3 nontarget\n").contains("no score")
        );
    }

    #[test]
    fn a_row_that_is_left_out_on_one_side_is_not_missed_on_the_other() {
        let key = "id,set,label\na,eval,1\nb,eval,0\nc,dev,1\nd,dev,0\n";
        assert_eq!(
            join("a .9\nb .1\nc .5\n", key, &["set=eval"]).unwrap(),
            [[0.9, 0.9], [0.1, 0.1]]
        );
        let scores = "id,run,score\na,x,.3\na,y,.9\nb,y,.1\nc,x,.5\n";
        assert_eq!(
            join(scores, "a 1\nb 0\nc 1\n", &["run=y"]).unwrap(),
            [[0.9, 0.9], [0.1, 0.1]]
        );
    }
}
