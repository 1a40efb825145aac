//! The files that a set of scores comes from.

use crate::input::data::Data;
use crate::metrics::class::Class;

/// Where one set of one system comes from.
#[derive(Clone)]
pub enum Origin {
    /// A file, or a directory of part files.
    Trials(Data<'static>),
    Keyed {
        scores: Data<'static>,
        key: Data<'static>,
    },
    Separate {
        genuine: Data<'static>,
        impostor: Data<'static>,
    },
    /// A matrix, perhaps with the files of its rows' and its columns' subjects.
    Matrix {
        scores: Data<'static>,
        rows: Option<Data<'static>>,
        columns: Option<Data<'static>>,
    },
    OneClass(Class, Data<'static>),
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Self::Trials(data)
            | Self::OneClass(_, data)
            | Self::Keyed { scores: data, .. }
            | Self::Matrix { scores: data, .. } => data.name(),
            Self::Separate { genuine, impostor } => {
                format!("{} + {}", genuine.name(), impostor.name())
            }
        }
    }

    pub fn inputs(&self) -> Vec<&Data<'static>> {
        match self {
            Self::Trials(data) | Self::OneClass(_, data) | Self::Matrix { scores: data, .. } => {
                vec![data]
            }
            Self::Keyed { scores, key } => vec![scores, key],
            Self::Separate { genuine, impostor } => vec![genuine, impostor],
        }
    }
}
