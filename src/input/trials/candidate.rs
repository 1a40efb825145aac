//! The candidate layouts of a table of trials: a source of the classes, a score, and the ids.

use crate::input::tables::profile::Column;
use crate::input::text::number::is_missing;
use crate::input::trials::layout::Layout;
use crate::input::trials::roles::Role;
/// Candidates are listed for at most this many columns.
pub const MOST_COLUMNS: usize = 32;

/// The evidence for a source of the classes, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Guess,
    /// Flags such as 0 and 1, or a known layout.
    Values,
    /// Labels such as `target`, or headings that name both ids.
    Words,
    StatedIds,
    Heading,
    /// The heading `label` itself.
    ExactHeading,
    Stated,
}

#[derive(Clone)]
pub struct Candidate {
    pub layout: Layout,
    pub evidence: Evidence,
    /// Whether it may be used without asking, if it has no rival.
    pub is_sure: bool,
}

impl Candidate {
    pub fn new(base: &Layout, roles: &[(Role, usize)], evidence: Evidence) -> Self {
        let mut layout = base.clone();
        for &(role, column) in roles {
            layout.assign(role, column);
        }
        Self {
            layout,
            evidence,
            is_sure: evidence > Evidence::Guess,
        }
    }
}

/// Whether two columns are equal in some rows of the sample, but not in all.
pub fn sometimes_agree(layout: &Layout, a: usize, b: usize) -> bool {
    let rows = &layout.profile.rows;
    (1..rows.len()).contains(
        &rows
            .iter()
            .filter(|row| row.field(a) == row.field(b))
            .count(),
    )
}

pub fn pairs_of(columns: &[usize]) -> impl Iterator<Item = [usize; 2]> + Clone {
    columns
        .iter()
        .enumerate()
        .flat_map(|(place, &a)| columns[place + 1..].iter().map(move |&b| [a, b]))
}

/// Whether a column has placeholders for missing values, such as `-` or `NONE`.
pub fn has_placeholders(column: &Column) -> bool {
    column
        .distinct()
        .any(|value| value == "-" || is_missing(value.as_bytes()))
}
