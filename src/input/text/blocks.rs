//! Cutting a stream into blocks of whole lines, which threads can parse independently.

use std::io::{ErrorKind, Read};

use fearless_simd::{Level, dispatch};
use memchr::{memchr2, memrchr2};

use super::index;
use crate::error::{Locate, Result, ensure, error};
use crate::input::bytes::container::Stream;
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::text::index::LOOKAHEAD;
use crate::input::text::{python, quoted_breaks};
use crate::report::Note;

/// Small enough to stay in a core's cache between being read and being parsed.
pub const BLOCK_SIZE: usize = 256 << 10;
pub const LONGEST_LINE: usize = 1 << 20;
/// The first block grows until it has this many lines, since a table is recognised by them.
const FIRST_LINES: u64 = 12;
/// Most files in a directory of landmarks or folds are tiny, so a buffer starts small.
const FIRST_READ: usize = 8 << 10;

#[derive(Default)]
pub struct Block {
    /// The lines, each with its line end, and at least `LOOKAHEAD` more bytes.
    pub buffer: Vec<u8>,
    pub length: usize,
    pub first_line: u64,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

pub struct Blocks {
    name: String,
    files: Files,
    text: Stream,
    block_size: usize,
    /// The start of a line that the last block could not finish.
    carried: Vec<u8>,
    next_line: u64,
    ended: bool,
    /// Whether the first block has values such as `tensor(0.5)`.
    has_python_calls: bool,
    /// Whether quotes may hold line breaks, as in CSV.
    pub has_quoted_fields: bool,
}

impl Blocks {
    pub fn new(source: ByteSource, block_size: usize) -> Self {
        let ByteSource {
            name,
            bytes: text,
            files,
            ..
        } = source.decoded();
        Self {
            name,
            files,
            text,
            block_size,
            carried: Vec::new(),
            next_line: 1,
            ended: false,
            has_python_calls: false,
            has_quoted_fields: true,
        }
    }

    pub fn ended(&self) -> bool {
        self.ended
    }

    pub fn stop(&mut self) {
        self.ended = true;
    }

    /// Puts the next lines in `block`; false at the end.
    pub fn fill(&mut self, block: &mut Block) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        let buffer = &mut block.buffer;
        let mut filled = self.carried.len();
        make_room(buffer, filled);
        buffer[..filled].copy_from_slice(&self.carried);
        block.first_line = self.next_line;
        block.length = loop {
            filled = self.read(buffer, filled)?;
            let text = &buffer[..filled];
            ensure!(
                memchr2(b'\n', b'\r', text).unwrap_or(filled) <= LONGEST_LINE,
                error!(
                    LimitExceeded,
                    "the line is longer than the limit of 1 MiB; is this a text file with a row \
                     per line?"
                )
                .at_line(&self.name, self.next_line)
            );
            if self.ended {
                if !matches!(text.last(), None | Some(b'\n' | b'\r')) {
                    self.note_if_cut_short(text);
                    buffer[filled] = b'\n';
                    filled += 1;
                }
                break filled;
            }
            // A last CR may be half of a CRLF.
            let whole = text.strip_suffix(b"\r").unwrap_or(text);
            let wants_more = self.next_line == 1
                && self.block_size == BLOCK_SIZE
                && filled < LONGEST_LINE
                && count_lines(text) < FIRST_LINES;
            if let Some(end) = memrchr2(b'\n', b'\r', whole)
                && !wants_more
            {
                break end + 1;
            }
        };
        let mended = self
            .has_quoted_fields
            .then(|| quoted_breaks::mend(&buffer[..block.length], self.ended))
            .flatten();
        block.length = mended.as_ref().map_or(block.length, |(_, taken)| *taken);
        self.carried.clear();
        self.carried
            .extend_from_slice(&buffer[block.length..filled]);
        if let Some((text, _)) = mended {
            make_room(buffer, text.len());
            buffer[..text.len()].copy_from_slice(&text);
            block.length = text.len();
        }
        self.has_python_calls |= self.next_line == 1 && python::has_calls(block.text());
        if self.has_python_calls {
            python::blank_keywords(&mut block.buffer[..block.length]);
        }
        self.next_line += count_lines(block.text());
        Ok(block.length > 0)
    }

    /// Notes a last number that looks truncated. `text` ends the file, and has no final line end.
    fn note_if_cut_short(&self, text: &[u8]) {
        let mut lengths = text
            .rsplit(|&byte| byte == b'\n')
            .take(20)
            .map(length_of_last_number);
        let last = lengths.next().unwrap_or(0);
        let shortest_above = lengths.min().unwrap_or(0);
        if 0 < last && last < shortest_above {
            let line = self.next_line + count_lines(text);
            self.files.note(Note::CutShort {
                file: self.name.clone(),
                line,
            });
        }
    }

    /// Appends a block's worth of bytes, or what is left, and gives the new length.
    fn read(&mut self, buffer: &mut Vec<u8>, mut filled: usize) -> Result<usize> {
        let goal = filled + self.block_size;
        while filled < goal {
            let step = if filled < FIRST_READ && buffer.len() < goal {
                FIRST_READ
            } else {
                goal
            };
            let end = step.min(goal);
            make_room(buffer, end);
            match self.text.read(&mut buffer[filled..end]) {
                Ok(0) => {
                    self.ended = true;
                    break;
                }
                Ok(length) => filled += length,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error).at(|| self.name.clone()),
            }
        }
        Ok(filled)
    }
}

/// The length of the number that ends `line`, without its sign.
fn length_of_last_number(line: &[u8]) -> usize {
    line.trim_ascii_end()
        .iter()
        .rev()
        .take_while(|&&byte| byte.is_ascii_digit() || byte == b'.')
        .count()
}

fn make_room(buffer: &mut Vec<u8>, length: usize) {
    let needed = length + 1 + LOOKAHEAD;
    if buffer.len() < needed {
        buffer.resize(needed, 0);
    }
}

/// Counts LF, CRLF and lone CR.
fn count_lines(text: &[u8]) -> u64 {
    let (feeds, has_returns) = dispatch!(Level::new(), simd => index::count_feeds(simd, text));
    if !has_returns {
        return feeds as u64;
    }
    // Byte-sized sums over short chunks compile to vector instructions.
    let lone_in = |(bytes, next): (&[u8], &[u8])| {
        let lone = bytes
            .iter()
            .zip(next)
            .map(|(&a, &b)| u8::from((a == b'\r') & (b != b'\n')));
        usize::from(lone.sum::<u8>())
    };
    let lone: usize = text
        .chunks(224)
        .zip(text[1..].chunks(224))
        .map(lone_in)
        .sum();
    (feeds + lone + usize::from(text.ends_with(b"\r"))) as u64
}
