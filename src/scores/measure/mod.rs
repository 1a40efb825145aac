//! From trials in memory to results. Nothing here knows of files.

pub(crate) mod calibration;
pub(crate) mod classes;
pub(crate) mod cllr;
pub(crate) mod collector;
pub(crate) mod curves;
pub(crate) mod differentials;
pub(crate) mod findings;
pub(crate) mod groups;
pub(crate) mod identification;
pub(crate) mod intervals;
pub(crate) mod plan;
pub(crate) mod plots;
pub(crate) mod ranks;
pub(crate) mod resample;
pub(crate) mod rounding;
pub(crate) mod sweep;
pub(crate) mod system;
pub(crate) mod trial;
pub(crate) mod trial_table;
pub(crate) mod units;
pub(crate) mod verification;
pub(crate) mod worst;
