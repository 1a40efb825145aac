//! Judging a report against requirements and a baseline. An error here means that it cannot be judged.

mod baseline;
mod require;

use anyhow::{Result, bail, ensure};

pub use baseline::{Baseline, Tolerance};
pub use require::Requirement;

use super::{
    Better, Catalogue, Key, Report, Set, Unit, counted, parse_amount, result_name, shift_point, shortest,
};

pub struct Check {
    pub system: String,
    pub set: Option<Set>,
    pub group: Option<String>,
    /// What must hold, such as `eer <= 10%`.
    pub rule: String,
    pub value: f64,
    pub passed: bool,
    /// What was found, in words.
    pub finding: String,
}

impl Check {
    pub fn whose(&self) -> String {
        result_name(&self.system, self.set, self.group.as_deref())
    }
}

impl Report {
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed)
    }

    /// One sentence on the checks, if there are any.
    pub fn verdict(&self) -> Option<String> {
        let all = counted(self.checks.len(), "check");
        match self.failures().count() {
            _ if self.checks.is_empty() => None,
            0 => Some(format!("{all} passed")),
            failed => Some(format!("{failed} of {all} failed")),
        }
    }
}

/// Reads `[SET.]KEY`.
pub fn parse_scoped_key(text: &str, catalogue: Catalogue) -> Result<(Option<Set>, Key)> {
    let Some((set, key)) = text.split_once('.').filter(|(set, _)| !set.contains('@')) else {
        return Ok((None, Key::parse(text, catalogue)?));
    };
    let Some(set) = Set::BOTH.into_iter().find(|known| set.trim().eq_ignore_ascii_case(known.name())) else {
        bail!("`{set}` is not a set; write dev.{key} or eval.{key}");
    };
    Ok((Some(set), Key::parse(key, catalogue)?))
}

/// Without `%`, a limit of 1 or 0.5 on an error rate would let everything pass, and was surely meant in per cent.
fn parse_limit(text: &str, key: Key) -> Result<f64> {
    if key.is_delta {
        return Amount::parse(text)?.as_difference(key);
    }
    let Amount { value, is_percentage } = Amount::parse(text)?;
    let is_error_rate = key.metric.unit == Unit::Rate && key.metric.better == Better::Lower;
    let is_too_high = if is_error_rate { value >= 0.5 } else { key.metric.is_fraction && value > 1.0 };
    ensure!(is_percentage || !is_too_high, ask_for_percent(value, key));
    Ok(value)
}

/// A number as it was typed.
#[derive(Clone, Copy)]
struct Amount {
    value: f64,
    is_percentage: bool,
}

impl Amount {
    fn parse(text: &str) -> Result<Self> {
        Ok(Self { value: parse_amount(text)?, is_percentage: text.trim_end().ends_with('%') })
    }

    /// The amount as a change of `key`. Without `%`, 0.1 or more of a rate is taken for a slip.
    fn as_difference(self, key: Key) -> Result<f64> {
        ensure!(
            self.is_percentage || !key.metric.is_fraction || self.value.abs() < 0.1,
            ask_for_percent(self.value, key)
        );
        Ok(self.value)
    }
}

fn ask_for_percent(value: f64, key: Key) -> String {
    format!(
        "for {key}, {value} means {}%; write {value}%, or {0}% if that is what you mean",
        shift_point(value, 2)
    )
}

/// Two numbers for people, with every digit if they would otherwise look alike.
fn told_apart(unit: Unit, numbers: [f64; 2]) -> [String; 2] {
    let shown = numbers.map(|number| unit.show(number));
    if shown[0] == shown[1] && numbers[0] != numbers[1] && !numbers[0].is_nan() {
        numbers.map(shortest)
    } else {
        shown
    }
}
