//! Drawing shapes over a photograph.

use std::sync::Arc;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, imageops};
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor, WHITE};

use super::appearance::Appearance;
use super::canvas::{Canvas, TEXT, record, stroke, text_style};
use super::geometry::{Rect, polygon};
use super::legend::{Legend, LegendEntry, Swatch};
use super::photo;
use super::scene::{Owner, Photo, Scene, Xy};
use super::style::{GUIDE, Pen, TITLE_SIZE};
use crate::report::picture::{Picture, Sketch, Tone};

/// The longer side of a view, in points.
const SIDE: f64 = 320.0;
const MARGIN: f64 = 10.0;
const LABEL_SIZE: f64 = 6.0;
/// A photograph's longer side is limited to this: enough for print, while files stay small.
const MOST_PIXELS: u32 = 800;
const JPEG_QUALITY: u8 = 72;
const VIEWS_PER_ROW: usize = 4;

pub fn draw(picture: &Picture, appearance: &Appearance) -> Result<Scene> {
    let pixels = picture.photo.as_deref().map(photo::pixels).transpose()?;
    let whole = pixels
        .as_ref()
        .map(|pixels| [0.0, 0.0, pixels.width().into(), pixels.height().into()]);
    let [left, top, right, bottom] = picture.window.or(whole).unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let window = Rect {
        left,
        top,
        right,
        bottom,
    };
    let scale = SIDE / window.width().max(window.height()).max(f64::MIN_POSITIVE);
    let size = (scale * window.width(), scale * window.height());
    let part = pixels
        .and_then(|pixels| visible_part(&pixels, window))
        .transpose()?;

    let cell = (size.0.max(0.8 * SIDE) + MARGIN, size.1 + 22.0);
    let width = MARGIN + cell.0 * picture.views.len().min(VIEWS_PER_ROW) as f64;
    let below = Rect::at(
        (
            MARGIN,
            20.0 + cell.1 * picture.views.len().div_ceil(VIEWS_PER_ROW) as f64,
        ),
        (width - 2.0 * MARGIN, f64::INFINITY),
    );
    let legend = Legend::below(picture.keys.iter().map(key).collect(), appearance, below);
    record(
        width,
        legend.bounds.bottom + 4.0,
        &appearance.font,
        |canvas| {
            canvas.text(
                &canvas.font.fit(&picture.title, TITLE_SIZE, width - MARGIN),
                (width / 2.0, 12.0),
                &text_style(TITLE_SIZE),
                HPos::Center,
            )?;
            for (index, view) in picture.views.iter().enumerate() {
                let middle = MARGIN / 2.0 + cell.0 * (0.5 + (index % VIEWS_PER_ROW) as f64);
                let frame = Rect::at(
                    (
                        middle - size.0 / 2.0,
                        37.0 + cell.1 * (index / VIEWS_PER_ROW) as f64,
                    ),
                    size,
                );
                let place = |(x, y): Xy| {
                    (
                        frame.left + scale * (x - window.left),
                        frame.top + scale * (y - window.top),
                    )
                };
                canvas.text(
                    &canvas.font.fit(&view.title, 9.0, cell.0),
                    (middle, frame.top - 8.0),
                    &text_style(9.0),
                    HPos::Center,
                )?;
                if let Some((jpeg, area)) = &part {
                    canvas.photo(Photo {
                        jpeg: jpeg.clone(),
                        at: place((area.left, area.top)),
                        size: (scale * area.width(), scale * area.height()),
                    });
                }
                canvas.outline(&frame.corners(), stroke(GUIDE, 0.5))?;
                view.sketches
                    .iter()
                    .try_for_each(|sketch| draw_sketch(canvas, sketch, frame, &place))?;
            }
            legend.draw(canvas)
        },
    )
}

/// The pixels within `window` as a JPEG, and where they lie.
fn visible_part(pixels: &RgbImage, window: Rect) -> Option<Result<(Arc<Vec<u8>>, Rect)>> {
    let whole = Rect::at((0.0, 0.0), (pixels.width().into(), pixels.height().into()));
    let corner = whole.nearest((window.left.ceil(), window.top.ceil()));
    let (right, bottom) = whole.nearest((window.right.floor(), window.bottom.floor()));
    let area = Rect {
        left: corner.0,
        top: corner.1,
        right,
        bottom,
    };
    let [left, top, width, height] =
        [area.left, area.top, area.width(), area.height()].map(|length| length as u32);
    (width > 0 && height > 0).then(|| {
        let mut part = imageops::crop_imm(pixels, left, top, width, height).to_image();
        if width.max(height) > MOST_PIXELS {
            let [width, height] = [width, height].map(|side| {
                (u64::from(side) * u64::from(MOST_PIXELS)).div_ceil(width.max(height).into()) as u32
            });
            part = imageops::thumbnail(&part, width, height);
        }
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&part)?;
        Ok((Arc::new(jpeg), area))
    })
}

fn pen(tone: Tone) -> Pen {
    let (color, width, dashes): (_, _, &[f32]) = match tone {
        Tone::Truth => (RGBColor(86, 180, 233), 0.9, &[]),
        Tone::Missed => (RGBColor(240, 190, 0), 1.8, &[4.0, 1.6]),
        Tone::Right => (RGBColor(0, 158, 115), 1.6, &[]),
        Tone::Wrong => (RGBColor(213, 64, 0), 1.2, &[5.0, 1.6]),
        Tone::Ignored => (RGBColor(130, 130, 130), 0.9, &[1.5, 1.5]),
        Tone::Fit => (RGBColor(213, 94, 0), 0.8, &[]),
        Tone::Amount(share) => {
            let [red, green, blue] = [(253.0, 150.0), (200.0, 10.0), (110.0, 30.0)]
                .map(|(low, high)| (low + share * (high - low)) as u8);
            (RGBColor(red, green, blue), 5.0, &[])
        }
    };
    Pen {
        color,
        width,
        dashes,
    }
}

fn key((text, tone): &(String, Tone)) -> LegendEntry {
    LegendEntry {
        text: text.clone(),
        sample: Swatch::Line(pen(*tone)),
        owner: Owner::Frame,
    }
}

fn draw_sketch(
    canvas: &Canvas,
    sketch: &Sketch,
    frame: Rect,
    place: &impl Fn(Xy) -> Xy,
) -> Result<()> {
    let (pen, points) = (
        pen(sketch.tone),
        sketch.points.iter().copied().map(place).collect::<Vec<_>>(),
    );
    if let Some(radius) = sketch.radius {
        for at in points.into_iter().filter(|&at| frame.contains(at)) {
            canvas.fill(
                &polygon(at, radius, if radius > 2.0 { 24 } else { 10 }),
                pen.color,
            )?;
            if let Some(label) = &sketch.label {
                canvas.text(
                    label,
                    (at.0 + radius + 0.8, at.1),
                    &text_style(0.8 * LABEL_SIZE),
                    HPos::Left,
                )?;
            }
        }
        return Ok(());
    }
    let pieces = frame.pieces(&points);
    for piece in &pieces {
        if sketch.tone == Tone::Missed {
            // Yellow alone is lost against skin.
            canvas.line(piece, stroke(TEXT, pen.width), &[])?;
        }
        pen.draw(canvas, piece)?;
    }
    let highest = pieces
        .iter()
        .flatten()
        .min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.total_cmp(&b.0)));
    let (Some(label), Some(&(x, y))) = (&sketch.label, highest) else {
        return Ok(());
    };
    let size = (canvas.font.width(label, LABEL_SIZE) + 2.0, LABEL_SIZE + 1.5);
    let tag = Rect::at(
        (
            x.min(frame.right - size.0) - pen.width / 2.0,
            (y - size.1).max(frame.top),
        ),
        size,
    );
    canvas.fill(&tag.corners(), pen.color.mix(1.0))?;
    canvas.text(
        label,
        (tag.left + 1.0, tag.top + size.1 / 2.0),
        &text_style(LABEL_SIZE).color(&WHITE),
        HPos::Left,
    )
}
