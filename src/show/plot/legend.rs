//! The legend: inside the frame where it covers no curve, and below the chart otherwise.

use anyhow::Result;
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, WHITE};

use super::style::color;
use crate::show::plot::appearance::Appearance;
use crate::show::plot::canvas::{Canvas, stroke, text_style};
use crate::show::plot::geometry::Rect;
use crate::show::plot::legend_position::LegendPosition;
use crate::show::plot::scene::{Owner, Xy};
use crate::show::plot::style::{GRID, MUTED, Marker, Pen};

const PADDING: f64 = 3.5;
const INSET: f64 = 4.0;
const SAMPLE_WIDTH: f64 = 20.0;
const COLUMN_GAP: f64 = 10.0;
/// Past this many entries no reader can match a curve to its name.
const MOST_ENTRIES: usize = 84;

#[derive(Clone)]
pub struct LegendEntry {
    pub text: String,
    pub sample: Swatch,
    pub owner: Owner,
}

#[derive(Clone, Copy)]
pub enum Swatch {
    Blank,
    Line(Pen),
    Marker(Marker),
    /// The marker of the series with this style.
    Estimate(usize),
}

pub struct Legend {
    /// The entries, each with its lines of text and its top left corner within the legend.
    entries: Vec<(LegendEntry, Vec<String>, Xy)>,
    font_size: f64,
    is_boxed: bool,
    pub bounds: Rect,
}

impl Legend {
    pub fn none() -> Self {
        Self {
            entries: Vec::new(),
            font_size: 0.0,
            is_boxed: false,
            bounds: Rect::at((0.0, 0.0), (0.0, 0.0)),
        }
    }

    /// Places the legend in `frame`: where the user asked, or else where it covers nothing in
    /// `drawn`.
    pub fn inside(
        entries: &[LegendEntry],
        appearance: &Appearance,
        frame: Rect,
        drawn: &[&[Xy]],
    ) -> Option<Self> {
        let (room, position) = (frame.grown(-INSET), appearance.legend_position());
        let is_free = |place: &Rect| {
            let crosses = |line: &&[Xy]| {
                line.windows(2)
                    .any(|ends| place.grown(2.0).cut(ends[0], ends[1]).is_some())
            };
            position != LegendPosition::Best || !drawn.iter().any(crosses)
        };
        let in_columns = |columns: usize| {
            let legend = Self::arrange(entries.to_vec(), appearance, room.width(), columns);
            let (width, height) = (legend.bounds.width(), legend.bounds.height());
            let at = |(across, down): Xy| {
                let left = room.left + across * (room.width() - width);
                Rect::at(
                    (left, room.top + down * (room.height() - height)),
                    (width, height),
                )
            };
            let bounds = position.shares().into_iter().map(at).find(is_free)?;
            (height <= room.height()).then_some(Self {
                bounds,
                is_boxed: true,
                ..legend
            })
        };
        (1..=2)
            .filter(|_| entries.len() <= MOST_ENTRIES)
            .find_map(in_columns)
    }

    /// Arranges the legend in as many columns as fit, centred at the top of `room`. If it is too
    /// tall, the markers' entries are dropped, and then the last curves are replaced by a count.
    pub fn below(entries: Vec<LegendEntry>, appearance: &Appearance, room: Rect) -> Self {
        let (curves, keys): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| !matches!(entry.sample, Swatch::Marker(_)));
        let with = |count: usize, keys: &[LegendEntry]| {
            let rest = (count < curves.len()).then(|| LegendEntry {
                text: format!("and {} more", curves.len() - count),
                sample: Swatch::Blank,
                owner: Owner::LegendBox,
            });
            let entries = curves[..count]
                .iter()
                .cloned()
                .chain(rest)
                .chain(keys.iter().cloned());
            Self::arrange(entries.collect(), appearance, room.width(), usize::MAX)
        };
        let most = curves.len().min(MOST_ENTRIES);
        let shorter = (0..=most).rev().map(|count| with(count, &[]));
        let mut legends = std::iter::once(with(most, &keys)).chain(shorter);
        let legend = legends
            .find(|legend| legend.bounds.height() <= room.height())
            .unwrap_or_else(|| with(0, &[]));
        let size = (legend.bounds.width(), legend.bounds.height());
        Self {
            bounds: Rect::at((room.left + (room.width() - size.0) / 2.0, room.top), size),
            ..legend
        }
    }

    fn arrange(
        entries: Vec<LegendEntry>,
        appearance: &Appearance,
        room: f64,
        most_columns: usize,
    ) -> Self {
        let (font, font_size) = (&appearance.font, appearance.legend_size());
        let (room, indent) = (room - 2.0 * PADDING, SAMPLE_WIDTH + PADDING);
        let wrapped: Vec<_> = entries
            .iter()
            .map(|entry| font.wrap(&entry.text, font_size, room - indent, 3))
            .collect();
        let line_width = |line: &String| indent + font.width(line, font_size);
        let widths: Vec<_> = wrapped
            .iter()
            .map(|lines| lines.iter().map(line_width).fold(0.0, f64::max))
            .collect();
        let column_widths = |per_column: usize| {
            let columns = widths.chunks(per_column);
            columns
                .map(|column| column.iter().copied().fold(0.0, f64::max) + COLUMN_GAP)
                .collect::<Vec<_>>()
        };
        let fewest = entries.len().div_ceil(most_columns).max(1);
        let fits = |per_column: &usize| {
            column_widths(*per_column).iter().sum::<f64>() - COLUMN_GAP <= room
        };
        let per_column = (fewest..entries.len())
            .find(fits)
            .unwrap_or(entries.len().max(1));
        let column_widths = column_widths(per_column);
        let (mut placed, mut size, mut top) = (Vec::new(), (0.0, 0.0), 0.0);
        for (index, (entry, lines)) in entries.into_iter().zip(wrapped).enumerate() {
            let left = PADDING + column_widths[..index / per_column].iter().sum::<f64>();
            let width = column_widths[index / per_column] - COLUMN_GAP;
            let corner = (
                left,
                if index % per_column == 0 {
                    PADDING
                } else {
                    top
                },
            );
            top = corner.1 + font_size * (0.05 + 1.2 * lines.len() as f64);
            size = (
                left + width + PADDING,
                f64::max(size.1, top + PADDING - 0.05 * font_size),
            );
            placed.push((entry, lines, corner));
        }
        Self {
            entries: placed,
            font_size,
            is_boxed: false,
            bounds: Rect::at((0.0, 0.0), size),
        }
    }

    pub fn draw(&self, canvas: &Canvas) -> Result<()> {
        canvas.draw_for(Owner::LegendBox);
        if self.is_boxed && !self.entries.is_empty() {
            canvas.fill(&self.bounds.corners(), WHITE.mix(0.92))?;
            canvas.outline(&self.bounds.corners(), stroke(GRID, 0.6))?;
        }
        for (entry, lines, (left, top)) in &self.entries {
            canvas.draw_for(entry.owner);
            let (x, y) = (
                self.bounds.left + left,
                self.bounds.top + top + 0.6 * self.font_size,
            );
            match entry.sample {
                Swatch::Blank => {}
                Swatch::Estimate(style) => Marker::Estimate(style).draw(
                    canvas,
                    (x + SAMPLE_WIDTH / 2.0, y),
                    color(style),
                )?,
                Swatch::Line(pen) => pen.draw(canvas, &[(x, y), (x + SAMPLE_WIDTH, y)])?,
                Swatch::Marker(marker) => {
                    marker.draw(canvas, (x + SAMPLE_WIDTH / 2.0, y), MUTED)?
                }
            }
            for (index, line) in lines.iter().enumerate() {
                let at = (
                    x + SAMPLE_WIDTH + PADDING,
                    y + 1.2 * self.font_size * index as f64,
                );
                canvas.text(line, at, &text_style(self.font_size), HPos::Left)?;
            }
        }
        Ok(())
    }
}
