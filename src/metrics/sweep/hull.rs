//! The convex hull of the ROC, and the area under the ROC, from one walk over the genuine scores.

use std::ops::Range;

use crate::metrics::sweep::cost::Cost;
use crate::metrics::sweep::cuts::{Cut, Sweep, crossing};
use crate::metrics::sweep::run::Piece;
use crate::metrics::sweep::sorted::Sorted;
use crate::support::parallel;

/// A slab is a range of sort keys that one thread walks. It has about this many pages.
const PAGES_PER_SLAB: usize = 64;

/// The cut just below `key`.
#[derive(Clone, Copy)]
struct Vertex {
    key: u64,
    false_matches: u64,
    false_non_matches: u64,
}

pub struct Hull {
    /// The vertices, from accepting all to rejecting all.
    vertices: Vec<Vertex>,
    genuine: u64,
    impostor: u64,
    /// Two for each pair in which the genuine score is higher, and one for each tie.
    doubled_wins: u128,
}

impl Sweep<'_> {
    pub fn hull(&self) -> Hull {
        let (genuine, impostor) = (self.genuine.total(), self.impostor.total());
        let has_few_impostors =
            impostor.saturating_mul(32 * self.genuine.runs.len() as u64) < genuine;
        let walked = if has_few_impostors {
            vec![self.walk_impostors()]
        } else {
            parallel::map(self.slabs(), |slab| self.walk(&slab))
        };
        let mut vertices = vec![Vertex {
            key: 0,
            false_matches: impostor,
            false_non_matches: 0,
        }];
        let reject_all = Vertex {
            key: u64::MAX,
            false_matches: 0,
            false_non_matches: genuine,
        };
        for &vertex in walked
            .iter()
            .flat_map(|(vertices, _)| vertices)
            .chain([&reject_all])
        {
            extend_hull(&mut vertices, vertex);
        }
        Hull {
            vertices,
            genuine,
            impostor,
            doubled_wins: walked.iter().map(|(_, wins)| wins).sum(),
        }
    }

    /// The hull can bend only at the first genuine score above an impostor score, so few impostors
    /// need no pass over the genuine scores. Otherwise each attack type would cost a pass.
    fn walk_impostors(&self) -> (Vec<Vertex>, u128) {
        let (mut keys, mut doubled_wins) = (Vec::from_iter(self.genuine.place(0).next), 0);
        for (key, count) in self.impostor.distinct() {
            let (at, above) = (self.genuine.place(key), self.genuine.place(key + 1));
            doubled_wins +=
                u128::from(count) * u128::from(2 * self.genuine.total() - at.below - above.below);
            keys.extend(above.next);
        }
        keys.dedup();
        let vertex = |key| {
            let Cut {
                false_matches,
                false_non_matches,
                ..
            } = self.cut_below(key);
            Vertex {
                key,
                false_matches,
                false_non_matches,
            }
        };
        (keys.into_iter().map(vertex).collect(), doubled_wins)
    }

    fn slabs(&self) -> Vec<Range<u64>> {
        let runs = || self.genuine.runs.iter().chain(&self.impostor.runs);
        let mut starts: Vec<_> = runs().flat_map(|run| run.keys.page_starts()).collect();
        starts.sort_unstable();
        let step = PAGES_PER_SLAB.max(4 * runs().count());
        let mut bounds: Vec<_> = starts.into_iter().step_by(step).chain([u64::MAX]).collect();
        bounds.dedup();
        bounds.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    /// The hull of the cuts just below the slab's genuine scores, and those scores' doubled wins.
    fn walk(&self, slab: &Range<u64>) -> (Vec<Vertex>, u128) {
        let (keys, counts) = self.distinct_genuine(slab);
        if keys.is_empty() {
            return (Vec::new(), 0);
        }
        let mut impostors = vec![ImpostorCounts::default(); keys.len()];
        self.impostor
            .runs
            .iter()
            .for_each(|run| tally(&run.piece_between(slab), &keys, &mut impostors));
        let (mut false_non_matches, mut beaten) = (
            self.genuine.place(slab.start).below,
            self.impostor.place(slab.start).below,
        );
        let (mut vertices, mut doubled_wins) = (Vec::new(), 0);
        for ((key, count), impostors) in keys.into_iter().zip(counts).zip(impostors) {
            beaten += impostors.just_below;
            extend_hull(
                &mut vertices,
                Vertex {
                    key,
                    false_matches: self.impostor.total() - beaten,
                    false_non_matches,
                },
            );
            doubled_wins += u128::from(count) * u128::from(2 * beaten + impostors.equal);
            beaten += impostors.equal;
            false_non_matches += count;
        }
        (vertices, doubled_wins)
    }

    fn distinct_genuine(&self, slab: &Range<u64>) -> (Vec<u64>, Vec<u64>) {
        let mut entries = Vec::new();
        let merge = |next: &mut (u64, u64), kept: &mut (u64, u64)| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        };
        for run in &self.genuine.runs {
            let mut of_run: Vec<_> = run.piece_between(slab).entries().collect();
            of_run.dedup_by(merge);
            entries.append(&mut of_run);
        }
        // The standard stable sort detects the sorted runs and merges them.
        entries.sort_by_key(|&(key, _)| key);
        entries.dedup_by(merge);
        entries.into_iter().unzip()
    }
}

/// The impostor scores between a genuine score and the one before it, and those equal to it.
#[derive(Clone, Copy, Default)]
struct ImpostorCounts {
    just_below: u64,
    equal: u64,
}

/// Gallops through both lists, so that the shorter one determines the cost.
fn tally(impostors: &Piece, genuine: &[u64], tallies: &mut [ImpostorCounts]) {
    let (mut start, mut slot) = (0, 0);
    while let Some(&lowest) = impostors.keys.get(start) {
        slot += count_below(&genuine[slot..], lowest);
        let Some(&key) = genuine.get(slot) else {
            return;
        };
        let tie = start + count_below(&impostors.keys[start..], key);
        let end = tie + count_below(&impostors.keys[tie..], key + 1);
        tallies[slot].just_below += impostors.count(start..tie);
        tallies[slot].equal += impostors.count(tie..end);
        start = end;
    }
}

#[inline(always)]
fn count_below(sorted: &[u64], key: u64) -> usize {
    super::sort_key::count_below(sorted, |&other| other < key)
}

/// Adds the next cut, dropping the vertices that no longer bend the hull toward fewer errors.
#[inline(always)]
fn extend_hull(hull: &mut Vec<Vertex>, next: Vertex) {
    while let [.., a, b] = hull[..] {
        let (first, second) = (step(a, b), step(b, next));
        if u128::from(first.0) * u128::from(second.1) < u128::from(second.0) * u128::from(first.1) {
            break;
        }
        hull.pop();
    }
    hull.push(next);
}

/// The genuine and the impostor scores between two cuts.
fn step(from: Vertex, to: Vertex) -> (u64, u64) {
    (
        to.false_non_matches - from.false_non_matches,
        from.false_matches - to.false_matches,
    )
}

impl Hull {
    /// P(genuine > impostor) + P(equal) / 2.
    pub fn auc(&self) -> f64 {
        self.doubled_wins as f64 / (2 * u128::from(self.genuine) * u128::from(self.impostor)) as f64
    }

    /// minCllr. The hull's edges are the blocks that pool-adjacent-violators calibration finds
    /// (Fawcett and Niculescu-Mizil, 2007).
    pub fn min_cllr(&self) -> f64 {
        let blocks = self
            .vertices
            .windows(2)
            .map(|edge| step(edge[0], edge[1]))
            .filter(|&(g, i)| g > 0 && i > 0);
        let shares = blocks.map(|(g, i)| {
            (
                g as f64 / self.genuine as f64,
                i as f64 / self.impostor as f64,
            )
        });
        let nats: f64 = shares
            .map(|(g, i)| g * (i / g).ln_1p() + i * (g / i).ln_1p())
            .sum();
        nats / (2.0 * std::f64::consts::LN_2)
    }

    pub fn eer(&self) -> f64 {
        let balance = |vertex: &Vertex| {
            let (false_matches, false_non_matches) = self.scaled_errors(vertex);
            (false_matches - false_non_matches, self.fmr(vertex))
        };
        let past = self
            .vertices
            .partition_point(|vertex| balance(vertex).0 > 0);
        crossing([past - 1, past].map(|index| balance(&self.vertices[index])))
    }

    pub fn least_cost(&self, cost: Cost) -> f64 {
        self.vertices
            .iter()
            .map(|vertex| self.cost_at(vertex, cost))
            .fold(f64::INFINITY, f64::min)
    }

    pub fn false_matches_at_least_cost(&self, cost: Cost) -> u64 {
        let cheapest = self
            .vertices
            .iter()
            .min_by(|a, b| self.cost_at(a, cost).total_cmp(&self.cost_at(b, cost)));
        cheapest.map_or(0, |vertex| vertex.false_matches)
    }

    fn cost_at(&self, vertex: &Vertex, cost: Cost) -> f64 {
        cost.of(
            self.fmr(vertex),
            vertex.false_non_matches as f64 / self.genuine as f64,
        )
    }

    /// The cut with the least weighted sum of FMR and FNMR; ties go to the highest.
    pub fn best_cut(&self, sweep: &Sweep, weights: (u8, u8)) -> Cut {
        // Only class sizes near 2^63 lose bits to this shift.
        let spare = (u128::from(self.genuine) * u128::from(self.impostor)).leading_zeros();
        let weighed = |errors: i128, weight: u8| {
            (errors as u128 >> 9_u32.saturating_sub(spare)) * u128::from(weight)
        };
        let error = |vertex: &&Vertex| {
            let (false_matches, false_non_matches) = self.scaled_errors(vertex);
            weighed(false_matches, weights.0) + weighed(false_non_matches, weights.1)
        };
        sweep.cut_below(
            self.vertices
                .iter()
                .rev()
                .min_by_key(error)
                .expect("a hull has two ends")
                .key,
        )
    }

    fn fmr(&self, vertex: &Vertex) -> f64 {
        vertex.false_matches as f64 / self.impostor as f64
    }

    /// FMR and FNMR, multiplied by both class sizes to make integers.
    fn scaled_errors(&self, vertex: &Vertex) -> (i128, i128) {
        (
            i128::from(vertex.false_matches) * i128::from(self.genuine),
            i128::from(vertex.false_non_matches) * i128::from(self.impostor),
        )
    }
}
