//! Listing every reading that fits a table, with the evidence for each.
//!
//! A reading is a source of the classes (a column of labels, or two columns of ids), a column of
//! scores, and roles for the columns that remain.

pub(crate) mod candidate;
mod classes;
mod ids;
mod labels;
mod rest;
mod scores;

pub use candidate::{Candidate, Evidence};

use crate::input::trials::layout::Layout;

/// Every reading that fits the table, the likeliest first.
pub fn list(base: &Layout, needs_classes: bool) -> Vec<Candidate> {
    let sources = if needs_classes {
        classes::sources(base)
    } else {
        vec![Candidate::new(base, &[], Evidence::Given)]
    };
    let mut candidates: Vec<_> = sources
        .iter()
        .flat_map(scores::with_each)
        .flat_map(rest::with_roles)
        .collect();
    candidates.sort_by_key(|candidate| {
        std::cmp::Reverse((candidate.class_evidence, candidate.score_evidence))
    });
    candidates
}
