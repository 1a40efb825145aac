//! From gestures and embeddings in memory to estimates, and their agreement with the truth.

pub(crate) mod embeddings;
pub(crate) mod gestures;
pub(crate) mod quantifiers;
pub(crate) mod ranking;
