//! The other columns of a join's rows, packed into one tuple code for each row.

use std::sync::{Arc, Mutex};

use crate::support::names::{Names, SharedNames};
use crate::trials::batch::{Batch, Field, JOIN_FIELDS};
use crate::trials::ids::{JOINT, join_fields};
/// Numbers the distinct combinations of some columns' values, alike on every thread.
pub struct TupleCoder {
    fields: Vec<Field>,
    names: Arc<Mutex<Names>>,
}

/// The values of each combination, by its number.
pub struct Tuples {
    fields: Vec<Field>,
    names: Names,
}

impl TupleCoder {
    /// Codes the `wanted` fields, except those that the join matches on.
    pub fn new(wanted: &[Field]) -> Self {
        let mut names = Names::default();
        names.number([b""]);
        let fields = wanted
            .iter()
            .filter(|field| !JOIN_FIELDS.contains(field))
            .cloned()
            .collect();
        Self {
            fields,
            names: Arc::new(Mutex::new(names)),
        }
    }

    pub fn for_thread(&self) -> SharedNames {
        SharedNames::new(&self.names)
    }

    /// The number of each trial's combination. It is 0 if the batch has none of the columns.
    pub fn codes(&self, batch: &Batch, names: &mut SharedNames) -> Vec<u32> {
        let columns: Vec<_> = self
            .fields
            .iter()
            .map(|field| batch.column(field))
            .collect();
        if columns.iter().all(|column| column.is_absent()) {
            return vec![0; batch.len()];
        }
        let mut joined = Vec::new();
        (0..batch.len())
            .map(|index| {
                names.number(join_fields(
                    columns.iter().map(|column| column.get(index)),
                    &mut joined,
                ))
            })
            .collect()
    }

    pub fn finish(self) -> Tuples {
        Tuples {
            names: SharedNames::take(&self.names),
            fields: self.fields,
        }
    }
}

impl Tuples {
    /// The value of `field` in each of these combinations; none if no row had any column.
    pub fn column(&self, field: &Field, codes: impl Iterator<Item = u32>) -> Option<Vec<&[u8]>> {
        let place = self
            .fields
            .iter()
            .position(|other| other == field)
            .filter(|_| self.names.len() > 1)?;
        let value = |code| {
            self.names.get(code)[0]
                .split(|&byte| byte == JOINT)
                .nth(place)
                .unwrap_or_default()
        };
        Some(codes.map(value).collect())
    }
}

/// Merges a column that either side of a join may have. The key file wins for ids, and the score
/// file for attributes. Where the winner's value is empty, the other side's is taken.
pub fn merge_columns<'a>(
    field: &Field,
    of_key: Option<Vec<&'a [u8]>>,
    of_scores: Option<Vec<&'a [u8]>>,
) -> Option<Vec<&'a [u8]>> {
    let sides = if Field::IDS.contains(field) {
        (of_key, of_scores)
    } else {
        (of_scores, of_key)
    };
    match sides {
        (Some(first), Some(second)) => Some(
            first
                .into_iter()
                .zip(second)
                .map(|(a, b)| if a.is_empty() { b } else { a })
                .collect(),
        ),
        (first, second) => first.or(second),
    }
}
