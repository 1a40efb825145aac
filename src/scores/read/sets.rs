//! The sets of scores of a run, each with the reader that it needs.

use std::path::PathBuf;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::input::Files;
use crate::input::trials::layout::SUBSET;
use crate::input::trials::options::{ReadOptions, TableOptions};
use crate::metrics::catalogue::BY_ATTACK_TYPE;
use crate::metrics::verification::folds::Folds;
use crate::options::own_or_shared;
use crate::report::Set;
use crate::scores::input::{Input, Source};
use crate::scores::options::InputOptions;
use crate::scores::presets::{Settled, picks_subsets};
use crate::scores::read::origin::Origin;
use crate::scores::read::reader::Reader;
use crate::support::text::counted;
use crate::trials::collect::collector::{Collected, Collecting};
use crate::trials::slices::ClassSlices;
use crate::trials::source::TrialSource;

/// The sets of every input. Each score column of an input is a system.
pub struct Sets<'a> {
    /// One for each set, for each score column or else once.
    readers: Vec<[Reader; 2]>,
    /// For the two parts of a tandem, where they are not the scores themselves.
    countermeasure: Option<Reader>,
    verifier: Option<Reader>,
    options: &'a InputOptions,
}

impl<'a> Sets<'a> {
    /// `base` holds what `options` does not.
    pub fn new(files: &Files, settled: &'a Settled, base: ReadOptions) -> Self {
        let Settled {
            input: options,
            metrics,
            requested,
            ..
        } = settled;
        let reader = |score_column: &Option<String>, set: Set, is_countermeasure: bool| {
            let of_set = |files: &[PathBuf]| own_or_shared(files, set as usize).cloned();
            let read = ReadOptions {
                scores: TableOptions {
                    columns: options.columns.clone(),
                    has_header: options.header,
                },
                key: TableOptions {
                    columns: options.key_columns.clone(),
                    has_header: options.key_header,
                },
                parser: options.parser,
                score_column: score_column.clone(),
                row_labels: of_set(&options.row_labels),
                column_labels: of_set(&options.column_labels),
                label_values: options.classes.clone(),
                is_countermeasure,
                conditions: options.conditions.clone(),
                id_pattern: options.id_pattern.clone(),
                mates_only: options.mates_only,
                ignores_extra_scores: options.ignore_extra_scores,
                group_by: if metrics.subject_table.is_some() {
                    None
                } else {
                    metrics.group_by.clone()
                },
                fold_column: match &metrics.benchmarks.folds {
                    Some(Folds::Column(name)) => Some(name.clone()),
                    _ => None,
                },
                wants_attack_types: requested.any_of(&BY_ATTACK_TYPE),
                ..base.clone()
            };
            Reader::new(files, read)
        };
        let mut columns: Vec<_> = options.score_columns.iter().cloned().map(Some).collect();
        if columns.is_empty() {
            columns.push(None);
        }
        let readers = columns
            .iter()
            .map(|column| Set::BOTH.map(|set| reader(column, set, options.countermeasure)))
            .collect();
        let of_column =
            |column: &Option<String>| column.is_some().then(|| reader(column, Set::Dev, false));
        let of_own_file = || {
            // A verifier's key has the subsets that the countermeasure's has.
            let mut conditions = options.conditions.clone();
            conditions.retain(|condition| picks_subsets(condition) && !options.asv_keys.is_empty());
            for condition in &mut conditions {
                condition.column = SUBSET.to_owned();
            }
            Reader::new(
                files,
                ReadOptions {
                    conditions,
                    ..ReadOptions::default()
                },
            )
        };
        Self {
            countermeasure: of_column(&options.cm_column),
            verifier: of_column(&options.asv_column)
                .or_else(|| (!options.asv_scores.is_empty()).then(of_own_file)),
            readers,
            options,
        }
    }

    pub fn reader(&self, system: usize, set: Set) -> &Reader {
        &self.readers[system % self.readers.len()][set as usize]
    }

    /// The input that a system comes from.
    pub fn input_of(&self, system: usize) -> usize {
        system / self.readers.len()
    }

    /// Whether the rows of `set` are the same trials for each of so many systems, because they are
    /// columns of one table or have one key.
    pub fn share_rows(&self, set: Set, systems: usize) -> bool {
        systems == self.readers.len() || self.keys(set).len() == 1
    }

    /// Fails unless `set`, of which there are `files`, has no key, one for all, or one for each.
    pub fn check_keys(&self, set: Set, files: usize) -> Result<()> {
        let (keys, set) = (self.keys(set).len(), set.name());
        ensure!(
            keys == 0 || keys == files || (keys == 1 && files > 0),
            InvalidOption,
            "--{set}-keys names {} for {}; give one for all, or one for each",
            counted(keys, "key"),
            counted(files, &format!("{set} score file"))
        );
        Ok(())
    }

    fn keys(&self, set: Set) -> &[PathBuf] {
        match set {
            Set::Dev => &self.options.dev_keys,
            Set::Eval => &self.options.eval_keys,
        }
    }

    /// A system's trials on one set.
    pub fn source<'s>(
        &'s self,
        system: usize,
        set: Set,
        source: &Source<'s>,
    ) -> Result<Box<dyn TrialSource + 's>> {
        let has_classes = matches!(source, Source::FilePerClass { .. });
        ensure!(
            !has_classes || self.keys(set).is_empty(),
            ConflictingOptions,
            "each class has a file of its own, so there is nothing for a key to label"
        );
        let InputOptions {
            row_labels,
            column_labels,
            ..
        } = self.options;
        ensure!(
            column_labels.is_empty() || !row_labels.is_empty(),
            Error::needs("column_labels", "row_labels")
        );
        ensure!(
            row_labels.is_empty()
                || (matches!(source, Source::File(_)) && self.keys(set).is_empty()),
            ConflictingOptions,
            "labels of rows are for a matrix in a file, without a key"
        );
        let reader = self.reader(system, set);
        if let Some(origin) = self.origin(self.input_of(system), set, source) {
            return Ok(Box::new(FileTrials { reader, origin }));
        }
        let InputOptions {
            conditions,
            score_columns,
            id_pattern,
            ..
        } = self.options;
        ensure!(
            self.keys(set).is_empty()
                && conditions.is_empty()
                && score_columns.is_empty()
                && id_pattern.is_none()
                && reader.options.histograms.is_empty()
                && self.options.classes.is_none()
                && self.options.columns.is_none(),
            ConflictingOptions,
            "options for reading files do not apply to scores in memory"
        );
        Ok(match *source {
            Source::Scores { genuine, impostor } => Box::new(ClassSlices { genuine, impostor }),
            Source::Trials(columns) => Box::new(columns),
            Source::File(_) | Source::FilePerClass { .. } => unreachable!("a file has an origin"),
        })
    }

    /// The countermeasure's and the verifier's trials, where they are not those of `source`.
    pub fn tandem<'s>(
        &'s self,
        system: usize,
        set: Set,
        source: &Source,
    ) -> Result<[Option<Box<dyn TrialSource + 's>>; 2]> {
        let own = self.origin(self.input_of(system), set, source);
        let of_set = |files: &[PathBuf]| own_or_shared(files, set as usize).cloned();
        let of_verifier = match (
            of_set(&self.options.asv_scores),
            of_set(&self.options.asv_keys),
        ) {
            (Some(scores), Some(key)) => Some(Origin::Keyed { scores, key }),
            (Some(scores), None) => Some(Origin::Trials(scores)),
            (None, _) => own.clone(),
        };
        let trials = |reader: &'s Option<Reader>, origin: Option<Origin>| {
            let Some(reader) = reader else {
                return Ok(None);
            };
            let origin = origin.or_fail(|| {
                error!(
                    ConflictingOptions,
                    "options for reading files do not apply to scores in memory"
                )
            })?;
            Ok::<Option<Box<dyn TrialSource>>, Error>(Some(Box::new(FileTrials { reader, origin })))
        };
        Ok([
            trials(&self.countermeasure, own)?,
            trials(&self.verifier, of_verifier)?,
        ])
    }

    fn origin(&self, input: usize, set: Set, source: &Source) -> Option<Origin> {
        let keys = self.keys(set);
        match (source.clone(), own_or_shared(keys, input)) {
            (Source::File(scores), Some(key)) => Some(Origin::Keyed {
                scores,
                key: key.clone(),
            }),
            (Source::File(scores), None) => Some(Origin::Trials(scores)),
            (Source::FilePerClass { genuine, impostor }, _) => {
                Some(Origin::Separate { genuine, impostor })
            }
            (Source::Scores { .. } | Source::Trials(_), _) => None,
        }
    }

    /// Lets the pipes among the inputs be read by every system that needs them. Each input comes
    /// with its number.
    pub fn keep_shared_pipes<'i>(
        &self,
        files: &Files,
        inputs: impl Iterator<Item = (usize, &'i Input<'i>)>,
    ) -> Result<()> {
        let mut keys = foldhash::HashSet::default();
        let InputOptions {
            row_labels,
            column_labels,
            asv_scores,
            asv_keys,
            asv_column,
            cm_column,
            countermeasure,
            ..
        } = self.options;
        let is_read_again = self.readers.len() > 1
            || asv_column.is_some()
            || cm_column.is_some()
            || *countermeasure;
        for shared in [row_labels, column_labels, asv_scores, asv_keys]
            .into_iter()
            .flatten()
        {
            files.keep_for_rereading(shared)?;
        }
        for (number, input) in inputs {
            for origin in input
                .sets()
                .filter_map(|(set, source)| self.origin(number, set, source))
            {
                if is_read_again {
                    origin
                        .paths()
                        .into_iter()
                        .try_for_each(|path| files.keep_for_rereading(path))?;
                } else if let Origin::Keyed { key, .. } = origin
                    && !keys.insert(key.clone())
                {
                    files.keep_for_rereading(&key)?;
                }
            }
        }
        Ok(())
    }
}

struct FileTrials<'a> {
    reader: &'a Reader,
    origin: Origin,
}

impl TrialSource for FileTrials<'_> {
    fn name(&self) -> String {
        self.origin.name()
    }

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        self.reader.read(&self.origin, collecting)
    }
}
