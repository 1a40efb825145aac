//! Gesture biometrics: how well estimates of each gesture's quality agree with its true error rate.

pub mod figures;
pub(crate) mod measure;
pub mod metrics;
pub(crate) mod read;
