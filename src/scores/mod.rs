//! Score files: verification and identification metrics, and their figures.

pub mod figures;
pub(crate) mod measure;
pub mod metrics;
pub(crate) mod publish;
pub mod read;
