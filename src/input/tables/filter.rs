//! Keeping only the rows that have certain values.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::input::text::number::Decimal;
use crate::report::Report;

/// `COLUMN=VALUE`, or `COLUMN!=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// A heading, or a number from 1.
    pub column: String,
    /// What a row must hold there to be kept.
    pub value: String,
    /// Whether rows with the value are left out instead.
    pub excludes: bool,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (column, value) = text.split_once('=').or_fail(not_a_condition)?;
        ensure!(!column.ends_with(['<', '>', '~']), not_a_condition());
        Ok(Self {
            column: column.trim_end_matches('!').trim().to_owned(),
            value: value.strip_prefix('=').unwrap_or(value).trim().to_owned(),
            excludes: column.ends_with('!'),
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.excludes { "!=" } else { "=" };
        write!(f, "{}{sign}{}", self.column, self.value)
    }
}

/// Records the conditions among a report's settings, since a baseline must be of the same rows.
pub fn record_conditions(conditions: &[Condition], report: &mut Report) {
    let sorted: BTreeSet<_> = conditions
        .iter()
        .map(|condition| condition.to_string().to_lowercase())
        .collect();
    report.set("where", Vec::from_iter(sorted));
}

/// The conditions on one table. A row is kept if each of their columns has one of the values asked
/// of it, and none that is excluded.
#[derive(Clone, Default)]
pub struct Filter {
    tests: Vec<Test>,
    conditions: Vec<Condition>,
}

#[derive(Clone)]
struct Test {
    column: usize,
    values: Vec<String>,
    excludes: bool,
}

impl Filter {
    /// Of `conditions`, takes those whose column `find` knows.
    pub fn new(conditions: &[Condition], find: impl Fn(&str) -> Option<usize>) -> Self {
        let mut filter = Self::default();
        for condition in conditions {
            let Some(column) = find(&condition.column) else {
                continue;
            };
            let (value, excludes) = (condition.value.clone(), condition.excludes);
            match filter
                .tests
                .iter_mut()
                .find(|test| (test.column, test.excludes) == (column, excludes))
            {
                Some(test) => test.values.push(value),
                None => filter.tests.push(Test {
                    column,
                    values: vec![value],
                    excludes,
                }),
            }
            filter.conditions.push(condition.clone());
        }
        filter
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    pub fn applies(&self, condition: &Condition) -> bool {
        self.conditions.contains(condition)
    }

    pub fn uses(&self, column: usize) -> bool {
        self.tests.iter().any(|test| test.column == column)
    }

    #[inline]
    pub fn keeps<'a>(&self, field: impl Fn(usize) -> &'a [u8]) -> bool {
        self.keeps_apart_from(usize::MAX, field)
    }

    /// Whether a row would be kept if nothing were asked of the column `spared`.
    #[inline]
    pub fn keeps_apart_from<'a>(&self, spared: usize, field: impl Fn(usize) -> &'a [u8]) -> bool {
        let mut others = self.tests.iter().filter(|test| test.column != spared);
        others.all(|test| {
            test.excludes
                != test
                    .values
                    .iter()
                    .any(|value| is_value(field(test.column), value))
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self
                .conditions
                .iter()
                .map(Condition::to_string)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}

/// Whether a field is the value that the user typed, in any letter case. pandas writes 1 as `1.0`,
/// and an array holds true as 1.
#[inline]
pub fn is_value(field: &[u8], value: &str) -> bool {
    let is_same_number = || {
        let number = Decimal::Point.parse(field);
        number.is_some() && number == Decimal::Point.parse(value.as_bytes())
    };
    let is_same_flag = || match field {
        b"1" => value.eq_ignore_ascii_case("true"),
        b"0" => value.eq_ignore_ascii_case("false"),
        _ => false,
    };
    field.eq_ignore_ascii_case(value.as_bytes())
        || is_same_flag()
        || ((field.contains(&b'.') || value.contains('.')) && is_same_number())
}

fn not_a_condition() -> Error {
    error!(
        InvalidOption,
        "write it like split=test or split!=train; values cannot be compared by size"
    )
}
