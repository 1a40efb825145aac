//! The figure of fairness: each group's error rates beside the whole set's, and the FMR between
//! groups.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::publish::plots::Plot;
use crate::metrics::catalogue::{FMR, FNIR, FNMR, FPIR, RANK_AT};
use crate::report::figure::{Axis, Chart, Point, Scale, Series, Shape};
use crate::report::{Entry, Figure, Listing, Metric, MetricKey, Report, ResultRow, Unit};
use crate::support::text::natural_order;
/// The figure for the last set. None if no result has a group with such rates.
pub fn figure(report: &Report) -> Option<Figure> {
    let set = *report.sets().last()?;
    let rows: Vec<_> = report.results.iter().filter(|row| row.set == set).collect();
    let has = |metric: &'static Metric| {
        rows.iter()
            .any(|row| row.group.is_some() && row.get(metric).is_some())
    };
    let rates: Vec<(MetricKey, _)> = if has(&FMR) {
        vec![
            ((&FMR).into(), "False match rate"),
            ((&FNMR).into(), "False non-match rate"),
        ]
    } else if has(&FPIR) {
        vec![
            ((&FPIR).into(), "False positive identification rate"),
            ((&FNIR).into(), "False negative identification rate"),
        ]
    } else {
        let rank = rows
            .iter()
            .flat_map(|row| row.metrics.keys())
            .find(|key| key.metric == &RANK_AT)?;
        vec![(*rank, "Identification rate")]
    };
    let mut datasets: IndexMap<_, Vec<_>> = IndexMap::new();
    for row in rows {
        datasets
            .entry(report.view.dataset_of(&row.system))
            .or_default()
            .push(row);
    }
    let mut charts = Vec::new();
    for (dataset, rows) in datasets {
        let of_rate = |&(key, label): &(MetricKey, &str)| Chart {
            owner: dataset.map(str::to_owned),
            ..chart(&rows, key, label, report)
        };
        charts.extend(rates.iter().map(of_rate));
    }
    let crossed = report
        .listings
        .iter()
        .filter(|listing| listing.code == Listing::CROSS_GROUPS);
    let wholes = report.results.iter().filter(|row| row.group.is_none());
    charts.extend(
        crossed
            .zip(wholes)
            .filter(|(listing, row)| row.set == set && !listing.rows.is_empty())
            .map(|(listing, row)| heat_map(listing, row)),
    );
    for chart in &mut charts {
        (chart.set, chart.names_set) = (set, report.names_its_sets());
    }
    Some(Figure::of_charts(
        Plot::Groups.name(),
        Plot::Groups.title(),
        charts,
    ))
}

fn categories(name: &'static str, label: &str, mut names: Vec<String>) -> Axis {
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    Axis {
        categories: names.clone(),
        ..Axis::new(
            name,
            label,
            Unit::Count,
            Scale::Linear,
            [0.5, names.len() as f64 + 0.5],
        )
    }
}

fn place_on(axis: &Axis, name: &str) -> f64 {
    1.0 + axis
        .categories
        .iter()
        .position(|other| other == name)
        .expect("the axis has every group") as f64
}

/// A point for each group of each system, and a line for each whole set.
fn chart(rows: &[&ResultRow], key: MetricKey, label: &str, report: &Report) -> Chart {
    let column = report
        .settings
        .get("group_by")
        .and_then(|column| column.as_str())
        .unwrap_or("group");
    let x = categories(
        "group",
        column,
        rows.iter().filter_map(|row| row.group.clone()).collect(),
    );
    let styles: IndexSet<_> = report
        .results
        .iter()
        .map(|row| report.view.row_name(&row.system))
        .collect();
    let systems: Vec<_> = rows.chunk_by(|a, b| a.system == b.system).collect();
    let are_bins = x
        .categories
        .iter()
        .any(|name| name.ends_with(" and up") || name.starts_with("under "));
    let mut series = Vec::new();
    for (number, rows) in systems.iter().enumerate() {
        let (system, whole) = (&rows[0].system, rows[0].number(key));
        let style = styles
            .get_index_of(report.view.row_name(system))
            .unwrap_or(0);
        // The systems stand side by side within a group's place, so that their intervals do not
        // overlap.
        let shift = (number as f64 - (systems.len() - 1) as f64 / 2.0)
            * (0.6 / systems.len() as f64).min(0.15);
        let mut own = Series {
            shape: Shape::Estimates {
                are_joined: are_bins,
            },
            ..Series::new(system, style, Vec::new())
        };
        for (group, measured) in rows
            .iter()
            .filter_map(|row| row.group.as_ref().zip(row.get(key)))
        {
            let place = place_on(&x, group) + shift;
            own.points.extend(
                Some(Point::new(place, measured.value.number())).filter(|point| !point.y.is_nan()),
            );
            own.band.extend(
                measured
                    .interval
                    .map(|ends| ends.map(|end| Point::new(place, end))),
            );
        }
        let line = x.range.map(|end| Point::new(end, whole)).into();
        series.extend([
            own,
            Series {
                is_secondary: true,
                remark: Some("whole set".to_owned()),
                ..Series::new(system, style, line)
            },
        ]);
    }
    let highest = series
        .iter()
        .flat_map(|series| series.points.iter().chain(series.band.as_flattened()))
        .map(|point| point.y)
        .fold(0.0, f64::max);
    let y = Axis::new(
        key.metric.name,
        label,
        Unit::Rate,
        Scale::Linear,
        [0.0, (1.05 * highest).clamp(1e-6, 1.0)],
    );
    Chart::new(format!("{} by group", report.view.label(key)), x, y, series)
}

/// The rows of `listing` start with the model's group, the probe's group and their FMR.
fn heat_map(listing: &Listing, result: &ResultRow) -> Chart {
    let cells: Vec<_> = listing
        .rows
        .iter()
        .filter_map(|row| match &row[..] {
            [
                Entry::Text(model),
                Entry::Text(probe),
                Entry::Number(fmr, _),
                ..,
            ] => Some((model, probe, *fmr)),
            _ => None,
        })
        .collect();
    let x = categories(
        "probe_group",
        "Group of the probe",
        cells.iter().map(|cell| cell.1.clone()).collect(),
    );
    let mut y = categories(
        "model_group",
        "Group of the model",
        cells.iter().map(|cell| cell.0.clone()).collect(),
    );
    // A matrix is read from the top down.
    y.categories.reverse();
    let heat = cells
        .iter()
        .map(|&(model, probe, fmr)| [place_on(&x, probe), place_on(&y, model), fmr])
        .collect();
    Chart {
        heat,
        owner: Some(result.system.clone()),
        ..Chart::new("FMR (%)", x, y, Vec::new())
    }
}
