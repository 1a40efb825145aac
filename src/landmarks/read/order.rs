//! Bringing faces and points into the order in which they are paired.

use crate::error::question::Answer;
use crate::error::{Doubt, Question, Result};
use crate::landmarks::measure::shapes::{Face, Shapes, centre};
use crate::options::choice_name;
use crate::support::statistics::mean;

/// The order of `.pts` files against faces that have no names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum FileOrder {
    /// 2 before 10
    Natural,
    /// 10 before 2, as Python's `sorted` has it
    Text,
}

impl FileOrder {
    pub(crate) fn sort(self, faces: &mut [Face]) {
        match self {
            Self::Natural => faces.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name)),
            Self::Text => faces.sort_by(|a, b| a.name.cmp(&b.name)),
        }
    }
}

/// Fails with a question if a directory's files match the nameless faces far better in
/// lexicographic order than in natural order.
pub fn check_file_order(truth: &Shapes, fitted: &Shapes) -> Result<()> {
    let (files, nameless) = if truth.is_directory {
        (truth, fitted)
    } else {
        (fitted, truth)
    };
    if !files.is_directory || !nameless.is_nameless {
        return Ok(());
    }
    let gap = |files: &[&Face]| {
        let pairs = files
            .iter()
            .zip(&nameless.faces)
            .map(|(a, b)| (centre(&a.points), centre(&b.points)));
        mean(
            pairs
                .map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]))
                .filter(|gap| !gap.is_nan()),
        )
    };
    let natural: Vec<_> = files.faces.iter().collect();
    let mut as_text = natural.clone();
    as_text.sort_by_key(|face| &face.name);
    if gap(&as_text) < 0.5 * gap(&natural) {
        let cause = format!(
            "its faces fit those of {} better with the files in the order of text (10 before 2) \
             than in natural order",
            nameless.source
        );
        let [text, natural] =
            ["text", "natural"].map(|order| Answer::default().with("file-order", order));
        let answers = vec![
            text,
            natural.with("accept", choice_name(Doubt::LargeErrors)),
        ];
        return Err(Question::new(&files.source, cause, answers).into());
    }
    Ok(())
}

/// If both headers name the points with the same words, puts the fitted points in the truth's
/// order.
pub fn align_points(truth: &Shapes, fitted: &mut Shapes) {
    let place = |name: &String| fitted.point_names.iter().position(|other| other == name);
    let Some(places) = truth
        .point_names
        .iter()
        .map(place)
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    if !places.is_empty() && places.len() == fitted.point_names.len() {
        for face in fitted
            .faces
            .iter_mut()
            .filter(|face| !face.points.is_empty())
        {
            face.points = places.iter().map(|&place| face.points[place]).collect();
        }
    }
}
