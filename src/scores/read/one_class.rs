//! Reading the genuine and the impostor scores from a file each.

use crate::error::{Result, ensure};
use crate::input::arrays::NamedArrays;
use crate::input::tables::header::HeaderRule;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::scan::{ReadSet, require_named_columns, scan};
use crate::input::trials::{choose, fields};
use crate::input::{Opened, Table, Use};
use crate::scores::Class;
use crate::scores::read::class_arrays::class_of_array;
use crate::scores::read::reader::{Reader, first_row_of_file};
use crate::support::text::quoted;
use crate::trials::batch::{Batch, Numbers};
use crate::trials::sink::Sink;

impl Reader<'_> {
    pub(super) fn read_class_arrays(
        &self,
        arrays: NamedArrays,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        let mut tables = Vec::new();
        for (name, array) in arrays.take(|_, name, _| class_of_array(name).is_some())? {
            let class = class_of_array(&name).expect("only such arrays were taken");
            tables.push((
                Opened::Array(array).into_table(self.files, &|_| false)?,
                class,
            ));
        }
        self.read_classes(tables, sink)
    }

    pub(super) fn read_classes(
        &self,
        of_classes: Vec<(Table, Class)>,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        let mut tables = Vec::new();

        let (mut options, has_header) = (self.options.clone(), self.options.scores.has_header);
        for (table, class) in of_classes {
            let first_row = first_row_of_file(class as usize);
            if self.histograms.contains(&class) {
                read_histogram(table, class, has_header, first_row, sink)?;
            } else if options.flatten {
                read_flattened(table, class, has_header, first_row, sink)?;
            } else {
                tables.push((table, Purpose::OneClass(class)));
            }
        }
        let inputs: Vec<_> = tables
            .iter()
            .map(|(table, purpose)| (&table.head, *purpose))
            .collect();
        let mut layouts = choose::layouts(&inputs, &options)?;
        // pandas would have written its header `0` above both files. In one alone, it is a score.
        let is_numbered = |layout: &Layout| {
            layout
                .profile
                .preamble
                .header
                .as_ref()
                .is_some_and(|header| *header.fields == ["0"])
        };
        if has_header.is_none()
            && layouts.iter().any(is_numbered)
            && layouts
                .iter()
                .any(|layout| layout.profile.preamble.header.is_none())
        {
            options.scores.has_header = Some(false);
            layouts = choose::layouts(&inputs, &options)?;
        }
        let starts_with_lone_zero = |layout: &Layout| {
            layout.width == 1
                && !layout.profile.is_typed
                && layout.profile.preamble.header.is_none()
                && layout.profile.columns[0]
                    .values
                    .first()
                    .is_some_and(|first| {
                        first.0 == "0"
                            && (first.1 == 1 || layout.purpose != Purpose::OneClass(Class::Genuine))
                    })
        };
        if options.scores.has_header.is_none()
            && layouts.len() == 2
            && layouts.iter().all(starts_with_lone_zero)
        {
            let question = layouts[0].profile.question(
                "both files start with 0, which could be the header that pandas writes",
                Vec::new(),
            );
            let choices = [true, false].map(|has_header| {
                options.changed(Purpose::Trials, |table| table.has_header = Some(has_header))
            });
            return Err(choose::ask(question, choices.into(), &options));
        }
        let mut readings = Vec::new();
        for ((table, purpose), layout) in tables.into_iter().zip(layouts) {
            let Purpose::OneClass(class) = purpose else {
                continue;
            };
            require_named_columns(&[&layout], &options)?;
            readings.push(scan(
                table,
                &layout,
                first_row_of_file(class as usize),
                sink,
            )?);
        }
        Ok(ReadSet {
            classes_from: None,
            readings,
        })
    }
}

/// Reads a file in which every field is a score.
fn read_flattened(
    mut table: Table,
    class: Class,
    has_header: Option<bool>,
    mut next_row: u64,
    sink: &dyn Sink,
) -> Result<()> {
    let profile = table.profile(HeaderRule {
        given: has_header,
        ..HeaderRule::knowing(&|_| false)
    });
    table.follow(&profile);
    table.read_only(vec![Use::Numbers; profile.width()]);
    table
        .files
        .record(profile.reading(format!("{} scores in every field", class.name()), &[]));
    table.for_each_batch(|rows| {
        let (mut scores, mut lines) = (Vec::new(), Vec::new());
        rows.each(|index| {
            let row = rows.row(index);
            let width = if profile.is_typed {
                row.width()
            } else {
                row.filled_width()
            };
            for column in 0..width {
                scores.push(fields::score_in(&row, column, profile.decimal)?);
            }
            lines.resize(scores.len(), row.line);
            Ok(())
        })?;
        let batch = Batch::new(Numbers::From(next_row), vec![class; scores.len()], scores);
        next_row += batch.len() as u64;
        sink.add(batch.on_lines(Numbers::Listed(lines.into())))
    })
}

/// Reads a file whose rows say how often the scores 0, 1, 2 and so on occur, as pyeer's histograms
/// do.
fn read_histogram(
    mut table: Table,
    class: Class,
    has_header: Option<bool>,
    mut next_row: u64,
    sink: &dyn Sink,
) -> Result<()> {
    let profile = table.profile(HeaderRule {
        given: has_header,
        ..HeaderRule::knowing(&|name| name == "count")
    });
    table.follow(&profile);
    table.files.record(profile.reading(
        format!("the counts of the {} scores from 0", class.name()),
        &[],
    ));
    let first_row = next_row;
    table.for_each_batch(|rows| {
        let mut counts = Vec::new();
        rows.each(|index| {
            let row = rows.row(index);
            ensure!(
                row.filled_width() == 1,
                MalformedRow,
                "{} is not one count; for a score and its count, use --columns score,count",
                quoted(row.raw())
            );
            counts.push(fields::count(row.field(0))?);
            Ok(())
        })?;
        let scores: Vec<_> = (next_row - first_row..)
            .take(rows.len())
            .map(|score| score as f64)
            .collect();
        let batch = Batch::new(Numbers::From(next_row), vec![class; rows.len()], scores)
            .on_lines(Numbers::From(rows.line(0)));
        next_row += rows.len() as u64;
        sink.add(Batch {
            counts: counts.into(),
            ..batch
        })
    })
}
