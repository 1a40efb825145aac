//! Taking padding and quotes off fields.

use csv_core::ReadRecordResult;

use crate::error::{Result, RowError, bail, error};
use crate::input::tables::row::{Rows, Span, Visit};
use crate::input::text::index::Index;
use crate::input::text::separator::Separator;

/// A no-break space, a zero-width space, and the byte-order mark that `cat` leaves mid-file.
const INVISIBLE: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

/// Gathers tidied lines until one comes that is unlike them.
pub struct Tidier {
    separator: Separator,
    /// The fields of the current line.
    fields: Vec<Span>,
    /// Built on first need, since that takes longer than splitting a small file.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
}

#[derive(Default)]
struct FieldBounds {
    befores: Vec<u32>,
    ends: Vec<u32>,
    lines: Vec<Span>,
    width: usize,
}

impl FieldBounds {
    #[inline(always)]
    fn push(&mut self, fields: &[Span], line: Span) {
        self.befores
            .extend(fields.iter().map(|(start, _)| start.wrapping_sub(1)));
        self.ends.extend(fields.iter().map(|(_, end)| end));
        self.lines.push(line);
        self.width = fields.len();
    }

    /// The fields are in `text` and the lines in `file`; `next_line` is the one after them.
    fn flush<Stop>(
        &mut self,
        text: &[u8],
        file: &[u8],
        next_line: u64,
        visit: Visit<Stop>,
    ) -> Result<(), Stop> {
        let Self {
            befores,
            ends,
            lines,
            width,
        } = self;
        if !lines.is_empty() {
            let (width, count) = (*width, lines.len());
            visit(Ok(&Rows {
                text,
                befores,
                ends,
                width,
                stride: width,
                raws: Some((file, lines)),
                typed: None,
                first_line: next_line - count as u64,
                count,
            }))?;
            befores.clear();
            ends.clear();
            lines.clear();
        }
        Ok(())
    }
}

impl Tidier {
    pub fn new(separator: Separator) -> Self {
        Self {
            separator,
            fields: Vec::new(),
            csv: None,
            unquoted: Vec::new(),
        }
    }

    pub fn split<Stop>(
        &mut self,
        text: &[u8],
        index: &Index,
        first_line: u64,
        visit: Visit<Stop>,
    ) -> Result<(), Stop> {
        let (mut bounds, mut gathered) = (index.bounds(), FieldBounds::default());
        let has_nul = memchr::memchr(
            0,
            &text[bounds[0].wrapping_add(1) as usize..bounds[bounds.len() - 1] as usize],
        )
        .is_some();
        for (&line_end, line) in index.line_ends().iter().zip(first_line..) {
            let stride = 1 + bounds[1..]
                .iter()
                .take_while(|&&bound| bound < line_end)
                .count();
            let width =
                stride - usize::from(stride > 1 && text[bounds[stride - 1] as usize] == b'\r');
            let whole = (bounds[0].wrapping_add(1), bounds[width]);
            let raw = &text[whole.0 as usize..whole.1 as usize];
            let is_simple = self.trim_fields(text, &bounds[..=width], raw);
            bounds = &bounds[stride..];
            let is_damaged = has_nul && raw.contains(&0);
            let may_be_no_data = self.fields.iter().all(|(start, end)| start == end)
                || text[self.fields[0].0 as usize] == b'#';
            if !is_simple || is_damaged || may_be_no_data || self.fields.len() != gathered.width {
                gathered.flush(text, text, line, visit)?;
            }
            if is_damaged {
                visit(Err(RowError {
                    line,
                    error: error!(
                        DamagedFile,
                        "the line holds NUL bytes; the file is damaged or is not text"
                    ),
                }))?;
            } else if let Err(error) = if is_simple { Ok(()) } else { self.unquote(raw) } {
                visit(Err(RowError { line, error }))?;
            } else {
                gathered.push(&self.fields, whole);
                if !is_simple || may_be_no_data {
                    gathered.flush(
                        if is_simple { text } else { &self.unquoted },
                        text,
                        line + 1,
                        visit,
                    )?;
                }
            }
        }
        gathered.flush(
            text,
            text,
            first_line + index.line_ends().len() as u64,
            visit,
        )
    }

    /// Trims the fields, and drops quotes that merely wrap one. Returns false if there is other
    /// quoting, which is left to the csv crate.
    #[inline(always)]
    fn trim_fields(&mut self, text: &[u8], bounds: &[u32], raw: &[u8]) -> bool {
        self.fields.clear();
        for pair in bounds.windows(2) {
            let span = trim(text, (pair[0].wrapping_add(1), pair[1]));
            match &text[span.0 as usize..span.1 as usize] {
                [b'"', inner @ .., b'"']
                    if !inner
                        .iter()
                        .fold(false, |found, &byte| found | (byte == b'"')) =>
                {
                    self.fields.push(trim(text, (span.0 + 1, span.1 - 1)));
                }
                [b'"', ..] if !raw.trim_ascii_start().starts_with(b"#") => return false,
                [] if self.separator == Separator::Spaces => {}
                _ => self.fields.push(span),
            }
        }
        true
    }

    fn unquote(&mut self, raw: &[u8]) -> Result<()> {
        let [delimiter, also] = self.separator.bytes();
        let csv = self.csv.get_or_insert_with(|| {
            Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter).build())
        });
        let line = without_padding_before_quotes(raw, delimiter, also);
        let mut ends = vec![0; line.len() + 1];
        self.unquoted.resize(line.len(), 0);
        csv.reset();
        let (ReadRecordResult::Record, _, _, count) =
            csv.read_record(&line, &mut self.unquoted, &mut ends)
        else {
            bail!(
                MalformedRow,
                "a quote opens here but does not close at the end of a field; close it, or double \
                 it if it is part of the text"
            );
        };
        let starts = std::iter::once(0).chain(ends.iter().copied());
        let fields = starts
            .zip(&ends[..count])
            .map(|(start, &end)| trim(&self.unquoted, (start as u32, end as u32)));
        self.fields.clear();
        self.fields.extend(
            fields.filter(|(start, end)| start < end || self.separator != Separator::Spaces),
        );
        Ok(())
    }
}

/// The line as the csv crate wants it: one delimiter, which a quote must follow directly.
fn without_padding_before_quotes(raw: &[u8], delimiter: u8, also: u8) -> Vec<u8> {
    let mut line = Vec::with_capacity(raw.len() + 1);
    let mut in_quotes = false;
    for &byte in raw {
        let starts_field = !in_quotes && line.last().is_none_or(|&last| last == delimiter);
        in_quotes ^= byte == b'"';
        if byte == also && !in_quotes {
            line.push(delimiter);
        } else if !(starts_field && byte == b' ') {
            line.push(byte);
        }
    }
    line.push(b'\n');
    line
}

/// Drops white space, control bytes such as Ctrl-Z, and invisible characters from both ends.
#[inline(always)]
fn trim(text: &[u8], (mut start, mut end): Span) -> Span {
    loop {
        let field = &text[start as usize..end as usize];
        let invisible = || INVISIBLE.iter().map(|text| text.as_bytes());
        match field {
            [] => break,
            [..=b' ', ..] => start += 1,
            [.., ..=b' '] => end -= 1,
            [..0x80] | [..0x80, .., ..0x80] => break,
            _ => {
                if let Some(mark) = invisible().find(|mark| field.starts_with(mark)) {
                    start += mark.len() as u32;
                } else if let Some(mark) = invisible().find(|mark| field.ends_with(mark)) {
                    end -= mark.len() as u32;
                } else {
                    break;
                }
            }
        }
    }
    (start, end)
}
