//! Judging a report against requirements and a baseline. An error here means that it cannot be
//! judged.

mod baseline;
pub(crate) mod check;
pub(crate) mod limit;
mod require;

pub use baseline::{Baseline, Tolerance};
pub use check::Check;
pub use limit::parse_scoped_key;
pub use require::Requirement;
