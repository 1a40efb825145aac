//! Collecting a set of trials into what the metrics need.

pub(crate) mod collector;
pub(crate) mod probes;
pub(crate) mod rows;
pub(crate) mod worst;
