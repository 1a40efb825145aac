//! Parsers for the values of options.

use crate::error::{OrFail, Result, bail, ensure, error};
use crate::report::Parameter;
use crate::support::amount::parse_amount;
use crate::support::text::shift_point;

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
        .or_fail(|| error!(InvalidOption, "it must be a whole number from 1"))
}

pub fn yes_or_no(text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => bail!(InvalidOption, "write yes or no"),
    }
}

/// A rate other than 0.
pub fn share(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(
        0.0 < number && number <= 1.0,
        InvalidOption,
        "it must be above 0 and at most 1, like 0.08 or 8%"
    );
    Ok(number)
}

/// A rate other than 0 and 1.
pub fn probability(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(
        0.0 < number && number < 1.0,
        InvalidOption,
        "it must lie between 0 and 1"
    );
    Ok(number)
}

/// A confidence level, for which 0.95, 95 and 95% are the same.
pub fn level(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    let level = if number > 1.0 {
        shift_point(number, -2)
    } else {
        number
    };
    ensure!(
        (0.5..1.0).contains(&level),
        InvalidOption,
        "a confidence level is at least 50% and below 100%"
    );
    Ok(level)
}

pub fn finite(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(number.is_finite(), InvalidOption, "it must be finite");
    Ok(number)
}

pub fn positive(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number > 0.0, InvalidOption, "it must be above 0");
    Ok(number)
}

pub fn weight(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number >= 0.0, InvalidOption, "it cannot be negative");
    Ok(number)
}

/// A size such as 512M, 2GB or 1.5GiB, all in powers of 1024.
pub fn bytes(text: &str) -> Result<usize> {
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text.trim());
    let bytes = bytes
        .ok()
        .or_fail(|| error!(InvalidOption, "write a size like 512M or 2G"))?;
    ensure!(
        bytes >= 1024,
        InvalidOption,
        "that is too little; write a size with its unit, like 512M or 2G"
    );
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

pub fn resamples(text: &str) -> Result<u32> {
    let count = text
        .parse()
        .ok()
        .filter(|count| (2..=1_000_000).contains(count));
    count.or_fail(|| error!(InvalidOption, "it must be a whole number from 2 to 1000000"))
}

pub fn digits(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|&count| count <= 15);
    count.or_fail(|| error!(InvalidOption, "write a whole number from 0 to 15"))
}

pub fn cohort_size(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|&count| count >= 2);
    count.or_fail(|| {
        error!(
            InvalidOption,
            "a deviation needs a whole number of scores, and at least 2"
        )
    })
}

pub fn zero_or_one(text: &str) -> Result<u32> {
    text.parse()
        .ok()
        .filter(|&number| number <= 1)
        .or_fail(|| error!(InvalidOption, "write 0 or 1"))
}

pub fn threads(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|count| (1..=1024).contains(count));
    count.or_fail(|| error!(InvalidOption, "it must be a whole number from 1 to 1024"))
}
