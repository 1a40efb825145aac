//! The query behind every verification metric: where a threshold falls among the scores.

use crate::metrics::sweep::sort_key;

/// The scores of one class, as read or as resampled.
pub trait Sorted {
    fn total(&self) -> u64;

    fn place(&self, key: u64) -> KeyPlace;

    /// How many scores are at least `threshold`.
    fn accepted(&self, threshold: f64) -> u64 {
        self.total() - self.place(sort_key::of(threshold)).below
    }
}

/// Where a key falls among the scores.
#[derive(Clone, Copy, Default)]
pub struct KeyPlace {
    pub below: u64,
    /// The greatest key below it, and the least key at or above it.
    pub previous: Option<u64>,
    pub next: Option<u64>,
}

impl KeyPlace {
    pub fn joined(self, other: Self) -> Self {
        let next = self.next.into_iter().chain(other.next).min();
        Self {
            below: self.below + other.below,
            previous: self.previous.max(other.previous),
            next,
        }
    }
}

/// Several classes or folds as one.
pub struct Pooled<'a, S>(pub Vec<&'a S>);

impl<S: Sorted> Sorted for Pooled<'_, S> {
    fn total(&self) -> u64 {
        self.0.iter().map(|part| part.total()).sum()
    }

    fn place(&self, key: u64) -> KeyPlace {
        let places = self.0.iter().map(|part| part.place(key));
        places.fold(KeyPlace::default(), KeyPlace::joined)
    }
}
