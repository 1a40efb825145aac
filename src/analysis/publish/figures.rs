//! Laying the systems' curves out as figures.

use indexmap::IndexMap;

use crate::analysis::plan::Plan;
use crate::analysis::publish::axes::{axes, is_on_det};
use crate::analysis::publish::plots::{Curve, Plot};
use crate::metrics::curves::priors;
use crate::report::figure::{Chart, MarkKind, Point, Series, extent};
use crate::report::{Figure, Report};

const MOST_BANDS: usize = 6;

pub fn assemble(mut curves: Vec<Curve>, plan: &Plan, report: &Report) -> Vec<Figure> {
    name_and_style(&mut curves, report);
    let figure = |plot: Plot| {
        let ours: Vec<_> = curves.extract_if(.., |curve| curve.plot == plot).collect();
        if ours.is_empty() {
            return None;
        }
        let mut charts: Vec<_> = if plot == Plot::Hist {
            ours.into_iter()
                .map(|curve| histogram(curve, plan))
                .collect()
        } else {
            panels(plot, ours, plan, report)
        };
        charts
            .iter_mut()
            .for_each(|chart| chart.names_set = report.names_its_sets());
        Some(Figure::of_charts(plot.name(), plot.title(), charts))
    };
    Plot::ALL.into_iter().filter_map(figure).collect()
}

/// A system looks the same in every figure and on every data set, and a group in every panel.
fn name_and_style(curves: &mut [Curve], report: &Report) {
    let has_one_system = curves.iter().all(|curve| curve.system == curves[0].system);
    let (mut systems, mut groups) = (indexmap::IndexSet::new(), indexmap::IndexSet::new());
    for curve in curves.iter_mut().filter(|curve| curve.plot != Plot::Hist) {
        let name = match &curve.group {
            Some(group) if has_one_system => group.clone(),
            Some(group) => format!("{}: {group}", curve.system),
            None => curve.system.clone(),
        };
        let style = match &curve.group {
            Some(group) => 1 + groups.insert_full(group.clone()).0,
            None => {
                systems
                    .insert_full(report.view.row_name(&curve.system).to_owned())
                    .0
            }
        };
        for (variant, series) in curve.series.iter_mut().enumerate() {
            (series.name, series.style, series.is_secondary) = (name.clone(), style, variant > 0);
            (series.system, series.group) = (curve.system.clone(), curve.group.clone());
        }
    }
}

/// A panel for each set; and for each system if there are groups, or else for each data set. They
/// share their ranges, so that they can be compared by eye.
fn panels(plot: Plot, mut curves: Vec<Curve>, plan: &Plan, report: &Report) -> Vec<Chart> {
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
        plan,
    );

    let has_groups = curves.iter().any(|curve| curve.group.is_some());
    let has_one_system = curves.iter().all(|curve| curve.system == curves[0].system);
    let mut panels: IndexMap<_, Vec<Series>> = IndexMap::new();
    for mut curve in curves {
        let mut owner = report.view.dataset_of(&curve.system).map(str::to_owned);
        if has_groups && !has_one_system {
            owner = Some(curve.system);
            if curve.group.is_none() {
                curve.series.iter_mut().for_each(|series| series.style = 0);
            }
        }
        panels
            .entry((owner, curve.set))
            .or_default()
            .append(&mut curve.series);
    }
    let chart = |((owner, set), mut series): (_, Vec<Series>)| {
        // Many bands hide each other and the curves.
        if series
            .iter()
            .filter(|series| series.group.is_some())
            .count()
            > 2
        {
            series
                .iter_mut()
                .filter(|series| series.group.is_some())
                .for_each(|series| series.band.clear());
        }
        if series
            .iter()
            .filter(|series| !series.band.is_empty())
            .count()
            > MOST_BANDS
        {
            series.iter_mut().for_each(|series| series.band.clear());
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
        Chart {
            owner,
            set,
            guides,
            ..Chart::new(plot.title(), x.clone(), y.clone(), series)
        }
    };
    panels.into_iter().map(chart).collect()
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

/// Systems have scales of their own, so each gets its own chart. The last series is the threshold.
fn histogram(mut curve: Curve, plan: &Plan) -> Chart {
    let threshold = curve
        .series
        .pop()
        .and_then(|series| series.points.first().copied());
    let (mut x, y) = axes(Plot::Hist, &curve.series.iter().collect::<Vec<_>>(), plan);
    if let Some(Point { x: threshold, .. }) = threshold.filter(|point| point.x.is_finite()) {
        x.range = extent(x.range.into_iter().chain([threshold]));
        curve.series.push(Series::reference(
            "Threshold",
            vec![Point::new(threshold, 0.0), Point::new(threshold, 1.0)],
        ));
    }
    Chart {
        owner: Some(curve.system),
        set: curve.set,
        ..Chart::new("", x, y, curve.series)
    }
}
