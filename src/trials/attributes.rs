//! Tables that say something about each subject, sample, vector or face, and how they are attached.

use crate::error::{Error, OrFail, Result, bail, ensure, error};
use crate::metrics::class::Class;
use crate::metrics::ranks::Ranks;
use crate::support::text::{counted, quoted};
use crate::trials::batch::{Batch, Field, Numbers, group_name};
use crate::trials::ids::{IdIndex, Lookup, LooseMatch};
use crate::trials::sink::{FnSink, Sink};
use crate::trials::source::TrialSource;
use crate::trials::text_column::TextColumn;
/// A table with a row for each item, and some text columns.
#[derive(Default)]
pub struct Attributes {
    /// What messages call the table.
    pub source: String,
    /// The id of each row. Without ids, the rows go in the order of the items.
    pub ids: TextColumn,
    pub columns: Vec<TextColumn>,
    pub lines: Vec<u64>,
}

impl Attributes {
    pub fn new(source: &str, columns: usize) -> Self {
        Self {
            source: source.to_owned(),
            columns: vec![TextColumn::default(); columns],
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    pub fn push<'a>(
        &mut self,
        line: u64,
        id: Option<&[u8]>,
        values: impl IntoIterator<Item = &'a [u8]>,
    ) {
        self.lines.push(line);
        if let Some(id) = id {
            self.ids.push(id);
        }
        self.columns
            .iter_mut()
            .zip(values)
            .for_each(|(column, value)| column.push(value));
    }

    /// Converts each distinct value of a column once, and gives the result for each row.
    pub fn convert<T: Clone>(
        &self,
        column: usize,
        convert: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (column, mut distinct) = (&self.columns[column], Vec::new());
        let mut values = Vec::with_capacity(self.len());
        for (row, &code) in column.codes.iter().enumerate() {
            if code as usize == distinct.len() {
                distinct.push(convert(column.get(row)).map_err(|error| self.locate(error, row))?);
            }
            values.push(distinct[code as usize].clone());
        }
        Ok(values)
    }

    /// Gives an error the place of a row.
    pub fn locate(&self, error: Error, row: usize) -> Error {
        error.at_line(&self.source, self.lines[row])
    }

    /// Indexes the rows by their ids. An id may be listed again only with the same values.
    pub fn index(&self) -> Result<RowIndex> {
        let mut rows = Vec::new();
        for (row, &id) in self.ids.codes.iter().enumerate() {
            if id as usize == rows.len() {
                rows.push(row);
            }
            let first = rows[id as usize];
            if self
                .columns
                .iter()
                .any(|column| column.codes[row] != column.codes[first])
            {
                bail!(self.locate(
                    error!(
                        DuplicateId,
                        "{} is listed again with another value than on line {}; keep one",
                        quoted(self.ids.get(row)),
                        self.lines[first]
                    ),
                    row
                ));
            }
        }
        Ok(RowIndex {
            ids: IdIndex::new(&self.source, self.ids.names.clone()),
            rows,
        })
    }

    /// Fails unless the table has a row for each of `count` items, which `source` has.
    pub fn require_length(&self, count: usize, noun: &str, source: &str) -> Result<()> {
        ensure!(
            self.len() == count,
            ShapeMismatch,
            "{} has {}, but {source} has {}; give one for each, in the same order",
            self.source,
            counted(self.len(), "row"),
            counted(count, noun)
        );
        Ok(())
    }
}

/// Finds the row of a table by its id.
pub struct RowIndex {
    pub ids: IdIndex,
    rows: Vec<usize>,
}

impl RowIndex {
    /// The row of `id`, if it has one. `lookup` belongs to these ids.
    #[inline(always)]
    pub fn find(&self, lookup: &Lookup, id: &[u8]) -> Result<Option<usize>> {
        Ok(lookup.find(id)?.map(|number| self.rows[number as usize]))
    }

    /// As `find`, where the row must be there.
    #[inline(always)]
    pub fn require(&self, lookup: &Lookup, id: &[u8]) -> Result<usize> {
        self.find(lookup, id)?.or_fail(|| {
            error!(
                UnmatchedId,
                "{} is not in {}; add a row for it",
                quoted(id),
                self.ids.source()
            )
        })
    }
}

/// The name under which trials have the attribute `name` of one side, `model` or `probe`.
pub fn of_side(side: &str, name: &str) -> Field {
    Field::Attribute(format!("{side}.{name}"))
}

/// A table of subjects, whose columns become attributes of the trials.
pub struct SubjectTable {
    table: Attributes,
    headings: Vec<String>,
    index: RowIndex,
}

/// Which side of a trial an attribute is taken from.
#[derive(Clone, Copy)]
enum Side {
    Both,
    Model,
    Probe,
}

impl SubjectTable {
    pub fn new(table: Attributes, headings: Vec<String>) -> Result<Self> {
        Ok(Self {
            index: table.index()?,
            table,
            headings,
        })
    }

    fn find(&self, field: &Field) -> Option<(&TextColumn, Side)> {
        for (heading, column) in self.headings.iter().zip(&self.table.columns) {
            let forms = [
                (Field::Attribute(heading.clone()), Side::Both),
                (of_side("model", heading), Side::Model),
                (of_side("probe", heading), Side::Probe),
            ];
            if let Some((_, side)) = forms.iter().find(|(form, _)| form == field) {
                return Some((column, *side));
            }
        }
        None
    }

    /// Scans `source` into `sink`, with the attributes that this table has added to each batch.
    pub fn attach(&self, source: &dyn TrialSource, sink: &dyn Sink) -> Result<Option<LooseMatch>> {
        let attached: Vec<_> = sink
            .wanted()
            .iter()
            .filter_map(|field| Some((field, self.find(field)?)))
            .collect();
        let mut wanted = Field::union(
            sink.wanted(),
            &[Field::Model, Field::ModelSubject, Field::ProbeSubject],
        );
        wanted.retain(|field| self.find(field).is_none());
        let lookup = self.index.ids.lookup();
        source.scan(&FnSink::new(wanted, |batch| {
            let (ids, mut rows) = (batch.ids(), Vec::with_capacity(batch.len()));
            batch.each(|index| {
                rows.push(self.rows_of(
                    &lookup,
                    batch.classes[index],
                    ids.model_subject(index),
                    ids.probe_subject.get(index),
                )?);
                Ok(())
            })?;
            let mut batch = batch;
            for &(field, (column, side)) in &attached {
                let value = |&[model, probe]: &[usize; 2]| match side {
                    Side::Probe => column.get(probe),
                    Side::Both if column.codes[model] != column.codes[probe] => &[],
                    Side::Both | Side::Model => column.get(model),
                };
                batch
                    .columns
                    .push((field, rows.iter().map(value).collect()));
            }
            sink.add(batch)
        }))?;
        lookup.finish()
    }

    /// Puts each probe in the group that the `fields` of its subject make.
    pub fn group_probes(&self, ranks: &mut Ranks, fields: &[Field]) -> Result<()> {
        let (lookup, mut name) = (self.index.ids.lookup(), Vec::new());
        for probe in ranks.mated.iter_mut().chain(&mut ranks.unmated) {
            let row = self
                .index
                .require(&lookup, ranks.subjects.get(probe.subject)[0])?;
            let trial = Batch::new(Numbers::From(0), vec![Class::Genuine], vec![probe.score])
                .with_columns(fields, |field| Some(vec![self.find(field)?.0.get(row)]));
            group_name(
                &fields
                    .iter()
                    .map(|field| trial.column(field))
                    .collect::<Vec<_>>(),
                0,
                &mut name,
            );
            probe.group = (!name.is_empty()).then(|| ranks.groups.number([&name]));
        }
        Ok(())
    }

    /// The rows of a trial's two subjects. An attack counts as the subject that it claims to be.
    #[inline(always)]
    fn rows_of(
        &self,
        lookup: &Lookup,
        class: Class,
        model: &[u8],
        probe: &[u8],
    ) -> Result<[usize; 2]> {
        let row = |subject: &[u8]| {
            ensure!(
                !subject.is_empty(),
                MissingColumn,
                "a table of subjects needs each score's model and subject; name them in --columns"
            );
            self.index.require(lookup, subject)
        };
        Ok(match (class, model, probe) {
            (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => [row(model)?; 2],
            (Class::Genuine | Class::Attack, _, probe) => [row(probe)?; 2],
            (Class::Impostor, model, probe) => [row(model)?, row(probe)?],
        })
    }
}
