//! Ranking every experiment under result directories.

use std::path::PathBuf;

use super::measure::findings::Findings;
use super::metrics::CATALOGUE;
use super::options::CollectOptions;
use super::planning::Experiment;
use super::publish::publish;
use super::read::sets::Sets;
use super::read::{ReadOptions, discover};
use super::systems::{Systems, TASK};
use crate::error::{Locate, Result, ScoreError, ensure};
use crate::parallel::in_lanes;
use crate::report::checks::parse_scoped_key;
use crate::report::{MetricKey, Report, Set};
use crate::run::run;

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
            }
            report.view.is_leaderboard = true;

            let (found, errors) =
                discover::find(directories, [&options.dev_name, &options.eval_name])?;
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
            let experiment = Experiment {
                systems: names.len(),
                has_eval,
                is_distance: input.distance,
            };
            let plan = metrics.plan(files, requested, &experiment)?;
            let plans = input.plans(&plan, &names, report)?;
            let sets = Sets::new(files, input, metrics, ReadOptions::default());
            Set::BOTH
                .into_iter()
                .try_for_each(|set| sets.check_keys(set, found.len()))?;
            sets.keep_shared_pipes(
                files,
                readable.iter().map(|(number, input)| (*number, input)),
            )?;

            let systems = Systems {
                files,
                sets,
                names,
                plans,
            };
            let evaluate = |&system: &usize| {
                systems.evaluate(system, &found[systems.sets.input_of(system)].input()?)
            };
            let mut findings = Vec::new();
            for result in in_lanes(&Vec::from_iter(0..experiment.systems), evaluate) {
                match result {
                    Ok(of_system) => findings.push(of_system),
                    Err(error) => report.errors.push(error),
                }
            }
            if let Some((set, key)) = order
                && !findings.is_empty()
            {
                sort(
                    &mut findings,
                    set.unwrap_or(if has_eval { Set::Eval } else { Set::Dev }),
                    key,
                )?;
            }
            plan.describe_in(report);
            publish(findings, &plan, report);
            Ok(())
        },
    )
}

fn parse_order(text: &str) -> Result<(Option<Set>, MetricKey)> {
    let (set, key) = parse_scoped_key(text, CATALOGUE).at(|| format!("--sort '{text}'"))?;
    ensure!(!key.is_delta, ScoreError::SortByDifference);
    Ok((set, key))
}

/// The best first, and those without the metric last.
fn sort(systems: &mut [Findings], set: Set, key: MetricKey) -> Result<()> {
    let badness = |findings: &Findings| {
        let result = findings
            .results
            .iter()
            .find(|result| result.set == Some(set));
        result
            .map(|result| result.badness(key))
            .filter(|badness| !badness.is_nan())
    };
    ensure!(
        systems.iter().any(|findings| badness(findings).is_some()),
        ScoreError::SortKeyAbsent {
            set: set.name().to_string(),
            key: key.to_string()
        }
    );
    systems.sort_by(|a, b| {
        let [a, b] = [a, b].map(badness);
        a.is_none()
            .cmp(&b.is_none())
            .then(a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)))
    });
    Ok(())
}
