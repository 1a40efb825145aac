//! The options and the output that all readers of regions share.

use crate::detections::measure::region::Region;
use crate::input::tables::columns::Columns;
use crate::trials::columns::filter::Condition;

/// The shape of the regions in a file of FDDB's format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ShapeKind {
    /// Left, top, width and height
    #[cfg_attr(feature = "cli", value(alias = "0"))]
    Rectangle,
    /// Two radii, the angle and the centre
    #[cfg_attr(feature = "cli", value(alias = "1"))]
    Ellipse,
}

/// What a file of regions is read for, and what the user has said about it.
#[derive(Clone, Copy)]
pub struct RegionOptions<'a> {
    /// True for detections, and false for annotations.
    pub has_scores: bool,
    /// Whether the true faces are WIDER FACE's.
    pub is_for_wider: bool,
    pub shape: Option<ShapeKind>,
    pub columns: Option<&'a Columns>,
    pub has_header: Option<bool>,
    pub conditions: &'a [Condition],
}

/// The regions of one image.
pub struct ImageRegions {
    pub image: String,
    pub line: u64,
    pub regions: Vec<Region>,
}
