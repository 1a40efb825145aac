//! Every pair as a trial, where most of the impostors need only be counted.

use rayon::prelude::*;

use crate::analysis::plan::Plan;
use crate::error::Result;
use crate::features::measure::counting::Counter;
use crate::features::measure::estimates::{Estimates, TILE, Tile};
use crate::features::measure::factors::Precision;
use crate::features::measure::pairs::Pairs;
use crate::features::measure::samples::Matchup;
use crate::features::measure::windows::{Scored, Windows};
use crate::metrics::catalogue::LIKELIHOOD_RATIO_COSTS;
use crate::metrics::class::Class;
use crate::metrics::intervals::census::Census;
use crate::support::parallel;
use crate::trials::batch::Numbers;
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::sink::{Sink, scan_ranges};
use crate::trials::source::TrialSource;

/// Returns what a full scan of `pairs` would collect, or None if that scan is needed after all.
pub fn collect(pairs: &Pairs, needs: Needs, plan: &Plan) -> Result<Option<Collected>> {
    let matchup = pairs.matchup;
    let mates = matchup.genuine_pairs();
    let genuine_scores = parallel::map(&mates, |&[probe, mate]| matchup.score(probe, mate));
    let scored = |(&[probe, _], &score): (&[usize; 2], &f64)| Scored {
        score,
        subjects: [matchup.probes.identities[probe]; 2],
    };
    let mut genuine: Vec<_> = mates.iter().zip(&genuine_scores).map(scored).collect();
    genuine.par_sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
    let Some(windows) = Windows::new(matchup, &genuine, plan) else {
        return Ok(None);
    };

    // 8-bit estimates only screen for the pairs above the floor, which are then scored exactly.
    let precision = if windows.floor.is_some() {
        Precision::Bytes
    } else {
        Precision::Double
    };
    let mut allowance = plan.memory().allowance("matching the vectors");
    allowance.hold(Estimates::bytes_needed(matchup, precision))?;
    let estimates = Estimates::new(matchup, precision, TILE);
    let tolerance = if windows.floor.is_some() {
        0.0
    } else {
        estimates.tolerance()
    };
    let wants_cllr = plan.requested.any_of(&LIKELIHOOD_RATIO_COSTS);
    let source = NeededPairs {
        pairs,
        mates,
        genuine_scores,
        estimates,
        floor: windows.floor,
        counter: Counter::new(&genuine, &windows, tolerance, wants_cllr),
    };
    let collector = Collector::new(needs, plan.memory());
    plan.scan(&source, &collector)?;
    let mut collected = collector.finish()?;

    let impostors = matchup.count_impostor_pairs();
    let is_exact = source
        .counter
        .add_counted(&mut collected, impostors, plan.memory())?;
    if needs.resampling {
        collected.whole.impostor.census = Some(census(pairs, &mut collected));
    }
    Ok((is_exact && windows.were_enough(&collected.classes().sweep())).then_some(collected))
}

/// The genuine pairs, and the impostors in the windows. A scan counts the others on its way.
struct NeededPairs<'a> {
    pairs: &'a Pairs<'a>,
    mates: Vec<[usize; 2]>,
    genuine_scores: Vec<f64>,
    estimates: Estimates<'a>,
    floor: Option<f64>,
    counter: Counter<'a>,
}

impl TrialSource for NeededPairs<'_> {
    fn name(&self) -> String {
        self.pairs.name()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let batch = |class: Class, pairs: &[[usize; 2]], scores: Vec<f64>| {
            self.pairs.batch(
                Numbers::Same(0),
                pairs,
                vec![class; pairs.len()],
                scores,
                sink.wanted(),
            )
        };
        scan_ranges(&self.name(), self.mates.len(), sink, |range| {
            batch(
                Class::Genuine,
                &self.mates[range.clone()],
                self.genuine_scores[range].to_vec(),
            )
        })?;
        self.estimates.for_each_tile(
            |_, _| true,
            |tile| {
                let (pairs, scores): (Vec<_>, _) = self.count(tile).into_iter().unzip();
                sink.add(batch(Class::Impostor, &pairs, scores))
                    .map_err(|error| error.error)
            },
        )
    }
}

impl NeededPairs<'_> {
    /// Counts the impostors of a tile, and returns those to keep, with their scores.
    fn count(&self, tile: &Tile) -> Vec<([usize; 2], f64)> {
        let (estimates, samples) = (&self.estimates, &tile.columns.samples);
        let (matchup, part) = (
            estimates.matchup,
            tile.place[0] * estimates.columns.len() + tile.place[1],
        );
        let (mut kept, mut scores, mut hits) = (Vec::new(), Vec::new(), Vec::new());

        for (row, probe) in tile.rows.samples.clone().enumerate() {
            for columns in impostor_columns(matchup, probe, tile)
                .into_iter()
                .filter(|columns| !columns.is_empty())
            {
                let first = samples.start + columns.start;
                if let Some(floor) = self.floor {
                    estimates.find_reaching(tile, row, columns, floor, &mut hits);
                    matchup.score_each(hits.iter().map(|hit| [probe, first + hit]), &mut scores);
                    let keep =
                        |place: usize, score| kept.push(([probe, first + hits[place]], score));
                    self.counter
                        .count(part, &scores, |place| scores[place], keep);
                } else {
                    estimates.scores(tile, row, columns, &mut scores);
                    let keep = |place: usize, score| kept.push(([probe, first + place], score));
                    self.counter.count(
                        part,
                        &scores,
                        |place| matchup.score(probe, first + place),
                        keep,
                    );
                }
            }
        }
        kept
    }
}

/// The columns of a tile before and after a probe's mates. For leave-one-out, the first range is
/// empty, because those pairs are counted in the other order.
fn impostor_columns(matchup: Matchup, probe: usize, tile: &Tile) -> [std::ops::Range<usize>; 2] {
    let identities = &matchup.gallery.identities[tile.columns.samples.clone()];
    let own = matchup.probes.identities[probe];
    let before = if matchup.leaves_one_out() {
        0
    } else {
        identities.partition_point(|&other| other < own)
    };
    [
        0..before,
        identities.partition_point(|&other| other <= own)..identities.len(),
    ]
}

fn census(pairs: &Pairs, collected: &mut Collected) -> Census {
    let mut census = Census::new(pairs.matchup.leaves_one_out());
    for (side, samples) in [pairs.matchup.probes, pairs.matchup.gallery]
        .into_iter()
        .enumerate()
    {
        for sample in 0..samples.len() {
            census.add(
                side,
                collected.subjects.number([pairs.identity(samples, sample)]),
            );
        }
    }
    census
}
