//! Groups: where a trial's group comes from, and how unequally the groups fare.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::metrics::DIFFERENTIALS;
use super::trial::{Class, Trial};
use crate::input::header::{Top, plain};
use crate::input::names::Names;
use crate::input::{Table, filled_width, quoted};
use crate::report::{Outcome, counted};
use crate::statistics::mean;

/// The group of each subject.
pub struct SubjectTable {
    name: String,
    subjects: Names,
    groups: Vec<Box<[u8]>>,
}

impl SubjectTable {
    /// The subjects are in the column so named, or else in the first other column.
    pub fn read(path: &Path, column: &str) -> Result<Self> {
        let mut table = Table::open(path)?;
        let wanted = plain(column);
        let top = Top::of(table.sample(), |row| {
            row.filled().count() > 1 && row.filled().any(|name| plain(name) == wanted)
        });
        let (names, name) = (top.names(), table.name.clone());
        let group = names.iter().position(|name| *name == wanted);
        let group = group.with_context(|| {
            format!("{name} has no header with a column of subjects and the column `{column}`")
        })?;
        let others = || (0..names.len()).filter(|&other| other != group);
        let named =
            ["subject", "subjectid", "id"].iter().find_map(|id| others().find(|&other| names[other] == *id));
        let id = named.or_else(|| others().find(|&other| !names[other].is_empty())).unwrap_or(0);
        let width = filled_width(&names).max(1);
        top.skip_in(&mut table);
        let mut read = Self { name, subjects: Names::default(), groups: Vec::new() };
        table.for_each(|row| {
            ensure!(
                row.width() >= width && row.filled_width() <= width,
                "{} has {}, but the header has {width}; write - for no group",
                quoted(row.raw()),
                counted(row.width(), "field")
            );
            let subject = read.subjects.number([row.field(id)]) as usize;
            if subject == read.groups.len() {
                read.groups.push(row.field(group).into());
            }
            ensure!(
                *read.groups[subject] == *row.field(group),
                "{} is listed again with another group",
                quoted(row.field(id))
            );
            Ok(())
        })?;
        Ok(read)
    }

    /// An impostor trial belongs to a group when both of its subjects do, and else to none.
    pub fn group_of(&self, trial: &Trial) -> Result<&[u8]> {
        let of = |subject: &[u8]| {
            let number = self.subjects.find([subject]).with_context(|| {
                format!(
                    "the subject {} is not in {}; add it, with - if it has no group",
                    quoted(subject),
                    self.name
                )
            })?;
            anyhow::Ok(&*self.groups[number as usize])
        };
        match (trial.class, trial.model, trial.subject) {
            (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => of(model),
            (Class::Genuine | Class::Attack, _, subject) => of(subject),
            (Class::Impostor, model, subject) => {
                ensure!(
                    !model.is_empty() && !subject.is_empty(),
                    "a table of subjects needs each score's model and subject; name them in --columns"
                );
                let group = of(model)?;
                Ok(if group == of(subject)? { group } else { &[] })
            }
        }
    }
}

/// Adds the differentials of the groups' FMRs and of their FNMRs.
pub fn add_differentials(outcome: &mut Outcome, rates: [Vec<f64>; 2]) {
    for (metrics, mut rates) in DIFFERENTIALS.chunks(3).zip(rates) {
        rates.sort_unstable_by(f64::total_cmp);
        let values = match rates[..] {
            [least, .., most] => {
                [most / least, most / mean(rates.iter().map(|rate| rate.ln())).exp(), gini(&rates)]
            }
            _ => [f64::NAN; 3],
        };
        for (&metric, value) in metrics.iter().zip(values) {
            outcome.add(metric, value);
        }
    }
}

/// With the factor n / (n − 1), so that one group with all the errors gives 1.
fn gini(sorted: &[f64]) -> f64 {
    let last = sorted.len() as f64 - 1.0;
    let differences: f64 =
        sorted.iter().zip(0..).map(|(rate, index)| rate * (2.0 * f64::from(index) - last)).sum();
    differences.max(0.0) / (last * sorted.iter().sum::<f64>())
}
