//! Bytes that can be read in any order, and by several threads: in a file, or in memory.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use positioned_io::{ReadAt, Size, SizeCursor};

use crate::error::Result;
use crate::support::memory::Allowance;

/// A handle that is cheap to clone.
#[derive(Clone)]
pub struct Stored {
    place: Arc<Backing>,
    start: u64,
    length: u64,
}

enum Backing {
    File(Arc<File>),
    Memory {
        bytes: Vec<u8>,
        _allowance: Allowance,
    },
    Shared(Arc<dyn AsRef<[u8]> + Send + Sync>),
}

impl Stored {
    pub fn of_file(file: Arc<File>, length: u64) -> Self {
        Self {
            place: Arc::new(Backing::File(file)),
            start: 0,
            length,
        }
    }

    pub fn of_bytes(bytes: Vec<u8>, mut allowance: Allowance) -> Result<Self> {
        allowance.hold(bytes.len())?;
        Ok(Self {
            length: bytes.len() as u64,
            place: Arc::new(Backing::Memory {
                bytes,
                _allowance: allowance,
            }),
            start: 0,
        })
    }

    pub fn of_shared(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Self {
        Self {
            length: (*bytes).as_ref().len() as u64,
            place: Arc::new(Backing::Shared(bytes)),
            start: 0,
        }
    }

    /// Reads all of `reader` into memory.
    pub fn of_reader(reader: impl Read, mut allowance: Allowance) -> Result<Self> {
        Self::of_bytes(read_within(reader, &mut allowance)?, allowance)
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn is_in_memory(&self) -> bool {
        !matches!(*self.place, Backing::File(_))
    }

    /// A range of the bytes. Fails if it is out of bounds, so a corrupt length costs no memory.
    pub fn part(&self, start: u64, length: u64) -> io::Result<Self> {
        if start > self.length || length > self.length - start {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Self {
            place: self.place.clone(),
            start: self.start + start,
            length,
        })
    }

    pub fn after(&self, start: u64) -> io::Result<Self> {
        self.part(start, self.length.saturating_sub(start))
    }

    /// All the bytes. Those of a file are read into `buffer`.
    pub fn bytes<'a>(&'a self, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let all = match &*self.place {
            Backing::Memory { bytes, .. } => bytes,
            Backing::Shared(bytes) => (**bytes).as_ref(),
            Backing::File(_) => {
                buffer.resize(self.length as usize, 0);
                self.read_exact_at(0, buffer)?;
                return Ok(buffer);
            }
        };
        Ok(&all[self.start as usize..][..self.length as usize])
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.length as usize];
        self.read_exact_at(0, &mut bytes)?;
        Ok(bytes)
    }

    pub fn reader(&self) -> SizeCursor<Self> {
        SizeCursor::new(self.clone())
    }
}

impl ReadAt for Stored {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if position >= self.length {
            return Ok(0);
        }
        let length = (self.length - position).min(buffer.len() as u64) as usize;
        let (position, buffer) = (self.start + position, &mut buffer[..length]);
        match &*self.place {
            Backing::File(file) => file.read_at(position, buffer),
            Backing::Memory { bytes, .. } => bytes.read_at(position, buffer),
            Backing::Shared(bytes) => (**bytes).as_ref().read_at(position, buffer),
        }
    }
}

impl Size for Stored {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.length))
    }
}

/// Reads to the end. The buffer grows only as bytes arrive, and as the limit on memory allows.
pub fn read_within(mut reader: impl Read, allowance: &mut Allowance) -> Result<Vec<u8>> {
    const STEP: u64 = 4 << 20;
    let mut bytes = Vec::new();
    while reader.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        allowance.hold(bytes.len())?;
    }
    Ok(bytes)
}
