//! An axis as drawn: its round ends, its ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::font;
use crate::report::Unit;
use crate::report::figure::{Axis, Scale};
use crate::statistics::probit;
use crate::text::shift_point;

pub const TICK_SIZE: f64 = 8.5;

#[derive(Clone)]
pub struct Ruler {
    scale: Scale,
    ends: [f64; 2],
    /// The ends, on the scale.
    scaled_ends: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// For an axis `length` points long, along which labels are written or, if not, stacked.
    pub fn new(axis: &Axis, length: f64, labels_run_along: bool) -> Self {
        let (ends, candidates) = match axis.scale {
            _ if !axis.categories.is_empty() => {
                let count = axis.categories.len();
                (
                    [0.5, count as f64 + 0.5],
                    (1..=count).map(|place| place as f64).collect(),
                )
            }
            Scale::Linear => linear_ticks(axis),
            Scale::Log => log_ticks(axis),
            Scale::Probit => probit_ticks(axis),
        };
        let scaled_ends = ends.map(|end| scaled(axis.scale, end));
        let mut ruler = Self {
            scale: axis.scale,
            ends,
            scaled_ends,
            ticks: Vec::new(),
        };
        let room = |label: &str| {
            if labels_run_along {
                font::width(label, TICK_SIZE) + 5.0
            } else {
                1.4 * TICK_SIZE
            }
        };
        for value in candidates {
            let label = label(axis, value);
            let is_clear = |(other, other_label): &(f64, String)| {
                length * (ruler.share(value) - ruler.share(*other)).abs()
                    >= (room(&label) + room(other_label)) / 2.0
            };
            if ruler.ticks.iter().all(is_clear) {
                ruler.ticks.push((value, label));
            } else if axis.scale != Scale::Probit {
                ruler.ticks.push((value, String::new()));
            }
        }
        ruler
    }

    /// Where a value lies, from 0 at one end to 1 at the other. Infinity lies a little way outside.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = self.scaled_ends;
        let share = (scaled(self.scale, value) / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
        if self.scale == Scale::Linear {
            share.clamp(-1e4, 1e4)
        } else {
            share.clamp(-0.5, 1.5)
        }
    }

    pub fn unlabelled(&self) -> Self {
        Self {
            ticks: self
                .ticks
                .iter()
                .map(|(value, _)| (*value, String::new()))
                .collect(),
            ..*self
        }
    }

    pub fn widest_label(&self) -> f64 {
        self.ticks
            .iter()
            .map(|(_, label)| font::width(label, TICK_SIZE))
            .fold(0.0, f64::max)
    }
}

fn scaled(scale: Scale, value: f64) -> f64 {
    match scale {
        Scale::Linear => value,
        Scale::Log => value.max(0.0).ln(),
        Scale::Probit => probit(value),
    }
}

pub fn shortened(name: &str) -> String {
    font::fit(name, TICK_SIZE, 80.0)
}

fn label(axis: &Axis, value: f64) -> String {
    if let Some(name) = axis.categories.get((value as usize).wrapping_sub(1)) {
        return shortened(name);
    }
    let shown = if axis.unit == Unit::Rate {
        shift_point(value, 2)
    } else {
        value
    };
    let is_plain = shown == 0.0 || (1e-4..1e6).contains(&shown.abs());
    let text = if is_plain {
        shown.to_string()
    } else {
        format!("{shown:e}")
    };
    let exponent = match text.strip_prefix("1e") {
        Some(exponent) if axis.scale != Scale::Linear => exponent,
        _ => return text.replace('-', "−"),
    };
    let raised = |c: char| {
        c.to_digit(10)
            .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
            .unwrap_or('⁻')
    };
    "10".chars().chain(exponent.chars().map(raised)).collect()
}

/// Each gives the ends, and the ticks in order of their claim to a label.
fn linear_ticks(axis: &Axis) -> ([f64; 2], Vec<f64>) {
    let [mut low, mut high] = axis.range.map(|end| end.clamp(-1e300, 1e300));
    if high - low <= 1e-12 * high.abs().max(1e-280) {
        let margin = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
        (low, high) = (if low == 0.0 { 0.0 } else { low - margin }, high + margin);
    }
    let least_step = ((high - low) / 7.0).max(if axis.unit == Unit::Count { 1.0 } else { 0.0 });
    let exponent = least_step.log10().floor() as i32;
    let multiple = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|&m| shift_point(m, exponent) >= least_step)
        .unwrap_or(10.0);
    let step = shift_point(multiple, exponent);
    let (first, last) = (
        (low / step + 1e-9).floor() as i64,
        (high / step - 1e-9).ceil() as i64,
    );
    let mut ticks: Vec<_> = (first..=last.max(first + 1))
        .map(|index| shift_point(index as f64 * multiple, exponent))
        .collect();
    // Ranks start at 1.
    if axis.unit == Unit::Count && low == 1.0 && ticks[0] == 0.0 {
        ticks[0] = 1.0;
    }
    ([ticks[0], ticks[ticks.len() - 1]], ticks)
}

fn log_ticks(axis: &Axis) -> ([f64; 2], Vec<f64>) {
    let first = (axis.range[0].max(1e-30).log10() + 1e-9).floor() as i32;
    let last = ((axis.range[1].log10() - 1e-9).ceil() as i32).max(first + 1);
    let decades = |multiple: f64| {
        (first..=last)
            .rev()
            .map(move |exponent| shift_point(multiple, exponent))
    };
    let mut ticks: Vec<_> = decades(1.0).collect();
    let mut high = ticks[0];
    if last - first <= 3 {
        ticks.extend(decades(2.0).chain(decades(5.0)));
        high = ticks
            .iter()
            .copied()
            .filter(|&tick| tick >= axis.range[1])
            .fold(high, f64::min);
        ticks.retain(|&tick| tick <= high);
    }
    ([shift_point(1.0, first), high], ticks)
}

fn probit_ticks(axis: &Axis) -> ([f64; 2], Vec<f64>) {
    let mut ticks: Vec<_> = (2..=19)
        .map(|exponent| shift_point(1.0, -exponent))
        .collect();
    ticks.extend([
        0.1, 0.4, 0.05, 0.2, 0.02, 0.6, 0.8, 0.9, 0.99, 0.95, 0.999, 0.005, 0.002, 0.98,
    ]);
    let low = ticks
        .iter()
        .copied()
        .filter(|&tick| tick <= axis.range[0])
        .fold(1e-19, f64::max);
    let high = ticks
        .iter()
        .copied()
        .filter(|&tick| tick >= axis.range[1] && tick > low)
        .fold(0.999, f64::min);
    ticks.retain(|&tick| low < tick && tick < high);
    ticks.splice(..0, [low, high]);
    ([low, high], ticks)
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * self.share(*value)).round() as i32
    }

    fn key_points<H: KeyPointHint>(&self, hint: H) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.iter().map(|(value, _)| *value).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        self.ends[0]..self.ends[1]
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|(tick, _)| tick == value)
            .map(|(_, label)| label.clone())
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(unit: Unit, scale: Scale, range: [f64; 2], length: f64) -> Vec<String> {
        let mut ticks = Ruler::new(&Axis::new("x", "x", unit, scale, range), length, true).ticks;
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn linear_ticks_are_round_and_cover_the_range() {
        assert_eq!(
            labels(Unit::Rate, Scale::Linear, [0.03, 0.92], 400.0),
            ["0", "20", "40", "60", "80", "100"]
        );
        assert_eq!(
            labels(Unit::Count, Scale::Linear, [1.0, 3.0], 400.0),
            ["1", "2", "3"]
        );
        assert_eq!(
            labels(Unit::Score, Scale::Linear, [-0.1, 0.2], 400.0)[..3],
            ["−0.1", "−0.05", "0"]
        );
    }

    #[test]
    fn a_logarithmic_axis_ends_on_decades() {
        assert_eq!(
            labels(Unit::Number, Scale::Log, [2e-5, 0.7], 400.0),
            ["10⁻⁵", "0.0001", "0.001", "0.01", "0.1", "1"]
        );
    }

    #[test]
    fn a_short_axis_drops_labels_that_would_touch() {
        let [short, long] =
            [60.0, 900.0].map(|length| labels(Unit::Rate, Scale::Probit, [0.001, 0.4], length));
        assert_eq!(long, ["0.1", "0.2", "0.5", "1", "2", "5", "10", "20", "40"]);
        assert!(
            short.len() < 5 && short[0] == "0.1" && short[short.len() - 1] == "40",
            "{short:?}"
        );
    }
}
