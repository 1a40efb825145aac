//! An input's bytes, whatever they were packed in.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::container::{self, Stream};
use super::files::Files;
use super::paths::name_of;
use crate::error::{Locate, Result};
use crate::memory::Allowance;
use crate::text::lossy;

/// An input's bytes, out of any compression or tar archive.
pub struct Source {
    pub name: String,
    /// The first bytes, which `bytes` yields too.
    head: Vec<u8>,
    pub bytes: Stream,
    pub files: Files,
}

impl Source {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        Self::new(files, name_of(path), files.open(path)?)
    }

    pub(super) fn new(files: &Files, name: String, stored: Stream) -> Result<Self> {
        let (head, bytes) = container::unpack(stored).at(|| name.clone())?;
        Ok(Self {
            name,
            head,
            bytes,
            files: files.clone(),
        })
    }

    pub fn is_npy(&self) -> bool {
        self.head.starts_with(b"\x93NUMPY")
    }

    pub fn is_zip(&self) -> bool {
        self.head.starts_with(b"PK\x03\x04")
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
        Ok(lossy(self.decoded().read_all()?))
    }

    pub fn read_all(mut self) -> Result<Vec<u8>> {
        let mut allowance = self.files.memory().allowance("holding a whole file");
        read_within(&mut self.bytes, u64::MAX, &mut allowance).at(|| self.name)
    }
}

/// Reads up to `most` bytes. The buffer grows as they arrive, so that a false length in a header
/// costs no memory.
pub(super) fn read_within(
    reader: impl Read,
    most: u64,
    allowance: &mut Allowance,
) -> Result<Vec<u8>> {
    const STEP: u64 = 4 << 20;
    let (mut reader, mut bytes) = (reader.take(most), Vec::new());
    while reader.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        allowance.hold(bytes.len())?;
    }
    Ok(bytes)
}
