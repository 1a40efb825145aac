//! Turning rows into trials. One decoder serves every layout, a column at a time.

use crate::error::{Error, OrFail, Result, bail, error};
use crate::input::ids::subject_in;
use crate::input::text::number::{Decimal, complaint};
use crate::input::trials::labels::{is_attacker, names_an_attack, usual_class};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::input::trials::tally::Tally;
use crate::input::{Row, RowError, Rows, Separator};
use crate::scores::measure::groups::joined_group;
use crate::support::names::{Names, same};
use crate::support::text::{counted, lossy, quoted};
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::Collector;

/// One thread's decoder. Its lists are used again for the next rows.
pub struct Decoder<'l> {
    layout: &'l Layout,
    classes: Vec<Class>,
    scores: Vec<f64>,
    /// Empty where each row is one trial.
    counts: Vec<u64>,
    /// The subjects that a pattern has cut from the ids of each row. Empty without a pattern.
    subject_pairs: Vec<[u32; 2]>,
    subjects: SubjectCache,
    /// The group of each row, where several columns give it.
    group_numbers: Vec<u32>,
    group_names: Names,
    pub tally: Tally<'l>,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Trials(&'a DecodedRows<'a>),
    /// Rows that the user has ruled out, or that compare a sample with itself.
    LeftOut(&'a Rows<'a>),
}

impl<'a> Part<'a> {
    #[inline(always)]
    pub fn rows(self) -> &'a Rows<'a> {
        match self {
            Self::Trials(batch) => batch.rows,
            Self::LeftOut(rows) => rows,
        }
    }
}

type Take<'t> = &'t mut dyn FnMut(Part) -> Result<(), RowError>;

/// Rows that are all sound trials.
pub struct DecodedRows<'a> {
    pub rows: &'a Rows<'a>,
    decoder: &'a Decoder<'a>,
    /// The first and the last field of each id.
    model: Option<[usize; 2]>,
    subject: Option<[usize; 2]>,
    probe: Option<[usize; 2]>,
    group: Option<[usize; 2]>,
    attack_type: Option<[usize; 2]>,
    fold: Option<[usize; 2]>,
}

impl<'a> DecodedRows<'a> {
    #[inline(always)]
    pub fn trial(&self, row: usize) -> Trial<'a> {
        let Decoder {
            classes,
            scores,
            counts,
            subject_pairs,
            subjects,
            group_numbers,
            group_names,
            ..
        } = self.decoder;
        let [model, subject] = match subject_pairs.get(row) {
            Some(pair) => pair.map(|number| subjects.names.get(number)[0]),
            None => [self.id(row, self.model), self.id(row, self.subject)],
        };
        let attack_type = match (classes[row], self.id(row, self.attack_type)) {
            (Class::Attack, []) => subject.strip_prefix(b"attack/").unwrap_or_default(),
            (_, named) if self.attack_type.is_some() && names_an_attack(named) => named,
            _ => &[],
        };
        Trial {
            class: classes[row],
            score: scores[row],
            count: counts.get(row).copied().unwrap_or(1),
            model,
            subject,
            probe: self.id(row, self.probe),
            reference: if subject_pairs.is_empty() {
                &[]
            } else {
                self.id(row, self.model)
            },
            group: group_numbers.get(row).map_or_else(
                || self.id(row, self.group),
                |&number| group_names.get(number)[0],
            ),
            attack_type,
            fold: self.id(row, self.fold),
            key_line: 0,
            line: self.rows.line(row),
        }
    }

    #[inline(always)]
    fn id(&self, row: usize, fields: Option<[usize; 2]>) -> &'a [u8] {
        if let Some(fields) = fields {
            self.rows.cell(row, fields)
        } else {
            &[]
        }
    }
}

impl<'l> Decoder<'l> {
    pub fn new(layout: &'l Layout) -> Self {
        Self {
            layout,
            classes: Vec::new(),
            scores: Vec::new(),
            counts: Vec::new(),
            subject_pairs: Vec::new(),
            subjects: SubjectCache::default(),
            group_numbers: Vec::new(),
            group_names: Names::default(),
            tally: Tally::new(layout),
        }
    }

    /// Passes on the rows in order.
    pub fn decode(&mut self, rows: &Rows, take: Take) -> Result<(), RowError> {
        let layout = self.layout;
        let samples = layout
            .pattern_columns()
            .and(layout.column(Role::Model).zip(layout.column(Role::Probe)));
        if (layout.filter.is_empty() && samples.is_none()) || rows.width() < layout.width {
            return self.decode_kept(rows, take);
        }
        let cell = |row: usize, column: usize| rows.cell(row, layout.fields_of(column, rows));
        let is_wanted = |row: usize| layout.filter.keeps(|column| cell(row, column));
        let is_self_pair = |row: usize| {
            samples.is_some_and(|(a, b)| cell(row, a) == cell(row, b) && !layout.has(Role::Subject))
        };
        let mut start = 0;
        for row in (0..rows.len()).filter(|&row| !is_wanted(row) || is_self_pair(row)) {
            self.decode_kept(&rows.on_lines(rows.line(start)..rows.line(row)), take)?;
            self.tally.leave_out(is_wanted(row));
            take(Part::LeftOut(
                &rows.on_lines(rows.line(row)..rows.line(row + 1)),
            ))?;
            start = row + 1;
        }
        self.decode_kept(&rows.on_lines(rows.line(start)..u64::MAX), take)
    }

    /// Skips any repeat of the header, as files that were joined by `cat` have.
    fn decode_kept(&mut self, rows: &Rows, take: Take) -> Result<(), RowError> {
        let (layout, mut rest) = (self.layout, *rows);
        while rest.len() > 0 {
            let Err(RowError { line, error }) = self.fill(&rest) else {
                self.tally.observe(&rest, &self.scores);
                let fields = |column: Option<usize>| Some(layout.fields_of(column?, &rest));
                return take(Part::Trials(&DecodedRows {
                    rows: &rest,
                    decoder: self,
                    model: fields(layout.column(Role::Model)),
                    subject: fields(layout.column(Role::Subject)),
                    probe: fields(layout.column(Role::Probe)),
                    group: fields(layout.groups.first().copied()),
                    attack_type: fields(layout.attack_types.or(layout.column(Role::Attack))),
                    fold: fields(layout.fold),
                }));
            };
            // A later column may have a fault on an earlier line.
            self.decode_kept(&rest.on_lines(0..line), take)?;
            if !layout.repeats_header(&rest.on_lines(line..line + 1).row(0)) {
                return Err(RowError { line, error });
            }
            rest = rest.on_lines(line + 1..u64::MAX);
        }
        Ok(())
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
        self.cut_subjects(rows)?;
        self.fill_classes(rows)?;
        if layout.impostors_are_genuine {
            for class in &mut self.classes {
                if *class == Class::Impostor {
                    *class = Class::Genuine;
                }
            }
        }
        self.join_groups(rows);
        self.scores.resize(rows.len(), f64::NAN);
        if let Some(numbers) = layout
            .column(Role::Score)
            .and_then(|column| rows.numbers(column))
        {
            self.scores
                .iter_mut()
                .zip(numbers)
                .for_each(|(score, number)| *score = number);
        } else if let Some(scores) = cells(Role::Score) {
            let decimal = layout.profile.decimal;
            convert(rows, scores, &mut self.scores, move |text, _| {
                score(text, decimal)
            })?;
        }
        if let Some(counts) = cells(Role::Count) {
            self.counts.resize(rows.len(), 0);
            convert(rows, counts, &mut self.counts, |text, _| count(text))?;
        }
        Ok(())
    }

    fn join_groups(&mut self, rows: &Rows) {
        let (layout, mut name) = (self.layout, Vec::new());
        if layout.groups.len() < 2 {
            return;
        }
        self.group_numbers.clear();
        for row in 0..rows.len() {
            joined_group(
                layout
                    .groups
                    .iter()
                    .map(|&column| rows.cell(row, layout.fields_of(column, rows))),
                &mut name,
            );
            self.group_numbers.push(self.group_names.number([&name]));
        }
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
            (Some(labels), None, _) if layout.negatives_are_attacks() => {
                classify(rows, labels, classes, |label| {
                    let class = usual_class(label).ok_or_else(|| unusual_label(label))?;
                    Ok(if class == Class::Genuine {
                        class
                    } else {
                        Class::Attack
                    })
                })
            }
            (Some(labels), None, _) => classify(rows, labels, classes, |label| {
                usual_class(label).ok_or_else(|| unusual_label(label))
            }),
            (Some(labels), Some(values), _) => classify(rows, labels, classes, |label| {
                values.class_of(label).or_fail(|| {
                    error!(
                        InvalidValue,
                        "the label {} is none of {values}",
                        quoted(label)
                    )
                })
            }),
            _ if !self.subject_pairs.is_empty() => classify(
                rows,
                self.subject_pairs.iter(),
                classes,
                |[model, subject]| Ok(by_identity(model == subject)),
            ),
            (None, _, Some((models, subjects))) => {
                classify(rows, models.zip(subjects), classes, |ids| match ids {
                    ([], _) | (_, []) => Err(no_id()),
                    (model, subject) if same(model, subject) => Ok(Class::Genuine),
                    (_, subject) if is_attacker(subject) => Ok(Class::Attack),
                    _ => Ok(Class::Impostor),
                })
            }
            // A key that lists only the mates.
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
    /// The first and the last field of a column. A probe with spaces takes up the surplus ones.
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
            _ => "complete the row, or start it with # if it is a remark",
        };
        let (found, layout) = (counted(row.width(), "field"), self.reading(&[]).layout);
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

/// Replaces each row's value by what its cells say, until the first error.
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

#[inline(always)]
pub fn score_in(row: &Row, column: usize, decimal: Decimal) -> Result<f64> {
    match row.number(column) {
        Some(score) => Ok(score),
        None => score(row.field(column), decimal),
    }
}

#[inline(always)]
fn score(text: &[u8], decimal: Decimal) -> Result<f64> {
    if let Some(score) = decimal.parse(text) {
        Ok(score)
    } else {
        failure(text)
    }
}

/// An empty score, or R's word for one, is a failure to acquire.
#[cold]
fn failure(text: &[u8]) -> Result<f64> {
    if matches!(text, b"" | b"NA") {
        Ok(f64::NAN)
    } else {
        bail!(
            InvalidValue,
            "{}, or nan for a failure to acquire",
            complaint(text, "a score")
        )
    }
}

#[inline]
pub fn count(text: &[u8]) -> Result<u64> {
    let whole = text.strip_suffix(b".0").unwrap_or(text);
    let count = str::from_utf8(whole)
        .ok()
        .and_then(|digits| digits.parse().ok());
    count.ok_or_else(|| {
        error!(
            InvalidValue,
            "{} is not a count; write a whole number below 2^63",
            quoted(text)
        )
    })
}

#[cold]
fn unusual_label(label: &[u8]) -> Error {
    error!(
        InvalidValue,
        "{} is not a label such as 1 and 0, or target and nontarget; say what the labels mean \
         with --classes, or name another column with --columns",
        quoted(label)
    )
}

#[cold]
fn no_id() -> Error {
    error!(
        MalformedRow,
        "the row lacks its model or its subject; fill that in, or start the row with # if it is a \
         remark"
    )
}

impl DecodedRows<'_> {
    pub fn add_to(&self, collector: &mut Collector) -> Result<(), RowError> {
        collector.add_batch(self).map_err(|(row, error)| RowError {
            line: self.rows.line(row),
            error,
        })
    }
}

impl Batch for DecodedRows<'_> {
    fn classes(&self) -> &[Class] {
        &self.decoder.classes
    }

    fn scores(&self) -> &[f64] {
        &self.decoder.scores
    }

    fn counts(&self) -> &[u64] {
        &self.decoder.counts
    }

    #[inline(always)]
    fn trial(&self, row: usize) -> Trial<'_> {
        DecodedRows::trial(self, row)
    }
}
