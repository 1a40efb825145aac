//! The results laid out in rows and columns, which each format for people then spells its own way.

use crate::report::result_row::result_name;
use crate::report::{
    Better, Entry, Listing, Measured, MetricKey, Prominence, Report, ResultRow, Set, Unit,
};

pub struct Grid {
    pub title: Option<String>,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Default)]
pub struct Cell {
    pub text: String,
    /// An interval, and the counts behind a rate.
    pub detail: String,
    /// Absent from text, which is aligned to the left.
    pub number: Option<f64>,
    pub is_best: bool,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    fn number(text: String, number: f64) -> Self {
        Self {
            text,
            number: Some(number),
            ..Self::default()
        }
    }
}

impl Grid {
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].number.is_some())
    }
}

impl Report {
    /// The layout for reading: a few systems side by side in full, or many in a leaderboard.
    pub(super) fn grids(&self) -> Vec<Grid> {
        let wholes = if self.has_many_systems() {
            vec![self.leaderboard(&self.sets())]
        } else {
            self.full_grids()
        };
        self.followed_by_further_grids(wholes)
    }

    /// For a page with room: leaderboards that can be sorted, and then every usual metric of a few
    /// systems.
    pub(super) fn overview_grids(&self) -> Vec<Grid> {
        let of_set = |set: Option<Set>| Grid {
            title: self.shown_set(set).map(|set| set.title().to_owned()),
            ..self.leaderboard(&[set])
        };
        let mut wholes = Vec::new();
        if self.has_many_systems() || self.systems().len() > 1 {
            wholes.extend(self.sets().into_iter().map(of_set));
        }
        if !self.has_many_systems() && (wholes.is_empty() || self.view.only.is_empty()) {
            wholes.extend(self.full_grids());
        }
        self.followed_by_further_grids(wholes)
    }

    /// For a paper: a row per system, however few there are.
    pub(super) fn paper_grids(&self) -> Vec<Grid> {
        self.followed_by_further_grids(vec![self.leaderboard(&self.sets())])
    }

    fn followed_by_further_grids(&self, mut grids: Vec<Grid>) -> Vec<Grid> {
        grids.extend(self.further_grids());
        grids.retain(|grid| !grid.rows.is_empty());
        grids
    }

    /// A column for each set of one system, or a grid for each set of several.
    fn full_grids(&self) -> Vec<Grid> {
        let wholes = || self.results.iter().filter(|result| result.group.is_none());
        if let ([system], [Some(_), _]) = (&self.systems()[..], &self.sets()[..]) {
            let set_name = |result: &ResultRow| result.set.map_or("", Set::title).to_owned();
            return vec![self.side_by_side(system, &wholes().collect::<Vec<_>>(), set_name)];
        }
        let of_set = |set: Option<Set>| {
            let results: Vec<_> = wholes().filter(|result| result.set == set).collect();
            self.side_by_side(
                self.shown_set(set).map_or("Metric", Set::title),
                &results,
                |result| result.system.clone(),
            )
        };
        self.sets().into_iter().map(of_set).collect()
    }

    /// The checks that passed, or those that failed; none if there are no such.
    pub(super) fn check_grid(&self, passed: bool) -> Option<Grid> {
        let checks = self.checks.iter().filter(|check| check.passed == passed);
        let rows: Vec<_> = checks
            .map(|check| {
                let whose = result_name(
                    &check.system,
                    self.shown_set(check.set),
                    check.group.as_deref(),
                );
                [&whose, &check.rule, &check.finding].map(Cell::text).into()
            })
            .collect();
        (!rows.is_empty()).then(|| Grid {
            title: None,
            header: ["Result", "Check", "Finding"].map(String::from).into(),
            rows,
        })
    }

    /// A row per system, with its headline metrics on `sets`.
    fn leaderboard(&self, sets: &[Option<Set>]) -> Grid {
        let systems = self.systems();
        let mut grid = Grid::listing(None, "System", systems.iter().copied());
        for &set in sets {
            let of_set = self
                .results
                .iter()
                .filter(|result| result.set == set && result.group.is_none());
            let by_system: foldhash::HashMap<_, _> =
                of_set.map(|result| (&*result.system, result)).collect();
            let results: Vec<_> = systems
                .iter()
                .map(|system| by_system.get(system).copied())
                .collect();
            let prefix = match set {
                Some(set) if sets.len() > 1 => format!("{} ", set.name()),
                _ => String::new(),
            };
            for key in self.shown_keys(&results, Prominence::Headline) {
                // The threshold is dev's on both sets.
                if key.metric.unit != Unit::Score || set == sets[0] {
                    grid.add_column(
                        format!("{prefix}{}", key.label()),
                        cells(&results, key, false),
                    );
                }
            }
        }
        grid
    }

    /// The groups of each result, then the listings.
    fn further_grids(&self) -> Vec<Grid> {
        let families = self
            .results
            .chunk_by(|_, next| next.group.is_some())
            .filter(|family| family.len() > 1);
        let groups_of = |family: &[ResultRow]| {
            let title = format!("Groups of {}", self.shown_name(&family[0]));
            let names = family[1..]
                .iter()
                .filter_map(|result| result.group.as_deref());
            let mut grid = Grid::listing(Some(title), "Group", names);
            let results: Vec<_> = family[1..].iter().map(Some).collect();
            for key in self.shown_keys(&results, Prominence::Headline) {
                if key.metric.unit != Unit::Score {
                    let mut cells = cells(&results, key, true);
                    cells.iter_mut().for_each(|cell| cell.is_best = false);
                    grid.add_column(key.label(), cells);
                }
            }
            grid
        };
        families
            .map(groups_of)
            .chain(self.listings.iter().map(Grid::of_listing))
            .collect()
    }

    fn side_by_side(
        &self,
        corner: &str,
        results: &[&ResultRow],
        name: impl Fn(&ResultRow) -> String,
    ) -> Grid {
        let header = std::iter::once(corner.to_owned())
            .chain(results.iter().map(|result| name(result)))
            .collect();
        let are_rivals = results.iter().all(|result| result.set == results[0].set);
        let results: Vec<_> = results.iter().copied().map(Some).collect();
        let row = |key: MetricKey| {
            let mut row = cells(&results, key, true);
            row.iter_mut().for_each(|cell| cell.is_best &= are_rivals);
            row.insert(0, Cell::text(key.label()));
            row
        };
        Grid {
            title: None,
            header,
            rows: self
                .shown_keys(&results, Prominence::Usual)
                .into_iter()
                .map(row)
                .collect(),
        }
    }
}

impl Grid {
    fn listing<'a>(
        title: Option<String>,
        heading: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self {
            title,
            header: vec![heading.to_owned()],
            rows: names.map(|name| vec![Cell::text(name)]).collect(),
        }
    }

    fn add_column(&mut self, heading: String, cells: Vec<Cell>) {
        self.header.push(heading);
        self.rows
            .iter_mut()
            .zip(cells)
            .for_each(|(row, cell)| row.push(cell));
    }

    fn of_listing(listing: &Listing) -> Self {
        let cell = |entry: &Entry| match *entry {
            Entry::Text(ref text) => Cell::text(text),
            Entry::Count(count) => Cell::number(count.to_string(), count as f64),
            Entry::Number(number, unit) => Cell::number(unit.show(number), number),
        };
        Self {
            title: Some(listing.title.clone()),
            header: listing
                .columns
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
            rows: listing
                .rows
                .iter()
                .map(|row| row.iter().map(cell).collect())
                .collect(),
        }
    }
}

/// One metric across results, with the best marked where the results differ.
fn cells(results: &[Option<&ResultRow>], key: MetricKey, with_counts: bool) -> Vec<Cell> {
    let cell = |measured: &Measured| {
        let counts = if with_counts {
            measured.counts_text()
        } else {
            None
        };
        let details = [measured.interval_text(), counts];
        let detail = details.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Cell {
            detail,
            ..Cell::number(measured.text(), measured.value.number())
        }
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
    if matches!(key.metric.better, Better::Lower | Better::Higher)
        && badnesses.iter().any(|&badness| badness != least)
    {
        for (cell, badness) in cells.iter_mut().zip(badnesses) {
            cell.is_best = badness == least;
        }
    }
    cells
}
