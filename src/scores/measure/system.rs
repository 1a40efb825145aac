//! Evaluating one system: dev sets the calibration and the threshold, and both sets are measured.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::calibration::Calibration;
use super::classes::Classes;
use super::collector::{Collected, Collecting, Needs};
use super::findings::Findings;
use super::identification::Identification;
use super::intervals::{self, Resampler};
use super::plan::{Plan, Rule};
use super::plots::{Curve, Plot};
use super::ranks::{ProbeTable, Ranks};
use super::rounding::SameCounts;
use super::sweep::{Hull, Sorted};
use super::trial::Class;
use super::trial_table::write_trials;
use super::units::{self, Scheme};
use super::{curves, differentials, verification};
use crate::input::ids::near_twins;
use crate::names::Names;
use crate::output;
use crate::report::figure::{Point, Series};
use crate::report::{Metric, Note, ResultRow, Set, Unresolved};
use crate::scores::metrics::{
    CALIBRATION_OFFSET, CALIBRATION_SLOPE, DIR, FALSE_NON_MATCHES, FMR, FNMR, FPIR, FRR, HTER, THRESHOLD,
};
use crate::text::quoted;

/// One set of one system, not yet read.
pub struct Input<'a> {
    pub set: Option<Set>,
    pub source: String,
    pub read: Read<'a>,
    /// Where its calibrated scores go.
    pub calibrated_file: Option<&'a Path>,
    /// If they are known already, they are not worked out from the trials.
    pub ranks: Cell<Option<Ranks>>,
}

type Read<'a> = Box<dyn Fn(&Collecting) -> Result<Collected> + 'a>;

impl<'a> Input<'a> {
    pub fn new(
        set: Option<Set>,
        source: String,
        read: impl Fn(&Collecting) -> Result<Collected> + 'a,
    ) -> Self {
        Self { set, source, read: Box::new(read), calibrated_file: None, ranks: Cell::new(None) }
    }
}

/// The first input is dev. Only one set is in memory at a time.
pub fn evaluate(name: &str, inputs: &[Input], plan: &Plan) -> Result<Findings> {
    let mut system = System::new(name, plan);
    for input in inputs {
        let known_ranks = input.ranks.take();
        let (mut collected, subjects) = system.collect(input, known_ranks.is_none())?;
        let ranks = collected
            .probes
            .take()
            .map(ProbeTable::finish)
            .or_else(|| known_ranks.map(|ranks| system.calibrated(ranks)));
        let started = std::time::Instant::now();
        system.measure_set(input, collected, &subjects, ranks)?;
        log::debug!("{}: measured in {:.3} s", input.source, started.elapsed().as_secs_f64());
    }
    Ok(system.finish())
}

/// For a system of which only the ranks are known.
pub fn evaluate_ranks(name: &str, source: &str, ranks: &Ranks, plan: &Plan) -> Result<Findings> {
    let (mut system, mut outcome) = (System::new(name, plan), ResultRow::new(name, source));
    system.identify(&mut outcome, ranks, f64::NAN)?;
    Ok(Findings { outcomes: vec![outcome], ..system.findings })
}

fn resampler<'a>(classes: &'a Classes, plan: &'a Plan, scheme: Option<Scheme>) -> Option<Resampler<'a>> {
    Some(Resampler::new(classes, plan.bootstrap.as_ref()?, scheme?, plan.cost()))
}

struct System<'a> {
    name: &'a str,
    plan: &'a Plan,
    calibration: Option<Calibration>,
    threshold: Option<f64>,
    /// Set if the threshold was chosen for an FMR that dev cannot resolve.
    unresolved: Option<Unresolved>,
    same_counts: SameCounts,
    epc_thresholds: Vec<f64>,
    findings: Findings,
}

/// What a set's groups share with it.
struct Common<'a> {
    input: &'a Input<'a>,
    threshold: f64,
    fmr_targets: Vec<f64>,
    scheme: Option<Scheme>,
}

impl<'a> System<'a> {
    fn new(name: &'a str, plan: &'a Plan) -> Self {
        let (same_counts, findings) = (SameCounts::ANY, Findings::default());
        Self {
            name,
            plan,
            calibration: None,
            threshold: None,
            unresolved: None,
            same_counts,
            epc_thresholds: Vec::new(),
            findings,
        }
    }

    fn calibrated(&self, mut ranks: Ranks) -> Ranks {
        if let Some(calibration) = self.calibration {
            ranks
                .mated
                .iter_mut()
                .chain(&mut ranks.unmated)
                .for_each(|probe| probe.score = calibration.map(probe.score));
        }
        ranks
    }

    fn collect(&mut self, input: &Input, with_ranks: bool) -> Result<(Collected, Names)> {
        let plan = self.plan;
        let needs = Needs {
            negates: plan.sign() < 0.0,
            rank_depth: plan.rank_depth().filter(|_| with_ranks),
            groups: plan.group_by.is_some(),
            subject_table: plan.subject_table.as_deref(),
            worst: plan.worst,
            resampling: plan.bootstrap.is_some(),
            trial_table: false,
        };
        let collecting = Collecting::new(needs, &plan.memory);
        let collected = if plan.calibrates {
            self.collect_calibrated(input, &collecting)?
        } else {
            (input.read)(&collecting)?
        };
        Ok((collected, collecting.into_subjects()))
    }

    fn collect_calibrated(&mut self, input: &Input, collecting: &Collecting) -> Result<Collected> {
        let trial_table = collecting.needs_ids() || input.calibrated_file.is_some();
        let raw =
            (input.read)(&Collecting::new(Needs { trial_table, ..Needs::default() }, collecting.memory()))?;
        let calibration = match self.calibration {
            Some(of_dev) => of_dev,
            None => Calibration::fit(&Classes::of(&raw.whole, &raw.whole).sweep())
                .with_context(|| input.source.clone())?,
        };
        self.calibration = Some(calibration);
        if (calibration.slope < 0.0) != self.plan.is_distance {
            let message = format!(
                "the calibration of {} reverses the order of its scores; check whether --distance applies",
                self.name
            );
            self.findings.notes.push(Note::new("reversed-scores", message));
        }
        if let Some(path) = input.calibrated_file {
            output::write(path, |out| write_trials(&raw.trial_tables, |score| calibration.map(score), out))?;
        }
        calibration.apply(&raw, collecting).with_context(|| input.source.clone())
    }

    fn measure_set(
        &mut self,
        input: &Input,
        mut collected: Collected,
        subjects: &Names,
        ranks: Option<Ranks>,
    ) -> Result<()> {
        let plan = self.plan;
        let scheme = plan.bootstrap.map(|_| {
            let pools = std::iter::once(&mut collected.whole).chain(collected.groups.values_mut());
            let mut rows: Vec<_> =
                pools.map(|pool| pool.0.each_mut().map(|trials| &mut trials.rows)).collect();
            units::prepare(&mut rows, subjects)
        });
        let classes = Classes::of(&collected.whole, &collected.whole);
        let sweep = classes.sweep();
        let hull = sweep.hull();
        let threshold = match self.threshold {
            Some(of_dev) => of_dev,
            None => {
                if let Rule::FmrAtMost(target) = plan.rule {
                    self.unresolved = Unresolved::of(target, sweep.impostor.total());
                }
                let resampler = resampler(&classes, plan, scheme);
                verification::choose_threshold(plan, &sweep, &hull, resampler.as_ref())
                    .with_context(|| input.source.clone())?
            }
        };
        self.threshold = Some(threshold);
        self.same_counts.narrow(&collected.whole, threshold);
        let common =
            Common { input, threshold, fmr_targets: plan.fmr_targets(sweep.impostor.total()), scheme };

        let mut outcome = self.measure_pool(None, &classes, &hull, &common);
        self.findings.notes.extend(verification::notes(
            &outcome,
            &sweep,
            threshold,
            &common.fmr_targets,
            plan,
        ));
        self.findings.notes.extend(scheme.iter().flat_map(|&scheme| intervals::notes(scheme, &outcome)));
        if let Some(calibration) = self.calibration {
            outcome.add(&CALIBRATION_SLOPE, calibration.slope);
            outcome.add(&CALIBRATION_OFFSET, calibration.offset);
        }
        if let Some(ranks) = ranks {
            self.identify(&mut outcome, &ranks, threshold)?;
        }
        self.draw_whole_set(&outcome, &classes, &hull, threshold);
        let of_groups = self.measure_groups(&mut outcome, &collected, &common)?;
        self.findings.listings.extend(collected.worst.listings(&outcome.name(), plan.sign()));
        self.findings.outcomes.extend(std::iter::once(outcome).chain(of_groups));
        Ok(())
    }

    fn measure_pool(
        &mut self,
        group: Option<&String>,
        classes: &Classes,
        hull: &Hull,
        common: &Common,
    ) -> ResultRow {
        let (plan, input) = (self.plan, common.input);
        let mut outcome =
            ResultRow { set: input.set, group: group.cloned(), ..ResultRow::new(self.name, &input.source) };
        verification::measure(&mut outcome, classes, hull, common.threshold, &common.fmr_targets, plan);
        let plots: Vec<_> = [Plot::Roc, Plot::Det].into_iter().filter(|&plot| plan.draws(plot)).collect();
        let band = resampler(classes, plan, common.scheme).map(|resampler| {
            resampler.add_intervals(&mut outcome, hull, common.threshold, !plots.is_empty())
        });
        if !plots.is_empty() {
            let series = Series {
                band: band.unwrap_or_default(),
                ..curves::errors(&classes.sweep(), common.threshold, plan.sign())
            };
            plots.into_iter().for_each(|plot| self.draw(plot, &outcome, vec![series.clone()]));
        }
        outcome
    }

    fn measure_groups(
        &mut self,
        whole: &mut ResultRow,
        collected: &Collected,
        common: &Common,
    ) -> Result<Vec<ResultRow>> {
        let Some(column) = &self.plan.group_by else { return Ok(Vec::new()) };
        ensure!(
            !collected.groups.is_empty(),
            "{}: no trial has a group in the column `{column}`",
            common.input.source
        );
        let mut outcomes = Vec::new();
        for (name, pool) in &collected.groups {
            let classes = Classes::of(pool, &collected.whole);
            outcomes.push(self.measure_pool(Some(name), &classes, &classes.sweep().hull(), common));
        }
        // A borrowed class says nothing about the group.
        let own_rates = |metric: &'static Metric, class: Class| {
            let groups = collected.groups.values().zip(&outcomes);
            let own = groups.filter(|(pool, _)| pool.0[class as usize].scores.total() > 0);
            own.filter_map(|(_, outcome)| outcome.get(metric)).collect::<Vec<_>>()
        };
        let (fmrs, fnmrs) = (own_rates(&FMR, Class::Impostor), own_rates(&FNMR, Class::Genuine));
        if fmrs.len().min(fnmrs.len()) < outcomes.len() {
            let message = "a group with no genuine or no impostor scores borrows them from its whole set, and is left out of that class's differentials";
            self.findings.notes.push(Note::new("borrowed-class", message));
        }
        if let Some([a, b]) = near_twins(collected.groups.keys().map(String::as_bytes)) {
            let message = format!(
                "{} and {} are taken as different groups; if they are one, spell them alike",
                quoted(a),
                quoted(b)
            );
            self.findings.notes.push(Note::new("similar-ids", message));
        }
        differentials::add(whole, &differentials::OF_FMR, &fmrs, self.plan.bootstrap.as_ref());
        differentials::add(whole, &differentials::OF_FNMR, &fnmrs, self.plan.bootstrap.as_ref());
        Ok(outcomes)
    }

    fn identify(&mut self, outcome: &mut ResultRow, ranks: &Ranks, threshold: f64) -> Result<()> {
        let plan = self.plan;
        let identification =
            Identification { ranks, requested: &plan.requested, bootstrap: plan.bootstrap.as_ref() };
        identification.closed_set(outcome);
        self.findings.notes.extend(identification.note(outcome));
        if plan.wants_open_set() {
            identification.open_set(outcome, threshold);
            let lack = format!("{} has no probe without a mate, so it has no open-set error", outcome.name());
            ensure!(
                !ranks.unmated.is_empty() || !plan.requested.names_figure(Plot::OpenSet.name()),
                "{lack} to draw; leave out --open-set"
            );
            self.findings.notes.extend(ranks.unmated.is_empty().then(|| Note::new("closed-set", lack)));
        }
        if plan.draws(Plot::Cmc) {
            self.draw(Plot::Cmc, outcome, vec![curves::cmc(ranks)]);
        }
        if plan.draws(Plot::OpenSet) && !ranks.unmated.is_empty() {
            let operating = Point::new(outcome.number(&FPIR), outcome.number(&DIR));
            self.draw(Plot::OpenSet, outcome, vec![curves::open_set(ranks, operating, plan.sign())]);
        }
        Ok(())
    }

    fn draw_whole_set(&mut self, outcome: &ResultRow, classes: &Classes, hull: &Hull, threshold: f64) {
        let (plan, sweep, sign) = (self.plan, classes.sweep(), self.plan.sign());
        if plan.draws(Plot::Hist) {
            let mut series = curves::histograms(classes, sign);
            series.push(Series { points: vec![Point::new(sign * threshold, 0.0)], ..Series::default() });
            self.draw(Plot::Hist, outcome, series);
        }
        if plan.draws(Plot::Ape) {
            self.draw(Plot::Ape, outcome, curves::ape(&sweep, hull, sign).into());
        }
        match outcome.set.filter(|_| plan.draws(Plot::Epc)) {
            Some(Set::Dev) => self.epc_thresholds = curves::epc_thresholds(&sweep, hull),
            Some(Set::Eval) => {
                self.draw(Plot::Epc, outcome, vec![curves::epc(&sweep, &self.epc_thresholds, sign)])
            }
            None => {}
        }
    }

    fn draw(&mut self, plot: Plot, outcome: &ResultRow, series: Vec<Series>) {
        self.findings.curves.push(Curve {
            plot,
            system: self.name.to_owned(),
            set: outcome.set,
            group: outcome.group.clone(),
            series,
        });
    }

    fn finish(mut self) -> Findings {
        let chosen = self.threshold.filter(|_| !matches!(self.plan.rule, Rule::Fixed(_)));
        let rounded = chosen.and_then(|threshold| self.same_counts.shorten(threshold));
        let compares = self.plan.bootstrap.is_some_and(|bootstrap| bootstrap.compares);
        for outcome in &mut self.findings.outcomes {
            for measured in outcome.metrics.values_mut() {
                if [&FALSE_NON_MATCHES, &FNMR, &FRR, &HTER, &DIR].contains(&measured.key.metric) {
                    measured.unresolved = self.unresolved;
                }
                if !compares {
                    measured.replicates = None;
                }
            }
            outcome.add(&THRESHOLD, f64::NAN).rounded =
                rounded.map(|rounded| self.plan.sign() * rounded + 0.0);
        }
        self.findings
    }
}
