//! Reading annotations and detections: FDDB's blocks of a name, a count and regions, or a list of
//! boxes.

use std::path::{Path, PathBuf};

use crate::detections::measure::region::{Region, Shape, Traits};
use crate::detections::read::box_list;
use crate::detections::read::entry::{ImageRegions, RegionOptions, ShapeKind};
use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::input::data::Data;
use crate::input::text::number::{Decimal, is_number};
use crate::input::{self, Files, Row, Table};
use crate::report::Reading;
use crate::support::text::{counted, lossy, quoted};
use crate::trials::columns::filter::Filter;

pub struct RegionFile {
    /// The file's name as a fold.
    pub fold: String,
    pub name: String,
    /// Whether the file is a list of boxes, which does not mention images that have none.
    pub is_box_list: bool,
    /// Whether it has WIDER FACE's annotations, and the names of their settings, if it has any.
    pub is_wider: bool,
    pub settings: &'static [&'static str],
    pub entries: Vec<ImageRegions>,
    /// The conditions that concern this file.
    pub filter: Filter,
}

/// The file at `path`, or each fold in it.
pub fn folds_in(path: &Path, are_annotations: bool) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = input::files_in(path)?;
    let name_has = |file: &PathBuf, part: &str| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().contains(part))
    };
    // FDDB keeps lists of images beside its annotations, and the evaluator leaves its curves beside
    // the detections.
    let has_ellipse_lists =
        are_annotations && files.iter().any(|file| name_has(file, "ellipselist"));
    let is_other = |file: &mut PathBuf| {
        (has_ellipse_lists && !name_has(file, "ellipselist"))
            || ["discroc", "controc", "readme"]
                .iter()
                .any(|part| name_has(file, part))
    };
    for file in files.extract_if(.., is_other) {
        log::info!("skipped {}, which is not a fold", file.display());
    }
    ensure!(
        !files.is_empty(),
        NotFound,
        "the directory {} holds no fold files",
        path.display()
    );
    Ok(files)
}

impl RegionFile {
    pub fn of_entries(name: String, entries: Vec<ImageRegions>) -> Self {
        Self {
            fold: name.clone(),
            name,
            is_box_list: false,
            is_wider: false,
            settings: &[],
            entries,
            filter: Filter::default(),
        }
    }

    pub fn read(files: &Files, data: &Data, options: RegionOptions) -> Result<Self> {
        let table = if options.has_scores {
            Table::open_maybe_empty(files, data)
        } else {
            Table::open(files, data)
        }?;
        let stem = data
            .path()
            .and_then(Path::file_stem)
            .unwrap_or_default()
            .to_string_lossy();
        Self::of_table(
            table,
            stem.trim_end_matches("-ellipseList").to_owned(),
            options,
        )
    }

    pub fn of_table(table: Table, fold: String, options: RegionOptions) -> Result<Self> {
        let table = table.kept_in_memory("holding the regions", 256, 0);
        let (name, files) = (table.name.clone(), table.files.clone());
        let sample = table.sample();
        let is_box_list = table.head.is_typed()
            || !sample
                .rows
                .iter()
                .any(|row| row.filled().count() == 1 && is_number(row.field(0).as_bytes()));
        if is_box_list {
            let (entries, filter) = box_list::read(table, options)?;
            return Ok(Self {
                fold,
                is_box_list,
                filter,
                ..Self::of_entries(name, entries)
            });
        }
        let (entries, form) = read_blocks(table, sample.decimal(), options)?;
        let layout = match form {
            Some((WIDER_WIDTH, _)) => "WIDER FACE's annotations",
            Some((_, ShapeKind::Ellipse)) => "ellipses in FDDB's format",
            Some((_, ShapeKind::Rectangle)) => "rectangles in FDDB's format",
            None => "no regions in FDDB's format",
        };
        files.record(Reading::new(&name, layout));
        Ok(Self {
            fold,
            is_wider: matches!(form, Some((WIDER_WIDTH, _))),
            ..Self::of_entries(name, entries)
        })
    }
}

/// The fields of `x y w h blur expression illumination invalid occlusion pose`.
const WIDER_WIDTH: usize = 10;

/// The number of fields and the shape, which the first region determines.
type Form = (usize, ShapeKind);

/// How far the last entry has been read.
#[derive(Clone, Copy)]
enum Stage {
    NoEntry,
    Named,
    Counted { count: u64, line: u64 },
}

struct Blocks {
    has_scores: bool,
    shape: Option<ShapeKind>,
    decimal: Decimal,
    entries: Vec<ImageRegions>,
    stage: Stage,
    form: Option<Form>,
    is_for_wider: bool,
}

pub fn read_blocks(
    table: Table,
    decimal: Decimal,
    options: RegionOptions,
) -> Result<(Vec<ImageRegions>, Option<Form>)> {
    let name = table.name.clone();
    let RegionOptions {
        has_scores,
        shape,
        is_for_wider,
        ..
    } = options;
    let mut blocks = Blocks {
        has_scores,
        shape,
        decimal,
        entries: Vec::new(),
        stage: Stage::NoEntry,
        form: None,
        is_for_wider,
    };
    table.for_each(|row| blocks.add(row))?;
    if let Some(last) = blocks.entries.last() {
        let Stage::Counted { count, line } = blocks.stage else {
            let image = lossy(&last.image);
            bail!(
                error!(
                    MalformedRow,
                    "no count follows {}; is the file cut short?",
                    quoted(&image)
                )
                .at_line(&name, last.line)
            );
        };
        let found = counted(last.regions.len(), "region");
        ensure!(
            count == last.regions.len() as u64,
            error!(
                DamagedFile,
                "the count is {count}, but the file ends after {found}; is it cut short?"
            )
            .at_line(&name, line)
        );
    }
    Ok((blocks.entries, blocks.form))
}

impl Blocks {
    fn add(&mut self, row: &Row) -> Result<()> {
        let width = row.filled_width();
        let is_region =
            || width > 1 && 2 * row.fields().filter(|field| is_number(field)).count() > width;
        let (image, held) = self
            .entries
            .last()
            .map_or(("", 0), |entry| (&*entry.image, entry.regions.len() as u64));
        match self.stage {
            Stage::NoEntry => {
                ensure!(
                    !is_region(),
                    MalformedRow,
                    "{} stands where the name of an image should",
                    quoted(row.raw())
                );
                self.start_entry(row);
            }
            Stage::Named => {
                let count = self
                    .decimal
                    .parse(row.field(0))
                    .filter(|count| width == 1 && *count >= 0.0 && count.fract() == 0.0);
                let count = count.or_fail(|| {
                    error!(
                        InvalidValue,
                        "{} is not the number of regions in {}, which must follow the name; start \
                         a comment with #",
                        quoted(row.raw()),
                        quoted(image)
                    )
                })?;
                self.stage = Stage::Counted {
                    count: count as u64,
                    line: row.line,
                };
                let entry = self.entries.last_mut().expect("a count follows a name");
                entry.regions.reserve((count as usize).min(1 << 12));
            }
            Stage::Counted { count, line } if held < count => {
                let region = self.region(row, width);
                let image = self.entries.last_mut().expect("a count follows a name");
                ensure!(
                    region.is_ok() || is_region(),
                    MalformedRow,
                    "the count on line {line} gives {} {}, but {} comes after only {held}; \
                     correct the count",
                    quoted(&image.image),
                    counted(count, "region"),
                    quoted(row.raw())
                );
                image.regions.push(region?);
            }
            // WIDER FACE follows a count of 0 with a row of zeros.
            Stage::Counted { count: 0, .. }
                if width == WIDER_WIDTH && row.fields().take(width).all(|field| field == b"0") => {}
            Stage::Counted { count, line } => {
                ensure!(
                    !is_region(),
                    MalformedRow,
                    "the count on line {line} gives {} {}, but more follow; correct the count",
                    quoted(image),
                    counted(count, "region")
                );
                self.start_entry(row);
            }
        }
        Ok(())
    }

    fn start_entry(&mut self, row: &Row) {
        self.entries.push(ImageRegions {
            image: row.as_name(),
            line: row.line,
            regions: Vec::new(),
        });
        self.stage = Stage::Named;
    }

    fn region(&mut self, row: &Row, width: usize) -> Result<Region> {
        let mut numbers = [0.0; WIDER_WIDTH];
        for (number, field) in numbers.iter_mut().zip(row.fields().take(width)) {
            *number = self.decimal.finite(field, "a number of a region")?;
        }
        let (usual_width, kind) = match self.form {
            Some(form) => form,
            None => *self.form.insert((width, self.kind_of(width, numbers[4])?)),
        };
        ensure!(
            width == usual_width,
            MalformedRow,
            "{} has {}, but the regions above have {usual_width}",
            quoted(row.raw()),
            counted(width, "field")
        );
        let [a, b, c, d, e, f, _, invalid, occlusion, pose] = numbers;
        if width == WIDER_WIDTH {
            return Ok(Region {
                shape: Shape::any_rectangle([a, b, a + c, b + d])?,
                score: 0.0,
                is_ignored: invalid != 0.0 || c <= 0.0 || d <= 0.0,
                traits: Traits {
                    left_out_of: 0,
                    labels: Some([e, occlusion, pose].map(|label| label as u8)),
                },
            });
        }
        let (shape, score) = match kind {
            ShapeKind::Rectangle if self.is_for_wider => {
                (Shape::any_rectangle([a, b, a + c, b + d])?, e)
            }
            ShapeKind::Rectangle => (
                Shape::rectangle([a, b, a + c, b + d])
                    .at(|| "a row is `left top width height score`")?,
                e,
            ),
            ShapeKind::Ellipse => (Shape::ellipse([a, b, c, d, e])?, f),
        };
        Ok(Region {
            shape,
            score: score + 0.0,
            is_ignored: false,
            traits: Default::default(),
        })
    }

    fn kind_of(&self, width: usize, fifth: f64) -> Result<ShapeKind> {
        Ok(match (self.has_scores, self.shape, width) {
            (true, None | Some(ShapeKind::Rectangle), 5) | (false, _, 4 | WIDER_WIDTH) => {
                ShapeKind::Rectangle
            }
            // FDDB ends each face with a 1.
            (false, _, 5) if fifth == 1.0 => ShapeKind::Rectangle,
            (true, None | Some(ShapeKind::Ellipse), 6) | (false, _, 5 | 6) => ShapeKind::Ellipse,
            (true, Some(_), 5 | 6) => bail!(
                MalformedRow,
                "the row has {width} fields, which is the other shape than --shape (-f) names; \
                 leave that out"
            ),
            _ => bail!(
                MalformedRow,
                "the row has {}; write `left top width height score`, or `radius radius angle x y \
                 score`",
                counted(width, "field")
            ),
        })
    }
}
