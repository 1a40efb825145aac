//! Finding every separator and line end in a stretch of text, with vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64};

use crate::input::text::separator::Separator;

/// How many bytes are classified at once, and so may be read past the end of the text.
pub const LOOKAHEAD: usize = 64;

/// Ascending positions in the text. Only the first `counts` of each list are in use.
#[derive(Default)]
pub struct Index {
    bounds: Vec<u32>,
    line_ends: Vec<u32>,
    counts: [usize; 2],
    /// Whether the stretch is free of padding, quotes, comments, non-ASCII bytes and mixed line
    /// ends.
    pub is_plain: bool,
    pub has_crlf: bool,
}

impl Index {
    /// The position before the stretch, and then each separator, CR and LF.
    pub fn bounds(&self) -> &[u32] {
        &self.bounds[..self.counts[0]]
    }

    /// The last byte of each line's end.
    pub fn line_ends(&self) -> &[u32] {
        &self.line_ends[..self.counts[1]]
    }

    /// Indexes `text[start..end]`, which is whole lines.
    pub fn build(&mut self, text: &[u8], start: usize, end: usize, separator: Separator) {
        let room = end - start + 2 * LOOKAHEAD;
        if self.bounds.len() < room {
            (self.bounds, self.line_ends) = (vec![0; room + room / 8], vec![0; room + room / 8]);
        }
        self.bounds[0] = (start as u32).wrapping_sub(1);
        dispatch!(Level::new(), simd => self.fill(simd, text, start, end, separator));
    }

    #[inline(always)]
    fn fill(
        &mut self,
        simd: impl Simd,
        text: &[u8],
        start: usize,
        end: usize,
        separator: Separator,
    ) {
        let (bounds, line_ends) = (&mut self.bounds[..], &mut self.line_ends[..]);
        let (mut fields, mut lines, mut crlfs, mut odd) = (1, 0, 0, 0);
        let (mut after_end, mut after_separator) = (1, 0);
        let (separators, merges) = (separator.bytes(), separator == Separator::Spaces);
        for offset in (start..end).step_by(LOOKAHEAD) {
            let within = if end - offset < LOOKAHEAD {
                (1 << (end - offset)) - 1
            } else {
                u64::MAX
            };
            let bytes = i8x64::from_slice(
                simd,
                bytemuck::cast_slice(&text[offset..offset + LOOKAHEAD]),
            );
            let separators = (find(bytes, separators[0]) | find(bytes, separators[1])) & within;
            let (returns, feeds) = (find(bytes, b'\r') & within, find(bytes, b'\n') & within);
            let ends = separators | returns | feeds;
            // Bytes are signed here, so those below `$` include all that are not ASCII.
            odd |= bytes.simd_lt(b'$' as i8).to_bitmask() & within & !ends;
            if merges {
                odd |= (separators & (ends << 1 | after_end))
                    | (ends & (separators << 1 | after_separator));
                (after_end, after_separator) = (ends >> 63, separators >> 63);
            }
            let mut breaks = feeds;
            if returns != 0 {
                let feed_follows = offset + LOOKAHEAD < end && text[offset + LOOKAHEAD] == b'\n';
                let paired = returns & (feeds >> 1 | u64::from(feed_follows) << 63);
                (breaks, crlfs) = (
                    feeds | (returns & !paired),
                    crlfs + paired.count_ones() as usize,
                );
            }
            fields += list::<3>(ends, offset as u32, &mut bounds[fields..]);
            lines += list::<2>(breaks, offset as u32, &mut line_ends[lines..]);
        }
        (self.counts, self.has_crlf) = ([fields, lines], crlfs > 0);
        self.is_plain = odd == 0 && (crlfs == 0 || crlfs == lines);
    }
}

#[inline(always)]
fn find<S: Simd>(bytes: i8x64<S>, wanted: u8) -> u64 {
    bytes.simd_eq(wanted as i8).to_bitmask()
}

/// Writes the positions of the set bits, and counts them. Writing a fixed number at a time, even
/// past the last bit, avoids an unpredictable branch.
#[inline(always)]
fn list<const AT_ONCE: usize>(mut bits: u64, offset: u32, positions: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for batch in positions[..LOOKAHEAD.next_multiple_of(AT_ONCE)]
        .as_chunks_mut::<AT_ONCE>()
        .0
    {
        for position in batch {
            *position = offset + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    count
}

/// How many LFs there are, and whether there is any CR.
#[inline(always)]
pub fn count_feeds(simd: impl Simd, text: &[u8]) -> (usize, bool) {
    let (chunks, rest) = text.as_chunks::<LOOKAHEAD>();
    let (mut feeds, mut returns) = (memchr::memchr_iter(b'\n', rest).count(), 0);
    for chunk in chunks {
        let bytes = i8x64::from_slice(simd, bytemuck::cast_slice(chunk));
        feeds += find(bytes, b'\n').count_ones() as usize;
        returns |= find(bytes, b'\r');
    }
    (feeds, returns != 0 || rest.contains(&b'\r'))
}
