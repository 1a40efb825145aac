//! Turning rows into trials. One decoder serves every layout, a column at a time.

use std::borrow::Cow;

use crate::error::{Error, OrFail, Result, RowError, bail, error};
use crate::input::spellings::subject_in;
use crate::input::tables::header::refuse_total;
use crate::input::text::number::Decimal;
use crate::input::text::short_decimal;
use crate::input::trials::fields::{count, score};
use crate::input::trials::labels::{
    LabelKind, LabelValues, is_attacker, look_up, names_an_attack, usual_class,
};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::input::trials::warnings::ReadWarnings;
use crate::input::{Row, Rows, Separator};
use crate::metrics::class::Class;
use crate::support::names::{Names, same};
use crate::support::text::{counted, quoted};
use crate::trials::batch::{Batch, Field, Numbers};
use crate::trials::ids::join_fields;
use crate::trials::text_column::TextColumn;

/// One thread's decoder. Its buffers are reused for each batch.
pub struct Decoder<'l> {
    layout: &'l Layout,

    wanted: &'l [Field],
    /// The column of each spare field, which takes too long to find for every batch.
    spares: Vec<(&'l Field, usize)>,
    /// Added to each line to give its row, so that the files of one set follow each other.
    first_row: u64,
    classes: Vec<Class>,
    scores: Vec<f64>,
    /// Empty where each row is one trial.
    counts: Vec<u64>,
    /// The subjects that the id pattern extracted from each row. Empty without a pattern.
    subject_pairs: Vec<[u32; 2]>,
    subjects: SubjectCache,
    /// The probe of each row, where several columns name it.
    probes: TextColumn,
    pub warnings: ReadWarnings<'l>,
}

type Take<'t> = &'t mut dyn FnMut(Batch) -> Result<(), RowError>;

impl<'l> Decoder<'l> {
    pub fn new(layout: &'l Layout, wanted: &'l [Field], first_row: u64) -> Self {
        let spares = wanted
            .iter()
            .filter(|field| matches!(field, Field::Spare { .. }));
        Self {
            layout,
            wanted,
            spares: spares
                .filter_map(|field| Some((field, layout.column_of(field)?)))
                .collect(),
            first_row,
            classes: Vec::new(),
            scores: Vec::new(),
            counts: Vec::new(),
            subject_pairs: Vec::new(),
            subjects: SubjectCache::default(),
            probes: TextColumn::default(),
            warnings: ReadWarnings::new(layout),
        }
    }

    /// Passes on the rows in order. Those that the user has ruled out, or that compare a sample
    /// with itself, come in batches that are marked as left out.
    pub fn decode(&mut self, rows: &Rows, take: Take) -> Result<(), RowError> {
        let layout = self.layout;
        let samples = layout
            .pattern_columns()
            .and(layout.column(Role::Model).zip(layout.column(Role::Probe)))
            .filter(|_| !layout.has(Role::Subject));
        if (layout.filter.is_empty() && samples.is_none()) || rows.width() < layout.width {
            return self.decode_kept(rows, take);
        }
        let cell = |row: usize, column: usize| rows.cell(row, layout.fields_of(column, rows));
        let mut is_kept = |row: usize| {
            let is_wanted = layout.filter.keeps(|column| cell(row, column));
            let is_kept = is_wanted && samples.is_none_or(|(a, b)| cell(row, a) != cell(row, b));
            if !is_kept {
                self.warnings.leave_out(is_wanted);
            }
            is_kept
        };
        let (kept, mut line): (Vec<_>, _) =
            ((0..rows.len()).map(&mut is_kept).collect(), rows.line(0));
        for run in kept.chunk_by(bool::eq) {
            let part = rows.on_lines(line..line + run.len() as u64);
            line += run.len() as u64;
            if run[0] {
                self.decode_kept(&part, take)?;
            } else {
                self.join_probes(&part);
                let batch = self.batch(
                    &part,
                    vec![Class::Impostor; run.len()].into(),
                    vec![f64::NAN; run.len()].into(),
                );
                take(
                    Batch {
                        is_left_out: true,
                        ..batch
                    }
                    .with_columns(self.wanted, |field| self.id_column(field, &part)),
                )?;
            }
        }
        Ok(())
    }

    /// Skips any repeat of the header, as files that were joined by `cat` have.
    fn decode_kept(&mut self, rows: &Rows, take: Take) -> Result<(), RowError> {
        let mut rest = *rows;
        while rest.len() > 0 {
            let Err(RowError { line, error }) = self.fill(&rest) else {
                self.warnings.observe(&rest, &self.scores);
                let batch = self.batch(&rest, self.classes[..].into(), self.scores[..].into());
                return take(
                    Batch {
                        counts: self.counts[..].into(),
                        ..batch
                    }
                    .with_columns(self.wanted, |field| self.column(field, &rest)),
                );
            };
            // A later column may have an error on an earlier line.
            self.decode_kept(&rest.on_lines(0..line), take)?;
            if !self
                .layout
                .repeats_header(&rest.on_lines(line..line + 1).row(0))
            {
                return Err(RowError { line, error });
            }
            rest = rest.on_lines(line + 1..u64::MAX);
        }
        Ok(())
    }

    fn batch<'a>(
        &self,
        rows: &Rows,
        classes: Cow<'a, [Class]>,
        scores: Cow<'a, [f64]>,
    ) -> Batch<'a> {
        Batch::new(
            Numbers::From(self.first_row + rows.line(0)),
            classes,
            scores,
        )
        .on_lines(Numbers::From(rows.line(0)))
    }

    /// A column that the rows have as it is, without any decoding.
    fn id_column<'a>(&'a self, field: &Field, rows: &Rows<'a>) -> Option<Vec<&'a [u8]>> {
        if *field == Field::Probe && !self.probes.is_absent() {
            return self.probes.texts(0..rows.len());
        }
        let column = match field {
            Field::Spare { .. } => self.spares.iter().find(|(other, _)| *other == field)?.1,
            _ => self.layout.column_of(field)?,
        };
        Some(rows.column(self.layout.fields_of(column, rows)).collect())
    }

    fn column<'a>(&'a self, field: &Field, rows: &Rows<'a>) -> Option<Vec<&'a [u8]>> {
        let cut = |side: usize| {
            self.subject_pairs
                .iter()
                .map(|pair| self.subjects.names.get(pair[side])[0])
                .collect()
        };
        match field {
            Field::ModelSubject if !self.subject_pairs.is_empty() => Some(cut(0)),
            Field::ProbeSubject if !self.subject_pairs.is_empty() => Some(cut(1)),
            Field::AttackType => {
                let (named, subjects) = (
                    self.id_column(field, rows),
                    self.column(&Field::ProbeSubject, rows),
                );
                // If no column gives the attack type, a label that was declared an attack is the
                // type.
                let labels = self
                    .layout
                    .column(Role::Label)
                    .filter(|_| named.is_none() && self.layout.label_values.is_some());
                let attack_type = |row: usize| {
                    if let (Some(labels), Class::Attack) = (labels, self.classes[row]) {
                        rows.cell(row, self.layout.fields_of(labels, rows))
                    } else {
                        match (named.as_ref().map(|named| named[row]), &subjects) {
                            (Some(named), _)
                                if names_an_attack(named)
                                    && self.classes[row] != Class::Genuine =>
                            {
                                named
                            }
                            (_, Some(subjects)) if self.classes[row] == Class::Attack => {
                                subjects[row].strip_prefix(b"attack/").unwrap_or_default()
                            }
                            _ => &[],
                        }
                    }
                };
                (named.is_some() || self.classes.contains(&Class::Attack))
                    .then(|| (0..rows.len()).map(attack_type).collect())
            }
            _ => self.id_column(field, rows),
        }
    }

    fn join_probes(&mut self, rows: &Rows) {
        let [_, columns @ ..] = &self.layout.ids[..] else {
            return;
        };
        if columns.len() > 1 {
            let mut scratch = Vec::new();
            self.probes = TextColumn::default();
            for row in 0..rows.len() {
                self.probes.push(join_fields(
                    columns.iter().map(|&column| rows.cell(row, [column; 2])),
                    &mut scratch,
                ));
            }
        }
    }

    fn fill(&mut self, rows: &Rows) -> Result<(), RowError> {
        let layout = self.layout;
        if rows.width() != layout.width {
            rows.each(|row| layout.check_width(&rows.row(row)))?;
        }
        let cells = |role: Role| {
            layout
                .column(role)
                .map(|column| rows.column(layout.fields_of(column, rows)))
        };
        if matches!(layout.purpose, Purpose::OneClass(_)) && layout.role_of(0) != Some(Role::Score)
        {
            rows.each(|row| refuse_total(rows.cell(row, [0; 2])))?;
        }
        self.cut_subjects(rows)?;
        self.fill_classes(rows)?;
        self.join_probes(rows);
        self.scores.resize(rows.len(), f64::NAN);
        if let Some(numbers) = layout
            .column(Role::Score)
            .and_then(|column| rows.numbers(column))
        {
            self.scores
                .iter_mut()
                .zip(numbers)
                .for_each(|(score, number)| *score = number);
        } else if let Some(column) = layout.column(Role::Score) {
            let (fields, decimal) = (layout.fields_of(column, rows), layout.profile.decimal);
            // If the first score is too long for the fast parser, most others are too.
            let is_quick =
                decimal == Decimal::Point && rows.cell(0, fields).len() <= short_decimal::LONGEST;
            if !(is_quick
                && short_decimal::parse_each(rows.text, rows.places(fields), &mut self.scores))
            {
                convert(
                    rows,
                    rows.column(fields),
                    &mut self.scores,
                    move |text, read: f64| {
                        if is_quick && !read.is_nan() {
                            Ok(read)
                        } else {
                            score(text, decimal)
                        }
                    },
                )?;
            }
        }
        if let Some(counts) = cells(Role::Count) {
            self.counts.resize(rows.len(), 0);
            convert(rows, counts, &mut self.counts, |text, _| count(text))?;
        }
        Ok(())
    }

    fn cut_subjects(&mut self, rows: &Rows) -> Result<(), RowError> {
        let Some((columns, pattern)) = self
            .layout
            .pattern_columns()
            .zip(self.layout.id_pattern.as_ref())
        else {
            return Ok(());
        };
        let [model, subject] = columns.map(|column| self.layout.fields_of(column, rows));
        self.subject_pairs.clear();
        rows.each(|row| {
            let mut cut = |fields| self.subjects.number(rows.cell(row, fields), pattern);
            self.subject_pairs.push([cut(model)?, cut(subject)?]);
            Ok(())
        })
    }

    fn fill_classes(&mut self, rows: &Rows) -> Result<(), RowError> {
        let (layout, classes) = (self.layout, &mut self.classes);
        let cells = |role: Role| {
            layout
                .column(role)
                .map(|column| rows.column(layout.fields_of(column, rows)))
        };
        classes.clear();
        match layout.purpose {
            Purpose::OneClass(class) => classes.resize(rows.len(), class),
            Purpose::ScoresForKey | Purpose::TrialList | Purpose::Trials => {
                classes.resize(rows.len(), Class::Genuine)
            }
        }
        if let Some(attacks) = cells(Role::Attack) {
            convert(rows, attacks, classes, |attack, class| {
                Ok(if names_an_attack(attack) {
                    Class::Attack
                } else {
                    class
                })
            })?;
        }
        if !matches!(layout.purpose, Purpose::Trials | Purpose::TrialList) {
            return Ok(());
        }
        let tells_liveness = layout.labels_tell_liveness();
        let by_identity = |is_same: bool| {
            if is_same {
                Class::Genuine
            } else {
                Class::Impostor
            }
        };
        match (
            cells(Role::Label),
            &layout.label_values,
            cells(Role::Model).zip(cells(Role::Subject)),
        ) {
            (Some(labels), ..) if layout.has(Role::Attack) => {
                convert(rows, labels, classes, |label, marked| {
                    layout.class_beside_attack(label, marked, tells_liveness)
                })
            }
            (Some(labels), None, _) => classify(rows, labels, classes, |label| {
                usual_class(label).ok_or_else(|| unusual_label(label))
            }),
            (Some(labels), Some(values), _) => classify(rows, labels, classes, |label| {
                values
                    .class_of(label)
                    .ok_or_else(|| unlisted_label(label, values))
            }),
            _ if !self.subject_pairs.is_empty() => classify(
                rows,
                self.subject_pairs.iter(),
                classes,
                |[model, subject]| Ok(by_identity(model == subject)),
            ),
            (None, _, Some((models, subjects))) => {
                classify(rows, models.zip(subjects), classes, |ids| match ids {
                    ([], _) | (_, []) if layout.may_lack_ids => Ok(Class::Impostor),
                    ([], _) | (_, []) => Err(no_id()),
                    (model, subject) if same(model, subject) => Ok(Class::Genuine),
                    (_, subject) if is_attacker(subject) => Ok(Class::Attack),
                    _ => Ok(Class::Impostor),
                })
            }
            // A key file that lists only the mates has only genuine rows.
            (None, _, None) => Ok(()),
        }
    }
}

/// Remembers the subject of each id, since a regular expression takes far longer than a look-up.
#[derive(Default)]
struct SubjectCache {
    ids: Names,
    subject_of_id: Vec<u32>,
    names: Names,
}

impl SubjectCache {
    fn number(&mut self, id: &[u8], pattern: &regex::Regex) -> Result<u32> {
        const MOST_IDS: usize = 1 << 20;
        if let Some(known) = self.ids.find([id]) {
            return Ok(self.subject_of_id[known as usize]);
        }
        let text = String::from_utf8_lossy(id);
        let subject = subject_in(&text, pattern).or_fail(|| {
            error!(
                InvalidValue,
                "--id-pattern finds no subject in {}",
                quoted(id)
            )
        })?;
        let number = self.names.number([subject.as_bytes()]);
        if self.ids.len() < MOST_IDS {
            self.ids.number([id]);
            self.subject_of_id.push(number);
        }
        Ok(number)
    }
}

impl Layout {
    /// The first and the last field of a column. Surplus fields belong to a probe with spaces.
    #[inline]
    pub fn fields_of(&self, column: usize, rows: &Rows) -> [usize; 2] {
        match self.column(Role::Probe) {
            Some(probe) if self.probe_has_spaces && column >= probe => {
                let last = column + rows.width() - self.width;
                [if column == probe { column } else { last }, last]
            }
            _ => [column; 2],
        }
    }

    /// The class of a row with this `label`, which its `attack` column has `marked` as an attack or
    /// not.
    #[inline]
    fn class_beside_attack(
        &self,
        label: &[u8],
        marked: Class,
        tells_liveness: bool,
    ) -> Result<Class> {
        let class = match &self.label_values {
            Some(values) => values.class_of(label),
            None => usual_class(label),
        };
        // An attack may be labelled with the identity that it claims, but is never bona fide.
        let is_bona_fide = || {
            matches!(look_up(label), Some((_, LabelKind::Liveness)))
                || self
                    .label_values
                    .as_ref()
                    .is_some_and(|values| values.0.iter().any(|(class, _)| *class == Class::Attack))
        };
        match (class, &self.label_values) {
            (Some(Class::Genuine), _)
                if marked != Class::Attack || tells_liveness || is_bona_fide() =>
            {
                Ok(Class::Genuine)
            }
            (Some(_), _) if tells_liveness => Ok(Class::Attack),
            _ if marked == Class::Attack && !label.is_empty() => Ok(Class::Attack),
            (Some(class), _) => Ok(class),
            (None, Some(values)) => Err(unlisted_label(label, values)),
            (None, None) => Err(unusual_label(label)),
        }
    }

    fn check_width(&self, row: &Row) -> Result<()> {
        if row.width() > self.width && (self.probe_has_spaces || row.filled_width() <= self.width) {
            return Ok(());
        }
        let is_spaced_and_known =
            self.profile.separator == Separator::Spaces && self.known.is_some();
        let advice = match row.width() {
            5.. if is_spaced_and_known && self.width == 4 => {
                "if paths hold spaces, add --parser 4column"
            }
            6.. if is_spaced_and_known => "if paths hold spaces, add --parser 4column or 5column",
            4 if is_spaced_and_known => {
                "if the longer rows have spaces in their paths, add --parser 4column"
            }
            width if width > self.width && self.profile.separator == Separator::Comma => {
                "a field that holds a comma needs quotes around it"
            }
            _ => "complete the row, or start it with # if it is a comment",
        };
        let (found, layout) = (counted(row.width(), "field"), self.reading().layout);
        bail!(
            MalformedRow,
            "{} has {found}, not the {} of {layout}; {advice}",
            quoted(row.raw()),
            self.width
        )
    }

    #[cold]
    fn repeats_header(&self, row: &Row) -> bool {
        let headings = self
            .profile
            .preamble
            .header
            .iter()
            .flat_map(|header| header.filled());
        headings
            .map(str::as_bytes)
            .eq(row.fields().filter(|field| !field.is_empty()))
    }
}

/// Updates each row's value from its cells, stopping at the first error.
#[inline(never)]
fn convert<Cells, T: Copy>(
    rows: &Rows,
    cells: impl Iterator<Item = Cells>,
    values: &mut [T],
    new: impl Fn(Cells, T) -> Result<T>,
) -> Result<(), RowError> {
    for (row, (cells, value)) in cells.zip(values).enumerate() {
        *value = new(cells, *value).map_err(|error| RowError {
            line: rows.line(row),
            error,
        })?;
    }
    Ok(())
}

/// Gives a class to each row that is not yet known to be an attack.
#[inline(always)]
fn classify<Cells>(
    rows: &Rows,
    cells: impl Iterator<Item = Cells>,
    classes: &mut [Class],
    class_of: impl Fn(Cells) -> Result<Class>,
) -> Result<(), RowError> {
    convert(rows, cells, classes, |cells, class| {
        if class == Class::Attack {
            Ok(class)
        } else {
            class_of(cells)
        }
    })
}

#[cold]
fn unlisted_label(label: &[u8], values: &LabelValues) -> Error {
    error!(
        InvalidValue,
        "the label {} is none of {values}",
        quoted(label)
    )
}

#[cold]
fn unusual_label(label: &[u8]) -> Error {
    if label.is_empty() {
        return error!(
            InvalidValue,
            "the label is empty; fill it in, or remove the row if it is no trial"
        );
    }
    error!(
        InvalidValue,
        "{} is not a label such as 1 and 0, or target and nontarget; say what the labels mean \
         with --classes",
        quoted(label)
    )
}

#[cold]
fn no_id() -> Error {
    error!(
        MalformedRow,
        "the row lacks its model or its subject; fill that in, or start the row with # if it is a \
         comment"
    )
}
