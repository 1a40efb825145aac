//! The systems of a run, each with its name and its sources.

use std::path::Path;

use crate::analysis::findings::Findings;
use crate::analysis::measure::system;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::options::MetricOptions;
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::analysis::resolve::Experiment;
use crate::error::Result;
use crate::input::Files;
use crate::input::host::Export;
use crate::metrics::catalogue::{CATALOGUE, MIN_TDCF, MIN_TDCF_2019, T_EER};
use crate::options::{exclude, require_for};
use crate::report::{Report, Requested};
use crate::run::Task;
use crate::scores::InputOptions;
use crate::scores::input::Input;
use crate::scores::read::reader::KeyCache;
use crate::scores::read::sets::Sets;
pub const TASK: Task = Task {
    name: "scores",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

/// The options of a run, resolved against its protocol.
pub struct ResolvedOptions {
    pub input: InputOptions,
    pub plan: Plan,
}

impl ResolvedOptions {
    /// `example` is one of the score files.
    pub fn new(
        files: &Files,
        (input, metrics): (&InputOptions, &MetricOptions),
        experiment: Experiment,
        example: Option<&Path>,
        requested: Requested,
        report: &mut Report,
    ) -> Result<Self> {
        let settings = InputOptions::settings_of(files, metrics.benchmarks.protocol, example)?;
        let (resolved, states_verifier) =
            (input.resolved(settings, metrics)?, input.has_verifier());
        exclude(&[
            ("fuse", metrics.benchmarks.fuse.is_some()),
            (
                "asv_scores",
                resolved.cm_column.is_some() || resolved.has_verifier(),
            ),
        ])?;
        let experiment = Experiment {
            is_distance: input.distance,
            is_countermeasure: resolved.countermeasure,
            states_verifier,
            has_verifier: resolved.has_verifier(),
            ..experiment
        };
        let plan = Plan::new(files, metrics, settings, &experiment, requested, report)?;
        let has_tandem = plan.requested.any_of(&[&T_EER, &MIN_TDCF, &MIN_TDCF_2019]);
        require_for(
            &[("cm_column", input.cm_column.is_some())],
            "--asv-scores, --asv-column or --asv-rates",
            has_tandem,
        )?;
        Ok(Self {
            input: resolved,
            plan,
        })
    }
}

pub struct Systems<'a> {
    pub sets: Sets<'a>,
    pub names: Vec<String>,
    plan: &'a Plan,
    /// Whether each system's scores are distances.
    distances: Vec<bool>,
}

impl<'a> Systems<'a> {
    pub fn new(
        options: &'a ResolvedOptions,
        names: Vec<String>,
        report: &mut Report,
    ) -> Result<Self> {
        let sets = Sets {
            files: &options.plan.files,
            options: &options.input,
            flatten: false,
            histograms: &[],
            keeps_key_order: options.plan.options.benchmarks.folds.is_some(),
            keys: KeyCache::default(),
        };
        Ok(Self {
            sets,
            distances: options.input.distances(&names, report)?,
            names,
            plan: &options.plan,
        })
    }

    /// Evaluates the system with this number, whose scores are in `input`.
    pub fn evaluate(&self, system: usize, input: &Input) -> Result<Findings> {
        let mut sources = Vec::new();
        for (set, source) in input.sets() {
            sources.push((
                set,
                self.sets.source(system, set, source)?,
                self.sets.tandem(system, set, source)?,
            ));
        }
        let sets = sources
            .iter()
            .map(|(set, source, [countermeasure, verifier])| SetInput {
                shares_rows: self.sets.share_rows(*set, self.names.len()),
                export: Some(Export::CalibratedScores(system, *set))
                    .filter(|_| self.plan.calibrates),
                countermeasure: countermeasure.as_deref(),
                verifier: verifier.as_deref(),
                ..SetInput::new(Some(*set), &**source)
            });
        system::evaluate(
            &self.names[system],
            sets.collect(),
            &Plan {
                is_distance: self.distances[system],
                ..self.plan.clone()
            },
        )
    }
}
