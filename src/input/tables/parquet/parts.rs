//! Finding the Parquet files of a directory.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{OrFail, Result, ensure, error};
use crate::input::bytes::paths::is_part;
use crate::support::text::extension;

/// Spark's word for a null in the name of a directory.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

pub struct PartFile {
    pub path: PathBuf,
    /// The columns and values that directories such as `split=dev` give to its rows.
    pub partition: Vec<(String, String)>,
}

pub fn has_parquet_parts(directory: &Path) -> Result<bool> {
    Ok(!find(directory)?.is_empty())
}

/// Empty unless the directory is one table: files with the names of parts, or any Parquet files in
/// directories such as `split=dev`.
pub fn find(directory: &Path) -> Result<Vec<PartFile>> {
    let walk = WalkDir::new(directory)
        .follow_links(true)
        .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()));
    let walk = walk.into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || (!name.starts_with(['.', '_'])
                && (name.contains('=') || !entry.file_type().is_dir()))
    });
    let (mut parts, mut sharded) = (Vec::new(), None);
    for entry in walk {
        let entry = entry.or_fail(|| error!(Io, "cannot list {}", directory.display()))?;
        let (path, depth) = (entry.path(), entry.depth());
        if depth == 0 || entry.file_type().is_dir() || extension(path) != "parquet" {
            continue;
        }
        if depth == 1 && !is_part(path) {
            let Some(table) = table_of_shard(path) else {
                return Ok(Vec::new());
            };
            if *sharded.get_or_insert(table.clone()) != table {
                return Ok(Vec::new());
            }
        }
        let directories = path.iter().rev().take(depth).skip(1);
        let mut partition: Vec<_> = directories
            .filter_map(|name| column_and_value(name.to_str()?))
            .collect();
        partition.reverse();
        parts.push(PartFile {
            path: path.to_owned(),
            partition,
        });
    }
    ensure!(
        parts.is_empty() || !directory.join("_temporary").exists(),
        DamagedFile,
        "{} holds _temporary, so the job that writes it has not finished",
        directory.display()
    );
    Ok(parts)
}

/// What the shards of one table have in common: pyarrow writes `<32 hex digits>-0`, and Hugging Face
/// `test-00000-of-00002`.
fn table_of_shard(path: &Path) -> Option<String> {
    let (table, last) = path.file_stem()?.to_str()?.rsplit_once('-')?;
    last.parse::<u32>().ok()?;
    if table.len() == 32 && table.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Some(String::new());
    }
    Some(table.strip_suffix("-of")?.rsplit_once('-')?.0.to_owned())
}

fn column_and_value(name: &str) -> Option<(String, String)> {
    let (column, value) = name.split_once('=')?;
    let value = if value == NO_VALUE { "" } else { value };
    let decoded = |text| {
        percent_encoding::percent_decode_str(text)
            .decode_utf8_lossy()
            .into_owned()
    };
    Some((decoded(column), decoded(value)))
}
