//! Samples that seem to be under the wrong subject, and subjects that seem to be one person.

use super::chance::{NullDistribution, ScoreMoments, discoveries};
use super::population::Population;
use super::rows::Trial;

/// The genuine-score statistics of each sample and subject.
pub struct OwnScores {
    pub of_sample: Vec<ScoreMoments>,
    pub of_subject: Vec<ScoreMoments>,
    /// The median margin of impostor trials, and the lower quartile and the median of genuine ones.
    impostor: f64,
    genuine: [f64; 2],
    /// The lowest mean margin that counts as a match.
    lowest_match: f64,
    /// Whether each sample scores well below the others of its subject, which do match each other.
    pub is_candidate: Vec<bool>,
}

/// The subject that a sample matches best.
#[derive(Clone, Copy)]
pub struct Resemblance {
    pub sample: usize,
    pub subject: usize,
    pub cell: ScoreMoments,
    /// The number of other subjects expected to match it this well by chance.
    expected: f64,
}

pub struct SuspectSample {
    pub sample: usize,
    pub resembles: Option<Resemblance>,
}

#[derive(Clone, Copy)]
pub struct SubjectPair {
    pub subjects: [usize; 2],
    pub cell: ScoreMoments,
}

impl OwnScores {
    pub fn new(
        population: &Population,
        trials: &[Trial],
        lowest_match: f64,
        impostor: f64,
        genuine: [f64; 2],
    ) -> Self {
        let (mut of_sample, mut of_subject) = (
            vec![ScoreMoments::default(); population.samples.len()],
            vec![ScoreMoments::default(); population.subjects.len()],
        );
        // A pair that is listed in both orders is evidence only once.
        let rising: foldhash::HashSet<_> = trials
            .iter()
            .map(|trial| trial.samples)
            .filter(|[model, probe]| model < probe)
            .collect();
        for trial in trials {
            let [model, probe] = trial.samples.map(|sample| sample as usize);
            if population.subject_of[model] != population.subject_of[probe]
                || rising.contains(&[probe as u32, model as u32])
            {
                continue;
            }
            of_subject[population.subject_of[probe] as usize].add(trial.margin);
            of_sample[probe].add(trial.margin);
            if model != probe {
                of_sample[model].add(trial.margin);
            }
        }
        let mut own = Self {
            of_sample,
            of_subject,
            impostor,
            genuine,
            lowest_match,
            is_candidate: Vec::new(),
        };
        let is_candidate =
            |sample: usize| population.has_pairs && own.share_of_own(population, sample) < 0.6;
        own.is_candidate = (0..population.samples.len()).map(is_candidate).collect();
        own
    }

    /// The genuine trials of a sample's subject that it has no part in.
    pub fn others_of(&self, population: &Population, sample: usize) -> ScoreMoments {
        self.of_subject[population.subject_of[sample] as usize].without(self.of_sample[sample])
    }

    /// A sample's mean genuine score, on a scale from the impostor median (0) to its subject's
    /// other trials (1), or the genuine median if it has none. NaN if the others do not match.
    fn share_of_own(&self, population: &Population, sample: usize) -> f64 {
        let others = self.others_of(population, sample);
        if others.mean() < self.lowest_match || self.share_of_way(others, self.genuine[1]) < 0.5 {
            return f64::NAN;
        }
        self.share_of_way(
            self.of_sample[sample],
            if others.trials == 0 {
                self.genuine[1]
            } else {
                others.mean()
            },
        )
    }

    /// A cell's mean, on a scale from the impostor median (0) to `level` (1).
    fn share_of_way(&self, cell: ScoreMoments, level: f64) -> f64 {
        if level > self.impostor {
            (cell.mean() - self.impostor) / (level - self.impostor)
        } else {
            f64::NAN
        }
    }

    /// A subject's typical genuine margin. It has a floor, because a subject that hardly matches
    /// itself would make any score look genuine.
    fn level_of(&self, subject: usize) -> f64 {
        let cell = self.of_subject[subject];
        if cell.trials == 0 {
            self.genuine[1]
        } else {
            cell.mean().max(self.genuine[0])
        }
    }

    /// `cells` has a candidate's trials against each other subject. The best must be a match, and
    /// clearly above the candidate's score against its own subject.
    pub fn resemblance(
        &self,
        sample: usize,
        cells: &[(usize, ScoreMoments)],
    ) -> Option<Resemblance> {
        let least = (self.of_sample[sample].mean() + (self.genuine[1] - self.impostor) / 4.0)
            .max(self.lowest_match);
        let is_match = |&place: &usize| {
            let (subject, cell) = cells[place];
            cell.mean() >= least
                && self.share_of_way(cell, self.level_of(subject).min(self.genuine[1])) >= 0.5
        };
        let matches: Vec<_> = (0..cells.len()).rev().filter(is_match).collect();
        let mut all: Vec<_> = cells
            .iter()
            .map(|(_, cell)| *cell)
            .filter(|_| !matches.is_empty())
            .collect();
        let chance = NullDistribution::of_ordinary(&all)?;
        let best = matches.into_iter().max_by(|&a, &b| {
            chance
                .deviations(all[a])
                .total_cmp(&chance.deviations(all[b]))
        })?;
        let cell = all.remove(best);
        let expected = NullDistribution::of_ordinary(&all)?.of(cell) * cells.len() as f64;
        (expected < 0.5).then_some(Resemblance {
            sample,
            subject: cells[best].0,
            cell,
            expected,
        })
    }

    /// Whether two subjects' trials score about like their own genuine ones.
    pub fn are_alike(&self, pair: SubjectPair) -> bool {
        let level = (self.level_of(pair.subjects[0]) + self.level_of(pair.subjects[1])) / 2.0;
        pair.cell.trials > 1
            && pair.cell.mean() >= self.lowest_match
            && self.share_of_way(pair.cell, level) >= 2.0 / 3.0
    }

    /// The candidates that chance does not explain: by their own scores alone, or by those together
    /// with a resemblance. Those that resemble another subject come first.
    pub fn suspect_samples(
        &self,
        population: &Population,
        resemblances: &[Resemblance],
    ) -> Vec<SuspectSample> {
        let cells: Vec<_> = self
            .of_sample
            .iter()
            .copied()
            .filter(|cell| cell.trials > 0)
            .collect();
        let Some(chance) = NullDistribution::of_low(&cells) else {
            return Vec::new();
        };
        let suspect = |sample: usize| {
            let resembles = resemblances
                .binary_search_by_key(&sample, |found| found.sample)
                .ok()
                .map(|place| resemblances[place]);
            let as_low = chance.of(self.of_sample[sample]) * cells.len() as f64;
            let is_impostor = self.others_of(population, sample).trials > 0
                && self.of_sample[sample].rejected() > 0
                && self.share_of_own(population, sample) < 1.0 / 3.0;
            // Some sample must be the lowest, and genuine scores have a long lower tail, so a low
            // score never replaces a clear resemblance. A product of two p-values is small more
            // often than one p-value is, so it is doubled.
            let as_another = resembles.map(|found| 2.0 * as_low.max(1.0) * found.expected);
            let expected = as_another
                .into_iter()
                .chain(is_impostor.then_some(as_low))
                .reduce(f64::min)?;
            Some((expected, SuspectSample { sample, resembles }))
        };
        let mut suspects = discoveries(
            (0..self.of_sample.len())
                .filter(|&sample| self.is_candidate[sample])
                .filter_map(suspect)
                .collect(),
        );
        let rank = |suspect: &SuspectSample| {
            (
                suspect.resembles.is_none(),
                self.of_sample[suspect.sample].mean()
                    - suspect.resembles.map_or(0.0, |found| found.cell.mean()),
            )
        };
        suspects.sort_by(|a, b| {
            rank(a)
                .partial_cmp(&rank(b))
                .expect("a candidate has trials")
        });
        suspects
    }
}

/// The `alike` pairs that neither chance nor a mislabelled sample explains. `ordinary` is a sample
/// of all `looks` pairs.
pub fn suspect_subjects(
    alike: Vec<SubjectPair>,
    ordinary: &[ScoreMoments],
    looks: u64,
    population: &Population,
    samples: &[SuspectSample],
) -> Vec<SubjectPair> {
    let Some(chance) = NullDistribution::of_high(ordinary) else {
        return Vec::new();
    };

    let explained: foldhash::HashSet<_> = samples
        .iter()
        .filter_map(|suspect| {
            let (own, other) = (
                population.subject_of[suspect.sample] as usize,
                suspect.resembles?.subject,
            );
            Some([own.min(other), own.max(other)])
        })
        .collect();
    let unexplained = alike
        .into_iter()
        .filter(|pair| !explained.contains(&pair.subjects));
    let mut alike = discoveries(
        unexplained
            .map(|pair| (chance.of(pair.cell) * looks as f64, pair))
            .collect(),
    );
    alike.sort_by(|a, b| b.cell.mean().total_cmp(&a.cell.mean()));
    alike
}
