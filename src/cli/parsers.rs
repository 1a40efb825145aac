//! Parsers for the options that only the command line has.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::PlotFormat;
use crate::amount::parse_amount;
use crate::text::extension;

pub fn font_size(text: &str) -> Result<f64> {
    let size = parse_amount(text)?;
    ensure!(
        (1.0..=72.0).contains(&size),
        "a font size is from 1 to 72 points"
    );
    Ok(size)
}

pub fn plot(text: &str) -> Result<PathBuf> {
    PlotFormat::of(text.as_ref()).map(|_| text.into())
}

/// A file of pictures, or a directory for them. Another format's extension is a mistake, and no
/// directory's name.
pub fn pictures(text: &str) -> Result<PathBuf> {
    const FORMATS: [&str; 16] = [
        "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "avif", "ppm", "pgm", "eps", "ps",
        "html", "txt", "csv", "json",
    ];
    let path = PathBuf::from(text);
    let is_directory = path.is_dir() || text.ends_with('/');
    ensure!(
        is_directory || !FORMATS.contains(&&*extension(&path)),
        "pictures go into a .pdf, .svg or .png file, or into a directory"
    );
    Ok(path)
}
