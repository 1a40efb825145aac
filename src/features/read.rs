//! Giving each feature vector its identity.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::features::measure::samples::{Measure, Samples, require_directions, squared_lengths};
use crate::input::Files;
use crate::input::ids::subject_in;
use crate::input::vectors::{self, VectorOptions};
use crate::names::Names;
use crate::text::quoted;

impl Samples {
    /// The identities come from `labels` or else from the names, whole or cut by a pattern; `known` numbers them.
    pub fn read(
        files: &Files,
        path: &Path,
        labels: Option<&Path>,
        options: VectorOptions,
        measure: Measure,
        known: &mut Names,
    ) -> Result<Self> {
        let (matrix, labels) = vectors::read(files, path, labels, options)?;
        let pattern = options.id_pattern;
        ensure!(
            !labels.is_empty(),
            "{} has no names to take identities from; give them with --labels, or --probe-labels for probes",
            matrix.source
        );
        let number = |(row, label): (usize, &String)| {
            let identity = pattern
                .map_or(Some(&**label), |pattern| subject_in(label, pattern))
                .filter(|identity| !identity.is_empty());
            let advice = if pattern.is_some() { "check --id-pattern" } else { "fill it in" };
            Ok(known.number([identity
                .with_context(|| {
                    format!("{}: {} gives no identity; {advice}", matrix.place(row), quoted(label))
                })?
                .as_bytes()]))
        };
        let by_row = labels.iter().enumerate().map(number).collect::<Result<Vec<_>>>()?;
        let mut rows: Vec<_> = (0..matrix.rows()).collect();
        rows.sort_by_key(|&row| by_row[row]);
        let squared_lengths = squared_lengths(&matrix, &rows);
        if measure == Measure::Cosine {
            require_directions(&matrix, &rows, &squared_lengths)?;
        }
        Ok(Self { identities: rows.iter().map(|&row| by_row[row]).collect(), squared_lengths, matrix, rows })
    }
}
