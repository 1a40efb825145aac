//! The one rule that says whether two ids are the same.
//!
//! An id is tried as it is; then without `./` and a file's extension; then with one id as a suffix
//! of the other, at a folder's boundary. A looser match counts only if it is one to one.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

use crate::error::{Error, Result, ensure, error};
use crate::support::names::{Names, same};
use crate::support::text::{lossy, quoted};
/// The separator between the fields of an id that spans several columns.
pub const JOINT: u8 = 0x1f;

/// The extensions of media and data files. Any other ending is part of the name, so `j.doe` is not
/// `j.lee`.
const EXTENSIONS: &str = "jpg jpeg jp2 j2k jxl png bmp gif pgm ppm pbm pnm tif tiff webp heic wsq \
                          wav flac m4a aac mp3 ogg opus sph wma amr pcm raw wv1 wv2 mp4 avi mov \
                          mkv webm mpg mpeg wmv flv npy npz mat pt pth pkl h5 hdf5 bin dat txt \
                          csv json xml pts ply obj abs xyt min ist iso ansi an2 eft tpl tmpl emb \
                          vec fea feat htk mfc mfcc ark sig svc";

/// `id` without its extension, if it has one. Of several fields, the first has the extension.
pub fn without_extension(id: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (first, rest) = id.split_at(memchr::memchr(JOINT, id).unwrap_or(id.len()));
    let dot = memchr::memrchr(b'.', first).filter(|&dot| dot > 0)?;
    let ending = &first[dot + 1..];
    static KNOWN: LazyLock<foldhash::HashSet<&[u8]>> =
        LazyLock::new(|| EXTENSIONS.split_whitespace().map(str::as_bytes).collect());
    if !KNOWN.contains(ending) && !KNOWN.contains(&ending.to_ascii_lowercase()[..]) {
        return None;
    }
    Some(if rest.is_empty() {
        first[..dot].into()
    } else {
        [&first[..dot], rest].concat().into()
    })
}

/// `id` without its extension and any leading `./`, and with forward slashes.
pub fn stem(id: &[u8]) -> Cow<'_, [u8]> {
    let id = id
        .strip_prefix(b"./")
        .or(id.strip_prefix(b".\\"))
        .unwrap_or(id);
    let mut stem = without_extension(id).unwrap_or(id.into());
    if stem.contains(&b'\\') {
        stem = stem
            .iter()
            .map(|&byte| if byte == b'\\' { b'/' } else { byte })
            .collect();
    }
    stem
}

/// A stem without its first folder, then without its first two, and so on.
fn endings(stem: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', stem).map(|slash| &stem[slash + 1..])
}

/// Whether an id has neither a folder nor an extension, and so no shorter form.
#[inline]
fn is_bare(id: &[u8]) -> bool {
    !id.iter().any(|byte| matches!(byte, b'.' | b'/' | b'\\'))
}

/// Whether the rule would match these two ids, if there were no others.
#[inline]
pub fn could_be_same(a: &[u8], b: &[u8]) -> bool {
    if is_bare(a) && is_bare(b) {
        return same(a, b);
    }
    let (a, b) = (stem(a), stem(b));
    a == b || endings(&a).any(|ending| ending == &*b) || endings(&b).any(|ending| ending == &*a)
}

/// The distinct ids of one input, which the ids of other inputs are matched with.
#[derive(Default)]
pub struct IdIndex {
    /// What messages call the input.
    source: String,
    ids: Names,
    /// `stems` and `endings` are built when an exact look-up first fails.
    stems: OnceLock<Aliases>,
    endings: OnceLock<Aliases>,
}

/// Shorter forms of ids, each with the number of its id, or with none if several ids share it.
#[derive(Default)]
struct Aliases {
    names: Names,
    numbers: Vec<Option<u32>>,
}

impl Aliases {
    fn add(&mut self, alias: &[u8], number: u32) {
        let known = self.names.number([alias]) as usize;
        if known < self.numbers.len() {
            self.numbers[known] = None;
        } else {
            self.numbers.push(Some(number));
        }
    }

    fn find(&self, alias: &[u8]) -> Option<Option<u32>> {
        self.names
            .find([alias])
            .map(|known| self.numbers[known as usize])
    }
}

impl IdIndex {
    pub fn new(source: &str, ids: Names) -> Self {
        Self {
            source: source.to_owned(),
            ids,
            ..Self::default()
        }
    }

    pub fn ids(&self) -> &Names {
        &self.ids
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Starts matching the ids of one other input.
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup {
            index: self,
            is_found_exactly: (0..self.ids.len())
                .map(|_| AtomicBool::new(false))
                .collect(),
            loose_ids: OnceLock::new(),
        }
    }

    /// Fails if one id is only another one with an extension or `./`, since one sample would then
    /// count as two.
    pub fn require_one_spelling(&self) -> Result<()> {
        for id in self.ids.iter() {
            let stem = stem(id);
            ensure!(
                *stem == *id || self.ids.find([&stem]).is_none(),
                Ambiguous,
                "{} has both {} and {}; write each name in one way",
                self.source,
                quoted(id),
                quoted(stem)
            );
        }
        Ok(())
    }

    fn find_loosely(&self, id: &[u8]) -> Result<Option<u32>> {
        let aliases = |add: fn(&mut Aliases, &[u8], u32)| {
            let mut aliases = Aliases::default();
            (0..)
                .zip(self.ids.iter())
                .filter(|(_, id)| !is_bare(id))
                .for_each(|(number, id)| add(&mut aliases, &stem(id), number));
            aliases
        };
        let (stem, stems) = (stem(id), self.stems.get_or_init(|| aliases(Aliases::add)));
        // A bare id is its own stem, so it is found among the ids.
        let find_stem = |stem: &[u8]| match (
            stems.find(stem),
            self.ids.find([stem]).filter(|_| is_bare(stem)),
        ) {
            (Some(_), Some(_)) => Some(None),
            (alias, bare) => alias.or(bare.map(Some)),
        };
        let found = find_stem(&stem)
            .or_else(|| endings(&stem).find_map(find_stem))
            .or_else(|| {
                let add_endings = |all: &mut Aliases, stem: &[u8], number| {
                    endings(stem).for_each(|ending| all.add(ending, number))
                };
                self.endings
                    .get_or_init(|| aliases(add_endings))
                    .find(&stem)
            });
        ensure!(
            found != Some(None),
            Ambiguous,
            "{} could mean several ids of {}; write its folder and its extension",
            quoted(id),
            self.source
        );
        Ok(found.flatten())
    }
}

/// Matches the ids of one input with an index, from any thread, and keeps the match one to one.
pub struct Lookup<'a> {
    index: &'a IdIndex,
    is_found_exactly: Vec<AtomicBool>,
    /// For each id of the index, the other spelling that matched it.
    loose_ids: OnceLock<Vec<OnceLock<Box<[u8]>>>>,
}

/// An example of two ids that were matched although they are not spelled alike.
pub struct LooseMatch {
    /// The name of the indexed input.
    pub source: String,
    pub indexed: String,
    pub sought: String,
}

impl Lookup<'_> {
    /// The number that `id` has in the index.
    #[inline(always)]
    pub fn find(&self, id: &[u8]) -> Result<Option<u32>> {
        self.settle(id, self.index.ids.find([id]))
    }

    /// The first step of `find` for many ids, which is quicker than for one at a time.
    pub fn find_each_exactly<'i>(
        &self,
        ids: impl Iterator<Item = &'i [u8]> + Clone,
    ) -> Vec<Option<u32>> {
        self.index.ids.find_each(ids.map(|id| [id]))
    }

    /// The rest of `find`, where `exact` is what the first step found.
    #[inline(always)]
    pub fn settle(&self, id: &[u8], exact: Option<u32>) -> Result<Option<u32>> {
        let Some(number) = exact else {
            return self.find_loosely(id);
        };
        // Writing only once lets the threads share the cache line.
        let is_found = &self.is_found_exactly[number as usize];
        if !is_found.load(Ordering::Relaxed) {
            is_found.store(true, Ordering::Relaxed);
        }
        Ok(Some(number))
    }

    fn find_loosely(&self, id: &[u8]) -> Result<Option<u32>> {
        let Some(number) = self.index.find_loosely(id)? else {
            return Ok(None);
        };
        let loose_ids = self
            .loose_ids
            .get_or_init(|| vec![OnceLock::new(); self.index.ids.len()]);
        let first = loose_ids[number as usize].get_or_init(|| id.into());
        ensure!(**first == *id, self.shared_by([first, id], number));
        Ok(Some(number))
    }

    fn shared_by(&self, mut ids: [&[u8]; 2], number: u32) -> Error {
        ids.sort();
        error!(
            Ambiguous,
            "{} and {} would both be {} of {}; give each sample its whole name there",
            quoted(ids[0]),
            quoted(ids[1]),
            quoted(self.index.ids.get(number)[0]),
            self.index.source
        )
    }

    /// Whether the id with this number was found as it is spelled.
    pub fn has_found(&self, number: u32) -> bool {
        self.is_found_exactly[number as usize].load(Ordering::Relaxed)
    }

    /// Fails if an id was found under two spellings. Gives an example of a loose match, if any.
    pub fn finish(&self) -> Result<Option<LooseMatch>> {
        let mut example = None;
        for (number, sought) in (0..).zip(self.loose_ids.get().into_iter().flatten()) {
            let (Some(sought), [indexed]) = (sought.get(), self.index.ids.get(number)) else {
                continue;
            };
            ensure!(
                !self.has_found(number),
                self.shared_by([indexed, sought], number)
            );
            if example.is_none_or(|(least, _)| indexed < least) {
                example = Some((indexed, sought));
            }
        }
        Ok(example.map(|(indexed, sought)| LooseMatch {
            source: self.index.source.clone(),
            indexed: lossy(indexed),
            sought: lossy(sought),
        }))
    }
}

/// Several fields as one id, which is built in `scratch`.
#[inline(always)]
pub fn join_fields<'a>(fields: impl IntoIterator<Item = &'a [u8]>, scratch: &mut Vec<u8>) -> &[u8] {
    scratch.clear();
    for field in fields {
        scratch.extend_from_slice(field);
        scratch.push(JOINT);
    }
    &scratch[..scratch.len().saturating_sub(1)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trials::text_column::TextColumn;

    /// The number of each of `sought` among `ids`. Both have spaces between their ids.
    fn find(ids: &str, sought: &str) -> Result<Vec<Option<u32>>> {
        let index = IdIndex::new(
            "index",
            TextColumn::of(ids.split(' ').map(str::as_bytes)).names,
        );
        let lookup = index.lookup();
        let found = sought
            .split(' ')
            .map(|id| lookup.find(id.as_bytes()))
            .collect();
        lookup.finish().and(found)
    }

    #[test]
    fn an_id_is_found_without_its_extension_or_its_folders() {
        assert_eq!(find("a.wav a.flac", "a.flac").unwrap(), [Some(1)]);
        assert_eq!(
            find("a b.jpg c/d.WAV", "./a.png b c\\d.flac").unwrap(),
            [Some(0), Some(1), Some(2)]
        );
        assert_eq!(
            find("a/0.wav 1.wav", "0.wav ../b/1").unwrap(),
            [Some(0), Some(1)]
        );
    }

    #[test]
    fn other_folders_and_other_endings_make_other_ids() {
        assert_eq!(
            find("a/0.wav j.lee s1.25 x10", "b/0.wav j.doe j s1 0 10").unwrap()[..4],
            [None; 4]
        );
        assert_eq!(find("x10", "10").unwrap(), [None]);
    }

    #[test]
    fn a_loose_match_must_be_one_to_one() {
        for (ids, sought) in [
            ("a/0.wav b/0.wav", "0.wav"),
            ("a.wav a.flac", "a"),
            ("0.wav", "a/0.wav b/0.wav"),
            ("0.wav", "a/0.wav 0.wav"),
            ("0.wav", "0.wav a/0.wav"),
        ] {
            assert_eq!(
                find(ids, sought).unwrap_err().kind(),
                crate::error::ErrorKind::Ambiguous,
                "{ids} and {sought}"
            );
        }
    }
}
