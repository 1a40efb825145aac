//! Parsers for the values of options.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::report::Parameter;
use crate::scores::measure::trial::Class;
use crate::show::plot::Format;
use crate::text::{extension, parse_amount, shift_point};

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
    text.parse().ok().filter(|&count| count > 0).context("it must be a whole number from 1")
}

pub fn yes_or_no(text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => anyhow::bail!("write yes or no"),
    }
}

pub fn class(text: &str) -> Result<Class> {
    let class =
        [Class::Genuine, Class::Impostor].into_iter().find(|class| text.eq_ignore_ascii_case(class.name()));
    class.context("write genuine or impostor")
}

/// A rate other than 0.
pub fn share(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(0.0 < number && number <= 1.0, "it must be above 0 and at most 1, like 0.08 or 8%");
    Ok(number)
}

/// A rate other than 0 and 1.
pub fn probability(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(0.0 < number && number < 1.0, "it must lie between 0 and 1");
    Ok(number)
}

/// 0.95, 95 and 95% are the same.
pub fn level(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    let level = if number > 1.0 { shift_point(number, -2) } else { number };
    ensure!((0.5..1.0).contains(&level), "a confidence level is at least 50% and below 100%");
    Ok(level)
}

pub fn finite(text: &str) -> Result<f64> {
    let number = parse_amount(text)?;
    ensure!(number.is_finite(), "it must be finite");
    Ok(number)
}

pub fn positive(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number > 0.0, "it must be above 0");
    Ok(number)
}

pub fn weight(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number >= 0.0, "it cannot be negative");
    Ok(number)
}

pub fn font_size(text: &str) -> Result<f64> {
    let size = parse_amount(text)?;
    ensure!((1.0..=72.0).contains(&size), "a font size is from 1 to 72 points");
    Ok(size)
}

/// Such as 512M, 2GB or 1.5GiB, all in powers of 1024.
pub fn bytes(text: &str) -> Result<usize> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let power =
        ["", "k", "m", "g", "t"].iter().position(|known| *known == unit.strip_suffix('i').unwrap_or(unit));
    let bytes = power
        .zip(number.trim().parse::<f64>().ok())
        .map(|(power, number)| number * 1024_f64.powi(power as i32));
    let bytes = bytes.context("write a size like 512M or 2G")?;
    ensure!(bytes >= 1024.0, "that is too little; write a size with its unit, like 512M or 2G");
    Ok(bytes as usize)
}

pub fn plot(text: &str) -> Result<PathBuf> {
    Format::of(text.as_ref()).map(|_| text.into())
}

/// A file of pictures, or a directory for them. Another format's extension is a mistake, and no directory's name.
pub fn pictures(text: &str) -> Result<PathBuf> {
    const FORMATS: [&str; 16] = [
        "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "avif", "ppm", "pgm", "eps", "ps", "html", "txt",
        "csv", "json",
    ];
    let path = PathBuf::from(text);
    let is_directory = path.is_dir() || text.ends_with('/');
    ensure!(
        is_directory || !FORMATS.contains(&&*extension(&path)),
        "pictures go into a .pdf, .svg or .png file, or into a directory"
    );
    Ok(path)
}

/// A choice as it is typed.
pub fn name(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
