//! The forms that only a file of one class can have.

use anyhow::{Result, ensure};

use super::decode;
use crate::input::header::HeaderRule;
use crate::input::{Table, quoted};
use crate::scores::collector::Collector;
use crate::scores::trial::{Class, Trial};

/// Reads a file in which every field is a score.
pub fn read_flattened(
    mut table: Table,
    class: Class,
    has_header: Option<bool>,
    collector: &mut Collector,
) -> Result<()> {
    let profile = table.profile(HeaderRule { given: has_header, ..HeaderRule::knowing(&|_| false) });
    table.follow(&profile);
    table.files.record(profile.reading(format!("{} scores in every field", class.name()), &[]));
    table.for_each(|row| {
        for field in row.fields().take(row.filled_width()) {
            let score = decode::score(field, profile.decimal)?;
            collector.add(Trial { class, score, count: 1, line: row.line, ..Trial::default() })?;
        }
        Ok(())
    })
}

/// Reads a file whose rows say how often the scores 0, 1, 2 and so on occur, as pyeer's histograms do.
pub fn read_histogram(
    mut table: Table,
    class: Class,
    has_header: Option<bool>,
    collector: &mut Collector,
) -> Result<()> {
    let profile =
        table.profile(HeaderRule { given: has_header, ..HeaderRule::knowing(&|name| name == "count") });
    table.follow(&profile);
    table.files.record(profile.reading(format!("the counts of the {} scores from 0", class.name()), &[]));
    let mut score = 0.0;
    table.for_each(|row| {
        ensure!(
            row.filled_width() == 1,
            "{} is not one count; for a score and its count, use --columns score,count",
            quoted(row.raw())
        );
        collector.add(Trial {
            class,
            score,
            count: decode::count(row.field(0))?,
            line: row.line,
            ..Trial::default()
        })?;
        score += 1.0;
        Ok(())
    })
}
