//! Writing files: checked before the work starts, and whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::hash::BuildHasher;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use crate::input::name_of;
use crate::support::text::extension;

/// The files that a run writes. They stay temporary drafts until all input is read and all output
/// is made, so a run that fails, or that turns out to read one of its outputs, changes no file.
#[derive(Default)]
pub struct Outputs {
    drafts: Arc<Mutex<Vec<Draft>>>,
    /// The files that will be replaced, by their identity.
    protected: Mutex<BTreeMap<u64, PathBuf>>,
    /// A hook that is called before the first draft is made, with a function that removes every
    /// draft.
    on_first_draft: Mutex<Option<fn(Cleanup)>>,
}

pub type Cleanup = Box<dyn Fn() + Send>;

struct Draft {
    /// The temporary file, or `None` if the target is to be removed.
    content: Option<TempPath>,
    target: PathBuf,
}

impl Outputs {
    /// For a program that must remove the drafts if a signal ends it.
    pub fn with_cleanup(register: fn(Cleanup)) -> Self {
        Self {
            on_first_draft: Mutex::new(Some(register)),
            ..Self::default()
        }
    }

    fn drafts(&self) -> MutexGuard<'_, Vec<Draft>> {
        self.drafts.lock().expect("no holder panics")
    }

    fn protect(&self, output: &Path) {
        // As an output, `-` is a file like any other.
        let file = Path::new(".").join(output);
        if let Some(identity) = identity(&file) {
            self.protected
                .lock()
                .expect("no holder panics")
                .insert(identity, output.to_owned());
        }
    }

    /// Fails if writing the outputs would replace `input`.
    pub fn check_input(&self, input: &Path) -> Result<()> {
        let protected = self.protected.lock().expect("no holder panics");
        if !protected.is_empty()
            && let Some(output) = identity(input).and_then(|identity| protected.get(&identity))
        {
            let (output, input) = (output.display(), name_of(input));
            bail!("writing {output} would overwrite the input {input}; choose another name");
        }
        Ok(())
    }

    /// Checks that each path can be written and is named once, and keeps it from being an input.
    pub fn claim<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let mut claimed = foldhash::HashSet::default();
        for path in paths {
            self.protect(path);
            if Stream::of(path).is_some() {
                continue;
            }
            let name = path.display();
            ensure!(!path.is_dir(), "cannot write {name}: it is a directory");
            let target = resolve(path)?;
            ensure!(
                !claimed.contains(&target),
                "{name} is named for two outputs; give each its own file"
            );
            draft_beside(&target).with_context(|| format!("cannot write {name}"))?;
            claimed.insert(target);
        }
        Ok(())
    }

    /// Writes a draft of `path`, which replaces it on `commit`.
    pub fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write = || -> Result<()> {
            let file: Box<dyn Write> = match Stream::of(path) {
                Some(Stream::Output) => Box::new(io::stdout()),
                Some(Stream::Error) => Box::new(io::stderr()),
                Some(Stream::Other) => Box::new(File::options().append(true).open(path)?),
                None => Box::new(self.start_draft(path)?),
            };
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            fill(&mut writer)?;
            Ok(writer.flush()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn write_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, |out| out.write_all(bytes))
    }

    fn start_draft(&self, path: &Path) -> Result<File> {
        if let Some(register) = self.on_first_draft.lock().expect("no holder panics").take() {
            let drafts = self.drafts.clone();
            register(Box::new(move || {
                drafts.lock().expect("no holder panics").clear()
            }));
        }
        let target = resolve(path)?;
        let mut drafts = self.drafts();
        let (file, draft) = draft_beside(&target)?.into_parts();
        drafts.push(Draft {
            content: Some(draft),
            target,
        });
        Ok(file)
    }

    pub fn remove_on_commit(&self, path: &Path) {
        self.drafts().push(Draft {
            content: None,
            target: path.to_owned(),
        });
    }

    /// Puts every draft in its place.
    pub fn commit(&self) -> Result<()> {
        for Draft { content, target } in self.drafts().drain(..) {
            let Some(draft) = content else {
                fs::remove_file(&target)
                    .with_context(|| format!("cannot remove {}", target.display()))?;
                continue;
            };
            draft
                .persist(&target)
                .map_err(|failure| failure.error)
                .with_context(|| format!("cannot write {}", target.display()))?;
            log::info!("wrote {}", target.display());
        }
        Ok(())
    }

    /// Removes every draft.
    pub fn discard(&self) {
        self.drafts().clear();
    }
}

/// A hash that is the same for every name of one file. It is kept in place of a handle, since there
/// may be more outputs than the limit on open files.
fn identity(path: &Path) -> Option<u64> {
    let handle = if path == "-" {
        Handle::stdin()
    } else if path.is_file() {
        Handle::from_path(path)
    } else {
        return None;
    };
    Some(foldhash::quality::FixedState::default().hash_one(handle.ok()?))
}

/// Makes a directory for pictures, and checks that it can be written in.
pub fn claim_directory(path: &Path) -> Result<()> {
    let make = || {
        fs::create_dir_all(path)
            .map_err(Into::into)
            .and_then(|()| draft_beside(&path.join("picture")))
    };
    make().map(drop).with_context(|| {
        format!(
            "cannot write pictures into the directory {}",
            path.display()
        )
    })
}

/// A path that stays inside `directory`, whatever `name` contains. The number distinguishes names
/// that end up alike.
pub fn numbered_file(directory: &Path, number: usize, name: &str, extension: &str) -> PathBuf {
    let harmless = |character: char| {
        if character.is_alphanumeric() || character == '-' {
            character
        } else {
            '_'
        }
    };
    let ending: Vec<_> = name.chars().rev().take(50).map(harmless).collect();
    directory.join(format!(
        "{number:04}-{}.{extension}",
        ending.into_iter().rev().collect::<String>()
    ))
}

/// Whether `path` has a name such as `numbered_file` gives.
pub fn is_numbered_file(path: &Path, ending: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_number =
        |number: &str| number.len() >= 4 && number.bytes().all(|byte| byte.is_ascii_digit());
    name.split_once('-')
        .is_some_and(|(number, _)| is_number(number))
        && extension(path) == ending
}

/// Replaces `path` now, and not with the other outputs.
pub fn write_at_once(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = resolve(path)?;
    let mut draft = draft_beside(&target)?;
    draft.write_all(bytes)?;
    draft.persist(target)?;
    Ok(())
}

/// An output that is written to directly rather than replaced.
enum Stream {
    /// Standard output. Reopening the file behind it would give two write positions, which would
    /// overwrite each other.
    Output,
    Error,
    /// A pipe, a terminal or an open descriptor.
    Other,
}

impl Stream {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        // Opening a pipe to compare it would wait for its other end.
        let handle = if metadata.is_file() {
            Handle::from_path(path).ok()
        } else {
            None
        };
        if path == "/dev/stdout" || (handle.is_some() && handle == Handle::stdout().ok()) {
            Some(Self::Output)
        } else if path == "/dev/stderr" || (handle.is_some() && handle == Handle::stderr().ok()) {
            Some(Self::Error)
        } else {
            (path.starts_with("/dev/fd") || !(metadata.is_file() || metadata.is_dir()))
                .then_some(Self::Other)
        }
    }
}

/// Follows symbolic links, also to a file that is not there yet, so that a link stays a link.
fn resolve(path: &Path) -> Result<PathBuf> {
    match fs::canonicalize(path) {
        Ok(existing) => return Ok(existing),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => {
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    if let Ok(target) = fs::read_link(path) {
        return resolve(&path.parent().unwrap_or(Path::new("")).join(target));
    }
    let name = path
        .file_name()
        .with_context(|| format!("`{}` is not a file name", path.display()))?;
    let directory = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let directory = fs::canonicalize(directory).with_context(|| {
        format!(
            "cannot write {}: first create the directory {}",
            path.display(),
            directory.display()
        )
    })?;
    Ok(directory.join(name))
}

fn draft_beside(target: &Path) -> Result<NamedTempFile> {
    let directory = target.parent().context("it has no directory")?;
    let permissions = target.metadata().map(|earlier| earlier.permissions()).ok();
    ensure!(
        !permissions.as_ref().is_some_and(Permissions::readonly),
        "it is read-only"
    );
    // Unlike tempfile's own, this file gets the usual permissions, or those of the file that it
    // replaces.
    let draft = tempfile::Builder::new()
        .prefix(".evaluate-")
        .make_in(directory, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}
