//! Reading a matrix of scores, with a row for each probe and a column for each model.

use std::path::Path;

use super::matrix_form::MatrixForm;
use super::reader::{ReadSet, Reader};
use crate::error::{Error, OrFail, Result, ensure, error};
use crate::input::ids::subject_in;
use crate::input::tables::header::HeaderRule;
use crate::input::trials::decode;
use crate::input::vectors::labels;
use crate::input::vectors::labels::LabelOptions;
use crate::input::vectors::matrix::RowNames;
use crate::input::{Data, Row, Table, Use};
use crate::report::Note;
use crate::support::names::Names;
use crate::support::text::{counted, lossy, quoted};
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::{Collecting, Collector};

/// The subjects of the rows, where a file of labels gives them.
struct RowLabels {
    subjects: Vec<String>,
    /// The line of each row.
    lines: Vec<u64>,
}

struct ScoreMatrix<'a> {
    form: &'a MatrixForm,
    /// The subject of each column's model, and its number among `subjects`.
    models: Vec<(String, u32)>,
    subjects: Names,
    rows: Option<RowLabels>,
    /// Whether the rows and the columns are the same samples, so that some meet themselves.
    meets_itself: bool,
    reader: &'a Reader,
}

/// One thread's share of the rows.
struct Share<'a> {
    collector: Collector<'a>,
    classes: Vec<Class>,
    scores: Vec<f64>,
    self_pairs: u64,
    /// The scores left of the diagonal, and those right of it.
    halves: [Half; 2],
}

/// Tells whether one side of a diagonal holds only a filler.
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

impl Reader {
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
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        ensure!(
            !form.has_only_default_names(),
            MissingOption,
            "{} seems to be a matrix of scores, but names no subjects; give them with \
             --row-labels and --column-labels, or if each row is a trial, use --columns",
            table.name
        );
        let meets_itself =
            self.options.id_pattern.is_some() || form.compares_samples_with_themselves();
        let models = form.column_names.clone();
        self.read_matrix(table, &form, models, None, meets_itself, collecting)
    }

    pub(super) fn read_labelled_matrix(
        &self,
        path: &Path,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        let row_labels = self
            .options
            .row_labels
            .as_ref()
            .expect("the caller has checked");
        // Labels are paired with the rows before any score is read.
        self.files.keep_for_rereading(path)?;
        let table = self.open_table(path)?;
        let form = MatrixForm::with_repeated_names(&table, None).unwrap_or_else(|| {
            MatrixForm::of(table.profile(HeaderRule {
                given: self.options.scores.has_header,
                ..HeaderRule::knowing(&|_| false)
            }))
        });
        let (file, (names, lines)) = (table.name.clone(), form.list_rows(table)?);
        let labels_of = |path: &Path, count: usize, names: &[String], noun| {
            let names = RowNames {
                source: &file,
                noun,
                count,
                names,
                lines: if noun == "row" { &lines } else { &[] },
            };
            labels::read(
                &self.files,
                &Data::File(path.to_owned()),
                names,
                LabelOptions::default(),
            )
        };
        let subjects = labels_of(row_labels, lines.len(), &names, "row")?;
        let width = form.scores.len();
        let (models, meets_itself) = if let Some(path) = &self.options.column_labels {
            let models = labels_of(path, width, &form.column_names, "column")?;
            let meets_itself = models == subjects && form.has_scores_of_samples_with_themselves();
            (models, meets_itself)
        } else {
            ensure!(
                width == lines.len()
                    && (names.is_empty()
                        || form.column_names.is_empty()
                        || names == form.column_names),
                MissingOption,
                "{file} has {} rows and {width} columns, which are not the same samples, so the \
                 columns need labels too; give them with --column-labels",
                lines.len()
            );
            (subjects.clone(), true)
        };
        let rows = Some(RowLabels { subjects, lines });
        self.read_matrix(
            self.open_table(path)?,
            &form,
            models,
            rows,
            meets_itself,
            collecting,
        )
    }

    fn read_matrix(
        &self,
        mut table: Table,
        form: &MatrixForm,
        models: Vec<String>,
        rows: Option<RowLabels>,
        meets_itself: bool,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        let (file, options) = (table.name.clone(), &self.options);
        ensure!(
            options.conditions.is_empty()
                && options.group_by.is_none()
                && options.fold_column.is_none()
                && options.label_values.is_none(),
            error!(
                ConflictingOptions,
                "a matrix of scores has no columns to filter, group or take labels from; for \
                 groups, add --subject-table"
            )
            .at(&file)
        );
        let mut matrix = ScoreMatrix {
            form,
            models: Vec::new(),
            subjects: Names::default(),
            rows,
            meets_itself,
            reader: self,
        };
        for name in &models {
            let subject = matrix.subject_of(name).map_err(|error| error.at(&file))?;
            matrix.models.push((
                subject.to_owned(),
                matrix.subjects.number([subject.as_bytes()]),
            ));
        }
        table.follow(&form.profile);
        table.read_only(form.uses(Use::Numbers));
        let new_share = || Share {
            collector: collecting.collector(),
            classes: Vec::new(),
            scores: Vec::new(),
            self_pairs: 0,
            halves: Default::default(),
        };
        let shares = table.scan(new_share, |share, rows| {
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
        let collected =
            Collector::finish_all(shares.into_iter().map(|share| share.collector).collect())?;
        ensure!(
            self_pairs == 0 || collected.whole.genuine.attempts() > 0,
            error!(
                Implausible,
                "the matrix compares samples with themselves, which proves nothing, and no two \
                 others have one subject; cut the subjects out of the names with --id-pattern, or \
                 give them with --row-labels"
            )
            .at(&file)
        );
        let layout = format!(
            "a matrix with a row for each probe, and {}",
            counted(models.len(), "model")
        );
        let mut reading = form.profile.reading(layout, &[]);
        if self_pairs > 0 && matrix.rows.is_some() && options.column_labels.is_none() {
            reading.left_out.push("the diagonal".to_owned());
        } else if self_pairs > 0 {
            self.files.note(Note::SelfPairs {
                file,
                count: self_pairs,
            });
        }
        Ok(ReadSet {
            collected,
            classes_from: None,
            readings: vec![reading],
        })
    }
}

impl ScoreMatrix<'_> {
    fn subject_of<'n>(&self, name: &'n str) -> Result<&'n str> {
        ensure!(
            !name.is_empty(),
            MalformedRow,
            "the row lacks its model or its subject; fill that in, or start the row with # if it \
             is a remark"
        );
        match &self.reader.options.id_pattern {
            Some(pattern) => subject_in(name, pattern).or_fail(|| {
                error!(
                    InvalidValue,
                    "--id-pattern finds no subject in {}",
                    quoted(&name)
                )
            }),
            None => Ok(name),
        }
    }

    fn add(&self, share: &mut Share, row: &Row) -> Result<()> {
        let (form, width) = (self.form, self.form.profile.width());
        ensure!(
            row.has_width(width),
            MalformedRow,
            "the row of {} has {}, but the other rows have {width}{}",
            quoted(row.field(0)),
            counted(row.filled_width(), "field"),
            String::new()
        );
        let name = form
            .names
            .map(|column| row.text(column))
            .unwrap_or_default();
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
                .push(decode::score_in(row, column, form.profile.decimal)?);
        }
        // Several rows may have one name, and each is a probe.
        let probe = if name.is_empty() {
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
            let batch = MatrixRow {
                classes: &share.classes[columns.clone()],
                scores: &share.scores[columns.clone()],
                models: &self.models[columns],
                subject,
                probe: &probe,
                line: row.line,
            };
            if diagonal.is_some() {
                share.halves[half].add(batch.scores);
            }
            share
                .collector
                .add_batch(&batch)
                .map_err(|(_, error)| error)?;
        }
        Ok(())
    }
}

/// The trials of one probe.
struct MatrixRow<'a> {
    classes: &'a [Class],
    scores: &'a [f64],
    models: &'a [(String, u32)],
    subject: &'a str,
    probe: &'a str,
    line: u64,
}

impl Batch for MatrixRow<'_> {
    fn classes(&self) -> &[Class] {
        self.classes
    }

    fn scores(&self) -> &[f64] {
        self.scores
    }

    fn trial(&self, column: usize) -> Trial<'_> {
        Trial {
            class: self.classes[column],
            score: self.scores[column],
            count: 1,
            model: self.models[column].0.as_bytes(),
            subject: self.subject.as_bytes(),
            probe: self.probe.as_bytes(),
            line: self.line,
            ..Trial::default()
        }
    }
}
