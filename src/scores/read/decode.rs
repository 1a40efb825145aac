//! Turning rows into trials. One decoder serves every layout, a column at a time.

use anyhow::{Error, Result, anyhow, bail};

use super::layout::Layout;
use super::roles::{LABELS, Role, class_of_label};
use crate::input::names::same;
use crate::input::number::complaint;
use crate::input::{Fault, Row, Rows, Separator, quoted};
use crate::report::counted;
use crate::scores::collector::Collector;
use crate::scores::trial::{Class, Trial};

/// What is decoded from each row, in lists that are used again for the next rows.
#[derive(Default)]
pub struct Decoded {
    classes: Vec<Class>,
    scores: Vec<f64>,
    /// Empty where each row is one trial.
    counts: Vec<u64>,
}

/// Rows that are all sound trials.
pub struct Batch<'a> {
    pub rows: &'a Rows<'a>,
    decoded: &'a Decoded,
    /// The fields of the model, the subject, the probe and the group.
    ids: [Option<[usize; 2]>; 4],
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn trial(&self, row: usize) -> Trial<'a> {
        let Decoded { classes, scores, counts } = self.decoded;
        Trial {
            class: classes[row],
            score: scores[row],
            count: counts.get(row).copied().unwrap_or(1),
            model: self.id(row, 0),
            subject: self.id(row, 1),
            probe: self.id(row, 2),
            group: self.id(row, 3),
            line: self.rows.line(row),
        }
    }

    #[inline(always)]
    fn id(&self, row: usize, which: usize) -> &'a [u8] {
        if let Some(fields) = self.ids[which] { self.rows.cell(row, fields) } else { &[] }
    }

    pub fn add_to(&self, collector: &mut Collector) -> Result<(), Fault> {
        let Decoded { classes, scores, counts } = self.decoded;
        collector
            .add_scores(classes, scores, counts)
            .map_err(|error| Fault { line: self.rows.line(self.rows.len() - 1), error })?;
        if collector.needs_ids() {
            return self.rows.each(
                #[inline(always)]
                |row| collector.add_ids(self.trial(row)),
            );
        }
        Ok(())
    }
}

impl Layout {
    /// Passes on the trials in order, without any repeat of the header, as files joined by `cat` have.
    pub fn decode(
        &self,
        rows: &Rows,
        decoded: &mut Decoded,
        take: &mut dyn FnMut(&Batch) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut rest = *rows;
        while rest.len() > 0 {
            let Err(Fault { line, error }) = self.fill(&rest, decoded) else {
                let ids = [
                    self.column(Role::Model),
                    self.column(Role::Subject),
                    self.column(Role::Probe),
                    self.group,
                ];
                return take(&Batch {
                    rows: &rest,
                    decoded,
                    ids: ids.map(|column| Some(self.fields_of(column?, &rest))),
                });
            };
            // A later column may have a fault on an earlier line.
            self.decode(&rest.on_lines(0..line), decoded, take)?;
            self.excuse(&rest.on_lines(line..line + 1).row(0), error)
                .map_err(|error| Fault { line, error })?;
            rest = rest.on_lines(line + 1..u64::MAX);
        }
        Ok(())
    }

    /// The first and the last field of a column. A probe with spaces takes up the surplus ones.
    fn fields_of(&self, column: usize, rows: &Rows) -> [usize; 2] {
        let (probe, surplus) = self
            .column(Role::Probe)
            .filter(|_| self.probe_has_spaces)
            .map_or((0, 0), |probe| (probe, rows.width() - self.width));
        [
            column + if column > probe { surplus } else { 0 },
            column + if column >= probe { surplus } else { 0 },
        ]
    }

    fn fill(&self, rows: &Rows, Decoded { classes, scores, counts }: &mut Decoded) -> Result<(), Fault> {
        if rows.width() != self.width {
            rows.each(|row| self.check_width(&rows.row(row)))?;
        }
        let fields = |role: Role| self.column(role).map(|column| self.fields_of(column, rows));
        classes.clear();
        classes.resize(rows.len(), self.class.unwrap_or_default());
        if let Some(attack) = fields(Role::Attack) {
            convert(rows, rows.column(attack), classes, |attack, class| {
                Ok(if names_an_attack(attack) { Class::Attack } else { class })
            })?;
        }
        match (fields(Role::Label), fields(Role::Model).zip(fields(Role::Subject))) {
            (Some(label), _) => convert(rows, rows.column(label), classes, |label, class| match class {
                Class::Attack => Ok(class),
                _ => class_of_label(label).ok_or_else(|| bad_label(label)),
            })?,
            (None, Some((model, subject))) if self.class.is_none() => {
                convert(
                    rows,
                    rows.column(model).zip(rows.column(subject)),
                    classes,
                    |ids, class| match ids {
                        _ if class == Class::Attack => Ok(class),
                        ([], _) | (_, []) => Err(no_id()),
                        (model, subject) => {
                            Ok(if same(model, subject) { Class::Genuine } else { Class::Impostor })
                        }
                    },
                )?;
            }
            (None, _) => {}
        }
        scores.resize(rows.len(), f64::NAN);
        if let Some(score) = fields(Role::Score) {
            let decimal = self.decimal;
            convert(rows, rows.column(score), scores, move |text, _| {
                if let Some(score) = decimal.parse(text) { Ok(score) } else { failure(text) }
            })?;
        }
        fields(Role::Count).map_or(Ok(()), |fields| {
            counts.resize(rows.len(), 0);
            convert(rows, rows.column(fields), counts, |text, _| count(text))
        })
    }

    fn check_width(&self, row: &Row) -> Result<()> {
        if row.width() > self.width && (self.probe_has_spaces || row.filled_width() <= self.width) {
            return Ok(());
        }
        let advice = match self.top.body.separator {
            Separator::Spaces if self.kind == "four columns" && row.width() > 4 => {
                "if paths hold spaces, add --parser 4column"
            }
            Separator::Spaces if self.kind == "five columns" && row.width() > 5 => {
                "if paths hold spaces, add --parser 4column or 5column"
            }
            Separator::Spaces if self.kind == "five columns" && row.width() == 4 => {
                "if the longer rows have spaces in their paths, add --parser 4column"
            }
            Separator::Comma if row.width() > self.width => {
                "a field that holds a comma needs quotes around it"
            }
            _ => "complete the row, or start it with # if it is a remark",
        };
        let (found, width, columns) = (counted(row.width(), "field"), self.width, self.as_option());
        bail!("{} has {found}, not {width} ({columns}); {advice}", quoted(row.raw()))
    }

    #[cold]
    fn excuse(&self, row: &Row, error: Error) -> Result<()> {
        let header = self.top.header.iter().flat_map(|header| header.filled());
        if header.map(str::as_bytes).eq(row.fields().filter(|field| !field.is_empty())) {
            log::info!("skipped a repeat of the header on line {}", row.line);
            return Ok(());
        }
        let is_first = self.top.header.is_none()
            && self.top.body.rows.first().is_some_and(|first| first.line == row.line);
        Err(if is_first && !self.top.body.rows[0].has_number() {
            anyhow!(
                "{error} (if this row is a header, say what its names mean, as in --columns score=NAME,label=NAME)"
            )
        } else {
            error
        })
    }
}

/// Replaces each row's value by what its cells say, until the first error.
#[inline(never)]
fn convert<Cells, T: Copy>(
    rows: &Rows,
    cells: impl Iterator<Item = Cells>,
    values: &mut [T],
    new: impl Fn(Cells, T) -> Result<T>,
) -> Result<(), Fault> {
    for (row, (cells, value)) in cells.zip(values).enumerate() {
        *value = new(cells, *value).map_err(|error| Fault { line: rows.line(row), error })?;
    }
    Ok(())
}

/// Tables have many ways to say that there is nothing in a cell.
#[inline(always)]
fn is_blank(field: &[u8]) -> bool {
    matches!(field, b"" | b"-" | b"NA" | b"nan" | b"NaN" | b"None" | b"none" | b"null" | b"NULL")
}

#[inline(always)]
fn names_an_attack(field: &[u8]) -> bool {
    !is_blank(field)
        && field != b"0"
        && !field.eq_ignore_ascii_case(b"false")
        && !field.eq_ignore_ascii_case(b"bonafide")
}

/// An empty score, or R's word for one, is a failure to acquire.
#[cold]
fn failure(text: &[u8]) -> Result<f64> {
    if matches!(text, b"" | b"NA") {
        Ok(f64::NAN)
    } else {
        bail!("{}, or nan for a failure to acquire", complaint(text, "a score"))
    }
}

#[inline]
fn count(text: &[u8]) -> Result<u64> {
    let whole = text.strip_suffix(b".0").unwrap_or(text);
    let count = str::from_utf8(whole).ok().and_then(|digits| digits.parse().ok());
    count.ok_or_else(|| anyhow!("{} is not a count; write a whole number below 2^63", quoted(text)))
}

#[cold]
fn bad_label(label: &[u8]) -> Error {
    anyhow!("{} is not a label; use {LABELS}, or name the columns with --columns", quoted(label))
}

#[cold]
fn no_id() -> Error {
    anyhow!("the row lacks its model or its subject; fill that in, or start the row with # if it is a remark")
}
