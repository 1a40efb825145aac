//! Resampling subjects. A genuine row carries its subject's weight, and an impostor row the product
//! of both subjects' weights. Rows are sorted once, and a batch of resamples is then weighted in
//! one vectorised pass. An operating point revisits only its own bucket of rows.

use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::intervals::census::Census;
use crate::metrics::intervals::units::UnitRow;
use crate::metrics::sweep::{Cost, KeyPlace, Sorted, sort_key};
use crate::report::Units;

/// Resamples in a batch.
pub const LANES: usize = 32;
/// Sums of this many weights are exact in `f32`.
const LONGEST_BUCKET: usize = 512;

type Lanes<T> = [T; LANES];

/// Each unit's weight in each resample of a batch.
pub struct UnitWeights(Vec<Lanes<f32>>);

impl UnitWeights {
    pub fn of_batch(bootstrap: &Bootstrap, units: Units, batch: usize) -> Self {
        let mut table = vec![[1.0; LANES]; units.count + 1];
        for lane in 0..LANES {
            let drawn = bootstrap.weights(units, batch * LANES + lane);
            table
                .iter_mut()
                .zip(drawn)
                .for_each(|(weights, weight)| weights[lane] = weight as f32);
        }
        Self(table)
    }

    #[inline(always)]
    fn of(&self, row: &UnitRow) -> Lanes<f32> {
        let (a, b) = (
            &self.0[row.units[0] as usize],
            &self.0[row.units[1] as usize],
        );
        std::array::from_fn(|lane| a[lane] * b[lane])
    }

    /// The total weight of `rows`, which must fit in one bucket.
    #[inline(always)]
    fn sum(&self, rows: &[UnitRow]) -> Lanes<f32> {
        let mut sum = [0.0; LANES];
        for row in rows {
            sum.iter_mut()
                .zip(self.of(row))
                .for_each(|(sum, weight)| *sum += weight);
        }
        sum
    }
}

#[inline(always)]
fn plus(total: &Lanes<f64>, part: Lanes<f32>) -> Lanes<f64> {
    std::array::from_fn(|lane| total[lane] + f64::from(part[lane]))
}

/// The rows of one class under a batch of weights.
pub struct WeightedRows<'a> {
    rows: &'a [UnitRow],
    weights: &'a UnitWeights,
    bucket: usize,
    /// The weight before each bucket, and then the total.
    before: Vec<Lanes<f64>>,
    cost: Lanes<f64>,
}

impl<'a> WeightedRows<'a> {
    /// `costs` is empty, or holds a number for each row.
    pub fn new(rows: &'a [UnitRow], costs: &[f32], weights: &'a UnitWeights) -> Self {
        let bucket = (rows.len() / 2048).clamp(16, LONGEST_BUCKET);
        let (before, cost) = weigh(rows, costs, weights, bucket);
        Self {
            rows,
            weights,
            bucket,
            before,
            cost,
        }
    }

    /// Adds the weight of the impostors that have no row, which score below all the others.
    pub fn with_census(mut self, census: Option<&Census>) -> Self {
        let Some(census) = census else {
            return self;
        };
        for (lane, of_rows) in self.totals().into_iter().enumerate() {
            let all = census.weight(|unit| self.weights.0[unit][lane].into());
            self.before
                .iter_mut()
                .for_each(|before| before[lane] += all - of_rows);
        }
        self
    }

    fn totals(&self) -> Lanes<f64> {
        self.before[self.before.len() - 1]
    }

    pub fn resample(&self, lane: usize) -> Resample<'_> {
        Resample {
            weighed: self,
            lane,
        }
    }

    /// The weight before row `end`, given the weight before the earlier row `start`.
    #[inline(always)]
    fn advance(&self, known: &Lanes<f64>, start: usize, end: usize) -> Lanes<f64> {
        if end - start < self.bucket {
            return plus(known, self.weights.sum(&self.rows[start..end]));
        }
        plus(
            &self.before[end / self.bucket],
            self.weights.sum(&self.rows[end - end % self.bucket..end]),
        )
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn weigh(
    rows: &[UnitRow],
    costs: &[f32],
    weights: &UnitWeights,
    bucket: usize,
) -> (Vec<Lanes<f64>>, Lanes<f64>) {
    let (mut before, mut total, mut cost) = (
        Vec::with_capacity(rows.len() / bucket + 2),
        [0.0; LANES],
        [0.0; LANES],
    );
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

/// The AUC of each resample, and its least `cost` if that is given. Both need only the impostors'
/// weight below each genuine score.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn compare_classes(
    genuine: &WeightedRows,
    impostor: &WeightedRows,
    cost: Option<Cost>,
) -> (Lanes<f64>, Lanes<f64>) {
    let [miss, false_alarm] = cost.map_or([f64::NAN; 2], |cost| [cost.miss, cost.false_alarm]);
    let (genuine_totals, impostor_totals) = (genuine.totals(), impostor.totals());
    let miss_costs = genuine_totals.map(|total| miss / total);
    let false_alarm_costs = impostor_totals.map(|total| false_alarm / total);
    let (mut doubled_wins, mut missed, mut least_costs) =
        ([0.0; LANES], [0.0; LANES], [miss; LANES]);
    let (mut beaten, mut passed) = (impostor.before[0], 0);
    for ties in genuine.rows.chunk_by(|a, b| a.key == b.key) {
        let first_tie = passed + count_below(&impostor.rows[passed..], ties[0].key);
        let end = first_tie + count_below(&impostor.rows[first_tie..], ties[0].key + 1);
        let below = if first_tie == passed {
            beaten
        } else {
            impostor.advance(&beaten, passed, first_tie)
        };
        beaten = if end == first_tie {
            below
        } else {
            impostor.advance(&below, first_tie, end)
        };
        passed = end;
        if cost.is_some() {
            for lane in 0..LANES {
                let cost = miss_costs[lane] * missed[lane]
                    + false_alarm_costs[lane] * (impostor_totals[lane] - below[lane]);
                least_costs[lane] = if cost < least_costs[lane] {
                    cost
                } else {
                    least_costs[lane]
                };
            }
        }
        for rows in ties.chunks(LONGEST_BUCKET) {
            for (lane, weight) in genuine.weights.sum(rows).into_iter().enumerate() {
                doubled_wins[lane] += f64::from(weight) * (below[lane] + beaten[lane]);
                missed[lane] += f64::from(weight);
            }
        }
    }
    let aucs = std::array::from_fn(|lane| {
        doubled_wins[lane] / 2.0 / genuine_totals[lane] / impostor_totals[lane]
    });
    (aucs, least_costs)
}

#[inline(always)]
fn count_below(rows: &[UnitRow], key: u64) -> usize {
    sort_key::count_below(rows, |row| row.key < key)
}

/// One class in one resample.
pub struct Resample<'a> {
    weighed: &'a WeightedRows<'a>,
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

    fn place(&self, key: u64) -> KeyPlace {
        let WeightedRows {
            rows,
            weights,
            bucket,
            before,
            ..
        } = self.weighed;
        let index = rows.partition_point(|row| row.key < key);
        let weight = |row: &UnitRow| {
            row.units
                .map(|unit| weights.0[unit as usize][self.lane])
                .into_iter()
                .product::<f32>() as u64
        };
        let below = before[index / bucket][self.lane] as u64
            + rows[index - index % bucket..index]
                .iter()
                .map(weight)
                .sum::<u64>();
        KeyPlace {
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

    fn sorted(rows: Vec<(u8, u32, u32)>) -> Vec<UnitRow> {
        let mut rows: Vec<_> = rows
            .into_iter()
            .map(|(score, a, b)| UnitRow {
                key: sort_key::of(score.into()),
                units: [a, b],
            })
            .collect();
        rows.sort_by_key(|row| row.key);
        rows
    }

    fn rows() -> impl Strategy<Value = Vec<UnitRow>> {
        prop::collection::vec((0..30_u8, 0..6_u32, 0..5_u32), 1..90).prop_map(sorted)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(40))]

        #[test]
        fn a_batch_agrees_with_weighing_every_row(
            genuine in rows(),
            impostor in rows(),
            threshold in 0..31_u8,
        ) {
            let bootstrap = Bootstrap {
                level: 0.95,
                resamples: LANES,
                seed: 1,
                compares: false,
            };
            let units = Units::new(5, 0);
            let weights = UnitWeights::of_batch(&bootstrap, units, 0);
            let classes = [&genuine, &impostor].map(|rows| WeightedRows::new(rows, &[], &weights));
            let cost = Cost {
                miss: 0.3,
                false_alarm: 0.7,
            };
            let (aucs, least_costs) = compare_classes(&classes[0], &classes[1], Some(cost));
            for lane in 0..LANES {
                let drawn = [bootstrap.weights(units, lane), vec![1]].concat();
                let weight = |row: &UnitRow| {
                    u64::from(drawn[row.units[0] as usize] * drawn[row.units[1] as usize])
                };
                let accepted = impostor
                    .iter()
                    .filter(|row| sort_key::score(row.key) >= threshold.into())
                    .map(weight)
                    .sum::<u64>();
                prop_assert_eq!(
                    classes[1].resample(lane).accepted(threshold.into()),
                    accepted
                );
                let pairs = genuine
                    .iter()
                    .flat_map(|g| impostor.iter().map(move |i| (g, i)));
                let doubled: u64 = pairs
                    .map(|(g, i)| weight(g) * weight(i) * (1 + g.key.cmp(&i.key) as i64) as u64)
                    .sum();
                let [ours, theirs] = classes.each_ref().map(|class| class.resample(lane));
                if ours.total() > 0 && theirs.total() > 0 {
                    prop_assert!(
                        (2.0 * aucs[lane] * (ours.total() * theirs.total()) as f64
                            - doubled as f64)
                            .abs()
                            < 1e-6
                    );
                    let sweep = crate::metrics::sweep::Sweep {
                        genuine: &ours,
                        impostor: &theirs,
                    };
                    let least = (0..31)
                        .map(|score| sweep.cost(cost, &sweep.cut_at(score.into())))
                        .fold(1.0, f64::min);
                    prop_assert!((least_costs[lane] - least).abs() < 1e-12);
                }
            }
        }
    }
}
