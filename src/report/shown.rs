//! Which parts of a report people are shown.

use crate::error::Error;
use crate::report::Report;
use crate::report::checks::Check;
use crate::report::metric::{Better, MetricKey, Prominence, Unit};
use crate::report::note::Note;
use crate::report::reading::Reading;
use crate::report::result_row::{ResultRow, Set};
use crate::report::short_names::shorten;
use crate::report::view::Scope;
use crate::support::text::counted;

impl Report {
    pub(crate) fn has_many_systems(&self) -> bool {
        self.view.is_leaderboard || self.systems().len() > MOST_COLUMNS
    }

    pub(crate) fn shown_keys(
        &self,
        results: &[Option<&ResultRow>],
        least: Prominence,
    ) -> Vec<MetricKey> {
        let values = |key: MetricKey| {
            results
                .iter()
                .flatten()
                .filter_map(move |result| result.get(key))
        };
        let (asked, failure_keys): (foldhash::HashSet<_>, _) =
            (self.view.asked.iter().collect(), self.failure_keys());
        let scope = match results.iter().flatten().next() {
            Some(first) if first.group.is_none() => Scope::Whole(first.set),
            _ => Scope::Groups,
        };
        let is_in = |list: &[(Scope, MetricKey)], key: &MetricKey| {
            least == Prominence::Headline && list.contains(&(scope, *key))
        };
        let is_prominent = |key: &MetricKey| {
            // Differences have a listing of their own.
            asked.contains(key)
                || failure_keys.contains(key)
                || is_in(&self.view.featured, key)
                || (!key.is_delta
                    && key.metric.prominence >= least
                    && !is_in(&self.view.redundant, key))
        };
        let mut keys = self.view.only.clone();
        if keys.is_empty() {
            keys.extend(self.keys().into_iter().filter(is_prominent));
        } else {
            keys.extend(
                failure_keys
                    .iter()
                    .filter(|key| !self.view.only.contains(key)),
            );
        }
        keys.retain(|&key| values(key).next().is_some());
        keys
    }

    /// The metrics that the terminal's tables show for one row.
    pub(crate) fn keys_shown_of(&self, row: &ResultRow) -> Vec<MetricKey> {
        self.shown_keys(
            &[Some(row)],
            if self.has_many_systems() || row.group.is_some() {
                Prominence::Headline
            } else {
                Prominence::Usual
            },
        )
    }

    /// The metrics in the tables of whole sets: the usual ones if `is_full`, or else the headline
    /// ones.
    fn keys_in_tables(&self, is_full: bool) -> Vec<MetricKey> {
        let least = if is_full {
            Prominence::Usual
        } else {
            Prominence::Headline
        };
        let mut keys = indexmap::IndexSet::<_, foldhash::fast::RandomState>::default();
        for set in self.sets() {
            let wholes = self
                .results
                .iter()
                .filter(|result| result.group.is_none() && result.set == set);
            keys.extend(self.shown_keys(&wholes.map(Some).collect::<Vec<_>>(), least));
        }
        keys.into_iter().collect()
    }

    /// The notes that concern the metrics in the tables. `is_full` is as in `keys_in_tables`.
    pub(crate) fn shown_notes(&self, is_full: bool) -> Vec<Note> {
        let mut keys = self.keys_in_tables(is_full);
        keys.extend(&self.view.asked);
        let keys: Vec<_> = keys.iter().map(ToString::to_string).collect();
        let narrowed: Vec<_> = self
            .notes
            .iter()
            .filter_map(|note| note.about(&keys))
            .collect();
        let mut seen = foldhash::HashSet::default();
        narrowed
            .into_iter()
            .filter(|note| seen.insert(note.to_string()))
            .collect()
    }

    /// The text of the notes, limited to a few of each kind.
    pub(crate) fn note_messages(&self, notes: &[Note]) -> Vec<String> {
        const MOST_OF_A_KIND: usize = 5;
        let (mut messages, mut counts) = (Vec::new(), foldhash::HashMap::<_, usize>::default());
        for note in notes {
            let count = counts.entry(note.code()).or_default();
            *count += 1;
            if *count <= MOST_OF_A_KIND {
                messages.push(self.note_message(note));
            } else if *count == MOST_OF_A_KIND + 1 {
                messages.push(format!(
                    "further notes of the kind `{}` are in the JSON report",
                    note.code()
                ));
            }
        }
        messages
    }

    /// Gives short names to the systems, which are named after their paths.
    pub(crate) fn shorten_names(&mut self) {
        // A fused system has its short name already.
        let is_open = |system: &str| !self.view.short_names.contains_key(system);
        let systems: Vec<_> = self
            .systems()
            .into_iter()
            .filter(|system| is_open(system))
            .collect();
        let mut results = self.results.iter().filter(|result| is_open(&result.system));
        let are_files = !self.view.is_leaderboard
            && results.all(|result| result.source.contains(&result.system));
        if !systems.is_empty()
            && let Some(short) = shorten(&systems, are_files)
        {
            let named: Vec<_> = systems.iter().map(ToString::to_string).zip(short).collect();
            self.view.short_names.extend(named);
        }
    }

    pub(crate) fn caption(&self) -> Option<String> {
        self.caption
            .as_deref()
            .map(|caption| self.view.terms().reword(caption))
    }

    /// The performance metrics that tables show without an interval.
    pub(crate) fn shown_without_interval(&self) -> Vec<MetricKey> {
        let wholes = self.results.iter().filter(|result| result.group.is_none());
        let mut keys = self.keys_in_tables(!self.has_many_systems());
        keys.retain(|&key| {
            let mut values = wholes.clone().filter_map(|result| result.get(key));
            matches!(key.metric.better, Better::Lower | Better::Higher)
                && key.metric.unit != Unit::Count
                && values.any(|measured| measured.interval.is_none())
        });
        keys
    }

    pub(crate) fn systems(&self) -> Vec<&str> {
        systems_of(&self.results)
    }

    /// The set as tables name it. A development set is named only if there is an evaluation set
    /// too.
    pub(crate) fn shown_set(&self, set: Option<Set>) -> Option<Set> {
        set.filter(|_| self.names_its_sets())
    }

    pub(crate) fn names_its_sets(&self) -> bool {
        self.results
            .iter()
            .any(|result| result.set == Some(Set::Eval))
    }

    pub(crate) fn sets(&self) -> Vec<Option<Set>> {
        let sets = [None, Some(Set::Dev), Some(Set::Eval)].into_iter();
        sets.filter(|&set| self.results.iter().any(|result| result.set == set))
            .collect()
    }
}

pub fn systems_of(rows: &[ResultRow]) -> Vec<&str> {
    let mut systems: Vec<_> = rows.iter().map(|row| &*row.system).collect();
    systems.dedup();
    systems
}

/// More systems than this no longer fit side by side.
const MOST_COLUMNS: usize = 4;

impl Report {
    /// A sentence for each way in which files were read. Files that were read alike share one.
    pub(crate) fn reading_sentences(&self) -> Vec<String> {
        const MOST_SENTENCES: usize = 8;
        let mut kinds: Vec<Vec<&Reading>> = Vec::new();
        let mut places = foldhash::HashMap::default();
        for reading in &self.readings {
            let place = *places
                .entry((&reading.layout, &reading.left_out))
                .or_insert(kinds.len());
            kinds.resize_with(kinds.len().max(place + 1), Vec::new);
            kinds[place].push(reading);
        }
        let mut sentences: Vec<_> = kinds
            .iter()
            .take(MOST_SENTENCES)
            .map(|alike| sentence(alike))
            .collect();
        if kinds.len() > MOST_SENTENCES {
            sentences.push("The JSON report says how the other files were read.".to_owned());
        }
        sentences
    }
}

fn sentence(alike: &[&Reading]) -> String {
    let Reading {
        file,
        layout,
        left_out,
    } = alike[0];
    let files = match alike {
        [_] => file.clone(),
        [_, other] if file.len() + other.file.len() < 40 => format!("{file} and {}", other.file),
        _ => format!("{file} and {} more", alike.len() - 1),
    };
    if left_out.is_empty() {
        format!("Read {files} as {layout}.")
    } else {
        format!(
            "Read {files} as {layout}; left out {}.",
            left_out.join("; ")
        )
    }
}

impl Report {
    pub(crate) fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed)
    }

    /// The comparisons with a baseline: a few to show at once, and the rest. Failed checks come
    /// first, and among them the best-known metrics.
    pub(crate) fn changes(&self) -> [Vec<&Check>; 2] {
        const MOST_SHOWN: usize = 10;
        let mut all: Vec<_> = self
            .checks
            .iter()
            .filter_map(|check| Some((check, check.before?.0)))
            .collect();
        let is_leading = |key: MetricKey| {
            key.metric.prominence == Prominence::Headline
                || key.at.is_some()
                || self.view.only.contains(&key)
                || self.view.asked.contains(&key)
        };
        all.sort_by_key(|&(check, key)| {
            (
                check.passed,
                check.group.is_some(),
                !is_leading(key),
                key.metric.prominence == Prominence::Hidden,
            )
        });
        let count = all
            .iter()
            .take(MOST_SHOWN)
            .take_while(|&&(check, key)| {
                !check.passed || (check.group.is_none() && is_leading(key))
            })
            .count();
        [&all[..count], &all[count..]].map(|part| part.iter().map(|&(check, _)| check).collect())
    }

    /// One sentence on the checks, if there are any.
    pub(crate) fn verdict(&self) -> Option<String> {
        let all = counted(self.checks.len(), "check");
        match self.failures().count() {
            _ if self.checks.is_empty() => None,
            0 => Some(format!("{all} passed")),
            failed => Some(format!("{failed} of {all} failed")),
        }
    }
}

impl Report {
    pub(crate) fn note_message(&self, note: &Note) -> String {
        self.view
            .word_note
            .map_or_else(|| note.to_string(), |word| word(note))
    }

    /// The message of each error.
    pub(crate) fn error_messages(&self) -> Vec<String> {
        self.errors.iter().map(Error::to_string).collect()
    }
}
