//! The sizes of the images, to which the FDDB protocol clips each region.

use std::path::{Path, PathBuf};

use crate::detections::measure::dataset::{Dataset, Image};
use crate::detections::measure::overlap::Protocol;
use crate::detections::options::Options;
use crate::error::{OrFail, Result, bail, ensure, error};
use crate::input::attributes::find_rows;
use crate::input::data::Data;
use crate::input::host::Export;
use crate::input::photos::{self, PhotoDirectory};
use crate::input::schema::{ColumnRole, Schema};
use crate::input::tables::header::HeaderRule;
use crate::input::text::number::Decimal;
use crate::input::vectors::matrix::{RowNames, check_width};
use crate::input::{Files, Table};
use crate::support::parallel;
use crate::support::text::{counted, first_few, lossy, quoted};
use crate::trials::attributes::Attributes;

/// FDDB's own layout has `originalPics` beside `FDDB-folds`.
pub fn photos_beside(annotations: &Path) -> Option<PathBuf> {
    let real = annotations.canonicalize().ok()?;
    let nearby = real.ancestors().filter(|place| place.is_dir()).take(2);
    nearby
        .map(|place| place.join("originalPics"))
        .find(|photos| photos.is_dir())
}

pub fn read_from_photos(
    files: &Files,
    dataset: &mut Dataset,
    photo_directory: &PhotoDirectory,
) -> Result<()> {
    let wanted = dataset.images.iter_mut().filter(|image| image.is_wanted);
    let read = |image: &mut Image| {
        let photo = photo_directory.find(&image.name)?;
        files.host().check_input(&photo)?;
        image.size = Some(photos::size(&photo)?);
        Ok(())
    };
    parallel::map(wanted, read).into_iter().collect()
}

/// Rows of `name width height`.
pub fn read_from_table(files: &Files, dataset: &mut Dataset, data: &Data) -> Result<()> {
    let mut table = Table::open(files, data)?;
    let name = table.name.clone();
    const SIZES: Schema<3> = Schema {
        roles: [
            ColumnRole::new("width", &["width w", "*width *w"]),
            ColumnRole::new("height", &["height h", "*height *h"]),
            ColumnRole::NAME,
        ],
        layouts: &[
            "name width height",
            "name height width",
            "name ... width height",
        ],
    };
    let profile = table.profile(HeaderRule::knowing(&|heading| {
        SIZES.roles[0].headings.has(heading)
    }));
    let [Some(width), Some(height), Some(image)] = SIZES.resolve(&profile, [None; 3], &[])? else {
        bail!(
            MissingColumn,
            "{name} must have rows of `name width height`, or a header with those words"
        );
    };
    table.follow(&profile); // A name with spaces takes up the surplus fields of its row.
    let ends_in_sides = !profile.has_names() || (image, profile.width()) == (0, 3);
    files.record(profile.reading(
        if height < width {
            "sizes (name, height, width)"
        } else {
            "sizes (name, width, height)"
        },
        &[],
    ));
    let mut sizes = Attributes::new(&name, 2);
    table
        .kept_in_memory("--image-sizes", 64, 0)
        .for_each(|row| {
            let length = row.filled_width();
            ensure!(
                length >= 3,
                MalformedRow,
                "{} is not `name width height`",
                quoted(row.raw())
            );
            let (last_of_name, sides) = match (ends_in_sides, width < height) {
                (true, true) => (length - 3, [length - 2, length - 1]),
                (true, false) => (length - 3, [length - 1, length - 2]),
                (false, _) => {
                    check_width(row, &profile)?;
                    (image, [width, height])
                }
            };
            sizes.push(
                row.line,
                Some(dataset.id_of(&lossy(
                    row.fields_between(image.min(last_of_name), last_of_name),
                ))),
                sides.map(|column| row.field(column)),
            );
            Ok(())
        })?;
    let side = |text: &[u8]| {
        let side = Decimal::Point
            .parse(text)
            .filter(|side| (1.0..=1e6).contains(side) && side.fract() == 0.0);
        side.map(|side| side as u32).or_fail(|| {
            error!(
                InvalidValue,
                "{} is not a side of an image; write a whole number of pixels, up to 1000000",
                quoted(text)
            )
        })
    };
    let (widths, heights) = (sizes.convert(0, side)?, sizes.convert(1, side)?);
    let names: Vec<_> = dataset.ids.iter().map(lossy).collect();
    let images = RowNames {
        has_shuffled_index: false,
        source: &dataset.source,
        noun: "image",
        count: names.len(),
        names: &names,
        lines: &[],
    };
    let rows = if sizes.len() == 0 {
        Vec::new()
    } else {
        find_rows(files, &sizes, images)?
    };
    for (image, row) in dataset.images.iter_mut().zip(rows) {
        image.size = row.map(|row| [widths[row], heights[row]]);
    }
    let lacking: Vec<_> = dataset
        .wanted()
        .filter(|(_, image)| image.size.is_none())
        .map(|(_, image)| &image.name)
        .collect();
    let examples = first_few(lacking.iter().map(quoted), lacking.len());
    ensure!(
        lacking.is_empty(),
        UnmatchedId,
        "{name} lacks the size of {} ({examples}); make it again with -i DIR --write-image-sizes \
         FILE",
        counted(lacking.len(), "image")
    );
    Ok(())
}

/// Gives the images their sizes, if the protocol or an export needs them.
pub fn find(
    options: &Options,
    files: &Files,
    dataset: &mut Dataset,
    photo_directory: Option<&PhotoDirectory>,
    protocol: Protocol,
) -> Result<()> {
    if !files.host().wants(Export::ImageSizes) && (options.no_clip || protocol != Protocol::Fddb) {
        return Ok(());
    }
    match (&options.image_sizes, photo_directory) {
        (Some(table), _) => read_from_table(files, dataset, table)?,
        (None, Some(photo_directory)) => read_from_photos(files, dataset, photo_directory)?,
        (None, None) => {
            bail!(
                MissingOption,
                "the FDDB protocol clips regions to their image, so it needs the images' sizes; \
                 choose one of\n  -i DIR              the photographs (originalPics)\n  \
                 --image-sizes FILE  rows of `name width height`, as --write-image-sizes makes\n  \
                 --no-clip           no clipping, which makes the rates up to 2 points low"
            )
        }
    }
    Ok(())
}
