//! The scores of listed pairs.

use crate::features::measure::samples::Matchup;

/// The vectors of one stripe of probes fit in a core's cache.
const STRIPE_BYTES: usize = 1 << 18;

/// Each pair is a sample of the gallery and a probe.
pub fn score_pairs(matchup: Matchup, pairs: &[[u32; 2]], scores: &mut [f64]) {
    // The pairs are taken stripe by stripe, and in their own order within each.
    let shift = (STRIPE_BYTES / (8 * matchup.width())).max(1).ilog2();
    let mut starts = vec![0_u32; (matchup.probes.len() >> shift) + 1];
    pairs
        .iter()
        .for_each(|&[_, probe]| starts[(probe >> shift) as usize] += 1);
    let mut next = 0;
    for start in &mut starts {
        next += std::mem::replace(start, next);
    }
    let mut ordered = vec![[0; 3]; pairs.len()];
    for (place, &[sample, probe]) in (0..).zip(pairs) {
        let start = &mut starts[(probe >> shift) as usize];
        ordered[*start as usize] = [sample, probe, place];
        *start += 1;
    }
    for [sample, probe, place] in ordered {
        scores[place as usize] = matchup.score(probe as usize, sample as usize);
    }
}
