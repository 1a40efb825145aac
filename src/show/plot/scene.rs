//! A finished drawing: paths and text, in points from the top left.

use std::sync::Arc;

pub type Xy = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub struct Ink {
    pub rgb: [u8; 3],
    pub opacity: f32,
}

#[derive(Clone)]
pub struct Path {
    pub points: Vec<Xy>,
    pub is_closed: bool,
    pub ink: Ink,
    /// Filled if there is no stroke.
    pub stroke: Option<Stroke>,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub width: f32,
    pub dashes: &'static [f32],
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    /// A point on the baseline.
    pub at: Xy,
    /// How much of the text comes before `at`: 0, 0.5 or 1.
    pub anchor: f64,
    pub size: f64,
    pub ink: Ink,
    /// Reads from bottom to top.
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
pub enum Drawn {
    Photo(Photo),
    Path(Path),
    Text(Text),
}

/// What an item belongs to, for a page that lets readers hide a series.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Owner {
    #[default]
    Frame,
    Series(usize),
    LegendEntry(usize),
}

#[derive(Clone)]
pub struct Item {
    pub drawn: Drawn,
    pub owner: Owner,
}

/// What to tell a reader who points at a place on a curve.
#[derive(Clone)]
pub struct Hint {
    pub series: usize,
    pub at: Xy,
    pub values: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub items: Vec<Item>,
    pub hints: Vec<Hint>,
}

impl Scene {
    /// The scenes side by side, in several rows if there are many.
    pub fn tiled(scenes: &[&Self]) -> Self {
        let per_row = if scenes.len() <= 3 {
            3
        } else {
            2 * (scenes.len().isqrt() / 2).max(1)
        };
        let mut all = Self::default();
        for row in scenes.chunks(per_row) {
            let (mut left, top) = (0.0, all.height);
            for scene in row {
                all.items
                    .extend(scene.items.iter().map(|item| item.moved(left, top)));
                left += scene.width;
                all.height = all.height.max(top + scene.height);
            }
            all.width = all.width.max(left);
        }
        all
    }
}

impl Item {
    fn moved(&self, right: f64, down: f64) -> Self {
        let shift = |at: &mut Xy| *at = (at.0 + right, at.1 + down);
        let mut item = self.clone();
        match &mut item.drawn {
            Drawn::Path(path) => path.points.iter_mut().for_each(shift),
            Drawn::Text(Text { at, .. }) | Drawn::Photo(Photo { at, .. }) => shift(at),
        }
        item
    }
}

impl Text {
    /// The transform from the text's own space, where it starts at the origin and runs right.
    pub fn matrix(&self) -> [f32; 6] {
        let (x, y) = (self.at.0 as f32, self.at.1 as f32);
        let before = (self.anchor * super::font::width(&self.text, self.size)) as f32;
        if self.is_turned {
            [0.0, -1.0, 1.0, 0.0, x, y + before]
        } else {
            [1.0, 0.0, 0.0, 1.0, x - before, y]
        }
    }
}
