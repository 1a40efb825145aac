//! Resampling subjects. A genuine row carries its subject's weight, and an impostor row the product
//! of both subjects' weights. Rows are sorted once; a batch of resamples is then weighed in one
//! pass of vector arithmetic, and an operating point revisits only the bucket of rows that it is in.

use std::sync::Mutex;

use anyhow::Result;
use rayon::prelude::*;

use super::collector::{Pool, Trials};
use super::sweep::{Place, Sorted, key};
use super::trial::{Class, Trial};
use crate::bootstrap::{Bootstrap, digest, units_named};
use crate::input::names::{Names, SharedNames};
use crate::memory::{Allowance, Memory};
use crate::report::Units;

/// Resamples in a batch.
pub const LANES: usize = 32;
/// Rows without subjects are dealt at random into this many bundles, which are resampled in their place.
const BUNDLES: u32 = 4096;
/// Sums of this many weights are exact in `f32`.
const LONGEST_BUCKET: usize = 512;
const NO_SUBJECT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub key: u64,
    /// Two subjects; or `NO_SUBJECT` and a hash of the ids. `prepare` turns them into units.
    units: [u32; 2],
}

pub struct RowMaker<'a> {
    subjects: SharedNames<'a>,
    made: usize,
    allowance: Allowance,
}

impl<'a> RowMaker<'a> {
    pub fn new(subjects: &'a Mutex<Names>, memory: &Memory) -> Self {
        Self { subjects: SharedNames::new(subjects), made: 0, allowance: memory.allowance("--ci") }
    }

    #[inline]
    pub fn add(&mut self, trial: &Trial, rows: &mut [Vec<Row>; 3]) -> Result<()> {
        if trial.score.is_nan() {
            return Ok(());
        }
        let units = if trial.subject.is_empty() {
            [NO_SUBJECT, digest(digest(0, trial.model), trial.probe) as u32]
        } else if trial.class == Class::Genuine || trial.model.is_empty() {
            [self.subjects.number(trial.subject); 2]
        } else if trial.class == Class::Attack {
            [self.subjects.number(trial.model); 2]
        } else {
            [trial.model, trial.subject].map(|id| self.subjects.number(id))
        };
        let count = usize::try_from(trial.count).unwrap_or(usize::MAX);
        self.made = self.made.saturating_add(count);
        // Joining the threads' rows copies half of them.
        self.allowance.cover(self.made.saturating_mul(size_of::<Row>() * 3 / 2))?;
        rows[trial.class as usize]
            .extend(std::iter::repeat_n(Row { key: key::of(trial.score), units }, count));
        Ok(())
    }

    pub fn into_allowance(self) -> Allowance {
        self.allowance
    }
}

/// What is resampled in one set.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub units: Units,
    pub by_subject: bool,
}

/// Sorts the rows, and numbers their units in a way that does not depend on the order of arrival.
pub fn prepare(pools: &mut [&mut Pool], subjects: &Names) -> Scheme {
    let whole = || pools[0].0.iter().flat_map(|trials| &trials.rows);
    // Placeholders such as `real` and `attack` would give every resample the same rates.
    let vary = |trials: &Trials| trials.rows.iter().any(|row| row.units != trials.rows[0].units);
    let by_subject = whole().all(|row| row.units[0] != NO_SUBJECT) && pools[0].0[..2].iter().all(vary);
    let by_ids = !by_subject && ids_tell_rows_apart(whole());
    let order = subjects.in_order();
    let units = if by_subject {
        units_named(order.iter().map(|&number| subjects.get(number)[0]))
    } else {
        let identity =
            |row: &Row| digest(0, &(if by_ids { row.units[1].into() } else { row.key }).to_le_bytes());
        Units { count: BUNDLES as usize, digest: whole().map(identity).fold(0, u64::wrapping_add) }
    };
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&number, place)| places[number as usize] = place);
    // One past the last unit, where every weight is 1.
    let constant = units.count as u32;
    for (class, trials) in pools.iter_mut().flat_map(|pool| (0..).zip(&mut pool.0)) {
        trials.rows.par_iter_mut().for_each(|row| {
            row.units = match row.units {
                [_, hash] if !by_subject => [constant, hash % BUNDLES],
                [model, subject] if model == subject => [constant, places[subject as usize]],
                both => both.map(|subject| places[subject as usize]),
            };
        });
        trials.rows.par_sort_unstable_by_key(|row| {
            u128::from(row.key) << 64 | u128::from(row.units[0]) << 32 | u128::from(row.units[1])
        });
        if !by_subject && !by_ids {
            let bundle = |index: usize| digest(class, &(index as u64).to_le_bytes()) as u32 % BUNDLES;
            trials.rows.par_iter_mut().enumerate().for_each(|(index, row)| row.units[1] = bundle(index));
        }
    }
    Scheme { units, by_subject }
}

/// Dealing rows by their ids pairs them across systems, unless many rows share their ids.
fn ids_tell_rows_apart<'a>(rows: impl Iterator<Item = &'a Row>) -> bool {
    let mut sizes = vec![0_usize; BUNDLES as usize];
    for row in rows {
        if row.units[0] != NO_SUBJECT {
            return false;
        }
        sizes[(row.units[1] % BUNDLES) as usize] += 1;
    }
    let (total, filled) = (sizes.iter().sum::<usize>(), sizes.iter().filter(|&&size| size > 0).count());
    2 * filled > total.min(sizes.len()) && sizes.iter().all(|&size| size <= 16 + 4 * total / sizes.len())
}

type Lanes<T> = [T; LANES];

/// Each unit's weight in each resample of a batch.
pub struct Weights(Vec<Lanes<f32>>);

impl Weights {
    pub fn of_batch(bootstrap: &Bootstrap, units: Units, batch: usize) -> Self {
        let mut table = vec![[1.0; LANES]; units.count + 1];
        for lane in 0..LANES {
            let drawn = bootstrap.weights(units, batch * LANES + lane);
            table.iter_mut().zip(drawn).for_each(|(weights, weight)| weights[lane] = weight as f32);
        }
        Self(table)
    }

    #[inline(always)]
    fn of(&self, row: &Row) -> Lanes<f32> {
        let (a, b) = (&self.0[row.units[0] as usize], &self.0[row.units[1] as usize]);
        std::array::from_fn(|lane| a[lane] * b[lane])
    }

    /// Of at most a bucket of rows.
    #[inline(always)]
    fn sum(&self, rows: &[Row]) -> Lanes<f32> {
        let mut sum = [0.0; LANES];
        for row in rows {
            sum.iter_mut().zip(self.of(row)).for_each(|(sum, weight)| *sum += weight);
        }
        sum
    }
}

#[inline(always)]
fn plus(total: &Lanes<f64>, part: Lanes<f32>) -> Lanes<f64> {
    std::array::from_fn(|lane| total[lane] + f64::from(part[lane]))
}

/// The rows of one class under a batch of weights.
pub struct Weighed<'a> {
    rows: &'a [Row],
    weights: &'a Weights,
    bucket: usize,
    /// The weight before each bucket, and then the total.
    before: Vec<Lanes<f64>>,
    cost: Lanes<f64>,
}

impl<'a> Weighed<'a> {
    /// `costs` is empty, or holds a number for each row.
    pub fn new(rows: &'a [Row], costs: &[f32], weights: &'a Weights) -> Self {
        let bucket = (rows.len() / 2048).clamp(16, LONGEST_BUCKET);
        let (before, cost) = weigh(rows, costs, weights, bucket);
        Self { rows, weights, bucket, before, cost }
    }

    pub fn resample(&self, lane: usize) -> Resample<'_> {
        Resample { weighed: self, lane }
    }

    /// The weight before row `end`, given the weight before the earlier row `start`.
    #[inline(always)]
    fn advance(&self, known: &Lanes<f64>, start: usize, end: usize) -> Lanes<f64> {
        if end - start < self.bucket {
            return plus(known, self.weights.sum(&self.rows[start..end]));
        }
        plus(&self.before[end / self.bucket], self.weights.sum(&self.rows[end - end % self.bucket..end]))
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn weigh(rows: &[Row], costs: &[f32], weights: &Weights, bucket: usize) -> (Vec<Lanes<f64>>, Lanes<f64>) {
    let (mut before, mut total, mut cost) =
        (Vec::with_capacity(rows.len() / bucket + 2), [0.0; LANES], [0.0; LANES]);
    for (index, rows) in rows.chunks(bucket).enumerate() {
        before.push(total);
        if costs.is_empty() {
            total = plus(&total, weights.sum(rows));
            continue;
        }
        let (mut weight_sum, mut cost_sum) = ([0.0; LANES], [0.0; LANES]);
        for (row, row_cost) in rows.iter().zip(&costs[index * bucket..]) {
            for (lane, weight) in weights.of(row).into_iter().enumerate() {
                weight_sum[lane] += weight;
                cost_sum[lane] += weight * row_cost;
            }
        }
        (total, cost) = (plus(&total, weight_sum), plus(&cost, cost_sum));
    }
    before.push(total);
    (before, cost)
}

/// In each resample, the weight of the pairs in which the genuine score is higher, and half that of the ties.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn wins(genuine: &Weighed, impostor: &Weighed) -> [f64; LANES] {
    let (mut doubled, mut beaten, mut passed) = ([0.0; LANES], [0.0; LANES], 0);
    for ties in genuine.rows.chunk_by(|a, b| a.key == b.key) {
        let first_tie = passed + count_below(&impostor.rows[passed..], ties[0].key);
        let end = first_tie + count_below(&impostor.rows[first_tie..], ties[0].key + 1);
        let below = if first_tie == passed { beaten } else { impostor.advance(&beaten, passed, first_tie) };
        (beaten, passed) =
            (if end == first_tie { below } else { impostor.advance(&below, first_tie, end) }, end);
        for rows in ties.chunks(LONGEST_BUCKET) {
            for (lane, weight) in genuine.weights.sum(rows).into_iter().enumerate() {
                doubled[lane] += f64::from(weight) * (below[lane] + beaten[lane]);
            }
        }
    }
    doubled.map(|doubled| doubled / 2.0)
}

#[inline(always)]
fn count_below(rows: &[Row], key: u64) -> usize {
    key::count_below(rows, |row| row.key < key)
}

/// One class in one resample.
pub struct Resample<'a> {
    weighed: &'a Weighed<'a>,
    lane: usize,
}

impl Resample<'_> {
    pub fn mean_cost(&self) -> f64 {
        self.weighed.cost[self.lane] / self.total() as f64
    }
}

impl Sorted for Resample<'_> {
    fn total(&self) -> u64 {
        self.weighed.before[self.weighed.before.len() - 1][self.lane] as u64
    }

    fn place(&self, key: u64) -> Place {
        let Weighed { rows, weights, bucket, before, .. } = self.weighed;
        let index = rows.partition_point(|row| row.key < key);
        let weight = |row: &Row| {
            row.units.map(|unit| weights.0[unit as usize][self.lane]).into_iter().product::<f32>() as u64
        };
        let below = before[index / bucket][self.lane] as u64
            + rows[index - index % bucket..index].iter().map(weight).sum::<u64>();
        Place {
            below,
            previous: rows[..index].last().map(|row| row.key),
            next: rows.get(index).map(|row| row.key),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sorted(rows: Vec<(u8, u32, u32)>) -> Vec<Row> {
        let mut rows: Vec<_> =
            rows.into_iter().map(|(score, a, b)| Row { key: key::of(score.into()), units: [a, b] }).collect();
        rows.sort_by_key(|row| row.key);
        rows
    }

    fn rows() -> impl Strategy<Value = Vec<Row>> {
        prop::collection::vec((0..30_u8, 0..6_u32, 0..5_u32), 1..90).prop_map(sorted)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(40))]

        #[test]
        fn a_batch_agrees_with_weighing_every_row(genuine in rows(), impostor in rows(), threshold in 0..31_u8) {
            let bootstrap = Bootstrap { level: 0.95, resamples: LANES, seed: 1, compares: false };
            let units = Units { count: 5, digest: 0 };
            let weights = Weights::of_batch(&bootstrap, units, 0);
            let classes = [&genuine, &impostor].map(|rows| Weighed::new(rows, &[], &weights));
            let wins = wins(&classes[0], &classes[1]);
            for (lane, wins) in wins.into_iter().enumerate() {
                let drawn = [bootstrap.weights(units, lane), vec![1]].concat();
                let weight = |row: &Row| u64::from(drawn[row.units[0] as usize] * drawn[row.units[1] as usize]);
                let accepted = impostor.iter().filter(|row| key::score(row.key) >= threshold.into()).map(weight).sum::<u64>();
                prop_assert_eq!(classes[1].resample(lane).accepted(threshold.into()), accepted);
                let pairs = genuine.iter().flat_map(|g| impostor.iter().map(move |i| (g, i)));
                let doubled: u64 = pairs.map(|(g, i)| weight(g) * weight(i) * (1 + g.key.cmp(&i.key) as i64) as u64).sum();
                prop_assert_eq!(2.0 * wins, doubled as f64);
            }
        }
    }
}
