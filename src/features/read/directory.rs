//! Finding vectors by name.

use std::sync::OnceLock;

use crate::error::{Error, FeatureError, OrFail, Result, ensure};
use crate::input::ids::without_extension;
use crate::input::matrix::RowNames;
use crate::names::Names;
use crate::text::lossy;

pub struct Directory {
    source: String,
    /// Each has the number of its row.
    names: Names,
    /// Made on the first need.
    loose: OnceLock<foldhash::HashMap<Vec<u8>, Loose>>,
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
                Error::from(FeatureError::NameRepeated { name }).at(rows.place(row))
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
        let loose = self.loose.get_or_init(|| {
            let mut loose = foldhash::HashMap::<_, Loose>::default();
            for row in 0..self.names.len() as u32 {
                for (cut, ending) in endings(self.names.get(row)[0]).enumerate() {
                    let entry = loose
                        .entry(ending.to_vec())
                        .and_modify(|shared| shared.row = None);
                    entry.or_insert(Loose {
                        row: Some(row),
                        is_whole: cut == 0,
                    });
                }
            }
            loose
        });
        let found = endings(id)
            .enumerate()
            .find_map(|(cut, ending)| loose.get(ending).filter(|name| cut == 0 || name.is_whole));
        let (id, vectors) = (|| lossy(id), || self.source.clone());
        found
            .or_fail(|| FeatureError::NoVector {
                id: id(),
                vectors: vectors(),
                example: self.names.text(0),
            })?
            .row
            .or_fail(|| FeatureError::SeveralVectors {
                id: id(),
                vectors: vectors(),
            })
    }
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
