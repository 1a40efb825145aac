//! Collecting a set of trials into what the metrics need.

pub(crate) mod collector;
pub(crate) mod worst;
