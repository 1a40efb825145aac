//! Compression and tar archives, recognised by their first bytes so that pipes work too.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;
use tar::{EntryType, Header, PaxExtensions};

use crate::input::bytes::paths::is_macos_companion;

pub type Stream = Box<dyn Read + Send>;

const TAR_BLOCK: usize = 512;
const COMPRESSED_BUFFER: usize = 128 << 10;
/// The decoder's memory limit. `xz -9` needs only 64 MiB, but a damaged header may ask for 4 GiB.
const XZ_MEMORY: u64 = 1600 << 20;

pub struct Unpacked {
    /// A copy of the first bytes.
    pub head: Vec<u8>,
    pub bytes: Stream,
    pub was_packed: bool,
}

/// Removes any compression, and extracts the file from a tar archive of one file.
pub fn unpack(stream: Stream) -> io::Result<Unpacked> {
    let unpacked = decompress(stream)?;
    if !is_tar(&unpacked.head) {
        return Ok(unpacked);
    }
    let (head, bytes) = peek(Box::new(OnlyMember::of(unpacked.bytes)?))?;
    Ok(Unpacked {
        head,
        bytes,
        was_packed: true,
    })
}

pub fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar") && head.contains(&0)
}

pub fn decompress(stream: Stream) -> io::Result<Unpacked> {
    let (mut head, mut bytes) = peek(stream)?;
    let compression = Compression::of(&head);
    if let Some(format) = compression {
        (head, bytes) = peek(Box::new(Explained {
            format,
            decoder: format.decoder(bytes)?,
        }))?;
    }
    Ok(Unpacked {
        head,
        bytes,
        was_packed: compression.is_some(),
    })
}

fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::with_capacity(TAR_BLOCK);
    stream
        .by_ref()
        .take(TAR_BLOCK as u64)
        .read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

#[derive(Clone, Copy, Debug)]
enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // pzstd starts with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Every decoder also reads concatenated streams.
    fn decoder(self, stream: Stream) -> io::Result<Stream> {
        let stream = BufReader::with_capacity(COMPRESSED_BUFFER, stream);
        Ok(match self {
            Self::Gzip => Box::new(PaddedGzip(Some(GzDecoder::new(stream)))),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(stream)),
            Self::Xz => {
                let decoder = liblzma::stream::Stream::new_stream_decoder(
                    XZ_MEMORY,
                    liblzma::stream::CONCATENATED,
                )?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(stream, decoder))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(stream)?;
                // The widest window that `zstd --long` writes.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(decoder)
            }
        })
    }
}

/// The members of a gzip file, which tape drives and some uploaders pad with zeros.
struct PaddedGzip(Option<GzDecoder<BufReader<Stream>>>);

impl Read for PaddedGzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let ended = self.0.take();
            if has_more {
                self.0 = ended.map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Skips zero bytes, and returns whether anything follows them.
fn skip_zeros(stream: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = stream.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => stream.consume(zeros),
        }
    }
}

/// Says what a decoder's terse errors mean for the user.
struct Explained {
    format: Compression,
    decoder: Stream,
}

impl Read for Explained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let format = format!("{:?}", self.format).to_lowercase();
            io::Error::other(format!(
                "the {format} data is truncated or damaged ({error}); copy or make the file again"
            ))
        })
    }
}

/// The one file in a tar archive. `tar::Archive` cannot hand an entry to another thread.
struct OnlyMember {
    archive: Stream,
    size: u64,
    left: u64,
    finished: bool,
}

impl OnlyMember {
    fn of(mut archive: Stream) -> io::Result<Self> {
        let size = next_file(&mut archive)?
            .ok_or_else(|| io::Error::other("the tar archive holds no file"))?;
        Ok(Self {
            archive,
            size,
            left: size,
            finished: false,
        })
    }
}

impl Read for OnlyMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left > 0 {
            let length = self.archive.by_ref().take(self.left).read(buffer)?;
            self.left -= length as u64;
            return if length == 0 && !buffer.is_empty() {
                Err(truncated())
            } else {
                Ok(length)
            };
        }
        if !std::mem::replace(&mut self.finished, true) {
            skip(&mut self.archive, padding(self.size))?;
            if next_file(&mut self.archive)?.is_some() {
                return Err(io::Error::other(
                    "the tar archive holds several files; pipe in the one you want with `tar -xOf`",
                ));
            }
        }
        Ok(0)
    }
}

/// Moves to the content of the next file and gives its size. Reads to the very end when there is
/// none, so that a checksum around the archive is verified.
fn next_file(archive: &mut Stream) -> io::Result<Option<u64>> {
    // An entry may come before a file, with what does not fit in that file's header.
    let (mut extended_size, mut long_path) = (None, None);
    loop {
        let mut block = Vec::with_capacity(TAR_BLOCK);
        match archive
            .by_ref()
            .take(TAR_BLOCK as u64)
            .read_to_end(&mut block)?
        {
            0 => return Ok(None),
            TAR_BLOCK if block.iter().all(|&byte| byte == 0) => continue,
            TAR_BLOCK => {}
            _ => return Err(truncated()),
        }
        let header = Header::from_byte_slice(&block);
        let size = extended_size
            .take()
            .map_or_else(|| header.entry_size(), Ok)?;
        let kind = header.entry_type();
        let mut content = Vec::new();
        if matches!(kind, EntryType::XHeader | EntryType::GNULongName) {
            archive
                .by_ref()
                .take(size.min(1 << 20))
                .read_to_end(&mut content)?;
        } else {
            let path = long_path.take().unwrap_or(header.path_bytes().into_owned());
            if kind.is_file() && !is_macos_companion(&path) {
                return Ok(Some(size));
            }
        }
        if kind == EntryType::GNULongName {
            long_path = Some(content.strip_suffix(&[0]).unwrap_or(&content).to_vec());
        } else {
            for extension in PaxExtensions::new(&content).flatten() {
                match extension.key_bytes() {
                    b"size" => {
                        extended_size = extension.value().ok().and_then(|size| size.parse().ok())
                    }
                    b"path" => long_path = Some(extension.value_bytes().to_vec()),
                    _ => {}
                }
            }
        }
        skip(
            archive,
            (size - content.len() as u64).saturating_add(padding(size)),
        )?;
    }
}

fn padding(size: u64) -> u64 {
    size.wrapping_neg() % TAR_BLOCK as u64
}

fn skip(archive: &mut Stream, length: u64) -> io::Result<()> {
    let skipped = io::copy(&mut archive.by_ref().take(length), &mut io::sink())?;
    if skipped == length {
        Ok(())
    } else {
        Err(truncated())
    }
}

fn truncated() -> io::Error {
    io::Error::other("the tar archive is truncated; copy or make the file again")
}
