//! Parsing the limits that users type.

use crate::error::{Error, Result, bail, ensure, error};
use crate::report::metric::{Better, Catalogue, MetricKey, Unit};
use crate::report::result_row::Set;
use crate::support::amount::parse_amount;
use crate::support::text::{shift_point, shortest};

/// Reads `[SET.]KEY`.
pub fn parse_scoped_key(text: &str, catalogue: Catalogue) -> Result<(Option<Set>, MetricKey)> {
    let Some((set, key)) = text.split_once('.').filter(|(set, _)| !set.contains('@')) else {
        return Ok((None, MetricKey::parse(text, catalogue)?));
    };
    let Some(set) = Set::BOTH
        .into_iter()
        .find(|known| set.trim().eq_ignore_ascii_case(known.name()))
    else {
        bail!(
            InvalidOption,
            "`{set}` is not a set; write dev.{key} or eval.{key}"
        );
    };
    Ok((Some(set), MetricKey::parse(key, catalogue)?))
}

/// Parses a limit on a metric. Without `%`, a limit of 0.5 or more on an error rate is rejected: it
/// would let everything pass, and was surely meant in per cent.
pub fn parse_limit(text: &str, key: MetricKey) -> Result<f64> {
    if key.is_delta {
        return Amount::parse(text)?.as_difference(key);
    }
    let Amount {
        value,
        is_percentage,
    } = Amount::parse(text)?;
    let is_error_rate = key.metric.unit == Unit::Rate && key.metric.better == Better::Lower;
    let is_too_high = if is_error_rate {
        value >= 0.5
    } else {
        key.metric.is_fraction && value > 1.0
    };
    ensure!(is_percentage || !is_too_high, ask_for_percent(value, key));
    Ok(value)
}

/// A number as it was typed.
#[derive(Clone, Copy)]
pub struct Amount {
    pub value: f64,
    is_percentage: bool,
}

impl Amount {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self {
            value: parse_amount(text)?,
            is_percentage: text.trim_end().ends_with('%'),
        })
    }

    /// The amount as a change in the metric. For a rate, 0.1 or more without `%` is rejected as a
    /// likely mistake.
    pub fn as_difference(self, key: MetricKey) -> Result<f64> {
        ensure!(
            self.is_percentage || !key.metric.is_fraction || self.value.abs() < 0.1,
            ask_for_percent(self.value, key)
        );
        Ok(self.value)
    }
}

/// Formats two numbers, with every digit if they would otherwise look alike.
pub fn told_apart(unit: Unit, numbers: [f64; 2]) -> [String; 2] {
    let shown = numbers.map(|number| unit.show(number));
    if shown[0] == shown[1] && numbers[0] != numbers[1] && !numbers[0].is_nan() {
        numbers.map(shortest)
    } else {
        shown
    }
}

fn ask_for_percent(value: f64, key: MetricKey) -> Error {
    error!(
        InvalidOption,
        "for {key}, {value} means {}%; write {value}%, or {}% if that is what you mean",
        shift_point(value, 2),
        shift_point(value, 2)
    )
}
