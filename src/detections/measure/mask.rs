//! The pixels that a region covers, exactly as OpenCV draws it for the FDDB evaluator. Published
//! curves depend on this rounding: exact geometry is more than a percentage point off at few false
//! positives.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::region::{Ellipse, Shape};

/// Positions on an outline are in 1/65536 of a pixel.
const ONE: i64 = 1 << 16;

type Vertex = [i64; 2];

/// The pixels that count: left, top, right and bottom, all inclusive.
#[derive(Clone, Copy)]
pub struct ClipBounds([i64; 4]);

impl ClipBounds {
    /// Without a size, every pixel counts.
    pub fn new(size: Option<[u32; 2]>) -> Self {
        const FAR: i64 = 1 << 30;
        Self(size.map_or([-FAR, -FAR, FAR, FAR], |[width, height]| {
            [0, 0, i64::from(width) - 1, i64::from(height) - 1]
        }))
    }

    /// Clips a box. The right and bottom edges of the result lie just past its last pixels.
    pub fn clip(self, corners: [f64; 4]) -> [f64; 4] {
        let Self([left, top, right, bottom]) = self.shared_with(Self(corners.map(rounded)));
        [left, top, right + 1, bottom + 1].map(|edge| edge as f64)
    }

    fn shared_with(self, Self([left, top, right, bottom]): Self) -> Self {
        Self([
            self.0[0].max(left),
            self.0[1].max(top),
            self.0[2].min(right),
            self.0[3].min(bottom),
        ])
    }

    fn area(self) -> i64 {
        length(self.0[0], self.0[2]) * length(self.0[1], self.0[3])
    }
}

fn length(first: i64, last: i64) -> i64 {
    (last - first + 1).max(0)
}

fn pixel(position: i64) -> i64 {
    (position + ONE / 2) >> 16
}

/// Neighbouring pixels in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    row: i64,
    left: i64,
    right: i64,
}

pub struct Mask {
    area: i64,
    pixels: Pixels,
}

enum Pixels {
    Block(ClipBounds),
    /// Spans that are sorted and do not overlap.
    Spans(Vec<Span>),
}

impl Mask {
    pub fn of(shape: &Shape, frame: ClipBounds) -> Self {
        match shape {
            Shape::Rectangle(corners) => {
                let block = frame.shared_with(ClipBounds(corners.map(rounded)));
                Self {
                    area: block.area(),
                    pixels: Pixels::Block(block),
                }
            }
            Shape::Ellipse(ellipse) => {
                let spans = spans_of(&polygon(ellipse), frame);
                Self {
                    area: spans.iter().map(|span| length(span.left, span.right)).sum(),
                    pixels: Pixels::Spans(spans),
                }
            }
        }
    }

    /// The intersection over union (IoU), in pixels.
    pub fn overlap(&self, other: &Self) -> f64 {
        let shared = match (&self.pixels, &other.pixels) {
            (Pixels::Block(a), Pixels::Block(b)) => a.shared_with(*b).area(),
            (Pixels::Block(ClipBounds([left, top, right, bottom])), Pixels::Spans(spans))
            | (Pixels::Spans(spans), Pixels::Block(ClipBounds([left, top, right, bottom]))) => {
                let within = spans[spans.partition_point(|span| span.row < *top)..]
                    .iter()
                    .take_while(|span| span.row <= *bottom);
                within
                    .map(|span| length(span.left.max(*left), span.right.min(*right)))
                    .sum()
            }
            (Pixels::Spans(a), Pixels::Spans(b)) => shared_pixels(a, b),
        };
        if shared == 0 {
            0.0
        } else {
            shared as f64 / (self.area - shared + other.area) as f64
        }
    }
}

fn shared_pixels(mut a: &[Span], mut b: &[Span]) -> i64 {
    let mut shared = 0;
    while let ([first, after_first @ ..], [second, after_second @ ..]) = (a, b) {
        if first.row == second.row {
            shared += length(first.left.max(second.left), first.right.min(second.right));
        }
        if (first.row, first.right) < (second.row, second.right) {
            a = after_first
        } else {
            b = after_second
        }
    }
    shared
}

fn rounded(coordinate: f64) -> i64 {
    (coordinate as f32).round_ties_even() as i64
}

/// The ellipse as a closed polygon: the last vertex repeats the first.
fn polygon(ellipse: &Ellipse) -> Vec<Vertex> {
    static SINES: LazyLock<[f64; 360]> = LazyLock::new(|| {
        std::array::from_fn(|degrees| {
            f64::from((((degrees as f64).to_radians().sin() * 1e7).round() / 1e7) as f32)
        })
    });
    let sin_cos = |degrees: usize| (SINES[degrees % 360], SINES[(degrees + 90) % 360]);
    let [x, y] = ellipse
        .centre
        .map(|coordinate| (rounded(coordinate) * ONE) as f64);
    let [a, b] = ellipse.radii.map(f64::trunc);
    let (sin, cos) = sin_cos(
        (180.0 - (PI - ellipse.angle) * 180.0 / PI)
            .round_ties_even()
            .rem_euclid(360.0) as usize,
    );
    let step = [(3.0, 90), (10.0, 30), (15.0, 18)]
        .into_iter()
        .find(|&(below, _)| a.max(b) < below)
        .map_or(5, |(_, step)| step);
    let vertex = |(s, c): (f64, f64)| {
        let (u, v) = (a * ONE as f64 * c, b * ONE as f64 * s);
        [x + u * cos - v * sin, y + u * sin + v * cos]
            .map(|position| position.round_ties_even() as i64)
    };
    (0..=360).step_by(step).map(sin_cos).map(vertex).collect()
}

/// The union of the polygon's fill and its outline.
fn spans_of(polygon: &[Vertex], frame: ClipBounds) -> Vec<Span> {
    let ClipBounds([left, top, right, bottom]) = frame;
    let rows = || polygon.iter().map(|vertex| pixel(vertex[1]));
    let (highest, lowest) = (rows().min().unwrap_or(0), rows().max().unwrap_or(0));
    // Rounding can carry an outline one row past its vertices.
    let (first, last) = (top.max(highest - 1), bottom.min(lowest + 1));
    let mut spans: Vec<_> = (first..=last)
        .map(|row| Span {
            row,
            left: i64::MAX,
            right: i64::MIN,
        })
        .collect();
    for direction in [1, polygon.len() - 1] {
        walk_down(polygon, direction, first..=last, |row, column| {
            let span = &mut spans[(row - first) as usize];
            (span.left, span.right) = (span.left.min(column), span.right.max(column));
        });
    }
    spans
        .iter_mut()
        .for_each(|span| (span.left, span.right) = (span.left.max(left), span.right.min(right)));
    let mut strays = Vec::new();
    for edge in polygon
        .windows(2)
        .filter_map(|ends| clipped([ends[0], ends[1]], frame))
    {
        trace(edge, |column, row| {
            if !(left..=right).contains(&column) {
                return;
            }
            let Some(span) = spans.get_mut((row - first) as usize) else {
                return;
            };
            if span.left > span.right {
                (span.left, span.right) = (column, column);
            } else if (span.left - 1..=span.right + 1).contains(&column) {
                (span.left, span.right) = (span.left.min(column), span.right.max(column));
            } else {
                strays.push(Span {
                    row,
                    left: column,
                    right: column,
                });
            }
        });
    }
    spans.retain(|span| span.left <= span.right);
    strays.sort_unstable();
    spans.append(&mut strays);
    spans.sort();
    spans.dedup_by(|next, kept| {
        let touches = next.row == kept.row && next.left <= kept.right + 1;
        kept.right = if touches {
            kept.right.max(next.right)
        } else {
            kept.right
        };
        touches
    });
    spans
}

/// Visits one side of the fill on each of `rows`, from the top vertex to just above the bottom one.
fn walk_down(
    polygon: &[Vertex],
    direction: usize,
    rows: std::ops::RangeInclusive<i64>,
    mut visit: impl FnMut(i64, i64),
) {
    let mut index = (0..polygon.len())
        .min_by_key(|&index| polygon[index][1])
        .unwrap_or(0);
    let mut row = pixel(polygon[index][1]);
    for _ in 0..polygon.len() {
        let from = polygon[index];
        index = (index + direction) % polygon.len();
        let height = pixel(polygon[index][1]) - row;
        if height > 0 {
            let increment = (2 * (polygon[index][0] - from[0]) + height) / (2 * height);
            for here in row.max(*rows.start())..(row + height).min(rows.end() + 1) {
                visit(here, pixel(from[0] + (here - row) * increment));
            }
            row += height;
        }
    }
}

/// The part of an edge inside the frame: cut at the top and bottom first, and then at the sides.
fn clipped(mut ends: [Vertex; 2], ClipBounds(frame): ClipBounds) -> Option<[Vertex; 2]> {
    let inside = |vertex: Vertex, axis: usize| {
        vertex[axis].clamp(frame[axis] * ONE, (frame[axis + 2] + 1) * ONE - 1)
    };
    let is_beyond_one_side = |[a, b]: [Vertex; 2]| {
        (0..2).any(|axis| {
            (a[axis] - inside(a, axis)).signum() * (b[axis] - inside(b, axis)).signum() > 0
        })
    };
    for axis in [1, 0] {
        if is_beyond_one_side(ends) {
            return None;
        }
        for end in 0..2 {
            let moved = inside(ends[end], axis) - ends[end][axis];
            if moved != 0 {
                let [along, across] =
                    [axis, 1 - axis].map(|axis| i128::from(ends[1][axis] - ends[0][axis]));
                ends[end][1 - axis] += (i128::from(moved) * across / along) as i64;
                ends[end][axis] += moved;
            }
        }
    }
    Some(ends)
}

/// Visits the column and the row of each pixel of an edge.
fn trace(mut ends: [Vertex; 2], mut visit: impl FnMut(i64, i64)) {
    let is_flat = (ends[1][0] - ends[0][0]).abs() > (ends[1][1] - ends[0][1]).abs();
    if !is_flat {
        ends.iter_mut().for_each(|end| end.reverse());
    }
    let [[u1, w1], [u2, w2]] = if ends[0][0] <= ends[1][0] {
        ends
    } else {
        [ends[1], ends[0]]
    };
    let slope = (w2 - w1) * ONE / ((u2 - u1) | 1);
    let along = (0..=(u2 - u1) / ONE).map(|step| (pixel(u1) + step, pixel(w1 + step * slope)));
    along
        .chain([(pixel(u2), pixel(w2))])
        .for_each(|(u, w)| if is_flat { visit(u, w) } else { visit(w, u) });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_of_a_rectangle_are_inside_and_halves_round_to_even() {
        let area = |corners, size| Mask::of(&Shape::Rectangle(corners), ClipBounds::new(size)).area;
        assert_eq!(area([0.5, 0.0, 2.5, 1.0], None), 3 * 2);
        assert_eq!(area([-5.0, -5.0, 20.0, 1.0], Some([10, 10])), 10 * 2);
    }

    #[test]
    fn a_small_circle_is_a_diamond() {
        let circle = Shape::ellipse([2.9, 2.9, 0.0, 5.0, 0.0]).unwrap();
        assert_eq!(
            Mask::of(&circle, ClipBounds::new(None)).area,
            1 + 3 + 5 + 3 + 1
        );
        assert_eq!(
            Mask::of(&circle, ClipBounds::new(Some([9, 9]))).area,
            5 + 3 + 1
        );
    }

    /// `FDDB_DATA` is a directory with `ellipseList.txt`, `image-sizes.tsv` and
    /// `ellipse-pixel-counts.tsv`.
    #[test]
    #[ignore = "needs the FDDB annotations"]
    fn every_fddb_face_has_the_pixels_that_opencv_draws() {
        let read = |name: &str| {
            std::fs::read_to_string(format!("{}/{name}", std::env::var("FDDB_DATA").unwrap()))
                .unwrap()
        };
        let (faces, sizes, counts) = (
            read("ellipseList.txt"),
            read("image-sizes.tsv"),
            read("ellipse-pixel-counts.tsv"),
        );
        let numbers = |line: &str| {
            line.split_whitespace()
                .filter_map(|field| field.parse().ok())
                .collect::<Vec<f64>>()
        };
        let name = |line: &str| line.split('\t').next().unwrap().to_owned();
        let sizes: std::collections::HashMap<_, _> = sizes
            .lines()
            .map(|line| (name(line), numbers(line)))
            .collect();
        let faces: Vec<_> = faces
            .lines()
            .map(numbers)
            .filter(|numbers| numbers.len() == 6)
            .collect();
        assert_eq!(faces.len(), counts.lines().count() - 1);
        for (face, line) in faces.iter().zip(counts.lines().skip(1)) {
            let size = &sizes[&name(line)];
            let frame = ClipBounds::new(Some([size[0] as u32, size[1] as u32]));
            let Pixels::Spans(spans) = Mask::of(
                &Shape::ellipse(face[..5].try_into().unwrap()).unwrap(),
                frame,
            )
            .pixels
            else {
                panic!()
            };
            let pixels = spans
                .iter()
                .flat_map(|span| (span.left..=span.right).map(|x| [1, x, span.row]));
            let sums = pixels.fold([0; 3], |sums, pixel| {
                [0, 1, 2].map(|index| sums[index] + pixel[index])
            });
            assert_eq!(sums.map(|sum| sum as f64), numbers(line)[1..], "{line}");
        }
    }
}
