//! The JSON report, which is also what a baseline is read from.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::checks::Check;
use super::table::is_unprintable;
use super::{Entry, Listing, Note, Outcome, Reading, Report, Set, Value};

pub const FORMAT_VERSION: u32 = 1;

/// Users keep these files. A change to the meaning of a field needs a new version and a migration.
#[derive(Serialize, Deserialize)]
pub struct Document {
    pub format_version: u32,
    pub tool_version: String,
    pub task: String,
    pub settings: Map<String, Json>,
    pub results: Vec<StoredOutcome>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Json>,
    #[serde(default)]
    pub readings: Vec<Reading>,
    #[serde(default)]
    pub notes: Vec<Note>,
    #[serde(default)]
    pub checks: Vec<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredOutcome {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    #[serde(default)]
    pub source: String,
    pub metrics: Map<String, Json>,
    #[serde(default)]
    pub intervals: Map<String, Json>,
}

pub fn render(report: &Report) -> String {
    let document = Document {
        format_version: FORMAT_VERSION,
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        task: report.task.to_owned(),
        settings: report.settings.clone(),
        results: report.results.iter().map(stored).collect(),
        listings: report.listings.iter().map(listing).collect(),
        readings: report.readings.clone(),
        notes: report.notes.clone(),
        checks: report.checks.iter().map(check).collect(),
        errors: report.errors.clone(),
    };
    let text = serde_json::to_string_pretty(&document).expect("all keys are strings");
    // serde_json escapes only the controls that JSON forbids.
    let mut safe = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character != '\n' && is_unprintable(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe + "\n"
}

/// JSON has no infinity, so that is a string, and no NaN, so that is null.
pub fn number(number: f64) -> Json {
    if number.is_infinite() { number.to_string().into() } else { number.into() }
}

/// The inverse of `number`.
pub fn read_number(json: &Json) -> Option<f64> {
    match json {
        Json::Null => Some(f64::NAN),
        Json::String(text) => text.parse().ok().filter(|number: &f64| number.is_infinite()),
        _ => json.as_f64(),
    }
}

fn value(value: Value) -> Json {
    if let Value::Count(count) = value { count.into() } else { number(value.number()) }
}

fn stored(outcome: &Outcome) -> StoredOutcome {
    let Outcome { system, set, group, source, metrics, .. } = outcome.clone();
    let intervals = metrics
        .values()
        .filter_map(|measured| Some((measured.key.to_string(), measured.interval?.map(number).into())))
        .collect();
    let metrics =
        metrics.values().map(|measured| (measured.key.to_string(), value(measured.value))).collect();
    StoredOutcome { system, set, group, source, metrics, intervals }
}

fn check(check: &Check) -> Json {
    let Check { system, set, group, rule, value, passed, finding } = check;
    json!({
        "system": system, "set": set, "group": group, "check": rule, "value": number(*value), "passed": passed,
        "message": finding,
    })
}

fn listing(listing: &Listing) -> Json {
    let entry = |entry: &Entry| match *entry {
        Entry::Text(ref text) => text.as_str().into(),
        Entry::Count(count) => count.into(),
        Entry::Number(value, _) => number(value),
    };
    let names = || listing.columns.iter().map(|name| name.to_lowercase().replace(' ', "_"));
    let rows: Vec<Map<_, _>> =
        listing.rows.iter().map(|row| names().zip(row.iter().map(entry)).collect()).collect();
    json!({"code": listing.code, "title": listing.title, "rows": rows})
}
