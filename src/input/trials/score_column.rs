//! The columns that could be the score.

use crate::input::tables::profile::{Column, Content};
use crate::input::trials::candidate::{Candidate, MOST_COLUMNS};
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::{Meaning, Role, heads_codes};
/// Fewer whole numbers than this may all differ by chance.
const ROWS_TO_TELL_IDS: usize = 20;

/// One candidate for each column that could be the score of `source`: those with a score's heading,
/// or else all that could hold scores.
pub fn with_each(source: &Candidate) -> Vec<Candidate> {
    let layout = &source.layout;
    if layout.has(Role::Score) || layout.purpose == Purpose::TrialList {
        return vec![source.clone()];
    }
    let columns = &layout.profile.columns;
    let mut numeric = if layout.is_fully_given {
        Vec::new()
    } else {
        layout.free_columns()
    };
    numeric.retain(|&column| {
        columns[column].holds_numbers() || columns[column].name == Role::Score.name()
    });
    let (mut found, mut is_sure) = (
        Role::Score.headings().find(&layout.profile, &numeric),
        source.is_sure,
    );
    if found.is_empty() {
        found.extend(
            numeric
                .iter()
                .filter(|&&column| could_be_score(layout, column)),
        );
    }
    if found.is_empty() {
        // A system may give only its decisions, but a column that is headed as something else must
        // be confirmed.
        is_sure &= numeric
            .iter()
            .all(|&column| !is_headed_otherwise(&columns[column]));
        found.extend(
            numeric
                .iter()
                .filter(|&&column| source.is_sure || kind_in(&columns[column]).is_none()),
        );
    }
    // The manual puts the score of a file of one class last.
    if matches!(layout.purpose, Purpose::OneClass(_)) {
        found.reverse();
    }
    found.sort_by_key(|&column| {
        (
            Meaning::of(&columns[column].heading) != Meaning::Score,
            columns[column].content != Content::Fractions,
        )
    });
    found
        .into_iter()
        .take(MOST_COLUMNS)
        .map(|column| Candidate {
            is_sure,
            ..Candidate::new(layout, &[(Role::Score, column)], source.evidence)
        })
        .collect()
}

fn is_headed_otherwise(column: &Column) -> bool {
    Meaning::of(&column.heading) == Meaning::OtherNumber
        || (column.content != Content::Fractions && heads_codes(&column.heading))
}

fn could_be_score(layout: &Layout, index: usize) -> bool {
    let column = &layout.profile.columns[index];
    let numbers_rows = column.content == Content::Counter
        && Meaning::of(&column.heading) != Meaning::Score
        && index + 1 < layout.width;
    !(is_headed_otherwise(column)
        || kind_in(column).is_some()
        || numbers_rows
        || holds_unnamed_ids(layout, index))
}

/// Without a header, whole numbers beside decimal numbers are ids if a key file can confirm that,
/// if they are the two ids of Kaldi's and VoxCeleb's layouts, or if they seldom change or never
/// repeat.
fn holds_unnamed_ids(layout: &Layout, index: usize) -> bool {
    let columns = &layout.profile.columns;
    let is_digits = |column: usize| {
        columns[column]
            .distinct()
            .all(|value| value.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let (fractions, others): (Vec<_>, Vec<_>) = layout
        .free_columns()
        .into_iter()
        .partition(|&column| columns[column].content == Content::Fractions);
    if !columns[index].name.is_empty() || !is_digits(index) || fractions.is_empty() {
        return false;
    }
    let is_pair = matches!(others[..], [a, b] if a + 1 == b && [a, b].iter().all(|&id| is_digits(id) && columns[id].content != Content::Counter && kind_in(&columns[id]).is_none()));
    let rows = &layout.profile.rows;
    let changes = rows
        .windows(2)
        .filter(|pair| pair[0].field(index) != pair[1].field(index))
        .count();
    let distinct = columns[index].values.len();
    layout.purpose == Purpose::ScoresForKey
        || is_pair
        || 4 * changes < rows.len()
        || (distinct >= ROWS_TO_TELL_IDS && !columns[index].has_repeats())
}
