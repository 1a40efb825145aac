//! Minimising a cost that has one part that rises with the threshold and one that falls.

use crate::metrics::sweep::cost::Cost;
use crate::metrics::sweep::cuts::{Cut, Sweep};
use crate::metrics::sweep::sorted::Sorted;

/// The two parts of a cost.
#[derive(Clone, Copy)]
pub struct Parts {
    pub rising: f64,
    pub falling: f64,
}

/// The highest point with the least cost, and that cost. `between` gives a point strictly between
/// two others, if there is one.
///
/// This is branch and bound: between two points, no cost is below the rising part of the lower plus
/// the falling part of the higher. That prunes nearly all the points.
pub fn least<Point: Copy>(
    ends: [Point; 2],
    between: impl Fn(&Point, &Point) -> Option<Point>,
    parts: impl Fn(&Point) -> Parts,
) -> (Point, f64) {
    let [low, high] = ends.map(|point| (point, parts(&point)));
    let cost = |parts: Parts| parts.rising + parts.falling;
    // Ranges are taken from the highest down, so ties go to the highest point. `ceiling` is the
    // least cost seen so far.
    let (mut best, mut ceiling) = ((high.0, cost(high.1)), cost(high.1).min(cost(low.1)));
    // A greedy descent towards the smaller lower bound brings the ceiling close to the answer.
    let (mut from, mut to) = (low, high);
    while let Some(middle) = between(&from.0, &to.0) {
        let middle = (middle, parts(&middle));
        ceiling = ceiling.min(cost(middle.1));
        if from.1.rising + middle.1.falling < middle.1.rising + to.1.falling {
            to = middle;
        } else {
            from = middle;
        }
    }
    let mut ranges = vec![(low, high)];
    while let Some((low, high)) = ranges.pop() {
        let floor = low.1.rising + high.1.falling;
        if floor > ceiling || floor >= best.1 {
            continue;
        }
        if let Some(middle) = between(&low.0, &high.0) {
            let middle = (middle, parts(&middle));
            ceiling = ceiling.min(cost(middle.1));
            ranges.extend([(low, middle), (middle, high)]);
        } else if cost(low.1) < best.1 {
            best = (low.0, cost(low.1));
        }
    }
    best
}

impl<Class: Sorted> Sweep<'_, Class> {
    /// The highest of the cheapest cuts, and its cost.
    pub fn cheapest(&self, parts: impl Fn(&Cut) -> Parts) -> (Cut, f64) {
        let (low, high) = self.ends();
        least([low, high], |low, high| self.cut_between(low, high), parts)
    }

    pub fn least_cost(&self, cost: Cost) -> f64 {
        let parts = |cut: &Cut| Parts {
            rising: cost.miss * self.fnmr(cut),
            falling: cost.false_alarm * self.fmr(cut),
        };
        self.cheapest(parts).1
    }
}
