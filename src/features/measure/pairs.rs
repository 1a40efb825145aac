//! Every pair of samples as a trial.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::arithmetic::{Vectors, blocks};
use super::samples::{Matchup, Samples};
use crate::scores::measure::collector::{Collected, Collecting, Collector};
use crate::scores::measure::trial::{Class, Trial};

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
    pub fn new(matchup: Matchup<'a>, once: bool, spell: fn(&str) -> String) -> Self {
        let identities = (0..matchup.identities.len() as u32)
            .map(|identity| spell(&matchup.identities.text(identity)).into_bytes())
            .collect();
        let probe_names =
            distinct_names(matchup.probes).iter().map(|name| spell(name).into_bytes()).collect();
        Self { matchup, is_unordered: once && matchup.leaves_one_out(), identities, probe_names }
    }

    pub fn batches(&self) -> Vec<Range<usize>> {
        blocks(0..self.matchup.probes.len(), PROBES_AT_ONCE).collect()
    }

    pub fn visit(&self, probes: &Range<usize>, mut visit: impl FnMut(Trial) -> Result<()>) -> Result<()> {
        let (matchup, width) = (self.matchup, self.matchup.width());
        let (mut ours, mut theirs) =
            (Vectors { values: vec![0.0; probes.len() * width], width }, vec![0.0; width]);
        probes
            .clone()
            .zip(ours.values.chunks_mut(width))
            .for_each(|(probe, row)| matchup.probes.load(probe, row));
        for sample in if self.is_unordered { probes.start } else { 0 }..matchup.gallery.len() {
            matchup.gallery.load(sample, &mut theirs);
            let meets = |&probe: &usize| {
                if self.is_unordered { probe < sample } else { probe != sample || !matchup.leaves_one_out() }
            };
            for probe in probes.clone().filter(meets) {
                let (model, subject) = (matchup.gallery.identities[sample], matchup.probes.identities[probe]);
                visit(Trial {
                    class: if model == subject { Class::Genuine } else { Class::Impostor },
                    score: matchup.score((probe, ours.row(probe - probes.start)), (sample, &theirs)),
                    count: 1,
                    model: &self.identities[model as usize],
                    subject: &self.identities[subject as usize],
                    probe: &self.probe_names[probe],
                    ..Trial::default()
                })?;
            }
        }
        Ok(())
    }

    pub fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        let (batches, next) = (self.batches(), AtomicUsize::new(0));
        let work = |_| {
            let mut collector = collecting.collector();
            while let Some(probes) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.visit(probes, |trial| collector.add(trial))?;
            }
            Ok(collector)
        };
        let collected = Collector::finish_all(
            (0..rayon::current_num_threads())
                .into_par_iter()
                .with_max_len(1)
                .map(work)
                .collect::<Result<_>>()?,
        )?;
        ensure!(
            collected.valid(Class::Impostor) > 0,
            "{} has only one identity, so there are no impostor pairs to verify",
            self.matchup.gallery.matrix.source
        );
        Ok(collected)
    }
}

/// Where names repeat, as when they are the identities, each gains its row.
fn distinct_names(samples: &Samples) -> Vec<String> {
    let names: Vec<_> = samples.rows.iter().map(|&row| samples.matrix.name(row)).collect();
    if names.iter().collect::<foldhash::HashSet<_>>().len() == names.len() {
        return names;
    }
    names.iter().zip(&samples.rows).map(|(name, row)| format!("{name}:{row}")).collect()
}
