//! Landmark fits: point errors, their distribution, and pictures of the fits.

pub(crate) mod exports;
pub(crate) mod figures;
pub(crate) mod measure;
pub(crate) mod metrics;
pub(crate) mod options;
pub(crate) mod protocol;
pub(crate) mod read;

pub use figures::Mask;
pub use measure::markup::{Markup, Normalize};
pub use options::Options;
pub use protocol::Protocol;
pub use read::absent::AbsentMark;
pub use read::axes::AxisOrder;
pub use read::order::FileOrder;

use crate::error::{Result, ensure};
use crate::input::Data;
use crate::input::host::Export;
use crate::input::photos::PhotoDirectory;
use crate::landmarks::figures::FitPictures;
use crate::landmarks::measure::comparison::Comparison;
use crate::landmarks::measure::mistakes::{self, Transform};
use crate::landmarks::measure::truth::Truth;
use crate::landmarks::metrics::CATALOGUE;
use crate::landmarks::options::ResolvedOptions;
use crate::landmarks::read::forms::stem;
use crate::options::{choice_name, require_for};
use crate::report::{Figure, Report, ResultRow};
use crate::run::{Task, run};
use crate::support::text::shift_point;

const TASK: Task = Task {
    name: "landmarks",
    catalogue: CATALOGUE,
    figures: &["ced", "per-point", "draw"],
};

/// Measures how far each method's fits are from the true shapes. In memory, a face is a row of x,
/// y, x, y and so on.
///
/// ```
/// use biometric_eval::{Data, landmarks};
///
/// let truth = Data::Rows { values: &[10.0, 10.0, 110.0, 110.0], width: 4 };
/// let fitted = Data::Rows { values: &[13.0, 14.0, 110.0, 115.0], width: 4 };
///
/// let report = landmarks::evaluate(&truth, &[fitted], &landmarks::Options::default())?;
/// assert_eq!(report.results()[0].value("nme"), Some(0.05)); // 5 pixels, on a face of 100
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(truth: &Data, fitted: &[Data], options: &Options) -> Result<Report> {
    options.check()?;
    let resolved = ResolvedOptions::new(options);
    ensure!(
        !fitted.is_empty(),
        MissingOption,
        "there is no system to evaluate"
    );
    run(
        &TASK,
        &options.run,
        Vec::new(),
        |files, requested, report| {
            let draws = requested.names_figure("draw");
            require_for(
                &[
                    ("images", options.images.is_some()),
                    ("mask", options.mask != Mask::Outline),
                ],
                "--draw",
                draws,
            )?;
            let names = options.run.names(fitted.iter().map(Data::system_name))?;
            let bootstrap = options.intervals.bootstrap(&requested, names.len())?;
            let normaliser = resolved.normalize.with(resolved.markup)?;
            let excluded: Vec<_> = options.exclude.iter().map(|name| stem(name)).collect();
            let (truth, fitted) =
                read::shapes(files, truth, fitted, &excluded, resolved.markup, options)?;
            let truth = Truth::new(truth, &excluded, resolved.markup, &normaliser)?;

            describe(options, &resolved, report);
            let transform = Transform {
                truth_scale: options.truth_scale,
                fitted_scale: options.fitted_scale,
                fitted_offset: options.fitted_offset,
            };
            let mut comparisons = Vec::new();
            for system in options.run.numbers_in_order(&names, &report.view)? {
                let (name, shapes) = (&names[system], &fitted[system]);
                let comparison = truth.compare(files, name, shapes, &excluded)?;
                report
                    .results
                    .push(comparison.measure(resolved.cutoff, bootstrap.as_ref())?);
                for group in &truth.shapes.groups {
                    if let Some(part) = comparison.of_group(group) {
                        report.results.push(ResultRow {
                            group: Some(group.clone()),
                            ..part.measure(resolved.cutoff, bootstrap.as_ref())?
                        });
                    }
                }
                report.notes.extend(mistakes::check(
                    files,
                    &comparison,
                    transform,
                    options.axes.is_none() && shapes.is_flat != truth.shapes.is_flat,
                )?);
                report
                    .listings
                    .extend(options.worst.map(|count| comparison.listing(count)));
                comparisons.push(comparison);
            }
            if let Some(bootstrap) = bootstrap {
                bootstrap.conclude(report);
            }

            if requested.wants_figure("ced") {
                report
                    .figures
                    .push(figures::cumulative_errors(&comparisons, resolved.cutoff));
            }
            if requested.wants_figure("per-point") {
                report
                    .figures
                    .push(figures::per_point(&comparisons, &truth, resolved.markup));
            }
            if draws {
                report
                    .figures
                    .push(pictures(options, &resolved, &comparisons, &truth)?);
            }
            files.export(Export::PerFace, &|out| {
                exports::write_per_face(&comparisons, out)
            })
        },
    )
}

/// Records the settings. The fits' scale and offset are left out: they only correct a method's
/// convention, so a baseline does not depend on them.
fn describe(options: &Options, resolved: &ResolvedOptions, report: &mut Report) {
    report.set("normalize", choice_name(resolved.normalize));
    if matches!(resolved.normalize, Normalize::Corners | Normalize::Pupils) {
        report.set("markup", resolved.markup.map(choice_name));
    }
    if let Some(mark) = options.absent.filter(|&mark| mark != AbsentMark::None) {
        report.set("absent", mark.to_string());
    }
    if let Some(column) = &options.group_by {
        report.set("group_by", column.to_lowercase());
    }
    report.set("cutoff", resolved.cutoff);
    report.set("truth_scale", options.truth_scale);
    report.caption = Some(format!(
        "NME is the mean error over {}; AUC and failures are up to an NME of {}%. ave_err is \
         √(Σd²)/n, which is about √n times smaller than the mean error.",
        resolved.normalize.description(),
        shift_point(resolved.cutoff, 2)
    ));
}

fn pictures(
    options: &Options,
    resolved: &ResolvedOptions,
    comparisons: &[Comparison],
    truth: &Truth,
) -> Result<Figure> {
    let photo_directory = options
        .images
        .as_ref()
        .map(|directory| PhotoDirectory::open(directory, None))
        .transpose()?;
    let pictures = FitPictures::new(
        truth,
        resolved.markup,
        options.mask,
        photo_directory.as_ref(),
        options.truth_scale,
    );
    let chosen = comparisons.iter().flat_map(|comparison| {
        comparison
            .choose(options.worst)
            .into_iter()
            .map(|fit| (comparison.system, fit))
    });
    Ok(Figure::of_pictures(
        "draw",
        "Fits",
        chosen
            .map(|(system, fit)| pictures.picture(system, fit))
            .collect::<Result<_>>()?,
    ))
}
