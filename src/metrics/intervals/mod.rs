//! Confidence intervals, by the bootstrap and by the binomial distribution.

pub(crate) mod binomial;
pub(crate) mod bootstrap;
pub(crate) mod census;
mod comparison;
pub(crate) mod resample;
pub(crate) mod resampler;
pub(crate) mod units;
pub(crate) mod widening;
