//! The attributes whose values are searched for errors, each with a few values or bins.

use super::population::{MOST_TEXTS, Population};
use super::rows::Trial;
use crate::analysis::plan::Plan;
use crate::error::Result;
use crate::input::trials::labels::is_attacker;
use crate::support::names::Names;
use crate::support::text::{lossy, natural_order};
use crate::trials::batch::{Field, is_no_group};
use crate::trials::columns::bins::{Bins, numbers_of};
use crate::trials::columns::side_tables::{NO_ROW, SideTable, gap_between};
use crate::trials::table::TrialTable;
use crate::trials::text_column::TextColumn;

/// A column of numbers with more values than this is divided into bins.
const MOST_NUMBERS: usize = 10;

/// The code of a sample or a trial that has no value.
pub const NO_VALUE: u8 = u8::MAX;

pub struct Attribute {
    pub name: String,
    pub values: Vec<String>,
    pub codes: Codes,
}

pub enum Codes {
    /// A code for each sample. A trial has a value if either of its samples has it.
    Samples(Vec<u8>),
    /// Each sample's numeric value, and bins for the gap between two. Only genuine trials use this.
    Gaps(Vec<f64>, Bins),
    /// A code for each row of the trial table.
    Trials(Vec<u8>),
}

/// Every column of the side tables, and the trials' `own` columns.
pub fn attributes(
    plan: &Plan,
    population: &Population,
    genuine: &[Trial],
    own: Option<(&TrialTable, &[(Field, String)])>,
) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    for table in &plan.steps.tables {
        let rows = rows_in(table, population, plan)?;
        for (place, heading) in table.headings().enumerate() {
            let value = |(sample, &row): (&super::population::Sample, &usize)| {
                table.sides[usize::from(sample.is_probe)].columns[place]
                    .1
                    .get(row)
            };
            let column = TextColumn::of(population.samples.iter().zip(&rows).map(value));
            attributes.extend(coded(
                heading,
                &column,
                plan.steps.given_bins(heading),
                Codes::Samples,
            )?);
            if !table.is_of_subjects && population.has_pairs {
                attributes.extend(gaps(heading, &column, genuine, plan));
            }
        }
    }
    let Some((table, fields)) = own else {
        return Ok(attributes);
    };
    for (field, heading) in fields.iter().filter(|(field, heading)| {
        let is_pooled_by = plan
            .steps
            .pooling
            .iter()
            .any(|pooling| pooling.by.contains(field));
        field.shown_attribute().is_none() && plan.steps.find(heading).is_none() && !is_pooled_by
    }) {
        let Some(column) = table.column(field) else {
            continue;
        };
        // An attribute that an option names is already binned.
        let bins = plan
            .steps
            .given_bins(heading)
            .filter(|_| field.attribute().is_none());
        attributes.extend(coded(heading, column, bins, Codes::Trials)?);
    }
    Ok(attributes)
}

/// Each sample's row in `table`. A template or a pooled probe may have none.
fn rows_in(table: &SideTable, population: &Population, plan: &Plan) -> Result<Vec<usize>> {
    let (lookups, mut rows) = (table.lookups(), Vec::new());
    for sample in &population.samples {
        let side = usize::from(sample.is_probe);
        let (index, lookup) = (&table.sides[side].index, &lookups[side % lookups.len()]);
        let id = if table.is_of_subjects {
            population.subjects.get(sample.subject)[0]
        } else {
            sample.name.as_bytes()
        };
        let is_needed = if table.is_of_subjects {
            population.names_subjects && !is_attacker(id)
        } else {
            sample.is_probe && plan.steps.pooling.is_none()
        };
        rows.push(if is_needed {
            index.require(lookup, id)?
        } else {
            index.find(lookup, id)?.unwrap_or(NO_ROW)
        });
    }
    Ok(rows)
}

fn coded(
    name: &str,
    column: &TextColumn,
    given: Option<&Bins>,
    kind: fn(Vec<u8>) -> Codes,
) -> Result<Option<Attribute>> {
    let numbers =
        numbers_of(column).filter(|numbers| given.is_none() && numbers.len() > MOST_NUMBERS);
    let found = numbers.and_then(|numbers| {
        Bins::equal(
            name,
            column
                .codes
                .iter()
                .step_by(column.codes.len() / 100_000 + 1)
                .map(|&code| numbers[code as usize])
                .collect(),
        )
    });
    let bins = given.or(found.as_ref());
    let labels = column
        .names
        .iter()
        .map(|value| bins.map_or(Ok(value), |bins| bins.name_of(value)))
        .collect::<Result<Vec<_>>>()?;
    let mut values: Vec<_> = labels
        .iter()
        .filter(|label| !is_no_group(label))
        .collect::<foldhash::HashSet<_>>()
        .into_iter()
        .map(lossy)
        .collect();
    if !(2..=MOST_TEXTS).contains(&values.len()) {
        return Ok(None);
    }
    values.sort_by(|a, b| natural_order(a, b));
    let mut names = Names::default();
    values.iter().for_each(|value| {
        names.number([value.as_bytes()]);
    });
    let code_of: Vec<_> = labels
        .iter()
        .map(|label| {
            names
                .find([lossy(label).as_bytes()])
                .map_or(NO_VALUE, |code| code as u8)
        })
        .collect();
    Ok(Some(Attribute {
        name: name.to_owned(),
        values,
        codes: kind(
            column
                .codes
                .iter()
                .map(|&code| code_of[code as usize])
                .collect(),
        ),
    }))
}

fn gaps(heading: &str, column: &TextColumn, genuine: &[Trial], plan: &Plan) -> Option<Attribute> {
    let (name, of_code) = (format!("gap.{heading}"), numbers_of(column)?);
    let numbers: Vec<_> = column
        .codes
        .iter()
        .map(|&code| of_code[code as usize])
        .collect();
    let gap = |trial: &Trial| {
        gap_between(
            numbers[trial.samples[0] as usize],
            numbers[trial.samples[1] as usize],
        )
    };
    // A column with few distinct numbers usually holds codes, such as cameras, so gaps mean
    // nothing.
    let found = || {
        Bins::equal(&name, genuine.iter().map(gap).collect())
            .filter(|_| of_code.len() > MOST_NUMBERS)
    };
    let bins = plan
        .steps
        .given_bins(&name)
        .cloned()
        .or_else(found)
        .filter(|bins| bins.names.len() <= MOST_TEXTS)?;
    Some(Attribute {
        name,
        values: bins.names.clone(),
        codes: Codes::Gaps(numbers, bins),
    })
}
