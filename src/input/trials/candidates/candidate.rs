//! One possible reading of a table, and the evidence for it.

use crate::input::trials::layout::Layout;
use crate::input::trials::roles::Role;

/// Readings of a wider table are listed for so many of its columns.
pub const MOST_COLUMNS: usize = 32;

/// Why a column could play a role, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It could be read so, but something speaks against that.
    Guess,
    /// The values fit, but they show only one class, or are scores of only 0 and 1.
    Slight,
    Values,
    /// The values are words such as `target`, or the header names both ids.
    Words,
    GivenIds,
    Name,
    ExactName,
    Given,
}

#[derive(Clone)]
pub struct Candidate {
    pub layout: Layout,
    pub class_evidence: Evidence,
    pub score_evidence: Evidence,
    /// Whether it may be used without asking, if it has no rival.
    pub is_usable: bool,
}

impl Candidate {
    pub fn new(base: &Layout, roles: &[(Role, usize)], class_evidence: Evidence) -> Self {
        let mut layout = base.clone();
        for &(role, column) in roles {
            layout.assign(role, column);
        }
        Self {
            layout,
            class_evidence,
            score_evidence: Evidence::Given,
            is_usable: class_evidence > Evidence::Guess,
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
