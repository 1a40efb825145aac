//! Counting the impostor scores between neighbouring genuine scores, instead of keeping them.

use rayon::prelude::*;

use crate::error::Result;
use crate::features::measure::grid::Grid;
use crate::features::measure::windows::{Scored, Windows};
use crate::metrics::class::Class;
use crate::metrics::pool::PoolBuilder;
use crate::metrics::sweep::{Store, Summary};
use crate::metrics::verification::cllr::softplus;
use crate::support::memory::Memory;
use crate::support::parallel::PerThread;
use crate::support::sums::sum_over;
use crate::trials::collect::collector::Collected;

pub struct Counter<'a> {
    /// The bin edges, ascending from −∞ to ∞.
    edges: Vec<f64>,
    /// The score ranges that are kept. Their ends are among the edges.
    windows: &'a Windows,
    grid: Grid,
    tolerance: f64,
    /// Sums are centred on this, to avoid cancellation in the variance.
    centre: f64,
    wants_cllr: bool,
    counts: PerThread<Counts>,
}

#[derive(Default)]
struct Counts {
    /// The impostor count of each run of unmarked grid cells.
    stretches: Vec<u64>,
    /// The count of the other impostors in the bin below each edge.
    gaps: Vec<u64>,
    /// The count of impostors that equal each edge.
    ties: Vec<u64>,

    /// The sums of each part, with its number.
    sums: Vec<(usize, Sums)>,
    /// Scratch space for each score's cell, and for the indexes of the scores in marked cells.
    cells: Vec<u32>,
    doubtful: Vec<u32>,
}

/// What a `Summary` is made of.
#[derive(Clone, Copy, Default)]
struct Sums {
    offset: f64,
    square: f64,
    softplus: f64,
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.offset += other.offset;
        self.square += other.square;
        self.softplus += other.softplus;
    }
}

impl<'a> Counter<'a> {
    /// `genuine` must be in ascending order. Counted scores are estimates within `tolerance`.
    pub fn new(genuine: &[Scored], windows: &'a Windows, tolerance: f64, wants_cllr: bool) -> Self {
        let floor = windows.floor.unwrap_or(f64::NEG_INFINITY);
        let mut edges: Vec<_> = genuine
            .iter()
            .map(|genuine| genuine.score)
            .filter(|&score| score > floor)
            .collect();
        edges.extend([f64::NEG_INFINITY, floor, f64::INFINITY]);
        edges.extend(
            windows
                .thresholds
                .iter()
                .chain(windows.ranges.as_flattened()),
        );
        edges.par_sort_unstable_by(f64::total_cmp);
        edges.dedup();

        let median = |scores: &[Scored]| scores[scores.len() / 2].score;
        let sample = &windows.sample;
        let range = [
            genuine[0].score.min(median(sample)),
            sample[sample.len() - 1].score.max(median(genuine)),
        ];
        Self {
            grid: Grid::new(
                range,
                &edges[1..edges.len() - 1],
                tolerance,
                &windows.ranges,
            ),
            centre: median(sample),
            counts: PerThread::new(Counts::default),
            edges,
            windows,
            tolerance,
            wants_cllr,
        }
    }

    /// Counts some impostors of `part`, all of which must come from one thread. `exact` gives the
    /// true score for an index of `estimates`. Scores in a window go to `keep` instead.
    pub fn count(
        &self,
        part: usize,
        estimates: &[f64],
        exact: impl Fn(usize) -> f64,
        mut keep: impl FnMut(usize, f64),
    ) {
        let counts = &mut *self.counts.lock();
        counts.stretches.resize(self.grid.edges_below.len(), 0);
        counts.gaps.resize(self.edges.len(), 0);
        counts.ties.resize(self.edges.len(), 0);
        let (cells, doubtful) = (&mut counts.cells, &mut counts.doubtful);
        cells.resize(estimates.len(), 0);
        doubtful.resize(estimates.len(), 0);
        let sums = place_and_sum(self, estimates, cells);
        match counts.sums.last_mut() {
            Some((last, total)) if *last == part => total.add(sums),
            _ => counts.sums.push((part, sums)),
        }

        let doubts = count_cells(&self.grid, cells, &mut counts.stretches, doubtful);
        for place in doubtful[..doubts].iter().map(|&place| place as usize) {
            let (mut score, (mark, _)) = (estimates[place], self.grid.marks(cells[place]));
            counts.stretches[mark] -= 1;
            if self.tolerance == 0.0 && self.windows.hold(score) {
                keep(place, score);
                continue;
            }
            let [first, end] =
                [mark, mark + 1].map(|mark| 1 + self.grid.edges_below[mark] as usize);
            let mut above = first + self.edges[first..end].partition_point(|&edge| edge < score);
            if (score - self.edges[above - 1]).min(self.edges[above] - score) <= self.tolerance
                || self.windows.hold(score)
            {
                score = exact(place);
                above = self.edges.partition_point(|&edge| edge < score);
            }
            if self.windows.hold(score) {
                keep(place, score);
            } else if score == self.edges[above] {
                counts.ties[above] += 1;
            } else {
                counts.gaps[above] += 1;
            }
        }
    }

    /// Adds placeholders for the counted scores to the kept ones, making `impostors` in all.
    /// Returns whether their mean and variance can be trusted.
    pub fn add_counted(
        self,
        collected: &mut Collected,
        impostors: u64,
        memory: &Memory,
    ) -> Result<bool> {
        let mut sums = Vec::new();
        let (mut gaps, mut ties) = (vec![0; self.edges.len()], vec![0; self.edges.len()]);
        for counts in self.counts.into_values() {
            gaps.iter_mut()
                .zip(&counts.gaps)
                .for_each(|(all, count)| *all += count);
            ties.iter_mut()
                .zip(&counts.ties)
                .for_each(|(all, count)| *all += count);
            for (&below, count) in self.grid.edges_below.iter().zip(&counts.stretches) {
                gaps[1 + below as usize] += count;
            }
            sums.extend(counts.sums.iter().copied());
        }
        // The pairs that were never seen lie below the floor, which is the first edge.
        gaps[1] +=
            impostors - collected.valid(Class::Impostor) - gaps.iter().chain(&ties).sum::<u64>();
        let mut pool = PoolBuilder::new(&Store::new(memory));
        for above in 1..self.edges.len() {
            let [first, last] = stand_ins(self.edges[above - 1], self.edges[above]);
            let counts = [gaps[above] / 2, gaps[above].div_ceil(2), ties[above]];
            for (score, count) in [first, last, self.edges[above]].into_iter().zip(counts) {
                pool.add(Class::Impostor, score, count)?;
            }
        }
        collected.whole.absorb(pool.finish()?);
        if self.windows.floor.is_some() {
            collected.whole.impostor.has_floor = true;
            return Ok(true);
        }

        sums.sort_unstable_by_key(|&(part, _)| part);
        let total = impostors as f64;
        let mut all = Sums::default();
        sums.iter().for_each(|&(_, part)| all.add(part));
        let (offset, softplus) = (all.offset / total, all.softplus / total);
        let variance = all.square / total - offset * offset;
        collected.whole.impostor.scores.summary = Some(Summary {
            mean: self.centre + offset,
            variance,
            softplus,
        });

        // If the spread is within the estimates' error, d′ is meaningless.
        Ok(variance > self.tolerance.powi(2))
    }
}

/// Placeholder scores at both ends of a bin, so that the cuts beside its edges are right.
fn stand_ins(low: f64, high: f64) -> [f64; 2] {
    if !low.is_finite() {
        [high.next_down(); 2]
    } else if !high.is_finite() {
        [low.next_up(); 2]
    } else {
        [low.next_up(), high.next_down()]
    }
}

/// Finds each score's cell, and sums the scores.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn place_and_sum(counter: &Counter, scores: &[f64], cells: &mut [u32]) -> Sums {
    cells
        .iter_mut()
        .zip(scores)
        .for_each(|(cell, &score)| *cell = counter.grid.cell(score));
    let (centre, mut cost) = (counter.centre, 0.0);
    for scores in scores.chunks(256).filter(|_| counter.wants_cllr) {
        let mut costs = [0.0; 256];
        for (cost, &score) in costs.iter_mut().zip(scores) {
            *cost = softplus(score);
        }
        cost += sum_over(&costs, &costs, |cost, _| cost);
    }
    Sums {
        offset: sum_over(scores, scores, |score, _| score - centre),
        square: sum_over(scores, scores, |score, _| (score - centre).powi(2)),
        softplus: cost,
    }
}

/// Adds each cell to the count of its run. Lists the indexes of the marked ones, and returns their
/// number.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count_cells(grid: &Grid, cells: &[u32], stretches: &mut [u64], marked: &mut [u32]) -> usize {
    let mut count = 0;
    for (place, &cell) in (0..).zip(cells) {
        let (stretch, is_marked) = grid.marks(cell);
        stretches[stretch] += 1;
        marked[count] = place;
        count += usize::from(is_marked);
    }
    count
}
