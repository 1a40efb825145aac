//! Reading each kind of origin.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::input::trials::decode::{Decoder, Part};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::is_known_heading;
use crate::input::trials::tally::Tally;
use crate::input::trials::{choose, plausibility};
use crate::input::{self, Array, Files, Head, Opened, Table};
use crate::report::Reading;
use crate::scores::read::class_arrays::has_an_array_per_class;
use crate::scores::read::origin::Origin;
use crate::scores::read::trial_list::TrialList;
use crate::support::parallel::in_lanes;
use crate::support::text::quoted;
use crate::trials::batch::Class;
use crate::trials::collect::collector::{Collected, Collecting, Collector};

/// An array with more columns than the widest known layout is a matrix of scores.
const WIDEST_UNNAMED_TABLE: usize = 5;

pub struct Reader {
    pub(super) files: Files,
    pub(super) options: ReadOptions,
    /// The last keys, since one may serve every system.
    pub(super) keys: Mutex<Vec<(PathBuf, Arc<TrialList>)>>,
}

impl Reader {
    pub fn new(files: &Files, options: ReadOptions) -> Self {
        Self {
            files: files.clone(),
            options,
            keys: Mutex::default(),
        }
    }

    pub fn read(&self, origin: &Origin, collecting: &Collecting) -> Result<Collected> {
        let started = std::time::Instant::now();
        let read = match origin {
            Origin::Trials(path) if self.options.row_labels.is_some() => {
                self.read_labelled_matrix(path, collecting)?
            }
            Origin::Trials(path) if path.is_dir() && !input::has_parquet_parts(path)? => {
                self.read_parts(path, collecting)?
            }
            Origin::Trials(path) => self.read_file(path, collecting)?,
            Origin::Keyed { scores, key } => self.read_keyed(scores, key, collecting)?,
            Origin::Separate { genuine, impostor } => {
                self.read_separate(genuine, impostor, collecting)?
            }
        };
        log::debug!(
            "{}: read and sorted in {:.3} s",
            origin.name(),
            started.elapsed().as_secs_f64()
        );
        // Beside attacks, the other rows are bona fide. Without attacks, impostors stand for them.
        let has = |class: Class| read.collected.whole.of(class).attempts() > 0;
        if self.options.is_countermeasure && has(Class::Impostor) && has(Class::Attack) {
            drop(read);
            let options = ReadOptions {
                is_countermeasure: false,
                impostors_are_genuine: true,
                ..self.options.clone()
            };
            return Self::new(&self.files, options).read(origin, collecting);
        }
        self.conclude(read, &origin.name())
    }

    /// Checks a set, and records how it was read.
    pub(super) fn conclude(&self, read: ReadSet, name: &str) -> Result<Collected> {
        let ReadSet {
            mut collected,
            classes_from,
            mut readings,
        } = read;
        if collected.take_attacks_as_impostors()? {
            for reading in &mut readings {
                reading.layout += if self.options.impostors_are_genuine {
                    ", with all bona fide rows against the attacks"
                } else {
                    ", with the attacks as impostors"
                };
            }
        }
        plausibility::check(&collected, name, classes_from.as_ref(), &self.options)?;
        for reading in readings {
            self.files.record(reading);
        }
        Ok(collected)
    }

    /// Fails unless one of the files has each column that an option names.
    pub(super) fn require_named_columns(&self, layouts: &[&Layout]) -> Result<()> {
        let last = &layouts[layouts.len() - 1].profile;
        if let Some(name) = &self.options.group_by
            && layouts.iter().all(|layout| layout.groups.is_empty())
        {
            bail!(
                MissingColumn,
                "{} has no column {} to group by; {}; for a table of subjects, add --subject-table",
                last.file,
                quoted(&name),
                last.list_columns()
            );
        }
        if let Some(name) = &self.options.fold_column
            && layouts.iter().all(|layout| layout.fold.is_none())
        {
            bail!(
                MissingColumn,
                "{} has no column {} for --folds; {}",
                last.file,
                quoted(&name),
                last.list_columns()
            );
        }
        for condition in &self.options.conditions {
            ensure!(
                layouts
                    .iter()
                    .any(|layout| layout.filter.applies(condition)),
                MissingColumn,
                "{} has no column {} for --where; {}",
                last.file,
                quoted(&condition.column),
                last.list_columns()
            );
        }
        let tells_classes = layouts
            .iter()
            .find(|layout| matches!(layout.purpose, Purpose::Trials | Purpose::TrialList));
        ensure!(
            self.options.id_pattern.is_none()
                || tells_classes.is_some_and(|layout| layout.pattern_columns().is_some()),
            error!(
                MissingColumn,
                "--id-pattern needs two columns of ids that it matches; name them as model and \
                 probe in --columns or --key-columns"
            )
            .at(&last.file)
        );
        Ok(())
    }

    pub(super) fn open_table(&self, path: &Path) -> Result<Table> {
        Opened::open(&self.files, path)?.into_table(&self.files, &is_known_heading)
    }

    pub(super) fn is_matrix(&self, array: &Array) -> bool {
        let has_column =
            self.options.scores.columns.is_some() || self.options.score_column.is_some();
        !has_column && array.len() / array.rows() > WIDEST_UNNAMED_TABLE
    }

    fn read_file(&self, path: &Path, collecting: &Collecting) -> Result<ReadSet> {
        let opened = match Opened::open(&self.files, path)? {
            Opened::Arrays(arrays) if has_an_array_per_class(&arrays) => {
                return self.read_class_arrays(arrays, collecting);
            }
            Opened::Array(array) if array.is_list() => {
                bail!(
                    MissingOption,
                    "{} is one list of numbers, which does not say which scores are genuine; give \
                     the labels with --dev-keys or --eval-keys, or a file for each class with \
                     --genuine-files and --impostor-files",
                    array.name
                )
            }
            Opened::Array(array) if self.is_matrix(&array) => {
                bail!(
                    MissingOption,
                    "{} seems to be a matrix of scores, but names no subjects; give them with \
                     --row-labels and --column-labels, or if each row is a trial, use --columns",
                    array.name
                )
            }
            opened => opened,
        };
        let table = opened.into_table(&self.files, &is_known_heading)?;
        match self.named_matrix(&table) {
            Some(matrix) => self.read_named_matrix(table, matrix, collecting),
            None => self.read_trials(table, collecting),
        }
    }

    pub(super) fn read_trials(&self, table: Table, collecting: &Collecting) -> Result<ReadSet> {
        let layout = choose::layouts(&[(&table.head, Purpose::Trials)], &self.options)?.remove(0);
        self.read_table(table, layout, collecting)
    }

    pub(super) fn read_table(
        &self,
        mut table: Table,
        layout: Layout,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        self.require_named_columns(&[&layout])?;
        layout.prepare(&mut table, &[], collecting.needs_ids());
        let head = table.head.clone();
        let states = table.scan(
            || (collecting.collector(), Decoder::new(&layout)),
            |(collector, decoder), rows| {
                decoder.decode(rows, &mut |part| match part {
                    Part::Trials(batch) => batch.add_to(collector),
                    Part::LeftOut(_) => Ok(()),
                })
            },
        )?;
        let (collectors, tallies): (Vec<_>, Vec<_>) = states
            .into_iter()
            .map(|(collector, decoder)| (collector, decoder.tally))
            .unzip();
        let mut reading = layout.reading(&[]);
        Tally::publish(&tallies, &mut reading, &self.files);
        Ok(ReadSet {
            collected: Collector::finish_all(collectors)?,
            classes_from: Some((head, layout)),
            readings: vec![reading],
        })
    }

    /// The `part-*` files of a directory, as Spark writes them, or the `data_*` files of DuckDB.
    fn read_parts(&self, directory: &Path, collecting: &Collecting) -> Result<ReadSet> {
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
        let read_part = |path: &PathBuf| {
            let table = Table::open_maybe_empty(&self.files, path)?;
            let has_data = table
                .head
                .sample(table.separator, 2)
                .rows
                .iter()
                .enumerate()
                .any(|(index, row)| index > 0 || row.has_number() || table.head.is_typed());
            if has_data {
                self.read_trials(table, collecting).map(Some)
            } else {
                Ok(None)
            }
        };
        let mut read = in_lanes(&parts, read_part)
            .into_iter()
            .filter_map(Result::transpose);
        let mut whole = read
            .next()
            .or_fail(|| error!(EmptyInput, "every part file in {name} is empty"))??;
        let mut collected = vec![whole.collected];
        for part in read {
            let mut part = part?;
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
            collected.push(part.collected);
            whole.readings.append(&mut part.readings);
        }
        whole.collected = Collected::of_files(collected)?;
        Ok(whole)
    }
}

/// A set as it was read.
pub struct ReadSet {
    pub(super) collected: Collected,
    /// The file that gave the classes, unless each class has its own.
    pub(super) classes_from: Option<(Head, Layout)>,
    pub(super) readings: Vec<Reading>,
}
