//! How much two regions overlap under each protocol, and the suppression of those that overlap too much.

use std::cell::OnceCell;

use clap::ValueEnum;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::mask::{Frame, Mask};
use super::region::{Corners, Region, Shape};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Protocol {
    /// The best one-to-one matching, on pixels inside the image
    Fddb,
    /// Each box in turn takes the face that it overlaps most
    Voc,
}

/// How the area of a region is measured.
#[derive(Clone, Copy)]
pub enum Area {
    /// The pixels that OpenCV would draw within the frame.
    Mask(Frame),
    /// The bounding box with both corners inside, so that it is right − left + 1 wide.
    InclusiveBox,
    /// The bounding box as it is, for coordinates from 0 to 1.
    ExactBox,
}

/// A region, ready to be compared with others in its image.
pub struct Footprint {
    pub region: Region,
    bounds: Corners,
    area: Area,
    /// Most detections touch no face, and never need one.
    mask: OnceCell<Mask>,
}

impl Footprint {
    pub fn new(region: Region, area: Area) -> Self {
        Self { region, bounds: region.shape.bounds(), area, mask: OnceCell::new() }
    }

    /// Holds every pixel, however the shape is rounded; an ellipse's angle may move by half a degree.
    fn envelope(&self) -> Corners {
        let [left, top, right, bottom] = self.bounds;
        let slack = match (self.area, self.region.shape) {
            (Area::ExactBox, _) => 0.0,
            (_, Shape::Rectangle(_)) => 2.0,
            (_, Shape::Ellipse(ellipse)) => 2.0 + 0.01 * (ellipse.radii[0] + ellipse.radii[1]),
        };
        [left - slack, top - slack, right + slack, bottom + slack]
    }

    #[inline]
    pub fn overlap(&self, other: &Self) -> f64 {
        let frame = match self.area {
            Area::Mask(frame) => frame,
            Area::InclusiveBox => return box_overlap(self.bounds, other.bounds, 1.0),
            Area::ExactBox => return box_overlap(self.bounds, other.bounds, 0.0),
        };
        let (a, b) = (self.envelope(), other.envelope());
        if a[0] > b[2] || b[0] > a[2] || a[1] > b[3] || b[1] > a[3] {
            return 0.0;
        }
        let [ours, theirs] = [self, other]
            .map(|footprint| footprint.mask.get_or_init(|| Mask::of(&footprint.region.shape, frame)));
        ours.overlap(theirs)
    }
}

/// `pixel` is added to each width and height.
fn box_overlap(a: Corners, b: Corners, pixel: f64) -> f64 {
    let area = |[left, top, right, bottom]: Corners| {
        (right - left + pixel).max(0.0) * (bottom - top + pixel).max(0.0)
    };
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    if shared > 0.0 { shared / (area(a) + area(b) - shared) } else { 0.0 }
}

/// Drops each detection that overlaps a kept one of a higher score by more than `most`. They come by falling score.
pub fn suppress(detections: Vec<Footprint>, most: f64) -> Vec<Footprint> {
    let place = |footprint: &Footprint| {
        let [left, top, right, bottom] = footprint.envelope();
        Rectangle::from_corners([left, top], [right, bottom])
    };
    let mut kept: Vec<Footprint> = Vec::new();
    let mut higher = RTree::new();
    for detection in detections {
        if kept.last().is_some_and(|last| last.region.score > detection.region.score) {
            (higher.size()..kept.len())
                .for_each(|index| higher.insert(GeomWithData::new(place(&kept[index]), index)));
        }
        if !higher
            .locate_in_envelope_intersecting(place(&detection).envelope())
            .any(|near| kept[near.data].overlap(&detection) > most)
        {
            kept.push(detection);
        }
    }
    kept
}
