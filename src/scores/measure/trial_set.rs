//! One set of one system, collected and ready to be measured.

use super::calibration::Calibration;
use super::classes::Classes;
use super::collector::{Collected, Collecting, Needs};
use super::intervals::Resampler;
use super::plan::Plan;
use super::ranks::{ProbeTable, Ranks};
use super::source::TrialSource;
use super::sweep::Hull;
use super::trial_table::TrialTable;
use super::units::{self, Scheme};
use crate::error::{Locate, Result};
use crate::report::Set;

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
}

/// Takes a set's trials as they were read, with their calibration.
pub type TakeTrials<'a> = &'a dyn Fn(&[TrialTable], Calibration) -> Result<()>;

/// A set that is yet to be collected.
#[derive(Clone, Copy)]
pub struct SetInput<'a> {
    pub set: Option<Set>,
    pub source: &'a dyn TrialSource,
    pub take_calibrated: Option<TakeTrials<'a>>,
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
            trial_table: false,
        };
        let collecting = Collecting::new(needs, &plan.memory);
        let (mut collected, calibration) = if plan.calibrates {
            let (collected, calibration) = collect_calibrated(input, of_dev, &collecting)?;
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
            let mut rows: Vec<_> = pools
                .map(|pool| pool.classes_mut().map(|trials| &mut trials.rows))
                .collect();
            scheme = Some(units::prepare(&mut rows, &collecting.into_subjects()));
        }
        let hull = Classes::of(&collected.whole, &collected.whole)
            .sweep()
            .hull();
        Ok(Self {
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
    pub fn resampler<'a>(&self, classes: &'a Classes, plan: &'a Plan) -> Option<Resampler<'a>> {
        Some(Resampler::new(
            classes,
            plan.bootstrap.as_ref()?,
            self.scheme?,
            plan.cost(),
        ))
    }
}

fn collect_calibrated(
    input: SetInput,
    of_dev: Option<Calibration>,
    collecting: &Collecting,
) -> Result<(Collected, Calibration)> {
    let trial_table = collecting.needs_ids() || input.take_calibrated.is_some();
    let raw = input.source.collect(&Collecting::new(
        Needs {
            trial_table,
            ..Needs::default()
        },
        collecting.memory(),
    ))?;
    let calibration = match of_dev {
        Some(calibration) => calibration,
        None => Calibration::fit(&Classes::of(&raw.whole, &raw.whole).sweep())
            .at(|| input.source.name())?,
    };
    if let Some(take) = input.take_calibrated {
        take(&raw.trial_tables, calibration)?;
    }
    let collected = calibration
        .apply(&raw, collecting)
        .at(|| input.source.name())?;
    Ok((collected, calibration))
}
