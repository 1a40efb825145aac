//! Our curves, as the FDDB evaluator writes them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::measure::curve::{Curve, Level};
use crate::output;

pub fn paths(prefix: &Path) -> [PathBuf; 2] {
    ["DiscROC.txt", "ContROC.txt"].map(|ending| {
        let mut name = prefix.as_os_str().to_owned();
        name.push(ending);
        name.into()
    })
}

/// The official tool gives an image with no detection the highest threshold that there is.
pub fn write(
    curve: &Curve,
    has_image_without_detections: bool,
    [discrete, continuous]: &[PathBuf; 2],
) -> Result<()> {
    let nothing = Level { threshold: f64::MAX, ..Level::default() };
    let write = |path: &Path, is_discrete: bool| {
        output::write(path, |out| {
            let mut rate = (f64::NAN, String::new());
            for level in curve.levels.iter().rev().chain(has_image_without_detections.then_some(&nothing)) {
                let found = if is_discrete { level.true_positives as f64 } else { level.overlap };
                if found != rate.0 {
                    rate = (found, general(found / curve.faces as f64));
                }
                write!(out, "{} {}", rate.1, level.false_positives)?;
                if is_discrete { writeln!(out, " {}", general(level.threshold)) } else { writeln!(out) }?;
            }
            Ok(())
        })
    };
    let (first, second) = rayon::join(|| write(discrete, true), || write(continuous, false));
    first.and(second)
}

/// As C's `%g`.
fn general(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_c_writes_them() {
        let numbers = [0.0, 1.0, 0.985_883_2, -0.05, 0.000_012_5, 100_000.0, 999_999.5, f64::MAX];
        assert_eq!(
            numbers.map(super::general),
            ["0", "1", "0.985883", "-0.05", "1.25e-05", "100000", "1e+06", "1.79769e+308"]
        );
    }
}
