//! Counting impostor scores instead of keeping them, where the genuine scores are known first.
//!
//! Most metrics need only how many impostors lie between each two genuine scores. The scores
//! themselves are needed only around a chosen threshold, whose place a sample foretells.

use rayon::prelude::*;

use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::plots::Plot;
use crate::error::{Error, Result};
use crate::features::measure::grid::Grid;
use crate::metrics::catalogue::{
    ACT_DCF, COSTS_AT_A_PRIOR, DETECTION_COSTS, LIKELIHOOD_RATIO_COSTS, THRESHOLD_AT,
};
use crate::metrics::class::Class;
use crate::metrics::sweep::{Summary, Sweep};
use crate::metrics::verification::cllr::softplus;
use crate::report::MetricKey;
use crate::support::parallel::PerThread;
use crate::support::sums::sum_over;
use crate::trials::batch::{Batch, Numbers};
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::sink::{Sink, ranges};

pub struct Counter<'a> {
    plan: &'a Plan,
    genuine: Vec<f64>,
    /// Impostors are counted between these, which rise from −∞ to ∞.
    edges: Vec<f64>,
    /// The impostors within these are kept. Their ends are edges.
    windows: Vec<[f64; 2]>,
    grid: Grid,
    tolerance: f64,
    /// Sums are taken around this, so that nothing cancels in the variance.
    centre: f64,
    wants_cllr: bool,
    counts: PerThread<Counts>,
}

#[derive(Default)]
struct Counts {
    /// The impostors in the cells that lead up to each mark of the grid.
    stretches: Vec<u64>,
    /// The others that are in the gap below each edge.
    gaps: Vec<u64>,
    /// The impostors that equal each edge.
    ties: Vec<u64>,
    kept: Vec<f64>,
    /// The sums of each part, with its number.
    sums: Vec<(usize, Sums)>,
    /// Room for the cell of each score that is being counted, and for the places of those in doubt.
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
    /// Whether counts can give all that `plan` asks for.
    pub fn suits(plan: &Plan) -> bool {
        matches!(
            plan.rule,
            Rule::EqualError | Rule::FmrAtMost(_) | Rule::Fixed(_)
        ) && !plan.requested.any_of(&[&THRESHOLD_AT])
            && plan.bootstrap.is_none()
            && plan.group_by.is_empty()
            && plan.table().is_none()
            && plan.steps.pooling.is_none()
            && plan.worst() == 0
            && !plan.calibrates
            && !plan.requested.wants_all_figures
            && !plan.draws(Plot::Hist)
            && !plan.draws(Plot::Ape)
    }

    /// `sample` holds impostor scores drawn at random. The scores to be counted will be estimates
    /// within `tolerance`.
    pub fn new(
        mut genuine: Vec<f64>,
        mut sample: Vec<f64>,
        tolerance: f64,
        plan: &'a Plan,
    ) -> Self {
        genuine.par_sort_unstable_by(f64::total_cmp);
        sample.par_sort_unstable_by(f64::total_cmp);
        let fnmr = |score: f64| {
            genuine.partition_point(|&other| other < score) as f64 / genuine.len() as f64
        };
        let fmr = |place: usize| 1.0 - place as f64 / sample.len() as f64;
        let eer = (0..sample.len())
            .rev()
            .find(|&place| fnmr(sample[place]) < fmr(place))
            .map_or(1.0, fmr);
        let mut windows = vec![window(&sample, eer)];
        let mut edges = [&genuine[..], &[f64::NEG_INFINITY, f64::INFINITY]].concat();
        match plan.rule {
            Rule::FmrAtMost(rate) => windows.push(window(&sample, rate)),
            Rule::Fixed(threshold) => edges.push(threshold),
            _ => {}
        }
        edges.extend(windows.as_flattened());
        let mut priors = plan.requested.keys_of(&COSTS_AT_A_PRIOR);
        priors.extend(
            plan.requested
                .any_of(&DETECTION_COSTS)
                .then(|| MetricKey::from(&ACT_DCF)),
        );
        edges.extend(
            priors
                .into_iter()
                .map(|key| plan.costs.of(key).bayes_threshold()),
        );
        edges.par_sort_unstable_by(f64::total_cmp);
        edges.dedup();

        let range = [
            genuine[0].min(sample[sample.len() / 2]),
            sample[sample.len() - 1].max(genuine[genuine.len() / 2]),
        ];
        let grid = Grid::new(range, &edges[1..edges.len() - 1], tolerance, &windows);
        Self {
            centre: sample[sample.len() / 2],
            wants_cllr: plan.requested.any_of(&LIKELIHOOD_RATIO_COSTS),
            counts: PerThread::new(Counts::default),
            plan,
            genuine,
            edges,
            windows,
            grid,
            tolerance,
        }
    }

    /// Counts some impostors of the part with this number, which one thread must give whole.
    /// `exact` gives the true score of one of `estimates`, by its place.
    pub fn count(&self, part: usize, estimates: &[f64], exact: impl Fn(usize) -> f64) {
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
            let [first, end] =
                [mark, mark + 1].map(|mark| 1 + self.grid.edges_below[mark] as usize);
            let mut above = first + self.edges[first..end].partition_point(|&edge| edge < score);
            if (score - self.edges[above - 1]).min(self.edges[above] - score) <= self.tolerance
                || self.is_in_window(score)
            {
                score = exact(place);
                above = self.edges.partition_point(|&edge| edge < score);
            }
            if score == self.edges[above] {
                counts.ties[above] += 1;
            } else if self.is_in_window(score) {
                counts.kept.push(score);
            } else {
                counts.gaps[above] += 1;
            }
        }
    }

    fn is_in_window(&self, score: f64) -> bool {
        self.windows
            .iter()
            .any(|&[low, high]| low < score && score <= high)
    }

    /// None in the rare case that the sample misled, and a threshold lies among counted scores.
    pub fn collect(mut self) -> Result<Option<Collected>> {
        let (collector, mut sums) = (
            Collector::new(Needs::default(), self.plan.memory()),
            Vec::new(),
        );
        let add = |class: Class, scores: &[f64], counts: &[u64]| {
            for range in ranges(scores.len()) {
                let batch = Batch::new(
                    Numbers::Same(0),
                    vec![class; range.len()],
                    &scores[range.clone()],
                );
                collector
                    .add(Batch {
                        counts: counts.get(range).unwrap_or_default().into(),
                        ..batch
                    })
                    .map_err(|error| error.error)?;
            }
            Ok::<_, Error>(())
        };
        add(Class::Genuine, &self.genuine, &[])?;
        let (mut gaps, mut ties) = (vec![0; self.edges.len()], vec![0; self.edges.len()]);
        for counts in
            std::mem::replace(&mut self.counts, PerThread::new(Counts::default)).into_values()
        {
            add(Class::Impostor, &counts.kept, &[])?;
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
        let (mut scores, mut counts) = (Vec::new(), Vec::new());
        for above in 1..self.edges.len() {
            let [first, last] = stand_ins(self.edges[above - 1], self.edges[above]);
            scores.extend([first, last, self.edges[above]]);
            counts.extend([gaps[above] / 2, gaps[above].div_ceil(2), ties[above]]);
        }
        add(Class::Impostor, &scores, &counts)?;
        let mut collected = collector.finish()?;

        sums.sort_unstable_by_key(|&(part, _)| part);
        let total = collected.valid(Class::Impostor) as f64;
        let mut all = Sums::default();
        sums.iter().for_each(|&(_, part)| all.add(part));
        let (offset, softplus) = (all.offset / total, all.softplus / total);
        let variance = all.square / total - offset * offset;
        collected.whole.impostor.scores.summary = Some(Summary {
            mean: self.centre + offset,
            variance,
            softplus,
        });

        let sweep = Sweep {
            genuine: collected.scores(Class::Genuine),
            impostor: collected.scores(Class::Impostor),
        };
        let mut cuts = vec![sweep.equal_error().0];
        if let Rule::FmrAtMost(rate) = self.plan.rule {
            cuts.push(sweep.cut_at_fmr(rate));
        }
        // A spread that is no more than the estimates' error would give any d′.
        let is_exact = cuts.iter().all(|cut| self.is_in_window(cut.threshold()))
            && variance > self.tolerance.powi(2);
        Ok(is_exact.then_some(collected))
    }
}

/// The scores between which the FMR is all but sure to pass `rate`: four standard errors either way.
fn window(sample: &[f64], rate: f64) -> [f64; 2] {
    let size = sample.len() as f64;
    let (middle, reach) = (
        size * (1.0 - rate),
        4.0 * (size * rate * (1.0 - rate)).sqrt() + 16.0,
    );
    let low = if middle < reach {
        f64::NEG_INFINITY
    } else {
        sample[(middle - reach) as usize]
    };
    let high = sample
        .get((middle + reach) as usize)
        .copied()
        .unwrap_or(f64::INFINITY);
    // Where many scores are tied, the cut lies beside them.
    let before = sample[..sample.partition_point(|&score| score < low)].last();
    let after = sample.get(sample.partition_point(|&score| score <= high));
    [
        before.copied().unwrap_or(f64::NEG_INFINITY),
        after.copied().unwrap_or(f64::INFINITY),
    ]
}

/// Scores at each end of the gap between two edges. With those, the cuts next to its edges are right.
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

/// Counts every cell in its stretch. Lists the places of the marked ones, and says how many those are.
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
