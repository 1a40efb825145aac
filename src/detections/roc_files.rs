//! The FDDB evaluator's curve files: writing ours, and reading other people's.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::curve::{Curve, Level};
use crate::input::header::HeaderRule;
use crate::input::{Files, Table, quoted};
use crate::output;
use crate::report::figure::Point;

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

/// Someone else's curve.
pub struct Published {
    pub name: String,
    pub is_continuous: bool,
    pub points: Vec<Point>,
}

impl Published {
    /// The file's name says whose curve it is and of which kind; failing that, a discrete curve has three columns.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut table = Table::open(files, path)?;
        let profile = table.profile(HeaderRule::knowing(&|_| false));
        let (decimal, width) = (profile.decimal, profile.width());
        table.follow(&profile);
        let mut points = Vec::new();
        table.kept_in_memory("--published", 128, 0).for_each(|row| {
            ensure!(
                (2..=3).contains(&row.filled_width()),
                "{} is not `rate false-positives [threshold]`",
                quoted(row.raw())
            );
            let (rate, false_positives) =
                (decimal.finite(row.field(0), "a rate")?, decimal.finite(row.field(1), "a count")?);
            ensure!(
                (0.0..=1.0).contains(&rate) && false_positives >= 0.0,
                "{} is not a rate from 0 to 1 and a count of false positives",
                quoted(row.raw())
            );
            points.push(Point::new(false_positives, rate));
            Ok(())
        })?;
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let [discrete, continuous] = ["discroc", "controc"].map(|kind| stem.to_ascii_lowercase().find(kind));
        let named =
            stem[..discrete.or(continuous).unwrap_or(stem.len())].trim_end_matches(['-', '_', '.', ' ']);
        let folder =
            path.parent().and_then(Path::file_name).map_or(stem.clone(), |folder| folder.to_string_lossy());
        let name = if named.is_empty() { folder.into_owned() } else { named.to_owned() };
        let is_continuous = continuous.is_some() || (discrete.is_none() && width == 2);
        files.record(profile.reading(if is_continuous { "a continuous ROC" } else { "a discrete ROC" }, &[]));
        Ok(Self { name, is_continuous, points })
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
