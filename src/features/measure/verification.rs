//! Every pair as a trial, with the impostors only counted.

use crate::analysis::plan::Plan;
use crate::features::measure::counting::Counter;
use crate::features::measure::estimates::{Estimates, Tile};
use crate::features::measure::samples::Matchup;
use crate::support::parallel;

/// Each thread has a count for each genuine score.
const MOST_GENUINE: usize = 1 << 22;
/// Fewer pairs than this are as soon kept.
const FEWEST_PAIRS: usize = 1 << 16;

/// Whether the pairs are many, and few of them genuine.
pub fn is_worth_counting(matchup: Matchup) -> bool {
    let Matchup {
        probes, gallery, ..
    } = matchup;
    let mates = matchup.count_mates();
    let pairs = probes.len() * gallery.len();
    pairs >= FEWEST_PAIRS
        && mates <= (pairs / 4).min(2 * MOST_GENUINE)
        && gallery.norms.is_empty()
        && matchup.filter.is_none()
        && !matchup.measure.is_given()
}

/// Needs `estimates` in double precision, and a probe with a mate.
pub fn counter<'p>(estimates: &Estimates, plan: &'p Plan) -> Counter<'p> {
    let matchup @ Matchup {
        probes, gallery, ..
    } = estimates.matchup;
    let of_probe = |probe: usize| {
        let once = matchup
            .mates(probe)
            .filter(move |&mate| mate > probe || !matchup.leaves_one_out());
        once.map(move |mate| matchup.score(probe, mate))
            .collect::<Vec<_>>()
    };
    let genuine = parallel::map(0..probes.len(), of_probe).concat();

    let mut random = fastrand::Rng::with_seed(0);
    let pairs =
        std::iter::repeat_with(|| (random.usize(..probes.len()), random.usize(..gallery.len())));
    let size = (probes.len() * gallery.len() / 128).clamp(1 << 10, 1 << 19);
    let pairs = pairs
        .filter(|&(probe, sample)| !matchup.are_mates(probe, sample))
        .take(size);
    let sample = parallel::map(pairs, |(probe, sample)| matchup.score(probe, sample));
    Counter::new(genuine, sample, estimates.tolerance(), plan)
}

pub fn count_impostors(counter: &Counter, estimates: &Estimates, tile: &Tile) {
    let (matchup, samples, mut scores) = (estimates.matchup, &tile.columns.samples, Vec::new());
    let part = tile.place[0] * estimates.columns.len() + tile.place[1];
    let identities = &matchup.gallery.identities[samples.clone()];
    for (row, probe) in tile.rows.samples.clone().enumerate() {
        let own = matchup.probes.identities[probe];
        // Leaving one out, the samples before a probe's own have met it already.
        let before = if matchup.leaves_one_out() {
            0
        } else {
            identities.partition_point(|&other| other < own)
        };
        let after = identities.partition_point(|&other| other <= own);
        for columns in [0..before, after..samples.len()]
            .into_iter()
            .filter(|columns| !columns.is_empty())
        {
            estimates.scores(tile, row, columns.clone(), &mut scores);
            counter.count(part, &scores, |place| {
                matchup.score(probe, samples.start + columns.start + place)
            });
        }
    }
}
