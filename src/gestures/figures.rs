//! Each gesture's estimate beside its ground truth, as a table and as a plot.

use super::measure::ranking::Ranking;
use crate::report::figure::{Axis, Chart, Point, Scale, Series, Shape, extent};
use crate::report::{Entry, Figure, Listing, Unit};

pub fn listing(system: &str, ranking: &Ranking) -> Listing {
    let row = |&index: &usize| {
        let (gesture, [[truly_better, _], [scored_higher, _]]) =
            (&ranking.table.all[index], ranking.standing(index));
        vec![
            Entry::Text(gesture.name.clone()),
            Entry::Number(gesture.eer, Unit::Score),
            Entry::Count(1 + truly_better as u64),
            Entry::Number(ranking.estimates.scores[index], Unit::Number),
            Entry::Count(1 + scored_higher as u64),
        ]
    };
    let columns = vec!["Gesture", "EER", "True rank", "Score", "Score rank"];
    Listing::new(
        "gestures",
        format!("Gestures by {system}"),
        columns,
        ranking.order.iter().map(row).collect(),
    )
}

/// Plots the estimates and the truth. The gestures are in the first system's order, which differs
/// from the others' only among ties.
pub fn agreement(names: &[String], rankings: &[Ranking]) -> Figure {
    let Ranking {
        table,
        order,
        truth,
        ..
    } = &rankings[0];
    let points = |values: &[f64]| {
        order
            .iter()
            .zip(1_u32..)
            .map(|(&gesture, place)| Point::new(place.into(), values[gesture]))
            .collect()
    };
    let of_system = |(style, (name, ranking)): (usize, (&String, &Ranking))| {
        Series::new(name, style, points(&ranking.scores))
    };
    let all = std::iter::once(Series::reference("Ground truth", points(truth)))
        .chain(names.iter().zip(rankings).enumerate().map(of_system));
    let series: Vec<_> = all
        .map(|series| Series {
            shape: Shape::Dotted,
            ..series
        })
        .collect();
    let categories = order
        .iter()
        .map(|&gesture| table.all[gesture].name.clone())
        .collect();
    let x = Axis {
        categories,
        ..Axis::new(
            "true_rank",
            "Gesture, from the lowest EER",
            Unit::Count,
            Scale::Linear,
            [1.0, order.len() as f64],
        )
    };
    let range = extent(
        series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point.y),
    );
    let y = Axis::new(
        "score",
        "Score, centred and of length 1",
        Unit::Number,
        Scale::Linear,
        range,
    );
    Figure::of_charts(
        "plot",
        "Estimates and ground truth",
        [Chart::new("Estimates and ground truth", x, y, series)],
    )
}
