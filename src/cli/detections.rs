//! `evaluate detections`: FDDB curves, precision and recall.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::intervals::Intervals;
use super::shared::Shared;
use super::{Task, values};
use crate::detections::figures::{self, Detector};
use crate::detections::measure::dataset::{Dataset, Detections};
use crate::detections::measure::overlap::Protocol;
use crate::detections::measure::run::{Plan, Run, fold_summary};
use crate::detections::metrics::{
    AP, CATALOGUE, DETECTIONS, FACES, IMAGES, PRECISION_AT, RECALL_AT, TPR, TPR_AT,
};
use crate::detections::pictures::ErrorPictures;
use crate::detections::read::entry::{RegionOptions, ShapeKind};
use crate::detections::read::published::Published;
use crate::detections::read::sizes;
use crate::detections::roc_files;
use crate::input::columns::Columns;
use crate::input::filter::Condition;
use crate::input::photos::PhotoDirectory;
use crate::input::{Files, name_of};
use crate::report::{Catalogue, Figure, MetricKey, Report, Requested, ResultRow};
use crate::text::{counted, quoted};

/// Score face detectors: FDDB curves, precision and recall, AP
#[derive(Args)]
#[command(
    visible_alias = "fddb",
    next_help_heading = "Input",
    after_help = "Examples:
  evaluate detections -a FDDB-folds -d detections.txt -i originalPics -r out --roc roc.pdf
  evaluate detections -a boxes.txt -d raw.txt --iou 0.3 --nms 0.3 --pr pr.pdf
  evaluate detections -a boxes.txt -d raw.txt -i photos --min-score 0.4 1.0 --worst 10 --draw errors.pdf"
)]
pub struct Command {
    /// The true faces: a file, or a directory of folds
    #[arg(short, long, value_name = "PATH")]
    annotations: PathBuf,
    /// The detections of each system: a file, or a directory of folds
    #[arg(short, long, value_name = "PATH", num_args = 1.., required_unless_present = "write_image_sizes")]
    detections: Vec<PathBuf>,
    /// The shape of the detections, also as 0 or 1 [default: by the number of fields]
    #[arg(short = 'f', long, value_enum, ignore_case = true)]
    shape: Option<ShapeKind>,
    /// The role of each column in a list of detections (image left top right bottom width height cx cy score class)
    #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
    columns: Option<Columns>,
    /// The same for a list of true faces, which may also have `difficult`
    #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true)]
    truth_columns: Option<Columns>,
    /// Whether the first row of a list of boxes is a header [default: recognised]
    #[arg(long, value_name = "yes|no", value_parser = values::yes_or_no)]
    header: Option<bool>,
    /// Keep only the boxes with this value, in the lists that have the column (repeatable)
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// Evaluate only the images in this list
    #[arg(short, long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Take an image that a detector leaves out as one with no detections
    #[arg(long)]
    allow_missing: bool,
    /// The directory of the photographs [default: originalPics beside the annotations]
    #[arg(short, long, value_name = "DIR")]
    images: Option<PathBuf>,
    /// The photographs' extension [default: any usual one]
    #[arg(short = 'z', long, value_name = "EXT")]
    extension: Option<String>,
    /// Rows of `name width height`, in place of the photographs
    #[arg(long, value_name = "FILE")]
    image_sizes: Option<PathBuf>,
    /// Write such a file
    #[arg(long, value_name = "FILE", conflicts_with = "no_clip")]
    write_image_sizes: Option<PathBuf>,
    /// Do without the sizes, which makes FDDB rates up to 2 points low
    #[arg(long, conflicts_with = "image_sizes")]
    no_clip: bool,

    /// How detections are matched with faces [default: voc for lists of boxes, else fddb]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Metrics")]
    protocol: Option<Protocol>,
    /// The overlap that makes a detection true
    #[arg(long, value_name = "X", default_value = "0.5", value_parser = values::share, help_heading = "Metrics")]
    iou: f64,
    /// First drop each detection that overlaps a higher one by more than this
    #[arg(long, value_name = "IOU", value_parser = values::rate, help_heading = "Metrics")]
    nms: Option<f64>,
    /// Give the TPR at these numbers of false positives [default: 50 100 500 1000 2000]
    #[arg(long, value_name = "N", num_args = 1.., value_delimiter = ',', value_parser = values::count, help_heading = "Metrics")]
    false_positives: Vec<f64>,
    /// Give precision, recall and the counts from each of these scores up
    #[arg(long, value_name = "X", num_args = 1.., value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(value_parser = values::finite, help_heading = "Metrics")]
    min_score: Vec<f64>,
    /// Also give each fold, with the mean and the standard deviation
    #[arg(long, help_heading = "Metrics")]
    per_fold: bool,
    /// List, and draw, only the N images with most errors
    #[arg(long, value_name = "N", value_parser = values::how_many, help_heading = "Metrics")]
    worst: Option<usize>,
    #[command(flatten)]
    intervals: Intervals,

    /// Write PREFIXDiscROC.txt and PREFIXContROC.txt; a prefix for each system, or one that gains their numbers
    #[arg(short, long, value_name = "PREFIX", num_args = 1.., help_heading = "Output")]
    roc_prefix: Vec<std::ffi::OsString>,
    /// Draw the discrete and the continuous ROC; any plot may be a .pdf, .svg or .png
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    roc: Option<PathBuf>,
    /// Other people's ROC files, to draw beside ours
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Plots")]
    published: Vec<PathBuf>,
    /// Draw precision against recall
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    pr: Option<PathBuf>,
    /// Draw the photographs with their faces and detections, into a PDF or a directory
    #[arg(long, value_name = "FILE.pdf|DIR", value_parser = values::pictures, help_heading = "Plots")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "detections";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![("roc", self.roc.as_deref()), ("pr", self.pr.as_deref()), ("draw", self.draw.as_deref())]
    }

    fn other_outputs(&self) -> Vec<PathBuf> {
        (0..self.detections.len())
            .filter_map(|system| self.roc_files(system))
            .flatten()
            .chain(self.write_image_sizes.clone())
            .collect()
    }

    fn asked(&self) -> Vec<MetricKey> {
        let at_scores =
            self.min_score.iter().flat_map(|&score| [PRECISION_AT.at(score), RECALL_AT.at(score)]);
        self.false_positives.iter().map(|&most| TPR_AT.at(most)).chain(at_scores).collect()
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()> {
        let systems = self.detections.len();
        ensure!(
            self.roc_prefix.len() <= 1 || self.roc_prefix.len() == systems,
            "give --roc-prefix once, or once for each of the {}",
            counted(systems, "system")
        );
        ensure!(
            self.published.is_empty() || requested.wants_figure("roc"),
            "--published curves are drawn on the ROC; add --roc FILE"
        );
        let names = self.shared.names(self.detections.iter().map(|path| path.display().to_string()))?;
        let bootstrap = self.intervals.bootstrap(&requested, systems)?;
        let published =
            self.published.iter().map(|path| Published::read(files, path)).collect::<Result<Vec<_>>>()?;
        let options = RegionOptions {
            has_scores: false,
            shape: None,
            columns: self.truth_columns.as_ref(),
            has_header: self.header,
            conditions: &self.conditions,
        };
        let mut dataset = Dataset::read(
            files,
            &self.annotations,
            options,
            self.list.as_deref(),
            self.extension.as_deref(),
        )?;
        ensure!(
            !self.per_fold || dataset.folds.len() > 1,
            "--per-fold needs a directory of annotations, with a file for each fold"
        );
        let options =
            RegionOptions { has_scores: true, shape: self.shape, columns: self.columns.as_ref(), ..options };
        let all = self
            .detections
            .iter()
            .map(|path| dataset.read_detections(files, path, options, self.allow_missing))
            .collect::<Result<Vec<_>>>()?;
        for condition in &self.conditions {
            let is_used = dataset.filters.iter().any(|filter| filter.applies(condition));
            ensure!(is_used, "no list of boxes has a column {} for --where", quoted(&condition.column));
        }

        let has_box_list = dataset.is_box_list || all.iter().any(|detections| detections.is_box_list);
        let protocol = self.protocol.unwrap_or(if has_box_list { Protocol::Voc } else { Protocol::Fddb });
        ensure!(
            protocol == Protocol::Voc || !dataset.is_relative,
            "the boxes run from 0 to 1, but the FDDB protocol counts pixels; give them in pixels, or add --protocol voc"
        );
        let plan = Plan {
            protocol,
            iou: self.iou,
            nms: self.nms,
            false_positives: self.false_positives.clone(),
            requested,
        };
        let photos = self.images.clone().or_else(|| sizes::photos_beside(&self.annotations));
        let photo_directory = photos
            .map(|directory| PhotoDirectory::open(&directory, self.extension.as_deref()))
            .transpose()?;
        self.find_sizes(files, &mut dataset, photo_directory.as_ref(), protocol)?;
        self.describe(&plan, report);
        if systems == 0 {
            report.results.push(annotations_alone(&dataset, &name_of(&self.annotations)));
        }

        let mut detectors = Vec::new();
        for (system, (name, detections)) in names.iter().zip(&all).enumerate() {
            let run = Run::new(&dataset, detections, &plan)?;
            let mut outcome = ResultRow::new(name, &name_of(&self.detections[system]));
            let folds =
                if self.per_fold { measure_folds(&run, &outcome, &dataset, &plan) } else { Vec::new() };
            run.measure(&mut outcome, &plan);
            bootstrap.inspect(|bootstrap| run.add_interval(&mut outcome, bootstrap));
            if let Some(files) = self.roc_files(system) {
                roc_files::write(&run.curve, run.has_image_without_detections(), &files)?;
            }
            detectors.push(Detector { name: name.clone(), curve: run.curve, ap: outcome.number(&AP) });
            if outcome.number(&TPR) == 0.0 && outcome.number(&DETECTIONS) > 0.0 {
                report.note("nothing-found", format!("no detection of {name} is true; check the order of its columns, and the scale of its coordinates"));
            }
            report.notes.extend_from_slice(&detections.notes);
            report.listings.extend(self.per_fold.then(|| fold_summary(name, &folds)));
            report.results.extend(std::iter::once(outcome).chain(folds));
        }
        bootstrap.inspect(|bootstrap| bootstrap.conclude(report));
        report
            .figures
            .extend(plan.requested.wants_figure("roc").then(|| figures::roc(&detectors, &published, &plan)));
        report
            .figures
            .extend(plan.requested.wants_figure("pr").then(|| figures::precision_recall(&detectors)));
        self.show_images(names.iter().zip(&all), &dataset, &plan, photo_directory.as_ref(), report)
    }
}

impl Command {
    fn roc_files(&self, system: usize) -> Option<[PathBuf; 2]> {
        let mut prefix = self.roc_prefix.get(system).or(self.roc_prefix.first())?.clone();
        if self.roc_prefix.len() < self.detections.len() {
            prefix.push(format!("{}-", system + 1));
        }
        Some(roc_files::paths(prefix.as_ref()))
    }

    fn find_sizes(
        &self,
        files: &Files,
        dataset: &mut Dataset,
        photo_directory: Option<&PhotoDirectory>,
        protocol: Protocol,
    ) -> Result<()> {
        if self.write_image_sizes.is_none() && (self.no_clip || protocol == Protocol::Voc) {
            return Ok(());
        }
        match (&self.image_sizes, photo_directory) {
            (Some(table), _) => sizes::read_from_table(files, dataset, table)?,
            (None, Some(photo_directory)) => sizes::read_from_photos(dataset, photo_directory)?,
            (None, None) => bail!(
                "the FDDB protocol clips regions to their image, so it needs the images' sizes; choose one of\n  \
                 -i DIR              the photographs (originalPics)\n  \
                 --image-sizes FILE  rows of `name width height`, as --write-image-sizes makes\n  \
                 --no-clip           no clipping, which makes the rates up to 2 points low"
            ),
        }
        self.write_image_sizes.iter().try_for_each(|path| sizes::write(dataset, path))
    }

    fn describe(&self, plan: &Plan, report: &mut Report) {
        let is_fddb = plan.protocol == Protocol::Fddb;
        report.set("protocol", if is_fddb { "fddb" } else { "voc" });
        report.set("iou", self.iou);
        report.set("nms", self.nms);
        let mut caption = format!(
            "{} {}.",
            if is_fddb { "FDDB protocol, overlap above" } else { "VOC protocol, overlap at least" },
            self.iou
        );
        caption.extend(self.nms.map(|most| format!(" Suppression above {most}.")));
        if is_fddb {
            report.set("clip", !self.no_clip);
            caption += if self.no_clip {
                " Not clipped to the images, so not comparable with published results."
            } else {
                ""
            };
        }
        report.caption = Some(caption);
    }

    fn show_images<'a>(
        &self,
        systems: impl Iterator<Item = (&'a String, &'a Detections)>,
        dataset: &Dataset,
        plan: &Plan,
        photo_directory: Option<&PhotoDirectory>,
        report: &mut Report,
    ) -> Result<()> {
        let mut pictures = Vec::new();
        for (system, detections) in systems.filter(|_| self.worst.is_some() || self.draw.is_some()) {
            let gallery = ErrorPictures { system, dataset, detections, plan, min_scores: &self.min_score };
            let chosen = gallery.choose(self.worst)?;
            report.listings.extend(self.worst.map(|_| gallery.listing(&chosen)));
            for errors in chosen.iter().filter(|_| self.draw.is_some()) {
                pictures.push(gallery.picture(errors, photo_directory)?);
            }
        }
        if self.draw.is_some() && photo_directory.is_none() {
            report.note(
                "no-photographs",
                "the regions are drawn on blank pages; give the photographs with -i DIR",
            );
        }
        report
            .figures
            .extend(self.draw.as_ref().map(|_| Figure::of_pictures("draw", "Detections", pictures)));
        Ok(())
    }
}

fn annotations_alone(dataset: &Dataset, name: &str) -> ResultRow {
    let mut outcome = ResultRow::new(name, name);
    outcome.add(&IMAGES, dataset.wanted().count());
    outcome.add(&FACES, dataset.wanted().map(|(_, image)| image.counted_faces()).sum::<usize>());
    outcome
}

/// `blank` names the system.
fn measure_folds(run: &Run, blank: &ResultRow, dataset: &Dataset, plan: &Plan) -> Vec<ResultRow> {
    let measure = |(fold, path): (usize, &PathBuf)| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut outcome =
            ResultRow { group: Some(name.trim_end_matches("-ellipseList").to_owned()), ..blank.clone() };
        run.fold(fold)?.measure(&mut outcome, plan);
        Some(outcome)
    };
    dataset.folds.iter().enumerate().filter_map(measure).collect()
}
