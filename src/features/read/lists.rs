//! Lists that say something of each vector: its name, its weight or its template.

use std::path::Path;

use crate::error::{Result, bail, ensure};
use crate::features::measure::pooling::Member;
use crate::features::read::listed::VectorIndex;
use crate::input::attributes::{find_rows, values_for};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::labels::without_fraction;
use crate::input::vectors::matrix::{Quantity, RowNames, heads_names};
use crate::input::{Files, Table, attributes};
use crate::support::text::{lossy, quoted};
use crate::trials::attributes::Attributes;
use crate::trials::ids::could_be_same;
use crate::trials::text_column::TextColumn;

struct List {
    table: Table,
    profile: Profile,
}

impl List {
    fn open(files: &Files, path: &Path) -> Result<Self> {
        let table = Table::open(files, path)?;
        let is_heading = |heading: &str| {
            heads_names(heading)
                || ["template", "media", "medium", "weight", "score"]
                    .contains(&&*normalise(heading))
        };
        let profile = table.profile(HeaderRule::knowing(&is_heading));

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

    /// Reads some `columns`. The rows go by the column `names` if the vectors have names too.
    fn read(
        self,
        vectors: RowNames,
        names: Option<usize>,
        columns: &[usize],
        layout: &str,
    ) -> Result<Attributes> {
        let names = names.filter(|_| !vectors.names.is_empty());
        let order = names.map_or("in order".to_owned(), |column| {
            format!("by the names in {}", self.profile.mention(column))
        });
        attributes::read(
            self.table,
            &self.profile,
            names,
            columns,
            format!("{layout}, {order}"),
        )
    }
}

const NAME_HEADINGS: [&str; 5] = ["name", "file", "path", "image", "utt"];

/// From the column that is headed as names, or else the first.
pub fn read_names(files: &Files, path: &Path, vectors: RowNames) -> Result<Vec<String>> {
    let list = List::open(files, path)?;
    let column = list
        .headed(&NAME_HEADINGS)
        .or(list.filled().first().copied())
        .unwrap_or(0);
    let layout = format!("names in {}", list.profile.mention(column));
    let names = values_for(
        files,
        &list.read(vectors, None, &[column], &layout)?,
        vectors,
    )?;
    Ok(names.into_iter().map(without_fraction).collect())
}

pub struct VectorWeights {
    /// A vector that has no row has NaN.
    values: Vec<f64>,
    /// The image that each row names, where the rows go in order.
    images: TextColumn,
}

/// From the column that is headed `weight`, or else the last.
pub fn read_weights(files: &Files, path: &Path, vectors: RowNames) -> Result<VectorWeights> {
    const WEIGHT: Quantity = Quantity {
        name: "a weight",
        may_be_absent: false,
    };
    let list = List::open(files, path)?;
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
    let image = names.filter(|column| vectors.names.is_empty() && is_text(column));
    let layout = format!("weights in {}", list.profile.mention(column));
    let mut table = list.read(
        vectors,
        names,
        &Vec::from_iter(std::iter::once(column).chain(image)),
        &layout,
    )?;
    let weights = table.convert(0, |text| {
        let weight = WEIGHT.parse(text, decimal)?;
        ensure!(
            weight >= 0.0,
            InvalidValue,
            "the weight {weight} would reverse its vector; give weights of 0 or more"
        );
        Ok(weight)
    })?;
    let values = find_rows(files, &table, vectors)?
        .into_iter()
        .map(|row| row.map_or(f64::NAN, |row| weights[row]))
        .collect();
    Ok(VectorWeights {
        values,
        images: table.columns.drain(1..).next().unwrap_or_default(),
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

/// The name and the members of each template. Each medium of a template has the same weight in it.
pub fn read_templates(
    files: &Files,
    path: &Path,
    vectors: RowNames,
    weights: Option<&VectorWeights>,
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

    let checked_image =
        image.filter(|_| weights.is_some_and(|weights| !weights.images.is_absent()));
    let columns: Vec<_> = [Some(template), medium, checked_image]
        .into_iter()
        .flatten()
        .collect();
    let table = list.read(vectors, image, &columns, &layout)?;
    ensure!(table.len() > 0, EmptyInput, "{} has no rows", table.source);
    let (templates, vector_of) = (&table.columns[0], vectors_named_in(files, &table, vectors)?);

    // Each row's medium is numbered within its template. Without media, each image is its own.
    let (mut numbers, mut sizes, mut medium_of) =
        (foldhash::HashMap::default(), Vec::new(), Vec::new());
    for (row, &vector) in vector_of.iter().enumerate() {
        let check = || {
            ensure!(
                !templates.get(row).is_empty()
                    && (medium.is_none() || !table.columns[1].get(row).is_empty()),
                MalformedRow,
                "the template or the medium is empty; fill it in"
            );
            let Some(weights) = weights else {
                return Ok(());
            };
            ensure!(
                !weights.values[vector].is_nan(),
                UnmatchedId,
                "{} has no weight; add a row for it",
                quoted(vectors.name(vector))
            );
            let [image, weighed] = [
                table.columns[columns.len() - 1].get(row),
                weights.images.get(vector),
            ];
            ensure!(
                checked_image.is_none() || could_be_same(image, weighed),
                UnmatchedId,
                "this row is about {}, but the same row of the weights about {}; vectors with no \
                 names need both lists in their order",
                quoted(image),
                quoted(weighed)
            );
            Ok(())
        };
        check().map_err(|error| table.locate(error, row))?;
        let own_medium = if medium.is_some() {
            table.columns[1].codes[row]
        } else {
            row as u32
        };
        let number = *numbers
            .entry((templates.codes[row], own_medium))
            .or_insert(sizes.len());
        sizes.resize(sizes.len().max(number + 1), 0.0);
        sizes[number] += 1.0;
        medium_of.push(number);
    }
    let mut members = vec![Vec::new(); templates.names.len()];
    for (row, &vector) in vector_of.iter().enumerate() {
        let weight = weights.map_or(1.0, |weights| weights.values[vector]);
        members[templates.codes[row] as usize].push((vector, weight / sizes[medium_of[row]]));
    }
    Ok((
        templates
            .names
            .iter()
            .map(|name| without_fraction(lossy(name)))
            .collect(),
        members,
    ))
}

/// The vector that each row of `table` names, or without names, the vector at the row's position.
fn vectors_named_in(files: &Files, table: &Attributes, vectors: RowNames) -> Result<Vec<usize>> {
    if table.ids.is_absent() {
        return Ok(find_rows(files, table, vectors)?
            .into_iter()
            .flatten()
            .collect());
    }
    let index = VectorIndex::new(vectors, None)?;
    let lookup = index.ids.lookup();
    let rows = (0..table.len())
        .map(|row| {
            index
                .find(&lookup, table.ids.get(row))
                .map(|vector| vector as usize)
                .map_err(|error| table.locate(error, row))
        })
        .collect::<Result<_>>()?;
    files.record_loose_match(lookup.finish()?);
    Ok(rows)
}
