//! Reading all the inputs of an evaluation.

use crate::detections::measure::dataset::{Dataset, Detections};
use crate::detections::measure::overlap::Protocol;
use crate::detections::options::Options;
use crate::detections::read::entry::RegionOptions;
use crate::detections::read::sizes;
use crate::detections::read::source::Source;
use crate::error::{Result, ensure};
use crate::input::Files;
use crate::input::photos::PhotoDirectory;
use crate::report::Note;
use crate::support::text::quoted;

pub struct Inputs {
    pub dataset: Dataset,
    /// The output of each detector.
    pub detections: Vec<Detections>,
    pub protocol: Protocol,
    pub photos: Option<PhotoDirectory>,
}

pub fn read(
    files: &Files,
    annotations: Option<&Source>,
    detectors: &[Source],
    options: &Options,
) -> Result<Inputs> {
    let of_truth = RegionOptions {
        has_scores: false,
        is_for_wider: false,
        shape: None,
        columns: options.truth_columns.as_ref(),
        has_header: options.header,
        conditions: &options.conditions,
    };
    let extension = options.extension.as_deref();
    let mut dataset = match annotations {
        Some(annotations) => Dataset::read(
            files,
            annotations,
            of_truth,
            options.list.as_ref(),
            extension,
        )?,
        None => Dataset::without_annotations(files, options.list.as_ref(), extension)?,
    };
    ensure!(
        !options.per_fold || dataset.folds.len() > 1,
        InsufficientData,
        "--per-fold needs a directory of annotations, with a file for each fold"
    );
    let of_detector = RegionOptions {
        has_scores: true,
        is_for_wider: dataset.is_wider,
        shape: options.shape,
        columns: options.columns.as_ref(),
        ..of_truth
    };
    let mut detections = Vec::new();
    for source in detectors {
        detections.push(dataset.read_detections(
            files,
            source,
            of_detector,
            options.allow_missing,
        )?);
    }
    for condition in &options.conditions {
        let is_used = dataset
            .filters
            .iter()
            .any(|filter| filter.applies(condition));
        ensure!(
            is_used,
            MissingColumn,
            "no list of boxes has a column {} for --where",
            quoted(&condition.column)
        );
    }

    let has_box_list =
        dataset.is_box_list || detections.iter().any(|detections| detections.is_box_list);
    let protocol = options.protocol.unwrap_or(if dataset.is_wider {
        Protocol::Wider
    } else if has_box_list {
        Protocol::Voc
    } else {
        Protocol::Fddb
    });
    ensure!(
        protocol != Protocol::Fddb || !dataset.is_relative,
        ConflictingOptions,
        "the boxes run from 0 to 1, but the FDDB protocol counts pixels; give them in pixels, or \
         add --protocol voc"
    );
    ensure!(
        protocol != Protocol::Fddb || dataset.settings.is_empty(),
        ConflictingOptions,
        "FDDB's matching cannot give WIDER FACE's three settings; use the protocol wider or voc"
    );
    ensure!(
        !options.breakdown || !dataset.is_relative,
        ConflictingOptions,
        "boxes from 0 to 1 have no size in pixels to break the recall down by"
    );
    if dataset.is_wider && dataset.settings.is_empty() {
        files.note(Note::NoWiderSettings {
            annotations: dataset.source.clone(),
        });
    }
    let directory = match (
        &options.images,
        annotations.or(detectors.first()).and_then(Source::path),
    ) {
        (None, Some(path)) => sizes::photos_beside(path),
        (given, _) => given.clone(),
    };
    let photos = directory
        .map(|directory| PhotoDirectory::open(&directory, extension))
        .transpose()?;
    sizes::find(options, files, &mut dataset, photos.as_ref(), protocol)?;
    Ok(Inputs {
        dataset,
        detections,
        protocol,
        photos,
    })
}
