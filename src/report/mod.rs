//! The report that every command produces. It is plain data, which checks judge and formats show.

pub mod checks;
pub(crate) mod comparison;
mod curve;
pub mod figure;
mod legends;
pub(crate) mod listing;
mod metric;
pub(crate) mod note;
pub mod picture;
mod reading;
mod requested;
pub(crate) mod result_row;
mod runs;
mod short_names;
mod shown;
pub(crate) mod stored;
mod terms;
mod value;
mod view;

use std::fmt;

pub use curve::Curve;
pub use figure::Figure;
pub use listing::{Entry, Listing};
pub use metric::{Better, Catalogue, Metric, MetricKey, Parameter, Prominence, Unit};
pub use note::Note;
pub use reading::Reading;
pub use requested::Requested;
pub use result_row::{ResultRow, Set};
pub use short_names::shorten;
pub use shown::systems_of;
pub use terms::Terms;
pub use value::{Digits, Measured, Replicates, Spread, Units, Unresolved, Value, show_p_value};
pub use view::{Scope, TablePosition, View};

use self::checks::Check;
use crate::error::Error;

/// The results of an evaluation, with its notes, its figures and the verdicts of its checks.
#[derive(Default)]
pub struct Report {
    pub(crate) task: &'static str,
    /// The options that decide what the numbers mean.
    pub(crate) settings: serde_json::Map<String, serde_json::Value>,
    /// A sentence with the settings that a reader of the table should see.
    pub(crate) caption: Option<String>,
    pub(crate) results: Vec<ResultRow>,
    /// The mean over the runs of each experiment, if experiments have several runs.
    pub(crate) means: Vec<ResultRow>,
    /// The comparisons between systems that tables show.
    pub(crate) comparisons: Vec<comparison::Comparison>,
    /// Each target FMR or FPIR, with a result at the threshold that the development set gives for
    /// it. The HTML page lets the reader choose among them.
    pub(crate) operating_points: Vec<(f64, ResultRow)>,
    pub(crate) listings: Vec<Listing>,
    pub(crate) readings: Vec<Reading>,
    pub(crate) notes: Vec<Note>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) checks: Vec<Check>,
    pub(crate) view: View,
    /// Why some systems are absent from the results.
    pub(crate) errors: Vec<Error>,
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Report")
            .field("results", &self.results)
            .field("checks", &self.checks)
            .field("notes", &self.notes)
            .field("errors", &self.errors)
            .finish_non_exhaustive()
    }
}

impl Report {
    /// The verdict of each requirement, and of each comparison with a baseline.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// A row for each system and set, each followed by the rows of its groups.
    pub fn results(&self) -> &[ResultRow] {
        &self.results
    }

    /// What a reader of the results should know.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Why some systems are absent from the results.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// Whether every system was evaluated, and every check passed.
    pub fn passed(&self) -> bool {
        self.errors.is_empty() && self.checks.iter().all(|check| check.passed)
    }

    pub(crate) fn new(task: &'static str) -> Self {
        Self {
            task,
            ..Self::default()
        }
    }

    pub(crate) fn set(&mut self, setting: &str, value: impl Into<serde_json::Value>) {
        self.settings.insert(setting.to_owned(), value.into());
    }

    pub(crate) fn add_to_caption(&mut self, sentence: &str) {
        self.caption = Some(
            format!("{} {sentence}", self.caption.take().unwrap_or_default())
                .trim()
                .to_owned(),
        );
    }

    /// The level of the confidence intervals, as a fraction.
    pub(crate) fn confidence_level(&self) -> f64 {
        self.settings
            .get("ci")
            .and_then(|level| level.as_f64())
            .unwrap_or(0.95)
    }

    pub(crate) fn add_note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The metrics that count failures, if there are any failures. Every table shows them.
    pub(crate) fn failure_keys(&self) -> Vec<MetricKey> {
        let mut keys = Vec::new();
        if let Some(failing) = self
            .results
            .iter()
            .find(|result| result.failure_share > 0.0)
        {
            keys.extend(
                failing
                    .metrics
                    .keys()
                    .filter(|key| key.metric.prominence == Prominence::Exceptional),
            );
        }
        keys
    }

    /// Every metric in the results, merged so as to keep the order within each result.
    pub(crate) fn keys(&self) -> Vec<MetricKey> {
        let (mut keys, mut seen) = (Vec::<MetricKey>::new(), foldhash::HashSet::default());
        for result in &self.results {
            let mut previous = None;
            for &key in result.metrics.keys() {
                if seen.insert(key) {
                    let place = keys
                        .iter()
                        .rposition(|&other| Some(other) == previous)
                        .map_or(0, |place| place + 1);
                    keys.insert(place, key);
                }
                previous = Some(key);
            }
        }
        keys
    }
}
