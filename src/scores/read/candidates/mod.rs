//! Listing every reading that fits a table, with the evidence for each.
//!
//! A reading is a source of the classes (a column of labels, or two columns of ids), a column of
//! scores, and roles for the columns that remain.

mod classes;
mod ids;
mod labels;
mod rest;
mod scores;

use super::layout::Layout;
use super::roles::Role;

/// Readings of a wider table are listed for so many of its columns.
const MOST_COLUMNS: usize = 32;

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
    fn new(base: &Layout, roles: &[(Role, usize)], class_evidence: Evidence) -> Self {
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

/// The likeliest first.
pub fn list(base: &Layout, needs_classes: bool) -> Vec<Candidate> {
    let sources =
        if needs_classes { classes::sources(base) } else { vec![Candidate::new(base, &[], Evidence::Given)] };
    let mut candidates: Vec<_> =
        sources.iter().flat_map(scores::with_each).flat_map(rest::with_roles).collect();
    candidates
        .sort_by_key(|candidate| std::cmp::Reverse((candidate.class_evidence, candidate.score_evidence)));
    candidates
}

/// Whether two columns are equal in some rows of the sample, but not in all.
fn sometimes_agree(layout: &Layout, a: usize, b: usize) -> bool {
    let rows = &layout.profile.rows;
    (1..rows.len()).contains(&rows.iter().filter(|row| row.field(a) == row.field(b)).count())
}
