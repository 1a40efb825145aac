//! The measures of gesture scores.

use crate::report::{Catalogue, Metric};

pub static GESTURES: Metric = Metric::size("gestures", "Gestures");
pub static RANK_DEVIATION: Metric = Metric::cost("rank_deviation", "Rank deviation").headline();
pub static RELEVANCE: Metric = Metric::merit("relevance", "Relevance").headline();
pub static TREND_MATCH: Metric = Metric::cost("trend_match", "Trend match").headline();
pub static ICGD: Metric = Metric::cost("icgd", "ICGD").headline();
pub static ACCEPTANCE: Metric = Metric::merit("acceptance", "Ar").headline();
pub static ADVANCED_ACCEPTANCE: Metric = Metric::merit("advanced_acceptance", "Ar*").headline();
pub static NORMALIZED_ACCEPTANCE: Metric =
    Metric::merit("normalized_acceptance", "nAr*").headline();

pub static CATALOGUE: Catalogue = &[&[
    &GESTURES,
    &RANK_DEVIATION,
    &RELEVANCE,
    &TREND_MATCH,
    &ICGD,
    &ACCEPTANCE,
    &ADVANCED_ACCEPTANCE,
    &NORMALIZED_ACCEPTANCE,
]];
