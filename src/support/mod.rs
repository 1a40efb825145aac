//! Small tools that know nothing of biometrics.

pub(crate) mod amount;
pub(crate) mod buffer;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod parallel;
pub(crate) mod statistics;
pub(crate) mod stop;
pub(crate) mod sums;
pub(crate) mod text;
