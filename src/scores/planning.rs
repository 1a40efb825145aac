//! Turning the options into a plan for each system.

use std::sync::Arc;

use super::measure::groups::SubjectTable;
use super::options::{Criterion, InputOptions, MetricOptions};
use super::presets::Settled;
use crate::analysis::measure::identification::USUAL_RANKS;
use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::plots::Plot;
use crate::error::{Error, Locate, OrFail, Result, bail, ensure, error};
use crate::input::Files;
use crate::metrics::attacks::tandem::VerifierRates;
use crate::metrics::attacks::three_classes::Weights;
use crate::metrics::catalogue::*;
use crate::metrics::verification::cut_metrics::Costs;
use crate::metrics::verification::discard::Qualities;
use crate::options::values;
use crate::report::{MetricKey, Report, Requested};
use crate::support::text::{first_few, lossy, quoted};

/// What a plan must know of its inputs.
pub struct Experiment {
    pub systems: usize,
    pub has_eval: bool,
    pub is_distance: bool,
}

impl Settled {
    pub fn plan(&self, files: &Files, experiment: &Experiment) -> Result<Plan> {
        self.metrics.plan(files, self, experiment)
    }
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

    fn plan(&self, files: &Files, settled: &Settled, experiment: &Experiment) -> Result<Plan> {
        let (mut requested, benchmarks) = (settled.requested.clone(), &self.benchmarks);
        benchmarks.check()?;
        self.check_inputs_of(&requested, &settled.input)?;
        self.check()?;
        self.check_combinations()?;
        requested.wants_intervals |= self.far_upper.is_some();
        ensure!(
            !requested.names_figure(Plot::Epc.name()) || experiment.has_eval,
            MissingOption,
            "--epc needs evaluation scores as well as development scores"
        );
        let subject_table = self.subject_table.as_ref().zip(self.group_by.as_ref());
        Ok(Plan {
            rule: self.rule()?,
            systems: experiment.systems,
            has_eval: experiment.has_eval,
            is_distance: experiment.is_distance,
            fmr_targets: self.fmr.clone(),
            costs: self.costs()?,
            folds: benchmarks.folds.clone(),
            threshold_steps: settled.threshold_steps,
            qualities: benchmarks
                .quality
                .as_ref()
                .map(|path| Qualities::read(files, path).map(Arc::new))
                .transpose()?,
            discard_limit: benchmarks.discard_limit,
            has_cross_groups: self.cross_groups,
            joins_systems: benchmarks.fuse.is_some() || self.changes.is_some(),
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

    fn costs(&self) -> Result<Costs> {
        let three = |option: &'static str, given: &[f64]| match *given {
            [] => Ok(None),
            [genuine, impostor, attack] => Ok(Some([genuine, impostor, attack])),
            _ => Err(error!(
                InvalidOption,
                "the option `{option}` takes three values: for genuine trials, impostors and \
                 attacks"
            )),
        };
        let benchmarks = &self.benchmarks;
        let priors =
            three("tandem_priors", &benchmarks.tandem_priors)?.unwrap_or([0.9405, 0.0095, 0.05]);
        ensure!(
            (priors.iter().sum::<f64>() - 1.0).abs() < 1e-6,
            InvalidOption,
            "the three priors must add up to 1"
        );
        let costs = three("tandem_costs", &benchmarks.tandem_costs)?.unwrap_or([1.0, 10.0, 10.0]);
        let [miss, impostor, attack] = [0, 1, 2].map(|class| priors[class] * costs[class]);
        let rates = three("asv_rates", &benchmarks.asv_rates)?;
        // Rounded, so that --cost 0.99 and --p-target 0.01 are one setting.
        let of_cost = self
            .cost
            .map(|cost| values::probability(&format!("{:.15}", 1.0 - cost)));
        Ok(Costs {
            p_target: of_cost
                .transpose()
                .at(|| "the option `cost`")?
                .or(self.p_target)
                .unwrap_or(0.01),
            c_miss: self.c_miss.unwrap_or(1.0),
            c_fa: self.c_fa.unwrap_or(1.0),
            of_three_classes: Weights {
                miss,
                impostor,
                attack,
            },
            verifier: rates.map(|[miss, impostor, attack]| VerifierRates {
                miss,
                impostor,
                attack,
            }),
        })
    }

    /// Fails if a metric is asked for without the option that gives its input.
    fn check_inputs_of(&self, requested: &Requested, input: &InputOptions) -> Result<()> {
        let benchmarks = &self.benchmarks;
        let has_verifier = !input.asv_scores.is_empty() || input.asv_column.is_some();
        let needs: [(&[_], _, _); 7] = [
            (&CALIBRATION, self.calibrate, "--calibrate"),
            (&DIFFERENTIALS, self.group_by.is_some(), "--group-by"),
            (&OVER_FOLDS, benchmarks.folds.is_some(), "--folds"),
            (&[&EDC_PAUC], benchmarks.quality.is_some(), "--quality"),
            (&[&EER_GROUP_MEAN], self.group_by.is_some(), "--group-by"),
            (&[&T_EER], has_verifier, "--asv-scores or --asv-column"),
            (
                &TANDEM_COSTS,
                has_verifier || !benchmarks.asv_rates.is_empty(),
                "--asv-scores, --asv-column or --asv-rates",
            ),
        ];
        for (metrics, is_given, option) in needs {
            if let (false, Some(key)) = (is_given, requested.keys_of(metrics).first()) {
                bail!(MissingOption, "{key} needs {option}");
            }
        }
        ensure!(
            benchmarks.threshold_step.is_none() || benchmarks.folds.is_some(),
            Error::needs("threshold_step", "folds")
        );
        ensure!(
            !self.cross_groups || self.subject_table.is_some(),
            Error::needs("cross_groups", "subject_table")
        );
        Ok(())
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
            bail!(Error::conflict(first, second));
        }
        ensure!(
            self.threshold.is_none() || self.criterion.is_none(),
            Error::conflict("threshold", "criterion")
        );
        ensure!(
            self.cost.is_none() || self.p_target.is_none(),
            Error::conflict("cost", "p_target")
        );
        ensure!(
            self.subject_table.is_none() || self.group_by.is_some(),
            Error::needs("subject_table", "group_by")
        );
        Ok(())
    }

    fn rule(&self) -> Result<Rule> {
        ensure!(
            self.far_value.or(self.far_upper).is_none()
                || self
                    .criterion
                    .is_none_or(|criterion| criterion == Criterion::Far),
            ConflictingOptions,
            "--far-value and --far-upper belong to --criterion FAR; for FNMR at an FMR under \
             another criterion, use --fmr"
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
            Error::conflict("distance", "distance_for")
        );
        ensure!(
            self.parser.is_none() || self.columns.is_none(),
            Error::conflict("parser", "columns")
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
            let index = index.or_fail(|| {
                error!(
                    InvalidOption,
                    "--distance-for names {}, but the systems are {}",
                    quoted(system),
                    known()
                )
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
