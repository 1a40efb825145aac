//! Tables about the subjects or the samples, whose columns become attributes of the trials.

use std::sync::Arc;

use super::bins::{Bins, is_no_number};
use super::filter::{Condition, Filter, is_value};
use crate::error::{OrFail, Result, RowError, ensure, error};
use crate::metrics::class::Class;
use crate::support::text::{normalise, number_in, quoted};
use crate::trials::attributes::RowIndex;
use crate::trials::batch::{Batch, Field};
use crate::trials::ids::Lookup;
use crate::trials::text_column::TextColumn;

/// The rows of a trial's model and of its probe.
pub type RowPair = [usize; 2];

/// The row of a side that the table does not have. Each of its values is empty.
pub const NO_ROW: usize = usize::MAX;

/// Columns with their headings, and the index that finds a row by its id.
pub struct NamedColumns {
    pub index: RowIndex,
    pub columns: Vec<(String, TextColumn)>,
}

#[derive(Clone)]
pub struct SideTable {
    pub is_of_subjects: bool,
    /// Whether an attribute without a prefix means the probe's value, and no model is looked up, as
    /// for candidate lists.
    pub describes_probes: bool,
    /// The tables of the models and of the probes. They have the same headings, and are one table
    /// unless probes have their own vectors.
    pub sides: [Arc<NamedColumns>; 2],
}

/// How a trial gets one value from those of its two sides.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The value that both sides have, or else none.
    Shared,
    Model,
    Probe,
    Min,
    Gap,
}

const PREFIXES: [(&str, Form); 5] = [
    ("", Form::Shared),
    ("model.", Form::Model),
    ("probe.", Form::Probe),
    ("min.", Form::Min),
    ("gap.", Form::Gap),
];

/// The name under which trials have the attribute `name` of one side, `model` or `probe`.
pub fn of_side(side: &str, name: &str) -> Field {
    Field::Attribute(format!("{side}.{name}"))
}

/// Each way to take `name` as a prefix and a heading.
pub fn forms_of(name: &str) -> impl Iterator<Item = (Form, &str)> {
    PREFIXES.into_iter().filter_map(move |(prefix, form)| {
        let (start, heading) = name.split_at_checked(prefix.len())?;
        start
            .eq_ignore_ascii_case(prefix)
            .then_some((form, heading))
    })
}

impl SideTable {
    pub fn new(is_of_subjects: bool, table: NamedColumns) -> Self {
        let table = Arc::new(table);
        Self {
            is_of_subjects,
            describes_probes: false,
            sides: [table.clone(), table],
        }
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.sides[0]
            .columns
            .iter()
            .map(|(heading, _)| heading.as_str())
    }

    /// The attribute that the user calls `name`, such as `age` or `gap.age`.
    pub fn find(&self, name: &str) -> Option<Attribute<'_>> {
        forms_of(name).find_map(|(form, wanted)| {
            let alike = || {
                self.headings()
                    .position(|heading| normalise(heading) == normalise(wanted))
            };
            let place = self
                .headings()
                .position(|heading| heading == wanted)
                .or_else(alike)?;
            let form = if self.describes_probes && form == Form::Shared {
                Form::Probe
            } else {
                form
            };
            Some(Attribute {
                form,
                heading: &self.sides[0].columns[place].0,
                columns: self.sides.each_ref().map(|side| &side.columns[place].1),
            })
        })
    }

    /// One look-up for each side if the sides have separate tables, or else one for both.
    pub fn lookups(&self) -> Vec<Lookup<'_>> {
        let count = if Arc::ptr_eq(&self.sides[0], &self.sides[1]) {
            1
        } else {
            2
        };
        self.sides[..count]
            .iter()
            .map(|side| side.index.ids.lookup())
            .collect()
    }

    /// The rows of each trial. Unless it `needs_models`, a model may be absent from a table of
    /// samples, as a template is.
    pub fn rows_of(
        &self,
        batch: &Batch,
        lookups: &[Lookup],
        needs_models: bool,
    ) -> Result<Vec<RowPair>, RowError> {
        let (ids, mut rows) = (batch.ids(), Vec::with_capacity(batch.len()));
        let row = |side: usize, id: &[u8]| {
            let role = if self.is_of_subjects {
                "a table of subjects needs each score's model and subject"
            } else {
                "a table of samples needs each score's probe"
            };
            ensure!(
                !id.is_empty(),
                MissingColumn,
                "{role}; name them in --columns"
            );
            self.sides[side]
                .index
                .require(&lookups[side % lookups.len()], id)
        };
        batch.each(|index| {
            rows.push(if self.describes_probes {
                [
                    NO_ROW,
                    row(
                        1,
                        if self.is_of_subjects {
                            ids.probe_subject
                        } else {
                            ids.probe
                        }
                        .get(index),
                    )?,
                ]
            } else if self.is_of_subjects {
                // An attack counts as the subject that it claims to be.
                match (
                    batch.classes[index],
                    ids.model_subject(index),
                    ids.probe_subject.get(index),
                ) {
                    (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => {
                        [row(0, model)?; 2]
                    }
                    (Class::Genuine | Class::Attack, _, probe) => [row(1, probe)?; 2],
                    (Class::Impostor, model, probe) => [row(0, model)?, row(1, probe)?],
                }
            } else {
                let (model, probe) = (ids.model.get(index), row(1, ids.probe.get(index))?);
                let found = if model.is_empty() {
                    Some(probe)
                } else {
                    self.sides[0].index.find(&lookups[0], model)?
                };
                let model = found.or((!needs_models).then_some(NO_ROW)).or_fail(|| {
                    error!(
                        UnmatchedId,
                        "the model {} is not in {}; add a row for it, or write probe. before the \
                         column's name",
                        quoted(model),
                        self.sides[0].index.ids.source()
                    )
                })?;
                [model, probe]
            });
            Ok(())
        })?;
        Ok(rows)
    }
}

/// A column of a side table, in one of its forms.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub form: Form,
    pub heading: &'a str,
    /// The column for the models, and that for the probes.
    pub columns: [&'a TextColumn; 2],
}

impl<'a> Attribute<'a> {
    /// A value that is not a number, if the column has one.
    pub fn first_text(&self) -> Option<&'a [u8]> {
        let mut values = self
            .columns
            .into_iter()
            .flat_map(|column| column.names.iter());
        values.find(|value| number_in(value).is_none() && !is_no_number(value))
    }

    /// Whether any row has the value that a user typed. A gap may be any number.
    pub fn may_be(&self, value: &str) -> bool {
        self.form == Form::Gap
            || self
                .columns
                .iter()
                .flat_map(|column| column.names.iter())
                .any(|field| is_value(field, value))
    }

    /// Fails if the form needs numbers that the column does not have.
    pub fn check(&self) -> Result<()> {
        match self
            .first_text()
            .filter(|_| matches!(self.form, Form::Min | Form::Gap))
        {
            Some(text) => Err(error!(
                InvalidValue,
                "min. and gap. need numbers, but {} has {}",
                quoted(self.heading),
                quoted(text)
            )),
            None => Ok(()),
        }
    }

    /// The value for one trial. Each side is binned first, so two ages that differ may share a bin.
    /// `gap` is scratch space for a number's text.
    #[inline]
    pub fn value<'v>(
        &self,
        rows: RowPair,
        bins: Option<&'v Bins>,
        gap: &'v mut zmij::Buffer,
    ) -> Result<&'v [u8]>
    where
        'a: 'v,
    {
        let [model, probe] = [0, 1].map(|side| self.columns[side].get(rows[side]));
        let binned = |value: &'v [u8]| bins.map_or(Ok(value), |bins| bins.name_of(value));
        match self.form {
            Form::Model => binned(model),
            Form::Probe => binned(probe),
            Form::Shared => {
                let (model, probe) = (binned(model)?, binned(probe)?);
                Ok(if model == probe { probe } else { &[] })
            }
            Form::Min | Form::Gap => {
                let Some((a, b)) = number_in(model).zip(number_in(probe)) else {
                    return Ok(&[]);
                };
                if self.form == Form::Min {
                    return binned(if a < b { model } else { probe });
                }
                let text = gap.format(gap_between(a, b));
                binned(text.strip_suffix(".0").unwrap_or(text).as_bytes())
            }
        }
    }
}

/// The absolute difference, without floating-point error: that of 0.3 and 0.1 is 0.2.
pub fn gap_between(a: f64, b: f64) -> f64 {
    let gap = (a - b).abs();
    if gap.fract() == 0.0 || !(1e-6..1e6).contains(&gap) {
        gap
    } else {
        (gap * 1e9).round() / 1e9
    }
}

/// The conditions on the columns of one side table.
pub struct PairFilter<'a>(Vec<(Attribute<'a>, Filter)>);

impl<'a> PairFilter<'a> {
    pub fn new(table: &'a SideTable, conditions: &[&Condition]) -> Result<Self> {
        let mut filters = Vec::new();
        for (place, condition) in conditions.iter().enumerate() {
            let attribute = table
                .find(&condition.column)
                .expect("the conditions are this table's");
            attribute.check()?;
            if let Some(text) = attribute
                .first_text()
                .filter(|_| condition.compares_numbers())
            {
                return Err(condition.not_a_number(text));
            }
            let is_same = |name: &str| {
                table.find(name).is_some_and(|other| {
                    (other.form, other.heading) == (attribute.form, attribute.heading)
                })
            };
            if !conditions[..place]
                .iter()
                .any(|earlier| is_same(&earlier.column))
            {
                let all: Vec<_> = conditions.iter().copied().cloned().collect();
                filters.push((
                    attribute,
                    Filter::new(&all, |name| is_same(name).then_some(0)),
                ));
            }
        }
        Ok(Self(filters))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pair may pass in one order and not in the other.
    pub fn is_one_sided(&self) -> bool {
        self.0
            .iter()
            .any(|(attribute, _)| matches!(attribute.form, Form::Model | Form::Probe))
    }

    pub fn needs_models(&self) -> bool {
        self.0
            .iter()
            .any(|(attribute, _)| attribute.form != Form::Probe)
    }

    /// A condition without a prefix is tested on each side, so that `age>=30` keeps two people of
    /// 31 and 40.
    #[inline]
    pub fn keeps(&self, rows: RowPair) -> bool {
        self.0.iter().all(|(attribute, filter)| {
            if attribute.form == Form::Shared {
                return (0..2)
                    .all(|side| filter.keeps(|_| attribute.columns[side].get(rows[side])));
            }
            let mut gap = zmij::Buffer::new();
            let value = attribute.value(rows, None, &mut gap).unwrap_or_default();
            // An unknown gap or minimum fails every condition, even `!=`.
            (!value.is_empty() || !matches!(attribute.form, Form::Min | Form::Gap))
                && filter.keeps(|_| value)
        })
    }
}
