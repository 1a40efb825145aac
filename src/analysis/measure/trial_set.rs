//! One set of one system, collected and ready to be measured.

use crate::analysis::plan::Plan;
use crate::error::{Error, Locate, Result, ensure, error};
use crate::metrics::attacks::tandem::VerifierRates;
use crate::metrics::catalogue::BY_ATTACK_TYPE;
use crate::metrics::classes::Classes;
use crate::metrics::fitting::calibration::Calibration;
use crate::metrics::intervals::resampler::Resampler;
use crate::metrics::intervals::units;
use crate::metrics::intervals::units::Scheme;
use crate::metrics::pool::Pool;
use crate::metrics::ranks::{ProbeTable, Ranks};
use crate::metrics::sweep::{Hull, Sorted};
use crate::metrics::verification::cut_metrics::Costs;
use crate::report::Set;
use crate::scores::measure::replay::Replay;
use crate::trials::batch::Class;
use crate::trials::collect::collector::{Collected, Collecting, Needs};
use crate::trials::source::TrialSource;
use crate::trials::table::{Keep, TrialTable};

pub struct TrialSet {
    /// None where the evaluation has no sets.
    pub set: Option<Set>,
    pub source: String,
    pub collected: Collected,
    pub hull: Hull,
    pub ranks: Option<Ranks>,
    /// What is resampled, if there are intervals.
    pub scheme: Option<Scheme>,
    /// What was applied to the scores.
    pub calibration: Option<Calibration>,
    /// If the plan needs every trial. Higher scores mean more alike.
    pub table: Option<TrialTable>,
    /// The scores of the two parts of a tandem, where they are not the set's own.
    pub countermeasure: Option<Collected>,
    pub verifier: Option<Collected>,
    pub costs: Costs,
}

/// Takes a set's trials, with these scores in place of their own.
pub type TakeTrials<'a> = &'a dyn Fn(&TrialTable, &[f64]) -> Result<()>;

/// A set that is yet to be collected.
#[derive(Clone, Copy)]
pub struct SetInput<'a> {
    pub set: Option<Set>,
    pub source: &'a dyn TrialSource,
    /// Whether each line is the same trial for every system.
    pub shares_rows: bool,
    pub take_calibrated: Option<TakeTrials<'a>>,
    pub countermeasure: Option<&'a dyn TrialSource>,
    pub verifier: Option<&'a dyn TrialSource>,
}

impl<'a> SetInput<'a> {
    pub fn new(set: Option<Set>, source: &'a dyn TrialSource) -> Self {
        Self {
            set,
            source,
            shares_rows: false,
            take_calibrated: None,
            countermeasure: None,
            verifier: None,
        }
    }
}

impl TrialSet {
    /// If the plan calibrates, it does so with `of_dev`, or without that by a fit on this set.
    pub fn collect(input: SetInput, of_dev: Option<Calibration>, plan: &Plan) -> Result<Self> {
        let mut ranks = input.source.take_ranks();
        let needs = Needs {
            direction: plan.direction(),
            rank_depth: if ranks.is_some() {
                None
            } else {
                plan.rank_depth()
            },
            groups: plan.group_by.is_some(),
            subject_table: plan.subject_table.as_deref(),
            worst: plan.worst,
            resampling: plan.bootstrap.is_some(),
            pairs_by_line: input.shares_rows
                && plan.bootstrap.is_some_and(|bootstrap| bootstrap.compares),
            attack_types: plan.requested.any_of(&BY_ATTACK_TYPE),
            trial_table: plan.table(),
        };
        let collecting = Collecting::new(needs, &plan.memory);
        let (mut collected, calibration) = if plan.calibrates {
            let (collected, calibration) = collect_calibrated(input, of_dev, &collecting, plan)?;
            for probe in ranks
                .iter_mut()
                .flat_map(|ranks| ranks.mated.iter_mut().chain(&mut ranks.unmated))
            {
                probe.score = calibration.map(probe.score);
            }
            (collected, Some(calibration))
        } else {
            (input.source.collect(&collecting)?, None)
        };
        let ranks = collected.probes.take().map(ProbeTable::finish).or(ranks);

        let mut scheme = None;
        if plan.bootstrap.is_some() {
            let pools = std::iter::once(&mut collected.whole).chain(collected.groups.values_mut());
            let mut rows: Vec<_> = pools.flat_map(Pool::rows_mut).collect();
            scheme = Some(units::prepare(&mut rows, &collecting.into_subjects()));
        }
        let hull = Classes::of(&collected.whole, &collected.whole)
            .sweep()
            .hull();
        let of_part = |source: Option<&dyn TrialSource>, groups: bool| {
            let needs = Needs {
                groups,
                subject_table: needs.subject_table,
                ..Needs::default()
            };
            let Some(source) = source else {
                return Ok(None);
            };
            let part = source.collect(&Collecting::new(needs, &plan.memory))?;
            // They would be in no count of the report, and only make the tandem look better.
            let failed: u64 = [Class::Genuine, Class::Impostor, Class::Attack]
                .map(|class| part.failed(class))
                .iter()
                .sum();
            ensure!(
                failed == 0,
                error!(
                    InsufficientData,
                    "a part of the tandem has no score for {failed} of its trials; write -inf for \
                     a trial that it rejects unscored"
                )
                .at(source.name())
            );
            Ok::<_, Error>(Some(part))
        };
        let (countermeasure, verifier) = (
            of_part(input.countermeasure, needs.groups)?,
            of_part(input.verifier, false)?,
        );
        let mut costs = plan.costs;
        if let Some((source, scores)) = input.verifier.zip(verifier.as_ref()) {
            let classes = Classes::of(&scores.whole, &scores.whole).scores();
            ensure!(
                classes.attack.total() > 0,
                error!(
                    InsufficientData,
                    "a verifier's scores need all three classes: genuine, impostor and attack"
                )
                .at(source.name())
            );
            costs
                .verifier
                .get_or_insert_with(|| VerifierRates::at_equal_error(&classes));
        }
        Ok(Self {
            table: TrialTable::in_order(std::mem::take(&mut collected.trial_tables), &plan.memory)?,
            countermeasure,
            verifier,
            costs,
            set: input.set,
            source: input.source.name(),
            collected,
            hull,
            ranks,
            scheme,
            calibration,
        })
    }

    pub fn classes(&self) -> Classes<'_> {
        Classes::of(&self.collected.whole, &self.collected.whole)
    }

    /// For the whole set or a group of it; none without intervals.
    pub fn resampler<'a>(&'a self, classes: &'a Classes, plan: &'a Plan) -> Option<Resampler<'a>> {
        Some(Resampler::new(
            classes,
            plan.bootstrap.as_ref()?,
            self.scheme?,
            &self.costs,
            self.countermeasure.is_none(),
        ))
    }
}

fn collect_calibrated(
    input: SetInput,
    of_dev: Option<Calibration>,
    collecting: &Collecting,
    plan: &Plan,
) -> Result<(Collected, Calibration)> {
    let keep = Keep {
        ids: true,
        key_order: plan.folds.is_some(),
        only_genuine: false,
    };
    let needs_table =
        collecting.needs_ids() || input.take_calibrated.is_some() || plan.table().is_some();
    let needs = Needs {
        trial_table: needs_table.then_some(keep),
        ..Needs::default()
    };
    let mut raw = input
        .source
        .collect(&Collecting::new(needs, collecting.memory()))?;
    let calibration = match of_dev {
        Some(calibration) => calibration,
        None => Calibration::fit(&Classes::of(&raw.whole, &raw.whole).sweep())
            .at(|| input.source.name())?,
    };
    let name = input.source.name();
    let Some(table) = &TrialTable::in_order(std::mem::take(&mut raw.trial_tables), &plan.memory)?
    else {
        return Ok((
            calibration.apply(&raw, collecting).at(|| name)?,
            calibration,
        ));
    };
    let scores: &Vec<_> = &table
        .scores
        .iter()
        .map(|&score| calibration.map(score))
        .collect();
    if let Some(take) = input.take_calibrated {
        take(table, scores)?;
    }
    let replay = Replay {
        name,
        table,
        scores,
    };
    Ok((
        replay.collect(collecting).at(|| replay.name())?,
        calibration,
    ))
}
