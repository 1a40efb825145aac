//! Lines that have been split into fields.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Result, RowError};
use crate::support::text::lossy;

/// The start and end of a field.
pub type Span = (u32, u32);

/// Consecutive lines with the same number of fields. Readers that must be fast go down each column
/// in a loop of its own.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub text: &'a [u8],
    /// The position before each field. In plain text that is where the field before it ends.
    pub befores: &'a [u32],
    pub ends: &'a [u32],
    pub width: usize,
    /// The step from one row to the next in `befores` and `ends`.
    pub stride: usize,
    /// If the fields were tidied, the original text and the span of each line in it.
    pub raws: Option<(&'a [u8], &'a [Span])>,
    /// None for the rows of a text file.
    pub typed: Option<Typed<'a>>,
    pub first_line: u64,
    pub count: usize,
}

/// The values of the columns that need no parsing, laid out as the fields are.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub numbers: &'a [f64],
    pub is_numeric: &'a [bool],
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn line(&self, row: usize) -> u64 {
        self.first_line + row as u64
    }

    /// True if the text is known to be ASCII, with no padding or quotes.
    pub fn is_plain_ascii(&self) -> bool {
        self.raws.is_none() && self.typed.is_none()
    }

    /// Several fields of a row as one, with what separates them.
    #[inline(always)]
    pub fn cell(&self, row: usize, [first, last]: [usize; 2]) -> &'a [u8] {
        let start = row * self.stride;
        &self.text
            [self.befores[start + first].wrapping_add(1) as usize..self.ends[start + last] as usize]
    }

    /// The `cell` of every row for these fields.
    #[inline(always)]
    pub fn column(&self, fields: [usize; 2]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let text = self.text;
        self.places(fields).map(move |place| &text[place])
    }

    /// The byte ranges in the text of the cells that `column` gives.
    #[inline(always)]
    pub fn places(
        &self,
        [first, last]: [usize; 2],
    ) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (befores, ends) = (self.befores, self.ends);
        let starts = (0..self.count * self.stride).step_by(self.stride);
        starts.map(move |start| {
            befores[start + first].wrapping_add(1) as usize..ends[start + last] as usize
        })
    }

    /// The values of a column, if they are stored as numbers. It then has no text.
    #[inline(always)]
    pub fn numbers(&self, column: usize) -> Option<impl Iterator<Item = f64> + use<'a>> {
        let typed = self.typed.filter(|typed| typed.is_numeric[column])?;
        let rows = typed.numbers[..self.count * self.stride].chunks_exact(self.stride);
        Some(rows.map(move |row| row[column]))
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'_, 'a> {
        Row {
            rows: self,
            index,
            line: self.line(index),
        }
    }

    /// The rows on these lines.
    pub fn on_lines(&self, lines: Range<u64>) -> Self {
        let [start, end] = [lines.start, lines.end]
            .map(|line| line.saturating_sub(self.first_line).min(self.count as u64) as usize);
        let skipped = (start * self.stride).min(self.ends.len());
        Self {
            befores: &self.befores[skipped..],
            ends: &self.ends[skipped..],
            raws: self.raws.map(|(text, lines)| (text, &lines[start..])),
            typed: self.typed.map(|typed| Typed {
                numbers: typed.numbers.get(skipped..).unwrap_or_default(),
                ..typed
            }),
            first_line: self.line(start),
            count: end - start,
            ..*self
        }
    }

    /// Visits the index of each row, until the first error.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize) -> Result<()>) -> Result<(), RowError> {
        for row in 0..self.count {
            if let Err(error) = visit(row) {
                return Err(RowError {
                    line: self.line(row),
                    error,
                });
            }
        }
        Ok(())
    }
}

pub struct Row<'r, 'a> {
    rows: &'r Rows<'a>,
    index: usize,
    pub line: u64,
}

impl<'a> Row<'_, 'a> {
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.rows.width
    }

    /// Whether the row has `width` fields, apart from empty ones after them.
    #[inline]
    pub fn has_width(&self, width: usize) -> bool {
        self.width() >= width && self.filled_width() <= width
    }

    /// The width without the empty fields that spreadsheets pad rows with.
    #[inline]
    pub fn filled_width(&self) -> usize {
        (0..self.width())
            .rfind(|&column| !self.field(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    #[inline(always)]
    pub fn field(&self, column: usize) -> &'a [u8] {
        debug_assert!(column < self.width());
        self.rows.cell(self.index, [column; 2])
    }

    /// The value in a column, if it is stored as a number. It then has no text.
    #[inline(always)]
    pub fn number(&self, column: usize) -> Option<f64> {
        let typed = self.rows.typed.filter(|typed| typed.is_numeric[column])?;
        Some(typed.numbers[self.index * self.rows.stride + column])
    }

    /// Several fields as one, with what separates them.
    #[inline(always)]
    pub fn fields_between(&self, first: usize, last: usize) -> Cow<'a, [u8]> {
        if first == last || self.rows.typed.is_none() {
            return self.rows.cell(self.index, [first, last]).into();
        }
        let fields: Vec<_> = (first..=last).map(|column| self.field(column)).collect();
        fields.join(&b' ').into()
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        (0..self.width()).map(|column| self.field(column))
    }

    pub fn text(&self, column: usize) -> String {
        lossy(self.field(column))
    }

    /// The whole row as one name, without any empty fields after it.
    pub fn as_name(&self) -> String {
        lossy(self.fields_between(0, self.filled_width().saturating_sub(1)))
    }

    /// The line as it stands in the file.
    pub fn raw(&self) -> Cow<'a, [u8]> {
        match self.rows.raws {
            Some((text, lines)) => {
                text[lines[self.index].0 as usize..lines[self.index].1 as usize].into()
            }
            None => self.fields_between(0, self.width() - 1),
        }
    }

    pub fn is_comment(&self) -> bool {
        self.width() > 0
            && self.field(0).starts_with(b"#")
            && !is_spreadsheet_error(self.field(0))
            && !self.raw().trim_ascii_start().starts_with(b"\"")
    }

    pub fn is_data(&self) -> bool {
        self.filled_width() > 0 && !self.is_comment()
    }
}

/// Whether a field is an error such as `#N/A`, `#DIV/0!`, `#NAME?`, or the German `#NV`.
fn is_spreadsheet_error(field: &[u8]) -> bool {
    match field {
        b"#N/A" | b"#NV" | b"#N/D" | b"#N/B" => true,
        [b'#', name @ .., b'!' | b'?'] => {
            (3..=8).contains(&name.len())
                && name
                    .iter()
                    .all(|byte| byte.is_ascii_uppercase() || b"/0".contains(byte))
        }
        _ => false,
    }
}

/// Takes rows, or a line that could not be split. An empty row or a comment always comes alone.
pub type Visit<'v, Stop> = &'v mut dyn FnMut(Result<&Rows, RowError>) -> Result<(), Stop>;
