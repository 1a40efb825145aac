//! Whom each sample and each subject matches, among the impostor trials.

use super::chance::ScoreMoments;
use super::counts::Observer;
use super::population::Population;
use super::rows::Row;
use super::suspects::{OwnScores, Resemblance, SubjectPair};

/// About so many pairs of subjects show what is ordinary.
const ORDINARY_PAIRS: usize = 100_000;
/// A subject is named as the same person as at most so many later ones.
const MOST_ALIKE: usize = 5;

/// What one range of subjects has found.
pub struct Matches<'a> {
    population: &'a Population,
    own: &'a OwnScores,
    of_subject: Cells,
    of_sample: Cells,
    pub resemblances: Vec<Resemblance>,
    pub alike: Vec<SubjectPair>,
    pub ordinary: Vec<ScoreMoments>,
    /// How many other subjects each has met.
    pub met: Vec<u64>,
}

/// A cell for each other subject, of which only those that were met are gone through.
struct Cells {
    cells: Vec<ScoreMoments>,
    met: Vec<usize>,
}

impl Cells {
    fn new(subjects: usize) -> Self {
        Self {
            cells: vec![ScoreMoments::default(); subjects],
            met: Vec::new(),
        }
    }

    fn add(&mut self, row: Row, subject_of: &[u32]) {
        for (&other, &margin) in row
            .others
            .iter()
            .zip(row.margins)
            .filter(|(_, margin)| !margin.is_nan())
        {
            let subject = subject_of[other as usize] as usize;
            let cell = &mut self.cells[subject];
            if cell.trials == 0 {
                self.met.push(subject);
            }
            cell.add(margin);
        }
    }

    /// In the order of the subjects, and without `own`.
    fn take(&mut self, own: usize) -> Vec<(usize, ScoreMoments)> {
        self.met.sort_unstable();
        let cells = self
            .met
            .drain(..)
            .map(|subject| (subject, std::mem::take(&mut self.cells[subject])));
        cells.filter(|(subject, _)| *subject != own).collect()
    }
}

impl<'a> Matches<'a> {
    pub fn new(population: &'a Population, own: &'a OwnScores) -> Self {
        let cells = || Cells::new(population.subjects.len());
        Self {
            population,
            own,
            of_subject: cells(),
            of_sample: cells(),
            resemblances: Vec::new(),
            alike: Vec::new(),
            ordinary: Vec::new(),
            met: Vec::new(),
        }
    }
}

impl Observer for Matches<'_> {
    fn add_row(&mut self, sample: usize, row: Row) {
        let subject_of = &self.population.subject_of;
        self.of_subject.add(row, subject_of);
        if self.own.is_candidate[sample] {
            self.of_sample.add(row, subject_of);
            let cells = self.of_sample.take(subject_of[sample] as usize);
            self.resemblances
                .extend(self.own.resemblance(sample, &cells));
        }
    }

    fn finish_subject(&mut self, subject: usize) {
        let cells = self.of_subject.take(subject);
        self.met.push(cells.len() as u64);
        let later = &cells[cells.partition_point(|(other, _)| *other < subject)..];
        let step = cells.len() * self.population.subjects.len() / (2 * ORDINARY_PAIRS) + 1;
        self.ordinary.extend(
            later
                .iter()
                .skip(subject % step)
                .step_by(step)
                .map(|(_, cell)| *cell),
        );
        let pairs = later.iter().map(|&(other, cell)| SubjectPair {
            subjects: [subject, other],
            cell,
        });
        let mut alike: Vec<_> = pairs.filter(|&pair| self.own.are_alike(pair)).collect();
        alike.sort_by(|a, b| b.cell.mean().total_cmp(&a.cell.mean()));
        self.alike.extend(alike.into_iter().take(MOST_ALIKE));
    }

    fn finish(&mut self) {
        (self.of_subject, self.of_sample) = (Cells::new(0), Cells::new(0));
    }
}
