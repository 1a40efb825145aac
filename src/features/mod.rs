//! Matching feature vectors: ranks, top matches, and all pairs or listed ones as trials.

use measure::pairs::distinct_names;
use read::attributes::side_table;

use crate::analysis::joining::align_last;
use crate::analysis::plan::Rule;
use crate::features::measure::windows::spares_unnamed;
use crate::input::trials::side_tables::{WantedColumns, read_samples};
use crate::metrics::catalogue::{HTER, OPEN_SET_AT_THRESHOLD};
pub(crate) mod all_pairs;
pub(crate) mod exports;
mod galleries;
pub(crate) mod input;
pub(crate) mod measure;
pub(crate) mod options;
pub(crate) mod read;
mod sample_attributes;
pub(crate) mod trial_list;

pub use input::Input;
pub use measure::samples::Measure;
pub use options::{ListOptions, Options, ReidOptions};

use crate::analysis::joining::join;
use crate::analysis::measure::identification::USUAL_RANKS;
use crate::analysis::plan::Plan;
use crate::analysis::protocol::Settings;
use crate::analysis::publish::plots::Plot;
use crate::analysis::publish::results::publish;
use crate::analysis::resolve::Experiment;
use crate::error::Result;
use crate::features::read::system::System;
use crate::input::host::Export;
use crate::input::trials::options::{ReadOptions, TableOptions};
use crate::input::{Data, Files};
use crate::metrics::catalogue::{CATALOGUE, MAP, RANK_AT};
use crate::options::{choice_name, require_for};
use crate::report::{MetricKey, Report};
use crate::run::{Task, run};
use crate::trials::columns::filter::record_conditions;

const TASK: Task = Task {
    name: "match",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

/// Matches each system's probes against its gallery, or scores the trials that the options list.
///
/// ```
/// use biometric_eval::features::{self, Input, Options};
/// use biometric_eval::{Data, LabelledVectors};
///
/// let gallery = LabelledVectors {
///     vectors: Data::Rows { values: &[1.0, 0.0, 1.0, 0.1, 0.0, 1.0, 0.1, 1.0], width: 2 },
///     labels: Some(Data::Labels(&["Ann", "Ann", "Bo", "Bo"])),
/// };
/// let report = features::evaluate(&[Input { gallery, probes: None }], &Options::default())?;
/// assert_eq!(report.results()[0].value("rank@1"), Some(1.0));
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(inputs: &[Input], options: &Options) -> Result<Report> {
    let options = &options.with_protocol();
    options.check_for(inputs)?;
    run(
        &TASK,
        &options.run,
        asked(options),
        |files, requested, report| {
            let names = options.run.names(
                inputs
                    .iter()
                    .map(|input| input.gallery.vectors.system_name()),
            )?;
            let lists = &options.lists;
            let keys: Vec<_> = lists.trials.iter().chain(&lists.eval_trials).collect();
            let settings = options
                .metrics
                .benchmarks
                .protocol
                .map(|protocol| protocol.settings_for_vectors(lists.searches.is_some()));
            let is_countermeasure = settings.is_some_and(|settings| settings.is_countermeasure);
            let stated = stated_about_lists(options, settings);
            let experiment = Experiment {
                is_countermeasure,
                conditions: &stated.conditions,
                has_vectors: true,
                is_distance: options.metric == Measure::Distances,
                ..Experiment::new(inputs.len(), keys.len() > 1)
            };
            let names_ranks = requested.any_of(&[&RANK_AT]);
            let mut requested = requested;
            requested.keys.extend(usual_ranks(options));
            let plan = Plan::new(
                files,
                &options.metrics,
                settings,
                &experiment,
                requested,
                report,
            )?;
            require_for(
                &[("folds", plan.options.benchmarks.folds.is_some())],
                "--trials",
                !keys.is_empty(),
            )?;
            let named = plan.options.named_attributes(&stated.conditions);
            let wanted = WantedColumns {
                names: &named,
                all: plan.options.wants_every_attribute(),
            };
            let sample_table = plan
                .options
                .sample_table
                .as_ref()
                .map(|data| read_samples(files, data, wanted, plan.options.subject_table.is_some()))
                .transpose()?;
            keep_shared_pipes(files, inputs, &keys, options)?;

            let verifies = (options.verify || plan.needs_trials() || !keys.is_empty())
                && lists.searches.is_none();
            let (mut findings, mut leaves_one_out) = (Vec::new(), false);
            for number in options.run.numbers_in_order(&names, &report.view)? {
                let (input, name) = (&inputs[number], &names[number]);
                // Only one system's vectors are held at a time.
                let _held = files.memory().release_afterwards();
                let system = System::read(files, input, number, options, wanted)?;
                leaves_one_out = system.matchup().leaves_one_out();
                let mut plan = plan.clone();
                if verifies
                    && !names_ranks
                    && !plan.joins_systems
                    && spares_unnamed(&plan, system.matchup())
                {
                    plan.requested.keys.retain(|key| key.metric != &RANK_AT);
                }
                let ids = sample_ids(&system, !keys.is_empty(), lists.first_row);
                plan.steps.tables.splice(
                    ..0,
                    side_table(
                        files,
                        system.matchup(),
                        ids,
                        sample_table.as_ref(),
                        !keys.is_empty(),
                    )?,
                );
                findings.push(if lists.searches.is_some() {
                    galleries::evaluate((number, name), &system, lists, &plan)?
                } else if keys.is_empty() {
                    all_pairs::evaluate(files, (number, name), &system, verifies, &plan)?
                } else {
                    trial_list::evaluate(
                        (number, name),
                        &system,
                        &keys,
                        &stated,
                        lists.first_row,
                        &plan,
                    )?
                });
                align_last(&mut findings, &plan)?;
            }
            join(&mut findings, &plan, report)?;

            publish(findings, &plan, report);
            describe(
                options,
                leaves_one_out,
                verifies || plan.rule != Rule::EqualError,
                report,
            );
            Ok(())
        },
    )
}

/// The ids by which trials name each gallery sample and each probe.
fn sample_ids(system: &System, are_listed: bool, first_row: Option<u32>) -> [Vec<String>; 2] {
    let matchup = system.matchup();
    [matchup.gallery, matchup.probes].map(|samples| {
        if are_listed && samples.matrix.names.is_empty() {
            (first_row.unwrap_or(0)..)
                .take(samples.len())
                .map(|number| number.to_string())
                .collect()
        } else {
            distinct_names(samples)
        }
    })
}

fn asked(options: &Options) -> Vec<MetricKey> {
    let mut keys = options.metrics.asked();
    // A fixed threshold needs no trials by itself, so --metrics may leave them out.
    if options.metrics.threshold.is_some()
        && options
            .run
            .metrics
            .iter()
            .any(|text| MetricKey::parse(text, &[&OPEN_SET_AT_THRESHOLD]).is_ok())
    {
        keys.retain(|key| key.metric != &HTER);
    }
    if options.run.metrics.is_empty() {
        keys.extend(usual_ranks(options));
    }
    keys.extend(options.has_cameras().then(|| MetricKey::from(&MAP)));
    keys
}

/// The default ranks: none for a trial list, or if the user has named ranks.
fn usual_ranks(options: &Options) -> Vec<MetricKey> {
    if options.lists.trials.is_some()
        || options
            .metrics
            .asked()
            .iter()
            .any(|key| key.metric == &RANK_AT)
    {
        return Vec::new();
    }
    USUAL_RANKS.map(|rank| RANK_AT.at(rank)).into()
}

fn stated_about_lists(options: &Options, settings: Option<&Settings>) -> ReadOptions {
    let lists = &options.lists;
    let mut conditions = lists.conditions.clone();
    if let Some(settings) = settings {
        settings.add_subset(&mut conditions, options.metrics.group_by.as_deref());
    }
    ReadOptions {
        key: TableOptions {
            columns: lists.key_columns.clone(),
            has_header: lists.key_header,
        },
        label_values: lists.classes.clone(),
        id_pattern: options.id_pattern.clone(),
        conditions,
        ..ReadOptions::default()
    }
}

/// Buffers any list that is a pipe, so that every system and an export can read it.
fn keep_shared_pipes(
    files: &Files,
    inputs: &[Input],
    keys: &[&Data],
    options: &Options,
) -> Result<()> {
    if inputs.len() == 1 && !files.host().wants(Export::PairScores(0)) {
        return Ok(());
    }
    let mut lists = keys.to_vec();
    lists.extend(
        options
            .lists
            .templates
            .iter()
            .chain(&options.lists.searches)
            .chain(&options.lists.gallery),
    );
    lists.extend(
        options
            .shared_lists()
            .into_iter()
            .flat_map(|(_, lists)| lists),
    );
    for vectors in inputs
        .iter()
        .flat_map(|input| input.probes.iter().chain([&input.gallery]))
    {
        lists.extend(&vectors.labels);
    }
    lists
        .into_iter()
        .try_for_each(|data| data.keep_for_rereading(files))
}

fn describe(options: &Options, has_no_probes: bool, has_threshold: bool, report: &mut Report) {
    let Options {
        lists,
        reid,
        metric,
        ..
    } = options;
    report.set("metric", choice_name(*metric));
    report.set("leave_one_out", has_no_probes && !options.has_lists());
    let mut caption = match (&lists.trials, &lists.templates) {
        (Some(_), Some(_)) => "The listed pairs of templates",
        (Some(_), None) => "The listed trials",
        _ if lists.gallery.len() > 1 => {
            "The listed searches of each gallery, with the mean of their open-set rates"
        }
        _ if lists.searches.is_some() => "The listed searches",
        _ if has_no_probes => "Each sample against all the others",
        _ => "Probes against the gallery",
    }
    .to_owned();
    caption += match metric {
        Measure::Cosine => ", by cosine",
        Measure::Euclidean if has_threshold => ", by Euclidean distance, negated to make a score",
        Measure::Euclidean => ", by Euclidean distance",

        Measure::Distances => ", by the given distances",
        Measure::Similarities => ", by the given similarities",
    };
    if !lists.center.is_empty() {
        caption += ", after centring";
    }
    if !lists.cohort.is_empty() {
        caption += &lists.cohort_top.map_or(", with S-norm".to_owned(), |top| {
            format!(", with AS-norm over the top {top}")
        });
    }
    // These change what the figures mean, so a baseline must have them too.
    record_conditions(&lists.conditions, report);
    report.set("mirrored", lists.mirrored);
    report.set("cameras", options.has_cameras());
    report.set("junk", reid.junk.clone());
    if options.has_cameras() {
        caption += ", without mates from a probe's own camera";
    }
    report.caption = Some(
        format!("{caption}. {}", report.caption.take().unwrap_or_default())
            .trim_end()
            .to_owned(),
    );
}
