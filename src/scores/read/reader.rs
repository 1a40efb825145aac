//! A set of scores in files, as a source of trials.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::input;
use crate::input::arrays::Array;
use crate::input::trials::choose;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::is_known_heading;
use crate::input::trials::scan::{ReadSet, require_named_columns, scan};
use crate::input::{Files, Opened, Table};
use crate::scores::Class;
use crate::scores::read::class_arrays::has_an_array_per_class;
use crate::scores::read::origin::Origin;
use crate::support::parallel::in_lanes;
use crate::trials::batch::Field;
use crate::trials::collect::collector::Collected;
use crate::trials::join::key::Key;
use crate::trials::sink::Sink;
use crate::trials::source::TrialSource;
/// An array with more columns than the widest known layout is a matrix of scores.
const WIDEST_UNNAMED_TABLE: usize = 5;

/// The first row of the file with this number, of several that make one set.
pub fn first_row_of_file(number: usize) -> u64 {
    (number as u64) << 40
}

pub struct FileTrials<'a> {
    pub reader: Reader<'a>,
    pub origin: Origin,
    /// How the last scan read the files.
    pub read: Mutex<Option<ReadSet>>,
}

impl TrialSource for FileTrials<'_> {
    fn name(&self) -> String {
        self.origin.name()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let started = std::time::Instant::now();
        let reader = Reader {
            options: self.reader.options.wanting(sink.wanted()),
            ..self.reader
        };
        let read = match &self.origin {
            Origin::Trials(path) if path.is_dir() && !input::has_parquet_parts(path)? => {
                reader.read_parts(path, sink)?
            }
            Origin::Trials(path) => reader.read_file(path, sink)?,
            Origin::Keyed { scores, key } => reader.read_keyed(scores, key, sink)?,
            Origin::Separate { genuine, impostor } => {
                reader.read_separate(genuine, impostor, sink)?
            }
            Origin::Matrix {
                scores,
                rows,
                columns,
            } => reader.read_labelled_matrix(scores, rows, columns.as_deref(), sink)?,
        };
        log::debug!(
            "{}: read and sorted in {:.3} s",
            self.name(),
            started.elapsed().as_secs_f64()
        );
        *self.read.lock().expect("no holder panics") = Some(read);
        Ok(())
    }

    fn check(&self, collected: &Collected) -> Result<()> {
        let read = self.read.lock().expect("no holder panics").take();
        read.map_or(Ok(()), |read| {
            read.conclude(
                collected,
                &self.name(),
                &self.reader.options,
                self.reader.files,
            )
        })
    }
}

/// What reading any file of a set takes.
pub struct Reader<'a> {
    pub files: &'a Files,
    pub options: ReadOptions,
    /// The classes whose files hold the counts of the scores 0, 1, 2 and so on.
    pub histograms: &'a [Class],
    pub ignores_extra_scores: bool,
    /// Whether trials take the order of their key, as blocks of folds need.
    pub keeps_key_order: bool,
    pub keys: &'a KeyCache,
}

/// The keys that were loaded last, since one may serve every system.
pub type KeyCache = Mutex<Vec<Arc<LoadedKey>>>;

pub struct LoadedKey {
    pub path: PathBuf,
    pub ids: Vec<usize>,
    pub wanted: Vec<Field>,
    pub key: Key,
}

impl Reader<'_> {
    pub(super) fn is_matrix(&self, array: &Array) -> bool {
        let has_column =
            self.options.scores.columns.is_some() || self.options.score_column.is_some();
        !has_column && array.len() / array.rows() > WIDEST_UNNAMED_TABLE
    }

    fn read_file(&self, path: &Path, sink: &dyn Sink) -> Result<ReadSet> {
        let opened = match Opened::open(self.files, path)? {
            Opened::Arrays(arrays) if has_an_array_per_class(&arrays) => {
                return self.read_class_arrays(arrays, sink);
            }
            Opened::Array(array) if array.is_list() => bail!(
                MissingOption,
                "{} is one list of numbers, which does not say which scores are genuine; give the \
                 labels with --dev-keys or --eval-keys, or a file for each class with \
                 --genuine-files and --impostor-files",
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
        let layout = choose::layouts(&[(&table.head, Purpose::Trials)], &self.options)?.remove(0);
        require_named_columns(&[&layout], &self.options)?;
        let head = table.head.clone();
        Ok(ReadSet {
            readings: vec![scan(table, &layout, first_row, sink)?],
            classes_from: Some((head, layout)),
        })
    }

    /// The `part-*` files of a directory, as Spark writes them, or the `data_*` files of DuckDB.
    fn read_parts(&self, directory: &Path, sink: &dyn Sink) -> Result<ReadSet> {
        let name = directory.display();
        let mut parts = input::files_in(directory)?;
        parts.retain(|path| input::is_part(path));
        ensure!(
            !parts.is_empty(),
            NotFound,
            "{name} is a directory with no part files (part* or data_*); name a score file, or \
             use `evaluate collect {name}`"
        );
        ensure!(
            !directory.join("_temporary").exists(),
            DamagedFile,
            "{name} holds _temporary, so the job that writes it has not finished"
        );
        let read_part = |&(number, path): &(usize, &PathBuf)| {
            let table = Table::open_maybe_empty(self.files, path)?;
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
                .all(|((_, a), (_, b))| a.has_roles_of(b));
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
         --row-labels and --column-labels, or if each row is a trial, use --columns"
    )
}
