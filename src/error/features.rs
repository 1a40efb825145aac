//! What can be wrong with feature vectors.

use crate::text::quoted;

/// What is wrong with feature vectors.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum FeatureError {
    #[error("{gallery} has only one identity, so there are no impostor pairs to verify")]
    OneIdentity { gallery: String },

    #[error("the vector is zero, so it has no cosine with another; remove it")]
    ZeroVector,

    #[error("no sample of {probes} has another of its identity to find; {advice}")]
    NoMates { probes: String, advice: String },

    #[error("{vectors} has no names to take identities from")]
    NoLabels { vectors: String },

    #[error("{} gives no identity; {advice}", quoted(.label))]
    NoIdentity { label: String, advice: String },

    #[error("{probes} has {probe_width} numbers in a row, but {gallery} has {gallery_width}")]
    WidthsDiffer {
        probes: String,
        probe_width: u64,
        gallery: String,
        gallery_width: u64,
    },

    #[error("every probe in {probes} is also in {gallery}, so each would find itself")]
    AllProbesInGallery { probes: String, gallery: String },
}
