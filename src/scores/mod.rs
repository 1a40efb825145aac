//! Verification and identification metrics of comparison scores.
//!
//! [`Scores`] gives single numbers for two slices. [`evaluate`] gives a whole report, for slices or
//! files.

use crate::options::require_for;
pub(crate) mod input;
pub(crate) mod leaderboard;
pub(crate) mod options;
pub(crate) mod read;
mod resolve;
pub(crate) mod sorted_scores;
pub(crate) mod systems;

pub use input::{Input, Source};
pub use leaderboard::collect;
pub use options::{CollectOptions, InputOptions, Options};
pub use read::PathPattern;
pub use sorted_scores::{LabelledScores, Scores};

use self::systems::{Systems, TASK};
use crate::analysis::joining;
pub use crate::analysis::options::{BenchmarkOptions, Criterion, Folds, MetricOptions};
pub use crate::analysis::protocol::Protocol;
use crate::analysis::publish::results::publish;
use crate::analysis::resolve::Experiment;
use crate::error::{Result, ensure};
pub use crate::input::trials::labels::LabelValues;
pub use crate::input::trials::options::{Diagonal, Parser};
pub use crate::metrics::class::Class;
pub use crate::metrics::fitting::fusion::Fuse;
pub use crate::metrics::sweep::Cost;
use crate::options::exclude;
use crate::report::{Report, Set};
use crate::run::run;
use crate::scores::systems::ResolvedOptions;
pub use crate::trials::columns::bins::Bins;
pub use crate::trials::columns::pooling::PoolMethod;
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
    let by_class = inputs
        .iter()
        .flat_map(Input::sets)
        .all(|(_, source)| matches!(source, Source::FilePerClass { .. } | Source::OneClass(..)));
    require_for(
        &[
            ("flatten", options.flatten),
            ("histograms", !options.histograms.is_empty()),
        ],
        "--genuine-files or --impostor-files",
        by_class,
    )?;
    exclude(&[
        ("genuine_files", by_class),
        ("classes", input.classes.is_some()),
    ])?;
    exclude(&[
        ("genuine_files", by_class),
        ("candidates", input.has_candidates()),
    ])?;
    run(
        &TASK,
        &options.run,
        metrics.asked(),
        |files, requested, report| {
            let with_dev = inputs.iter().filter(|input| input.dev.is_some()).count();
            let with_eval = inputs.iter().filter(|input| input.eval.is_some()).count();
            ensure!(
                with_dev == inputs.len() || (with_dev, with_eval) == (0, inputs.len()),
                ConflictingOptions,
                "give every system development scores, or every system only evaluation scores"
            );
            let input_names: Vec<_> = inputs.iter().map(|input| input.name.clone()).collect();
            let names = options.run.names(input.system_names(&input_names))?;
            let experiment = Experiment::new(names.len(), with_dev > 0 && with_eval > 0);
            let resolved = ResolvedOptions::new(
                files,
                (input, metrics),
                experiment,
                inputs[0].example().as_ref(),
                requested,
                report,
            )?;
            let mut systems = Systems::new(&resolved, names, report)?;
            (systems.sets.flatten, systems.sets.histograms) =
                (options.flatten, &options.histograms);
            let (sets, plan) = (&systems.sets, &resolved.plan);
            sets.check_keys(Set::Dev, with_dev)?;
            sets.check_keys(Set::Eval, with_eval)?;
            sets.keep_shared_pipes(inputs.iter().enumerate())?;

            let mut findings = Vec::new();
            for system in options.run.numbers_in_order(&systems.names, &report.view)? {
                findings.push(systems.evaluate(system, &inputs[sets.input_of(system)])?);
                joining::align_last(&mut findings, plan)?;
            }
            systems.check_directions()?;
            joining::join(&mut findings, plan, report)?;

            publish(findings, plan, report);
            Ok(())
        },
    )
}
