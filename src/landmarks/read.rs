//! Reading shapes: a directory of `.pts` files, a table with a row per face, or an array.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::input::matrix::Matrix;
use crate::input::number::Decimal;
use crate::input::photos::split_extension;
use crate::input::{self, Row, Table, quoted};
use crate::output::extension;
use crate::report::counted;

pub type Point = [f64; 2];

pub struct Face {
    pub name: String,
    /// Where a message about it points.
    pub place: String,
    /// Empty where a table's row says that no face was found.
    pub points: Vec<Point>,
}

pub struct Shapes {
    pub source: String,
    /// Whether faces are known only by their position.
    pub is_nameless: bool,
    pub faces: Vec<Face>,
}

/// The name by which a face is paired.
pub fn stem(name: &str) -> String {
    split_extension(&split_extension(name, Some("pts")).0, None).0
}

impl Shapes {
    /// The files of `excluded` faces are not opened, since they may be broken.
    pub fn read(path: &Path, excluded: &[String]) -> Result<Self> {
        let source = input::name_of(path);
        if path.is_dir() || extension(path) == "pts" {
            return Ok(Self { faces: read_pts_files(path, excluded)?, is_nameless: !path.is_dir(), source });
        }
        let matrix = Matrix::read(path, "a coordinate")?;
        match matrix.shape[1..] {
            [_, 2] => {}
            [width] if width % 2 == 0 && (width > 2 || !matrix.names.is_empty()) => {}
            [width] if !matrix.names.is_empty() => {
                bail!("{source} has {width} numbers after each name, but x, y, x, y, … is an even number")
            }
            _ => bail!("{source} has the shape {:?}, but faces × points × 2 is needed", matrix.shape),
        }
        let columns = columns_of_points(&matrix.headings)
            .unwrap_or_else(|| (0..matrix.width() / 2).map(|point| [2 * point, 2 * point + 1]).collect());
        let face = |row: usize| {
            let values = matrix.row(row);
            Face {
                name: stem(&matrix.name(row)),
                place: matrix.place(row),
                points: columns.iter().map(|pair| pair.map(|column| values[column])).collect(),
            }
        };
        let blanks = matrix.blanks.iter().map(|(name, line)| Face {
            name: stem(name),
            place: format!("{source}:{line}"),
            points: Vec::new(),
        });
        let faces = (0..matrix.rows()).map(face).chain(blanks).collect();
        Ok(Self { source, is_nameless: matrix.names.is_empty(), faces })
    }

    pub fn transformed(mut self, scale: f64, offset: f64) -> Self {
        self.faces
            .iter_mut()
            .flat_map(|face| face.points.as_flattened_mut())
            .for_each(|value| *value = scale * *value + offset);
        self
    }
}

/// Where a header tells x from y, it decides their order: OpenFace writes every x first.
fn columns_of_points(headings: &[String]) -> Option<Vec<[usize; 2]>> {
    let [xs, ys] = ['x', 'y'].map(|axis| {
        (0..headings.len())
            .filter(|&column| headings[column].trim_matches(char::is_numeric).ends_with(axis))
            .collect::<Vec<_>>()
    });
    (!xs.is_empty() && 2 * xs.len() == headings.len() && xs.len() == ys.len())
        .then(|| xs.into_iter().zip(ys).map(Into::into).collect())
}

fn read_pts_files(root: &Path, excluded: &[String]) -> Result<Vec<Face>> {
    let walk = WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !input::is_hidden(entry.path()));
    let mut files = Vec::new();
    for entry in walk {
        let path = entry.with_context(|| format!("cannot search {}", root.display()))?.into_path();
        if extension(&path) == "pts" {
            let relative =
                if path == root { path.file_name().map(Path::new) } else { path.strip_prefix(root).ok() };
            files.push((stem(&relative.unwrap_or(&path).to_string_lossy()), path));
        }
    }
    ensure!(!files.is_empty(), "{} holds no .pts file", root.display());
    files.sort_unstable();
    let read = |(name, path): (String, std::path::PathBuf)| {
        let points = if excluded.contains(&name) { Vec::new() } else { read_pts(&path)? };
        Ok(Face { name, place: path.display().to_string(), points })
    };
    files.into_par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

#[derive(Default)]
struct Pts {
    declared: Option<usize>,
    is_opened: bool,
    is_closed: bool,
    points: Vec<Point>,
}

fn read_pts(path: &Path) -> Result<Vec<Point>> {
    let mut pts = Pts::default();
    Table::open(path)?.for_each(|row| pts.add(row))?;
    let (name, found) = (path.display(), counted(pts.points.len(), "point"));
    ensure!(
        pts.is_closed == pts.is_opened,
        "{name} ends after {found} with no closing brace; is it cut short?"
    );
    ensure!(!pts.points.is_empty(), "{name} holds no points; remove the file if no face was found");
    match pts.declared {
        Some(declared) if declared != pts.points.len() => {
            bail!("{name} has {found}, but its n_points is {declared}")
        }
        _ => Ok(pts.points),
    }
}

impl Pts {
    fn add(&mut self, row: &Row) -> Result<()> {
        ensure!(
            !self.is_closed,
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
                    self.declared = Some(
                        count
                            .parse()
                            .ok()
                            .with_context(|| format!("{} is not a number of points", quoted(count)))?,
                    );
                }
            }
            x => {
                ensure!(row.filled_width() == 2, "{} is not a point; write `x y`", quoted(row.raw()));
                self.points.push([
                    Decimal::Point.finite(x, "a coordinate")?,
                    Decimal::Point.finite(row.field(1), "a coordinate")?,
                ]);
            }
        }
        Ok(())
    }
}
