//! `--require`: a limit on a metric, or on one end of its interval.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::error::{OrFail, Result, ensure, error};
use crate::report::checks::check::Check;
use crate::report::checks::limit::{parse_limit, parse_scoped_key, told_apart};
use crate::report::metric::{Catalogue, Failures, MetricKey, Unit};
use crate::report::result_row::{ResultRow, Set};
use crate::report::value::{Unresolved, Value};
use crate::report::{Note, Report};
use crate::support::text::{counted, quoted};

#[derive(Clone, Copy)]
struct Operator {
    sign: &'static str,
    allows: &'static [Ordering],
}

const OPERATORS: [Operator; 5] = [
    Operator {
        sign: "<=",
        allows: &[Less, Equal],
    },
    Operator {
        sign: ">=",
        allows: &[Greater, Equal],
    },
    Operator {
        sign: "==",
        allows: &[Equal],
    },
    Operator {
        sign: "<",
        allows: &[Less],
    },
    Operator {
        sign: ">",
        allows: &[Greater],
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Value,
    Lower,
    Upper,
}

pub struct Requirement {
    text: String,
    set: Option<Set>,
    /// The group that the requirement is restricted to, in lower case.
    group: Option<String>,
    pub key: MetricKey,
    part: Statistic,
    operator: Operator,
    limit: f64,
}

impl Requirement {
    pub fn parse(text: &str, catalogue: Catalogue) -> Result<Self> {
        let split = OPERATORS
            .into_iter()
            .find_map(|operator| Some((operator, text.split_once(operator.sign)?)));
        let (operator, (subject, amount)) = split.or_fail(|| {
            error!(
                InvalidOption,
                "write it like 'eval.hter <= 5%', in quotes, with one of <= < >= > =="
            )
        })?;
        let (part, key) = split_part(&subject.trim().to_lowercase());
        let (group, key) = split_group(&key);
        let (set, key) = parse_scoped_key(&key, catalogue)?;
        let limit = parse_limit(amount, key)?;
        Ok(Self {
            text: text.trim().to_owned(),
            set,
            group,
            key,
            part,
            operator,
            limit,
        })
    }

    pub fn needs_intervals(&self) -> bool {
        self.part != Statistic::Value
    }

    fn is_upper_limit(&self) -> bool {
        !self.operator.allows.contains(&Greater)
    }

    fn covers(&self, result: &ResultRow) -> bool {
        let is_in = |group: &String| {
            result
                .group
                .as_ref()
                .map_or(group == "overall", |other| other.to_lowercase() == *group)
        };
        (self.set.is_none() || self.set == result.set) && self.group.as_ref().is_none_or(is_in)
    }

    /// The set or group that the requirement is restricted to, in words.
    fn scope(&self) -> Option<String> {
        match (self.set, &self.group) {
            (Some(set), Some(group)) => {
                Some(format!("group {} in a {} set", quoted(group), set.name()))
            }
            (None, Some(group)) => Some(format!("set or group {}", quoted(group))),
            (set, None) => Some(format!("{} set", set?.name())),
        }
    }

    /// Adds a check for each result. `all` are the requirements of the run.
    pub fn judge(&self, all: &[Self], report: &mut Report) -> Result<()> {
        let in_scope = || report.results.iter().filter(|result| self.covers(result));
        let lack = match self.scope() {
            Some(scope) if in_scope().next().is_none() => format!("this run has no {scope}"),
            _ => format!("no result of this run has {}", self.key),
        };
        ensure!(
            in_scope().any(|result| result.get(self.key).is_some()),
            CannotJudge,
            "--require '{}' cannot be judged: {lack}",
            self.text
        );
        let (mut checks, mut skipped) = (self.of_missing_data_sets(report), IndexSet::<_>::new());
        let has_no_attempts = |result: &ResultRow| {
            self.group.is_none()
                && result.group.is_some()
                && result
                    .get(self.key)
                    .is_some_and(|measured| measured.has_no_attempts)
        };
        // The first system of a data set has no difference from itself.
        let view = &report.view;
        let is_reference = |system: &str| {
            report
                .results
                .iter()
                .find(|first| view.dataset_of(&first.system) == view.dataset_of(system))
                .is_some_and(|first| view.row_name(&first.system) == view.row_name(system))
        };
        for results in report
            .results
            .chunk_by(|a, b| a.system == b.system)
            .filter(|results| !self.key.is_delta || !is_reference(&results[0].system))
        {
            let system = &results[0].system;
            let mut results = results
                .iter()
                .filter(|result| self.covers(result))
                .peekable();
            if let (None, Some(scope)) = (results.peek(), self.scope()) {
                let blank = ResultRow {
                    set: self.set,
                    ..ResultRow::new(system, "")
                };
                checks.push(self.conclude(
                    &blank,
                    f64::NAN,
                    Err(format!(
                        "it has no {scope}, so {} cannot be checked",
                        self.key
                    )),
                ));
            }
            for result in results {
                if has_no_attempts(result) {
                    skipped.extend(result.group.clone());
                } else {
                    checks.extend(self.check(result, all));
                }
            }
        }
        if !skipped.is_empty() {
            report.add_note(Note::SkippedGroups {
                rule: self.text.clone(),
                groups: skipped.into_iter().collect(),
            });
        }
        ensure!(
            !checks.is_empty(),
            CannotJudge,
            "--require '{}' cannot be judged: no result has trials of that class",
            self.text
        );
        report.checks.extend(checks);
        Ok(())
    }

    /// A failed check for each system and data set on which only other systems have results.
    fn of_missing_data_sets(&self, report: &Report) -> Vec<Check> {
        let places = || report.view.places.values();
        let (systems, data_sets): (BTreeSet<_>, BTreeSet<_>) = places()
            .map(|place| (&place.system, &place.dataset))
            .unzip();
        let present: foldhash::HashSet<_> = places()
            .map(|place| (&place.system, &place.dataset))
            .collect();
        let missing = systems
            .iter()
            .flat_map(|&system| data_sets.iter().map(move |&data_set| (system, data_set)))
            .filter(|place| !present.contains(place));
        missing
            .map(|(system, data_set)| {
                self.conclude(
                    &ResultRow::new(system, ""),
                    f64::NAN,
                    Err(format!(
                        "it has no results on {}, so {} cannot be checked",
                        quoted(data_set),
                        self.key
                    )),
                )
            })
            .collect()
    }

    /// Returns `None` for a group that lacks the metric, such as a demographic differential, unless
    /// the requirement names the group.
    fn check(&self, result: &ResultRow, all: &[Self]) -> Option<Check> {
        let Some(measured) = result.get(self.key) else {
            let lack = Err(format!("it has no {}", self.key));
            return (result.group.is_none() || self.group.is_some())
                .then(|| self.conclude(result, f64::NAN, lack));
        };
        let (name, value) = match (self.part, measured.interval) {
            (Statistic::Value, _) => (self.key.to_string(), measured.value.number()),
            (Statistic::Lower, Some([low, _])) => (format!("lower({})", self.key), low),
            (Statistic::Upper, Some([_, high])) => (format!("upper({})", self.key), high),
            (_, None) => {
                let cause = measured
                    .unresolved
                    .map(|unresolved| format!(", since {unresolved}"))
                    .unwrap_or_default();
                return Some(self.conclude(
                    result,
                    f64::NAN,
                    Err(format!("{} has no interval{cause}", self.key)),
                ));
            }
        };
        let unit = self.key.metric.unit;
        // The mean of 0.04 and 0.06 must equal 5%, despite floating-point rounding.
        let is_rounding = matches!(unit, Unit::Rate | Unit::Number)
            && (value - self.limit).abs() < 1e-14 * self.limit.abs();
        let order = if is_rounding {
            Some(Equal)
        } else {
            value.partial_cmp(&self.limit)
        };
        let [shown, limit] = told_apart(unit, [value, self.limit]);
        let sign = self.operator.sign;
        let unresolved = measured
            .unresolved
            .or(self.unresolved_limit(measured.value));
        let finding = if !order.is_some_and(|order| self.operator.allows.contains(&order)) {
            let cause = unresolved
                .map(|unresolved| format!("; {unresolved}"))
                .unwrap_or_default();
            Err(format!(
                "{name} is {shown}, but must be {sign} {limit}{cause}"
            ))
        } else if let Some(unresolved) = unresolved {
            Err(format!("{name} is {shown}, but {unresolved}"))
        } else if let Some(failures) = self.unlimited_failures(result, all) {
            Err(format!("{name} is {shown}, but {failures}"))
        } else {
            Ok(format!("{name} is {shown}, and must be {sign} {limit}"))
        };
        Some(self.conclude(result, value, finding))
    }

    /// Checks that there are enough trials for the limit: zero false matches in 300 trials do not
    /// show an FMR of one in a million.
    fn unresolved_limit(&self, value: Value) -> Option<Unresolved> {
        match value {
            Value::Share(_, trials)
                if self.key.metric.needs_resolution && self.is_upper_limit() =>
            {
                Unresolved::of(self.limit, trials)
            }
            _ => None,
        }
    }

    /// An objection if the metric leaves out failures and no requirement limits them.
    fn unlimited_failures(&self, result: &ResultRow, all: &[Self]) -> Option<String> {
        let limits_failures = |other: &Self| {
            other.key.metric.failures == Failures::Measured
                && other.is_upper_limit()
                && other.covers(result)
                && !other.key.is_delta
        };
        if self.key.metric.failures != Failures::LeftOut
            || result.failure_share == 0.0
            || all.iter().any(limits_failures)
        {
            return None;
        }
        let mut measures = result
            .metrics
            .values()
            .filter(|measured| measured.key.metric.failures == Failures::Measured);
        let (count, share) = (measures.next()?, measures.next()?);
        let failures = counted(count.value.number() as u64, "failure");
        Some(format!(
            "it leaves out {failures}; limit those too, as in --require '{} <= 1%'",
            share.key
        ))
    }

    /// `finding` is an error if the check has failed.
    fn conclude(&self, result: &ResultRow, value: f64, finding: Result<String, String>) -> Check {
        Check {
            system: result.system.clone(),
            set: result.set,
            group: result.group.clone(),
            rule: self.text.clone(),
            value,
            passed: finding.is_ok(),
            before: None,
            finding: finding.unwrap_or_else(|finding| finding),
        }
    }
}

/// Strips `upper(…)` or `lower(…)` from a metric name. A set may come inside or before it.
fn split_part(subject: &str) -> (Statistic, String) {
    for (part, name) in [(Statistic::Upper, "upper("), (Statistic::Lower, "lower(")] {
        if let Some((set, key)) = subject
            .strip_suffix(')')
            .and_then(|call| call.split_once(name))
        {
            return (part, format!("{set}{}", key.trim()));
        }
    }
    (Statistic::Value, subject.to_owned())
}

/// Takes the group out of `[SET.][GROUP.]KEY`.
fn split_group(text: &str) -> (Option<String>, String) {
    let name_end = text.find('@').unwrap_or(text.len());
    let Some((scope, key)) = text[..name_end]
        .rfind('.')
        .map(|dot| (text[..dot].trim(), &text[dot + 1..]))
    else {
        return (None, text.to_owned());
    };
    let (first, rest) = scope.split_once('.').unwrap_or((scope, ""));
    if Set::BOTH.iter().any(|set| set.name() == first) {
        (
            (!rest.is_empty()).then(|| rest.to_owned()),
            format!("{first}.{key}"),
        )
    } else {
        (Some(scope.to_owned()), key.to_owned())
    }
}
