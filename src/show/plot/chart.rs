//! Drawing a chart: its series and its legend, in a frame.

use anyhow::Result;
use plotters::prelude::*;

use super::appearance::Appearance;
use super::canvas::{Canvas, record};
use super::frame::{Frame, MARGIN, Page};
use super::geometry::{Rect, distance, thinned};
use super::heat;
use super::legend::{Legend, LegendEntry, Swatch};
use super::scene::{Owner, Scene, Xy};
use super::style::{MUTED, Marker, Pen};
use crate::report::figure::{Chart, Mark, MarkKind, Point, Series, Shape};

/// The default size of a chart, in points.
const USUAL_SIZE: Xy = (340.0, 290.0);
const MOST_DOTS: usize = 40;

/// A chart that has been laid out, before scaling.
pub struct Arranged {
    pub frame: Frame,
    traces: Vec<Trace>,
    legend: Legend,
    size: Xy,
    /// The legend's entries, even if it is not drawn.
    pub entries: Vec<LegendEntry>,
}

/// A series on the page.
struct Trace {
    lines: Vec<Vec<Xy>>,
    error_bars: Vec<Vec<Xy>>,
    shade: Vec<Xy>,
    markers: Vec<(Marker, Xy)>,
}

impl Arranged {
    pub fn new(chart: &Chart, appearance: &Appearance, page: Page) -> Result<Self> {
        let (width, height) = page.size.unwrap_or(USUAL_SIZE);
        let (width, height) = (width / appearance.scale(), height / appearance.scale());
        let frame_of = |height: f64| {
            let frame = Frame::new(
                chart,
                appearance,
                appearance.title(chart, page.is_shared),
                (width, height),
                page,
            )?;
            let traces: Vec<_> = chart
                .series
                .iter()
                .map(|series| frame.trace(series, !appearance.options.no_markers))
                .collect();
            anyhow::Ok((frame, traces))
        };
        let (mut frame, mut traces) = frame_of(height)?;
        let entries = legend_entries(chart, &traces);
        let spots: Vec<_> = traces
            .iter()
            .flat_map(|trace| &trace.markers)
            .map(|&(_, (x, y))| [(x - 3.0, y - 3.0), (x + 3.0, y + 3.0)])
            .collect();
        let lines = traces.iter().flat_map(|trace| {
            trace
                .lines
                .iter()
                .chain(&trace.error_bars)
                .chain([&trace.shade])
        });
        let drawn: Vec<_> = lines
            .map(Vec::as_slice)
            .chain(spots.iter().map(|spot| &spot[..]))
            .collect();
        let inside = if page.has_legend && !entries.is_empty() {
            Legend::inside(&entries, appearance, frame.bounds, &drawn)
        } else {
            Some(Legend::none())
        };
        let legend = match inside {
            Some(legend) => legend,
            None => {
                let room = if page.size.is_some() {
                    0.4 * height
                } else {
                    f64::INFINITY
                };
                let mut legend = Legend::below(
                    entries.clone(),
                    appearance,
                    Rect::at((MARGIN, 0.0), (width - 2.0 * MARGIN, room)),
                );
                let size = (legend.bounds.width(), legend.bounds.height());
                if page.size.is_some() {
                    (frame, traces) = frame_of(height - size.1 + MARGIN)?;
                }
                legend.bounds = Rect::at((legend.bounds.left, frame.height() - MARGIN), size);
                legend
            }
        };
        Ok(Self {
            size: (
                width,
                if page.size.is_some() {
                    height
                } else {
                    frame.height().max(legend.bounds.bottom)
                },
            ),
            frame,
            traces,
            legend,
            entries,
        })
    }

    pub fn has_legend_inside(&self) -> bool {
        self.legend.bounds.bottom <= self.frame.bounds.bottom
    }

    pub fn draw(&self, chart: &Chart, appearance: &Appearance) -> Result<Scene> {
        let scene = record(self.size.0, self.size.1, &appearance.font, |canvas| {
            self.frame.draw(canvas, chart)?;
            heat::draw(canvas, &self.frame, &chart.heat)?;
            draw_traces(canvas, &chart.series, &self.traces)?;
            self.legend.draw(canvas)
        })?;
        Ok(scene.scaled(appearance.scale()))
    }
}

impl Frame {
    fn trace(&self, series: &Series, has_markers: bool) -> Trace {
        let mut values: Vec<_> = series.points.iter().map(xy).collect();
        let marks = if has_markers { &series.marks[..] } else { &[] };
        let mut markers: Vec<_> = marks.iter().filter_map(|mark| self.marker(mark)).collect();
        let band = series
            .band
            .iter()
            .map(|[low, _]| low)
            .chain(series.band.iter().rev().map(|[_, high]| high));
        let mut shade: Vec<_> = band.map(xy).collect();
        let mut error_bars = Vec::new();
        match series.shape {
            Shape::Estimates { are_joined } => {
                let places = values.iter().map(|&value| self.place(value));
                markers.extend(
                    places
                        .filter(|&at| self.bounds.contains(at))
                        .map(|at| (Marker::Estimate(series.style), at)),
                );
                error_bars.extend(
                    series
                        .band
                        .iter()
                        .flat_map(|ends| self.bounds.pieces(&ends.map(|end| self.place(xy(&end))))),
                );
                shade.clear();
                if !are_joined {
                    values.clear();
                }
            }
            Shape::Dotted if has_markers && values.len() <= MOST_DOTS => {
                let places = values.iter().map(|&value| self.place(value));
                markers.extend(
                    places
                        .filter(|&at| self.bounds.contains(at))
                        .map(|at| (Marker::Dot, at)),
                );
            }
            Shape::Steps | Shape::Bars => {
                let steps = values
                    .windows(2)
                    .flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
                values = values.first().copied().into_iter().chain(steps).collect();
            }
            Shape::Line | Shape::Dotted => {}
        }
        if let (Shape::Bars, Some(first), Some(last)) =
            (series.shape, values.first(), values.last())
        {
            shade = values
                .iter()
                .copied()
                .chain([(last.0, 0.0), (first.0, 0.0)])
                .collect();
        }
        let shade: Vec<_> = self
            .line(shade.into_iter())
            .into_iter()
            .map(|at| self.bounds.nearest(at))
            .collect();
        Trace {
            lines: self.bounds.pieces(&self.line(values.into_iter())),
            error_bars,
            shade: thinned(&shade),
            markers,
        }
    }

    pub fn marker(&self, mark: &Mark) -> Option<(Marker, Xy)> {
        let at = self.place(xy(&mark.at));
        match (mark.kind, self.bounds.contains(at)) {
            _ if at.0.is_nan() || at.1.is_nan() => None,
            (MarkKind::Threshold, true) => Some((Marker::Threshold, at)),
            (MarkKind::Threshold, false) => {
                Some((Marker::ThresholdBeyond, self.bounds.nearest(at)))
            }
            (MarkKind::Eer, is_inside) => is_inside.then_some((Marker::Eer, at)),
        }
    }
}

fn xy(point: &Point) -> Xy {
    (point.x, point.y)
}

/// Draws in layers, so that no shading covers a line and no line covers a marker.
fn draw_traces(canvas: &Canvas, series: &[Series], traces: &[Trace]) -> Result<()> {
    let each = || traces.iter().zip(series.iter().map(Pen::of)).enumerate();
    for (index, (trace, pen)) in each() {
        canvas.draw_for(Owner::Series(index));
        canvas.fill(&trace.shade, pen.color.mix(0.16))?;
    }
    for (index, (trace, pen)) in each() {
        canvas.draw_for(Owner::Series(index));
        trace
            .lines
            .iter()
            .try_for_each(|line| pen.draw(canvas, line))?;
        trace.error_bars.iter().try_for_each(|bar| {
            Pen {
                dashes: &[],
                width: 0.9,
                ..pen
            }
            .draw(canvas, bar)
        })?;
    }
    for (index, (trace, pen)) in each() {
        canvas.draw_for(Owner::Markers(index));
        trace
            .markers
            .iter()
            .try_for_each(|(marker, at)| marker.draw(canvas, *at, pen.color))?;
    }
    Ok(())
}

fn legend_entries(chart: &Chart, traces: &[Trace]) -> Vec<LegendEntry> {
    let of_series = |(index, series): (usize, &Series)| LegendEntry {
        text: series.label(),
        sample: if matches!(series.shape, Shape::Estimates { .. }) {
            Swatch::Estimate(series.style)
        } else {
            Swatch::Line(Pen::of(series))
        },
        owner: Owner::LegendEntry(index),
    };
    let place = |trace: &Trace, marker: Marker| {
        let found = trace.markers.iter().find(|(used, _)| *used == marker);
        found.map(|(_, at)| *at)
    };
    let coincide =
        |trace: &Trace| match [Marker::Threshold, Marker::Eer].map(|marker| place(trace, marker)) {
            [Some(threshold), Some(eer)] => distance(threshold, eer) < 4.0,
            [threshold, eer] => threshold == eer,
        };
    let mut meanings = vec![
        (Marker::Threshold, "Threshold"),
        (Marker::Eer, "EER"),
        (Marker::ThresholdBeyond, "Threshold, off the scale"),
    ];
    meanings.retain(|&(marker, _)| traces.iter().any(|trace| place(trace, marker).is_some()));
    if matches!(meanings[..], [_, (Marker::Eer, _), ..]) && traces.iter().all(coincide) {
        meanings.splice(..2, [(Marker::ThresholdAtEer, "Threshold and EER")]);
    }
    let keys = meanings.into_iter().map(|(marker, text)| LegendEntry {
        text: text.to_owned(),
        sample: Swatch::Marker(marker),
        owner: Owner::LegendBox,
    });
    // In a chart of estimates, the thin lines of all systems share one legend entry.
    let has_estimates = chart
        .series
        .iter()
        .any(|series| matches!(series.shape, Shape::Estimates { .. }));
    let listed = chart
        .series
        .iter()
        .enumerate()
        .filter(|(_, series)| !(series.is_repeat || (has_estimates && series.is_secondary)));
    let thin = has_estimates.then(|| LegendEntry {
        text: "Whole set".to_owned(),
        sample: Swatch::Line(Pen {
            color: MUTED,
            width: 0.55,
            dashes: &[],
        }),
        owner: Owner::LegendBox,
    });
    listed.map(of_series).chain(thin).chain(keys).collect()
}
