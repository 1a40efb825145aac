//! Logistic regression by Newton's method, for calibration and for fusion.

use crate::metrics::verification::cllr::{exp_neg, softplus};

const MOST_STEPS: usize = 200;

/// The loss at one point, with its first and second derivatives.
#[derive(Clone)]
pub struct Slope {
    pub loss: f64,
    pub gradient: Vec<f64>,
    /// The Hessian's lower triangle: row `i` has `i + 1` columns.
    pub curvature: Vec<Vec<f64>>,
}

/// The loss of one log-likelihood ratio, and its two derivatives. `sign` is −1 for a genuine trial
/// and 1 for an impostor.
#[inline(always)]
pub fn terms(ratio: f64, sign: f64) -> [f64; 3] {
    let wrongness = sign * ratio;
    let small = exp_neg(wrongness.abs());
    let error = sign * if wrongness > 0.0 { 1.0 } else { small } / (1.0 + small);
    [softplus(wrongness), error, small / (1.0 + small).powi(2)]
}

/// Minimises the loss from `start`. Returns None if the search does not converge.
pub fn minimise(start: Vec<f64>, at: impl Fn(&[f64]) -> Slope) -> Option<Vec<f64>> {
    let (mut here, mut point) = (at(&start), start);
    for _ in 0..MOST_STEPS {
        let step = here.newton_step();
        let moved = |share: f64| {
            point
                .iter()
                .zip(&step)
                .map(|(at, step)| at + share * step)
                .collect::<Vec<_>>()
        };
        // This is twice the decrease in the loss that the step predicts.
        let gain: f64 = step
            .iter()
            .zip(&here.gradient)
            .map(|(step, slope)| -step * slope)
            .sum();
        if gain <= 1e-13 * here.loss {
            return Some(moved(1.0));
        }
        let mut tries = (0..60)
            .map(|halvings| moved(0.5_f64.powi(halvings)))
            .map(|next| (at(&next), next));
        match tries.find(|(there, _)| there.loss < here.loss) {
            Some(better) => (here, point) = better,
            None => return Some(point),
        }
    }
    None
}

impl Slope {
    pub fn zero(inputs: usize) -> Self {
        Self {
            loss: 0.0,
            gradient: vec![0.0; inputs],
            curvature: (1..=inputs).map(|columns| vec![0.0; columns]).collect(),
        }
    }

    /// Adds `share` times `other`.
    pub fn plus(mut self, other: &Self, share: f64) -> Self {
        self.loss += share * other.loss;
        let ours = self
            .gradient
            .iter_mut()
            .chain(self.curvature.iter_mut().flatten());
        let theirs = other
            .gradient
            .iter()
            .chain(other.curvature.iter().flatten());
        ours.zip(theirs)
            .for_each(|(ours, theirs)| *ours += share * theirs);
        self
    }

    /// Solves for the step by Cholesky decomposition. A collinear input gets a step of 0.
    fn newton_step(&self) -> Vec<f64> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (mut lower, mut step): (Vec<Vec<f64>>, Vec<f64>) = (Vec::new(), Vec::new());
        for (index, curvatures) in self.curvature.iter().enumerate() {
            let mut row = Vec::new();
            for (column, above) in lower.iter().enumerate() {
                row.push((curvatures[column] - dot(&row, above)) / above[column]);
            }
            let rest = curvatures[index] - dot(&row, &row);
            let pivot = if rest > 1e-13 * curvatures[index] {
                rest.sqrt()
            } else {
                f64::INFINITY
            };
            step.push((-self.gradient[index] - dot(&row, &step)) / pivot);
            row.push(pivot);
            lower.push(row);
        }
        for index in (0..step.len()).rev() {
            let later: f64 = (index + 1..step.len())
                .map(|other| lower[other][index] * step[other])
                .sum();
            step[index] = (step[index] - later) / lower[index][index];
        }
        step
    }
}
