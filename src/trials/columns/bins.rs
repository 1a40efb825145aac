//! Dividing a column of numbers into ranges.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::support::text::{number_in, quoted, shortest};
use crate::trials::batch::is_no_group;
use crate::trials::text_column::TextColumn;

/// A column of decimal numbers with more distinct values than this is binned.
pub const MOST_UNBINNED: usize = 20;
const EQUAL_BINS: usize = 5;

/// The edges that divide a column of numbers into ranges, as in `age=30,45`. Each range includes
/// its lower edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Bins {
    pub(crate) column: String,
    edges: Vec<f64>,
    /// The edges as they were typed.
    texts: Vec<String>,
    /// The name of each bin. There is one more bin than edges.
    pub(crate) names: Vec<String>,
}

impl FromStr for Bins {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let advice = || {
            error!(
                InvalidOption,
                "write a column and its rising edges, like age=30,45"
            )
        };
        let (column, edges) = text.split_once('=').or_fail(advice)?;
        let texts: Vec<_> = edges
            .split(',')
            .map(|edge| edge.trim().to_owned())
            .collect();
        let edges: Option<Vec<_>> = texts
            .iter()
            .map(|edge| number_in(edge.as_bytes()))
            .collect();
        let edges = edges
            .filter(|edges| edges.is_sorted_by(|a, b| a < b))
            .or_fail(advice)?;
        Ok(Self::new(column.trim(), edges, texts))
    }
}

impl fmt::Display for Bins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.column, self.texts.join(","))
    }
}

impl Bins {
    fn new(column: &str, edges: Vec<f64>, texts: Vec<String>) -> Self {
        let mut names = vec![format!("under {}", texts[0])];
        names.extend(
            texts
                .windows(2)
                .map(|ends| format!("{} to {}", ends[0], ends[1])),
        );
        names.push(format!("{} and up", texts[texts.len() - 1]));
        Self {
            column: column.to_owned(),
            edges,
            texts,
            names,
        }
    }

    /// Up to five bins with about equal counts of `numbers`, whose edges have few digits. None if
    /// nearly all are equal.
    pub(crate) fn equal(column: &str, mut numbers: Vec<f64>) -> Option<Self> {
        numbers.retain(|number| number.is_finite());
        numbers.sort_unstable_by(f64::total_cmp);
        let below = |edge: f64| numbers.partition_point(|&number| number < edge);
        let edge = |part: usize| {
            let exact = *numbers.get(part * numbers.len() / EQUAL_BINS)?;
            let mut rounded =
                (0..17).filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok());
            rounded
                .find(|&edge| 50 * below(edge).abs_diff(below(exact)) <= numbers.len())
                .filter(|&edge| below(edge) > 0)
        };
        let mut edges: Vec<_> = (1..EQUAL_BINS)
            .filter_map(edge)
            .map(|edge| edge + 0.0)
            .collect();
        edges.dedup_by(|later, earlier| later <= earlier);
        let texts: Vec<_> = edges.iter().map(|&edge| shortest(edge)).collect();
        (!edges.is_empty()).then(|| Self::new(column, edges, texts))
    }

    /// The default bins of a column, if it has decimal numbers and many distinct values.
    pub(crate) fn of_fractions(name: &str, column: &TextColumn) -> Option<Self> {
        let numbers = numbers_of(column)?;
        let distinct = numbers.iter().filter(|number| !number.is_nan());
        if distinct.clone().count() <= MOST_UNBINNED
            || distinct.clone().all(|number| number.fract() == 0.0)
        {
            return None;
        }
        Self::equal(
            name,
            column
                .codes
                .iter()
                .map(|&code| numbers[code as usize])
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn number_of(&self, value: f64) -> usize {
        self.edges.partition_point(|&edge| edge <= value)
    }

    /// The name of a field's bin. It is empty for a placeholder.
    #[inline]
    pub(crate) fn name_of(&self, field: &[u8]) -> Result<&[u8]> {
        if let Some(value) = number_in(field) {
            return Ok(self.names[self.number_of(value)].as_bytes());
        }
        ensure!(
            is_no_number(field),
            InvalidValue,
            "--bins divides numbers, but {} has {}",
            quoted(&self.column),
            quoted(field)
        );
        Ok(&[])
    }
}

/// Whether a field of a numeric column is a missing value.
pub fn is_no_number(field: &[u8]) -> bool {
    is_no_group(field)
        || ["na", "n/a", "null", "none", "?"]
            .iter()
            .any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
}

/// The number of each distinct value, with NaN for a placeholder. None if the column has other
/// text.
pub fn numbers_of(column: &TextColumn) -> Option<Vec<f64>> {
    column
        .names
        .iter()
        .map(|name| number_in(name).or(is_no_number(name).then_some(f64::NAN)))
        .collect()
}
