//! Giving each feature vector its identity.

use super::measure::samples::{Matchup, Measure, Samples, require_directions, squared_lengths};
use crate::error::{Error, FeatureError, OrFail, Result, ensure};
use crate::input::ids::{near_twins, near_twins_note, subject_in};
use crate::input::vectors::{self, VectorOptions};
use crate::input::{Files, LabelledVectors};
use crate::names::Names;
use crate::report::Note;
use crate::text::lossy;

impl Samples {
    /// The identities come from `labels` or else from the names, whole or cut by a pattern; `known`
    /// numbers them.
    pub fn read(
        files: &Files,
        input: &LabelledVectors,
        options: VectorOptions,
        measure: Measure,
        known: &mut Names,
    ) -> Result<Self> {
        let (matrix, labels) = vectors::read(files, input, options)?;
        let pattern = options.id_pattern;
        ensure!(
            !labels.is_empty(),
            FeatureError::NoLabels {
                vectors: matrix.source
            }
        );
        let number = |(row, label): (usize, &String)| {
            let identity = pattern
                .map_or(Some(&**label), |pattern| subject_in(label, pattern))
                .filter(|identity| !identity.is_empty());
            let advice = if pattern.is_some() {
                "check --id-pattern"
            } else {
                "fill it in"
            };
            Ok(known.number([identity
                .or_fail(|| {
                    Error::from(FeatureError::NoIdentity {
                        label: lossy(label),
                        advice: advice.to_string(),
                    })
                    .at(matrix.place(row))
                })?
                .as_bytes()]))
        };
        let by_row = labels
            .iter()
            .enumerate()
            .map(number)
            .collect::<Result<Vec<_>>>()?;
        let mut rows: Vec<_> = (0..matrix.rows()).collect();
        rows.sort_by_key(|&row| by_row[row]);
        let squared_lengths = squared_lengths(&matrix, &rows);
        if measure == Measure::Cosine {
            require_directions(&matrix, &rows, &squared_lengths)?;
        }
        Ok(Self {
            identities: rows.iter().map(|&row| by_row[row]).collect(),
            squared_lengths,
            matrix,
            rows,
        })
    }
}

/// Fails if the probes cannot be matched with the gallery, and notes what is only unusual.
pub fn check(matchup: Matchup) -> Result<Vec<Note>> {
    let (ours, theirs) = (&matchup.probes.matrix, &matchup.gallery.matrix);
    ensure!(
        ours.width() == theirs.width(),
        FeatureError::WidthsDiffer {
            probes: ours.source.clone(),
            probe_width: ours.width() as u64,
            gallery: theirs.source.clone(),
            gallery_width: theirs.width() as u64
        }
    );
    let shared = matchup.probes_in_gallery();
    ensure!(
        shared < ours.rows(),
        FeatureError::AllProbesInGallery {
            probes: ours.source.clone(),
            gallery: theirs.source.clone()
        }
    );
    let mut notes = Vec::new();
    if shared > 0 {
        notes.push(Note::ProbesInGallery {
            probes: ours.source.clone(),
            gallery: theirs.source.clone(),
            count: shared,
        });
    }
    let spellings =
        (0..matchup.identities.len() as u32).map(|identity| matchup.identities.get(identity)[0]);
    notes.extend(near_twins(spellings).map(|twins| near_twins_note(&theirs.source, twins)));
    Ok(notes)
}
