//! Finishing the figures once all results are known: the names, terms and values in legends.

use super::figure::{Chart, MarkKind, Point, Series};
use super::metric::{MetricKey, Unit};
use super::result_row::ResultRow;
use super::value::Digits;
use super::{Report, View};
use crate::report::Measured;

impl Report {
    /// Names the curves, and adds each one's value of `metric` to its legend entry.
    pub(crate) fn finish_figures(&mut self, metric: Option<MetricKey>) {
        let (view, mut figures) = (&self.view, std::mem::take(&mut self.figures));
        let identity =
            |result: &ResultRow| (result.system.clone(), result.set, result.group.clone());
        let results: foldhash::HashMap<_, _> = self
            .results
            .iter()
            .map(|result| (identity(result), result))
            .collect();
        let digits = Digits::brief(view.digits);
        for chart in figures.iter_mut().flat_map(|figure| figure.charts_mut()) {
            for text in [&mut chart.x.label, &mut chart.y.label, &mut chart.title] {
                *text = view.terms().reword(text);
            }
            // If the title names the system, the legend calls its whole set "All", beside the
            // groups.
            let whole = (chart.owner.is_some()
                && chart.series.iter().any(|series| series.group.is_some()))
            .then(|| "All".to_owned());
            let (axes, mut listed) = ([chart.x.name, chart.y.name], foldhash::HashSet::default());
            chart.owner = chart
                .owner
                .as_deref()
                .map(|owner| view.short_name(owner).to_owned());
            for series in &mut chart.series {
                let identity = (series.system.clone(), chart.set, series.group.clone());
                let Some(result) = results.get(&identity).filter(|_| !series.is_reference) else {
                    continue;
                };
                series.system = view.row_name(&result.system).to_owned();
                series.shown_name = Some(
                    series
                        .group
                        .clone()
                        .or(whole.clone())
                        .unwrap_or_else(|| series.system.clone()),
                );
                series.is_repeat = !self.means.is_empty()
                    && !listed.insert((series.shown_name.clone(), series.is_secondary));
                series.table_points = table_points(series, axes, result, view);
                if let Some(measured) = metric
                    .and_then(|key| self.table_row_of(result).get(key))
                    .filter(|_| !series.is_secondary)
                {
                    series.remark = Some(format!(
                        "{} {}",
                        view.label(measured.key),
                        measured.text(digits)
                    ));
                }
                // A marker shows the threshold rounded as in the table.
                let threshold = result
                    .metrics
                    .values()
                    .find(|measured| measured.key.metric.unit == Unit::Score);
                for mark in series
                    .marks
                    .iter_mut()
                    .filter(|mark| mark.kind == MarkKind::Threshold)
                {
                    if let Some(threshold) = threshold {
                        mark.at.threshold = threshold.rounded.unwrap_or(threshold.value.number());
                    }
                }
            }
            number_equal_labels(chart);
        }
        self.figures = figures;
    }
}

fn number_equal_labels(chart: &mut Chart) {
    let mut taken = foldhash::HashSet::default();
    for series in chart.series.iter_mut().filter(|series| !series.is_repeat) {
        let name = series
            .shown_name
            .clone()
            .unwrap_or_else(|| series.name.clone());
        let mut number = 1;
        while !taken.insert(series.label()) {
            number += 1;
            series.shown_name = Some(format!("{name} ({number})"));
        }
    }
}

/// The points of a curve that are also metrics of `result`. The curve runs from the strictest
/// threshold to the most lenient.
fn table_points(
    series: &Series,
    axes: [&str; 2],
    result: &ResultRow,
    view: &View,
) -> Vec<(Point, String)> {
    let point = |measured: &Measured| {
        let (key, mut points) = (measured.key, series.points.iter());
        // Rounding may put a ratio such as 3/1000 just above the decimal that names it.
        let most = key.at.unwrap_or_default() * (1.0 + 1e-12);
        let point = match (key.metric.name, key.at.is_some(), axes) {
            _ if key.is_delta || series.is_secondary => None,
            ("eer", _, ["fmr", "fnmr"]) => series
                .marks
                .iter()
                .find(|mark| mark.kind == MarkKind::Eer)
                .map(|mark| &mark.at),
            ("fmr", true, ["fmr", "fnmr"]) => points.find(|point| point.y <= most),
            ("fmr", true, ["fmr", "tmr"]) => points.find(|point| 1.0 - point.y <= most + 1e-15),
            ("fnmr" | "tar", true, ["fmr", _]) => points.rfind(|point| point.x <= most),
            (name, true, ["fpir" | "false_positives", y]) if name == y => {
                points.rfind(|point| point.x <= most)
            }
            ("rank", true, ["rank", _]) => points.rfind(|point| point.x <= most),
            _ => None,
        };
        Some((
            *point?,
            format!(
                "{}: {}",
                view.label(key),
                measured.text(Digits::usual(view.digits))
            ),
        ))
    };
    result.metrics.values().filter_map(point).collect()
}
