//! Every reason for which an evaluation can stop.

use std::io;

use super::checks::CheckError;
use super::detections::DetectionError;
use super::features::FeatureError;
use super::formats::FormatError;
use super::gestures::GestureError;
use super::input::InputError;
use super::landmarks::LandmarkError;
use super::question::Question;
use super::score_files::ScoreFileError;
use super::scores::ScoreError;
use super::usage::UsageError;

/// Why an evaluation stopped, with the facts.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant holds a type with its own page")]
#[non_exhaustive]
pub enum Cause {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    Check(#[from] CheckError),
    #[error(transparent)]
    Scores(#[from] ScoreError),
    #[error(transparent)]
    ScoreFile(#[from] ScoreFileError),
    #[error(transparent)]
    Detections(#[from] DetectionError),
    #[error(transparent)]
    Landmarks(#[from] LandmarkError),
    #[error(transparent)]
    Features(#[from] FeatureError),
    #[error(transparent)]
    Gestures(#[from] GestureError),
    #[error(transparent)]
    Question(#[from] Question),
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The drawing crates failed.
    #[error("{0}")]
    Drawing(String),
}
