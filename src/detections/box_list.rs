//! Reading a list with a box in each row.

use anyhow::{Context, Result, ensure};

use super::read::{Content, Entry};
use super::region::{Region, Shape};
use crate::input::header::{Top, plain, refuse_total};
use crate::input::names::Names;
use crate::input::number::is_number;
use crate::input::{Sample, Separator, Table, filled_width, quoted};
use crate::report::counted;

/// For each column in its usual place, how a header's name for it may end.
const ENDINGS: [&[&str]; 6] = [
    &["image", "name", "file", "path", "img", "imageid"],
    &["left", "xmin", "x1"],
    &["top", "ymin", "y1"],
    &["right", "xmax", "x2"],
    &["bottom", "ymax", "y2"],
    &["score", "confidence", "conf", "probability", "prob"],
];

fn usual_place(name: &str) -> Option<usize> {
    ENDINGS.iter().position(|endings| endings.iter().any(|ending| name.ends_with(ending)))
}

/// Where the first `needed` columns are: as the header names them all, or else in order, unless it says otherwise.
fn columns(names: &[String], needed: usize) -> Option<Vec<usize>> {
    let has_x0 = names.iter().any(|name| name == "x0");
    let place = |name: &String| {
        ["x0", "y0", "x1", "y1"]
            .iter()
            .position(|corner| has_x0 && name == corner)
            .map(|corner| corner + 1)
            .or(usual_place(name))
    };
    let places: Vec<_> = names.iter().map(place).collect();
    let only_column = |place: usize| {
        let mut named = (0..places.len()).filter(|&column| places[column] == Some(place));
        named.next().filter(|_| named.next().is_none())
    };
    let is_a_size = |name: &String| name == "w" || name.ends_with("width");
    let agrees = places.iter().enumerate().all(|(column, place)| place.is_none_or(|place| place == column))
        && !names.iter().any(is_a_size);
    (0..needed).map(only_column).collect::<Option<_>>().or_else(|| agrees.then(|| (0..needed).collect()))
}

pub fn read(mut table: Table, sample: Sample, content: Content) -> Result<Vec<Entry>> {
    let needed = if content == Content::Faces { 5 } else { 6 };
    let form = ["`image left top right bottom`", "`image left top right bottom score`"][needed - 5];
    let is_known = |name: &str| usual_place(&plain(name)).is_some();
    let top =
        Top::of(sample, |row| !row.has_number() && row.filled().count() >= 5 && row.filled().any(is_known));
    let (decimal, names) = (top.body.decimal(), top.names());
    let columns = columns(&names, needed)
        .with_context(|| format!("{}: the header does not name the columns {form} once each; boxes are given by their corners, not their size", table.name))?;
    let width = filled_width(&names).max(needed);
    top.skip_in(&mut table);
    let has_spaces = table.separator == Separator::Spaces && columns[0] == 0;

    let (mut images, mut entries) = (Names::<1>::default(), Vec::new());
    table.for_each(|row| {
        let surplus = row.filled_width().saturating_sub(width);
        let fits = row.width() >= width && (surplus == 0 || (has_spaces && !is_number(row.field(surplus))));
        ensure!(
            fits,
            "{} has {}, not {width}; a list of boxes has rows {form}",
            quoted(row.raw()),
            counted(row.filled_width(), "field")
        );
        let mut numbers = [0.0; 5];
        for (number, &column) in numbers.iter_mut().zip(&columns[1..]) {
            *number = decimal.finite(row.field(column + surplus), "a corner or a score")?;
        }
        let [left, top, right, bottom, score] = numbers;
        let shape =
            Shape::rectangle([left, top, right, bottom]).with_context(|| format!("a row is {form}"))?;
        let image = row.fields_between(columns[0], columns[0] + surplus);
        ensure!(!image.is_empty(), "{} names no image", quoted(row.raw()));
        let number = images.number([image]) as usize;
        if number == entries.len() {
            refuse_total(image)?;
            entries.push(Entry {
                image: String::from_utf8_lossy(image).into_owned(),
                line: row.line,
                regions: Vec::new(),
            });
        }
        entries[number].regions.push(Region { shape, score: score + 0.0 });
        Ok(())
    })?;
    Ok(entries)
}
