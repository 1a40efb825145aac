//! Resolving the options, once: against the protocol and each other, and into a plan.

use std::sync::Arc;

use crate::analysis::measure::identification::USUAL_RANKS;
use crate::analysis::options::{BenchmarkOptions, Criterion, Folds, MetricOptions};
use crate::analysis::plan::{Plan, Rule};
use crate::analysis::protocol::Settings;
use crate::analysis::publish::plots::Plot;
use crate::error::{Locate, Result, bail, ensure, error};
use crate::input::Files;
use crate::input::trials::side_tables::{
    WantedColumns, read_qualities, read_samples, read_subjects,
};
use crate::metrics::attacks::tandem::VerifierRates;
use crate::metrics::attacks::three_classes::ClassWeights;
use crate::metrics::catalogue::*;
use crate::metrics::verification::cut_metrics::Costs;
use crate::options::{choice_name, exclude, require_for, values};
use crate::report::{MetricKey, Report, Requested};
use crate::trials::batch::Field;
use crate::trials::columns::filter::Condition;
use crate::trials::columns::pooling::Pooling;
use crate::trials::columns::side_tables::SideTable;
use crate::trials::columns::steps::ColumnSteps;

/// What a plan must know of its inputs.
#[derive(Clone, Copy, Default)]
pub struct Experiment<'a> {
    /// The row filters of the user and of the protocol.
    pub conditions: &'a [Condition],
    /// Whether the table of samples is attached to vectors, which may have no names, and not to
    /// trials.
    pub has_vectors: bool,
    pub systems: usize,
    pub has_eval: bool,
    pub is_distance: bool,
    pub is_countermeasure: bool,
    /// Whether the user gave a verifier's scores, and whether the user or the protocol did.
    pub states_verifier: bool,
    pub has_verifier: bool,
}

impl Experiment<'_> {
    pub fn new(systems: usize, has_eval: bool) -> Self {
        Self {
            systems,
            has_eval,
            ..Self::default()
        }
    }
}

impl Plan {
    /// `settings` are those of the protocol, whose metrics become the ones that `report` shows.
    pub fn new(
        files: &Files,
        typed: &MetricOptions,
        settings: Option<&Settings>,
        experiment: &Experiment,
        mut requested: Requested,
        report: &mut Report,
    ) -> Result<Self> {
        typed.check()?;
        typed.benchmarks.check()?;
        let states_verifier = experiment.states_verifier || !typed.benchmarks.asv_rates.is_empty();
        let options = settings.map_or_else(
            || typed.clone(),
            |settings| typed.with_protocol(settings, states_verifier),
        );
        let of_protocol = settings
            .map(|settings| settings.metric_keys(states_verifier))
            .transpose()?;
        match &of_protocol {
            Some(keys) => requested.keys.extend(keys),
            None if states_verifier => requested.keys.extend(TANDEM_COSTS.map(MetricKey::from)),
            None => {}
        }
        if typed.implies_dcf(&requested) {
            requested.keys.extend(DETECTION_COSTS.map(MetricKey::from));
            report
                .view
                .asked
                .extend([&MIN_DCF, &ACT_DCF].map(MetricKey::from));
        }
        if let Some(keys) = of_protocol {
            report.set("protocol", typed.benchmarks.protocol.map(choice_name));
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
        }
        requested.wants_intervals |=
            options.far_upper.is_some() || requested.names_figure(Plot::Groups.name());
        options.check_inputs_of(&requested, experiment)?;
        options.check_combinations(&requested)?;

        let group_by = attributes_in(options.group_by.as_deref());
        let steps = column_steps(files, &options, experiment)?;
        let qualities = options
            .benchmarks
            .quality
            .as_ref()
            .map(|path| read_qualities(files, path));
        let threshold_steps = options.benchmarks.threshold_step.map(|step| [step; 2]);
        Ok(Self {
            rule: options.rule()?,
            costs: options.costs()?,
            bootstrap: options
                .intervals
                .bootstrap(&requested, experiment.systems)?,
            threshold_steps: threshold_steps
                .or(settings.and_then(|settings| settings.threshold_steps)),
            steps,
            has_taken_steps: false,
            has_each_pair_once: false,
            qualities: qualities.transpose()?.map(Arc::new),
            joins_systems: joins_systems(&options, experiment.systems)?,
            calibrates: options.calibrate,
            systems: experiment.systems,
            has_eval: experiment.has_eval,
            is_distance: experiment.is_distance,
            is_countermeasure: experiment.is_countermeasure,
            files: files.clone(),
            group_by,
            options,
            requested,
        })
    }
}

fn attributes_in(names: Option<&str>) -> Vec<Field> {
    names
        .iter()
        .flat_map(|names| names.split(','))
        .map(|name| Field::Attribute(name.trim().to_owned()))
        .collect()
}

/// Reads the side tables.
fn column_steps(
    files: &Files,
    options: &MetricOptions,
    experiment: &Experiment,
) -> Result<ColumnSteps> {
    let names = options.named_attributes(experiment.conditions);
    let (wanted, mut tables) = (
        WantedColumns {
            names: &names,
            all: options.wants_every_attribute(),
        },
        Vec::new(),
    );
    let has_tables = [
        ("subject_table", options.subject_table.is_some()),
        ("sample_table", options.sample_table.is_some()),
    ];
    require_for(
        &has_tables,
        "--group-by, --where, --pool-by, --worst or --explain",
        wanted.all || !names.is_empty(),
    )?;
    if let Some(data) = options
        .sample_table
        .as_ref()
        .filter(|_| !experiment.has_vectors)
    {
        tables.push(SideTable::new(
            false,
            read_samples(files, data, wanted, options.subject_table.is_some())?.indexed()?,
        ));
    }
    if let Some(data) = &options.subject_table {
        tables.push(SideTable::new(
            true,
            read_subjects(
                files,
                data,
                wanted,
                options.subject_column.as_deref(),
                options.sample_table.is_some(),
            )?
            .indexed()?,
        ));
    }
    let pooling = options.pool_by.as_deref().map(|names| Pooling {
        by: attributes_in(Some(names)),
        method: options.pool.unwrap_or_default(),
    });
    for bins in &options.bins {
        let alone = ColumnSteps {
            bins: vec![bins.clone()],
            ..ColumnSteps::default()
        };
        let is_used = options.explain
            || options
                .named_attributes(&[])
                .iter()
                .any(|name| alone.given_bins(name).is_some());
        require_for(
            &[("bins", true)],
            &format!("--group-by {} or --explain", bins.column),
            is_used,
        )?;
    }
    Ok(ColumnSteps {
        tables,
        conditions: experiment.conditions.to_vec(),
        bins: options.bins.clone(),
        group_by: attributes_in(options.group_by.as_deref()),
        pooling,
        found_bins: Arc::default(),
    })
}

impl MetricOptions {
    /// These options, with those that the protocol sets and the user has not.
    fn with_protocol(&self, settings: &Settings, states_verifier: bool) -> Self {
        let mut options = self.clone();
        if options.cost.is_none() {
            options.p_target = options.p_target.or(settings.p_target);
        }
        options.c_fa = options.c_fa.or(settings.c_fa);
        options.benchmarks.folds = options
            .benchmarks
            .folds
            .or(settings.folds.map(Folds::Count));
        if !states_verifier {
            options.benchmarks.asv_rates = settings.asv_rates.to_vec();
        }
        options
    }

    /// Whether a prior or cost is given that no requested metric uses, which implies the DCF.
    fn implies_dcf(&self, requested: &Requested) -> bool {
        let has_costs = self.c_miss.or(self.c_fa).is_some() && !requested.any_of(&COSTS_AT_A_PRIOR);
        (has_costs || self.p_target.is_some()) && !requested.any_of(&DETECTION_COSTS)
    }

    /// Fails if a metric is asked for without the option that gives its input.
    fn check_inputs_of(&self, requested: &Requested, experiment: &Experiment) -> Result<()> {
        let benchmarks = &self.benchmarks;
        let needs: [(&[_], _, _); 7] = [
            (&CALIBRATION, self.calibrate, "--calibrate"),
            (&DIFFERENTIALS, self.group_by.is_some(), "--group-by"),
            (&[&EER_GROUP_MEAN], self.group_by.is_some(), "--group-by"),
            (&OVER_FOLDS, benchmarks.folds.is_some(), "--folds"),
            (&[&EDC_PAUC], benchmarks.quality.is_some(), "--quality"),
            (
                &[&T_EER],
                experiment.has_verifier,
                "--asv-scores or --asv-column",
            ),
            (
                &TANDEM_COSTS,
                experiment.has_verifier || !benchmarks.asv_rates.is_empty(),
                "--asv-scores, --asv-column or --asv-rates",
            ),
        ];
        for (metrics, is_given, option) in needs {
            if let (false, Some(key)) = (is_given, requested.keys_of(metrics).first()) {
                bail!(MissingOption, "{key} needs {option}");
            }
        }
        ensure!(
            !requested.names_figure(Plot::Epc.name()) || experiment.has_eval,
            MissingOption,
            "--epc needs evaluation scores as well as development scores"
        );
        Ok(())
    }

    /// Fails if two options contradict each other, or one would have no effect.
    fn check_combinations(&self, requested: &Requested) -> Result<()> {
        let (benchmarks, threshold) = (&self.benchmarks, ("threshold", self.threshold.is_some()));
        let frr_value = ("frr_value", self.frr_value.is_some());
        exclude(&[
            threshold,
            frr_value,
            ("far_upper", self.far_upper.is_some()),
            ("far_value", self.far_value.is_some()),
        ])?;
        exclude(&[
            threshold,
            frr_value,
            ("criterion", self.criterion.is_some()),
        ])?;
        exclude(&[
            ("cost", self.cost.is_some()),
            ("p_target", self.p_target.is_some()),
        ])?;
        require_for(
            &[("pool", self.pool.is_some())],
            "--pool-by",
            self.pool_by.is_some(),
        )?;
        require_for(
            &[
                ("cross_groups", self.cross_groups),
                ("group_plot", requested.names_figure(Plot::Groups.name())),
            ],
            "--group-by",
            self.group_by.is_some(),
        )?;
        require_for(
            &[("cross_groups", self.cross_groups)],
            "--subject-table or --sample-table",
            self.subject_table.is_some() || self.sample_table.is_some(),
        )?;
        require_for(
            &[("subject_column", self.subject_column.is_some())],
            "--subject-table",
            self.subject_table.is_some(),
        )?;
        require_for(
            &[("threshold_step", benchmarks.threshold_step.is_some())],
            "--folds",
            benchmarks.folds.is_some(),
        )?;
        let has_limit = benchmarks.discard_limit != BenchmarkOptions::default().discard_limit;
        require_for(
            &[
                ("discard_limit", has_limit),
                ("edc", requested.names_figure(Plot::Edc.name())),
            ],
            "--quality",
            benchmarks.quality.is_some(),
        )?;
        let weights = [
            ("tandem_priors", !benchmarks.tandem_priors.is_empty()),
            ("tandem_costs", !benchmarks.tandem_costs.is_empty()),
        ];
        require_for(
            &weights,
            "min_adcf or a t-DCF among the --metrics",
            requested.any_of(&[&MIN_ADCF, &MIN_TDCF, &MIN_TDCF_2019]),
        )
    }

    pub(crate) fn asked(&self) -> Vec<MetricKey> {
        let mut keys = Vec::new();
        if self.criterion.is_some()
            || self
                .far_value
                .or(self.far_upper)
                .or(self.frr_value)
                .or(self.threshold)
                .is_some()
        {
            keys.push(MetricKey::from(&HTER));
        }
        if self.cllr {
            keys.extend(LIKELIHOOD_RATIO_COSTS.map(MetricKey::from));
        }
        if self.mindcf {
            keys.extend([&MIN_DCF, &ACT_DCF].map(MetricKey::from));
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
            (&FNIR_AT, &self.fpir),
            (&DIR_AT, &self.fpir),
        ] {
            keys.extend(parameters.iter().map(|&at| metric.at(at)));
        }
        keys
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
            log_scale: 1.0,
            c_fa: self.c_fa.unwrap_or(1.0),
            of_three_classes: ClassWeights {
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

    fn rule(&self) -> Result<Rule> {
        ensure!(
            self.far_value.or(self.far_upper).is_none()
                || self
                    .criterion
                    .is_none_or(|criterion| criterion == Criterion::Far),
            ConflictingOptions,
            "--far-value and --far-upper set the threshold, and so does --criterion; to only \
             report the FNMR at an FMR, use --fmr"
        );
        if let Some(target) = self.far_upper {
            return Ok(Rule::FmrBoundAtMost(target));
        } else if let Some(target) = self.frr_value {
            return Ok(Rule::FnmrAtMost(target));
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

/// Whether the systems' trials are joined. Fails if there are too few or too many for that.
fn joins_systems(options: &MetricOptions, systems: usize) -> Result<bool> {
    /// The time to fit a fusion is quadratic in the number of systems.
    const MOST_SYSTEMS: usize = 100;
    let option = match (options.changes, options.benchmarks.fuse) {
        (Some(_), _) => "--changes",
        (None, Some(_)) => "--fuse",
        (None, None) => return Ok(false),
    };
    ensure!(
        (2..=MOST_SYSTEMS).contains(&systems),
        MissingOption,
        "{option} needs from 2 to {MOST_SYSTEMS} systems"
    );
    Ok(true)
}
