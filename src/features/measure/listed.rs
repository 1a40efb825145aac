//! The scores of listed pairs.

use crate::features::measure::samples::Matchup;

/// The vectors of one stripe of probes fit in a core's cache.
const STRIPE_BYTES: usize = 1 << 18;

/// Scores `pairs`, each of which is a gallery sample and a probe.
pub fn score_pairs(matchup: Matchup, pairs: &[[u32; 2]], scores: &mut [f64]) {
    let shift = (STRIPE_BYTES / (8 * matchup.width())).max(1).ilog2();
    let stripe_of = |probe: u32| (probe >> shift) as usize;

    // A stable counting sort groups the pairs by stripe.
    let mut starts = vec![0_u32; (matchup.probes.len() >> shift) + 2];
    for &[_, probe] in pairs {
        starts[stripe_of(probe) + 1] += 1;
    }
    for stripe in 1..starts.len() {
        starts[stripe] += starts[stripe - 1];
    }
    let mut ordered = vec![[0; 3]; pairs.len()];
    for (place, &[sample, probe]) in (0..).zip(pairs) {
        let start = &mut starts[stripe_of(probe)];
        ordered[*start as usize] = [sample, probe, place];
        *start += 1;
    }
    let mut some_scores = Vec::new();
    for some in ordered.chunks(256) {
        matchup.score_each(
            some.iter()
                .map(|&[sample, probe, _]| [probe as usize, sample as usize]),
            &mut some_scores,
        );
        for (&[.., place], &score) in some.iter().zip(&some_scores) {
            scores[place as usize] = score;
        }
    }
}
