//! The files that a set of scores comes from.

use std::path::{Path, PathBuf};

use crate::input;
use crate::metrics::class::Class;

/// Where one set of one system comes from.
#[derive(Clone)]
pub enum Origin {
    /// A file, or a directory of part files.
    Trials(PathBuf),
    Keyed {
        scores: PathBuf,
        key: PathBuf,
    },
    Separate {
        genuine: PathBuf,
        impostor: PathBuf,
    },
    /// A matrix, perhaps with the files of its rows' and its columns' subjects.
    Matrix {
        scores: PathBuf,
        rows: Option<PathBuf>,
        columns: Option<PathBuf>,
    },
    OneClass(Class, PathBuf),
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Self::Trials(path)
            | Self::OneClass(_, path)
            | Self::Keyed { scores: path, .. }
            | Self::Matrix { scores: path, .. } => input::name_of(path),
            Self::Separate { genuine, impostor } => {
                format!("{} + {}", input::name_of(genuine), input::name_of(impostor))
            }
        }
    }

    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Trials(path) | Self::OneClass(_, path) | Self::Matrix { scores: path, .. } => {
                vec![path]
            }
            Self::Keyed { scores, key } => vec![scores, key],
            Self::Separate { genuine, impostor } => vec![genuine, impostor],
        }
    }
}
