//! What every command ends in. The formats here, and the plots, read it and compute no metric.

pub mod checks;
pub mod csv;
pub mod facereclib;
pub mod figure;
mod grid;
pub mod html;
pub mod json;
pub mod junit;
pub mod latex;
pub mod markdown;
mod metric;
pub mod picture;
mod reading;
pub mod table;
mod value;
mod wishes;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use figure::Figure;
pub use metric::{
    Better, Catalogue, Failures, Key, Metric, Parameter, Prominence, Unit, parse_amount, shift_point,
};
pub use reading::Reading;
pub use value::{Measured, Replicates, Units, Unresolved, Value, shortest};
pub use wishes::Wishes;

#[derive(Default)]
pub struct Report {
    pub task: &'static str,
    /// The options that decide what the numbers mean.
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// Those of the settings that a reader of the table should see, in a sentence.
    pub caption: Option<String>,
    pub results: Vec<Outcome>,
    pub listings: Vec<Listing>,
    pub readings: Vec<Reading>,
    pub notes: Vec<Note>,
    pub figures: Vec<Figure>,
    pub checks: Vec<checks::Check>,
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
    pub fn failure_keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        if let Some(failing) = self.results.iter().find(|outcome| outcome.failure_share > 0.0) {
            keys.extend(
                failing.metrics.keys().filter(|key| key.metric.prominence == Prominence::Exceptional),
            );
        }
        keys
    }

    /// Every key in the results, each after the key that it follows in its own result.
    pub fn keys(&self) -> Vec<Key> {
        let (mut keys, mut seen) = (Vec::<Key>::new(), foldhash::HashSet::default());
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
    pub only: Vec<Key>,
    pub asked: Vec<Key>,
    /// A row per system, however few there are.
    pub is_leaderboard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    Dev,
    Eval,
}

impl Set {
    pub const BOTH: [Self; 2] = [Self::Dev, Self::Eval];

    pub fn name(self) -> &'static str {
        ["dev", "eval"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Development set", "Evaluation set"][self as usize]
    }
}

/// The metrics of one system on one set, or on one group of it.
#[derive(Clone, Default)]
pub struct Outcome {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    pub source: String,
    pub metrics: IndexMap<Key, Measured, foldhash::fast::RandomState>,
    /// The share of failures in the class that has the most.
    pub failure_share: f64,
}

impl Outcome {
    pub fn new(system: &str, source: &str) -> Self {
        Self { system: system.to_owned(), source: source.to_owned(), ..Self::default() }
    }

    /// Adds a metric, unless it is there already.
    pub fn add(&mut self, key: impl Into<Key>, value: impl Into<Value>) -> &mut Measured {
        let key = key.into();
        self.metrics.entry(key).or_insert_with(|| Measured::new(key, value.into()))
    }

    pub fn get(&self, key: impl Into<Key>) -> Option<&Measured> {
        self.metrics.get(&key.into())
    }

    /// What results are ranked by, the lowest first. A metric that leaves failures out is charged for them here.
    pub fn badness(&self, key: Key) -> f64 {
        let value = self.number(key);
        let share =
            if key.metric.failures == Failures::LeftOut && !key.is_delta { self.failure_share } else { 0.0 };
        match key.metric.better {
            _ if share == 0.0 && key.metric.better != Better::Higher => value,
            Better::Higher => share * value.abs() - value,
            _ if value < 1.0 => value + share * (1.0 - value),
            _ => value / (1.0 - share),
        }
    }

    /// The metric as a number; NaN where it is absent or undefined.
    pub fn number(&self, key: impl Into<Key>) -> f64 {
        self.get(key).map_or(f64::NAN, |measured| measured.value.number())
    }

    /// What a message calls this result.
    pub fn name(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}

fn result_name(system: &str, set: Option<Set>, group: Option<&str>) -> String {
    let parts: Vec<_> = set.map(Set::name).into_iter().chain(group).collect();
    if parts.is_empty() { system.to_owned() } else { format!("{system} ({})", parts.join(", ")) }
}

/// A table of things other than metrics, such as the worst rows of a file.
pub struct Listing {
    /// Its name in JSON.
    pub code: &'static str,
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Entry>>,
}

pub enum Entry {
    Text(String),
    Count(u64),
    Number(f64, Unit),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub code: String,
    pub message: String,
}

impl Note {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}

/// The first few of many names, for a message.
pub fn first_few(names: impl IntoIterator<Item = String>, total: usize) -> String {
    const SHOWN: usize = 5;
    let shown = names.into_iter().take(SHOWN).collect::<Vec<_>>().join(", ");
    if total > SHOWN { format!("{shown} and {} more", total - SHOWN) } else { shown }
}

/// `count` and `noun`, with an s where it needs one.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", value::with_commas(count), if count == 1 { "" } else { "s" })
}
