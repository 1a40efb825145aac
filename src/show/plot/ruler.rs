//! An axis as drawn: where its values lie, and the labels that have room.

use std::ops::Range;

use anyhow::{Result, ensure};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use statrs::distribution::{ContinuousCDF, Normal};

use super::appearance::TEXT_SIZE;
use super::font::Font;
use super::options::Limits;
use super::ticks::{Notation, Ticks};
use crate::report::Unit;
use crate::report::figure::{Axis, Scale};
use crate::support::statistics::probit;
use crate::support::text::shift_point;

#[derive(Clone)]
pub struct Ruler {
    scale: Scale,
    pub ends: [f64; 2],
    /// The ends after the log or probit transform, if any.
    scaled_ends: [f64; 2],
    pub notation: Notation,
    pub ticks: Vec<(f64, String)>,
}

/// The ends that the user has set for an axis. A rate cannot exceed 1, so if no end could be a
/// fraction, they are read as percentages.
pub fn limits_of(axis: &Axis, limits: Option<Limits>, option: &str) -> Result<[Option<f64>; 2]> {
    let mut ends = limits.map_or([None; 2], |Limits(ends)| ends);
    if axis.unit == Unit::Rate && ends.iter().flatten().any(|&end| end > 1.5) {
        ensure!(
            ends.iter().flatten().all(|&end| end == 0.0 || end > 1.5),
            "{option} has a fraction and a number above 1 for the rate `{}`; write percentages \
             with %, as in 0.1%,2%",
            axis.label
        );
        ends = ends.map(|end| end.map(|end| shift_point(end, -2)));
    }
    let label = &axis.label;
    ensure!(
        ends.iter()
            .flatten()
            .all(|&end| scaled(axis.scale, end).is_finite()),
        "{option} does not suit the axis `{label}`, which cannot reach {}",
        if axis.scale == Scale::Log {
            "0"
        } else {
            "0 or 100%"
        }
    );
    let [low, high] = [0, 1].map(|end| ends[end].unwrap_or(axis.range[end]));
    ensure!(
        limits.is_none() || low < high,
        "{option} leaves nothing of the axis `{label}`; give both of its ends"
    );
    Ok(ends)
}

impl Ruler {
    /// Lays out an axis `length` points long, whose labels either run along it or are stacked.
    pub fn new(
        axis: &Axis,
        limits: [Option<f64>; 2],
        length: f64,
        labels_run_along: bool,
        font: &Font,
    ) -> Self {
        let least_step = if labels_run_along { 30.0 } else { 20.0 };
        let Ticks {
            ends,
            values,
            notation,
        } = Ticks::new(axis, limits, (length / least_step).clamp(2.0, 7.0));
        let mut ruler = Self {
            scale: axis.scale,
            ends,
            scaled_ends: ends.map(|end| scaled(axis.scale, end)),
            notation,
            ticks: Vec::new(),
        };
        let room = |label: &str| {
            if labels_run_along {
                font.width(label, TEXT_SIZE) + 5.0
            } else {
                1.25 * TEXT_SIZE
            }
        };
        // The place of each label, and the room that it takes.
        let mut taken: Vec<(f64, f64)> = Vec::new();
        for value in values {
            let name = axis.categories.get((value as usize).wrapping_sub(1));
            let label = name.map_or_else(|| notation.label(value), |name| shortened(name, font));
            let (place, needed) = (length * ruler.share(value), room(&label));
            let is_clear =
                |(other, its_room): &(f64, f64)| (place - other).abs() >= (needed + its_room) / 2.0;
            if !label.is_empty() && taken.iter().all(is_clear) {
                taken.push((place, needed));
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

    /// The value at this fraction of the axis; the inverse of `share`.
    pub fn value_at(&self, share: f64) -> f64 {
        let [low, high] = self.scaled_ends;
        let on_scale = (1.0 - share) * low + share * high;
        match self.scale {
            Scale::Linear => on_scale,
            Scale::Log => on_scale.exp(),
            Scale::Probit => Normal::standard().cdf(on_scale),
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

    pub fn widest_label(&self, font: &Font) -> f64 {
        self.ticks
            .iter()
            .map(|(_, label)| font.width(label, TEXT_SIZE))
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

pub fn shortened(name: &str, font: &Font) -> String {
    font.fit(name, TEXT_SIZE, 80.0)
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
        let mut ticks = Ruler::new(
            &Axis::new("x", "x", unit, scale, range),
            [None; 2],
            length,
            true,
            &Font::default(),
        )
        .ticks;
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
    fn powers_of_ten_are_plain_fractions() {
        assert_eq!(
            labels(Unit::Rate, Scale::Log, [2e-5, 0.7], 400.0),
            ["10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²", "10⁻¹", "10⁰"]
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
