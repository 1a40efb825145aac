//! Sums that do not depend on the order of their terms.

/// Adding this rounds a number below 2^51 to an integer, held in the float's low bits.
const SHIFTER: f64 = (3_u64 << 51) as f64;
const LIMB: f64 = (1_u64 << 50) as f64;

/// A sum in fixed point, exact to 100 bits below the largest term.
#[derive(Clone, Copy)]
pub struct FixedSum {
    scale: f64,
    high: i128,
    low: i128,
}

impl FixedSum {
    /// An empty sum for terms no larger than `bound`, which must be finite.
    pub fn up_to(bound: f64) -> Self {
        let exponent = bound.log2().ceil().clamp(-900.0, 1024.0) as i32;
        Self {
            scale: 2_f64.powi(50 - exponent),
            high: 0,
            low: 0,
        }
    }

    /// Adds `term` `count` times; all counts together must stay below 2^63.
    #[inline(always)]
    pub fn add(&mut self, term: f64, count: u64) {
        let (high, low) = self.limbs(term);
        self.high += i128::from(high) * i128::from(count);
        self.low += i128::from(low) * i128::from(count);
    }

    /// Adds each of at most 4,096 terms once, in a loop that the compiler vectorises.
    #[inline(always)]
    pub fn add_each(&mut self, terms: impl Iterator<Item = f64>) {
        let (high, low) = terms
            .map(|term| self.limbs(term))
            .fold((0, 0), |sum, (high, low)| (sum.0 + high, sum.1 + low));
        self.high += i128::from(high);
        self.low += i128::from(low);
    }

    #[inline(always)]
    fn limbs(&self, term: f64) -> (i64, i64) {
        let whole = |shifted: f64| shifted.to_bits().wrapping_sub(SHIFTER.to_bits()) as i64;
        let scaled = term * self.scale;
        let shifted = scaled + SHIFTER;
        (
            whole(shifted),
            whole((scaled - (shifted - SHIFTER)) * LIMB + SHIFTER),
        )
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            high: self.high + other.high,
            low: self.low + other.low,
            ..self
        }
    }

    pub fn mean(self, count: u64) -> f64 {
        (self.high as f64 + self.low as f64 / LIMB) / count as f64 / self.scale
    }
}
