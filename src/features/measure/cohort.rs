//! S-norm and AS-norm: each sample's scores against a cohort (Matějka et al., 2017).

use crate::error::{Result, bail, error};
use crate::features::measure::estimates::Estimates;
use crate::features::measure::factors::{Precision, Products};
use crate::features::measure::samples::{Matchup, Measure, Norm, Samples};
use crate::support::memory::Memory;
use crate::support::parallel::in_lanes_with;
use crate::support::sums::sum_over;

/// Tiles have few rows, since each row keeps its scores against the whole cohort.
const TILE: [usize; 2] = [192, 1024];

/// The mean and standard deviation of each sample's `top` highest cohort scores.
pub fn norms(
    samples: &Samples,
    cohort: &Samples,
    top: usize,
    measure: Measure,
    memory: &Memory,
) -> Result<Vec<Norm>> {
    let matchup = Matchup {
        filter: None,
        probes: samples,
        gallery: cohort,
        measure,
    };
    let mut allowance = memory.allowance("--cohort");
    allowance.hold(
        Estimates::bytes_needed(matchup, Precision::Double)
            + 8 * TILE[0] * cohort.len() * rayon::current_num_threads(),
    )?;
    let estimates = Estimates::new(matchup, Precision::Double, TILE);
    let of_block = |(products, all): &mut (Products, Vec<Vec<f64>>), &block: &usize| {
        let mut scores = Vec::new();
        all.resize(estimates.rows[block].samples.len(), Vec::new());
        all.iter_mut().for_each(Vec::clear);
        for column in 0..estimates.columns.len() {
            let tile = estimates.tile([block, column], products);
            for (row, all) in all.iter_mut().enumerate() {
                estimates.scores(&tile, row, 0..tile.columns.samples.len(), &mut scores);
                all.extend(&scores);
            }
        }
        Ok(all
            .iter_mut()
            .map(|scores| norm_of_highest(scores, top))
            .collect::<Vec<_>>())
    };
    let norms = in_lanes_with(
        &(0..estimates.rows.len()).collect::<Vec<_>>(),
        Default::default,
        of_block,
    )?
    .concat();
    if let Some(sample) = norms
        .iter()
        .position(|norm| norm.deviation <= estimates.tolerance())
    {
        bail!(
            error!(
                Degenerate,
                "the vector's scores against {} are all equal, so they cannot normalise another; \
                 use more of the cohort",
                cohort.matrix.source
            )
            .at(samples.matrix.place(samples.rows[sample]))
        );
    }
    Ok(norms)
}

fn norm_of_highest(scores: &mut [f64], top: usize) -> Norm {
    let lower = scores.len() - top;
    if lower > 0 {
        scores.select_nth_unstable_by(lower, f64::total_cmp);
    }
    let highest = &scores[lower..];
    let mean = sum_over(highest, highest, |score, _| score) / top as f64;
    Norm {
        mean,
        deviation: (sum_over(highest, highest, |score, _| (score - mean).powi(2)) / top as f64)
            .sqrt(),
    }
}
