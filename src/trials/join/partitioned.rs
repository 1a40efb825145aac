//! Rows divided into parts by their ids, so that a join can take one small part at a time.

use crate::error::Result;
use crate::metrics::sweep::{SpillColumn, Store};
use crate::support::buffer::{Buffer, HUGE_PAGE_BYTES};
use crate::support::memory::{Allowance, Memory};

const PART_BITS: u32 = 8;
pub const PARTS: usize = 1 << PART_BITS;

/// One thread's rows, each of `N` words of which the first is its ids. Past the limit on memory,
/// they go to a temporary file.
pub struct Partitioned<const N: usize> {
    /// The latest rows of each part. `length` counts them all.
    open: Vec<Vec<[u64; N]>>,
    length: usize,
    batch: usize,
    /// The earlier rows, a batch at a time, with the offset in words at which each part starts.
    sealed: Vec<(SpillColumn, Vec<u32>)>,
    store: Store,
    allowance: Allowance,
}

/// A hash of the ids. Its highest bits choose a row's part, and the next ones its slice.
#[inline(always)]
fn scattered(ids: u64) -> u64 {
    ids.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn part_of(ids: u64) -> usize {
    (scattered(ids) >> (u64::BITS - PART_BITS)) as usize
}

/// The slice of its part that a row belongs to, out of `slices`.
#[inline(always)]
pub fn slice_of(ids: u64, slices: usize) -> usize {
    let fraction = (scattered(ids) << PART_BITS) >> 32;
    ((fraction * slices as u64) >> 32) as usize
}

impl<const N: usize> Partitioned<N> {
    pub fn new(memory: &Memory) -> Self {
        let bytes = (memory.limit() / (32 * rayon::current_num_threads()))
            .clamp(1 << 16, 3 * HUGE_PAGE_BYTES);
        Self {
            open: vec![Vec::new(); PARTS],
            length: 0,
            batch: bytes / size_of::<[u64; N]>(),
            sealed: Vec::new(),
            store: Store::new(memory),
            allowance: memory.allowance("joining scores with a key"),
        }
    }

    /// `other_bytes` are those that the caller holds for the join.
    #[inline(always)]
    pub fn push(&mut self, row: [u64; N], other_bytes: impl FnOnce() -> usize) -> Result<()> {
        self.open[part_of(row[0])].push(row);
        self.length += 1;
        if self.length == self.batch {
            self.seal(other_bytes())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn seal(&mut self, other_bytes: usize) -> Result<()> {
        self.allowance.hold(
            2 * self.batch * size_of::<[u64; N]>() + other_bytes + 4 * PARTS * self.sealed.len(),
        )?;
        let (mut words, mut starts) = (Buffer::zeroed(N * self.length), vec![0]);
        let mut end = 0;
        for part in &mut self.open {
            words[end..][..N * part.len()].copy_from_slice(part.as_flattened());
            end += N * part.len();
            starts.push(end as u32);
            part.clear();
        }
        self.length = 0;
        self.sealed.push((self.store.keep(words)?, starts));
        Ok(())
    }

    /// How many rows a part has.
    pub fn len_of(&self, part: usize) -> usize {
        let sealed = self
            .sealed
            .iter()
            .map(|(_, starts)| (starts[part + 1] - starts[part]) as usize / N);
        sealed.sum::<usize>() + self.open[part].len()
    }

    #[inline(always)]
    pub fn for_each_in(&self, part: usize, mut visit: impl FnMut([u64; N])) -> Result<()> {
        for (words, starts) in &self.sealed {
            let words = words.read(starts[part] as usize..starts[part + 1] as usize)?;
            words.as_chunks().0.iter().copied().for_each(&mut visit);
        }
        self.open[part].iter().copied().for_each(visit);
        Ok(())
    }
}
