//! The curves of a report, for a program that draws them itself.

use crate::report::figure::Point;
use crate::report::{Report, Set};
/// One curve of a figure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve<'a> {
    /// The name of the figure, such as `det`.
    pub figure: &'static str,
    /// The system that the curve belongs to, or the name of a reference line.
    pub system: &'a str,
    /// The set, or `None` if the evaluation has no sets.
    pub set: Option<Set>,
    /// The group, or `None` for a whole set.
    pub group: Option<&'a str>,
    /// The quantities on the x axis and the y axis, such as `fmr` and `fnmr`.
    pub axes: [&'static str; 2],
    /// The points, with rates as fractions.
    pub points: &'a [Point],
}

impl Report {
    /// The curves of the figures that the options asked for.
    pub fn curves(&self) -> impl Iterator<Item = Curve<'_>> {
        let charts = self
            .figures
            .iter()
            .flat_map(|figure| figure.charts().map(|chart| (figure.name, chart)));
        charts.flat_map(|(figure, chart)| {
            chart.series.iter().map(move |series| Curve {
                figure,
                system: &series.system,
                set: chart.set,
                group: series.group.as_deref(),
                axes: [chart.x.name, chart.y.name],
                points: &series.points,
            })
        })
    }
}
