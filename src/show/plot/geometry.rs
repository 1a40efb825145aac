//! Curving, clipping and simplifying lines on the page.

use super::scene::Xy;

/// The most that thinning may move a line, in points: a tenth of its width.
const UNSEEN: f64 = 0.12;

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn at((left, top): Xy, (width, height): Xy) -> Self {
        Self {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn corners(self) -> [Xy; 4] {
        [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }

    pub fn contains(self, point: Xy) -> bool {
        distance(self.nearest(point), point) < 0.01
    }

    pub fn nearest(self, (x, y): Xy) -> Xy {
        (
            x.clamp(self.left, self.right),
            y.clamp(self.top, self.bottom),
        )
    }

    /// The part of a segment that lies inside.
    pub fn cut(self, from: Xy, to: Xy) -> Option<[Xy; 2]> {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (start, change, low, high) in [
            (from.0, to.0 - from.0, self.left, self.right),
            (from.1, to.1 - from.1, self.top, self.bottom),
        ] {
            if change != 0.0 {
                let (a, b) = ((low - start) / change, (high - start) / change);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(low..=high).contains(&start) {
                return None;
            }
        }
        (enters <= leaves).then(|| [between(from, to, enters), between(from, to, leaves)])
    }

    /// The visible pieces of a line, thinned.
    pub fn pieces(self, line: &[Xy]) -> Vec<Vec<Xy>> {
        let mut pieces: Vec<Vec<Xy>> = Vec::new();
        for [from, to] in line
            .windows(2)
            .filter_map(|ends| self.grown(0.005).cut(ends[0], ends[1]))
        {
            match pieces.last_mut() {
                Some(piece)
                    if piece
                        .last()
                        .is_some_and(|&last| distance(last, from) < 1e-6) =>
                {
                    piece.push(to)
                }
                _ => pieces.push(vec![from, to]),
            }
        }
        pieces.iter().map(|piece| thinned(piece)).collect()
    }
}

pub fn distance(a: Xy, b: Xy) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

fn between(from: Xy, to: Xy, share: f64) -> Xy {
    (
        from.0 + share * (to.0 - from.0),
        from.1 + share * (to.1 - from.1),
    )
}

/// A regular polygon with a corner to the right of its centre.
pub fn polygon((x, y): Xy, radius: f64, corners: u32) -> Vec<Xy> {
    let angles =
        (0..corners).map(|corner| std::f64::consts::TAU * f64::from(corner) / f64::from(corners));
    angles
        .map(|angle| (x + radius * angle.cos(), y + radius * angle.sin()))
        .collect()
}

/// Maps a line onto the page. Segments are subdivided, since a straight one becomes curved on a log
/// or probit axis.
pub fn bent(values: &[Xy], place: &impl Fn(Xy) -> Xy) -> Vec<Xy> {
    fn bend(from: Xy, to: Xy, depth: u32, place: &impl Fn(Xy) -> Xy, line: &mut Vec<Xy>) {
        let (start, end) = (line[line.len() - 1], place(to));
        if depth == 0 || (start.0 - end.0).abs().min((start.1 - end.1).abs()) < 1.0 {
            return line.push(end);
        }
        let middle = between(from, to, 0.5);
        bend(from, middle, depth - 1, place, line);
        bend(middle, to, depth - 1, place, line);
    }
    let mut line: Vec<_> = values
        .first()
        .map(|&first| place(first))
        .into_iter()
        .collect();
    values
        .windows(2)
        .for_each(|ends| bend(ends[0], ends[1], 48, place, &mut line));
    line
}

/// Drops the points whose absence cannot be seen (Douglas and Peucker's method).
pub fn thinned(line: &[Xy]) -> Vec<Xy> {
    let mut kept = Vec::from(&line[..line.len().min(1)]);
    let mut pending = Vec::from_iter((line.len() > 1).then(|| (0, line.len() - 1)));
    while let Some((first, last)) = pending.pop() {
        let offsets = (first + 1..last).map(|index| {
            (
                distance_to_segment(line[index], line[first], line[last]),
                index,
            )
        });
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, farthest)) if offset > UNSEEN => {
                pending.extend([(farthest, last), (first, farthest)])
            }
            _ => kept.push(line[last]),
        }
    }
    kept
}

fn distance_to_segment(point: Xy, from: Xy, to: Xy) -> f64 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let along =
        ((point.0 - from.0) * dx + (point.1 - from.1) * dy) / (dx * dx + dy * dy).max(1e-12);
    distance(point, between(from, to, along.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_leaves_the_frame_is_broken_rather_than_led_along_it() {
        let pieces = Rect::at((0.0, 0.0), (10.0, 10.0)).pieces(&[
            (2.0, 5.0),
            (2.0, 20.0),
            (8.0, 20.0),
            (8.0, 5.0),
        ]);
        let rounded = |piece: &Vec<Xy>| {
            piece
                .iter()
                .map(|&(x, y)| (x.round(), y.round()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            pieces.iter().map(rounded).collect::<Vec<_>>(),
            [[(2.0, 5.0), (2.0, 10.0)], [(8.0, 10.0), (8.0, 5.0)]]
        );
    }

    #[test]
    fn thinning_keeps_corners_only() {
        let line = [(0.0, 0.0), (1.0, 0.01), (2.0, 0.0), (2.0, 1.0), (2.0, 2.0)];
        assert_eq!(thinned(&line), [(0.0, 0.0), (2.0, 0.0), (2.0, 2.0)]);
    }
}
