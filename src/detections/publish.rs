//! Filling the report: its settings, each detector's rows, and the images with errors.

use super::measure::dataset::Dataset;
use super::measure::overlap::Protocol;
use super::measure::run::{Plan, Run, fold_summary};
use super::metrics::{DETECTIONS, FACES, IMAGES, TPR};
use super::options::Options;
use super::pictures::ErrorPictures;
use super::read::inputs::Inputs;
use crate::bootstrap::Bootstrap;
use crate::error::Result;
use crate::report::{Figure, Note, Report, ResultRow};

pub fn describe(options: &Options, plan: &Plan, report: &mut Report) {
    let is_fddb = plan.protocol == Protocol::Fddb;
    report.set("protocol", if is_fddb { "fddb" } else { "voc" });
    report.set("iou", options.iou);
    report.set("nms", options.nms);
    let mut caption = format!(
        "{} {}.",
        if is_fddb {
            "FDDB protocol, overlap above"
        } else {
            "VOC protocol, overlap at least"
        },
        options.iou
    );
    caption.extend(
        options
            .nms
            .map(|most| format!(" Suppression above {most}.")),
    );
    if is_fddb {
        report.set("clip", !options.no_clip);
        caption += if options.no_clip {
            " Not clipped to the images, so not comparable with published results."
        } else {
            ""
        };
    }
    report.caption = Some(caption);
}

pub fn annotations_alone(dataset: &Dataset, name: &str) -> ResultRow {
    let mut result = ResultRow::new(name, name);
    result.add(&IMAGES, dataset.wanted().count());
    result.add(
        &FACES,
        dataset
            .wanted()
            .map(|(_, image)| image.counted_faces())
            .sum::<usize>(),
    );
    result
}

/// Completes `row`, which names the detector, and adds it with the rows of the folds.
pub fn add_results(
    mut row: ResultRow,
    run: &Run,
    plan: &Plan,
    bootstrap: Option<&Bootstrap>,
    per_fold: bool,
    report: &mut Report,
) {
    let mut folds = Vec::new();
    if per_fold {
        for (name, of_fold) in run.folds() {
            let mut fold = ResultRow {
                group: Some(name.to_owned()),
                ..row.clone()
            };
            of_fold.measure(&mut fold, plan);
            folds.push(fold);
        }
        report.listings.push(fold_summary(&row.system, &folds));
    }
    run.measure(&mut row, plan);
    if let Some(bootstrap) = bootstrap {
        run.add_interval(&mut row, bootstrap);
    }
    if row.number(&TPR) == 0.0 && row.number(&DETECTIONS) > 0.0 {
        report.add_note(Note::NothingFound {
            system: row.system.clone(),
        });
    }
    report.results.extend(std::iter::once(row).chain(folds));
}

/// Lists the worst images and draws the images, as far as that is asked for.
pub fn add_images(
    names: &[String],
    inputs: &Inputs,
    plan: &Plan,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let draws = plan.requested.names_figure("draw");
    if !draws && options.worst.is_none() {
        return Ok(());
    }
    let mut pictures = Vec::new();
    for (system, detections) in names.iter().zip(&inputs.detections) {
        let images = ErrorPictures {
            system,
            dataset: &inputs.dataset,
            detections,
            plan,
            min_scores: &options.min_score,
        };
        let chosen = images.choose(options.worst)?;
        if options.worst.is_some() {
            report.listings.push(images.listing(&chosen));
        }
        if draws {
            for errors in &chosen {
                pictures.push(images.picture(errors, inputs.photos.as_ref())?);
            }
        }
    }
    if draws {
        if inputs.photos.is_none() {
            report.add_note(Note::NoPhotographs);
        }
        report
            .figures
            .push(Figure::of_pictures("draw", "Detections", pictures));
    }
    Ok(())
}
