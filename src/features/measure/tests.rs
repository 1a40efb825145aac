//! Tests the estimates against scoring every pair exactly.

use proptest::prelude::*;

use super::estimates::Estimates;
use super::factors::Precision;
use super::samples::{Matchup, Measure, Samples};
use super::search::{Wanted, search};
use super::state::Match;
use crate::input::vectors::matrix::Matrix;

/// Samples that are hard to estimate: full of ties, far from the origin, spiky, or of every size.
fn samples(random: &mut fastrand::Rng, kind: u8, width: usize, measure: Measure) -> Samples {
    let (count, people) = (random.usize(2..90), random.u32(1..30));
    let mut values = Vec::new();
    for _ in 0..count {
        let scale = if kind == 4 {
            10_f64.powi(random.i32(-12..12))
        } else {
            1.0
        };
        values.extend((0..width).map(|_| match kind {
            0 => f64::from(random.u8(1..3)),
            1 => 1e7 + random.f64(),
            2 => (random.f64() + 0.1).powi(-9),
            3 => [-1.0, 1.0][random.usize(..2)],
            _ => scale * (random.f64() - 0.5),
        }));
    }
    let mut rows: Vec<_> = (0..count).collect();
    random.shuffle(&mut rows);
    let mut samples = Samples::new(
        Matrix::of_rows(String::new(), values.into(), width, Vec::new()),
        rows,
        measure,
    )
    .unwrap();
    samples.identities = (0..count).map(|_| random.u32(..people)).collect();
    samples.identities.sort_unstable();
    samples.cameras = (0..count).map(|_| random.u32(..4)).collect();
    samples
}

proptest! {
    #![proptest_config(crate::seeded_cases(150))]

    #[test]
    fn no_estimate_changes_a_rank_or_a_match(
        seed: u64, kind in 0..6_u8, width in 1..70_usize, is_cosine: bool, has_probes: bool,
        precisions: bool, depth in 1..100_u32, matches in 0..5_usize, side in 1..50_usize,
    ) {
        let (random, measure) = (&mut fastrand::Rng::with_seed(seed), if is_cosine { Measure::Cosine } else { Measure::Euclidean });
        let [gallery, probes] = &[(); 2].map(|()| samples(random, kind, width, measure));
        let matchup = Matchup { probes: if has_probes { probes } else { gallery }, gallery, measure, filter: None };
        let wanted = Wanted { depth, precisions, unmated_scores: false, matches, threshold: None };

        for precision in [Precision::Bytes, Precision::Single, Precision::Double] {
            let estimates = Estimates::new(matchup, precision, [side + 3; 2]);
            estimates.for_each_tile(|_, _| true, |tile| {
                for (place, product) in tile.products.singles.iter().enumerate() {
                    let [row, column] = [place / tile.columns.samples.len(), place % tile.columns.samples.len()];
                    let level = estimates.level(matchup.score(tile.rows.samples.start + row, tile.columns.samples.start + column));
                    assert!(product + (tile.rows.low[row] + tile.columns.low[column]) <= level);
                    assert!(product + (tile.rows.high[row] + tile.columns.high[column]) >= level);
                }
                Ok(())
            }).unwrap();
            let states = search(&estimates, wanted, usize::MAX);
            for (probe, state) in states.unwrap().unwrap().iter().enumerate() {
                let met = (0..gallery.len()).filter(|&sample| matchup.meets(probe, sample));
                let mut all: Vec<_> = met.map(|sample| Match { score: matchup.score(probe, sample), sample }).collect();
                all.sort_by(|a, b| b.score.total_cmp(&a.score).then(gallery.rows[a.sample].cmp(&gallery.rows[b.sample])));
                prop_assert_eq!(&state.best[..], &all[..matches.min(all.len())]);

                let (mates, others): (Vec<Match>, Vec<_>) = all.iter().partition(|other| matchup.are_mates(probe, other.sample));
                let mut rivals = 0;
                for (place, mate) in mates.iter().enumerate().take(if precisions { usize::MAX } else { 1 }) {
                    let reaching = others.iter().filter(|other| other.score >= mate.score).count() as u32;
                    rivals += state.rivals[place];
                    prop_assert_eq!((state.mates[place], rivals), (mate.score, if precisions { reaching } else { reaching.min(depth) }));
                }
            }
        }
    }
}
