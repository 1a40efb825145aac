//! Laying the systems' curves out as figures.

use super::measure::curves::priors;
use super::measure::plots::{Curve, Plot};
use crate::report::figure::{Axis, Chart, MarkKind, Point, Scale, Series, extent};
use crate::report::{Figure, Set, Unit};

/// The titles say which set they show if `names_sets`.
pub fn assemble(mut curves: Vec<Curve>, names_sets: bool) -> Vec<Figure> {
    name_and_style(&mut curves);
    let figure = |plot: Plot| {
        let ours: Vec<_> = curves.extract_if(.., |curve| curve.plot == plot).collect();
        let mut charts: Vec<_> = if plot == Plot::Hist {
            ours.into_iter().map(histogram).collect()
        } else {
            charts_by_set(plot, ours)
        };
        for chart in &mut charts {
            if let (Some(set), true) = (chart.set, names_sets) {
                chart.title += &format!(", {}", set.title().to_lowercase());
            }
        }
        (!charts.is_empty()).then(|| Figure::of_charts(plot.name(), plot.title(), charts))
    };
    Plot::ALL.into_iter().filter_map(figure).collect()
}

/// A system, or a group of one, looks the same in every figure.
fn name_and_style(curves: &mut [Curve]) {
    let has_one_system = curves.iter().all(|curve| curve.system == curves[0].system);
    let mut styles = foldhash::HashMap::default();
    for curve in curves.iter_mut().filter(|curve| curve.plot != Plot::Hist) {
        let name = match &curve.group {
            Some(group) if has_one_system => group.clone(),
            Some(group) => format!("{}: {group}", curve.system),
            None => curve.system.clone(),
        };
        let next = styles.len();
        let style = *styles
            .entry((curve.system.clone(), curve.group.clone()))
            .or_insert(next);
        for (variant, series) in curve.series.iter_mut().enumerate() {
            (series.name, series.style, series.is_secondary) = (name.clone(), style, variant > 0);
        }
    }
}

/// The sets share their ranges, so that they can be compared by eye.
fn charts_by_set(plot: Plot, mut curves: Vec<Curve>) -> Vec<Chart> {
    for series in curves.iter_mut().flat_map(|curve| &mut curve.series) {
        match plot {
            Plot::Roc => turn_into_roc(series),
            Plot::Det if !series.points.iter().any(is_on_det) => {
                let has_no_errors = series
                    .points
                    .iter()
                    .any(|point| point.x == 0.0 && point.y == 0.0);
                series.remark = has_no_errors.then(|| "no errors".to_owned());
            }
            _ => {}
        }
    }
    let (x, y) = axes(
        plot,
        &curves
            .iter()
            .flat_map(|curve| &curve.series)
            .collect::<Vec<_>>(),
    );
    let chart = |set: Option<Set>| {
        let mut series: Vec<_> = curves
            .extract_if(.., |curve| curve.set == set)
            .flat_map(|curve| curve.series)
            .collect();
        if series.is_empty() {
            return None;
        }
        let mut guides = Vec::new();
        match plot {
            Plot::Det => guides.push([Point::new(0.0, 0.0), Point::new(1.0, 1.0)]),
            Plot::Ape => {
                let guessing = priors()
                    .map(|(log_odds, cost)| Point::new(log_odds, cost.of_guessing()))
                    .collect();
                series.push(Series::reference("Prior alone", guessing));
            }
            _ => {}
        }
        Some(Chart {
            set,
            guides,
            ..Chart::new(plot.title(), x.clone(), y.clone(), series)
        })
    };
    [None, Some(Set::Dev), Some(Set::Eval)]
        .into_iter()
        .filter_map(chart)
        .collect()
}

fn turn_into_roc(series: &mut Series) {
    series.marks.retain(|mark| mark.kind == MarkKind::Threshold);
    let marks = series.marks.iter_mut().map(|mark| &mut mark.at);
    series
        .points
        .iter_mut()
        .chain(marks)
        .chain(series.band.iter_mut().flatten())
        .for_each(|point| point.y = 1.0 - point.y);
}

fn is_on_det(point: &Point) -> bool {
    [point.x, point.y]
        .iter()
        .all(|&rate| 0.0 < rate && rate < 1.0)
}

fn axes(plot: Plot, series: &[&Series]) -> (Axis, Axis) {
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
            (
                rate(
                    "fmr",
                    "False match rate",
                    Scale::Probit,
                    [low(|point| point.x), high],
                ),
                rate(
                    "fnmr",
                    "False non-match rate",
                    Scale::Probit,
                    [low(|point| point.y), high],
                ),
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
            rate(
                "fpir",
                "False positive identification rate",
                Scale::Log,
                [least_x, 1.0],
            ),
            rate(
                "dir",
                "Detection and identification rate",
                Scale::Linear,
                [lowest_y(0.0), 1.0],
            ),
        ),
        Plot::Epc => (
            Axis::new(
                "weight",
                "Weight of FMR in the choice of the threshold",
                Unit::Number,
                Scale::Linear,
                [0.0, 1.0],
            ),
            rate("hter", "HTER", Scale::Linear, [0.0, highest_y.max(0.001)]),
        ),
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

/// Systems have scales of their own, so each gets its own chart. The last series is the threshold.
fn histogram(mut curve: Curve) -> Chart {
    let threshold = curve
        .series
        .pop()
        .and_then(|series| series.points.first().copied());
    let (mut x, y) = axes(Plot::Hist, &curve.series.iter().collect::<Vec<_>>());
    if let Some(Point { x: threshold, .. }) = threshold.filter(|point| point.x.is_finite()) {
        x.range = extent(x.range.into_iter().chain([threshold]));
        curve.series.push(Series::reference(
            "Threshold",
            vec![Point::new(threshold, 0.0), Point::new(threshold, 1.0)],
        ));
    }
    Chart {
        set: curve.set,
        ..Chart::new(curve.system, x, y, curve.series)
    }
}
