//! Findings that suggest a mistake in the input, and that the user may accept.

/// A finding that stops an evaluation with a question, unless it is accepted.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Doubt {
    /// Pair rows by position, although a table's index or partitions show that they were reordered
    ShuffledIndex,
    /// Pool the rows of subsets such as `train` and `test`
    MixedSubsets,
    /// Match the identity -1 like any other
    JunkKept,
    /// Let probes find themselves in the gallery
    ProbesInGallery,
    /// Measure fits that seem to be at another scale than the truth
    ConstantScale,
    /// Measure fits whose median NME is above 50%
    LargeErrors,
    /// Keep a protocol's steps between thresholds, although they are too coarse for the scores
    UnsuitedSteps,
    /// Take vectors whole, although their two halves are alike
    AlikeHalves,
    /// Take a probe that has no genuine row as unmated, although it met only a part of the gallery
    PartialSearches,
    /// Count the searches of a key that have no row as misses
    EmptySearches,
    /// Take a matrix as --metric says, although its mates then score worse than chance
    ReversedScores,
}
