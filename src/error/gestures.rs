//! What can be wrong with gestures and their embeddings.

use crate::text::{counted, quoted};

/// What is wrong with gestures and their embeddings.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum GestureError {
    #[error("it needs each embedding's subject")]
    NoSubjects,

    #[error("it is undefined, since all subjects have the same centroid")]
    SameCentroids,

    #[error("it is undefined, since no subject has two different embeddings")]
    NoSpread,

    #[error("it is undefined in one dimension")]
    OneDimension,

    #[error("it is undefined, since no subject has embeddings that point in different directions")]
    OneDirection,

    #[error("it is undefined, since there is only one subject")]
    OneSubject,

    #[error(
        "it is undefined, since a dot product of {cosine:.3} is no cosine; scale the \
         embeddings to length 1"
    )]
    NotUnitLength { cosine: f64 },

    #[error("every gesture has the same score, so there is no ranking to judge")]
    SameScores,

    #[error("the acceptance score overflows")]
    Overflow,

    #[error("{table} has no `score` column")]
    NoScores { table: String },

    #[error("{input} does not say which gesture each row is")]
    NoLabels { input: String },

    #[error("the label {} is not in the `gesture` column of {table}", quoted(.label))]
    UnknownLabel { label: String, table: String },

    #[error("{input} has no label for the gesture {} of {table}", quoted(.gesture))]
    GestureUnlabelled {
        input: String,
        gesture: String,
        table: String,
    },

    #[error("both `{first}` and `{second}` could be meant; rename one")]
    AmbiguousColumn { first: String, second: String },

    #[error("{input} needs a header with the columns `gesture` and `eer`, and perhaps `score`")]
    NoHeader { input: String },

    #[error("{} has {}, but the header has {width}", quoted(.row), counted(*.fields, "field"))]
    RowWidth {
        row: String,
        fields: u64,
        width: u64,
    },

    #[error("there are more gestures than the limit of {limit}")]
    TooManyGestures { limit: u64 },

    #[error("{} names no gesture", quoted(.row))]
    NoGestureName { row: String },

    #[error("the gesture {} comes again; keep one row", quoted(.gesture))]
    GestureRepeated { gesture: String },

    #[error("each gesture needs an id of its own, and finite numbers")]
    BadRows,

    #[error("{input} has {}, but a ranking needs at least two", counted(*.gestures, "gesture"))]
    TooFewGestures { input: String, gestures: u64 },

    #[error("every gesture has the same EER, so there is no ranking to agree with")]
    SameErrorRates,
}
