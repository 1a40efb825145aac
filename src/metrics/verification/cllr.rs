//! The cost of scores as log-likelihood ratios.

use std::f64::consts::{LN_2, LOG2_E};

use crate::metrics::sweep::{ClassScores, Sweep};

/// The mean of log2(1 + e^−g) over genuine scores and of log2(1 + e^i) over impostor scores
/// (Brümmer and du Preez, "Application-independent evaluation of speaker detection", 2006).
/// The scores are multiplied by `log_scale` first.
pub fn cllr(sweep: &Sweep, log_scale: f64) -> f64 {
    let mean_cost = |class: &ClassScores, scale: f64| {
        let [low, high] = class.range().map(|score| softplus(scale * score));
        *class
            .cllr_part
            .get_or_init(|| class.means([low.max(high)], |score| [softplus(scale * score)])[0])
    };
    let impostor = sweep.impostor.summary.map_or_else(
        || mean_cost(sweep.impostor, log_scale),
        |summary| summary.softplus,
    );
    mean_cost(sweep.genuine, -log_scale).midpoint(impostor) / LN_2
}

/// ln(1 + e^x), without overflow. It is spelled out in series because calls to the C library
/// cannot be vectorised, and would take longer than sorting the scores does.
#[inline(always)]
pub fn softplus(x: f64) -> f64 {
    // ln(1 + y) = 2 artanh(z), where z = y / (2 + y) is at most 1/3.
    let y = exp_neg(x.abs());
    let z = y / (2.0 + y);
    const ARTANH: [f64; 16] = {
        let (mut terms, mut index) = ([0.0; 16], 0);
        while index < terms.len() {
            terms[index] = 2.0 / (2 * index + 1) as f64;
            index += 1;
        }
        terms
    };
    (if x > 0.0 { x } else { 0.0 }) + z * polynomial(&ARTANH, z * z)
}

/// e^−x for x ≥ 0.
#[inline(always)]
pub fn exp_neg(x: f64) -> f64 {
    const UNDERFLOW: f64 = 708.0;
    /// Adding this rounds to an integer, held in the float's low bits.
    const SHIFTER: f64 = (3_u64 << 51) as f64;
    /// ln 2 in two parts, the first short enough to be multiplied exactly.
    const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
    const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;
    const EXP: [f64; 14] = {
        let (mut terms, mut index) = ([1.0; 14], 1);
        while index < terms.len() {
            terms[index] = terms[index - 1] / index as f64;
            index += 1;
        }
        terms
    };
    let shifted = x * LOG2_E + SHIFTER;
    let halvings = shifted - SHIFTER;
    let rest = (halvings * LN_2_HIGH - x) + halvings * LN_2_LOW;
    let power_of_two = f64::from_bits(1_f64.to_bits().wrapping_sub(shifted.to_bits() << 52));
    if x < UNDERFLOW {
        polynomial(&EXP, rest) * power_of_two
    } else {
        0.0
    }
}

/// Evaluates even and odd terms separately, so that two multiplication chains run at once.
#[inline(always)]
fn polynomial<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let (mut even, mut odd) = (0.0, 0.0);
    for pair in terms.as_chunks::<2>().0.iter().rev() {
        (even, odd) = (
            f64::mul_add(even, x * x, pair[0]),
            f64::mul_add(odd, x * x, pair[1]),
        );
    }
    even + x * odd
}

#[cfg(test)]
mod tests {
    use super::softplus;

    #[test]
    fn softplus_agrees_with_the_standard_library_to_the_last_bits() {
        for x in (-70_000..70_000).map(|step| f64::from(step) * 0.01003) {
            let expected = x.max(0.0) + (-x.abs()).exp().ln_1p();
            assert!((softplus(x) - expected).abs() <= 1e-15 * expected, "{x}");
        }
        assert_eq!(
            [
                softplus(f64::INFINITY),
                softplus(f64::NEG_INFINITY),
                softplus(1e300)
            ],
            [f64::INFINITY, 0.0, 1e300]
        );
    }
}
