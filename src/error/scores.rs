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
    #[error("{key} needs attacks, but no row is one")]
    NoAttacks { key: String },

    #[error("{key} needs impostors beside the attacks, but no row is one")]
    NoImpostors { key: String },

    #[error("there are more than {limit} types of attack; is that column an id?")]
    TooManyAttackTypes { limit: u64 },

    #[error("a verifier's scores need all three classes: genuine, impostor and attack")]
    VerifierClasses,

    #[error(
        "a part of the tandem has no score for {failed} of its trials; write -inf for a trial that it rejects unscored"
    )]
    TandemFailures { failed: u64 },

    #[error("{key} needs {option}")]
    MetricNeeds { key: String, option: &'static str },

    #[error("{feature} need a row for each trial, and cannot come from counts")]
    TrialsAreCounts { feature: &'static str },

    #[error("there must be from 2 to {limit} folds, not {folds}")]
    FoldCount { folds: u64, limit: u64 },

    #[error("a fold has no scores")]
    EmptyFold,

    #[error("the trial on line {line} has no fold")]
    NoFold { line: u64 },

    #[error("qualities need the names of both samples of each genuine trial")]
    QualityNeedsIds,

    #[error("the sample {} has no quality in {file}", quoted(.sample))]
    NoQuality { sample: String, file: String },

    #[error("{option} needs from 2 to {limit} systems, all with the same sets")]
    JoinNeedsSystems { option: &'static str, limit: u64 },

    #[error("{system} lacks the trial {trial} of {owner}")]
    TrialLacking {
        system: String,
        owner: String,
        trial: String,
    },

    #[error(
        "{} has {} trials and {} has {}, and without ids they can be joined only by position",
        .systems[0], .counts[0], .systems[1], .counts[1]
    )]
    TrialCountsDiffer {
        systems: [String; 2],
        counts: [u64; 2],
    },

    #[error(
        "{system} has the trial {trial} twice with different scores; list every system's trials in one order"
    )]
    TrialAmbiguous { system: String, trial: String },

    #[error("{} and {} give different classes to the trial {trial}", .systems[0], .systems[1])]
    ClassesDiffer { systems: [String; 2], trial: String },

    #[error("the scores of {system} are all equal, or not all finite, so they cannot be fused")]
    CannotStandardise { system: String },

    #[error(
        "together the systems make no error on the development set, so no weights are the best"
    )]
    FusionSeparable,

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
