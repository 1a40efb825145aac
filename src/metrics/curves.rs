//! The points of each figure, for one system on one set.

use std::cmp::Reverse;

use crate::metrics::catalogue::{FMR_AT, FNMR_AT, TAR_AT};
use crate::metrics::class::Class;
use crate::metrics::classes::Classes;
use crate::metrics::direction::Direction;
use crate::metrics::ranks::{OpenSetRates, Ranks};
use crate::metrics::sweep::{ClassScores, Cost, Cut, Hull, Sorted, Sweep};
use crate::metrics::verification::rounding::SameCounts;
use crate::report::MetricKey;
use crate::report::figure::{Mark, MarkKind, Point, Series, Shape, extent};

/// FNMR against FMR. The thinned curve keeps the operating points of the metrics in `keys`.
pub fn errors(
    sweep: &Sweep,
    threshold: f64,
    keys: impl Iterator<Item = MetricKey>,
    direction: Direction,
) -> Series {
    let of_key = |key: MetricKey| match key.at? {
        rate if [&FNMR_AT, &TAR_AT].contains(&key.metric) => Some(sweep.cut_at_fmr(rate)),
        rate => (key.metric == &FMR_AT).then(|| sweep.cut_at_fnmr(rate)),
    };
    let mut cuts: Vec<_> = sweep
        .curve()
        .into_iter()
        .chain(keys.filter_map(of_key))
        .collect();
    cuts.sort_by_key(|cut| (cut.false_matches, Reverse(cut.false_non_matches)));
    cuts.dedup_by_key(|cut| (cut.false_matches, cut.false_non_matches));
    let point = |cut: &Cut| Point {
        x: sweep.fmr(cut),
        y: sweep.fnmr(cut),
        threshold: direction.orient(SameCounts::threshold_of(cut)),
    };
    let eer = sweep.equal_error().1;
    let marks = vec![
        Mark {
            kind: MarkKind::Eer,
            at: Point::new(eer, eer),
        },
        Mark {
            kind: MarkKind::Threshold,
            at: point(&sweep.cut_at(threshold)),
        },
    ];
    Series {
        points: cuts.iter().map(point).collect(),
        marks,
        ..Series::default()
    }
}

pub fn cmc(ranks: &Ranks) -> Series {
    let points = ranks
        .cmc()
        .into_iter()
        .map(|(rank, rate)| Point::new(rank as f64, rate))
        .collect();
    Series {
        points,
        shape: Shape::Dotted,
        ..Series::default()
    }
}

/// The FNIR or the DIR, as `rate` picks, against the FPIR.
pub fn open_set(
    curve: &[OpenSetRates],
    rate: impl Fn(&OpenSetRates) -> f64,
    operating: Point,
    direction: Direction,
) -> Series {
    let points = curve
        .iter()
        .map(|rates| Point {
            x: rates.fpir,
            y: rate(rates),
            threshold: direction.orient(rates.threshold),
        })
        .collect();
    let mark = (!operating.x.is_nan()).then_some(Mark {
        kind: MarkKind::Threshold,
        at: operating,
    });
    Series {
        points,
        shape: Shape::Steps,
        marks: Vec::from_iter(mark),
        ..Series::default()
    }
}

/// The best development threshold for each weight of FMR, in steps of 0.01.
pub fn epc_thresholds(sweep: &Sweep, hull: &Hull) -> Vec<f64> {
    (0..=100)
        .map(|weight| hull.best_cut(sweep, (weight, 100 - weight)).threshold())
        .collect()
}

pub fn epc(eval: &Sweep, thresholds: &[f64], direction: Direction) -> Series {
    let point = |(&threshold, weight): (&f64, u8)| Point {
        x: f64::from(weight) / 100.0,
        y: eval.hter(&eval.cut_at(threshold)),
        threshold: direction.orient(threshold),
    };
    Series {
        points: thresholds.iter().zip(0..).map(point).collect(),
        ..Series::default()
    }
}

/// The priors of a Bayes error plot, as log odds, each with the weights that it gives to the
/// errors.
pub fn priors() -> impl Iterator<Item = (f64, Cost)> {
    (-140..=140)
        .map(|step| f64::from(step) / 20.0)
        .map(|log_odds| {
            let prior = 1.0 / (1.0 + (-log_odds).exp());
            (
                log_odds,
                Cost {
                    miss: prior,
                    false_alarm: 1.0 - prior,
                },
            )
        })
}

/// The Bayes error rate of the scores as they are, and after the best calibration.
pub fn ape(sweep: &Sweep, hull: &Hull, direction: Direction, log_scale: f64) -> [Series; 2] {
    let actual = |(log_odds, cost): (f64, Cost)| {
        let cut = sweep.cut_at(-log_odds / log_scale);
        Point {
            x: log_odds,
            y: cost.of(sweep.fmr(&cut), sweep.fnmr(&cut)),
            threshold: direction.orient(-log_odds / log_scale),
        }
    };
    let least = priors()
        .map(|(log_odds, cost)| Point::new(log_odds, hull.least_cost(cost)))
        .collect();
    [
        ("actual", priors().map(actual).collect()),
        ("minimum", least),
    ]
    .map(|(remark, points)| Series {
        remark: Some(remark.to_owned()),
        points,
        ..Series::default()
    })
}

/// The share of each class in each bin, on the user's score scale.
pub fn histograms(classes: &Classes, direction: Direction) -> Vec<Series> {
    let all = Class::ALL
        .into_iter()
        .zip([classes.genuine, classes.impostor, classes.attack].map(|trials| &trials.scores));
    let present: Vec<_> = all.filter(|(_, scores)| scores.total() > 0).collect();
    let edges = bin_edges(
        &present
            .iter()
            .map(|(_, scores)| *scores)
            .collect::<Vec<_>>(),
    );
    let series = |(class, scores): (Class, &ClassScores)| {
        let accepted: Vec<_> = edges.iter().map(|&edge| scores.accepted(edge)).collect();
        let mut shares: Vec<_> = accepted
            .windows(2)
            .map(|pair| (pair[0] - pair[1]) as f64 / scores.total() as f64)
            .collect();
        let mut edges: Vec<_> = edges.iter().map(|&edge| direction.orient(edge)).collect();
        if direction == Direction::Distance {
            shares.reverse();
            edges.reverse();
        }
        let heights = shares.into_iter().chain([0.0]);
        let points = std::iter::once(Point::new(edges[0], 0.0))
            .chain(edges.iter().zip(heights).map(|(&x, y)| Point::new(x, y)));
        let name = ["Genuine", "Impostor", "Attack"][class as usize];
        Series {
            shape: Shape::Bars,
            ..Series::new(name, class as usize, points.collect())
        }
    };
    present.into_iter().map(series).collect()
}

/// Equal bins that cover all but far outliers. Integer scores get bins of integer width, or the
/// bars would look like a comb.
fn bin_edges(classes: &[&ClassScores]) -> Vec<f64> {
    let samples: Vec<_> = classes
        .iter()
        .flat_map(|scores| {
            [0.002, 0.1, 0.3, 0.5, 0.7, 0.9, 0.998].map(|share| scores.quantile(share))
        })
        .collect();
    let [inner_low, inner_high] = extent(samples.iter().copied());
    let [low, high] = extent(classes.iter().flat_map(|scores| scores.finite_range()));
    let slack = inner_high / 4.0 - inner_low / 4.0;
    let (low, high) = (low.max(inner_low - slack), high.min(inner_high + slack));
    let smallest = classes
        .iter()
        .map(|scores| scores.total())
        .min()
        .unwrap_or(0);
    let bins = (2.0 * (smallest as f64).sqrt()).clamp(16.0, 80.0).round();
    let width = high / bins - low / bins;
    let (start, width) = if samples.iter().all(|score| score.fract() == 0.0) {
        (low.floor() - 0.5, width.ceil().max(1.0))
    } else if width > 0.0 {
        (low - width / 2.0, width)
    } else {
        (
            low - low.abs() / 20.0,
            low.abs().max(f64::MIN_POSITIVE) / 10.0,
        )
    };
    let mut edges: Vec<_> = (0..=bins as u32 + 2)
        .map(|index| start + f64::from(index) * width)
        .collect();
    edges.truncate((edges.partition_point(|&edge| edge <= high) + 1).max(2));
    edges
}
