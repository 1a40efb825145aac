//! What can be wrong with score files and keys.

use std::path::PathBuf;

use crate::text::{counted, quoted};

/// What is wrong with score files and keys.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum ScoreFileError {
    #[error(
        "{file} holds {}, but the key {key_name} lists {}; without ids in both, they are \
         paired by position",
        counted(*.scores, "score"),
        counted(*.trials, "trial")
    )]
    KeyLength {
        file: String,
        scores: u64,
        key_name: String,
        trials: u64,
    },

    #[error("not every field is a score")]
    NotAllScores,

    #[error("the label {} is none of {values}", quoted(.label))]
    UndeclaredLabel { label: String, values: String },

    #[error("--id-pattern finds no subject in {}", quoted(.id))]
    NoSubjectInId { id: String },

    #[error("{} has {found}, not the {width} of {layout}; {advice}", quoted(.row))]
    RowWidth {
        row: String,
        found: String,
        width: u64,
        layout: String,
        advice: String,
    },

    #[error("{complaint}, or nan for a failure to acquire")]
    NotAScore { complaint: String },

    #[error("{} is not a count; write a whole number below 2^63", quoted(.field))]
    NotACount { field: String },

    #[error("{} is not a label such as 1 and 0, or target and nontarget", quoted(.label))]
    UnknownLabel { label: String },

    #[error(
        "the row lacks its model or its subject; fill that in, or start the row with # if it \
         is a remark"
    )]
    IdLacking,

    #[error("both {first} and {second} could be meant")]
    SeveralScoreFiles { first: PathBuf, second: PathBuf },

    #[error("{eval} has no development scores beside it to set the threshold")]
    EvalWithoutDev { eval: PathBuf },

    #[error("{path} is not a directory")]
    NotADirectory { path: PathBuf },

    #[error("cannot search everywhere: {error}")]
    CannotSearch { error: String },

    #[error(
        "found no file named {dev_name} or {eval_name} (perhaps ending in {endings}) under \
         {directories}"
    )]
    NoExperiments {
        dev_name: String,
        eval_name: String,
        endings: String,
        directories: String,
    },

    #[error("a key lists each trial, so its scores cannot have counts")]
    CountsWithKey,

    #[error("with --mates-only, the scores need the ids that {key} has")]
    MatesNeedIds { key: String },

    #[error(
        "{scores} holds labels and {key} holds scores, so the scores and the key seem to be \
         swapped"
    )]
    KeySwapped { scores: String, key: String },

    #[error("write it like genuine=1,impostor=2 or genuine=1,impostor=2,attack=0")]
    BadClasses,

    #[error("`{value}` is given to two classes")]
    LabelRepeated { value: String },

    #[error("--parser asks for {needed} columns, but the rows have {found}")]
    ParserWidth { needed: u64, found: u64 },

    #[error(
        "{scores} does not match the key {key}:\n  \
         {faults}\n\
         If they were joined by the wrong ids, name those as model and probe in --columns \
         and --key-columns."
    )]
    KeyMismatch {
        scores: String,
        key: String,
        faults: String,
    },

    #[error("{} is not one count", quoted(.row))]
    NotOneCount { row: String },

    #[error("every {kind} comparison failed (nan), so there are no error rates")]
    AllFailed { kind: String },

    #[error("{name} has no {kind} scores{among}; error rates need both classes")]
    ClassAbsentInFile {
        name: String,
        kind: String,
        among: String,
    },

    #[error(
        "every score is the label that the key {key} gives it; is this the key, and not a \
         system's scores?"
    )]
    KeyAsScores { key: String },

    #[error("--id-pattern needs two columns of ids that it matches")]
    PatternNeedsIds,

    #[error("{name} is a directory with no part files (part* or data_*)")]
    NoParts { name: String },

    #[error("{name} is one list of numbers, which does not say which scores are genuine")]
    ScoresAlone { name: String },

    #[error("{name} seems to be a matrix of scores, but names no subjects")]
    MatrixUnlabelled { name: String },

    #[error("{name} is a matrix, which takes no key; flatten it and the key with numpy.ravel")]
    MatrixWithKey { name: String },

    #[error(
        "{name} has {rows} rows and {columns} columns, which are not the same samples, so the \
         columns need labels too"
    )]
    MatrixNotSquare {
        name: String,
        rows: u64,
        columns: u64,
    },

    #[error("a matrix of scores has no columns to filter, group or take labels from")]
    MatrixHasNoColumns,

    #[error(
        "one side of the diagonal holds only one value; mirror the other side, as \
         numpy.triu(m) + numpy.triu(m, 1).T does with the upper one"
    )]
    MatrixHalfEmpty,

    #[error(
        "the matrix compares samples with themselves, which proves nothing, and no two others have \
         one subject"
    )]
    MatrixOfSelfPairs,

    #[error("labels of rows are for a matrix in a file, without a key")]
    LabelsNeedMatrix,

    #[error(
        "the pattern matches no experiment{}",
        .example.as_ref().map_or(String::new(), |name| format!("; it must match the whole of a path such as {name}"))
    )]
    PatternMatchesNothing { example: Option<String> },

    #[error("{first} and {second} are one system on one data set by the pattern")]
    SamePlace { first: String, second: String },

    #[error("{} is not `name i j` or `name i name j`, as LFW's pairs are", quoted(.row))]
    NotAnLfwPair { row: String },

    #[error("its first line declares {declared} pairs, but it has {found}")]
    LfwPairCount { declared: u64, found: u64 },

    #[error("{file} needs a column of the samples' names, and one of numbers for each quality")]
    NoQualities { file: String },

    #[error("the sample {} is listed again", quoted(.sample))]
    SampleRepeated { sample: String },

    #[error("every part file in {name} is empty")]
    PartsEmpty { name: String },

    #[error("the part files in {name} differ: some are {ours} and some {theirs}")]
    PartsDiffer {
        name: String,
        ours: String,
        theirs: String,
    },

    #[error(
        "--{set}-keys names {} for {}; give one for all, or one for each",
        counted(*.keys, "key"),
        counted(*.files, &format!("{set} score file"))
    )]
    KeyCount { set: String, keys: u64, files: u64 },

    #[error("options for reading files do not apply to scores in memory")]
    OptionsNeedFiles,

    #[error("each class has a file of its own, so there is nothing for a key to label")]
    KeyForClasses,

    #[error("{name} has no header with a column of subjects and the column `{group_column}`")]
    NoSubjectHeader { name: String, group_column: String },

    #[error(
        "{} has {}, but the header has {width}; write - for no group",
        quoted(.row),
        counted(*.fields, "field")
    )]
    SubjectRowWidth {
        row: String,
        fields: u64,
        width: u64,
    },

    #[error("{} is listed again with another group", quoted(.subject))]
    SubjectRepeated { subject: String },

    #[error("{file} has no column of subjects")]
    NoSubjectColumn { file: String },

    #[error("{} could mean several ids of the key; write its extension", quoted(.id))]
    AmbiguousId { id: String },

    #[error("a key lists each trial, so it cannot have counts")]
    CountsInKey,

    #[error("{key} must have two columns that name the samples of each trial")]
    KeyNamesNoPairs { key: String },

    #[error("a key can be joined with at most 2^30 rows; label the scores before evaluating them")]
    KeyTooLong,

    #[error("{file} has no column {} to group by; {columns}", quoted(.column))]
    NoGroupColumn {
        file: String,
        column: String,
        columns: String,
    },
}
