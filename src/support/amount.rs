//! Numbers as users type them.

use crate::error::{Result, bail};
use crate::support::text::shift_point;

/// Parses a number, or a percentage that ends in `%`.
pub fn parse_amount(text: &str) -> Result<f64> {
    let text = text.trim();
    let number = match text.strip_suffix('%') {
        Some(percent) => percent
            .trim_end()
            .parse()
            .map(|number| shift_point(number, -2)),
        None => text.parse(),
    };
    match number {
        Ok(number) if !f64::is_nan(number) => Ok(number),
        _ => bail!(InvalidOption, "`{text}` is not a number"),
    }
}
