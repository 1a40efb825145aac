//! The cumulative error curve, the error of each point, and the fits on their photographs.

use super::measure::comparison::{Comparison, Fit};
use super::measure::markup::Markup;
use super::measure::shapes::{Face, Point, bounds, centre, is_present};
use super::measure::truth::Truth;
use crate::error::Result;
use crate::input::photos::PhotoDirectory;
use crate::report::figure::{self, Axis, Chart, Scale, Series, Shape, extent};
use crate::report::picture::{Picture, Sketch, Tone, View};
use crate::report::{Figure, Unit};
use crate::support::statistics::mean;

/// How a shape is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Mask {
    /// The lines of the --markup; without one, each point joined to its truth
    Outline,
    /// A triangulation of the mean shape
    Triangles,
}

pub fn cumulative_errors(comparisons: &[Comparison], cutoff: f64) -> Figure {
    let series = |(style, comparison): (usize, &Comparison)| {
        let mut errors: Vec<_> = comparison.fits.iter().map(Fit::nme).collect();
        errors.sort_unstable_by(f64::total_cmp);
        let last = errors
            .last()
            .map(|&worst| (worst.max(cutoff), errors.len()));
        let steps = std::iter::once((0.0, 0))
            .chain(errors.iter().copied().zip(1..))
            .chain(last);
        let points = steps
            .map(|(error, faces)| {
                figure::Point::new(error, faces as f64 / comparison.total() as f64)
            })
            .collect();
        let remark = Some(format!("AUC {:.3}", comparison.auc(cutoff)));
        Series {
            remark,
            shape: Shape::Steps,
            ..Series::new(comparison.system, style, points)
        }
    };
    let x = Axis::new(
        "nme",
        "Normalised mean error",
        Unit::Rate,
        Scale::Linear,
        [0.0, cutoff],
    );
    let y = Axis::new(
        "faces",
        "Faces with at most that error",
        Unit::Rate,
        Scale::Linear,
        [0.0, 1.0],
    );
    let chart = Chart::new(
        "Cumulative error distribution",
        x,
        y,
        comparisons.iter().enumerate().map(series).collect(),
    );
    Figure::of_charts("ced", "Cumulative error distribution", [chart])
}

/// The mean of the true shapes, each centred and brought to a diagonal of 100.
fn mean_shape(truth: &Truth) -> Vec<Point> {
    let placed = |face: &Face| {
        let ([left, top, right, bottom], middle) = (bounds(&face.points), centre(&face.points));
        let scale = 100.0 / (right - left).hypot(bottom - top);
        face.points
            .iter()
            .map(|point| [0, 1].map(|axis| scale * (point[axis] - middle[axis])))
            .collect::<Vec<_>>()
    };
    let shapes: Vec<_> = truth.faces().map(placed).collect();
    (0..truth.points)
        .map(|point| centre(&shapes.iter().map(|shape| shape[point]).collect::<Vec<_>>()))
        .collect()
}

/// A square around the points, with a margin of `share` of their size.
fn window(points: &[Point], share: f64) -> [f64; 4] {
    let [left, top, right, bottom] = bounds(points);
    let (x, y, reach) = (
        left.midpoint(right),
        top.midpoint(bottom),
        (0.5 + share) * (right - left).max(bottom - top).max(1e-9),
    );
    [x - reach, y - reach, x + reach, y + reach]
}

fn on_page(points: impl IntoIterator<Item = Point>, scale: f64) -> Vec<(f64, f64)> {
    points
        .into_iter()
        .filter(is_present)
        .map(|[x, y]| (x / scale, y / scale))
        .collect()
}

fn lines(
    shape: &[Point],
    joins: &[Vec<usize>],
    scale: f64,
    tone: Tone,
) -> impl Iterator<Item = Sketch> {
    joins
        .iter()
        .map(move |line| Sketch::line(on_page(line.iter().map(|&index| shape[index]), scale), tone))
}

/// Draws each point's mean error. All methods share one scale of colours and sizes.
pub fn per_point(comparisons: &[Comparison], truth: &Truth, markup: Option<Markup>) -> Figure {
    let shape = mean_shape(truth);
    let errors_of = |comparison: &Comparison| {
        let mut by_point = vec![Vec::new(); shape.len()];
        for fit in &comparison.fits {
            for (errors, distance) in by_point
                .iter_mut()
                .zip(fit.distances())
                .filter(|(_, distance)| !distance.is_nan())
            {
                errors.push(distance / fit.size);
            }
        }
        by_point.into_iter().map(mean).collect::<Vec<_>>()
    };
    let errors: Vec<_> = comparisons.iter().map(errors_of).collect();
    let [least, most] = extent(errors.iter().flatten().copied());
    let share = |error: f64| {
        if most > least {
            (error - least) / (most - least)
        } else {
            0.0
        }
    };
    let outlines = markup.map(Markup::outlines).unwrap_or_default();
    let view = |(comparison, errors): (&Comparison, &Vec<f64>)| {
        let dot = |(index, &error): (usize, &f64)| {
            let radius = 1.2 + 5.0 * error / most.max(f64::MIN_POSITIVE);
            Sketch {
                label: Some(index.to_string()),
                ..Sketch::dots(
                    on_page([shape[index]], 1.0),
                    radius,
                    Tone::Amount(share(error)),
                )
            }
        };
        View {
            title: comparison.system.to_owned(),
            sketches: lines(&shape, &outlines, 1.0, Tone::Truth)
                .chain(
                    errors
                        .iter()
                        .enumerate()
                        .filter(|(_, error)| !error.is_nan())
                        .map(dot),
                )
                .collect(),
        }
    };
    let mut levels = vec![least, least.midpoint(most), most];
    levels.dedup();
    let picture = Picture {
        name: "per-point".to_owned(),
        title: "Normalised error of each point, on the mean shape".to_owned(),
        photo: None,
        window: Some(window(&shape, 0.08)),
        views: comparisons.iter().zip(&errors).map(view).collect(),
        keys: levels
            .into_iter()
            .map(|error| (format!("{:.2}%", 100.0 * error), Tone::Amount(share(error))))
            .collect(),
    };
    Figure::of_pictures("per-point", "Error of each point", vec![picture])
}

/// Lays fits over their photographs.
pub struct FitPictures<'a> {
    joins: Vec<Vec<usize>>,
    mask: Mask,
    photo_directory: Option<&'a PhotoDirectory>,
    /// The factor applied to the true points. The photographs are in the unscaled coordinates.
    truth_scale: f64,
}

impl<'a> FitPictures<'a> {
    pub fn new(
        truth: &Truth,
        markup: Option<Markup>,
        mask: Mask,
        photo_directory: Option<&'a PhotoDirectory>,
        truth_scale: f64,
    ) -> Self {
        let joins = match mask {
            Mask::Outline => markup.map(Markup::outlines).unwrap_or_default(),
            Mask::Triangles => {
                let shape = mean_shape(truth);
                let present: Vec<_> = (0..shape.len())
                    .filter(|&point| is_present(&shape[point]))
                    .collect();
                let points: Vec<_> = present
                    .iter()
                    .map(|&point| delaunator::Point {
                        x: shape[point][0],
                        y: shape[point][1],
                    })
                    .collect();
                let mesh = delaunator::triangulate(&points);
                let once = (0..mesh.triangles.len()).filter(|&edge| edge < mesh.halfedges[edge]);
                once.map(|edge| {
                    [edge, delaunator::next_halfedge(edge)]
                        .map(|end| present[mesh.triangles[end]])
                        .into()
                })
                .collect()
            }
        };
        Self {
            joins,
            mask,
            photo_directory,
            truth_scale,
        }
    }

    pub fn picture(&self, system: &str, fit: &Fit) -> Result<Picture> {
        let (name, scale) = (&fit.truth.name, self.truth_scale);
        let draw = |shape: &[Point], tone: Tone| {
            lines(shape, &self.joins, scale, tone)
                .chain([Sketch::dots(
                    on_page(shape.iter().copied(), scale),
                    1.3,
                    tone,
                )])
                .collect::<Vec<_>>()
        };
        let (mut truth, mut fitted) = (
            draw(&fit.truth.points, Tone::Truth),
            draw(fit.points, Tone::Fit),
        );
        let title = format!("NME {}", Unit::Rate.show(fit.nme()));
        // Two meshes in one view hide each other.
        let views = if self.mask == Mask::Triangles {
            vec![
                View {
                    title: "Truth".to_owned(),
                    sketches: truth,
                },
                View {
                    title: format!("Fit, {title}"),
                    sketches: fitted,
                },
            ]
        } else {
            if self.joins.is_empty() {
                let ties = fit.truth.points.iter().zip(fit.points);
                truth.splice(
                    ..0,
                    ties.map(|(&a, &b)| Sketch::line(on_page([a, b], scale), Tone::Fit)),
                );
            }
            truth.append(&mut fitted);
            vec![View {
                title,
                sketches: truth,
            }]
        };
        Ok(Picture {
            name: name.clone(),
            title: format!("{system}: {name}"),
            photo: self
                .photo_directory
                .map(|photo_directory| {
                    photo_directory.find(fit.truth.photo.as_ref().unwrap_or(name))
                })
                .transpose()?,
            window: Some(
                window(&[&fit.truth.points, fit.points].concat(), 0.2).map(|side| side / scale),
            ),
            views,
            keys: vec![
                ("Truth".to_owned(), Tone::Truth),
                ("Fit".to_owned(), Tone::Fit),
            ],
        })
    }
}
