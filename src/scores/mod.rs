//! Score files: verification and identification metrics, and their figures.

mod calibration;
mod cllr;
pub mod collect;
pub mod collector;
mod curves;
mod differentials;
pub mod figures;
pub mod findings;
mod groups;
pub mod identification;
mod intervals;
pub mod metrics;
pub mod plan;
pub mod ranks;
pub mod read;
mod records;
mod resample;
mod rounding;
mod sweep;
pub mod system;
pub mod trial;
mod units;
mod verification;

pub use groups::SubjectTable;
