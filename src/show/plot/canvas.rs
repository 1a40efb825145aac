//! A plotters backend that records a scene, and the strokes that our drawings are made of.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::RGBColor;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingErrorKind,
};

use super::font::Font;
use super::scene::{self, Item, Owner, Primitive, Rgba, Scene, Stroke, Xy};
use crate::support::text::printable;

/// plotters uses integer coordinates, so a unit must be far smaller than the width of a line.
const UNITS_PER_POINT: f64 = 20.0;

pub fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

fn in_units((x, y): Xy) -> BackendCoord {
    (units(x), units(y))
}

fn in_points((x, y): BackendCoord) -> Xy {
    (
        f64::from(x) / UNITS_PER_POINT,
        f64::from(y) / UNITS_PER_POINT,
    )
}

pub fn text_style(size: f64) -> TextStyle<'static> {
    ("sans-serif", units(size)).into_font().color(&TEXT)
}

pub fn stroke(color: impl Color, width: f64) -> ShapeStyle {
    color.stroke_width(units(width) as u32)
}

/// The scene so far, and the drawing state that plotters cannot express.
#[derive(Default)]
#[allow(
    missing_debug_implementations,
    reason = "it is public only as the backend of plotters"
)]
pub struct Recording {
    scene: RefCell<Scene>,
    dashes: Cell<&'static [f32]>,
    owner: Cell<Owner>,
}

pub struct Canvas<'a> {
    pub area: DrawingArea<&'a Recording, Shift>,
    pub font: &'a Font,
    recording: &'a Recording,
}

/// The scene that `draw` makes on a page of the given size.
pub fn record(
    width: f64,
    height: f64,
    font: &Font,
    draw: impl FnOnce(&Canvas) -> Result<()>,
) -> Result<Scene> {
    let recording = Recording {
        scene: Scene {
            width,
            height,
            font: font.clone(),
            ..Scene::default()
        }
        .into(),
        ..Recording::default()
    };
    draw(&Canvas {
        area: (&recording).into_drawing_area(),
        font,
        recording: &recording,
    })?;
    Ok(recording.scene.into_inner())
}

impl Canvas<'_> {
    pub fn draw_for(&self, owner: Owner) {
        self.recording.owner.set(owner);
    }

    pub fn line(&self, points: &[Xy], style: ShapeStyle, dashes: &'static [f32]) -> Result<()> {
        self.recording.dashes.set(dashes);
        self.area.draw(&PathElement::new(
            points.iter().copied().map(in_units).collect::<Vec<_>>(),
            style,
        ))?;
        self.recording.dashes.set(&[]);
        Ok(())
    }

    pub fn outline(&self, corners: &[Xy], style: ShapeStyle) -> Result<()> {
        self.line(&[corners, &corners[..1]].concat(), style, &[])
    }

    pub fn fill(&self, corners: &[Xy], color: impl Color) -> Result<()> {
        let corners: Vec<_> = corners.iter().copied().map(in_units).collect();
        Ok(self.area.draw(&Polygon::new(corners, color.filled()))?)
    }

    pub fn photo(&self, photo: scene::Photo) {
        self.recording.scene.borrow_mut().items.push(Item {
            drawn: Primitive::Photo(photo),
            owner: Owner::Frame,
        });
    }

    /// Draws text that is vertically centred on `at`.
    pub fn text(&self, text: &str, at: Xy, style: &TextStyle, side: HPos) -> Result<()> {
        Ok(self
            .area
            .draw_text(text, &style.pos(Pos::new(side, VPos::Center)), in_units(at))?)
    }
}

type DrawResult = Result<(), DrawingErrorKind<Infallible>>;

impl Recording {
    fn push(&self, drawn: Primitive) -> DrawResult {
        self.scene.borrow_mut().items.push(Item {
            drawn,
            owner: self.owner.get(),
        });
        Ok(())
    }

    fn path(
        &self,
        corners: impl IntoIterator<Item = BackendCoord>,
        style: &impl BackendStyle,
        is_filled: bool,
    ) -> DrawResult {
        let mut points: Vec<_> = corners.into_iter().map(in_points).collect();
        points.dedup();
        let returns = points.len() > 3 && points.first() == points.last();
        points.truncate(points.len() - usize::from(returns));
        if points.len() < 2 || style.color().alpha == 0.0 {
            return Ok(());
        }
        let width = (f64::from(style.stroke_width()) / UNITS_PER_POINT) as f32;
        let stroke = (!is_filled).then(|| Stroke {
            width,
            dashes: self.dashes.get(),
            dash_scale: 1.0,
        });
        self.push(Primitive::Path(scene::Path {
            points,
            is_closed: returns || is_filled,
            ink: ink(style.color()),
            stroke,
        }))
    }
}

fn ink(color: BackendColor) -> Rgba {
    Rgba {
        rgb: color.rgb.into(),
        opacity: color.alpha as f32,
    }
}

impl DrawingBackend for &Recording {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        let scene = self.scene.borrow();
        (units(scene.width) as u32, units(scene.height) as u32)
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    /// Draws nothing, since one unit is too small to see.
    fn draw_pixel(&mut self, _: BackendCoord, _: BackendColor) -> DrawResult {
        Ok(())
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> DrawResult {
        self.path([from, to], style, false)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> DrawResult {
        self.path(path, style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> DrawResult {
        self.path(corners, style, true)
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        at: BackendCoord,
    ) -> DrawResult {
        let size = style.size() / UNITS_PER_POINT;
        let anchor = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let above = match style.anchor().v_pos {
            VPos::Top => 1.0,
            VPos::Center => 0.5,
            VPos::Bottom => 0.0,
        };
        let ((x, y), drop) = (
            in_points(at),
            above * self.scene.borrow().font.cap_height() * size,
        );
        let is_turned = matches!(style.transform(), FontTransform::Rotate270);
        let at = if is_turned {
            (x + drop, y)
        } else {
            (x, y + drop)
        };
        let text = printable(text);
        if text.is_empty() {
            return Ok(());
        }
        self.push(Primitive::Text(scene::Text {
            text,
            at,
            anchor,
            size,
            ink: ink(style.color()),
            is_turned,
        }))
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((
            self.scene.borrow().font.width(text, style.size()) as u32,
            style.size() as u32,
        ))
    }
}

pub const TEXT: RGBColor = RGBColor(26, 26, 26);
