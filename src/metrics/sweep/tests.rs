//! Tests the sweep against a naive version that tries every threshold.

use proptest::prelude::*;

use crate::metrics::sweep::*;
use crate::metrics::verification::cllr::cllr;
use crate::support::memory::Memory;
use crate::support::statistics::mean;

/// Splits the scores into runs at random, pushing some as counts. `dealer` is the seed.
fn scores(values: &[(f64, u64)], store: &Store, dealer: u64) -> ClassScores {
    let mut random = fastrand::Rng::with_seed(dealer);
    let mut builders: Vec<_> = (0..random.usize(1..4))
        .map(|_| RunBuilder::new(store))
        .collect();
    for &(score, count) in values {
        let (pushes, each) = if random.bool() {
            (1, count)
        } else {
            (count, 1)
        };
        for _ in 0..pushes {
            let builder = random.usize(..builders.len());
            builders[builder].push(score, each).unwrap();
        }
    }
    ClassScores::new(
        builders
            .into_iter()
            .flat_map(|builder| builder.finish().unwrap())
            .collect(),
    )
}

fn expanded(values: &[(f64, u64)]) -> Vec<f64> {
    values
        .iter()
        .flat_map(|&(score, count)| vec![score; count as usize])
        .collect()
}

struct Naive {
    genuine: Vec<f64>,
    impostor: Vec<f64>,
}

impl Naive {
    /// Each cut's threshold, false matches and false non-matches.
    fn cuts(&self) -> Vec<(f64, i64, i64)> {
        let mut all = [&self.genuine[..], &self.impostor].concat();
        all.sort_by(f64::total_cmp);
        all.dedup();
        let middles = all.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0);
        let thresholds = [all[0]]
            .into_iter()
            .chain(middles)
            .chain([all[all.len() - 1].next_up()]);
        let accepted =
            |scores: &[f64], t: f64| scores.iter().filter(|&&score| score >= t).count() as i64;
        thresholds
            .map(|t| {
                (
                    t,
                    accepted(&self.impostor, t),
                    self.genuine.len() as i64 - accepted(&self.genuine, t),
                )
            })
            .collect()
    }

    fn highest_best(&self, badness: impl Fn(i64, i64) -> i64) -> f64 {
        let (g, i) = (self.genuine.len() as i64, self.impostor.len() as i64);
        self.cuts()
            .into_iter()
            .rev()
            .min_by_key(|&(_, fm, fnm)| badness(fm * g, fnm * i))
            .unwrap()
            .0
    }

    fn rates(&self) -> Vec<(f64, f64)> {
        let (g, i) = (self.genuine.len() as f64, self.impostor.len() as f64);
        self.cuts()
            .into_iter()
            .map(|(_, fm, fnm)| (fm as f64 / i, fnm as f64 / g))
            .collect()
    }

    fn auc(&self) -> f64 {
        let win = |g: f64, i: f64| if g == i { 0.5 } else { f64::from(g > i) };
        mean(
            self.genuine
                .iter()
                .flat_map(|&g| self.impostor.iter().map(move |&i| win(g, i))),
        )
    }

    fn min_cllr(&self) -> f64 {
        let mut blocks: Vec<(f64, f64)> = Vec::new();
        for pair in self.rates().windows(2) {
            let mut block = (pair[1].1 - pair[0].1, pair[0].0 - pair[1].0);
            while let Some(last) = blocks.pop_if(|last| last.0 * block.1 >= block.0 * last.1) {
                block = (block.0 + last.0, block.1 + last.1);
            }
            blocks.push(block);
        }
        let mixed = blocks.into_iter().filter(|&(g, i)| g > 0.0 && i > 0.0);
        mixed
            .map(|(g, i)| g * (1.0 + i / g).log2() + i * (1.0 + g / i).log2())
            .sum::<f64>()
            / 2.0
    }

    /// The lowest crossing of FMR = FNMR by a line between any two cuts.
    fn eer_rocch(&self) -> f64 {
        let rates = self.rates();
        let pairs = rates
            .iter()
            .filter(|a| a.0 > a.1)
            .flat_map(|a| rates.iter().filter(|b| b.0 <= b.1).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| a.0 + (b.0 - a.0) * (a.0 - a.1) / (a.0 - a.1 - b.0 + b.1))
            .fold(1.0, f64::min)
    }

    fn d_prime(&self) -> f64 {
        let centre = |scores: &[f64]| mean(scores.iter().copied());
        let spread = |scores: &[f64]| {
            let centre = centre(scores);
            mean(scores.iter().map(|score| (score - centre).powi(2)))
        };
        (centre(&self.genuine) - centre(&self.impostor))
            / ((spread(&self.genuine) + spread(&self.impostor)) / 2.0).sqrt()
    }

    fn cllr(&self) -> f64 {
        let cost = |scores: &[f64], sign: f64| {
            mean(
                scores
                    .iter()
                    .map(|score| (1.0 + (sign * score).exp()).log2()),
            )
        };
        (cost(&self.genuine, -1.0) + cost(&self.impostor, 1.0)) / 2.0
    }
}

fn class(shift: i32) -> impl Strategy<Value = Vec<(f64, u64)>> {
    prop_oneof![Just(3), Just(200)].prop_flat_map(move |spread: i32| {
        let score =
            (-spread..spread).prop_map(move |step| f64::from(step + shift * spread / 2) / 16.0);
        prop::collection::vec((score, 1..4_u64), 1..70)
    })
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-11 || a == b || (a.is_nan() && b.is_nan())
}

proptest! {
    #![proptest_config(crate::seeded_cases(200))]

    #[test]
    fn every_metric_agrees_with_trying_every_cut(
        genuine in class(1), impostor in class(0), percent in 0..=100_i64, dealer: u64, spills: bool,
    ) {
        let store = Store::new(&Memory::new(if spills { 0 } else { 1 << 30 }));
        let naive = Naive {
            genuine: expanded(&genuine),
            impostor: expanded(&impostor),
        };
        let (genuine, impostor) = (
            scores(&genuine, &store, dealer),
            scores(&impostor, &store, !dealer),
        );
        let sweep = Sweep {
            genuine: &genuine,
            impostor: &impostor,
        };
        let hull = sweep.hull();

        prop_assert_eq!(
            sweep.equal_error().0.threshold(),
            naive.highest_best(|fmr, fnmr| (fmr - fnmr).abs())
        );
        prop_assert_eq!(
            hull.best_cut(&sweep, (1, 1)).threshold(),
            naive.highest_best(|fmr, fnmr| fmr + fnmr)
        );
        let within = naive
            .cuts()
            .into_iter()
            .find(|cut| 100 * cut.1 <= percent * naive.impostor.len() as i64);
        let cut = sweep.cut_at_fmr(percent as f64 / 100.0);
        prop_assert_eq!(
            Some((
                cut.threshold(),
                cut.false_matches as i64,
                cut.false_non_matches as i64
            )),
            within
        );

        let cost = Cost {
            miss: 0.3,
            false_alarm: 0.7,
        };
        let least_cost = naive
            .rates()
            .into_iter()
            .map(|(fmr, fnmr)| cost.of(fmr, fnmr))
            .fold(1.0, f64::min);
        prop_assert!(is_close(hull.least_cost(cost), least_cost));
        prop_assert!(is_close(hull.auc(), naive.auc()));
        prop_assert!(is_close(hull.min_cllr(), naive.min_cllr()));
        prop_assert!(is_close(hull.eer(), naive.eer_rocch()));
        prop_assert!(is_close(sweep.d_prime(), naive.d_prime()));
        prop_assert!(is_close(cllr(&sweep, 1.0), naive.cllr()));

        let cuts = naive.cuts();
        let corners = cuts
            .windows(3)
            .filter(|near| near[0].1 != near[2].1 && near[0].2 != near[2].2);
        let drawn: Vec<_> = sweep.curve().iter().map(Cut::threshold).collect();
        prop_assert_eq!(
            &drawn[1..drawn.len() - 1],
            corners.map(|near| near[1].0).collect::<Vec<_>>()
        );
    }
}

#[test]
fn many_slabs_on_disk_give_the_same_bits_as_memory() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut class =
        |shift: f64| Vec::from_iter((0..70_000).map(|_| (random.f64() + random.f64() + shift, 1)));
    let (genuine, impostor) = (class(0.5), class(0.0));
    let figures = |limit: usize, dealer: u64| {
        let store = Store::new(&Memory::new(limit));
        let (genuine, impostor) = (
            scores(&genuine, &store, dealer),
            scores(&impostor, &store, dealer),
        );
        let sweep = Sweep {
            genuine: &genuine,
            impostor: &impostor,
        };
        let hull = sweep.hull();
        (
            [
                hull.auc(),
                hull.min_cllr(),
                hull.eer(),
                sweep.equal_error().1,
                sweep.d_prime(),
                cllr(&sweep, 1.0),
            ],
            sweep.curve(),
        )
    };
    let in_memory = figures(1 << 30, 1);
    assert_eq!(in_memory, figures(1 << 20, 2));

    let mut sorted = expanded(&impostor);
    sorted.sort_by(f64::total_cmp);
    let wins: usize = genuine
        .iter()
        .map(|(score, _)| sorted.partition_point(|other| other < score))
        .sum();
    assert_eq!(in_memory.0[0], wins as f64 / 70_000.0_f64.powi(2));
}

#[test]
fn a_cut_beside_infinity_stays_next_to_the_finite_score() {
    let threshold = |below: f64, above: f64| {
        Cut {
            false_matches: 0,
            false_non_matches: 0,
            below: Some(sort_key::of(below)),
            above: Some(sort_key::of(above)),
        }
        .threshold()
    };
    assert_eq!(threshold(f64::NEG_INFINITY, 2.0), 2.0);
    assert_eq!(threshold(2.0, f64::INFINITY), 2_f64.next_up());
    assert_eq!(threshold(1.0, 1_f64.next_up()), 1_f64.next_up());
    assert_eq!(
        threshold(f64::MAX.next_down().next_down(), f64::MAX),
        f64::MAX.next_down()
    );
}

#[test]
fn a_share_is_taken_in_decimal() {
    assert_eq!(
        [
            share_of(0.29, 100),
            share_of(1.0, 7),
            share_of(0.0, 7),
            share_of(1e-300, 7)
        ],
        [29, 7, 0, 0]
    );
}
