//! The JSON report.

use serde_json::{Map, Value as Json, json};

use crate::report::checks::Check;
use crate::report::stored::{Document, FORMAT_VERSION, StoredNote, StoredRow, json_number};
use crate::report::{Entry, Listing, Report, ResultRow, Value};
use crate::support::text::is_unprintable;

pub fn render(report: &Report) -> String {
    let document = Document {
        format_version: FORMAT_VERSION,
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        task: report.task.to_owned(),
        settings: report.settings.clone(),
        results: report.results.iter().map(stored).collect(),
        listings: report.listings.iter().map(listing).collect(),
        readings: report.readings.clone(),
        notes: report
            .notes
            .iter()
            .map(|note| StoredNote {
                code: note.code().to_owned(),
                message: report.note_message(note),
            })
            .collect(),
        checks: report.checks.iter().map(check).collect(),
        errors: report.error_messages(),
    };
    let text = serde_json::to_string_pretty(&document).expect("all keys are strings");
    // serde_json escapes only the control characters that JSON forbids.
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

fn value(value: Value) -> Json {
    if let Value::Count(count) = value {
        count.into()
    } else {
        json_number(value.number())
    }
}

fn stored(result: &ResultRow) -> StoredRow {
    let ResultRow {
        system,
        set,
        group,
        source,
        metrics,
        ..
    } = result.clone();
    let intervals = metrics
        .values()
        .filter_map(|measured| {
            Some((
                measured.key.to_string(),
                measured.interval?.map(json_number).into(),
            ))
        })
        .collect();
    let metrics = metrics
        .values()
        .map(|measured| (measured.key.to_string(), value(measured.value)))
        .collect();
    StoredRow {
        system,
        set,
        group,
        source,
        borrows_a_class: result.borrows_a_class,
        metrics,
        intervals,
    }
}

fn check(check: &Check) -> Json {
    let Check {
        system,
        set,
        group,
        rule,
        value,
        passed,
        finding,
        ..
    } = check;
    json!({
        "system": system, "set": set, "group": group, "check": rule, "value": json_number(*value), "passed": passed,
        "message": finding,
    })
}

fn listing(listing: &Listing) -> Json {
    let entry = |entry: &Entry| match *entry {
        Entry::Text(ref text) => text.as_str().into(),
        Entry::Count(count) => count.into(),
        Entry::Absent | Entry::Share(..) => Json::Null,
        Entry::Number(value, _) | Entry::PValue(value) => json_number(value),
    };
    let rows: Vec<Map<_, _>> = listing
        .rows
        .iter()
        .map(|row| {
            listing
                .fields_of(row)
                .map(|(name, field)| (name, entry(&field)))
                .collect()
        })
        .collect();
    let mut stored = json!({"code": listing.code, "title": listing.title, "rows": rows});
    if let Some(about) = &listing.about {
        (stored["system"], stored["set"]) = (json!(about.system), json!(about.set));
    }
    stored
}
