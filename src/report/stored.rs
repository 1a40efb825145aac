//! The JSON report as it is stored, and read back as a baseline.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::reading::Reading;
use super::result_row::Set;

pub const FORMAT_VERSION: u32 = 2;

/// A stored report. Users keep these files, so a change to the meaning of a field needs a new
/// version and a migration.
#[derive(Serialize, Deserialize)]
pub struct Document {
    pub format_version: u32,
    pub tool_version: String,
    pub task: String,
    pub settings: Map<String, Json>,
    pub results: Vec<StoredRow>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Json>,
    #[serde(default)]
    pub readings: Vec<Reading>,
    #[serde(default)]
    pub notes: Vec<StoredNote>,
    #[serde(default)]
    pub checks: Vec<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredRow {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    #[serde(default)]
    pub source: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub borrows_a_class: bool,
    pub metrics: Map<String, Json>,
    #[serde(default)]
    pub intervals: Map<String, Json>,
}

impl Document {
    /// In version 1, a group that lacked a class of trials had the whole set's counts and rates for
    /// that class. This drops them from any group whose count equals the whole set's. Nothing is
    /// lost if they were the group's own, since the whole set has them too.
    pub fn migrate_from_version_1(&mut self) {
        const OF_CLASS: [(&str, &[&str]); 2] = [
            (
                "genuine",
                &["false_non_matches", "fnmr", "frr", "bpcer", "acer"],
            ),
            ("impostor", &["false_matches", "fmr", "far", "iapar"]),
        ];
        if self.notes.iter().all(|note| note.code != "borrowed-class") {
            return;
        }
        let mut whole = Map::new();
        for row in &mut self.results {
            if row.group.is_none() {
                whole.clone_from(&row.metrics);
                continue;
            }
            let of_failures: &[&str] = if whole.get("failed").is_some_and(|failed| failed != 0) {
                &["failed", "fta"]
            } else {
                &[]
            };
            for (count, rates) in OF_CLASS {
                if row
                    .metrics
                    .get(count)
                    .is_some_and(|own| whole.get(count) == Some(own))
                {
                    row.metrics.retain(|key, _| {
                        ![&[count, "hter"], rates, of_failures]
                            .concat()
                            .contains(&key.as_str())
                    });
                }
            }
        }
    }
}

/// JSON has neither infinity nor NaN, so infinity becomes a string and NaN becomes null.
pub fn json_number(number: f64) -> Json {
    if number.is_infinite() {
        number.to_string().into()
    } else {
        number.into()
    }
}

/// The inverse of `json_number`.
pub fn read_json_number(json: &Json) -> Option<f64> {
    match json {
        Json::Null => Some(f64::NAN),
        Json::String(text) => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_infinite()),
        _ => json.as_f64(),
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredNote {
    pub code: String,
    pub message: String,
}
