//! Scores as integers that sort the same way.

const SIGN: u64 = 1 << 63;

/// −0 and 0 get the same key.
#[inline(always)]
pub fn of(score: f64) -> u64 {
    let bits = (score + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | SIGN)
}

#[inline(always)]
pub fn score(key: u64) -> f64 {
    f64::from_bits(key ^ ((!key as i64 >> 63) as u64 | SIGN))
}

/// A galloping search, which is fastest when the answer is small.
#[inline(always)]
pub fn count_below<T>(sorted: &[T], is_below: impl Fn(&T) -> bool) -> usize {
    let (mut start, mut reach) = (0, 8);
    while sorted.get(start + reach).is_some_and(&is_below) {
        (start, reach) = (start + reach, 2 * reach);
    }
    match sorted.get(start..start + 8) {
        Some(near) if reach == 8 => near.iter().filter(|other| is_below(other)).count(),
        _ => start + sorted[start..sorted.len().min(start + reach)].partition_point(is_below),
    }
}
