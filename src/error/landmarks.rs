//! What can be wrong with shapes and their fits.

use std::path::PathBuf;

use crate::text::{counted, quoted};

/// What is wrong with shapes and their fits.
#[derive(Debug, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each sentence says what its variant and fields mean"
)]
#[non_exhaustive]
pub enum LandmarkError {
    #[error("no one list is sure to hold the points; call that one `points`, and no other so")]
    NoListOfPoints,

    #[error("that --markup has {needed} points, but the shapes have {points}")]
    MarkupPoints { needed: u64, points: u64 },

    #[error(
        "to find the eyes, add --markup ibug68, xm2vts68, wflw98 or cofw29; it cannot be told \
         from the number of points"
    )]
    NoMarkup,

    #[error("every face of {truth} is excluded")]
    AllExcluded { truth: String },

    #[error(
        "the size of the true face {} is zero, or its points are absent, so its error cannot \
         be normalised",
        quoted(.face)
    )]
    NoSize { face: String },

    #[error("{fitted} has {found}, but {truth} has {needed}; an array is paired by position")]
    FaceCounts {
        fitted: String,
        found: String,
        truth: String,
        needed: u64,
    },

    #[error(
        "{fitted} ({examples}) and {truth} (such as {example}) have no face in common; name \
         them alike"
    )]
    NamesDiffer {
        fitted: String,
        examples: String,
        truth: String,
        example: String,
    },

    #[error("{fitted} has {} with no truth in {truth}: {examples}", counted(*.fits, "fit"))]
    FitsWithoutTruth {
        fitted: String,
        fits: u64,
        truth: String,
        examples: String,
    },

    #[error("{fitted} and {truth} have no face in common")]
    NoCommonFace { fitted: String, truth: String },

    #[error("the face {} comes again, after {first_place}; keep one", quoted(.face))]
    FaceRepeated { face: String, first_place: String },

    #[error(
        "{} has {}, but the true shapes have {points}",
        quoted(.face),
        counted(*.found, "point")
    )]
    PointCount {
        face: String,
        found: u64,
        points: u64,
    },

    #[error(
        "the fit of {} lacks point {point} (from 0); give it every point, or none",
        quoted(.face)
    )]
    PointLacking { face: String, point: u64 },

    #[error("write it like 0,0 or -1, or none")]
    BadAbsentMark,

    #[error(
        "{file} has {count} numbers {position}, but x, y, x, y, … is an even number; a header \
         such as name,x0,y0,x1,y1 says which columns are points"
    )]
    OddCoordinates {
        file: String,
        count: u64,
        position: String,
    },

    #[error("the header does not name an x and a y for each point")]
    UnpairedHeadings,

    #[error(
        "the faces in {input} have the shape {shape:?}, but points × 2 or 3, or 2 or 3 × points, is needed"
    )]
    ArrayShape { input: String, shape: Vec<usize> },

    #[error("cannot search {directory}")]
    CannotSearch { directory: PathBuf },

    #[error("{directory} holds no .pts file")]
    NoPtsFiles { directory: PathBuf },

    #[error("{name} ends after {found} with no closing brace; is it cut short?")]
    NoClosingBrace { name: String, found: String },

    #[error("{name} holds no points; remove the file if no face was found")]
    NoPoints { name: String },

    #[error("{name} has {found}, but its n_points is {declared}")]
    DeclaredPoints {
        name: String,
        found: String,
        declared: u64,
    },

    #[error("{} follows the closing brace; a .pts file holds one shape", quoted(.row))]
    AfterClosingBrace { row: String },

    #[error("{} is not a number of points", quoted(.field))]
    BadPointCount { field: String },

    #[error("{} is not a point; write `x y`", quoted(.row))]
    NotAPoint { row: String },

    #[error("--exclude names `{name}`, but there is no such face")]
    UnknownExclusion { name: String },

    #[error("each of WFLW's six flags must be 0 or 1")]
    NotAFlag,

    #[error("this row is about {}, but that of the truth about {}; the rows must be in the same order", quoted(.found), quoted(.expected))]
    OtherPhoto { found: String, expected: String },

    #[error(
        "the faces fall into {groups} groups, but there may be from 1 to {limit}; group them by another column"
    )]
    GroupCount { groups: u64, limit: u64 },

    #[error("an earlier row gives {} another group; keep one", quoted(.face))]
    TwoGroups { face: String },

    #[error("{table} has no row for {}; add one, with - for no group", quoted(.face))]
    NoGroup { face: String, table: String },
}
