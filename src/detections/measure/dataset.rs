//! The annotated images, and each detector's regions laid beside them by name.

use super::region::Region;
use crate::report::Note;
use crate::support::names::Names;
use crate::trials::columns::filter::Filter;

pub struct Image {
    pub name: String,
    pub faces: Vec<Region>,
    /// The annotation file that it is in; none for an image that only a detector names.
    pub fold: Option<usize>,
    /// False outside the list that restricts the run.
    pub is_wanted: bool,
    /// Width and height, where regions are clipped to them.
    pub size: Option<[u32; 2]>,
}

impl Image {
    pub fn counted_faces(&self) -> usize {
        self.faces_kept_by(0)
    }

    /// `setting` is its bit, or 0 for all the faces that count.
    pub fn faces_kept_by(&self, setting: u8) -> usize {
        self.faces
            .iter()
            .filter(|face| !face.is_ignored && face.traits.left_out_of & setting == 0)
            .count()
    }
}

#[derive(Default)]
pub struct Dataset {
    /// False where detections are only counted and drawn. Every image then has no faces.
    pub is_annotated: bool,
    pub images: Vec<Image>,
    pub folds: Vec<String>,
    pub is_box_list: bool,
    /// Whether the annotations are WIDER FACE's, and the names of their settings, if they have any.
    pub is_wider: bool,
    pub settings: &'static [&'static str],
    /// Whether coordinates are fractions of the image, and not pixels.
    pub is_relative: bool,
    /// What was asked of the rows of each file so far.
    pub filters: Vec<Filter>,
    /// The id of each image, in their order.
    pub ids: Names,
    /// The photographs' extension, if the user has named it.
    pub extension: Option<String>,
    pub source: String,
    pub has_list: bool,
}

/// One detector's output.
pub struct Detections {
    pub is_box_list: bool,
    /// By image; none where the detector is silent.
    pub by_image: Vec<Option<Vec<Region>>>,
    pub notes: Vec<Note>,
}

impl Detections {
    pub fn of(&self, image: usize) -> Option<&[Region]> {
        self.by_image.get(image)?.as_deref()
    }
}

impl Dataset {
    pub fn wanted(&self) -> impl Iterator<Item = (usize, &Image)> {
        self.images
            .iter()
            .enumerate()
            .filter(|(_, image)| image.is_wanted)
    }

    /// Whether the annotations or the list name the image, rather than only a detector.
    pub fn declares(&self, image: usize) -> bool {
        self.has_list || self.images[image].fold.is_some()
    }
}
