//! Reading a column of the commonest form of score, such as `-4.338590863`, with vector
//! instructions.
//!
//! With at most 15 digits, both the digits as a whole number and the power of ten are exact in
//! double precision, so one division rounds correctly (Clinger, 1990).

use std::ops::Range;

const EACH_BYTE: u64 = u64::MAX / 255;
pub const LONGEST: usize = 16;
const BATCH: usize = 64;

/// Parses each field of at most 16 bytes that is an optional minus and digits, with a point among
/// the first eight bytes. Any other field gives NaN. Returns whether all were parsed.
#[inline(always)]
pub fn parse_each(
    text: &[u8],
    mut fields: impl Iterator<Item = Range<usize>>,
    numbers: &mut [f64],
) -> bool {
    let [mut heads, mut tails, mut lengths] = [[0; BATCH]; 3];
    let mut are_all_read = true;
    for numbers in numbers.chunks_mut(BATCH) {
        for (index, field) in (0..numbers.len().min(BATCH)).zip(fields.by_ref()) {
            let bytes = text[field.start..]
                .first_chunk()
                .copied()
                .unwrap_or_default();
            let word = u128::from_le_bytes(bytes);
            (heads[index], tails[index], lengths[index]) =
                (word as u64, (word >> 64) as u64, field.len() as u64);
        }
        are_all_read &= parse_batch(&heads, &tails, &lengths, numbers);
    }
    are_all_read
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn parse_batch(heads: &[u64], tails: &[u64], lengths: &[u64], numbers: &mut [f64]) -> bool {
    for ((number, &length), (&head, &tail)) in
        numbers.iter_mut().zip(lengths).zip(heads.iter().zip(tails))
    {
        *number = parse(head, tail, length);
    }
    numbers
        .iter()
        .fold(true, |are_all_read, number| are_all_read & !number.is_nan())
}

/// The first byte of the field is the lowest of `head`. There is no branch, so that the compiler
/// can vectorise this.
#[inline(always)]
fn parse(head: u64, tail: u64, length: u64) -> f64 {
    let is_negative = head & 0xff == u64::from(b'-');
    // Each digit becomes its value. The sign and all after the field become zeros, which change
    // nothing.
    let values = |word: u64, count: u64| {
        let beyond = (u64::MAX << (4 * count.min(8))) << (4 * count.min(8));
        (word ^ (u64::from(b'0') * EACH_BYTE)) & !beyond
    };
    let head = values(head, length) & if is_negative { !0xff } else { u64::MAX };
    let tail = values(tail, length.saturating_sub(8));

    // This has a 1 in the byte of the point. The digits before that move up into its place.
    let point = (non_digits(head) & non_digits(head).wrapping_neg()) >> 7;
    let has_point = (point != 0) & (head & (point * 0xff) == point * u64::from(b'.' ^ b'0'));
    let before = point.wrapping_sub(1);
    let head = (head & before) << 8 | head & (!before << 8);

    let magnitude = (eight_digits(head) * 1e8 + eight_digits(tail)) / (eight_digits(point) * 1e8);
    let has_digits =
        (length > 1 + u64::from(is_negative)) & (non_digits(head) | non_digits(tail) == 0);
    // With every bit set, a number is NaN.
    let is_unread = !(has_point & has_digits & (length <= LONGEST as u64));
    f64::from_bits(
        magnitude.to_bits() | u64::from(is_negative) << 63 | u64::from(is_unread).wrapping_neg(),
    )
}

/// Sets the top bit of the lowest byte that is above 9.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add((0x80 - 10) * EACH_BYTE) | word) & (0x80 * EACH_BYTE)
}

/// Joins neighbours into pairs of digits, those into fours, and those into one number.
#[inline(always)]
fn eight_digits(word: u64) -> f64 {
    let pairs = word.wrapping_mul(10).wrapping_add(word >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    f64::from(((fours & 0xffff) * 10_000 + (fours >> 32)) as i32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn parse(field: &str) -> Option<f64> {
        let (text, mut number) = (format!("7{field}{}", "7".repeat(16)), [0.0]);
        super::parse_each(
            text.as_bytes(),
            std::iter::once(1..1 + field.len()),
            &mut number,
        )
        .then_some(number[0])
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(3000))]

        #[test]
        fn it_reads_nothing_wrongly(text in "[-0-9.e,+/:é]?([0-9]{1,9})?[-.e,+/:é]{0,2}([0-9]{1,12})?") {
            let (ours, theirs) = (parse(&text), text.parse::<f64>().ok());
            prop_assert!(ours.is_none() || ours.map(f64::to_bits) == theirs.map(f64::to_bits));
        }

        #[test]
        fn it_reads_every_usual_score(text in "-?[0-9]{0,5}\\.[0-9]{1,9}") {
            prop_assert_eq!(parse(&text), text.parse().ok());
        }
    }
}
