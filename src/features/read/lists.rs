//! Lists that give each vector's name, weight or template.

use crate::error::{OrFail, Result, bail, ensure, error};
use crate::features::measure::pooling::Member;
use crate::features::read::listed::VectorIndex;
use crate::input::attributes::{find_rows, values_for};
use crate::input::data::Data;
use crate::input::schema::{ColumnRole, Headings, NAMES, Schema};
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::{Column, Content, Profile};
use crate::input::text::number::is_missing;
use crate::input::vectors::labels::without_fraction;
use crate::input::vectors::matrix::{Quantity, RowNames};
use crate::input::{Files, Table, attributes};
use crate::report::Reading;
use crate::support::text::{lossy, quoted};
use crate::trials::attributes::Attributes;
use crate::trials::ids::could_be_same;
use crate::trials::text_column::TextColumn;

const NAME: ColumnRole = ColumnRole {
    headings: Headings(&[
        "filename filepath *file *path",
        "*image image* img* file* utt* imagename imgname",
        "*name",
    ]),
    ..ColumnRole::NAME
};
const NAME_LIST: Schema<1> = Schema {
    roles: [NAME],
    layouts: &["name", "name ..."],
};
const WEIGHTS: Schema<2> = Schema {
    roles: [
        ColumnRole {
            suits: Column::holds_numbers,
            ..ColumnRole::new(
                "weight",
                &["weight", "weight* weights", "*score faceness quality"],
            )
        },
        NAME,
    ],
    layouts: &["weight", "name weight", "name ... weight"],
};
const TEMPLATES: Schema<3> = Schema {
    roles: [
        ColumnRole::new("template", &["template", "template* templateid"]),
        ColumnRole::new(
            "medium",
            &["medium media", "medium* media* mediaid", "sighting*"],
        ),
        NAME,
    ],
    layouts: &[
        "name template",
        "template name",
        "name template medium",
        "template medium name",
    ],
};

struct List {
    table: Table,
    profile: Profile,
}

impl List {
    /// Opens a list, and gives the column of each role.
    fn open<const N: usize>(
        files: &Files,
        data: &Data,
        schema: &Schema<N>,
    ) -> Result<(Self, [Option<usize>; N])> {
        let table = Table::open(files, data)?;
        let profile = table.profile(HeaderRule::knowing(&|heading| {
            NAMES.has(heading) || schema.knows(heading)
        }));
        ensure!(
            !profile.rows.is_empty(),
            EmptyInput,
            "{} has no rows",
            profile.file
        );
        let columns = schema.resolve(&profile, [None; N], &[])?;
        Ok((Self { table, profile }, columns))
    }

    /// Reads `columns`. Rows are matched by the column `names` if the vectors have names too.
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

pub fn read_names(files: &Files, data: &Data, vectors: RowNames) -> Result<Vec<String>> {
    let (list, [column]) = List::open(files, data, &NAME_LIST)?;
    let column = column
        .or(list.profile.filled_columns().first().copied())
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
    /// Each vector's weight; NaN if it has no row.
    values: Vec<f64>,
    /// The image that each row names, if rows are matched by position.
    images: TextColumn,
}

pub fn read_weights(files: &Files, data: &Data, vectors: RowNames) -> Result<VectorWeights> {
    const WEIGHT: Quantity = Quantity {
        name: "a weight",
        may_be_absent: false,
    };
    let (list, [column, names]) = List::open(files, data, &WEIGHTS)?;
    let decimal = list.profile.decimal;
    let column = column.or_fail(|| {
        error!(
            MissingColumn,
            "{} has no column of weights", list.profile.file
        )
    })?;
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

/// Whether the first field is not a vector's name but the second is, as in Kaldi's `spk2utt`.
fn lists_members(profile: &Profile, vectors: RowNames) -> bool {
    let is_vector = |column: usize| {
        vectors
            .names
            .iter()
            .any(|name| name == profile.rows[0].field(column))
    };
    !profile.has_names() && !profile.is_typed && !is_vector(0) && is_vector(1)
}

/// Reads `spk2utt` rows into the form of `utt2spk`.
fn read_members(table: Table) -> Result<Attributes> {
    let mut members = Attributes::new(&table.name, 1);
    table.files.record(Reading::new(
        &table.name,
        "templates, each with its members",
    ));
    table
        .kept_in_memory("holding a table of attributes", 0, 64)
        .for_each(|row| {
            ensure!(
                row.filled_width() > 1,
                MalformedRow,
                "the template {} has no members",
                quoted(row.field(0))
            );
            (1..row.filled_width())
                .for_each(|column| members.push(row.line, Some(row.field(column)), [row.field(0)]));
            Ok(())
        })?;
    Ok(members)
}

/// The name and the members of each template. Each medium of a template has the same weight in it.
pub fn read_templates(
    files: &Files,
    data: &Data,
    vectors: RowNames,
    weights: Option<&VectorWeights>,
) -> Result<(Vec<String>, Vec<Vec<Member>>)> {
    let (list, [template, medium, image]) = List::open(files, data, &TEMPLATES)?;
    if lists_members(&list.profile, vectors) {
        return templates_of(
            files,
            &read_members(list.table)?,
            vectors,
            weights,
            false,
            false,
        );
    }
    // Named vectors are never matched by position if a spare column might hold their names.
    let may_name_vectors = image.is_none()
        && !vectors.names.is_empty()
        && list.profile.filled_columns().len() > template.iter().chain(&medium).count();
    let Some(template) = template.filter(|_| !may_name_vectors) else {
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
    templates_of(
        files,
        &list.read(vectors, image, &columns, &layout)?,
        vectors,
        weights,
        medium.is_some(),
        checked_image.is_some(),
    )
}

/// The columns of `table` are the template, then the medium if it `has_media`, and last the image
/// if that is to be checked against the weights.
fn templates_of(
    files: &Files,
    table: &Attributes,
    vectors: RowNames,
    weights: Option<&VectorWeights>,
    has_media: bool,
    checks_image: bool,
) -> Result<(Vec<String>, Vec<Vec<Member>>)> {
    let (templates, vector_of) = (&table.columns[0], vectors_named_in(files, table, vectors)?);

    // Each row's medium is numbered within its template. Without media, each image is its own.
    let (mut numbers, mut sizes, mut medium_of) =
        (foldhash::HashMap::default(), Vec::new(), Vec::new());
    for (row, &vector) in vector_of.iter().enumerate() {
        let check = || {
            ensure!(
                !is_missing(templates.get(row))
                    && (!has_media || !is_missing(table.columns[1].get(row))),
                MalformedRow,
                "the template or the medium is missing; fill it in"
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
                table.columns[table.columns.len() - 1].get(row),
                weights.images.get(vector),
            ];
            ensure!(
                !checks_image || could_be_same(image, weighed),
                UnmatchedId,
                "this row is about {}, but the same row of the weights about {}; vectors with no \
                 names need both lists in their order",
                quoted(image),
                quoted(weighed)
            );
            Ok(())
        };
        check().map_err(|error| table.locate(error, row))?;
        let own_medium = if has_media {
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
