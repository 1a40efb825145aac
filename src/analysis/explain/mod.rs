//! Saying where the errors at the threshold come from. Nothing here changes a metric.
//!
//! The genuine trials are kept, and the impostor trials are gone through once, a sample at a time.

mod attributes;
mod chance;
mod counts;
mod hard;
mod listings;
mod matches;
pub(crate) mod population;
pub(crate) mod rows;
mod suspects;

use attributes::attributes;
use counts::{Counts, ErrorCounts, Errors, SubjectCounts, error_counts};
use listings::Wording;
use matches::Matches;
use population::Population;
use rows::{AllPairs, Listed, Rows, Trial, margin_of};
use suspects::OwnScores;

use super::plan::Plan;
use crate::error::Result;
use crate::metrics::class::Class;
use crate::report::{Listing, ResultRow};
use crate::support::names::Names;
use crate::trials::batch::Field;
use crate::trials::collect::collector::Collected;
use crate::trials::table::TrialTable;

/// The share of genuine trials that count as weak. Errors alone are often too few to compare.
const WEAK_SHARE: f64 = 0.2;

/// Where the trials are.
#[derive(Clone, Copy)]
pub enum Trials<'a> {
    /// A table of trials, with its attribute columns and their headings.
    Table(&'a TrialTable, &'a [(Field, String)]),
    AllPairs(&'a dyn AllPairs),
}

/// The data needed to compare one system's conditions with another's.
pub struct Conditions {
    wording: Wording,
    has_clusters: bool,
    subjects: Names,
    /// The attribute and the name of each value.
    values: Vec<(String, String)>,
    /// The counts of the genuine and of the impostor trials.
    all_counts: [ErrorCounts; 2],
}

/// The four listings of the result `row`.
pub fn explain(
    row: &ResultRow,
    trials: Trials,
    collected: &Collected,
    threshold: f64,
    plan: &Plan,
) -> Result<(Vec<Listing>, Conditions)> {
    let [genuine_scores, impostor_scores] =
        [Class::Genuine, Class::Impostor].map(|class| collected.scores(class));
    let ranges = [
        genuine_scores.finite_range(),
        impostor_scores.finite_range(),
    ];
    let (lowest, highest) = (
        ranges[0][0].min(ranges[1][0]),
        ranges[0][1].max(ranges[1][1]),
    );
    // An infinite score would swamp every mean that it is in, so it counts as the farthest finite
    // one.
    let margin = |score: f64| {
        margin_of(
            if score.is_infinite() {
                score
                    .max(lowest.min(threshold.next_down()))
                    .min(highest.max(threshold))
            } else {
                score
            },
            threshold,
        )
    };

    let (population, mut genuine, impostors, own_columns): (_, Vec<_>, Box<dyn Rows>, _) =
        match trials {
            Trials::AllPairs(pairs) => (
                pairs.population(),
                pairs.genuine(threshold),
                pairs.impostors(threshold, plan.memory())?,
                None,
            ),
            Trials::Table(table, fields) => {
                table.require_single_trials("the causes of errors")?;
                plan.memory()
                    .allowance("--explain")
                    .hold(32 * table.len())?;
                let (population, pairs) = Population::of_table(table, fields);
                let of_class = |class: Class| {
                    let rows = (0..table.len()).filter(move |&row| {
                        table.classes[row] == class && !table.scores[row].is_nan()
                    });
                    rows.map(|row| Trial {
                        samples: pairs[row],
                        margin: margin(table.scores[row]),
                        row: row as u32,
                    })
                };
                let negative = if collected.attacks_are_impostors {
                    Class::Attack
                } else {
                    Class::Impostor
                };
                let has_columns = fields
                    .iter()
                    .any(|(field, _)| table.column(field).is_some());
                let (genuine, impostors) = (
                    of_class(Class::Genuine).collect(),
                    Listed::new(of_class(negative), &population, has_columns),
                );
                (
                    population,
                    genuine,
                    Box::new(impostors),
                    Some((table, fields)),
                )
            }
        };
    let attributes = attributes(plan, &population, &genuine, own_columns)?;
    let level = |score: f64| f64::from(margin(score));
    // A wrong label does not depend on the operating point, so a strict threshold must not hide it.
    let lowest_match = level(collected.classes().sweep().equal_error().0.threshold()).min(0.0);
    let own_scores = |genuine: &[Trial]| {
        OwnScores::new(
            &population,
            genuine,
            lowest_match,
            level(impostor_scores.quantile(0.5)),
            [0.25, 0.5].map(|share| level(genuine_scores.quantile(share))),
        )
    };
    let own = own_scores(&genuine);

    let (of_impostors, parts) = error_counts(
        &*impostors,
        Errors::FalseMatches,
        &population,
        &attributes,
        || Matches::new(&population, &own),
    )?;
    let met: Vec<_> = parts.iter().flat_map(|part| &part.met).copied().collect();
    let samples = own.suspect_samples(
        &population,
        &parts
            .iter()
            .flat_map(|part| &part.resemblances)
            .copied()
            .collect::<Vec<_>>(),
    );
    let ordinary: Vec<_> = parts
        .iter()
        .flat_map(|part| &part.ordinary)
        .copied()
        .collect();
    let alike = parts.iter().flat_map(|part| &part.alike).copied().collect();
    let doubled = suspects::suspect_subjects(
        alike,
        &ordinary,
        met.iter().sum::<u64>() / 2,
        &population,
        &samples,
    );

    // The errors of the suspects are explained, and would hide the other causes.
    let mut is_suspect = vec![false; population.samples.len()];
    samples
        .iter()
        .for_each(|suspect| is_suspect[suspect.sample] = true);
    genuine.retain(|trial| {
        trial
            .samples
            .iter()
            .all(|&sample| !is_suspect[sample as usize])
    });
    let weak = Errors::FalseNonMatches(margin(genuine_scores.quantile(WEAK_SHARE)).max(0.0));
    let (of_genuine, _) = error_counts(
        &Listed::new(genuine.iter().copied(), &population, true),
        weak,
        &population,
        &attributes,
        || (),
    )?;

    // A subject's genuine trials share samples, so their effective number is taken as the geometric
    // mean of the sample and trial counts.
    let of_subjects = own_scores(&genuine).of_subject;
    let genuine_counts: Vec<_> = of_subjects
        .iter()
        .enumerate()
        .map(|(subject, cell)| {
            let counts = Counts {
                trials: cell.trials.into(),
                errors: cell.rejected().into(),
                weak: 0,
            };
            (
                counts,
                (counts.trials * population.samples_of(subject).len() as u64).isqrt(),
            )
        })
        .collect();
    // Without pairs of subjects, as among attacks, each trial counts as independent.
    let mut impostor_counts: Vec<_> = of_impostors
        .subjects
        .iter()
        .zip(met)
        .map(|(counts, met)| {
            (
                counts.all,
                if of_impostors.sides == 1 {
                    counts.all.trials
                } else {
                    met
                },
            )
        })
        .collect();
    let resemblances = samples
        .iter()
        .filter_map(|suspect| suspect.resembles)
        .map(|found| {
            (
                [population.subject_of[found.sample] as usize, found.subject],
                found.cell,
            )
        });
    for (subjects, cell) in doubled
        .iter()
        .map(|pair| (pair.subjects, pair.cell))
        .chain(resemblances)
    {
        for subject in subjects {
            let counts = &mut impostor_counts[subject].0;
            *counts = Counts {
                trials: counts.trials.saturating_sub(cell.trials.into()),
                errors: counts.errors.saturating_sub(cell.accepted.into()),
                weak: 0,
            };
        }
    }
    let hard = [
        hard::hard_subjects(&genuine_counts, Some(&of_subjects)),
        hard::hard_subjects(&impostor_counts, None),
    ];

    let wording = Wording::new(row, threshold, plan);
    let mut listings = vec![
        wording.suspect_samples(&samples, &population, &own),
        wording.suspect_subjects(&doubled, &population, &own),
        wording.hard_subjects(&hard, [&genuine_counts, &impostor_counts], &population),
    ];
    let values = attributes
        .iter()
        .flat_map(|attribute| {
            attribute
                .values
                .iter()
                .map(|value| (attribute.name.clone(), value.clone()))
        })
        .collect();
    let conditions = Conditions {
        wording,
        has_clusters: population.has_clusters,
        subjects: population.subjects,
        values,
        all_counts: [of_genuine, of_impostors],
    };
    listings.push(conditions.listing(None));
    Ok((listings, conditions))
}

impl Conditions {
    pub fn has_attributes(&self) -> bool {
        !self.values.is_empty()
    }

    /// Lists the hard conditions or, given an `earlier` system, those in which this one is worse.
    pub fn listing(&self, earlier: Option<&Self>) -> Listing {
        let [genuine, impostor] = [0, 1].map(|class| {
            let aligned = earlier.map(|earlier| self.aligned(earlier, class));
            hard::contrasts(&self.all_counts[class], aligned.as_ref(), self.values.len())
        });
        // Each genuine contrast is two tests: of the errors, and of the weak trials.
        let looks = 2 * genuine.len() + impostor.len();
        let of_classes = genuine
            .into_iter()
            .map(|contrast| (0, contrast))
            .chain(impostor.into_iter().map(|contrast| (1, contrast)));
        let mut found: Vec<_> = of_classes
            .filter(|(_, contrast)| contrast.is_clear(looks))
            .collect();
        found.sort_by(|(_, a), (_, b)| b.deviations.total_cmp(&a.deviations));
        let mut listing = self.wording.conditions(
            &found,
            &self.values,
            earlier.map(|earlier| &earlier.wording),
        );
        if !self.has_clusters && !found.is_empty() {
            listing.title +=
                " This takes the rows as independent, since nothing names their subjects.";
        }
        listing
    }

    /// Another system's counts, renumbered to this one's subjects and values.
    fn aligned(&self, other: &Self, class: usize) -> ErrorCounts {
        let values: Vec<_> = other
            .values
            .iter()
            .map(|value| self.values.iter().position(|own| own == value))
            .collect();
        let counts_of = |name: &[u8]| {
            let theirs = &other.all_counts[class].subjects[other.subjects.find([name])? as usize];
            Some(SubjectCounts {
                all: theirs.all,
                by_value: theirs
                    .by_value
                    .iter()
                    .filter_map(|&(value, counts)| Some((values[value]?, counts)))
                    .collect(),
            })
        };
        ErrorCounts {
            subjects: self
                .subjects
                .iter()
                .map(|name| counts_of(name).unwrap_or_default())
                .collect(),
            sides: other.all_counts[class].sides,
        }
    }
}
