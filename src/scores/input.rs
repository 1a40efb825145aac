//! The scores that an evaluation is given.

use std::path::{Path, PathBuf};

use crate::metrics::class::Class;
use crate::report::Set;
use crate::trials::slices::TrialColumns;

/// One set of one system's scores. A score of NaN is a failure to acquire.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A score file in any layout, a directory of part files, or `-` for standard input.
    File(PathBuf),
    /// A file for each class.
    FilePerClass {
        /// The file of the genuine scores.
        genuine: PathBuf,
        /// The file of the impostor scores.
        impostor: PathBuf,
    },
    /// A file of one class, whose own rate is measured at a fixed threshold.
    FileOfClass(Class, PathBuf),
    /// A slice for each class.
    Scores {
        /// The genuine scores.
        genuine: &'a [f64],
        /// The impostor scores.
        impostor: &'a [f64],
    },
    /// Trials with their ids, which ranks, groups and intervals over subjects need.
    Trials(TrialColumns<'a>),
}

impl Source<'_> {
    pub(crate) fn paths(&self) -> Vec<&Path> {
        match self {
            Self::File(path) | Self::FileOfClass(_, path) => vec![path],
            Self::FilePerClass { genuine, impostor } => vec![genuine, impostor],
            Self::Scores { .. } | Self::Trials(_) => Vec::new(),
        }
    }
}

/// The scores of one system.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// What the report calls the system.
    pub name: String,
    /// The development scores, which set the threshold.
    pub dev: Option<Source<'a>>,
    /// The evaluation scores, to which that threshold is carried. Alone, they set their own.
    pub eval: Option<Source<'a>>,
}

impl<'a> Input<'a> {
    /// A system with one set of scores.
    pub fn new(name: impl Into<String>, dev: Source<'a>) -> Self {
        Self {
            name: name.into(),
            dev: Some(dev),
            eval: None,
        }
    }

    /// The first of its score files, if it has one.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.sets().find_map(|(_, source)| match source {
            Source::File(path) => Some(path.as_path()),
            _ => None,
        })
    }

    pub(crate) fn sets(&self) -> impl Iterator<Item = (Set, &Source<'a>)> {
        let sets = Set::BOTH.into_iter().zip([&self.dev, &self.eval]);
        sets.filter_map(|(set, source)| Some((set, source.as_ref()?)))
    }
}
