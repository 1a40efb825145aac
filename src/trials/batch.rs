//! Trials as typed columns: the one form in which every source hands them over.

use std::borrow::Cow;

use crate::error::{Result, RowError};
use crate::metrics::class::Class;
/// A text column of the trials. A trial compares a model with a probe, and each of these two sides
/// has a name and a subject, as far as the input gives them.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    /// The name of the model, which is the enrolled reference.
    Model,
    /// The subject of the model, where the input has that beside the model's name.
    ModelSubject,
    /// The name of the probe sample.
    Probe,
    ProbeSubject,
    AttackType,
    /// The numeric index of a data frame. It can join rows, but names no sample.
    Index,
    /// Any other column, by the name that the user gave.
    Attribute(String),
    /// A side table's attribute that is only shown beside a trial, so the model or probe may lack
    /// it.
    Shown(String),
    /// The unused column with this number, in the score file or its key file. Unlike an attribute,
    /// asking for it does not change how the file is read.
    Spare {
        of_key: bool,
        number: usize,
    },
}

impl Field {
    pub const IDS: [Self; 4] = [
        Self::Model,
        Self::ModelSubject,
        Self::Probe,
        Self::ProbeSubject,
    ];

    pub fn attribute(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) => Some(name),
            _ => None,
        }
    }

    pub fn shown_attribute(&self) -> Option<&str> {
        match self {
            Self::Shown(name) => Some(name),
            _ => None,
        }
    }

    /// The spare columns that are looked at: the first twelve of each file.
    pub fn spares() -> impl Iterator<Item = Self> {
        [false, true]
            .into_iter()
            .flat_map(|of_key| (0..12).map(move |number| Self::Spare { of_key, number }))
    }

    /// The fields of both lists, each once.
    pub fn union(first: &[Self], second: &[Self]) -> Vec<Self> {
        let mut fields = Vec::new();
        for field in first.iter().chain(second) {
            if !fields.contains(field) {
                fields.push(field.clone());
            }
        }
        fields
    }
}

/// A number for each trial of a batch.
#[derive(Clone)]
pub enum Numbers<'a> {
    /// Consecutive numbers that start at this one.
    From(u64),
    Same(u64),
    Listed(Cow<'a, [u64]>),
}

impl Numbers<'_> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        match self {
            Self::From(first) => first + index as u64,
            Self::Same(number) => *number,
            Self::Listed(numbers) => numbers[index],
        }
    }

    /// Appends the first `count` numbers to `list`.
    pub fn append_to(&self, list: &mut Vec<u64>, count: usize) {
        match self {
            Self::From(first) => list.extend(*first..first + count as u64),
            Self::Same(number) => list.resize(list.len() + count, *number),
            Self::Listed(numbers) => list.extend_from_slice(numbers),
        }
    }
}

/// Some trials of one set, a column at a time.
#[derive(Clone)]
pub struct Batch<'a> {
    /// The position of each trial in its source. Batches arrive in any order, so whatever depends
    /// on the order of trials sorts by these. They may have gaps.
    pub rows: Numbers<'a>,
    /// The line that messages and listings give for each trial, or 0 if the source has no lines.
    pub lines: Numbers<'a>,
    pub classes: Cow<'a, [Class]>,
    /// NaN is a failure to acquire.
    pub scores: Cow<'a, [f64]>,
    /// How many comparisons each trial stands for. It is empty if each stands for one.
    pub counts: Cow<'a, [u64]>,
    /// The text columns that the sink wants and the source has.
    pub columns: Vec<(&'a Field, Vec<&'a [u8]>)>,
    /// Whether a filter has ruled these rows out. They then have only their ids.
    pub is_left_out: bool,
}

impl<'a> Batch<'a> {
    /// A batch with no lines, counts or text columns.
    pub fn new(
        rows: Numbers<'a>,
        classes: impl Into<Cow<'a, [Class]>>,
        scores: impl Into<Cow<'a, [f64]>>,
    ) -> Self {
        Self {
            rows,
            lines: Numbers::Same(0),
            classes: classes.into(),
            scores: scores.into(),
            counts: Cow::default(),
            columns: Vec::new(),
            is_left_out: false,
        }
    }

    pub fn on_lines(self, lines: Numbers<'a>) -> Self {
        Self { lines, ..self }
    }

    /// Adds each `wanted` column that `column_of` can give.
    pub fn with_columns(
        mut self,
        wanted: &'a [Field],
        mut column_of: impl FnMut(&Field) -> Option<Vec<&'a [u8]>>,
    ) -> Self {
        for field in wanted {
            if let Some(column) = column_of(field) {
                self.columns.push((field, column));
            }
        }
        self
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn column(&self, field: &Field) -> Texts<'_> {
        let found = self.columns.iter().find(|(other, _)| *other == field);
        Texts(found.map_or(&[], |(_, column)| column))
    }

    pub fn ids(&self) -> Ids<'_> {
        let [model, model_subject, probe, probe_subject] =
            Field::IDS.map(|field| self.column(&field));
        Ids {
            model,
            model_subject,
            probe,
            probe_subject,
        }
    }

    #[inline(always)]
    pub fn count(&self, index: usize) -> u64 {
        self.counts.get(index).copied().unwrap_or(1)
    }

    /// The trials at these indices.
    pub fn select(&self, indices: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
            indices
                .iter()
                .filter_map(|&index| values.get(index).copied())
                .collect()
        }
        let numbers =
            |all: &Numbers| Numbers::Listed(indices.iter().map(|&index| all.get(index)).collect());
        Self {
            rows: numbers(&self.rows),
            lines: numbers(&self.lines),
            classes: pick(&self.classes, indices).into(),
            scores: pick(&self.scores, indices).into(),
            counts: pick(&self.counts, indices).into(),
            columns: self
                .columns
                .iter()
                .map(|(field, column)| (*field, pick(column, indices)))
                .collect(),
            is_left_out: self.is_left_out,
        }
    }

    /// The trials whose indices pass `test`.
    pub fn filter(self, test: impl Fn(usize) -> bool) -> Self {
        let indices: Vec<_> = (0..self.len()).filter(|&index| test(index)).collect();
        if indices.len() == self.len() {
            self
        } else {
            self.select(&indices)
        }
    }

    /// Visits the index of each trial. The first error gains that trial's line.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize) -> Result<()>) -> Result<(), RowError> {
        for index in 0..self.len() {
            if let Err(error) = visit(index) {
                return Err(RowError {
                    line: self.lines.get(index),
                    error,
                });
            }
        }
        Ok(())
    }
}

/// A text column of a batch. If the source lacks the column, each of its values is empty.
#[derive(Clone, Copy)]
pub struct Texts<'a>(&'a [&'a [u8]]);

impl<'a> Texts<'a> {
    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [u8] {
        self.0.get(index).copied().unwrap_or_default()
    }

    /// The first `count` values.
    pub fn iter(self, count: usize) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..count).map(move |index| self.get(index))
    }

    pub fn is_absent(self) -> bool {
        self.0.is_empty()
    }
}

/// The id columns of a batch.
#[derive(Clone, Copy)]
pub struct Ids<'a> {
    pub model: Texts<'a>,
    pub model_subject: Texts<'a>,
    pub probe: Texts<'a>,
    pub probe_subject: Texts<'a>,
}

impl<'a> Ids<'a> {
    /// Most files name a model after its subject, so the name serves where no subject is given.
    #[inline(always)]
    pub fn model_subject(&self, index: usize) -> &'a [u8] {
        match self.model_subject.get(index) {
            [] => self.model.get(index),
            subject => subject,
        }
    }

    /// The model's subject, the probe's subject and the probe, as four-column files have them.
    #[inline(always)]
    pub fn four_columns(&self, index: usize) -> [&'a [u8]; 3] {
        [
            self.model_subject(index),
            self.probe_subject.get(index),
            self.probe.get(index),
        ]
    }
}

/// The two columns that name a trial in a join. A trial with only one id has it as its probe.
pub const JOIN_FIELDS: [Field; 2] = [Field::Model, Field::Probe];

/// Whether a value is a placeholder. A numeric column has NaN where a text column is empty.
#[inline(always)]
pub fn is_no_group(value: &[u8]) -> bool {
    matches!(value, b"" | b"-" | b"NaN" | b"nan")
}

/// Sets `name` to the group of a trial in several columns, such as `f/old`. A placeholder in any of
/// them leaves `name` empty.
#[inline(always)]
pub fn group_name(columns: &[Texts], index: usize, name: &mut Vec<u8>) {
    name.clear();
    for column in columns {
        let value = column.get(index);
        if is_no_group(value) {
            return name.clear();
        }
        if !name.is_empty() {
            name.push(b'/');
        }
        name.extend_from_slice(value);
    }
}
