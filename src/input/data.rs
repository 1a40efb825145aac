//! An input, whether it is in a file or in the caller's memory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::arrays::in_memory::Arrays;
use super::arrays::{Array, NamedArrays};
use super::bytes::files::Files;
use super::bytes::paths::name_of;
use super::opened::Opened;
use super::tables::table::Table;
use crate::error::{Result, ensure};
use crate::support::text::counted;

/// A table, vectors, shapes or labels. A path converts into one with `into`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data<'a> {
    /// A file, in any form that the command line reads.
    File(PathBuf),
    /// Rows of numbers, one after the other.
    Rows {
        /// The numbers of the first row, then those of the second, and so on.
        values: &'a [f64],
        /// How many numbers a row has.
        width: usize,
    },
    /// A label for each row.
    Labels(&'a [&'a str]),
    /// An array of any type, or the columns of a table. They are read without a copy.
    Arrays(Arrays),
}

impl<P: Into<OsString>> From<P> for Data<'_> {
    fn from(path: P) -> Self {
        Self::File(path.into().into())
    }
}

impl Data<'_> {
    /// None if the data are in memory.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// What messages call the data.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => name_of(path),
            Self::Rows { .. } => "rows".to_owned(),
            Self::Labels(_) => "labels".to_owned(),
            Self::Arrays(arrays) => arrays.name.clone(),
        }
    }

    /// The name of the system that gave the data, unless the options give another.
    pub(crate) fn system_name(&self) -> String {
        self.path()
            .map_or_else(|| self.name(), |path| path.display().to_string())
    }

    /// Fails if `count` scores or fits are NaN, unless the data may have failures.
    pub(crate) fn check_nan(&self, count: u64, noun: &str) -> Result<()> {
        let Self::Arrays(arrays) = self else {
            return Ok(());
        };
        ensure!(
            count == 0 || arrays.nan_is_failure,
            InvalidValue,
            "{} has NaN for {}, and leaving those out would flatter the system; if they are \
             failures to acquire, add nan=\"failure\"",
            arrays.name,
            counted(count as usize, noun)
        );
        Ok(())
    }

    /// Lets the data be opened several times, even if they come through a pipe.
    pub(crate) fn keep_for_rereading(&self, files: &Files) -> Result<()> {
        self.path()
            .map_or(Ok(()), |path| files.keep_for_rereading(path))
    }

    pub(crate) fn open(&self, files: &Files) -> Result<Opened> {
        let memory = files.memory();
        match self {
            Self::File(path) => Opened::open(files, path),
            Self::Rows { values, width } => {
                Array::of_numbers(self.name(), values, *width, memory).map(Opened::Array)
            }
            Self::Labels(labels) => Array::of_texts(self.name(), labels, memory).map(Opened::Array),
            Self::Arrays(arrays) => {
                let named = NamedArrays::of_memory(arrays, files);
                if arrays.is_table() {
                    Ok(Opened::Arrays(named).into_table(files, &|_| false)?.into())
                } else {
                    named.into_array().map(Opened::Array)
                }
            }
        }
    }
}

impl Table {
    pub fn open(files: &Files, data: &Data) -> Result<Self> {
        Self::open_maybe_empty(files, data)?.unless_empty()
    }

    /// Opens an input that may validly have no rows, such as that of a detector that found nothing.
    pub fn open_maybe_empty(files: &Files, data: &Data) -> Result<Self> {
        data.open(files)?.into_table_maybe_empty(files, &|_| false)
    }
}

/// Vectors with a label each: an identity, or a gesture.
#[derive(Clone, Debug)]
pub struct LabelledVectors<'a> {
    /// A row for each sample.
    pub vectors: Data<'a>,
    /// The label of each row. Without these, the labels are in the file of the vectors.
    pub labels: Option<Data<'a>>,
}
