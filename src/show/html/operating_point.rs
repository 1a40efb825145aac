//! The part of the page where the reader picks a target, and sees every result at the threshold
//! that the development set gives for it.

use maud::{Markup, html};

use super::tables::MOST_ROWS_IN_VIEW;
use crate::report::{Digits, Measured, MetricKey, Report, ResultRow, Value};
use crate::show::layout::Layout;
use crate::support::text::{shift_point, with_commas};

pub fn section(report: &Report, layout: Layout) -> Markup {
    let set = report.sets().pop().flatten();
    let points: Vec<_> = report
        .operating_points
        .iter()
        .filter(|(_, row)| row.set == set)
        .collect();
    let mut targets: Vec<_> = points.iter().map(|(target, _)| *target).collect();
    targets.sort_by(|a, b| b.total_cmp(a));
    targets.dedup();
    let rows_at = |target: f64| {
        Vec::from_iter(
            points
                .iter()
                .filter(|(other, _)| *other == target)
                .map(|(_, row)| row),
        )
    };
    // The user's own target is preselected, or else the lowest down to 0.1% that the trials
    // resolve.
    let is_resolved = |target: &f64| {
        rows_at(*target).iter().all(|row| {
            row.group.is_some()
                || row
                    .metrics
                    .values()
                    .all(|measured| measured.unresolved.is_none())
        })
    };
    let own = report
        .settings
        .get("far_value")
        .and_then(|target| target.as_f64());
    let chosen = own
        .or(targets
            .iter()
            .copied()
            .filter(|&target| target >= 1e-3)
            .rfind(is_resolved))
        .or(targets.first().copied());
    let origin = if report.names_its_sets() && report.sets().len() > 1 {
        "The threshold is set on the development set. The errors are those of the evaluation set"
    } else {
        "The threshold is set on the same trials that it is measured on, so new trials may fare \
         worse. The errors are those of the whole set"
    };
    let has_groups = points.iter().any(|(_, row)| row.group.is_some());
    html! {
            @if !targets.is_empty() {
                section #operating-point {
                    h2 { "Choose an operating point" }
                    fieldset {
                        legend { "Allow at most 1 false accept in" }
                        @for (number, &target) in targets.iter().enumerate() {
                            label { input type="radio" name="target" value=(number) checked[Some(target) == chosen]; (one_in(target)) }
                        }
                    }
                    p.caption { (origin) @if has_groups { " and of each group" } ", at that one threshold."
    @if report.settings.get("distance").is_some_and(|is_distance| is_distance == true) { " Distances up to it are accepted." } }
                    @for (number, &target) in targets.iter().enumerate() {
                        @let rows = rows_at(target);
                        div.tall[rows.len() > 2 * MOST_ROWS_IN_VIEW] data-target=(number) hidden[Some(target) != chosen] {
                            div.scroll { (table(&rows, target, report, layout)) }
                        }
                    }
                }
            }
        }
}

fn one_in(rate: f64) -> String {
    let trials = 1.0 / rate;
    if (trials - trials.round()).abs() < 1e-6 * trials {
        with_commas(trials.round() as u64)
    } else {
        format!("{trials:.1} ({}%)", shift_point(rate, 2))
    }
}

/// Each row has the threshold, the false accepts, the false rejects and perhaps the accepted
/// attacks, in that order.
fn table(rows: &[&ResultRow], target: f64, report: &Report, layout: Layout) -> Markup {
    let digits = Digits::usual(report.view.digits);
    let attacks = rows
        .iter()
        .find_map(|row| row.metrics.keys().nth(3).copied());
    // APCER normally means that of the worst attack type, so this label must say otherwise.
    let label = |key: MetricKey| {
        report.view.label(key)
            + if key.metric.name == "apcer" {
                " of all attacks together"
            } else {
                ""
            }
    };
    let rate = |measured: &Measured| {
        html! {
            (measured.text(digits))
            @if let Value::Share(errors, trials) = measured.value { " " small { (with_commas(errors)) " of " (with_commas(trials)) } }
        }
    };
    html! {
        table {
            thead {
                tr {
                    th scope="col" { "System" }
                    th.number scope="col" { "Threshold" }
                    @for (column, words) in [(1, "False accepts"), (2, "False rejects")] {
                                                th.number scope="col" { (words) " " small { (label(rows[0].metrics[column].key)) } }
                    }
                    @if let Some(key) = attacks { th.number scope="col" { "Attacks accepted " small { (label(key)) } } }
                }
            }
            tbody {
                @for row in rows {
                    @let [threshold, accepts, rejects] = [0, 1, 2].map(|column| &row.metrics[column]);
                    tr.group[row.group.is_some()] {
                        td { (row.group.as_deref().unwrap_or(layout.name(&row.system))) }
                        td.number {
                            @if row.group.is_none() {
                                (threshold.text(digits))
                                @if threshold.unresolved.is_some() { " " small.warning { "too few trials to set it" } }
                            }
                        }
                        td.number { (rate(accepts)) @if accepts.unresolved.is_some() { " " small.warning { "too few trials to confirm it" } }
                            @else if row.group.is_none() && accepts.value.number() > target { " " small.warning { "above the target" } } }
                        td.number { (rate(rejects)) }
                        @if let Some(key) = attacks { td.number { @if let Some(accepted) = row.get(key) { (rate(accepted)) } } }
                    }
                }
            }
        }
    }
}
