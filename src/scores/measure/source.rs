//! Where trials come from. Every kind of input feeds the one collector.

use super::collector::{Collected, Collecting};
use super::ranks::Ranks;
use crate::error::Result;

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
