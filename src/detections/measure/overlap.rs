//! The overlap of two regions under each protocol, and non-maximum suppression.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::mask::{ClipBounds, Mask};
use super::region::{Corners, Region, Shape};

/// How detections are matched with faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Protocol {
    /// The best one-to-one matching, on pixels inside the image
    Fddb,
    /// Each box in turn takes the face that it overlaps most
    Voc,
    /// The same, with equal scores in their file's order, and AP over 1,000 thresholds
    Wider,
}

impl Protocol {
    /// Whether a detection with this overlap is on a face.
    pub(crate) fn is_enough(self, overlap: f64, iou: f64) -> bool {
        match self {
            Self::Fddb => overlap > iou,
            Self::Voc | Self::Wider => overlap >= iou,
        }
    }
}

/// How the area of a region is measured.
#[derive(Clone, Copy)]
pub enum Area {
    /// The pixels that OpenCV would draw within the frame.
    Mask(ClipBounds),
    /// The bounding box with inclusive corners, so that it is right − left + 1 wide.
    InclusiveBox,
    /// The bounding box as it is, for coordinates from 0 to 1.
    ExactBox,
}

/// A region, ready to be compared with others in its image.
pub struct Footprint {
    pub region: Region,
    bounds: Corners,
    area: Area,
    /// The pixel mask, made on demand, since most detections touch no face and never need one.
    mask: OnceCell<Mask>,
}

impl Footprint {
    pub fn new(region: Region, area: Area) -> Self {
        Self {
            region,
            bounds: region.shape.bounds(),
            area,
            mask: OnceCell::new(),
        }
    }

    /// A box around every pixel, allowing for rounding, which may turn an ellipse by half a degree.
    fn envelope(&self) -> Corners {
        let [left, top, right, bottom] = self.bounds;
        let slack = match (self.area, self.region.shape) {
            (Area::ExactBox, _) => 0.0,
            (_, Shape::Rectangle(_)) => 2.0,
            (_, Shape::Ellipse(ellipse)) => 2.0 + 0.01 * (ellipse.radii[0] + ellipse.radii[1]),
        };
        [left - slack, top - slack, right + slack, bottom + slack]
    }

    /// The edges of a box around what counts towards the area.
    fn edges(&self) -> Corners {
        let [left, top, right, bottom] = self.bounds;
        match (self.area, self.region.shape) {
            (Area::ExactBox, _) => self.bounds,
            (Area::InclusiveBox, _) => [left, top, right + 1.0, bottom + 1.0],
            (Area::Mask(frame), Shape::Rectangle(corners)) => frame.clip(corners),
            (Area::Mask(_), Shape::Ellipse(_)) => self.envelope(),
        }
    }

    /// Bounds on the edges of any region that overlaps this one by more than `least`.
    fn edges_of_rivals(&self, least: f64) -> AABB<Corners> {
        const FAR: f64 = 1e12;
        let [left, top, right, bottom] = self.edges();
        if let (Area::Mask(_), Shape::Ellipse(_)) = (self.area, self.region.shape) {
            // Clipped ellipses may be alike whatever their boxes are, as long as those touch.
            return AABB::from_corners([-FAR, -FAR, left, top], [right, bottom, FAR, FAR]);
        }
        // The intersection's width is more than `least` of the union's. That bounds how far an edge
        // can lie inside or outside ours.
        let shares = [1.0 - least, ((1.0 - least) / least).min(FAR)].map(|share| share + 1e-6);
        let [[in_x, out_x], [in_y, out_y]] =
            [right - left, bottom - top].map(|side| shares.map(|share| share * side.max(0.0)));
        AABB::from_corners(
            [left - out_x, top - out_y, right - in_x, bottom - in_y],
            [left + in_x, top + in_y, right + out_x, bottom + out_y],
        )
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
        let [ours, theirs] = [self, other].map(|footprint| {
            footprint
                .mask
                .get_or_init(|| Mask::of(&footprint.region.shape, frame))
        });
        ours.overlap(theirs)
    }
}

/// The IoU of two boxes, with `pixel` added to each width and height.
fn box_overlap(a: Corners, b: Corners, pixel: f64) -> f64 {
    let area = |[left, top, right, bottom]: Corners| {
        (right - left + pixel).max(0.0) * (bottom - top + pixel).max(0.0)
    };
    let shared = area([
        a[0].max(b[0]),
        a[1].max(b[1]),
        a[2].min(b[2]),
        a[3].min(b[3]),
    ]);
    if shared > 0.0 {
        shared / (area(a) + area(b) - shared)
    } else {
        0.0
    }
}

/// Finds the faces that a detection touches.
pub struct Neighbours<'a> {
    faces: &'a [Footprint],
    /// A spatial index, built only if there are many faces.
    tree: Option<RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(faces: &'a [Footprint]) -> Self {
        let placed = |(index, face): (usize, &Footprint)| {
            let [left, top, right, bottom] = face.envelope();
            GeomWithData::new(Rectangle::from_corners([left, top], [right, bottom]), index)
        };
        Self {
            faces,
            tree: (faces.len() > 64)
                .then(|| RTree::bulk_load(faces.iter().enumerate().map(placed).collect())),
        }
    }

    /// Lists each face that the detection touches with its overlap, in the faces' order.
    pub fn touched_by(&self, detection: &Footprint, touched: &mut Vec<(usize, f64)>) {
        touched.clear();
        let with_overlap = |face: usize| {
            Some((face, self.faces[face].overlap(detection))).filter(|(_, overlap)| *overlap > 0.0)
        };
        let Some(tree) = &self.tree else {
            return touched.extend((0..self.faces.len()).filter_map(with_overlap));
        };
        let [left, top, right, bottom] = detection.envelope();
        let _: ControlFlow<()> = tree.locate_in_envelope_intersecting_int(
            AABB::from_corners([left, top], [right, bottom]),
            |face| {
                touched.extend(with_overlap(face.data));
                ControlFlow::Continue(())
            },
        );
        touched.sort_unstable_by_key(|(face, _)| *face);
    }
}

/// Non-maximum suppression: drops each detection that overlaps a kept one with a higher score by
/// more than `most`. The detections must be sorted by descending score.
pub fn suppress(detections: Vec<Footprint>, most: f64) -> Vec<Footprint> {
    let mut kept: Vec<Footprint> = Vec::new();
    // Each box is a point in four dimensions, where boxes that overlap much are near each other.
    let mut higher = RTree::new();
    for detection in detections {
        if kept
            .last()
            .is_some_and(|last| last.region.score > detection.region.score)
        {
            for (index, footprint) in kept.iter().enumerate().skip(higher.size()) {
                higher.insert(GeomWithData::new(footprint.edges(), index));
            }
        }
        let is_suppressed = higher
            .locate_in_envelope_int(detection.edges_of_rivals(most), |rival| {
                if kept[rival.data].overlap(&detection) > most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })
            .is_break();
        if !is_suppressed {
            kept.push(detection);
        }
    }
    kept
}
