//! Landmark fits: point errors, their distribution, and pictures of the fits.

pub mod figures;
pub mod measure;
pub mod metrics;
pub mod read;
