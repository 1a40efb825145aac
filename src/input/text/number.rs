//! Numbers as people write them.

use crate::error::{Result, bail};
use crate::input::text::python;
use crate::support::text::quoted;

/// A file's decimal mark. The other mark is read too, unless it could separate thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
    /// Every number with a mark is like `1,250`. The mark is read as a decimal mark, which is
    /// harmless unless a number such as `900` is among them.
    Undecided,
}

impl Decimal {
    /// Reads any number, `inf` and `nan` included.
    #[inline(always)]
    pub fn parse(self, text: &[u8]) -> Option<f64> {
        if self == Self::Point
            && let Ok(number) = fast_float2::parse(text)
        {
            return Some(number);
        }
        self.parse_localized(text)
    }

    /// Reads a number with either mark.
    pub fn parse_any(text: &[u8]) -> Option<f64> {
        if text.first()?.is_ascii_alphabetic()
            && !b"iInN".contains(&text[0])
            && !text.ends_with(b")")
        {
            return None;
        }
        Self::Point.parse(text).or_else(|| Self::Comma.parse(text))
    }

    fn parse_localized(self, text: &[u8]) -> Option<f64> {
        if let Some(value) = python::unwrapped(text) {
            return fast_float2::parse(value).ok();
        }
        if self == Self::Undecided {
            return if could_be_below_a_thousand(text) {
                None
            } else {
                Self::parse_any(text)
            };
        }
        if let Some(magnitude) = text.strip_prefix("−".as_bytes()) {
            let is_unsigned = magnitude.first().is_some_and(u8::is_ascii_digit);
            return is_unsigned
                .then(|| self.parse(magnitude))
                .flatten()
                .map(|number| -number);
        }
        if could_be_thousands(text, if self == Self::Point { b',' } else { b'.' }) {
            return None;
        }
        let mut buffer = [0; 64];
        let with_point = buffer.get_mut(..text.len())?;
        for (copy, &byte) in with_point.iter_mut().zip(text) {
            *copy = if byte == b',' { b'.' } else { byte };
        }
        fast_float2::parse(with_point).ok()
    }

    /// Reads a number that must be finite; `what` is its role, such as "a coordinate".
    #[inline]
    pub fn finite(self, text: &[u8], what: &str) -> Result<f64> {
        match self.parse(text) {
            Some(number) if number.is_finite() => Ok(number),
            Some(_) => bail!(
                InvalidValue,
                "{} is not finite, as {what} must be",
                quoted(text)
            ),
            None => bail!(InvalidValue, "{}", complaint(text, what)),
        }
    }
}

/// Why `text` could not be read as `what`.
pub fn complaint(text: &[u8], what: &str) -> String {
    let has_both_marks = text.contains(&b',') && text.contains(&b'.');
    let advice = if could_be_below_a_thousand(text) {
        "the numbers above could have thousands separators; write them without"
    } else if could_be_thousands(text, b',') || could_be_thousands(text, b'.') || has_both_marks {
        "write numbers with one decimal mark and no thousands separator"
    } else {
        "write a number there"
    };
    let text = if text.is_empty() {
        "an empty field".to_owned()
    } else {
        quoted(text)
    };
    format!("{text} is not {what}; {advice}")
}

/// A number with either decimal mark.
pub fn is_number(text: &[u8]) -> bool {
    Decimal::parse_any(text).is_some()
}

/// Whether a field is one of the many spellings of a missing value.
#[inline(always)]
pub fn is_missing(field: &[u8]) -> bool {
    let words: [&[u8]; 7] = [b"na", b"n/a", b"#n/a", b"<na>", b"nan", b"none", b"null"];
    field.is_empty()
        || (field.len() <= 4 && words.iter().any(|word| field.eq_ignore_ascii_case(word)))
}

/// Whether `text` is a whole number of three digits.
pub fn could_be_below_a_thousand(text: &[u8]) -> bool {
    matches!(
        text.strip_prefix(b"-").unwrap_or(text),
        [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']
    )
}

/// Whether `text` is like `1,234`.
pub fn could_be_thousands(text: &[u8], mark: u8) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    match digits {
        [head @ .., separator, _, _, _] if *separator == mark => {
            matches!(head, [b'1'..=b'9'] | [b'1'..=b'9', _] | [b'1'..=b'9', _, _])
                && digits.iter().filter(|byte| !byte.is_ascii_digit()).count() == 1
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal::{Comma, Point};

    #[test]
    fn the_other_mark_is_read_unless_it_could_separate_thousands() {
        assert_eq!(Point.parse(b"3,5"), Some(3.5));
        assert_eq!(Point.parse(b"0,125"), Some(0.125));
        assert_eq!(Point.parse(b"1,250"), None);
        assert_eq!(Comma.parse(b"1,250"), Some(1.25));
        assert_eq!(Comma.parse(b"1.250"), None);
        assert_eq!(Comma.parse(b"1.250,5"), None);
        assert_eq!(Point.parse("−2.5".as_bytes()), Some(-2.5));
    }
}
