//! Opening a file or standard input.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use super::container::{self, Stream};
use super::files::Files;
use super::progress;
use crate::memory::Allowance;
use crate::text::printable;

/// Files that this run will replace. All input passes through here before anything is replaced,
/// so one check also covers the files that are found in directories.
static OUTPUTS: Mutex<BTreeMap<u64, PathBuf>> = Mutex::new(BTreeMap::new());
static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

/// Makes it an error to read `output` during this run.
pub fn protect(output: &Path) {
    if output.is_file()
        && let Ok(handle) = Handle::from_path(output)
    {
        let mut outputs = OUTPUTS.lock().expect("no holder panics");
        outputs.insert(identity(&handle), output.to_owned());
    }
}

/// Kept in place of a handle, since there may be more outputs than files that can be open.
fn identity(handle: &Handle) -> u64 {
    foldhash::quality::FixedState::default().hash_one(handle)
}

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { printable(&path.display().to_string()) }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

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
        let (head, bytes) = container::unpack(stored).with_context(|| name.clone())?;
        Ok(Self { name, head, bytes, files: files.clone() })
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
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self.bytes),
            ),
            ..self
        }
    }

    pub fn read_text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.decoded().read_all()?).into_owned())
    }

    pub fn read_all(mut self) -> Result<Vec<u8>> {
        let mut allowance = self.files.memory().allowance("holding a whole file");
        read_within(&mut self.bytes, u64::MAX, &mut allowance).context(self.name)
    }
}

/// Reads up to `most` bytes. The buffer grows as they arrive, so that a false length in a header costs no memory.
pub(super) fn read_within(reader: impl Read, most: u64, allowance: &mut Allowance) -> Result<Vec<u8>> {
    const STEP: u64 = 4 << 20;
    let (mut reader, mut bytes) = (reader.take(most), Vec::new());
    while reader.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        allowance.hold(bytes.len())?;
    }
    Ok(bytes)
}

pub(super) fn open_stored(path: &Path) -> Result<Stream> {
    let name = &name_of(path);
    if is_stdin(path) {
        let taken = STDIN_TAKEN.swap(true, Ordering::Relaxed);
        ensure!(!taken, "standard input (`-`) is named twice, but can be read only once");
        refuse_output(name, Handle::stdin)?;
        widen_pipe(&io::stdin());
        return Ok(progress::watch(io::stdin(), name, None));
    }
    let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
    let metadata = file.metadata().with_context(|| format!("cannot open {name}"))?;
    ensure!(
        !metadata.is_dir(),
        "{name} is a directory; name a file in it, or use `evaluate collect` for a tree of score files"
    );
    refuse_output(name, || Handle::from_file(file.try_clone()?))?;
    if !metadata.is_file() {
        widen_pipe(&file);
    }
    Ok(progress::watch(file, name, metadata.is_file().then_some(metadata.len())))
}

/// With room for several blocks, the writer goes on while we parse. Anything but a pipe refuses, to no harm.
#[cfg(target_os = "linux")]
fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20).ok();
}

#[cfg(not(target_os = "linux"))]
fn widen_pipe<Pipe>(_: &Pipe) {}

/// For a file that a library opens itself.
pub(super) fn refuse_if_output(path: &Path) -> Result<()> {
    refuse_output(&name_of(path), || Handle::from_path(path))
}

fn refuse_output(name: &str, handle: impl FnOnce() -> io::Result<Handle>) -> Result<()> {
    let outputs = OUTPUTS.lock().expect("no holder panics");
    if !outputs.is_empty()
        && let Ok(input) = handle()
        && let Some(output) = outputs.get(&identity(&input))
    {
        bail!("writing {} would overwrite the input {name}; choose another name", output.display());
    }
    Ok(())
}

/// The files directly in a directory, by name and without the hidden ones.
pub fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let list = || -> io::Result<Vec<_>> { directory.read_dir()?.map(|entry| Ok(entry?.path())).collect() };
    let mut paths = list().with_context(|| format!("cannot list {}", directory.display()))?;
    paths.retain(|path| !is_hidden(path) && !path.is_dir());
    paths.sort();
    Ok(paths)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
