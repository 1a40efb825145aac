//! An error, with where it arose.

use std::error::Error as StdError;
use std::fmt;

use super::cause::Cause;

/// What every fallible function of the library gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an evaluation stopped, and where. It displays as a whole message.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    /// From the innermost outwards.
    context: Vec<Where>,
    /// What the system or another crate said.
    detail: Option<Box<dyn StdError + Send + Sync>>,
}

#[derive(Debug)]
enum Where {
    Place(String),
    Line(String, u64),
}

impl Error {
    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The name of the input and the line in it, from 1, if the error arose while that was read.
    pub fn line(&self) -> Option<(&str, u64)> {
        self.0.context.iter().find_map(|context| match context {
            Where::Line(file, line) => Some((file.as_str(), *line)),
            Where::Place(_) => None,
        })
    }

    /// The message, with `advice` after its cause.
    pub(crate) fn message(&self, advice: Option<&str>) -> String {
        let mut parts = Vec::new();
        for context in self.0.context.iter().rev() {
            parts.push(match context {
                Where::Place(text) => text.clone(),
                Where::Line(file, line) => format!("{file}:{line}"),
            });
        }
        parts.push(match advice {
            Some(advice) => format!("{}; {advice}", self.cause()),
            None => self.cause().to_string(),
        });
        parts.extend(self.0.detail.as_ref().map(ToString::to_string));
        parts.join(": ")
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

impl<C: Into<Cause>> From<C> for Error {
    #[cold]
    fn from(cause: C) -> Self {
        Self(Box::new(Details {
            cause: cause.into(),
            context: Vec::new(),
            detail: None,
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message(None))
    }
}

impl StdError for Error {}

/// Adding where an error arose.
pub trait Locate<T> {
    /// In which input, option or step of the work.
    fn at<P: ToString>(self, place: impl FnOnce() -> P) -> Result<T>;
}

impl<T, E: Into<Error>> Locate<T> for Result<T, E> {
    fn at<P: ToString>(self, place: impl FnOnce() -> P) -> Result<T> {
        self.map_err(|error| error.into().at(place()))
    }
}

/// Giving an absent value, or another crate's error, a cause of ours.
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

/// Returns this cause as an error.
macro_rules! bail {
    ($cause:expr $(,)?) => {
        return Err($cause.into())
    };
}

/// Returns the cause as an error, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $cause:expr $(,)?) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($cause.into());
        }
    }};
}

pub(crate) use {bail, ensure};
