//! The trials that two systems decide differently.

use crate::metrics::class::Class;
use crate::metrics::direction::Direction;
use crate::report::{Entry, Listing, Unit};
use crate::support::text::{counted, lossy};
use crate::trials::batch::{Field, JOIN_FIELDS};
use crate::trials::table::TrialTable;

/// One system's scores on the trials of a table.
pub struct Decisions<'a> {
    pub name: &'a str,
    pub scores: &'a [f64],
    pub threshold: f64,
    pub direction: Direction,
}

/// Lists at most `most` changed trials, with the errors of `after` first. A failure is a rejection.
pub fn listing(
    table: &TrialTable,
    shown: &[(Field, String)],
    before: &Decisions,
    after: &Decisions,
    most: usize,
) -> Listing {
    let is_right = |system: &Decisions, row: usize| {
        (system.scores[row] >= system.threshold) == (table.classes[row] == Class::Genuine)
    };
    let changed = (0..table.len()).filter(|&row| is_right(before, row) != is_right(after, row));
    let (mut fixed, mut broken): (Vec<_>, Vec<_>) = changed.partition(|&row| is_right(after, row));
    let (counts, columns) = (
        [broken.len(), fixed.len()],
        JOIN_FIELDS.map(|field| table.column(&field)),
    );
    let ids = |row: usize| columns.map(|column| column.map_or(&[][..], |column| column.get(row)));
    // Sorting by id makes the listing independent of row order.
    for rows in [&mut broken, &mut fixed] {
        if rows.len() > most {
            rows.select_nth_unstable_by_key(most, |&row| (ids(row), row));
            rows.truncate(most);
        }
        rows.sort_unstable_by_key(|&row| (ids(row), row));
    }
    let shown: Vec<_> = shown
        .iter()
        .filter(|(field, _)| table.column(field).is_some())
        .collect();
    let row =
        |&row: &usize| {
            let [model, probe] = ids(row);
            let change = if is_right(after, row) {
                "now right"
            } else {
                "now wrong"
            };
            let mut entries = vec![Entry::Count(table.lines[row])];
            entries.extend(
                [
                    model,
                    probe,
                    table.classes[row].name().as_bytes(),
                    change.as_bytes(),
                ]
                .map(|text| Entry::Text(lossy(text))),
            );
            entries.extend([before, after].map(|system| {
                Entry::Number(system.direction.orient(system.scores[row]), Unit::Score)
            }));
            entries.extend(
                shown
                    .iter()
                    .map(|(field, _)| Entry::Text(lossy(table.text(field, row)))),
            );
            entries
        };
    Listing::new(
        "changes",
        format!(
            "From {} to {}, {} now wrong and {} now right",
            before.name,
            after.name,
            counted(counts[0], "trial"),
            counts[1]
        ),
        [
            "Line", "Model", "Probe", "Class", "Decision", "Before", "After",
        ]
        .into_iter()
        .chain(shown.iter().map(|(_, heading)| heading.as_str())),
        broken.iter().chain(&fixed).take(most).map(row).collect(),
    )
}
