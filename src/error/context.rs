//! An error, with where it arose.

use std::error::Error as StdError;
use std::{fmt, io};

use super::{ErrorKind, Question};

/// Builds an error from a kind and a message in the syntax of `format!`.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns an error: one that is given, or one made as by `error!`.
macro_rules! bail {
    ($kind:ident, $text:literal $($arguments:tt)*) => {
        return Err($crate::error::error!($kind, $text $($arguments)*).into())
    };
    ($error:expr $(,)?) => {
        return Err($error.into())
    };
}

/// Does what `bail!` does, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::error::bail!($($error)+);
        }
    }};
}

pub(crate) use bail;
pub(crate) use ensure;
pub(crate) use error;

/// The result type of every fallible function in the library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an evaluation stopped, and where. It displays as a whole message.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    question: Option<Question>,
    /// Where the error arose, from the innermost place outwards.
    context: Vec<Where>,
    /// The underlying error, from the operating system or another crate.
    detail: Option<Box<dyn StdError + Send + Sync>>,
}

#[derive(Debug)]
enum Where {
    Place(String),
    Line(String, u64),
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            question: None,
            context: Vec::new(),
            detail: None,
        }))
    }

    pub(crate) fn damaged(format: &str) -> Self {
        error!(
            DamagedFile,
            "the {format} file is truncated or damaged; copy or make it again"
        )
    }

    /// What kind of thing is wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The question to put to the user, if a file could be read in several ways.
    pub fn question(&self) -> Option<&Question> {
        self.0.question.as_ref()
    }

    /// The name of the input and the line in it, from 1, if the error arose while that was read.
    pub fn line(&self) -> Option<(&str, u64)> {
        self.0.context.iter().find_map(|context| match context {
            Where::Line(file, line) => Some((file.as_str(), *line)),
            Where::Place(_) => None,
        })
    }

    /// Says in which input, option or step of the work the error is.
    pub(crate) fn at(mut self, place: impl ToString) -> Self {
        self.0.context.push(Where::Place(place.to_string()));
        self
    }

    pub(crate) fn at_line(mut self, file: impl ToString, line: u64) -> Self {
        self.0.context.push(Where::Line(file.to_string(), line));
        self
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error!(Io, "{error}")
    }
}

impl From<Question> for Error {
    fn from(question: Question) -> Self {
        let mut error = error!(Ambiguous, "{question}");
        error.0.question = Some(question);
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for context in self.0.context.iter().rev() {
            match context {
                Where::Place(text) => write!(f, "{text}: ")?,
                Where::Line(file, line) => write!(f, "{file}:{line}: ")?,
            }
        }
        f.write_str(&self.0.message)?;
        match &self.0.detail {
            Some(detail) => write!(f, ": {detail}"),
            None => Ok(()),
        }
    }
}

impl StdError for Error {}

/// Adding where an error arose.
pub trait Locate<T> {
    /// Adds the input, option or step of the work in which the error arose.
    fn at<P: ToString>(self, place: impl FnOnce() -> P) -> Result<T>;
}

impl<T, E: Into<Error>> Locate<T> for Result<T, E> {
    fn at<P: ToString>(self, place: impl FnOnce() -> P) -> Result<T> {
        self.map_err(|error| error.into().at(place()))
    }
}

/// Turning an absent value, or another crate's error, into our error.
pub trait OrFail<T> {
    fn or_fail<C: Into<Error>>(self, cause: impl FnOnce() -> C) -> Result<T>;
}

impl<T> OrFail<T> for Option<T> {
    #[inline]
    fn or_fail<C: Into<Error>>(self, cause: impl FnOnce() -> C) -> Result<T> {
        self.ok_or_else(|| cause().into())
    }
}

impl<T, E: StdError + Send + Sync + 'static> OrFail<T> for Result<T, E> {
    fn or_fail<C: Into<Error>>(self, cause: impl FnOnce() -> C) -> Result<T> {
        self.map_err(|detail| {
            let mut error: Error = cause().into();
            error.0.detail = Some(Box::new(detail));
            error
        })
    }
}
