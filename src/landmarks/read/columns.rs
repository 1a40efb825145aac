//! Which columns of a table hold the points of a shape, and in what order.

use crate::error::{Result, bail, ensure, error};
use crate::input::schema::NAMES;
use crate::input::tables::header::{normalise, words};
use crate::input::tables::lists::List;
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::matrix::Selection;
use crate::landmarks::read::axes::{Axes, AxisOrder};

/// What a heading such as `x_12` or `left_eye_y` says.
#[derive(Debug, PartialEq)]
struct Coordinate {
    axis: char,
    /// The heading's other words.
    family: String,
    number: Option<u64>,
    /// OpenFace writes `x` for pixels, and `X` for millimetres.
    is_capital: bool,
}

impl Coordinate {
    fn of(heading: &str) -> Option<Self> {
        let mut words = words(heading);
        let number = words
            .iter()
            .rposition(|word| word.parse::<u64>().is_ok())
            .and_then(|place| words.remove(place).parse().ok());
        let axis = match words
            .iter()
            .rposition(|word| ["x", "y", "z", "xs", "ys", "zs"].contains(&word.as_str()))
        {
            Some(place) => words.remove(place).chars().next(),
            // As in `nosex` or `ptx1`.
            None => words.last_mut()?.pop().filter(|axis| "xyz".contains(*axis)),
        }?;
        let is_capital = heading.contains(axis.to_ascii_uppercase()) && !heading.contains(axis);
        Some(Self {
            axis,
            family: words.join("_"),
            number,
            is_capital,
        })
    }
}

pub fn is_known_heading(heading: &str) -> bool {
    NAMES.has(heading)
        || Coordinate::of(heading)
            .is_some_and(|coordinate| coordinate.family.is_empty() && heading.len() == 1)
}

/// Selects the x and y columns of each point in turn. Also returns the points' names, if they are
/// words, and whether nothing says which numbers are x and which y.
pub fn select(
    profile: &Profile,
    axes: Option<AxisOrder>,
) -> Result<(Selection, Vec<String>, bool)> {
    let (file, columns) = (&profile.file, &profile.columns);
    let (mut points, mut point_names) = named_points(profile)?;
    if points.is_empty() {
        (points, point_names) = listed_points(profile, axes)?;
    }
    if points.is_empty() {
        let first = &columns[0];
        let is_nameless = first.content == Content::Fractions && !NAMES.has(&first.heading);
        let mut numbers: Vec<_> = (usize::from(!is_nameless)..profile.width()).collect();
        let is_flat = !has_confidences(profile, &numbers);
        if !is_flat {
            numbers = numbers
                .chunks(3)
                .flat_map(|triple| &triple[..2])
                .copied()
                .collect();
        }
        ensure!(
            numbers.len() % 2 == 0,
            ShapeMismatch,
            "{file} has {} numbers {}, but x, y, x, y, … is an even number; a header such as \
             name,x0,y0,x1,y1 says which columns are points",
            numbers.len(),
            (if is_nameless {
                "in a row"
            } else {
                "after each name"
            })
        );
        return Ok((
            Selection {
                attributes: Vec::new(),
                name: (!is_nameless).then_some(0),
                label: None,
                numbers,
            },
            Vec::new(),
            is_flat,
        ));
    }
    let mut others = profile.columns_where(|column| {
        column.content != Content::Empty
            && Coordinate::of(&column.heading).is_none_or(|_| column.content == Content::Text)
    });
    others.retain(|&other| {
        columns[other].content != Content::Fractions || NAMES.has(&columns[other].heading)
    });
    let distinct_text = others
        .iter()
        .find(|&&other| columns[other].content == Content::Text && !columns[other].has_repeats());
    let name = if others.first() == Some(&0) && !profile.is_index(0) {
        Some(&0)
    } else {
        distinct_text.or(others.first().filter(|&&first| first == 0))
    };
    Ok((
        Selection {
            attributes: Vec::new(),
            name: name.copied(),
            label: None,
            numbers: points.concat(),
        },
        point_names,
        false,
    ))
}

/// The x and y columns and the names of the points, from one list column of all points or from a
/// list column for each.
fn listed_points(
    profile: &Profile,
    order: Option<AxisOrder>,
) -> Result<(Vec<[usize; 2]>, Vec<String>)> {
    let has_part =
        |list: &List, parts: &[&str]| parts.iter().any(|part| normalise(list.name).contains(part));
    let mut lists = profile.lists();
    if lists.is_empty() {
        return Ok(Default::default());
    }
    lists.retain(|list| !has_part(list, &["box", "rect", "emb", "feat", "pose", "size"]));
    let names_points = |list: &List| has_part(list, &["point", "landmark", "pts", "kps", "lmk"]);
    if lists.iter().any(names_points) {
        lists.retain(names_points);
    }
    if lists.len() > 1 && lists.iter().all(|list| matches!(list.shape[..], [2 | 3])) {
        let point = |list: &List| {
            let name = list.name.rsplit('.').next().unwrap_or(list.name);
            (
                [list.columns.start, list.columns.start + 1],
                words(name).join("_"),
            )
        };
        return Ok(lists.iter().map(point).unzip());
    }
    let [list] = &lists[..] else {
        bail!(
            error!(
                UnsupportedFormat,
                "it is not clear which list holds the points; give only that one the heading \
                 `points`"
            )
            .at(&profile.file)
        );
    };
    let columns: Vec<_> = list.columns.clone().collect();
    let axes = if list.shape.len() == 1 && has_confidences(profile, &columns) {
        Axes::of(
            &profile.file,
            &[columns.len() / 3, 3],
            Some(AxisOrder::PointsFirst),
        )?
    } else {
        Axes::of(&profile.file, &list.shape, order)?
    };
    Ok((
        axes.places()
            .map(|places| places.map(|place| columns[place]))
            .collect(),
        Vec::new(),
    ))
}

/// Whether each x and y is followed by a confidence or by COCO's visibility, which run from 0 to 2.
fn has_confidences(profile: &Profile, numbers: &[usize]) -> bool {
    let is_small = |column: usize| {
        profile.columns[column].distinct().all(|value| {
            profile
                .decimal
                .parse(value.as_bytes())
                .is_none_or(|value| (0.0..=2.0).contains(&value))
        })
    };
    let is_triple = |triple: &[usize]| match *triple {
        [x, y, third] => is_small(third) && !is_small(x) && !is_small(y),
        _ => false,
    };
    numbers.len() >= 9 && numbers.chunks(3).all(is_triple)
}

/// The columns of x and y of each point that the header names.
fn named_points(profile: &Profile) -> Result<(Vec<[usize; 2]>, Vec<String>)> {
    let headed = profile
        .columns
        .iter()
        .zip(0..)
        .filter(|(column, _)| column.content != Content::Text);
    let mut all: Vec<(Coordinate, usize)> = headed
        .filter_map(|(column, index)| Some((Coordinate::of(&column.heading)?, index)))
        .collect();
    // Drops headings that merely end in x or y, such as `index`: they have no partner.
    let partnered: foldhash::HashSet<_> = all
        .iter()
        .map(|(coordinate, _)| (coordinate.family.clone(), coordinate.axis))
        .collect();
    all.retain(|(coordinate, _)| {
        coordinate.axis != 'z'
            && ['x', 'y']
                .iter()
                .all(|&axis| partnered.contains(&(coordinate.family.clone(), axis)))
    });
    // An x and a y beside a width are the corner of a box.
    let has_width = |family: &str| {
        profile.columns.iter().any(|column| {
            ["w", "width"]
                .iter()
                .any(|end| column.name == format!("{}{end}", normalise(family)))
        })
    };
    all.retain(|(coordinate, _)| coordinate.number.is_some() || !has_width(&coordinate.family));
    // The largest group of similar headings is the shape. The others are a box, a gaze or the like.
    let is_mostly_numbered = 3 * all
        .iter()
        .filter(|(coordinate, _)| coordinate.number.is_some())
        .count()
        > 2 * all.len();
    let group = |coordinate: &Coordinate| {
        let is_plain = coordinate.family.is_empty();
        (
            is_plain,
            !coordinate.is_capital,
            is_plain || coordinate.number.is_some() || !is_mostly_numbered,
        )
    };
    let groups: Vec<_> = all
        .iter()
        .map(|(coordinate, _)| group(coordinate))
        .collect();
    let distinct: foldhash::HashSet<_> = groups.iter().copied().collect();
    let largest = distinct.into_iter().max_by_key(|wanted| {
        (
            groups.iter().filter(|other| *other == wanted).count(),
            *wanted,
        )
    });
    all.retain(|(coordinate, _)| Some(group(coordinate)) == largest);
    let families: Vec<_> = all
        .iter()
        .map(|(coordinate, _)| coordinate.family.clone())
        .collect();
    all.sort_by_cached_key(|(coordinate, _)| {
        (
            families
                .iter()
                .position(|family| *family == coordinate.family),
            coordinate.number,
        )
    });
    let (xs, ys): (Vec<_>, Vec<_>) = all
        .iter()
        .partition(|(coordinate, _)| coordinate.axis == 'x');
    let are_paired = xs.len() == ys.len()
        && xs
            .iter()
            .zip(&ys)
            .all(|((x, _), (y, _))| (&x.family, x.number) == (&y.family, y.number));
    ensure!(
        are_paired,
        error!(
            MissingColumn,
            "the header does not name an x and a y for each point"
        )
        .at(&profile.file)
    );
    let has_words = xs
        .windows(2)
        .any(|pair| pair[0].0.family != pair[1].0.family);
    let names = if has_words {
        xs.iter()
            .map(|(x, _)| format!("{} {:?}", x.family, x.number))
            .collect()
    } else {
        Vec::new()
    };
    Ok((
        xs.iter()
            .zip(&ys)
            .map(|((_, x), (_, y))| [*x, *y])
            .collect(),
        names,
    ))
}

#[cfg(test)]
mod tests {
    use crate::input::tables::profile::tests::profile;

    #[test]
    fn a_header_picks_and_orders_the_points() {
        let cases: [(&str, &[usize]); 8] = [
            ("name,x_10,x_2,y_10,y_2", &[2, 4, 1, 3]),
            ("name,x0,y0,z0,index,x1,y1,z1", &[1, 2, 5, 6]),
            ("name,gaze_0_x,gaze_0_y,x_0,y_0,X_0,Y_0", &[3, 4]),
            (
                "name,x1,y1,x2,y2,a_x,a_y,b_x,b_y,c_x,c_y",
                &[5, 6, 7, 8, 9, 10],
            ),
            ("name,x,y,w,h,x0,y0,x1,y1", &[5, 6, 7, 8]),
            ("name,xs_0,xs_1,ys_0,ys_1", &[1, 3, 2, 4]),
            ("name,x,y,x.1,y.1", &[1, 2, 3, 4]),
            ("name,nose_y,nose_x,chin_x,chin_y", &[2, 1, 3, 4]),
        ];
        for (header, columns) in cases {
            let row = ",1.5".repeat(header.matches(',').count());
            let (selection, ..) =
                super::select(&profile(&format!("{header}\nf{row}\n")), None).unwrap();
            assert_eq!(
                (selection.name, &selection.numbers[..]),
                (Some(0), columns),
                "{header}"
            );
        }
    }
}
