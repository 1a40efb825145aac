//! Judging a report against requirements and a baseline. An error here means that it cannot be judged.

mod baseline;
mod require;

use anyhow::{Result, bail, ensure};

pub use baseline::{Baseline, Tolerance};
pub use require::Requirement;

use super::{Catalogue, Key, Report, Set, Unit, counted, parse_amount, result_name, shortest};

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

/// A limit of 5 on a rate would let everything pass.
fn parse_limit(text: &str, key: Key) -> Result<f64> {
    let limit = parse_amount(text)?;
    ensure!(
        key.metric.unit != Unit::Rate || limit <= 1.0 || text.trim_end().ends_with('%'),
        "{key} is a rate, which is never above 1; for a percentage, write {limit}%"
    );
    Ok(limit)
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
