//! The false detections as a list of boxes, for mining hard negatives.

use std::io::{self, Write};

use crate::detections::measure::dataset::{Dataset, Detections};
use crate::detections::measure::matching::Match;
use crate::detections::measure::overlap::Neighbours;
use crate::detections::measure::region::Region;
use crate::detections::measure::run::Plan;
use crate::error::Result;
use crate::support::parallel;
use crate::support::text::{id_for_csv, shortest};

#[derive(Clone)]
pub struct FalsePositive<'a> {
    image: &'a str,
    region: Region,
    /// The largest overlap with any face. A second or a loose detection of a face is false too, but
    /// makes a poor negative.
    overlap: f64,
}

/// Finds the false detections that score at least the lowest of `min_scores`, highest score first.
pub fn find<'a>(
    dataset: &'a Dataset,
    detections: &Detections,
    plan: &Plan,
    min_scores: &[f64],
) -> Result<Vec<FalsePositive<'a>>> {
    let lowest = min_scores
        .iter()
        .copied()
        .reduce(f64::min)
        .unwrap_or(f64::NEG_INFINITY);
    let of_image = |image: usize| -> Result<Vec<_>> {
        let scene = plan.scene(dataset, detections, image);
        let matches = plan.matching(&scene, lowest, image)?.matches();
        let (faces, mut touched, mut found) =
            (Neighbours::new(&scene.faces), Vec::new(), Vec::new());
        for (detection, outcome) in scene.detections.iter().zip(matches) {
            if outcome == Match::False {
                faces.touched_by(detection, &mut touched);
                found.push(FalsePositive {
                    image: &dataset.images[image].name,
                    region: detection.region,
                    overlap: touched
                        .iter()
                        .map(|&(_, overlap)| overlap)
                        .fold(0.0, f64::max),
                });
            }
        }
        Ok(found)
    };
    let mut found = parallel::try_map(dataset.wanted().map(|(image, _)| image), of_image)?.concat();
    found.sort_by(|a, b| {
        b.region
            .score
            .total_cmp(&a.region.score)
            .then(a.image.cmp(b.image))
    });
    Ok(found)
}

/// An ellipse is written as its bounding box.
pub fn write(found: &[FalsePositive], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record([
        "image", "left", "top", "right", "bottom", "score", "overlap",
    ])?;
    for FalsePositive {
        image,
        region,
        overlap,
    } in found
    {
        writer.write_field(id_for_csv(image.as_bytes()))?;
        let numbers = region
            .shape
            .bounds()
            .into_iter()
            .chain([region.score, *overlap]);
        writer.write_record(numbers.map(shortest))?;
    }
    writer.flush()
}
