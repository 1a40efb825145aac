//! What a web page needs to zoom into a chart, and to say what lies under the pointer.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::appearance::Appearance;
use super::chart::Arranged;
use super::frame::{Frame, Page};
use super::geometry::distance;
use super::ruler::Ruler;
use super::scene::{Scene, Xy};
use super::svg::short;
use super::ticks::Notation;
use crate::report::figure::{Axis, Chart, MarkKind, Point, Scale, Series, Shape, extent};
use crate::report::{Digits, Unit};

/// The page's script gets an axis as its values at this many equal steps along it.
const STEPS: u32 = 100;

/// The width of the longest label that a zoomed y axis gets.
const LABEL_ROOM: f64 = 27.0;

/// The chart at its usual size, with the data for `html/charts.js`. If that cuts a curve off, a
/// second view has all of it.
pub fn views(chart: &Chart, appearance: &Appearance, digits: Digits) -> Result<Vec<(Scene, Json)>> {
    let page = Page {
        label_room: LABEL_ROOM,
        ..Page::new(None, false)
    };
    let usual = Arranged::new(chart, appearance, page)?;
    let mut views = vec![view(chart, &usual, appearance, digits, 1.5)?];
    if let Some(whole) = uncut(chart, &usual.frame) {
        let mut appearance = appearance.clone();
        (appearance.options.xlim, appearance.options.ylim) = (None, None);
        views.push(view(
            &whole,
            &Arranged::new(&whole, &appearance, page)?,
            &appearance,
            digits,
            6.0,
        )?);
    }
    Ok(views)
}

/// The chart with axes widened to every point that their scales can show, or `None` if `frame`
/// already holds them all.
fn uncut(chart: &Chart, frame: &Frame) -> Option<Chart> {
    let fits = |scale: Scale, value: f64| {
        value.is_finite()
            && (scale == Scale::Linear || value > 0.0)
            && (scale != Scale::Probit || value < 1.0)
    };
    let points = || {
        chart
            .series
            .iter()
            .flat_map(|series| &series.points)
            .filter(|point| fits(chart.x.scale, point.x) && fits(chart.y.scale, point.y))
    };
    points().find(|point| {
        !frame
            .bounds
            .grown(1.0)
            .contains(frame.place((point.x, point.y)))
    })?;
    let mut whole = chart.clone();
    whole.x.range = extent(points().map(|point| point.x).chain(frame.x.ends));
    whole.y.range = extent(points().map(|point| point.y).chain(frame.y.ends));
    Some(whole)
}

fn view(
    chart: &Chart,
    arranged: &Arranged,
    appearance: &Appearance,
    digits: Digits,
    spacing: f64,
) -> Result<(Scene, Json)> {
    let (frame, bounds) = (&arranged.frame, arranged.frame.bounds);
    let hints = Hints {
        chart,
        frame,
        appearance,
        digits,
        spacing,
    };
    let data = json!({
        "frame": ([bounds.left, bounds.top, bounds.right, bounds.bottom].map(short)),
        "height": short(frame.height()),
        "axes": [axis(&chart.x, &frame.x), axis(&chart.y, &frame.y)],
        "series": chart.series.iter().map(|series| hints.of(series)).collect::<Vec<_>>(),
    });
    Ok((arranged.draw(chart, appearance)?, data))
}

fn axis(axis: &Axis, ruler: &Ruler) -> Json {
    let values: Vec<_> = (0..=STEPS)
        .map(|step| ruler.value_at(f64::from(step) / f64::from(STEPS)))
        .collect();
    json!({
        "label": axis.label,
        "values": values,
        "isLinear": axis.scale == Scale::Linear,
        "isCount": axis.unit == Unit::Count,
        "isPercent": ruler.notation == Notation::Percent,
        "names": axis.categories,
    })
}

struct Hints<'a> {
    chart: &'a Chart,
    frame: &'a Frame,
    appearance: &'a Appearance,
    digits: Digits,
    /// The least distance between two points that can be read out.
    spacing: f64,
}

impl Hints<'_> {
    fn of(&self, series: &Series) -> Json {
        let mut marks = Vec::new();
        for mark in series
            .marks
            .iter()
            .filter(|mark| mark.kind == MarkKind::Threshold && !self.appearance.options.no_markers)
        {
            marks.extend(
                self.frame
                    .marker(mark)
                    .map(|(_, at)| json!([self.hint(&mark.at, at), "At the threshold"])),
            );
        }
        for (point, text) in &series.table_points {
            let at = self.frame.place((point.x, point.y));
            // The EER is a mean of two rates, so it is not a point of the curve.
            let is_eer = series.marks.iter().any(|mark| {
                mark.kind == MarkKind::Eer && mark.at.x == point.x && point.threshold.is_nan()
            });
            let hint = if is_eer {
                json!([short(at.0), short(at.1), []])
            } else {
                self.hint(point, at)
            };
            marks.extend(self.frame.bounds.contains(at).then(|| json!([hint, text])));
        }
        let is_bars = series.shape == Shape::Bars;
        json!({
            "name": series.label(),
            "system": series.system,
            "group": series.group,
            "marks": marks,
            "points": if is_bars { Vec::new() } else { self.points(series) },
            "bars": if is_bars { self.bars(series) } else { Vec::new() },
        })
    }

    /// The visible points. Of several with the same displayed x, only the last is kept, since it
    /// has the value that a table would give there.
    fn points(&self, series: &Series) -> Vec<Json> {
        let (mut hints, mut last) = (Vec::new(), None);
        // No table gives the precision at a recall, so all such points may be kept.
        let is_recall = self.chart.x.name == "recall";
        let x_of = |point: &Point| self.show(&self.chart.x, point.x);
        let in_tables: Vec<_> = series
            .table_points
            .iter()
            .filter(|(point, _)| !point.threshold.is_nan())
            .map(|(point, _)| x_of(point))
            .collect();
        for (number, point) in series.points.iter().enumerate() {
            let at = self.frame.place((point.x, point.y));
            let is_superseded = || {
                series
                    .points
                    .get(number + 1)
                    .is_some_and(|next| x_of(next) == x_of(point))
                    || in_tables.contains(&x_of(point))
            };
            if self.frame.bounds.contains(at)
                && last.is_none_or(|last| distance(last, at) > self.spacing)
                && (point.threshold.is_nan() || is_recall || !is_superseded())
            {
                hints.push(self.hint(point, at));
                last = Some(at);
            }
        }
        hints
    }

    /// The left and the right of each bar, its top, and its values.
    fn bars(&self, series: &Series) -> Vec<Json> {
        let bar = |pair: &[Point]| {
            let ((left, top), (right, _)) = (
                self.frame.place((pair[0].x, pair[0].y)),
                self.frame.place((pair[1].x, 0.0)),
            );
            let range = format!(
                "{} to {}",
                self.show(&self.chart.x, pair[0].x),
                self.show(&self.chart.x, pair[1].x)
            );
            json!([
                short(left),
                short(right),
                short(top),
                [range, self.show(&self.chart.y, pair[0].y)]
            ])
        };
        series
            .points
            .windows(2)
            .filter(|pair| pair[0].x < pair[1].x)
            .map(bar)
            .collect()
    }

    fn hint(&self, point: &Point, at: Xy) -> Json {
        let mut values = vec![
            self.show(&self.chart.x, point.x),
            self.show(&self.chart.y, point.y),
        ];
        values.extend((!point.threshold.is_nan()).then(|| Unit::Score.show(point.threshold)));
        json!([short(at.0), short(at.1), values])
    }

    fn show(&self, axis: &Axis, value: f64) -> String {
        match (
            axis.categories
                .get((value.round() as usize).wrapping_sub(1)),
            axis.unit,
        ) {
            (Some(name), _) => name.clone(),
            (None, Unit::Score) => Unit::Number.show(value),
            (None, unit) => unit.show_with(value, self.digits),
        }
    }
}
