//! From trials in memory to results. Nothing here knows of files.

pub(crate) mod aligned;
pub(crate) mod groups;
pub(crate) mod replay;
