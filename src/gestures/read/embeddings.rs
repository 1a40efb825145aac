//! Sorting embeddings by their gestures and subjects.

use crate::error::{OrFail, Result, ensure, error};
use crate::features::measure::arithmetic::Vectors;
use crate::features::measure::samples::{require_directions, squared_lengths};
use crate::gestures::measure::embeddings::Embeddings;
use crate::gestures::measure::gestures::Gestures;
use crate::input::vectors::labels::LabelOptions;
use crate::input::vectors::{self, VectorOptions, labels};
use crate::input::{Data, Files, LabelledVectors};
use crate::support::text::quoted;

impl Embeddings {
    /// Without `labels`, the rows' names are their gestures.
    pub fn read(
        files: &Files,
        input: &LabelledVectors,
        subjects: Option<&Data>,
        options: VectorOptions,
        table: &Gestures,
    ) -> Result<Self> {
        let source = input.labels.as_ref().unwrap_or(&input.vectors).name();
        let (matrix, labels) = vectors::read(files, input, options)?;
        ensure!(
            !labels.is_empty(),
            MissingOption,
            "{source} does not say which gesture each row is; add --labels"
        );
        let subjects = subjects
            .map(|data| labels::read(files, data, matrix.row_names(), LabelOptions::default()))
            .transpose()?
            .unwrap_or_default();
        let mut known = foldhash::HashMap::default();
        let gesture_of = |label| {
            let gesture = *known.entry(label).or_insert_with(|| table.find(label));
            gesture.or_fail(|| {
                error!(
                    UnmatchedId,
                    "the label {} is not in the `gesture` column of {}; --labels must match it",
                    quoted(label),
                    table.source
                )
                .at(&source)
            })
        };
        let by_row = labels
            .iter()
            .map(String::as_str)
            .map(gesture_of)
            .collect::<Result<Vec<_>>>()?;
        let mut rows: Vec<_> = (0..matrix.rows()).collect();
        rows.sort_by_key(|&row| (by_row[row], subjects.get(row)));
        let rows_of = |gesture: usize| {
            let range = rows.partition_point(|&row| by_row[row] < gesture)
                ..rows.partition_point(|&row| by_row[row] <= gesture);
            ensure!(
                !range.is_empty(),
                UnmatchedId,
                "{source} has no label for the gesture {} of {}",
                quoted(&table.all[gesture].id),
                table.source
            );
            Ok(range)
        };
        let gestures = (0..table.all.len()).map(rows_of).collect::<Result<_>>()?;
        let squared_lengths = squared_lengths(&matrix, &rows);
        require_directions(&matrix, &rows, &squared_lengths)?;
        files
            .memory()
            .reserve("holding the embeddings", 8 * rows.len() * matrix.width())?;
        let mut vectors = Vectors {
            values: vec![0.0; rows.len() * matrix.width()],
            width: matrix.width(),
        };
        vectors
            .values
            .chunks_mut(matrix.width())
            .zip(&rows)
            .for_each(|(vector, &row)| matrix.load(row, vector));
        let subjects = rows
            .iter()
            .filter_map(|&row| subjects.get(row).cloned())
            .collect();
        Ok(Self {
            vectors,
            squared_lengths,
            gestures,
            subjects,
        })
    }
}
