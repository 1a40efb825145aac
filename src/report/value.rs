//! The value of a metric, and how people see it.

use std::fmt;

use super::metric::{MetricKey, Unit};
use crate::support::text::{shortest, with_commas};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Count(u64),
    /// A numerator and a denominator, such as errors and trials.
    Share(u64, u64),
    /// Any other number; NaN if the metric is undefined.
    Number(f64),
}

impl Value {
    pub fn number(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Share(part, whole) => part as f64 / whole as f64,
            Self::Number(number) => number + 0.0,
        }
    }
}

impl From<u64> for Value {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

#[derive(Clone)]
pub struct Measured {
    pub key: MetricKey,
    pub value: Value,
    pub interval: Option<[f64; 2]>,
    /// A number with fewer digits that is equivalent to the value, for display.
    pub rounded: Option<f64>,
    /// Set if the metric is measured at a rate that there are too few trials to resolve.
    pub unresolved: Option<Unresolved>,
    /// Whether the value is missing because the group has no attempts of one class.
    pub has_no_attempts: bool,
    /// The bootstrap replicates, which are kept until the systems have been compared.
    pub replicates: Option<Replicates>,
    /// Set if the value is a mean of several runs.
    pub spread: Option<Spread>,
}

#[derive(Clone, Copy)]
pub struct Spread {
    pub deviation: f64,
    pub runs: usize,
}

/// A rate that is too low to measure, since it is less than one error in all the trials.
#[derive(Clone, Copy)]
pub struct Unresolved {
    rate: f64,
    trials: u64,
    class: &'static str,
}

impl Unresolved {
    /// Returns `None` if `trials` are enough to resolve `rate`. A rate of 0 needs no resolution,
    /// since it only says that no error may occur.
    pub fn of(rate: f64, trials: u64) -> Option<Self> {
        (rate > 0.0 && trials < Self::trials_for(rate)).then_some(Self {
            rate,
            trials,
            class: "non-mated",
        })
    }

    pub fn of_mated(rate: f64, trials: u64) -> Option<Self> {
        Some(Self {
            class: "mated",
            ..Self::of(rate, trials)?
        })
    }

    fn trials_for(rate: f64) -> u64 {
        // The inverse of a decimal such as 1e-5 may come out a little above the whole number.
        ((1.0 - 1e-12) / rate).ceil() as u64
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [has, needs] = [self.trials, Self::trials_for(self.rate)].map(with_commas);
        write!(
            f,
            "{has} {} trials cannot resolve a rate of {:e}; that takes at least {needs}",
            self.class, self.rate
        )
    }
}

/// A metric's value in each resample.
#[derive(Clone)]
pub struct Replicates {
    pub units: Units,
    pub values: Vec<f64>,
}

/// What a bootstrap draws with replacement.
#[derive(Clone, Copy)]
pub struct Units {
    pub count: usize,
    /// The seed of the draws, so that the same units are drawn alike and others independently.
    pub digest: u64,
    /// The effective sample size: the equivalent number of units of equal size.
    pub effective_count: f64,
}

impl Units {
    pub fn new(count: usize, digest: u64) -> Self {
        Self {
            count,
            digest,
            effective_count: count as f64,
        }
    }
}

impl Measured {
    pub fn new(key: MetricKey, value: Value) -> Self {
        Self {
            key,
            value,
            interval: None,
            rounded: None,
            unresolved: None,
            has_no_attempts: false,
            replicates: None,
            spread: None,
        }
    }

    /// Widens the interval to include `low` and `high`.
    pub fn widen(&mut self, [low, high]: [f64; 2]) {
        let [own_low, own_high] = self.interval.unwrap_or([low, high]);
        self.interval = Some([own_low.min(low), own_high.max(high)]);
    }

    pub fn text(&self, digits: Digits) -> String {
        match (self.value, self.spread) {
            (Value::Count(count), _) => with_commas(count),
            (value, Some(Spread { deviation, .. })) if deviation.is_finite() => {
                // The deviation is shown with as many decimals as the mean.
                let unit = if self.key.metric.unit == Unit::Rate {
                    Unit::Rate
                } else {
                    Unit::Number
                };
                let mean = unit.show_with(value.number(), digits);
                let decimals = mean
                    .split_once('.')
                    .map_or(0, |(_, decimals)| decimals.trim_end_matches('%').len());
                format!(
                    "{mean} ± {}",
                    unit.show_with(deviation, Digits::usual(Some(decimals)))
                )
            }
            (value, _) => self.show(self.rounded.unwrap_or(value.number()), digits),
        }
    }

    pub fn interval_text(&self, digits: Digits) -> Option<String> {
        self.interval
            .map(|[low, high]| format!("[{}, {}]", self.show(low, digits), self.show(high, digits)))
    }

    pub fn counts_text(&self) -> Option<String> {
        let Value::Share(part, whole) = self.value else {
            return None;
        };
        Some(format!("({}/{})", with_commas(part), with_commas(whole)))
    }

    fn show(&self, number: f64, digits: Digits) -> String {
        let sign = if self.key.is_delta && number > 0.0 {
            "+"
        } else {
            ""
        };
        let digits = Digits {
            given: digits.given.or(self.key.metric.decimals),
            ..digits
        };
        format!("{sign}{}", self.key.metric.unit.show_with(number, digits))
    }
}

/// How many decimals people see.
#[derive(Clone, Copy)]
pub struct Digits {
    /// The fewest decimals of a percentage, and of any other number.
    of_rates: usize,
    of_numbers: usize,
    /// The significant digits to show of a value's distance from 0 or 1.
    of_gap: usize,
    /// An exact number of decimals, which overrides the other fields.
    given: Option<usize>,
}

impl Digits {
    pub const USUAL: Self = Self::usual(None);

    pub const fn usual(given: Option<usize>) -> Self {
        Self {
            of_rates: 3,
            of_numbers: 5,
            of_gap: 2,
            given,
        }
    }

    /// Fewer digits, for a paper or a legend.
    pub const fn brief(given: Option<usize>) -> Self {
        Self {
            of_rates: 2,
            of_numbers: 4,
            of_gap: 1,
            given,
        }
    }
}

impl Unit {
    pub fn show(self, number: f64) -> String {
        self.show_with(number, Digits::USUAL)
    }

    pub fn show_with(self, number: f64, digits: Digits) -> String {
        let decimals = |gap: f64, least: usize| {
            digits
                .given
                .unwrap_or_else(|| decimals_to_tell(gap, digits.of_gap).max(least))
        };
        let size = number.abs();
        match self {
            _ if number.is_nan() => "n/a".to_owned(),
            _ if number.is_infinite() => number.to_string(),
            Self::Rate => {
                let decimals = decimals(100.0 * size.min((1.0 - size).abs()), digits.of_rates);
                format!("{:.decimals$}%", 100.0 * number)
            }
            Self::Count | Self::Score => shortest(number),
            Self::Number if size >= 1e9 || (0.0 < size && size < 1e-7) => format!("{number:.4e}"),
            Self::Number => format!(
                "{number:.*}",
                decimals(size.min((1.0 - size).abs()), digits.of_numbers)
            ),
        }
    }
}

/// Formats a p-value with about two digits, since resampling is no more precise than that.
pub fn show_p_value(p: f64) -> String {
    if p.is_nan() {
        String::new()
    } else if p < 0.001 {
        "<0.001".to_owned()
    } else if p < 0.1 {
        format!("{p:.3}")
    } else {
        format!("{p:.2}")
    }
}

/// The decimals needed to show `digits` significant digits of `gap`, so that a value near 0 or 1 is
/// not rounded to it.
fn decimals_to_tell(gap: f64, digits: usize) -> usize {
    if gap > 1e-11 {
        (digits as f64 - 1.0 - gap.log10().floor()).max(0.0) as usize
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::Unit::{Number, Rate};

    #[test]
    fn rounding_never_hides_an_error() {
        assert_eq!(Rate.show(0.066_987), "6.699%");
        assert_eq!(Rate.show(1.2e-7), "0.000012%");
        assert_eq!(Rate.show(0.999_999), "99.99990%");
        assert_eq!(Rate.show(0.0), "0.000%");
        assert_eq!(Number.show(0.999_999_7), "0.99999970");
    }
}
