//! The files in a zip archive, each of which can be read on any thread.

use std::io::{self, BufReader, Read};

use ::zip::{CompressionMethod, ZipArchive};
use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use crate::error::{Error, OrFail, Result, bail};
use crate::input::bytes::container::Stream;
use crate::input::bytes::paths::is_macos_companion;
use crate::input::bytes::stored::Stored;
use crate::support::memory::Allowance;
use crate::support::text::{lossy, quoted};

const FORMAT: &str = "zip";

pub struct Member {
    pub name: String,
    packed: Stored,
    /// None if the member is encrypted.
    method: Option<CompressionMethod>,
    checksum: u32,
}

/// The files of an archive, without those that macOS adds.
pub fn members(archive: &Stored) -> Result<Vec<Member>> {
    let mut directory =
        ZipArchive::new(BufReader::new(archive.reader())).or_fail(|| Error::damaged(FORMAT))?;
    let mut members = Vec::new();
    for index in 0..directory.len() {
        let entry = directory
            .by_index_raw(index)
            .or_fail(|| Error::damaged(FORMAT))?;
        if entry.is_dir() || is_macos_companion(entry.name_raw()) {
            continue;
        }
        let start = entry.data_start().or_fail(|| Error::damaged(FORMAT))?;
        members.push(Member {
            name: lossy(entry.name_raw()),
            packed: archive
                .part(start, entry.compressed_size())
                .or_fail(|| Error::damaged(FORMAT))?,
            method: (!entry.encrypted()).then(|| entry.compression()),
            checksum: entry.crc32(),
        });
    }
    Ok(members)
}

impl Member {
    pub fn stream(&self) -> Result<Stream> {
        let bytes: Stream = match self.method {
            Some(CompressionMethod::Stored) => Box::new(self.packed.reader()),
            Some(CompressionMethod::Deflated) => {
                Box::new(DeflateDecoder::new(self.packed.reader()))
            }
            _ => bail!(
                UnsupportedFormat,
                "{} in the zip archive is encrypted, or packed by another method than deflate; \
                 pipe it in with `unzip -p`",
                quoted(&self.name)
            ),
        };
        Ok(Box::new(Checked {
            bytes: CrcReader::new(bytes),
            checksum: self.checksum,
        }))
    }

    /// A member that is not compressed stays where it is, once its checksum is verified.
    pub fn stored(&self, allowance: Allowance) -> Result<Stored> {
        if self.method != Some(CompressionMethod::Stored) {
            return Stored::of_reader(self.stream()?, allowance);
        }
        let mut whole = BufReader::with_capacity(128 << 10, self.stream()?);
        io::copy(&mut whole, &mut io::sink())?;
        Ok(self.packed.clone())
    }
}

/// A reader that fails at the end of the stream if the checksum does not match.
struct Checked {
    bytes: CrcReader<Stream>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer) {
            Ok(0) if buffer.is_empty() || self.bytes.crc().sum() == self.checksum => Ok(0),
            Ok(0) | Err(_) => Err(io::Error::other(Error::damaged(FORMAT))),
            read => read,
        }
    }
}
