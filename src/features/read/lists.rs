//! Lists that say something of each vector: its name, its weight or its template.

use std::path::Path;

use crate::error::{Result, bail, ensure};
use crate::features::measure::pooling::Member;
use crate::features::read::directory::{Directory, could_be_one};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::labels::without_fraction;
use crate::input::vectors::matrix::{Quantity, RowNames, check_width, heads_names};
use crate::input::{Files, Row, Table, name_of};
use crate::support::names::Names;
use crate::support::text::quoted;

struct List {
    table: Table,
    profile: Profile,
}

impl List {
    fn open(files: &Files, path: &Path) -> Result<Self> {
        let mut table = Table::open(files, path)?.kept_in_memory("holding a list", 64, 0);
        let is_heading = |heading: &str| {
            heads_names(heading)
                || ["template", "media", "medium", "weight", "score"]
                    .contains(&&*normalise(heading))
        };
        let profile = table.profile(HeaderRule::knowing(&is_heading));
        table.follow(&profile);
        Ok(Self { table, profile })
    }

    /// The column whose heading is one of `words`, or else starts with one.
    fn headed(&self, words: &[&str]) -> Option<usize> {
        let names = || self.profile.columns.iter().map(|column| &column.name);
        let exact = words
            .iter()
            .find_map(|word| names().position(|name| name == word));
        exact.or_else(|| names().position(|name| words.iter().any(|word| name.starts_with(word))))
    }

    /// The columns that hold anything but an index.
    fn filled(&self) -> Vec<usize> {
        let mut columns = self
            .profile
            .columns_where(|column| !column.values.is_empty());
        columns.retain(|&column| !self.profile.is_index(column));
        columns
    }

    /// Visits each row with the row of `vectors` that it is about: the one that the column `names`
    /// names, or without that or names of theirs, the next.
    fn for_each(
        self,
        vectors: RowNames,
        names: Option<usize>,
        layout: &str,
        mut visit: impl FnMut(&Row, usize) -> Result<()>,
    ) -> Result<()> {
        let Self { table, profile } = self;
        let names = names.filter(|_| !vectors.names.is_empty());
        let directory = names.map(|_| Directory::new(vectors)).transpose()?;
        let order = names.map_or("in order".to_owned(), |column| {
            format!("by the names in {}", profile.mention(column))
        });
        table
            .files
            .record(profile.reading(format!("{layout}, {order}"), &[]));
        let mut count = 0;
        table.for_each(|row| {
            check_width(row, &profile)?;
            count += 1;
            match directory.as_ref().zip(names) {
                Some((directory, names)) => visit(row, directory.find(row.field(names))? as usize),
                None if count <= vectors.count => visit(row, count - 1),
                None => Ok(()),
            }
        })?;
        ensure!(
            names.is_some() || count == vectors.count,
            ShapeMismatch,
            "{} has {count} rows, which go in order with those of {}, but that has {}",
            profile.file,
            vectors.source,
            vectors.count
        );
        Ok(())
    }
}

const NAME_HEADINGS: [&str; 5] = ["name", "file", "path", "image", "utt"];

/// From the column that is headed as names, or else the first.
pub fn read_names(files: &Files, path: &Path, vectors: RowNames) -> Result<Vec<String>> {
    let (list, mut names) = (List::open(files, path)?, Vec::new());
    let column = list
        .headed(&NAME_HEADINGS)
        .or(list.filled().first().copied())
        .unwrap_or(0);
    let layout = format!("names in {}", list.profile.mention(column));
    list.for_each(vectors, None, &layout, |row, _| {
        names.push(without_fraction(row.text(column)));
        Ok(())
    })?;
    Ok(names)
}

pub struct Weights {
    /// A vector that has no row has NaN.
    values: Vec<f64>,
    /// The image that each row names, where the rows go in order.
    images: Vec<String>,
}

/// From the column that is headed `weight`, or else the last.
pub fn read_weights(files: &Files, path: &Path, vectors: RowNames) -> Result<Weights> {
    const WEIGHT: Quantity = Quantity {
        name: "a weight",
        may_be_absent: false,
    };
    let (list, mut weights) = (List::open(files, path)?, vec![f64::NAN; vectors.count]);
    let (filled, decimal) = (list.filled(), list.profile.decimal);
    let column = list
        .headed(&["weight"])
        .or(filled.last().copied())
        .unwrap_or(0);
    let first_other = filled.iter().copied().find(|&other| other != column);
    let names = list
        .headed(&NAME_HEADINGS)
        .filter(|&names| names != column)
        .or(first_other);
    let is_text = |column: &usize| list.profile.columns[*column].content == Content::Text;
    let (image, mut images) = (
        names.filter(|column| vectors.names.is_empty() && is_text(column)),
        Vec::new(),
    );
    let layout = format!("weights in {}", list.profile.mention(column));
    list.for_each(vectors, names, &layout, |row, vector| {
        let weight = WEIGHT.check(decimal.finite(row.field(column), WEIGHT.name)?)?;
        ensure!(
            weight >= 0.0,
            InvalidValue,
            "the weight {weight} would reverse its vector; give weights of 0 or more"
        );
        ensure!(
            weights[vector].is_nan() || weights[vector] == weight,
            DuplicateId,
            "{} has another weight on an earlier row; keep one",
            quoted(vectors.name(vector))
        );
        weights[vector] = weight;
        images.extend(image.map(|column| row.text(column)));
        Ok(())
    })?;
    Ok(Weights {
        values: weights,
        images,
    })
}

struct TemplateColumns {
    image: Option<usize>,
    template: usize,
    medium: Option<usize>,
}

impl TemplateColumns {
    /// None if it is not clear which columns they are.
    fn of(list: &List, vectors: RowNames) -> Option<Self> {
        let mut others = list.filled();
        let Some(template) = list.headed(&["template"]) else {
            return (2..=3).contains(&others.len()).then(|| Self {
                image: Some(others[0]),
                template: others[1],
                medium: others.get(2).copied(),
            });
        };
        let medium = list.headed(&["medi", "sighting"]);
        others.retain(|&column| column != template && Some(column) != medium);
        let mut image = list.headed(&NAME_HEADINGS);
        // Vectors that have names are never taken in order beside a column that may name them.
        if image.is_none() && !vectors.names.is_empty() {
            if others.len() > 1 {
                return None;
            }
            image = others.first().copied();
        }
        Some(Self {
            image,
            template,
            medium,
        })
    }
}

/// A row of the list, by the numbers of what it names.
#[derive(Clone, Copy, Default)]
struct TemplateRow {
    vector: usize,
    template: u32,
    medium: u32,
}

/// The name and the members of each template. Each medium of a template has the same weight in it.
pub fn read_templates(
    files: &Files,
    path: &Path,
    vectors: RowNames,
    weights: Option<&Weights>,
) -> Result<(Vec<String>, Vec<Vec<Member>>)> {
    let list = List::open(files, path)?;
    let Some(TemplateColumns {
        image,
        template,
        medium,
    }) = TemplateColumns::of(&list, vectors)
    else {
        bail!(
            MissingColumn,
            "{} must have rows of `image template` or `image template medium`, or a header with \
             those words",
            list.profile.file
        );
    };
    let mut layout = format!("templates in {}", list.profile.mention(template));
    layout.extend(medium.map(|column| format!(" with media in {}", list.profile.mention(column))));

    let (mut templates, mut media) = (Names::<1>::default(), Names::<2>::default());
    let (mut rows, mut sizes) = (Vec::<TemplateRow>::new(), Vec::new());
    list.for_each(vectors, image, &layout, |row, vector| {
        let (name, medium) = (row.field(template), medium.map(|column| row.field(column)));
        ensure!(
            !name.is_empty() && medium != Some(&[]),
            MalformedRow,
            "the template or the medium is empty; fill it in"
        );
        ensure!(
            weights.is_none_or(|weights| !weights.values[vector].is_nan()),
            UnmatchedId,
            "{} has no weight; add a row for it",
            quoted(vectors.name(vector))
        );
        if let Some((weighed, image)) = weights
            .and_then(|weights| weights.images.get(vector))
            .zip(image)
        {
            ensure!(
                could_be_one(weighed.as_bytes(), row.field(image)),
                UnmatchedId,
                "this row is about {}, but the same row of the weights about {}; vectors with no \
                 names need both lists in their order",
                quoted(row.text(image)),
                quoted(&weighed)
            );
        }
        let last = rows.last().copied().unwrap_or_default();
        // Without media, each image is its own.
        let number = medium.map_or(sizes.len() as u32, |medium| {
            media.number_like(last.medium, [name, medium])
        });
        sizes.resize(sizes.len().max(number as usize + 1), 0.0);
        sizes[number as usize] += 1.0;
        rows.push(TemplateRow {
            vector,
            template: templates.number_like(last.template, [name]),
            medium: number,
        });
        Ok(())
    })?;
    ensure!(
        !rows.is_empty(),
        EmptyInput,
        "{} has no rows",
        name_of(path)
    );
    let mut members = vec![Vec::new(); templates.len()];
    for row in rows {
        let weight = weights.map_or(1.0, |weights| weights.values[row.vector]);
        members[row.template as usize].push((row.vector, weight / sizes[row.medium as usize]));
    }
    Ok((
        (0..templates.len() as u32)
            .map(|template| without_fraction(templates.text(template)))
            .collect(),
        members,
    ))
}
