//! The evaluation of trials that score files and feature vectors share: its options, its plan and
//! its steps.

pub(crate) mod explain;
pub(crate) mod exports;
pub(crate) mod findings;
pub(crate) mod joining;
pub(crate) mod measure;
pub(crate) mod options;
pub(crate) mod plan;
pub(crate) mod protocol;
pub(crate) mod publish;
pub(crate) mod resolve;
