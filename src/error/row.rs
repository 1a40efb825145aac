//! An error in one row of a batch, before the name of its input is known.

use crate::error::Error;
/// An error in one of some rows.
pub struct RowError {
    /// The line is 0 if the input has no lines.
    pub line: u64,
    pub error: Error,
}

/// For an error that already says where it is. Any in a row is reported before it.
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
