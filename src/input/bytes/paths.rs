//! Naming inputs, and listing the files of a directory.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{OrFail, Result, error};
use crate::support::text::{extension, printable};

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "stdin".to_owned()
    } else {
        printable(&path.display().to_string())
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The files directly in a directory, by name and without the hidden ones.
pub fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let list = || -> io::Result<Vec<_>> {
        directory
            .read_dir()?
            .map(|entry| Ok(entry?.path()))
            .collect()
    };
    let mut paths = list().or_fail(|| error!(Io, "cannot list {}", directory.display()))?;
    paths.retain(|path| !is_hidden(path) && !path.is_dir());
    paths.sort();
    Ok(paths)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Splits `run.npz:scores` into the file and what is wanted of it.
pub fn split_array_names(path: &Path) -> (&Path, Option<&str>) {
    if let Some((file, names)) = path.to_str().and_then(|text| text.rsplit_once(':'))
        && !path.exists()
    {
        let file = Path::new(file);
        if ["npz", "mat"].contains(&&*extension(file)) || is_stdin(file) || file.exists() {
            return (file, Some(names));
        }
    }
    (path, None)
}

/// Whether a member of an archive is only what macOS adds to one.
pub fn is_macos_companion(member: &[u8]) -> bool {
    let mut parts = member.split(|&byte| byte == b'/');
    parts.any(|part| part.starts_with(b"._") || part == b".DS_Store" || part == b"__MACOSX")
}
