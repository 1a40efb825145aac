//! Other people's ROC files.

use std::path::Path;

use crate::error::{Result, ensure};
use crate::input::tables::header::HeaderRule;
use crate::input::{Files, Table};
use crate::report::figure::Point;
use crate::support::text::quoted;

/// Someone else's curve.
pub struct Published {
    pub name: String,
    pub is_continuous: bool,
    pub points: Vec<Point>,
}

impl Published {
    /// Reads a curve. The file's name gives its owner and its kind; failing that, a discrete curve
    /// is recognised by its three columns.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut table = Table::open(files, &path.into())?;
        let profile = table.profile(HeaderRule::knowing(&|_| false));
        let (decimal, width) = (profile.decimal, profile.width());
        table.follow(&profile);
        let mut points = Vec::new();
        table
            .kept_in_memory("--published", 128, 0)
            .for_each(|row| {
                ensure!(
                    (2..=3).contains(&row.filled_width()),
                    MalformedRow,
                    "{} is not `rate false-positives [threshold]`",
                    quoted(row.raw())
                );
                let (rate, false_positives) = (
                    decimal.finite(row.field(0), "a rate")?,
                    decimal.finite(row.field(1), "a count")?,
                );
                ensure!(
                    (0.0..=1.0).contains(&rate) && false_positives >= 0.0,
                    InvalidValue,
                    "{} is not a rate from 0 to 1 and a count of false positives",
                    quoted(row.raw())
                );
                points.push(Point::new(false_positives, rate));
                Ok(())
            })?;
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let [discrete, continuous] =
            ["discroc", "controc"].map(|kind| stem.to_ascii_lowercase().find(kind));
        let named = stem[..discrete.or(continuous).unwrap_or(stem.len())]
            .trim_end_matches(['-', '_', '.', ' ']);
        let folder = path
            .parent()
            .and_then(Path::file_name)
            .map_or(stem.clone(), |folder| folder.to_string_lossy());
        let name = if named.is_empty() {
            folder.into_owned()
        } else {
            named.to_owned()
        };
        let is_continuous = continuous.is_some() || (discrete.is_none() && width == 2);
        files.record(profile.reading(
            if is_continuous {
                "a continuous ROC"
            } else {
                "a discrete ROC"
            },
            &[],
        ));
        Ok(Self {
            name,
            is_continuous,
            points,
        })
    }
}
