//! A finished drawing: paths and text, in points from the top left.

use std::sync::Arc;

use super::font::{Font, GlyphRun};

pub type Xy = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub struct Rgba {
    pub rgb: [u8; 3],
    pub opacity: f32,
}

#[derive(Clone)]
pub struct Path {
    pub points: Vec<Xy>,
    pub is_closed: bool,
    pub ink: Rgba,
    /// The stroke, or `None` for a filled path.
    pub stroke: Option<Stroke>,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub width: f32,
    pub dashes: &'static [f32],
    /// The factor by which the dash lengths are scaled.
    pub dash_scale: f32,
}

impl Stroke {
    pub fn dash_lengths(self) -> Vec<f32> {
        self.dashes
            .iter()
            .map(|length| length * self.dash_scale)
            .collect()
    }
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    /// A point on the baseline.
    pub at: Xy,
    /// How much of the text comes before `at`: 0, 0.5 or 1.
    pub anchor: f64,
    pub size: f64,
    pub ink: Rgba,
    /// Whether the text is rotated to read from bottom to top.
    pub is_turned: bool,
}

#[derive(Clone)]
pub struct Photo {
    pub jpeg: Arc<Vec<u8>>,
    /// The top left corner.
    pub at: Xy,
    pub size: Xy,
}

#[derive(Clone)]
pub enum Primitive {
    Photo(Photo),
    Path(Path),
    Text(Text),
}

/// What an item belongs to, for a page that lets readers zoom, and hide a series.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Owner {
    #[default]
    Frame,
    /// The grid, the ticks and their labels.
    Ticks,
    Guide,
    Series(usize),
    /// The markers of a series, which keep their size when the reader zooms.
    Markers(usize),
    LegendBox,
    LegendEntry(usize),
}

#[derive(Clone)]
pub struct Item {
    pub drawn: Primitive,
    pub owner: Owner,
}

#[derive(Clone, Default)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub items: Vec<Item>,
    pub font: Font,
}

impl Scene {
    /// Tiles the scenes, which must share one font, in rows of `columns`.
    pub fn tiled(scenes: &[Self], columns: usize) -> Self {
        let mut all = Self::default();
        for row in scenes.chunks(columns) {
            let (mut left, top) = (0.0, all.height);
            for scene in row {
                all.items
                    .extend(scene.items.iter().map(|item| item.placed(1.0, (left, top))));
                left += scene.width;
                all.height = all.height.max(top + scene.height);
                all.font = scene.font.clone();
            }
            all.width = all.width.max(left);
        }
        all
    }

    pub fn scaled(self, scale: f64) -> Self {
        Self {
            width: scale * self.width,
            height: scale * self.height,
            items: self
                .items
                .iter()
                .map(|item| item.placed(scale, (0.0, 0.0)))
                .collect(),
            ..self
        }
    }
}

impl Item {
    fn placed(&self, scale: f64, (right, down): Xy) -> Self {
        let place = |at: &mut Xy| *at = (scale * at.0 + right, scale * at.1 + down);
        let mut item = self.clone();
        match &mut item.drawn {
            Primitive::Path(path) => {
                path.points.iter_mut().for_each(place);
                if let Some(stroke) = &mut path.stroke {
                    stroke.width *= scale as f32;
                    stroke.dash_scale *= scale as f32;
                }
            }
            Primitive::Text(text) => {
                place(&mut text.at);
                text.size *= scale;
            }
            Primitive::Photo(photo) => {
                place(&mut photo.at);
                photo.size = (scale * photo.size.0, scale * photo.size.1);
            }
        }
        item
    }
}

impl Text {
    /// Each run of glyphs with its size, and the transform from its own space, where it starts at
    /// the origin and runs right.
    pub fn runs(&self, font: &Font) -> Vec<(GlyphRun, f32, [f32; 6])> {
        let (x, y, size) = (self.at.0 as f32, self.at.1 as f32, self.size as f32);
        let runs = font.runs(&self.text);
        let mut along =
            -(self.anchor as f32) * size * runs.iter().map(GlyphRun::width).sum::<f32>();
        let place = |run: GlyphRun| {
            let (own_size, rise) = (size * run.scale, size * run.rise);
            let transform = if self.is_turned {
                [0.0, -1.0, 1.0, 0.0, x - rise, y - along]
            } else {
                [1.0, 0.0, 0.0, 1.0, x + along, y - rise]
            };
            along += size * run.width();
            (run, own_size, transform)
        };
        runs.into_iter().map(place).collect()
    }
}
