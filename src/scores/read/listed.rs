//! Reading a key whose trials are scored as they are read.

use std::path::Path;

use crate::error::{Result, bail, ensure};
use crate::input::RowError;
use crate::input::trials::decode::{DecodedRows, Decoder, Part};
use crate::input::trials::options::Purpose;
use crate::input::trials::pairing::IdColumns;
use crate::input::trials::tally::Tally;
use crate::input::trials::{choose, lfw};
use crate::scores::read::reader::{ReadSet, Reader};
use crate::support::names::same;
use crate::support::parallel;
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::{Collected, Collecting, Collector};
use crate::trials::table::{Keep, TrialTable};

/// Pairs are scored many at a time, so that each vector is fetched once for many of them.
const PAIRS_AT_ONCE: usize = 1 << 20;
const BATCH: usize = 1 << 12;

/// What gives the scores of pairs of samples.
pub trait PairScorer: Sync {
    /// The number of the sample with this id.
    fn find_model(&self, id: &[u8]) -> Result<u32>;

    fn find_probe(&self, id: &[u8]) -> Result<u32>;

    /// Fills `scores`, which is as long as `pairs`.
    fn score(&self, pairs: &[[u32; 2]], scores: &mut [f64]);
}

impl Reader {
    pub fn read_listed(
        &self,
        key: &Path,
        scorer: &impl PairScorer,
        collecting: &Collecting,
    ) -> Result<Collected> {
        let mut table = lfw::as_key(self.open_table(key)?)?;
        let (name, head) = (table.name.clone(), table.head.clone());
        let layout =
            choose::layouts_checked_by(&[(&head, Purpose::TrialList)], &self.options, &|answer| {
                !answer.mates_only
            })?
            .remove(0);
        self.require_named_columns(&[&layout])?;
        let ids = IdColumns::of_pairs(&layout);
        let &[model, probe] = &ids.0[..] else {
            bail!(
                MissingColumn,
                "{name} must have two columns that name the samples of each trial; say which with \
                 --key-columns, as in model,probe,label"
            );
        };
        layout.prepare(&mut table, &ids.0, true);
        let mut shares = table.scan(
            || (Decoder::new(&layout), Waiting::new(collecting)),
            |(decoder, waiting), rows| {
                decoder.decode(rows, &mut |part| match part {
                    Part::Trials(listed) => waiting.add(listed, [model, probe], scorer),
                    Part::LeftOut(_) => Ok(()),
                })
            },
        )?;
        parallel::try_map(&mut shares, |(_, waiting)| waiting.score(scorer))
            .map_err(|error| error.in_file(&name))?;
        let (tallies, collectors): (Vec<_>, Vec<_>) = shares
            .into_iter()
            .map(|(decoder, waiting)| (decoder.tally, waiting.collector))
            .unzip();
        let mut reading = layout.reading(&ids.0);
        Tally::publish(&tallies, &mut reading, &self.files);
        let read = ReadSet {
            collected: Collector::finish_all(collectors)?,
            classes_from: Some((head, layout)),
            readings: vec![reading],
        };
        self.conclude(read, &name)
    }
}

/// One thread's trials that have no score yet.
struct Waiting<'a> {
    collecting: &'a Collecting<'a>,
    collector: Collector<'a>,
    pairs: Vec<[u32; 2]>,
    classes: Vec<Class>,
    scores: Vec<f64>,
    /// The same trials whole, if the collector needs more than their scores.
    table: Option<TrialTable>,
}

impl<'a> Waiting<'a> {
    fn new(collecting: &'a Collecting<'a>) -> Self {
        Self {
            collecting,
            collector: collecting.collector(),
            pairs: Vec::new(),
            classes: Vec::new(),
            scores: Vec::new(),
            table: None,
        }
    }

    /// `columns` hold the ids.
    fn add(
        &mut self,
        listed: &DecodedRows,
        columns: [usize; 2],
        scorer: &impl PairScorer,
    ) -> Result<(), RowError> {
        let rows = listed.rows;
        let ids = |row: usize| columns.map(|column| rows.cell(row, [column; 2]));
        // Neighbouring trials mostly share a model.
        let mut last: Option<(&[u8], u32)> = None;
        rows.each(|row| {
            let [model, probe] = ids(row);
            let number = match last {
                Some((id, number)) if same(id, model) => number,
                _ => scorer.find_model(model)?,
            };
            last = Some((model, number));
            self.pairs.push([number, scorer.find_probe(probe)?]);
            Ok(())
        })?;
        self.classes.extend(listed.classes());
        if self.collecting.needs_each_trial() || !listed.counts().is_empty() {
            let table = self
                .table
                .get_or_insert_with(|| TrialTable::new(Keep::IDS, self.collecting.memory()));
            rows.each(|row| {
                let (trial, [model, probe]) = (listed.trial(row), ids(row));
                ensure!(
                    trial.count == 1,
                    InsufficientData,
                    "a key lists each trial, so it cannot have counts"
                );
                let owner = if trial.model.is_empty() {
                    model
                } else {
                    trial.model
                };
                table.add(&Trial {
                    model: owner,
                    reference: model,
                    probe,
                    ..trial
                })
            })?;
        }
        // A pair that waits takes about 64 bytes at most.
        let room = self.collecting.memory().limit() / (256 * rayon::current_num_threads());
        if self.pairs.len() >= PAIRS_AT_ONCE.min(room) {
            self.score(scorer)
        } else {
            Ok(())
        }
    }

    fn score(&mut self, scorer: &impl PairScorer) -> Result<(), RowError> {
        self.scores.resize(self.pairs.len(), f64::NAN);
        scorer.score(&self.pairs, &mut self.scores);
        if let Some(table) = self.table.take() {
            for row in 0..table.len() {
                let trial = Trial {
                    key_line: 0,
                    ..table.trial_with(&self.scores, row)
                };
                self.collector.add(trial).map_err(|error| RowError {
                    line: trial.line,
                    error,
                })?;
            }
        } else {
            for (classes, scores) in self.classes.chunks(BATCH).zip(self.scores.chunks(BATCH)) {
                self.collector
                    .add_scores(classes, scores, &[])
                    .map_err(RowError::placed)?;
            }
        }
        self.pairs.clear();
        self.classes.clear();
        Ok(())
    }
}
