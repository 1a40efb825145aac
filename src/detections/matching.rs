//! Matching the detections of one image with its faces, as the threshold falls.

use super::overlap::{Footprint, Protocol};

/// Overlaps are summed in these units, so that the order of the sum changes nothing.
pub const WHOLE_OVERLAP: f64 = (1_u64 << 36) as f64;

/// What admitting one detection changes.
#[derive(Clone, Copy)]
pub struct Step {
    pub score: f64,
    pub overlap: i64,
    pub true_positives: i32,
    pub image: u32,
    /// Whether the detection is on a face that neither counts nor costs.
    pub is_ignored: bool,
}

pub struct Matching {
    pub steps: Vec<Step>,
    /// For each face, the detection that is true by it once all are admitted.
    pub found_by: Vec<Option<usize>>,
}

impl Matching {
    pub fn found(&self) -> usize {
        self.found_by.iter().flatten().count()
    }

    pub fn false_positives(&self) -> usize {
        self.steps.iter().filter(|step| !step.is_ignored).count() - self.found()
    }
}

/// The detections come by falling score.
pub fn match_image(
    faces: &[Footprint],
    detections: &[Footprint],
    protocol: Protocol,
    iou: f64,
    image: u32,
) -> Matching {
    let mut steps = Vec::with_capacity(detections.len());
    let mut claims = Vec::new();
    for (index, detection) in detections.iter().enumerate() {
        let overlaps = faces.iter().map(|face| face.overlap(detection)).enumerate();
        let mut claim =
            Claim { detection: index, overlaps: overlaps.filter(|(_, overlap)| *overlap > 0.0).collect() };
        let is_enough =
            |overlap: f64| if protocol == Protocol::Fddb { overlap > iou } else { overlap >= iou };
        let is_ignored =
            claim.best().is_some_and(|(face, overlap)| faces[face].region.is_ignored && is_enough(overlap));
        steps.push(Step { score: detection.region.score, overlap: 0, true_positives: 0, image, is_ignored });
        claim.overlaps.retain(|&(face, _)| !faces[face].region.is_ignored);
        if !is_ignored && !claim.overlaps.is_empty() {
            claims.push(claim);
        }
    }
    let claims = claims.into_iter();
    match protocol {
        Protocol::Fddb => best_sum(claims, faces.len(), iou, steps),
        Protocol::Voc => first_come(claims, faces.len(), iou, steps),
    }
}

/// A detection, and the faces that it touches.
struct Claim {
    detection: usize,
    overlaps: Vec<(usize, f64)>,
}

impl Claim {
    /// The face that it overlaps most, the first of equals.
    fn best(&self) -> Option<(usize, f64)> {
        self.overlaps.iter().copied().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn overlap(&self, face: usize) -> f64 {
        self.overlaps.iter().find(|(touched, _)| *touched == face).map_or(0.0, |(_, overlap)| *overlap)
    }
}

fn first_come(claims: impl Iterator<Item = Claim>, faces: usize, iou: f64, mut steps: Vec<Step>) -> Matching {
    let best = |claim: Claim| {
        let (face, overlap) = claim.best()?;
        (overlap >= iou).then_some((claim.detection, face, overlap))
    };
    let mut wishes: Vec<_> = claims.filter_map(best).collect();
    wishes.sort_by(|a, b| steps[b.0].score.total_cmp(&steps[a.0].score).then(b.2.total_cmp(&a.2)));
    let mut found_by = vec![None; faces];
    for (detection, face, overlap) in wishes {
        if *found_by[face].get_or_insert(detection) == detection {
            (steps[detection].true_positives, steps[detection].overlap) =
                (1, (overlap * WHOLE_OVERLAP) as i64);
        }
    }
    Matching { steps, found_by }
}

/// A new detection changes the best matching along one path that starts at it. So a detection that
/// has lost its place never regains one, and only the faces that such a path can reach are matched anew.
fn best_sum(claims: impl Iterator<Item = Claim>, faces: usize, iou: f64, mut steps: Vec<Step>) -> Matching {
    let mut holders: Vec<Option<Claim>> = (0..faces).map(|_| None).collect();
    let mut reached_for = vec![usize::MAX; faces];
    for claim in claims {
        let newcomer = claim.detection;
        let mut account = |overlap: f64, sign: i32| {
            steps[newcomer].true_positives += sign * i32::from(overlap > iou);
            steps[newcomer].overlap += i64::from(sign) * (overlap * WHOLE_OVERLAP) as i64;
        };
        let (mut rivals, mut reached, mut next) = (vec![claim], Vec::new(), 0);
        while next < rivals.len() {
            for index in 0..rivals[next].overlaps.len() {
                let face = rivals[next].overlaps[index].0;
                if std::mem::replace(&mut reached_for[face], newcomer) != newcomer {
                    reached.push(face);
                    rivals.extend(holders[face].take().inspect(|holder| account(holder.overlap(face), -1)));
                }
            }
            next += 1;
        }
        let table = rivals.iter().flat_map(|rival| reached.iter().map(|&face| rival.overlap(face))).collect();
        let (rows, columns) =
            lsap::solve(rivals.len(), reached.len(), &table, true).expect("overlaps are finite");
        let mut rivals: Vec<_> = rivals.into_iter().map(Some).collect();
        for (row, face) in rows.into_iter().zip(columns.into_iter().map(|column| reached[column])) {
            holders[face] = rivals[row]
                .take()
                .filter(|rival| rival.overlap(face) > 0.0)
                .inspect(|rival| account(rival.overlap(face), 1));
        }
    }
    let true_holder = |(face, holder): (usize, Option<Claim>)| {
        holder.filter(|holder| holder.overlap(face) > iou).map(|holder| holder.detection)
    };
    Matching { steps, found_by: holders.into_iter().enumerate().map(true_holder).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::detections::mask::Frame;
    use crate::detections::overlap::{Area, suppress};
    use crate::detections::region::{Region, Shape};

    fn boxes(most: usize) -> impl Strategy<Value = Vec<[u8; 4]>> {
        prop::collection::vec([0..30_u8, 0..30, 5..25, 5..25], 0..most)
    }

    fn footprints(boxes: &[[u8; 4]]) -> Vec<Footprint> {
        let footprint = |(&[x, y, width, height], index): (&[u8; 4], u8)| {
            let shape = Shape::Rectangle([x, y, x + width, y + height].map(f64::from));
            Footprint::new(
                Region { shape, score: -f64::from(index / 2), is_ignored: false },
                Area::Mask(Frame::new(Some([40, 40]))),
            )
        };
        boxes.iter().zip(0..).map(footprint).collect()
    }

    fn best_by_trying_all(faces: &[Footprint], free: &[&Footprint]) -> f64 {
        let Some((face, rest)) = faces.split_first() else { return 0.0 };
        let with = |index: usize| {
            face.overlap(free[index])
                + best_by_trying_all(rest, &[&free[..index], &free[index + 1..]].concat())
        };
        (0..free.len()).map(with).fold(best_by_trying_all(rest, free), f64::max)
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(150))]

        #[test]
        fn the_sum_of_overlaps_is_the_greatest_at_every_threshold(faces in boxes(5), detections in boxes(8)) {
            let (faces, detections) = (footprints(&faces), footprints(&detections));
            let matching = match_image(&faces, &detections, Protocol::Fddb, 0.5, 0);
            let mut sum = 0;
            for (index, step) in matching.steps.iter().enumerate() {
                sum += step.overlap;
                let best = best_by_trying_all(&faces, &detections[..=index].iter().collect::<Vec<_>>());
                prop_assert!((sum as f64 / WHOLE_OVERLAP - best).abs() < 1e-9);
            }
            let true_positives: i32 = matching.steps.iter().map(|step| step.true_positives).sum();
            prop_assert_eq!(true_positives as usize, matching.found_by.iter().flatten().count());
        }

        #[test]
        fn suppression_agrees_with_comparing_every_pair(detections in boxes(40)) {
            let mut expected: Vec<Footprint> = Vec::new();
            for detection in footprints(&detections) {
                if !expected.iter().any(|kept| kept.region.score > detection.region.score && kept.overlap(&detection) > 0.3) {
                    expected.push(detection);
                }
            }
            let shapes = |kept: Vec<Footprint>| kept.iter().map(|footprint| footprint.region.shape).collect::<Vec<_>>();
            prop_assert_eq!(shapes(suppress(footprints(&detections), 0.3)), shapes(expected));
        }
    }
}
