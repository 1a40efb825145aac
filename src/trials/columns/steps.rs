//! The operations on a source's columns, in their order: attach the tables and filter, then bin,
//! then pool.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::bins::Bins;
use super::filter::Condition;
use super::pooling::Pooling;
use super::side_tables::{Attribute, Form, PairFilter, SideTable, forms_of};
use crate::error::{Result, RowError};
use crate::support::memory::Memory;
use crate::support::text::{normalise, number_in};
use crate::trials::batch::{Batch, Field};
use crate::trials::ids::LooseMatch;
use crate::trials::sink::{FnSink, Sink};
use crate::trials::source::TrialSource;
use crate::trials::table::{Keep, TableSink};
use crate::trials::text_column::TextColumn;

#[derive(Clone, Default)]
pub struct ColumnSteps {
    /// The side tables. If several have a column, the first wins, and all win over the source's own
    /// columns.
    pub tables: Vec<SideTable>,
    /// All the conditions. Those on the source's own columns are applied by its reader.
    pub conditions: Vec<Condition>,
    pub bins: Vec<Bins>,
    /// The attributes that are binned by default if they hold decimal numbers.
    pub group_by: Vec<Field>,
    pub pooling: Option<Pooling>,
    /// The default bins found on a system's first set, so that its second set has the same.
    pub found_bins: Arc<Mutex<Vec<Bins>>>,
}

/// What a scan has to say about how the trials were read.
#[derive(Default)]
pub struct Scanned {
    pub loose_matches: Vec<LooseMatch>,
    /// How many trials the conditions on the tables have left out.
    pub left_out: u64,
}

type Scan<'a> = &'a mut dyn FnMut(&dyn Sink) -> Result<()>;

impl ColumnSteps {
    /// The number of the table that has the attribute `name`, and that attribute.
    pub fn find(&self, name: &str) -> Option<(usize, Attribute<'_>)> {
        self.tables
            .iter()
            .enumerate()
            .find_map(|(number, table)| Some((number, table.find(name)?)))
    }

    /// The conditions on side table `table`, or for None, those that the source must apply itself.
    pub fn conditions_on(&self, table: Option<usize>) -> Vec<&Condition> {
        self.conditions
            .iter()
            .filter(|condition| self.find(&condition.column).map(|(number, _)| number) == table)
            .collect()
    }

    /// The bins that were given for an attribute. Those of `age` also serve `model.age`,
    /// `probe.age` and `min.age`.
    pub fn given_bins(&self, name: &str) -> Option<&Bins> {
        let mut names = forms_of(name).filter(|(form, _)| *form != Form::Gap);
        names.find_map(|(_, name)| {
            self.bins
                .iter()
                .find(|bins| normalise(&bins.column) == normalise(name))
        })
    }

    /// The bins of a side table's attribute: those that were given, or else the default ones.
    pub fn bins_in_table(&self, name: &str, attribute: Attribute) -> Option<Bins> {
        let is_group = |field: &Field| {
            field
                .attribute()
                .and_then(|name| self.find(name))
                .is_some_and(|(_, other)| {
                    other.heading == attribute.heading
                        && !matches!(other.form, Form::Min | Form::Gap)
                })
        };
        let may_find =
            !matches!(attribute.form, Form::Min | Form::Gap) && self.group_by.iter().any(is_group);
        self.given_bins(name)
            .cloned()
            .or_else(|| may_find.then(|| Bins::of_fractions(name, attribute.columns[1]))?)
    }

    /// Hands `sink` the trials of `source`, after every step.
    pub fn scan(
        &self,
        source: &dyn TrialSource,
        sink: &dyn Sink,
        memory: &Memory,
    ) -> Result<Scanned> {
        let (name, mut scanned) = (source.name(), Scanned::default());
        let mut binned = |sink: &dyn Sink| {
            self.bin(&name, sink, memory, &mut |sink| {
                scanned = self.attach(source, sink)?;
                Ok(())
            })
        };
        match &self.pooling {
            Some(pooling) => {
                let rows =
                    TableSink::new(Field::union(sink.wanted(), &pooling.by), Keep::All, memory);
                binned(&rows)?;
                pooling.pool(&name, &rows.finish()?, sink, memory)?;
            }
            None => binned(sink)?,
        }
        Ok(scanned)
    }

    fn attach(&self, source: &dyn TrialSource, sink: &dyn Sink) -> Result<Scanned> {
        let mut wanted = sink.wanted().to_vec();
        let mut uses = Vec::new();
        for (number, table) in self.tables.iter().enumerate() {
            let mut columns = Vec::new();
            for field in sink.wanted() {
                let name = field
                    .attribute()
                    .or(field.shown_attribute())
                    .unwrap_or_default();
                if let Some((_, attribute)) = self.find(name).filter(|(other, _)| *other == number)
                {
                    attribute.check()?;
                    columns.push((
                        field,
                        attribute,
                        field
                            .attribute()
                            .and_then(|_| self.bins_in_table(name, attribute)),
                    ));
                    wanted.retain(|other| other != field);
                }
            }
            let filter = PairFilter::new(table, &self.conditions_on(Some(number)))?;
            if !columns.is_empty() || !filter.is_empty() {
                uses.push((table, table.lookups(), filter, columns));
            }
        }
        if uses.is_empty() {
            return source.scan(sink).map(|()| Scanned::default());
        }

        let left_out = AtomicU64::new(0);
        source.scan(&FnSink::new(Field::union(&wanted, &Field::IDS), |batch| {
            let (mut is_kept, mut added) = (vec![true; batch.len()], Vec::new());
            for (table, lookups, filter, columns) in &uses {
                let needs_models = filter.needs_models()
                    || columns.iter().any(|(field, attribute, _)| {
                        field.attribute().is_some() && attribute.form != Form::Probe
                    });
                let rows = table.rows_of(&batch, lookups, needs_models)?;
                is_kept
                    .iter_mut()
                    .zip(&rows)
                    .for_each(|(is_kept, &rows)| *is_kept &= filter.keeps(rows));
                for (field, attribute, bins) in columns {
                    let (mut column, mut gap) = (TextColumn::default(), zmij::Buffer::new());
                    batch.each(|index| {
                        attribute
                            .value(rows[index], bins.as_ref(), &mut gap)
                            .map(|value| column.push(value))
                    })?;
                    added.push((*field, column));
                }
            }
            let mut batch = batch;
            let length = batch.len();
            batch.columns.extend(
                added
                    .iter()
                    .filter_map(|(field, column)| Some((*field, column.texts(0..length)?))),
            );
            let batch = batch.filter(|index| is_kept[index]);
            left_out.fetch_add((length - batch.len()) as u64, Ordering::Relaxed);
            sink.add(batch)
        }))?;
        let lookups = uses.iter().flat_map(|(_, lookups, ..)| lookups);
        let loose_matches = lookups
            .filter_map(|lookup| lookup.finish().transpose())
            .collect::<Result<_>>()?;
        Ok(Scanned {
            loose_matches,
            left_out: left_out.into_inner(),
        })
    }

    /// Bins each trial's own attributes. Bins of equal counts need every value first, so if the
    /// first batch has decimal numbers in a column to group by, the trials are held until all are
    /// read.
    fn bin(&self, name: &str, sink: &dyn Sink, memory: &Memory, scan: Scan) -> Result<()> {
        let (mut known, mut open) = (Vec::new(), Vec::new());
        for (field, heading) in sink
            .wanted()
            .iter()
            .filter_map(|field| Some((field, field.attribute()?)))
        {
            let in_table = self.find(heading).map(|(_, attribute)| attribute.form);
            let found = self
                .found_bins
                .lock()
                .expect("no holder panics")
                .iter()
                .find(|bins| bins.column == heading)
                .cloned();
            match (self.given_bins(heading), in_table) {
                (Some(_), Some(_)) | (None, Some(Form::Shared | Form::Model | Form::Probe)) => {}
                (Some(bins), None) => known.push((field, bins.clone())),
                (None, _) if found.is_some() => known.extend(found.map(|bins| (field, bins))),
                (None, _) => open.extend(self.group_by.contains(field).then_some((field, heading))),
            }
        }
        if known.is_empty() && open.is_empty() {
            return scan(sink);
        }

        let (holds, held) = (
            OnceLock::new(),
            TableSink::new(sink.wanted().to_vec(), Keep::All, memory),
        );
        scan(&FnSink::new(sink.wanted().to_vec(), |batch| {
            let has_fractions = |(field, _): &(&Field, &str)| {
                let column = batch.column(field);
                (0..batch.len()).any(|index| {
                    number_in(column.get(index)).is_some_and(|number| number.fract() != 0.0)
                })
            };
            if batch.len() == 0 {
                return Ok(());
            }
            if *holds.get_or_init(|| open.iter().any(has_fractions)) {
                held.add(batch)
            } else {
                add_in_bins(batch, &known, sink)
            }
        }))?;
        if holds.get() != Some(&true) {
            return Ok(());
        }
        let table = held.finish()?;
        for (field, heading) in open {
            if let Some(bins) = table
                .column(field)
                .and_then(|column| Bins::of_fractions(heading, column))
            {
                self.found_bins
                    .lock()
                    .expect("no holder panics")
                    .push(bins.clone());
                known.push((field, bins));
            }
        }
        table
            .with_scores(name.to_owned(), &table.scores)
            .scan(&FnSink::new(sink.wanted().to_vec(), |batch| {
                add_in_bins(batch, &known, sink)
            }))
    }
}

fn add_in_bins<'a>(
    mut batch: Batch<'a>,
    bins: &'a [(&Field, Bins)],
    sink: &dyn Sink,
) -> Result<(), RowError> {
    for (field, column) in &mut batch.columns {
        let Some((_, bins)) = bins.iter().find(|(other, _)| other == field) else {
            continue;
        };
        for (index, value) in column.iter_mut().enumerate() {
            *value = bins.name_of(value).map_err(|error| RowError {
                line: batch.lines.get(index),
                error,
            })?;
        }
    }
    sink.add(batch)
}
