//! Ids as people write them: with a subject inside, or spelled in two ways.

use std::borrow::Cow;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::report::Note;
use crate::support::text::lossy;

/// The subject that `pattern` extracts from `id`: its capture groups joined by `_`, or the whole
/// match if there are none. It is never empty.
pub fn subject_in<'a>(id: &'a str, pattern: &Regex) -> Option<Cow<'a, str>> {
    let captures = pattern.captures(id)?;
    let groups: Vec<_> = captures
        .iter()
        .skip(1)
        .flatten()
        .map(|group| group.as_str())
        .collect();
    let found = match groups[..] {
        [] => captures.get(0)?.as_str().into(),
        [only] => only.into(),
        _ => Cow::from(groups.join("_")),
    };
    (!found.is_empty()).then_some(found)
}

/// A normal form that ignores letter case, Unicode form, and the difference between `1`, `01` and
/// `1.0`.
pub fn loose_form(id: &[u8]) -> String {
    let text = String::from_utf8_lossy(id);
    let digits = text.strip_suffix(".0").unwrap_or(&text);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.trim_start_matches('0').to_owned();
    }
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Two of `ids` that have the same loose form.
pub fn near_twins<'a>(ids: impl Iterator<Item = &'a [u8]>) -> Option<[&'a [u8]; 2]> {
    let mut seen = foldhash::HashMap::default();
    ids.map(|id| [*seen.entry(loose_form(id)).or_insert(id), id])
        .find(|[first, id]| first != id)
}

/// `place` is the file, and perhaps the line.
pub fn near_twins_note(place: &str, ids: [&[u8]; 2]) -> Note {
    Note::SimilarIds {
        place: place.to_owned(),
        ids: ids.map(lossy),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_id_have_one_loose_form() {
        for [a, b] in [["Bob", "bob"], ["01", "1.0"], ["Ren\u{e9}", "rene\u{301}"]] {
            assert_eq!(loose_form(a.as_bytes()), loose_form(b.as_bytes()));
        }
        assert_ne!(loose_form(b"10"), loose_form(b"1"));
    }
}
