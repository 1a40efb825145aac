//! Keeping only the rows that have certain values.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::report::Report;
use crate::support::text::{number_in, quoted};

/// A condition on a column, such as `split=test` or `age>=30`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// A heading, or a number from 1.
    pub column: String,
    /// How a row's value is compared.
    pub operator: Operator,
    /// What it is compared with.
    pub value: String,
}

/// How a [`Condition`] compares. All but the first two compare numbers, and an empty value passes
/// none of those.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

/// The operators' symbols. One that is a prefix of another comes after it.
const SIGNS: [(&str, Operator); 7] = [
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
];

impl Condition {
    pub(crate) fn compares_numbers(&self) -> bool {
        !matches!(self.operator, Operator::Equal | Operator::NotEqual)
    }

    /// The error for a column that has `text` where this needs a number.
    pub(crate) fn not_a_number(&self, text: &[u8]) -> Error {
        error!(
            InvalidValue,
            "--where {} compares numbers, but that column has {}",
            quoted(self.to_string()),
            quoted(text)
        )
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sign_at = |start: usize| {
            SIGNS
                .iter()
                .find(|(sign, _)| text[start..].starts_with(sign))
                .map(|found| (start, *found))
        };
        let (start, (sign, operator)) = text
            .char_indices()
            .find_map(|(start, _)| sign_at(start))
            .or_fail(not_a_condition)?;
        let (column, value) = (text[..start].trim(), text[start + sign.len()..].trim());
        let condition = Self {
            column: column.to_owned(),
            operator,
            value: value.to_owned(),
        };
        let has_number = number_in(value.as_bytes()).is_some();
        // `=>` and `=<` are typos for `>=` and `<=`, and would match no row.
        let is_slip = value.strip_prefix(['<', '>']).is_some_and(|rest| {
            number_in(rest.trim_start_matches('=').trim().as_bytes()).is_some()
        });
        ensure!(
            !column.ends_with('~')
                && (has_number || !condition.compares_numbers())
                && (!is_slip || sign == "=="),
            not_a_condition()
        );
        Ok(condition)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sign, _) = SIGNS
            .iter()
            .rfind(|(_, operator)| *operator == self.operator)
            .expect("each has a sign");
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
/// of it, and passes all its other conditions.
#[derive(Clone, Default)]
pub struct Filter {
    tests: Vec<Test>,
    conditions: Vec<Condition>,
}

#[derive(Clone)]
struct Test {
    column: usize,
    operator: Operator,
    values: Vec<String>,
    /// The first value, where that is a number.
    number: f64,
}

impl Test {
    #[inline]
    fn passes(&self, field: &[u8]) -> bool {
        let is_listed = || self.values.iter().any(|value| is_value(field, value));
        let number = || number_in(field).unwrap_or(f64::NAN);
        match self.operator {
            Operator::Equal => is_listed(),
            Operator::NotEqual => !is_listed(),
            Operator::Less => number() < self.number,
            Operator::AtMost => number() <= self.number,
            Operator::Greater => number() > self.number,
            Operator::AtLeast => number() >= self.number,
        }
    }
}

impl Filter {
    /// Builds a filter from the `conditions` whose column `find` knows.
    pub fn new(conditions: &[Condition], find: impl Fn(&str) -> Option<usize>) -> Self {
        let mut filter = Self::default();
        for condition in conditions {
            let Some(column) = find(&condition.column) else {
                continue;
            };
            let (value, operator) = (condition.value.clone(), condition.operator);
            let is_same = |test: &&mut Test| {
                (test.column, test.operator) == (column, operator) && !condition.compares_numbers()
            };
            match filter.tests.iter_mut().find(is_same) {
                Some(test) => test.values.push(value),
                None => filter.tests.push(Test {
                    column,
                    operator,
                    number: number_in(value.as_bytes()).unwrap_or(f64::NAN),
                    values: vec![value],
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
        others.all(|test| test.passes(field(test.column)))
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
        let number = number_in(field);
        number.is_some() && number == number_in(value.as_bytes())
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
        "write it like split=test, split!=train or 'age>=30', with a number after < and >"
    )
}
