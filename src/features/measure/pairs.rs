//! Every pair of samples as a trial.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Result, bail, ensure};
use crate::features::measure::arithmetic::{Vectors, blocks};
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::input::vectors::matrix::Vector;
use crate::metrics::class::Class;
use crate::support::names::Names;
use crate::support::parallel::in_lanes;
use crate::support::text::{lossy, quoted};
use crate::trials::batch::{Batch, Field, Numbers};
use crate::trials::collect::collector::Collected;
use crate::trials::sink::Sink;
use crate::trials::source::TrialSource;

/// This many probes stay in a core's cache during a pass over the gallery.
const PROBES_AT_ONCE: usize = 64;

pub struct Pairs<'a> {
    pub matchup: Matchup<'a>,
    /// For leave-one-out, whether a pair occurs once rather than in both orders.
    pub is_unordered: bool,
    identities: Vec<String>,
    model_names: Vec<String>,
    probe_names: Vec<String>,
}

impl<'a> Pairs<'a> {
    /// `spell` turns a name into an id.
    pub fn new(
        matchup: Matchup<'a>,
        identities: &Names,
        once: bool,
        spell: fn(&str) -> String,
    ) -> Self {
        let [model_names, probe_names] = [matchup.gallery, matchup.probes].map(|samples| {
            distinct_names(samples)
                .iter()
                .map(|name| spell(name))
                .collect()
        });
        Self {
            matchup,
            is_unordered: once && matchup.is_symmetric(),
            identities: identities
                .iter()
                .map(|identity| spell(&lossy(identity)))
                .collect(),
            model_names,
            probe_names,
        }
    }

    /// Visits the trials of some probes, in a batch for each sample of the gallery.
    pub fn visit<E>(
        &self,
        probes: &Range<usize>,
        wanted: &[Field],
        mut visit: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let (matchup, width) = (self.matchup, self.matchup.probes.matrix.width());
        let (mut ours, mut theirs) = (
            Vectors {
                values: vec![0.0; probes.len() * width],
                width,
            },
            vec![0.0; matchup.width()],
        );
        for (probe, row) in probes.clone().zip(ours.values.chunks_mut(width)) {
            matchup.probes.load(probe, row);
        }
        let (mut met, mut classes, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        let first_sample = if self.is_unordered { probes.start } else { 0 };
        for sample in first_sample..matchup.gallery.len() {
            matchup.gallery.load(sample, &mut theirs);
            met.clear();
            classes.clear();
            scores.clear();
            for probe in probes.clone().filter(|&probe| {
                (probe < sample || !self.is_unordered) && matchup.meets(probe, sample)
            }) {
                met.push([probe, sample]);
                classes.push(if matchup.are_mates(probe, sample) {
                    Class::Genuine
                } else {
                    Class::Impostor
                });
                scores.push(matchup.score_of(
                    (probe, Vector::Double(ours.row(probe - probes.start))),
                    (sample, Vector::Double(&theirs)),
                ));
            }
            // Trials carry given distances with their original sign.
            if matchup.measure == Measure::Distances {
                scores.iter_mut().for_each(|score| *score = 0.0 - *score);
            }
            let first_row = probes.start * matchup.gallery.len() + sample * probes.len();
            let rows = Numbers::From(first_row as u64);
            visit(self.batch(rows, &met, &classes[..], &scores[..], wanted))?;
        }
        Ok(())
    }

    /// The trials of some pairs, each of a probe and a sample of the gallery.
    pub fn batch<'b>(
        &'b self,
        rows: Numbers<'b>,
        pairs: &[[usize; 2]],
        classes: impl Into<Cow<'b, [Class]>>,
        scores: impl Into<Cow<'b, [f64]>>,
        wanted: &'b [Field],
    ) -> Batch<'b> {
        Batch::new(rows, classes, scores).with_columns(wanted, |field| self.column(field, pairs))
    }

    pub fn identity(&self, samples: &Samples, sample: usize) -> &[u8] {
        self.identities[samples.identities[sample] as usize].as_bytes()
    }

    fn column(&self, field: &Field, pairs: &[[usize; 2]]) -> Option<Vec<&[u8]>> {
        let (
            pairs,
            Matchup {
                probes, gallery, ..
            },
        ) = (pairs.iter(), self.matchup);
        Some(match field {
            Field::Model => pairs
                .map(|pair| self.model_names[pair[1]].as_bytes())
                .collect(),
            Field::ModelSubject => pairs.map(|pair| self.identity(gallery, pair[1])).collect(),
            Field::Probe => pairs
                .map(|pair| self.probe_names[pair[0]].as_bytes())
                .collect(),
            Field::ProbeSubject => pairs.map(|pair| self.identity(probes, pair[0])).collect(),
            Field::Attribute(name) => return self.column(&field_named(name)?, pairs.as_slice()),
            _ => return None,
        })
    }

    /// The probes, in parts that are visited together.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        blocks(0..self.matchup.probes.len(), PROBES_AT_ONCE).collect()
    }
}

impl TrialSource for Pairs<'_> {
    fn name(&self) -> String {
        self.matchup.gallery.matrix.source.clone()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        if let Some(name) = sink
            .wanted()
            .iter()
            .filter_map(Field::attribute)
            .find(|name| field_named(name).is_none())
        {
            bail!(
                MissingColumn,
                "pairs of vectors have no column {}; give it in a --sample-table or a \
                 --subject-table",
                quoted(name)
            );
        }
        in_lanes(&self.blocks(), |probes| {
            self.visit(probes, sink.wanted(), |batch| sink.add(batch))
                .map_err(|error| error.error)
        })?;
        Ok(())
    }

    fn check(&self, collected: &Collected) -> Result<()> {
        ensure!(
            collected.has(Class::Impostor),
            InsufficientData,
            "{} has only one identity, so there are no impostor pairs to verify",
            self.name()
        );
        Ok(())
    }
}

/// The ids that options may name as columns, as they may in a score file.
fn field_named(name: &str) -> Option<Field> {
    match &*name.to_lowercase() {
        "model" => Some(Field::ModelSubject),
        "subject" => Some(Field::ProbeSubject),
        "probe" => Some(Field::Probe),
        _ => None,
    }
}

/// The samples' names. If any repeat, as identities do, each gets its row number appended.
pub fn distinct_names(samples: &Samples) -> Vec<String> {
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
