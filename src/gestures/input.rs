//! What an evaluation of gestures is given.

use std::path::PathBuf;

use super::measure::gestures::Gesture;
use crate::input::{Data, LabelledVectors};

/// The gestures, with their true error rates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A table with the columns `gesture` and `eer`, and perhaps `score` and `name`.
    File(PathBuf),
    /// Such a table, in a file or in memory.
    Data(Data<'static>),
    /// The rows of such a table.
    Rows(&'a [Gesture]),
}

/// Gestures, and perhaps their embeddings.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// The ground truth, and perhaps the scores.
    pub gestures: Source<'a>,
    /// The embeddings, each labelled with its gesture.
    pub embeddings: Option<LabelledVectors<'a>>,
    /// The subject of each embedding.
    pub subjects: Option<Data<'a>>,
}
