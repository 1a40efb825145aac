//! Collecting a set of trials into what the metrics need.

pub(crate) mod collector;
mod cross_groups;
pub(crate) mod probes;
pub(crate) mod rows;
pub(crate) mod worst;
