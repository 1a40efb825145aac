//! What a web page needs to zoom into a chart, and to say what lies under the pointer.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::chart::{Arranged, Page};
use super::frame::Frame;
use super::geometry::distance;
use super::look::Look;
use super::ruler::Ruler;
use super::scene::{Scene, Xy};
use super::svg::short;
use super::ticks::Notation;
use crate::report::Unit;
use crate::report::figure::{Axis, Chart, MarkKind, Point, Series, Shape};

/// An axis is handed over as the values at so many equal steps along it.
const STEPS: u32 = 100;

/// The chart at its usual size, and the data for `page/charts.js`.
pub fn draw(chart: &Chart, look: &Look) -> Result<(Scene, Json)> {
    let page = Page {
        size: None,
        is_shared: false,
    };
    let arranged = Arranged::new(chart, look, page)?;
    let (frame, bounds) = (&arranged.frame, arranged.frame.bounds);
    let hints = Hints { chart, frame, look };
    let data = json!({
        "frame": ([bounds.left, bounds.top, bounds.right, bounds.bottom].map(short)),
        "axes": [axis(&chart.x, &frame.x), axis(&chart.y, &frame.y)],
        "series": chart.series.iter().map(|series| hints.of(series)).collect::<Vec<_>>(),
    });
    Ok((arranged.draw(chart, look)?, data))
}

fn axis(axis: &Axis, ruler: &Ruler) -> Json {
    let values: Vec<_> = (0..=STEPS)
        .map(|step| ruler.value_at(f64::from(step) / f64::from(STEPS)))
        .collect();
    json!({
        "label": axis.label,
        "values": values,
        "isRate": axis.unit == Unit::Rate,
        "isPercent": ruler.notation == Notation::Percent,
        "names": axis.categories,
    })
}

struct Hints<'a> {
    chart: &'a Chart,
    frame: &'a Frame,
    look: &'a Look,
}

impl Hints<'_> {
    fn of(&self, series: &Series) -> Json {
        let marks = series
            .marks
            .iter()
            .filter(|_| !self.look.options.no_markers)
            .filter_map(|mark| {
                let kind = if mark.kind == MarkKind::Eer {
                    "EER"
                } else {
                    "at the threshold"
                };
                Some(json!([
                    self.hint(&mark.at, self.frame.marker(mark)?.1),
                    kind
                ]))
            });
        let is_bars = series.shape == Shape::Bars;
        json!({
            "name": series.label(),
            "system": series.system,
            "group": series.group,
            "isDiscrete": series.shape == Shape::Dotted,
            "marks": marks.collect::<Vec<_>>(),
            "points": if is_bars { Vec::new() } else { self.points(series) },
            "bars": if is_bars { self.bars(series) } else { Vec::new() },
        })
    }

    /// The visible points, no closer together than a pointer can tell apart.
    fn points(&self, series: &Series) -> Vec<Json> {
        let (mut hints, mut last) = (Vec::new(), None);
        for point in &series.points {
            let at = self.frame.place((point.x, point.y));
            if self.frame.bounds.contains(at) && last.is_none_or(|last| distance(last, at) > 1.5) {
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
                show(&self.chart.x, pair[0].x),
                show(&self.chart.x, pair[1].x)
            );
            json!([
                short(left),
                short(right),
                short(top),
                [range, show(&self.chart.y, pair[0].y)]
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
        let mut values = vec![show(&self.chart.x, point.x), show(&self.chart.y, point.y)];
        values.extend((!point.threshold.is_nan()).then(|| Unit::Score.show(point.threshold)));
        json!([short(at.0), short(at.1), values])
    }
}

fn show(axis: &Axis, value: f64) -> String {
    match (
        axis.categories.get((value as usize).wrapping_sub(1)),
        axis.unit,
    ) {
        (Some(name), _) => name.clone(),
        (None, Unit::Score) => Unit::Number.show(value),
        (None, unit) => unit.show(value),
    }
}
