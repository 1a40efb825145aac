//! The kinds of error that a program can tell apart.

/// What kind of thing is wrong. The error's message has the particulars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system could not read or write something.
    Io,
    /// A file, an array or a figure that should exist does not.
    NotFound,
    /// An option has a value that it cannot take.
    InvalidOption,
    /// An option cannot be used with another one, or with this input.
    ConflictingOptions,
    /// An option or a metric needs an option that was not given.
    MissingOption,
    /// A file is in a format that is not read.
    UnsupportedFormat,
    /// A file is truncated or corrupt.
    DamagedFile,
    /// An input has no data.
    EmptyInput,
    /// A row does not have the fields that its table has.
    MalformedRow,
    /// A field holds a value that its column cannot take.
    InvalidValue,
    /// A table lacks a column that is needed.
    MissingColumn,
    /// An input could mean several things. [`Error::question`](super::Error::question) may list the
    /// options that would resolve it.
    Ambiguous,
    /// An id in one input has no partner in another.
    UnmatchedId,
    /// An id occurs twice with different data.
    DuplicateId,
    /// Lengths or shapes that must agree do not.
    ShapeMismatch,
    /// The data lack something that a metric needs, such as a class.
    InsufficientData,
    /// A fit or a formula has no finite answer on these data.
    Degenerate,
    /// The input can be read, but cannot be what was meant.
    Implausible,
    /// The input is past one of the limits that the manual states.
    LimitExceeded,
    /// The work needs more memory than its limit allows.
    OutOfMemory,
    /// A baseline cannot be compared with this run.
    InvalidBaseline,
    /// A requirement can neither pass nor fail.
    CannotJudge,
    /// A figure could not be drawn.
    Drawing,
    /// The evaluation was cancelled through a [`Stop`](crate::Stop).
    Stopped,
}
