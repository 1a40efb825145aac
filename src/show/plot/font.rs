//! The font of a figure. Two are built in, so that plots look the same everywhere.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};
use unicode_bidi::BidiInfo;

const SERIF: &[u8] = include_bytes!("fonts/LiberationSerif-Regular.ttf");
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const ON_THE_LINE: &str = "0123456789−";

pub type FaceBytes = Arc<Cow<'static, [u8]>>;

/// A face, and DejaVu Sans for the characters that it lacks.
#[derive(Clone)]
pub struct Font {
    pub faces: Vec<FaceBytes>,
    /// The font families, in CSS syntax.
    pub families: String,
    /// A cache of glyphs, since each look-up parses the faces' tables.
    known: Arc<Mutex<foldhash::HashMap<char, ShapedGlyph>>>,
}

/// The glyph of a character, in the first face that has one.
#[derive(Clone, Copy)]
struct ShapedGlyph {
    face: usize,
    id: u32,
    advance: f32,
}

/// Glyphs of one face and one size.
pub struct GlyphRun {
    pub face: usize,
    pub text: String,
    pub glyphs: Vec<Glyph>,
    /// The size and the height of the baseline, as fractions of the text size.
    pub scale: f32,
    pub rise: f32,
}

/// A glyph, whose lengths are fractions of the run's size.
pub struct Glyph {
    pub id: u32,
    pub advance: f32,
    pub offset: (f32, f32),
    /// The bytes of the run's text that it stands for.
    pub cluster: Range<usize>,
}

impl GlyphRun {
    /// The width, as a fraction of the text size.
    pub fn width(&self) -> f32 {
        self.scale * self.glyphs.iter().map(|glyph| glyph.advance).sum::<f32>()
    }
}

impl Default for Font {
    fn default() -> Self {
        Self {
            faces: vec![Arc::new(dejavu::sans::regular().into())],
            families: "'DejaVu Sans', Verdana, sans-serif".to_owned(),
            known: Arc::default(),
        }
    }
}

impl Font {
    /// Liberation Serif, which has the widths and the look of Times.
    pub fn serif() -> Self {
        Self::before_default(
            SERIF.into(),
            "'Liberation Serif', 'Times New Roman', Times, serif",
        )
    }

    /// A TrueType or OpenType font, or the first of a collection.
    pub fn of_file(bytes: Vec<u8>) -> Result<Self> {
        let face = FontRef::from_index(&bytes, 0).ok();
        let face = face
            .filter(|face| face.outline_glyphs().format().is_some() && units_per_em(face) > 0.0);
        let face = face.context("it is not a .ttf, .otf or .ttc font with outlines")?;
        let family = face
            .localized_strings(StringId::FAMILY_NAME)
            .english_or_first();
        let family = family.iter().flat_map(|name| name.chars());
        let family: String = family
            .filter(|c| c.is_alphanumeric() || " -".contains(*c))
            .collect();
        let families = format!("'{family}', {}", Self::default().families);
        Ok(Self::before_default(bytes.into(), &families))
    }

    fn before_default(face: Cow<'static, [u8]>, families: &str) -> Self {
        Self {
            faces: [vec![Arc::new(face)], Self::default().faces].concat(),
            families: families.to_owned(),
            known: Arc::default(),
        }
    }

    pub fn face(&self, index: usize) -> FontRef<'_> {
        FontRef::from_index(&self.faces[index], 0).expect("it was checked when it was loaded")
    }

    /// The height of a digit, as a fraction of the text size.
    pub fn cap_height(&self) -> f64 {
        let metrics = self.face(0).metrics(Size::new(1.0), LocationRef::default());
        metrics
            .cap_height
            .filter(|height| (0.5..0.9).contains(height))
            .map_or(0.73, f64::from)
    }

    pub fn has(&self, character: char) -> bool {
        // Glyph 0 is the box that stands for a missing character.
        character.is_control() || self.letter(character).id != 0
    }

    fn letter(&self, character: char) -> ShapedGlyph {
        let mut known = self.known.lock().expect("no holder panics");
        *known.entry(character).or_insert_with(|| {
            let id_in = |face: usize| Some((face, self.face(face).charmap().map(character)?));
            let (face, id) = (0..self.faces.len()).find_map(id_in).unwrap_or_default();
            let metrics = self
                .face(face)
                .glyph_metrics(Size::unscaled(), LocationRef::default());
            ShapedGlyph {
                face,
                id: id.to_u32(),
                advance: metrics.advance_width(id).unwrap_or(0.0) / units_per_em(&self.face(face)),
            }
        })
    }

    /// The glyphs of a line, from left to right.
    pub fn runs(&self, text: &str) -> Vec<GlyphRun> {
        // These scripts join their letters, reorder them or run from right to left.
        let needs_shaping = |character| matches!(character, '\u{300}'..'\u{370}' | '\u{590}'..'\u{1d00}' | '\u{a800}'..'\u{ac00}');
        if !text.chars().any(needs_shaping) {
            return self.split_by_face(text);
        }
        let (bidi, mut runs) = (BidiInfo::new(text, None), Vec::new());
        for paragraph in &bidi.paragraphs {
            let (levels, ranges) = bidi.visual_runs(paragraph, paragraph.range.clone());
            for range in ranges {
                let is_reversed = levels[range.start].is_rtl();
                let mut part = self.split_by_face(&text[range]);
                part.iter_mut().for_each(|run| self.shape(run, is_reversed));
                if is_reversed {
                    part.reverse();
                }
                runs.append(&mut part);
            }
        }
        runs
    }

    /// A glyph for each character. Superscripts are small digits, since most faces lack some.
    fn split_by_face(&self, text: &str) -> Vec<GlyphRun> {
        let mut runs = Vec::<GlyphRun>::new();
        for character in text.chars() {
            let lowered = SUPERSCRIPTS
                .chars()
                .zip(ON_THE_LINE.chars())
                .find(|(raised, _)| *raised == character);
            let (character, scale, rise) =
                lowered.map_or((character, 1.0, 0.0), |(_, digit)| (digit, 0.72, 0.38));
            let ShapedGlyph { face, id, advance } = self.letter(character);
            if runs
                .last()
                .is_none_or(|run| (run.face, run.scale) != (face, scale))
            {
                runs.push(GlyphRun {
                    face,
                    text: String::new(),
                    glyphs: Vec::new(),
                    scale,
                    rise,
                });
            }
            let run = runs.last_mut().expect("one was added");
            let start = run.text.len();
            run.text.push(character);
            run.glyphs.push(Glyph {
                id,
                advance,
                offset: (0.0, 0.0),
                cluster: start..run.text.len(),
            });
        }
        runs
    }

    fn shape(&self, run: &mut GlyphRun, is_reversed: bool) {
        use harfrust::{Direction, ShaperData, UnicodeBuffer};
        let (face, mut buffer) = (self.face(run.face), UnicodeBuffer::new());
        buffer.push_str(&run.text);
        buffer.set_direction(if is_reversed {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        let shaped = ShaperData::new(&face)
            .shaper(&face)
            .build()
            .shape(buffer, &[]);
        let share = |units: i32| units as f32 / units_per_em(&face);
        let starts = shaped
            .glyph_infos()
            .iter()
            .map(|info| info.cluster as usize);
        let end_of = |start: usize| {
            starts
                .clone()
                .filter(|&other| other > start)
                .min()
                .unwrap_or(run.text.len())
        };
        let placed = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        let glyphs = placed.map(|(info, position)| Glyph {
            id: info.glyph_id,
            advance: share(position.x_advance),
            offset: (share(position.x_offset), share(position.y_offset)),
            cluster: info.cluster as usize..end_of(info.cluster as usize),
        });
        run.glyphs = glyphs.collect();
    }

    pub fn width(&self, text: &str, size: f64) -> f64 {
        size * f64::from(self.runs(text).iter().map(GlyphRun::width).sum::<f32>())
    }

    /// Wraps `text` into at most `most` lines of `room` points, after a space or a slash if
    /// possible. A text that is too long loses its middle, since names tend to differ at their
    /// ends.
    pub fn wrap(&self, text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = text;
        while lines.len() + 1 < most && self.width(rest, size) > room {
            let fitting = self
                .fitting_length(rest.chars(), size, room)
                .max(rest.chars().next().map_or(0, char::len_utf8));
            let end = rest[..fitting]
                .rfind([' ', '/', '_', '-'])
                .filter(|&end| 2 * end > fitting)
                .map_or(fitting, |end| end + 1);
            lines.push(rest[..end].trim_end().to_owned());
            rest = &rest[end..];
        }
        if self.width(rest, size) > room {
            let kept = self.fitting_length(rest.chars().rev(), size, room - size);
            lines.push(format!("…{}", &rest[rest.len() - kept..]));
        } else {
            lines.push(rest.to_owned());
        }
        lines
    }

    /// Shortens `text` to one line of `room` points.
    pub fn fit(&self, text: &str, size: f64, room: f64) -> String {
        self.wrap(text, size, room, 1).remove(0)
    }

    /// The length in bytes of as many characters as fit.
    fn fitting_length(
        &self,
        characters: impl Iterator<Item = char>,
        size: f64,
        mut room: f64,
    ) -> usize {
        let fits = |character: &char| {
            room -= self.width(character.encode_utf8(&mut [0; 4]), size);
            room >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }
}

pub fn units_per_em(face: &FontRef) -> f32 {
    face.head().map_or(0.0, |head| head.units_per_em().into())
}
