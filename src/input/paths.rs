//! Naming inputs, and listing the files of a directory.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{InputError, OrFail, Result};
use crate::text::printable;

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
    let mut paths = list().or_fail(|| InputError::CannotList {
        directory: directory.to_path_buf(),
    })?;
    paths.retain(|path| !is_hidden(path) && !path.is_dir());
    paths.sort();
    Ok(paths)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
