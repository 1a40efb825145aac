//! Landmark fits: point errors, their distribution, and pictures of the fits.

pub mod absent;
mod columns;
pub mod figures;
pub mod markup;
pub mod measure;
pub mod metrics;
mod mistakes;
pub mod order;
pub mod read;
