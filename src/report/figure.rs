//! Figures as plain data.

use serde::Serialize;

use super::metric::Unit;
use super::picture::Picture;
use super::result_row::Set;

#[derive(Serialize)]
pub struct Figure {
    /// The name of the option that writes it, such as `roc`.
    pub name: &'static str,
    pub title: &'static str,
    /// The panels. A PDF has a page for each; other formats put them side by side.
    pub panels: Vec<Panel>,
}

impl Figure {
    pub fn of_charts(
        name: &'static str,
        title: &'static str,
        charts: impl IntoIterator<Item = Chart>,
    ) -> Self {
        Self {
            name,
            title,
            panels: charts
                .into_iter()
                .map(|chart| Panel::Chart(Box::new(chart)))
                .collect(),
        }
    }

    pub fn of_pictures(name: &'static str, title: &'static str, pictures: Vec<Picture>) -> Self {
        Self {
            name,
            title,
            panels: pictures
                .into_iter()
                .map(|picture| Panel::Picture(Box::new(picture)))
                .collect(),
        }
    }

    pub fn charts_mut(&mut self) -> impl Iterator<Item = &mut Chart> {
        self.panels.iter_mut().filter_map(|panel| match panel {
            Panel::Chart(chart) => Some(&mut **chart),
            Panel::Picture(_) => None,
        })
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.panels.iter().filter_map(Panel::chart)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Panel {
    Chart(Box<Chart>),
    Picture(#[serde(skip)] Box<Picture>),
}

impl Panel {
    pub fn chart(&self) -> Option<&Chart> {
        match self {
            Self::Chart(chart) => Some(chart),
            Self::Picture(_) => None,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Chart {
    pub title: String,
    /// The system or data set that the chart shows, if other panels show others.
    pub owner: Option<String>,
    pub set: Option<Set>,
    /// Whether the title names the set.
    pub names_set: bool,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Faint lines for reference, such as FMR = FNMR.
    pub guides: Vec<[Point; 2]>,
    /// The cells of a heat map: the positions of the two categories, and the rate.
    pub heat: Vec<[f64; 3]>,
}

impl Chart {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self {
            title: title.into(),
            owner: None,
            set: None,
            names_set: false,
            x,
            y,
            series,
            guides: Vec::new(),
            heat: Vec::new(),
        }
    }

    pub fn full_title(&self) -> String {
        self.with_set([&self.title].into_iter().chain(&self.owner))
    }

    /// The text that distinguishes this chart from the other panels of its figure.
    pub fn distinction(&self) -> String {
        // Panels with groups on the x axis each show another metric, so they need the title.
        if !self.x.categories.is_empty() {
            return self.full_title();
        }
        match (&self.owner, self.set.filter(|_| self.names_set)) {
            (None, None) => self.title.clone(),
            (None, Some(set)) => set.title().to_owned(),
            (owner, _) => self.with_set(owner.iter()),
        }
    }

    fn with_set<'a>(&self, parts: impl Iterator<Item = &'a String>) -> String {
        let set = self
            .set
            .filter(|_| self.names_set)
            .map(|set| set.title().to_lowercase());
        parts
            .filter(|part| !part.is_empty())
            .cloned()
            .chain(set)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

#[derive(Clone, Serialize)]
pub struct Axis {
    /// The quantity's name in a file of curves.
    pub name: &'static str,
    pub label: String,
    pub unit: Unit,
    pub scale: Scale,
    /// The range that must be visible. Drawing widens it to round numbers.
    pub range: [f64; 2],
    /// Names to write at 1, 2, 3 and so on, in place of numbers.
    pub categories: Vec<String>,
}

impl Axis {
    pub fn new(
        name: &'static str,
        label: impl Into<String>,
        unit: Unit,
        scale: Scale,
        range: [f64; 2],
    ) -> Self {
        Self {
            name,
            label: label.into(),
            unit,
            scale,
            range,
            categories: Vec::new(),
        }
    }
}

/// The least and the greatest finite value, or 0 and 1 if there is none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values
        .into_iter()
        .filter(|value| value.is_finite())
        .map(|value| [value; 2]);
    finite
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
        .unwrap_or([0.0, 1.0])
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Scale {
    Linear,
    Log,
    /// Normal deviates, on which two normal distributions give a straight DET curve.
    Probit,
}

#[derive(Clone, Default, Serialize)]
pub struct Series {
    /// The name of the series in a file of curves.
    pub name: String,
    /// The system that the series belongs to, or else the series' own name.
    pub system: String,
    pub group: Option<String>,
    /// The name in the legend, if it differs from `name`.
    pub shown_name: Option<String>,
    /// Text that follows the name in the legend.
    pub remark: Option<String>,
    /// Picks the colour and the dashes, so that a system looks the same in every figure.
    pub style: usize,
    /// Whether this is a system's second curve, drawn in the same colour but thinner.
    pub is_secondary: bool,
    /// Whether this is a reference line rather than a system.
    pub is_reference: bool,
    /// Whether this is a further run of a system, which shares the first run's legend entry.
    pub is_repeat: bool,
    /// The points that also appear in a table, each with the table's text.
    #[serde(skip)]
    pub table_points: Vec<(Point, String)>,
    pub shape: Shape,
    pub points: Vec<Point>,
    pub marks: Vec<Mark>,
    /// The lower and the upper edge of a confidence band.
    pub band: Vec<[Point; 2]>,
}

impl Series {
    pub fn new(name: &str, style: usize, points: Vec<Point>) -> Self {
        Self {
            name: name.to_owned(),
            system: name.to_owned(),
            style,
            points,
            ..Self::default()
        }
    }

    pub fn reference(name: &str, points: Vec<Point>) -> Self {
        Self {
            is_reference: true,
            ..Self::new(name, 0, points)
        }
    }

    /// The text of the legend entry.
    pub fn label(&self) -> String {
        self.with_remark(self.shown_name.as_ref().unwrap_or(&self.name))
    }

    pub fn with_remark(&self, name: &str) -> String {
        self.remark
            .as_ref()
            .map_or(name.to_owned(), |remark| format!("{name} ({remark})"))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub enum Shape {
    #[default]
    Line,
    /// A line with a dot on each point, for values that exist only there.
    Dotted,
    /// Each value holds until the next point.
    Steps,
    /// Steps, shaded down to zero.
    Bars,
    /// A dot for each value, with an error bar taken from the band. The dots of ordered categories
    /// are joined.
    Estimates { are_joined: bool },
}

/// A point of a curve.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Point {
    /// The value on the x axis.
    pub x: f64,
    /// The value on the y axis.
    pub y: f64,
    /// The threshold, or NaN if the point does not come from one.
    pub threshold: f64,
}

impl Point {
    pub(crate) fn new(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            threshold: f64::NAN,
        }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Mark {
    pub kind: MarkKind,
    pub at: Point,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum MarkKind {
    Threshold,
    Eer,
}
