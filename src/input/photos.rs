//! Photographs: where they are, and their sizes.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{OrFail, Result, bail, ensure, error};
use crate::support::text::{lossy, quoted};
use crate::trials::ids::stem;

const EXTENSIONS: [&str; 10] = [
    "jpg", "png", "jpeg", "ppm", "pgm", "bmp", "gif", "tif", "tiff", "webp",
];

/// `name` without the `extension` that the user has said photographs have, which may be any.
pub fn without_given_extension<'a>(name: &'a str, extension: Option<&str>) -> &'a str {
    match name.rsplit_once('.').zip(extension) {
        Some(((stem, ending), given))
            if ending.eq_ignore_ascii_case(given.trim_start_matches('.')) =>
        {
            stem
        }
        _ => name,
    }
}

/// A directory of photographs.
pub struct PhotoDirectory {
    directory: PathBuf,
    extension: Option<String>,
}

impl PhotoDirectory {
    pub fn open(directory: &Path, extension: Option<&str>) -> Result<Self> {
        ensure!(
            directory.is_dir(),
            Io,
            "{} is not a directory of images",
            directory.display()
        );
        Ok(Self {
            directory: directory.to_owned(),
            extension: extension.map(|ending| ending.trim_start_matches('.').to_owned()),
        })
    }

    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let relative = name.replace('\\', "/");
        let is_inside = Path::new(&relative)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(
            is_inside,
            InvalidValue,
            "the image {} is outside {}; name images by their path within it",
            quoted(name),
            self.directory.display()
        );
        let stem = lossy(stem(
            without_given_extension(&relative, self.extension.as_deref()).as_bytes(),
        ));
        let endings = self
            .extension
            .iter()
            .map(String::as_str)
            .chain(EXTENSIONS)
            .flat_map(|ending| [ending.to_owned(), ending.to_uppercase()]);
        let candidates = (stem != relative)
            .then(|| relative.clone())
            .into_iter()
            .chain(endings.map(|ending| format!("{stem}.{ending}")));
        match candidates
            .map(|candidate| self.directory.join(candidate))
            .find(|path| path.is_file())
        {
            Some(path) if path.starts_with(&self.directory) => Ok(path),
            _ => bail!(
                NotFound,
                "{} has no image {}; check --images, and the images' extension",
                self.directory.display(),
                quoted(name)
            ),
        }
    }
}

/// The EXIF orientation, which says how to show a photograph taken with the camera turned.
pub fn orientation(path: &Path) -> Option<u8> {
    read_header(path)?.1
}

/// The size as stored, and the orientation.
fn read_header(path: &Path) -> Option<(imagesize::ImageSize, Option<u8>)> {
    let (mut file, mut start) = (File::open(path).ok()?, Vec::with_capacity(2 << 10));
    file.by_ref().take(2 << 10).read_to_end(&mut start).ok()?;
    // A JPEG has its EXIF data before its size, and other formats have theirs near their start.
    if start.starts_with(b"\xff\xd8")
        && let Ok(size) = imagesize::blob_size(&start)
    {
        return Some((size, orientation_in(start)));
    }
    file.take(128 << 10).read_to_end(&mut start).ok()?;
    let size = imagesize::size(path).ok()?;
    Some((size, orientation_in(start)))
}

fn orientation_in(start: Vec<u8>) -> Option<u8> {
    let exif = exif::Reader::new()
        .read_from_container(&mut Cursor::new(start))
        .ok()?;
    let code = exif
        .get_field(exif::Tag::Orientation, exif::In::PRIMARY)?
        .value
        .get_uint(0)?;
    code.try_into().ok()
}

/// Width and height as the photograph is shown, from the header alone.
pub fn size(path: &Path) -> Result<[u32; 2]> {
    let header = read_header(path);
    let size = header
        .and_then(|(size, _)| Some([size.width.try_into().ok()?, size.height.try_into().ok()?]));
    let [width, height] = size
        .filter(|size| size.iter().all(|side| (1..=1_000_000).contains(side)))
        .or_fail(|| {
            error!(
                DamagedFile,
                "cannot read the size of {}; is it a whole image?",
                path.display()
            )
        })?;
    match header.and_then(|(_, orientation)| orientation) {
        // These are the quarter turns, with and without a mirror.
        Some(5..=8) => Ok([height, width]),
        _ => Ok([width, height]),
    }
}
