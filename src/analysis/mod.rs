//! The evaluation of trials, shared by score files and feature vectors: options, plan and steps.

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
