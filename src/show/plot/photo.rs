//! The pixels of a photograph.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::metadata::Orientation;
use image::{ImageReader, RgbImage};

use crate::input::photos;

/// Decodes a photograph and applies its EXIF orientation. The image crate refuses one that needs
/// more than 512 MiB.
pub fn pixels(path: &Path) -> Result<RgbImage> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let mut image = ImageReader::new(BufReader::new(file))
        .with_guessed_format()?
        .decode()
        .with_context(|| {
            format!(
                "cannot read {} as a JPEG, PNG, PPM, BMP or GIF image",
                path.display()
            )
        })?;
    if let Some(orientation) = photos::orientation(path).and_then(Orientation::from_exif) {
        image.apply_orientation(orientation);
    }
    Ok(image.into_rgb8())
}
