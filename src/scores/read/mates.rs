//! Joining scores with a key that lists only the genuine trials. Every other score is an impostor's.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Result;
use crate::input::Table;
use crate::input::trials::decode::{Decoder, Part};
use crate::scores::read::join::{Join, Joined, scores_differ};
use crate::scores::read::trial_list::{KeyRow, Pair, short_line};
use crate::support::memory::Allowance;
use crate::trials::batch::{Class, Trial};
use crate::trials::join::mismatches::Mismatches;
use crate::trials::join::partitioned::PARTS;

struct Mate {
    row: KeyRow,
    /// Whether the scores have a row for it, even one that is left out.
    is_met: AtomicBool,
    /// With its line.
    score: OnceLock<(f64, u32)>,
}

impl<'a> Join<'a> {
    pub fn mates(&self, table: Table) -> Result<Joined<'a>> {
        let mut allowance = self.collecting.memory().allowance("--mates-only");
        let mates = self.index_mates(&mut allowance)?;
        let states = table.scan(
            || {
                let decoder = Decoder::new(self.layout);
                (
                    self.collecting.collector(),
                    Mismatches::default(),
                    decoder,
                    Vec::new(),
                )
            },
            |(collector, mismatches, decoder, scratch), rows| {
                decoder.decode(rows, &mut |part| {
                    part.rows().each(|index| {
                        let (model, probe) = self.ids.of(&part.rows().row(index), scratch);
                        let mate = self
                            .key
                            .find((model, probe))?
                            .and_then(|pair| mates.get(&pair));
                        if let Some(mate) = mate {
                            mate.is_met.store(true, Ordering::Relaxed);
                        }
                        let Part::Trials(batch) = part else {
                            return Ok(());
                        };
                        let trial = Trial {
                            model,
                            probe,
                            ..batch.trial(index)
                        };
                        let class = match mate {
                            Some(mate) => mate.claim(&trial, mismatches)?,
                            None => Some(Class::Impostor),
                        };
                        class.map_or(Ok(()), |class| collector.add(Trial { class, ..trial }))
                    })
                })
            },
        )?;
        let mut unmet = Mismatches::default();
        for Mate { row, is_met, .. } in mates.values() {
            if row.class().is_some() && !is_met.load(Ordering::Relaxed) {
                unmet
                    .unscored
                    .add(row.line, self.key.model_and_probe(row.pair));
            }
        }
        let mut joined = Joined {
            collectors: Vec::new(),
            mismatches: vec![unmet],
            tallies: Vec::new(),
        };
        for (collector, mismatches, decoder, _) in states {
            joined.collectors.push(collector);
            joined.mismatches.push(mismatches);
            joined.tallies.push(decoder.tally);
        }
        Ok(joined)
    }

    /// Of the rows that list one pair, any that is not left out counts.
    fn index_mates(&self, allowance: &mut Allowance) -> Result<foldhash::HashMap<Pair, Mate>> {
        let mut mates = foldhash::HashMap::default();
        for kept in &self.key.rows {
            for part in 0..PARTS {
                allowance
                    .hold(2 * size_of::<(Pair, Mate)>() * (mates.len() + kept.len_of(part)))?;
                kept.for_each_in(part, |words| {
                    let row = KeyRow::of_words(words);
                    if row.class().is_some() || !mates.contains_key(&row.pair) {
                        let (is_met, score) = Default::default();
                        mates.insert(row.pair, Mate { row, is_met, score });
                    }
                });
            }
        }
        Ok(mates)
    }
}

impl Mate {
    /// The class of its first score. None if the key leaves it out, or it has a score already.
    fn claim(&self, trial: &Trial, mismatches: &mut Mismatches) -> Result<Option<Class>> {
        let (Some(class), line) = (self.row.class(), short_line(trial.line)?) else {
            return Ok(None);
        };
        let &(first, first_line) = self.score.get_or_init(|| (trial.score, line));
        if scores_differ(first, trial.score) {
            mismatches
                .scored_twice
                .add(line.max(first_line), (trial.model, trial.probe));
        }
        Ok((first_line == line).then_some(class))
    }
}
