//! Joining scores with a key row by row, where one of the two has no ids.

use super::decode::{Decoder, Part};
use super::layout::Layout;
use super::pairing::IdColumns;
use super::tally::Tally;
use crate::error::{Result, ScoreFileError, ensure};
use crate::input::{Array, Files, Table};
use crate::memory::Memory;
use crate::names::Names;
use crate::report::Reading;
use crate::scores::measure::collector::Collector;
use crate::scores::measure::trial::Trial;

/// Scores in the order of their file.
#[derive(Default)]
pub struct ScoreList {
    file: String,
    scores: Vec<f64>,
    /// The places of the scores that are not wanted, rising.
    left_out: Vec<usize>,
    /// The model, the probe and the group of each score, if the file has any of those.
    ids: Vec<[u32; 3]>,
    names: Names,
}

impl ScoreList {
    pub fn of_array(array: &Array, files: &Files) -> Result<Self> {
        array.expect_list("scores")?;
        files.record(Reading::new(
            &array.name,
            "an array of scores, in the order of the key",
        ));
        Ok(Self {
            file: array.name.clone(),
            scores: array.numbers(|score| score)?,
            ..Self::default()
        })
    }

    pub fn of_table(mut table: Table, layout: &Layout, memory: &Memory) -> Result<Self> {
        table.follow(&layout.profile);
        let (files, ids) = (table.files.clone(), IdColumns::alone(layout));
        let mut list = Self {
            file: table.name.clone(),
            ..Self::default()
        };
        let (mut decoder, mut scratch) = (Decoder::new(layout), Vec::new());
        let mut allowance = memory.allowance("joining scores with a key");
        let mut keep = |part: Part| {
            part.rows().each(|index| {
                let mut trial = Trial::default();
                match part {
                    Part::Trials(batch) => trial = batch.trial(index),
                    Part::LeftOut(_) => list.left_out.push(list.scores.len()),
                }
                list.scores.push(trial.score);
                if !ids.0.is_empty() || layout.group.is_some() {
                    let (model, probe) = ids.of(&part.rows().row(index), &mut scratch);
                    list.ids
                        .push([model, probe, trial.group].map(|id| list.names.number([id])));
                }
                allowance.hold(
                    size_of_val(&list.scores[..])
                        + size_of_val(&list.ids[..])
                        + list.names.bytes_held(),
                )
            })
        };
        table.for_each_batch(|rows| decoder.decode(rows, &mut keep))?;
        let mut reading = layout.reading(&ids.0);
        reading.layout += ", in the order of the key";
        Tally::publish(&[decoder.tally], &mut reading, &files);
        files.record(reading);
        Ok(list)
    }

    /// Gives each trial of `key` the next score.
    pub fn join(&self, mut key: Table, layout: &Layout, collector: &mut Collector) -> Result<()> {
        key.follow(&layout.profile);
        let (files, key_name, ids) = (
            key.files.clone(),
            key.name.clone(),
            IdColumns::alone(layout),
        );
        let (mut decoder, mut scratch, mut listed) = (Decoder::new(layout), Vec::new(), 0);
        let mut add = |part: Part| {
            part.rows().each(|index| {
                let place = listed;
                listed += 1;
                let (Part::Trials(batch), Some(&score), Err(_)) = (
                    part,
                    self.scores.get(place),
                    self.left_out.binary_search(&place),
                ) else {
                    return Ok(());
                };
                let mut trial = Trial {
                    score,
                    ..batch.trial(index)
                };
                let (model, probe) = ids.of(&batch.rows.row(index), &mut scratch);
                let ours = self
                    .ids
                    .get(place)
                    .map(|ids| ids.map(|id| self.names.get(id)[0]))
                    .unwrap_or_default();
                trial.model = first_filled([trial.model, model, ours[0]]);
                trial.probe = first_filled([probe, ours[1]]);
                trial.group = first_filled([ours[2], trial.group]);
                collector.add(trial)
            })
        };
        key.for_each_batch(|rows| decoder.decode(rows, &mut add))?;
        ensure!(
            listed == self.scores.len(),
            ScoreFileError::KeyLength {
                file: self.file.clone(),
                scores: self.scores.len() as u64,
                key_name,
                trials: listed as u64
            }
        );
        let mut reading = layout.reading(&ids.0);
        Tally::publish(&[decoder.tally], &mut reading, &files);
        files.record(reading);
        Ok(())
    }
}

fn first_filled<const N: usize>(ids: [&[u8]; N]) -> &[u8] {
    ids.into_iter()
        .find(|id| !id.is_empty())
        .unwrap_or_default()
}
