//! What the user has said about reading score files and key files.

use regex::Regex;

use crate::error::question::Answer;
use crate::input::tables::columns::Columns;
use crate::input::trials::labels::LabelValues;
use crate::metrics::class::Class;
use crate::metrics::direction::Direction;
use crate::trials::batch::Field;
use crate::trials::columns::filter::Condition;

/// FaceRecLib's layouts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Parser {
    /// Model, subject, probe and score
    #[cfg_attr(feature = "cli", value(name = "4column"))]
    FourColumn,
    /// Model, the model's label, subject, probe and score
    #[cfg_attr(feature = "cli", value(name = "5column"))]
    FiveColumn,
}

/// What the diagonal of a square matrix of scores holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Diagonal {
    /// Two samples of one subject
    Genuine,
    /// A sample against itself, which is left out
    #[cfg_attr(feature = "cli", value(name = "self"))]
    SameSample,
}

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Scores, and the class of each.
    Trials,
    /// Scores that all belong to this class.
    OneClass(Class),
    /// Scores whose classes a key file gives.
    ScoresForKey,
    /// The ids of trials, with their classes but no scores.
    TrialList,
}

/// Spare columns, with their headings.
pub type SpareColumns = std::sync::Arc<std::sync::Mutex<Vec<(Field, String)>>>;

/// The options that are given separately for score files and for key files.
#[derive(Clone, Default)]
pub struct TableOptions {
    pub columns: Option<Columns>,
    pub has_header: Option<bool>,
}

#[derive(Clone, Default)]
pub struct ReadOptions {
    pub scores: TableOptions,
    pub key: TableOptions,
    pub parser: Option<Parser>,
    /// The column of the score, where each of several is a system.
    pub score_column: Option<String>,
    pub label_values: Option<LabelValues>,

    pub conditions: Vec<Condition>,
    pub id_pattern: Option<Regex>,
    /// Whether every field in a file of one class is a score.
    pub flatten: bool,

    /// Whether a key file lists only the genuine trials.
    pub mates_only: bool,
    /// Whether the rows are only each search's best candidates.
    pub are_candidates: bool,
    /// The names of the columns that are wanted as attributes.
    pub attributes: Vec<String>,
    pub wants_attack_types: bool,
    /// The columns that other systems have their scores in.
    pub score_columns: Vec<String>,
    /// A scan records here the spare columns that it supplied.
    pub spare_columns: SpareColumns,
    /// None until the user or an answer states the direction.
    pub direction: Option<Direction>,
    pub diagonal: Option<Diagonal>,
    /// Whether the files belong to the verifier of a tandem system. Its subsets follow the
    /// countermeasure's, so they are never asked about.
    pub is_of_verifier: bool,
    /// The heading of the labels in a protocol's files, if they have a header.
    pub label_heading: Option<&'static str>,
}

impl ReadOptions {
    /// These options, for a scan that must give the `wanted` columns.
    pub fn wanting(&self, wanted: &[Field]) -> Self {
        Self {
            attributes: wanted
                .iter()
                .filter_map(Field::attribute)
                .map(str::to_owned)
                .collect(),
            wants_attack_types: wanted.contains(&Field::AttackType),
            ..self.clone()
        }
    }

    pub fn needs_classes(&self, purpose: Purpose) -> bool {
        purpose == Purpose::Trials || (purpose == Purpose::TrialList && !self.mates_only)
    }

    pub fn table(&self, purpose: Purpose) -> &TableOptions {
        if purpose == Purpose::TrialList {
            &self.key
        } else {
            &self.scores
        }
    }

    /// These options with a change to those of one kind of table.
    pub fn changed(&self, purpose: Purpose, change: impl FnOnce(&mut TableOptions)) -> Self {
        let mut changed = self.clone();
        change(if purpose == Purpose::TrialList {
            &mut changed.key
        } else {
            &mut changed.scores
        });
        changed
    }

    /// The flags that turn the `given` options into these.
    pub fn answer_beyond(&self, given: &Self) -> Answer {
        let mut answer = Answer::default();
        let tables = [
            (&self.scores, &given.scores, "header", "columns"),
            (&self.key, &given.key, "key-header", "key-columns"),
        ];
        for (ours, given, header_option, columns_option) in tables {
            if let Some(has_header) = ours.has_header
                && given.has_header.is_none()
            {
                answer = answer.with(header_option, if has_header { "yes" } else { "no" });
            }
            if let Some(columns) = &ours.columns
                && ours.columns != given.columns
            {
                answer = answer.with(columns_option, columns);
            }
        }
        if let Some(values) = &self.label_values
            && given.label_values.is_none()
        {
            answer = answer.with("classes", values);
        }
        if self.flatten && !given.flatten {
            answer = answer.with_flag("flatten");
        }
        if self.mates_only && !given.mates_only {
            answer = answer.with_flag("mates-only");
        }
        if let (Some(direction), None) = (self.direction, given.direction) {
            answer = answer.with_flag(if direction == Direction::Distance {
                "distance"
            } else {
                "similarity"
            });
        }
        answer
    }
}
