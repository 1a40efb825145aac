//! Matching feature vectors: rank rates, top matches, and every pair as a trial.

pub(crate) mod exports;
pub(crate) mod measure;
pub(crate) mod options;
pub(crate) mod read;

use std::cell::Cell;

use self::measure::pairs::{Pairs, RankedPairs};
use self::measure::samples::{Matchup, Samples};
use self::measure::search::Search;
use crate::error::Result;
use crate::host::Export;
use crate::input::{Files, LabelledVectors};
use crate::names::Names;
use crate::options::choice_name;
use crate::report::{MetricKey, Report};
use crate::run::{Task, run};
use crate::scores::measure::identification::USUAL_RANKS;
use crate::scores::measure::plots::Plot;
use crate::scores::measure::ranks::Ranks;
use crate::scores::measure::system;
use crate::scores::measure::trial_set::SetInput;
use crate::scores::metrics::{CATALOGUE, RANK_AT};
use crate::scores::planning::Experiment;
use crate::scores::presets::Settled;
use crate::scores::publish::publish;

pub use measure::samples::Measure;
pub use options::Options;

const TASK: Task = Task {
    name: "match",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

/// Matches `probes` against `gallery`, or without probes, each sample against all the others.
///
/// ```
/// use biometric_eval::{Data, LabelledVectors, features};
///
/// let samples = LabelledVectors {
///     vectors: Data::Rows { values: &[1.0, 0.0, 1.0, 0.1, 0.0, 1.0, 0.1, 1.0], width: 2 },
///     labels: Some(Data::Labels(&["Ann", "Ann", "Bo", "Bo"])),
/// };
/// let report = features::evaluate(&samples, None, &features::Options::default())?;
/// assert_eq!(report.results()[0].value("rank@1"), Some(1.0));
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(
    gallery: &LabelledVectors,
    probes: Option<&LabelledVectors>,
    options: &Options,
) -> Result<Report> {
    run(
        &TASK,
        &options.run,
        asked(options),
        |files, requested, report| {
            let name = options
                .run
                .names([gallery.vectors.system_name()])?
                .remove(0);
            let source = gallery.vectors.name();
            let experiment = Experiment {
                systems: 1,
                has_eval: false,
                is_distance: false,
            };
            let plan = Settled::new(
                files,
                (&Default::default(), &options.metrics),
                requested,
                None,
                report,
            )?
            .plan(files, &experiment)?;

            let mut identities = Names::default();
            let columns = options.columns.options(options.id_pattern.as_ref());
            let mut read =
                |input| Samples::read(files, input, columns, options.metric, &mut identities);
            let gallery = read(gallery)?;
            let probes = probes.map(read).transpose()?;
            let matchup = Matchup {
                probes: probes.as_ref().unwrap_or(&gallery),
                gallery: &gallery,
                identities: &identities,
                measure: options.metric,
            };
            report.notes.extend(read::check(matchup)?);

            let ranks = search(files, matchup, plan.wants_open_set(), options)?;
            let verifies = options.verify || plan.needs_trials();
            let findings = if verifies {
                let pairs = RankedPairs {
                    name: source,
                    pairs: Pairs::new(matchup, true, str::to_owned),
                    ranks: Cell::new(Some(ranks)),
                };
                plan.describe_in(report);
                system::evaluate(&name, SetInput::new(None, &pairs), None, &plan)?
            } else {
                system::evaluate_ranks(&name, &source, &ranks, &plan)?
            };
            publish(vec![findings], &plan, report);
            describe(matchup, verifies, report);
            files.export(Export::PairScores, &|out| {
                exports::write_scores(matchup, verifies, out)
            })
        },
    )
}

fn asked(options: &Options) -> Vec<MetricKey> {
    let mut keys = options.metrics.asked();
    if keys.iter().all(|key| key.metric != &RANK_AT) {
        keys.extend(USUAL_RANKS.map(|rank| RANK_AT.at(rank)));
    }
    keys
}

/// Ranks every probe, and exports its best matches if those are wanted.
fn search(files: &Files, matchup: Matchup, is_open_set: bool, options: &Options) -> Result<Ranks> {
    let (probes, gallery) = (matchup.probes.len(), matchup.gallery.len());
    let samples = if matchup.leaves_one_out() {
        gallery
    } else {
        gallery + probes
    };
    files
        .memory()
        .reserve("matching the vectors", 4 * samples * matchup.width())?;
    let search = Search::new(matchup);
    let ranks = search.ranks(is_open_set)?;
    if files.host().wants(Export::TopMatches) {
        let named_ranks = asked(options)
            .into_iter()
            .filter(|key| key.metric == &RANK_AT)
            .filter_map(|key| key.at);
        let count = named_ranks.fold(1.0, f64::max) as usize;
        files
            .memory()
            .reserve("--top-matches", 16 * probes * gallery.min(count))?;
        let matches = search.top_matches(count);
        files.export(Export::TopMatches, &|out| {
            exports::write_top_matches(matchup, &matches, out)
        })?;
    }
    Ok(ranks)
}

fn describe(matchup: Matchup, verifies: bool, report: &mut Report) {
    report.set("metric", choice_name(matchup.measure));
    report.set("leave_one_out", matchup.leaves_one_out());
    let pairs = if !matchup.leaves_one_out() {
        "Probes against the gallery"
    } else {
        "Each sample against all the others"
    };
    let measure = match matchup.measure {
        Measure::Cosine => "cosine",
        Measure::Euclidean if verifies => "Euclidean distance, negated to make a score",
        Measure::Euclidean => "Euclidean distance",
    };
    report.caption = Some(
        format!(
            "{pairs}, by {measure}. {}",
            report.caption.take().unwrap_or_default()
        )
        .trim_end()
        .to_owned(),
    );
}
