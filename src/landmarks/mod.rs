//! Landmark fits: point errors, their distribution, and pictures of the fits.

pub mod figures;
pub mod markup;
pub mod measure;
pub mod metrics;
mod mistakes;
pub mod read;
