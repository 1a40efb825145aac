//! Matching the detections of one image with its faces, as the threshold falls.

use super::assignment::{Assignment, Bidder};
use super::overlap::{Footprint, Neighbours, Protocol};
use crate::error::{Result, ensure};

/// Overlaps are summed in these units, so that the order of the sum changes nothing.
pub const WHOLE_OVERLAP: f64 = (1_u64 << 36) as f64;

/// The limit on the average number of faces that an image's detections touch, once there are more
/// than `FREE_PAIRS` pairs.
const MOST_FACES_TOUCHED: usize = 200;
const FREE_PAIRS: usize = 1_000_000;

/// The change in the counts when the threshold falls to include one more detection.
#[derive(Clone, Copy)]
pub struct Step {
    pub score: f64,
    pub overlap: i64,
    pub true_positives: i32,
    pub image: u32,
    /// Whether the detection is on an ignored face, and so is neither true nor false.
    pub is_ignored: bool,
    /// A bit for each WIDER setting that leaves out the face that the detection is on.
    pub left_out_of: u8,
    /// Under WIDER's protocol, the first of its thresholds that admits the detection.
    pub rung: u16,
}

/// The outcome of a detection, under any protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    True,
    False,
    /// The detection is on an ignored face, and so is neither true nor false.
    Ignored,
}

pub struct Matching {
    pub steps: Vec<Step>,
    /// For each face, its true detection when all detections are included.
    pub found_by: Vec<Option<usize>>,
}

impl Matching {
    pub fn found(&self) -> usize {
        self.found_by.iter().flatten().count()
    }

    /// The outcome of each detection when all are included.
    pub fn matches(&self) -> Vec<Match> {
        let unmatched = |step: &Step| {
            if step.is_ignored {
                Match::Ignored
            } else {
                Match::False
            }
        };
        let mut matches: Vec<_> = self.steps.iter().map(unmatched).collect();
        for &detection in self.found_by.iter().flatten() {
            matches[detection] = Match::True;
        }
        matches
    }

    pub fn false_positives(&self) -> usize {
        self.matches()
            .into_iter()
            .filter(|&found| found == Match::False)
            .count()
    }
}

/// Matches by the greatest sum of overlaps for FDDB (Jain and Learned-Miller, 2010), and greedily
/// for VOC (Everingham and others, 2010) and WIDER. The detections must come from the highest score
/// down.
pub fn match_image(
    faces: &[Footprint],
    detections: &[Footprint],
    protocol: Protocol,
    iou: f64,
    image: u32,
) -> Result<Matching> {
    let mut steps = Vec::with_capacity(detections.len());
    let mut assignment = Assignment::new(if protocol == Protocol::Fddb {
        faces.len()
    } else {
        0
    });
    let (mut choices, mut overlaps, mut pairs) = (Vec::<Choice>::new(), Vec::new(), 0);
    let neighbours = Neighbours::new(faces);
    for (index, detection) in detections.iter().enumerate() {
        neighbours.touched_by(detection, &mut overlaps);
        pairs += overlaps.len();
        ensure!(
            pairs <= FREE_PAIRS + MOST_FACES_TOUCHED * (index + 1),
            LimitExceeded,
            "its detections each touch more than the limit of {MOST_FACES_TOUCHED} faces; are \
             several images under one name?"
        );
        // If overlaps tie, the first face wins.
        let best = overlaps
            .iter()
            .copied()
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|&(_, overlap)| protocol.is_enough(overlap, iou));
        let is_ignored = best.is_some_and(|(face, _)| faces[face].region.is_ignored);
        let mut step = Step {
            score: detection.region.score,
            overlap: 0,
            true_positives: 0,
            image,
            is_ignored,
            left_out_of: best.map_or(0, |(face, _)| faces[face].region.traits.left_out_of),
            rung: 0,
        };
        overlaps.retain(|&(face, _)| !faces[face].region.is_ignored);
        if protocol != Protocol::Fddb && !is_ignored {
            choices.extend(best.map(|(face, overlap)| Choice {
                detection: index,
                face,
                overlap,
            }));
        } else if !is_ignored && !overlaps.is_empty() {
            let overlaps = overlaps
                .iter()
                .map(|&(face, overlap)| (face, in_units(overlap)))
                .collect();
            let (undone, made) = assignment.add(Bidder {
                detection: index,
                overlaps,
            });
            let true_among = |overlaps: &[i64]| {
                overlaps
                    .iter()
                    .filter(|&&overlap| overlap > in_units(iou))
                    .count() as i32
            };
            step.true_positives = true_among(&made) - true_among(&undone);
            step.overlap = made.iter().sum::<i64>() - undone.iter().sum::<i64>();
        }
        steps.push(step);
    }
    if protocol == Protocol::Voc {
        // If scores tie, the larger overlap goes first.
        choices.sort_by(|a, b| {
            steps[b.detection]
                .score
                .total_cmp(&steps[a.detection].score)
                .then(b.overlap.total_cmp(&a.overlap))
        });
    }
    if protocol != Protocol::Fddb {
        return Ok(match_greedy(choices, faces.len(), steps));
    }
    let true_holder = |(face, holder): (usize, Option<Bidder>)| {
        holder
            .filter(|holder| holder.overlap(face) > in_units(iou))
            .map(|holder| holder.detection)
    };
    Ok(Matching {
        steps,
        found_by: assignment
            .holders
            .into_iter()
            .enumerate()
            .map(true_holder)
            .collect(),
    })
}

fn in_units(overlap: f64) -> i64 {
    (overlap * WHOLE_OVERLAP) as i64
}

/// A detection, and the face that it overlaps most.
struct Choice {
    detection: usize,
    face: usize,
    overlap: f64,
}

/// Each detection in turn takes its face if that is still free.
fn match_greedy(choices: Vec<Choice>, faces: usize, mut steps: Vec<Step>) -> Matching {
    let mut found_by = vec![None; faces];
    for Choice {
        detection,
        face,
        overlap,
    } in choices
    {
        if *found_by[face].get_or_insert(detection) == detection {
            steps[detection].true_positives = 1;
            steps[detection].overlap = in_units(overlap);
        }
    }
    Matching { steps, found_by }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::detections::measure::mask::ClipBounds;
    use crate::detections::measure::overlap::{Area, suppress};
    use crate::detections::measure::region::{Region, Shape};

    fn boxes(most: usize) -> impl Strategy<Value = Vec<[u8; 4]>> {
        prop::collection::vec([0..30_u8, 0..30, 5..25, 5..25], 0..most)
    }

    fn footprints(boxes: &[[u8; 4]]) -> Vec<Footprint> {
        let footprint = |(&[x, y, width, height], index): (&[u8; 4], u8)| {
            let shape = Shape::Rectangle([x, y, x + width, y + height].map(f64::from));
            Footprint::new(
                Region {
                    shape,
                    score: -f64::from(index / 2),
                    is_ignored: false,
                    traits: Default::default(),
                },
                Area::Mask(ClipBounds::new(Some([40, 40]))),
            )
        };
        boxes.iter().zip(0..).map(footprint).collect()
    }

    fn best_by_trying_all(faces: &[Footprint], free: &[&Footprint]) -> f64 {
        let Some((face, rest)) = faces.split_first() else {
            return 0.0;
        };
        let with = |index: usize| {
            face.overlap(free[index])
                + best_by_trying_all(rest, &[&free[..index], &free[index + 1..]].concat())
        };
        (0..free.len())
            .map(with)
            .fold(best_by_trying_all(rest, free), f64::max)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(150))]

        #[test]
        fn the_sum_of_overlaps_is_the_greatest_at_every_threshold(
            faces in boxes(5),
            detections in boxes(8),
        ) {
            let (faces, detections) = (footprints(&faces), footprints(&detections));
            let matching = match_image(&faces, &detections, Protocol::Fddb, 0.5, 0).unwrap();
            let mut sum = 0;
            for (index, step) in matching.steps.iter().enumerate() {
                sum += step.overlap;
                let best =
                    best_by_trying_all(&faces, &detections[..=index].iter().collect::<Vec<_>>());
                prop_assert!((sum as f64 / WHOLE_OVERLAP - best).abs() < 1e-9);
            }
            let true_positives: i32 = matching.steps.iter().map(|step| step.true_positives).sum();
            prop_assert_eq!(
                true_positives as usize,
                matching.found_by.iter().flatten().count()
            );
        }

        #[test]
        fn suppression_agrees_with_comparing_every_pair(detections in boxes(80), most in 0.0..1.0) {
            let mut expected: Vec<Footprint> = Vec::new();
            for detection in footprints(&detections) {
                if !expected.iter().any(|kept| {
                    kept.region.score > detection.region.score && kept.overlap(&detection) > most
                }) {
                    expected.push(detection);
                }
            }
            let shapes = |kept: Vec<Footprint>| {
                kept.iter()
                    .map(|footprint| footprint.region.shape)
                    .collect::<Vec<_>>()
            };
            prop_assert_eq!(
                shapes(suppress(footprints(&detections), most)),
                shapes(expected)
            );
        }
    }
}
