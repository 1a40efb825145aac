//! Filling in the options that a protocol sets, and the user has not.

use std::path::Path;

use super::options::{InputOptions, MetricOptions};
use crate::error::Result;
use crate::input::tables::columns::Columns;
use crate::input::tables::filter::Condition;
use crate::input::tables::header::HeaderRule;
use crate::input::trials::layout::{SUBSET, SUBSETS};
use crate::input::{Files, Table};
use crate::metrics::catalogue::{CATALOGUE, MIN_TDCF, MIN_TDCF_2019};
use crate::metrics::verification::folds::Folds;
use crate::options::choice_name;
use crate::report::{MetricKey, Report, Requested};

/// The options of a run, with those of its protocol.
#[derive(Clone)]
pub struct Settled {
    pub input: InputOptions,
    pub metrics: MetricOptions,
    /// For similarities, and for distances.
    pub threshold_steps: Option<[f64; 2]>,
    pub requested: Requested,
}

impl Settled {
    /// `example` is one of the score files. The protocol's metrics become those that `report` shows.
    pub fn new(
        files: &Files,
        (input, metrics): (&InputOptions, &MetricOptions),
        requested: Requested,
        example: Option<&Path>,
        report: &mut Report,
    ) -> Result<Self> {
        let mut settled = Self {
            input: input.clone(),
            metrics: metrics.clone(),
            threshold_steps: metrics.benchmarks.threshold_step.map(|step| [step; 2]),
            requested,
        };
        let has_verifier = !input.asv_scores.is_empty()
            || input.asv_column.is_some()
            || !metrics.benchmarks.asv_rates.is_empty();
        let Some(protocol) = metrics.benchmarks.protocol else {
            if has_verifier {
                settled
                    .requested
                    .keys
                    .extend([&MIN_TDCF, &MIN_TDCF_2019].map(MetricKey::from));
            }
            return Ok(settled);
        };
        let mut profile = None;
        if let (true, Some(path)) = (protocol.has_forms(), example) {
            files.keep_for_rereading(path)?;
            profile = Table::open(files, path)
                .ok()
                .map(|table| table.profile(HeaderRule::knowing(&|name| name.ends_with("score"))));
        }
        let settings = protocol.settings(|name| {
            let column = profile
                .as_ref()
                .and_then(|profile| Some(&profile.columns[profile.find(name)?]));
            column.is_some_and(|column| column.holds_numbers())
        });
        report.set("protocol", choice_name(protocol));

        let Self {
            input,
            metrics,
            threshold_steps,
            requested,
        } = &mut settled;
        input.countermeasure |= settings.is_countermeasure;
        if metrics.cost.is_none() {
            metrics.p_target = metrics.p_target.or(settings.p_target);
        }
        metrics.c_fa = metrics.c_fa.or(settings.c_fa);
        let benchmarks = &mut metrics.benchmarks;
        benchmarks.folds = benchmarks.folds.take().or(settings.folds.map(Folds::Count));
        *threshold_steps = threshold_steps.or(settings.threshold_steps);
        if !has_verifier {
            benchmarks.asv_rates = settings.asv_rates.to_vec();
        }
        if let Some([countermeasure, verifier]) = settings.tandem_columns {
            input.cm_column.get_or_insert(countermeasure.to_owned());
            if input.asv_scores.is_empty() {
                input.asv_column.get_or_insert(verifier.to_owned());
            }
        }
        if let Some(subset) = settings.subset
            && !input.conditions.iter().any(picks_subsets)
            && metrics.group_by.as_deref() != Some(SUBSET)
        {
            input.conditions.push(Condition {
                column: SUBSET.to_owned(),
                value: subset.to_owned(),
                excludes: false,
            });
        }
        if input.score_columns.is_empty() {
            name_column(&mut input.columns, "score", settings.score_column);
        }
        let has_key = !input.dev_keys.is_empty() || !input.eval_keys.is_empty();
        name_column(
            if has_key {
                &mut input.key_columns
            } else {
                &mut input.columns
            },
            "label",
            settings.label_column,
        );

        let of_verifier = if has_verifier {
            settings.with_verifier
        } else {
            &[]
        };
        let keys = settings
            .metrics
            .iter()
            .chain(of_verifier)
            .map(|key| MetricKey::parse(key, CATALOGUE));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        requested.keys.extend(&keys);
        if report.view.only.is_empty() {
            let asked = report.view.asked.iter().filter(|key| !key.is_delta);
            report.view.only = keys
                .iter()
                .chain(asked)
                .copied()
                .collect::<indexmap::IndexSet<_>>()
                .into_iter()
                .collect();
        }
        Ok(settled)
    }
}

pub fn picks_subsets(condition: &Condition) -> bool {
    SUBSETS.contains(&&*condition.value.to_lowercase())
}

/// Gives `role` to the column of that heading, unless the user has given it to another.
fn name_column(columns: &mut Option<Columns>, role: &str, heading: Option<&str>) {
    let Some(heading) = heading else {
        return;
    };
    if let Columns::ByName(named) = columns.get_or_insert(Columns::ByName(Vec::new()))
        && named.iter().all(|(word, _)| word != role)
    {
        named.push((role.to_owned(), heading.to_owned()));
    }
}
