//! Scenes as the pages of a PDF, with the font embedded and the text selectable.

use anyhow::{Context, Result, anyhow};
use krilla::Document;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Size, Transform};
use krilla::image::Image;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::font;
use super::scene::{Drawn, Ink, Path, Photo, Scene, Text};

pub fn encode(scenes: &[&Scene]) -> Result<Vec<u8>> {
    let font = Font::new(font::bytes().into(), 0).context("the built-in font is invalid")?;
    let mut document = Document::new();
    for scene in scenes {
        let settings = PageSettings::from_wh(scene.width as f32, scene.height as f32)
            .context("a page has no size")?;
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for item in &scene.items {
            match &item.drawn {
                Drawn::Photo(photo) => draw_photo(&mut surface, photo)?,
                Drawn::Path(path) => draw_path(&mut surface, path),
                Drawn::Text(text) => draw_text(&mut surface, text, &font),
            }
        }
    }
    document
        .finish()
        .map_err(|error| anyhow!("cannot make the PDF: {error:?}"))
}

fn paint(ink: Ink) -> (Paint, NormalizedF32) {
    let [red, green, blue] = ink.rgb;
    (
        rgb::Color::new(red, green, blue).into(),
        NormalizedF32::new(ink.opacity).unwrap_or(NormalizedF32::ONE),
    )
}

fn fill(ink: Ink) -> Fill {
    let (paint, opacity) = paint(ink);
    Fill {
        paint,
        opacity,
        ..Fill::default()
    }
}

fn draw_photo(surface: &mut Surface, photo: &Photo) -> Result<()> {
    let image = Image::from_jpeg(photo.jpeg.clone().into(), true)
        .map_err(|error| anyhow!("cannot embed a photograph: {error}"))?;
    let size = Size::from_wh(photo.size.0 as f32, photo.size.1 as f32)
        .context("a photograph has no size")?;
    surface.push_transform(&Transform::from_translate(
        photo.at.0 as f32,
        photo.at.1 as f32,
    ));
    surface.draw_image(image, size);
    surface.pop();
    Ok(())
}

fn draw_path(surface: &mut Surface, path: &Path) {
    let mut builder = PathBuilder::new();
    for (index, &(x, y)) in path.points.iter().enumerate() {
        let step = if index == 0 {
            PathBuilder::move_to
        } else {
            PathBuilder::line_to
        };
        step(&mut builder, x as f32, y as f32);
    }
    if path.is_closed {
        builder.close();
    }
    let (paint, opacity) = paint(path.ink);
    surface.set_fill(path.stroke.is_none().then(|| fill(path.ink)));
    surface.set_stroke(path.stroke.map(|stroke| {
        let dash = (!stroke.dashes.is_empty()).then(|| StrokeDash {
            array: stroke.dashes.to_vec(),
            offset: 0.0,
        });
        Stroke {
            paint,
            opacity,
            width: stroke.width,
            line_join: LineJoin::Round,
            dash,
            ..Stroke::default()
        }
    }));
    if let Some(outline) = builder.finish() {
        surface.draw_path(&outline);
    }
}

fn draw_text(surface: &mut Surface, text: &Text, font: &Font) {
    let glyph = |(start, character): (usize, char)| {
        let (id, advance) = font::glyph(character);
        KrillaGlyph::new(
            GlyphId::new(id.to_u32()),
            advance,
            0.0,
            0.0,
            0.0,
            start..start + character.len_utf8(),
            None,
        )
    };
    let glyphs: Vec<_> = text.text.char_indices().map(glyph).collect();
    let [a, b, c, d, e, f] = text.matrix();
    surface.set_stroke(None);
    surface.set_fill(Some(fill(text.ink)));
    surface.push_transform(&Transform::from_row(a, b, c, d, e, f));
    surface.draw_glyphs(
        Point::from_xy(0.0, 0.0),
        &glyphs,
        font.clone(),
        &text.text,
        text.size as f32,
        false,
    );
    surface.pop();
}
