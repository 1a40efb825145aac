//! CSV for scripts and spreadsheets: the results, and the points of the curves.

use std::io::{self, Write};

use crate::report::figure::Chart;
use crate::report::{Entry, MetricKey, Report, ResultRow, Set, Value};
use crate::support::text::{csv_number, csv_text, lossy};

/// A row per result, and a column per metric and per end of an interval.
pub fn render(report: &Report) -> io::Result<String> {
    let (mut keys, only) = (report.keys(), &report.view.only);
    if !only.is_empty() {
        keys.retain(|key| !only.contains(key) && only.contains(&key.undelta()));
        keys.splice(..0, only.iter().copied());
        keys.extend(
            report
                .failure_keys()
                .into_iter()
                .filter(|key| !only.contains(key)),
        );
    }
    let interval = |result: &ResultRow, key: MetricKey| result.get(key)?.interval;
    let has_interval: Vec<_> = keys
        .iter()
        .map(|&key| {
            report
                .results
                .iter()
                .any(|result| interval(result, key).is_some())
        })
        .collect();
    let mut header = Vec::from(["system", "set", "group", "source"].map(String::from));
    for (key, &has_interval) in keys.iter().zip(&has_interval) {
        header.push(key.to_string());
        if has_interval {
            header.extend([format!("{key}_low"), format!("{key}_high")]);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    for result in &report.results {
        let group = result.group.as_deref().unwrap_or_default();
        let mut row = Vec::from(
            [
                &*result.system,
                result.set.map_or("", Set::name),
                group,
                &result.source,
            ]
            .map(csv_text),
        );
        for (&key, &has_interval) in keys.iter().zip(&has_interval) {
            row.push(match result.get(key).map(|measured| measured.value) {
                Some(Value::Count(count)) => count.to_string(),
                _ => csv_number(result.number(key)),
            });
            if has_interval {
                row.extend(
                    interval(result, key)
                        .unwrap_or([f64::NAN; 2])
                        .map(csv_number),
                );
            }
        }
        writer.write_record(row)?;
    }
    Ok(lossy(
        writer.into_inner().map_err(|error| error.into_error())?,
    ))
}

pub fn write_curves(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record([
        "figure",
        "set",
        "system",
        "x_name",
        "y_name",
        "x",
        "y",
        "threshold",
    ])?;
    for figure in &report.figures {
        for chart in figure.charts() {
            let Chart { set, x, y, .. } = chart;
            for series in &chart.series {
                let name = if series.is_secondary {
                    series.with_remark(&series.name)
                } else {
                    series.name.clone()
                };
                let names = [
                    figure.name,
                    set.map_or("", Set::name),
                    &name,
                    x.name,
                    y.name,
                ]
                .map(csv_text);
                for point in &series.points {
                    writer.write_record(
                        names
                            .iter()
                            .chain(&[point.x, point.y, point.threshold].map(csv_number)),
                    )?;
                }
            }
        }
    }
    writer.flush()
}

/// Writes the rows of all listings as one table, with the union of their columns.
pub fn write_listings(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let names: indexmap::IndexSet<_> = report
        .listings
        .iter()
        .flat_map(|listing| listing.rows.iter().flat_map(|row| listing.fields_of(row)))
        .map(|(name, _)| name)
        .collect();
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(
        ["listing", "title"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .map(csv_text),
    )?;
    for listing in &report.listings {
        for row in &listing.rows {
            let mut fields = vec![String::new(); names.len()];
            for (name, entry) in listing.fields_of(row) {
                fields[names.get_index_of(&name).expect("every name was taken")] = match &entry {
                    Entry::Absent | Entry::Share(..) => String::new(),
                    Entry::Text(text) => csv_text(text),
                    Entry::Count(count) => count.to_string(),
                    Entry::Number(number, _) | Entry::PValue(number) => csv_number(*number),
                };
            }
            writer.write_record(
                [listing.code, &listing.title]
                    .map(csv_text)
                    .into_iter()
                    .chain(fields),
            )?;
        }
    }
    writer.flush()
}
