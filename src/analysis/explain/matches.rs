//! Finding which other subjects each sample and each subject matches in the impostor trials.

use super::chance::ScoreMoments;
use super::counts::Observer;
use super::population::Population;
use super::rows::Row;
use super::suspects::{OwnScores, Resemblance, SubjectPair};

/// About this many subject pairs are sampled for the null distribution.
const ORDINARY_PAIRS: usize = 100_000;
/// A subject is reported as a duplicate of at most this many later ones.
const MOST_ALIKE: usize = 5;

/// The findings for one range of subjects.
pub struct Matches<'a> {
    population: &'a Population,
    own: &'a OwnScores,
    of_subject: Cells,
    of_sample: Cells,
    pub resemblances: Vec<Resemblance>,
    pub alike: Vec<SubjectPair>,
    pub ordinary: Vec<ScoreMoments>,
    /// The number of other subjects that each was compared with.
    pub met: Vec<u64>,
}

/// A cell for each other subject. `met` lists the non-empty ones, so that only they are visited.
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

    /// Drains the cells in subject order, omitting `own`.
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
