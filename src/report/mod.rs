//! What every command ends in. It is plain data, which checks judge and formats show.

pub mod checks;
pub mod figure;
pub(crate) mod listing;
mod metric;
pub(crate) mod note;
pub mod picture;
mod reading;
mod requested;
pub(crate) mod result_row;
pub(crate) mod stored;
mod value;
pub(crate) mod view;

use self::checks::Check;

pub use figure::Figure;
pub use listing::{Entry, Listing};
pub use metric::{Better, Catalogue, Failures, Metric, MetricKey, Parameter, Prominence, Unit};
pub use note::Note;
pub use reading::Reading;
pub use requested::Requested;
pub use result_row::{ResultRow, Set};
pub use value::{Measured, Replicates, Units, Unresolved, Value};

#[derive(Default)]
pub struct Report {
    pub task: &'static str,
    /// The options that decide what the numbers mean.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// Those of the settings that a reader of the table should see, in a sentence.
    pub caption: Option<String>,
    pub results: Vec<ResultRow>,
    pub listings: Vec<Listing>,
    pub readings: Vec<Reading>,
    pub notes: Vec<Note>,
    pub figures: Vec<Figure>,
    pub checks: Vec<Check>,
    pub view: View,
    /// Why some systems are absent from the results.
    pub errors: Vec<String>,
}

impl Report {
    pub fn new(task: &'static str) -> Self {
        Self { task, ..Self::default() }
    }

    pub fn set(&mut self, setting: &str, value: impl Into<serde_json::Value>) {
        self.settings.insert(setting.to_owned(), value.into());
    }

    pub fn note(&mut self, code: &'static str, message: impl Into<String>) {
        self.add_note(Note::new(code, message));
    }

    pub fn add_note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The keys that say how many failures there are, if there are any. Every table shows them.
    pub fn failure_keys(&self) -> Vec<MetricKey> {
        let mut keys = Vec::new();
        if let Some(failing) = self.results.iter().find(|outcome| outcome.failure_share > 0.0) {
            keys.extend(
                failing.metrics.keys().filter(|key| key.metric.prominence == Prominence::Exceptional),
            );
        }
        keys
    }

    /// Every key in the results, each after the key that it follows in its own result.
    pub fn keys(&self) -> Vec<MetricKey> {
        let (mut keys, mut seen) = (Vec::<MetricKey>::new(), foldhash::HashSet::default());
        for outcome in &self.results {
            let mut previous = None;
            for &key in outcome.metrics.keys() {
                if seen.insert(key) {
                    let place =
                        keys.iter().rposition(|&other| Some(other) == previous).map_or(0, |place| place + 1);
                    keys.insert(place, key);
                }
                previous = Some(key);
            }
        }
        keys
    }
}

/// How the user wants the results shown.
#[derive(Default)]
pub struct View {
    /// Show exactly these; if empty, the prominent ones and `asked`.
    pub only: Vec<MetricKey>,
    pub asked: Vec<MetricKey>,
    /// A row per system, however few there are.
    pub is_leaderboard: bool,
}
