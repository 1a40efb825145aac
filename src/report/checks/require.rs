//! `--require`: a limit on a metric.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use anyhow::{Context, Result, ensure};

use super::{Check, parse_limit, parse_scoped_key, told_apart};
use crate::report::{Catalogue, Key, Outcome, Report, Set, Unit, first_few};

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
        let (set, key) = parse_scoped_key(key.trim(), catalogue)?;
        let limit = parse_limit(amount, key)?;
        Ok(Self { text: text.trim().to_owned(), set, key, operator, limit })
    }

    pub fn judge(&self, report: &mut Report) -> Result<()> {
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
        let judged: foldhash::HashSet<_> = checks.iter().map(|check| &check.system).collect();
        let mut spared: Vec<_> = report
            .results
            .iter()
            .map(|outcome| outcome.system.clone())
            .filter(|system| !judged.contains(system))
            .collect();
        spared.dedup();
        // The first system has no difference from itself.
        if !spared.is_empty() && !self.key.is_delta {
            let count = spared.len();
            report.note(
                "not-checked",
                format!(
                    "'{}' is not checked for {}, which has no such result",
                    self.text,
                    first_few(spared, count)
                ),
            );
        }
        report.checks.extend(checks);
        Ok(())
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
