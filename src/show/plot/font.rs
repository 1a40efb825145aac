//! The one font, DejaVu Sans, which is built in so that plots look the same everywhere.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// The height of a digit, as a share of the font size.
pub const CAP_HEIGHT: f64 = 0.73;
pub const UNITS_PER_EM: f32 = 2048.0;

pub static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::new(bytes()).expect("the built-in font is valid"));
static CHARMAP: LazyLock<Charmap> = LazyLock::new(|| FONT.charmap());
static METRICS: LazyLock<GlyphMetrics> =
    LazyLock::new(|| FONT.glyph_metrics(Size::unscaled(), LocationRef::default()));

pub fn bytes() -> &'static [u8] {
    dejavu::sans::regular()
}

pub fn has(character: char) -> bool {
    character.is_control() || CHARMAP.map(character).is_some()
}

/// A character's glyph, and its advance as a share of the font size.
pub fn glyph(character: char) -> (GlyphId, f32) {
    let id = CHARMAP.map(character).unwrap_or(GlyphId::NOTDEF);
    (id, METRICS.advance_width(id).unwrap_or(0.0) / UNITS_PER_EM)
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text
        .chars()
        .map(|character| f64::from(glyph(character).1))
        .sum::<f64>()
}

/// `text` in at most `most` lines of `room` points, broken after a space or a slash where it can
/// be.
/// Too long a text loses its middle, since names tend to differ at their ends.
pub fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while lines.len() + 1 < most && width(rest, size) > room {
        let fitting = fitting_length(rest.chars(), size, room)
            .max(rest.chars().next().map_or(0, char::len_utf8));
        let end = rest[..fitting]
            .rfind([' ', '/', '_', '-'])
            .filter(|&end| 2 * end > fitting)
            .map_or(fitting, |end| end + 1);
        lines.push(rest[..end].trim_end().to_owned());
        rest = &rest[end..];
    }
    if width(rest, size) > room {
        let kept = fitting_length(rest.chars().rev(), size, room - size);
        lines.push(format!("…{}", &rest[rest.len() - kept..]));
    } else {
        lines.push(rest.to_owned());
    }
    lines
}

/// `text` on one line of `room` points.
pub fn fit(text: &str, size: f64, room: f64) -> String {
    wrap(text, size, room, 1).remove(0)
}

/// The length in bytes of as many characters as fit.
fn fitting_length(characters: impl Iterator<Item = char>, size: f64, mut room: f64) -> usize {
    let fits = |character: &char| {
        room -= size * f64::from(glyph(*character).1);
        room >= 0.0
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}
