//! Sorted runs of scores, and the building of them.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Result;
use crate::metrics::sweep::sort::sorted;
use crate::metrics::sweep::sort_key;
use crate::metrics::sweep::store::{SpillColumn, Store};
use crate::support::buffer::HUGE_PAGE_BYTES;

/// A run is sealed with this much room left, which the last rows to come in may take up.
const SLACK: usize = 4096;

pub struct Run {
    pub keys: SpillColumn,
    /// If a key can stand for several scores: the count before each key, and then the total.
    totals: Option<SpillColumn>,
}

impl Run {
    /// How many scores come before the key at `index`.
    pub fn total_before(&self, index: usize) -> u64 {
        self.totals
            .as_ref()
            .map_or(index as u64, |totals| totals.get(index))
    }

    pub fn total(&self) -> u64 {
        self.total_before(self.keys.len())
    }

    pub fn piece(&self, range: Range<usize>) -> Piece<'_> {
        let totals = self
            .totals
            .as_ref()
            .map(|totals| totals.slice(range.start..range.end + 1));
        Piece {
            keys: self.keys.slice(range),
            totals,
        }
    }

    pub fn piece_between(&self, keys: &Range<u64>) -> Piece<'_> {
        self.piece(self.keys.split_at(keys.start).0..self.keys.split_at(keys.end).0)
    }
}

/// A stretch of a run, in memory.
pub struct Piece<'a> {
    pub keys: Cow<'a, [u64]>,
    pub totals: Option<Cow<'a, [u64]>>,
}

impl Piece<'_> {
    /// How many scores the keys in `range` stand for.
    #[inline(always)]
    pub fn count(&self, range: Range<usize>) -> u64 {
        self.totals.as_ref().map_or(range.len() as u64, |totals| {
            totals[range.end] - totals[range.start]
        })
    }

    /// Each key with its count. A key may repeat.
    pub fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        self.keys
            .iter()
            .enumerate()
            .map(|(index, &key)| (key, self.count(index..index + 1)))
    }
}

/// One thread's scores of one class.
pub struct RunBuilder {
    store: Store,
    singles: Vec<u64>,
    counted: Vec<(u64, u64)>,
    run_length: usize,
    sealed: usize,
    runs: Vec<Run>,
}

impl RunBuilder {
    pub fn new(store: &Store) -> Self {
        let run_length = next_run_length(store, 0);
        Self {
            store: store.clone(),
            singles: Vec::new(),
            counted: Vec::new(),
            run_length,
            sealed: 0,
            runs: Vec::new(),
        }
    }

    /// The caller must keep the sum of all counts below 2^63.
    #[inline(always)]
    pub fn push(&mut self, score: f64, count: u64) -> Result<()> {
        match count {
            0 => {}
            1 => self.singles.push(sort_key::of(score)),
            _ => self.counted.push((sort_key::of(score), count)),
        }
        self.seal_if_full()
    }

    /// Adds the scores that are paired with `true`, without branching, and returns their number.
    #[inline(always)]
    pub fn push_chosen(
        &mut self,
        scores: impl ExactSizeIterator<Item = (f64, bool)>,
    ) -> Result<usize> {
        let (start, mut taken) = (self.singles.len(), 0);
        self.singles.resize(start + scores.len(), 0);
        let room = &mut self.singles[start..];
        for (score, is_chosen) in scores {
            room[taken] = sort_key::of(score);
            taken += usize::from(is_chosen);
        }
        self.singles.truncate(start + taken);
        self.seal_if_full().map(|()| taken)
    }

    pub fn push_all(&mut self, scores: &[f64]) -> Result<()> {
        self.singles
            .extend(scores.iter().map(|&score| sort_key::of(score)));
        self.seal_if_full()
    }

    #[inline(always)]
    fn seal_if_full(&mut self) -> Result<()> {
        if self.singles.len() + 4 * self.counted.len() >= self.run_length {
            self.seal()
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self) -> Result<Vec<Run>> {
        self.seal()?;
        Ok(self.runs)
    }

    #[inline(never)]
    fn seal(&mut self) -> Result<()> {
        let (singles, mut counted) = (sorted(&mut self.singles), std::mem::take(&mut self.counted));
        self.singles.clear();
        self.sealed += singles.len() + 4 * counted.len();
        self.run_length = next_run_length(&self.store, self.sealed);
        counted.sort_unstable_by_key(|&(key, _)| key);
        self.keep_counted(counted.into_iter())?;
        // Where most scores are tied, counting them saves memory and every later pass.
        if 4 * singles.windows(2).filter(|pair| pair[0] != pair[1]).count() <= singles.len() {
            return self.keep_counted(
                singles
                    .chunk_by(u64::eq)
                    .map(|same| (same[0], same.len() as u64)),
            );
        }
        self.runs.push(Run {
            keys: self.store.keep(singles)?,
            totals: None,
        });
        Ok(())
    }

    fn keep_counted(&mut self, entries: impl Iterator<Item = (u64, u64)>) -> Result<()> {
        let (mut keys, mut totals, mut total) = (Vec::new(), vec![0], 0);
        for (key, count) in entries {
            total += count;
            if keys.last() == Some(&key) {
                totals.pop();
            } else {
                keys.push(key);
            }
            totals.push(total);
        }
        if !keys.is_empty() {
            self.runs.push(Run {
                keys: self.store.keep(keys.into())?,
                totals: Some(self.store.keep(totals.into())?),
            });
        }
        Ok(())
    }
}

fn next_run_length(store: &Store, sealed: usize) -> usize {
    // Each thread fills runs of up to three classes and sorts one, together within a quarter of the
    // limit.
    let longest = store.memory.limit() / (4 * 4 * size_of::<u64>() * rayon::current_num_threads());
    // Short runs sort within a core's cache; later ones grow, so that there are never very many.
    ((sealed / 16)
        .max(1)
        .next_multiple_of(HUGE_PAGE_BYTES / size_of::<u64>())
        - SLACK)
        .min(longest)
        .max(64)
}
