//! A set of scores in files, as a source of trials.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::input::arrays::Array;
use crate::input::bytes::parts;
use crate::input::bytes::parts::PartFile;
use crate::input::data::Data;
use crate::input::trials::key::open_table;
use crate::input::trials::labels::LabelValues;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::{is_known_heading, scale_of};
use crate::input::trials::scan::{ReadSet, require_named_columns, scan};
use crate::input::trials::{choose, searches};
use crate::input::{Files, Opened, Table};
use crate::scores::Class;
use crate::scores::read::class_arrays::{class_of_array, has_an_array_per_class};
use crate::scores::read::origin::Origin;
use crate::support::parallel::in_lanes;
use crate::trials::batch::Field;
use crate::trials::collect::collector::Collected;
use crate::trials::join::key::Key;
use crate::trials::sink::Sink;
use crate::trials::source::{ScoreScale, TrialSource};
/// An array with more columns than the widest known layout is a matrix of scores.
const WIDEST_UNNAMED_TABLE: usize = 5;

/// The first row number of file `number`, where several files make one set.
pub fn first_row_of_file(number: usize) -> u64 {
    (number as u64) << 40
}

pub struct FileTrials<'a> {
    pub reader: Reader<'a>,
    pub origin: Origin,
    /// The first file, if it was opened to look at its header and is yet to be read.
    pub opened: Mutex<Option<Opened>>,
    pub scale: OnceLock<ScoreScale>,
    pub swapped_labels: Mutex<Option<LabelValues>>,
    /// How the last scan read the files.
    pub read: Mutex<Option<ReadSet>>,
}

impl FileTrials<'_> {
    fn open(&self) -> Result<Opened> {
        let opened = self.opened.lock().expect("no holder panics").take();
        opened.map_or_else(|| self.origin.inputs()[0].open(self.reader.files), Ok)
    }

    /// Call this before the scan: it looks at the file's start, and a pipe cannot be read again.
    fn has_candidates(&self) -> Result<bool> {
        Ok(self.scale()?.are_candidates || self.reader.options.are_candidates)
    }

    fn open_table(&self) -> Result<Table> {
        self.open()?
            .into_table(self.reader.files, &is_known_heading)
    }
}

impl TrialSource for FileTrials<'_> {
    fn scale(&self) -> Result<ScoreScale> {
        if let Some(&known) = self.scale.get() {
            return Ok(known);
        }
        let purpose = match self.origin {
            Origin::Trials(_) => Purpose::Trials,
            Origin::Keyed { .. } => Purpose::ScoresForKey,
            Origin::Separate { .. } => Purpose::OneClass(Class::Genuine),
            Origin::OneClass(class, _) => Purpose::OneClass(class),
            Origin::Matrix { .. } => return Ok(ScoreScale::default()),
        };
        let opened = match self.open()? {
            Opened::Arrays(arrays) if !has_an_array_per_class(&arrays) => Opened::Arrays(arrays)
                .into_table(self.reader.files, &is_known_heading)?
                .into(),
            opened => opened,
        };
        let options = &self.reader.options;
        let scale = match &opened {
            Opened::Table(table)
                if options.are_candidates || searches::has_nist_header(table, options) =>
            {
                let options =
                    searches::options_for_lists(table, purpose == Purpose::ScoresForKey, options)?;
                ScoreScale {
                    are_candidates: true,
                    ..choose::scale(&table.head, purpose, &options)
                }
            }
            Opened::Table(table) => choose::scale(&table.head, purpose, &self.reader.options),
            Opened::Array(array) => scale_of(&array.heading),
            Opened::Arrays(arrays) => arrays
                .names()
                .find(|name| class_of_array(name).is_some())
                .map(scale_of)
                .unwrap_or_default(),
            Opened::NamedRows(..) => ScoreScale::default(),
        };
        *self.opened.lock().expect("no holder panics") = Some(opened);
        Ok(*self.scale.get_or_init(|| scale))
    }

    fn is_in_memory(&self) -> bool {
        self.origin
            .inputs()
            .iter()
            .any(|data| data.path().is_none())
    }

    fn swapped_labels(&self) -> Option<String> {
        self.swapped_labels
            .lock()
            .expect("no holder panics")
            .as_ref()
            .map(LabelValues::to_string)
    }

    fn spare_columns(&self) -> Vec<(Field, String)> {
        self.reader
            .options
            .spare_columns
            .lock()
            .expect("no holder panics")
            .clone()
    }

    fn name(&self) -> String {
        self.origin.name()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let started = std::time::Instant::now();

        let reader = Reader {
            options: self.reader.options.wanting(sink.wanted()),
            ..self.reader
        };
        let are_candidates = self.has_candidates()?;
        let read = match &self.origin {
            Origin::Trials(data) if are_candidates => {
                reader.read_candidates(self.open_table()?, data, None, sink)?
            }
            Origin::Keyed { scores, key } if are_candidates => {
                reader.read_candidates(self.open_table()?, scores, Some(key), sink)?
            }
            Origin::Trials(Data::File(path)) => match parts::find(path)? {
                parts if !parts.is_empty() && parts.iter().all(PartFile::is_plain_text) => {
                    reader.read_parts(path, &parts, sink)?
                }
                _ => reader.read_file(self.open()?, sink)?,
            },
            Origin::Trials(_) => reader.read_file(self.open()?, sink)?,
            Origin::Keyed { key, .. } => reader.read_keyed(self.open()?, key, sink)?,
            Origin::Separate { impostor, .. } => reader.read_classes(
                vec![
                    (self.open_table()?, Class::Genuine),
                    (open_table(reader.files, impostor)?, Class::Impostor),
                ],
                sink,
            )?,
            Origin::OneClass(class, _) => {
                let read = reader.read_classes(vec![(self.open_table()?, *class)], sink)?;
                read.readings
                    .into_iter()
                    .for_each(|reading| reader.files.record(reading));
                return Ok(());
            }
            Origin::Matrix {
                scores,
                rows,
                columns,
            } => reader.read_labelled_matrix(scores, rows.as_ref(), columns.as_ref(), sink)?,
        };
        *self.swapped_labels.lock().expect("no holder panics") = read
            .classes_from
            .as_ref()
            .and_then(|(_, layout)| layout.swapped_labels());
        log::debug!(
            "{}: read and sorted in {:.3} s",
            self.name(),
            started.elapsed().as_secs_f64()
        );
        // The plausibility checks are for files that may have been mixed up. Perfect scores from
        // memory are a valid result.
        let classes_from = read.classes_from.filter(|_| !self.is_in_memory());
        *self.read.lock().expect("no holder panics") = Some(ReadSet {
            classes_from,
            ..read
        });
        Ok(())
    }

    fn check(&self, collected: &Collected) -> Result<()> {
        let are_candidates = self.has_candidates()?;
        match &self.origin {
            // A row with no candidate has no score either, so the reader has counted the failures
            // itself.
            _ if are_candidates => {}
            Origin::Separate { genuine, impostor } => {
                genuine.check_nan(collected.failed(Class::Genuine), "score")?;
                impostor.check_nan(collected.failed(Class::Impostor), "score")?;
            }
            origin => origin.inputs()[0].check_nan(
                Class::ALL.map(|class| collected.failed(class)).iter().sum(),
                "score",
            )?,
        }
        let read = self.read.lock().expect("no holder panics").take();
        read.map_or(Ok(()), |read| {
            read.conclude(
                collected,
                &self.name(),
                &ReadOptions {
                    are_candidates,
                    ..self.reader.options.clone()
                },
                self.reader.files,
            )
        })
    }
}

/// The state needed to read any file of a set.
pub struct Reader<'a> {
    pub files: &'a Files,
    pub options: ReadOptions,
    /// The classes whose files hold the counts of the scores 0, 1, 2 and so on.
    pub histograms: &'a [Class],
    pub ignores_extra_scores: bool,
    /// Whether trials take the order of their key file, as folds in blocks need.
    pub keeps_key_order: bool,
    pub keys: &'a KeyCache,
}

/// The key files that were loaded last, since one may serve every system.
pub type KeyCache = Mutex<Vec<Arc<LoadedKey>>>;

pub struct LoadedKey {
    pub data: Data<'static>,
    pub ids: Vec<usize>,
    pub wanted: Vec<Field>,
    pub spare_columns: Vec<(Field, String)>,
    pub key: Key,
}

impl Reader<'_> {
    pub(super) fn is_matrix(&self, array: &Array) -> bool {
        let has_column =
            self.options.scores.columns.is_some() || self.options.score_column.is_some();
        !has_column && array.len() / array.rows() > WIDEST_UNNAMED_TABLE
    }

    fn read_file(&self, opened: Opened, sink: &dyn Sink) -> Result<ReadSet> {
        let opened = match opened {
            Opened::Arrays(arrays) if has_an_array_per_class(&arrays) => {
                return self.read_class_arrays(arrays, sink);
            }
            Opened::Array(array) if array.is_list() => bail!(
                MissingOption,
                "{} is one list of numbers, which does not say which scores are genuine; give its \
                 labels with --dev-keys or --eval-keys",
                array.name
            ),
            Opened::Array(array) if self.is_matrix(&array) => bail!(unlabelled_matrix(&array.name)),
            opened => opened,
        };
        let table = opened.into_table(self.files, &is_known_heading)?;
        match self.named_matrix(&table) {
            Some(matrix) => self.read_named_matrix(table, matrix, sink),
            None => self.read_trials(table, 0, sink),
        }
    }

    fn read_trials(&self, table: Table, first_row: u64, sink: &dyn Sink) -> Result<ReadSet> {
        let mut options = self.options.clone();
        if searches::has_headings_of_lists(&table, &options) {
            options.scores = searches::options_for_lists(&table, false, &options)?.scores;
        }
        let layout = choose::layouts(&[(&table.head, Purpose::Trials)], &options)?.remove(0);
        require_named_columns(&[&layout], &self.options)?;
        let head = table.head.clone();
        Ok(ReadSet {
            readings: vec![scan(table, &layout, first_row, sink)?],
            classes_from: Some((head, layout)),
        })
    }

    /// Reads self-labelled parts in parallel, so that they are also unpacked in parallel.
    fn read_parts(&self, directory: &Path, parts: &[PartFile], sink: &dyn Sink) -> Result<ReadSet> {
        let name = directory.display();
        let read_part = |&(number, part): &(usize, &PartFile)| {
            let table = Table::open_maybe_empty(self.files, &Data::from(&part.path))?;
            let has_data = table
                .head
                .sample(table.separator, 2)
                .rows
                .iter()
                .enumerate()
                .any(|(index, row)| index > 0 || row.has_number() || table.head.is_typed());
            has_data
                .then(|| self.read_trials(table, first_row_of_file(number), sink))
                .transpose()
        };
        let mut read = in_lanes(&Vec::from_iter(parts.iter().enumerate()), read_part)?
            .into_iter()
            .flatten();
        let mut whole = read
            .next()
            .or_fail(|| error!(EmptyInput, "every part file in {name} is empty"))?;
        for mut part in read {
            let is_alike = whole
                .classes_from
                .iter()
                .zip(&part.classes_from)
                .all(|((_, a), (_, b))| a.has_roles_of(b) && a.scale() == b.scale());
            let (ours, theirs) = (&whole.readings[0].layout, &part.readings[0].layout);
            ensure!(
                is_alike,
                ShapeMismatch,
                "the part files in {name} differ: some are {ours} and some {theirs}; name the \
                 columns with --columns"
            );
            whole.readings.append(&mut part.readings);
        }
        Ok(whole)
    }
}

pub fn unlabelled_matrix(name: &str) -> Error {
    error!(
        MissingOption,
        "{name} seems to be a matrix of scores, but names no subjects; give them with \
         --row-labels and --column-labels, or if its rows are feature vectors, use `evaluate \
         match`"
    )
}
