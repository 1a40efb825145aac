//! The systems of a run, each with its name and its plan.

use super::input::Input;
use super::planning::Experiment;
use super::presets::Settled;
use super::read::ReadOptions;
use super::read::sets::Sets;
use crate::analysis::exports::write_trials;
use crate::analysis::findings::Findings;
use crate::analysis::measure::system;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::error::{Error, Result, ensure};
use crate::input::Files;
use crate::input::host::Export;
use crate::metrics::catalogue::CATALOGUE;
use crate::report::Report;
use crate::run::Task;
use crate::trials::table::TrialTable;

pub const TASK: Task = Task {
    name: "scores",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

pub struct Systems<'a> {
    files: &'a Files,
    pub sets: Sets<'a>,
    pub names: Vec<String>,
    pub plan: Plan,
    /// These differ from it only in the direction of the scores.
    plans: Vec<Plan>,
}

impl<'a> Systems<'a> {
    /// `base` holds the options for reading that `settled` does not.
    pub fn new(
        files: &'a Files,
        settled: &'a Settled,
        base: ReadOptions,
        names: Vec<String>,
        has_eval: bool,
        report: &mut Report,
    ) -> Result<Self> {
        let input = &settled.input;
        let has_scores_of_tandem =
            input.cm_column.is_some() || input.asv_column.is_some() || !input.asv_scores.is_empty();
        ensure!(
            !has_scores_of_tandem || settled.metrics.benchmarks.fuse.is_none(),
            Error::conflict("fuse", "asv_scores")
        );
        let experiment = Experiment {
            systems: names.len(),
            has_eval,
            is_distance: input.distance,
        };
        let plan = settled.plan(files, &experiment)?;
        Ok(Self {
            files,
            sets: Sets::new(files, settled, base),
            plans: input.plans(&plan, &names, report)?,
            names,
            plan,
        })
    }

    /// Evaluates the system with this number, whose scores are in `input`.
    pub fn evaluate(&self, system: usize, input: &Input) -> Result<Findings> {
        let mut parts = Vec::new();
        for (set, source) in input.sets() {
            let export = Export::CalibratedScores(system, set);
            let take = move |table: &TrialTable, scores: &[f64]| {
                self.files
                    .export(export, &|out| write_trials(table, scores, out))
            };
            let take = self.files.host().wants(export).then_some(take);
            parts.push((
                set,
                self.sets.source(system, set, source)?,
                self.sets.tandem(system, set, source)?,
                take,
            ));
        }
        let mut sets = parts
            .iter()
            .map(|(set, source, [countermeasure, verifier], take)| SetInput {
                set: Some(*set),
                source: &**source,
                shares_rows: self.sets.share_rows(*set, self.names.len()),
                take_calibrated: take.as_ref().map(|take| take as _),
                countermeasure: countermeasure.as_deref(),
                verifier: verifier.as_deref(),
            });
        let dev = sets.next().expect("every input has a set");
        system::evaluate(&self.names[system], dev, sets.next(), &self.plans[system])
    }
}
