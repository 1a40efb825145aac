//! What was found about one system.

use crate::analysis::publish::plots::{Curve, Plot};
use crate::metrics::direction::Direction;
use crate::report::figure::Series;
use crate::report::{Listing, Note, ResultRow, Set};
use crate::trials::table::TrialTable;

/// All that was found about one system.
#[derive(Default)]
pub struct Findings {
    pub results: Vec<ResultRow>,
    pub notes: Vec<Note>,
    pub listings: Vec<Listing>,
    pub curves: Vec<Curve>,
    /// For each set, if the systems are to be joined.
    pub kept: Vec<KeptTrials>,
}

pub struct KeptTrials {
    pub set: Option<Set>,
    /// Higher scores mean more alike, here and in `threshold`.
    pub table: TrialTable,
    pub threshold: f64,
    /// That of the user's own scores.
    pub direction: Direction,
}

impl Findings {
    pub fn append(&mut self, mut later: Self) {
        self.results.append(&mut later.results);
        self.notes.append(&mut later.notes);
        self.listings.append(&mut later.listings);
        self.curves.append(&mut later.curves);
        self.kept.append(&mut later.kept);
    }

    /// Adds the part that the result `row` has in a plot.
    pub fn draw(&mut self, plot: Plot, row: &ResultRow, series: Vec<Series>) {
        self.curves.push(Curve {
            plot,
            system: row.system.clone(),
            set: row.set,
            group: row.group.clone(),
            series,
        });
    }
}
