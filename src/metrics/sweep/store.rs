//! Where sorted keys live: in memory while the limit allows, and then in a temporary file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::error::{OrFail, Result, error};
use crate::support::buffer::Buffer;
use crate::support::memory::{Lease, Memory};

/// A column on disk keeps one value in this many in memory, so that a search needs one read.
pub const PAGE: usize = 1024;

/// Shared by everything that is collected from one set of scores.
#[derive(Clone)]
pub struct Store {
    pub memory: Memory,
    /// The file and its length. It has no name, so it vanishes however the program ends.
    spill: Arc<Mutex<Option<SpillFile>>>,
}

type SpillFile = (Arc<RandomAccessFile>, u64);

impl Store {
    pub fn new(memory: &Memory) -> Self {
        Self {
            memory: memory.clone(),
            spill: Arc::default(),
        }
    }

    pub fn keep(&self, values: Buffer<u64>) -> Result<SpillColumn> {
        if let Some(lease) = self.memory.try_lease(size_of_val(&values[..])) {
            return Ok(SpillColumn::Memory {
                values,
                _lease: lease,
            });
        }
        self.spill(&values).or_fail(|| {
            let directory = std::env::temp_dir();
            error!(
                Io,
                "the scores do not fit in memory, and cannot be written to {}; point TMPDIR at a \
                 disk with more space",
                directory.display()
            )
        })
    }

    fn spill(&self, values: &[u64]) -> Result<SpillColumn> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let mut spill = self.spill.lock().expect("no holder panics");
        let (file, offset) = match spill.take() {
            Some(open) => open,
            None => {
                log::info!(
                    "writing scores to a temporary file in {}",
                    std::env::temp_dir().display()
                );
                (
                    Arc::new(RandomAccessFile::try_new(tempfile::tempfile()?)?),
                    0,
                )
            }
        };
        *spill = Some((file.clone(), offset + bytes.len() as u64));
        drop(spill);
        (&*file).write_all_at(offset, bytes)?;
        let page_starts = values.iter().copied().step_by(PAGE).collect();
        Ok(SpillColumn::Disk {
            file,
            offset,
            length: values.len(),
            page_starts,
            memory: self.memory.clone(),
        })
    }
}

/// Sort keys or counts in ascending order, in memory or in a temporary file.
pub enum SpillColumn {
    Memory {
        values: Buffer<u64>,
        _lease: Lease,
    },
    Disk {
        file: Arc<RandomAccessFile>,
        offset: u64,
        length: usize,
        page_starts: Vec<u64>,
        memory: Memory,
    },
}

impl SpillColumn {
    pub fn len(&self) -> usize {
        match self {
            Self::Memory { values, .. } => values.len(),
            Self::Disk { length, .. } => *length,
        }
    }

    pub fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u64]>> {
        match self {
            Self::Memory { values, .. } => Ok(values[range].into()),
            Self::Disk { file, offset, .. } => {
                let mut values = vec![0; range.len()];
                file.read_exact_at(
                    offset + 8 * range.start as u64,
                    bytemuck::cast_slice_mut(&mut values),
                )
                .or_fail(|| error!(Io, "cannot read back a temporary file"))?;
                Ok(values.into())
            }
        }
    }

    /// Like `read`, for the searches behind every metric, which cannot return an error. A failure
    /// is recorded for the run to report, and each value is replaced by the first of its page,
    /// which keeps the column sorted.
    pub fn slice(&self, range: Range<usize>) -> Cow<'_, [u64]> {
        match self {
            Self::Memory { values, .. } => values[range].into(),
            Self::Disk {
                page_starts,
                memory,
                ..
            } => self.read(range.clone()).unwrap_or_else(|error| {
                memory.record_read_failure(error);
                range.map(|index| page_starts[index / PAGE]).collect()
            }),
        }
    }

    pub fn get(&self, index: usize) -> u64 {
        self.slice(index..index + 1)[0]
    }

    /// The first value of each page.
    pub fn page_starts(&self) -> Vec<u64> {
        match self {
            Self::Memory { values, .. } => values.iter().copied().step_by(PAGE).collect(),
            Self::Disk { page_starts, .. } => page_starts.clone(),
        }
    }

    /// How many values are below `value`, the last of them, and the first of the others.
    pub fn split_at(&self, value: u64) -> (usize, Option<u64>, Option<u64>) {
        let range = match self {
            Self::Memory { values, .. } => 0..values.len(),
            Self::Disk {
                page_starts,
                length,
                ..
            } => {
                let pages = page_starts.partition_point(|&start| start < value);
                pages.saturating_sub(1) * PAGE..(pages * PAGE + 1).min(*length)
            }
        };
        let near = self.slice(range.clone());
        let below = near.partition_point(|&other| other < value);
        (
            range.start + below,
            near[..below].last().copied(),
            near.get(below).copied(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temporary_file_that_cannot_be_read_back_is_an_error() {
        let memory = Memory::new(0);
        let column = SpillColumn::Disk {
            file: Arc::new(RandomAccessFile::try_new(tempfile::tempfile().unwrap()).unwrap()),
            offset: 0,
            length: 3,
            page_starts: vec![7],
            memory: memory.clone(),
        };
        assert!(column.read(0..3).is_err());
        assert!(memory.check_reads().is_ok());
        assert_eq!(*column.slice(0..3), [7; 3]);
        assert_eq!(
            memory.check_reads().unwrap_err().kind(),
            crate::error::ErrorKind::Io
        );
    }
}
