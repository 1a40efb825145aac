//! Each probe's rank and its best matches, in one pass over the tiles. No N × N matrix is held.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::analysis::plan::Plan;
use crate::error::Result;
use crate::features::measure::estimates::{Estimates, SampleBlock, Tile, find_hits};
use crate::features::measure::factors::Side;
use crate::features::measure::samples::{Matchup, Samples};
use crate::features::measure::state::ProbeState;
use crate::metrics::catalogue::PRECISIONS;
use crate::metrics::ranks::{Probe, Ranks};
use crate::support::names::Names;
use crate::support::{parallel, stop};

/// What is wanted of each probe.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The highest rank that must be known exactly.
    pub depth: u32,
    /// Whether every mate is ranked, and not only the best.
    pub precisions: bool,
    /// Whether a probe with no mate needs its top score.
    pub unmated_scores: bool,
    pub matches: usize,
    /// A score to use in place of each probe's mates, so as to count the non-mates at or above it.
    pub threshold: Option<f64>,
}

impl Wanted {
    /// What `plan` needs, plus the best `matches` matches.
    pub fn of(plan: &Plan, matches: usize) -> Self {
        Self {
            depth: plan
                .rank_depth()
                .unwrap_or(1)
                .try_into()
                .unwrap_or(u32::MAX),
            precisions: plan.requested.any_of(&PRECISIONS),
            unmated_scores: plan.wants_open_set(),
            matches,
            threshold: None,
        }
    }

    /// 8-bit estimates decide most pairs only if the scores that matter are far above the bulk.
    pub fn suits_bytes(&self) -> bool {
        !self.precisions && self.depth.max(self.matches as u32) <= 100
    }
}

/// Returns each probe's state, or None once more than `most_scores` pairs need an exact score.
pub fn search(
    estimates: &Estimates,
    wanted: Wanted,
    most_scores: usize,
) -> Result<Option<Vec<ProbeState>>> {
    let state = |scores: Vec<f64>| {
        let needs_top = scores.is_empty() && wanted.unmated_scores;
        let depth = if wanted.precisions {
            u32::MAX
        } else {
            wanted.depth
        };
        ProbeState::new(
            estimates,
            scores,
            depth,
            wanted.matches.max(needs_top.into()),
        )
    };
    let mates = match wanted.threshold {
        Some(threshold) => vec![vec![threshold]; estimates.matchup.probes.len()],
        None => mate_scores(estimates, wanted.precisions)?,
    };
    if estimates.matchup.measure.is_given() {
        return Ok(Some(parallel::try_map(
            mates.into_iter().enumerate(),
            |(probe, mates)| dispatch!(Level::new(), simd => offer_all(simd, estimates, probe, state(mates))),
        )?));
    }
    let states = mates.into_iter().map(state);
    let pass = Pass::new(estimates, states, false);
    let goes_on = || pass.scored.load(Ordering::Relaxed) <= most_scores;
    estimates.for_each_tile(
        |_, _| goes_on(),
        |tile| {
            pass.offer(tile);
            Ok(())
        },
    )?;
    Ok(goes_on().then(|| pass.into_states()))
}

/// Offers a probe its row of a matrix of scores.
#[inline(always)]
fn offer_all(
    simd: impl Simd,
    estimates: &Estimates,
    probe: usize,
    mut state: ProbeState,
) -> Result<ProbeState> {
    stop::check()?;
    let matchup = &estimates.matchup;
    for sample in 0..matchup.gallery.len() {
        let level = estimates.level(matchup.score(probe, sample));
        if level >= state.floor() && matchup.meets(probe, sample) {
            state.offer(simd, estimates, [probe, sample], [level; 2]);
        }
    }
    Ok(state)
}

/// Each probe's mated scores from the highest down: `all` of them, or else only the best.
fn mate_scores(estimates: &Estimates, all: bool) -> Result<Vec<Vec<f64>>> {
    const FEW: usize = 16;
    let matchup @ Matchup {
        probes, gallery, ..
    } = estimates.matchup;
    let mates = matchup.count_mates();
    if all || matchup.measure.is_given() || mates <= FEW * probes.len() {
        let of_probe = |probe: usize| {
            let mut scores: Vec<_> = matchup
                .mates(probe)
                .map(|mate| matchup.score(probe, mate))
                .collect();
            scores.sort_unstable_by(|a, b| b.total_cmp(a));
            scores.truncate(if all { usize::MAX } else { 1 });
            scores
        };
        return Ok(parallel::map(0..probes.len(), of_probe));
    }
    let pass = Pass::new(
        estimates,
        (0..probes.len()).map(|_| ProbeState::new(estimates, Vec::new(), 0, 1)),
        true,
    );
    let ends = |samples: &Samples, block: &SampleBlock| {
        [block.samples.start, block.samples.end - 1].map(|end| samples.identities[end])
    };
    let has_mates = |rows: &SampleBlock, columns: &SampleBlock| {
        let (ours, theirs) = (ends(probes, rows), ends(gallery, columns));
        ours[0] <= theirs[1] && theirs[0] <= ours[1]
    };
    estimates.for_each_tile(has_mates, |tile| {
        pass.offer(tile);
        Ok(())
    })?;
    Ok(pass
        .into_states()
        .iter()
        .map(|state| state.best.iter().map(|mate| mate.score).collect())
        .collect())
}

/// `groups` has the name of each probe's group, if there are groups. A probe whose trials are all
/// filtered out is omitted.
pub fn ranks(
    matchup: Matchup,
    states: &[ProbeState],
    identities: &Names,
    groups: &[Vec<u8>],
    wanted: Wanted,
) -> Ranks {
    let met = (matchup.gallery.len() - usize::from(matchup.leaves_one_out())) as u64;
    let mut ranks = Ranks {
        models_met: [met; 2],
        ..Ranks::default()
    };
    for (probe, (state, &identity)) in states.iter().zip(&matchup.probes.identities).enumerate() {
        if matchup.filter.is_some()
            && state.mates.is_empty()
            && !(0..matchup.gallery.len()).any(|sample| matchup.meets(probe, sample))
        {
            continue;
        }
        let group = groups
            .get(probe)
            .filter(|name| !name.is_empty())
            .map(|name| ranks.groups.number([name]));
        let (subject, number) = (
            ranks.subjects.number(identities.get(identity)),
            probe as u32,
        );
        if let Some(&score) = state.mates.first() {
            ranks.mated.push(Probe {
                rank: 1 + u64::from(state.rivals[0]),
                score,
                subject,
                group,
                number,
            });
            ranks
                .precisions
                .extend(wanted.precisions.then(|| state.precision()));
        } else {
            ranks.unmated.push(Probe {
                rank: u64::MAX,
                score: state.best.first().map_or(f64::NAN, |top| top.score),
                subject,
                group,
                number,
            });
        }
    }
    ranks
}

struct Pass<'a> {
    estimates: &'a Estimates<'a>,
    /// The states of each block of probes.
    blocks: Vec<Mutex<ProbeStates>>,
    only_mates: bool,
    /// How many pairs have needed their exact score.
    scored: AtomicUsize,
}

struct ProbeStates {
    states: Vec<ProbeState>,
    /// Each state's floor, stored contiguously for SIMD comparison.
    floors: Vec<f32>,
}

impl<'a> Pass<'a> {
    fn new(
        estimates: &'a Estimates,
        mut states: impl Iterator<Item = ProbeState>,
        only_mates: bool,
    ) -> Self {
        let of_block = |block: &SampleBlock| {
            let states: Vec<_> = states.by_ref().take(block.samples.len()).collect();
            Mutex::new(ProbeStates {
                floors: states.iter().map(ProbeState::floor).collect(),
                states,
            })
        };
        Self {
            estimates,
            blocks: estimates.rows.iter().map(of_block).collect(),
            only_mates,
            scored: AtomicUsize::new(0),
        }
    }

    /// For leave-one-out, each product serves both of its samples.
    fn offer(&self, tile: &Tile) {
        dispatch!(Level::new(), simd => self.offer_to(simd, Side::Rows, tile));
        if self.estimates.matchup.leaves_one_out() && tile.place[0] != tile.place[1] {
            dispatch!(Level::new(), simd => self.offer_to(simd, Side::Columns, tile));
        }
    }

    /// Offers each probe on one `side` of the tile the samples that may be at or above its floor.
    #[inline(always)]
    fn offer_to(&self, simd: impl Simd, side: Side, tile: &Tile) {
        let (Tile { rows, columns, .. }, matchup) = (tile, &self.estimates.matchup);
        let ProbeStates { states, floors } = &mut *self.blocks[tile.place[side as usize]]
            .lock()
            .expect("no holder panics");
        let mut margins = columns.high.clone();
        if side == Side::Columns {
            margins
                .iter_mut()
                .zip(&*floors)
                .for_each(|(margin, floor)| *margin -= floor);
        }
        let (mut hits, mut scored) = (Vec::new(), 0);
        for (row, products) in tile
            .products
            .singles
            .chunks(columns.samples.len())
            .enumerate()
        {
            let floor = if side == Side::Rows { floors[row] } else { 0.0 };
            find_hits(simd, products, &margins, floor - rows.high[row], &mut hits);
            for &column in &hits {
                let (mut pair, mut own) = (
                    [rows.samples.start + row, columns.samples.start + column],
                    row,
                );
                if side == Side::Columns {
                    (pair, own) = ([pair[1], pair[0]], column);
                }
                if matchup.meets(pair[0], pair[1])
                    && (!self.only_mates || matchup.are_mates(pair[0], pair[1]))
                {
                    let bracket = [
                        rows.low[row] + columns.low[column],
                        rows.high[row] + columns.high[column],
                    ];
                    scored += states[own].offer(
                        simd,
                        self.estimates,
                        pair,
                        bracket.map(|end| products[column] + end),
                    );
                    floors[own] = states[own].floor();
                }
            }
        }
        self.scored.fetch_add(scored, Ordering::Relaxed);
    }

    fn into_states(self) -> Vec<ProbeState> {
        let blocks = self
            .blocks
            .into_iter()
            .map(|block| block.into_inner().expect("no holder panics"));
        let mut states: Vec<_> = blocks.flat_map(|block| block.states).collect();
        parallel::map(states.iter_mut().enumerate(), |(probe, state)| {
            state.settle(self.estimates, probe);
        });
        states
    }
}
