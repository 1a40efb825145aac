//! The parts of a table in text, one after the other, as one stream.

use std::io;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result, RowError, ensure};
use crate::input::bytes::container::Stream;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::parts::PartFile;
use crate::input::tables::header::normalise;
use crate::input::text::blocks::{BLOCK_SIZE, LONGEST_LINE};
use crate::input::{Files, name_of};
use crate::support::text::lossy;
/// For each part opened so far: its name, its first line in the stream, and how many of its lines
/// were skipped above that.
#[derive(Clone, Default)]
pub struct PartStarts(Arc<Mutex<Vec<(String, u64, u64)>>>);

impl PartStarts {
    /// Adds the part and its line to an error in the stream called `name`.
    pub fn locate(&self, error: RowError, name: &str) -> Error {
        let starts = self.0.lock().expect("no holder panics");
        match starts
            .iter()
            .rfind(|(_, first, _)| (*first..u64::MAX).contains(&error.line))
        {
            Some((part, first, skipped)) => RowError {
                line: error.line - first + 1 + skipped,
                ..error
            }
            .in_file(part),
            None => error.in_file(name),
        }
    }
}

/// What the parts have in common.
pub struct PartForm {
    /// Whether each part starts with the same header.
    pub has_header: bool,
    /// None for JSON Lines.
    pub separator: Option<u8>,
}

/// The parts as one stream with one header. Each row gains its part's partition columns.
pub struct Concatenation {
    files: Files,
    parts: std::vec::IntoIter<PartFile>,
    form: PartForm,
    pub starts: PartStarts,
    /// The current part, and the text to append to each of its rows.
    current: Option<(BufReader<Stream>, Vec<u8>)>,
    header: Option<Vec<u8>>,
    next_line: u64,
    pending: Cursor<Vec<u8>>,
}

impl Concatenation {
    pub fn new(files: &Files, parts: Vec<PartFile>, form: PartForm) -> Self {
        Self {
            files: files.clone(),
            parts: parts.into_iter(),
            form,
            starts: PartStarts::default(),
            current: None,
            header: None,
            next_line: 1,
            pending: Cursor::default(),
        }
    }

    fn begin(&mut self, part: &PartFile) -> Result<()> {
        let name = name_of(&part.path);
        let mut reader = BufReader::new(ByteSource::open(&self.files, &part.path)?.decoded().bytes);
        let mut header = Vec::new();
        if self.form.has_header {
            reader.read_until(b'\n', &mut header)?;
        }
        let header = header.trim_ascii_end();
        // Some writers also store the partition columns in the files.
        let is_stored = |column: &str| {
            header
                .split(|&byte| Some(byte) == self.form.separator)
                .any(|heading| normalise(&lossy(heading)) == normalise(column))
        };
        let added: Vec<_> = part
            .partition
            .iter()
            .filter(|(column, _)| !is_stored(column))
            .collect();
        let field = |text: &str| {
            format!(
                "{}\"{}\"",
                char::from(self.form.separator.unwrap_or(b',')),
                text.replace('"', "\"\"")
            )
        };
        let addition: String = added
            .iter()
            .map(|(column, value)| {
                if self.form.separator.is_some() {
                    field(value)
                } else {
                    format!(
                        ",{}:{}",
                        serde_json::json!(column),
                        serde_json::json!(value)
                    )
                }
            })
            .collect();

        if !header.is_empty() {
            let header = [
                header,
                added
                    .iter()
                    .map(|(column, _)| field(column))
                    .collect::<String>()
                    .as_bytes(),
                b"\n",
            ]
            .concat();
            if self.header.is_none() {
                self.pending.get_mut().extend(&header);
                self.next_line += 1;
            }
            ensure!(
                *self.header.get_or_insert(header.clone()) == header,
                ShapeMismatch,
                "{name} has another header than the first part; the parts must be of one table"
            );
        }
        self.starts.0.lock().expect("no holder panics").push((
            name,
            self.next_line,
            self.form.has_header.into(),
        ));
        self.current = Some((reader, addition.into_bytes()));
        Ok(())
    }

    /// Puts some more lines in `pending`; false at the end.
    fn refill(&mut self) -> Result<bool> {
        self.pending.get_mut().clear();
        self.pending.set_position(0);
        while self.pending.get_ref().len() < BLOCK_SIZE {
            let Some((reader, addition)) = &mut self.current else {
                match self.parts.next() {
                    Some(part) => self.begin(&part)?,
                    None => break,
                }
                continue;
            };
            let text = self.pending.get_mut();
            let start = text.len();
            // The reader of the stream refuses a line that is as long as this.
            if reader
                .take(2 * LONGEST_LINE as u64)
                .read_until(b'\n', text)?
                == 0
            {
                self.current = None;
                continue;
            }
            while text.len() > start && text.pop_if(|byte| b"\r\n ".contains(byte)).is_some() {}
            if !matches!(text[start..].trim_ascii(), [] | [b'#', ..]) {
                let brace = text.pop_if(|byte| self.form.separator.is_none() && *byte == b'}');
                text.extend(&*addition);
                text.extend(brace);
            }
            text.push(b'\n');
            self.next_line += 1;
        }
        Ok(!self.pending.get_ref().is_empty())
    }
}

impl Read for Concatenation {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.pending.fill_buf()?.is_empty() && !self.refill().map_err(io::Error::other)? {
            return Ok(0);
        }
        self.pending.read(buffer)
    }
}
