//! The findings as sentences over tables.

use super::chance::ScoreMoments;
use super::counts::Counts;
use super::hard::{Contrast, FEWEST_TO_SHARE};
use super::population::Population;
use super::suspects::{OwnScores, SubjectPair, SuspectSample};
use crate::analysis::plan::Plan;
use crate::metrics::direction::Direction;
use crate::report::listing::About;
use crate::report::{Entry, Listing, ResultRow, Set, Unit};
use crate::support::text::{counted, with_commas};

/// A listing keeps at most this many rows.
const MOST_ROWS: usize = 10_000;
const ERRORS: [&str; 2] = ["false non-matches", "false matches"];

pub struct Wording {
    system: String,
    set: Option<Set>,
    /// What goes before each sentence: the result's name, if the run has others.
    prefix: String,
    threshold: f64,
    direction: Direction,
}

impl Wording {
    pub fn new(row: &ResultRow, threshold: f64, plan: &Plan) -> Self {
        let prefix = match (plan.systems > 1, row.set.filter(|_| plan.has_eval)) {
            (true, Some(_)) => format!("{}: ", row.name()),
            (true, None) => format!("{}: ", row.system),
            (false, Some(set)) => format!("{}: ", set.title()),
            (false, None) => String::new(),
        };
        Self {
            system: row.system.clone(),
            set: row.set,
            prefix,
            threshold,
            direction: plan.direction(),
        }
    }

    fn listing(
        &self,
        code: &'static str,
        sentence: String,
        columns: &[&str],
        rows: impl ExactSizeIterator<Item = Vec<Entry>>,
    ) -> Listing {
        let more = if rows.len() > Listing::ROWS_OF_FINDING {
            " Tables show the first five; JSON and --listings have more."
        } else {
            ""
        };
        let title = format!("{}{sentence}{more}", self.prefix);
        Listing {
            about: Some(About {
                system: self.system.clone(),
                set: self.set,
            }),
            ..Listing::new(
                code,
                title,
                columns.iter().copied(),
                rows.take(MOST_ROWS).collect(),
            )
        }
    }

    /// A cell's mean score. Single precision leaves about four digits that are sure.
    fn score(&self, cell: ScoreMoments) -> Entry {
        let score = self.direction.orient(cell.mean() + self.threshold);
        let digits = (score.abs() / cell.mean().abs()).log10().clamp(0.0, 12.0) as usize + 3;
        format!("{score:.digits$e}")
            .parse()
            .ok()
            .filter(|_| cell.trials > 0)
            .map_or(Entry::Absent, |score| Entry::Number(score, Unit::Score))
    }

    pub fn suspect_samples(
        &self,
        suspects: &[SuspectSample],
        population: &Population,
        own: &OwnScores,
    ) -> Listing {
        let resembling = suspects
            .iter()
            .filter(|suspect| suspect.resembles.is_some())
            .count();
        let sentence = match (suspects.len(), resembling) {
            _ if !population.has_pairs => "To look for mislabelled samples, each trial must name \
                                           its model and its probe."
                .to_owned(),
            (0, _) => "No sample seems mislabelled.".to_owned(),
            (1, 0) => "1 sample seems mislabelled or unusable: it scores like an impostor against \
                       its own subject."
                .to_owned(),
            (1, _) => "1 sample seems mislabelled: it fails its own subject, and matches another."
                .to_owned(),
            (all, _) if all == resembling => format!(
                "{} seem mislabelled: each fails its own subject, and matches another.",
                counted(all, "sample")
            ),
            (all, _) => format!(
                "{} seem mislabelled or unusable: each scores like an impostor against its own \
                 subject, and {} of them clearly resemble another subject.",
                counted(all, "sample"),
                if resembling == 0 {
                    "none".to_owned()
                } else {
                    with_commas(resembling as u64)
                }
            ),
        };
        let row = |suspect: &SuspectSample| {
            let (sample, cell) = (
                &population.samples[suspect.sample],
                own.of_sample[suspect.sample],
            );
            let mut row = vec![
                Entry::Text(sample.name.clone()),
                Entry::Text(population.subjects.text(sample.subject)),
                Entry::Share(cell.rejected().into(), cell.trials.into()),
                self.score(cell),
            ];
            row.extend(match suspect.resembles {
                Some(found) => [
                    Entry::Text(population.subjects.text(found.subject as u32)),
                    Entry::Share(found.cell.accepted.into(), found.cell.trials.into()),
                    self.score(found.cell),
                ],
                None => [Entry::Absent, Entry::Absent, Entry::Absent],
            });
            row
        };
        self.listing(
            "suspect-samples",
            sentence,
            &[
                "Sample",
                "Subject",
                "Rejected",
                "Own score",
                "Resembles",
                "Accepted",
                "Other score",
            ],
            suspects.iter().map(row),
        )
    }

    pub fn suspect_subjects(
        &self,
        pairs: &[SubjectPair],
        population: &Population,
        own: &OwnScores,
    ) -> Listing {
        let sentence = match pairs.len() {
            _ if !population.has_pairs => "To look for one person under two names, each trial \
                                           must name its model and its probe."
                .to_owned(),
            0 => "No two subjects seem to be one person.".to_owned(),
            1 => {
                "2 subjects seem to be one person: their trials score like genuine ones.".to_owned()
            }
            count => format!(
                "{} of subjects each seem to be one person: their trials score like genuine ones.",
                counted(count, "pair")
            ),
        };
        let row = |pair: &SubjectPair| {
            let mut row = Vec::from(
                pair.subjects
                    .map(|subject| Entry::Text(population.subjects.text(subject as u32))),
            );
            row.extend([
                Entry::Share(pair.cell.accepted.into(), pair.cell.trials.into()),
                self.score(pair.cell),
            ]);
            row.extend(
                pair.subjects
                    .map(|subject| self.score(own.of_subject[subject])),
            );
            row
        };
        self.listing(
            "suspect-subjects",
            sentence,
            &[
                "Subject",
                "Other",
                "Accepted",
                "Score between",
                "Within subject",
                "Within other",
            ],
            pairs.iter().map(row),
        )
    }

    /// `hard` and `counts` are of the genuine trials and of the impostor trials.
    pub fn hard_subjects(
        &self,
        hard: &[Vec<usize>; 2],
        counts: [&[(Counts, u64)]; 2],
        population: &Population,
    ) -> Listing {
        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        let errors = counts.map(|of_class| {
            of_class
                .iter()
                .map(|(counts, _)| counts.errors)
                .sum::<u64>()
        });
        for class in (0..2).filter(|&class| population.has_subjects && !hard[class].is_empty()) {
            let all = errors[class];
            let share = |subject: usize| counts[class][subject].0.errors as f64 / all as f64;
            let together: f64 = hard[class].iter().map(|&subject| share(subject)).sum();
            let verb = if hard[class].len() == 1 {
                "has"
            } else {
                "have"
            };
            parts.push(format!(
                "{} of {} {verb} {:.0}% of the {}",
                with_commas(hard[class].len() as u64),
                counted(population.subjects.len(), "subject"),
                100.0 * together,
                ERRORS[class]
            ));
            rows.extend(
                hard[class]
                    .iter()
                    .map(|&subject| (share(subject), class, subject)),
            );
        }
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sentence = match parts.len() {
            _ if !population.has_subjects => "To look for hard subjects, the trials must name \
                                              their subjects or their models."
                .to_owned(),
            0 => match errors.map(|errors| errors >= FEWEST_TO_SHARE) {
                [true, true] => {
                    "No subject has far more than their share of the errors.".to_owned()
                }
                [false, false] => "There are too few errors to tell whether some subjects have \
                                   more than their share."
                    .to_owned(),
                [_, enough] => format!(
                    "No subject has far more than their share of the {}; the {} are too few to \
                     tell.",
                    ERRORS[usize::from(enough)],
                    ERRORS[usize::from(!enough)]
                ),
            },
            _ => format!(
                "{}, apart from those of any suspects.",
                parts.join(", and ")
            ),
        };
        let row = |&(share, class, subject): &(f64, usize, usize)| {
            let counts = counts[class][subject].0;
            vec![
                Entry::Text(population.subjects.text(subject as u32)),
                Entry::Text(ERRORS[class].to_owned()),
                Entry::Share(counts.errors, counts.trials),
                Entry::Number(counts.rate(), Unit::Rate),
                Entry::Number(share, Unit::Rate),
            ]
        };
        self.listing(
            "hard-subjects",
            sentence,
            &["Subject", "Kind", "Errors", "Rate", "Share of all"],
            rows.iter().map(row),
        )
    }

    /// Lists the contrasts, each with its class. Given an `earlier` system, they are the conditions
    /// in which this one is worse.
    pub fn conditions(
        &self,
        found: &[(usize, Contrast)],
        values: &[(String, String)],
        earlier: Option<&Self>,
    ) -> Listing {
        let columns: indexmap::IndexSet<_> =
            values.iter().map(|(column, _)| column.clone()).collect();
        let searched = Vec::from_iter(columns).join(", ");
        let rate = |counts: Counts| Unit::Rate.show(counts.rate());
        let sentence = match (found.first(), earlier) {
            _ if values.is_empty() => "To look for hard conditions, give the trials columns such \
                                       as a camera or an age, or add --sample-table or \
                                       --subject-table."
                .to_owned(),
            (None, None) => format!(
                "No condition has clearly more errors than the rest, among the values of \
                 {searched}."
            ),
            (None, Some(earlier)) => format!(
                "It lost against {} in no condition clearly more than elsewhere.",
                earlier.system
            ),
            (Some((class, first)), _) => {
                let ((column, value), errors) = (&values[first.value], ERRORS[*class]);
                match earlier.zip(first.before) {
                    Some((earlier, [before, _])) => format!(
                        "It lost against {} above all where {column} is {value}: from {} to {} \
                         {errors}.",
                        earlier.system,
                        rate(before),
                        rate(first.with)
                    ),
                    None => format!(
                        "Errors are clearly more common where {column} is {value}: {} {errors}, \
                         against {} elsewhere.",
                        rate(first.with),
                        rate(first.elsewhere)
                    ),
                }
            }
        };
        let row = |(class, contrast): &(usize, Contrast)| {
            let (column, value) = values[contrast.value].clone();
            let mut row = vec![
                Entry::Text(column),
                Entry::Text(value),
                Entry::Text(ERRORS[*class].to_owned()),
                Entry::Share(contrast.with.errors, contrast.with.trials),
            ];
            let rates = match contrast.before {
                Some([with, elsewhere]) => vec![contrast.with, with, contrast.elsewhere, elsewhere],
                None => vec![contrast.with, contrast.elsewhere],
            };
            row.extend(
                rates
                    .into_iter()
                    .map(|counts| Entry::Number(counts.rate(), Unit::Rate)),
            );
            row
        };
        let rates: &[_] = if earlier.is_some() {
            &["Rate", "Before", "Elsewhere", "Elsewhere before"]
        } else {
            &["Rate", "Elsewhere"]
        };
        self.listing(
            "hard-conditions",
            sentence,
            &[&["Column", "Value", "Kind", "Errors"], rates].concat(),
            found.iter().map(row),
        )
    }
}
