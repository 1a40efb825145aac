//! From regions in memory to matches and curves. Nothing here knows of files.

pub(crate) mod assignment;
pub(crate) mod breakdown;
pub(crate) mod curve;
pub(crate) mod dataset;
pub(crate) mod mask;
pub(crate) mod matching;
pub(crate) mod overlap;
pub(crate) mod region;
pub(crate) mod run;
