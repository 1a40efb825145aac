//! The tables that other tools read: curves as the FDDB evaluator writes them, and the images'
//! sizes.

use std::io::{self, Write};

use crate::detections::measure::curve::Level;
use crate::detections::measure::dataset::Dataset;
use crate::detections::measure::run::Run;

/// Writes the discrete or the continuous ROC. As in the FDDB evaluator, an image with no detection
/// adds a point at the largest possible threshold.
pub fn write_roc(run: &Run, is_discrete: bool, out: &mut dyn Write) -> io::Result<()> {
    let nothing = Level {
        threshold: f64::MAX,
        ..Level::default()
    };
    let (mut last_found, mut rate) = (f64::NAN, String::new());
    let curve = run.curve();
    for level in curve
        .levels
        .iter()
        .rev()
        .chain(run.has_image_without_detections().then_some(&nothing))
    {
        let found = if is_discrete {
            level.true_positives as f64
        } else {
            level.overlap
        };
        if found != last_found {
            (last_found, rate) = (found, general(found / curve.faces as f64));
        }
        write!(out, "{rate} {}", level.false_positives)?;
        if is_discrete {
            write!(out, " {}", general(level.threshold))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_sizes(dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
    writer.write_record(["name", "width", "height"])?;
    for (_, image) in dataset.wanted() {
        if let Some([width, height]) = image.size {
            writer.write_record([&image.name, &width.to_string(), &height.to_string()])?;
        }
    }
    writer.flush()
}

/// Formats a number as C's `%g` does.
fn general(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let trimmed = |text: &str| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        }
        .to_owned()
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
        let numbers = [
            0.0,
            1.0,
            0.985_883_2,
            -0.05,
            0.000_012_5,
            100_000.0,
            999_999.5,
            f64::MAX,
        ];
        assert_eq!(
            numbers.map(super::general),
            [
                "0",
                "1",
                "0.985883",
                "-0.05",
                "1.25e-05",
                "100000",
                "1e+06",
                "1.79769e+308"
            ]
        );
    }
}
