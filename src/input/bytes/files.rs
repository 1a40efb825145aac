//! What the readers of one run share: a record of how each file was read, and copies of pipes.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::error::question::Answer;
use crate::error::{Doubt, OrFail, Question, Result, ensure, error};
use crate::input::bytes::container::Stream;
use crate::input::bytes::paths::{is_stdin, name_of, split_array_names};
use crate::input::bytes::stored::Stored;
use crate::input::host::{Export, Host, NoHost, Writer};
use crate::options::choice_name;
use crate::report::{Note, Reading, Report};
use crate::support::memory::Memory;
use crate::support::text::quoted;
use crate::trials::ids::LooseMatch;

/// A handle that is cheap to clone. Every input of a run is opened through it.
#[derive(Clone)]
pub struct Files {
    state: Arc<Mutex<State>>,
    memory: Memory,
    host: Arc<dyn Host>,
    pub accepted: Vec<Doubt>,
}

/// The default has no memory limit.
impl Default for Files {
    fn default() -> Self {
        Self::new(Memory::new(usize::MAX), Arc::new(NoHost))
    }
}

#[derive(Default)]
struct State {
    readings: Vec<Reading>,
    notes: Vec<Note>,
    /// Phrases that joins add to the record of how a file was read.
    additions: BTreeMap<String, BTreeSet<String>>,
    copies: foldhash::HashMap<PathBuf, Stored>,
    is_stdin_taken: bool,
    /// A value cached for the next reader. This layer does not know its type.
    remembered: Option<Arc<dyn Any + Send + Sync>>,
    /// The tables that are partitioned into directories such as `split=dev`.
    partitioned: BTreeSet<String>,
}

impl Files {
    /// Caches one value, replacing the previous one.
    pub fn remember(&self, value: impl Any + Send + Sync) {
        self.state.lock().expect("no holder panics").remembered = Some(Arc::new(value));
    }

    pub fn recall<T: Any + Clone>(&self) -> Option<T> {
        self.state
            .lock()
            .expect("no holder panics")
            .remembered
            .as_ref()?
            .downcast_ref()
            .cloned()
    }

    pub fn new(memory: Memory, host: Arc<dyn Host>) -> Self {
        Self {
            state: Arc::default(),
            memory,
            host,
            accepted: Vec::new(),
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    /// Opens the raw bytes as a stream and, unless the input is a pipe, for random access too.
    pub fn open(&self, path: &Path) -> Result<(Stream, Option<Stored>)> {
        if let Some(copy) = self.state().copies.get(path) {
            return Ok((Box::new(copy.reader()), Some(copy.clone())));
        }
        let name = &name_of(path);
        self.host.check_input(path)?;
        if is_stdin(path) {
            let taken = std::mem::replace(&mut self.state().is_stdin_taken, true);
            ensure!(
                !taken,
                ConflictingOptions,
                "standard input (`-`) is named twice, but can be read only once"
            );
            widen_pipe(&io::stdin());
            return Ok((self.host.watch(name, None, Box::new(io::stdin())), None));
        }
        let file = File::open(path).or_fail(|| error!(Io, "cannot open {name}"))?;
        let metadata = file
            .metadata()
            .or_fail(|| error!(Io, "cannot open {name}"))?;
        ensure!(
            !metadata.is_dir(),
            Io,
            "{name} is a directory with no part files (part* or data_*); name a file in it, or \
             use `evaluate collect {name}` for a tree of score files"
        );
        if !metadata.is_file() {
            widen_pipe(&file);
            return Ok((self.host.watch(name, None, Box::new(file)), None));
        }
        let file = Arc::new(file);
        let in_place = Stored::of_file(file.clone(), metadata.len());
        let stream = self.host.watch(name, Some(metadata.len()), Box::new(file));
        Ok((stream, Some(in_place)))
    }

    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// Hands a table to the host, if that wants it.
    pub fn export(&self, export: Export, write: Writer) -> Result<()> {
        if self.host.wants(export) {
            self.host.take(export, write)?;
        }
        Ok(())
    }

    /// Lets `path` be read several times. A pipe is copied to a temporary file for that.
    pub fn keep_for_rereading(&self, path: &Path) -> Result<()> {
        let (path, _) = split_array_names(path);
        if path.is_file() || path.is_dir() || self.state().copies.contains_key(path) {
            return Ok(());
        }
        let copy = copy_to_temporary(self.open(path)?.0, &name_of(path))?;
        self.state().copies.insert(path.to_owned(), copy);
        Ok(())
    }

    pub fn record(&self, reading: Reading) {
        self.state().readings.push(reading);
    }

    /// Adds a phrase to the reading of `file`.
    pub fn add_to_reading(&self, file: &str, phrase: String) {
        self.state()
            .additions
            .entry(file.to_owned())
            .or_default()
            .insert(phrase);
    }

    /// Records that ids were matched without their extensions or folders.
    pub fn record_loose_match(&self, found: Option<LooseMatch>) {
        if let Some(LooseMatch {
            source,
            indexed,
            sought,
        }) = found
        {
            self.add_to_reading(
                &source,
                format!(
                    "with ids such as {} for {}",
                    quoted(indexed),
                    quoted(sought)
                ),
            );
        }
    }

    /// Fails with `question`, adding `--accept` as an answer, unless `doubt` is already accepted.
    pub fn ask(&self, doubt: Doubt, mut question: Question) -> Result<()> {
        if self.accepted.contains(&doubt) {
            return Ok(());
        }
        question
            .answers
            .push(Answer::default().with("accept", choice_name(doubt)));
        Err(question.into())
    }

    pub fn mark_as_partitioned(&self, table: String) {
        self.state().partitioned.insert(table);
    }

    /// Asks before the rows of `file` are paired by position, if it `has_shuffled_index` or is
    /// partitioned.
    pub fn require_original_order(&self, file: &str, has_shuffled_index: bool) -> Result<()> {
        if self.state().partitioned.contains(file) {
            return self.ask(
                Doubt::ShuffledIndex,
                Question::new(
                    file,
                    "partitioning regrouped its rows, and there are no ids to join them by",
                    Vec::new(),
                ),
            );
        }
        if !has_shuffled_index {
            return Ok(());
        }
        let cause = "its index shows that its rows were reordered, and the other file has no ids \
                     to join them by";
        let hint = "That pairs the rows as they stand. To pair them by the index, save both \
                    tables with it, or call sort_index() first.";
        self.ask(
            Doubt::ShuffledIndex,
            Question::new(file, cause, Vec::new()).with_hint(hint),
        )
    }

    pub fn note(&self, note: Note) {
        self.state().notes.push(note);
    }

    /// Moves the readings and notes into `report`, in an order that does not depend on the threads.
    pub fn publish(&self, report: &mut Report) {
        let State {
            readings,
            notes,
            additions,
            ..
        } = &mut *self.state();
        for reading in readings.iter_mut() {
            for phrase in additions.get(&reading.file).into_iter().flatten() {
                reading.layout += &format!(", {phrase}");
            }
        }
        readings.sort();
        readings.dedup();
        report.readings.append(readings);
        notes.sort_by_cached_key(Note::to_string);
        notes.dedup();
        report.notes.splice(..0, notes.drain(..));
    }
}

pub fn copy_to_temporary(mut pipe: impl Read, name: &str) -> Result<Stored> {
    let mut copy = tempfile::tempfile().or_fail(|| error!(Io, "cannot make a temporary file"))?;
    let length = io::copy(&mut pipe, &mut copy)
        .or_fail(|| error!(Io, "cannot copy {name} to a temporary file"))?;
    Ok(Stored::of_file(Arc::new(copy), length))
}

/// Enlarges a pipe's buffer, so that the writer goes on while we parse. On anything but a pipe, the
/// call fails harmlessly.
#[cfg(target_os = "linux")]
fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20).ok();
}

#[cfg(not(target_os = "linux"))]
fn widen_pipe<Pipe>(_: &Pipe) {}
