//! Confidence intervals of the verification metrics, and the band around a curve.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::cllr::softplus;
use super::metrics::{AUC, CLLR, EER, FMR, FNMR, FNMR_AT, HTER, IAPMR};
use super::resample::{LANES, Resample, Scheme, Weighed, Weights, wins};
use super::sweep::{Sorted, Sweep, key};
use super::verification::Classes;
use crate::bootstrap::Bootstrap;
use crate::report::figure::Point;
use crate::report::{Key, Note, Outcome, Replicates, Units, counted, shift_point};

/// Gives the metrics of `outcome` their intervals; and if asked, returns that of FNMR along the curve.
pub fn cover(
    outcome: &mut Outcome,
    classes: &Classes,
    threshold: f64,
    (bootstrap, units): (&Bootstrap, Units),
    with_band: bool,
) -> Vec<[Point; 2]> {
    let covered = [&FMR, &FNMR, &HTER, &EER, &FNMR_AT, &AUC, &CLLR, &IAPMR];
    let mut keys: Vec<_> = outcome
        .metrics
        .iter()
        .map(|measured| measured.key)
        .filter(|key| covered.contains(&key.metric))
        .collect();
    let band_fmrs = if with_band { band_fmrs(classes.impostor.scores.total()) } else { Vec::new() };
    keys.extend(band_fmrs.iter().map(|&fmr| FNMR_AT.at(fmr)));
    let mut replicates = replicate(&keys, classes, threshold, bootstrap, units);
    let of_band = replicates.split_off(keys.len() - band_fmrs.len());
    let sweep = classes.sweep();
    let [unseen_fnmr, unseen_fmr] =
        [sweep.genuine, sweep.impostor].map(|class| bootstrap.unseen_rate(class.total()));
    for (key, values) in keys.into_iter().zip(replicates) {
        let measured = outcome.add(key, f64::NAN);
        bootstrap.attach(measured, Replicates { units, values });
        // Resampling shows no doubt about a class without errors, so its exact bound is added.
        if [&EER, &HTER].contains(&key.metric) {
            let cut = if key.metric == &EER { sweep.equal_error().0 } else { sweep.cut_at(threshold) };
            let unseen = f64::from(cut.false_non_matches == 0) * unseen_fnmr
                + f64::from(cut.false_matches == 0) * unseen_fmr;
            measured.interval = measured.interval.map(|[low, high]| [low, (high + unseen / 2.0).min(1.0)]);
        } else if key.metric == &AUC && measured.value.number() == 1.0 {
            measured.interval = Some([1.0 - unseen_fnmr.max(unseen_fmr), 1.0]);
        }
    }
    let edges = |(fmr, values): (f64, Vec<f64>)| {
        Some(bootstrap.interval(values.into_iter(), units)?.map(|fnmr| Point::new(fmr, fnmr)))
    };
    band_fmrs.into_iter().zip(of_band).filter_map(edges).collect()
}

/// With fewer subjects than this, resampling them says little.
const FEW_SUBJECTS: usize = 20;

/// What a reader of the intervals should know.
pub fn note(scheme: Scheme, outcome: &Outcome) -> Option<Note> {
    if !scheme.by_subject {
        let message = "the scores name no subjects, or a class has only one, so rows are resampled; where trials share people, the intervals are too narrow";
        return Some(Note::new("rows-resampled", message));
    }
    let subjects = counted(scheme.units.count, "subject");
    (scheme.units.count < FEW_SUBJECTS).then(|| {
        Note::new(
            "few-subjects",
            format!("{} has only {subjects}, so its intervals are rough", outcome.name()),
        )
    })
}

/// Spaced about evenly on a DET plot.
fn band_fmrs(impostors: u64) -> Vec<f64> {
    let low = (1..=impostors.ilog10() as i32 + 1)
        .rev()
        .flat_map(|decade| [1.0, 1.5, 2.2, 3.3, 4.7, 6.8].map(|step| shift_point(step, -decade)));
    low.chain([0.8, 0.9, 0.99, 1.0]).filter(|fmr| fmr * impostors as f64 >= 1.0).collect()
}

/// For each key, its value in each resample.
fn replicate(
    keys: &[Key],
    classes: &Classes,
    threshold: f64,
    bootstrap: &Bootstrap,
    units: Units,
) -> Vec<Vec<f64>> {
    let all = [classes.genuine, classes.impostor, classes.attack];
    let has_cllr = keys.contains(&(&CLLR).into());
    let costs = [(0, -1.0), (1, 1.0)].map(|(class, sign)| {
        let rows = if has_cllr { &all[class].rows[..] } else { &[] };
        rows.par_iter().map(|row| (softplus(sign * key::score(row.key)) / LN_2) as f32).collect::<Vec<_>>()
    });
    let of_batch = |batch: usize| {
        let weights = Weights::of_batch(bootstrap, units, batch);
        let weighed: [_; 3] = std::array::from_fn(|class| {
            Weighed::new(&all[class].rows, costs.get(class).map_or(&[], |costs| costs), &weights)
        });
        let wins = wins(&weighed[0], &weighed[1]);
        let of_lane = |lane: usize| {
            let resampled = weighed.each_ref().map(|class| class.resample(lane));
            keys.iter().map(|&key| statistic(key, &resampled, threshold, wins[lane])).collect::<Vec<_>>()
        };
        (0..LANES).map(of_lane).collect::<Vec<_>>()
    };
    let resamples: Vec<_> =
        (0..bootstrap.resamples.div_ceil(LANES)).into_par_iter().flat_map_iter(of_batch).collect();
    (0..keys.len())
        .map(|key| resamples[..bootstrap.resamples].iter().map(|values| values[key]).collect())
        .collect()
}

fn statistic(key: Key, [genuine, impostor, attack]: &[Resample; 3], threshold: f64, wins: f64) -> f64 {
    let sweep = Sweep { genuine, impostor };
    let accepted = |class: &Resample| class.accepted(threshold) as f64 / class.total() as f64;
    match key.metric {
        metric if metric == &IAPMR => accepted(attack),
        _ if genuine.total() == 0 || impostor.total() == 0 => f64::NAN,
        metric if metric == &FMR => accepted(impostor),
        metric if metric == &FNMR => sweep.fnmr(&sweep.cut_at(threshold)),
        metric if metric == &HTER => sweep.hter(&sweep.cut_at(threshold)),
        metric if metric == &EER => sweep.hter(&sweep.equal_error().0),
        metric if metric == &AUC => wins / genuine.total() as f64 / impostor.total() as f64,
        metric if metric == &CLLR => genuine.mean_cost().midpoint(impostor.mean_cost()),
        _ => key.at.map_or(f64::NAN, |target| sweep.fnmr(&sweep.cut_at_fmr(target))),
    }
}
