//! What was found about one system.

use super::explain::Conditions;
use crate::analysis::publish::plots::{Curve, Plot};
use crate::metrics::direction::Direction;
use crate::metrics::fitting::calibration::Calibration;
use crate::report::figure::Series;
use crate::report::{Listing, Note, ResultRow, Set};
use crate::trials::batch::Field;
use crate::trials::table::TrialTable;

/// All that was found about one system.
#[derive(Default)]
pub struct Findings {
    pub results: Vec<ResultRow>,
    pub notes: Vec<Note>,
    pub listings: Vec<Listing>,
    pub curves: Vec<Curve>,
    pub operating_points: Vec<(f64, ResultRow)>,
    /// For each explained set, the data needed to compare its conditions with another system's.
    pub conditions: Vec<Conditions>,
    /// The part of each set that is needed to join the systems.
    pub kept: Vec<KeptTrials>,
    /// Whether only the probes' ranks and best scores were measured, and no trials.
    pub has_only_searches: bool,
    /// Whether the trials were every pair of some samples, each in one order.
    pub has_each_pair_once: bool,
    /// The AUC of the first set, if that is far worse than chance.
    pub reversed_auc: Option<f64>,
}

pub struct KeptTrials {
    pub set: Option<Set>,
    /// The trials, if the systems are to be joined. Higher scores mean more alike, here and in
    /// `threshold`.
    pub table: Option<TrialTable>,
    /// The scores in the first system's trial order, once the two are joined.
    pub aligned_scores: Vec<f64>,
    /// The attributes of the table that are shown beside a trial, with their headings.
    pub shown: Vec<(Field, String)>,
    pub threshold: f64,
    pub calibration: Option<Calibration>,
    /// The direction of the user's original scores.
    pub direction: Direction,
}

impl Findings {
    /// The rows of whole sets, without those of groups.
    pub fn whole_sets(&self) -> impl Iterator<Item = &ResultRow> {
        self.results.iter().filter(|row| row.group.is_none())
    }

    pub fn append(&mut self, mut later: Self) {
        self.results.append(&mut later.results);
        self.notes.append(&mut later.notes);
        self.listings.append(&mut later.listings);
        self.curves.append(&mut later.curves);
        self.operating_points.append(&mut later.operating_points);
        self.conditions.append(&mut later.conditions);
        self.kept.append(&mut later.kept);
    }

    /// Adds the series of the result `row` to a plot.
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
