//! `--require`: a limit on a metric.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use anyhow::{Context, Result, ensure};

use super::{Check, parse_scoped_key, told_apart};
use crate::report::{Catalogue, Key, Outcome, Report, Set, Unit, parse_amount};

const OPERATORS: [(&str, &[Ordering]); 5] =
    [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("==", &[Equal]), ("<", &[Less]), (">", &[Greater])];

pub struct Requirement {
    text: String,
    set: Option<Set>,
    pub key: Key,
    operator: (&'static str, &'static [Ordering]),
    limit: f64,
}

impl Requirement {
    pub fn parse(text: &str, catalogue: Catalogue) -> Result<Self> {
        let split = OPERATORS.into_iter().find_map(|operator| Some((operator, text.split_once(operator.0)?)));
        let (operator, (key, amount)) =
            split.context("write it like 'eval.hter <= 5%', in quotes, with one of <= < >= > ==")?;
        let ((set, key), limit) = (parse_scoped_key(key.trim(), catalogue)?, parse_amount(amount)?);
        ensure!(
            key.metric.unit != Unit::Rate || limit <= 1.0 || amount.trim_end().ends_with('%'),
            "{key} is a rate, which is never above 1; for a percentage, write {limit}%"
        );
        Ok(Self { text: text.trim().to_owned(), set, key, operator, limit })
    }

    pub fn judge(&self, report: &Report) -> Result<Vec<Check>> {
        let applies = |outcome: &&Outcome| {
            self.set.is_none_or(|set| outcome.set == Some(set)) && outcome.get(self.key).is_some()
        };
        let checks: Vec<_> =
            report.results.iter().filter(applies).map(|outcome| self.check(outcome)).collect();
        let lack = match self.set.filter(|&set| report.results.iter().all(|outcome| outcome.set != Some(set)))
        {
            Some(set) => format!("this run has no {} set", set.name()),
            None => format!("no result of this run has {}", self.key),
        };
        ensure!(!checks.is_empty(), "--require '{}' cannot be judged: {lack}", self.text);
        Ok(checks)
    }

    fn check(&self, outcome: &Outcome) -> Check {
        let (value, unit) = (outcome.number(self.key), self.key.metric.unit);
        // The mean of 0.04 and 0.06 is 5%, whatever its last bit says.
        let is_rounding = matches!(unit, Unit::Rate | Unit::Number)
            && (value - self.limit).abs() < 1e-14 * self.limit.abs();
        let order = if is_rounding { Some(Equal) } else { value.partial_cmp(&self.limit) };
        let passed = order.is_some_and(|order| self.operator.1.contains(&order));
        let [shown, limit] = told_apart(unit, [value, self.limit]);
        let finding = format!(
            "{} is {shown}, {} must be {} {limit}",
            self.key,
            if passed { "and" } else { "but" },
            self.operator.0
        );
        let (system, group) = (outcome.system.clone(), outcome.group.clone());
        Check { system, set: outcome.set, group, rule: self.text.clone(), value, passed, finding }
    }
}
