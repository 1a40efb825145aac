//! How shapes are read, measured and drawn.

use std::path::PathBuf;

use super::figures::Mask;
use super::measure::markup::{Markup, Normalize};
use super::read::absent::AbsentMark;
use super::read::axes::AxisOrder;
use super::read::order::FileOrder;
use crate::options::options;
use crate::run::options::{IntervalOptions, RunOptions};
use crate::values;

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// Leave these faces out; in an array, they are numbered from 0
        #[arg(long, value_name = "NAME", num_args = 1..)]
        pub exclude: Vec<String>,
        /// Multiply the true coordinates by this
        #[arg(long, value_name = "X")]
        pub truth_scale: f64 = 1.0 => values::positive,
        /// Multiply the fitted coordinates by this
        #[arg(long, value_name = "X")]
        pub fitted_scale: f64 = 1.0 => values::positive,
        /// Add this to the fitted coordinates, after scaling
        #[arg(long, value_name = "X", allow_hyphen_values = true)]
        pub fitted_offset: f64 = 0.0 => values::finite,
        /// What marks a true point as absent: a place such as 0,0, an x such as -1, or none
        #[arg(long, value_name = "X[,Y]", allow_hyphen_values = true)]
        pub absent: Option<AbsentMark>,
        /// How .pts files pair with faces that have no names [default: natural]
        #[arg(long, value_enum, ignore_case = true)]
        pub file_order: Option<FileOrder>,
        /// The order of an array's sides, where a face has too few points to tell
        #[arg(long, value_enum, ignore_case = true)]
        pub axes: Option<AxisOrder>,
        /// Whether the first row of a table is a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::values::yes_or_no)]
        pub header: Option<bool>,
        /// What the points mean
        #[arg(long, value_enum, ignore_case = true)]
        pub markup: Option<Markup>,
        /// The size of a face that its error is divided by
        #[arg(long, visible_alias = "normalise", value_enum, ignore_case = true)]
        #[arg(help_heading = "Metrics")]
        pub normalize: Normalize = Normalize::Box,
        /// The normalised error above which a fit has failed
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub cutoff: f64 = 0.08 => values::share,
        /// List, and draw, only the N worst fits
        #[arg(long, value_name = "N", help_heading = "Metrics")]
        pub worst: Option<usize> => values::how_many,
        /// Confidence intervals, and comparisons of systems.
        #[command(flatten)]
        pub intervals: IntervalOptions,
        /// The directory of the photographs to draw on [default: blank pages]
        #[arg(short, long, value_name = "DIR", help_heading = "Plots")]
        pub images: Option<PathBuf>,
        /// How a shape is drawn
        #[arg(long, value_enum, ignore_case = true, help_heading = "Plots")]
        pub mask: Mask = Mask::Outline,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}
