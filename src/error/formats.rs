//! What can be wrong with files that are not rows of text.

use crate::text::{counted, quoted};

/// What is wrong with an array, an archive, a Parquet file or JSON Lines.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum FormatError {
    #[error("this is {format}, and is not read; {conversion}")]
    Foreign {
        format: &'static str,
        conversion: &'static str,
    },

    #[error("the {format} file is truncated or damaged; copy or make it again")]
    Damaged { format: &'static str },

    #[error("{} is not `key path:offset`; a command in its place is not run, so write an archive with it first", quoted(.row))]
    BadScpRow { row: String },

    #[error("{} is not one plain vector; pool frames into a vector for each utterance, and save it uncompressed", quoted(.key))]
    NoKaldiVector { key: String },

    #[error("the vector {} has {found}, but those before it have {expected}", quoted(.key))]
    VectorsDiffer {
        key: String,
        found: String,
        expected: String,
    },

    #[error("the zip archive holds no file")]
    EmptyZip,

    #[error(
        "the zip archive holds several files ({files}); pipe in the one you want with `unzip -p`"
    )]
    SeveralInZip { files: String },

    #[error(
        "{} in the zip archive is encrypted, or packed by another method than deflate; pipe it in \
         with `unzip -p`",
        quoted(.member)
    )]
    ZipMethod { member: String },

    #[error("this is not an .npz or .mat file, so it has no array named {}", quoted(.array))]
    NoNamedArrays { array: String },

    #[error("it holds no array")]
    NoArrays,

    #[error("it holds the arrays {arrays}; name one, as in {name}:{first}")]
    SeveralArrays {
        arrays: String,
        name: String,
        first: String,
    },

    #[error(
        "its arrays {arrays} are not the columns of one table; name the one to read as {name}:NAME, \
         or several as {name}:NAME,NAME"
    )]
    NotColumns { arrays: String, name: String },

    #[error("it has no array named {}, only {arrays}", quoted(.array))]
    NoSuchArray { array: String, arrays: String },

    #[error("the array's header is truncated or damaged")]
    DamagedArrayHeader,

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

    #[error("a row of {columns} values is past the limit of {limit}; is the array transposed?")]
    TooManyColumns { columns: u64, limit: u64 },

    #[error(
        "the array holds pickled Python objects, which are never loaded; save it with \
         astype(float) or astype(str)"
    )]
    PickledArray,

    #[error("arrays of type {} are not supported; save it with astype(float)", quoted(.dtype))]
    UnsupportedType { dtype: String },

    #[error(
        "the array has named fields; convert it with \
         pandas.DataFrame(numpy.load(FILE)).to_parquet('out.parquet')"
    )]
    StructuredArray,

    #[error("the variable is {kind}, which is not read; {conversion}")]
    ForeignVariable {
        kind: &'static str,
        conversion: &'static str,
    },

    #[error(
        "the Parquet file is compressed with {codec}, which is not read; convert it with \
         pandas.read_parquet(FILE).to_parquet('out.parquet')"
    )]
    ParquetCodec { codec: &'static str },

    #[error("its columns are not those of {first}; the parts must be of one table")]
    PartsDiffer { first: String },

    #[error(
        "the list {} has {} here, but {expected} in the first rows",
        quoted(.column),
        counted(*.found, "value")
    )]
    ListLength {
        column: String,
        found: u64,
        expected: u64,
    },

    #[error("the line is not one JSON object")]
    NotJsonObject,

    #[error("{} is nested more than {limit} deep", quoted(.key))]
    JsonTooDeep { key: String, limit: u64 },

    #[error("the lines have too few keys in common to make a table")]
    JsonKeysDiffer,

    #[error("{} occurs twice in the line", quoted(.key))]
    JsonKeyRepeated { key: String },

    #[error(
        "{} is not in the first 256 KiB, which settle the columns; give it in the first line too, \
         if only as null",
        quoted(.key)
    )]
    LateJsonKey { key: String },
}
