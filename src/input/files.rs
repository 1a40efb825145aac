//! What the readers of one run share: a record of how each file was read, and copies of pipes.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result};

use super::container::Stream;
use super::open::{name_of, open_stored};
use crate::memory::Memory;
use crate::report::{Note, Reading, Report};

/// A handle that is cheap to clone. Every input of a run is opened through it.
#[derive(Clone)]
pub struct Files {
    state: Arc<Mutex<State>>,
    memory: Memory,
}

/// With no limit on memory.
impl Default for Files {
    fn default() -> Self {
        Self::new(Memory::new(usize::MAX))
    }
}

#[derive(Default)]
struct State {
    readings: Vec<Reading>,
    notes: Vec<Note>,
    copies: foldhash::HashMap<PathBuf, Arc<File>>,
}

impl Files {
    pub fn new(memory: Memory) -> Self {
        Self { state: Arc::default(), memory }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    /// The bytes as they are stored.
    pub(super) fn open(&self, path: &Path) -> Result<Stream> {
        let copy = self.state().copies.get(path).cloned();
        match copy {
            Some(copy) => Ok(Box::new(positioned_io::Cursor::new(SharedFile(copy)))),
            None => open_stored(path),
        }
    }

    /// Lets `path` be read several times. A pipe is copied to a temporary file for that.
    pub fn keep_for_rereading(&self, path: &Path) -> Result<()> {
        if path.is_file() || path.is_dir() || self.state().copies.contains_key(path) {
            return Ok(());
        }
        let mut pipe = open_stored(path)?;
        let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
        io::copy(&mut pipe, &mut copy)
            .with_context(|| format!("cannot copy {} to a temporary file", name_of(path)))?;
        self.state().copies.insert(path.to_owned(), Arc::new(copy));
        Ok(())
    }

    pub fn record(&self, reading: Reading) {
        self.state().readings.push(reading);
    }

    pub fn note(&self, note: Note) {
        self.state().notes.push(note);
    }

    /// Moves the readings and notes into `report`, in an order that does not depend on the threads.
    pub fn publish(&self, report: &mut Report) {
        let State { readings, notes, .. } = &mut *self.state();
        readings.sort();
        readings.dedup();
        report.readings.append(readings);
        notes.sort_by(|a, b| a.message.cmp(&b.message));
        notes.dedup();
        report.notes.splice(..0, notes.drain(..));
    }
}

/// Lets several threads read one file, each at a position of its own.
struct SharedFile(Arc<File>);

impl positioned_io::ReadAt for SharedFile {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(position, buffer)
    }
}
