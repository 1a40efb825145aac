//! A radix sort of keys, about three times as fast as a comparison sort.
//!
//! Each score gets a position on a linear scale that spans most of the scores. Three counting
//! passes sort by position, and comparisons then order the few scores that share one.

use crate::metrics::sweep::sort_key;
use crate::support::buffer::Buffer;

const DIGIT_BITS: usize = 9;
const DIGITS: usize = 1 << DIGIT_BITS;
const PASSES: usize = 3;
/// Positions are computed for this many keys at a time, in a loop that the compiler vectorises.
const BATCH: usize = 256;
/// With fewer keys, the counting costs more than it saves.
const FEWEST: usize = 2048;

#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    factor: f64,
}

impl Scale {
    const LAST: f64 = ((1 << (DIGIT_BITS * PASSES)) - 1) as f64;

    /// A scale somewhat wider than a trimmed sample, so that an outlier does not crowd the rest.
    fn across(keys: &[u64]) -> Option<Self> {
        let mut sample: Vec<_> = keys.iter().copied().step_by(keys.len() / 128).collect();
        sample.sort_unstable();
        let [low, high] = [4, sample.len() - 5].map(|index| sort_key::score(sample[index]));
        let factor = Self::LAST / (3.0 * (high - low));
        factor
            .is_normal()
            .then_some(Self {
                low: low - (high - low),
                factor,
            })
            .filter(|scale| scale.low.is_finite())
    }

    /// A key's position, which never decreases as the key increases.
    #[inline(always)]
    fn position(self, key: u64) -> usize {
        whole_up_to((sort_key::score(key) - self.low) * self.factor, Self::LAST) as usize
    }

    #[inline(always)]
    fn for_each(self, keys: &[u64], mut visit: impl FnMut(usize, u64)) {
        let mut positions = [0; BATCH];
        for batch in keys.chunks(BATCH) {
            positions
                .iter_mut()
                .zip(batch)
                .for_each(|(position, &key)| *position = self.position(key));
            positions
                .iter()
                .zip(batch)
                .for_each(|(&position, &key)| visit(position, key));
        }
    }
}

/// The integer from 0 to `last` nearest to `place`. Unlike `clamp` and `round`, this vectorises.
#[inline(always)]
pub fn whole_up_to(place: f64, last: f64) -> u32 {
    /// Adding this leaves an integer in a float's low bits.
    const SHIFTER: f64 = (1_u64 << 52) as f64;
    let place = if place > 0.0 { place } else { 0.0 };
    ((if place < last { place } else { last }) + SHIFTER).to_bits() as u32
}

/// The keys in ascending order. `keys` is left in arbitrary order.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn sorted(keys: &mut [u64]) -> Buffer<u64> {
    let Some(scale) = (FEWEST..1 << 32)
        .contains(&keys.len())
        .then(|| Scale::across(keys))
        .flatten()
    else {
        keys.sort_unstable();
        return keys.to_vec().into();
    };
    let digit = |position: usize, pass: usize| (position >> (DIGIT_BITS * pass)) % DIGITS;
    let mut counts = [[0_u32; DIGITS]; PASSES];
    scale.for_each(keys, |position, _| {
        (0..PASSES).for_each(|pass| counts[pass][digit(position, pass)] += 1)
    });
    let mut result = Buffer::zeroed(keys.len());
    let (mut from, mut to) = (keys, &mut result[..]);
    for (pass, slots) in counts.iter_mut().enumerate() {
        slots
            .iter_mut()
            .fold(0, |before, slot| before + std::mem::replace(slot, before));
        scale.for_each(from, |position, key| {
            let slot = &mut slots[digit(position, pass)];
            to[std::mem::replace(slot, *slot + 1) as usize] = key;
        });
        (from, to) = (to, from);
    }
    settle(&mut result, scale);
    result
}

/// Sorts each group of keys that share a position and are out of order.
#[inline(always)]
fn settle(mut keys: &mut [u64], scale: Scale) {
    while let Some(index) = keys.windows(2).position(|pair| pair[0] > pair[1]) {
        let position = scale.position(keys[index]);
        let shares_it = |key: &&u64| scale.position(**key) == position;
        let (start, end) = (
            index - keys[..index].iter().rev().take_while(shares_it).count(),
            index + keys[index..].iter().take_while(shares_it).count(),
        );
        keys[start..end].sort_unstable();
        keys = &mut keys[end..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_distribution_comes_out_sorted() {
        let mut random = fastrand::Rng::with_seed(1);
        let draws: [fn(&mut fastrand::Rng) -> f64; 6] = [
            |random| random.f64() - 0.5,
            |random| f64::from(random.u8(..5)),
            |random| (700.0 * random.f64()).exp(),
            |random| 1.0 + random.f64() * if random.bool() { 1e-12 } else { 1.0 },
            |random| [f64::INFINITY, f64::MIN, random.f64()][random.usize(..99).min(2)],
            |random| f64::MAX * (2.0 * random.f64() - 1.0),
        ];
        for draw in draws {
            let mut keys: Vec<_> = (0..3 * FEWEST)
                .map(|_| sort_key::of(draw(&mut random)))
                .collect();
            let ours = sorted(&mut keys);
            keys.sort_unstable();
            assert_eq!(*ours, keys);
        }
    }
}
