//! Arrays that come from a file or from memory.

use std::path::PathBuf;

use crate::error::Result;
use crate::input::arrays::Array;
use crate::input::bytes::files::Files;
use crate::input::bytes::paths::name_of;
use crate::input::opened::Opened;

/// Vectors, shapes or labels.
#[derive(Clone, Debug)]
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
}

impl Data<'_> {
    /// What messages call the data.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => name_of(path),
            Self::Rows { .. } => "rows".to_owned(),
            Self::Labels(_) => "labels".to_owned(),
        }
    }

    /// The name of the system that gave the data, unless the options give another.
    pub(crate) fn system_name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            _ => self.name(),
        }
    }

    pub(crate) fn open(&self, files: &Files) -> Result<Opened> {
        let array = match *self {
            Self::File(ref path) => return Opened::open(files, path),
            Self::Rows { values, width } => {
                Array::of_numbers(self.name(), values, width, files.memory())?
            }
            Self::Labels(labels) => Array::of_texts(self.name(), labels, files.memory())?,
        };
        Ok(Opened::Array(array))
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
