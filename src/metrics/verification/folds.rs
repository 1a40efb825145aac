//! Cross-validated accuracy: each fold uses the threshold that is best on the other folds.

use crate::metrics::class::Class;
use crate::metrics::pool::Pool;
use crate::metrics::sweep::{Cut, Parts, Pooled, Sorted, Sweep, least};
use crate::support::parallel;
/// The accuracy of each fold. With a `step`, only its multiples are tried as thresholds.
pub fn accuracies(pools: &[Pool], step: Option<f64>) -> Vec<f64> {
    let of_fold = |fold: usize| {
        let others = |class: Class| {
            let others = pools.iter().enumerate().filter(|&(other, _)| other != fold);
            Pooled(others.map(|(_, pool)| &pool.of(class).scores).collect())
        };
        let (genuine, impostor) = (&others(Class::Genuine), &others(Class::Impostor));
        let threshold = most_accurate(&Sweep { genuine, impostor }, step);
        let (genuine, impostor) = (&pools[fold].genuine.scores, &pools[fold].impostor.scores);
        let right = genuine.accepted(threshold) + impostor.total() - impostor.accepted(threshold);
        right as f64 / (genuine.total() + impostor.total()) as f64
    };
    parallel::map(0..pools.len(), of_fold)
}

/// The most accurate threshold; ties go to the highest.
fn most_accurate<S: Sorted>(sweep: &Sweep<S>, step: Option<f64>) -> f64 {
    let errors = |cut: &Cut| Parts {
        rising: cut.false_non_matches as f64,
        falling: cut.false_matches as f64,
    };
    let Some(step) = step else {
        return sweep.cheapest(errors).0.threshold();
    };
    let between = |low: &i64, high: &i64| (high - low > 1).then(|| low + (high - low) / 2);
    let (multiple, _) = least([-1 << 52, 1 << 52], between, |&multiple| {
        errors(&sweep.cut_at(multiple as f64 * step))
    });
    multiple as f64 * step
}
