//! Finding vectors by name.

use std::sync::OnceLock;

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::input::ids::without_extension;
use crate::input::vectors::matrix::RowNames;
use crate::support::names::Names;
use crate::support::text::{lossy, quoted};

pub struct Directory {
    source: String,
    /// Each has the number of its row.
    names: Names,
    /// Made on the first need.
    loose: OnceLock<LooseIndex>,
}

struct LooseIndex {
    endings: foldhash::HashMap<Vec<u8>, Loose>,
    /// For each row, the id that has found it. Two ids that find one vector are two samples, and
    /// one of them lacks its own.
    finders: Vec<OnceLock<Vec<u8>>>,
}

/// The names that end in something, once they have lost their extensions.
struct Loose {
    /// None if there are several.
    row: Option<u32>,
    /// Whether that is the whole of the name.
    is_whole: bool,
}

impl Directory {
    /// Rows that have no names go by their numbers from 0.
    pub fn new(rows: RowNames) -> Result<Self> {
        let mut names = Names::default();
        for row in 0..rows.count {
            let name = rows.name(row);
            ensure!(
                names.number([name.as_bytes()]) as usize == row,
                error!(
                    DuplicateId,
                    "an earlier vector is named {} too; give each its own name",
                    quoted(&name)
                )
                .at(rows.place(row))
            );
        }
        Ok(Self {
            source: rows.source.to_owned(),
            names,
            loose: OnceLock::new(),
        })
    }

    /// By the name as it is, or else without the extensions, and without the folders that only one
    /// of the two has.
    #[inline(always)]
    pub fn find(&self, id: &[u8]) -> Result<u32> {
        self.names
            .find([id])
            .map_or_else(|| self.find_loosely(id), Ok)
    }

    fn find_loosely(&self, id: &[u8]) -> Result<u32> {
        let index = self.loose.get_or_init(|| LooseIndex::of(&self.names));
        let no_vector = || {
            error!(
                UnmatchedId,
                "{} has no vector in {}, whose first is named {}; if the vectors have other \
                 names, give those with --names",
                quoted(id),
                self.source,
                quoted(self.names.text(0))
            )
        };
        let found = index.find(id).or_fail(no_vector)?;
        let row = found.row.or_fail(|| {
            error!(
                Ambiguous,
                "{} could be any of several vectors in {}; write their whole names",
                quoted(id),
                self.source
            )
        })?;
        let [name] = self.names.get(row);
        if let (Some(ours), Some(theirs)) = (extension(id), extension(name)) {
            // A recording may have been converted, but `j.lee` is not `j.doe`.
            ensure!(
                ours == theirs || (is_format(ours) && is_format(theirs)),
                no_vector()
            );
        }
        let finder = index.finders[row as usize].get_or_init(|| id.to_vec());
        if finder != id {
            let mut ids = [lossy(finder), lossy(id)];
            ids.sort();
            bail!(
                Ambiguous,
                "{} and {} would both be the vector {} in {}; give each sample a vector under its \
                 whole name",
                quoted(&ids[0]),
                quoted(&ids[1]),
                quoted(name),
                self.source
            );
        }
        Ok(row)
    }
}

impl LooseIndex {
    fn of(names: &Names) -> Self {
        let mut all = foldhash::HashMap::<_, Loose>::default();
        for row in 0..names.len() as u32 {
            for (folders_cut, ending) in endings(names.get(row)[0]).enumerate() {
                let entry = all.entry(ending.to_vec());
                entry
                    .and_modify(|shared| shared.row = None)
                    .or_insert(Loose {
                        row: Some(row),
                        is_whole: folders_cut == 0,
                    });
            }
        }
        Self {
            endings: all,
            finders: vec![OnceLock::new(); names.len()],
        }
    }

    /// Either the id or the name may lose folders, but not both.
    fn find(&self, id: &[u8]) -> Option<&Loose> {
        for (folders_cut, ending) in endings(id).enumerate() {
            if let Some(name) = self.endings.get(ending)
                && (folders_cut == 0 || name.is_whole)
            {
                return Some(name);
            }
        }
        None
    }
}

fn is_format(extension: &[u8]) -> bool {
    const FORMATS: &str = ".wav .flac .m4a .aac .mp3 .ogg .opus .sph .mp4 .avi .jpg .jpeg .png \
                           .bmp .pgm .ppm .tif .tiff .webp .npy";
    FORMATS
        .split(' ')
        .any(|format| extension.eq_ignore_ascii_case(format.as_bytes()))
}

fn extension(name: &[u8]) -> Option<&[u8]> {
    without_extension(name).map(|stem| &name[stem.len()..])
}

/// A name without its extension, and then without each of its folders in turn.
fn endings(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let stem = without_extension(name).unwrap_or(name);
    std::iter::once(stem)
        .chain(memchr::memchr2_iter(b'/', b'\\', stem).map(|slash| &stem[slash + 1..]))
}

/// Whether two names differ in no more than their extensions, and the folders that only one has.
pub fn could_be_one(a: &[u8], b: &[u8]) -> bool {
    let ends_in = |long: &[u8], short: &[u8]| {
        endings(long).any(|ending| Some(ending) == endings(short).next())
    };
    a == b || ends_in(a, b) || ends_in(b, a)
}
