//! Bringing a row whose quoted fields hold line breaks onto one line.

/// Replaces each quoted line break with a space, and adds as many empty lines after the row, so
/// that later lines keep their numbers. Also returns how many bytes of `lines` it used: an
/// unfinished last row is left for the next block, unless `is_last`. None if there is nothing to
/// mend.
pub fn mend(lines: &[u8], is_last: bool) -> Option<(Vec<u8>, usize)> {
    memchr::memchr(b'"', lines)?;
    if !has_break_in_quotes(lines) {
        return None;
    }
    let (mut mended, mut start) = (Vec::with_capacity(lines.len()), 0);
    while start < lines.len() {
        let rest = &lines[start..];
        let first_line = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        let length = match length_of_row(rest, first_line) {
            Some(length) => length,
            None if start > 0 && !is_last => break,
            None => first_line,
        };
        let pieces: Vec<_> = rest[..length]
            .split_inclusive(|&byte| byte == b'\n')
            .collect();
        let (last, earlier) = pieces.split_last()?;
        for piece in earlier {
            mended.extend(piece.trim_ascii_end());
            mended.push(b' ');
        }
        mended.extend(*last);
        mended.extend(earlier.iter().map(|_| b'\n'));
        start += length;
    }
    Some((mended, start))
}

/// Whether a line ends after an odd number of quotes. Every quoted file goes through this, so it
/// takes eight bytes at a time: multiplying their flags by `ONES` adds up those before each byte.
fn has_break_in_quotes(text: &[u8]) -> bool {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Adding 0x7f to a byte's low bits sets its high bit, unless they are all zero.
    let flags = |word: u64, mark: u8| {
        let differences = word ^ (ONES * u64::from(mark));
        (!(((differences & (0x7f * ONES)) + 0x7f * ONES) | differences) >> 7) & ONES
    };
    let (words, rest) = text.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    let (mut is_open, mut found) = (0, 0);
    for word in words.iter().chain([&last]) {
        let word = u64::from_le_bytes(*word);
        let (quotes, breaks) = (flags(word, b'"'), flags(word, b'\n'));
        let counts = quotes.wrapping_mul(ONES);
        found |= (counts ^ (is_open * ONES)) & breaks;
        is_open ^= (counts >> 56) & 1;
    }
    found != 0
}

/// The length of the first row, or None if a quote is still open at the end. A stray quote must not
/// swallow the rows below, so unless each quoted field ends at a separator, the row is only its
/// first line, whose error is then reported.
fn length_of_row(text: &[u8], first_line: usize) -> Option<usize> {
    let is_bound = |byte: &u8| b",;|\t \r\n".contains(byte);

    if text.trim_ascii_start().starts_with(b"#") {
        return Some(first_line);
    }
    let (mut is_open, mut marks) = (false, memchr::memchr2_iter(b'"', b'\n', text));
    while let Some(place) = marks.next() {
        match (text[place], is_open, text.get(place + 1)) {
            (b'\n', false, _) if are_whole_rows(&text[..place]) => return Some(first_line),
            (b'\n', false, _) => return Some(place + 1),
            (b'\n', true, _) => {}
            (_, false, _) => is_open = place == 0 || is_bound(&text[place - 1]),
            (_, true, Some(b'"')) => {
                marks.next();
            }
            (_, true, next) if next.is_none_or(is_bound) => is_open = false,
            _ => return Some(first_line),
        }
    }
    (!is_open).then_some(text.len())
}

/// Whether there are several lines that each have the same separators, as rows between two ditto
/// marks do.
fn are_whole_rows(text: &[u8]) -> bool {
    let is_in_every_line = |&separator: &u8| {
        let mut counts = text
            .split(|&byte| byte == b'\n')
            .map(|line| memchr::memchr_iter(separator, line).count());
        counts
            .next()
            .is_some_and(|first| first > 0 && counts.all(|count| count == first))
    };
    text.contains(&b'\n') && b",;|\t".iter().any(is_in_every_line)
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn a_row_comes_onto_one_line_and_later_lines_keep_their_numbers() {
        let mended = |text: &str, is_last| {
            mend(text.as_bytes(), is_last)
                .map(|(text, taken)| (String::from_utf8(text).unwrap(), taken))
        };
        assert_eq!(mended("\"a\",1\n", true), None);
        assert_eq!(
            mended("\"a\r\n\"\"b\",1\nc,0\n", true).unwrap().0,
            "\"a \"\"b\",1\n\nc,0\n"
        );
        assert_eq!(
            mended("c,0\n\"a\n", false).unwrap(),
            ("c,0\n".to_owned(), 4)
        );
        for stray in [
            "1,\"\n0,\"\n",
            "\"a,1\n\"b\",0\n",
            "5\" tall,1\n6\",0\n",
            "# \"a\nb\",0\n",
        ] {
            assert_eq!(mended(stray, true).unwrap().0, stray);
        }
    }
}
