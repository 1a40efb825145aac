//! The vectors of a system.

use crate::input::LabelledVectors;

/// The vectors of one system.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// What the probes are matched against. The first id of a listed trial is among these.
    pub gallery: LabelledVectors<'a>,
    /// Without these, the samples of the gallery are the probes too.
    pub probes: Option<LabelledVectors<'a>>,
}
