//! The annotated images, and each detector's regions, matched to them by name.

use super::region::Region;
use crate::report::Note;
use crate::support::names::Names;
use crate::trials::columns::filter::Filter;

pub struct Image {
    pub name: String,
    pub faces: Vec<Region>,
    /// The index of its annotation file, or `None` for an image that only a detector names.
    pub fold: Option<usize>,
    /// Whether the image is evaluated, which is false if `--list` leaves it out.
    pub is_wanted: bool,
    /// The width and the height, if regions are clipped to the image.
    pub size: Option<[u32; 2]>,
}

impl Image {
    pub fn counted_faces(&self) -> usize {
        self.faces_kept_by(0)
    }

    /// The number of faces in the WIDER setting with this bit, or with 0, of all that are not
    /// ignored.
    pub fn faces_kept_by(&self, setting: u8) -> usize {
        self.faces
            .iter()
            .filter(|face| !face.is_ignored && face.traits.left_out_of & setting == 0)
            .count()
    }
}

#[derive(Default)]
pub struct Dataset {
    /// Whether there are annotations. If not, no image has faces, and detections are only counted
    /// and drawn.
    pub is_annotated: bool,
    pub images: Vec<Image>,
    pub folds: Vec<String>,
    pub is_box_list: bool,
    /// Whether the annotations are WIDER FACE's, and the names of their settings, if they have any.
    pub is_wider: bool,
    pub settings: &'static [&'static str],
    /// Whether coordinates are fractions of the image, and not pixels.
    pub is_relative: bool,
    /// The row filter of each file that has been read so far.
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
    /// The regions in each image, or `None` if the detector's output does not mention the image.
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
