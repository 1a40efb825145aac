//! Filling the report: its settings, each detector's rows, and the images with errors.

use crate::detections::figures::Detector;
use crate::detections::measure::breakdown;
use crate::detections::measure::dataset::Dataset;
use crate::detections::measure::overlap::Protocol;
use crate::detections::measure::run::{Plan, Run, fold_summary};
use crate::detections::metrics::{AP, DETECTIONS, FACES, IMAGES};
use crate::detections::options::Options;
use crate::detections::pictures::ErrorPictures;
use crate::detections::read::inputs::Inputs;
use crate::error::{Error, Result};
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::report::{Figure, Note, Report, ResultRow};
use crate::support::parallel;
use crate::trials::columns::filter::record_conditions;

pub fn describe(options: &Options, plan: &Plan, is_annotated: bool, report: &mut Report) {
    let is_fddb = plan.protocol == Protocol::Fddb;
    let (name, rule) = match plan.protocol {
        Protocol::Fddb => ("fddb", "FDDB protocol, overlap above"),
        Protocol::Voc => ("voc", "VOC protocol, overlap at least"),
        Protocol::Wider => ("wider", "WIDER FACE protocol, overlap at least"),
    };
    report.set("protocol", name);
    report.set("iou", options.iou);
    report.set("nms", options.nms);
    record_conditions(&options.conditions, report);
    let mut caption = if is_annotated {
        format!("{rule} {}.", options.iou)
    } else {
        "There are no annotations, so the detections are only counted.".to_owned()
    };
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

/// Adds a detector's rows, named as in `row`. Returns a curve for each WIDER setting, or a single
/// curve if there are no settings.
pub fn add_results(
    row: &ResultRow,
    run: &Run,
    dataset: &Dataset,
    plan: &Plan,
    bootstrap: Option<&Bootstrap>,
    options: &Options,
    report: &mut Report,
) -> Result<Vec<Detector>> {
    if !dataset.is_annotated {
        let mut row = row.clone();
        run.count(&mut row, plan);
        report.results.push(row);
        return Ok(Vec::new());
    }
    let measure = |group: Option<&str>, run: &Run, bootstrap: Option<&Bootstrap>| {
        let mut row = ResultRow {
            group: group.map(str::to_owned),
            ..row.clone()
        };
        run.measure(&mut row, plan);
        if let Some(bootstrap) = bootstrap {
            run.add_interval(&mut row, bootstrap)?;
        }
        Ok::<_, Error>(row)
    };
    let draws = plan.requested.wants_figure("roc") || plan.requested.wants_figure("pr");
    let with_curves = |setting: Option<&'static str>, run: &Run| {
        let result = measure(setting, run, bootstrap)?;
        let curves = draws.then(|| Detector {
            name: row.system.clone(),
            setting,
            curve: run.curve(),
            curve_of_ap: run.curve_of_ap(),
            ap: result.number(&AP),
        });
        Ok::<_, Error>((result, curves))
    };
    let (results, curves): (Vec<_>, Vec<_>) = if dataset.settings.is_empty() {
        [with_curves(None, run)?].into_iter().unzip()
    } else {
        let settings = dataset.settings.iter().enumerate();
        parallel::try_map(settings, |(number, name)| {
            with_curves(Some(name), &run.in_setting(number))
        })?
        .into_iter()
        .unzip()
    };
    if run.found.is_empty() && results[0].number(&DETECTIONS) > 0.0 {
        report.add_note(Note::NothingFound {
            system: row.system.clone(),
        });
    }
    report.results.extend(results);
    if options.per_fold {
        let folds: Vec<_> = run
            .folds()
            .map(|(name, fold)| measure(Some(name), &fold, None))
            .collect::<Result<_>>()?;
        report.listings.push(fold_summary(&row.system, &folds));
        report.results.extend(folds);
    }
    if options.breakdown || (dataset.is_wider && !dataset.is_relative) {
        // Under FDDB, which detection is matched to a face depends on the threshold.
        let scores = options
            .min_score
            .iter()
            .copied()
            .filter(|_| plan.protocol != Protocol::Fddb);
        for lowest in std::iter::once(None).chain(scores.map(Some)) {
            report
                .listings
                .push(breakdown::listing(&row.system, dataset, &run.found, lowest));
        }
    }
    Ok(curves.into_iter().flatten().collect())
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
