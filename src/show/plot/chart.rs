//! Drawing a chart.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, TEXT, record, stroke, text_style, units};
use super::font;
use super::geometry::{Rect, bent, distance, thinned};
use super::legend::{Entry, Legend, LegendOptions, Sample};
use super::ruler::{Ruler, TICK_SIZE, shortened};
use super::scene::{Hint, Owner, Scene, Xy};
use super::style::{GRID, GUIDE, Marker, Pen, TITLE_SIZE};
use crate::report::Unit;
use crate::report::figure::{Axis, Chart, Mark, MarkKind, Point, Series, Shape};

/// The page, in points: still legible when shrunk to one column of a paper.
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 290.0;
const MARGIN: f64 = 5.0;
const LABEL_SIZE: f64 = 9.5;
const MOST_DOTS: usize = 40;

pub fn draw(chart: &Chart, options: &LegendOptions) -> Result<Scene> {
    let frame = Frame::new(chart);
    let traces: Vec<_> = chart
        .series
        .iter()
        .map(|series| frame.trace(series))
        .collect();
    let spots: Vec<_> = traces
        .iter()
        .flat_map(|trace| &trace.markers)
        .map(|&(_, at)| [at; 2])
        .collect();
    let lines = traces
        .iter()
        .flat_map(|trace| trace.lines.iter().chain([&trace.shade]))
        .map(Vec::as_slice);
    let drawn: Vec<_> = lines.chain(spots.iter().map(|spot| &spot[..])).collect();
    let below = Rect::at(
        (MARGIN, frame.page_height() - 2.0),
        (WIDTH - 2.0 * MARGIN, 0.0),
    );
    let legend = Legend::place(
        legend_entries(chart, &traces),
        options,
        frame.bounds,
        below,
        &drawn,
    );
    let scene = record(
        WIDTH,
        frame.page_height().max(legend.bounds.bottom + 2.0),
        |canvas| {
            frame.draw(canvas, chart)?;
            draw_traces(canvas, &chart.series, &traces)?;
            legend.draw(canvas)
        },
    )?;
    Ok(Scene {
        hints: frame.hints(chart),
        ..scene
    })
}

struct Frame {
    x: Ruler,
    y: Ruler,
    bounds: Rect,
    /// Room below the frame for names that are too long to be written along it.
    turned_names: f64,
}

/// A series on the page.
struct Trace {
    lines: Vec<Vec<Xy>>,
    shade: Vec<Xy>,
    markers: Vec<(Marker, Xy)>,
}

impl Frame {
    fn new(chart: &Chart) -> Self {
        let (top, bottom) = (24.0, HEIGHT - 36.0);
        let y = Ruler::new(&chart.y, bottom - top, false);
        let (left, right) = (
            (MARGIN + LABEL_SIZE + 10.0 + y.widest_label()).round(),
            WIDTH - 16.0,
        );
        let names = &chart.x.categories;
        let widest = names
            .iter()
            .map(|name| font::width(&shortened(name), TICK_SIZE))
            .fold(0.0, f64::max);
        let is_crowded = (widest + 5.0) * names.len() as f64 > right - left;
        let (x, bounds) = (
            Ruler::new(&chart.x, right - left, !is_crowded),
            Rect {
                left,
                top,
                right,
                bottom,
            },
        );
        Self {
            x,
            y,
            bounds,
            turned_names: if is_crowded { widest } else { 0.0 },
        }
    }

    fn page_height(&self) -> f64 {
        HEIGHT + (self.turned_names - TICK_SIZE).max(0.0)
    }

    fn place(&self, (x, y): Xy) -> Xy {
        let bounds = self.bounds;
        (
            bounds.left + self.x.share(x) * bounds.width(),
            bounds.bottom - self.y.share(y) * bounds.height(),
        )
    }

    fn line(&self, points: impl Iterator<Item = Xy>) -> Vec<Xy> {
        let values: Vec<_> = points.filter(|(x, y)| !x.is_nan() && !y.is_nan()).collect();
        bent(&values, &|value| self.place(value))
    }

    fn trace(&self, series: &Series) -> Trace {
        let mut values: Vec<_> = series.points.iter().map(xy).collect();
        let mut markers: Vec<_> = series
            .marks
            .iter()
            .filter_map(|mark| self.marker(mark))
            .collect();
        let band = series
            .band
            .iter()
            .map(|[low, _]| low)
            .chain(series.band.iter().rev().map(|[_, high]| high));
        let mut shade: Vec<_> = band.map(xy).collect();
        match series.shape {
            Shape::Dotted if values.len() <= MOST_DOTS => {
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
            shade: thinned(&shade),
            markers,
        }
    }

    fn marker(&self, mark: &Mark) -> Option<(Marker, Xy)> {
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

    fn draw(&self, canvas: &Canvas, chart: &Chart) -> Result<()> {
        let bounds = self.bounds;
        let middle = (
            bounds.left + bounds.width() / 2.0,
            bounds.top + bounds.height() / 2.0,
        );
        let title = font::fit(&chart.title, TITLE_SIZE, bounds.width());
        canvas.text(
            &title,
            (middle.0, 12.0),
            &text_style(TITLE_SIZE),
            HPos::Center,
        )?;
        let label_style = text_style(LABEL_SIZE);
        canvas.text(
            &label(&chart.x),
            (middle.0, self.page_height() - 11.0),
            &label_style,
            HPos::Center,
        )?;
        let turned = label_style.transform(FontTransform::Rotate270);
        canvas.text(
            &label(&chart.y),
            (MARGIN + LABEL_SIZE / 2.0, middle.1),
            &turned,
            HPos::Center,
        )?;

        let page = canvas.area.clone().shrink(
            (0, units(bounds.top)),
            (units(bounds.right), units(HEIGHT - bounds.top)),
        );
        ChartBuilder::on(&page)
            .x_label_area_size(units(HEIGHT - bounds.bottom))
            .y_label_area_size(units(bounds.left))
            .build_cartesian_2d(
                if self.turned_names > 0.0 {
                    self.x.unlabelled()
                } else {
                    self.x.clone()
                },
                self.y.clone(),
            )?
            .configure_mesh()
            .bold_line_style(stroke(GRID, 0.5))
            .axis_style(stroke(TEXT, 0.6))
            .set_all_tick_mark_size(units(2.6))
            .label_style(text_style(TICK_SIZE))
            .draw()?;
        canvas.outline(&bounds.corners(), stroke(TEXT, 0.6))?;
        let turned = text_style(TICK_SIZE).transform(FontTransform::Rotate270);
        if self.turned_names > 0.0 {
            for (value, name) in &self.x.ticks {
                canvas.text(
                    name,
                    (self.place((*value, 0.0)).0, bounds.bottom + 5.0),
                    &turned,
                    HPos::Right,
                )?;
            }
        }
        for guide in &chart.guides {
            for piece in bounds.pieces(&self.line(guide.iter().map(xy))) {
                canvas.line(&piece, stroke(GUIDE, 0.6), &[2.0, 2.0])?;
            }
        }
        Ok(())
    }

    /// The visible points of each series, no closer together than a pointer can tell apart.
    fn hints(&self, chart: &Chart) -> Vec<Hint> {
        let mut hints: Vec<Hint> = Vec::new();
        for (series, points) in chart.series.iter().map(|series| &series.points).enumerate() {
            for point in points {
                let at = self.place(xy(point));
                let is_new = hints
                    .last()
                    .is_none_or(|last| last.series != series || distance(last.at, at) > 1.5);
                if is_new && self.bounds.contains(at) {
                    let show = |axis: &Axis, value: f64| match axis.unit {
                        Unit::Score => Unit::Number.show(value),
                        unit => unit.show(value),
                    };
                    let mut values = vec![show(&chart.x, point.x), show(&chart.y, point.y)];
                    values.extend(
                        (!point.threshold.is_nan()).then(|| Unit::Score.show(point.threshold)),
                    );
                    hints.push(Hint { series, at, values });
                }
            }
        }
        hints
    }
}

fn xy(point: &Point) -> Xy {
    (point.x, point.y)
}

fn label(axis: &Axis) -> String {
    if axis.unit == Unit::Rate {
        format!("{} (%)", axis.label)
    } else {
        axis.label.clone()
    }
}

/// In layers, so that no shade lies over a line and no line over a marker.
fn draw_traces(canvas: &Canvas, series: &[Series], traces: &[Trace]) -> Result<()> {
    let each = || {
        traces
            .iter()
            .zip(series)
            .enumerate()
            .map(|(index, (trace, series))| {
                // What is drawn next belongs to this series.
                canvas.draw_for(Owner::Series(index));
                (trace, Pen::of(series))
            })
    };
    for (trace, pen) in each() {
        canvas.fill(&trace.shade, pen.color.mix(0.16))?;
    }
    for (trace, pen) in each() {
        trace
            .lines
            .iter()
            .try_for_each(|line| pen.draw(canvas, line))?;
    }
    for (trace, pen) in each() {
        trace
            .markers
            .iter()
            .try_for_each(|(marker, at)| marker.draw(canvas, *at, pen.color))?;
    }
    Ok(())
}

fn legend_entries(chart: &Chart, traces: &[Trace]) -> Vec<Entry> {
    let of_series = |(index, series): (usize, &Series)| Entry {
        text: series.label(),
        sample: Sample::Line(Pen::of(series)),
        owner: Owner::LegendEntry(index),
    };
    let meanings = [
        (Marker::Threshold, "Threshold"),
        (Marker::ThresholdBeyond, "Threshold, off the scale"),
        (Marker::Eer, "EER"),
    ];
    let is_used = |marker: Marker| {
        traces
            .iter()
            .flat_map(|trace| &trace.markers)
            .any(|(used, _)| *used == marker)
    };
    let keys = meanings
        .into_iter()
        .filter(|(marker, _)| is_used(*marker))
        .map(|(marker, text)| Entry {
            text: text.to_owned(),
            sample: Sample::Marker(marker),
            owner: Owner::Frame,
        });
    chart
        .series
        .iter()
        .enumerate()
        .map(of_series)
        .chain(keys)
        .collect()
}
