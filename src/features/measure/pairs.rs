//! Every pair of samples as a trial.

use std::cell::Cell;
use std::ops::Range;

use crate::error::{Result, ensure};
use crate::features::measure::arithmetic::{Vectors, blocks};
use crate::features::measure::counting::Counter;
use crate::features::measure::samples::{Matchup, Samples};
use crate::input::vectors::matrix::Vector;
use crate::metrics::ranks::Ranks;
use crate::scores::Class;
use crate::support::names::Names;
use crate::trials::batch::{Batch, Trial};
use crate::trials::collect::collector::{Collected, Collecting};
use crate::trials::source::TrialSource;

/// So many probes stay in a core's cache while the gallery goes by.
const PROBES_AT_ONCE: usize = 64;

pub struct Pairs<'a> {
    matchup: Matchup<'a>,
    /// Leaving one out, whether a pair comes once rather than in both orders.
    is_unordered: bool,
    identities: Vec<Vec<u8>>,
    probe_names: Vec<Vec<u8>>,
}

impl<'a> Pairs<'a> {
    /// `spell` makes an id of a name.
    pub fn new(
        matchup: Matchup<'a>,
        identities: &Names,
        once: bool,
        spell: fn(&str) -> String,
    ) -> Self {
        let identities = (0..identities.len() as u32)
            .map(|identity| spell(&identities.text(identity)).into_bytes())
            .collect();
        let probe_names = distinct_names(matchup.probes)
            .iter()
            .map(|name| spell(name).into_bytes())
            .collect();
        Self {
            matchup,
            is_unordered: once && matchup.leaves_one_out(),
            identities,
            probe_names,
        }
    }

    /// Visits the trials of some probes, in a batch for each sample of the gallery.
    pub fn visit<E>(
        &self,
        probes: &Range<usize>,
        mut visit: impl FnMut(&SampleTrials) -> Result<(), E>,
    ) -> Result<(), E> {
        let (matchup, width) = (self.matchup, self.matchup.width());
        let (mut ours, mut theirs) = (
            Vectors {
                values: vec![0.0; probes.len() * width],
                width,
            },
            vec![0.0; width],
        );
        for (probe, row) in probes.clone().zip(ours.values.chunks_mut(width)) {
            matchup.probes.load(probe, row);
        }
        let mut batch = SampleTrials {
            pairs: self,
            model: 0,
            probes: Vec::new(),
            classes: Vec::new(),
            scores: Vec::new(),
        };
        let first_sample = if self.is_unordered { probes.start } else { 0 };
        for sample in first_sample..matchup.gallery.len() {
            matchup.gallery.load(sample, &mut theirs);
            let meets = |&probe: &usize| {
                (probe < sample || !self.is_unordered) && matchup.meets(probe, sample)
            };
            batch.model = matchup.gallery.identities[sample];
            batch.probes.clear();
            batch.classes.clear();
            batch.scores.clear();
            for probe in probes.clone().filter(meets) {
                let is_genuine = batch.model == matchup.probes.identities[probe];
                batch.probes.push(probe);
                batch.classes.push(if is_genuine {
                    Class::Genuine
                } else {
                    Class::Impostor
                });
                batch.scores.push(matchup.score_of(
                    (probe, Vector::Double(ours.row(probe - probes.start))),
                    (sample, Vector::Double(&theirs)),
                ));
            }
            visit(&batch)?;
        }
        Ok(())
    }

    /// The probes, in parts that are visited together.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        blocks(0..self.matchup.probes.len(), PROBES_AT_ONCE).collect()
    }
}

/// The trials of one sample of the gallery with some probes.
pub struct SampleTrials<'a> {
    pairs: &'a Pairs<'a>,
    model: u32,
    probes: Vec<usize>,
    classes: Vec<Class>,
    scores: Vec<f64>,
}

impl Batch for SampleTrials<'_> {
    fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn scores(&self) -> &[f64] {
        &self.scores
    }

    fn trial(&self, row: usize) -> Trial<'_> {
        let (pairs, probe) = (self.pairs, self.probes[row]);
        Trial {
            class: self.classes[row],
            score: self.scores[row],
            count: 1,
            model: &pairs.identities[self.model as usize],
            subject: &pairs.identities[pairs.matchup.probes.identities[probe] as usize],
            probe: &pairs.probe_names[probe],
            ..Trial::default()
        }
    }
}

/// The pairs as a source of trials, whose ranks the search has found already.
pub struct RankedPairs<'a> {
    pub name: String,
    pub pairs: Pairs<'a>,
    pub ranks: Cell<Option<Ranks>>,
    /// If the search has counted the impostors too.
    pub counter: Option<Counter<'a>>,
}

impl TrialSource for RankedPairs<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        if let Some(counter) = &self.counter
            && let Some(counted) = counter.collect(collecting)?
        {
            return Ok(counted);
        }
        let pairs = &self.pairs;
        let collected = collecting.in_parallel(&pairs.blocks(), |collector, probes| {
            pairs.visit(probes, |batch| {
                collector.add_batch(batch).map_err(|(_, error)| error)
            })
        })?;
        ensure!(
            collected.valid(Class::Impostor) > 0,
            InsufficientData,
            "{} has only one identity, so there are no impostor pairs to verify",
            pairs.matchup.gallery.matrix.source
        );
        Ok(collected)
    }

    fn take_ranks(&self) -> Option<Ranks> {
        self.ranks.take()
    }
}

/// Where names repeat, as when they are the identities, each gains its row.
fn distinct_names(samples: &Samples) -> Vec<String> {
    let names: Vec<_> = samples
        .rows
        .iter()
        .map(|&row| samples.matrix.name(row))
        .collect();
    if names.iter().collect::<foldhash::HashSet<_>>().len() == names.len() {
        return names;
    }
    names
        .iter()
        .zip(&samples.rows)
        .map(|(name, row)| format!("{name}:{row}"))
        .collect()
}
