//! The definition of a metric, and the names by which users select one.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::error::{Locate, Result, bail, ensure};
use crate::support::amount::parse_amount;
use crate::support::text::shift_point;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Unit {
    Count,
    /// A fraction, shown to people as a percentage.
    Rate,
    Number,
    /// On the scale of the user's scores, where every digit may matter.
    Score,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Better {
    Lower,
    Higher,
    /// A size of the experiment: results are comparable only while it stays the same.
    Same,
    Neither,
}

/// Which tables show a metric by default. JSON and CSV hold all metrics.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Prominence {
    Hidden,
    /// Shown in a full table when it is not zero.
    Exceptional,
    Usual,
    /// Shown in a leaderboard too.
    Headline,
}

/// The kind of value that follows the `@` in a metric name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Rate,
    /// A probability other than 0 and 1.
    Prior,
    Rank,
    Count,
    Score,
}

/// How a metric treats the comparisons or the faces for which a system gave no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failures {
    /// Failures count against the system, or cannot occur.
    Included,
    /// Failures are left out, so a system could look better by failing on hard cases.
    LeftOut,
    /// The metric is itself a count or a rate of failures.
    Measured,
}

/// The definition of a metric. Each is a static, so metrics are compared by address.
#[derive(Debug)]
pub struct Metric {
    pub name: &'static str,
    /// Another name that users may type.
    pub alias: Option<&'static str>,
    /// The label in tables and figures; `{}` stands for the parameter.
    pub label: &'static str,
    pub unit: Unit,
    pub better: Better,
    pub prominence: Prominence,
    pub parameter: Option<Parameter>,
    /// Whether moving the threshold improves this metric at the cost of another.
    pub trades: bool,
    /// Whether the value lies between 0 and 1.
    pub is_fraction: bool,
    pub failures: Failures,
    /// Whether a limit on the metric can pass only if there are enough trials to resolve it.
    pub needs_resolution: bool,
    /// How many decimals tables show, where more would be noise.
    pub decimals: Option<usize>,
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Metric {
    pub const fn new(name: &'static str, label: &'static str, unit: Unit, better: Better) -> Self {
        Self {
            name,
            alias: None,
            label,
            unit,
            better,
            prominence: Prominence::Usual,
            parameter: None,
            trades: false,
            is_fraction: matches!(unit, Unit::Rate),
            failures: Failures::Included,
            needs_resolution: false,
            decimals: None,
        }
    }

    pub const fn size(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Unit::Count, Better::Same)
    }

    pub const fn error_rate(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Unit::Rate, Better::Lower)
    }

    pub const fn success_rate(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Unit::Rate, Better::Higher)
    }

    pub const fn cost(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Unit::Number, Better::Lower)
    }

    /// A demographic differential: a measure of how much the groups' results differ.
    pub const fn differential(name: &'static str, label: &'static str) -> Self {
        Self {
            decimals: Some(2),
            ..Self::cost(name, label).without_failures()
        }
    }

    pub const fn merit(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Unit::Number, Better::Higher)
    }

    pub const fn also_called(self, alias: &'static str) -> Self {
        Self {
            alias: Some(alias),
            ..self
        }
    }

    pub const fn headline(self) -> Self {
        Self {
            prominence: Prominence::Headline,
            ..self
        }
    }

    pub const fn exceptional(self) -> Self {
        Self {
            prominence: Prominence::Exceptional,
            ..self
        }
    }

    pub const fn hidden(self) -> Self {
        Self {
            prominence: Prominence::Hidden,
            ..self
        }
    }

    pub const fn trading(self) -> Self {
        Self {
            trades: true,
            ..self
        }
    }

    pub const fn fraction(self) -> Self {
        Self {
            is_fraction: true,
            ..self
        }
    }

    pub const fn without_failures(self) -> Self {
        Self {
            failures: Failures::LeftOut,
            ..self
        }
    }

    pub const fn measuring_failures(self) -> Self {
        Self {
            failures: Failures::Measured,
            ..self
        }
    }

    pub const fn needing_resolution(self) -> Self {
        Self {
            needs_resolution: true,
            ..self
        }
    }

    pub const fn taking(self, parameter: Parameter) -> Self {
        Self {
            parameter: Some(parameter),
            ..self
        }
    }

    pub fn at(&'static self, parameter: f64) -> MetricKey {
        MetricKey {
            at: Some(parameter + 0.0),
            ..self.into()
        }
    }
}

/// The metrics that one command knows, in groups.
pub type Catalogue = &'static [&'static [&'static Metric]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MetricKey {
    pub metric: &'static Metric,
    pub at: Option<f64>,
    /// Whether this means the difference from the first system rather than the value itself.
    pub is_delta: bool,
}

/// Equality is total, because a parameter is never NaN or −0.
impl Eq for MetricKey {}

impl Hash for MetricKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.metric.name, self.at.map(f64::to_bits), self.is_delta).hash(state);
    }
}

impl From<&'static Metric> for MetricKey {
    fn from(metric: &'static Metric) -> Self {
        Self {
            metric,
            at: None,
            is_delta: false,
        }
    }
}

impl MetricKey {
    pub fn parse(text: &str, catalogue: &[&[&'static Metric]]) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let (is_delta, rest) = lower
            .strip_prefix("delta_")
            .map_or((false, &*lower), |rest| (true, rest));
        let (name, at) = rest
            .split_once('@')
            .map_or((rest, None), |(name, at)| (name, Some(at)));
        let mut metrics = catalogue.iter().copied().flatten();
        let Some(metric) = metrics.find(|metric| {
            (metric.name == name || metric.alias == Some(name))
                && metric.parameter.is_some() == at.is_some()
        }) else {
            bail!(
                InvalidOption,
                "`{text}` is not a metric of this command; {}",
                alternatives(name, catalogue)
            );
        };
        let at = metric
            .parameter
            .zip(at)
            .map(|(parameter, at)| parameter.parse(at))
            .transpose();
        Ok(Self {
            metric,
            at: at.at(|| format!("in `{text}`"))?,
            is_delta,
        })
    }

    pub fn delta(self) -> Self {
        Self {
            is_delta: true,
            ..self
        }
    }

    pub fn undelta(self) -> Self {
        Self {
            is_delta: false,
            ..self
        }
    }

    pub fn label(&self) -> String {
        let parameter = match (self.metric.parameter, self.at) {
            (Some(Parameter::Rate), Some(rate)) => format!("{}%", shift_point(rate, 2)),
            (_, at) => at.unwrap_or_default().to_string(),
        };
        format!(
            "{}{}",
            if self.is_delta { "Δ " } else { "" },
            self.metric.label.replace("{}", &parameter)
        )
    }
}

impl fmt::Display for MetricKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.is_delta { "delta_" } else { "" },
            self.metric.name
        )?;
        self.at.map_or(Ok(()), |at| write!(f, "@{at}"))
    }
}

fn alternatives(typed: &str, catalogue: &[&[&'static Metric]]) -> String {
    let metrics = || catalogue.iter().copied().flatten();
    let spelled = |metric: &Metric| {
        format!(
            "{}{}",
            metric.name,
            if metric.parameter.is_some() { "@X" } else { "" }
        )
    };
    let all = metrics()
        .map(|metric| spelled(metric))
        .collect::<Vec<_>>()
        .join(", ");
    let distance = |metric: &&&Metric| strsim::osa_distance(typed, metric.name);
    let least = metrics()
        .map(|metric| distance(&metric))
        .min()
        .filter(|&least| least <= 2);
    let nearest: Vec<_> = metrics()
        .filter(|metric| Some(distance(metric)) == least)
        .map(|metric| format!("`{}`", spelled(metric)))
        .collect();
    // These are scikit-learn's and retrieval's names for ours.
    let known = [
        ("roc_auc", "auc"),
        ("recall", "rank"),
        ("top", "rank"),
        ("fpr", "fmr"),
        ("fnr", "fnmr"),
    ];
    let ours = metrics().find(|metric| known.contains(&(typed, metric.name)));
    if let Some(metric) = ours {
        format!("did you mean `{}`?", spelled(metric))
    } else if nearest.is_empty() || typed.len() <= 2 {
        format!("the metrics are: {all}")
    } else {
        format!("did you mean {}?", nearest.join(" or "))
    }
}

impl Parameter {
    pub fn parse(self, text: &str) -> Result<f64> {
        let number = parse_amount(text)?;
        let is_whole = number.fract() == 0.0 && number < 1e15;
        match self {
            Self::Rate => {
                ensure!(
                    (0.0..=1.0).contains(&number),
                    InvalidOption,
                    "`{text}` is not a rate; write it like 0.01 or 1%"
                )
            }
            Self::Prior => ensure!(
                0.0 < number && number < 1.0,
                InvalidOption,
                "it must lie between 0 and 1"
            ),
            Self::Rank => {
                ensure!(
                    is_whole && number >= 1.0,
                    InvalidOption,
                    "`{text}` is not a rank; ranks are whole numbers from 1"
                )
            }
            Self::Count => {
                ensure!(
                    is_whole && number >= 0.0,
                    InvalidOption,
                    "`{text}` is not a whole number from 0"
                )
            }
            Self::Score => {}
        }
        Ok(number + 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static FNMR_AT: Metric = Metric::error_rate("fnmr", "FNMR at FMR {}").taking(Parameter::Rate);
    static CATALOGUE: Catalogue = &[&[&FNMR_AT]];

    #[test]
    fn every_spelling_of_a_number_is_one_key() {
        for text in ["fnmr@0.0007", "FNMR@7e-4", "fnmr@0.07%"] {
            let key = MetricKey::parse(text, CATALOGUE).unwrap();
            assert_eq!(
                (key.to_string(), key.label()),
                ("fnmr@0.0007".into(), "FNMR at FMR 0.07%".into())
            );
        }
        assert!(MetricKey::parse("fnmr@2", CATALOGUE).is_err());
    }
}
