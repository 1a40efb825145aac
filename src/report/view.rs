//! How the user wants the results shown.

use super::metric::MetricKey;
use super::note::Note;
use super::result_row::Set;
use super::terms::Terms;

#[derive(Default)]
pub struct View {
    /// The only metrics to show. If empty, tables show the prominent ones and `asked`.
    pub only: Vec<MetricKey>,
    pub asked: Vec<MetricKey>,
    /// Whether tables have a row per system, however few there are.
    pub is_leaderboard: bool,
    /// The metrics that a leaderboard shows beside the headline ones.
    pub featured: Vec<(Scope, MetricKey)>,
    /// Headline metrics that would only repeat another.
    pub redundant: Vec<(Scope, MetricKey)>,
    /// The words for the two errors, if the user has chosen them.
    pub terms: Option<Terms>,
    /// The metric that the user has sorted the systems by.
    pub sorted_by: Option<MetricKey>,
    /// Whether the user has given the systems' order.
    pub has_own_order: bool,
    pub digits: Option<usize>,
    /// The short name of each system, for figures, papers and narrow tables.
    pub short_names: foldhash::HashMap<String, String>,
    /// Names, each with the LaTeX that stands for it.
    pub latex_names: Vec<(String, String)>,
    /// The position of each system, if the experiments form a table of systems by data sets.
    pub places: foldhash::HashMap<String, TablePosition>,
    /// A function that words a note, in place of the note's own sentence.
    pub word_note: Option<fn(&Note) -> String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Whole(Option<Set>),
    Groups,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TablePosition {
    pub system: String,
    /// The data set, which is empty if all experiments use the same one.
    pub dataset: String,
    pub run: Option<String>,
}

impl View {
    /// The terms to use. A user who asks for a TAR at a FAR expects those words in the figures too.
    pub fn terms(&self) -> Terms {
        let has_tar = self
            .only
            .iter()
            .chain(&self.asked)
            .any(|key| key.metric.name == "tar");
        self.terms
            .unwrap_or(if has_tar { Terms::Far } else { Terms::Fmr })
    }

    pub fn label(&self, key: MetricKey) -> String {
        self.terms().reword(&key.label())
    }

    pub fn short_name<'a>(&'a self, system: &'a str) -> &'a str {
        self.short_names.get(system).map_or(system, String::as_str)
    }

    /// The short name, without any data set.
    pub fn row_name<'a>(&'a self, system: &'a str) -> &'a str {
        self.places
            .get(system)
            .map_or(self.short_name(system), |place| &place.system)
    }

    pub fn dataset_of(&self, system: &str) -> Option<&str> {
        Some(&*self.places.get(system)?.dataset).filter(|name| !name.is_empty())
    }
}
