//! Scanning a source of trials into the collector, and into a table where the plan needs one.

use crate::analysis::exports::{write_trials, written_fields};
use crate::analysis::plan::Plan;
use crate::error::{Error, Locate, Result, ensure};
use crate::input::host::Export;
use crate::metrics::class::Class;
use crate::metrics::direction::Direction;
use crate::metrics::fitting::calibration::Calibration;
use crate::report::Set;
use crate::trials::batch::Field;
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::sink::{FnSink, Sink};
use crate::trials::slices::MappedScores;
use crate::trials::source::{TrialSource, check, collect};
use crate::trials::table::{Keep, TableSink, TrialTable};
/// Collects `source`, and keeps the trials and columns that `table` names. The table's scores are
/// oriented so that higher means more alike.
pub fn collect_in_one_pass(
    source: &dyn TrialSource,
    needs: Needs,
    table: Option<(Vec<Field>, Keep)>,
    plan: &Plan,
) -> Result<(Collected, Option<TrialTable>)> {
    let pass = |impostors_are_genuine: bool| {
        let collector = Collector::new(needs, plan.memory());
        let kept = table
            .clone()
            .map(|(fields, keep)| TableSink::new(fields, keep, plan.memory()));
        let wanted = Field::union(collector.wanted(), kept.as_ref().map_or(&[], Sink::wanted));
        let sink = FnSink::new(wanted, |mut batch| {
            if impostors_are_genuine {
                batch.classes = batch
                    .classes
                    .iter()
                    .map(|&class| {
                        if class == Class::Impostor {
                            Class::Genuine
                        } else {
                            class
                        }
                    })
                    .collect();
            }
            if let Some(kept) = &kept {
                kept.add(batch.clone())?;
            }
            collector.add(batch)
        });
        plan.scan(source, &sink)?;
        let mut collected = collector.finish()?;
        collected.impostors_are_genuine = impostors_are_genuine;
        Ok::<_, Error>((collected, kept))
    };
    let mut scanned = pass(false)?;
    // To a countermeasure, impostors are bona fide if there are attacks, and stand for the attacks
    // if there are none. Only a scan shows which case applies.
    if plan.is_countermeasure && scanned.0.has(Class::Impostor) && scanned.0.has(Class::Attack) {
        drop(scanned);
        scanned = pass(true)?;
    }
    let (collected, kept) = scanned;
    if plan.steps.conditions_on(None).len() < plan.steps.conditions.len() {
        collected
            .require_both_classes()
            .at(|| format!("the trials of {} that --where keeps", source.name()))?;
    }
    check(source, &collected)?;
    let mut table = kept.map(TableSink::finish).transpose()?;
    if needs.direction == Direction::Distance {
        table
            .iter_mut()
            .flat_map(|table| &mut table.scores)
            .for_each(|score| *score = needs.direction.orient(*score));
    }
    Ok((collected, table))
}

/// Reads the trials first, and then collects them with their final scores. This allows calibration,
/// by `of_dev` or else by a fit on these trials, and gives joined systems' trials the same
/// positions.
pub fn collect_in_two_passes(
    source: &dyn TrialSource,
    needs: Needs,
    kept: Option<(Vec<Field>, Keep)>,
    of_dev: Option<Calibration>,
    export: Option<Export>,
    plan: &Plan,
) -> Result<(Collected, Option<TrialTable>, Option<Calibration>)> {
    let written_groups = if plan.steps.tables.is_empty() {
        &plan.group_by[..]
    } else {
        &[]
    };
    let mut fields = Field::union(
        &needs.fields(),
        kept.as_ref().map_or(&[], |(fields, _)| fields),
    );
    let is_written = export.is_some()
        || (plan.joins_systems
            && Set::BOTH
                .iter()
                .any(|&set| plan.files.host().wants(Export::FusedScores(set))));
    if is_written {
        fields = Field::union(&fields, &written_fields(written_groups));
    }
    let needs_table = !fields.is_empty() || kept.is_some();
    let first_needs = Needs {
        direction: needs.direction,
        ..Needs::default()
    };
    let (raw, mut table) = collect_in_one_pass(
        source,
        first_needs,
        needs_table.then_some((fields, Keep::All)),
        plan,
    )?;

    let fit = || {
        of_dev.map_or_else(
            || Calibration::fit(&raw.classes().sweep()).at(|| source.name()),
            Ok,
        )
    };
    let calibration = plan.calibrates.then(fit).transpose()?;
    let map = |score: f64| calibration.map_or(score, |calibration| calibration.map(score));
    let (name, needs) = (
        source.name(),
        Needs {
            direction: Direction::Similarity,
            ..needs
        },
    );
    let mut collected = match &mut table {
        Some(table) => {
            table
                .scores
                .iter_mut()
                .for_each(|score| *score = map(*score));
            if let Some(export) = export {
                plan.files
                    .export(export, &|out| write_trials(&[table], written_groups, out))?;
            }
            collect(
                &table.with_scores(name, &table.scores),
                needs,
                plan.memory(),
            )?
        }
        None => collect(
            &MappedScores {
                name,
                set: &raw.whole,
                map: &map,
            },
            needs,
            plan.memory(),
        )?,
    };
    collected.attacks_are_impostors = raw.attacks_are_impostors;
    Ok((collected, table, calibration))
}

/// Collects the countermeasure's or the verifier's scores of a tandem.
pub fn collect_tandem_part(
    source: &dyn TrialSource,
    group_by: &[Field],
    plan: &Plan,
) -> Result<Collected> {
    let plan = Plan {
        is_countermeasure: false,

        ..plan.clone()
    };
    let (part, _) = collect_in_one_pass(
        source,
        Needs {
            group_by,
            ..Needs::default()
        },
        None,
        &plan,
    )?;
    // Failures would appear in no count of the report, and would flatter the tandem.
    let failed: u64 = Class::ALL.map(|class| part.failed(class)).iter().sum();
    ensure!(
        failed == 0,
        InsufficientData,
        "{}: a part of the tandem has no score for {failed} of its trials; write -inf for a trial \
         that it rejects unscored",
        source.name()
    );
    Ok(part)
}
