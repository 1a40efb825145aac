//! One line, as fields.

/// The start and end of a field.
pub type Span = (u32, u32);

pub struct Row<'a> {
    text: &'a [u8],
    spans: &'a [Span],
    /// The line as it stands in the file.
    pub raw: &'a [u8],
    pub line: u64,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub(super) fn new(text: &'a [u8], spans: &'a [Span], raw: &'a [u8], line: u64) -> Self {
        Self { text, spans, raw, line }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.spans.len()
    }

    /// The width without the empty fields that spreadsheets pad rows with.
    pub fn filled_width(&self) -> usize {
        self.spans.iter().rposition(|(start, end)| start < end).map_or(0, |last| last + 1)
    }

    #[inline(always)]
    pub fn field(&self, column: usize) -> &'a [u8] {
        self.fields_between(column, column)
    }

    /// Several fields as one, with what separates them.
    #[inline(always)]
    pub fn fields_between(&self, first: usize, last: usize) -> &'a [u8] {
        &self.text[self.spans[first].0 as usize..self.spans[last].1 as usize]
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        (0..self.width()).map(|column| self.field(column))
    }

    pub fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.field(column)).into_owned()
    }

    /// False for every empty row and comment, and true for nearly all other rows.
    #[inline(always)]
    pub(super) fn starts_plainly(&self) -> bool {
        self.spans.first().is_some_and(|&(start, end)| start < end && self.text[start as usize] != b'#')
    }

    pub(super) fn is_comment(&self) -> bool {
        self.width() > 0 && self.field(0).starts_with(b"#") && !self.raw.trim_ascii_start().starts_with(b"\"")
    }
}

/// The user's text for a message: in backticks, short, and safe for a terminal.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 80;
    let text = String::from_utf8_lossy(text.as_ref());
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{shown}{more}`")
}
