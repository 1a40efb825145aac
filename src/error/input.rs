//! What can be wrong with files, tables and arrays.

use std::path::PathBuf;

use crate::text::{counted, quoted};

/// What is wrong with files, tables and arrays.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum InputError {
    #[error("{name} is not an .npz file, so it has no array named {}", quoted(.array))]
    NotNpz { name: String, array: String },

    #[error("the .npz is truncated or damaged")]
    DamagedNpz,

    #[error("this zip archive or workbook holds no NumPy array; unpack it, or save it as CSV")]
    NoArrayInZip,

    #[error("it holds the arrays {arrays}; name one, as in {name}:{first}")]
    SeveralArrays {
        arrays: String,
        name: String,
        first: String,
    },

    #[error("it has no array named {}, only {arrays}", quoted(.array))]
    NoSuchArray { array: String, arrays: String },

    #[error("the array's header is truncated or damaged")]
    DamagedArrayHeader,

    #[error("the array's header has no valid shape")]
    NoShape,

    #[error("the array's header gives an impossible shape")]
    ImpossibleShape,

    #[error("the array is empty; its shape is {shape:?}")]
    EmptyArray { shape: Vec<usize> },

    #[error("the array is truncated: its shape {shape:?} needs {length} bytes, but it has {held}")]
    TruncatedArray {
        shape: Vec<usize>,
        length: u64,
        held: u64,
    },

    #[error("more data follows the array; save one array per .npy file")]
    DataAfterArray,

    #[error("{count} numbers do not make rows of {width}")]
    RaggedRows { count: u64, width: u64 },

    #[error("{array} holds text, but numbers are needed here")]
    TextForNumbers { array: String },

    #[error("{array} has the shape {shape:?}, but a list of {of_what} has one dimension")]
    NotAList {
        array: String,
        shape: Vec<usize>,
        of_what: String,
    },

    #[error("it does not start as an .npy does")]
    NotNpy,

    #[error("it claims to be {length} bytes long")]
    HeaderTooLong { length: u64 },

    #[error(
        "the array holds pickled Python objects, which are never loaded; save it with \
         astype(float) or astype(str)"
    )]
    PickledArray,

    #[error("arrays of type {} are not supported; save it with astype(float)", quoted(.dtype))]
    UnsupportedType { dtype: String },

    #[error("the array has named fields or an unknown type; save a plain array of numbers or text")]
    StructuredArray,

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

    #[error("write it like split=test")]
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

    #[error("{name} is a zip archive or a workbook; unpack it, or save it as CSV")]
    IsZip { name: String },

    #[error(
        "{name} is a NumPy array, but text is needed here (an array of scores needs \
         --dev-keys)"
    )]
    IsArray { name: String },

    #[error("{name} is empty, or holds only comments (lines that start with #)")]
    Empty { name: String },

    #[error(
        "{} could be a comment or a row; put a space after the # of a comment, or quotes \
         around an id",
        quoted(.row)
    )]
    CommentOrRow { row: String },

    #[error("{name} is not text (it holds NUL bytes); if it is UTF-16 or UTF-32, save it as UTF-8")]
    NotText { name: String },

    #[error("the line holds NUL bytes; the file is damaged or is not text")]
    NulInLine,

    #[error("a quote opens here but does not close; a field cannot hold a line break")]
    OpenQuote,

    #[error("{feature} needs more memory than the limit of {limit_mib} MiB")]
    OutOfMemory { feature: String, limit_mib: u64 },
}
