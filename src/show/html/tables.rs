//! The tables of the page.

use maud::{Markup, html};

use super::verdicts::leading_metric;
use crate::report::comparison::{Comparison, Verdict};
use crate::report::result_row::result_name;
use crate::report::{Digits, Report, show_p_value};
use crate::show::grid::{Grid, Kind};
use crate::show::layout::Layout;
use crate::support::text::shift_point;

/// A table that is not folded away scrolls within a box if it has more rows than this.
pub const MOST_ROWS_IN_VIEW: usize = 12;

pub fn table(grid: &Grid) -> Markup {
    let title = grid.title.as_deref().unwrap_or_default();
    if grid.rows.is_empty() {
        return html! { p { (title) } };
    }
    let (spans, is_sortable) = (
        grid.spans(),
        grid.kind != Kind::Metrics && grid.rows.len() > 1,
    );
    html! {
        @if grid.kind == Kind::Finding { p { b { (title) } } } @else if !title.is_empty() { h3 { (title) } }
        div.scroll {
            table {
                thead {
                    @if !spans.is_empty() {
                        tr.spans { @for (over, count) in spans { th colspan=(count) scope="colgroup" { (over) } } }
                    }
                    tr {
                        @for (column, heading) in grid.header.iter().enumerate() {
                            th.number[grid.is_numeric(column)] scope="col" {
                                @if is_sortable { button type="button" { (heading.text) } } @else { (heading.text) }
                            }
                        }
                    }
                }
                tbody {
                    @for row in &grid.rows {
                        tr {
                            @for cell in row {
                                td.number[cell.number.is_some()].best[cell.is_best] data-value=[cell.number] {
                                    (cell.text)
                                    @for detail in cell.interval.iter().chain(&cell.counts) { " " small { (detail) } }
                                }
                            }
                        }
                    }
                }
            }
        }
        @let explanation = explanation(grid);
        @if !explanation.is_empty() { p.caption { (explanation) } }
    }
}

/// What the marks in a table mean, apart from the intervals, which the caption explains.
fn explanation(grid: &Grid) -> String {
    let mut sentences = Vec::new();
    if grid.has_cell(|cell| cell.is_best) {
        sentences.push(
            "Bold marks the best value, whether or not the difference is significant.".to_owned(),
        );
    }
    if grid.has_cell(|cell| cell.counts.is_some()) {
        sentences.push("Round brackets hold the counts behind a rate.".to_owned());
    }
    sentences.join(" ")
}

/// Sorts a long leaderboard, unless the user has ordered the systems.
pub fn best_first(mut grid: Grid, report: &Report) -> Grid {
    let view = &report.view;
    if report.has_many_systems()
        && !view.has_own_order
        && view.sorted_by.is_none()
        && view.places.is_empty()
    {
        let set = report.sets().pop().flatten();
        let wholes: Vec<_> = report
            .results
            .iter()
            .filter(|row| row.set == set && row.group.is_none())
            .collect();
        if let Some(key) = leading_metric(report, &wholes) {
            let badness = |name: &str| {
                wholes
                    .iter()
                    .find(|row| view.short_name(&row.system) == name)
                    .map(|row| row.badness(key))
                    .filter(|badness| !badness.is_nan())
                    .unwrap_or(f64::INFINITY)
            };
            grid.rows
                .sort_by(|a, b| badness(&a[0].text).total_cmp(&badness(&b[0].text)));
        }
    }
    grid
}

/// A table for each result. The verdict stands beside its metric, so that a phone shows both.
pub fn comparisons(report: &Report, layout: Layout) -> Markup {
    let digits = Digits::usual(report.view.digits);
    let is_one_result = |a: &Comparison, b: &Comparison| {
        (&a.system, a.set, &a.group) == (&b.system, b.set, &b.group)
    };
    html! {
        @if !report.comparisons.is_empty() {
            p.caption {
                "Each verdict is a test of significance: it is “better” or “worse” only if the " (shift_point(report.confidence_level(), 2))
                "% confidence interval of the difference leaves out 0. Below each p-value is that after Holm's "
                "correction for all " (report.comparisons.len()) " comparisons."
            }
        }
        @for rows in report.comparisons.chunk_by(is_one_result) {
            @let first = &rows[0];
            h3 {
                (result_name(layout.name(&first.system), report.shown_set(first.set), first.group.as_deref()))
                " against " (layout.name(&first.reference))
            }
            div.scroll {
                table.comparison {
                    thead { tr { th scope="col" { "Metric" } th scope="col" { "Verdict" } th.number scope="col" { "Difference" } th.number scope="col" { "p" } } }
                    tbody {
                        @for found in rows {
                            tr {
                                td { (report.view.label(found.key())) }
                                td.worse[found.verdict == Some(Verdict::Worse)].better[found.verdict == Some(Verdict::Better)] { (found.verdict_text()) }
                                td.number { (found.difference.text(digits)) " " small { (found.difference.interval_text(digits).unwrap_or_default()) } }
                                td.number { (show_p_value(found.p)) " " small { (show_p_value(found.p_holm)) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
