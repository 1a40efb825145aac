//! Regrouping a table's columns into lists, by headings such as `points[3][0]`.

use std::ops::Range;

use crate::error::Result;
use crate::input::tables::profile::Profile;

pub struct List<'a> {
    pub name: &'a str,
    pub columns: Range<usize>,
    /// The shape, without axes of length 1. It has one axis if the inner lists differ in length.
    pub shape: Vec<usize>,
}

impl Profile {
    /// The lists whose first column holds numbers.
    pub fn lists(&self) -> Vec<List<'_>> {
        let name_of = |column: usize| {
            let heading = self.columns[column].heading.strip_suffix(']')?;
            Some(heading.split_once('[')?.0)
        };
        let (mut lists, mut start) = (Vec::new(), 0);
        while self.is_typed && start < self.width() {
            let length = (start..self.width())
                .take_while(|&column| name_of(column) == name_of(start))
                .count();
            let columns = start..start + length;
            if let Some(name) = name_of(start)
                && self.columns[start].holds_numbers()
            {
                let shape = shape_up_to(&self.columns[columns.end - 1].heading, length);
                lists.push(List {
                    name,
                    columns,
                    shape,
                });
            }
            start += length;
        }
        lists
    }

    /// The columns that an option names. The name of a list stands for all its columns.
    pub fn require_each<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        option: &str,
    ) -> Result<Vec<usize>> {
        let (lists, mut columns) = (self.lists(), Vec::new());
        for name in names {
            match lists.iter().find(|list| list.name == name) {
                Some(list) => columns.extend(list.columns.clone()),
                None => columns.push(self.require(name, option)?),
            }
        }
        Ok(columns)
    }
}

/// The shape of `count` values, of which the last has this heading.
fn shape_up_to(last: &str, count: usize) -> Vec<usize> {
    let side = |index: &str| Some(index.strip_suffix(']')?.parse::<u32>().ok()? as usize + 1);
    let shape: Vec<_> = last
        .split('[')
        .skip(1)
        .map_while(side)
        .filter(|&side| side > 1)
        .collect();
    let product = shape
        .iter()
        .try_fold(1, |product: usize, &side| product.checked_mul(side));
    if product == Some(count) {
        shape
    } else {
        vec![count]
    }
}
