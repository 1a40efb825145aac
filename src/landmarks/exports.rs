//! Every face's errors, as CSV.

use std::io::{self, Write};

use super::measure::comparison::Comparison;
use super::metrics::PER_FACE;
use crate::support::text::{csv_number, csv_text};

/// Writes a row for each method and true face. A face with no fit has no error values.
pub fn write_per_face(comparisons: &[Comparison], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(
        ["system", "face"]
            .into_iter()
            .chain(PER_FACE.map(|metric| metric.name)),
    )?;
    for comparison in comparisons {
        let fitted = comparison
            .fits
            .iter()
            .map(|fit| (&*fit.truth.name, fit.errors.values()));
        for (name, errors) in fitted.chain(
            comparison
                .missing
                .iter()
                .map(|face| (&*face.name, [f64::NAN; 4])),
        ) {
            writer.write_record(
                [comparison.system, name]
                    .map(csv_text)
                    .into_iter()
                    .chain(errors.map(csv_number)),
            )?;
        }
    }
    writer.flush()
}
