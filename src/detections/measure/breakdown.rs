//! Where a detector misses faces: its recall by face size, and by WIDER's labels.

use std::ops::RangeInclusive;

use super::dataset::Dataset;
use super::region::Region;
use crate::report::{Entry, Listing, Unit};

/// The least height of each class, in pixels.
const HEIGHTS: [f64; 6] = [0.0, 10.0, 20.0, 50.0, 100.0, 300.0];

/// The places in `KINDS` of the levels of blur, of occlusion and of pose.
const LEVELS: [RangeInclusive<usize>; 3] = [6..=8, 9..=11, 12..=13];

const KINDS: [&str; 14] = [
    "Under 10 px high",
    "10 to 20 px",
    "20 to 50 px",
    "50 to 100 px",
    "100 to 300 px",
    "300 px or more",
    "Clear",
    "Some blur",
    "Heavy blur",
    "Not occluded",
    "Partly occluded",
    "Heavily occluded",
    "Typical pose",
    "Atypical pose",
];

/// Lists the recall by kind of face. `found` holds the detected faces, each with its detection's
/// score, and only scores of at least `lowest` count.
pub fn listing(system: &str, dataset: &Dataset, found: &[Region], lowest: Option<f64>) -> Listing {
    let all = count(
        dataset
            .wanted()
            .flat_map(|(_, image)| &image.faces)
            .filter(|face| !face.is_ignored),
    );
    let found = count(
        found
            .iter()
            .filter(|face| lowest.is_none_or(|lowest| face.score >= lowest)),
    );
    let row = |kind: usize| {
        let recall = Entry::Number(found[kind] as f64 / all[kind] as f64, Unit::Rate);
        vec![
            Entry::Text(KINDS[kind].to_owned()),
            Entry::Count(all[kind]),
            Entry::Count(found[kind]),
            recall,
        ]
    };
    Listing::new(
        "breakdown",
        format!(
            "Recall of {system} {}",
            lowest.map_or("with every detection".to_owned(), |lowest| format!(
                "from {lowest}"
            ))
        ),
        ["Kind of face", "Faces", "Found", "Recall"],
        (0..KINDS.len())
            .filter(|&kind| all[kind] > 0)
            .map(row)
            .collect(),
    )
}

fn count<'a>(faces: impl Iterator<Item = &'a Region>) -> [u64; KINDS.len()] {
    let mut counts = [0; KINDS.len()];
    for face in faces {
        let [_, top, _, bottom] = face.shape.bounds();
        counts[HEIGHTS
            .partition_point(|&least| least <= bottom - top)
            .max(1)
            - 1] += 1;
        for (label, levels) in face.traits.labels.into_iter().flatten().zip(LEVELS) {
            counts[(levels.start() + usize::from(label)).min(*levels.end())] += 1;
        }
    }
    counts
}
