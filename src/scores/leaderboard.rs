//! Ranking every experiment under result directories.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::analysis::findings::Findings;
use crate::analysis::joining::{align_last, join};
use crate::analysis::publish::results::publish;
use crate::analysis::resolve::Experiment;
use crate::error::{Locate, Result, bail, ensure};
use crate::metrics::catalogue::CATALOGUE;
use crate::options::exclude;
use crate::report::checks::parse_scoped_key;
use crate::report::{MetricKey, Note, Report, Set, View};
use crate::run::run;
use crate::scores::options::CollectOptions;
use crate::scores::read::PathPattern;
use crate::scores::read::discover::{self, ResultDirectory};
use crate::scores::systems::{ResolvedOptions, Systems, TASK};
use crate::support::parallel::in_lanes;
use crate::support::statistics::mean;

/// Evaluates every directory under `directories` that holds score files.
///
/// An experiment that cannot be read does not stop the others; it is among [`Report::errors`].
pub fn collect(directories: &[PathBuf], options: &CollectOptions) -> Result<Report> {
    let CollectOptions { input, metrics, .. } = options;
    run(
        &TASK,
        &options.run,
        metrics.asked(),
        |files, mut requested, report| {
            let order = options.sort.as_deref().map(parse_order).transpose()?;
            if let Some((_, key)) = order {
                requested.keys.push(key);
                report.view.asked.push(key);
                report.view.sorted_by = Some(key);
                exclude(&[("sort", true), ("order", !options.run.order.is_empty())])?;
            }
            report.view.is_leaderboard = true;

            let file_pattern = options
                .pattern
                .as_ref()
                .filter(|pattern| pattern.names_files());
            let (mut found, errors) = discover::find(
                directories,
                [&options.dev_name, &options.eval_name],
                file_pattern,
            )?;
            if let Some(pattern) = &options.pattern {
                let others = [
                    ("legends", !options.run.legends.is_empty()),
                    ("score_columns", !input.score_columns.is_empty()),
                    ("fuse", metrics.benchmarks.fuse.is_some()),
                    ("changes", metrics.changes.is_some()),
                ];
                others
                    .into_iter()
                    .try_for_each(|other| exclude(&[("pattern", true), other]))?;
                place(&mut found, pattern, report)?;
            }
            report.errors = errors;
            let directory_names: Vec<_> = found
                .iter()
                .map(|directory| directory.name.clone())
                .collect();
            let names = options.run.names(input.system_names(&directory_names))?;
            let readable: Vec<_> = found
                .iter()
                .enumerate()
                .filter_map(|(number, directory)| Some((number, directory.input().ok()?)))
                .collect();
            let has_eval = readable.iter().any(|(_, input)| input.eval.is_some());
            let example = readable.first().and_then(|(_, input)| input.example());
            let resolved = ResolvedOptions::new(
                files,
                (input, metrics),
                Experiment::new(names.len(), has_eval),
                example.as_ref(),
                requested,
                report,
            )?;
            let systems = Systems::new(&resolved, names, report)?;
            let (sets, plan) = (&systems.sets, &resolved.plan);
            Set::BOTH
                .into_iter()
                .try_for_each(|set| sets.check_keys(set, found.len()))?;
            sets.keep_shared_pipes(readable.iter().map(|(number, input)| (*number, input)))?;

            let evaluate = |&system: &usize| {
                Ok(found[sets.input_of(system)]
                    .input()
                    .and_then(|input| systems.evaluate(system, &input)))
            };
            let mut findings = Vec::new();
            for result in in_lanes(
                &options.run.numbers_in_order(&systems.names, &report.view)?,
                evaluate,
            )? {
                match result {
                    Ok(of_system) => {
                        findings.push(of_system);
                        align_last(&mut findings, plan)?;
                    }
                    // A fusion of the remaining systems would be mistaken for a fusion of all.
                    Err(error) if plan.joins_systems => return Err(error),
                    Err(error) => report.errors.push(error),
                }
            }
            systems.check_directions()?;
            join(&mut findings, plan, report)?;
            if let Some((set, key)) = order
                && !findings.is_empty()
            {
                sort(
                    &mut findings,
                    set.unwrap_or(if has_eval { Set::Eval } else { Set::Dev }),
                    key,
                    &report.view,
                )?;
            }

            publish(findings, plan, report);
            Ok(())
        },
    )
}

fn parse_order(text: &str) -> Result<(Option<Set>, MetricKey)> {
    let (set, key) = parse_scoped_key(text, CATALOGUE).at(|| format!("--sort '{text}'"))?;
    ensure!(
        !key.is_delta,
        InvalidOption,
        "differences are taken from the best after sorting; sort by the metric itself"
    );
    Ok((set, key))
}

/// Keeps the experiments that `pattern` matches, and gives each its row and its column.
fn place(
    found: &mut Vec<ResultDirectory>,
    pattern: &PathPattern,
    report: &mut Report,
) -> Result<()> {
    let others = found.extract_if(.., |experiment| {
        pattern.place_of(&experiment.name).is_none()
    });
    let names: Vec<_> = others.map(|experiment| experiment.name).collect();
    ensure!(
        !found.is_empty(),
        NotFound,
        "the pattern matches no experiment{}",
        names.first().map_or(String::new(), |name| format!(
            "; it must match the whole of a path such as {name}"
        ))
    );
    if !names.is_empty() {
        report.add_note(Note::OutsidePattern { names });
    }
    let mut taken = foldhash::HashMap::default();
    for name in found.iter().map(|experiment| &experiment.name) {
        let place = pattern.place_of(name).expect("the others were taken out");
        if let Some(first) = taken.insert(place.clone(), name) {
            bail!(
                Ambiguous,
                "{first} and {name} are one system on one data set by the pattern; if they are \
                 runs of it, mark what tells them apart with {{run}}"
            );
        }
        report.view.places.insert(name.clone(), place);
    }
    Ok(())
}

/// Sorts the best first, and systems without the metric last. A system on several data sets is
/// ranked by its mean, after systems that have more data sets.
fn sort(systems: &mut [Findings], set: Set, key: MetricKey, view: &View) -> Result<()> {
    let row_of = |findings: &Findings| view.row_name(&findings.results[0].system).to_owned();
    // The runs of one data set count as one.
    let mut of_data_sets = IndexMap::<_, Vec<f64>>::new();
    for findings in &*systems {
        let result = findings
            .results
            .iter()
            .find(|result| result.set == Some(set));
        if let Some(badness) = result
            .map(|result| result.badness(key))
            .filter(|badness| !badness.is_nan())
        {
            of_data_sets
                .entry((
                    row_of(findings),
                    view.dataset_of(&findings.results[0].system),
                ))
                .or_default()
                .push(badness);
        }
    }
    let mut totals = foldhash::HashMap::<String, (usize, f64)>::default();
    for ((system, _), runs) in of_data_sets {
        let (count, sum) = totals.entry(system).or_default();
        (*count, *sum) = (*count + 1, *sum + mean(runs));
    }
    ensure!(
        !totals.is_empty(),
        InvalidOption,
        "--sort names {}.{key}, which no experiment has",
        set.name()
    );
    systems.sort_by(|a, b| {
        let [a, b] =
            [a, b].map(|findings| totals.get(&row_of(findings)).copied().unwrap_or_default());
        b.0.cmp(&a.0).then(a.1.total_cmp(&b.1))
    });
    Ok(())
}
