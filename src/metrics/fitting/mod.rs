//! Models that are fitted to scores: calibration and fusion.

pub(crate) mod calibration;
pub(crate) mod fusion;
pub(crate) mod logistic;
