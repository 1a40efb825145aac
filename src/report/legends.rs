//! The last touches to figures, once all results are known: names, words and values in legends.

use super::Report;
use super::figure::{Chart, MarkKind};
use super::metric::{MetricKey, Unit};
use super::result_row::ResultRow;
use super::value::Digits;

impl Report {
    /// Each curve's entry gains its value of `metric`.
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
            for axis in [&mut chart.x, &mut chart.y] {
                axis.label = view.terms.reword(&axis.label);
            }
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
                        .unwrap_or_else(|| series.system.clone()),
                );
                if let Some(measured) = metric
                    .and_then(|key| result.get(key))
                    .filter(|_| !series.is_secondary)
                {
                    series.remark = Some(format!(
                        "{} {}",
                        view.label(measured.key),
                        measured.text(digits)
                    ));
                }
                // A marker tells the threshold as the table does.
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
    for series in &mut chart.series {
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
