//! Why an evaluation stopped. An [`Error`] is a kind, a sentence, and the place where it arose.

mod context;
mod doubt;
mod kind;
pub(crate) mod question;
mod row;

pub use context::{Error, Result};
pub(crate) use context::{Locate, OrFail, bail, ensure, error};
pub use doubt::Doubt;
pub use kind::ErrorKind;
pub use question::Question;
pub(crate) use row::RowError;
