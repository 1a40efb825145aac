//! The frame of a chart: its title, its axes and its grid.

use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::appearance::{Appearance, TEXT_SIZE};
use super::canvas::{Canvas, TEXT, stroke, text_style, units};
use super::geometry::{Rect, bent};
use super::ruler::{Ruler, limits_of, shortened};
use super::scene::{Owner, Xy};
use super::style::{GRID, GUIDE, TITLE_SIZE};
use super::ticks::Notation;
use crate::report::figure::{Axis, Chart};

pub const MARGIN: f64 = 2.0;
/// The height of a title or an axis label.
pub const LINE: f64 = 13.0;
const TICK_LENGTH: f64 = 2.6;

/// The part of a page that a chart gets.
#[derive(Clone, Copy)]
pub struct Page {
    /// The size of the page. Without one, the page grows to hold the legend.
    pub size: Option<Xy>,
    /// Whether other panels are on the page too.
    pub is_shared: bool,
    /// Whether this chart draws the legend, rather than another panel or the page.
    pub has_legend: bool,
    /// The least room for the labels of the y axis, which a web page rewrites as it zooms.
    pub label_room: f64,
}

impl Page {
    pub fn new(size: Option<Xy>, is_shared: bool) -> Self {
        Self {
            size,
            is_shared,
            has_legend: true,
            label_room: 0.0,
        }
    }
}

pub struct Frame {
    pub x: Ruler,
    pub y: Ruler,
    pub bounds: Rect,
    title: String,
    labels: [String; 2],
    /// The size of the frame together with its texts.
    size: Xy,
    /// Whether the names on the x axis are too long to be written along it.
    has_turned_names: bool,
}

impl Frame {
    /// Lays out the frame. On a page with no fixed size, rotated names add to `height`.
    pub fn new(
        chart: &Chart,
        appearance: &Appearance,
        title: String,
        (width, mut height): Xy,
        page: Page,
    ) -> Result<Self> {
        let (options, font) = (&appearance.options, &appearance.font);
        let room_for = |text: &Option<String>| {
            if text.as_deref() == Some("") {
                0.0
            } else {
                LINE
            }
        };
        let limits = [
            limits_of(&chart.x, options.xlim, "--xlim")?,
            limits_of(&chart.y, options.ylim, "--ylim")?,
        ];
        let top = MARGIN
            + if title.is_empty() {
                TEXT_SIZE / 2.0
            } else {
                LINE + 3.0
            };
        let mut bottom = height - MARGIN - room_for(&options.xlabel) - LINE;
        let y_ruler = |bottom: f64| Ruler::new(&chart.y, limits[1], bottom - top, false, font);
        let left = MARGIN
            + room_for(&options.ylabel)
            + y_ruler(bottom).widest_label(font).max(page.label_room)
            + 2.0 * TICK_LENGTH;

        let names = &chart.x.categories;
        let widest = names
            .iter()
            .map(|name| font.width(&shortened(name, font), TEXT_SIZE))
            .fold(0.0, f64::max);
        let has_turned_names = (widest + 5.0) * names.len() as f64 > width - left - 10.0;
        if has_turned_names && page.size.is_none() {
            height += (widest - TEXT_SIZE).max(0.0);
        } else if has_turned_names {
            bottom -= (widest - TEXT_SIZE).max(0.0);
        }
        let x = Ruler::new(
            &chart.x,
            limits[0],
            width - left - 10.0,
            !has_turned_names,
            font,
        );
        let last = x.ticks.iter().filter(|(value, _)| x.share(*value) > 0.95);
        let overhang = last
            .map(|(_, label)| font.width(label, TEXT_SIZE) / 2.0)
            .fold(4.0, f64::max);
        let right = width - MARGIN - overhang;
        ensure!(
            right - left >= 15.0 && bottom - top >= 15.0,
            "the page is too small for its text; raise --size, or lower --font-size"
        );
        let y = y_ruler(bottom);
        Ok(Self {
            labels: [
                label(&chart.x, &x, &options.xlabel),
                label(&chart.y, &y, &options.ylabel),
            ],
            x,
            y,
            bounds: Rect {
                left,
                top,
                right,
                bottom,
            },
            title,
            size: (width, height),
            has_turned_names,
        })
    }

    pub fn height(&self) -> f64 {
        self.size.1
    }

    pub fn place(&self, (x, y): Xy) -> Xy {
        let bounds = self.bounds;
        (
            bounds.left + self.x.share(x) * bounds.width(),
            bounds.bottom - self.y.share(y) * bounds.height(),
        )
    }

    pub fn line(&self, points: impl Iterator<Item = Xy>) -> Vec<Xy> {
        let values: Vec<_> = points.filter(|(x, y)| !x.is_nan() && !y.is_nan()).collect();
        bent(&values, &|value| self.place(value))
    }

    pub fn draw(&self, canvas: &Canvas, chart: &Chart) -> Result<()> {
        let (bounds, (width, height)) = (self.bounds, self.size);
        // A long text first moves off centre, then shrinks, and only then is truncated.
        let write = |text: &str, size: f64, middle: f64, room: f64| {
            let size = size * (room / canvas.font.width(text, size)).clamp(0.75, 1.0);
            let text = canvas.font.fit(text, size, room + 0.1);
            let half = (canvas.font.width(&text, size) / 2.0).min(room / 2.0);
            (
                text,
                text_style(size),
                middle.clamp(MARGIN + half, MARGIN + room - half + 1e-9),
            )
        };
        let (across, down) = (
            bounds.left + bounds.width() / 2.0,
            bounds.top + bounds.height() / 2.0,
        );
        let (title, style, x) = write(&self.title, TITLE_SIZE, across, width - 2.0 * MARGIN);
        canvas.text(&title, (x, MARGIN + LINE / 2.0 - 1.0), &style, HPos::Center)?;
        let (label, style, x) = write(&self.labels[0], TEXT_SIZE, across, width - 2.0 * MARGIN);
        canvas.text(
            &label,
            (x, height - MARGIN - LINE / 2.0 + 1.0),
            &style,
            HPos::Center,
        )?;
        let (label, style, y) = write(&self.labels[1], TEXT_SIZE, down, height - 2.0 * MARGIN);
        canvas.text(
            &label,
            (MARGIN + TEXT_SIZE / 2.0 - 1.0, y),
            &style.transform(FontTransform::Rotate270),
            HPos::Center,
        )?;

        canvas.draw_for(Owner::Ticks);
        let page = canvas.area.clone().shrink(
            (0, units(bounds.top)),
            (units(bounds.right), units(height - bounds.top)),
        );
        let x = if self.has_turned_names {
            self.x.unlabelled()
        } else {
            self.x.clone()
        };
        ChartBuilder::on(&page)
            .x_label_area_size(units(height - bounds.bottom))
            .y_label_area_size(units(bounds.left))
            .build_cartesian_2d(x, self.y.clone())?
            .configure_mesh()
            .bold_line_style(stroke(GRID, 0.5))
            .axis_style(stroke(TEXT, 0.6))
            .set_all_tick_mark_size(units(TICK_LENGTH))
            .label_style(text_style(TEXT_SIZE))
            .draw()?;
        if self.has_turned_names {
            let turned = text_style(TEXT_SIZE).transform(FontTransform::Rotate270);
            for (value, name) in &self.x.ticks {
                canvas.text(
                    name,
                    (self.place((*value, 0.0)).0, bounds.bottom + 5.0),
                    &turned,
                    HPos::Right,
                )?;
            }
        }
        canvas.draw_for(Owner::Frame);
        canvas.outline(&bounds.corners(), stroke(TEXT, 0.6))?;
        canvas.draw_for(Owner::Guide);
        for guide in &chart.guides {
            for piece in bounds.pieces(&self.line(guide.iter().map(|point| (point.x, point.y)))) {
                canvas.line(&piece, stroke(GUIDE, 0.6), &[2.0, 2.0])?;
            }
        }
        Ok(())
    }
}

/// The axis label. The unit is added to the user's own label too, unless it is there already.
fn label(axis: &Axis, ruler: &Ruler, given: &Option<String>) -> String {
    let label = given.as_ref().unwrap_or(&axis.label);
    if ruler.notation == Notation::Percent && !label.is_empty() && !label.contains('%') {
        format!("{label} (%)")
    } else {
        label.clone()
    }
}
