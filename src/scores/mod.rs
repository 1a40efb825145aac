//! Verification and identification metrics of comparison scores.
//!
//! [`Scores`] gives single numbers for two slices. [`evaluate`] gives a whole report, for slices or
//! files.

pub(crate) mod input;
pub(crate) mod leaderboard;
pub(crate) mod measure;
pub(crate) mod options;
pub(crate) mod planning;
pub(crate) mod presets;
pub(crate) mod publish;
pub(crate) mod read;
pub(crate) mod sorted_scores;
pub(crate) mod systems;

pub use input::{Input, Source};
pub use leaderboard::collect;
pub use options::{
    BenchmarkOptions, CollectOptions, Criterion, InputOptions, MetricOptions, Options,
};
pub use read::{LabelValues, Parser, PathPattern};
pub use sorted_scores::Scores;

use self::presets::Settled;
use self::read::ReadOptions;
use self::systems::{Systems, TASK};
use crate::analysis::joining;
pub use crate::analysis::protocol::Protocol;
use crate::error::{Result, ensure};
pub use crate::metrics::fitting::fusion::Fuse;
pub use crate::metrics::sweep::Cost;
pub use crate::metrics::verification::folds::Folds;
use crate::report::{Report, Set};
use crate::run::run;
pub use crate::trials::batch::Class;
pub use crate::trials::slices::TrialColumns;

/// Sets each system's threshold on its development scores, and measures both of its sets there.
///
/// ```
/// use biometric_eval::scores::{self, Input, Options, Source};
///
/// let dev = Source::Scores { genuine: &[3.0, 4.0], impostor: &[1.0, 2.0] };
/// let eval = Source::Scores { genuine: &[2.0, 4.0], impostor: &[0.0, 1.0] };
/// let input = Input { eval: Some(eval), ..Input::new("ours", dev) };
/// let mut options = Options::default();
/// options.run.require.push("eval.hter <= 5%".to_owned());
///
/// let report = scores::evaluate(&[input], &options)?;
/// let eval = &report.results()[1];
/// assert_eq!(eval.value("threshold"), Some(2.5));
/// assert_eq!(eval.value("hter"), Some(0.25));
/// assert!(!report.passed());
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(inputs: &[Input], options: &Options) -> Result<Report> {
    let Options { input, metrics, .. } = options;
    ensure!(
        !inputs.is_empty(),
        MissingOption,
        "there is no system to evaluate"
    );
    run(
        &TASK,
        &options.run,
        metrics.asked(),
        |files, requested, report| {
            let by_class = ReadOptions {
                flatten: options.flatten,
                histograms: options.histograms.clone(),
                ..ReadOptions::default()
            };
            let with_dev = inputs.iter().filter(|input| input.dev.is_some()).count();
            let with_eval = inputs.iter().filter(|input| input.eval.is_some()).count();
            ensure!(
                with_dev == inputs.len() || (with_dev, with_eval) == (0, inputs.len()),
                ConflictingOptions,
                "give every system development scores, or every system only evaluation scores"
            );
            let input_names: Vec<_> = inputs.iter().map(|input| input.name.clone()).collect();
            let names = options.run.names(input.system_names(&input_names))?;
            let settled =
                Settled::new(files, (input, metrics), requested, inputs[0].file(), report)?;
            let systems = Systems::new(
                files,
                &settled,
                by_class,
                names,
                with_dev > 0 && with_eval > 0,
                report,
            )?;
            let (sets, plan) = (&systems.sets, &systems.plan);
            sets.check_keys(Set::Dev, with_dev)?;
            sets.check_keys(Set::Eval, with_eval)?;
            sets.keep_shared_pipes(files, inputs.iter().enumerate())?;

            let evaluate = |system: usize| systems.evaluate(system, &inputs[sets.input_of(system)]);
            let mut findings = (0..systems.names.len())
                .map(evaluate)
                .collect::<Result<_>>()?;
            joining::join(&mut findings, &settled.metrics, plan, files, report)?;
            plan.describe_in(report);
            publish::publish(findings, plan, report);
            Ok(())
        },
    )
}
