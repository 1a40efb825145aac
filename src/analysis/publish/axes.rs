//! The axes of each kind of plot, over the range in which the systems differ.

use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::metrics::catalogue::BY_ATTACK_TYPE;
use crate::report::Unit;
use crate::report::figure::{Axis, Point, Scale, Series, extent};

pub fn is_on_det(point: &Point) -> bool {
    [point.x, point.y]
        .iter()
        .all(|&rate| 0.0 < rate && rate < 1.0)
}

pub fn axes(plot: Plot, series: &[&Series], plan: &Plan) -> (Axis, Axis) {
    let marks = || series.iter().flat_map(|series| &series.marks);
    let points = || {
        series
            .iter()
            .flat_map(|series| &series.points)
            .chain(marks().map(|mark| &mark.at))
    };
    let rate = |name, label: &str, scale, range| Axis::new(name, label, Unit::Rate, scale, range);
    let least_x = points()
        .map(|point| point.x)
        .filter(|&x| x > 0.0)
        .fold(0.01, f64::min);
    let lowest_y = |from_x: f64| {
        let at_start = |series: &&Series| {
            series
                .points
                .iter()
                .filter(|point| point.x <= from_x)
                .map(|point| point.y)
                .fold(0.0, f64::max)
        };
        // A curve that runs along the frame cannot be seen.
        (series.iter().map(at_start).fold(0.991, f64::min) - 0.001).max(0.0)
    };
    let highest_y = extent(points().map(|point| point.y))[1];
    let fpir = || {
        rate(
            "fpir",
            "False positive identification rate",
            Scale::Log,
            [least_x, 1.0],
        )
    };
    match plot {
        Plot::Roc => (
            rate("fmr", "False match rate", Scale::Log, [least_x, 1.0]),
            rate(
                "tmr",
                "True match rate",
                Scale::Linear,
                [lowest_y(least_x / 10.0), 1.0],
            ),
        ),
        Plot::Det => {
            let worst = marks()
                .map(|mark| mark.at)
                .filter(is_on_det)
                .map(|at| at.x.max(at.y))
                .fold(0.0, f64::max);
            let high = [(0.1, 0.4), (0.25, 0.6), (0.45, 0.9)]
                .into_iter()
                .find(|&(up_to, _)| worst <= up_to)
                .map_or(0.999, |(_, high)| high);
            let reach = points()
                .copied()
                .filter(is_on_det)
                .map(|point| point.x.max(point.y))
                .reduce(f64::max);
            let high = reach.map_or(high, |reach| (2.0 * reach).clamp(0.02, high));
            let visible = || points().filter(|point| point.x.max(point.y) <= high);
            let low = |of: fn(&Point) -> f64| {
                visible()
                    .map(of)
                    .filter(|&rate| rate > 0.0)
                    .fold(0.01, f64::min)
            };
            // Each axis ends where its class runs out of trials.
            let ranges = [[low(|point| point.x), high], [low(|point| point.y), high]];
            let labels = if plan.requested.any_of(&BY_ATTACK_TYPE) {
                ["APCER of all attacks together", "BPCER"]
            } else {
                ["False match rate", "False non-match rate"]
            };
            (
                rate("fmr", labels[0], Scale::Probit, ranges[0]),
                rate("fnmr", labels[1], Scale::Probit, ranges[1]),
            )
        }
        Plot::Cmc => {
            let last = points().map(|point| point.x).fold(2.0, f64::max);
            let scale = if last > 25.0 {
                Scale::Log
            } else {
                Scale::Linear
            };
            (
                Axis::new("rank", "Rank", Unit::Count, scale, [1.0, last]),
                rate(
                    "rate",
                    "Identification rate",
                    Scale::Linear,
                    [lowest_y(1.0), 1.0],
                ),
            )
        }
        Plot::OpenSet => (
            fpir(),
            rate(
                "dir",
                "Detection and identification rate",
                Scale::Linear,
                [lowest_y(0.0), 1.0],
            ),
        ),
        Plot::Fnir => {
            let [low, high] = extent(points().map(|point| point.y).filter(|&y| y > 0.0));
            let low = if low > 0.0 { low.min(high / 2.0) } else { 0.01 };
            (
                fpir(),
                rate(
                    "fnir",
                    "False negative identification rate",
                    Scale::Log,
                    [low, (1.2 * high).min(1.0)],
                ),
            )
        }
        Plot::Gallery => (
            Axis::new(
                "size",
                "Gallery size",
                Unit::Count,
                Scale::Log,
                [1.0, points().map(|point| point.x).fold(2.0, f64::max)],
            ),
            rate(
                "error",
                "Error rate",
                Scale::Linear,
                [0.0, (1.05 * highest_y).clamp(0.001, 1.0)],
            ),
        ),
        Plot::Epc => {
            // At the extreme weights every system accepts or rejects nearly all.
            let inner = points().filter(|point| (0.05..=0.95).contains(&point.x));
            let [low, high] = extent(inner.map(|point| point.y));
            let margin = ((high - low) / 10.0).max(high / 50.0).max(1e-5);
            let label = "Weight of FMR in the choice of the threshold";
            (
                Axis::new("weight", label, Unit::Number, Scale::Linear, [0.0, 1.0]),
                rate(
                    "hter",
                    "HTER",
                    Scale::Linear,
                    [(low - margin).max(0.0), high + margin],
                ),
            )
        }
        Plot::Ape => (
            Axis::new(
                "prior_log_odds",
                "Prior log odds",
                Unit::Number,
                Scale::Linear,
                extent(points().map(|point| point.x)),
            ),
            rate(
                "error",
                "Bayes error rate",
                Scale::Linear,
                [0.0, (1.2 * highest_y).clamp(0.001, highest_y.max(0.5))],
            ),
        ),
        Plot::Edc => {
            let shown = points().filter(|point| point.x <= plan.options.benchmarks.discard_limit);
            let [low, high] = extent(shown.map(|point| point.y));
            let margin = ((high - low) / 20.0).max(1e-5);
            (
                rate(
                    "discarded",
                    "Genuine trials discarded",
                    Scale::Linear,
                    [0.0, plan.options.benchmarks.discard_limit],
                ),
                rate(
                    "fnmr",
                    "False non-match rate",
                    Scale::Linear,
                    [(low - margin).max(0.0), high + margin],
                ),
            )
        }
        Plot::Groups => unreachable!("its charts come from the results, and not from curves"),
        Plot::Hist => (
            Axis::new(
                "score",
                "Score",
                Unit::Score,
                Scale::Linear,
                extent(points().map(|point| point.x)),
            ),
            rate(
                "share",
                "Share of the class",
                Scale::Linear,
                [0.0, (1.05 * highest_y).min(1.0)],
            ),
        ),
    }
}
