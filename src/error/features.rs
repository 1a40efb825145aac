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

    #[error("{} gives no {what}; {advice}", quoted(.label))]
    NothingInLabel {
        label: String,
        what: &'static str,
        advice: String,
    },

    #[error("{vectors} has {width} numbers in a row, but {first} has {first_width}")]
    WidthsDiffer {
        vectors: String,
        width: u64,
        first: String,
        first_width: u64,
    },

    #[error("{} has no vector in {vectors}, whose first is named {}", quoted(.id), quoted(.example))]
    NoVector {
        id: String,
        vectors: String,
        example: String,
    },

    #[error("{} could be any of several vectors in {vectors}; write their whole names", quoted(.id))]
    SeveralVectors { id: String, vectors: String },

    #[error("{} and {} would both be the vector {} in {vectors}; give each sample a vector under its whole name", quoted(&.ids[0]), quoted(&.ids[1]), quoted(.name))]
    SharedVector {
        ids: [String; 2],
        name: String,
        vectors: String,
    },

    #[error("an earlier vector is named {} too; give each its own name", quoted(.name))]
    NameRepeated { name: String },

    #[error(
        "{list} has {rows} rows, which go in order with those of {vectors}, but that has {count}"
    )]
    ListLength {
        list: String,
        rows: u64,
        vectors: String,
        count: u64,
    },

    #[error(
        "{list} must have rows of `image template` or `image template medium`, or a header with those words"
    )]
    TemplateColumns { list: String },

    #[error("this row is about {}, but the same row of the weights about {}; vectors with no names need both lists in their order", quoted(.image), quoted(.weighed))]
    OtherImageWeighed { image: String, weighed: String },

    #[error("the template or the medium is empty; fill it in")]
    EmptyTemplate,

    #[error("{} has no weight; add a row for it", quoted(.name))]
    NoWeight { name: String },

    #[error("the weight {weight} would reverse its vector; give weights of 0 or more")]
    NegativeWeight { weight: f64 },

    #[error("{} has another weight on an earlier row; keep one", quoted(.name))]
    TwoWeights { name: String },

    #[error(
        "{cohort} has {size} vectors, so there are no {top} highest scores to take; ask for fewer"
    )]
    SmallCohort { cohort: String, size: u64, top: u64 },

    #[error(
        "the vector's scores against {cohort} are all equal, so they cannot normalise another; use more of the cohort"
    )]
    FlatCohort { cohort: String },

    #[error("every sample of {vectors} is junk")]
    OnlyJunk { vectors: String },

    #[error("{option} is given {given} times for {systems} systems; repeat it for each system{}", if *.may_share { ", or give it once for all" } else { "" })]
    FilesPerSystem {
        option: String,
        given: u64,
        systems: u64,
        may_share: bool,
    },

    #[error("every probe in {probes} is also in {gallery}, so each would find itself")]
    AllProbesInGallery { probes: String, gallery: String },
}
