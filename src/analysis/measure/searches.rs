//! Evaluating a system of which only each probe's rank and best scores are known.

use super::ladder::Ladder;
use super::system::finish;
use super::{gallery_size, identification};
use crate::analysis::findings::Findings;
use crate::analysis::measure::gallery_size::CountFalseMatches;
use crate::analysis::measure::operating_point::OperatingPoint;
use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::plots::Plot;
use crate::error::{Result, bail, ensure};
use crate::input::spellings::near_twins;
use crate::metrics::catalogue::{
    FNIR, FNIR_AT, FPIR, HTER, OPEN_SET, OPEN_SET_AT_THRESHOLD, THRESHOLD,
};
use crate::metrics::ranks::{OpenSet, Probe, Ranks};
use crate::metrics::verification::differentials;
use crate::metrics::verification::rounding::SameCounts;
use crate::report::{MetricKey, Note, ResultRow, Set, Unresolved, Value};
use crate::support::text::{lossy, natural_order, shift_point};
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::slices::ClassSlices;
use crate::trials::source::TrialSource;
/// The searches of one set.
pub struct SearchSet<'a> {
    pub set: Option<Set>,
    pub source: String,
    pub ranks: Ranks,
    pub count_false_matches: Option<CountFalseMatches<'a>>,
}

/// Adapts `plan` to searches that cannot be treated as trials, and adds their default metrics.
/// Fails if it asks for more than searches give.
pub fn plan_for(what: &str, plan: &Plan) -> Result<Plan> {
    // Any option that sets a threshold asks for the HTER.
    let mut keys = plan
        .requested
        .keys
        .iter()
        .filter(|key| ![&HTER, &THRESHOLD].contains(&key.metric));
    if let Some(key) = keys.find(|key| !plan.is_of_searches(key.metric)) {
        bail!(
            InsufficientData,
            "{what} give no {key}, which needs every comparison; they give rank@K, fnir@X and \
             dir@X"
        );
    }
    if let Some(name) = plan.figure_beyond_searches() {
        bail!(
            InsufficientData,
            "{what} give no --{name}, which needs every comparison; they give --fnir-plot, \
             --open-set and --cmc"
        );
    }
    let options = &plan.options;
    let of_trials = [
        ("--calibrate", plan.calibrates),
        ("--explain", options.explain),
        ("--pool-by", options.pool_by.is_some()),
        (
            "--fuse, --changes, --folds, --quality and --cross-groups",
            plan.table().is_some() || options.cross_groups,
        ),
    ];
    if let Some((option, _)) = of_trials.into_iter().find(|(_, is_given)| *is_given) {
        bail!(
            ConflictingOptions,
            "{what} do not have every comparison, so they cannot serve {option}"
        );
    }
    let has_threshold = matches!(plan.rule, Rule::FmrAtMost(_) | Rule::Fixed(_));
    let wants_threshold = options.criterion.is_some()
        || plan.rule != Rule::EqualError
        || plan.requested.any_of(&OPEN_SET_AT_THRESHOLD)
        || plan.requested.any_of(&[&THRESHOLD]);
    ensure!(
        has_threshold || !wants_threshold,
        MissingOption,
        "{what} get their threshold from --far-value, which is then an FPIR, or from --threshold"
    );

    let mut plan = plan.clone();
    plan.requested.keys.push(MetricKey::from(&FPIR));
    Ok(plan)
}

/// Adds the FNIR at each power of ten that `unmated` searches can resolve, unless FPIRs were named.
pub fn add_usual_fpirs(plan: &mut Plan, unmated: usize) {
    if plan.options.fpir.is_empty() {
        let powers = 1..=unmated.checked_ilog10().unwrap_or(0) as i32;
        plan.requested
            .keys
            .extend(powers.map(|power| FNIR_AT.at(shift_point(1.0, -power))));
    }
}

/// The first of `sets` sets the threshold, if there is one.
pub fn evaluate(name: &str, sets: &[SearchSet], plan: &Plan) -> Result<Findings> {
    plan.note_unknown_values();
    let mut findings = Findings {
        has_only_searches: true,
        ..Findings::default()
    };
    let (mut point, mut same_counts) = (None::<OperatingPoint>, SameCounts::ANY);
    for set in sets {
        let mut threshold = None;
        if plan.rule != Rule::EqualError {
            let scores = best_scores(&set.ranks, plan)?;
            let point = match &mut point {
                Some(point) => point,
                unset => unset.insert(fit(set, &scores, plan)?),
            };
            same_counts.narrow(&scores.whole, point.threshold);
            threshold = Some(point.threshold_on(&scores.whole, plan));
        }
        measure(name, set, threshold, plan, &mut findings)?;
    }
    for row in &mut findings.results {
        finish(row, point.as_ref(), &same_counts, plan);
    }
    if plan.requested.wants_all_figures
        && plan.wants_open_set()
        && !sets[0].ranks.groups_are_galleries
    {
        findings.operating_points = operating_points(sets, &findings.results, plan)?;
    }
    Ok(findings)
}

/// The errors of each of `results` at a ladder of FPIRs.
fn operating_points(
    sets: &[SearchSet],
    results: &[ResultRow],
    plan: &Plan,
) -> Result<Vec<(f64, ResultRow)>> {
    let (dev, scores) = (
        OpenSet::new(&sets[0].ranks),
        best_scores(&sets[0].ranks, plan)?,
    );
    let mut ladder = Ladder::new(
        dev.unmated.len() as u64,
        |target| threshold_at_fpir(&dev, &scores, target),
        plan,
    );
    for set in sets {
        let (groups, scores) = (set.ranks.of_groups(), best_scores(&set.ranks, plan)?);
        for result in results.iter().filter(|result| result.set == set.set) {
            let group = result
                .group
                .as_ref()
                .and_then(|name| set.ranks.groups.find([name.as_bytes()]));
            let Ranks { mated, unmated, .. } =
                group.map_or(&set.ranks, |group| &groups[group as usize]);
            let share = |probes: &[Probe], accepted: bool, threshold: f64| {
                Value::Share(
                    probes
                        .iter()
                        .filter(|probe| probe.is_accepted(threshold) == accepted)
                        .count() as u64,
                    probes.len() as u64,
                )
            };
            ladder.add(result, [&FPIR, &FNIR], &scores.whole, |threshold| {
                [
                    share(unmated, true, threshold),
                    share(mated, false, threshold),
                ]
            });
        }
    }
    Ok(ladder.finish(plan))
}

/// The threshold for an FPIR, midway between two scores; NaN if none meets `target`.
fn threshold_at_fpir(searches: &OpenSet, scores: &Collected, target: f64) -> f64 {
    let lowest = searches.threshold_at_fpir(target, |_| 1);
    if lowest.is_nan() {
        lowest
    } else {
        scores.classes().sweep().cut_at(lowest).threshold()
    }
}

/// The scores of the mates as genuine ones, and the top scores of the unmated searches as
/// impostors.
fn best_scores(ranks: &Ranks, plan: &Plan) -> Result<Collected> {
    let [genuine, impostor] = [&ranks.mated, &ranks.unmated]
        .map(|probes| Vec::from_iter(probes.iter().map(|probe| probe.score)));
    let collector = Collector::new(Needs::default(), plan.memory());
    ClassSlices {
        genuine: &genuine,
        impostor: &impostor,
    }
    .scan(&collector)?;
    collector.finish()
}

fn fit(dev: &SearchSet, scores: &Collected, plan: &Plan) -> Result<OperatingPoint> {
    let (threshold, unresolved) = match plan.rule {
        Rule::FmrAtMost(target) => {
            ensure!(
                !dev.ranks.unmated.is_empty(),
                InsufficientData,
                "{} has no search without a mate, so no threshold can be set for an FPIR; give \
                 --threshold",
                dev.source
            );
            let threshold = threshold_at_fpir(&OpenSet::new(&dev.ranks), scores, target);
            ensure!(
                !threshold.is_nan(),
                Degenerate,
                "{} has infinite scores of unmated searches, which no threshold rejects",
                dev.source
            );
            (
                threshold,
                Unresolved::of(target, dev.ranks.unmated.len() as u64),
            )
        }
        Rule::Fixed(threshold) => (plan.direction().orient(threshold), None),
        _ => unreachable!("the other rules need trials"),
    };
    Ok(OperatingPoint {
        calibration: None,
        threshold,
        unresolved,
        epc_thresholds: Vec::new(),
    })
}

fn measure(
    name: &str,
    set: &SearchSet,
    threshold: Option<f64>,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<()> {
    let row_of = |group: Option<String>| {
        let mut row = ResultRow {
            set: set.set,
            group,
            ..ResultRow::new(name, &set.source)
        };
        if let Some(threshold) = threshold {
            row.add(&THRESHOLD, plan.direction().orient(threshold));
        }
        row
    };
    let (ranks, mut whole) = (&set.ranks, row_of(None));
    findings.append(identification::measure(&mut whole, ranks, threshold, plan)?);
    if let Some(threshold) = threshold.filter(|_| plan.draws(Plot::Gallery)) {
        gallery_size::measure(&whole, ranks, set.count_false_matches, threshold, findings)?;
    }

    let mut names: Vec<_> = ranks.groups.iter().map(lossy).collect();
    if let Some(column) = &plan.options.group_by {
        ensure!(
            !names.is_empty(),
            InsufficientData,
            "{}: no search has a group in the column `{column}`",
            set.source
        );
        names.sort_by(|a, b| natural_order(a, b));
        findings.notes.extend(
            near_twins(ranks.groups.iter()).map(|twins| Note::SimilarGroups {
                names: twins.map(lossy),
            }),
        );
    }
    let mut groups: Vec<_> = names.into_iter().map(Some).map(row_of).collect();
    identification::measure_groups(&mut groups, ranks, threshold, plan, findings)?;
    if ranks.groups_are_galleries {
        average_galleries(&mut whole, &groups, plan);
    }
    findings
        .results
        .extend(std::iter::once(whole).chain(groups));
    Ok(())
}

/// Gives `whole` the mean of the galleries' open-set rates, as IJB's protocol does.
fn average_galleries(whole: &mut ResultRow, galleries: &[ResultRow], plan: &Plan) {
    for measured in whole
        .metrics
        .values_mut()
        .filter(|measured| OPEN_SET.contains(&measured.key.metric))
    {
        let rates: Vec<_> = galleries
            .iter()
            .filter_map(|gallery| gallery.get(measured.key))
            .collect();
        *measured = differentials::mean_of(measured.key, &rates, plan.bootstrap.as_ref());
        measured.unresolved = rates.iter().find_map(|rate| rate.unresolved);
    }
}
