//! Recognising the file formats of general object detection, in order to refuse them by name.

use std::path::PathBuf;

use crate::error::{Result, bail, ensure};
use crate::input::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::text::number::{Decimal, is_number};
use crate::support::text::lossy;

/// Fails if `paths` are COCO's, VOC's or YOLO's files, or hold the boxes of one image each.
pub fn refuse(files: &Files, paths: &[PathBuf], has_scores: bool) -> Result<()> {
    // A pipe cannot be read twice, and a file that cannot be opened is reported when it is read.
    let sources = paths
        .iter()
        .take(3)
        .filter(|path| path.is_file())
        .filter_map(|path| ByteSource::open(files, path).ok());
    let heads: Vec<_> = sources
        .map(|source| {
            (
                source.name,
                lossy(&source.head)
                    .trim_start_matches('\u{feff}')
                    .trim_start()
                    .to_owned(),
            )
        })
        .collect();
    heads
        .iter()
        .try_for_each(|(name, text)| refuse_format(name, text, paths.len() > 1))?;
    let rows: Vec<Vec<_>> = heads
        .iter()
        .filter_map(|(_, text)| {
            Some(
                text.lines()
                    .next()?
                    .split([' ', '\t', ','])
                    .filter(|field| !field.is_empty())
                    .collect(),
            )
        })
        .collect();
    let numbers = |row: &[&str]| {
        row.iter()
            .filter(|field| is_number(field.as_bytes()))
            .count()
    };
    // In such files the rows name no image, or start with a class in place of its name.
    let lacks_images = |row: &Vec<&str>| {
        numbers(row) >= 4
            && (row.len() == 4 + usize::from(has_scores)
                || (row[0] == rows[0][0]
                    && row[0] == rows[1][0]
                    && !is_number(row[0].as_bytes())
                    && numbers(&row[1..]) == row.len() - 1))
    };
    ensure!(
        rows.len() < 2 || !rows.iter().all(lacks_images),
        UnsupportedFormat,
        "{} and the files beside it seem to hold the boxes of one image each, which is not read; \
         write one file with rows of `image left top right bottom [score]`",
        heads[0].0
    );
    Ok(())
}

/// Fails if the file, which starts with `text`, is in COCO's, VOC's or YOLO's format.
/// `has_siblings` says that it is one of several in a directory.
fn refuse_format(name: &str, text: &str, has_siblings: bool) -> Result<()> {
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
        && !name.to_lowercase().contains("fold")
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
        name
    )
}
