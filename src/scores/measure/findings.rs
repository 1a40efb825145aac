//! What was found about one system.

use super::plots::Curve;
use crate::report::{Listing, Note, ResultRow};

/// All that was found about one system.
#[derive(Default)]
pub struct Findings {
    pub outcomes: Vec<ResultRow>,
    pub notes: Vec<Note>,
    pub listings: Vec<Listing>,
    pub curves: Vec<Curve>,
}
