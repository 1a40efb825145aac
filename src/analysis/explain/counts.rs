//! Counting each subject's trials and errors in one class, by attribute value.

use std::ops::{AddAssign, Range};

use super::attributes::{Attribute, Codes, NO_VALUE};
use super::population::Population;
use super::rows::{Row, Rows};
use crate::error::Result;
use crate::support::parallel;
use crate::trials::columns::side_tables::gap_between;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub trials: u64,
    pub errors: u64,
    /// The errors, and the other genuine trials with the lowest scores.
    pub weak: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.trials += other.trials;
        self.errors += other.errors;
        self.weak += other.weak;
    }
}

#[derive(Default)]
pub struct SubjectCounts {
    pub all: Counts,
    /// The counts by index into all attributes' values. Values without a trial are left out.
    pub by_value: Vec<(usize, Counts)>,
}

/// The counts of one class.
pub struct ErrorCounts {
    pub subjects: Vec<SubjectCounts>,
    /// The number of subjects that each trial counts towards.
    pub sides: u64,
}

/// Which trials are errors.
#[derive(Clone, Copy)]
pub enum Errors {
    /// This holds the margin below which a trial is weak.
    FalseNonMatches(f32),
    FalseMatches,
}

impl Errors {
    /// Whether a trial is neither an error nor weak, nor absent.
    #[inline(always)]
    fn is_ordinary(self, margin: f32) -> bool {
        match self {
            Self::FalseNonMatches(weak) => margin >= weak,
            Self::FalseMatches => margin < 0.0,
        }
    }

    #[inline(always)]
    fn counts(self, margin: f32) -> Counts {
        let is_trial = !margin.is_nan();
        let is_error = match self {
            Self::FalseNonMatches(_) => margin < 0.0,
            Self::FalseMatches => margin >= 0.0,
        };
        Counts {
            trials: is_trial.into(),
            errors: is_error.into(),
            weak: (is_trial && !self.is_ordinary(margin)).into(),
        }
    }
}

/// A second consumer of the same rows, so that they are computed only once.
pub trait Observer: Send {
    fn add_row(&mut self, sample: usize, row: Row);
    fn finish_subject(&mut self, subject: usize);
    /// Frees its scratch space.
    fn finish(&mut self) {}
}

impl Observer for () {
    fn add_row(&mut self, _: usize, _: Row) {}
    fn finish_subject(&mut self, _: usize) {}
}

/// Counts the errors. Also returns the observer of each range of subjects, in order.
pub fn error_counts<O: Observer>(
    rows: &dyn Rows,
    errors: Errors,
    population: &Population,
    attributes: &[Attribute],
    observer: impl Fn() -> O + Sync,
) -> Result<(ErrorCounts, Vec<O>)> {
    let parts = parallel::in_lanes(
        &ranges_of_subjects(population, rows.samples_at_once()),
        |subjects| {
            let (mut counter, mut observer, mut counted) =
                (Counter::new(errors, attributes), observer(), Vec::new());
            let mut finish_before = |end: usize, counter: &mut Counter, observer: &mut O| {
                for subject in subjects.start + counted.len()..end {
                    counted.push(counter.take());
                    observer.finish_subject(subject);
                }
            };
            let samples = population.samples_of(subjects.start).start
                ..population.samples_of(subjects.end - 1).end;
            rows.visit(samples, &mut |sample, row| {
                finish_before(
                    population.subject_of[sample] as usize,
                    &mut counter,
                    &mut observer,
                );
                counter.add_row(sample, row);
                observer.add_row(sample, row);
            });
            finish_before(subjects.end, &mut counter, &mut observer);
            observer.finish();
            Ok((counted, observer))
        },
    )?;
    let (counted, observers): (Vec<_>, _) = parts.into_iter().unzip();
    Ok((
        ErrorCounts {
            subjects: counted.into_iter().flatten().collect(),
            sides: rows.sides(),
        },
        observers,
    ))
}

fn ranges_of_subjects(population: &Population, samples_at_once: usize) -> Vec<Range<usize>> {
    let inner = population
        .subject_of
        .iter()
        .step_by(samples_at_once)
        .map(|&subject| subject as usize);
    let mut bounds: Vec<_> = std::iter::once(0)
        .chain(inner)
        .chain([population.subjects.len()])
        .collect();
    bounds.dedup();
    bounds.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// The counts of the current subject.
struct Counter<'a> {
    errors: Errors,
    attributes: &'a [Attribute],
    all: Counts,
    by_value: Vec<Counts>,
    /// The other samples of the last row, and a histogram of their values for each attribute. If
    /// all pairs are compared, every row has the same ones.
    others: Vec<u32>,
    histograms: Vec<Vec<u64>>,
    /// The places in a row that are not ordinary.
    unusual: Vec<u32>,
}

impl<'a> Counter<'a> {
    fn new(errors: Errors, attributes: &'a [Attribute]) -> Self {
        let histograms: Vec<_> = attributes
            .iter()
            .map(|attribute| vec![0; attribute.values.len()])
            .collect();
        Self {
            errors,
            attributes,
            all: Counts::default(),
            by_value: vec![Counts::default(); histograms.iter().map(Vec::len).sum()],
            others: Vec::new(),
            histograms,
            unusual: Vec::new(),
        }
    }

    fn take(&mut self) -> SubjectCounts {
        let by_value = self
            .by_value
            .iter_mut()
            .map(std::mem::take)
            .enumerate()
            .filter(|(_, counts)| counts.trials > 0);
        SubjectCounts {
            all: std::mem::take(&mut self.all),
            by_value: by_value.collect(),
        }
    }

    fn add_row(&mut self, sample: usize, row: Row) {
        let (errors, mut count) = (self.errors, 0);
        self.unusual
            .resize(row.margins.len().max(self.unusual.len()), 0);
        for (place, &margin) in (0..).zip(row.margins) {
            self.unusual[count] = place;
            count += usize::from(!errors.is_ordinary(margin));
        }
        let unusual = || {
            self.unusual[..count].iter().map(|&place| {
                (
                    row.others[place as usize] as usize,
                    errors.counts(row.margins[place as usize]),
                )
            })
        };
        let mut of_row = Counts {
            trials: (row.margins.len() - count) as u64,
            ..Counts::default()
        };
        unusual().for_each(|(_, counts)| of_row += counts);
        self.all += of_row;

        let (is_new, mut rest) = (self.others != row.others, &mut self.by_value[..]);
        for (attribute, histogram) in self.attributes.iter().zip(&mut self.histograms) {
            let by_value;
            (by_value, rest) = rest.split_at_mut(attribute.values.len());
            let mut add = |code: usize, counts: Counts| {
                by_value
                    .get_mut(code)
                    .into_iter()
                    .for_each(|slot| *slot += counts)
            };
            match (&attribute.codes, errors) {
                (Codes::Samples(codes), _) => {
                    if is_new {
                        histogram.fill(0);
                        row.others.iter().for_each(|&other| {
                            histogram
                                .get_mut(usize::from(codes[other as usize]))
                                .into_iter()
                                .for_each(|count| *count += 1)
                        });
                    }
                    // Every trial of the row has the sample's own value. The other side adds its
                    // value only if that differs.
                    let own = usize::from(codes[sample]);
                    add(own, of_row);
                    histogram
                        .iter()
                        .enumerate()
                        .filter(|(code, _)| *code != own)
                        .for_each(|(code, &trials)| {
                            add(
                                code,
                                Counts {
                                    trials,
                                    ..Counts::default()
                                },
                            )
                        });
                    for (code, counts) in unusual()
                        .map(|(other, counts)| (usize::from(codes[other]), counts))
                        .filter(|(code, _)| *code != own && *code != usize::from(NO_VALUE))
                    {
                        by_value[code] += counts;
                        by_value[code].trials -= 1;
                    }
                }
                (Codes::Gaps(numbers, bins), Errors::FalseNonMatches(_)) => {
                    for (&other, &margin) in row.others.iter().zip(row.margins) {
                        let gap = gap_between(numbers[sample], numbers[other as usize]);
                        if !gap.is_nan() {
                            add(bins.number_of(gap), errors.counts(margin));
                        }
                    }
                }
                (Codes::Gaps(..), Errors::FalseMatches) => {}
                (Codes::Trials(codes), _) => {
                    row.table_rows
                        .iter()
                        .zip(row.margins)
                        .for_each(|(&row, &margin)| {
                            add(codes[row as usize].into(), errors.counts(margin))
                        })
                }
            }
        }
        if is_new && !self.attributes.is_empty() {
            row.others.clone_into(&mut self.others);
        }
    }
}
