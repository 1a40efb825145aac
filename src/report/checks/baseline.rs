//! `--baseline`: no metric may be worse than in an earlier report.

use serde_json::Value as Json;

use super::check::Check;
use super::limit::{Amount, parse_scoped_key, told_apart};
use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::report::Report;
use crate::report::metric::{Better, Catalogue, MetricKey, Prominence};
use crate::report::note::Note;
use crate::report::result_row::{ResultRow, Set};
use crate::report::stored::{Document, FORMAT_VERSION, StoredRow, read_json_number};

/// Differences below this are taken for rounding errors.
const UNSEEN: f64 = 1e-9;
/// These settings change only the intervals, so they may differ from the baseline's.
const UNCOMPARED_SETTINGS: [&str; 3] = ["ci", "resamples", "seed"];

pub struct Tolerance {
    scope: Option<(Option<Set>, MetricKey)>,
    amount: Amount,
    /// Whether the amount is a factor, as in `1.1x`, and not a difference.
    is_factor: bool,
}

impl Tolerance {
    pub fn parse(text: &str, catalogue: Catalogue) -> Result<Self> {
        let (key, amount) = text
            .split_once('=')
            .map_or((None, text), |(key, amount)| (Some(key), amount));
        let scope = key
            .map(|key| parse_scoped_key(key.trim(), catalogue))
            .transpose()?;
        let factor = amount.trim().strip_suffix(['x', 'X', '×']);
        let (amount, is_factor) = (Amount::parse(factor.unwrap_or(amount))?, factor.is_some());
        ensure!(
            !is_factor || amount.value >= 1.0,
            InvalidOption,
            "a factor is at least 1, as in 1.1x for a tenth worse"
        );
        if let (Some((_, key)), false) = (scope, is_factor) {
            amount.as_difference(key)?;
        }
        ensure!(
            amount.value >= 0.0,
            InvalidOption,
            "a tolerance cannot be negative"
        );
        Ok(Self {
            scope,
            amount,
            is_factor,
        })
    }

    /// How much worse than `earlier` the metric may be.
    fn around(&self, key: MetricKey, earlier: f64) -> Result<f64> {
        let factor = self.amount.value;
        match (self.is_factor, key.metric.better) {
            (false, _) => self.amount.as_difference(key).at(|| "--tolerance"),
            _ if earlier.is_infinite() => Ok(0.0),
            (true, Better::Higher) => Ok(earlier.abs() * (1.0 - 1.0 / factor)),
            (true, _) => Ok(earlier.abs() * (factor - 1.0)),
        }
    }

    fn names(&self, set: Option<Set>, key: MetricKey) -> bool {
        self.scope.is_some_and(|scope| covers(scope, set, key))
    }
}

/// A metric name, optionally restricted to one set.
pub type ScopedKey = (Option<Set>, MetricKey);

fn covers((only, named): ScopedKey, set: Option<Set>, key: MetricKey) -> bool {
    named == key && only.is_none_or(|only| set == Some(only))
}

pub struct Baseline {
    name: String,
    document: Document,
    /// The limits of each stored result, in the same order.
    limits: Vec<Vec<Limit>>,
}

struct Limit {
    key: MetricKey,
    earlier: f64,
    tolerance: f64,
    /// Whether the user named this metric explicitly.
    is_named: bool,
}

impl Baseline {
    /// `name` is what messages call the file that holds `text`. If any metrics are `chosen`, only
    /// those and the counts are compared.
    pub fn parse(
        name: String,
        text: &str,
        task: &str,
        catalogue: Catalogue,
        tolerances: &[Tolerance],
        chosen: &[ScopedKey],
    ) -> Result<Self> {
        let document = parse(text).at(|| format!("the baseline {name}"))?;
        ensure!(
            document.task == task,
            InvalidBaseline,
            "the baseline {name} is a report on {}, not on {task}",
            document.task
        );
        ensure!(
            !document.results.is_empty(),
            InvalidBaseline,
            "the baseline {name} holds no results"
        );
        let is_threshold_fixed = document
            .settings
            .get("criterion")
            .is_some_and(|criterion| criterion == "fixed");
        let limits = document
            .results
            .iter()
            .map(|stored| limits(stored, catalogue, tolerances, chosen, is_threshold_fixed));
        let limits = limits
            .collect::<Result<Vec<_>>>()
            .at(|| format!("the baseline {name}"))?;
        let named = tolerances
            .iter()
            .filter_map(|tolerance| Some(("--tolerance", tolerance.scope?)))
            .chain(chosen.iter().map(|&scope| ("--baseline-metrics", scope)));
        for (option, scope) in named {
            let mut results = document.results.iter().zip(&limits);
            let is_used = results.any(|(stored, limits)| {
                limits
                    .iter()
                    .any(|limit| covers(scope, stored.set, limit.key))
            });
            ensure!(
                is_used,
                InvalidBaseline,
                "{option} names {}, but the baseline {name} has no such value to compare",
                scope.1
            );
        }
        ensure!(
            !chosen.is_empty() || limits.iter().all(|limits| !limits.is_empty()),
            InvalidBaseline,
            "the baseline {name} has a result with no metric to compare"
        );
        Ok(Self {
            name,
            document,
            limits,
        })
    }

    pub fn keys(&self) -> Vec<MetricKey> {
        let keys: indexmap::IndexSet<_> = self
            .limits
            .iter()
            .flatten()
            .map(|limit| limit.key)
            .collect();
        keys.into_iter().collect()
    }

    pub fn judge(&self, report: &mut Report) -> Result<()> {
        self.require_same_settings(report)?;
        let stored = &self.document.results;
        let are_single = stored.iter().all(|other| other.system == stored[0].system)
            && report
                .results
                .iter()
                .all(|other| other.system == report.results[0].system);
        let identity = |system: &str, set: Option<Set>, group: &Option<String>| {
            (
                (!are_single).then(|| system.to_owned()),
                set.map(Set::name),
                group.clone(),
            )
        };
        let mut unpaired: foldhash::HashMap<_, _> = report
            .results
            .iter()
            .map(|result| (identity(&result.system, result.set, &result.group), result))
            .collect();
        let mut checks = Vec::new();
        for (stored, limits) in stored.iter().zip(&self.limits) {
            match unpaired.remove(&identity(&stored.system, stored.set, &stored.group)) {
                Some(result) => {
                    checks.extend(limits.iter().filter_map(|limit| limit.check(result)))
                }
                None => checks.push(vanished(stored)),
            }
        }
        let mut new: Vec<_> = unpaired.values().map(|result| result.name()).collect();
        new.sort();
        report.checks.extend(checks);
        for result in new {
            report.add_note(Note::NotInBaseline {
                result,
                baseline: self.name.clone(),
            });
        }
        Ok(())
    }

    /// Only the baseline's settings are compared: any other belongs to a metric that it lacks.
    fn require_same_settings(&self, report: &Report) -> Result<()> {
        for (setting, earlier) in self
            .document
            .settings
            .iter()
            .filter(|(setting, _)| !UNCOMPARED_SETTINGS.contains(&setting.as_str()))
        {
            let now = report.settings.get(setting).unwrap_or(&Json::Null);
            ensure!(
                now == earlier || (now.is_number() && now.as_f64() == earlier.as_f64()),
                InvalidBaseline,
                "the baseline {} was made with other settings: {setting} was {earlier}, and is \
                 now {}; use the same options, or make a new baseline",
                self.name,
                (if now.is_null() {
                    "unset".to_owned()
                } else {
                    now.to_string()
                })
            );
        }
        Ok(())
    }
}

fn parse(text: &str) -> Result<Document> {
    let not_a_report = || {
        error!(
            InvalidBaseline,
            "it is not a report of this tool; make one with --report FILE.json"
        )
    };
    let json: Json = serde_json::from_str(text).or_fail(not_a_report)?;
    match json["format_version"].as_u64() {
        Some(version) if version > FORMAT_VERSION.into() => {
            bail!(
                InvalidBaseline,
                "its format version {version} needs a newer evaluate"
            )
        }
        version => {
            let document = serde_json::from_value(json)
                .ok()
                .filter(|_| version.is_some_and(|version| version > 0));
            let mut document: Document = document.or_fail(not_a_report)?;
            if version == Some(1) {
                document.migrate_from_version_1();
            }
            Ok(document)
        }
    }
}

fn limits(
    stored: &StoredRow,
    catalogue: Catalogue,
    tolerances: &[Tolerance],
    chosen: &[ScopedKey],
    is_threshold_fixed: bool,
) -> Result<Vec<Limit>> {
    let general = tolerances
        .iter()
        .rfind(|tolerance| tolerance.scope.is_none());
    let mut limits = Vec::new();
    for (name, value) in &stored.metrics {
        let key = MetricKey::parse(name, catalogue)?;
        let earlier = read_json_number(value).or_fail(|| {
            error!(
                InvalidBaseline,
                "its {key} is {value}, which is not a number"
            )
        })?;
        let named = tolerances
            .iter()
            .rfind(|tolerance| tolerance.names(stored.set, key));
        // A newly chosen threshold may trade one error rate for another. At a fixed threshold, each
        // rate can be compared on its own.
        let is_traded = key.metric.trades
            && (!is_threshold_fixed || key.metric.prominence == Prominence::Hidden);
        let is_chosen = chosen.iter().any(|&scope| covers(scope, stored.set, key));
        let is_usual = chosen.is_empty() && !is_traded && !key.is_delta;
        let tolerance = match (named, key.metric.better) {
            _ if earlier.is_nan() => continue,
            (Some(named), better) if is_chosen || chosen.is_empty() || better == Better::Same => {
                Some(named)
            }
            (None, Better::Same) => None,
            (None, Better::Neither) if is_chosen => None,
            (None, Better::Lower | Better::Higher) if is_chosen || is_usual => general,
            _ => continue,
        };
        limits.push(Limit {
            key,
            earlier,
            tolerance: tolerance.map_or(Ok(0.0), |tolerance| tolerance.around(key, earlier))?,
            is_named: is_chosen || named.is_some(),
        });
    }
    Ok(limits)
}

impl Limit {
    /// Skips a metric such as `fnmr@X` if there are too few trials to resolve its rate. If the user
    /// named the metric, the check of a whole set fails instead.
    fn check(&self, result: &ResultRow) -> Option<Check> {
        let Self {
            key,
            earlier,
            tolerance,
            is_named,
        } = *self;
        let unresolved = result
            .get(key)
            .and_then(|measured| measured.unresolved)
            .filter(|_| key.at.is_some());
        if unresolved.is_some() && (!is_named || result.group.is_some()) {
            return None;
        }
        let (value, unit) = (result.number(key), key.metric.unit);
        let (loss, rule) = match key.metric.better {
            Better::Lower => (value - earlier, "no worse than"),
            Better::Higher => (earlier - value, "no worse than"),
            Better::Same | Better::Neither => ((value - earlier).abs(), "the same as in"),
        };
        let passed = unresolved.is_none() && (value == earlier || loss < tolerance + UNSEEN);
        let [now, before] = told_apart(unit, [value, earlier]);
        let allowed = match key.metric.better {
            _ if tolerance > 0.0 => format!("the tolerance is {}", unit.show(tolerance)),
            Better::Lower => "it may not rise".to_owned(),
            Better::Higher => "it may not fall".to_owned(),
            Better::Same | Better::Neither => "it may not change".to_owned(),
        };
        let finding = match value {
            _ if value.is_nan() => format!("{key} was {before}, and now has no value"),
            _ if (value - earlier).abs() < UNSEEN || value == earlier => {
                format!("{key} is still {}", unit.show(value))
            }
            _ => format!(
                "{key} {} from {before} to {now}; {allowed}",
                if value > earlier { "rose" } else { "fell" }
            ),
        };
        let finding = unresolved.map_or(finding, |unresolved| {
            format!("{key} cannot be compared: {unresolved}")
        });
        Some(Check {
            system: result.system.clone(),
            set: result.set,
            group: result.group.clone(),
            rule: format!("{key} {rule} the baseline"),
            value,
            passed,
            finding,
            before: unresolved.is_none().then_some((key, earlier)),
        })
    }
}

fn vanished(stored: &StoredRow) -> Check {
    Check {
        system: stored.system.clone(),
        set: stored.set,
        group: stored.group.clone(),
        rule: "present as in the baseline".to_owned(),
        value: f64::NAN,
        passed: false,
        before: None,
        finding: "it is in the baseline, but missing from this run".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Metric;

    static EER: Metric = Metric::error_rate("eer", "EER");
    static AUC: Metric = Metric::merit("auc", "AUC");
    static CATALOGUE: Catalogue = &[&[&EER, &AUC]];

    const STORED: &str = r#"{"format_version": 1, "tool_version": "0.1.0", "task": "scores",
        "settings": {"distance": false},
        "results": [{"system": "old", "metrics": {"eer": 0.1, "auc": 0.9}}]}"#;

    /// Whether the EER and the AUC pass.
    fn verdicts([eer, auc]: [f64; 2], tolerance: &str, distance: bool) -> Result<Vec<bool>> {
        let tolerances = [Tolerance::parse(tolerance, CATALOGUE)?];
        let baseline = Baseline::parse(
            "old.json".into(),
            STORED,
            "scores",
            CATALOGUE,
            &tolerances,
            &[],
        )?;
        let (mut report, mut row) = (Report::new("scores"), ResultRow::new("new", "new"));
        row.add(&EER, eer);
        row.add(&AUC, auc);
        report.results.push(row);
        report.set("distance", distance);
        baseline.judge(&mut report)?;
        Ok(report.checks.iter().map(|check| check.passed).collect())
    }

    #[test]
    fn each_metric_may_get_worse_by_its_tolerance_alone() {
        assert_eq!(verdicts([0.05, 0.95], "0", false).unwrap(), [true, true]);
        assert_eq!(verdicts([0.11, 0.89], "0", false).unwrap(), [false, false]);
        assert_eq!(
            verdicts([0.11, 0.89], "eer=1%", false).unwrap(),
            [true, false]
        );
        assert_eq!(verdicts([0.111, 0.89], "1%", false).unwrap(), [false, true]);
    }

    #[test]
    fn a_lost_value_fails_and_other_settings_cannot_be_compared() {
        assert_eq!(
            verdicts([f64::NAN, 0.9], "1%", false).unwrap(),
            [false, true]
        );
        let error = verdicts([0.1, 0.9], "0", true).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("distance was false, and is now true"),
            "{error}"
        );
    }
}
