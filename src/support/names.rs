//! Numbering ids, so that rows can be kept and compared without their text.

use std::hash::{BuildHasher, Hasher};
use std::sync::{Arc, Mutex};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::support::text::lossy;

/// Distinct names of `N` parts each, numbered from 0 in order of arrival.
#[derive(Clone)]
pub struct Names<const N: usize = 1> {
    text: Vec<u8>,
    /// Where each part starts, and where the last one ends.
    bounds: Vec<usize>,
    /// Each name's hash and number. Storing the hash lets the table grow without reading any text.
    numbers: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl<const N: usize> Default for Names<N> {
    fn default() -> Self {
        Self {
            text: Vec::new(),
            bounds: vec![0],
            numbers: HashTable::new(),
            hasher: RandomState::default(),
        }
    }
}

impl<const N: usize> Names<N> {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn bytes_held(&self) -> usize {
        self.text.len() + 8 * self.bounds.len() + 9 * self.numbers.capacity()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> [&[u8]; N] {
        let bounds = &self.bounds[N * number as usize..][..=N];
        std::array::from_fn(|part| &self.text[bounds[part]..bounds[part + 1]])
    }

    #[inline(always)]
    pub fn is(&self, number: u32, name: [&[u8]; N]) -> bool {
        if number as usize >= self.len() {
            return false;
        }
        let known = self.get(number);
        for part in 0..N {
            if !same(known[part], name[part]) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    pub fn find(&self, name: [&[u8]; N]) -> Option<u32> {
        self.find_hashed(hash(&self.hasher, name), name)
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u32, name: [&[u8]; N]) -> Option<u32> {
        self.numbers
            .find(spread(hash), |&(other, number)| {
                other == hash && self.is(number, name)
            })
            .map(|&(_, number)| number)
    }

    /// Like `find`, for many names. In a large table, each step of a look-up waits for memory.
    /// Taking one step for all the names before the next lets those waits overlap.
    pub fn find_each<'n>(
        &self,
        names: impl Iterator<Item = [&'n [u8]; N]> + Clone,
    ) -> Vec<Option<u32>> {
        let hashes: Vec<_> = names.clone().map(|name| hash(&self.hasher, name)).collect();
        let likely = |&hash: &u32| {
            self.numbers
                .find(spread(hash), |&(other, _)| other == hash)
                .map(|&(_, number)| number)
        };
        let mut numbers: Vec<_> = hashes.iter().map(likely).collect();
        let known: Vec<_> = numbers
            .iter()
            .map(|number| number.map_or([&[][..]; N], |number| self.get(number)))
            .collect();
        for ((number, name), (known, hash)) in numbers
            .iter_mut()
            .zip(names)
            .zip(known.into_iter().zip(hashes))
        {
            if !(0..N).all(|part| same(known[part], name[part])) {
                *number = self.find_hashed(hash, name);
            }
        }
        numbers
    }

    /// The name's number. A new name gets the next one.
    #[inline(always)]
    pub fn number(&mut self, name: [&[u8]; N]) -> u32 {
        let hash = hash(&self.hasher, name);
        self.find_hashed(hash, name)
            .unwrap_or_else(|| self.add(hash, name))
    }

    /// Like `number`, but faster if the result is `likely`.
    #[inline(always)]
    pub fn number_like(&mut self, likely: u32, name: [&[u8]; N]) -> u32 {
        if self.is(likely, name) {
            likely
        } else {
            self.number(name)
        }
    }

    /// Adds the names of `other`, and gives the number that each has here.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        (0..other.len() as u32)
            .map(|number| self.number(other.get(number)))
            .collect()
    }

    fn add(&mut self, hash: u32, name: [&[u8]; N]) -> u32 {
        let number = self.len() as u32;
        for part in name {
            self.text.extend_from_slice(part);
            self.bounds.push(self.text.len());
        }
        self.numbers
            .insert_unique(spread(hash), (hash, number), |&(hash, _)| spread(hash));
        number
    }
}

impl Names {
    pub fn text(&self, number: u32) -> String {
        lossy(self.get(number)[0])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len() as u32).map(|number| self.get(number)[0])
    }

    /// The numbers sorted by name, so that the order of arrival has no effect.
    pub fn in_order(&self) -> Vec<u32> {
        let mut numbers: Vec<_> = (0..self.len() as u32).collect();
        numbers.sort_unstable_by_key(|&number| self.get(number));
        numbers
    }
}

#[inline(always)]
fn hash<const N: usize>(state: &RandomState, name: [&[u8]; N]) -> u32 {
    let mut hasher = state.build_hasher();
    name.into_iter().for_each(|part| hasher.write(part));
    hasher.finish() as u32
}

/// The table takes its slot from the low bits, and its tag from the high ones.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// `a == b`, without a call to `memcmp` for ids of the usual lengths.
#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn at_both_ends<const W: usize>(a: &[u8], b: &[u8]) -> bool {
        let word = |bytes: &[u8]| {
            let mut word = [0; 16];
            word[..W].copy_from_slice(&bytes[..W]);
            u128::from_ne_bytes(word)
        };
        // Both ends share one test, since a branch on the first alone would be unpredictable.
        (word(a) ^ word(b)) | (word(&a[a.len() - W..]) ^ word(&b[a.len() - W..])) == 0
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1 => a[0] == b[0],
            2..4 => at_both_ends::<2>(a, b),
            4..8 => at_both_ends::<4>(a, b),
            8..16 => at_both_ends::<8>(a, b),
            16..=32 => at_both_ends::<16>(a, b),
            _ => a == b,
        }
}

/// One thread's view of names that all threads number alike. It locks only for a new name.
pub struct SharedNames {
    shared: Arc<Mutex<Names>>,
    seen: Names,
    shared_numbers: Vec<u32>,
}

impl SharedNames {
    /// Takes the names out of `shared`, once every thread is done with them.
    pub fn take(shared: &Mutex<Names>) -> Names {
        std::mem::take(&mut shared.lock().expect("no holder panics"))
    }

    pub fn new(shared: &Arc<Mutex<Names>>) -> Self {
        Self {
            shared: shared.clone(),
            seen: Names::default(),
            shared_numbers: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn number(&mut self, name: &[u8]) -> u32 {
        let seen = self.seen.number([name]) as usize;
        if seen == self.shared_numbers.len() {
            self.shared_numbers
                .push(self.shared.lock().expect("no holder panics").number([name]));
        }
        self.shared_numbers[seen]
    }

    /// Like `number`, for many names, with one lock for all the new ones.
    pub fn number_each<'n>(&mut self, names: impl Iterator<Item = &'n [u8]> + Clone) -> Vec<u32> {
        let found = self.seen.find_each(names.clone().map(|name| [name]));
        let mut numbers: Vec<_> = names
            .zip(found)
            .map(|(name, found)| found.unwrap_or_else(|| self.seen.number([name])))
            .collect();
        let new = (self.shared_numbers.len() as u32..self.seen.len() as u32)
            .map(|seen| self.seen.get(seen));
        if new.len() > 0 {
            let mut shared = self.shared.lock().expect("no holder panics");
            let found = shared.find_each(new.clone());
            self.shared_numbers.extend(
                new.zip(found)
                    .map(|(name, found)| found.unwrap_or_else(|| shared.number(name))),
            );
        }
        numbers
            .iter_mut()
            .for_each(|number| *number = self.shared_numbers[*number as usize]);
        numbers
    }

    /// Counts this thread's names twice, for their shared copies.
    pub fn bytes_held(&self) -> usize {
        2 * self.seen.bytes_held()
    }
}
