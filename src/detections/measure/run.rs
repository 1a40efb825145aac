//! Evaluating one detector.

use std::sync::Arc;

use rayon::prelude::*;

use crate::detections::measure::curve::{Curve, Envelope, Level, levels, set_rungs};
use crate::detections::measure::dataset::{Dataset, Detections};
use crate::detections::measure::mask::ClipBounds;
use crate::detections::measure::matching::{Matching, Step, match_image};
use crate::detections::measure::overlap::{Area, Footprint, Protocol, suppress};
use crate::detections::measure::region::Region;
use crate::detections::metrics::{DETECTIONS_AT, *};
use crate::error::{Locate, Result};
use crate::metrics::intervals::bootstrap::{Bootstrap, units_named};
use crate::report::{Entry, Listing, MetricKey, Requested, ResultRow, Unit, Value};
use crate::support::statistics::{mean, sample_deviation};
use crate::support::text::quoted;
use crate::support::{parallel, stop};

const USUAL_FALSE_POSITIVES: [f64; 5] = [50.0, 100.0, 500.0, 1000.0, 2000.0];

pub struct Plan {
    pub protocol: Protocol,
    pub iou: f64,
    pub nms: Option<f64>,
    /// The numbers of false positives at which to give the TPR; if empty, the usual ones.
    pub false_positives: Vec<f64>,
    pub requested: Requested,
}

/// One image, with the detections left after non-maximum suppression.
pub struct Scene<'a> {
    name: &'a str,
    pub faces: Vec<Footprint>,
    /// The detections, from the highest score down.
    pub detections: Vec<Footprint>,
}

impl Plan {
    pub fn scene<'a>(
        &self,
        dataset: &'a Dataset,
        detections: &Detections,
        image: usize,
    ) -> Scene<'a> {
        let area = match self.protocol {
            Protocol::Fddb => Area::Mask(ClipBounds::new(dataset.images[image].size)),
            _ if dataset.is_relative => Area::ExactBox,
            _ => Area::InclusiveBox,
        };
        let footprints = |regions: &[Region]| {
            let mut regions = regions.to_vec();
            if self.protocol == Protocol::Wider {
                regions.sort_by(|a, b| b.score.total_cmp(&a.score));
            } else {
                regions.sort_unstable_by(Region::order);
            }
            regions
                .into_iter()
                .map(|region| Footprint::new(region, area))
                .collect()
        };
        let raw = footprints(detections.of(image).unwrap_or_default());
        let detections = match self.nms {
            Some(most) => suppress(raw, most),
            None => raw,
        };
        Scene {
            name: &dataset.images[image].name,
            faces: footprints(&dataset.images[image].faces),
            detections,
        }
    }

    /// Matches the detections that score at least `lowest`.
    pub fn matching(&self, scene: &Scene, lowest: f64, image: usize) -> Result<Matching> {
        stop::check()?;
        let admitted = scene
            .detections
            .partition_point(|detection| detection.region.score >= lowest);
        match_image(
            &scene.faces,
            &scene.detections[..admitted],
            self.protocol,
            self.iou,
            image as u32,
        )
        .at(|| format!("cannot match the image {}", quoted(scene.name)))
    }

    pub fn false_positive_targets(&self) -> Vec<f64> {
        let usual = if self.false_positives.is_empty() {
            &USUAL_FALSE_POSITIVES[..]
        } else {
            &self.false_positives
        };
        self.requested
            .parameters(&CONT_TPR_AT, &self.requested.parameters(&TPR_AT, usual))
    }
}

/// What a detector did on every image.
pub struct Run<'a> {
    dataset: &'a Dataset,
    images: Vec<usize>,
    /// What each detection changes, from the highest score down.
    steps: Arc<Vec<Step>>,
    /// The bit of the WIDER setting whose faces count, or 0 for all faces.
    setting: u8,
    /// Whether AP is taken over WIDER's thresholds, rather than at every score.
    by_rung: bool,
    /// Each detected face, with its detection's score. It is empty for a fold or a setting.
    pub found: Vec<Region>,
}

impl<'a> Run<'a> {
    pub fn new(dataset: &'a Dataset, detections: &Detections, plan: &Plan) -> Result<Self> {
        let counts = |&image: &usize| dataset.declares(image) || detections.of(image).is_some();
        let images: Vec<_> = dataset
            .wanted()
            .map(|(image, _)| image)
            .filter(counts)
            .collect();
        let match_image = |&image: &usize| {
            let scene = plan.scene(dataset, detections, image);
            let Matching { steps, found_by } = plan.matching(&scene, f64::NEG_INFINITY, image)?;
            let found = scene.faces.iter().zip(found_by);
            let found = found.filter_map(|(face, by)| {
                Some(Region {
                    score: steps[by?].score,
                    ..face.region
                })
            });
            Ok((found.collect::<Vec<_>>(), steps))
        };
        let matchings: Result<_> = parallel::try_map(&images, match_image);
        let (found, steps): (Vec<_>, Vec<_>) = matchings?.into_iter().unzip();
        let mut steps = steps.concat();
        steps.par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        let by_rung = plan.protocol == Protocol::Wider;
        if by_rung {
            set_rungs(&mut steps);
        }
        Ok(Self {
            dataset,
            images,
            steps: Arc::new(steps),
            setting: 0,
            by_rung,
            found: found.concat(),
        })
    }

    /// The same run with only the faces that the setting with this number keeps.
    pub fn in_setting(&self, number: usize) -> Self {
        Self {
            setting: 1 << number,
            images: self.images.clone(),
            steps: self.steps.clone(),
            found: Vec::new(),
            ..*self
        }
    }

    fn faces(&self) -> u64 {
        self.images
            .iter()
            .map(|&image| self.dataset.images[image].faces_kept_by(self.setting) as u64)
            .sum()
    }

    /// The counts at each threshold, with each image counted `weight` times.
    fn levels(
        &self,
        by_rung: bool,
        weight: impl Fn(u32) -> u32 + Copy,
    ) -> impl Iterator<Item = Level> {
        let setting = self.setting;
        levels(&self.steps, by_rung, move |step| {
            (!step.is_ignored && step.left_out_of & setting == 0).then(|| weight(step.image))
        })
    }

    /// The curve with a point at every distinct score.
    pub fn curve(&self) -> Curve {
        let mut levels = Vec::with_capacity(self.steps.len());
        levels.extend(self.levels(false, |_| 1));
        Curve {
            faces: self.faces(),
            levels,
        }
    }

    /// The curve at the thresholds that AP is computed over.
    pub fn curve_of_ap(&self) -> Curve {
        Curve {
            faces: self.faces(),
            levels: self.levels(self.by_rung, |_| 1).collect(),
        }
    }

    /// Each fold that has an image in this run, with its name.
    pub fn folds(&self) -> impl Iterator<Item = (&str, Self)> {
        self.dataset
            .folds
            .iter()
            .enumerate()
            .filter_map(|(fold, name)| Some((name.as_str(), self.fold(fold)?)))
    }

    fn fold(&self, fold: usize) -> Option<Self> {
        let is_in = |image: usize| self.dataset.images[image].fold == Some(fold);
        let images: Vec<_> = self
            .images
            .iter()
            .copied()
            .filter(|&image| is_in(image))
            .collect();
        let steps = self
            .steps
            .iter()
            .copied()
            .filter(|step| is_in(step.image as usize))
            .collect();
        (!images.is_empty()).then(|| Self {
            images,
            steps: Arc::new(steps),
            found: Vec::new(),
            ..*self
        })
    }

    pub fn has_image_without_detections(&self) -> bool {
        self.steps
            .iter()
            .map(|step| step.image)
            .collect::<foldhash::HashSet<_>>()
            .len()
            < self.images.len()
    }

    /// Adds the counts that need no annotations.
    pub fn count(&self, result: &mut ResultRow, plan: &Plan) {
        result.add(&IMAGES, self.images.len());
        result.add(&DETECTIONS, self.steps.len());
        self.count_from_scores(result, plan);
    }

    fn count_from_scores(&self, result: &mut ResultRow, plan: &Plan) {
        for lowest in plan.requested.parameters(&DETECTIONS_AT, &[]) {
            result.add(
                DETECTIONS_AT.at(lowest),
                self.steps.partition_point(|step| step.score >= lowest),
            );
        }
    }

    pub fn measure(&self, result: &mut ResultRow, plan: &Plan) {
        let (faces, targets) = (self.faces(), plan.false_positive_targets());
        let level_at = |lowest: f64| {
            self.levels(false, |_| 1)
                .take_while(|level| level.threshold >= lowest)
                .last()
                .unwrap_or_default()
        };
        let most = targets.iter().copied().fold(0.0, f64::max) as u64;
        let curve = Curve {
            faces,
            levels: self
                .levels(false, |_| 1)
                .filter(|level| level.false_positives <= most)
                .collect(),
        };
        let is_continuous =
            plan.protocol == Protocol::Fddb || plan.requested.any_of(&[&CONT_TPR, &CONT_TPR_AT]);
        let all = level_at(f64::NEG_INFINITY);
        result.add(&IMAGES, self.images.len());
        result.add(&FACES, faces);
        result.add(&DETECTIONS, self.steps.len());
        self.count_from_scores(result, plan);
        result.add(&FALSE_POSITIVES, all.false_positives);
        let best: Vec<_> = targets
            .into_iter()
            .map(|most| (most, curve.best_within(most as u64)))
            .collect();
        result.add(&TPR, Value::Share(all.true_positives, faces));
        for &(most, (true_positives, _)) in &best {
            result.add(TPR_AT.at(most), Value::Share(true_positives, faces));
        }
        if is_continuous {
            result.add(&CONT_TPR, all.overlap / faces as f64);
            for &(most, (_, overlap)) in &best {
                result.add(CONT_TPR_AT.at(most), overlap / faces as f64);
            }
        }
        let envelope = Envelope::of(self.levels(self.by_rung, |_| 1), faces);
        result.add(&AP, envelope.area());
        result.add(&AP_11, envelope.mean_of_11_points());
        for lowest in AT_A_SCORE.iter().fold(Vec::new(), |scores, metric| {
            plan.requested.parameters(metric, &scores)
        }) {
            let level = level_at(lowest);
            result.add(
                PRECISION_AT.at(lowest),
                Value::Share(
                    level.true_positives,
                    level.true_positives + level.false_positives,
                ),
            );
            result.add(
                RECALL_AT.at(lowest),
                Value::Share(level.true_positives, faces),
            );
            result.add(TRUE_POSITIVES_AT.at(lowest), level.true_positives);
            result.add(FALSE_POSITIVES_AT.at(lowest), level.false_positives);
            result.add(MISSED_AT.at(lowest), faces - level.true_positives);
        }
    }

    /// Resamples the images that any system is measured on, so that systems are paired.
    pub fn add_interval(&self, result: &mut ResultRow, bootstrap: &Bootstrap) -> Result<()> {
        let mut images: Vec<_> = self.dataset.wanted().collect();
        images.sort_unstable_by_key(|(_, image)| &image.name);
        let mut unit_of = vec![0; self.dataset.images.len()];
        images
            .iter()
            .enumerate()
            .for_each(|(unit, (image, _))| unit_of[*image] = unit);
        let units = units_named(images.iter().map(|(_, image)| image.name.as_bytes()));
        let Some(ap) = result.get_mut(&AP) else {
            return Ok(());
        };
        bootstrap.add_interval(ap, units, |weights| {
            let faces = images
                .iter()
                .zip(weights)
                .map(|((_, image), &weight)| {
                    image.faces_kept_by(self.setting) as u64 * u64::from(weight)
                })
                .sum();
            Envelope::of(
                self.levels(self.by_rung, |image| weights[unit_of[image as usize]]),
                faces,
            )
            .area()
        })
    }
}

/// The mean and the sample standard deviation of each metric over the folds.
pub fn fold_summary(system: &str, folds: &[ResultRow]) -> Listing {
    let row = |key: MetricKey| {
        let values: Vec<_> = folds.iter().map(|fold| fold.number(key)).collect();
        let (centre, deviation) = (mean(values.iter().copied()), sample_deviation(&values));
        let unit = if key.metric.unit == Unit::Rate {
            Unit::Rate
        } else {
            Unit::Number
        };
        vec![
            Entry::Text(key.to_string()),
            Entry::Number(centre, unit),
            Entry::Number(deviation, unit),
        ]
    };
    let rows = folds
        .iter()
        .take(1)
        .flat_map(|fold| fold.metrics.keys().copied())
        .filter(|key| key.metric.unit == Unit::Rate || key.metric == &FALSE_POSITIVES)
        .map(row)
        .collect();
    Listing::new(
        "folds",
        format!("{system} over {} folds", folds.len()),
        ["Metric", "Mean", "Standard deviation"],
        rows,
    )
}
