//! The pairing of detections with faces that has the greatest sum of overlaps, kept up to date as
//! detections arrive.
//!
//! This is the Hungarian method with one shortest augmenting path for each newcomer (Jonker and
//! Volgenant, 1987).
//! Each face has a price, and each detection holds a face that gives it the most for that price, or
//! none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A detection, with each face that it touches and their overlap.
pub struct Bidder {
    pub detection: usize,
    pub overlaps: Vec<(usize, i64)>,
}

impl Bidder {
    pub fn overlap(&self, face: usize) -> i64 {
        self.overlaps
            .iter()
            .find(|(touched, _)| *touched == face)
            .map_or(0, |(_, overlap)| *overlap)
    }
}

/// How a search reached a face.
#[derive(Clone, Copy)]
struct Route {
    /// The loss against the newcomer's best choice.
    loss: i64,
    /// The face whose holder would move to this one, or `None` if the newcomer would take it.
    from: Option<usize>,
    is_final: bool,
}

pub struct Assignment {
    pub holders: Vec<Option<Bidder>>,
    prices: Vec<i64>,
    /// The route to each face. It is empty between searches, and kept to avoid reallocating it.
    routes: Vec<Option<Route>>,
}

impl Assignment {
    pub fn new(faces: usize) -> Self {
        Self {
            holders: (0..faces).map(|_| None).collect(),
            prices: vec![0; faces],
            routes: vec![None; faces],
        }
    }

    /// Adds a detection. Returns the overlaps of the pairs that this breaks, and of those it makes.
    pub fn add(&mut self, newcomer: Bidder) -> (Vec<i64>, Vec<i64>) {
        let mut reached = Vec::new();
        let (loss, last) = self.search(&newcomer, &mut reached);
        let path: Vec<_> = std::iter::successors(last, |&face| self.routes[face]?.from).collect();
        let (mut undone, mut made) = (Vec::new(), Vec::new());
        // The newcomer takes the first face of the path, whose holder moves on to the next.
        let mut mover = Some(newcomer);
        for &face in path.iter().rev() {
            made.extend(mover.as_ref().map(|mover| mover.overlap(face)));
            mover = std::mem::replace(&mut self.holders[face], mover);
            undone.extend(mover.as_ref().map(|mover| mover.overlap(face)));
        }
        for face in reached {
            if let Some(route) = self.routes[face].take().filter(|route| route.is_final) {
                self.prices[face] += loss - route.loss;
            }
        }
        (undone, made)
    }

    /// Finds the augmenting path of least loss. Returns that loss and the path's last face, which
    /// is free or whose holder drops out, or no face if the newcomer is best left unmatched.
    fn search(&mut self, newcomer: &Bidder, reached: &mut Vec<usize>) -> (i64, Option<usize>) {
        let best_profit = newcomer
            .overlaps
            .iter()
            .map(|&(face, overlap)| overlap - self.prices[face])
            .fold(0, i64::max);
        let mut end = (best_profit, None);
        let mut queue = BinaryHeap::new();
        let (mut bidder, mut from, mut loss_if_out) = (newcomer, None, best_profit);
        loop {
            for &(face, overlap) in &bidder.overlaps {
                let loss = loss_if_out - (overlap - self.prices[face]);
                if loss < end.0 && self.routes[face].is_none_or(|route| loss < route.loss) {
                    reached.push(face);
                    self.routes[face] = Some(Route {
                        loss,
                        from,
                        is_final: false,
                    });
                    queue.push(Reverse((loss, face)));
                }
            }
            let is_current = |Reverse((loss, face)): &Reverse<(i64, usize)>| {
                self.routes[*face].is_some_and(|route| route.loss == *loss)
            };
            let nearest = std::iter::from_fn(|| queue.pop()).find(is_current);
            let Some(Reverse((loss, face))) = nearest.filter(|Reverse((loss, _))| *loss < end.0)
            else {
                return end;
            };
            if let Some(route) = &mut self.routes[face] {
                route.is_final = true;
            }
            let Some(holder) = &self.holders[face] else {
                return (loss, Some(face));
            };
            (bidder, from, loss_if_out) = (
                holder,
                Some(face),
                loss + holder.overlap(face) - self.prices[face],
            );
            if loss_if_out < end.0 {
                end = (loss_if_out, Some(face));
            }
        }
    }
}
