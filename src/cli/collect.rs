//! `evaluate collect`: every experiment under result directories.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Task;
use super::score_options::{Experiment, Measuring, Reading, origin};
use super::shared::Shared;
use crate::input::Files;
use crate::parallel::in_lanes;
use crate::report::checks::parse_scoped_key;
use crate::report::{Catalogue, MetricKey, Report, Requested, Set};
use crate::scores::measure::findings::Findings;
use crate::scores::measure::system;
use crate::scores::metrics::CATALOGUE;
use crate::scores::publish::publish;
use crate::scores::read::discover;

/// Rank every experiment under result directories in one leaderboard
#[derive(Args)]
#[command(
    after_help = "Examples:\n  evaluate collect results\n  evaluate collect results --sort eval.hter --report leaderboard.html",
    mut_arg("legends", |legends| legends.short('l')),
)]
pub struct Command {
    /// The directories to search
    #[arg(value_name = "DIR", required = true)]
    directories: Vec<PathBuf>,
    /// The name of development score files, which may end in .csv or a compression suffix
    #[arg(long, value_name = "NAME", default_value = "scores-dev")]
    dev_name: String,
    /// The name of evaluation score files
    #[arg(long, value_name = "NAME", default_value = "scores-eval")]
    eval_name: String,
    /// Put the best first by this metric, on the evaluation set unless another is named [default: by name]
    #[arg(long, value_name = "[SET.]KEY")]
    sort: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "scores";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        self.measuring.plots()
    }

    fn asked(&self) -> Vec<MetricKey> {
        self.measuring.asked()
    }

    fn measure(&self, files: &Files, mut requested: Requested, report: &mut Report) -> Result<()> {
        let order = self
            .sort
            .as_ref()
            .map(|text| parse_scoped_key(text, CATALOGUE).with_context(|| format!("--sort '{text}'")))
            .transpose()?;
        ensure!(
            order.is_none_or(|(_, key)| !key.is_delta),
            "differences are taken from the best after sorting; sort by the metric itself"
        );
        requested.keys.extend(order.map(|(_, key)| key));
        report.view.asked.extend(order.map(|(_, key)| key));
        report.view.is_leaderboard = true;

        let (experiments, errors) = discover::find(&self.directories, [&self.dev_name, &self.eval_name])?;
        report.errors = errors;
        let sources: Vec<_> = experiments.iter().map(|experiment| experiment.name.clone()).collect();
        let names = self.shared.names(self.reading.system_names(&sources))?;
        let has_eval = experiments.iter().any(|experiment| matches!(experiment.files(), Ok((_, Some(_)))));
        let experiment =
            Experiment { systems: names.len(), has_eval, is_distance: self.reading.is_distance() };
        let plan = self.measuring.plan(files, requested, &experiment)?;
        let plans = self.reading.plans(&plan, &names, report)?;
        let readers = self.reading.readers(files, &self.reading.options(&self.measuring));
        let keys = self.reading.keys([experiments.len(); 2])?;
        let origins_of = |index: usize| -> Result<Vec<_>> {
            let (dev, eval) = experiments[index].files()?;
            let files = std::iter::once(dev).chain(eval).zip(keys);
            Ok(files.map(|(file, keys)| origin(file.to_owned(), keys, index)).collect())
        };
        let all_origins: Vec<_> = (0..experiments.len()).flat_map(origins_of).flatten().collect();
        self.reading.keep_shared_inputs(files, all_origins.iter())?;
        let evaluate = |&index: &usize| {
            let (origins, reader) = (origins_of(index / readers.len())?, &readers[index % readers.len()]);
            let inputs: Vec<_> =
                Set::BOTH.into_iter().zip(&origins).map(|(set, origin)| reader.input(set, origin)).collect();
            system::evaluate(&names[index], &inputs, &plans[index])
        };
        let mut findings = Vec::new();
        for outcome in in_lanes(&Vec::from_iter(0..names.len()), evaluate) {
            match outcome {
                Ok(found) => findings.push(found),
                Err(error) => report.errors.push(format!("{error:#}")),
            }
        }
        if let Some((set, key)) = order.filter(|_| !findings.is_empty()) {
            sort(&mut findings, set.unwrap_or(if has_eval { Set::Eval } else { Set::Dev }), key)?;
        }
        plan.describe_in(report);
        publish(findings, &plan, report);
        Ok(())
    }
}

/// The best first, and those without the metric last.
fn sort(systems: &mut [Findings], set: Set, key: MetricKey) -> Result<()> {
    let badness = |findings: &Findings| {
        let outcome = findings.outcomes.iter().find(|outcome| outcome.set == Some(set));
        outcome.map(|outcome| outcome.badness(key)).filter(|badness| !badness.is_nan())
    };
    ensure!(
        systems.iter().any(|findings| badness(findings).is_some()),
        "--sort names {}.{key}, which no experiment has",
        set.name()
    );
    systems.sort_by(|a, b| {
        let [a, b] = [a, b].map(badness);
        a.is_none().cmp(&b.is_none()).then(a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)))
    });
    Ok(())
}
