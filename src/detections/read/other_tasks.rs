//! Naming the files of general object detection, which are not read.

use std::path::Path;

use crate::error::{Result, bail};
use crate::input::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::text::number::Decimal;
use crate::support::text::lossy;

/// Fails if `file` is COCO's, VOC's or YOLO's. `has_siblings` says that it is one of a directory.
pub fn refuse(files: &Files, file: &Path, has_siblings: bool) -> Result<()> {
    // A pipe cannot be looked at twice, and what cannot be opened is reported when it is read.
    let Some(source) = file
        .is_file()
        .then(|| ByteSource::open(files, file).ok())
        .flatten()
    else {
        return Ok(());
    };
    let head = lossy(&source.head);
    let text = head.trim_start_matches('\u{feff}').trim_start();
    let has_any = |keys: &[&str]| keys.iter().any(|key| text.contains(key));
    let is_yolo_row = |row: &str| {
        let fields: Vec<_> = row.split_whitespace().collect();
        let is_fraction = |field: &&str| {
            field.contains('.')
                && Decimal::Point
                    .parse(field.as_bytes())
                    .is_some_and(|number| number.abs() <= 1.0)
        };
        (5..=6).contains(&fields.len())
            && fields[0].parse::<u8>().is_ok()
            && fields[1..].iter().all(is_fraction)
    };
    let format = if text.starts_with('<') && has_any(&["<annotation"]) {
        "PASCAL VOC's XML"
    } else if (text.starts_with('[') && has_any(&["\"bbox\"", "\"image_id\""]))
        || (text.starts_with('{')
            && has_any(&[
                "\"images\"",
                "\"annotations\"",
                "\"categories\"",
                "\"info\"",
                "\"licenses\"",
            ])
            && !text.contains("}\n{"))
    {
        "COCO's JSON"
    } else if has_siblings
        && text.lines().next().is_some_and(is_yolo_row)
        && !source.name.to_lowercase().contains("fold")
    {
        "YOLO's labels"
    } else {
        return Ok(());
    };
    bail!(
        UnsupportedFormat,
        "{} is in the form of {format}, for general object detection, which is not evaluated \
         here; for that use pycocotools, or for faces write rows of `image left top right bottom \
         [score]`",
        source.name
    )
}
