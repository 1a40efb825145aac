//! Drawing the cells of a heat map.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::appearance::TEXT_SIZE;
use super::canvas::{Canvas, text_style};
use super::frame::Frame;
use super::geometry::Rect;
use crate::report::figure::extent;
use crate::report::{Digits, Unit};
const LIGHTEST: [f64; 3] = [247.0, 251.0, 254.0];
const DARKEST: [f64; 3] = [8.0, 69.0, 148.0];

/// Error rates differ by factors, so the shade follows the logarithm. Each cell shows its rate in
/// per cent, if that fits.
pub fn draw(canvas: &Canvas, frame: &Frame, cells: &[[f64; 3]]) -> Result<()> {
    let [lowest, highest] = extent(cells.iter().map(|&[.., rate]| rate.ln()));
    // The shades span a factor of at least five, so that nearly equal rates look alike.
    let span = (highest - lowest).max(5_f64.ln());
    for &[x, y, rate] in cells {
        let ((left, bottom), (right, top)) = (
            frame.place((x - 0.5, y - 0.5)),
            frame.place((x + 0.5, y + 0.5)),
        );
        let darkness = (0.1 + 0.9 * (rate.ln() - lowest) / span).clamp(0.0, 1.0);
        let [red, green, blue] = [0, 1, 2]
            .map(|part| (LIGHTEST[part] + darkness * (DARKEST[part] - LIGHTEST[part])) as u8);
        canvas.fill(
            &Rect {
                left,
                top,
                right,
                bottom,
            }
            .corners(),
            RGBColor(red, green, blue),
        )?;
        let text = Unit::Rate
            .show_with(rate, Digits::brief(None))
            .replace('%', "");
        let size = (TEXT_SIZE * (right - left - 2.0) / canvas.font.width(&text, TEXT_SIZE))
            .min(bottom - top)
            .min(TEXT_SIZE);
        // These are not the page's black and white, which a dark theme swaps.
        let ink = if darkness > 0.55 {
            RGBColor(254, 254, 254)
        } else {
            RGBColor(17, 17, 17)
        };
        if size >= TEXT_SIZE / 2.0 {
            canvas.text(
                &text,
                frame.place((x, y)),
                &text_style(size).color(&ink),
                HPos::Center,
            )?;
        }
    }
    Ok(())
}
