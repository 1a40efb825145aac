//! How shapes are read, measured and drawn.

use std::path::PathBuf;

use crate::input::data::Data;
use crate::landmarks::figures::Mask;
use crate::landmarks::measure::markup::{Markup, Normalize};
use crate::landmarks::protocol::Protocol;
use crate::landmarks::read::absent::AbsentMark;
use crate::landmarks::read::axes::AxisOrder;
use crate::landmarks::read::order::FileOrder;
use crate::options::{options, values};
use crate::run::options::{IntervalOptions, RunOptions};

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
        /// The order of an array's axes, where a face has too few points to tell
        #[arg(long, value_enum, ignore_case = true)]
        pub axes: Option<AxisOrder>,
        /// Whether the first row of a table is a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub header: Option<bool>,
        /// What the points mean
        #[arg(long, value_enum, ignore_case = true)]
        pub markup: Option<Markup>,
        /// Use a benchmark's mark-up, size and cut-off; any option that you give wins
        #[arg(long, value_name = "NAME", value_enum, ignore_case = true, help_heading = "Metrics")]
        pub protocol: Option<Protocol>,
        /// Also give results for each value of this column of the truth or of --face-table, or for
        /// each `folder`
        #[arg(long, value_name = "COLUMN", help_heading = "Metrics")]
        pub group_by: Option<String>,
        /// A table with a header and a row for each face, that has the column of --group-by
        #[arg(long, value_name = "FILE", help_heading = "Metrics")]
        pub face_table: Option<Data<'static>>,
        /// The size of a face that its error is divided by [default: box]
        #[arg(long, visible_alias = "normalise", value_enum, ignore_case = true)]
        #[arg(help_heading = "Metrics")]
        pub normalize: Option<Normalize>,
        /// The normalised error above which a fit has failed [default: 0.08]
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub cutoff: Option<f64> => values::share,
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

/// How errors are measured, once a protocol has filled in what the user left open.
pub struct ResolvedOptions {
    pub markup: Option<Markup>,
    pub normalize: Normalize,
    pub cutoff: f64,
}

impl ResolvedOptions {
    pub fn new(options: &Options) -> Self {
        let (markup, normalize, cutoff) = match options.protocol {
            Some(Protocol::ThreeHundredW) => (Some(Markup::Ibug68), Normalize::Corners, 0.08),
            Some(Protocol::Wflw) => (Some(Markup::Wflw98), Normalize::Corners, 0.1),
            None => (None, Normalize::Box, 0.08),
        };
        Self {
            markup: options.markup.or(markup),
            normalize: options.normalize.unwrap_or(normalize),
            cutoff: options.cutoff.unwrap_or(cutoff),
        }
    }
}
