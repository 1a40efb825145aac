//! Trials that are in memory already.

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::metrics::pool::Pool;
use crate::metrics::sweep::sort_key;
use crate::support::parallel;
use crate::support::text::counted;
use crate::trials::batch::{Batch, Field, Numbers};
use crate::trials::sink::{Sink, scan_ranges};
use crate::trials::source::TrialSource;

/// Trials as columns of one length. A column of ids may also be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialColumns<'a> {
    /// The class of each trial.
    pub classes: &'a [Class],
    /// The score of each trial.
    pub scores: &'a [f64],
    /// The subject of each trial's model.
    pub models: &'a [&'a str],
    /// The subject of each trial's probe.
    pub subjects: &'a [&'a str],
    /// The name of each trial's probe.
    pub probes: &'a [&'a str],
    /// The group of each trial, which is used if the options name a column to group by.
    pub groups: &'a [&'a str],
}

impl TrialSource for TrialColumns<'_> {
    fn name(&self) -> String {
        "trials".to_owned()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let count = self.scores.len();
        let texts = [self.models, self.subjects, self.probes, self.groups];
        ensure!(
            self.classes.len() == count
                && texts
                    .iter()
                    .all(|texts| texts.is_empty() || texts.len() == count),
            ShapeMismatch,
            "there are {}, but another column has another length",
            counted(count, "score")
        );
        ensure!(
            sink.wanted().iter().filter_map(Field::attribute).count() <= 1,
            MissingColumn,
            "trials in memory have only one column of attributes, `groups`"
        );
        scan_ranges(&self.name(), count, sink, |range| {
            let batch = Batch::new(
                Numbers::From(range.start as u64),
                &self.classes[range.clone()],
                &self.scores[range.clone()],
            );
            batch.with_columns(sink.wanted(), |field| {
                let column = match field {
                    Field::Model => self.models,
                    Field::ProbeSubject => self.subjects,
                    Field::Probe => self.probes,
                    Field::Attribute(_) => self.groups,
                    _ => &[],
                };
                Some(
                    column
                        .get(range.clone())?
                        .iter()
                        .map(|text| text.as_bytes())
                        .collect(),
                )
            })
        })
    }
}

/// Scores without ids, in a slice for each class.
pub struct ClassSlices<'a> {
    pub genuine: &'a [f64],
    pub impostor: &'a [f64],
}

impl TrialSource for ClassSlices<'_> {
    fn name(&self) -> String {
        "scores".to_owned()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        for (class, scores, first_row) in [
            (Class::Genuine, self.genuine, 0),
            (Class::Impostor, self.impostor, self.genuine.len()),
        ] {
            scan_ranges(&self.name(), scores.len(), sink, |range| {
                Batch::new(
                    Numbers::From((first_row + range.start) as u64),
                    vec![class; range.len()],
                    &scores[range],
                )
            })?;
        }
        Ok(())
    }
}

/// The scores of a collected set, passed through a function. They have lost their ids and their
/// order, so they can only be collected again.
pub struct MappedScores<'a> {
    pub name: String,
    pub set: &'a Pool,
    pub map: &'a (dyn Fn(f64) -> f64 + Sync),
}

impl TrialSource for MappedScores<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn scan(&self, sink: &dyn Sink) -> Result<()> {
        let add = |class: Class, entries: &[(f64, u64)]| {
            let (scores, counts): (Vec<_>, Vec<_>) = entries.iter().copied().unzip();
            let batch = Batch::new(Numbers::Same(0), vec![class; scores.len()], scores);
            sink.add(Batch {
                counts: counts.into(),
                ..batch
            })
            .map_err(|error| error.in_file(&self.name))
        };
        for class in Class::ALL {
            let trials = self.set.of(class);
            add(class, &[(f64::NAN, trials.failed)])?;
            let map = self.map;
            parallel::try_map(trials.scores.stretches(), |stretch| {
                add(
                    class,
                    &stretch()
                        .entries()
                        .map(|(key, count)| (map(sort_key::score(key)), count))
                        .collect::<Vec<_>>(),
                )
            })?;
        }
        Ok(())
    }
}
