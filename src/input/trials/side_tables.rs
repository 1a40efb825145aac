//! Reading the tables that describe the trials' subjects and samples.

use crate::error::{OrFail, Result, ensure, error};
use crate::input::data::Data;
use crate::input::schema::{ColumnRole, NAMES, Schema};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::vectors::matrix::Quantity;
use crate::input::{Files, Table, attributes};
use crate::support::text::quoted;
use crate::trials::attributes::{Attributes, RowIndex};
use crate::trials::columns::side_tables::{NamedColumns, forms_of};
/// The columns of a side table that are wanted.
#[derive(Clone, Copy)]
pub struct WantedColumns<'a> {
    /// The attributes that options name, such as `gap.age`. A table need not have them all.
    pub names: &'a [String],
    /// Whether every other column that has a heading is wanted too.
    pub all: bool,
}

impl WantedColumns<'_> {
    fn headings(&self) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .flat_map(|name| forms_of(name))
            .map(|(_, heading)| heading)
    }

    /// The named columns that a table has, each with what the user calls it.
    pub fn named_in(&self, profile: &Profile) -> Vec<(String, usize)> {
        let found = self.names.iter().filter_map(|name| {
            forms_of(name).find_map(|(_, heading)| Some((heading, profile.find(heading)?)))
        });
        let mut columns: Vec<(String, usize)> = Vec::new();
        for (heading, column) in found {
            if columns.iter().all(|(known, _)| known != heading) {
                columns.push((heading.to_owned(), column));
            }
        }
        columns
    }

    /// The named columns, and if all are wanted, those of the `others` that have a heading.
    pub fn columns_in(&self, profile: &Profile, others: &[usize]) -> Vec<(String, usize)> {
        const MOST_UNNAMED: usize = 32;
        let mut columns = self.named_in(profile);
        let is_open =
            |column: &&usize| self.all && columns.iter().all(|(_, known)| known != *column);
        let headed = others
            .iter()
            .filter(is_open)
            .map(|&column| (profile.columns[column].heading.clone(), column));
        let headed: Vec<_> = headed
            .filter(|(heading, _)| !heading.is_empty() && !heading.ends_with(']'))
            .take(MOST_UNNAMED)
            .collect();
        columns.extend(headed);
        columns
    }
}

/// A side table as it was read. Without ids, its rows are in the order of its items.
pub struct ReadTable {
    pub rows: Attributes,
    pub headings: Vec<String>,
}

impl ReadTable {
    /// Indexes the table by its ids, and fails if it has none.
    pub fn indexed(self) -> Result<NamedColumns> {
        ensure!(
            !self.rows.ids.is_absent(),
            MissingColumn,
            "{} has no column that names its rows; give one the heading `sample` or `subject`",
            self.rows.source
        );
        Ok(NamedColumns {
            index: self.rows.index()?,
            columns: self.headings.into_iter().zip(self.rows.columns).collect(),
        })
    }
}

/// Reads a table of subjects, who are in `subject_column`, or else in the column that the profile
/// points to.
pub fn read_subjects(
    files: &Files,
    data: &Data,
    wanted: WantedColumns,
    subject_column: Option<&str>,
    may_be_unused: bool,
) -> Result<ReadTable> {
    read_side_table(
        files,
        data,
        wanted,
        &SUBJECTS,
        subject_column,
        may_be_unused,
    )
}

pub fn read_samples(
    files: &Files,
    data: &Data,
    wanted: WantedColumns,
    may_be_unused: bool,
) -> Result<ReadTable> {
    read_side_table(files, data, wanted, &SAMPLES, None, may_be_unused)
}

/// `may_be_unused` says that another table could have the wanted columns.
fn read_side_table(
    files: &Files,
    data: &Data,
    wanted: WantedColumns,
    schema: &Schema<1>,
    id_column: Option<&str>,
    may_be_unused: bool,
) -> Result<ReadTable> {
    let (table, noun) = (Table::open(files, data)?, schema.roles[0].name);
    let is_name = |heading: &str| {
        schema.knows(heading)
            || wanted
                .headings()
                .any(|name| normalise(heading) == normalise(name))
    };
    let has_columns = |profile: &Profile| {
        (profile.width() > 1 || profile.is_typed)
            && !wanted
                .columns_in(profile, &profile.filled_columns())
                .is_empty()
    };
    let profile = table
        .profiles(HeaderRule::knowing(&is_name))
        .find(has_columns)
        .or_else(|| may_be_unused.then(|| table.profile(HeaderRule::knowing(&is_name))))
        .or_fail(|| match wanted.names {
            [] => error!(
                MissingColumn,
                "{} needs a header, with a column of {noun}s and one for each attribute",
                table.name
            ),
            names => error!(
                MissingColumn,
                "{} needs a header with a column of {noun}s and the column {}, which an option \
                 takes from it",
                table.name,
                quoted(names.join(","))
            ),
        })?;
    let named: Vec<_> = wanted
        .named_in(&profile)
        .into_iter()
        .map(|(_, column)| column)
        .collect();
    let [id] = schema.resolve(&profile, [id_column], &named)?;
    // A data frame may have its subjects in its index.
    let id = id.or((0..profile.width())
        .find(|column| !named.contains(column))
        .filter(|_| noun == "subject"));
    let mut others = profile.filled_columns();
    others.retain(|&column| Some(column) != id);
    let (headings, columns): (Vec<_>, Vec<_>) =
        wanted.columns_in(&profile, &others).into_iter().unzip();
    let whose = id.map_or("in order".to_owned(), |id| profile.mention(id));
    let attributes = if columns.is_empty() {
        "none in use".to_owned()
    } else {
        profile.mention_all(&columns)
    };
    let layout = format!("{noun}s ({whose}) with their attributes ({attributes})");
    Ok(ReadTable {
        rows: attributes::read(table, &profile, id, &columns, layout)?,
        headings,
    })
}

const SUBJECTS: Schema<1> = Schema {
    roles: [ColumnRole {
        suits: |column| column.content != Content::Fractions && !column.has_repeats(),
        option: Some("subject-column"),
        is_id: true,
        ..ColumnRole::new(
            "subject",
            &[
                "subject",
                "subjectid",
                "id",
                "speaker speakerid person personid clientid",
            ],
        )
    }],
    layouts: &[],
};

const SAMPLE_HEADINGS: [&str; 6] = [
    "sample sampleid",
    "probe probeid",
    NAMES.0[0],
    NAMES.0[1],
    NAMES.0[2],
    "id",
];

const SAMPLES: Schema<1> = Schema {
    roles: [ColumnRole {
        suits: |column| column.content == Content::Text && !column.has_repeats(),
        is_id: true,
        ..ColumnRole::new("sample", &SAMPLE_HEADINGS)
    }],
    layouts: &[],
};

const QUALITIES: Schema<1> = Schema {
    roles: [ColumnRole {
        suits: |column| column.content == Content::Text && !column.has_repeats(),
        ..ColumnRole::NAME
    }],
    layouts: &[],
};

/// The quality of each sample, by several measures.
pub struct Qualities {
    pub index: RowIndex,
    /// The name of each measure, with its value in each row. It is NaN where a sample has none.
    pub measures: Vec<(String, Vec<f64>)>,
}

/// Reads a table with a row for each sample, and a column for each measure of quality.
pub fn read_qualities(files: &Files, data: &Data) -> Result<Qualities> {
    const QUALITY: Quantity = Quantity {
        name: "a quality",
        may_be_absent: true,
    };
    let table = Table::open(files, data)?;
    let profile = table.profile(HeaderRule::knowing(&|heading| QUALITIES.knows(heading)));
    let columns = &profile.columns;
    // Decimal numbers are a quality measure under any heading.
    let fractions = profile.columns_where(|column| column.content == Content::Fractions);
    let mut numbers = profile.filled_columns();
    let name = QUALITIES.resolve(&profile, [None], &fractions)?[0].or(numbers.first().copied());
    numbers.retain(|column| {
        Some(*column) != name
            && (fractions.contains(column)
                || (columns[*column].holds_numbers() && !NAMES.has(&columns[*column].heading)))
    });
    let name = name.filter(|_| !numbers.is_empty()).or_fail(|| {
        error!(
            MissingColumn,
            "{} needs a column of the samples' names, and one of numbers for each quality",
            profile.file
        )
    })?;
    let layout = format!(
        "qualities ({}) of the samples in {}",
        profile.mention_all(&numbers),
        profile.mention(name)
    );
    let table = attributes::read(table, &profile, Some(name), &numbers, layout)?;
    let measure = |(place, &column): (usize, &usize)| {
        let heading = match &*columns[column].heading {
            "" => format!("column {}", column + 1),
            heading => heading.to_owned(),
        };
        Ok((
            heading,
            table.convert(place, |text| QUALITY.parse(text, profile.decimal))?,
        ))
    };
    Ok(Qualities {
        index: table.index()?,
        measures: numbers
            .iter()
            .enumerate()
            .map(measure)
            .collect::<Result<_>>()?,
    })
}
