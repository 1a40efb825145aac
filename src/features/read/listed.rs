//! A trial list as a source of trials, whose pairs of vectors are scored as it is read.

use std::ops::Range;
use std::sync::Mutex;

use crate::error::question::Answer;
use crate::error::{Error, OrFail, Result, RowError, bail, ensure, error};
use crate::features::measure::listed::score_pairs;
use crate::features::measure::samples::Matchup;
use crate::input::data::Data;
use crate::input::trials::key::{layout_alone, open_key};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::ReadOptions;
use crate::input::trials::pairing::ids_of_pairs;
use crate::input::trials::scan::{ReadSet, scan};
use crate::input::vectors::matrix::RowNames;
use crate::input::{Files, Table};
use crate::report::Reading;
use crate::support::names::{Names, same};
use crate::support::parallel;
use crate::support::parallel::PerThread;
use crate::support::text::{counted, quoted};
use crate::trials::batch::{Batch, Field, JOIN_FIELDS, Numbers};
use crate::trials::collect::collector::Collected;
use crate::trials::ids::{IdIndex, Lookup};
use crate::trials::sink::{FnSink, Sink};
use crate::trials::source::TrialSource;
use crate::trials::table::{Keep, TableSink, TrialTable};
/// Pairs are scored many at a time, so that each vector is fetched once for many of them.
const PAIRS_AT_ONCE: usize = 1 << 20;

/// The names by which a list finds the vectors of one file.
pub struct VectorIndex {
    pub ids: IdIndex,
    count: u32,
    /// The number of the first row, if the vectors are identified by row and not by name.
    first_row: Option<u32>,
}

impl VectorIndex {
    /// Unnamed rows are numbered from `first_row`, or else from 0 with one spare number, so that a
    /// 1-based list can be read before the user is asked about it.
    pub fn new(rows: RowNames, first_row: Option<u32>) -> Result<Self> {
        let mut ids = Names::default();
        if rows.names.is_empty() {
            let first = first_row.unwrap_or(0) as usize;
            for number in first..first + rows.count + usize::from(first_row.is_none()) {
                ids.number([number.to_string().as_bytes()]);
            }
        }
        for (row, name) in rows.names.iter().enumerate() {
            ensure!(
                ids.number([name.as_bytes()]) as usize == row,
                DuplicateId,
                "{}: an earlier vector is named {} too; give each its own name",
                rows.place(row),
                quoted(name)
            );
        }
        Ok(Self {
            ids: IdIndex::new(rows.source, ids),
            count: rows.count as u32,
            first_row: rows.names.is_empty().then_some(first_row.unwrap_or(0)),
        })
    }

    /// The row of the vector that `id` names. `lookup` belongs to this index.
    #[inline(always)]
    pub fn find(&self, lookup: &Lookup, id: &[u8]) -> Result<u32> {
        lookup
            .find(id)?
            .map(|row| row.min(self.count - 1))
            .or_fail(|| self.no_vector(id))
    }

    #[cold]
    fn no_vector(&self, id: &[u8]) -> Error {
        error!(
            UnmatchedId,
            "{} has no vector in {}, whose first is named {}; if the vectors have other names, \
             give those with --names",
            quoted(id),
            self.ids.source(),
            quoted(self.ids.ids().get(0)[0])
        )
    }

    /// Whether the list named the row after the last one.
    fn is_overrun(&self, lookup: &Lookup) -> bool {
        self.ids.ids().len() as u32 > self.count && lookup.has_found(self.count)
    }
}

/// One thread's trials that are yet to be scored.
struct Waiting {
    pairs: Vec<[u32; 2]>,
    trials: TrialTable,
    /// The trials of each batch, with its first row and its first line.
    batches: Vec<(Range<usize>, u64, u64)>,
}

pub struct ListedTrials<'a> {
    pub files: &'a Files,
    pub matchup: Matchup<'a>,
    /// The indexes of the gallery and of the probes, which may be the same.
    pub indexes: [&'a VectorIndex; 2],
    pub list: &'a Data<'static>,
    pub options: ReadOptions,
    /// Whether it is uncertain that row numbers start at 0.
    pub doubts_first_row: bool,
    /// How the last scan read the list.
    pub read: Mutex<Option<ReadSet>>,
}

impl TrialSource for ListedTrials<'_> {
    fn name(&self) -> String {
        self.matchup.gallery.matrix.source.clone()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let table = open_key(self.files, self.list)?;
        let (head, mut layout) = (
            table.head.clone(),
            layout_alone(&table, &self.options.wanting(sink.wanted()))?,
        );
        layout.ids = ids_of_pairs(&layout);
        if layout.ids.is_empty() && self.matchup.leaves_one_out() {
            let reading = self.scan_neighbours(table, &layout, sink)?;
            *self.read.lock().expect("no holder panics") = Some(ReadSet {
                classes_from: Some((head, layout)),
                readings: vec![reading],
            });
            return Ok(());
        }
        ensure!(
            layout.ids.len() == 2,
            MissingColumn,
            "{} must have two columns that name the samples of each trial; say which with \
             --key-columns, as in model,probe,label",
            head.name
        );

        let own_lookups = self.indexes.map(|index| index.ids.lookup());
        let lookups = [
            &own_lookups[0],
            &own_lookups[usize::from(!self.matchup.leaves_one_out())],
        ];
        let memory = self.files.memory();
        // A waiting pair takes at most about 64 bytes.
        let most_waiting = PAIRS_AT_ONCE.min(memory.limit() / (256 * rayon::current_num_threads()));
        let waiting = PerThread::new(|| Waiting {
            pairs: Vec::new(),
            trials: TrialTable::new(sink.wanted(), memory),
            batches: Vec::new(),
        });
        let add = |batch: Batch| {
            let waiting = &mut *waiting.lock();
            let start = waiting.pairs.len();
            self.find_pairs(&batch, lookups, &mut waiting.pairs)?;
            waiting.trials.append_unnumbered(&batch)?;
            waiting.batches.push((
                start..waiting.pairs.len(),
                batch.rows.get(0),
                batch.lines.get(0),
            ));
            if waiting.pairs.len() >= most_waiting {
                self.score(waiting, sink)
            } else {
                Ok(())
            }
        };
        let mut reading = scan(
            table,
            &layout,
            0,
            &FnSink::new(Field::union(&JOIN_FIELDS, sink.wanted()), add),
        )?;
        parallel::try_map(waiting.into_values(), |mut waiting| {
            self.score(&mut waiting, sink)
        })
        .map_err(|error| error.in_file(&head.name))?;

        for lookup in lookups {
            self.files.record_loose_match(lookup.finish()?);
        }
        if let Some(first_row) = self.indexes.iter().find_map(|index| index.first_row) {
            self.check_row_numbers(lookups, &layout)?;
            reading.layout += &format!(", whose ids are row numbers from {first_row}");
        }
        *self.read.lock().expect("no holder panics") = Some(ReadSet {
            classes_from: Some((head, layout)),
            readings: vec![reading],
        });
        Ok(())
    }

    fn spare_columns(&self) -> Vec<(Field, String)> {
        self.options
            .spare_columns
            .lock()
            .expect("no holder panics")
            .clone()
    }

    fn check(&self, collected: &Collected) -> Result<()> {
        let read = self.read.lock().expect("no holder panics").take();
        read.map_or(Ok(()), |read| {
            read.conclude(collected, &self.list.name(), &self.options, self.files)
        })
    }
}

impl ListedTrials<'_> {
    /// Scans a list of only labels, such as insightface's `issame`: label k is for rows 2k and 2k +
    /// 1.
    fn scan_neighbours(&self, table: Table, layout: &Layout, sink: &dyn Sink) -> Result<Reading> {
        let (name, matrix) = (table.name.clone(), &self.matchup.gallery.matrix);
        let labels = TableSink::new(sink.wanted().to_vec(), Keep::All, self.files.memory());
        let mut reading = scan(table, layout, 0, &labels)?;
        reading.layout += ", for the vectors two by two";
        let mut trials = labels.finish()?;
        ensure!(
            2 * trials.len() == matrix.rows() && layout.filter.is_empty(),
            ShapeMismatch,
            "{name} names no samples, so each of its {} is for two rows in turn, but {} has {}",
            counted(trials.len(), "label"),
            matrix.source,
            counted(matrix.rows(), "row")
        );
        matrix.row_names().require_original_order(self.files)?;
        let pairs: Vec<_> = (0..trials.len() as u32)
            .map(|pair| [2 * pair, 2 * pair + 1])
            .collect();
        score_pairs(self.matchup, &pairs, &mut trials.scores);
        trials.with_scores(name, &trials.scores).scan(sink)?;
        Ok(reading)
    }

    fn find_pairs(
        &self,
        batch: &Batch,
        lookups: [&Lookup; 2],
        pairs: &mut Vec<[u32; 2]>,
    ) -> Result<(), RowError> {
        let (ids, mut last) = (batch.ids(), None::<(&[u8], u32)>);
        batch.each(|index| {
            ensure!(
                batch.count(index) == 1,
                InsufficientData,
                "a key file lists each trial, so it cannot have counts"
            );
            let id = ids.model.get(index);
            // Neighbouring trials mostly share a model.
            let model = match last {
                Some((last_id, model)) if same(last_id, id) => model,
                _ => self.indexes[0].find(lookups[0], id)?,
            };
            last = Some((id, model));
            pairs.push([
                model,
                self.indexes[1].find(lookups[1], ids.probe.get(index))?,
            ]);
            Ok(())
        })
    }

    /// Scores the waiting trials, and passes them on.
    fn score(
        &self,
        Waiting {
            pairs,
            trials,
            batches,
        }: &mut Waiting,
        sink: &dyn Sink,
    ) -> Result<(), RowError> {
        score_pairs(self.matchup, pairs, &mut trials.scores);
        for (range, row, line) in batches.drain(..) {
            sink.add(Batch {
                rows: Numbers::From(row),
                lines: Numbers::From(line),
                ..trials.batch(range, sink.wanted())
            })?;
        }
        pairs.clear();
        trials.clear();
        Ok(())
    }

    /// Asks whether the rows count from 1, if the list never names row 0.
    fn check_row_numbers(&self, lookups: [&Lookup; 2], layout: &Layout) -> Result<()> {
        let numbered = || {
            self.indexes
                .into_iter()
                .zip(lookups)
                .filter(|(index, _)| index.first_row.is_some())
        };
        let overrun = numbered().find(|(index, lookup)| index.is_overrun(lookup));
        if self.doubts_first_row && !numbered().any(|(_, lookup)| lookup.has_found(0)) {
            let answers = (u32::from(overrun.is_some())..=1)
                .rev()
                .map(|first| Answer::default().with("first-row", first));
            bail!(layout.profile.question(
                "its ids are row numbers, but none is 0, so they may count from 1",
                answers.collect()
            ));
        }
        overrun.map_or(Ok(()), |(index, _)| {
            Err(index
                .no_vector(index.count.to_string().as_bytes())
                .at(&layout.profile.file))
        })
    }
}
