//! The benchmarks, each as a set of ordinary options.

/// A benchmark.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Protocol {
    /// 68 points, over the outer eye corners, with a cut-off of 8%
    #[cfg_attr(feature = "cli", value(name = "300w", alias = "300-w"))]
    ThreeHundredW,
    /// 98 points, over the outer eye corners, with a cut-off of 10%
    Wflw,
}
