//! An input's bytes, whatever they were packed in.

use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Locate, Result};
use crate::input::bytes::container;
use crate::input::bytes::container::{Stream, Unpacked};
use crate::input::bytes::files::{Files, copy_to_temporary};
use crate::input::bytes::paths::name_of;
use crate::input::bytes::stored::{Stored, read_within};
use crate::support::text::lossy;

/// An input's bytes, out of any compression or tar archive.
pub struct ByteSource {
    pub name: String,
    /// The first bytes, which `bytes` yields too.
    pub head: Vec<u8>,
    pub bytes: Stream,
    pub files: Files,
    /// Random access to the same bytes, if they are in a file and are not packed.
    in_place: Option<Stored>,
    was_packed: bool,
}

impl ByteSource {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let (stream, in_place) = files.open(path)?;
        let source = Self::new(files, name_of(path), stream)?;
        Ok(Self {
            in_place: in_place.filter(|_| !source.was_packed),
            ..source
        })
    }

    pub fn new(files: &Files, name: String, stream: Stream) -> Result<Self> {
        let Unpacked {
            head,
            bytes,
            was_packed,
        } = container::unpack(stream).at(|| name.clone())?;
        Ok(Self {
            name,
            head,
            bytes,
            files: files.clone(),
            in_place: None,
            was_packed,
        })
    }

    /// Marks the stream as unpacked from an archive.
    pub fn within_archive(self) -> Self {
        Self {
            was_packed: true,
            ..self
        }
    }

    /// The content as UTF-8, if a byte-order mark says that it is something else.
    pub fn decoded(self) -> Self {
        Self {
            bytes: Box::new(
                DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(self.bytes),
            ),
            ..self
        }
    }

    pub fn read_text(self) -> Result<String> {
        let Self {
            name, bytes, files, ..
        } = self.decoded();
        let mut allowance = files.memory().allowance("holding a whole file");
        read_within(bytes, &mut allowance).map(lossy).at(|| name)
    }

    /// Gives random access, for a format that is not read sequentially. A long pipe goes to a
    /// temporary file. Unpacked data are held in memory, where the limit stops a decompression
    /// bomb.
    pub fn into_stored(mut self) -> Result<Stored> {
        const LONG_PIPE: u64 = 8 << 20;
        if let Some(stored) = self.in_place {
            return Ok(stored);
        }
        let allowance = self.files.memory().allowance("unpacking the file");
        if self.was_packed {
            return Stored::of_reader(self.bytes, allowance);
        }
        let mut start = Vec::new();
        if (self
            .bytes
            .by_ref()
            .take(LONG_PIPE)
            .read_to_end(&mut start)? as u64)
            < LONG_PIPE
        {
            return Stored::of_bytes(start, allowance);
        }
        copy_to_temporary(Cursor::new(start).chain(self.bytes), &self.name)
    }
}
