//! Reading a table with a row for each sample, and a column for each measure of quality.

use std::path::Path;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::input::ids::without_extension;
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::Content;
use crate::input::vectors::matrix::{Matrix, Quantity, Selection, heads_names};
use crate::input::{Files, Table};
use crate::metrics::verification::discard::Qualities;
use crate::support::names::Names;
use crate::support::text::quoted;

impl Qualities {
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let table = Table::open(files, path)?;
        let profile = table.profile(HeaderRule::knowing(&heads_names));
        let columns = &profile.columns;
        let open: Vec<_> = (0..profile.width())
            .filter(|&column| !profile.is_index(column) || columns[column].content == Content::Text)
            .collect();
        let texts = open
            .iter()
            .filter(|&&column| columns[column].content == Content::Text);
        let name = texts
            .clone()
            .find(|&&column| !columns[column].has_repeats())
            .or(texts.chain(&open).next());
        let name = *name.or_fail(|| {
            error!(
                MissingColumn,
                "{} needs a column of the samples' names, and one of numbers for each quality",
                profile.file
            )
        })?;
        let is_measure = |&column: &usize| {
            column != name
                && columns[column].holds_numbers()
                && !heads_names(&columns[column].heading)
        };
        let numbers: Vec<_> = open.iter().copied().filter(is_measure).collect();
        ensure!(
            !numbers.is_empty(),
            MissingColumn,
            "{} needs a column of the samples' names, and one of numbers for each quality",
            profile.file
        );
        let measure = |&column: &usize| match &*columns[column].heading {
            "" => format!("column {}", column + 1),
            heading => heading.to_owned(),
        };
        let measures = numbers.iter().map(measure).collect();
        let layout = format!(
            "qualities ({}) of the samples in {}",
            profile.mention_all(&numbers),
            profile.mention(name)
        );
        let selection = Selection {
            name: Some(name),
            label: None,
            numbers,
        };
        files.record(profile.reading(layout, &selection.unused(&profile)));
        let quantity = Quantity {
            name: "a quality",
            may_be_absent: true,
        };
        let matrix = Matrix::of_table(table, &profile, &selection, quantity)?;

        let (mut samples, mut values) = (Names::default(), Vec::new());
        for (row, name) in matrix.names.iter().enumerate() {
            let stem = without_extension(name.as_bytes()).unwrap_or(name.as_bytes());
            let is_new = samples.number([stem]) as usize == row;
            ensure!(
                is_new,
                error!(DuplicateId, "the sample {} is listed again", quoted(&name))
                    .at(matrix.place(row))
            );
            values.extend(matrix.row(row));
        }
        Ok(Self {
            file: matrix.source,
            measures,
            samples,
            values,
        })
    }
}
