//! A countermeasure in front of a verifier: the t-DCF (Kinnunen et al., 2020) and the t-EER
//! (Kinnunen et al., 2024).

use crate::metrics::attacks::three_classes::ClassWeights;
use crate::metrics::classes::ByClass;
use crate::metrics::sweep::{ClassScores, Cost, Pooled, Sorted, Sweep};

/// A verifier's error rate on each class of trials.
#[derive(Clone, Copy)]
pub struct VerifierRates {
    pub miss: f64,
    pub impostor: f64,
    pub attack: f64,
}

impl VerifierRates {
    /// The rates at the highest score that the EER threshold rejects, as in the challenges'
    /// scorers.
    pub fn at_equal_error(verifier: &ByClass<ClassScores>) -> Self {
        let cut = verifier.sweep().equal_error().0;
        let threshold = cut.highest_rejected().unwrap_or(f64::NEG_INFINITY);
        let accepted =
            |scores: &ClassScores| scores.accepted(threshold) as f64 / scores.total() as f64;
        Self {
            miss: 1.0 - accepted(verifier.genuine),
            impostor: accepted(verifier.impostor),
            attack: accepted(verifier.attack),
        }
    }
}

/// To a countermeasure, impostors are bona fide too.
fn bona_fide_and_spoofs<'a, S: Sorted>(scores: &ByClass<'a, S>) -> [Pooled<'a, S>; 2] {
    let mut bona_fide = vec![scores.genuine];
    if scores.attack.total() > 0 {
        bona_fide.push(scores.impostor);
    }
    [Pooled(bona_fide), Pooled(vec![scores.spoofs()])]
}

/// The minimum t-DCF. The 2019 form leaves out the cost of the verifier's own errors.
pub fn min_tdcf<S: Sorted>(
    countermeasure: &ByClass<S>,
    verifier: VerifierRates,
    weights: ClassWeights,
    is_of_2019: bool,
) -> f64 {
    let of_verifier = weights.miss * verifier.miss + weights.impostor * verifier.impostor;
    let cost = Cost {
        miss: weights.miss - of_verifier,
        false_alarm: weights.attack * verifier.attack,
    };
    if cost.miss < 0.0 {
        return f64::NAN;
    }
    let [genuine, impostor] = &bona_fide_and_spoofs(countermeasure);
    let floor = if is_of_2019 { 0.0 } else { of_verifier };
    (floor + Sweep { genuine, impostor }.least_cost(cost)) / (floor + cost.of_guessing())
}

/// The t-EER: the rate at which the tandem misses, accepts impostors and accepts attacks equally.
pub fn t_eer(countermeasure: &ByClass<ClassScores>, verifier: &ByClass<ClassScores>) -> f64 {
    let [bona_fide, spoofs] = bona_fide_and_spoofs(countermeasure);
    // These are the countermeasure's miss rate and spoof acceptance rate at each threshold.
    let cuts: Vec<_> = rejected_shares([bona_fide.0, spoofs.0])
        .into_iter()
        .map(|[missed, stopped]| (missed, 1.0 - stopped))
        .collect();
    let (mut least_gap, mut t_eer) = (f64::INFINITY, f64::NAN);
    for [miss, impostor, attack] in rejected_shares(
        [verifier.genuine, verifier.impostor, verifier.attack].map(|class| vec![class]),
    ) {
        let (impostor, attack) = (1.0 - impostor, 1.0 - attack);
        if miss >= impostor.midpoint(attack) {
            break;
        }
        // The tandem's miss rate minus its false accept rate rises with the threshold.
        let excess = |&(missed, passed): &(f64, f64)| {
            missed + (1.0 - missed) * (miss - impostor / 2.0) - passed * attack / 2.0
        };
        let above = cuts
            .partition_point(|cut| excess(cut) < 0.0)
            .clamp(1, cuts.len() - 1);
        let below = excess(&cuts[above - 1]);
        let (missed, passed) = if -below <= excess(&cuts[above]) {
            cuts[cuts[..above - 1].partition_point(|cut| excess(cut) < below)]
        } else {
            cuts[above]
        };
        let gap = (impostor / attack - passed / (1.0 - missed)).abs();
        if gap < least_gap {
            (least_gap, t_eer) = (gap, attack * passed);
        }
    }
    t_eer
}

/// The share of each class rejected at each threshold, lowest first. A class may be in parts.
fn rejected_shares<const N: usize>(classes: [Vec<&ClassScores>; N]) -> Vec<[f64; N]> {
    let (mut entries, mut totals) = (Vec::new(), [0; N]);
    for (class, parts) in classes.iter().enumerate() {
        for part in parts {
            totals[class] += part.total();
            entries.extend(
                part.distinct()
                    .into_iter()
                    .map(|(key, count)| (key, class, count)),
            );
        }
    }
    entries.sort_by_key(|&(key, ..)| key);
    let (mut shares, mut rejected) = (vec![[0.0; N]], [0; N]);
    for ties in entries.chunk_by(|a, b| a.0 == b.0) {
        ties.iter()
            .for_each(|&(_, class, count)| rejected[class] += count);
        shares.push(std::array::from_fn(|class| {
            rejected[class] as f64 / totals[class] as f64
        }));
    }
    shares
}
