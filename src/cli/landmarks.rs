//! `evaluate landmarks`: the error of fitted shapes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::intervals::Intervals;
use super::shared::Shared;
use super::{Task, values};
use crate::input::Files;
use crate::input::photos::PhotoDirectory;
use crate::landmarks::figures::{self, FitPictures, Mask};
use crate::landmarks::measure::comparison::{Comparison, write_per_face};
use crate::landmarks::measure::markup::{Markup, Normalize};
use crate::landmarks::measure::mistakes::{self, Transform};
use crate::landmarks::measure::shapes::Shapes;
use crate::landmarks::measure::truth::Truth;
use crate::landmarks::metrics::CATALOGUE;
use crate::landmarks::read::absent::{self, AbsentMark};
use crate::landmarks::read::files::{ShapeOptions, stem};
use crate::landmarks::read::order::{self, FileOrder};
use crate::output;
use crate::report::{Catalogue, Figure, Report, Requested};
use crate::text::shift_point;

/// Measure the point error of landmark fits: ave_err, NME, AUC
#[derive(Args)]
#[command(
    next_help_heading = "Input",
    after_help = "Examples:
  evaluate landmarks --truth truth/ --fitted asm/ aam/ --ced ced.pdf
  evaluate landmarks --truth truth.npy --fitted fitted.npy --markup ibug68 --normalize corners
  evaluate landmarks --truth truth/ --fitted aam/ --truth-scale 0.5 --images photos --worst 10 --draw worst.pdf"
)]
pub struct Command {
    /// The true shapes: a directory of .pts files, a CSV of `name,x,y,x,y,…`, or an .npy of faces × points × 2
    #[arg(long, value_name = "PATH")]
    truth: PathBuf,
    /// The fits of each method, in the same forms
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    fitted: Vec<PathBuf>,
    /// Leave these faces out; in an array, they are numbered from 0
    #[arg(long, value_name = "NAME", num_args = 1..)]
    exclude: Vec<String>,
    /// Multiply the true coordinates by this
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::positive)]
    truth_scale: f64,
    /// Multiply the fitted coordinates by this
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::positive)]
    fitted_scale: f64,
    /// Then add this to them
    #[arg(long, value_name = "X", default_value = "0", value_parser = values::finite, allow_hyphen_values = true)]
    fitted_offset: f64,
    /// What marks a true point as absent: a place such as 0,0, an x such as -1, or none
    #[arg(long, value_name = "X[,Y]", allow_hyphen_values = true)]
    absent: Option<AbsentMark>,
    /// How .pts files pair with faces that have no names [default: natural]
    #[arg(long, value_enum, ignore_case = true)]
    file_order: Option<FileOrder>,
    /// Whether the first row of a table is a header [default: recognised]
    #[arg(long, value_name = "yes|no", value_parser = values::yes_or_no)]
    header: Option<bool>,
    /// What the points mean
    #[arg(long, value_enum, ignore_case = true)]
    markup: Option<Markup>,

    /// The size of a face that its error is divided by
    #[arg(
        long,
        visible_alias = "normalise",
        value_enum,
        ignore_case = true,
        default_value = "box",
        help_heading = "Metrics"
    )]
    normalize: Normalize,
    /// The normalised error above which a fit has failed
    #[arg(long, value_name = "X", default_value = "0.08", value_parser = values::share, help_heading = "Metrics")]
    cutoff: f64,
    /// List, and draw, only the N worst fits
    #[arg(long, value_name = "N", value_parser = values::how_many, help_heading = "Metrics")]
    worst: Option<usize>,
    #[command(flatten)]
    intervals: Intervals,

    /// Write every face's errors as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    per_face: Option<PathBuf>,
    /// Draw the cumulative error curves; any plot may be a .pdf, .svg or .png
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    ced: Option<PathBuf>,
    /// Draw each point's error on the mean shape
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    per_point: Option<PathBuf>,
    /// Draw each fit with its truth, into a PDF or a directory
    #[arg(long, value_name = "FILE.pdf|DIR", value_parser = values::pictures, help_heading = "Plots")]
    draw: Option<PathBuf>,
    /// The directory of the photographs to draw on [default: blank pages]
    #[arg(short, long, value_name = "DIR", help_heading = "Plots")]
    images: Option<PathBuf>,
    /// How a shape is drawn
    #[arg(long, value_enum, ignore_case = true, default_value = "outline", help_heading = "Plots")]
    mask: Mask,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "landmarks";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![
            ("ced", self.ced.as_deref()),
            ("per-point", self.per_point.as_deref()),
            ("draw", self.draw.as_deref()),
        ]
    }

    fn other_outputs(&self) -> Vec<PathBuf> {
        self.per_face.iter().cloned().collect()
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()> {
        let names = self.shared.names(self.fitted.iter().map(|path| path.display().to_string()))?;
        let (bootstrap, normaliser) =
            (self.intervals.bootstrap(&requested, names.len())?, self.normalize.with(self.markup)?);
        let excluded: Vec<_> = self.exclude.iter().map(|name| stem(name)).collect();
        let file_order = self.file_order.unwrap_or(FileOrder::Natural);
        let options = ShapeOptions { excluded: &excluded, has_header: self.header, file_order };
        let mut true_shapes = Shapes::read(files, &self.truth, options)?;
        absent::apply(self.absent, &mut true_shapes)?;
        let true_shapes = true_shapes.transformed(self.truth_scale, 0.0)?;
        let mut fitted = Vec::new();
        for path in &self.fitted {
            let mut shapes =
                Shapes::read(files, path, options)?.transformed(self.fitted_scale, self.fitted_offset)?;
            order::align_points(&true_shapes, &mut shapes);
            if self.file_order.is_none() {
                order::check_file_order(&true_shapes, &shapes)?;
            }
            fitted.push(shapes);
        }
        for name in &excluded {
            let mut faces = fitted.iter().chain([&true_shapes]).flat_map(|shapes| &shapes.faces);
            ensure!(
                faces.any(|face| face.name == *name),
                "--exclude names `{name}`, but there is no such face"
            );
        }
        let truth = Truth::new(true_shapes, &excluded, |points| {
            self.markup.map_or(Ok(()), |markup| markup.check(points)).map(|()| normaliser)
        })?;
        let comparisons = names
            .iter()
            .zip(&fitted)
            .map(|(name, shapes)| truth.compare(name, shapes, &excluded))
            .collect::<Result<Vec<_>>>()?;

        self.describe(report);
        let transform = Transform {
            truth_scale: self.truth_scale,
            fitted_scale: self.fitted_scale,
            fitted_offset: self.fitted_offset,
        };
        for comparison in &comparisons {
            report.results.push(comparison.measure(self.cutoff, bootstrap.as_ref()));
            report.notes.extend(mistakes::notes(comparison, transform));
            report.listings.extend(self.worst.map(|count| comparison.listing(count)));
        }
        bootstrap.inspect(|bootstrap| bootstrap.conclude(report));
        report.figures.extend(
            requested.wants_figure("ced").then(|| figures::cumulative_errors(&comparisons, self.cutoff)),
        );
        report.figures.extend(
            requested
                .wants_figure("per-point")
                .then(|| figures::per_point(&comparisons, &truth, self.markup)),
        );
        report.figures.extend(self.draw.as_ref().map(|_| self.pictures(&comparisons, &truth)).transpose()?);
        self.per_face.iter().try_for_each(|path| output::write(path, |out| write_per_face(&comparisons, out)))
    }
}

impl Command {
    /// The fits' scale and offset only mend a method's convention, so a baseline does not depend on them.
    fn describe(&self, report: &mut Report) {
        report.set("normalize", values::name(&self.normalize));
        if matches!(self.normalize, Normalize::Corners | Normalize::Pupils) {
            report.set("markup", self.markup.as_ref().map(values::name));
        }
        if let Some(mark) = self.absent.filter(|&mark| mark != AbsentMark::None) {
            report.set("absent", mark.to_string());
        }
        report.set("cutoff", self.cutoff);
        report.set("truth_scale", self.truth_scale);
        report.caption = Some(format!(
            "NME is the mean error over {}; AUC and failures are up to an NME of {}%. \
             ave_err is √(Σd²)/n, which is about √n times smaller than the mean error.",
            self.normalize.description(),
            shift_point(self.cutoff, 2)
        ));
    }

    fn pictures(&self, comparisons: &[Comparison], truth: &Truth) -> Result<Figure> {
        let photo_directory =
            self.images.as_ref().map(|directory| PhotoDirectory::open(directory, None)).transpose()?;
        let pictures =
            FitPictures::new(truth, self.markup, self.mask, photo_directory.as_ref(), self.truth_scale);
        let chosen = comparisons.iter().flat_map(|comparison| {
            comparison.choose(self.worst).into_iter().map(|fit| (comparison.system, fit))
        });
        Ok(Figure::of_pictures(
            "draw",
            "Fits",
            chosen.map(|(system, fit)| pictures.picture(system, fit)).collect::<Result<_>>()?,
        ))
    }
}
