//! What can be wrong with detections and their true faces.

use std::path::PathBuf;

use crate::text::{counted, counted_names, quoted};

/// What is wrong with detections and their true faces.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum DetectionError {
    #[error(
        "a row must be one box, with its image and any score; if the rows have lists of boxes, \
         DataFrame.explode in pandas or polars gives each a row"
    )]
    BoxesInLists,

    #[error(
        "its detections each touch more than the limit of {limit} faces; are several images \
         under one name?"
    )]
    TooManyOverlaps { limit: u64 },

    #[error("the box has a negative width or height")]
    NegativeBox,

    #[error("the ellipse has a negative radius")]
    NegativeRadius,

    #[error("the ellipse has a radius past the limit of {limit} pixels")]
    RadiusTooLarge { limit: f64 },

    #[error("the region reaches past the limit of 10^9 pixels")]
    RegionTooFar,

    #[error("--published curves are drawn on the ROC")]
    PublishedWithoutRoc,

    #[error("--{option} must name {needed}, as in image,left,top,width,height,score")]
    BoxRolesLacking { option: String, needed: String },

    #[error("{} has {}, not the {width} of {layout}", quoted(.row), counted(*.fields, "field"))]
    BoxRowWidth {
        row: String,
        fields: u64,
        width: u64,
        layout: String,
    },

    #[error("{} names no image", quoted(.row))]
    NoImageName { row: String },

    #[error("{} does not say whether the face is difficult; write 0 or 1", quoted(.field))]
    UnclearDifficulty { field: String },

    #[error("{annotations} has no face in the images to evaluate")]
    NoFaces { annotations: String },

    #[error("the image {} is not in {annotations}", quoted(.image))]
    ListedImageUnknown { image: String, annotations: String },

    #[error("the image {} is not in {annotations}", quoted(.image))]
    DetectedImageUnknown { image: String, annotations: String },

    #[error(
        "the boxes of {relative} run from 0 to 1, but those of {absolute} are in pixels; give \
         both in the same unit"
    )]
    MixedUnits { relative: String, absolute: String },

    #[error("{name} lacks {} of {annotations}", counted_names(.images, "image"))]
    MissingImages {
        name: String,
        images: Vec<String>,
        annotations: String,
    },

    #[error(
        "the image {} is listed again, after {first_file}:{line}; keep one entry",
        quoted(.image)
    )]
    ImageRepeated {
        image: String,
        first_file: String,
        line: u64,
    },

    #[error("--per-fold needs a directory of annotations, with a file for each fold")]
    NoFolds,

    #[error("no list of boxes has a column {} for --where", quoted(.column))]
    ConditionUnused { column: String },

    #[error("the boxes run from 0 to 1, but the FDDB protocol counts pixels")]
    RelativeBoxesForFddb,

    #[error("{} is not `rate false-positives [threshold]`", quoted(.row))]
    RocRowWidth { row: String },

    #[error("{} is not a rate from 0 to 1 and a count of false positives", quoted(.row))]
    RocRowRange { row: String },

    #[error("the directory {directory} holds no fold files")]
    EmptyFoldDirectory { directory: PathBuf },

    #[error("{root} holds no .txt files of predictions; WIDER FACE has one for each image")]
    NoPredictionFiles { root: String },

    #[error(
        "`{variable}` in {file} is missing, or is not as WIDER FACE has it; copy the file again from the official kit"
    )]
    NotWiderVariable { file: String, variable: String },

    #[error(
        "{file} is only a part of WIDER FACE's ground truth; give the directory that has wider_easy_val.mat, wider_medium_val.mat and wider_hard_val.mat"
    )]
    OneWiderFile { file: String },

    #[error(
        "FDDB's matching cannot give WIDER FACE's three settings; use the protocol wider or voc"
    )]
    SettingsForFddb,

    #[error("boxes from 0 to 1 have no size in pixels to break the recall down by")]
    RelativeBreakdown,

    #[error(
        "{file} is in the form of {format}, for general object detection, which is not evaluated here; for that use pycocotools, or for faces write rows of `image left top right bottom [score]`"
    )]
    OtherTask { file: String, format: &'static str },

    #[error("no count follows {}; is the file cut short?", quoted(.image))]
    CountLacking { image: String },

    #[error("the count is {count}, but the file ends after {found}; is it cut short?")]
    RegionsCutShort { count: u64, found: String },

    #[error(
        "{} is not the number of regions in {}, which must follow the name; start a remark \
         with #",
        quoted(.row),
        quoted(.image)
    )]
    NotACount { row: String, image: String },

    #[error(
        "the count on line {line} gives {} {}, but {} comes after only {held}; correct the \
         count",
        quoted(.image),
        counted(*.declared, "region"),
        quoted(.row)
    )]
    TooFewRegions {
        line: u64,
        image: String,
        declared: u64,
        row: String,
        held: u64,
    },

    #[error("{} stands where the name of an image should", quoted(.row))]
    RegionBeforeName { row: String },

    #[error(
        "the count on line {line} gives {} {}, but more follow; correct the count",
        quoted(.image),
        counted(*.declared, "region")
    )]
    TooManyRegions {
        line: u64,
        image: String,
        declared: u64,
    },

    #[error(
        "{} has {}, but the regions above have {usual_width}",
        quoted(.row),
        counted(*.fields, "field")
    )]
    RegionWidth {
        row: String,
        fields: u64,
        usual_width: u64,
    },

    #[error(
        "the row has {width} fields, which is the other shape than --shape (-f) names; leave \
         that out"
    )]
    OtherShape { width: u64 },

    #[error(
        "the row has {}; write `left top width height score`, or `radius radius angle x y \
         score`",
        counted(*.fields, "field")
    )]
    UnknownShape { fields: u64 },

    #[error("{} is not `name width height`", quoted(.row))]
    SizeRowWidth { row: String },

    #[error("{} is not a width or a height from 1 to 1,000,000", quoted(.field))]
    BadSide { field: String },

    #[error("{} is listed again with another size", quoted(.image))]
    SizeRepeated { image: String },

    #[error("{name} lacks the size of {} ({examples})", counted(*.images, "image"))]
    SizesLacking {
        name: String,
        images: u64,
        examples: String,
    },

    #[error("the FDDB protocol clips regions to their image, so it needs the images' sizes")]
    NoSizes,

    #[error("the score is not finite")]
    InfiniteScore,
}
