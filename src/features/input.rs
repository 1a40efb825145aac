//! The vectors of a system.

use crate::input::LabelledVectors;

/// The vectors of one system.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// What the probes are matched against. The first id of a listed trial is among these.
    pub gallery: LabelledVectors<'a>,
    /// Without these, the samples of the gallery are the probes too. A matrix of scores is the `vectors` of both, with the labels of its columns there and those of its rows here.
    pub probes: Option<LabelledVectors<'a>>,
}
