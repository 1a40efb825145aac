//! The systems of a run, each with its name and its plan.

use std::io::Write;

use super::input::Input;
use super::measure::calibration::Calibration;
use super::measure::findings::Findings;
use super::measure::plan::Plan;
use super::measure::plots::Plot;
use super::measure::system;
use super::measure::trial_set::SetInput;
use super::measure::trial_table::{TrialTable, write_trials};
use super::metrics::CATALOGUE;
use super::read::sets::Sets;
use crate::error::Result;
use crate::host::Export;
use crate::input::Files;
use crate::run::Task;

pub const TASK: Task = Task {
    name: "scores",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

pub struct Systems<'a> {
    pub files: &'a Files,
    pub sets: Sets<'a>,
    pub names: Vec<String>,
    /// They differ only in the direction of the scores.
    pub plans: Vec<Plan>,
}

impl Systems<'_> {
    /// Evaluates the system with this number, whose scores are in `input`.
    pub fn evaluate(&self, system: usize, input: &Input) -> Result<Findings> {
        let (mut sources, mut exports) = (Vec::new(), Vec::new());
        for (set, source) in input.sets() {
            sources.push((set, self.sets.source(system, set, source)?));
            exports.push(move |tables: &[TrialTable], calibration: Calibration| {
                let write =
                    |out: &mut dyn Write| write_trials(tables, |score| calibration.map(score), out);
                self.files
                    .export(Export::CalibratedScores(system, set), &write)
            });
        }
        let mut sets = sources.iter().zip(&exports).map(|((set, source), export)| {
            let is_wanted = self
                .files
                .host()
                .wants(Export::CalibratedScores(system, *set));
            SetInput {
                set: Some(*set),
                source: &**source,
                take_calibrated: is_wanted.then_some(export),
            }
        });
        let dev = sets.next().expect("every input has a set");
        system::evaluate(&self.names[system], dev, sets.next(), &self.plans[system])
    }
}
