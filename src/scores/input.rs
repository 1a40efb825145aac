//! The scores that an evaluation is given.

use std::path::PathBuf;

use crate::input::data::Data;
use crate::metrics::class::Class;
use crate::report::Set;
use crate::trials::slices::TrialColumns;

/// One set of one system's scores. A score of NaN is a failure to acquire.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A score file in any layout, a directory of part files, or `-` for standard input.
    File(PathBuf),
    /// A table or an array, in a file or in memory. The options for reading apply to both.
    Data(Data<'static>),
    /// A file for each class, or an array in memory.
    FilePerClass {
        /// The file of the genuine scores.
        genuine: Data<'static>,
        /// The file of the impostor scores.
        impostor: Data<'static>,
    },
    /// The scores of one class, whose own rate is measured at a fixed threshold.
    OneClass(Class, Data<'static>),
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
    /// The table that holds the trials, if they are all in one.
    pub(crate) fn table(&self) -> Option<Data<'static>> {
        match self {
            Self::File(path) => Some(path.into()),
            Self::Data(data) => Some(data.clone()),
            _ => None,
        }
    }

    pub(crate) fn inputs(&self) -> Vec<Data<'static>> {
        match self {
            Self::OneClass(_, data) => vec![data.clone()],
            Self::FilePerClass { genuine, impostor } => vec![genuine.clone(), impostor.clone()],
            _ => Vec::from_iter(self.table()),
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
    /// The evaluation scores, which are measured at that threshold. Alone, they set their own.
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

    /// The first of its tables of trials, if it has one.
    pub(crate) fn example(&self) -> Option<Data<'static>> {
        self.sets().find_map(|(_, source)| source.table())
    }

    pub(crate) fn sets(&self) -> impl Iterator<Item = (Set, &Source<'a>)> {
        let sets = Set::BOTH.into_iter().zip([&self.dev, &self.eval]);
        sets.filter_map(|(set, source)| Some((set, source.as_ref()?)))
    }
}
