//! Verification metrics that are more than one question to the sweep.

pub(crate) mod cllr;
pub(crate) mod cut_metrics;
pub(crate) mod differentials;
pub(crate) mod discard;
pub(crate) mod folds;
pub(crate) mod rounding;
