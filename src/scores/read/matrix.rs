//! Reading a matrix of scores, with a row for each probe and a column for each model.

use std::borrow::Cow;

use indexmap::IndexSet;
use regex::Regex;

use super::matrix_form::MatrixForm;
use super::reader::Reader;
use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::input::spellings::{near_twins, near_twins_note, subject_in};
use crate::input::tables::header::{HeaderRule, refuse_total};
use crate::input::trials::fields;
use crate::input::trials::key::open_table;
use crate::input::trials::options::Diagonal;
use crate::input::trials::scan::ReadSet;
use crate::input::vectors::labels;
use crate::input::vectors::labels::LabelOptions;
use crate::input::vectors::matrix::{RowNames, check_width};
use crate::input::{Data, Row, Table, Use};
use crate::report::Note;
use crate::scores::Class;
use crate::scores::read::reader::unlabelled_matrix;
use crate::support::names::Names;
use crate::support::text::{counted, quoted};
use crate::trials::batch::{Batch, Field, Numbers};
use crate::trials::sink::Sink;

/// The subjects of the rows, where a file of labels gives them.
struct RowLabels {
    subjects: Vec<String>,
    /// The line of each row.
    lines: Vec<u64>,
    /// Whether the columns have no labels of their own.
    are_also_columns: bool,
}

struct ScoreMatrix<'a> {
    form: &'a MatrixForm,
    /// The subject of each column's model, and its number among `subjects`.
    models: Vec<(String, u32)>,
    subjects: Names,
    rows: Option<RowLabels>,
    /// Whether the rows and the columns are the same samples, so that some are compared with
    /// themselves.
    meets_itself: bool,
    /// The name of each such sample, both as a model and as a probe.
    samples: Vec<String>,
    pattern: Option<&'a Regex>,
    sink: &'a dyn Sink,
}

/// One thread's share of the rows.
#[derive(Default)]
struct ThreadState {
    classes: Vec<Class>,
    scores: Vec<f64>,
    self_pairs: u64,
    has_genuine: bool,
    /// The scores left of the diagonal, and those right of it.
    halves: [Half; 2],
}

/// Tracks whether one side of the diagonal holds only a filler value.
#[derive(Clone, Copy, Default)]
struct Half {
    count: usize,
    first: Option<f64>,
    varies: bool,
}

impl Half {
    fn add(&mut self, scores: &[f64]) {
        let Some(first) = self.first.or(scores.first().copied()) else {
            return;
        };
        self.first = Some(first);
        self.count += scores.len();
        self.varies = self.varies
            || scores
                .iter()
                .any(|&score| score != first && !(score.is_nan() && first.is_nan()));
    }

    fn merge(mut self, other: Self) -> Self {
        let count = self.count + other.count;
        self.add(other.first.as_slice());
        Self {
            count,
            varies: self.varies || other.varies,
            ..self
        }
    }

    /// A few equal scores may be chance, unless they are zero or missing.
    fn is_filler(self) -> bool {
        let is_blank = self
            .first
            .is_some_and(|first| first == 0.0 || !first.is_finite());
        !self.varies && (is_blank || self.count >= 6)
    }
}

impl Reader<'_> {
    /// The form of a table whose header repeats its row names.
    pub(super) fn named_matrix(&self, table: &Table) -> Option<MatrixForm> {
        let is_given = self.options.scores.columns.is_some() || self.options.parser.is_some();
        if is_given
            || self.options.score_column.is_some()
            || self.options.scores.has_header == Some(false)
        {
            return None;
        }
        MatrixForm::with_repeated_names(table, self.options.id_pattern.as_ref())
    }

    pub(super) fn read_named_matrix(
        &self,
        table: Table,
        form: MatrixForm,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        ensure!(
            !form.has_only_default_names(),
            unlabelled_matrix(&table.name)
        );
        let meets_itself = self.options.id_pattern.is_some()
            || (form.has_same_names()
                && form.compares_samples_with_themselves(&form.column_names)?);
        let models = form.column_names.clone();
        self.read_matrix(table, &form, models, None, meets_itself, sink)
    }

    pub(super) fn read_labelled_matrix(
        &self,
        data: &Data,
        row_labels: Option<&Data>,
        column_labels: Option<&Data>,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        // Labels are paired with the rows before any score is read.
        data.keep_for_rereading(self.files)?;
        let table = open_table(self.files, data)?;
        let form = MatrixForm::with_repeated_names(&table, None).unwrap_or_else(|| {
            MatrixForm::of(table.profile(HeaderRule {
                given: self.options.scores.has_header,
                ..HeaderRule::knowing(&|_| false)
            }))
        });
        let (file, (names, lines)) = (table.name.clone(), form.list_rows(table)?);
        let labels_of = |data: &Data, count: usize, names: &[String], noun| {
            let names = RowNames {
                has_shuffled_index: false,
                source: &file,
                noun,
                count,
                names,
                lines: if noun == "row" { &lines } else { &[] },
            };
            labels::read(self.files, data, names, LabelOptions::default())
        };
        let (width, diagonal) = (form.scores.len(), self.options.diagonal);
        ensure!(
            diagonal.is_none() || width == lines.len(),
            ShapeMismatch,
            "{file} has {} rows and {width} columns, but --diagonal is for a square matrix",
            lines.len()
        );
        let has_shared_names =
            row_labels.is_none() && names.iter().any(|name| form.column_names.contains(name));
        let subjects = match row_labels {
            Some(data) => labels_of(data, lines.len(), &names, "row")?,
            None if has_shared_names => names.clone(),
            None if diagonal == Some(Diagonal::Genuine) => {
                (1..=width).map(|number| number.to_string()).collect()
            }
            None => bail!(unlabelled_matrix(&file)),
        };
        let models = match column_labels {
            Some(data) => labels_of(data, width, &form.column_names, "column")?,
            None if has_shared_names => form.column_names.clone(),
            None => {
                ensure!(
                    row_labels.is_none()
                        || (width == lines.len()
                            && (names.is_empty()
                                || form.column_names.is_empty()
                                || names == form.column_names)),
                    MissingOption,
                    "{file} has {} rows and {width} columns, which are not the same samples, so \
                     the columns need labels too; give them with --column-labels",
                    lines.len()
                );
                subjects.clone()
            }
        };
        ensure!(
            diagonal.is_none() || models == subjects,
            ConflictingOptions,
            "the rows and the columns of {file} are not named alike and in one order, so \
             --diagonal does not apply"
        );
        let meets_itself = match diagonal {
            Some(diagonal) => diagonal == Diagonal::SameSample,
            None => {
                column_labels.is_none()
                    || (models == subjects && form.compares_samples_with_themselves(&models)?)
            }
        };
        let rows = Some(RowLabels {
            subjects,
            lines,
            are_also_columns: column_labels.is_none() || diagonal.is_some(),
        });
        self.read_matrix(
            open_table(self.files, data)?,
            &form,
            models,
            rows,
            meets_itself,
            sink,
        )
    }

    fn read_matrix(
        &self,
        mut table: Table,
        form: &MatrixForm,
        models: Vec<String>,
        rows: Option<RowLabels>,
        meets_itself: bool,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        let (file, options) = (table.name.clone(), &self.options);
        ensure!(
            options.conditions.is_empty()
                && options.attributes.is_empty()
                && options.label_values.is_none(),
            error!(
                ConflictingOptions,
                "a matrix of scores has no columns to filter, group or take labels from; for \
                 groups, add --subject-table"
            )
            .at(&file)
        );
        let samples = match &rows {
            _ if !meets_itself => Vec::new(),
            _ if form.has_same_distinct_names() => form.column_names.clone(),
            Some(rows) => rows
                .lines
                .iter()
                .map(|line| format!("row {line}"))
                .collect(),
            None => Vec::new(),
        };
        let mut matrix = ScoreMatrix {
            samples,
            form,
            models: Vec::new(),
            subjects: Names::default(),
            rows,
            meets_itself,
            pattern: options.id_pattern.as_ref(),
            sink,
        };
        form.column_names
            .iter()
            .try_for_each(|name| refuse_total(name.as_bytes()))
            .at(|| &file)?;
        for name in &models {
            let subject = matrix.subject_of(name).map_err(|error| error.at(&file))?;
            matrix.models.push((
                subject.to_string(),
                matrix.subjects.number([subject.as_bytes()]),
            ));
        }
        table.follow(&form.profile);
        table.read_only(form.uses(Use::Numbers));
        let shares = table.scan(ThreadState::default, |share, rows| {
            rows.each(|index| matrix.add(share, &rows.row(index)))
        })?;

        let self_pairs = shares.iter().map(|share| share.self_pairs).sum();
        let is_filler = |half: usize| {
            shares
                .iter()
                .map(|share| share.halves[half])
                .fold(Half::default(), Half::merge)
                .is_filler()
        };
        ensure!(
            is_filler(0) == is_filler(1),
            error!(
                Implausible,
                "one side of the diagonal holds only one value; mirror the other side, as \
                 numpy.triu(m) + numpy.triu(m, 1).T does with the upper one"
            )
            .at(&file)
        );
        ensure!(
            self_pairs == 0 || shares.iter().any(|share| share.has_genuine),
            error!(
                Implausible,
                "the matrix compares samples with themselves, which proves nothing, and no two \
                 others have one subject; cut the subjects out of the names with --id-pattern, or \
                 give them with --row-labels"
            )
            .at(&file)
        );
        let first_names = form
            .names
            .iter()
            .flat_map(|&names| form.profile.columns[names].distinct());
        if let Some(twins) = near_twins(
            form.column_names
                .iter()
                .map(String::as_str)
                .chain(first_names)
                .collect::<IndexSet<_>>()
                .iter()
                .map(|name| name.as_bytes()),
        ) {
            self.files.note(near_twins_note(&file, twins));
        }
        let layout = format!(
            "a matrix with a row for each probe, and {}",
            counted(models.len(), "model")
        );
        let mut reading = form.profile.reading(layout, &[]);
        if self_pairs > 0 && matrix.rows.is_some_and(|rows| rows.are_also_columns) {
            reading.left_out.push("the diagonal".to_owned());
        } else if self_pairs > 0 {
            self.files.note(Note::SelfPairs {
                file,
                count: self_pairs,
            });
        }
        Ok(ReadSet {
            classes_from: None,
            readings: vec![reading],
        })
    }
}

impl ScoreMatrix<'_> {
    fn subject_of<'n>(&self, name: &'n str) -> Result<Cow<'n, str>> {
        ensure!(
            !name.is_empty(),
            MalformedRow,
            "the row lacks its model or its subject; fill that in, or start the row with # if it \
             is a comment"
        );
        match self.pattern {
            Some(pattern) => subject_in(name, pattern).or_fail(|| {
                error!(
                    InvalidValue,
                    "--id-pattern finds no subject in {}",
                    quoted(name)
                )
            }),
            None => Ok(name.into()),
        }
    }

    fn add(&self, share: &mut ThreadState, row: &Row) -> Result<()> {
        let form = self.form;
        check_width(row, &form.profile)?;
        let name = form
            .names
            .map(|column| row.text(column))
            .unwrap_or_default();
        refuse_total(name.as_bytes())?;
        let (label, place) = match &self.rows {
            Some(rows) => {
                let place = rows.lines.partition_point(|&line| line < row.line);
                (
                    rows.subjects.get(place).map_or("", String::as_str),
                    Some(place),
                )
            }
            None => (name.as_str(), form.column_like(&name, row.line)),
        };
        let (subject, diagonal) = (self.subject_of(label)?, place.filter(|_| self.meets_itself));
        let number = self.subjects.find([subject.as_bytes()]);
        share.classes.clear();
        share.classes.extend(self.models.iter().map(|(_, model)| {
            if Some(*model) == number {
                Class::Genuine
            } else {
                Class::Impostor
            }
        }));
        share.scores.clear();
        for column in form.scores.clone() {
            share
                .scores
                .push(fields::score_in(row, column, form.profile.decimal)?);
        }
        // Several rows may have one name, and each is a probe.
        let probe = if let Some(sample) = diagonal.and_then(|place| self.samples.get(place)) {
            sample.clone()
        } else if name.is_empty() {
            format!("row {}", row.line)
        } else {
            format!("{name} (row {})", row.line)
        };
        let count = share.scores.len();
        let runs = diagonal.map_or([0..count, 0..0], |diagonal| {
            [0..diagonal, diagonal + 1..count]
        });
        share.self_pairs += u64::from(diagonal.is_some());
        for (half, columns) in runs
            .into_iter()
            .enumerate()
            .filter(|(_, columns)| !columns.is_empty())
        {
            let (classes, scores) = (
                &share.classes[columns.clone()],
                &share.scores[columns.clone()],
            );
            share.has_genuine = share.has_genuine || classes.contains(&Class::Genuine);
            if diagonal.is_some() {
                share.halves[half].add(scores);
            }
            let first_row = row.line * count as u64 + columns.start as u64;
            let batch = Batch::new(Numbers::From(first_row), classes, scores)
                .on_lines(Numbers::Same(row.line))
                .with_columns(self.sink.wanted(), |field| match field {
                    Field::Model if !self.samples.is_empty() => Some(
                        self.samples[columns.clone()]
                            .iter()
                            .map(String::as_bytes)
                            .collect(),
                    ),
                    Field::ModelSubject if self.samples.is_empty() => None,
                    Field::Model | Field::ModelSubject => Some(
                        self.models[columns.clone()]
                            .iter()
                            .map(|(model, _)| model.as_bytes())
                            .collect(),
                    ),
                    Field::ProbeSubject => Some(vec![subject.as_bytes(); columns.len()]),
                    Field::Probe => Some(vec![probe.as_bytes(); columns.len()]),
                    _ => None,
                });
            self.sink.add(batch).map_err(|error| error.error)?;
        }
        Ok(())
    }
}
