//! What can be wrong with measuring scores.

use std::path::PathBuf;

use crate::text::{counted, quoted};

/// What is wrong with measuring scores.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum ScoreError {
    #[error("differences are taken from the best after sorting; sort by the metric itself")]
    SortByDifference,

    #[error("--sort names {set}.{key}, which no experiment has")]
    SortKeyAbsent { set: String, key: String },

    #[error("infinite scores cannot be calibrated")]
    InfiniteForCalibration,

    #[error(
        "the genuine and impostor scores are separable, so no calibration fits them best; \
         calibrate on a larger or harder set"
    )]
    Separable,

    #[error("the calibration does not settle")]
    CalibrationUnsettled,

    #[error("the counts add up to more than the limit of 2^63")]
    CountsTooLarge,

    #[error("--group-by finds more than the limit of {limit} groups; is that column an id?")]
    TooManyGroups { limit: u64 },

    #[error(
        "the subject {} is not in {table}; add it, with - if it has no group",
        quoted(.subject)
    )]
    SubjectUnlisted { subject: String, table: String },

    #[error("a table of subjects needs each score's model and subject")]
    GroupsNeedIds,

    #[error("{result} has no probe without a mate, so it has no open-set error to draw")]
    NoOpenSet { result: String },

    #[error(
        "no threshold brings the upper bound of the FMR down to {target}; that takes at least \
         {needed}, and there are {impostors}"
    )]
    FmrBoundUnreachable {
        target: f64,
        needed: String,
        impostors: u64,
    },

    #[error("no threshold rejects the infinite impostor scores")]
    InfiniteImpostors,

    #[error("ranks need to know each score's probe")]
    RanksNeedProbes,

    #[error("ranks need a row for each comparison, so they cannot be had from counts")]
    RanksFromCounts,

    #[error("no trial has a group in the column `{column}`")]
    NoGroups { column: String },

    #[error("there are {}, but another column has another length", counted(*.scores, "score"))]
    ColumnLengths { scores: u64 },

    #[error("there are no {class} scores; error rates need both classes")]
    ClassAbsent { class: String },

    #[error("the scores do not fit in memory, and cannot be written to {directory}")]
    CannotSpill { directory: PathBuf },

    #[error("--epc needs evaluation scores as well as development scores")]
    EpcNeedsEval,

    #[error("--far-value and --far-upper belong to --criterion FAR")]
    FarWithOtherCriterion,

    #[error("--distance-for names {}, but the systems are {systems}", quoted(.system))]
    UnknownSystem { system: String, systems: String },

    #[error("cannot read back a temporary file")]
    CannotReadBack,
}
