//! Turning the options into a plan for each system.

use std::sync::Arc;

use super::measure::groups::SubjectTable;
use super::measure::identification::USUAL_RANKS;
use super::measure::plan::{Plan, Rule};
use super::measure::plots::Plot;
use super::metrics::*;
use super::options::{Criterion, InputOptions, MetricOptions};
use crate::amount::parse_amount;
use crate::error::{OrFail, Result, ScoreError, UsageError, bail, ensure};
use crate::input::Files;
use crate::report::{MetricKey, Report, Requested};
use crate::text::{first_few, lossy, quoted};

/// What a plan must know of its inputs.
pub struct Experiment {
    pub systems: usize,
    pub has_eval: bool,
    pub is_distance: bool,
}

impl MetricOptions {
    pub(crate) fn asked(&self) -> Vec<MetricKey> {
        let mut keys = Vec::new();
        if self.criterion.is_some()
            || self
                .far_value
                .or(self.far_upper)
                .or(self.threshold)
                .is_some()
        {
            keys.push(MetricKey::from(&HTER));
        }
        if self.cllr {
            keys.extend(LIKELIHOOD_RATIO_COSTS.map(MetricKey::from));
        }
        if self.mindcf {
            keys.extend(DETECTION_COSTS.map(MetricKey::from));
        }
        let ranks = if self.rr && self.rank.is_empty() {
            &USUAL_RANKS[..]
        } else {
            &self.rank
        };
        keys.extend(self.rr.then(|| RANK_AT.at(1.0)));
        for (metric, parameters) in [
            (&FNMR_AT, &self.fmr[..]),
            (&RANK_AT, ranks),
            (&DIR_AT, &self.fpir),
        ] {
            keys.extend(parameters.iter().map(|&at| metric.at(at)));
        }
        keys
    }

    pub(crate) fn plan(
        &self,
        files: &Files,
        mut requested: Requested,
        experiment: &Experiment,
    ) -> Result<Plan> {
        self.check()?;
        self.check_combinations()?;
        requested.wants_intervals |= self.far_upper.is_some();
        ensure!(
            !requested.names_figure(Plot::Epc.name()) || experiment.has_eval,
            ScoreError::EpcNeedsEval
        );
        let subject_table = self.subject_table.as_ref().zip(self.group_by.as_ref());
        Ok(Plan {
            rule: self.rule()?,
            systems: experiment.systems,
            has_eval: experiment.has_eval,
            is_distance: experiment.is_distance,
            fmr_targets: self.fmr.clone(),
            // Rounded, so that --cost 0.99 and --p-target 0.01 are one setting.
            p_target: self.cost.map_or(Ok(self.p_target), |cost| {
                parse_amount(&format!("{:.15}", 1.0 - cost))
            })?,
            c_miss: self.c_miss,
            c_fa: self.c_fa,
            calibrates: self.calibrate,
            group_by: self.group_by.clone(),
            subject_table: subject_table
                .map(|(path, column)| {
                    SubjectTable::read(files, path, column, self.subject_column.as_deref())
                        .map(Arc::new)
                })
                .transpose()?,
            worst: self.worst.unwrap_or(0),
            bootstrap: self.intervals.bootstrap(&requested, experiment.systems)?,
            memory: files.memory().clone(),
            requested,
        })
    }

    /// On the command line, clap has refused these already.
    fn check_combinations(&self) -> Result<()> {
        let rules = [
            ("threshold", self.threshold.is_some()),
            ("far_upper", self.far_upper.is_some()),
            ("far_value", self.far_value.is_some()),
        ];
        let mut given = rules.into_iter().filter(|(_, is_set)| *is_set);
        if let (Some((first, _)), Some((second, _))) = (given.next(), given.next()) {
            bail!(UsageError::Conflict(first, second));
        }
        ensure!(
            self.threshold.is_none() || self.criterion.is_none(),
            UsageError::Conflict("threshold", "criterion")
        );
        ensure!(
            self.cost.is_none() || self.p_target == Self::default().p_target,
            UsageError::Conflict("cost", "p_target")
        );
        ensure!(
            self.subject_table.is_none() || self.group_by.is_some(),
            UsageError::Needs("subject_table", "group_by")
        );
        Ok(())
    }

    fn rule(&self) -> Result<Rule> {
        ensure!(
            self.far_value.or(self.far_upper).is_none()
                || self
                    .criterion
                    .is_none_or(|criterion| criterion == Criterion::Far),
            ScoreError::FarWithOtherCriterion
        );
        if let Some(target) = self.far_upper {
            return Ok(Rule::FmrBoundAtMost(target));
        }
        Ok(match (self.threshold, self.criterion, self.far_value) {
            (Some(threshold), ..) => Rule::Fixed(threshold),
            (_, Some(Criterion::Far), _) | (.., Some(_)) => {
                Rule::FmrAtMost(self.far_value.unwrap_or(0.001))
            }
            (_, Some(Criterion::Hter), _) => Rule::LeastHter,
            (_, Some(Criterion::Eer) | None, _) => Rule::EqualError,
        })
    }
}

impl InputOptions {
    /// The default name of each system: of each of `sources`, or of each score column in each.
    pub(crate) fn system_names(&self, sources: &[String]) -> Vec<String> {
        match (sources, &self.score_columns[..]) {
            (_, []) => sources.to_vec(),
            ([_], columns) => columns.to_vec(),
            (_, columns) => sources
                .iter()
                .flat_map(|source| {
                    columns
                        .iter()
                        .map(move |column| format!("{source}: {column}"))
                })
                .collect(),
        }
    }

    /// The plan of each system, which differ in the direction of their scores.
    pub(crate) fn plans(
        &self,
        plan: &Plan,
        names: &[String],
        report: &mut Report,
    ) -> Result<Vec<Plan>> {
        ensure!(
            !self.distance || self.distance_for.is_empty(),
            UsageError::Conflict("distance", "distance_for")
        );
        ensure!(
            self.parser.is_none() || self.columns.is_none(),
            UsageError::Conflict("parser", "columns")
        );
        let mut plans = vec![plan.clone(); names.len()];
        for system in &self.distance_for {
            let numbered = || {
                system
                    .parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|&index| index < names.len())
            };
            let index = names
                .iter()
                .position(|name| name == system)
                .or_else(numbered);
            let known = || first_few(names.iter().map(quoted), names.len());
            let index = index.or_fail(|| ScoreError::UnknownSystem {
                system: lossy(system),
                systems: known(),
            })?;
            plans[index].is_distance = true;
        }
        if !self.distance_for.is_empty() {
            let distances = names
                .iter()
                .zip(&plans)
                .filter(|(_, plan)| plan.is_distance);
            report.set(
                "distance_for",
                distances.map(|(name, _)| name.clone()).collect::<Vec<_>>(),
            );
        }
        Ok(plans)
    }
}
