//! WIDER FACE's annotations as `.mat` files, and its predictions as a text file for each image.

use std::path::Path;

use crate::detections::measure::region::{Region, Shape, Traits};
use crate::detections::read::entry::{ImageRegions, RegionOptions};
use crate::detections::read::region_file::{RegionFile, read_blocks};
use crate::error::{Error, Locate, Result, bail, ensure, error};
use crate::input::arrays::mat::{self, Value};
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::tree::{Leaf, text_files};
use crate::input::{Files, name_of};
use crate::report::Reading;
use crate::support::parallel;
use crate::support::text::counted;

pub const SETTINGS: [&str; 3] = ["easy", "medium", "hard"];
const LABELS: [&str; 3] = ["blur_label_list", "occlusion_label_list", "pose_label_list"];

fn file_of(setting: &str) -> String {
    format!("wider_{setting}_val.mat")
}

pub fn is_ground_truth(directory: &Path) -> bool {
    SETTINGS
        .iter()
        .any(|setting| directory.join(file_of(setting)).exists())
}

/// The variables of one file, each with a cell for every event (WIDER's category of images).
struct Variables {
    file: String,
    values: Vec<(String, Value)>,
}

impl Variables {
    fn read(files: &Files, path: &Path, names: &[&str]) -> Result<Self> {
        let stored = ByteSource::open(files, path)?.into_stored()?;
        let values = mat::read_some(&stored, &|name| names.contains(&name), files.memory())
            .at(|| name_of(path))?;
        Ok(Self {
            file: name_of(path),
            values,
        })
    }

    fn unsound(&self, variable: &str) -> Error {
        error!(
            UnsupportedFormat,
            "`{variable}` in {} is missing, or is not as WIDER FACE has it; copy the file again \
             from the official kit",
            self.file
        )
    }

    fn events(&self, name: &str) -> Result<&[Value]> {
        match self.values.iter().find(|(other, _)| other == name) {
            Some((_, Value::Cells(_, events))) => Ok(events),
            _ => Err(self.unsound(name)),
        }
    }

    /// The value of each image, with the number of its event.
    fn images(&self, name: &str) -> Result<Vec<(usize, &Value)>> {
        let mut all = Vec::new();
        for (event, images) in self.events(name)?.iter().enumerate() {
            match images {
                Value::Cells(_, images) => all.extend(images.iter().map(|image| (event, image))),
                Value::Empty => {}
                _ => return Err(self.unsound(name)),
            }
        }
        Ok(all)
    }

    /// A variable's numbers for each image, in column-major order. `images` is the expected count.
    fn numbers(&self, name: &str, images: usize) -> Result<Vec<Vec<f64>>> {
        let of_image = |(_, value): (usize, &Value)| match value {
            Value::Numbers(array) => array.numbers(|number| number),
            Value::Empty => Ok(Vec::new()),
            _ => Err(self.unsound(name)),
        };
        let all = self
            .images(name)?
            .into_iter()
            .map(of_image)
            .collect::<Result<Vec<_>>>()?;
        if all.len() == images {
            Ok(all)
        } else {
            Err(self.unsound(name))
        }
    }

    fn text<'v>(&self, value: Option<&'v Value>, name: &str) -> Result<&'v str> {
        match value {
            Some(Value::Texts(rows)) if rows.len() == 1 => Ok(&rows[0]),
            _ => Err(self.unsound(name)),
        }
    }
}

pub fn read_ground_truth(files: &Files, directory: &Path) -> Result<RegionFile> {
    let hard = directory.join(file_of(SETTINGS[2]));
    let mut wanted = vec![
        (
            hard.clone(),
            &["event_list", "file_list", "face_bbx_list"][..],
        ),
        (hard, &LABELS),
    ];
    wanted.extend(SETTINGS.map(|setting| (directory.join(file_of(setting)), &["gt_list"][..])));
    let read = parallel::try_map(wanted, |(path, names)| Variables::read(files, &path, names))?;
    let [main, labels, settings @ ..] = &read[..] else {
        unreachable!("each of the wanted has been read");
    };
    let mut entries = read_faces(main)?;
    for (setting, variables) in settings.iter().enumerate() {
        keep_for_setting(&mut entries, setting, variables)?;
    }
    // Some copies of the files come without the labels.
    if labels.values.len() == LABELS.len() {
        add_labels(&mut entries, labels)?;
    }
    files.record(Reading::new(
        &name_of(directory),
        "WIDER FACE's easy, medium and hard faces",
    ));
    Ok(RegionFile {
        is_wider: true,
        settings: &SETTINGS,
        ..RegionFile::of_entries(name_of(directory), entries)
    })
}

/// Reads the faces, each marked as ignored until a setting includes it.
fn read_faces(main: &Variables) -> Result<Vec<ImageRegions>> {
    let (events, names) = (main.events("event_list")?, main.images("file_list")?);
    let mut entries = Vec::new();
    for (line, (&(event, name), boxes)) in (1..).zip(
        names
            .iter()
            .zip(main.numbers("face_bbx_list", names.len())?),
    ) {
        let count = boxes.len() / 4;
        ensure!(boxes.len() == 4 * count, main.unsound("face_bbx_list"));
        let face = |face: usize| {
            let [x, y, width, height] = [0, 1, 2, 3].map(|column| boxes[column * count + face]);
            let shape = Shape::any_rectangle([x, y, x + width, y + height]).at(|| &main.file)?;
            Ok(Region {
                shape,
                score: 0.0,
                is_ignored: true,
                traits: Traits {
                    left_out_of: u8::MAX,
                    labels: None,
                },
            })
        };
        let image = format!(
            "{}/{}",
            main.text(events.get(event), "event_list")?,
            main.text(Some(name), "file_list")?
        );
        entries.push(ImageRegions {
            image,
            line,
            regions: (0..count).map(face).collect::<Result<_>>()?,
        });
    }
    Ok(entries)
}

fn keep_for_setting(
    entries: &mut [ImageRegions],
    setting: usize,
    variables: &Variables,
) -> Result<()> {
    let lists = variables.numbers("gt_list", entries.len())?;
    for (entry, kept) in entries.iter_mut().zip(lists) {
        // MATLAB counts from 1.
        for number in kept {
            let face = entry
                .regions
                .get_mut((number as usize).wrapping_sub(1))
                .ok_or_else(|| variables.unsound("gt_list"))?;
            face.traits.left_out_of &= !(1 << setting);
            face.is_ignored = false;
        }
    }
    Ok(())
}

fn add_labels(entries: &mut [ImageRegions], labels: &Variables) -> Result<()> {
    for (kind, name) in LABELS.into_iter().enumerate() {
        let lists = labels.numbers(name, entries.len())?;
        for (entry, values) in entries.iter_mut().zip(lists) {
            ensure!(values.len() == entry.regions.len(), labels.unsound(name));
            for (face, value) in entry.regions.iter_mut().zip(values) {
                face.traits.labels.get_or_insert_default()[kind] = value as u8;
            }
        }
    }
    Ok(())
}

/// Reads a tree or an archive of predictions. Returns `None` if `root` is one plain file.
pub fn read_predictions(
    files: &Files,
    root: &Path,
    options: RegionOptions,
) -> Result<Option<Vec<RegionFile>>> {
    let Some(mut leaves) = text_files(files, root)? else {
        return Ok(None);
    };
    leaves.retain(|leaf| {
        !leaf
            .path
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
    });
    ensure!(
        !leaves.is_empty(),
        NotFound,
        "{} holds no .txt files of predictions; WIDER FACE has one for each image",
        name_of(root)
    );
    if leaves.len() == 1 {
        let leaf = leaves.remove(0);
        return Ok(Some(vec![RegionFile::of_table(
            leaf.into_table(files)?,
            String::new(),
            options,
        )?]));
    }
    files.record(Reading::new(
        &name_of(root),
        format!("{} of rectangles", counted(leaves.len(), "file")),
    ));
    let read = |leaf: Leaf| {
        let image = leaf
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let table = leaf
            .into_table(files)?
            .kept_in_memory("holding the regions", 128, 0);
        let (name, decimal) = (
            table.name.clone(),
            table.head.sample(table.separator, 4).decimal(),
        );
        let (mut entries, _) = read_blocks(table, decimal, options)?;
        // As in the official kit, a file's own name says which image it is about.
        match &mut entries[..] {
            [] => bail!(
                EmptyInput,
                "{name} is empty; for an image with no detections, write its name and then 0, on \
                 a line each"
            ),
            [only] => only.image = image,
            _ => {}
        }
        Ok(RegionFile::of_entries(name, entries))
    };
    parallel::try_map(leaves, read).map(Some)
}
