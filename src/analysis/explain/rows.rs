//! The trials of one class, as a row for each sample.

use std::ops::Range;

use super::population::Population;
use crate::error::Result;
use crate::support::memory::Memory;

#[derive(Clone, Copy)]
pub struct Trial {
    /// The model and the probe.
    pub samples: [u32; 2],
    pub margin: f32,
    /// Its row in the table of trials, if there is one.
    pub row: u32,
}

/// How far a score lies above the threshold. A trial is accepted unless this is negative.
#[inline]
pub fn margin_of(score: f64, threshold: f64) -> f32 {
    let margin = ((score - threshold) as f32).clamp(-1e18, 1e18);
    if score >= threshold {
        margin.max(0.0)
    } else {
        margin.min(-f32::MIN_POSITIVE)
    }
}

/// The trials of one sample.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The other sample of each trial.
    pub others: &'a [u32],
    /// Each trial's margin; NaN where two samples are not a trial of this class.
    pub margins: &'a [f32],
    /// Empty unless the trials come from a table.
    pub table_rows: &'a [u32],
}

pub trait Rows: Sync {
    /// The number of rows that each trial is in: 2, or 1 if every trial is within one subject.
    fn sides(&self) -> u64;

    /// A suitable number of samples for one call of `visit`.
    fn samples_at_once(&self) -> usize;

    /// Visits the rows of these samples, in order.
    fn visit(&self, samples: Range<usize>, visit: &mut dyn FnMut(usize, Row));
}

/// Trials that are too many to keep, and are worked out again when they are visited.
pub trait AllPairs {
    fn population(&self) -> Population;
    fn genuine(&self, threshold: f64) -> Vec<Trial>;
    fn impostors(&self, threshold: f64, memory: &Memory) -> Result<Box<dyn Rows + '_>>;
}

/// Trials in memory, sorted by sample.
pub struct Listed {
    sides: u64,
    /// Where each sample's trials start, and where the last one's end.
    starts: Vec<usize>,
    others: Vec<u32>,
    margins: Vec<f32>,
    table_rows: Vec<u32>,
}

impl Listed {
    pub fn new(
        trials: impl Iterator<Item = Trial> + Clone,
        population: &Population,
        keeps_rows: bool,
    ) -> Self {
        let subject = |sample: u32| population.subject_of[sample as usize];
        let sides = if trials
            .clone()
            .all(|trial| subject(trial.samples[0]) == subject(trial.samples[1]))
        {
            1
        } else {
            2
        };
        let mut starts = vec![0; population.samples.len() + 1];
        trials.clone().for_each(|trial| {
            trial.samples[..sides]
                .iter()
                .for_each(|&sample| starts[sample as usize] += 1)
        });
        let length = starts
            .iter_mut()
            .fold(0, |before, count| before + std::mem::replace(count, before));
        let (mut next, mut others, mut margins) =
            (starts.clone(), vec![0; length], vec![0.0; length]);
        let mut table_rows = vec![0; if keeps_rows { length } else { 0 }];
        trials.for_each(|trial| {
            for side in 0..sides {
                let place = &mut next[trial.samples[side] as usize];
                (others[*place], margins[*place]) = (trial.samples[1 - side], trial.margin);
                if keeps_rows {
                    table_rows[*place] = trial.row;
                }
                *place += 1;
            }
        });
        Self {
            sides: sides as u64,
            starts,
            others,
            margins,
            table_rows,
        }
    }
}

impl Rows for Listed {
    fn sides(&self) -> u64 {
        self.sides
    }

    fn samples_at_once(&self) -> usize {
        self.starts.len().div_ceil(64)
    }

    fn visit(&self, samples: Range<usize>, visit: &mut dyn FnMut(usize, Row)) {
        for sample in samples {
            let range = self.starts[sample]..self.starts[sample + 1];
            visit(
                sample,
                Row {
                    others: &self.others[range.clone()],
                    margins: &self.margins[range.clone()],
                    table_rows: self.table_rows.get(range).unwrap_or_default(),
                },
            );
        }
    }
}
