//! The kinds of plot, and one system's part of one.

use crate::report::Set;
use crate::report::figure::Series;

#[derive(Clone, Copy, PartialEq)]
pub enum Plot {
    Roc,
    Det,
    Cmc,
    Hist,
    Epc,
    OpenSet,
    Ape,
    Edc,
    Fnir,
    Gallery,
    Groups,
}

impl Plot {
    pub const ALL: [Self; 11] = [
        Self::Roc,
        Self::Det,
        Self::Cmc,
        Self::Hist,
        Self::Epc,
        Self::OpenSet,
        Self::Ape,
        Self::Edc,
        Self::Fnir,
        Self::Gallery,
        Self::Groups,
    ];

    /// The plots' names, in the order of `ALL`.
    pub const NAMES: [&str; 11] = [
        "roc",
        "det",
        "cmc",
        "hist",
        "epc",
        "open-set",
        "ape",
        "edc",
        "fnir-plot",
        "gallery-plot",
        "group-plot",
    ];
    /// The plots that need only each probe's best scores.
    pub const OF_SEARCHES: [Self; 4] = [Self::Cmc, Self::OpenSet, Self::Fnir, Self::Groups];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn title(self) -> &'static str {
        [
            "ROC",
            "DET",
            "CMC",
            "Score distributions",
            "Expected performance",
            "Open-set identification",
            "Bayes error",
            "Error against discard",
            "Identification errors",
            "Errors against gallery size",
            "Errors by group",
        ][self as usize]
    }
}

/// One system's part of a figure.
pub struct Curve {
    pub plot: Plot,
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    pub series: Vec<Series>,
}
