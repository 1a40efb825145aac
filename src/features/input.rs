//! The vectors of a system.

use crate::input::LabelledVectors;

/// The vectors of one system.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// What the probes are matched against. The first id of a listed trial is among these.
    pub gallery: LabelledVectors<'a>,
    /// If None, the gallery samples are also the probes. A score matrix is the `vectors` of both
    /// fields, with its column labels in `gallery` and its row labels here.
    pub probes: Option<LabelledVectors<'a>>,
}
