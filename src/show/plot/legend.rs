//! The legend: inside the frame where it covers no curve, and below the chart otherwise.

use anyhow::Result;
use plotters::style::text_anchor::HPos;
use plotters::style::{Color, WHITE};

use super::canvas::{Canvas, stroke, text_style};
use super::font;
use super::geometry::Rect;
use super::scene::{Owner, Xy};
use super::style::{GRID, MUTED, Marker, Pen};

const PADDING: f64 = 4.0;
const INSET: f64 = 5.0;
const SAMPLE_WIDTH: f64 = 24.0;
const COLUMN_GAP: f64 = 10.0;
/// Past this many entries no reader can match a curve to its name.
const MOST_ENTRIES: usize = 84;

/// matplotlib's positions and their codes.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum LegendPosition {
    #[cfg_attr(feature = "cli", value(alias = "0"))]
    Best,
    #[cfg_attr(feature = "cli", value(aliases = ["1", "upper right"]))]
    UpperRight,
    #[cfg_attr(feature = "cli", value(aliases = ["2", "upper left"]))]
    UpperLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["3", "lower left"]))]
    LowerLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["4", "lower right"]))]
    LowerRight,
    #[cfg_attr(feature = "cli", value(aliases = ["6", "center left"]))]
    CenterLeft,
    #[cfg_attr(feature = "cli", value(aliases = ["5", "7", "right", "center right"]))]
    CenterRight,
    #[cfg_attr(feature = "cli", value(aliases = ["8", "lower center"]))]
    LowerCenter,
    #[cfg_attr(feature = "cli", value(aliases = ["9", "upper center"]))]
    UpperCenter,
    #[cfg_attr(feature = "cli", value(aliases = ["10"]))]
    Center,
    Below,
}

impl LegendPosition {
    /// How far across and down the frame the legend sits.
    fn shares(self) -> Vec<Xy> {
        match self {
            Self::Best => vec![
                (1.0, 1.0),
                (1.0, 0.0),
                (0.0, 1.0),
                (0.0, 0.0),
                (1.0, 0.5),
                (0.5, 1.0),
            ],
            Self::UpperRight => vec![(1.0, 0.0)],
            Self::UpperLeft => vec![(0.0, 0.0)],
            Self::LowerLeft => vec![(0.0, 1.0)],
            Self::LowerRight => vec![(1.0, 1.0)],
            Self::CenterLeft => vec![(0.0, 0.5)],
            Self::CenterRight => vec![(1.0, 0.5)],
            Self::LowerCenter => vec![(0.5, 1.0)],
            Self::UpperCenter => vec![(0.5, 0.0)],
            Self::Center => vec![(0.5, 0.5)],
            Self::Below => vec![],
        }
    }
}

#[derive(Clone, Copy)]
pub struct LegendOptions {
    pub font_size: f64,
    pub position: LegendPosition,
}

pub struct Entry {
    pub text: String,
    pub sample: Sample,
    pub owner: Owner,
}

#[derive(Clone, Copy)]
pub enum Sample {
    Blank,
    Line(Pen),
    Marker(Marker),
}

pub struct Legend {
    /// Each with its lines of text and its top left corner within the legend.
    entries: Vec<(Entry, Vec<String>, Xy)>,
    font_size: f64,
    is_boxed: bool,
    pub bounds: Rect,
}

impl Legend {
    /// Finds a place in `frame` that no line of `drawn` crosses, or else one at the top of `below`.
    pub fn place(
        entries: Vec<Entry>,
        options: &LegendOptions,
        frame: Rect,
        below: Rect,
        drawn: &[&[Xy]],
    ) -> Self {
        let room = frame.grown(-INSET);
        let legend = Self::arrange(entries, options.font_size, room.width(), 1);
        let (width, height) = (legend.bounds.width(), legend.bounds.height());
        let at = |(across, down): Xy| {
            Rect::at(
                (
                    room.left + across * (room.width() - width),
                    room.top + down * (room.height() - height),
                ),
                (width, height),
            )
        };
        let is_free = |place: &Rect| {
            let crosses = |line: &&[Xy]| {
                line.windows(2)
                    .any(|ends| place.grown(3.0).cut(ends[0], ends[1]).is_some())
            };
            options.position != LegendPosition::Best || !drawn.iter().any(crosses)
        };
        match options.position.shares().into_iter().map(at).find(is_free) {
            Some(bounds) if height <= room.height() => Self {
                bounds,
                is_boxed: true,
                ..legend
            },
            _ => Self::below(
                legend
                    .entries
                    .into_iter()
                    .map(|(entry, ..)| entry)
                    .collect(),
                options.font_size,
                below,
            ),
        }
    }

    /// In as many columns as fit, centred at the top of `room`.
    pub fn below(entries: Vec<Entry>, font_size: f64, room: Rect) -> Self {
        let legend = Self::arrange(entries, font_size, room.width(), usize::MAX);
        let size = (legend.bounds.width(), legend.bounds.height());
        Self {
            bounds: Rect::at((room.left + (room.width() - size.0) / 2.0, room.top), size),
            ..legend
        }
    }

    fn arrange(mut entries: Vec<Entry>, font_size: f64, room: f64, most_columns: usize) -> Self {
        if entries.len() > MOST_ENTRIES {
            let text = format!("and {} more", entries.len() - MOST_ENTRIES);
            entries.truncate(MOST_ENTRIES);
            entries.push(Entry {
                text,
                sample: Sample::Blank,
                owner: Owner::Frame,
            });
        }
        let (room, indent) = (room - 2.0 * PADDING, SAMPLE_WIDTH + PADDING);
        let wrapped: Vec<_> = entries
            .iter()
            .map(|entry| font::wrap(&entry.text, font_size, room - indent, 3))
            .collect();
        let width = indent
            + wrapped
                .iter()
                .flatten()
                .map(|line| font::width(line, font_size))
                .fold(0.0, f64::max);
        let columns =
            (((room + COLUMN_GAP) / (width + COLUMN_GAP)) as usize).clamp(1, most_columns);
        let per_column = entries.len().div_ceil(columns).max(1);
        let (mut placed, mut size, mut top) = (Vec::new(), (0.0, 0.0), 0.0);
        for (index, (entry, lines)) in entries.into_iter().zip(wrapped).enumerate() {
            let left = PADDING + (index / per_column) as f64 * (width + COLUMN_GAP);
            let corner = (
                left,
                if index % per_column == 0 {
                    PADDING
                } else {
                    top
                },
            );
            top = corner.1 + font_size * (0.2 + 1.2 * lines.len() as f64);
            size = (
                left + width + PADDING,
                f64::max(size.1, top + PADDING - 0.2 * font_size),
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
        canvas.draw_for(Owner::Frame);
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
                Sample::Blank => {}
                Sample::Line(pen) => pen.draw(canvas, &[(x, y), (x + SAMPLE_WIDTH, y)])?,
                Sample::Marker(marker) => {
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

impl Default for LegendOptions {
    fn default() -> Self {
        Self {
            font_size: 8.5,
            position: LegendPosition::Best,
        }
    }
}
