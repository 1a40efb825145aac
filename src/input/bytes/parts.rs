//! Finding the files of a directory that are the parts of one table.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::input::name_of;
use crate::support::text::extension;
/// Spark's word for a null in the name of a directory.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";
const TABLE_FORMATS: [&str; 4] = ["parquet", "csv", "tsv", "jsonl"];

pub struct PartFile {
    pub path: PathBuf,
    /// The columns and values that directories such as `split=dev` give to its rows.
    pub partition: Vec<(String, String)>,
}

impl PartFile {
    pub fn is_parquet(&self) -> bool {
        extension(&self.path) == "parquet"
    }

    /// Whether it is text that holds all of its columns itself.
    pub fn is_plain_text(&self) -> bool {
        !self.is_parquet() && self.partition.is_empty()
    }
}

/// The parts in their order. It is empty unless `directory` has files with the names of parts, or
/// tables in directories such as `split=dev`, and it fails if any other data would be left out.
pub fn find(directory: &Path) -> Result<Vec<PartFile>> {
    if !directory.is_dir() {
        return Ok(Vec::new());
    }
    let walk = WalkDir::new(directory)
        .follow_links(true)
        .sort_by(|a, b| compare_names(a.file_name(), b.file_name()));
    let walk = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '_'])
    });
    let (mut parts, mut others, name) = (Vec::new(), Vec::new(), name_of(directory));
    for entry in walk {
        let entry = entry.or_fail(|| error!(Io, "cannot list {name}"))?;
        let (path, format) = (entry.path().to_owned(), format_of(entry.path()));
        if entry.file_type().is_dir() || format == "pts" {
            continue;
        }
        let folders: Vec<_> = path.iter().rev().take(entry.depth()).skip(1).collect();
        match folders
            .iter()
            .rev()
            .map(|folder| column_and_value(folder.to_str()?))
            .collect::<Option<Vec<_>>>()
        {
            Some(partition)
                if is_part(&path)
                    || (!partition.is_empty() && TABLE_FORMATS.contains(&&*format)) =>
            {
                parts.push(PartFile { path, partition })
            }
            _ => others.push(path),
        }
    }
    let Some(first) = parts.first().map(|part| &part.path) else {
        return Ok(parts);
    };
    ensure!(
        !directory.join("_temporary").exists(),
        DamagedFile,
        "{name} holds _temporary, so the job that writes it has not finished"
    );
    ensure!(
        !directory.join("_delta_log").exists(),
        UnsupportedFormat,
        "{name} is a Delta table, whose files may hold deleted rows; convert it with \
         polars.read_delta(DIR).write_parquet('out.parquet')"
    );
    let format = format_of(first);
    let is_data = |path: &&PathBuf| {
        let is_note = ["README", "LICENSE"]
            .iter()
            .any(|note| file_name(path).to_uppercase().starts_with(note));
        !is_note && (format_of(path) == format || TABLE_FORMATS.contains(&&*format_of(path)))
    };
    let table_of = |path: &Path| shard(path).map(|(table, ..)| table);
    let strangers = parts
        .iter()
        .map(|part| &part.path)
        .filter(|path| format_of(path) != format || table_of(path) != table_of(first));
    if let Some(stray) = others.iter().filter(is_data).chain(strangers).next() {
        bail!(
            Ambiguous,
            "{} is not named as a part of the table that {} is in; move it out, or if it is a \
             part, name it like the others",
            name_of(stray),
            name_of(first)
        );
    }
    for folder in parts.chunk_by(|a, b| a.partition == b.partition) {
        require_every_shard(folder).at(|| &name)?;
    }
    Ok(parts)
}

fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The extension, ignoring that of any compression. A numeric extension does not count.
fn format_of(path: &Path) -> String {
    let is_packed = ["gz", "bz2", "xz", "zst"].contains(&&*extension(path));
    let format = if is_packed {
        extension(&path.with_extension(""))
    } else {
        extension(path)
    };
    if format.bytes().all(|byte| byte.is_ascii_digit()) {
        String::new()
    } else {
        format
    }
}

/// polars numbers its parts with eight hexadecimal digits, which are in order as text.
fn is_numbered_by_polars(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, _)| {
        stem.len() == 8 && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
    }) && name.starts_with('0')
}

fn compare_names(a: &OsStr, b: &OsStr) -> Ordering {
    let key = |name: &OsStr| is_numbered_by_polars(&name.to_string_lossy());
    key(a).cmp(&key(b)).then_with(|| {
        if key(a) {
            a.cmp(b)
        } else {
            alphanumeric_sort::compare_os_str(a, b)
        }
    })
}

/// Whether a file is named as Spark, DuckDB, polars, pyarrow (`<32 hex digits>-0`) or Hugging Face
/// name the parts of one table.
fn is_part(path: &Path) -> bool {
    let name = file_name(path);
    let is_of_spark = name
        .strip_prefix("part")
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    let is_of_pyarrow = name
        .split_once('-')
        .is_some_and(|(id, _)| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    is_of_spark
        || name.starts_with("data_")
        || is_numbered_by_polars(&name)
        || is_of_pyarrow
        || shard(path).is_some()
}

/// The table, the number and the count in a name such as `test-00000-of-00002`.
fn shard(path: &Path) -> Option<(String, usize, usize)> {
    let name = file_name(path);
    let (start, end) = name.rsplit_once("-of-")?;
    let (table, count) = (
        start.trim_end_matches(|c: char| c.is_ascii_digit()),
        end.split(|c: char| !c.is_ascii_digit()).next()?,
    );
    Some((
        table.to_owned(),
        start[table.len()..].parse().ok()?,
        count.parse().ok()?,
    ))
}

fn require_every_shard(parts: &[PartFile]) -> Result<()> {
    let shards: Vec<_> = parts.iter().filter_map(|part| shard(&part.path)).collect();
    let Some(&(_, _, count)) = shards.first() else {
        return Ok(());
    };
    let numbers: foldhash::HashSet<_> = shards.iter().map(|shard| shard.1).collect();
    let first = usize::from(numbers.contains(&count) && !numbers.contains(&0));
    if let Some(missing) =
        (first..count.saturating_add(first)).find(|number| !numbers.contains(number))
    {
        bail!(
            NotFound,
            "the shard {missing:05}-of-{count:05} is missing; copy it in"
        );
    }
    ensure!(
        shards.len() == count && shards.iter().all(|shard| shard.2 == count),
        DamagedFile,
        "its shards are not those of one table of {count}; remove any that an earlier run left"
    );
    Ok(())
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
