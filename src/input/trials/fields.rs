//! The numbers in the fields of a trial: its score and its count.

use crate::error::{Result, bail, error};
use crate::input::Row;
use crate::input::text::number::{Decimal, complaint};
use crate::support::text::quoted;
#[inline(always)]
pub fn score_in(row: &Row, column: usize, decimal: Decimal) -> Result<f64> {
    match row.number(column) {
        Some(score) => Ok(score),
        None => score(row.field(column), decimal),
    }
}

#[inline(always)]
pub fn score(text: &[u8], decimal: Decimal) -> Result<f64> {
    if let Some(score) = decimal.parse(text) {
        Ok(score)
    } else {
        failure(text)
    }
}

/// An empty score, or R's word for one, is a failure to acquire.
#[cold]
fn failure(text: &[u8]) -> Result<f64> {
    if matches!(text, b"" | b"NA") {
        Ok(f64::NAN)
    } else {
        bail!(
            InvalidValue,
            "{}, or nan for a failure to acquire",
            complaint(text, "a score")
        )
    }
}

#[inline]
pub fn count(text: &[u8]) -> Result<u64> {
    let whole = text.strip_suffix(b".0").unwrap_or(text);
    let count = str::from_utf8(whole)
        .ok()
        .and_then(|digits| digits.parse().ok());
    count.ok_or_else(|| {
        error!(
            InvalidValue,
            "{} is not a count; write a whole number below 2^63",
            quoted(text)
        )
    })
}
