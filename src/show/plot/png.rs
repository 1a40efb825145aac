//! A scene as a PNG.

use anyhow::{Context, Result};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use tiny_skia::{
    Color, FillRule, FilterQuality, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, PixmapRef,
    Stroke, StrokeDash, Transform,
};

use super::font::{Font, units_per_em};
use super::scene::{Path, Photo, Primitive, Rgba, Scene, Text};

const MOST_PIXELS: f64 = 5e7;

/// The keyword and text of the PNG chunk that marks a picture as made by this program.
const SOFTWARE: (&str, &str) = ("Software", "evaluate");

pub fn is_own_png(path: &std::path::Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else {
        return false;
    };
    png::Decoder::new(std::io::BufReader::new(file))
        .read_info()
        .is_ok_and(|reader| {
            reader
                .info()
                .uncompressed_latin1_text
                .iter()
                .any(|chunk| (&*chunk.keyword, &*chunk.text) == SOFTWARE)
        })
}

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    // Journals ask for 300 dots per inch; a photograph has no such detail to show.
    let has_photo = scene
        .items
        .iter()
        .any(|item| matches!(item.drawn, Primitive::Photo(_)));
    let scale = (if has_photo { 160.0_f64 } else { 300.0 } / 72.0)
        .min((MOST_PIXELS / (scene.width * scene.height)).sqrt());
    let [width, height] = [scene.width, scene.height].map(|points| (points * scale).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).context("the picture has no size")?;
    pixmap.fill(Color::WHITE);
    let page = Transform::from_scale(scale as f32, scale as f32);
    for item in &scene.items {
        match &item.drawn {
            Primitive::Photo(photo) => draw_photo(&mut pixmap, photo, page)?,
            Primitive::Path(path) => draw_path(&mut pixmap, path, page),
            Primitive::Text(text) => draw_text(&mut pixmap, text, &scene.font, page)?,
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let per_metre = (scale * 72.0 / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.add_text_chunk(SOFTWARE.0.to_owned(), SOFTWARE.1.to_owned())?;
    encoder.set_color(png::ColorType::Rgb);
    // Stronger compression hardly shrinks a photograph.
    if has_photo {
        encoder.set_compression(png::Compression::Fast);
    } else {
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    }
    let rgb: Vec<_> = pixmap
        .pixels()
        .iter()
        .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
        .collect();
    encoder
        .write_header()?
        .write_image_data(rgb.as_flattened())?;
    Ok(bytes)
}

fn paint(ink: Rgba) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(
        ink.rgb[0],
        ink.rgb[1],
        ink.rgb[2],
        (ink.opacity * 255.0) as u8,
    );
    paint
}

fn draw_photo(pixmap: &mut Pixmap, photo: &Photo, page: Transform) -> Result<()> {
    let pixels = image::load_from_memory(&photo.jpeg)?.into_rgba8();
    let source = PixmapRef::from_bytes(&pixels, pixels.width(), pixels.height())
        .context("a photograph has no size")?;
    let (across, down) = (
        photo.size.0 as f32 / pixels.width() as f32,
        photo.size.1 as f32 / pixels.height() as f32,
    );
    let place = page
        .pre_translate(photo.at.0 as f32, photo.at.1 as f32)
        .pre_scale(across, down);
    pixmap.draw_pixmap(
        0,
        0,
        source,
        &PixmapPaint {
            quality: FilterQuality::Bilinear,
            ..PixmapPaint::default()
        },
        place,
        None,
    );
    Ok(())
}

fn draw_path(pixmap: &mut Pixmap, path: &Path, page: Transform) {
    let mut builder = PathBuilder::new();
    builder.move_to(path.points[0].0 as f32, path.points[0].1 as f32);
    path.points[1..]
        .iter()
        .for_each(|&(x, y)| builder.line_to(x as f32, y as f32));
    if path.is_closed {
        builder.close();
    }
    let Some(outline) = builder.finish() else {
        return;
    };
    match path.stroke {
        Some(stroke) => {
            let dash = StrokeDash::new(stroke.dash_lengths(), 0.0);
            let stroke = Stroke {
                width: stroke.width,
                line_join: LineJoin::Round,
                dash,
                ..Stroke::default()
            };
            pixmap.stroke_path(&outline, &paint(path.ink), &stroke, page, None);
        }
        None => pixmap.fill_path(&outline, &paint(path.ink), FillRule::Winding, page, None),
    }
}

fn draw_text(pixmap: &mut Pixmap, text: &Text, font: &Font, page: Transform) -> Result<()> {
    for (run, size, [a, b, c, d, e, f]) in text.runs(font) {
        let face = font.face(run.face);
        let (outlines, unit) = (face.outline_glyphs(), 1.0 / units_per_em(&face));
        let mut line = page
            .pre_concat(Transform::from_row(a, b, c, d, e, f))
            .pre_scale(size, -size);
        for glyph in run.glyphs {
            let mut pen = Pen(PathBuilder::new());
            if let Some(outline) = outlines.get(glyph.id.into()) {
                let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
                outline
                    .draw(settings, &mut pen)
                    .ok()
                    .context("the font is damaged")?;
            }
            if let Some(outline) = pen.0.finish() {
                let place = line
                    .pre_translate(glyph.offset.0, glyph.offset.1)
                    .pre_scale(unit, unit);
                pixmap.fill_path(&outline, &paint(text.ink), FillRule::Winding, place, None);
            }
            line = line.pre_translate(glyph.advance, 0.0);
        }
    }
    Ok(())
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.cubic_to(cx0, cy0, cx1, cy1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
