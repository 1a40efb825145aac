//! The results laid out in rows and columns, which each format for people then spells its own way.

use super::{Better, Entry, Key, Listing, Measured, Outcome, Prominence, Report, Set, Unit};

/// More systems than this no longer fit side by side.
const MOST_COLUMNS: usize = 4;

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
        Self { text: text.into(), ..Self::default() }
    }

    fn number(text: String, number: f64) -> Self {
        Self { text, number: Some(number), ..Self::default() }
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
        let wholes =
            if self.has_many_systems() { vec![self.leaderboard(&self.sets())] } else { self.full_grids() };
        self.followed_by_further_grids(wholes)
    }

    /// For a page with room: leaderboards that can be sorted, and then every usual metric of a few systems.
    pub(super) fn overview_grids(&self) -> Vec<Grid> {
        let of_set = |set: Option<Set>| Grid {
            title: set.map(|set| set.title().to_owned()),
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

    fn has_many_systems(&self) -> bool {
        self.view.is_leaderboard || self.systems().len() > MOST_COLUMNS
    }

    fn followed_by_further_grids(&self, mut grids: Vec<Grid>) -> Vec<Grid> {
        grids.extend(self.further_grids());
        grids.retain(|grid| !grid.rows.is_empty());
        grids
    }

    /// A column for each set of one system, or a grid for each set of several.
    fn full_grids(&self) -> Vec<Grid> {
        let wholes = || self.results.iter().filter(|outcome| outcome.group.is_none());
        if let ([system], [Some(_), _]) = (&self.systems()[..], &self.sets()[..]) {
            let set_name = |outcome: &Outcome| outcome.set.map_or("", Set::title).to_owned();
            return vec![self.side_by_side(system, &wholes().collect::<Vec<_>>(), set_name)];
        }
        let of_set = |set: Option<Set>| {
            let outcomes: Vec<_> = wholes().filter(|outcome| outcome.set == set).collect();
            self.side_by_side(set.map_or("Metric", Set::title), &outcomes, |outcome| outcome.system.clone())
        };
        self.sets().into_iter().map(of_set).collect()
    }

    /// The checks that passed, or those that failed; none if there are no such.
    pub(super) fn check_grid(&self, passed: bool) -> Option<Grid> {
        let checks = self.checks.iter().filter(|check| check.passed == passed);
        let rows: Vec<_> = checks
            .map(|check| [&check.whose(), &check.rule, &check.finding].map(Cell::text).into())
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
            let of_set = self.results.iter().filter(|outcome| outcome.set == set && outcome.group.is_none());
            let by_system: foldhash::HashMap<_, _> =
                of_set.map(|outcome| (&*outcome.system, outcome)).collect();
            let outcomes: Vec<_> = systems.iter().map(|system| by_system.get(system).copied()).collect();
            let prefix =
                set.filter(|_| sets.len() > 1).map_or(String::new(), |set| format!("{} ", set.name()));
            for key in self.shown_keys(&outcomes, Prominence::Headline) {
                // The threshold is dev's on both sets.
                if key.metric.unit != Unit::Score || set == sets[0] {
                    grid.add_column(format!("{prefix}{}", key.label()), cells(&outcomes, key, false));
                }
            }
        }
        grid
    }

    /// The groups of each result, then the listings.
    fn further_grids(&self) -> Vec<Grid> {
        let families =
            self.results.chunk_by(|_, next| next.group.is_some()).filter(|family| family.len() > 1);
        let groups_of = |family: &[Outcome]| {
            let title = format!("Groups of {}", family[0].name());
            let names = family[1..].iter().filter_map(|outcome| outcome.group.as_deref());
            let mut grid = Grid::listing(Some(title), "Group", names);
            let outcomes: Vec<_> = family[1..].iter().map(Some).collect();
            for key in self.shown_keys(&outcomes, Prominence::Headline) {
                if key.metric.unit != Unit::Score {
                    let mut cells = cells(&outcomes, key, true);
                    cells.iter_mut().for_each(|cell| cell.is_best = false);
                    grid.add_column(key.label(), cells);
                }
            }
            grid
        };
        families.map(groups_of).chain(self.listings.iter().map(Grid::of_listing)).collect()
    }

    fn side_by_side(&self, corner: &str, outcomes: &[&Outcome], name: impl Fn(&Outcome) -> String) -> Grid {
        let header =
            std::iter::once(corner.to_owned()).chain(outcomes.iter().map(|outcome| name(outcome))).collect();
        let are_rivals = outcomes.iter().all(|outcome| outcome.set == outcomes[0].set);
        let outcomes: Vec<_> = outcomes.iter().copied().map(Some).collect();
        let row = |key: Key| {
            let mut row = cells(&outcomes, key, true);
            row.iter_mut().for_each(|cell| cell.is_best &= are_rivals);
            row.insert(0, Cell::text(key.label()));
            row
        };
        Grid {
            title: None,
            header,
            rows: self.shown_keys(&outcomes, Prominence::Usual).into_iter().map(row).collect(),
        }
    }

    fn shown_keys(&self, outcomes: &[Option<&Outcome>], least: Prominence) -> Vec<Key> {
        let values = |key: Key| outcomes.iter().flatten().filter_map(move |outcome| outcome.get(key));
        let (asked, failure_keys): (foldhash::HashSet<_>, _) =
            (self.view.asked.iter().collect(), self.failure_keys());
        let is_prominent = |key: &Key| {
            // Differences have a listing of their own.
            asked.contains(key)
                || failure_keys.contains(key)
                || (!key.is_delta && key.metric.prominence >= least)
        };
        let mut keys = self.view.only.clone();
        if keys.is_empty() {
            keys.extend(self.keys().into_iter().filter(is_prominent));
        } else {
            keys.extend(failure_keys.iter().filter(|key| !self.view.only.contains(key)));
        }
        keys.retain(|&key| values(key).next().is_some());
        keys
    }

    /// The metrics of merit that tables show without an interval.
    pub fn shown_without_interval(&self) -> Vec<Key> {
        let wholes: Vec<_> =
            self.results.iter().filter(|outcome| outcome.group.is_none()).map(Some).collect();
        let mut keys = self.shown_keys(
            &wholes,
            if self.has_many_systems() { Prominence::Headline } else { Prominence::Usual },
        );
        keys.retain(|&key| {
            let mut values = wholes.iter().flatten().filter_map(|outcome| outcome.get(key));
            matches!(key.metric.better, Better::Lower | Better::Higher)
                && key.metric.unit != Unit::Count
                && values.any(|measured| measured.interval.is_none())
        });
        keys
    }

    fn systems(&self) -> Vec<&str> {
        let mut systems: Vec<_> = self.results.iter().map(|outcome| &*outcome.system).collect();
        systems.dedup();
        systems
    }

    fn sets(&self) -> Vec<Option<Set>> {
        let sets = [None, Some(Set::Dev), Some(Set::Eval)].into_iter();
        sets.filter(|&set| self.results.iter().any(|outcome| outcome.set == set)).collect()
    }
}

impl Grid {
    fn listing<'a>(title: Option<String>, heading: &str, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            title,
            header: vec![heading.to_owned()],
            rows: names.map(|name| vec![Cell::text(name)]).collect(),
        }
    }

    fn add_column(&mut self, heading: String, cells: Vec<Cell>) {
        self.header.push(heading);
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    fn of_listing(listing: &Listing) -> Self {
        let cell = |entry: &Entry| match *entry {
            Entry::Text(ref text) => Cell::text(text),
            Entry::Count(count) => Cell::number(count.to_string(), count as f64),
            Entry::Number(number, unit) => Cell::number(unit.show(number), number),
        };
        Self {
            title: Some(listing.title.clone()),
            header: listing.columns.iter().map(|&name| name.to_owned()).collect(),
            rows: listing.rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        }
    }
}

/// One metric across results, with the best marked where the results differ.
fn cells(outcomes: &[Option<&Outcome>], key: Key, with_counts: bool) -> Vec<Cell> {
    let cell = |measured: &Measured| {
        let details = [measured.interval_text(), measured.counts_text().filter(|_| with_counts)];
        let detail = details.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Cell { detail, ..Cell::number(measured.text(), measured.value.number()) }
    };
    let absent = || Cell::number(String::new(), f64::NAN);
    let mut cells: Vec<_> = outcomes
        .iter()
        .map(|outcome| outcome.and_then(|outcome| outcome.get(key)).map_or_else(absent, cell))
        .collect();
    let badnesses: Vec<_> =
        outcomes.iter().map(|outcome| outcome.map_or(f64::NAN, |outcome| outcome.badness(key))).collect();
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
