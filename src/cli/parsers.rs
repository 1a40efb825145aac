//! Parsers for the options that only the command line has.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::PlotFormat;
use crate::support::text::extension;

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

/// FaceRecLib writes a PDF under whatever name it is given, so a name with no extension is one here too.
pub fn plot_of_facereclib(text: &str) -> Result<PathBuf> {
    if extension(text.as_ref()).is_empty() {
        Ok(text.into())
    } else {
        plot(text)
    }
}
