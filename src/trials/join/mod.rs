//! Joining two sets of trials: scores with their key file, or one system with another.

pub(crate) mod mismatches;
pub(crate) mod partitioned;
