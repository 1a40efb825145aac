//! WFLW's lists: 196 coordinates, perhaps a rectangle and six flags, and last a path.

use crate::error::{Locate, Result, ensure, error};
use crate::input::Table;
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::matrix::{Matrix, Selection};
use crate::landmarks::measure::shapes::{Face, Shapes};
use crate::landmarks::read::coordinates::COORDINATE;
use crate::support::text::quoted;
use crate::trials::ids::could_be_same;

const COORDINATES: usize = 196;
const RECTANGLE: usize = 4;
const FLAGS: [&str; 6] = [
    "pose",
    "expression",
    "illumination",
    "makeup",
    "occlusion",
    "blur",
];

pub fn is_list(profile: &Profile) -> bool {
    let [numbers @ .., last] = &profile.columns[..] else {
        return false;
    };
    [0, RECTANGLE, RECTANGLE + FLAGS.len()]
        .map(|more| COORDINATES + more)
        .contains(&numbers.len())
        && !profile.has_names()
        && last.content == Content::Text
        && numbers.iter().all(|column| column.holds_numbers())
}

/// Reads a WFLW list. Paths repeat, so the faces are identified by their rows.
pub fn read(table: Table, profile: &Profile) -> Result<Shapes> {
    let path = profile.width() - 1;
    let selection = Selection {
        attributes: Vec::new(),
        name: Some(path),
        label: None,
        numbers: (0..COORDINATES)
            .chain((COORDINATES + RECTANGLE)..path)
            .collect(),
    };
    let has_flags = selection.numbers.len() > COORDINATES;
    let layout = if has_flags {
        "WFLW's list, in order, with its subsets"
    } else {
        "WFLW's list, in order"
    };
    table.files.record(profile.reading(layout, &[]));
    let matrix = Matrix::of_table(table, profile, &selection, COORDINATE)?;
    let face = |row: usize| {
        let values = matrix.row(row);
        let (coordinates, flags) = values.split_at(COORDINATES);
        ensure!(
            flags.iter().all(|flag| [0.0, 1.0].contains(flag)),
            error!(InvalidValue, "each of WFLW's six flags must be 0 or 1").at(matrix.place(row))
        );
        Ok(Face {
            photo: Some(matrix.name(row)),
            groups: FLAGS
                .iter()
                .zip(flags)
                .filter(|(_, flag)| **flag == 1.0)
                .map(|(name, _)| name.to_string())
                .collect(),
            ..Face::of_row(
                row.to_string(),
                matrix.place(row),
                coordinates.as_chunks().0.iter().copied(),
            )
        })
    };
    Ok(Shapes {
        faces: (0..matrix.rows()).map(face).collect::<Result<_>>()?,
        source: matrix.source,
        is_nameless: true,
        is_flat: false,
        has_shuffled_index: false,
        is_directory: false,
        point_names: Vec::new(),
        groups: FLAGS.map(str::to_owned).into(),
    })
}

/// Two WFLW lists are paired by row, so their paths must agree.
pub fn check_order(truth: &Shapes, fitted: &Shapes) -> Result<()> {
    for (ours, theirs) in truth.faces.iter().zip(&fitted.faces) {
        if let Some(found) = &theirs.photo {
            check_photo(ours.photo.as_deref(), found).at(|| &theirs.place)?;
        }
    }
    Ok(())
}

/// Fails if the truth names a photograph, and it is not `found`.
pub fn check_photo(expected: Option<&str>, found: &str) -> Result<()> {
    if let Some(expected) = expected {
        ensure!(
            could_be_same(expected.as_bytes(), found.as_bytes()),
            UnmatchedId,
            "this row is about {}, but that of the truth about {}; the rows must be in the same \
             order",
            quoted(found),
            quoted(expected)
        );
    }
    Ok(())
}
