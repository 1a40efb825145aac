//! Writing files: checked before the work starts, and whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once};

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempPath};

use crate::{input, interrupt};

/// Each with the file that it will replace. They wait until all input is read and all output is made, so
/// a run that fails, or that turns out to read one of its outputs, changes no file.
static DRAFTS: Mutex<Vec<(TempPath, PathBuf)>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<(TempPath, PathBuf)>> {
    DRAFTS.lock().expect("no holder panics")
}

/// Checks that each path can be written and is named once, and keeps it from being an input.
pub fn claim<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut claimed = foldhash::HashSet::default();
    for path in paths.into_iter().filter(|path| !is_device(path)) {
        let name = path.display();
        ensure!(!path.is_dir(), "cannot write {name}: it is a directory");
        let target = resolve(path)?;
        ensure!(!claimed.contains(&target), "{name} is named for two outputs; give each its own file");
        draft_beside(&target).with_context(|| format!("cannot write {name}"))?;
        input::protect(path);
        claimed.insert(target);
    }
    Ok(())
}

/// Makes a directory for pictures, and checks that it can be written in.
pub fn claim_directory(path: &Path) -> Result<()> {
    let make =
        || fs::create_dir_all(path).map_err(Into::into).and_then(|()| draft_beside(&path.join("picture")));
    make().map(drop).with_context(|| format!("cannot write pictures into the directory {}", path.display()))
}

/// A file in `directory`, whatever `name` holds. The number keeps apart names that end up alike.
pub fn numbered_file(directory: &Path, number: usize, name: &str, extension: &str) -> PathBuf {
    let harmless =
        |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
    let ending: Vec<_> = name.chars().rev().take(50).map(harmless).collect();
    directory.join(format!("{number:04}-{}.{extension}", ending.into_iter().rev().collect::<String>()))
}

/// Writes a draft of `path`, which replaces it on `commit`.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let file =
            if is_device(path) { File::options().append(true).open(path)? } else { start_draft(path)? };
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut writer)?;
        Ok(writer.flush()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn start_draft(path: &Path) -> Result<File> {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| interrupt::before_ending(discard));
    let target = resolve(path)?;
    let mut drafts = drafts();
    let (file, draft) = draft_beside(&target)?.into_parts();
    if let Ok(earlier) = target.metadata() {
        file.set_permissions(earlier.permissions())?;
    }
    drafts.push((draft, target));
    Ok(file)
}

/// Puts every draft in its place.
pub fn commit() -> Result<()> {
    for (draft, target) in drafts().drain(..) {
        draft
            .persist(&target)
            .map_err(|failure| failure.error)
            .with_context(|| format!("cannot write {}", target.display()))?;
        log::info!("wrote {}", target.display());
    }
    Ok(())
}

/// Removes every draft.
pub fn discard() {
    drafts().clear();
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, |out| Ok(out.write_all(bytes)?))
}

/// The extension in lower case, by which an output's format is chosen.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A pipe, a terminal or an open descriptor, which is written to rather than replaced.
fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Follows symbolic links, so that a link stays a link.
fn resolve(path: &Path) -> Result<PathBuf> {
    if let Ok(existing) = fs::canonicalize(path) {
        return Ok(existing);
    }
    let name = path.file_name().with_context(|| format!("`{}` is not a file name", path.display()))?;
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let directory = fs::canonicalize(directory).with_context(|| {
        format!("cannot write {}: first create the directory {}", path.display(), directory.display())
    })?;
    Ok(directory.join(name))
}

fn draft_beside(target: &Path) -> Result<NamedTempFile> {
    let directory = target.parent().context("it has no directory")?;
    // Unlike tempfile's own, this file gets the usual permissions.
    Ok(tempfile::Builder::new().prefix(".evaluate-").make_in(directory, |path| File::create_new(path))?)
}
