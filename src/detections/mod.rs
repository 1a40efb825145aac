//! Face detections: the FDDB, VOC and WIDER FACE protocols, their curves, and pictures of the
//! errors.

use crate::detections::metrics::DETECTIONS_AT;
pub(crate) mod exports;
mod false_positives;
pub(crate) mod figures;
pub(crate) mod measure;
pub(crate) mod metrics;
pub(crate) mod options;
pub(crate) mod pictures;
pub(crate) mod publish;
pub(crate) mod read;

pub use measure::overlap::Protocol;
pub use options::Options;
pub use read::entry::ShapeKind;
pub use read::source::{BoundingBox, Source};

use crate::detections::measure::run::{Plan, Run};
use crate::detections::metrics::{CATALOGUE, PRECISION_AT, RECALL_AT, TPR_AT};
use crate::detections::read::published::Published;
use crate::error::{Result, ensure};
use crate::input::host::Export;
use crate::options::{exclude, require_for};
use crate::report::{MetricKey, Report, ResultRow};
use crate::run::{Task, run};

const TASK: Task = Task {
    name: "detections",
    catalogue: CATALOGUE,
    figures: &["roc", "pr", "draw"],
};

/// Matches each detector's output with the true faces, at every threshold.
///
/// ```
/// use biometric_eval::detections::{self, BoundingBox, Options, Source};
///
/// let face = BoundingBox { image: "a", corners: [10.0, 10.0, 50.0, 50.0], ..Default::default() };
/// let stray = BoundingBox { corners: [70.0, 10.0, 90.0, 30.0], score: 0.9, ..face };
/// let found = [stray, BoundingBox { score: 0.8, ..face }];
///
/// let (truth, detector) = (Source::Boxes(&[face]), Source::Boxes(&found));
/// let report = detections::evaluate(&truth, &[detector], &Options::default())?;
/// assert_eq!(report.results()[0].value("ap"), Some(0.5));
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(annotations: &Source, detectors: &[Source], options: &Options) -> Result<Report> {
    evaluate_with(Some(annotations), detectors, options)
}

/// Counts and draws each detector's output on photographs that have no annotations.
///
/// The export of false positives then has every detection, which suits photographs without faces.
pub fn without_annotations(detectors: &[Source], options: &Options) -> Result<Report> {
    ensure!(
        !detectors.is_empty(),
        MissingOption,
        "give --annotations or --detections"
    );
    require_for(
        &[
            ("truth_columns", options.truth_columns.is_some()),
            ("iou", options.iou != Options::default().iou),
            ("false_positives", !options.false_positives.is_empty()),
            ("per_fold", options.per_fold),
            ("breakdown", options.breakdown),
            ("worst", options.worst.is_some()),
            ("ci", options.intervals.ci.is_some()),
            ("compare", options.intervals.compare),
            ("roc", options.run.figures.iter().any(|name| name == "roc")),
            ("pr", options.run.figures.iter().any(|name| name == "pr")),
        ],
        "--annotations",
        false,
    )?;
    evaluate_with(None, detectors, options)
}

fn evaluate_with(
    annotations: Option<&Source>,
    detectors: &[Source],
    options: &Options,
) -> Result<Report> {
    options.check()?;
    let (no_clip, image_sizes) = (
        ("no_clip", options.no_clip),
        ("image_sizes", options.image_sizes.is_some()),
    );
    exclude(&[no_clip, image_sizes])?;
    require_for(
        &[
            ("allow_missing", options.allow_missing),
            ("nms", options.nms.is_some()),
            ("shape", options.shape.is_some()),
            ("columns", options.columns.is_some()),
        ],
        "detections to evaluate",
        !detectors.is_empty(),
    )?;
    run(
        &TASK,
        &options.run,
        asked(options, annotations.is_some()),
        |files, requested, report| {
            ensure!(
                options.published.is_empty() || requested.wants_figure("roc"),
                MissingOption,
                "--published curves are drawn on the ROC; add --roc FILE"
            );
            let names = options
                .run
                .names(detectors.iter().map(Source::system_name))?;
            let bootstrap = options.intervals.bootstrap(&requested, names.len())?;
            let published = options
                .published
                .iter()
                .map(|path| Published::read(files, path))
                .collect::<Result<Vec<_>>>()?;
            let inputs = read::inputs::read(files, annotations, detectors, options)?;
            files.export(Export::ImageSizes, &|out| {
                exports::write_sizes(&inputs.dataset, out)
            })?;

            let plan = Plan {
                protocol: inputs.protocol,
                iou: options.iou,
                nms: options.nms,
                false_positives: options.false_positives.clone(),
                requested,
            };
            publish::describe(options, &plan, annotations.is_some(), report);
            if let (Some(annotations), []) = (annotations, detectors) {
                report.results.push(publish::annotations_alone(
                    &inputs.dataset,
                    &annotations.name(),
                ));
            }
            let mut curves = Vec::new();
            for system in options.run.numbers_in_order(&names, &report.view)? {
                let (name, detections) = (&names[system], &inputs.detections[system]);
                let run = Run::new(&inputs.dataset, detections, &plan)?;
                let row = ResultRow::new(name, &detectors[system].name());
                curves.extend(publish::add_results(
                    &row,
                    &run,
                    &inputs.dataset,
                    &plan,
                    bootstrap.as_ref(),
                    options,
                    report,
                )?);
                report.notes.extend_from_slice(&detections.notes);
                let (discrete, continuous) = rayon::join(
                    || {
                        files.export(Export::DiscreteRoc(system), &|out| {
                            exports::write_roc(&run, true, out)
                        })
                    },
                    || {
                        files.export(Export::ContinuousRoc(system), &|out| {
                            exports::write_roc(&run, false, out)
                        })
                    },
                );
                discrete.and(continuous)?;
                if files.host().wants(Export::FalsePositives(system)) {
                    let found = false_positives::find(
                        &inputs.dataset,
                        detections,
                        &plan,
                        &options.min_score,
                    )?;
                    files.export(Export::FalsePositives(system), &|out| {
                        false_positives::write(&found, out)
                    })?;
                }
            }
            if let Some(bootstrap) = bootstrap {
                bootstrap.conclude(report);
            }

            if annotations.is_some() && plan.requested.wants_figure("roc") {
                report
                    .figures
                    .push(figures::roc(&curves, &published, &plan));
            }
            if annotations.is_some() && plan.requested.wants_figure("pr") {
                report.figures.push(figures::precision_recall(&curves));
            }
            publish::add_images(&names, &inputs, &plan, options, report)
        },
    )
}

fn asked(options: &Options, is_annotated: bool) -> Vec<MetricKey> {
    if !is_annotated {
        return options
            .min_score
            .iter()
            .map(|&score| DETECTIONS_AT.at(score))
            .collect();
    }
    let at_scores = options
        .min_score
        .iter()
        .flat_map(|&score| [PRECISION_AT.at(score), RECALL_AT.at(score)]);
    options
        .false_positives
        .iter()
        .map(|&most| TPR_AT.at(most))
        .chain(at_scores)
        .collect()
}
