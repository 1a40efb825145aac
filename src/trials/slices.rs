//! Trials that are in memory already.

use crate::error::{Result, ensure};
use crate::support::text::counted;
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::{Collected, Collecting};
use crate::trials::source::TrialSource;

/// So many trials make a batch.
const BATCH: usize = 1 << 12;

/// Trials as columns of one length. A column of ids may also be empty.
#[derive(Clone, Copy, Default)]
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

impl<'a> TrialColumns<'a> {
    fn batches(self) -> impl Iterator<Item = Self> {
        (0..self.scores.len()).step_by(BATCH).map(move |start| {
            let rows = start..self.scores.len().min(start + BATCH);
            let ids = |column: &'a [&'a str]| column.get(rows.clone()).unwrap_or_default();
            Self {
                classes: &self.classes[rows.clone()],
                scores: &self.scores[rows.clone()],
                models: ids(self.models),
                subjects: ids(self.subjects),
                probes: ids(self.probes),
                groups: ids(self.groups),
            }
        })
    }
}

impl Batch for TrialColumns<'_> {
    fn classes(&self) -> &[Class] {
        self.classes
    }

    fn scores(&self) -> &[f64] {
        self.scores
    }

    fn trial(&self, row: usize) -> Trial<'_> {
        let [model, subject, probe, group] = [self.models, self.subjects, self.probes, self.groups]
            .map(|column| column.get(row).copied().unwrap_or_default().as_bytes());
        Trial {
            class: self.classes[row],
            score: self.scores[row],
            count: 1,
            model,
            subject,
            probe,
            group,
            ..Trial::default()
        }
    }
}

impl TrialSource for TrialColumns<'_> {
    fn name(&self) -> String {
        "trials".to_owned()
    }

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        let count = self.scores.len();
        let ids = [self.models, self.subjects, self.probes, self.groups];
        ensure!(
            self.classes.len() == count
                && ids.iter().all(|ids| ids.is_empty() || ids.len() == count),
            ShapeMismatch,
            "there are {}, but another column has another length",
            counted(count, "score")
        );
        collect_batches(&self.batches().collect::<Vec<_>>(), collecting)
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

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        let mut batches = Vec::new();
        for (classes, all) in [
            (&[Class::Genuine; BATCH], self.genuine),
            (&[Class::Impostor; BATCH], self.impostor),
        ] {
            for scores in all.chunks(BATCH) {
                batches.push(TrialColumns {
                    classes: &classes[..scores.len()],
                    scores,
                    ..TrialColumns::default()
                });
            }
        }
        collect_batches(&batches, collecting)
    }
}

fn collect_batches(batches: &[TrialColumns], collecting: &Collecting) -> Result<Collected> {
    let mut collected = collecting.in_parallel(batches, |collector, batch| {
        collector.add_batch(batch).map_err(|(_, error)| error)
    })?;
    collected.take_attacks_as_impostors()?;
    for class in [Class::Genuine, Class::Impostor] {
        ensure!(
            collected.valid(class) > 0,
            InsufficientData,
            "there are no {} scores; error rates need both classes",
            class.name()
        );
    }
    Ok(collected)
}
