//! The sets of scores of a run, each as a source of trials.

use std::sync::{Mutex, OnceLock};

use crate::analysis::measure::candidates::CandidateLists;
use crate::analysis::protocol::Settings;
use crate::error::{Error, Result, ensure, error};
use crate::input::Files;
use crate::input::data::Data;
use crate::input::trials::layout::{SUBSET, picks_subsets};
use crate::input::trials::options::{ReadOptions, TableOptions};
use crate::input::trials::searches::read_gallery;
use crate::metrics::direction::Direction;
use crate::options::own_or_shared;
use crate::report::Set;
use crate::scores::input::{Input, Source};
use crate::scores::read::origin::Origin;
use crate::scores::read::reader::{FileTrials, KeyCache, Reader};
use crate::scores::{Class, InputOptions};
use crate::support::text::counted;
use crate::trials::columns::filter::Condition;
use crate::trials::slices::ClassSlices;
use crate::trials::source::TrialSource;
/// The sets of every input. Each score column of an input is a system.
pub struct Sets<'a> {
    pub files: &'a Files,
    pub options: &'a InputOptions,
    /// The protocol's settings.
    pub settings: Option<&'static Settings>,
    /// How the files of one class are read.
    pub flatten: bool,
    pub histograms: &'a [Class],
    pub keeps_key_order: bool,
    pub keys: KeyCache,
}

type BoxedSource<'s> = Box<dyn TrialSource + 's>;

impl Sets<'_> {
    fn systems_per_input(&self) -> usize {
        self.options.score_columns.len().max(1)
    }

    /// The input that a system comes from.
    pub fn input_of(&self, system: usize) -> usize {
        system / self.systems_per_input()
    }

    /// Whether all the systems have the same trials in the rows of `set`, because they are columns
    /// of one table or share a key file.
    pub fn share_rows(&self, set: Set, systems: usize) -> bool {
        systems == self.systems_per_input() || self.keys(set).len() == 1
    }

    /// Fails unless the `files` score files of `set` have no key file, one for all, or one each.
    pub fn check_keys(&self, set: Set, files: usize) -> Result<()> {
        let (keys, set) = (self.keys(set).len(), set.name());
        let advice = if files == 0 {
            "the key files of -d go after --dev-keys, and those of -e after --eval-keys"
        } else {
            "give one for all, or one for each"
        };
        ensure!(
            keys == 0 || keys == files || (keys == 1 && files > 0),
            InvalidOption,
            "--{set}-keys names {} for {}; {advice}",
            counted(keys, "key"),
            counted(files, &format!("{set} score file"))
        );
        Ok(())
    }

    fn keys(&self, set: Set) -> &[Data<'static>] {
        match set {
            Set::Dev => &self.options.dev_keys,
            Set::Eval => &self.options.eval_keys,
        }
    }

    /// What the user has stated about the files, where the scores are in `score_column`.
    fn stated(&self, score_column: Option<&String>) -> ReadOptions {
        let options = self.options;
        ReadOptions {
            scores: TableOptions {
                columns: options.columns.clone(),
                has_header: options.header,
            },
            key: TableOptions {
                columns: options.key_columns.clone(),
                has_header: options.key_header,
            },
            parser: options.parser,
            score_column: score_column.cloned(),
            score_columns: options
                .score_columns
                .iter()
                .chain(&options.asv_column)
                .chain(&options.cm_column)
                .cloned()
                .collect(),
            label_values: options.classes.clone(),
            conditions: options.conditions.clone(),
            id_pattern: options.id_pattern.clone(),
            mates_only: options.mates_only,
            are_candidates: options.has_candidates(),
            flatten: self.flatten,
            label_heading: self.settings.and_then(|settings| settings.label_column),
            diagonal: options.diagonal,
            direction: (options.distance || options.similarity).then(Direction::default),
            ..ReadOptions::default()
        }
    }

    fn of_files(&self, origin: Origin, options: ReadOptions) -> BoxedSource<'_> {
        let reader = Reader {
            files: self.files,
            options,
            histograms: self.histograms,
            ignores_extra_scores: self.options.ignore_extra_scores,
            keeps_key_order: self.keeps_key_order,
            keys: &self.keys,
        };
        Box::new(FileTrials {
            reader,
            origin,
            opened: Mutex::default(),
            scale: OnceLock::new(),
            read: Mutex::default(),
            swapped_labels: Mutex::default(),
        })
    }

    /// A system's trials on one set.
    pub fn source<'s>(
        &'s self,
        system: usize,
        set: Set,
        source: &Source<'s>,
    ) -> Result<BoxedSource<'s>> {
        let (options, has_key) = (self.options, !self.keys(set).is_empty());
        ensure!(
            !has_key || !matches!(source, Source::FilePerClass { .. } | Source::OneClass(..)),
            ConflictingOptions,
            "each class has a file of its own, so there is nothing for a key file to label"
        );
        ensure!(
            (options.row_labels.is_empty() && options.diagonal.is_none())
                || (source.table().is_some() && !has_key),
            ConflictingOptions,
            "--row-labels and --diagonal are for a matrix in a file, without a key file"
        );
        let stated = self.stated(options.score_columns.get(system % self.systems_per_input()));
        if let Some(origin) = self.origin(self.input_of(system), set, source) {
            return Ok(self.of_files(origin, stated));
        }
        let is_for_files = has_key
            || !self.histograms.is_empty()
            || !options.conditions.is_empty()
            || !options.score_columns.is_empty()
            || options.id_pattern.is_some()
            || options.classes.is_some()
            || options.columns.is_some()
            || options.parser.is_some()
            || options.header.is_some();
        ensure!(!is_for_files, needs_files());
        Ok(match *source {
            Source::Scores { genuine, impostor } => Box::new(ClassSlices { genuine, impostor }),
            Source::Trials(columns) => Box::new(columns),
            _ => unreachable!("a file has an origin"),
        })
    }

    /// A set's trials as candidate lists, with the gallery that says which searches are mated.
    pub fn candidates<'s>(
        &'s self,
        set: Set,
        source: &'s dyn TrialSource,
    ) -> Result<CandidateLists<'s>> {
        let (gallery, has_key) = (
            own_or_shared(&self.options.gallery, set as usize),
            !self.keys(set).is_empty(),
        );
        ensure!(
            gallery.is_some() || has_key,
            MissingOption,
            "the candidate lists in {} do not say which searches have a mate; give the enrolled \
             subjects with --gallery, or a key file of mates with --{}-keys",
            source.name(),
            set.name()
        );
        let (files, pattern) = (self.files, self.options.id_pattern.as_ref());
        Ok(CandidateLists {
            set,
            source,
            read_gallery: Box::new(move || {
                gallery
                    .map(|data| read_gallery(files, data, pattern))
                    .transpose()
            }),
        })
    }

    /// The countermeasure's and the verifier's trials, where they are not those of `source`.
    pub fn tandem(
        &self,
        system: usize,
        set: Set,
        source: &Source,
    ) -> Result<[Option<BoxedSource<'_>>; 2]> {
        let options = self.options;
        let of_column = |column: &Option<String>| match (
            column,
            self.origin(self.input_of(system), set, source),
        ) {
            (None, _) => Ok(None),
            (Some(column), Some(origin)) => {
                Ok(Some(self.of_files(origin, self.stated(Some(column)))))
            }
            (Some(_), None) => Err(needs_files()),
        };
        // The key files of a protocol with subsets have the same columns, and its scorer applies
        // every condition to both.
        let has_same_columns = self
            .settings
            .is_some_and(|settings| settings.subset.is_some());
        let of_verifier = |condition: &Condition| {
            if picks_subsets(condition) {
                Some(Condition {
                    column: SUBSET.to_owned(),
                    ..condition.clone()
                })
            } else {
                has_same_columns.then(|| condition.clone())
            }
        };
        let of_own_file = own_or_shared(&options.asv_scores, set as usize)
            .cloned()
            .map(|scores| {
                let origin = match own_or_shared(&options.asv_keys, set as usize).cloned() {
                    Some(key) => Origin::Keyed { scores, key },
                    None => Origin::Trials(scores),
                };
                self.of_files(
                    origin,
                    ReadOptions {
                        conditions: options.conditions.iter().filter_map(of_verifier).collect(),
                        direction: Some(Direction::Similarity),
                        is_of_verifier: true,
                        ..ReadOptions::default()
                    },
                )
            });
        Ok([
            of_column(&options.cm_column)?,
            of_column(&options.asv_column)?.or(of_own_file),
        ])
    }

    fn origin(&self, input: usize, set: Set, source: &Source) -> Option<Origin> {
        let of_set = |files: &[Data<'static>]| own_or_shared(files, set as usize).cloned();
        match source.clone() {
            Source::OneClass(class, data) => return Some(Origin::OneClass(class, data)),
            Source::FilePerClass { genuine, impostor } => {
                return Some(Origin::Separate { genuine, impostor });
            }
            _ => {}
        }
        let (scores, rows) = (source.table()?, of_set(&self.options.row_labels));
        Some(
            if let Some(key) = own_or_shared(self.keys(set), input).cloned() {
                Origin::Keyed { scores, key }
            } else if rows.is_some() || self.options.diagonal.is_some() {
                Origin::Matrix {
                    scores,
                    rows,
                    columns: of_set(&self.options.column_labels),
                }
            } else {
                Origin::Trials(scores)
            },
        )
    }

    /// Lets the pipes among the inputs be read by every system that needs them. Each input comes
    /// with its number.
    pub fn keep_shared_pipes<'i>(
        &self,
        inputs: impl Iterator<Item = (usize, &'i Input<'i>)>,
    ) -> Result<()> {
        let (files, mut keys) = (self.files, foldhash::HashSet::default());
        let InputOptions {
            gallery,
            row_labels,
            column_labels,
            asv_scores,
            asv_keys,
            asv_column,
            cm_column,
            countermeasure,
            ..
        } = self.options;
        let is_read_again = self.systems_per_input() > 1
            || asv_column.is_some()
            || cm_column.is_some()
            || *countermeasure;
        for shared in [gallery, row_labels, column_labels, asv_scores, asv_keys]
            .into_iter()
            .flatten()
        {
            shared.keep_for_rereading(files)?;
        }
        for (number, input) in inputs {
            for origin in input
                .sets()
                .filter_map(|(set, source)| self.origin(number, set, source))
            {
                if is_read_again {
                    origin
                        .inputs()
                        .into_iter()
                        .try_for_each(|data| data.keep_for_rereading(files))?;
                } else if let Origin::Keyed { key, .. } = origin
                    && !keys.insert(key.name())
                {
                    key.keep_for_rereading(files)?;
                }
            }
        }
        Ok(())
    }
}

fn needs_files() -> Error {
    error!(
        ConflictingOptions,
        "options for reading files do not apply to scores in memory"
    )
}
