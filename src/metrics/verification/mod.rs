//! Verification metrics that are built on the sweep.

pub(crate) mod cllr;
pub(crate) mod cut_metrics;
pub(crate) mod differentials;
pub(crate) mod discard;
pub(crate) mod folds;
pub(crate) mod rounding;
