//! Measuring one set at an operating point: the whole set, and then its groups.

use super::gallery_size;
use crate::analysis::explain::{Trials, explain};
use crate::analysis::findings::{Findings, KeptTrials};
use crate::analysis::measure::operating_point::OperatingPoint;
use crate::analysis::measure::trial_set::TrialSet;
use crate::analysis::measure::{
    cross_groups, discard, folds, identification, spoofing, verification,
};
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::error::{Locate, Result, ensure, error};
use crate::input::spellings::near_twins;
use crate::metrics::attacks::pad;
use crate::metrics::catalogue::{
    CALIBRATION_OFFSET, CALIBRATION_SLOPE, EER, EER_GROUP_MEAN, FMR, FNMR,
};
use crate::metrics::class::Class;
use crate::metrics::classes::Classes;
use crate::metrics::curves;
use crate::metrics::intervals::resampler;
use crate::metrics::sweep::{Hull, Sorted};
use crate::metrics::verification::differentials;
use crate::report::figure::{Point, Series};
use crate::report::{Metric, Note, ResultRow, Set};
use crate::support::text::{lossy, natural_order};
use crate::trials::table::TrialTable;

pub fn measure(
    system: &str,
    set: TrialSet,
    point: &OperatingPoint,
    plan: &Plan,
) -> Result<Findings> {
    let classes = set.classes();
    let fmr_targets = plan.fmr_targets(classes.impostor.scores.total());
    let setting = Setting {
        system,
        set: &set,
        threshold: point.threshold,
        fmr_targets: &fmr_targets,
        plan,
    };
    let mut findings = Findings::default();
    let mut whole = verify(&setting, None, &classes, Some(&set.hull), &mut findings)?;

    if let Some(calibration) = set.calibration {
        whole.add(&CALIBRATION_SLOPE, calibration.slope);
        whole.add(&CALIBRATION_OFFSET, calibration.offset);
        if (calibration.slope < 0.0) != plan.is_distance {
            findings.notes.push(Note::ReversingCalibration {
                system: system.to_owned(),
            });
        }
    }
    findings.notes.extend(verification::notes(
        &whole,
        &classes.sweep(),
        point.threshold,
        plan,
    ));
    if let Some(scheme) = set.scheme {
        findings.notes.extend(resampler::notes(scheme, &whole));
    }
    if let Some(ranks) = &set.ranks {
        findings.append(identification::measure(
            &mut whole,
            ranks,
            Some(point.threshold),
            plan,
        )?);
        if plan.draws(Plot::Gallery) {
            gallery_size::measure(
                &whole,
                ranks,
                set.count_false_matches,
                point.threshold,
                &mut findings,
            )?;
        }
    }
    draw_whole_set(&whole, &set, point, plan, &mut findings);
    let mut groups = measure_groups(&setting, &mut whole, &mut findings)?;
    if let [first, others @ ..] = &classes.attack_types[..] {
        findings
            .listings
            .push(pad::listing(&whole.name(), &classes, point.threshold));
        if first.0.is_empty() && others.is_empty() {
            findings.notes.push(Note::NoAttackTypes {
                result: whole.name(),
            });
        }
    }
    if plan.options.cross_groups {
        findings.listings.push(cross_groups::listing(
            &whole.name(),
            &set.collected,
            point.threshold,
        ));
    }
    if let Some(table) = &set.table {
        if let Some(division) = &plan.options.benchmarks.folds {
            folds::measure_groups(&mut groups, table, division, plan)?;
        }
        let of_qualities = measure_on_table(table, &setting, &mut whole, &mut findings);
        groups.extend(of_qualities.at(|| &set.source)?);
    }
    if plan.options.explain {
        let trials = set.all_pairs.map(Trials::AllPairs).or(set
            .table
            .as_ref()
            .map(|table| Trials::Table(table, &set.shown)));
        let (listings, conditions) = explain(
            &whole,
            trials.expect("the trials were kept"),
            &set.collected,
            point.threshold,
            plan,
        )
        .at(|| &set.source)?;
        findings.listings.extend(listings);
        findings
            .conditions
            .extend(plan.options.intervals.compare.then_some(conditions));
    }
    findings.listings.extend(set.collected.worst.listings(
        &whole.name(),
        &set.shown,
        plan.direction(),
    ));
    findings
        .results
        .extend(std::iter::once(whole).chain(groups));
    findings.kept.push(KeptTrials {
        set: set.set,
        shown: set.shown,
        table: set.table.filter(|_| plan.joins_systems),
        aligned_scores: Vec::new(),
        threshold: point.threshold,
        calibration: set.calibration,
        direction: plan.direction(),
    });
    Ok(findings)
}

/// Measures what needs the table of trials. Returns a row for each quality measure.
fn measure_on_table(
    table: &TrialTable,
    setting: &Setting,
    whole: &mut ResultRow,
    findings: &mut Findings,
) -> Result<Vec<ResultRow>> {
    let &Setting {
        threshold, plan, ..
    } = setting;
    let bootstrap = plan.bootstrap.as_ref();
    if let Some(division) = &plan.options.benchmarks.folds {
        let pools = folds::divide(table, division, plan.memory())?;
        folds::measure(whole, &pools, plan.threshold_step(), bootstrap)?;
        findings
            .notes
            .extend(folds::check_step(whole, &pools, plan)?);
    }

    let Some(qualities) = &plan.qualities else {
        return Ok(Vec::new());
    };
    let mut rows = Vec::new();
    let measured = discard::measure(table, qualities, threshold, plan)?;
    for ((name, _), (area, series)) in qualities.measures.iter().zip(measured) {
        let mut row = ResultRow {
            set: whole.set,
            group: Some(name.clone()),
            ..ResultRow::new(&whole.system, &whole.source)
        };
        if whole
            .get(area.key)
            .is_none_or(|worst| worst.value.number() < area.value.number())
        {
            whole.metrics.insert(area.key, area.clone());
        }
        row.metrics.insert(area.key, area);
        if plan.draws(Plot::Edc) {
            findings.draw(Plot::Edc, &row, vec![series]);
        }
        rows.push(row);
    }
    Ok(rows)
}

/// What a set's groups share with it.
struct Setting<'a> {
    system: &'a str,
    set: &'a TrialSet<'a>,
    threshold: f64,
    fmr_targets: &'a [f64],
    plan: &'a Plan,
}

/// The verification metrics and the error curves of the whole set or of a group.
fn verify(
    setting: &Setting,
    group: Option<&String>,
    classes: &Classes,
    hull: Option<&Hull>,
    findings: &mut Findings,
) -> Result<ResultRow> {
    let &Setting {
        system,
        set,
        threshold,
        fmr_targets,
        plan,
    } = setting;
    let mut row = ResultRow {
        set: set.set,
        group: group.cloned(),
        ..ResultRow::new(system, &set.source)
    };
    let pool = group.map_or(&set.collected.whole, |name| &set.collected.groups[name]);
    let own = Classes::of(pool, pool);
    verification::measure_at(&mut row, &own, threshold, plan);
    verification::measure_across(&mut row, classes, hull, fmr_targets, plan, &set.costs);
    spoofing::measure(&mut row, set, classes, threshold, plan)?;
    verification::blank_unattempted(&mut row, &own);
    let Some(hull) = hull else {
        return Ok(row);
    };
    let plots: Vec<_> = [Plot::Roc, Plot::Det]
        .into_iter()
        .filter(|&plot| plan.draws(plot))
        .collect();
    let mut band = Vec::new();
    if let Some(resampler) = set.resampler(classes, plan) {
        band = resampler.add_intervals(
            &mut row,
            hull,
            threshold,
            !plots.is_empty(),
            &plan.requested,
        )?;
    }
    if !plots.is_empty() {
        let series = Series {
            band,
            ..curves::errors(
                &classes.sweep(),
                threshold,
                row.metrics.keys().copied(),
                plan.direction(),
            )
        };
        for plot in plots {
            findings.draw(plot, &row, vec![series.clone()]);
        }
    }
    Ok(row)
}

/// A row for each group. `whole` gains the differentials between them.
fn measure_groups(
    setting: &Setting,
    whole: &mut ResultRow,
    findings: &mut Findings,
) -> Result<Vec<ResultRow>> {
    let Setting { set, plan, .. } = setting;
    let Some(column) = &plan.options.group_by else {
        return Ok(Vec::new());
    };
    let mut groups: Vec<_> = set.collected.groups.iter().collect();
    groups.sort_by(|(a, _), (b, _)| natural_order(a, b));
    ensure!(
        !groups.is_empty(),
        error!(
            InsufficientData,
            "no trial has a group in the column `{column}`"
        )
        .at(&set.source)
    );
    let mut rows = Vec::new();
    for &(name, pool) in &groups {
        let classes = Classes::of(pool, &set.collected.whole);
        rows.push(verify(
            setting,
            Some(name),
            &classes,
            classes.has_both().then(|| classes.sweep().hull()).as_ref(),
            findings,
        )?);
    }
    if let Some(ranks) = &set.ranks {
        identification::measure_groups(&mut rows, ranks, Some(setting.threshold), plan, findings)?;
    }
    // A class borrowed from the whole set says nothing about the group.
    let own_rates = |metric: &'static Metric, class: Class| {
        let own = groups
            .iter()
            .map(|(_, pool)| pool)
            .zip(&rows)
            .filter(|(pool, _)| pool.of(class).scores.total() > 0);
        own.filter_map(|(_, row)| row.get(metric))
            .collect::<Vec<_>>()
    };
    let (fmrs, fnmrs) = (
        own_rates(&FMR, Class::Impostor),
        own_rates(&FNMR, Class::Genuine),
    );
    if rows.iter().any(|row| row.borrows_a_class) {
        findings.notes.push(Note::BorrowedClass);
    }
    if let Some(twins) = near_twins(groups.iter().map(|(name, _)| name.as_bytes())) {
        findings.notes.push(Note::SimilarGroups {
            names: twins.map(lossy),
        });
    }
    // Groups by the type of attack have no genuine trials of their own.
    let with_both = groups
        .iter()
        .map(|(_, pool)| pool)
        .zip(&rows)
        .filter(|(pool, _)| {
            pool.genuine
                .scores
                .total()
                .min(pool.impostor.scores.total())
                > 0
        });
    let mut eers: Vec<_> = with_both.filter_map(|(_, row)| row.get(&EER)).collect();
    if eers.is_empty() {
        eers = own_rates(&EER, Class::Impostor);
    }
    let mean = differentials::mean_of((&EER_GROUP_MEAN).into(), &eers, plan.bootstrap.as_ref());
    whole.metrics.insert(mean.key, mean);
    differentials::add(
        whole,
        &differentials::OF_FMR,
        &fmrs,
        plan.bootstrap.as_ref(),
    );
    differentials::add(
        whole,
        &differentials::OF_FNMR,
        &fnmrs,
        plan.bootstrap.as_ref(),
    );
    Ok(rows)
}

/// Draws the plots that have no per-group curves.
fn draw_whole_set(
    row: &ResultRow,
    set: &TrialSet,
    point: &OperatingPoint,
    plan: &Plan,
    findings: &mut Findings,
) {
    let (classes, direction) = (set.classes(), plan.direction());
    let sweep = classes.sweep();
    if plan.draws(Plot::Hist) {
        let mut series = curves::histograms(&classes, direction);
        let threshold = Point::new(direction.orient(point.threshold), 0.0);
        series.push(Series {
            points: vec![threshold],
            ..Series::default()
        });
        findings.draw(Plot::Hist, row, series);
    }
    if plan.draws(Plot::Ape) {
        findings.draw(
            Plot::Ape,
            row,
            curves::ape(&sweep, &set.hull, direction, set.costs.log_scale).into(),
        );
    }
    if plan.draws(Plot::Epc) && set.set == Some(Set::Eval) {
        findings.draw(
            Plot::Epc,
            row,
            vec![curves::epc(&sweep, &point.epc_thresholds, direction)],
        );
    }
}
