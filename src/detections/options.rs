//! How detections are read, matched and measured.

use std::path::PathBuf;

use super::measure::overlap::Protocol;
use super::read::entry::ShapeKind;
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::options::{options, values};
use crate::run::options::{IntervalOptions, RunOptions};
use crate::trials::columns::filter::Condition;

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// The shape of the detections, also as 0 or 1 [default: by the number of fields]
        #[arg(short = 'f', long, value_enum, ignore_case = true)]
        pub shape: Option<ShapeKind>,
        /// The role of each column in a list of detections (image left top right bottom width
        /// height cx cy score class)
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
        pub columns: Option<Columns>,
        /// The role of each column in a list of true faces, which may also have `difficult`
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
        pub truth_columns: Option<Columns>,
        /// Whether the first row of a list of boxes is a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub header: Option<bool>,
        /// Keep only the boxes with this value, in the lists that have the column (repeatable)
        #[arg(long = "where", value_name = "COLUMN=VALUE")]
        pub conditions: Vec<Condition>,
        /// Evaluate only the images in this list
        #[arg(short, long, value_name = "FILE")]
        pub list: Option<Data<'static>>,
        /// Take an image that a detector leaves out as one with no detections
        #[arg(long)]
        pub allow_missing: bool,
        /// The directory of the photographs [default: originalPics beside the annotations]
        #[arg(short, long, value_name = "DIR")]
        pub images: Option<PathBuf>,
        /// The photographs' extension [default: any usual one]
        #[arg(short = 'z', long, value_name = "EXT")]
        pub extension: Option<String>,
        /// Rows of `name width height`, in place of the photographs
        #[arg(long, value_name = "FILE")]
        pub image_sizes: Option<Data<'static>>,
        /// Do not clip regions to their image, which needs no sizes but makes FDDB rates up to 2 points low
        #[arg(long, conflicts_with = "image_sizes")]
        pub no_clip: bool,
        /// How detections are matched with faces [default: wider for its annotations, voc for
        /// lists of boxes, else fddb]
        #[arg(long, value_enum, ignore_case = true, help_heading = "Metrics")]
        pub protocol: Option<Protocol>,
        /// The overlap that makes a detection true
        #[arg(long, value_name = "X", help_heading = "Metrics")]
        pub iou: f64 = 0.5 => values::share,
        /// First drop each detection that overlaps a higher one by more than this
        #[arg(long, value_name = "IOU", help_heading = "Metrics")]
        pub nms: Option<f64> => values::rate,
        /// Give the TPR at these numbers of false positives [default: 50 100 500 1000 2000]
        #[arg(long, value_name = "N", num_args = 1.., value_delimiter = ',')]
        #[arg(help_heading = "Metrics")]
        pub false_positives: Vec<f64> => values::count,
        /// Give precision, recall and the counts from each of these scores up
        #[arg(long, value_name = "X", num_args = 1.., value_delimiter = ',')]
        #[arg(allow_negative_numbers = true)]
        #[arg(help_heading = "Metrics")]
        pub min_score: Vec<f64> => values::finite,
        /// Also give each fold, with the mean and the standard deviation
        #[arg(long, help_heading = "Metrics")]
        pub per_fold: bool,
        /// Give the recall by the faces' height, as is always done for WIDER FACE
        #[arg(long, help_heading = "Metrics")]
        pub breakdown: bool,
        /// List, and draw, only the N images with most errors
        #[arg(long, value_name = "N", help_heading = "Metrics")]
        pub worst: Option<usize> => values::how_many,
        /// Confidence intervals, and comparisons of systems.
        #[command(flatten)]
        pub intervals: IntervalOptions,
        /// Other people's ROC files, to draw beside ours
        #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Plots")]
        pub published: Vec<PathBuf>,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}
