//! All the scores of one class.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::metrics::sweep::run::{Piece, Run};
use crate::metrics::sweep::sorted::{KeyPlace, Sorted};
use crate::metrics::sweep::{FixedSum, sort_key};
use crate::support::parallel;

/// The number of sort keys per thread task, and per batch of a sum.
const STRETCH: usize = 1 << 16;
const BATCH: usize = 1 << 10;

/// Sorted runs, which are never merged.
#[derive(Default)]
pub struct ClassScores {
    pub(super) runs: Vec<Run>,
    total: u64,
    /// The means of the real scores, if the runs hold only placeholders for most of them.
    pub summary: Option<Summary>,
    /// The mean and variance, and this class's term of Cllr. They are cached, since every group may
    /// borrow the class.
    moments: OnceLock<(f64, f64)>,
    pub cllr_part: OnceLock<f64>,
}

#[derive(Clone, Copy)]
pub struct Summary {
    pub mean: f64,
    pub variance: f64,
    /// The mean of ln(1 + eˢ), if Cllr is wanted.
    pub softplus: f64,
}

impl Sorted for ClassScores {
    fn total(&self) -> u64 {
        self.total
    }

    fn place(&self, key: u64) -> KeyPlace {
        let in_run = |run: &Run| {
            let (index, previous, next) = run.keys.split_at(key);
            KeyPlace {
                below: run.total_before(index),
                previous,
                next,
            }
        };
        self.runs
            .iter()
            .map(in_run)
            .fold(KeyPlace::default(), KeyPlace::joined)
    }
}

impl ClassScores {
    pub fn new(runs: Vec<Run>) -> Self {
        Self {
            total: runs.iter().map(Run::total).sum(),
            runs,
            ..Self::default()
        }
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.total += other.total;
        self.runs.append(&mut other.runs);
    }

    /// The least and the greatest finite score; NaN if there are none.
    pub fn finite_range(&self) -> [f64; 2] {
        let ends = [
            self.place(sort_key::of(f64::MIN)).next,
            self.place(sort_key::of(f64::INFINITY)).previous,
        ];
        ends.map(|end| {
            end.map(sort_key::score)
                .filter(|score| score.is_finite())
                .unwrap_or(f64::NAN)
        })
    }

    /// The least and the greatest score; NaN if there are none.
    pub fn range(&self) -> [f64; 2] {
        [self.place(0).next, self.place(u64::MAX).previous]
            .map(|key| key.map_or(f64::NAN, sort_key::score))
    }

    /// The score that has `share` of the scores below it.
    pub fn quantile(&self, share: f64) -> f64 {
        let rank = ((share * self.total as f64) as u64).min(self.total.saturating_sub(1));
        let [mut low, mut high] = self.range().map(sort_key::of);
        while low < high {
            let place = self.place(low + (high - low).div_ceil(2));
            if place.below <= rank {
                low = place.next.unwrap_or(high);
            } else {
                high = place.previous.unwrap_or(low);
            }
        }
        sort_key::score(low)
    }

    /// The mean of each of `terms`, whose magnitudes are within `bounds`. The result does not
    /// depend on how the scores are split into runs. If a bound is not finite, neither are the
    /// means.
    pub fn means<const N: usize>(
        &self,
        bounds: [f64; N],
        terms: impl Fn(f64) -> [f64; N] + Sync,
    ) -> [f64; N] {
        if bounds.iter().any(|bound| !bound.is_finite()) {
            return [bounds.iter().sum(); N];
        }
        let zero = bounds.map(FixedSum::up_to);
        let sums = parallel::map(self.stretches(), |stretch| {
            sum_piece(&stretch(), zero, &terms)
        });
        std::array::from_fn(|term| {
            let whole = sums
                .iter()
                .fold(zero[term], |whole, piece| whole.plus(piece[term]));
            whole.mean(self.total)
        })
    }

    /// The mean and the population variance.
    pub fn moments(&self) -> (f64, f64) {
        *self.moments.get_or_init(|| self.compute_moments())
    }

    fn compute_moments(&self) -> (f64, f64) {
        if let Some(summary) = self.summary {
            return (summary.mean, summary.variance);
        }
        // The median is within one standard deviation of the mean, which avoids cancellation.
        let median = self.quantile(0.5);
        let [low, high] = self.range();
        let reach = (median - low).max(high - median);
        let [offset, square] = self.means([reach, reach * reach], |score| {
            [score - median, (score - median).powi(2)]
        });
        (median + offset, square - offset * offset)
    }

    /// Each distinct sort key in ascending order, with its count.
    pub fn distinct(&self) -> Vec<(u64, u64)> {
        let mut entries = Vec::new();
        self.stretches()
            .for_each(|stretch| entries.extend(stretch().entries()));
        entries.par_sort_by_key(|&(key, _)| key);
        entries.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0 };
            later.0 == first.0
        });
        entries
    }

    /// All the scores in pieces, as closures that each fetch one piece.
    pub fn stretches<'a>(&'a self) -> impl Iterator<Item = impl Fn() -> Piece<'a> + Send> {
        let starts = self.runs.iter().flat_map(|run| {
            (0..run.keys.len())
                .step_by(STRETCH)
                .map(move |start| (run, start))
        });
        starts.map(|(run, start)| move || run.piece(start..run.keys.len().min(start + STRETCH)))
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn sum_piece<const N: usize, F: Fn(f64) -> [f64; N]>(
    piece: &Piece,
    mut sums: [FixedSum; N],
    terms: &F,
) -> [FixedSum; N] {
    let mut batch = [[0.0; BATCH]; N];
    for (start, keys) in (0..).step_by(BATCH).zip(piece.keys.chunks(BATCH)) {
        for (index, &key) in keys.iter().enumerate().take(BATCH) {
            for (column, term) in batch.iter_mut().zip(terms(sort_key::score(key))) {
                column[index] = term;
            }
        }
        for (sum, column) in sums.iter_mut().zip(&batch) {
            let column = column[..keys.len()].iter().copied();
            if piece.totals.is_some() {
                (start..)
                    .zip(column)
                    .for_each(|(index, term)| sum.add(term, piece.count(index..index + 1)));
            } else {
                sum.add_each(column);
            }
        }
    }
    sums
}
