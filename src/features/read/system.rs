//! One system's vectors, centred, pooled and labelled as the options say.

use std::borrow::Cow;

use regex::Regex;

use crate::analysis::protocol::Protocol;
use crate::error::question::Answer;
use crate::error::{Doubt, Error, OrFail, Question, Result, ensure, error};
use crate::features::input::Input;
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::features::measure::{cohort, pooling};
use crate::features::options::Options;
use crate::features::read::lists;
use crate::input::spellings::{loose_form, subject_in};
use crate::input::text::number::is_missing;
use crate::input::trials::side_tables::WantedColumns;
use crate::input::vectors::labels::LabelOptions;
use crate::input::vectors::matrix::Matrix;
use crate::input::vectors::vector_file::VectorFile;
use crate::input::vectors::{self, VectorOptions, labels};
use crate::input::{Data, Files, LabelledVectors, Opened};
use crate::options::own_or_shared;
use crate::report::Note;
use crate::support::buffer::Buffer;
use crate::support::names::Names;
use crate::support::statistics::mean;
use crate::support::text::quoted;

pub struct System {
    gallery: Samples,
    probes: Option<Samples>,
    pub identities: Names,
    measure: Measure,
}

impl System {
    /// `number` is the system's index.
    pub fn read(
        files: &Files,
        input: &Input,
        number: usize,
        options: &Options,
        attributes: WantedColumns,
    ) -> Result<Self> {
        let mut reading = SystemReader {
            files,
            options,
            attributes,
            number,
            first: None,
            headings: Vec::new(),
            offset: None,
            identities: Names::default(),
            cameras: Names::default(),
            has_met_junk: false,
            leaves_one_out: input.probes.is_none(),
        };
        let lists = &options.lists;
        let (mut gallery, mut probes) = if options.metric.is_given() {
            reading.matrix_of_scores(input)?
        } else {
            let gallery =
                reading.samples(&input.gallery, [&lists.names, &options.reid.cameras], true)?;
            let of_probes = |probes| {
                reading.samples(
                    probes,
                    [&lists.probe_names, &options.reid.probe_cameras],
                    false,
                )
            };
            (gallery, input.probes.as_ref().map(of_probes).transpose()?)
        };
        // Many loaders of Market-1501 have dropped its junk already.
        let has_own_junk = options.metrics.benchmarks.protocol != Some(Protocol::Market1501);
        if has_own_junk && !options.reid.junk.is_empty() && !reading.has_met_junk {
            files.note(Note::NoJunk {
                gallery: gallery.matrix.source.clone(),
            });
        }
        if let Some(data) = reading.own(&lists.cohort) {
            let vectors = reading.open(data, true)?;
            let cohort = Samples::of_every_row(
                reading.centred(vectors.into_matrix(files)?)?,
                options.metric,
            )?;
            let top = lists.cohort_top.unwrap_or(cohort.len());
            ensure!(
                top <= cohort.len(),
                InvalidOption,
                "{} has {} vectors, so there are no {top} highest scores to take; ask for fewer",
                cohort.matrix.source,
                cohort.rows.len()
            );
            for samples in probes.iter_mut().chain([&mut gallery]) {
                samples.norms =
                    cohort::norms(samples, &cohort, top, options.metric, files.memory())?;
            }
        }
        Ok(Self {
            gallery,
            probes,
            identities: reading.identities,
            measure: options.metric,
        })
    }

    pub fn matchup(&self) -> Matchup<'_> {
        Matchup {
            probes: self.probes.as_ref().unwrap_or(&self.gallery),
            gallery: &self.gallery,
            measure: self.measure,
            filter: None,
        }
    }
}

struct SystemReader<'a> {
    files: &'a Files,
    options: &'a Options,
    attributes: WantedColumns<'a>,
    number: usize,
    /// The name and the width of the first file, which all the others must match.
    first: Option<(String, usize)>,
    /// The feature headings of the first file that has any.
    headings: Vec<String>,
    /// The mean that is taken off every vector, once it is read.
    offset: Option<Vec<f64>>,
    identities: Names,
    cameras: Names,
    has_met_junk: bool,
    leaves_one_out: bool,
}

impl<'a> SystemReader<'a> {
    /// This system's file, from a list with one shared file or one per system.
    fn own(&self, inputs: &'a [Data<'static>]) -> Option<&'a Data<'static>> {
        own_or_shared(inputs, self.number)
    }

    fn columns(&self) -> VectorOptions<'a> {
        VectorOptions {
            attributes: Some(self.attributes),
            wants_no_labels: self.options.has_lists(),
            holds_scores: self.options.metric.is_given(),
            ..self
                .options
                .columns
                .options(self.options.id_pattern.as_ref())
        }
    }

    fn open(&mut self, data: &Data, has_labels: bool) -> Result<VectorFile> {
        let vectors = vectors::open(self.files, data, has_labels, self.columns())?;
        self.check_width(vectors.row_names().source, vectors.width())?;
        if let VectorFile::Read(matrix) = &vectors {
            self.check_headings(matrix)?;
        }
        Ok(vectors)
    }

    /// Features are compared by position, so files that name the same ones must have them in one
    /// order.
    fn check_headings(&mut self, matrix: &Matrix) -> Result<()> {
        if self.headings.is_empty() {
            self.headings.clone_from(&matrix.headings);
        }
        let [ours, theirs] =
            [&self.headings, &matrix.headings].map(std::collections::BTreeSet::from_iter);
        ensure!(
            ours != theirs || self.headings == matrix.headings,
            ShapeMismatch,
            "{} has the features of the gallery in another order; give its columns the same order",
            matrix.source
        );
        Ok(())
    }

    fn check_width(&mut self, source: &str, width: usize) -> Result<()> {
        let (first, first_width) = self.first.get_or_insert((source.to_owned(), width)).clone();
        ensure!(
            width == first_width,
            ShapeMismatch,
            "{source} has {width} numbers in a row, but {first} has {first_width}"
        );
        Ok(())
    }

    fn offset(&mut self) -> Result<Option<&[f64]>> {
        if let (None, Some(data)) = (&self.offset, self.own(&self.options.lists.center)) {
            data.keep_for_rereading(self.files)?;
            self.offset = Some(match data.open(self.files)? {
                // A one-dimensional array is a precomputed mean.
                Opened::Array(array) if array.shape.len() == 1 => {
                    self.check_width(&array.name, array.len())?;
                    let row = VectorFile::Unread {
                        array: array.into_one_row(),
                        names: Vec::new(),
                    };
                    pooling::mean_vector(&row)?
                }
                _ => pooling::mean_vector(&self.open(data, true)?)?,
            });
        }
        Ok(self.offset.as_deref())
    }

    fn centred(&mut self, mut matrix: Matrix) -> Result<Matrix> {
        let memory = self.files.memory();
        if let Some(offset) = self.offset()? {
            memory.reserve("--center", 4 * matrix.rows() * matrix.width())?;
            matrix.subtract(offset);
        }
        self.without_mirrors(matrix)
    }

    /// Adds the two halves of each vector under `--mirrored`. Otherwise, asks the user if IJB
    /// vectors look like insightface's mirrored ones.
    fn without_mirrors(&self, mut matrix: Matrix) -> Result<Matrix> {
        let width = matrix.width();
        if self.options.lists.mirrored {
            ensure!(
                width.is_multiple_of(2),
                ShapeMismatch,
                "{} has {width} numbers in a row, which --mirrored cannot halve",
                matrix.source
            );
            self.files
                .memory()
                .reserve("--mirrored", 4 * matrix.rows() * width)?;
            matrix.add_halves();
        } else if self.options.metrics.benchmarks.protocol == Some(Protocol::Ijb)
            && has_alike_halves(&matrix)
        {
            self.files.ask(
                Doubt::AlikeHalves,
                Question::new(
                    &matrix.source,
                    "the two halves of each vector are alike, as those of an image and its mirror \
                     are",
                    vec![Answer::default().with_flag("mirrored")],
                ),
            )?;
        }
        Ok(matrix)
    }

    fn samples(
        &mut self,
        input: &LabelledVectors,
        [names, cameras]: [&'a [Data<'static>]; 2],
        is_gallery: bool,
    ) -> Result<Samples> {
        let (files, options) = (self.files, self.options);
        let names = self.own(names);
        let mut vectors = self.open(&input.vectors, input.labels.is_some() || names.is_some())?;
        if let Some(data) = names {
            vectors.set_names(lists::read_names(files, data, vectors.row_names())?);
        }
        if !options.has_lists() {
            return self.with_labels(vectors, input.labels.as_ref(), cameras);
        }
        let matrix = match &options.lists.templates {
            Some(data) if is_gallery => self.pooled(&vectors, data)?,
            _ => self.centred(vectors.into_matrix(files)?)?,
        };
        Samples::of_every_row(matrix, options.metric)
    }

    fn with_labels(
        &mut self,
        vectors: VectorFile,
        labels: Option<&Data>,
        cameras: &'a [Data<'static>],
    ) -> Result<Samples> {
        let (matrix, labels) = vectors::with_labels(self.files, vectors, labels, self.columns())?;
        let matrix = self.centred(matrix)?;
        self.labelled(matrix, &labels, self.own(cameras))
    }

    /// The gallery and the probes of a matrix with a row for each probe. A square one whose rows
    /// have no labels of their own has the same samples on both sides.
    fn matrix_of_scores(&mut self, input: &Input) -> Result<(Samples, Option<Samples>)> {
        let (files, Options { lists, reid, .. }) = (self.files, self.options);
        let mut rows = self.open(&input.gallery.vectors, true)?;
        let (source, height, width) = (
            rows.row_names().source.to_owned(),
            rows.row_names().count,
            rows.width(),
        );
        let headings = match &rows {
            VectorFile::Read(matrix) if !matrix.names.is_empty() => matrix
                .headings
                .iter()
                .filter(|heading| !heading.is_empty())
                .cloned()
                .collect(),
            _ => Vec::new(),
        };
        self.leaves_one_out &= height == width
            && reid.probe_cameras.is_empty()
            && lists.probe_names.is_empty()
            && (headings.is_empty() || headings == rows.row_names().names);
        let name = |side: &mut VectorFile, names: Option<&Data>| {
            if let Some(data) = names {
                side.set_names(lists::read_names(files, data, side.row_names())?);
            }
            Ok::<_, Error>(())
        };
        if self.leaves_one_out {
            name(&mut rows, self.own(&lists.names))?;
            return Ok((
                self.with_labels(rows, input.gallery.labels.as_ref(), &reid.cameras)?,
                None,
            ));
        }
        ensure!(
            reid.cameras.is_empty() == reid.probe_cameras.is_empty(),
            MissingOption,
            "{source} has {height} probes and {width} samples of the gallery; give the rows their \
             own --probe-cameras"
        );
        // The columns have no vectors, but are named and labelled as rows are.
        let names = if headings.len() == width {
            headings
        } else {
            Vec::new()
        };
        let mut columns = VectorFile::Read(Matrix::of_rows(
            format!("the gallery in the columns of {source}"),
            Buffer::zeroed(width),
            1,
            names,
        ));
        name(&mut columns, self.own(&lists.names))?;
        name(&mut rows, self.own(&lists.probe_names))?;
        let gallery = self.with_labels(columns, input.gallery.labels.as_ref(), &reid.cameras)?;
        let labels = input
            .probes
            .as_ref()
            .and_then(|probes| probes.labels.as_ref());
        Ok((
            gallery,
            Some(self.with_labels(rows, labels, &reid.probe_cameras)?),
        ))
    }

    fn pooled(&mut self, vectors: &VectorFile, templates: &Data) -> Result<Matrix> {
        let (files, rows) = (self.files, vectors.row_names());
        let weights = self
            .own(&self.options.lists.weights)
            .map(|data| lists::read_weights(files, data, rows))
            .transpose()?;
        let (mut names, mut members) =
            lists::read_templates(files, templates, rows, weights.as_ref())?;
        // A vector that is in no template stands for itself, as Kaldi's test utterances do.
        let mut is_pooled = vec![false; rows.count];
        members
            .iter()
            .flatten()
            .for_each(|&(row, _)| is_pooled[row] = true);
        let taken: foldhash::HashSet<_> = names.iter().cloned().collect();
        for (row, name) in rows
            .names
            .iter()
            .enumerate()
            .filter(|(row, name)| !is_pooled[*row] && !taken.contains(*name))
        {
            names.push(name.clone());
            members.push(vec![(row, 1.0)]);
        }
        files
            .memory()
            .reserve("holding the templates", 8 * names.len() * vectors.width())?;
        let sums = pooling::sums(vectors, &members, self.offset()?)?;
        self.without_mirrors(Matrix::of_rows(
            format!("the templates of {}", rows.source),
            sums,
            vectors.width(),
            names,
        ))
    }

    /// Labels the samples, and leaves out the junk identities.
    fn labelled(
        &mut self,
        matrix: Matrix,
        labels: &[String],
        camera_file: Option<&Data>,
    ) -> Result<Samples> {
        let Options {
            id_pattern, metric, ..
        } = self.options;
        ensure!(
            !labels.is_empty(),
            MissingOption,
            "{} has no names to take identities from; give them with --labels, or --probe-labels \
             for probes",
            matrix.source
        );
        let identities = cut_out(
            labels,
            id_pattern.as_ref(),
            ["identity", "--id-pattern"],
            &matrix,
        )?;
        let identities: Vec<_> = identities.iter().map(|identity| &**identity).collect();
        let mut rows = self.rows_without_junk(&identities);
        ensure!(
            !rows.is_empty(),
            EmptyInput,
            "every sample of {} is junk",
            matrix.source
        );
        // In leave-one-out, the order decides which sample of a pair is the probe. Sorting by name
        // makes that independent of row order.
        if self.leaves_one_out {
            rows.sort_by(|&a, &b| {
                (identities[a], matrix.names.get(a)).cmp(&(identities[b], matrix.names.get(b)))
            });
        }
        let mut numbers = vec![0; matrix.rows()];
        for &row in &rows {
            numbers[row] = self.identities.number([identities[row].as_bytes()]);
        }
        rows.sort_by_key(|&row| numbers[row]);

        let cameras = self.cameras_of(&rows, &matrix, labels, camera_file)?;
        let identities = rows.iter().map(|&row| numbers[row]).collect();
        let mut samples = Samples::new(matrix, rows, *metric)?;
        (samples.identities, samples.cameras) = (identities, cameras);
        Ok(samples)
    }

    fn rows_without_junk(&mut self, identities: &[&str]) -> Vec<usize> {
        let spelled = |junk: &String| loose_form(labels::without_fraction(junk.clone()).as_bytes());
        let junk: Vec<_> = self.options.reid.junk.iter().map(spelled).collect();
        let mut rows: Vec<_> = (0..identities.len()).collect();
        if !junk.is_empty() {
            rows.retain(|&row| !junk.contains(&loose_form(identities[row].as_bytes())));
        }
        self.has_met_junk |= rows.len() < identities.len();
        rows
    }

    /// The number of the camera of each of `rows`. Empty without cameras.
    fn cameras_of(
        &mut self,
        rows: &[usize],
        matrix: &Matrix,
        labels: &[String],
        camera_file: Option<&Data>,
    ) -> Result<Vec<u32>> {
        let reid = &self.options.reid;
        let listed = camera_file
            .map(|data| {
                labels::read(
                    self.files,
                    data,
                    matrix.row_names(),
                    LabelOptions {
                        are_cameras: true,
                        ..LabelOptions::default()
                    },
                )
            })
            .transpose()?;
        let is_in_names = |pattern: &Regex| {
            matrix
                .names
                .first()
                .is_some_and(|name| pattern.is_match(name))
        };
        let texts = match (&listed, &reid.camera_pattern) {
            (Some(listed), _) => &listed[..],
            (None, Some(pattern)) if is_in_names(pattern) => &matrix.names,
            (None, Some(_)) => labels,
            (None, None) => return Ok(Vec::new()),
        };
        let cameras = cut_out(
            texts,
            reid.camera_pattern.as_ref(),
            ["camera", "--camera-pattern"],
            matrix,
        )?;
        // `c1` in one file and `c01` in another are one camera.
        let number = |&row: &usize| {
            self.cameras
                .number([loose_form(cameras[row].as_bytes()).as_bytes()])
        };
        Ok(rows.iter().map(number).collect())
    }
}

/// Whether the halves of the first rows correlate. Those of an ordinary embedding do not.
fn has_alike_halves(matrix: &Matrix) -> bool {
    let half = matrix.width() / 2;
    let correlation = |row: usize| {
        let values = matrix.row(row);
        let [a, b] = [&values[..half], &values[half..]].map(|part| {
            let centre = mean(part.iter().copied());
            part.iter().map(|value| value - centre).collect::<Vec<_>>()
        });
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
    };
    half >= 4
        && matrix.width() == 2 * half
        && mean(
            (0..matrix.rows().min(200))
                .map(correlation)
                .filter(|value| !value.is_nan()),
        ) > 0.4
}

/// The part of each text that `pattern` finds, or all of it. `what` and `option` name that part and
/// the pattern's option in errors.
fn cut_out<'t>(
    texts: &'t [String],
    pattern: Option<&Regex>,
    [what, option]: [&'static str; 2],
    matrix: &Matrix,
) -> Result<Vec<Cow<'t, str>>> {
    let cut = |(row, text): (usize, &'t String)| {
        // A person may be called Na or Nan, but no camera is.
        let is_absent = |found: &str| {
            ["", "nan", "NaN"].contains(&found)
                || (what == "camera" && is_missing(found.as_bytes()))
        };
        let found = pattern
            .map_or(Some(Cow::from(&**text)), |pattern| {
                subject_in(text, pattern)
            })
            .filter(|found| !is_absent(found));
        found.or_fail(|| {
            let advice = pattern.map_or("fill it in".to_owned(), |_| format!("check {option}"));
            error!(InvalidValue, "{} gives no {what}; {advice}", quoted(text)).at(matrix.place(row))
        })
    };
    texts.iter().enumerate().map(cut).collect()
}
