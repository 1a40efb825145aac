//! Each probe's rank and its best matches, from blocks of products. No N × N matrix is held.

use std::ops::Range;

use super::arithmetic::blocks;
use super::samples::{Matchup, Scorer};
use super::sieve::{Approximations, Sieve};
use crate::error::{FeatureError, Result, ensure};
use crate::names::Names;
use crate::parallel::{in_lanes, in_lanes_with};
use crate::scores::measure::ranks::{Probe, Ranks};

const LARGEST_BLOCK: usize = 1024;
/// Mates are neighbours, so few probes at a time waste few products on others.
const PROBES_PER_MATE_SEARCH: usize = 32;

#[derive(Clone, Copy)]
pub struct Match {
    pub score: f64,
    pub sample: usize,
}

pub struct Search<'a> {
    matchup: Matchup<'a>,
    sieve: Sieve,
    gallery: Approximations,
    /// None where the probes are the gallery.
    probes: Option<Approximations>,
    block: usize,
}

/// What a probe's rivals must reach.
struct Bar {
    /// The score of its best mate; NaN if it has none.
    scores: Vec<f64>,
    /// A product, with the rival's bracket added, is surely past the bar above the first, and
    /// surely short of it below the second.
    surely: Vec<f32>,
    maybe: Vec<f32>,
}

impl<'a> Search<'a> {
    pub fn new(matchup: Matchup<'a>) -> Self {
        let sieve = Sieve::new(matchup);
        let (gallery, probes) = (
            sieve.approximate(matchup.gallery),
            (!matchup.leaves_one_out()).then(|| sieve.approximate(matchup.probes)),
        );
        let block = (matchup.probes.len() / (4 * rayon::current_num_threads()))
            .next_multiple_of(32)
            .clamp(32, LARGEST_BLOCK);
        Self {
            matchup,
            sieve,
            gallery,
            probes,
            block,
        }
    }

    fn probes(&self) -> &Approximations {
        self.probes.as_ref().unwrap_or(&self.gallery)
    }

    /// The top score of a probe with no mate is found only `with_unmated_scores`.
    pub fn ranks(&self, with_unmated_scores: bool) -> Result<Ranks> {
        let Matchup {
            probes,
            gallery,
            identities,
            ..
        } = self.matchup;
        let mates = self.best(1, PROBES_PER_MATE_SEARCH, |probe| {
            gallery.with_identity(probes.identities[probe])
        });
        let advice =
            "identities come from --labels, or from the names, whole or cut by --id-pattern";
        ensure!(
            mates.iter().any(|best| !best.is_empty()),
            FeatureError::NoMates {
                probes: probes.matrix.source.clone(),
                advice: advice.to_string()
            }
        );
        let scores: Vec<_> = mates
            .iter()
            .map(|best| best.first().map_or(f64::NAN, |mate| mate.score))
            .collect();
        let tops = self.best(1, self.block, |probe| {
            if with_unmated_scores && scores[probe].is_nan() {
                0..gallery.len()
            } else {
                0..0
            }
        });
        let bracket = |side: &[f32]| {
            scores
                .iter()
                .zip(side)
                .map(|(&score, own)| self.sieve.level(score) - own)
                .collect()
        };
        let bar = Bar {
            surely: bracket(&self.probes().low),
            maybe: bracket(&self.probes().high),
            scores,
        };

        let met = (gallery.len() - usize::from(self.matchup.leaves_one_out())) as u64;
        let mut ranks = Ranks {
            models_met: [met; 2],
            subjects: Names::default(),
            mated: Vec::new(),
            unmated: Vec::new(),
        };
        for (probe, rivals) in self.count_rivals(&bar).into_iter().enumerate() {
            let subject = ranks
                .subjects
                .number(identities.get(probes.identities[probe]));
            match bar.scores[probe] {
                score if score.is_nan() => ranks.unmated.push(Probe {
                    rank: u64::MAX,
                    score: tops[probe].first().map_or(score, |top| top.score),
                    subject,
                }),
                score => ranks.mated.push(Probe {
                    rank: 1 + u64::from(rivals),
                    score,
                    subject,
                }),
            }
        }
        Ok(ranks)
    }

    pub fn top_matches(&self, count: usize) -> Vec<Vec<Match>> {
        self.best(count, self.block, |_| 0..self.gallery.vectors.len())
    }

    /// For each probe, the best `count` of its `candidates`; of equals, those that come first in
    /// the file.
    fn best(
        &self,
        count: usize,
        probes_at_once: usize,
        candidates: impl Fn(usize) -> Range<usize> + Sync,
    ) -> Vec<Vec<Match>> {
        let (probes, gallery) = (self.probes(), &self.gallery);
        let precedes = |a: &Match, b: &Match| {
            a.score > b.score
                || (a.score == b.score
                    && self.matchup.gallery.rows[a.sample] < self.matchup.gallery.rows[b.sample])
        };
        let search = |(scorer, buffer): &mut (Scorer, Vec<f32>), rows: &Range<usize>| {
            let wanted: Vec<_> = rows.clone().map(&candidates).collect();
            let all = wanted
                .iter()
                .filter(|range| !range.is_empty())
                .cloned()
                .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let mut found = vec![Vec::<Match>::new(); rows.len()];
            for columns in blocks(all.unwrap_or_default(), LARGEST_BLOCK) {
                let products = probes
                    .vectors
                    .products(rows, &gallery.vectors, &columns, buffer);
                for (((probe, wanted), best), products) in rows
                    .clone()
                    .zip(&wanted)
                    .zip(&mut found)
                    .zip(products.chunks(columns.len()))
                {
                    let floor = |best: &[Match]| {
                        best.get(count - 1).map_or(f32::NEG_INFINITY, |last| {
                            self.sieve.level(last.score) - probes.high[probe]
                        })
                    };
                    let mut least = floor(best);
                    for sample in wanted.start.max(columns.start)..wanted.end.min(columns.end) {
                        if products[sample - columns.start] + gallery.high[sample] >= least
                            && (sample != probe || self.probes.is_some())
                        {
                            let candidate = Match {
                                score: scorer.score(probe, sample),
                                sample,
                            };
                            best.insert(
                                best.partition_point(|kept| precedes(kept, &candidate)),
                                candidate,
                            );
                            best.truncate(count);
                            least = floor(best);
                        }
                    }
                }
            }
            found
        };
        let all: Vec<_> = blocks(0..probes.vectors.len(), probes_at_once).collect();
        in_lanes_with(&all, || (Scorer::new(self.matchup), Vec::new()), search)
            .into_iter()
            .flatten()
            .collect()
    }

    /// How many samples of other identities reach each probe's bar. Leaving one out, each product
    /// serves both of its samples.
    fn count_rivals(&self, bar: &Bar) -> Vec<u32> {
        let (probes, is_mutual) = (self.probes(), self.probes.is_none());
        let totals = std::sync::Mutex::new(vec![0; probes.vectors.len()]);
        let add = |range: &Range<usize>, counts: Vec<u32>| {
            totals.lock().expect("no holder panics")[range.clone()]
                .iter_mut()
                .zip(counts)
                .for_each(|(total, count)| *total += count);
        };
        in_lanes(
            &blocks(0..probes.vectors.len(), self.block).collect::<Vec<_>>(),
            |rows| {
                let (mut scorer, mut buffer) = (Scorer::new(self.matchup), Vec::new());
                let beyond = blocks(
                    if is_mutual { rows.end } else { 0 }..self.gallery.vectors.len(),
                    LARGEST_BLOCK,
                );
                for columns in is_mutual.then(|| rows.clone()).into_iter().chain(beyond) {
                    let products =
                        probes
                            .vectors
                            .products(rows, &self.gallery.vectors, &columns, &mut buffer);
                    let mut tile = Tile {
                        search: self,
                        bar,
                        scorer: &mut scorer,
                        rows,
                        columns: &columns,
                        products,
                    };
                    if is_mutual && columns == *rows {
                        (0..rows.len())
                            .for_each(|index| tile.products[index * (rows.len() + 1)] = f32::NAN);
                    } else if is_mutual {
                        add(&columns, tile.rivals_of_columns());
                    }
                    add(rows, tile.rivals_of_rows());
                }
            },
        );
        totals.into_inner().expect("no holder panics")
    }
}

/// A block of products.
struct Tile<'a, 'c> {
    search: &'a Search<'c>,
    bar: &'a Bar,
    scorer: &'a mut Scorer<'c>,
    rows: &'a Range<usize>,
    columns: &'a Range<usize>,
    products: &'a mut [f32],
}

impl Tile<'_, '_> {
    fn rivals_of_rows(&mut self) -> Vec<u32> {
        let (gallery, columns) = (&self.search.gallery, self.columns);
        let (low, high) = (
            &gallery.low[columns.clone()],
            &gallery.high[columns.clone()],
        );
        let count = |(index, probe): (usize, usize)| {
            let products = &self.products[index * columns.len()..][..columns.len()];
            match count_along(
                products,
                low,
                high,
                self.bar.surely[probe],
                self.bar.maybe[probe],
            ) {
                (surely, maybe) if surely == maybe => surely,
                _ => self.search.count_exactly(
                    self.bar,
                    self.scorer,
                    probe,
                    columns.clone().zip(products.iter().copied()),
                ),
            }
        };
        self.rows.clone().enumerate().map(count).collect()
    }

    fn rivals_of_columns(&mut self) -> Vec<u32> {
        let (gallery, columns) = (&self.search.gallery, self.columns);
        let (mut surely, mut maybe) = (vec![0; columns.len()], vec![0; columns.len()]);
        let bars = [
            &self.bar.surely[columns.clone()],
            &self.bar.maybe[columns.clone()],
        ];
        for (sample, products) in self.rows.clone().zip(self.products.chunks(columns.len())) {
            count_across(
                products,
                gallery.low[sample],
                gallery.high[sample],
                bars,
                &mut surely,
                &mut maybe,
            );
        }
        for index in (0..columns.len())
            .filter(|&index| surely[index] != maybe[index])
            .collect::<Vec<_>>()
        {
            let products = self.products[index..]
                .iter()
                .step_by(columns.len())
                .copied();
            surely[index] = self.search.count_exactly(
                self.bar,
                self.scorer,
                columns.start + index,
                self.rows.clone().zip(products),
            );
        }
        surely
    }
}

impl Search<'_> {
    fn count_exactly(
        &self,
        bar: &Bar,
        scorer: &mut Scorer,
        probe: usize,
        products: impl Iterator<Item = (usize, f32)>,
    ) -> u32 {
        let (identity, surely, maybe) = (
            self.matchup.probes.identities[probe],
            bar.surely[probe],
            bar.maybe[probe],
        );
        let is_rival = |&(sample, product): &(usize, f32)| {
            product + self.gallery.high[sample] >= maybe
                && self.matchup.gallery.identities[sample] != identity
                && (product + self.gallery.low[sample] > surely
                    || scorer.score(probe, sample) >= bar.scores[probe])
        };
        products.filter(is_rival).count() as u32
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn count_along(products: &[f32], low: &[f32], high: &[f32], surely: f32, maybe: f32) -> (u32, u32) {
    let mut counts = (0, 0);
    for ((product, low), high) in products.iter().zip(low).zip(high) {
        counts = (
            counts.0 + u32::from(product + low > surely),
            counts.1 + u32::from(product + high >= maybe),
        );
    }
    counts
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn count_across(
    products: &[f32],
    low: f32,
    high: f32,
    bars: [&[f32]; 2],
    surely: &mut [u32],
    maybe: &mut [u32],
) {
    for (((product, surely), maybe), (sure_bar, maybe_bar)) in products
        .iter()
        .zip(surely)
        .zip(maybe)
        .zip(bars[0].iter().zip(bars[1]))
    {
        *surely += u32::from(product + low > *sure_bar);
        *maybe += u32::from(product + high >= *maybe_bar);
    }
}
