//! Where trials come from. Every kind of input feeds the one collector.

use crate::error::Result;
use crate::metrics::ranks::Ranks;
use crate::trials::collect::collector::{Collected, Collecting};

/// One set of one system, not yet read.
pub trait TrialSource {
    /// What messages and reports call it.
    fn name(&self) -> String;

    /// Hands every trial, in batches, to collectors of `collecting`. Both classes must have a
    /// score.
    fn collect(&self, collecting: &Collecting) -> Result<Collected>;

    /// The ranks, if the source has a faster way to them than through its trials.
    fn take_ranks(&self) -> Option<Ranks> {
        None
    }
}
