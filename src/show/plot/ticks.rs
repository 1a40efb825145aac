//! The round ends of an axis, its ticks, and how their labels are written.

use crate::report::Unit;
use crate::report::figure::{Axis, Scale};
use crate::support::text::shift_point;

/// How the tick labels of an axis are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Plain,
    /// Percentages, with the per cent sign in the axis label.
    Percent,
    /// Powers of ten, and no label on the other ticks. A rate is a plain fraction.
    Powers,
    /// Scientific notation, such as 2e6.
    Exponent,
}

pub struct Ticks {
    pub ends: [f64; 2],
    /// The tick values, in order of priority for a label.
    pub values: Vec<f64>,
    pub notation: Notation,
}

impl Ticks {
    /// Chooses the ticks. An end in `limits` is kept exactly, and a linear axis gets at most
    /// `most_steps` steps.
    pub fn new(axis: &Axis, limits: [Option<f64>; 2], most_steps: f64) -> Self {
        let range = [0, 1].map(|end| limits[end].unwrap_or(axis.range[end]));
        let (ends, mut values) = match axis.scale {
            _ if !axis.categories.is_empty() => {
                let count = axis.categories.len();
                (
                    [0.5, count as f64 + 0.5],
                    (1..=count).map(|place| place as f64).collect(),
                )
            }
            Scale::Linear => linear_ticks(range, axis.unit, most_steps),
            Scale::Log => log_ticks(range),
            Scale::Probit => probit_ticks(range),
        };
        let ends @ [low, high] = [0, 1].map(|end| limits[end].unwrap_or(ends[end]));
        values.retain(|value| (low..=high).contains(value));
        if values.len() < 2 {
            values = linear_ticks(ends, axis.unit, most_steps).1;
            values.retain(|value| (low..=high).contains(value));
        }
        let powers = values
            .iter()
            .filter(|&&value| exponent_of(value).is_some())
            .count();
        let is_rate = axis.unit == Unit::Rate;
        let is_extreme = !(1e-4..1e6).contains(&low.abs().max(high.abs()));
        let notation = match axis.scale {
            Scale::Log if powers >= 2 && (is_rate || is_extreme || low < 1e-4) => Notation::Powers,
            Scale::Probit if powers >= 2 && low < 1e-5 => Notation::Powers,
            _ if is_rate => Notation::Percent,
            _ if is_extreme => Notation::Exponent,
            _ => Notation::Plain,
        };
        Self {
            ends,
            values,
            notation,
        }
    }
}

impl Notation {
    pub fn label(self, value: f64) -> String {
        let text = match self {
            Self::Powers => {
                let raised = |c: char| {
                    c.to_digit(10)
                        .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
                        .unwrap_or('⁻')
                };
                let written = |exponent: i32| {
                    "10".chars()
                        .chain(exponent.to_string().chars().map(raised))
                        .collect()
                };
                exponent_of(value).map_or(String::new(), written)
            }
            Self::Percent => shift_point(value, 2).to_string(),
            Self::Exponent if value != 0.0 => format!("{value:e}"),
            Self::Plain | Self::Exponent => value.to_string(),
        };
        text.replace('-', "−")
    }
}

/// The exponent of `value`, if it is a power of ten.
fn exponent_of(value: f64) -> Option<i32> {
    format!("{value:e}").strip_prefix("1e")?.parse().ok()
}

/// Gives round ends around `range`, and the ticks. So do the log and probit versions below.
fn linear_ticks(range: [f64; 2], unit: Unit, most_steps: f64) -> ([f64; 2], Vec<f64>) {
    let [mut low, mut high] = range.map(|end| end.clamp(-1e300, 1e300));
    if high - low <= 1e-12 * high.abs().max(1e-280) {
        let margin = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
        (low, high) = (if low == 0.0 { 0.0 } else { low - margin }, high + margin);
    }
    let least_step = ((high - low) / most_steps).max(if unit == Unit::Count { 1.0 } else { 0.0 });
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
    if unit == Unit::Count && low == 1.0 && ticks[0] == 0.0 {
        ticks[0] = 1.0;
    }
    ([ticks[0], ticks[ticks.len() - 1]], ticks)
}

fn log_ticks(range: [f64; 2]) -> ([f64; 2], Vec<f64>) {
    let first = (range[0].max(1e-30).log10() + 1e-9).floor() as i32;
    let last = ((range[1].log10() - 1e-9).ceil() as i32).max(first + 1);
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
            .filter(|&tick| tick >= range[1])
            .fold(high, f64::min);
        ticks.retain(|&tick| tick <= high);
    }
    ([shift_point(1.0, first), high], ticks)
}

fn probit_ticks(range: [f64; 2]) -> ([f64; 2], Vec<f64>) {
    let mut ticks: Vec<_> = (2..=19)
        .map(|exponent| shift_point(1.0, -exponent))
        .collect();
    ticks.extend([
        0.1, 0.4, 0.05, 0.2, 0.02, 0.6, 0.8, 0.9, 0.99, 0.95, 0.999, 0.005, 0.002, 0.98, 0.0005,
        0.0002,
    ]);
    let low = ticks
        .iter()
        .copied()
        .filter(|&tick| tick <= range[0])
        .fold(1e-19, f64::max);
    let high = ticks
        .iter()
        .copied()
        .filter(|&tick| tick >= range[1] && tick > low)
        .fold(0.999, f64::min);
    ticks.retain(|&tick| low < tick && tick < high);
    ticks.splice(..0, [low, high]);
    ([low, high], ticks)
}
