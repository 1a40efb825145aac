//! Laying the results out in grids.

use indexmap::{IndexMap, IndexSet};

use super::grid::{Cell, Grid, Heading, Kind};
use crate::report::checks::Check;
use crate::report::comparison::Comparison;
use crate::report::result_row::result_name;
use crate::report::{
    Better, Digits, Entry, Listing, Measured, MetricKey, Prominence, Report, ResultRow, Set, Unit,
    show_p_value, systems_of,
};
use crate::support::text::with_commas;

/// With more groups than this, the groups become rows and the systems columns.
const MOST_GROUPS_ACROSS: usize = 8;

/// A result, if there is one, for each row of a grid.
type Results<'a> = [Option<&'a ResultRow>];

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    report: &'a Report,
    has_short_names: bool,
    digits: Digits,
}

impl<'a> Layout<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self {
            report,
            has_short_names: false,
            digits: Digits::usual(report.view.digits),
        }
    }

    pub fn with_short_names(self) -> Self {
        Self {
            has_short_names: true,
            ..self
        }
    }

    /// The grids for the screen: a few systems side by side in full, or many in a leaderboard.
    pub fn for_reading(self) -> Vec<Grid> {
        let wholes = if self.report.has_many_systems() {
            vec![self.leaderboard(&self.report.sets(), Prominence::Headline)]
        } else {
            self.full_grids()
        };
        self.followed_by_further_grids(wholes)
    }

    /// The grids for a web page: a leaderboard of the last set, then each system's usual metrics.
    pub fn for_web_page(self) -> Vec<Grid> {
        let (report, mut wholes) = (self.report, Vec::new());
        let shows_more = report.view.only.is_empty();
        let sets = report.sets();
        let last = &sets[sets.len().saturating_sub(1)..];
        let board = self.leaderboard(last, Prominence::Headline);
        wholes.push(Grid {
            title: board.title.clone().or(report
                .names_its_sets()
                .then(|| Set::Eval.title().to_owned())),
            ..board
        });
        let shows_more = shows_more || sets.len() > 1;
        if report.has_many_systems() && shows_more {
            wholes.extend(report.sets().into_iter().map(|set| {
                Grid {
                    title: Some(
                        report
                            .shown_set(set)
                            .map_or("All metrics", Set::title)
                            .to_owned(),
                    ),
                    ..self.systems_by_metrics(&[set], Prominence::Usual)
                }
            }));
        } else if shows_more {
            wholes.extend(self.full_grids());
        }
        self.followed_by_further_grids(wholes)
    }

    /// The grids for a paper: a row per system, however few there are, and fewer digits.
    pub fn for_paper(self) -> Vec<Grid> {
        let layout = Self {
            digits: Digits::brief(self.report.view.digits),
            ..self.with_short_names()
        };
        let mut grids = layout.followed_by_further_grids(vec![
            layout.leaderboard(&self.report.sets(), Prominence::Headline),
        ]);
        grids.retain(|grid| grid.kind != Kind::Finding);
        // A plain verdict adds nothing to the interval and the p-values, and would make the table
        // wider than a page.
        if self
            .report
            .comparisons
            .iter()
            .all(|found| found.is_paired && !found.counts_failures)
        {
            for grid in grids
                .iter_mut()
                .filter(|grid| grid.kind == Kind::Comparison)
            {
                if let Some(column) = grid
                    .header
                    .iter()
                    .position(|heading| heading.text == "Verdict")
                {
                    grid.header.remove(column);
                    grid.rows
                        .iter_mut()
                        .for_each(|row| drop(row.remove(column)));
                }
            }
        }
        grids
            .iter_mut()
            .flat_map(|grid| &mut grid.rows)
            .flatten()
            .for_each(|cell| cell.counts = None);
        grids
    }

    /// The comparisons with a baseline, before and after: a short table, and one of the rest.
    pub fn changes(self) -> [Option<Grid>; 2] {
        let (report, names_sets) = (self.report, self.report.names_its_sets());
        let row = |check: &Check| {
            let (key, before) = check.before?;
            let change = check.value - before;
            let number =
                |number: f64| Cell::number(key.metric.unit.show_with(number, self.digits), number);
            let mut change = number(if check.value == before { 0.0 } else { change });
            if check.value > before {
                change.text.insert(0, '+');
            }
            let whose = result_name(
                self.name(&check.system),
                check.set.filter(|_| names_sets),
                check.group.as_deref(),
            );
            Some(vec![
                Cell::text(whose),
                Cell::text(report.view.label(key)),
                number(before),
                number(check.value),
                change,
                Cell::text(if check.passed { "passed" } else { "FAILED" }),
            ])
        };
        report.changes().map(|checks| {
            (!checks.is_empty()).then(|| Grid {
                title: Some("Against the baseline".to_owned()),
                header: ["Result", "Metric", "Before", "After", "Change", "Check"]
                    .map(Heading::new)
                    .into(),
                rows: checks.into_iter().filter_map(row).collect(),
                kind: Kind::List,
            })
        })
    }

    /// The checks other than baseline comparisons that passed, or that failed; `None` if empty.
    pub fn checks(self, passed: bool) -> Option<Grid> {
        let checks = self
            .report
            .checks
            .iter()
            .filter(|check| check.passed == passed && check.before.is_none());
        let names_sets = self.report.names_its_sets();
        let rows: Vec<_> = checks
            .map(|check| {
                let whose = result_name(
                    self.name(&check.system),
                    check.set.filter(|_| names_sets),
                    check.group.as_deref(),
                );
                [&whose, &check.rule, &check.finding].map(Cell::text).into()
            })
            .collect();
        (!rows.is_empty()).then(|| Grid {
            header: ["Result", "Check", "Finding"].map(Heading::new).into(),
            rows,
            ..Grid::default()
        })
    }

    pub fn name(self, system: &'a str) -> &'a str {
        if self.has_short_names {
            self.report.view.short_name(system)
        } else {
            system
        }
    }

    pub fn systems(self) -> Vec<&'a str> {
        systems_of(self.report.table_rows())
    }

    fn wholes(self) -> impl Iterator<Item = &'a ResultRow> {
        self.report
            .table_rows()
            .iter()
            .filter(|result| result.group.is_none())
    }

    fn followed_by_further_grids(self, mut grids: Vec<Grid>) -> Vec<Grid> {
        grids.extend(self.report.sets().into_iter().map(|set| self.groups(set)));
        grids.extend(
            self.report
                .listings
                .iter()
                .filter(|listing| listing.code != Listing::RUNS)
                .map(|listing| self.listing(listing)),
        );
        grids.retain(|grid| {
            (!grid.rows.is_empty() || grid.kind == Kind::Finding) && grid.header.len() > 1
        });
        grids
    }

    /// A column for each set of one system, or a grid for each set of several.
    fn full_grids(self) -> Vec<Grid> {
        let report = self.report;
        if let ([system], [Some(_), _]) = (&self.systems()[..], &report.sets()[..]) {
            let set_name = |result: &ResultRow| result.set.map_or("", Set::title);
            return vec![self.side_by_side(self.name(system), self.wholes().collect(), set_name)];
        }
        let of_set = |set: Option<Set>| {
            let results = self.wholes().filter(|result| result.set == set).collect();
            let corner = report.shown_set(set).map_or("Metric", Set::title);
            self.side_by_side(corner, results, |result| self.name(&result.system))
        };
        report.sets().into_iter().map(of_set).collect()
    }

    fn side_by_side(
        self,
        corner: &'a str,
        results: Vec<&'a ResultRow>,
        name: impl Fn(&'a ResultRow) -> &'a str,
    ) -> Grid {
        let names = results.iter().map(|result| name(result));
        let header = std::iter::once(corner)
            .chain(names)
            .map(Heading::new)
            .collect();
        let are_rivals = results.iter().all(|result| result.set == results[0].set);
        let results: Vec<_> = results.into_iter().map(Some).collect();
        let row = |key: MetricKey| {
            let mut row = self.cells(&results, key);
            row.iter_mut().for_each(|cell| cell.is_best &= are_rivals);
            row.insert(0, Cell::text(self.report.view.label(key)));
            row
        };
        Grid {
            title: None,
            header,
            rows: self
                .report
                .shown_keys(&results, Prominence::Usual)
                .into_iter()
                .map(row)
                .collect(),
            kind: Kind::Metrics,
        }
    }

    fn leaderboard(self, sets: &[Option<Set>], least: Prominence) -> Grid {
        let view = &self.report.view;
        if view.places.is_empty() {
            return self.systems_by_metrics(sets, least);
        }
        // If an experiment has two sets, the evaluation set comes later and replaces the other.
        let placed = self.wholes().map(|result| {
            let place = &view.places[&result.system];
            ((place.system.as_str(), place.dataset.as_str()), result)
        });
        let mut grid = Grid {
            kind: Kind::Systems,
            ..self.crossed("System", placed.collect(), |cell| cell.counts = None)
        };
        if self.report.names_its_sets() {
            grid.title = Some(
                [Set::Eval.title().to_owned()]
                    .into_iter()
                    .chain(grid.title)
                    .collect::<Vec<_>>()
                    .join(": "),
            );
        }
        grid
    }

    fn systems_by_metrics(self, sets: &[Option<Set>], least: Prominence) -> Grid {
        let systems = self.systems();
        let mut grid = Grid {
            kind: Kind::Systems,
            ..Grid::listing("System", systems.iter().map(|system| self.name(system)))
        };
        for &set in sets {
            let of_set = self.wholes().filter(|result| result.set == set);
            let by_system: foldhash::HashMap<_, _> =
                of_set.map(|result| (&*result.system, result)).collect();
            let results: Vec<_> = systems
                .iter()
                .map(|system| by_system.get(system).copied())
                .collect();
            let over = set.filter(|_| sets.len() > 1).map_or("", Set::name);
            for key in self.report.shown_keys(&results, least) {
                // Both sets use the development set's threshold, so it is shown once.
                if key.metric.unit != Unit::Score || set == sets[0] {
                    let (heading, mut cells) = self.column(over, &results, key);
                    if least == Prominence::Headline {
                        cells.iter_mut().for_each(|cell| cell.counts = None);
                    }
                    grid.add_column(heading, cells);
                }
            }
        }
        grid
    }

    /// One table for the groups of every system on a set.
    fn groups(self, set: Option<Set>) -> Grid {
        let of_set = self
            .report
            .table_rows()
            .iter()
            .filter(|result| result.set == set);
        let placed = of_set.filter_map(|result| {
            Some((
                (self.name(&result.system), result.group.as_deref()?),
                result,
            ))
        });
        let placed: IndexMap<_, _> = placed.collect();
        let marked: IndexSet<_> = placed
            .iter()
            .filter(|(_, result)| result.borrows_a_class)
            .map(|((_, group), _)| *group)
            .collect();
        let systems: IndexSet<_> = placed.keys().map(|(system, _)| *system).collect();
        let groups: IndexSet<_> = placed.keys().map(|(_, group)| *group).collect();
        let mut grid = if systems.len() == 1 || groups.len() > MOST_GROUPS_ACROSS.max(systems.len())
        {
            // Groups do not compete, so none is marked as the best.
            let turned = placed
                .into_iter()
                .map(|((system, group), result)| ((group, system), result));
            self.crossed("Group", turned.collect(), |cell| {
                cell.is_best = false;
                cell.counts.take_if(|_| systems.len() > 1);
            })
        } else {
            self.crossed("System", placed, |cell| cell.counts = None)
        };
        let names: Vec<_> = if grid.header[0].text == "Group" {
            grid.rows.iter_mut().map(|row| &mut row[0].text).collect()
        } else {
            grid.header[1..]
                .iter_mut()
                .map(|heading| {
                    if heading.over.is_empty() {
                        &mut heading.text
                    } else {
                        &mut heading.over
                    }
                })
                .collect()
        };
        names
            .into_iter()
            .filter(|name| marked.contains(name.as_str()))
            .for_each(|name| name.push('*'));
        grid.kind = Kind::Groups;
        let mut title = "Groups".to_owned();
        if systems.len() == 1 {
            title += &format!(" of {}", systems[0]);
            grid.header
                .iter_mut()
                .for_each(|heading| heading.over.clear());
        }
        title = result_name(&title, self.report.shown_set(set), None);
        grid.title = Some(
            [title]
                .into_iter()
                .chain(grid.title)
                .collect::<Vec<_>>()
                .join(": "),
        );
        grid
    }

    /// A cross table of results, which are keyed by row and column name. Each column name spans its
    /// metrics. If all columns show the same single metric, that becomes the title.
    fn crossed(
        self,
        corner: &str,
        placed: IndexMap<(&str, &str), &'a ResultRow>,
        adjust: impl Fn(&mut Cell),
    ) -> Grid {
        let rows: IndexSet<_> = placed.keys().map(|(row, _)| *row).collect();
        let mut columns: IndexSet<_> = placed.keys().map(|(_, column)| *column).collect();
        // If every row has every column, the columns keep their order: easy, medium, hard.
        if corner == "System" && placed.len() < rows.len() * columns.len() {
            columns.sort_by(|a, b| alphanumeric_sort::compare_str(a, b));
        }
        let mut grid = Grid::listing(corner, rows.iter().copied());
        for &column in &columns {
            let results: Vec<_> = rows
                .iter()
                .map(|&row| placed.get(&(row, column)).copied())
                .collect();
            for key in self.report.shown_keys(&results, Prominence::Headline) {
                if key.metric.unit != Unit::Score
                    || corner == "System" && self.report.view.only.contains(&key)
                {
                    let (heading, mut cells) = self.column(column, &results, key);
                    cells.iter_mut().for_each(&adjust);
                    grid.add_column(heading, cells);
                }
            }
        }
        if let [_, first, _, ..] = &grid.header[..]
            && grid.header[1..]
                .iter()
                .all(|heading| heading.text == first.text)
        {
            grid.title = Some(first.text.clone());
            grid.header[1..]
                .iter_mut()
                .for_each(|heading| *heading = Heading::new(&heading.over));
        }
        grid
    }

    /// A column of rates has the percent sign in its heading.
    fn column(self, over: &str, results: &Results, key: MetricKey) -> (Heading, Vec<Cell>) {
        let (mut text, mut cells) = (self.report.view.label(key), self.cells(results, key));
        if key.metric.unit == Unit::Rate {
            text += " (%)";
            for cell in &mut cells {
                [Some(&mut cell.text), cell.interval.as_mut()]
                    .into_iter()
                    .flatten()
                    .for_each(|text| text.retain(|c| c != '%'));
            }
        }
        let over = over.to_owned();
        (Heading { over, text }, cells)
    }

    /// One metric across results, with the best marked where the results differ.
    fn cells(self, results: &Results, key: MetricKey) -> Vec<Cell> {
        let cell = |measured: &Measured| Cell {
            interval: measured.interval_text(self.digits),
            counts: measured.counts_text(),
            ..Cell::number(measured.text(self.digits), measured.value.number())
        };
        let absent = || Cell::number(String::new(), f64::NAN);
        let mut cells: Vec<_> = results
            .iter()
            .map(|result| {
                result
                    .and_then(|result| result.get(key))
                    .map_or_else(absent, cell)
            })
            .collect();
        let badnesses: Vec<_> = results
            .iter()
            .map(|result| result.map_or(f64::NAN, |result| result.badness(key)))
            .collect();
        let least = badnesses.iter().copied().fold(f64::NAN, f64::min);
        for (cell, result) in cells.iter_mut().zip(results) {
            let is_this = |found: &Comparison| {
                result.is_some_and(|row| {
                    (found.key(), found.set, &found.system, &found.group)
                        == (key.undelta(), row.set, &row.system, &row.group)
                })
            };
            cell.is_significant = self
                .report
                .comparisons
                .iter()
                .any(|found| found.is_significant && is_this(found));
        }
        // If any interval is unbounded, no value can be called the best.
        let is_unbounded = |measured: &Measured| {
            measured
                .interval
                .iter()
                .flatten()
                .any(|end| end.is_infinite())
        };
        let has_unbounded = results
            .iter()
            .flatten()
            .filter_map(|result| result.get(key))
            .any(is_unbounded);
        if !has_unbounded
            && !key.is_delta
            && matches!(key.metric.better, Better::Lower | Better::Higher)
            && badnesses.iter().any(|&badness| badness != least)
        {
            for (cell, badness) in cells.iter_mut().zip(badnesses) {
                cell.is_best = badness == least;
            }
        }
        cells
    }

    fn listing(self, listing: &'a Listing) -> Grid {
        let is_comparison = listing.code == Listing::COMPARISON;
        let cell = |entry: &'a Entry| match *entry {
            Entry::Text(ref text) if is_comparison => Cell::text(self.with_short_name(text, "")),
            Entry::Text(ref text) => Cell::text(text),
            Entry::Absent => Cell::text(""),
            Entry::PValue(p) => Cell::number(show_p_value(p), p),
            Entry::Share(part, whole) => Cell::number(
                format!("{} of {}", with_commas(part), with_commas(whole)),
                part as f64,
            ),
            Entry::Count(count) => Cell::number(count.to_string(), count as f64),
            Entry::Number(number, unit) => {
                Cell::number(unit.show_with(number, self.digits), number)
            }
        };
        let grid = Grid {
            title: Some(self.with_short_name(&listing.title, "Difference from ")),
            header: listing.columns.iter().map(Heading::new).collect(),
            rows: listing
                .rows
                .iter()
                .take(if listing.about.is_some() {
                    Listing::ROWS_OF_FINDING
                } else {
                    usize::MAX
                })
                .map(|row| row.iter().map(cell).collect())
                .collect(),
            kind: if is_comparison {
                Kind::Comparison
            } else if listing.about.is_some() {
                Kind::Finding
            } else {
                Kind::List
            },
        };
        if listing.code == Listing::CROSS_GROUPS {
            grid.into_square("Model \\ probe")
        } else {
            grid
        }
    }

    /// Shortens the system's name in `text`. The name follows `start`, and may be followed by a set
    /// and a group in brackets.
    fn with_short_name(self, text: &'a str, start: &str) -> String {
        let Some(rest) = text.strip_prefix(start) else {
            return text.to_owned();
        };
        let mut ends = rest.rmatch_indices(" (").map(|(end, _)| end);
        let is_system = |end: &usize| self.report.view.short_names.contains_key(&rest[..*end]);
        let end = Some(rest.len())
            .filter(is_system)
            .or_else(|| ends.find(is_system))
            .unwrap_or(0);
        format!("{start}{}{}", self.name(&rest[..end]), &rest[end..])
    }
}
