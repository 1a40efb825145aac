//! Reading shapes: a directory of `.pts` files, a table with a row per face, or an array.

use std::path::Path;

use walkdir::WalkDir;

use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::input::bytes::parts;
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::Profile;
use crate::input::text::number::Decimal;
use crate::input::vectors::matrix::Matrix;
use crate::input::{self, Array, Data, Files, Opened, Row, Table};
use crate::landmarks::measure::markup::Markup;
use crate::landmarks::measure::shapes::{Face, Point, Shapes};
use crate::landmarks::read::axes::{Axes, AxisOrder, has_faces_last};
use crate::landmarks::read::coordinates::{COORDINATE, whole_or_absent};
use crate::landmarks::read::order::FileOrder;
use crate::landmarks::read::{columns, wflw};
use crate::report::Reading;
use crate::support::parallel;
use crate::support::text::{counted, extension, lossy, quoted};
use crate::trials::ids;

#[derive(Clone, Copy)]
pub struct ShapeOptions<'a> {
    /// The files of these faces are not opened, since they may be broken.
    pub excluded: &'a [String],
    pub has_header: Option<bool>,
    pub file_order: FileOrder,
    pub axes: Option<AxisOrder>,
    pub markup: Option<Markup>,
}

/// The name of a face: the file's name without its extension, or without both in `a.jpg.pts`.
pub fn stem(name: &str) -> String {
    lossy(ids::stem(&ids::stem(name.as_bytes())))
}

impl Shapes {
    pub fn read(files: &Files, data: &Data, options: ShapeOptions) -> Result<Self> {
        let source = data.name();
        if let Data::File(path) = data
            && ((path.is_dir() && parts::find(path)?.is_empty()) || extension(path) == "pts")
        {
            let mut faces = read_pts_files(files, path, options.excluded)?;
            options.file_order.sort(&mut faces);
            files.record(Reading::new(&source, counted(faces.len(), ".pts file")));
            let is_directory = path.is_dir();
            return Ok(Self {
                source,
                is_nameless: !is_directory,
                is_flat: false,
                has_shuffled_index: false,
                is_directory,
                point_names: Vec::new(),
                faces,
                groups: Vec::new(),
            });
        }
        let (matrix, axes, point_names) = match data.open(files)? {
            Opened::Array(array) => of_array(files, array, options)?,
            opened => {
                let table = opened.into_table(files, &|_| false)?;
                let profile = table.profile(HeaderRule {
                    given: options.has_header,
                    ..HeaderRule::knowing(&columns::is_known_heading)
                });
                if wflw::is_list(&profile) {
                    return wflw::read(table, &profile);
                }
                of_table(table, &profile, options)?
            }
        };
        let face = |row: usize| {
            let values = matrix.row(row);
            let points = axes
                .places()
                .map(|places| places.map(|place| values[place]));
            Face::of_row(stem(&matrix.name(row)), matrix.place(row), points)
        };
        let faces = (0..matrix.rows()).map(face).collect();
        Ok(Self {
            source,
            is_nameless: matrix.names.is_empty(),
            is_flat: axes.is_flat,
            has_shuffled_index: matrix.has_shuffled_index,
            is_directory: false,
            point_names,
            faces,
            groups: Vec::new(),
        })
    }

    pub fn transformed(mut self, scale: f64, offset: f64) -> Result<Self> {
        for Face { place, points, .. } in &mut self.faces {
            for value in points.as_flattened_mut() {
                *value = COORDINATE
                    .check(scale * *value + offset)
                    .at(|| format!("{place}, after scaling"))?;
            }
        }
        Ok(self)
    }
}

/// The coordinates, how they lie in each row, and the names of the points.
type Coordinates = (Matrix, Axes, Vec<String>);

fn of_array(files: &Files, mut array: Array, options: ShapeOptions) -> Result<Coordinates> {
    let mut given = options.axes;
    if has_faces_last(&array, given, options.markup)? {
        (array, given) = (
            array.with_last_side_first(files.memory())?,
            Some(AxisOrder::PointsFirst),
        );
    }
    let matrix = Matrix::of_array(files, &array, COORDINATE)?;
    let axes = Axes::of(&array.name, &matrix.shape[1..], given)?;
    let mut reading = Reading::new(
        &array.name,
        format!("shapes of {}, in order", counted(axes.points, "point")),
    );
    reading
        .left_out
        .extend(axes.has_third().then(|| "the third coordinate".to_owned()));
    files.record(reading);
    Ok((matrix, axes, Vec::new()))
}

fn of_table(table: Table, profile: &Profile, options: ShapeOptions) -> Result<Coordinates> {
    let (selection, point_names, is_flat) = columns::select(profile, options.axes)?;
    let paired = selection.name.map_or("in order".to_owned(), |name| {
        format!("named in {}", profile.mention(name))
    });
    let points = selection.numbers.len() / 2;
    let axes = if is_flat {
        Axes::of_row(points, options.axes)
    } else {
        Axes::in_pairs(points)
    };
    let layout = format!("shapes of {}, {paired}", counted(axes.points, "point"));
    table
        .files
        .record(profile.reading(layout, &selection.unused(profile)));
    Ok((
        Matrix::of_table(table, profile, &selection, COORDINATE)?,
        axes,
        point_names,
    ))
}

fn read_pts_files(opener: &Files, root: &Path, excluded: &[String]) -> Result<Vec<Face>> {
    let walk = WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !input::is_hidden(entry.path()));
    let mut files = Vec::new();
    for entry in walk {
        let path = entry
            .or_fail(|| error!(Io, "cannot search {}", root.display()))?
            .into_path();
        if extension(&path) == "pts" {
            let relative = if path == root {
                path.file_name().map(Path::new)
            } else {
                path.strip_prefix(root).ok()
            };
            files.push((stem(&relative.unwrap_or(&path).to_string_lossy()), path));
        }
    }
    ensure!(
        !files.is_empty(),
        NotFound,
        "{} holds no .pts file",
        root.display()
    );
    files.sort_unstable();
    let read = |(name, path): (String, std::path::PathBuf)| {
        let points = if excluded.contains(&name) {
            Vec::new()
        } else {
            read_pts(opener, &path)?
        };
        Ok(Face {
            name,
            place: path.display().to_string(),
            points,
            ..Face::default()
        })
    };
    parallel::try_map(files, read)
}

#[derive(Default)]
struct Pts {
    declared: Option<usize>,
    is_opened: bool,
    is_closed: bool,
    points: Vec<Point>,
}

fn read_pts(files: &Files, path: &Path) -> Result<Vec<Point>> {
    let mut pts = Pts::default();
    Table::open(files, &path.into())?
        .kept_in_memory("the shapes", 0, 16)
        .for_each(|row| pts.add(row))?;
    let (name, found) = (path.display(), counted(pts.points.len(), "point"));
    ensure!(
        pts.is_closed == pts.is_opened,
        DamagedFile,
        "{name} ends after {found} with no closing brace; is it cut short?"
    );
    ensure!(
        !pts.points.is_empty(),
        EmptyInput,
        "{name} holds no points; remove the file if no face was found"
    );
    match pts.declared {
        Some(declared) if declared != pts.points.len() => {
            bail!(
                DamagedFile,
                "{name} has {found}, but its n_points is {declared}"
            )
        }
        _ => Ok(pts.points),
    }
}

impl Pts {
    fn add(&mut self, row: &Row) -> Result<()> {
        ensure!(
            !self.is_closed,
            MalformedRow,
            "{} follows the closing brace; a .pts file holds one shape",
            quoted(row.raw())
        );
        let is_in_header = !self.is_opened && self.points.is_empty();
        match row.field(0) {
            b"{" if is_in_header && row.filled_width() == 1 => self.is_opened = true,
            b"}" if self.is_opened && row.filled_width() == 1 => self.is_closed = true,
            _ if is_in_header && row.raw().contains(&b':') => {
                let line = row.as_name().to_lowercase();
                if let Some(("n_points", count)) =
                    line.split_once(':').map(|(key, value)| (key.trim(), value))
                {
                    let count = count.trim_matches([' ', '\t', ',', ';']);
                    self.declared = Some(count.parse().ok().or_fail(|| {
                        error!(InvalidValue, "{} is not a number of points", quoted(count))
                    })?);
                }
            }
            x => {
                ensure!(
                    row.filled_width() == 2,
                    MalformedRow,
                    "{} is not a point; write `x y`",
                    quoted(row.raw())
                );
                let coordinate = |field: &[u8]| match Decimal::Point.parse(field) {
                    Some(value) => COORDINATE.check(value),
                    None => Decimal::Point.finite(field, COORDINATE.name),
                };
                self.points.push(whole_or_absent(&[
                    coordinate(x)?,
                    coordinate(row.field(1))?,
                ]));
            }
        }
        Ok(())
    }
}
