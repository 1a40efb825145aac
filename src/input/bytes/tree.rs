//! The many small text files of a directory tree or an archive.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Locate, OrFail, Result, error};
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::paths::{is_hidden, is_macos_companion, name_of};
use crate::input::bytes::stored::read_within;
use crate::input::bytes::{container, zip};
use crate::input::tables::table::Table;
use crate::support::text::{extension, lossy};

pub struct Leaf {
    /// For a member of an archive, the archive's path followed by the member's.
    pub path: PathBuf,
    /// The content of an archive's member, or None for an ordinary file.
    bytes: Option<Vec<u8>>,
}

impl Leaf {
    pub fn into_table(self, files: &Files) -> Result<Table> {
        match self.bytes {
            Some(bytes) => Table::of_lines(ByteSource::new(
                files,
                name_of(&self.path),
                Box::new(Cursor::new(bytes)),
            )?),
            None => Table::open_maybe_empty(files, &self.path.into()),
        }
    }
}

/// The `.txt` files, by their paths. None if `root` is neither a directory nor an archive.
pub fn text_files(files: &Files, root: &Path) -> Result<Option<Vec<Leaf>>> {
    let mut leaves = if root.is_dir() {
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        let mut leaves = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let entry = entry.or_fail(|| error!(Io, "cannot list {}", root.display()))?;
            if !entry.file_type().is_dir() {
                leaves.push(Leaf {
                    path: entry.into_path(),
                    bytes: None,
                });
            }
        }
        leaves
    } else {
        files.keep_for_rereading(root)?;
        match members(files, root).at(|| name_of(root))? {
            Some(members) => members,
            None => return Ok(None),
        }
    };
    leaves.retain(|leaf| extension(&leaf.path) == "txt");
    leaves.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(Some(leaves))
}

fn members(files: &Files, path: &Path) -> Result<Option<Vec<Leaf>>> {
    let (mut leaves, unpacked) = (Vec::new(), container::decompress(files.open(path)?.0)?);
    let mut add = |name: String, content: &mut dyn Read| {
        // Hidden files are skipped, as in a directory. `.` and `..` do not count as hidden.
        if Path::new(&name).ancestors().any(is_hidden) {
            return Ok(());
        }
        let bytes = read_within(
            content,
            &mut files.memory().allowance("unpacking the archive"),
        )?;
        files
            .memory()
            .reserve("unpacking the archive", bytes.len() + 256)?;
        // The path only names the member in messages. Nothing is opened by it.
        leaves.push(Leaf {
            path: format!("{}/{name}", name_of(path)).into(),
            bytes: Some(bytes),
        });
        Ok::<_, Error>(())
    };
    if container::is_tar(&unpacked.head) {
        let mut archive = tar::Archive::new(unpacked.bytes);
        for entry in archive.entries()? {
            let mut entry = entry?;
            if entry.header().entry_type().is_file() && !is_macos_companion(&entry.path_bytes()) {
                add(lossy(entry.path_bytes()), &mut entry)?;
            }
        }
        // Only at the very end is a checksum around the archive verified.
        io::copy(&mut archive.into_inner(), &mut io::sink())?;
    } else if unpacked.head.starts_with(b"PK\x03\x04") {
        for member in zip::members(&ByteSource::open(files, path)?.into_stored()?)? {
            add(member.name.clone(), &mut member.stream()?)?;
        }
    } else {
        return Ok(None);
    }
    Ok(Some(leaves))
}
