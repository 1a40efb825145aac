//! Opening an input in whichever format it is.

use std::path::Path;

use crate::error::{Locate, Result, bail, ensure, error};
use crate::input::arrays::{Array, ArrayColumns, NamedArrays, kaldi, mat, npy};
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::paths::{name_of, split_array_names};
use crate::input::bytes::{foreign, parts, zip};
use crate::input::tables::header::outline;
use crate::input::tables::parquet;
use crate::input::tables::parquet::Parquet;
use crate::input::tables::table::Table;
use crate::input::text::json_document;
use crate::input::text::json_document::Document;
use crate::support::text::{first_few, quoted};

pub enum Opened {
    Array(Array),
    /// Several named arrays.
    Arrays(NamedArrays),
    /// An array, with the name of each row.
    NamedRows(Vec<String>, Array),
    /// A table, which may have no rows.
    Table(Box<Table>),
}

impl Opened {
    /// `path` may be of the form `file.npz:name`, or a directory of parts.
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let (path, wanted) = split_array_names(path);
        let parts = if wanted.is_none() {
            parts::find(path)?
        } else {
            Vec::new()
        };
        if parts
            .iter()
            .any(|part| part.partition != parts[0].partition)
        {
            files.mark_as_partitioned(name_of(path));
        }
        match parts.first() {
            Some(first) if first.is_parquet() => {
                return Ok(Table::of_store(
                    name_of(path),
                    Parquet::of_parts(files, &parts)?,
                    files,
                )?
                .into());
            }
            Some(_) => return Ok(Table::of_text_parts(name_of(path), parts, files)?.into()),
            None => {}
        }
        if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("scp"))
        {
            let (keys, vectors) = kaldi::read_list(files, path)?;
            return Ok(Self::NamedRows(keys, vectors));
        }
        let source = ByteSource::open(files, path)?;
        if !source.head.starts_with(b"PK\x03\x04") {
            return Self::of_source(source, wanted);
        }
        let name = source.name.clone();
        let members = source
            .into_stored()
            .and_then(|stored| zip::members(&stored))
            .at(|| &name)?;
        if members.iter().any(|member| member.name.ends_with(".npy")) {
            return Self::of_arrays(
                NamedArrays::of_npz(&name, &members, wanted, files).at(|| &name)?,
            );
        }
        let stream = only_member(&members)
            .and_then(zip::Member::stream)
            .at(|| &name)?;
        Self::of_source(
            ByteSource::new(files, name, stream)?.within_archive(),
            wanted,
        )
    }

    fn of_source(source: ByteSource, wanted: Option<&str>) -> Result<Self> {
        let (name, files) = (source.name.clone(), &source.files.clone());
        if let Some(format) = foreign::of_head(&source.head) {
            bail!(format.at(name));
        }
        if mat::is_mat(&source.head) {
            let stored = source.into_stored().at(|| &name)?;
            return Self::of_arrays(
                NamedArrays::of_mat(&name, &stored, wanted, files).at(|| &name)?,
            );
        }
        let (source, is_document) = json_document::recognise(source)?;
        if is_document {
            return match json_document::read(source)? {
                Document::Arrays(arrays) => Self::of_arrays(
                    NamedArrays::of_json(&name, arrays, wanted, files).at(|| &name)?,
                ),
                Document::Records(lines) => {
                    ensure!(
                        wanted.is_none(),
                        NotFound,
                        "{name} is a list of records, so it has no arrays to name"
                    );
                    Ok(Table::of_string(name, lines, files)?.into())
                }
            };
        }
        if let Some(array) = wanted.map(str::to_owned) {
            bail!(
                error!(
                    NotFound,
                    "this is not an .npz, .mat or JSON file, so it has no array named {}",
                    quoted(&array)
                )
                .at(name)
            );
        }
        if source.head.starts_with(npy::SIGNATURE) {
            let stored = source.into_stored().at(|| &name)?;
            Ok(Self::Array(
                npy::read(name.clone(), &stored, files.memory()).at(|| name)?,
            ))
        } else if kaldi::is_vector(&source.head) {
            kaldi::read_vector(source).map(Self::Array)
        } else if kaldi::is_archive(&source.head) {
            let (keys, vectors) = kaldi::read_archive(source)?;
            Ok(Self::NamedRows(keys, vectors))
        } else if parquet::is_parquet(&source.head) {
            let store = Parquet::of_source(source)?;
            Ok(Table::of_store(name, store, files)?.into())
        } else {
            Ok(Table::of_lines(source)?.into())
        }
    }

    fn of_arrays(arrays: NamedArrays) -> Result<Self> {
        if arrays.len() == 1 {
            arrays.into_array().map(Self::Array)
        } else {
            Ok(Self::Arrays(arrays))
        }
    }

    /// Arrays become columns. `is_heading` knows the names of those that a reader needs.
    pub fn into_table(self, files: &Files, is_heading: &dyn Fn(&str) -> bool) -> Result<Table> {
        self.into_table_maybe_empty(files, is_heading)?
            .unless_empty()
    }

    pub(super) fn into_table_maybe_empty(
        self,
        files: &Files,
        is_heading: &dyn Fn(&str) -> bool,
    ) -> Result<Table> {
        let (name, names, arrays) = match self {
            Self::Table(table) => return Ok(*table),
            Self::Array(array) => (array.name.clone(), Vec::new(), vec![array]),
            Self::NamedRows(names, array) => {
                let names = Array::of_texts(array.name.clone(), &names, files.memory())?;
                (array.name.clone(), Vec::new(), vec![names, array])
            }
            Self::Arrays(arrays) => {
                let name = arrays.file.clone();
                let (mut names, arrays): (Vec<_>, _) =
                    arrays.into_columns(is_heading)?.into_iter().unzip();
                // NumPy calls arrays that were given no names `arr_0`, `arr_1` and so on.
                if names.iter().all(|name| outline(name) == "arr_") {
                    names.clear();
                }
                (name, names, arrays)
            }
        };
        let columns = ArrayColumns::new(arrays, &names).at(|| &name)?;
        Table::of_store(name, columns, files)
    }
}

impl From<Table> for Opened {
    fn from(table: Table) -> Self {
        Self::Table(Box::new(table))
    }
}

fn only_member(members: &[zip::Member]) -> Result<&zip::Member> {
    if let Some(format) = members
        .iter()
        .find_map(|member| foreign::of_zip_member(&member.name))
    {
        bail!(format);
    }
    ensure!(
        !members.is_empty(),
        EmptyInput,
        "the zip archive holds no file"
    );
    let names = members.iter().map(|member| quoted(&member.name));
    ensure!(
        members.len() == 1,
        UnsupportedFormat,
        "the zip archive holds several files ({}); pipe in the one you want with `unzip -p`",
        first_few(names, members.len())
    );
    Ok(&members[0])
}
