//! Joining scores with a key: by id, or for an array, by position.

use std::sync::Mutex;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::decode::{Batch, Decoded};
use super::key::{Dealt, IdColumns, Key, KeyRow, PARTS, Pair, short_line};
use super::layout::Layout;
use crate::input::names::{Names, SharedNames};
use crate::input::{Array, Table, quoted};
use crate::report::{counted, first_few};
use crate::scores::collector::{Collecting, Collector};
use crate::scores::trial::Trial;

struct ScoreRow {
    pair: Pair,
    score: f64,
    line: u32,
    group: u32,
}

/// Rows that share a fault: how many, and the first few.
#[derive(Default)]
struct Offenders {
    count: usize,
    first: Vec<(u32, String)>,
}

impl Offenders {
    const KEPT: usize = 5;

    #[cold]
    fn add(&mut self, line: u32, (model, probe): (&[u8], &[u8])) {
        self.count += 1;
        if self.first.get(Self::KEPT - 1).is_none_or(|(last, _)| line < *last) {
            self.first.push((line, quoted([model, probe].join(&b' ').trim_ascii())));
            self.first.sort();
            self.first.truncate(Self::KEPT);
        }
    }

    /// `None` if there are none in all.
    fn describe<'a>(
        all: impl Iterator<Item = &'a Self>,
        noun: &str,
        file: &str,
        fault: &str,
    ) -> Option<String> {
        let (mut count, mut first) = (0, Vec::new());
        for offenders in all {
            count += offenders.count;
            first.extend(&offenders.first);
        }
        first.sort();
        let examples = first_few(first.iter().map(|(line, ids)| format!("{ids} ({file}:{line})")), count);
        (count > 0).then(|| format!("{} {fault}: {examples}", counted(count, noun)))
    }
}

#[derive(Default)]
struct Faults {
    unscored: Offenders,
    unlisted: Offenders,
    scored_twice: Offenders,
    labelled_twice: Offenders,
}

pub struct Join<'a> {
    pub key: &'a Key,
    pub layout: &'a Layout,
    pub ids: &'a IdColumns,
    pub ignores_extra_scores: bool,
}

impl Join<'_> {
    pub fn run<'c>(&self, table: Table, collecting: &'c Collecting) -> Result<Vec<Collector<'c>>> {
        let name = table.name.clone();
        let groups = Mutex::<Names>::default();
        let (scores, mut faults): (Vec<_>, Vec<_>) =
            self.deal_scores(table, &groups, collecting)?.into_iter().unzip();
        let groups = groups.into_inner().expect("no holder panics");
        let threads = rayon::current_num_threads().min(PARTS);
        let join_share = |thread: usize| {
            let (mut collector, mut faults) = (collecting.collector(), Faults::default());
            let mut slots = foldhash::HashMap::default();
            for part in (thread..PARTS).step_by(threads) {
                slots.clear();
                self.join_part(part, &scores, &mut slots, &mut faults, |trial, score| {
                    let (model, probe) = self.key.model_and_probe(trial.pair);
                    let (subject, group) = self.key.subject_and_group(trial);
                    let group = if self.layout.group.is_some() { groups.get(score.group)[0] } else { group };
                    let line = score.line.into();
                    collector.add(Trial {
                        class: trial.class(),
                        score: score.score,
                        count: 1,
                        model,
                        subject,
                        probe,
                        group,
                        line,
                    })
                })?;
            }
            Ok((collector, faults))
        };
        let joined =
            (0..threads).into_par_iter().with_max_len(1).map(join_share).collect::<Result<Vec<_>>>()?;
        let (collectors, more_faults): (Vec<_>, Vec<_>) = joined.into_iter().unzip();
        faults.extend(more_faults);
        self.judge(&faults, &name)?;
        Ok(collectors)
    }

    fn deal_scores(
        &self,
        table: Table,
        groups: &Mutex<Names>,
        collecting: &Collecting,
    ) -> Result<Vec<(Dealt<ScoreRow>, Faults)>> {
        let states = table.scan(
            || {
                (
                    Dealt::new(collecting.memory()),
                    Faults::default(),
                    SharedNames::new(groups),
                    Decoded::default(),
                    Vec::new(),
                )
            },
            |(dealt, faults, groups, decoded, scratch), rows| {
                self.layout.decode(rows, decoded, &mut |batch| {
                    batch.rows.each(|index| {
                        let trial = batch.trial(index);
                        let ((model, probe), line) =
                            (self.ids.of(&batch.rows.row(index), scratch), short_line(trial.line)?);
                        let Some((model, probe)) =
                            self.key.models.find([model]).zip(self.key.probes.find([probe]))
                        else {
                            faults.unlisted.add(line, (model, probe));
                            return Ok(());
                        };
                        let pair = Pair::new(model, probe);
                        let group = if self.layout.group.is_some() { groups.number(trial.group) } else { 0 };
                        dealt.push(pair, ScoreRow { pair, score: trial.score, line, group }, 0)
                    })
                })
            },
        )?;
        Ok(states.into_iter().map(|(rows, faults, ..)| (rows, faults)).collect())
    }

    /// A trial that the key lists twice counts twice, as it does for the challenges' own scripts.
    fn join_part<'r>(
        &'r self,
        part: usize,
        scores: &'r [Dealt<ScoreRow>],
        slots: &mut foldhash::HashMap<Pair, (&'r ScoreRow, Option<&'r KeyRow>)>,
        faults: &mut Faults,
        mut emit: impl FnMut(&KeyRow, &ScoreRow) -> Result<()>,
    ) -> Result<()> {
        let ids = |pair: Pair| self.key.model_and_probe(pair);
        for row in scores.iter().flat_map(|dealt| &dealt.parts[part]) {
            let (kept, _) = slots.entry(row.pair).or_insert((row, None));
            if kept.score != row.score && !(kept.score.is_nan() && row.score.is_nan()) {
                faults.scored_twice.add(row.line.max(kept.line), ids(row.pair));
            }
            *kept = if row.line < kept.line { row } else { kept };
        }
        let mut unclaimed = slots.len();
        for trial in self.key.rows.iter().flat_map(|dealt| &dealt.parts[part]) {
            let Some((score, claimed)) = slots.get_mut(&trial.pair) else {
                faults.unscored.add(trial.line, ids(trial.pair));
                continue;
            };
            match claimed.replace(trial) {
                None => unclaimed -= 1,
                Some(other) if other.class() != trial.class() => {
                    faults.labelled_twice.add(trial.line.max(other.line), ids(trial.pair))
                }
                Some(_) => {}
            }
            emit(trial, score)?;
        }
        for (score, _) in slots.values().filter(|(_, claimed)| claimed.is_none()).take(unclaimed) {
            faults.unlisted.add(score.line, ids(score.pair));
        }
        Ok(())
    }

    fn judge(&self, faults: &[Faults], name: &str) -> Result<()> {
        let key = &self.key.name;
        let describe = |kind: fn(&Faults) -> &Offenders, noun, file, fault| {
            Offenders::describe(faults.iter().map(kind), noun, file, fault)
        };
        let mut unlisted = describe(|faults| &faults.unlisted, "score", name, "with no trial in the key");
        if let Some(ignored) = unlisted.take_if(|_| self.ignores_extra_scores) {
            log::info!("ignored {ignored}");
        }
        let found = [
            describe(|faults| &faults.unscored, "trial", key, "with no score")
                .map(|text| text + "; write nan for a trial that failed"),
            unlisted.map(|text| text + "; to score a subset on purpose, add --ignore-extra-scores"),
            describe(|faults| &faults.scored_twice, "trial", name, "scored twice with different values"),
            describe(|faults| &faults.labelled_twice, "trial", key, "listed twice with different labels"),
        ];
        if found.iter().any(Option::is_some) {
            bail!(
                "{name} does not match the key {key}:\n  {}",
                found.into_iter().flatten().collect::<Vec<_>>().join("\n  ")
            );
        }
        Ok(())
    }
}

/// An array has no ids, so its scores follow the key's rows.
pub fn by_position<'c>(
    array: &Array,
    key: Table,
    layout: &Layout,
    collecting: &'c Collecting,
) -> Result<Collector<'c>> {
    array.expect_list("scores")?;
    let (scores, key_name) = (array.numbers(|score| score)?, key.name.clone());
    let ids = IdColumns::shared_by(layout, layout).ok();
    let (mut collector, mut rows, mut decoded, mut scratch) =
        (collecting.collector(), 0, Decoded::default(), Vec::new());
    let mut add = |batch: &Batch| {
        batch.rows.each(|index| {
            let (model, probe) =
                ids.as_ref().map(|(ids, _)| ids.of(&batch.rows.row(index), &mut scratch)).unwrap_or_default();
            rows += 1;
            scores
                .get(rows - 1)
                .map_or(Ok(()), |&score| collector.add(Trial { score, model, probe, ..batch.trial(index) }))
        })
    };
    key.for_each_batch(|rows| layout.decode(rows, &mut decoded, &mut add))?;
    let (held, listed) = (counted(scores.len(), "score"), counted(rows, "trial"));
    ensure!(
        rows == scores.len(),
        "{} holds {held}, but the key {key_name} lists {listed}; they are paired by position",
        array.name
    );
    Ok(collector)
}
