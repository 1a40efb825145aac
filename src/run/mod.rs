//! The steps that every evaluation shares, before and after its own measurements.

pub(crate) mod options;

use std::sync::Arc;

use self::options::RunOptions;
use crate::error::{Locate, OrFail, Result, ensure, error};
use crate::input::host::NoHost;
use crate::input::{ByteSource, Files, name_of};
use crate::options::require_for;
use crate::report::checks::limit::parse_scoped_key;
use crate::report::checks::{Baseline, Requirement, Tolerance};
use crate::report::{Catalogue, MetricKey, Report, Requested};
use crate::support::memory::Memory;
use crate::support::stop;
use crate::support::text::quoted;

/// What a kind of evaluation can produce.
pub struct Task {
    /// Its name in JSON reports.
    pub name: &'static str,
    pub catalogue: Catalogue,
    pub figures: &'static [&'static str],
}

/// Works out what is requested, lets `measure` fill a report, and runs the checks on it.
///
/// `asked` holds the metrics that the evaluation's own options name.
pub fn run(
    task: &Task,
    options: &RunOptions,
    asked: Vec<MetricKey>,
    measure: impl FnOnce(&Files, Requested, &mut Report) -> Result<()>,
) -> Result<Report> {
    options.check()?;
    require_for(
        &[
            ("tolerance", !options.tolerance.is_empty()),
            ("baseline_metrics", !options.baseline_metrics.is_empty()),
        ],
        "--baseline",
        options.baseline.is_some(),
    )?;

    let catalogue = task.catalogue;
    let only = parse_each("--metrics", &options.metrics, |text| {
        MetricKey::parse(text, catalogue)
    })?;
    let legend_metric = parse_each(
        "--legend-metric",
        options.legend_metric.as_slice(),
        |text| MetricKey::parse(text, catalogue),
    )?;
    let requirements = parse_each("--require", &options.require, |text| {
        Requirement::parse(text, catalogue)
    })?;
    let tolerances = parse_each("--tolerance", &options.tolerance, |text| {
        Tolerance::parse(text, catalogue)
    })?;

    let chosen = parse_each("--baseline-metrics", &options.baseline_metrics, |text| {
        parse_scoped_key(text, catalogue)
    })?;
    let memory = options
        .max_memory
        .map_or_else(Memory::half_of_available, Memory::new);
    let mut files = Files::new(memory, options.host.clone().unwrap_or(Arc::new(NoHost)));
    files.accepted.clone_from(&options.accept);
    let mut baseline = None;
    if let Some(path) = &options.baseline {
        let text = ByteSource::open(&files, path)?.read_text()?;
        baseline = Some(Baseline::parse(
            name_of(path),
            &text,
            task.name,
            catalogue,
            &tolerances,
            &chosen,
        )?);
    }

    let mut report = Report::new(task.name);
    report.view.asked = asked;
    report
        .view
        .asked
        .extend(requirements.iter().map(|requirement| requirement.key));
    report.view.only = only;
    report.view.terms = options.terms;
    report.view.has_own_order = !options.order.is_empty();
    report.view.digits = options.digits;
    let named = report.view.asked.iter().chain(&report.view.only).copied();
    let requested = Requested {
        keys: named
            .chain(legend_metric.iter().copied())
            .chain(baseline.iter().flat_map(Baseline::keys))
            .collect(),
        figures: options
            .figures
            .iter()
            .map(|name| task.figure(name))
            .collect::<Result<_>>()?,
        shows_only_named: !report.view.only.is_empty(),
        wants_all_figures: options.all_figures,
        wants_intervals: requirements.iter().any(Requirement::needs_intervals),
    };
    let measured = measure(&files, requested, &mut report);
    // A failed read of spilled data, or a stop request, is reported first: it would be the cause
    // of any error in measuring.
    files.memory().check_reads()?;
    stop::check()?;
    measured?;
    files.publish(&mut report);
    if options.legends.is_empty() {
        report.shorten_names();
    }
    report.finish_figures(legend_metric.first().copied());

    // If an input could not be read, that is the likelier cause of an error here, and the rest is
    // still worth showing.
    let judged = require_keys(&report, &legend_metric)
        .and_then(|()| name_for_latex(&mut report, &options.latex_name))
        .and_then(|()| judge(&mut report, &requirements, baseline.as_ref()));
    match judged {
        Err(_) if report.results.is_empty() => {}
        Err(error) if !report.errors.is_empty() => report.errors.push(error),
        judged => judged?,
    }
    Ok(report)
}

impl Task {
    fn figure(&self, name: &str) -> Result<&'static str> {
        let known = self.figures.iter().copied().find(|known| *known == name);
        known.or_fail(|| {
            error!(
                InvalidOption,
                "there is no figure {}, only {}",
                quoted(name),
                self.figures.join(", ")
            )
        })
    }
}

fn parse_each<T>(
    option: &str,
    texts: &[String],
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    texts
        .iter()
        .map(|text| parse(text).at(|| format!("{option} '{text}'")))
        .collect()
}

/// Fails unless each metric that is to be shown is in some result.
fn require_keys(report: &Report, of_legends: &[MetricKey]) -> Result<()> {
    let present: foldhash::HashSet<_> = report.keys().into_iter().collect();
    for key in report.view.only.iter().chain(of_legends) {
        ensure!(
            present.contains(key),
            MissingOption,
            "{} names {key}, but no result of this run has it",
            if report.view.only.contains(key) {
                "--metrics"
            } else {
                "--legend-metric"
            }
        );
    }
    Ok(())
}

/// A name may hold `=` too, so each text is split after a name that the report has.
fn name_for_latex(report: &mut Report, texts: &[String]) -> Result<()> {
    let view = &report.view;
    let names = report.results.iter().flat_map(|result| {
        let system = &*result.system;
        [
            Some(system),
            Some(view.row_name(system)),
            view.dataset_of(system),
            result.group.as_deref(),
        ]
    });
    let names: Vec<_> = names.flatten().collect();
    report.view.latex_names = parse_each("--latex-name", texts, |text| {
        let (typed, _) = text.split_once('=').or_fail(|| {
            error!(
                InvalidOption,
                "write it like 'ArcFace=ArcFace~\\cite{{deng}}'"
            )
        })?;
        let split = |name: &&str| {
            Some((
                view.short_name(name).to_owned(),
                text.strip_prefix(name)?.strip_prefix('=')?.to_owned(),
            ))
        };
        names.iter().find_map(split).or_fail(|| {
            error!(
                InvalidOption,
                "no system, data set or group is called {}",
                quoted(typed)
            )
        })
    })?;
    Ok(())
}

fn judge(
    report: &mut Report,
    requirements: &[Requirement],
    baseline: Option<&Baseline>,
) -> Result<()> {
    for requirement in requirements {
        requirement.judge(requirements, report)?;
    }
    baseline.map_or(Ok(()), |baseline| baseline.judge(report))
}
