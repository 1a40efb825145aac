//! What can be wrong with files and tables.

use std::path::PathBuf;

use crate::text::{counted, quoted};

/// What is wrong with files and tables.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum InputError {
    #[error("the line is longer than the limit of 1 MiB; is this a text file with a row per line?")]
    LineTooLong,

    #[error(
        "{option} asks for {}, but the rows from line {first_line} have {width}",
        counted(*.asked, "column")
    )]
    ColumnCount {
        option: String,
        asked: u64,
        first_line: u64,
        width: u64,
    },

    #[error("`{word}` is given to two columns")]
    RoleRepeated { word: String },

    #[error("give every column by position (label,-,score) or every one by name (score=llr)")]
    MixedColumnForms,

    #[error("standard input (`-`) is named twice, but can be read only once")]
    StdinTwice,

    #[error("cannot open {name}")]
    CannotOpen { name: String },

    #[error("{name} is a directory")]
    IsDirectory { name: String },

    #[error("cannot make a temporary file")]
    NoTemporaryFile,

    #[error("cannot copy {pipe} to a temporary file")]
    CannotCopy { pipe: String },

    #[error("write it like split=test or split!=train; values cannot be compared by size")]
    BadCondition,

    #[error("{} seems to sum up the other rows; remove it, or give it another name", quoted(.name))]
    TotalRow { name: String },

    #[error("{name} has {found}, but {vectors} has {needed}; give one for each, in the same order")]
    LabelCount {
        name: String,
        found: String,
        vectors: String,
        needed: String,
    },

    #[error("{} lacks its label, or has more fields than the other rows", quoted(.row))]
    BadLabelRow { row: String },

    #[error("{} is listed again with another label", quoted(.name))]
    LabelRepeated { name: String },

    #[error("{} has no label in {labels}", quoted(.name))]
    Unlabelled { name: String, labels: String },

    #[error("{value:e} is past the limit of 1e60 for {what}")]
    NumberTooLarge { value: f64, what: String },

    #[error("{value} is not finite, as {what} must be")]
    NotFiniteValue { value: f64, what: String },

    #[error("{array} has the shape {shape:?}, but a row for each sample is needed")]
    NotRows { array: String, shape: Vec<usize> },

    #[error("{input} has no rows of numbers")]
    NoNumbers { input: String },

    #[error(
        "the row of {} has {}, but the other rows have {width}{advice}",
        quoted(.first_field),
        counted(*.fields, "field")
    )]
    RowWidth {
        first_field: String,
        fields: u64,
        width: u64,
        advice: String,
    },

    #[error("{} is not finite, as {what} must be", quoted(.field))]
    NotFinite { field: String, what: String },

    #[error("{complaint}")]
    NotANumber { complaint: String },

    #[error("cannot list {directory}")]
    CannotList { directory: PathBuf },

    #[error("{} could mean several images; write its extension", quoted(.image))]
    AmbiguousImage { image: String },

    #[error("{directory} is not a directory of images")]
    NotAPhotoDirectory { directory: PathBuf },

    #[error(
        "the image {} is outside {directory}; name images by their path within it",
        quoted(.image)
    )]
    ImageOutside { image: String, directory: PathBuf },

    #[error("{directory} has no image {}", quoted(.image))]
    NoPhoto { directory: PathBuf, image: String },

    #[error("cannot read the size of {photo}; is it a whole image?")]
    NoPhotoSize { photo: PathBuf },

    #[error("{file} has no column {} for {option}; {columns}", quoted(.column))]
    NoColumn {
        file: String,
        column: String,
        option: String,
        columns: String,
    },

    #[error("{name} holds _temporary, so the job that writes it has not finished")]
    PartsUnfinished { name: String },

    #[error("{name} has no rows")]
    NoRows { name: String },

    #[error("{name} is empty, or holds only comments (lines that start with #)")]
    Empty { name: String },

    #[error(
        "{} could be a comment or a row; put a space after the # of a comment, or quotes \
         around an id",
        quoted(.row)
    )]
    CommentOrRow { row: String },

    #[error(
        "{name} is not text (it holds NUL bytes), nor Parquet, .npy, .npz or .mat of version 5; if it is UTF-16 or UTF-32, save it as UTF-8"
    )]
    NotText { name: String },

    #[error("the line holds NUL bytes; the file is damaged or is not text")]
    NulInLine,

    #[error("a quote opens here but does not close; a field cannot hold a line break")]
    OpenQuote,

    #[error("{feature} needs more memory than the limit of {limit_mib} MiB")]
    OutOfMemory { feature: String, limit_mib: u64 },
}
