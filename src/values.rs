//! Parsers for the values of options.

use crate::amount::parse_amount;
use crate::error::{OrFail, Result, UsageError, bail, ensure};
use crate::report::Parameter;
use crate::text::shift_point;

pub fn rate(text: &str) -> Result<f64> {
    Parameter::Rate.parse(text)
}

pub fn rank(text: &str) -> Result<f64> {
    Parameter::Rank.parse(text)
}

pub fn count(text: &str) -> Result<f64> {
    Parameter::Count.parse(text)
}

pub fn how_many(text: &str) -> Result<usize> {
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .or_fail(|| UsageError::NotFromOne)
}

pub fn yes_or_no(text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => bail!(UsageError::NotYesOrNo),
    }
}

/// A rate other than 0.
pub fn share(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(0.0 < number && number <= 1.0, UsageError::NotAShare);
    Ok(number)
}

/// A rate other than 0 and 1.
pub fn probability(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(0.0 < number && number < 1.0, UsageError::NotAProbability);
    Ok(number)
}

/// 0.95, 95 and 95% are the same.
pub fn level(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    let level = if number > 1.0 {
        shift_point(number, -2)
    } else {
        number
    };
    ensure!((0.5..1.0).contains(&level), UsageError::NotALevel);
    Ok(level)
}

pub fn finite(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(number.is_finite(), UsageError::NotFinite);
    Ok(number)
}

pub fn positive(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number > 0.0, UsageError::NotPositive);
    Ok(number)
}

pub fn weight(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number >= 0.0, UsageError::Negative);
    Ok(number)
}

/// Such as 512M, 2GB or 1.5GiB, all in powers of 1024.
pub fn bytes(text: &str) -> Result<usize> {
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text.trim());
    let bytes = bytes.ok().or_fail(|| UsageError::NotASize)?;
    ensure!(bytes >= 1024, UsageError::SizeTooSmall);
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

pub fn resamples(text: &str) -> Result<u32> {
    let count = text
        .parse()
        .ok()
        .filter(|count| (2..=1_000_000).contains(count));
    count.or_fail(|| UsageError::ResamplesOutOfRange)
}

pub fn digits(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|&count| count <= 15);
    count.or_fail(|| UsageError::NotDigits)
}

pub fn cohort_size(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|&count| count >= 2);
    count.or_fail(|| UsageError::BadCohortSize)
}
