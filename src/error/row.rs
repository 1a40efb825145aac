//! An error in one row of a batch, before the name of its input is known.

use crate::error::Error;
/// An error with the line that it arose on.
pub struct RowError {
    /// The line is 0 if the input has no lines.
    pub line: u64,
    pub error: Error,
}

/// Wraps an error that already says where it is. Errors in rows are reported before it.
impl From<Error> for RowError {
    fn from(error: Error) -> Self {
        Self {
            line: u64::MAX,
            error,
        }
    }
}

impl RowError {
    pub fn in_file(self, name: &str) -> Error {
        if self.line == u64::MAX || self.line == 0 {
            self.error
        } else {
            self.error.at_line(name, self.line)
        }
    }
}
