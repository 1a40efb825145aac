//! Gesture biometrics: how well estimates of each gesture's quality agree with its true error rate.

pub mod embeddings;
pub mod figures;
pub mod measures;
pub mod metrics;
pub mod quantifiers;
pub mod table;
