//! Handing the rows of a table to a sink as trials, and recording how they were read.

use crate::error::{Result, ensure};
use crate::input::tables::profile::Content;
use crate::input::trials::decode::Decoder;
use crate::input::trials::layout::{Layout, SUBSET};
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::warnings::ReadWarnings;
use crate::input::{Head, Table};
use crate::report::Reading;
use crate::support::text::quoted;
use crate::trials::batch::{Batch, Field};
use crate::trials::columns::filter::Condition;
use crate::trials::sink::Sink;
/// Decodes every row of `table` into `sink`. Its rows are numbered from `first_row`.
pub fn scan(mut table: Table, layout: &Layout, first_row: u64, sink: &dyn Sink) -> Result<Reading> {
    layout.prepare(&mut table, sink.wanted());
    for field in sink
        .wanted()
        .iter()
        .filter(|field| matches!(field, Field::Spare { .. }))
    {
        let heading = layout
            .column_of(field)
            .map(|column| layout.profile.columns[column].heading.clone());
        layout
            .spare_columns
            .lock()
            .expect("no holder panics")
            .extend(heading.map(|heading| (field.clone(), heading)));
    }
    let (files, wants_left_out) = (table.files.clone(), sink.wants_left_out());
    let take = |batch: Batch| {
        if batch.is_left_out && !wants_left_out {
            Ok(())
        } else {
            sink.add(batch)
        }
    };
    let decoders = table.scan(
        || Decoder::new(layout, sink.wanted(), first_row),
        |decoder, rows| decoder.decode(rows, &mut { take }),
    )?;
    let mut reading = layout.reading();
    ReadWarnings::publish(
        &decoders
            .into_iter()
            .map(|decoder| decoder.warnings)
            .collect::<Vec<_>>(),
        &mut reading,
        &files,
    )?;
    Ok(reading)
}

/// How a set was read.
pub struct ReadSet {
    /// The file that gave the classes, unless each class has its own.
    pub classes_from: Option<(Head, Layout)>,
    pub readings: Vec<Reading>,
}

/// Fails unless one of the files has each column that an option names.
pub fn require_named_columns(layouts: &[&Layout], options: &ReadOptions) -> Result<()> {
    let last = &layouts[layouts.len() - 1].profile;
    for name in &options.attributes {
        let is_found = layouts
            .iter()
            .any(|layout| layout.attributes.iter().any(|(known, _)| known == name));
        ensure!(
            is_found,
            MissingColumn,
            "{} has no column {} for --group-by, --pool-by or --folds; {}; if a table has it, add \
             --subject-table or --sample-table",
            last.file,
            quoted(name),
            last.list_columns()
        );
    }
    // A verifier's labelled scores may already be limited to one subset.
    let may_lack = |condition: &Condition| {
        options.is_of_verifier && layouts.len() == 1 && condition.column == SUBSET
    };
    for condition in options
        .conditions
        .iter()
        .filter(|condition| !may_lack(condition))
    {
        let advice = if condition.column == SUBSET {
            "; --protocol asvspoof2021 keeps the rows of the subset `eval`; for a key with no \
             subsets, use --metrics eer,min_tdcf instead"
        } else {
            ""
        };
        ensure!(
            layouts
                .iter()
                .any(|layout| layout.filter.applies(condition)),
            MissingColumn,
            "{} has no column {} for --where; {}{advice}",
            last.file,
            quoted(&condition.column),
            last.list_columns()
        );
    }
    for (layout, condition) in layouts.iter().flat_map(|layout| {
        options
            .conditions
            .iter()
            .map(move |condition| (layout, condition))
    }) {
        let column = layout
            .find(&condition.column)
            .map(|column| &layout.profile.columns[column]);
        if let Some(column) =
            column.filter(|column| condition.compares_numbers() && column.content == Content::Text)
        {
            return Err(condition
                .not_a_number(column.values[0].0.as_bytes())
                .at(&layout.profile.file));
        }
    }
    let tells_classes = layouts
        .iter()
        .find(|layout| matches!(layout.purpose, Purpose::Trials | Purpose::TrialList));
    ensure!(
        options.id_pattern.is_none()
            || tells_classes.is_some_and(|layout| layout.pattern_columns().is_some()),
        MissingColumn,
        "{}: --id-pattern needs two columns of ids that it matches; name them as model and probe \
         in --columns or --key-columns",
        last.file
    );
    Ok(())
}
