//! The worst few trials of each class, with their ids.

use std::cmp::Ordering;

use crate::error::{Result, RowError};
use crate::metrics::class::Class;
use crate::metrics::direction::Direction;
use crate::report::{Entry, Listing, Unit};
use crate::support::memory::{Allowance, Memory};
use crate::support::text::lossy;
use crate::trials::batch::{Batch, Field};

/// The lowest-scoring genuine trials, and the highest-scoring trials of the other classes.
pub struct Worst {
    wanted: usize,
    kept: [Vec<WorstTrial>; 3],
    /// A trial less bad than this is no longer among the worst.
    floors: [f64; 3],
    bytes_held: usize,
    allowance: Allowance,
}

impl Worst {
    pub fn new(wanted: usize, memory: &Memory) -> Self {
        Self {
            bytes_held: 0,
            allowance: memory.allowance("--worst"),
            wanted,
            kept: Default::default(),
            floors: [f64::NEG_INFINITY; 3],
        }
    }

    pub fn add(&mut self, batch: &Batch, shown: &[Field]) -> Result<(), RowError> {
        batch.each(|index| {
            let class = batch.classes[index];
            let badness = badness_per_point(class) * batch.scores[index] + 0.0;
            if badness >= self.floors[class as usize] && batch.count(index) > 0 {
                self.keep(
                    class,
                    WorstTrial {
                        badness,
                        line: batch.lines.get(index),
                        ids: Field::IDS.map(|field| lossy(batch.column(&field).get(index))),
                        attributes: batch
                            .columns
                            .iter()
                            .filter(|(field, _)| shown.contains(field))
                            .map(|(field, column)| ((*field).clone(), lossy(column[index])))
                            .collect(),
                    },
                );
                self.allowance.hold(self.bytes_held)?;
            }
            Ok(())
        })
    }

    fn keep(&mut self, class: Class, trial: WorstTrial) {
        self.bytes_held += trial.bytes();
        let kept = &mut self.kept[class as usize];
        kept.push(trial);
        if kept.len() / 2 >= self.wanted {
            self.trim(class as usize);
        }
    }

    fn trim(&mut self, class: usize) {
        let order = |a: &WorstTrial, b: &WorstTrial| -> Ordering {
            b.badness
                .total_cmp(&a.badness)
                .then((&a.ids, a.line).cmp(&(&b.ids, b.line)))
        };
        let kept = &mut self.kept[class];
        kept.sort_by(order);
        let dropped: usize = kept
            .drain(self.wanted.min(kept.len())..)
            .map(|trial| trial.bytes())
            .sum();
        self.bytes_held = self.bytes_held.saturating_sub(dropped);
        if let Some(last) = kept.get(self.wanted.wrapping_sub(1)) {
            self.floors[class] = last.badness;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.kept
            .iter_mut()
            .zip(other.kept)
            .for_each(|(ours, theirs)| ours.extend(theirs));
    }

    pub fn take_attacks_as_impostors(&mut self) {
        self.kept
            .swap(Class::Impostor as usize, Class::Attack as usize);
    }

    pub fn listings(
        mut self,
        whose: &str,
        shown: &[(Field, String)],
        direction: Direction,
    ) -> Vec<Listing> {
        (0..3).for_each(|class| self.trim(class));
        let listing = |(class, kept): (Class, Vec<WorstTrial>)| {
            let ids = [
                (0, "Model"),
                (1, "Model subject"),
                (3, "Subject"),
                (2, "Probe"),
            ];
            let named: Vec<_> = ids
                .into_iter()
                .filter(|&(id, _)| kept.iter().any(|trial| !trial.ids[id].is_empty()))
                .collect();
            let shown: Vec<_> = shown
                .iter()
                .filter(|(field, _)| kept.iter().any(|trial| !trial.attribute(field).is_empty()))
                .collect();
            let has_lines = kept.iter().any(|trial| trial.line > 0);
            let row = |trial: &WorstTrial| {
                let ids = named
                    .iter()
                    .map(|&(id, _)| Entry::Text(trial.ids[id].clone()));
                let score = Entry::Number(
                    direction.orient(badness_per_point(class) * trial.badness),
                    Unit::Score,
                );
                has_lines
                    .then_some(Entry::Count(trial.line))
                    .into_iter()
                    .chain(ids)
                    .chain([score])
                    .chain(
                        shown
                            .iter()
                            .map(|(field, _)| Entry::Text(trial.attribute(field).to_owned())),
                    )
                    .collect()
            };
            let ids = named.iter().map(|&(_, heading)| heading);
            Listing::new(
                ["worst-genuine", "worst-impostor", "worst-attack"][class as usize],
                format!("Worst {} trials of {whose}", class.name()),
                has_lines
                    .then_some("Line")
                    .into_iter()
                    .chain(ids)
                    .chain(["Score"])
                    .chain(shown.iter().map(|(_, heading)| heading.as_str())),
                kept.iter().map(row).collect(),
            )
        };
        Class::ALL
            .into_iter()
            .zip(self.kept)
            .filter(|(_, kept)| !kept.is_empty())
            .map(listing)
            .collect()
    }
}

struct WorstTrial {
    /// The score, negated for a genuine trial.
    badness: f64,
    line: u64,
    /// In the order of `Field::IDS`.
    ids: [String; 4],
    attributes: Vec<(Field, String)>,
}

impl WorstTrial {
    /// The memory that the trial takes, including the copies made to show it.
    fn bytes(&self) -> usize {
        1024 + 4 * self
            .ids
            .iter()
            .chain(self.attributes.iter().map(|(_, value)| value))
            .map(|text| text.len() + 32)
            .sum::<usize>()
    }

    fn attribute(&self, field: &Field) -> &str {
        self.attributes
            .iter()
            .find(|(other, _)| other == field)
            .map_or("", |(_, value)| value)
    }
}

/// The sign that turns a score into badness: low scores are bad for genuine trials, and high scores
/// for the others.
fn badness_per_point(class: Class) -> f64 {
    if class == Class::Genuine { -1.0 } else { 1.0 }
}
