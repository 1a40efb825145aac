//! The photographs, with true detections, false detections and missed faces marked.

use crate::detections::measure::dataset::{Dataset, Detections};
use crate::detections::measure::matching::Match;
use crate::detections::measure::region::Shape;
use crate::detections::measure::run::{Plan, Scene};
use crate::error::Result;
use crate::input::photos::{self, PhotoDirectory};
use crate::report::figure::extent;
use crate::report::picture::{Picture, Sketch, Tone, View};
use crate::report::{Entry, Listing};
use crate::support::parallel;
use crate::support::text::{counted, shortest};

/// The pictures of one detector's errors, at one or more score thresholds.
pub struct ErrorPictures<'a> {
    pub system: &'a str,
    pub dataset: &'a Dataset,
    pub detections: &'a Detections,
    pub plan: &'a Plan,
    /// The thresholds. If there are none, every detection is shown.
    pub min_scores: &'a [f64],
}

pub struct Errors {
    image: usize,
    false_positives: usize,
    missed: usize,
}

impl ErrorPictures<'_> {
    fn levels(&self) -> &[f64] {
        if self.min_scores.is_empty() {
            &[f64::NEG_INFINITY]
        } else {
            self.min_scores
        }
    }

    /// The `worst` images by their errors at the lowest threshold, or else all images in order.
    pub fn choose(&self, worst: Option<usize>) -> Result<Vec<Errors>> {
        let lowest = self.levels().iter().copied().fold(f64::INFINITY, f64::min);
        let errors = |image: usize| -> Result<_> {
            let matching = self.plan.matching(
                &self.plan.scene(self.dataset, self.detections, image),
                lowest,
                image,
            )?;
            let missed = self.dataset.images[image].counted_faces() - matching.found();
            Ok(Errors {
                image,
                false_positives: matching.false_positives(),
                missed,
            })
        };
        let images = self.dataset.wanted().map(|(image, _)| image);
        let mut chosen = parallel::try_map(images, errors)?;
        if let Some(count) = worst {
            chosen.sort_by_key(|errors| {
                (
                    std::cmp::Reverse(errors.false_positives + errors.missed),
                    &self.dataset.images[errors.image].name,
                )
            });
            chosen.truncate(count);
        }
        Ok(chosen)
    }

    pub fn listing(&self, chosen: &[Errors]) -> Listing {
        let row = |errors: &Errors| {
            let name = Entry::Text(self.dataset.images[errors.image].name.clone());
            vec![
                name,
                Entry::Count(errors.false_positives as u64),
                Entry::Count(errors.missed as u64),
            ]
        };
        let title = format!("Images with most errors of {}", self.system);
        Listing::new(
            "worst-images",
            title,
            ["Image", "False positives", "Missed"],
            chosen.iter().map(row).collect(),
        )
    }

    pub fn picture(
        &self,
        errors: &Errors,
        photo_directory: Option<&PhotoDirectory>,
    ) -> Result<Picture> {
        let (image, scene) = (
            &self.dataset.images[errors.image],
            self.plan.scene(self.dataset, self.detections, errors.image),
        );
        let photo = photo_directory
            .map(|photo_directory| photo_directory.find(&image.name))
            .transpose()?;
        // Coordinates from 0 to 1 are stretched over the photograph.
        let scale = match &photo {
            Some(photo) if self.dataset.is_relative => photos::size(photo)?.map(f64::from),
            _ => [1.0; 2],
        };
        let reach = |side: usize| {
            extent(
                scene
                    .faces
                    .iter()
                    .chain(&scene.detections)
                    .map(|footprint| footprint.region.shape.bounds()[side]),
            )[1]
        };
        let [width, height] = image
            .size
            .map_or([2, 3].map(|side| 1.1 * reach(side).max(1.0)), |size| {
                size.map(f64::from)
            });
        Ok(Picture {
            name: image.name.clone(),
            title: format!("{}: {}", self.system, image.name),
            window: photo.is_none().then_some([0.0, 0.0, width, height]),
            photo,
            views: self
                .levels()
                .iter()
                .map(|&lowest| self.view(&scene, lowest, scale))
                .collect::<Result<_>>()?,
            keys: [
                ("Found face", Tone::Truth),
                ("Missed face", Tone::Missed),
                ("True detection", Tone::Right),
                ("False detection", Tone::Wrong),
            ]
            .into_iter()
            .filter(|_| self.dataset.is_annotated)
            .chain((!self.dataset.is_annotated).then_some(("Detection", Tone::Right)))
            .chain(
                image
                    .faces
                    .iter()
                    .any(|face| face.is_ignored)
                    .then_some(("Ignored", Tone::Ignored)),
            )
            .map(|(text, tone)| (text.to_owned(), tone))
            .collect(),
        })
    }

    fn view(&self, scene: &Scene, lowest: f64, [across, down]: [f64; 2]) -> Result<View> {
        let outline = |shape: Shape| {
            shape
                .outline()
                .into_iter()
                .map(|(x, y)| (across * x, down * y))
                .collect()
        };
        let matching = self.plan.matching(scene, lowest, 0)?;
        let matches = matching.matches();
        let face = |(index, found): (usize, &Option<usize>)| {
            Sketch::line(
                outline(scene.faces[index].region.shape),
                match found {
                    _ if scene.faces[index].region.is_ignored => Tone::Ignored,
                    Some(_) => Tone::Truth,
                    None => Tone::Missed,
                },
            )
        };
        let detection = |index: usize| {
            let region = scene.detections[index].region;
            let tone = match matches[index] {
                _ if !self.dataset.is_annotated => Tone::Right,
                Match::True => Tone::Right,
                Match::False => Tone::Wrong,
                Match::Ignored => Tone::Ignored,
            };
            let label = format!("{:.2e}", region.score).parse().map(shortest).ok();
            Sketch {
                label,
                ..Sketch::line(outline(region.shape), tone)
            }
        };
        // What matters most is drawn last, and so on top.
        let mut sketches: Vec<_> = (0..matching.steps.len())
            .rev()
            .map(detection)
            .chain(matching.found_by.iter().enumerate().map(face))
            .collect();
        sketches.sort_by_key(|sketch| {
            [Tone::Truth, Tone::Wrong, Tone::Right, Tone::Missed]
                .iter()
                .position(|&tone| tone == sketch.tone)
        });
        let missed = sketches
            .iter()
            .filter(|sketch| sketch.tone == Tone::Missed)
            .count();
        let counts = if self.dataset.is_annotated {
            format!(
                "{} true, {} false, {missed} missed",
                matching.found(),
                matching.false_positives()
            )
        } else {
            counted(matches.len(), "detection")
        };
        Ok(View {
            title: if lowest.is_finite() {
                format!("Score ≥ {}: {counts}", shortest(lowest))
            } else {
                counts
            },
            sketches,
        })
    }
}
