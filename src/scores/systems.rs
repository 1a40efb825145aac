//! The systems of a run, each with its name and its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use crate::analysis::findings::Findings;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::measure::{candidates, one_class, system};
use crate::analysis::options::MetricOptions;
use crate::analysis::plan::Plan;
use crate::analysis::protocol::Settings;
use crate::analysis::publish::plots::Plot;
use crate::analysis::resolve::Experiment;
use crate::error::question::Answer;
use crate::error::{Question, Result, ensure};
use crate::input::Files;
use crate::input::data::Data;
use crate::input::host::Export;
use crate::metrics::catalogue::{
    ACT_DCF, ACT_DCF_AT, CATALOGUE, CLLR, MIN_TDCF, MIN_TDCF_2019, T_EER,
};
use crate::options::{exclude, require_for};
use crate::report::{Note, Report, Requested, Unit};
use crate::run::Task;
use crate::scores::InputOptions;
use crate::scores::input::{Input, Source};
use crate::scores::read::reader::KeyCache;
use crate::scores::read::sets::Sets;
use crate::support::text::{printable, quoted, shortest};
use crate::trials::columns::filter::record_conditions;
use crate::trials::source::ScoreScale;
pub const TASK: Task = Task {
    name: "scores",
    catalogue: CATALOGUE,
    figures: &Plot::NAMES,
};

/// The options of a run, resolved against its protocol.
pub struct ResolvedOptions {
    pub input: InputOptions,
    pub plan: Plan,
    settings: Option<&'static Settings>,
}

impl ResolvedOptions {
    /// `example` is one of the score files.
    pub fn new(
        files: &Files,
        (input, metrics): (&InputOptions, &MetricOptions),
        experiment: Experiment,
        example: Option<&Data>,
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
            conditions: &resolved.conditions,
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
        exclude(&[
            ("log_base", input.log_base.is_some()),
            ("calibrate", metrics.calibrate),
        ])?;
        let uses_ratios = plan.requested.any_of(&[&CLLR, &ACT_DCF, &ACT_DCF_AT])
            || plan.requested.names_figure(Plot::Ape.name());
        require_for(
            &[("log_base", input.log_base.is_some())],
            "--cllr, --mindcf or --ape",
            uses_ratios,
        )?;
        record_conditions(&input.conditions, report);
        if let Some(base) = input.log_base {
            report.set("log_base", base);
        }
        let conditions = plan
            .steps
            .conditions_on(None)
            .into_iter()
            .cloned()
            .collect();
        Ok(Self {
            input: InputOptions {
                conditions,
                ..resolved
            },
            plan,
            settings,
        })
    }
}

pub struct Systems<'a> {
    pub sets: Sets<'a>,
    pub names: Vec<String>,
    plan: &'a Plan,
    /// For each system, whether the user has said that its scores are distances.
    distances: Vec<bool>,
    headed_as_distances: Mutex<BTreeSet<usize>>,
    /// The systems that are far worse than chance, each with its AUC and any value of `--classes`
    /// that would swap its labels.
    reversed: Mutex<BTreeMap<usize, (f64, Option<String>)>>,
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
            settings: options.settings,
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
            reversed: Mutex::default(),
            headed_as_distances: Mutex::default(),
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
        let (first, is_stated) = (
            &sources[0].1,
            self.distances[system] || self.sets.options.similarity,
        );
        let plan = self.plan_for(system, input, first.scale()?);
        if let Some(Source::OneClass(class, _)) = input.dev.as_ref().or(input.eval.as_ref()) {
            ensure!(
                sources.len() == 1,
                ConflictingOptions,
                "scores of one class alone take no second set"
            );
            return one_class::evaluate(
                &self.names[system],
                (sources[0].0, &**first),
                *class,
                &plan,
            );
        }
        if let [(_, dev, _), (_, eval, _)] = &sources[..]
            && !dev.is_in_memory()
            && dev.name() == eval.name()
            && self.sets.options.dev_keys == self.sets.options.eval_keys
        {
            plan.files.note(Note::SameSets {
                system: self.names[system].clone(),
            });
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
        let findings = if self.sets.options.has_candidates() || first.scale()?.are_candidates {
            let lists = sources
                .iter()
                .map(|(set, source, _)| self.sets.candidates(*set, &**source));
            candidates::evaluate(
                &self.names[system],
                &lists.collect::<Result<Vec<_>>>()?,
                &plan,
            )?
        } else {
            system::evaluate(&self.names[system], sets.collect(), &plan)?
        };
        ensure!(
            self.unstated(system, sources[sources.len() - 1].1.scale()?)
                == self.unstated(system, first.scale()?),
            Ambiguous,
            "{}: the headings of its two sets name different kinds of scores; give both the same \
             heading",
            self.names[system]
        );
        let is_noted = findings.has_only_searches
            || findings
                .notes
                .iter()
                .any(|note| matches!(note, Note::WorseThanChance { .. }));
        if let Some(auc) = findings.reversed_auc
            && is_noted
            && !is_stated
            && !plan.is_distance
            && !first.is_in_memory()
        {
            self.reversed
                .lock()
                .expect("no holder panics")
                .insert(system, (auc, first.swapped_labels()));
        }
        Ok(findings)
    }

    /// What a heading says of a system's scores, where the user has not said otherwise.
    fn unstated(&self, system: usize, scale: ScoreScale) -> ScoreScale {
        let options = self.sets.options;
        ScoreScale {
            is_distance: scale.is_distance && !self.distances[system] && !options.similarity,
            log_base: options
                .log_base
                .or(scale.log_base)
                .filter(|_| !self.plan.calibrates),
            are_candidates: scale.are_candidates,
        }
    }

    /// The plan for a system whose first set has this `scale`.
    fn plan_for(&self, system: usize, input: &Input, scale: ScoreScale) -> Plan {
        let (options, name) = (self.sets.options, &self.names[system]);
        let ScoreScale {
            is_distance,
            log_base,
            ..
        } = self.unstated(system, scale);
        let whose = if options.score_columns.is_empty() {
            "the scores".to_owned()
        } else {
            quoted(name)
        };
        let phrases = [
            is_distance.then(|| format!("with {whose} as distances")),
            log_base.map(|base| format!("with {whose} in base {}", shortest(base))),
        ];
        for data in input.sets().flat_map(|(_, source)| source.inputs()) {
            phrases
                .iter()
                .flatten()
                .for_each(|phrase| self.plan.files.add_to_reading(&data.name(), phrase.clone()));
        }
        self.headed_as_distances
            .lock()
            .expect("no holder panics")
            .extend(is_distance.then_some(system));
        let mut plan = Plan {
            is_distance: self.distances[system] || is_distance,
            ..self.plan.clone()
        };
        plan.costs.log_scale = log_base.map_or(1.0, f64::ln);
        plan
    }

    /// Asks one question about all the evaluated systems that are far worse than chance.
    pub fn check_directions(&self) -> Result<()> {
        let reversed = self.reversed.lock().expect("no holder panics");
        let Some((&first, (auc, swapped))) = reversed.first_key_value() else {
            return Ok(());
        };
        let mut answers = Vec::new();
        if reversed.len() == self.names.len() {
            answers.push(Answer::default().with_flag("distance"));
            answers.extend(
                swapped
                    .iter()
                    .map(|classes| Answer::default().with("classes", classes)),
            );
        } else {
            answers.push(reversed.keys().fold(Answer::default(), |answer, system| {
                answer.with("distance-for", system + 1)
            }));
        }
        let headed = self.headed_as_distances.lock().expect("no holder panics");
        answers.push(headed.iter().fold(
            Answer::default().with_flag("similarity"),
            |answer, system| answer.with("distance-for", system + 1),
        ));
        let cause = format!(
            "its scores are far worse than chance (AUC {}), so lower ones may mean more alike, or \
             the classes may be swapped",
            Unit::Number.show(*auc)
        );
        Err(
            Question::new(&printable(&self.names[first]), cause, answers)
                .with_hint("--similarity says that they really are so bad.")
                .into(),
        )
    }
}
