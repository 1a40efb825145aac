//! The options that say how scores are read, and what is measured on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use regex::Regex;

use super::intervals::Intervals;
use super::values;
use crate::input::Files;
use crate::input::columns::Columns;
use crate::input::filter::Condition;
use crate::report::{MetricKey, Report, Requested};
use crate::scores::measure::groups::SubjectTable;
use crate::scores::measure::identification::USUAL_RANKS;
use crate::scores::measure::plan::{Criterion, Plan, Rule};
use crate::scores::measure::plots::Plot;
use crate::scores::metrics::*;
use crate::scores::read::{LabelValues, Origin, Parser, ReadOptions, Reader, TableOptions};
use crate::text::{counted, first_few, parse_amount, quoted};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The role of each column (model subject probe label score attack count, or - to skip), by
    /// position or as ROLE=HEADER [default: recognised]
    #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true, overrides_with = "columns")]
    columns: Option<Columns>,
    /// Read four or five columns, with any further spaces in the probe's path
    #[arg(short, long, value_enum, ignore_case = true, conflicts_with = "columns")]
    parser: Option<Parser>,
    /// Trial lists that label the development scores, joined by ids: one for all systems, or one each
    #[arg(long, value_name = "FILE", num_args = 1..)]
    dev_keys: Vec<PathBuf>,
    /// The same for the evaluation scores
    #[arg(long, value_name = "FILE", num_args = 1..)]
    eval_keys: Vec<PathBuf>,
    /// The role of each column of the keys
    #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true, overrides_with = "key_columns")]
    key_columns: Option<Columns>,
    /// Whether the keys have a header [default: recognised]
    #[arg(long, value_name = "yes|no", value_parser = values::yes_or_no)]
    key_header: Option<bool>,
    /// The keys list only the genuine trials; every other score is an impostor's
    #[arg(long)]
    mates_only: bool,
    /// Leave out the scores that the key does not list
    #[arg(long)]
    ignore_extra_scores: bool,
    /// Whether the first row of the score files is a header [default: recognised]
    #[arg(long, value_name = "yes|no", value_parser = values::yes_or_no)]
    header: Option<bool>,
    /// What the labels mean, as in genuine=1,impostor=2,attack=0
    #[arg(long, value_name = "CLASS=VALUE,...")]
    classes: Option<LabelValues>,
    /// Keep only the rows with this value, in a column of the scores or of the key (repeatable)
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// Cut the subject out of both ids: the first group of this regular expression
    #[arg(long, value_name = "REGEX")]
    id_pattern: Option<Regex>,
    /// Take each of these columns as a system
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    score_columns: Vec<String>,
    /// Lower scores mean more alike
    #[arg(long)]
    distance: bool,
    /// The same for only these systems, by name or by number from 1
    #[arg(long, value_name = "SYSTEM", num_args = 1.., conflicts_with = "distance")]
    distance_for: Vec<String>,
}

impl Reading {
    pub fn options(&self, measuring: &Measuring) -> ReadOptions {
        ReadOptions {
            scores: TableOptions { columns: self.columns.clone(), has_header: self.header },
            key: TableOptions { columns: self.key_columns.clone(), has_header: self.key_header },
            parser: self.parser,
            label_values: self.classes.clone(),
            conditions: self.conditions.clone(),
            id_pattern: self.id_pattern.clone(),
            mates_only: self.mates_only,
            ignores_extra_scores: self.ignore_extra_scores,
            group_by: measuring.group_by.clone().filter(|_| measuring.subject_table.is_none()),
            ..ReadOptions::default()
        }
    }

    /// A reader for each score column, or else one.
    pub fn readers(&self, files: &Files, options: &ReadOptions) -> Vec<Reader> {
        if self.score_columns.is_empty() {
            return vec![Reader::new(files, options.clone())];
        }
        let of_column = |column: &String| {
            Reader::new(files, ReadOptions { score_column: Some(column.clone()), ..options.clone() })
        };
        self.score_columns.iter().map(of_column).collect()
    }

    /// The default name of each system: of each of `sources`, or of each score column in each.
    pub fn system_names(&self, sources: &[String]) -> Vec<String> {
        match (sources, &self.score_columns[..]) {
            (_, []) => sources.to_vec(),
            ([_], columns) => columns.to_vec(),
            (_, columns) => sources
                .iter()
                .flat_map(|source| columns.iter().map(move |column| format!("{source}: {column}")))
                .collect(),
        }
    }

    /// Lets the pipes among the inputs be read by every system that needs them. `origins` are the sets of all systems.
    pub fn keep_shared_inputs<'a>(
        &self,
        files: &Files,
        origins: impl Iterator<Item = &'a Origin>,
    ) -> Result<()> {
        let mut keys = foldhash::HashSet::default();
        for origin in origins {
            if self.score_columns.len() > 1 {
                origin.paths().into_iter().try_for_each(|path| files.keep_for_rereading(path))?;
            } else if let Origin::Keyed { key, .. } = origin
                && !keys.insert(key)
            {
                files.keep_for_rereading(key)?;
            }
        }
        Ok(())
    }

    /// The plan of each system, which differ in the direction of their scores.
    pub fn plans(&self, plan: &Plan, names: &[String], report: &mut Report) -> Result<Vec<Plan>> {
        let mut plans = vec![plan.clone(); names.len()];
        for system in &self.distance_for {
            let numbered =
                || system.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
            let index = names.iter().position(|name| name == system).or_else(numbered);
            let known = || first_few(names.iter().map(quoted), names.len());
            let index = index.with_context(|| {
                format!("--distance-for names {}, but the systems are {}", quoted(system), known())
            })?;
            plans[index].is_distance = true;
        }
        if !self.distance_for.is_empty() {
            let distances = names.iter().zip(&plans).filter(|(_, plan)| plan.is_distance);
            report.set("distance_for", distances.map(|(name, _)| name.clone()).collect::<Vec<_>>());
        }
        Ok(plans)
    }

    pub fn is_distance(&self) -> bool {
        self.distance
    }

    /// The keys of dev and of eval, checked against how many score files each has.
    pub fn keys(&self, files: [usize; 2]) -> Result<[&[PathBuf]; 2]> {
        for (keys, files, set) in [(&self.dev_keys, files[0], "dev"), (&self.eval_keys, files[1], "eval")] {
            ensure!(
                keys.is_empty() || keys.len() == files || (keys.len() == 1 && files > 0),
                "--{set}-keys names {} for {}; give one for all, or one for each",
                counted(keys.len(), "key"),
                counted(files, &format!("{set} score file"))
            );
        }
        Ok([&self.dev_keys, &self.eval_keys])
    }
}

/// The scores of system `index`, with its key if there are any.
pub fn origin(scores: PathBuf, keys: &[PathBuf], index: usize) -> Origin {
    match keys.get(index).or(keys.first()) {
        Some(key) => Origin::Keyed { scores, key: key.clone() },
        None => Origin::Trials(scores),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Metrics")]
pub struct Measuring {
    /// How the threshold is set on the development set [default: EER]
    #[arg(short, long, value_enum, ignore_case = true)]
    criterion: Option<Criterion>,
    /// The highest FMR allowed under the FAR criterion [default: 0.001]
    #[arg(long, value_name = "RATE", value_parser = values::rate)]
    far_value: Option<f64>,
    /// Set the threshold so that the upper end of the FMR's interval is at most this; implies --ci
    #[arg(long, value_name = "RATE", value_parser = values::probability, conflicts_with_all = ["far_value", "threshold"])]
    far_upper: Option<f64>,
    /// A fixed threshold, in place of a criterion
    #[arg(long, value_name = "SCORE", value_parser = parse_amount, allow_hyphen_values = true, conflicts_with_all = ["criterion", "far_value"])]
    threshold: Option<f64>,
    /// Give FNMR at these FMRs [default: 0.01, 0.001 and each further power of ten that can be resolved]
    #[arg(long, value_name = "RATE", num_args = 1.., value_delimiter = ',', value_parser = values::rate)]
    fmr: Vec<f64>,
    /// Give Cllr and minCllr
    #[arg(short = 'x', long)]
    cllr: bool,
    /// Give minDCF and actDCF
    #[arg(short, long)]
    mindcf: bool,
    /// The prior of a genuine trial in the DCF
    #[arg(long, value_name = "P", default_value = "0.01", value_parser = values::probability)]
    p_target: f64,
    /// The cost of a miss
    #[arg(long, value_name = "COST", default_value = "1", value_parser = values::positive)]
    c_miss: f64,
    /// The cost of a false alarm
    #[arg(long, value_name = "COST", default_value = "1", value_parser = values::positive)]
    c_fa: f64,
    /// The same as --p-target 1 − C
    #[arg(long, value_name = "C", value_parser = values::probability, conflicts_with = "p_target")]
    cost: Option<f64>,
    /// Give the recognition rate at ranks 1, 5 and 10
    #[arg(short, long)]
    rr: bool,
    /// Give the recognition rate at these ranks
    #[arg(long, value_name = "K", num_args = 1.., value_delimiter = ',', value_parser = values::rank)]
    rank: Vec<f64>,
    /// Give open-set results, with DIR at these FPIRs
    #[arg(long, value_name = "RATE", num_args = 1.., value_delimiter = ',', value_parser = values::rate)]
    fpir: Vec<f64>,

    /// Also give results for each value of this column
    #[arg(long, value_name = "COLUMN", help_heading = "Analysis")]
    group_by: Option<String>,
    /// Take that column from a table with a header and a row per subject
    #[arg(long, value_name = "FILE", requires = "group_by", help_heading = "Analysis")]
    subject_table: Option<PathBuf>,
    /// The column of that table which holds the subjects [default: recognised]
    #[arg(long, value_name = "NAME", requires = "subject_table", help_heading = "Analysis")]
    subject_column: Option<String>,
    /// Map the scores to log-likelihood ratios, by a fit on the development set
    #[arg(long, help_heading = "Analysis")]
    calibrate: bool,
    /// List the N highest impostor and the N lowest genuine trials
    #[arg(long, value_name = "N", value_parser = values::how_many, help_heading = "Analysis")]
    worst: Option<usize>,
    #[command(flatten)]
    intervals: Intervals,

    /// Draw the ROC curves; any plot may be a .pdf, .svg or .png
    #[arg(short = 'R', long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    roc: Option<PathBuf>,
    /// Draw the DET curves
    #[arg(short = 'D', long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    det: Option<PathBuf>,
    /// Draw the CMC curves
    #[arg(short = 'C', long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    cmc: Option<PathBuf>,
    /// Draw the score distributions
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    hist: Option<PathBuf>,
    /// Draw the expected performance curves, which need both sets
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    epc: Option<PathBuf>,
    /// Draw DIR against FPIR
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    open_set: Option<PathBuf>,
    /// Draw the Bayes error against the prior
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    ape: Option<PathBuf>,
}

/// What a plan must know of its inputs.
pub struct Experiment {
    pub systems: usize,
    pub has_eval: bool,
    pub is_distance: bool,
}

impl Measuring {
    pub fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        let paths = [&self.roc, &self.det, &self.cmc, &self.hist, &self.epc, &self.open_set, &self.ape];
        Plot::ALL.into_iter().map(Plot::name).zip(paths.map(Option::as_deref)).collect()
    }

    pub fn asked(&self) -> Vec<MetricKey> {
        let sets_threshold = self.criterion.is_some()
            || self.far_value.or(self.far_upper).is_some()
            || self.threshold.is_some();
        let flagged = [
            (sets_threshold, &[&HTER][..]),
            (self.cllr, &LIKELIHOOD_RATIO_COSTS),
            (self.mindcf, &DETECTION_COSTS),
        ];
        let mut keys: Vec<MetricKey> = flagged
            .into_iter()
            .filter(|(is_set, _)| *is_set)
            .flat_map(|(_, metrics)| metrics)
            .map(|&metric| metric.into())
            .collect();
        let ranks = if self.rr && self.rank.is_empty() { &USUAL_RANKS[..] } else { &self.rank };
        keys.extend(self.rr.then(|| RANK_AT.at(1.0)));
        for (metric, parameters) in [(&FNMR_AT, &self.fmr[..]), (&RANK_AT, ranks), (&DIR_AT, &self.fpir)] {
            keys.extend(parameters.iter().map(|&at| metric.at(at)));
        }
        keys
    }

    pub fn plan(&self, files: &Files, mut requested: Requested, experiment: &Experiment) -> Result<Plan> {
        requested.wants_intervals |= self.far_upper.is_some();
        ensure!(
            self.epc.is_none() || experiment.has_eval,
            "--epc needs evaluation scores as well as development scores"
        );
        let subject_table = self.subject_table.as_ref().zip(self.group_by.as_ref());
        Ok(Plan {
            rule: self.rule()?,
            systems: experiment.systems,
            has_eval: experiment.has_eval,
            is_distance: experiment.is_distance,
            fmr_targets: self.fmr.clone(),
            // Rounded, so that --cost 0.99 and --p-target 0.01 are one setting.
            p_target: self.cost.map_or(Ok(self.p_target), |cost| format!("{:.15}", 1.0 - cost).parse())?,
            c_miss: self.c_miss,
            c_fa: self.c_fa,
            calibrates: self.calibrate,
            group_by: self.group_by.clone(),
            subject_table: subject_table
                .map(|(path, column)| {
                    SubjectTable::read(files, path, column, self.subject_column.as_deref()).map(Arc::new)
                })
                .transpose()?,
            worst: self.worst.unwrap_or(0),
            bootstrap: self.intervals.bootstrap(&requested, experiment.systems)?,
            memory: files.memory().clone(),
            requested,
        })
    }

    fn rule(&self) -> Result<Rule> {
        ensure!(
            self.far_value.or(self.far_upper).is_none()
                || self.criterion.is_none_or(|criterion| criterion == Criterion::Far),
            "--far-value and --far-upper belong to --criterion FAR; for FNMR at an FMR under another criterion, use --fmr"
        );
        if let Some(target) = self.far_upper {
            return Ok(Rule::FmrBoundAtMost(target));
        }
        Ok(match (self.threshold, self.criterion, self.far_value) {
            (Some(threshold), ..) => Rule::Fixed(threshold),
            (_, Some(Criterion::Far), _) | (.., Some(_)) => Rule::FmrAtMost(self.far_value.unwrap_or(0.001)),
            (_, Some(Criterion::Hter), _) => Rule::LeastHter,
            (_, Some(Criterion::Eer) | None, _) => Rule::EqualError,
        })
    }
}
