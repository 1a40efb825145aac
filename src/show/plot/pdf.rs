//! Scenes as the pages of a PDF, with the font embedded and the text selectable.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use krilla::color::rgb;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::{PathBuilder, Point, Size, Transform};
use krilla::image::Image;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings};

use super::font::{FaceBytes, Glyph};
use super::scene::{Path, Photo, Primitive, Rgba, Scene, Text};

/// Encodes the scenes, which must share one font.
pub fn encode(scenes: &[Scene]) -> Result<Vec<u8>> {
    let embed = |face: &FaceBytes| {
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = face.clone();
        Font::new(bytes.into(), 0).context("the font cannot be embedded in a PDF")
    };
    let faces = scenes.iter().take(1).flat_map(|scene| &scene.font.faces);
    let faces = faces.map(embed).collect::<Result<Vec<_>>>()?;
    // pdflatex warns about any later PDF version.
    let configuration = ConfigurationBuilder::new()
        .with_version(PdfVersion::Pdf15)
        .finish();
    let mut document = Document::new_with(SerializeSettings {
        configuration: configuration.expect("without validators, any version will do"),
        ..SerializeSettings::default()
    });
    for scene in scenes {
        let settings = PageSettings::from_wh(scene.width as f32, scene.height as f32)
            .context("a page has no size")?;
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for item in &scene.items {
            match &item.drawn {
                Primitive::Photo(photo) => draw_photo(&mut surface, photo)?,
                Primitive::Path(path) => draw_path(&mut surface, path),
                Primitive::Text(text) => draw_text(&mut surface, text, scene, &faces),
            }
        }
    }
    document
        .finish()
        .map_err(|error| anyhow!("cannot make the PDF: {error:?}"))
}

fn paint(ink: Rgba) -> (Paint, NormalizedF32) {
    let [red, green, blue] = ink.rgb;
    (
        rgb::Color::new(red, green, blue).into(),
        NormalizedF32::new(ink.opacity).unwrap_or(NormalizedF32::ONE),
    )
}

fn fill(ink: Rgba) -> Fill {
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
            array: stroke.dash_lengths(),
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

fn draw_text(surface: &mut Surface, text: &Text, scene: &Scene, faces: &[Font]) {
    let glyph = |glyph: &Glyph| {
        let (id, (right, up)) = (GlyphId::new(glyph.id), glyph.offset);
        KrillaGlyph::new(
            id,
            glyph.advance,
            right,
            up,
            0.0,
            glyph.cluster.clone(),
            None,
        )
    };
    surface.set_stroke(None);
    surface.set_fill(Some(fill(text.ink)));
    for (run, size, [a, b, c, d, e, f]) in text.runs(&scene.font) {
        let glyphs: Vec<_> = run.glyphs.iter().map(glyph).collect();
        surface.push_transform(&Transform::from_row(a, b, c, d, e, f));
        surface.draw_glyphs(
            Point::from_xy(0.0, 0.0),
            &glyphs,
            faces[run.face].clone(),
            &run.text,
            size,
            false,
        );
        surface.pop();
    }
}
