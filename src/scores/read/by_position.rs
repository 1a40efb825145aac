//! Joining scores with a key row by row, where one of the two has no ids.

use std::ops::Range;

use crate::error::{Result, ensure};
use crate::input::trials::decode::{DecodedRows, Decoder, Part};
use crate::input::trials::layout::Layout;
use crate::input::trials::pairing::{IdColumns, joined, parts_of};
use crate::input::trials::tally::Tally;
use crate::input::{Array, Files, RowError, Rows, Table};
use crate::report::Reading;
use crate::support::memory::Memory;
use crate::support::names::Names;
use crate::support::text::counted;
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::{Collected, Collecting, Collector};

/// Scores in the order of their file.
#[derive(Default)]
pub struct ScoreList {
    file: String,
    /// An array stays in its file. Without one, the scores are in `scores`.
    array: Option<Array>,
    scores: Vec<f64>,
    /// The places of the scores that are not wanted, rising.
    left_out: Vec<usize>,
    /// The model, the probe and the tags of each score, if the file has any of those.
    ids: Vec<[u32; 3]>,
    names: Names,
}

/// One thread's share of a join.
struct Share<'a> {
    collector: Collector<'a>,
    decoder: Decoder<'a>,
    /// How many rows of the key it has read.
    listed: usize,
    scores: Vec<f64>,
    bytes: Vec<u8>,
}

impl ScoreList {
    pub fn of_array(array: Array, files: &Files) -> Self {
        files.record(Reading::new(
            &array.name,
            "an array of scores, in the order of the key",
        ));
        Self {
            file: array.name.clone(),
            array: Some(array),
            ..Self::default()
        }
    }

    pub fn of_table(mut table: Table, layout: &Layout, memory: &Memory) -> Result<Self> {
        let (files, ids) = (table.files.clone(), IdColumns::alone(layout));
        layout.prepare(&mut table, &ids.0, true);
        let mut list = Self {
            file: table.name.clone(),
            ..Self::default()
        };
        let (mut decoder, mut joint) = (Decoder::new(layout), Vec::new());
        let mut allowance = memory.allowance("joining scores with a key");
        let mut keep = |part: Part| {
            part.rows().each(|index| {
                let mut trial = Trial::default();
                match part {
                    Part::Trials(batch) => trial = batch.trial(index),
                    Part::LeftOut(_) => list.left_out.push(list.scores.len()),
                }
                list.scores.push(trial.score);
                if !ids.0.is_empty() || layout.has_tags() {
                    let (model, probe) = ids.first_two(&part.rows().row(index));
                    list.ids.push(
                        [model, probe, joined(trial.tags(), &mut joint)]
                            .map(|id| list.names.number([id])),
                    );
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

    fn len(&self) -> usize {
        self.array.as_ref().map_or(self.scores.len(), Array::len)
    }

    /// Gives each trial of `key` the next score.
    pub fn join(
        &self,
        mut key: Table,
        layout: &Layout,
        collecting: &Collecting,
    ) -> Result<Collected> {
        let (files, key_name, ids) = (
            key.files.clone(),
            key.name.clone(),
            IdColumns::alone(layout),
        );
        let needs_ids = collecting.needs_ids();
        layout.prepare(&mut key, if needs_ids { &ids.0 } else { &[] }, needs_ids);
        let new_share = || Share {
            collector: collecting.collector(),
            decoder: Decoder::new(layout),
            listed: 0,
            scores: Vec::new(),
            bytes: Vec::new(),
        };
        let shares = if key.has_row_numbers {
            key.scan(new_share, |share, rows| {
                self.add(share, rows, Some(rows.line(0) as usize - 1), &ids)
            })?
        } else {
            let mut share = new_share();
            key.for_each_batch(|rows| self.add(&mut share, rows, None, &ids))?;
            vec![share]
        };
        let listed: usize = shares.iter().map(|share| share.listed).sum();
        ensure!(
            listed == self.len(),
            ShapeMismatch,
            "{} holds {}, but the key {key_name} lists {}; without ids in both, they are paired \
             by position",
            self.file,
            counted(self.len(), "score"),
            counted(listed, "trial")
        );
        let parts = shares
            .into_iter()
            .map(|share| (share.collector, share.decoder.tally));
        let (collectors, tallies): (Vec<_>, Vec<_>) = parts.unzip();
        let mut reading = layout.reading(&ids.0);
        Tally::publish(&tallies, &mut reading, &files);
        files.record(reading);
        Collector::finish_all(collectors)
    }

    /// Without a `place` for the first of `rows`, they follow those that `share` has read.
    fn add(
        &self,
        share: &mut Share,
        rows: &Rows,
        place: Option<usize>,
        ids: &IdColumns,
    ) -> Result<(), RowError> {
        let mut place = place.unwrap_or(share.listed);
        share.decoder.decode(rows, &mut |part| {
            let places = place..place + part.rows().len();
            place = places.end;
            share.listed += places.len();
            // A key that is too long is reported once its length is known.
            let (Part::Trials(key), true) = (part, places.end <= self.len()) else {
                return Ok(());
            };
            let scores = self.scores_at(places.clone(), &mut share.scores, &mut share.bytes);
            let scores = scores.map_err(RowError::placed)?;
            for rows in self.wanted_runs(places.clone()) {
                let batch = Joined {
                    list: self,
                    key,
                    ids,
                    scores,
                    first_place: places.start,
                    rows: rows.clone(),
                };
                share
                    .collector
                    .add_batch(&batch)
                    .map_err(|(row, error)| RowError {
                        line: key.rows.line(rows.start + row),
                        error,
                    })?;
            }
            Ok(())
        })
    }

    /// Those of an array are read into `scores`, by way of `bytes`.
    fn scores_at<'a>(
        &'a self,
        places: Range<usize>,
        scores: &'a mut Vec<f64>,
        bytes: &mut Vec<u8>,
    ) -> Result<&'a [f64]> {
        let Some(array) = &self.array else {
            return Ok(&self.scores[places]);
        };
        scores.resize(places.len(), f64::NAN);
        array.visit(places, bytes, |index, cell| scores[index] = cell.number())?;
        Ok(scores)
    }

    /// The runs of `places` between those that are left out, counted from their start.
    fn wanted_runs(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let [first, last] = [places.start, places.end]
            .map(|end| self.left_out.partition_point(|&place| place < end));
        let ends = self.left_out[first..last]
            .iter()
            .map(move |place| place - places.start);
        let mut start = 0;
        let runs = ends
            .chain([places.len()])
            .map(move |end| std::mem::replace(&mut start, end + 1)..end);
        runs.filter(|run| !run.is_empty())
    }
}

/// Some `rows` of a batch of the key, with their scores.
struct Joined<'a> {
    list: &'a ScoreList,
    key: &'a DecodedRows<'a>,
    ids: &'a IdColumns,
    /// One for each row of `key`, the first of which has this place in `list`.
    scores: &'a [f64],
    first_place: usize,
    rows: Range<usize>,
}

impl Batch for Joined<'_> {
    fn classes(&self) -> &[Class] {
        &self.key.classes()[self.rows.clone()]
    }

    fn scores(&self) -> &[f64] {
        &self.scores[self.rows.clone()]
    }

    fn counts(&self) -> &[u64] {
        self.key.counts().get(self.rows.clone()).unwrap_or_default()
    }

    fn trial(&self, row: usize) -> Trial<'_> {
        let row = self.rows.start + row;
        let listed = self.key.trial(row);
        let (model, probe) = self.ids.first_two(&self.key.rows.row(row));
        let ours = self.list.ids.get(self.first_place + row);
        let [our_model, our_probe, our_tags] = ours
            .map(|ids| ids.map(|id| self.list.names.get(id)[0]))
            .unwrap_or_default();
        Trial {
            score: self.scores[row],
            model: first_filled([listed.model, model, our_model]),
            probe: first_filled([probe, our_probe]),
            ..listed.tagged(parts_of(our_tags))
        }
    }
}

fn first_filled<const N: usize>(ids: [&[u8]; N]) -> &[u8] {
    ids.into_iter()
        .find(|id| !id.is_empty())
        .unwrap_or_default()
}
