//! Embeddings, in the order of their gestures and subjects.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::table::Gestures;
use crate::features::arithmetic::{Vectors, blocks};
use crate::features::samples::{require_directions, squared_lengths};
use crate::input::labels::{self, LabelOptions};
use crate::input::vectors::{self, VectorOptions};
use crate::input::{Files, quoted};

/// Blocks of products of this side stay in a core's cache.
pub const BLOCK: usize = 256;

pub struct Embeddings {
    pub vectors: Vectors<f64>,
    squared_lengths: Vec<f64>,
    /// The rows of each gesture of the table.
    pub gestures: Vec<Range<usize>>,
    /// Each row's subject; empty if none were given.
    subjects: Vec<String>,
}

impl Embeddings {
    /// Without `labels`, the rows' names are their gestures.
    pub fn read(
        files: &Files,
        path: &Path,
        labels: Option<&Path>,
        subjects: Option<&Path>,
        options: VectorOptions,
        table: &Gestures,
    ) -> Result<Self> {
        let source = crate::input::name_of(labels.unwrap_or(path));
        let (matrix, labels) = vectors::read(files, path, labels, options)?;
        ensure!(!labels.is_empty(), "{source} does not say which gesture each row is; add --labels");
        let subjects = subjects
            .map(|path| labels::read(files, path, &matrix, LabelOptions::default()))
            .transpose()?
            .unwrap_or_default();
        let mut known = foldhash::HashMap::default();
        let gesture_of = |label| {
            let gesture = *known.entry(label).or_insert_with(|| table.find(label));
            gesture.with_context(|| {
                format!(
                    "{source}: the label {} is not in the `gesture` column of {}; --labels must match it",
                    quoted(label),
                    table.source
                )
            })
        };
        let by_row = labels.iter().map(String::as_str).map(gesture_of).collect::<Result<Vec<_>>>()?;
        let mut rows: Vec<_> = (0..matrix.rows()).collect();
        rows.sort_by_key(|&row| (by_row[row], subjects.get(row)));
        let rows_of = |gesture: usize| {
            let range = rows.partition_point(|&row| by_row[row] < gesture)
                ..rows.partition_point(|&row| by_row[row] <= gesture);
            ensure!(
                !range.is_empty(),
                "{source} has no label for the gesture {} of {}",
                quoted(&table.all[gesture].id),
                table.source
            );
            Ok(range)
        };
        let gestures = (0..table.all.len()).map(rows_of).collect::<Result<_>>()?;
        let squared_lengths = squared_lengths(&matrix, &rows);
        require_directions(&matrix, &rows, &squared_lengths)?;
        files.memory().reserve("holding the embeddings", 8 * rows.len() * matrix.width())?;
        let mut vectors = Vectors { values: vec![0.0; rows.len() * matrix.width()], width: matrix.width() };
        vectors
            .values
            .chunks_mut(matrix.width())
            .zip(&rows)
            .for_each(|(vector, &row)| matrix.load(row, vector));
        let subjects = rows.iter().filter_map(|&row| subjects.get(row).cloned()).collect();
        Ok(Self { vectors, squared_lengths, gestures, subjects })
    }

    /// The rows of each subject within a gesture.
    pub fn subjects_in(&self, gesture: &Range<usize>) -> Result<Vec<Range<usize>>> {
        let subjects = self
            .subjects
            .get(gesture.clone())
            .context("it needs each embedding's subject; add --subjects")?;
        let next = |end: &mut usize, same: &[String]| {
            *end += same.len();
            Some(*end - same.len()..*end)
        };
        Ok(subjects.chunk_by(String::eq).scan(gesture.start, next).collect())
    }

    /// Of all cosines, with those within a gesture set to 0, the mean of the ones that are at least 0.
    pub fn icgd(mut self) -> f64 {
        let width = self.vectors.width;
        for (vector, squared) in self.vectors.values.chunks_mut(width).zip(&self.squared_lengths) {
            vector.iter_mut().for_each(|value| *value /= squared.sqrt());
        }
        // Vectors at right angles count, whichever way their product rounds.
        let least = -(width as f64 + 4.0) * f64::EPSILON;
        let against_later_gestures = |buffer: &mut Vec<f64>, (rows, later): (Range<usize>, usize)| {
            let parts = blocks(later..self.vectors.len(), BLOCK).map(|columns| {
                sum_from(self.vectors.products(&rows, &self.vectors, &columns, buffer), least)
            });
            parts.fold((0.0, 0), |all, part| (all.0 + part.0, all.1 + part.1))
        };
        let jobs: Vec<_> = self
            .gestures
            .iter()
            .flat_map(|gesture| blocks(gesture.clone(), BLOCK).map(|rows| (rows, gesture.end)))
            .collect();
        let parts: Vec<_> =
            jobs.into_par_iter().with_max_len(1).map_init(Vec::new, against_later_gestures).collect();
        let zeros: usize = self.gestures.iter().map(|gesture| gesture.len().pow(2)).sum();
        2.0 * parts.iter().map(|part| part.0).sum::<f64>()
            / (2 * parts.iter().map(|part| part.1).sum::<usize>() + zeros) as f64
    }
}

/// The sum of the positive cosines, and the number of those from `least` up.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn sum_from(cosines: &[f64], least: f64) -> (f64, usize) {
    let positive = |cosine: f64| if cosine > 0.0 { cosine } else { 0.0 };
    let (chunks, rest) = cosines.as_chunks::<32>();
    let mut sums = [0.0; 32];
    for chunk in chunks {
        sums.iter_mut().zip(chunk).for_each(|(sum, &cosine)| *sum += positive(cosine));
    }
    (
        sums.into_iter().chain(rest.iter().copied().map(positive)).sum(),
        cosines.iter().filter(|&&cosine| cosine >= least).count(),
    )
}
