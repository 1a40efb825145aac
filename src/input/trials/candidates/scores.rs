//! The columns that could be the score.

use crate::input::tables::profile::{Column, Content};
use crate::input::trials::candidates::candidate::{Candidate, Evidence, MOST_COLUMNS};
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Meaning;
use crate::input::trials::roles::Role::Score;

/// What a column of numbers looks like. Only those that look most like a score are taken for one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    RowNumbers,
    /// A quality, a time or the like, by its heading.
    OtherNumber,
    Flags,
    Ids,
    Measurement,
}

/// `source` with each column that could be its score.
pub fn with_each(source: &Candidate) -> Vec<Candidate> {
    let layout = &source.layout;
    if layout.has(Score) || layout.purpose == Purpose::TrialList {
        return vec![source.clone()];
    }
    let columns = &layout.profile.columns;
    let mut numeric = if layout.is_fully_given {
        Vec::new()
    } else {
        layout.free_columns()
    };
    numeric
        .retain(|&column| columns[column].holds_numbers() || columns[column].name == Score.name());
    let looks: Vec<_> = numeric
        .iter()
        .map(|&column| look_of(layout, column))
        .collect();
    let best_look = looks.iter().copied().max().unwrap_or(Look::Measurement);
    let mut candidates = Vec::new();
    for (column, look) in numeric.into_iter().zip(looks) {
        let name = columns[column].name.as_str();
        // In a file of one class, the manual puts the score last.
        let is_in_place = matches!(layout.purpose, Purpose::OneClass(_))
            && column + 1 == layout.width
            && name.is_empty();
        let score_evidence = match look {
            _ if name == Score.name() => Evidence::ExactName,
            _ if Score.header_names().contains(&name) => Evidence::Name,
            Look::Ids if is_in_place && best_look == Look::Ids => Evidence::Words,
            _ if is_in_place => Evidence::Values,
            Look::RowNumbers | Look::Flags if look < best_look => continue,
            Look::Flags if !source.is_usable => continue,
            Look::Flags => Evidence::Slight,
            Look::OtherNumber => Evidence::Guess,
            _ if look < best_look => Evidence::Guess,
            _ => Evidence::Values,
        };
        let is_usable = source.is_usable && score_evidence > Evidence::Guess;
        let mut candidate = Candidate {
            score_evidence,
            is_usable,
            ..source.clone()
        };
        candidate.layout.assign(Score, column);
        candidates.push(candidate);
    }
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.score_evidence));
    candidates.truncate(MOST_COLUMNS);
    candidates
}

fn look_of(layout: &Layout, index: usize) -> Look {
    let column = &layout.profile.columns[index];
    let meaning = Meaning::of(&column.heading);
    let is_digits = column
        .distinct()
        .all(|value| value.bytes().all(|byte| byte.is_ascii_digit()));
    if meaning == Meaning::OtherNumber {
        Look::OtherNumber
    } else if kind_in(column).is_some() {
        Look::Flags
    } else if column.content == Content::Counter
        && meaning != Meaning::Score
        && index + 1 < layout.width
    {
        Look::RowNumbers
    } else if is_digits && could_name_ids(column) {
        Look::Ids
    } else {
        Look::Measurement
    }
}

fn could_name_ids(column: &Column) -> bool {
    column.name.is_empty()
        || ["id", "index", "idx", "number", "no"]
            .iter()
            .any(|ending| column.name.ends_with(ending))
}
