//! The conclusions from the results, in sentences.

use indexmap::IndexMap;

use super::words;
use crate::report::checks::Check;
use crate::report::comparison::{Comparison, Verdict};
use crate::report::result_row::result_name;
use crate::report::{Better, Digits, MetricKey, Note, Prominence, Report, ResultRow, Set, Unit};
use crate::show::layout::Layout;
use crate::support::text::counted;

/// With more systems than this, only the best one has its groups named.
const MOST_DESCRIBED: usize = 4;
/// NIST SP 800-63A-4 allows a group's error rate to be this many times the whole set's.
const FAIR_RATIO: f64 = 1.25;

/// The tone of a verdict. Verdicts are shown in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tone {
    Bad,
    Doubtful,
    Plain,
    Good,
}

/// All verdicts, with the bad news first.
pub fn of(report: &Report, layout: Layout) -> Vec<(Tone, String)> {
    let mut verdicts = Verdicts {
        report,
        layout,
        set: report.sets().pop().flatten(),
        sentences: Vec::new(),
    };
    verdicts.of_failures();
    let mut tables: IndexMap<_, Vec<_>> = IndexMap::new();
    // Where there are only groups, as in WIDER FACE, each is a table of its own.
    let has_wholes = report.results.iter().any(|row| row.group.is_none());
    for row in report
        .table_rows()
        .iter()
        .filter(|row| row.set == verdicts.set && row.group.is_none() == has_wholes)
    {
        tables
            .entry(report.view.dataset_of(&row.system).or(row.group.as_deref()))
            .or_default()
            .push(row);
    }
    for (name, rows) in tables {
        verdicts.of_table(name, rows);
    }
    verdicts.of_comparisons();
    verdicts.of_causes();
    verdicts.sentences.sort_by_key(|(tone, _)| *tone);
    verdicts.sentences
}

/// The metric that says which of `rows` is best.
pub fn leading_metric(report: &Report, rows: &[&ResultRow]) -> Option<MetricKey> {
    let mut keys = report.shown_keys(
        &Vec::from_iter(rows.iter().copied().map(Some)),
        Prominence::Headline,
    );
    keys.retain(|key| {
        matches!(key.metric.better, Better::Lower | Better::Higher)
            && key.metric.unit != Unit::Count
            && !key.is_delta
    });
    let usual = keys
        .iter()
        .find(|key| report.view.only.is_empty() && ["eer", "ap", "nme"].contains(&key.metric.name));
    report.view.sorted_by.or(usual
        .or(keys.iter().find(|key| !key.metric.trades))
        .copied())
}

struct Verdicts<'a> {
    report: &'a Report,
    layout: Layout<'a>,
    /// The last set, which is the one to publish.
    set: Option<Set>,
    sentences: Vec<(Tone, String)>,
}

impl<'a> Verdicts<'a> {
    fn value(&self, row: &ResultRow, key: MetricKey) -> String {
        row.get(key).map_or("n/a".to_owned(), |measured| {
            measured.text(Digits::usual(self.report.view.digits))
        })
    }

    fn of_failures(&mut self) {
        let report = self.report;
        self.sentences
            .extend(report.error_messages().iter().map(|error| {
                (
                    Tone::Bad,
                    format!(
                        "Not evaluated: {}",
                        error.lines().next().unwrap_or_default()
                    ),
                )
            }));
        let mut failed: IndexMap<_, Vec<_>> = IndexMap::new();
        for check in report.failures() {
            let whose = result_name(
                self.layout.name(&check.system),
                report.shown_set(check.set),
                check.group.as_deref(),
            );
            failed
                .entry(whose)
                .or_default()
                .push(finding(check, report));
        }
        for (whose, findings) in failed {
            self.sentences.push((
                Tone::Bad,
                format!(
                    "{whose} fails {}: {}.",
                    counted(findings.len(), "check"),
                    findings.join("; ")
                ),
            ));
        }
        if let Some(verdict) = report
            .verdict()
            .filter(|_| report.failures().next().is_none())
        {
            self.sentences.push((Tone::Good, format!("{verdict}.")));
        }
        let alarming = report.notes.iter().filter(|note| {
            matches!(
                note,
                Note::WorseThanChance { .. } | Note::NothingFound { .. }
            )
        });
        self.sentences
            .extend(alarming.map(|note| (Tone::Bad, format!("{note}."))));
    }

    /// Systems with the same verdicts share a sentence.
    fn of_comparisons(&mut self) {
        let (report, view) = (self.report, &self.report.view);
        let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
        for rows in report.comparisons.chunk_by(|a, b| a.system == b.system) {
            let rows: Vec<_> = rows.iter().filter(|found| found.set == self.set).collect();
            let having = |verdict: Verdict| {
                Vec::from_iter(
                    rows.iter()
                        .copied()
                        .filter(|found| found.verdict == Some(verdict)),
                )
            };
            let (worse, mut better) = (having(Verdict::Worse), having(Verdict::Better));
            better.retain(|found| found.group.is_none());
            let mut add = |tone: Tone,
                           relation: &'static str,
                           found: &[&'a Comparison],
                           first: &'a Comparison| {
                let is_chance =
                    !found.is_empty() && !found.iter().any(|found| found.is_significant);
                alike
                    .entry((
                        tone,
                        relation,
                        &first.reference,
                        self.metrics_of(found),
                        is_chance,
                    ))
                    .or_default()
                    .push(view.row_name(&first.system).to_owned());
            };
            for (tone, relation, found) in [
                (Tone::Bad, "worse than", &worse),
                (Tone::Good, "better than", &better),
            ] {
                found
                    .first()
                    .into_iter()
                    .for_each(|first| add(tone, relation, found, first));
            }
            if let ([], [], [first, ..]) = (&worse[..], &better[..], &having(Verdict::Unclear)[..])
            {
                add(Tone::Plain, "not clearly different from", &[], first);
            }
        }
        for ((tone, relation, reference, metrics, is_chance), systems) in alike {
            let on = view
                .dataset_of(reference)
                .map_or(String::new(), |dataset| format!(" on {dataset}"));
            let doubt = if is_chance {
                " Among so many comparisons, that may be chance."
            } else {
                ""
            };
            let verb = if systems.len() == 1 { "is" } else { "are" };
            self.sentences.push((
                tone,
                format!(
                    "{} {verb} {relation} {}{on}{metrics}.{doubt}",
                    words::list(&systems),
                    view.row_name(reference)
                ),
            ));
        }
    }

    /// A phrase such as ` in EER and AUC, and for the group north in FNMR`. Groups are left out if
    /// the whole set is among the comparisons.
    fn metrics_of(&self, comparisons: &[&Comparison]) -> String {
        let has_whole = comparisons.iter().any(|found| found.group.is_none());
        let of_one = |rows: &[&Comparison]| {
            // If any of these metrics are in the leaderboard, only those are named.
            let row = self.report.table_rows().iter().find(|row| {
                (&row.system, row.set, &row.group) == (&rows[0].system, rows[0].set, &rows[0].group)
            });
            let (leading, mut rows) = (
                self.report.shown_keys(&[row], Prominence::Headline),
                rows.to_vec(),
            );
            if rows.iter().any(|found| leading.contains(&found.key())) {
                rows.retain(|found| leading.contains(&found.key()));
            }
            let group = rows[0]
                .group
                .as_ref()
                .map_or(String::new(), |group| format!(" for the group {group}"));
            format!(
                "{group} in {}",
                words::list(&Vec::from_iter(
                    rows.iter().map(|found| self.report.view.label(found.key()))
                ))
            )
        };
        let parts = comparisons
            .chunk_by(|a, b| a.group == b.group)
            .filter(|rows| !has_whole || rows[0].group.is_none());
        parts.map(of_one).collect::<Vec<_>>().join(", and")
    }

    /// Names the best of the `rows`, which are of one data set, and the worst groups.
    fn of_table(&mut self, name: Option<&str>, mut rows: Vec<&ResultRow>) {
        let view = &self.report.view;
        let Some(key) = leading_metric(self.report, &rows) else {
            return;
        };
        rows.retain(|row| !row.badness(key).is_nan());
        rows.sort_by(|a, b| a.badness(key).total_cmp(&b.badness(key)));
        let Some(best) = rows.first() else { return };
        let (leaders, others) =
            rows.split_at(rows.partition_point(|row| row.badness(key) == best.badness(key)));
        let names = words::list(&Vec::from_iter(
            leaders
                .iter()
                .map(|row| view.row_name(&row.system).to_owned()),
        ));
        let place = name
            .or(self
                .report
                .shown_set(self.set)
                .map(|_| "the evaluation set"))
            .map_or(String::new(), |name| format!(" on {name}"));
        let (label, value) = (view.label(key), self.value(best, key));
        let mut sentence = match (rows.len(), leaders.len()) {
            (1, _) => format!("The {label} of {names}{place} is {value}"),
            (_, 1) => format!("{names} has the best {label}{place}: {value}"),
            _ => format!("{names} share the best {label}{place}: {value}"),
        };
        sentence.extend(others.first().map(|next| {
            format!(
                ", against {} for {}",
                self.value(next, key),
                view.row_name(&next.system)
            )
        }));
        self.sentences.push((Tone::Plain, sentence + "."));
        for whole in rows
            .iter()
            .take(if rows.len() > MOST_DESCRIBED {
                1
            } else {
                MOST_DESCRIBED
            })
            .filter(|row| row.group.is_none())
        {
            self.of_attacks(whole);
            self.of_groups(whole, key);
        }
    }

    /// States the rate of accepted attacks, since a low EER says nothing about them.
    fn of_attacks(&mut self, whole: &ResultRow) {
        let Some(&key) = whole
            .metrics
            .keys()
            .find(|key| key.metric.name == "iapmr" && !key.is_delta)
        else {
            return;
        };
        let system = self.layout.name(&whole.system);
        let sentence = format!(
            "At its threshold, {system} accepts {} of the attacks ({}).",
            self.value(whole, key),
            self.report.view.label(key)
        );
        self.sentences.push((
            if whole.number(key) > 0.0 {
                Tone::Doubtful
            } else {
                Tone::Plain
            },
            sentence,
        ));
    }

    /// Names the worst groups by their errors at the common threshold, since a group's own EER is
    /// at a threshold that nobody uses.
    fn of_groups(&mut self, whole: &ResultRow, leading: MetricKey) {
        let groups: Vec<_> = self
            .report
            .table_rows()
            .iter()
            .filter(|row| {
                (&row.system, row.set) == (&whole.system, whole.set) && row.group.is_some()
            })
            .collect();
        let named =
            |names: [&str; 2]| {
                whole.metrics.keys().copied().find(|key| {
                    names.contains(&key.metric.name) && key.at.is_none() && !key.is_delta
                })
            };
        let rates = [
            (named(["fnmr", "fnir"]), "the highest rate of false rejects"),
            (named(["fmr", "fpir"]), "the highest rate of false accepts"),
        ];
        let mut rates: Vec<_> = rates
            .into_iter()
            .filter_map(|(key, words)| Some((key?, words.to_owned())))
            .collect();
        if rates.is_empty() {
            rates.push((
                leading,
                format!("the worst {}", self.report.view.label(leading)),
            ));
        }
        let (mut parts, mut tone) = (Vec::new(), Tone::Plain);
        for (key, words) in rates {
            let worst = groups
                .iter()
                .filter(|row| row.badness(key) > whole.badness(key))
                .max_by(|a, b| a.badness(key).total_cmp(&b.badness(key)));
            let Some(worst) = worst else { continue };
            // With intervals, a group is a cause for concern only if chance does not explain it.
            let lowest = worst
                .get(key)
                .and_then(|measured| measured.interval)
                .map_or(f64::INFINITY, |[low, _]| low);
            if key.metric.better == Better::Lower
                && worst.number(key) > FAIR_RATIO * whole.number(key)
                && lowest > whole.number(key)
            {
                tone = Tone::Doubtful;
            }
            let counts = worst
                .get(key)
                .and_then(|measured| measured.counts_text())
                .map_or(String::new(), |counts| format!(" {counts}"));
            parts.push(format!(
                "{} has {words}: {}{counts}, against {} overall",
                worst.group.as_deref().unwrap_or_default(),
                self.value(worst, key),
                self.value(whole, key)
            ));
        }
        if !parts.is_empty() {
            self.sentences.push((
                tone,
                format!(
                    "With {}, the group {}.",
                    self.layout.name(&whole.system),
                    parts.join("; and ")
                ),
            ));
        }
    }

    fn of_causes(&mut self) {
        let findings = self.report.listings.iter().filter(|listing| {
            !listing.rows.is_empty()
                && listing
                    .about
                    .as_ref()
                    .is_some_and(|about| about.set == self.set)
        });
        let findings: Vec<_> = findings
            .map(|listing| {
                listing
                    .title
                    .split(" Tables show")
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            })
            .collect();
        if self.layout.systems().len() <= MOST_DESCRIBED {
            self.sentences.extend(
                findings
                    .into_iter()
                    .map(|finding| (Tone::Doubtful, finding)),
            );
        } else if !findings.is_empty() {
            self.sentences.push((
                Tone::Doubtful,
                format!(
                    "The search for the causes of errors has {}, under that heading below.",
                    counted(findings.len(), "finding")
                ),
            ));
        }
    }
}

/// The check's finding, with the metric's label in place of its name.
fn finding(check: &Check, report: &Report) -> String {
    if check.before.is_none() {
        return words::relabelled(&check.finding, report)
            .replace("<=", "≤")
            .replace(">=", "≥");
    }
    let change = check.finding.split("; ").next().unwrap_or_default();
    words::relabelled(change, report).replacen(" from ", " from the baseline's ", 1)
}
