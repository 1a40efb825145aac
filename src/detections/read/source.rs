//! Where regions come from.

use std::path::{Path, PathBuf};

use crate::detections::measure::region::{Region, Shape};
use crate::detections::read::entry::{ImageRegions, RegionOptions};
use crate::detections::read::region_file::{RegionFile, folds_in};
use crate::detections::read::{other_tasks, wider};
use crate::error::{Result, ensure};
use crate::input::data::Data;
use crate::input::{Files, name_of};
use crate::support::parallel;

/// The true faces, or one detector's output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A file in FDDB's format, a directory of such folds, a list of boxes, or WIDER FACE's files.
    File(PathBuf),
    /// A file as above, or a table of boxes in memory.
    Data(Data<'static>),
    /// A list of boxes. Messages number them from 1, as lines.
    Boxes(&'a [BoundingBox<'a>]),
}

/// A true face or a detection.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoundingBox<'a> {
    /// The name of the image.
    pub image: &'a str,
    /// Left, top, right and bottom. In pixels, all four are inclusive.
    pub corners: [f64; 4],
    /// The detector's confidence.
    pub score: f64,
    /// Whether a true face is ignored, so that neither finding it nor missing it counts.
    pub is_difficult: bool,
}

impl Source<'_> {
    /// The path, or `None` if the boxes are in memory.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Data(data) => data.path(),
            Self::Boxes(_) => None,
        }
    }

    /// The name of the source in messages.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => name_of(path),
            Self::Data(data) => data.name(),
            Self::Boxes(_) => "boxes".to_owned(),
        }
    }

    pub(crate) fn system_name(&self) -> String {
        self.path()
            .map_or_else(|| self.name(), |path| path.display().to_string())
    }

    pub(crate) fn read_folds(
        &self,
        files: &Files,
        options: RegionOptions,
    ) -> Result<Vec<RegionFile>> {
        match self {
            Self::File(path) | Self::Data(Data::File(path)) => {
                if !options.has_scores && wider::is_ground_truth(path) {
                    return Ok(vec![wider::read_ground_truth(files, path)?]);
                }
                ensure!(
                    !self.name().ends_with("_val.mat"),
                    UnsupportedFormat,
                    "{} is only a part of WIDER FACE's ground truth; give the directory that has \
                     wider_easy_val.mat, wider_medium_val.mat and wider_hard_val.mat",
                    self.name()
                );
                if options.is_for_wider
                    && let Some(predictions) = wider::read_predictions(files, path, options)?
                {
                    return Ok(predictions);
                }
                let folds = folds_in(path, !options.has_scores)?;
                if options.columns.is_none() {
                    other_tasks::refuse(files, &folds, options.has_scores)?;
                }
                parallel::try_map(&folds, |fold| {
                    RegionFile::read(files, &fold.into(), options)
                })
            }
            Self::Data(data) => Ok(vec![RegionFile::read(files, data, options)?]),
            Self::Boxes(boxes) => {
                let name = self.name();
                let entry = |(given, line): (&BoundingBox, u64)| {
                    given
                        .entry(line)
                        .map_err(|error| error.at_line(&name, line))
                };
                let entries = boxes.iter().zip(1..).map(entry).collect::<Result<_>>()?;
                Ok(vec![RegionFile {
                    is_box_list: true,
                    ..RegionFile::of_entries(name, entries)
                }])
            }
        }
    }
}

impl BoundingBox<'_> {
    fn entry(&self, line: u64) -> Result<ImageRegions> {
        ensure!(
            self.score.is_finite(),
            InvalidValue,
            "the score is not finite"
        );
        let region = Region {
            shape: Shape::rectangle(self.corners)?,
            score: self.score + 0.0,
            is_ignored: self.is_difficult,
            traits: Default::default(),
        };
        Ok(ImageRegions {
            image: self.image.to_owned(),
            line,
            regions: vec![region],
        })
    }
}
