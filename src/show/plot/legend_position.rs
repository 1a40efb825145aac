//! The places that a legend can be given.

use crate::show::plot::scene::Xy;

/// Where a legend goes: below the chart, or at one of matplotlib's positions.
#[allow(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum LegendPosition {
    #[cfg_attr(feature = "cli", value(alias = "0"))]
    Best,
    #[cfg_attr(feature = "cli", value(aliases = ["1", "upper right"]))]
    UpperRight,
    #[cfg_attr(feature = "cli", value(aliases = ["2", "upper left"]))]
    UpperLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["3", "lower left"]))]
    LowerLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["4", "lower right"]))]
    LowerRight,
    #[cfg_attr(feature = "cli", value(aliases = ["6", "center left"]))]
    CenterLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["5", "7", "right", "center right"]))]
    CenterRight,
    #[cfg_attr(feature = "cli", value(aliases = ["8", "lower center"]))]
    LowerCenter,
    #[cfg_attr(feature = "cli", value(aliases = ["9", "upper center"]))]
    UpperCenter,
    #[cfg_attr(feature = "cli", value(aliases = ["10"]))]
    Center,
    Below,
}

impl LegendPosition {
    /// The candidate positions, as fractions across and down the frame.
    pub(super) fn shares(self) -> Vec<Xy> {
        match self {
            Self::Best => vec![
                (1.0, 1.0),
                (1.0, 0.0),
                (0.0, 1.0),
                (0.0, 0.0),
                (1.0, 0.5),
                (0.5, 1.0),
            ],
            Self::UpperRight => vec![(1.0, 0.0)],
            Self::UpperLeft => vec![(0.0, 0.0)],
            Self::LowerLeft => vec![(0.0, 1.0)],
            Self::LowerRight => vec![(1.0, 1.0)],
            Self::CenterLeft => vec![(0.0, 0.5)],
            Self::CenterRight => vec![(1.0, 0.5)],
            Self::LowerCenter => vec![(0.5, 1.0)],
            Self::UpperCenter => vec![(0.5, 0.0)],
            Self::Center => vec![(0.5, 0.5)],
            Self::Below => vec![],
        }
    }
}
