//! Splitting lines into fields.

use std::fmt;

use anyhow::{Result, bail, ensure};
use csv_core::ReadRecordResult;
use wide::i8x16;

use super::blocks::Block;
use super::row::{Row, Span};

/// How many bytes are classified at once, and so may be read past the end of a line.
pub const LOOKAHEAD: usize = 64;

/// A no-break space, a zero-width space, and the byte-order mark that `cat` leaves mid-file.
const INVISIBLE: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Semicolon,
    Tab,
    Comma,
    Bar,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    /// The least likely to occur inside a field comes first.
    pub const ALL: [Self; 5] = [Self::Semicolon, Self::Tab, Self::Comma, Self::Bar, Self::Spaces];

    pub fn bytes(self) -> [u8; 2] {
        match self {
            Self::Semicolon => [b';'; 2],
            Self::Tab => [b'\t'; 2],
            Self::Comma => [b','; 2],
            Self::Bar => [b'|'; 2],
            Self::Spaces => [b' ', b'\t'],
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Semicolon => "semicolons",
            Self::Tab => "tabs",
            Self::Comma => "commas",
            Self::Bar => "vertical bars",
            Self::Spaces => "spaces",
        })
    }
}

/// Walks the lines of a block.
pub struct Splitter<'a> {
    block: &'a Block,
    separator: Separator,
    position: usize,
    /// The number of the line last split.
    pub line: u64,
    spans: Vec<Span>,
    /// Built on first need, since that takes longer than splitting a small file.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
}

impl<'a> Splitter<'a> {
    pub fn new(block: &'a Block, separator: Separator) -> Self {
        let (line, spans, unquoted) = (block.first_line - 1, Vec::new(), Vec::new());
        Self { block, separator, position: 0, line, spans, csv: None, unquoted }
    }

    pub fn has_more(&self) -> bool {
        self.position < self.block.length
    }

    /// The next line, with its fields trimmed and unquoted.
    #[inline(always)]
    pub fn next_row(&mut self) -> Result<Row<'_>> {
        let (text, start) = (&self.block.buffer[..], self.position);
        let (end, is_plain) = self.find_fields(text, start);
        let is_crlf = text[end] == b'\r' && end + 1 < self.block.length && text[end + 1] == b'\n';
        self.position = end + 1 + usize::from(is_crlf);
        self.line += 1;
        let raw = &text[start..end];
        let text = if is_plain || self.tidy(text, raw)? {
            text
        } else {
            self.unquote(raw)?;
            &self.unquoted
        };
        Ok(Row::new(text, &self.spans, raw, self.line))
    }

    /// Gives the line's end, and whether the line is free of padding, quotes and non-ASCII bytes.
    #[inline(always)]
    fn find_fields(&mut self, text: &[u8], start: usize) -> (usize, bool) {
        let keeps_empty = self.separator != Separator::Spaces;
        let (mut field_start, mut is_plain) = (start, true);
        let mut offset = start;
        self.spans.clear();
        loop {
            let chunk = text[offset..].first_chunk().expect("a block has lookahead");
            let (mut ends, mut unusual) = classify(chunk, self.separator.bytes());
            while unusual != 0 && !matches!(chunk[unusual.trailing_zeros() as usize], b'\n' | b'\r') {
                is_plain = false;
                unusual &= unusual - 1;
            }
            let line_end = unusual & unusual.wrapping_neg();
            ends = (ends & line_end.wrapping_sub(1)) | line_end;
            while ends != 0 {
                let end = offset + ends.trailing_zeros() as usize;
                if keeps_empty || end > field_start {
                    self.spans.push((field_start as u32, end as u32));
                }
                field_start = end + 1;
                ends &= ends - 1;
            }
            if line_end != 0 {
                return (offset + line_end.trailing_zeros() as usize, is_plain);
            }
            offset += LOOKAHEAD;
        }
    }

    /// Trims the fields and drops quotes that merely wrap one. False if other quoting is left.
    fn tidy(&mut self, text: &[u8], raw: &[u8]) -> Result<bool> {
        ensure!(!raw.contains(&0), "the line holds NUL bytes; the file is damaged or is not text");
        let mut has_blank = false;
        for span in &mut self.spans {
            *span = trim(text, *span);
            match &text[span.0 as usize..span.1 as usize] {
                [] => has_blank = true,
                [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => {
                    *span = trim(text, (span.0 + 1, span.1 - 1));
                }
                [b'"', ..] if !raw.trim_ascii_start().starts_with(b"#") => return Ok(false),
                _ => {}
            }
        }
        if has_blank {
            self.drop_blanks_between_spaces();
        }
        Ok(true)
    }

    fn unquote(&mut self, raw: &[u8]) -> Result<()> {
        let [delimiter, also] = self.separator.bytes();
        let csv = self
            .csv
            .get_or_insert_with(|| Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter).build()));
        let line = without_padding_before_quotes(raw, delimiter, also);
        let mut ends = vec![0; line.len() + 1];
        self.unquoted.resize(line.len(), 0);
        csv.reset();
        let (ReadRecordResult::Record, _, _, count) = csv.read_record(&line, &mut self.unquoted, &mut ends)
        else {
            bail!("a quote opens here but does not close; a field cannot hold a line break");
        };
        let starts = std::iter::once(0).chain(ends.iter().copied());
        let spans = starts.zip(&ends[..count]).map(|(start, &end)| (start as u32, end as u32));
        self.spans.clear();
        self.spans.extend(spans.map(|span| trim(&self.unquoted, span)));
        self.drop_blanks_between_spaces();
        Ok(())
    }

    fn drop_blanks_between_spaces(&mut self) {
        if self.separator == Separator::Spaces {
            self.spans.retain(|(start, end)| start < end);
        }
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

/// Bit masks of the separators, and of the other bytes that are not ordinary ASCII text.
#[inline(always)]
fn classify(chunk: &[u8; LOOKAHEAD], separators: [u8; 2]) -> (u64, u64) {
    let every = |byte: u8| i8x16::splat(byte as i8);
    let (mut separator_bits, mut unusual_bits) = (0, 0);
    for (index, part) in chunk.as_chunks::<16>().0.iter().enumerate() {
        let bytes: i8x16 = bytemuck::cast(*part);
        let separator = bytes.simd_eq(every(separators[0])) | bytes.simd_eq(every(separators[1]));
        // Signed, so that it catches non-ASCII bytes too.
        let unusual = bytes.simd_lt(every(b'!')) | bytes.simd_eq(every(b'"'));
        separator_bits |= u64::from(separator.to_bitmask()) << (16 * index);
        unusual_bits |= u64::from(unusual.to_bitmask()) << (16 * index);
    }
    (separator_bits, unusual_bits & !separator_bits)
}

/// Drops white space, control bytes such as Ctrl-Z, and invisible characters from both ends.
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
