//! The ROC and the precision/recall figures of detectors.

use indexmap::IndexMap;

use crate::detections::measure::curve::{Curve, Level};
use crate::detections::measure::overlap::Protocol;
use crate::detections::measure::run::Plan;
use crate::detections::read::published::Published;
use crate::report::figure::{Axis, Chart, Point, Scale, Series, extent};
use crate::report::result_row::result_name;
use crate::report::{Figure, Unit};

pub struct Detector {
    pub name: String,
    pub setting: Option<&'static str>,
    pub curve: Curve,
    /// The curve at the thresholds that AP is computed over.
    pub curve_of_ap: Curve,
    pub ap: f64,
}

/// The detectors of each setting, with the title of its chart.
fn panels<'a>(detectors: &'a [Detector], title: &str) -> Vec<(String, Vec<&'a Detector>)> {
    let mut panels = IndexMap::<_, Vec<_>>::new();
    for detector in detectors {
        panels.entry(detector.setting).or_default().push(detector);
    }
    if panels.is_empty() {
        panels.insert(None, Vec::new());
    }
    let titled = |setting: Option<&str>| {
        setting.map_or(title.to_owned(), |setting| format!("{title}: {setting}"))
    };
    panels
        .into_iter()
        .map(|(setting, detectors)| (titled(setting), detectors))
        .collect()
}

fn series(
    detectors: &[&Detector],
    curve: fn(&Detector) -> &Curve,
    place: impl Fn(&Level, f64) -> (f64, f64),
) -> Vec<Series> {
    let of = |(style, detector): (usize, &&Detector)| {
        let point = |level: &Level| {
            let (x, y) = place(level, detector.curve.faces as f64);
            Point {
                x,
                y,
                threshold: level.threshold,
            }
        };
        // The points of all the panels are written to one file, where the name must tell them
        // apart.
        let name = result_name(&detector.name, None, detector.setting);
        Series {
            name,
            shown_name: Some(detector.name.clone()),
            ..Series::new(
                &detector.name,
                style,
                curve(detector).corners().map(point).collect(),
            )
        }
    };
    detectors.iter().enumerate().map(of).collect()
}

pub fn roc(detectors: &[Detector], published: &[Published], plan: &Plan) -> Figure {
    let mut names: Vec<_> = published.iter().map(|curve| &curve.name).collect();
    names.sort_unstable();
    names.dedup();
    let chart = |(title, detectors): (String, Vec<&Detector>), is_continuous: bool| {
        let found = |level: &Level| {
            if is_continuous {
                level.overlap
            } else {
                level.true_positives as f64
            }
        };
        let mut series = series(
            &detectors,
            |detector| &detector.curve,
            |level, faces| (level.false_positives as f64, found(level) / faces),
        );
        for other in published
            .iter()
            .filter(|other| other.is_continuous == is_continuous)
        {
            let style = detectors.len() + names.partition_point(|&name| *name < other.name);
            series.push(Series {
                system: format!("{} (published)", other.name),
                remark: Some("published".to_owned()),
                ..Series::new(&other.name, style, other.points.clone())
            });
        }
        let most = series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point.x)
            .fold(1.0, f64::max);
        let shown = plan
            .false_positive_targets()
            .into_iter()
            .fold(1.0, f64::max);
        let x = Axis::new(
            "false_positives",
            "False positives",
            Unit::Count,
            Scale::Linear,
            [0.0, most.min(shown)],
        );
        let y = Axis::new(
            if is_continuous { "cont_tpr" } else { "tpr" },
            "True positive rate",
            Unit::Rate,
            Scale::Linear,
            rates_that_differ(&series, detectors.len(), x.range[1]),
        );
        Chart::new(&title, x, y, series)
    };
    let has_continuous =
        plan.protocol == Protocol::Fddb || published.iter().any(|other| other.is_continuous);
    let discrete = panels(detectors, "Discrete ROC")
        .into_iter()
        .map(|panel| chart(panel, false));
    let continuous = panels(detectors, "Continuous ROC")
        .into_iter()
        .filter(|_| has_continuous);
    Figure::of_charts(
        "roc",
        "ROC",
        discrete.chain(continuous.map(|panel| chart(panel, true))),
    )
}

/// The range of the y axis: from the lowest of the first `ours` curves at a twentieth of
/// `false_positives`, up to the highest curve. Part of every curve is visible.
fn rates_that_differ(series: &[Series], ours: usize, false_positives: f64) -> [f64; 2] {
    let rates_at = |series: &[Series], most: f64| {
        extent(series.iter().map(|series| {
            let reached = series.points.iter().filter(|point| point.x <= most);
            reached.map(|point| point.y).fold(0.0, f64::max)
        }))
    };
    let [lowest_end, high] = rates_at(series, false_positives);
    let low = rates_at(&series[..ours], false_positives / 20.0)[0].min(lowest_end);
    let margin = ((high - low) / 10.0).max(0.01);
    [(low - 2.0 * margin).max(0.0), (high + margin).min(1.0)]
}

pub fn precision_recall(detectors: &[Detector]) -> Figure {
    const TITLE: &str = "Precision and recall";
    let charts = panels(detectors, TITLE)
        .into_iter()
        .map(|(title, detectors)| precision_chart(&title, &detectors));
    Figure::of_charts("pr", TITLE, charts)
}

fn precision_chart(title: &str, detectors: &[&Detector]) -> Chart {
    let mut series = series(
        detectors,
        |detector| &detector.curve_of_ap,
        |level, faces| (level.true_positives as f64 / faces, level.precision()),
    );
    for (series, detector) in series.iter_mut().zip(detectors) {
        series.remark = Some(format!("AP {:.2}%", 100.0 * detector.ap));
        // The first precision holds from a recall of 0, as it does in the AP.
        series.points.splice(
            ..0,
            series.points.first().map(|&first| Point::new(0.0, first.y)),
        );
    }
    let [x, y] = [("recall", "Recall"), ("precision", "Precision")]
        .map(|(name, label)| Axis::new(name, label, Unit::Rate, Scale::Linear, [0.0, 1.0]));
    Chart::new(title, x, y, series)
}
