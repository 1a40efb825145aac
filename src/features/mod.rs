//! Matching feature vectors.

pub(crate) mod exports;
pub(crate) mod measure;
pub(crate) mod read;
