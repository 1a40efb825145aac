//! What the first rows of each column hold.

use super::layout::Layout;
use super::roles::{Role, class_of_label};
use crate::input::number::is_number;
use crate::scores::trial::Class;

/// Judgements go by most rows, so that one damaged row is reported as such rather than changing the layout.
impl Layout {
    pub(super) fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        let rows = self.top.body.rows.iter().filter(|row| row.fields.len() >= self.width);
        rows.map(move |row| row.field(column)).filter(|field| !field.is_empty())
    }

    fn mostly(&self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        let (holding, all) = self
            .values(column)
            .fold((0, 0), |(holding, all), field| (holding + usize::from(holds(field)), all + 1));
        all > 0 && 2 * holding >= all
    }

    /// The columns that hold anything and have no role yet.
    pub(super) fn free_columns(&self) -> Vec<usize> {
        // An unnamed first column is the row number that pandas and R add.
        let is_index = |column: usize| column == 0 && self.top.header.is_some() && self.names[0].is_empty();
        (0..self.width)
            .filter(|&column| {
                self.role_of(column).is_none() && !is_index(column) && self.values(column).next().is_some()
            })
            .collect()
    }

    pub(super) fn holds_numbers(&self, column: usize) -> bool {
        self.mostly(column, |field| is_number(field.as_bytes()) || field == "NA")
    }

    pub(super) fn holds_only_digits(&self, column: usize) -> bool {
        self.values(column).all(|field| field.bytes().all(|byte| byte.is_ascii_digit()))
    }

    pub(super) fn holds_labels(&self, column: usize) -> bool {
        let is_label = |field: &str| class_of_label(field.as_bytes()).is_some();
        let strays = self.values(column).filter(|field| !is_label(field)).count();
        self.mostly(column, is_label) && (strays == 0 || (strays == 1 && self.holds_both_classes(column)))
    }

    pub(super) fn holds_label_words(&self, column: usize) -> bool {
        let is_word =
            |field: &str| !is_number(field.as_bytes()) && class_of_label(field.as_bytes()).is_some();
        self.mostly(column, is_word) && (self.holds_labels(column) || self.holds_both_classes(column))
    }

    pub(super) fn holds_both_classes(&self, column: usize) -> bool {
        let holds =
            |class: Class| self.values(column).any(|field| class_of_label(field.as_bytes()) == Some(class));
        holds(Class::Genuine) && holds(Class::Impostor)
    }

    pub(super) fn holds_any(&self, column: usize, words: &[&str]) -> bool {
        self.values(column).any(|field| words.iter().any(|word| field.eq_ignore_ascii_case(word)))
    }

    pub(super) fn holds_distinct(&self, column: usize) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.values(column).all(|field| seen.insert(field))
    }

    /// Whether a column of yes and no is named like a prediction, or has a rival with two values.
    pub(super) fn could_hold_decisions(&self, column: usize) -> bool {
        let is_predicted = ["pred", "decision", "accept", "verified", "output", "result"]
            .iter()
            .any(|word| self.names[column].contains(word));
        let has_two_values = |other: usize| self.values(other).collect::<foldhash::HashSet<_>>().len() == 2;
        let could_be_score = |other: usize| !self.has(Role::Score) && self.holds_numbers(other);
        let has_rival = self
            .free_columns()
            .into_iter()
            .any(|other| other != column && has_two_values(other) && !could_be_score(other));
        is_predicted
            || (has_rival
                && self.top.body.rows.len() > 2
                && self.holds_any(column, &["true", "false", "0", "1"]))
    }

    /// The free columns that could be the score. Whole numbers beside fractions are ids, unless a header says otherwise.
    pub(super) fn score_candidates(&self) -> Vec<usize> {
        let mut columns = self.free_columns();
        columns.retain(|&column| self.holds_numbers(column));
        if columns.iter().any(|&column| !self.holds_only_digits(column)) {
            let could_be_id = |name: &str| {
                name.is_empty()
                    || ["id", "index", "idx", "number", "no"].iter().any(|ending| name.ends_with(ending))
            };
            columns.retain(|&column| !self.holds_only_digits(column) || !could_be_id(&self.names[column]));
        }
        columns
    }

    pub(super) fn with(&self, roles: &[(Role, usize)]) -> Self {
        let mut layout = self.clone();
        roles.iter().for_each(|&(role, column)| layout.assign(role, column));
        layout
    }

    /// Other ways to read the rows that give both classes, as options to type.
    pub fn other_readings(&self) -> Vec<String> {
        // Looking at every pair of columns is only worth it in a table that a person could read.
        const WIDEST: usize = 24;
        let blank = Self { roles: Default::default(), ..self.clone() };
        let columns: Vec<_> = blank.free_columns().into_iter().take(WIDEST).collect();
        let rows = &self.top.body.rows;
        let sometimes_agree = |a: usize, b: usize| {
            (1..rows.len()).contains(&rows.iter().filter(|row| row.field(a) == row.field(b)).count())
        };
        let labels = columns
            .iter()
            .filter(|&&column| blank.holds_labels(column))
            .map(|&column| vec![(Role::Label, column)]);
        let pairs =
            columns.iter().flat_map(|&a| columns.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
        let ids = pairs
            .filter(|&(a, b)| sometimes_agree(a, b))
            .map(|(a, b)| vec![(Role::Model, a), (Role::Subject, b)]);
        let mut readings = Vec::new();
        for layout in labels.chain(ids).take(WIDEST).map(|roles| blank.with(&roles)) {
            let is_ours = |other: &Self| {
                [Role::Label, Role::Model, Role::Subject, Role::Score]
                    .iter()
                    .all(|&role| other.column(role).is_none_or(|column| self.column(role) == Some(column)))
            };
            let scored = layout
                .score_candidates()
                .into_iter()
                .take(WIDEST)
                .map(|score| layout.with(&[(Role::Score, score)]));
            readings.extend(
                scored
                    .filter(|other| !is_ours(other))
                    .map(|other| format!("--columns {}", other.as_option())),
            );
        }
        if self.kind == "five columns" && sometimes_agree(0, 1) {
            readings.insert(0, "--parser 4column".to_owned());
        }
        readings.truncate(6);
        readings
    }
}
