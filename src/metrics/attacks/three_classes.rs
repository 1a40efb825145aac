//! One score against both impostors and attacks, as in SASV 2022 and ASVspoof 5.

use crate::metrics::classes::ByClass;
use crate::metrics::sweep::{Parts, Pooled, Sorted, Sweep};

/// The weights of a miss, and of accepting an impostor or an attack: each a prior times a cost.
#[derive(Clone, Copy)]
pub struct ClassWeights {
    pub miss: f64,
    pub impostor: f64,
    pub attack: f64,
}

/// The EER against attacks, interpolated as in the challenge's scorer.
pub fn spoof_eer<S: Sorted>(scores: &ByClass<S>) -> f64 {
    let (genuine, impostor) = (scores.genuine, scores.spoofs());
    Sweep { genuine, impostor }.equal_error().1
}

pub fn sasv_eer<S: Sorted>(scores: &ByClass<S>) -> f64 {
    let (genuine, impostor) = &against_both(scores);
    Sweep { genuine, impostor }.equal_error().1
}

/// The minimum a-DCF (Shim et al., 2024), divided by the cost of accepting or rejecting all.
pub fn min_adcf<S: Sorted>(scores: &ByClass<S>, weights: ClassWeights) -> f64 {
    let (genuine, impostor) = &against_both(scores);
    let sweep = Sweep { genuine, impostor };
    let (_, cost) = sweep.cheapest(|cut| {
        let attacks = cut.accepts(scores.attack);
        let fmr = (cut.false_matches - attacks) as f64 / scores.impostor.total() as f64;
        Parts {
            rising: weights.miss * sweep.fnmr(cut),
            falling: weights.impostor * fmr
                + weights.attack * attacks as f64 / scores.attack.total() as f64,
        }
    });
    cost / weights.miss.min(weights.impostor + weights.attack)
}

fn against_both<'a, S>(scores: &ByClass<'a, S>) -> (Pooled<'a, S>, Pooled<'a, S>) {
    (
        Pooled(vec![scores.genuine]),
        Pooled(vec![scores.impostor, scores.attack]),
    )
}
