//! Confidence intervals by resampling whole units: subjects, faces or images.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::error::Result;
use crate::metrics::catalogue::D_PRIME;
use crate::metrics::intervals::binomial;
use crate::report::{Measured, Note, Replicates, Report, Units, Value};
use crate::support::statistics::{mean, quantile};
use crate::support::text::shift_point;
use crate::support::{parallel, stop};

#[derive(Clone, Copy)]
pub struct Bootstrap {
    pub level: f64,
    pub resamples: usize,
    pub seed: u64,
    pub compares: bool,
}

/// The units with these names, in this order.
pub fn units_named<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Units {
    let add = |units: Units, name| Units::new(units.count + 1, digest(units.digest, name));
    names.into_iter().fold(Units::new(0, 0), add)
}

/// A hash that is stable across machines and releases, so that a seed's results are too.
#[inline(always)]
pub fn digest(state: u64, bytes: &[u8]) -> u64 {
    let fnv = bytes
        .iter()
        .fold(state ^ 0xcbf2_9ce4_8422_2325, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
    let spread = (fnv ^ fnv >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 29
}

impl Bootstrap {
    /// How often each unit is drawn in one resample.
    pub fn weights(&self, units: Units, resample: usize) -> Vec<u32> {
        let seed = [self.seed, resample as u64]
            .iter()
            .fold(units.digest, |state, part| {
                digest(state, &part.to_le_bytes())
            });
        let mut random = fastrand::Rng::with_seed(seed);
        let mut weights = vec![0; units.count];
        (0..units.count).for_each(|_| weights[random.u32(..units.count as u32) as usize] += 1);
        weights
    }

    /// Gives `measured` the interval of a statistic of weighted units.
    pub fn add_interval(
        &self,
        measured: &mut Measured,
        units: Units,
        statistic: impl Fn(&[u32]) -> f64 + Sync,
    ) -> Result<()> {
        let values = parallel::try_map(0..self.resamples, |resample| {
            stop::check().map(|()| statistic(&self.weights(units, resample)))
        })?;
        self.attach(measured, Replicates { units, values });
        Ok(())
    }

    /// Gives `measured` the interval of a ratio of sums. Each unit adds its pair to the two sums.
    pub fn add_ratio_interval(
        &self,
        measured: &mut Measured,
        units: Units,
        parts: &[(f64, f64)],
    ) -> Result<()> {
        self.add_interval(measured, units, |weights| {
            let add = |sum: (f64, f64), (&weight, part): (&u32, &(f64, f64))| {
                (
                    sum.0 + f64::from(weight) * part.0,
                    sum.1 + f64::from(weight) * part.1,
                )
            };
            let (above, below) = weights.iter().zip(parts).fold((0.0, 0.0), add);
            above / below
        })
    }

    /// Sets the interval of `measured`. A rate's interval is never narrower than the binomial one,
    /// because resampling understates the uncertainty of rare events.
    pub fn attach(&self, measured: &mut Measured, replicates: Replicates) {
        measured.interval = self.interval(replicates.values.iter().copied(), replicates.units);
        if let Value::Share(part, whole @ 1..) = measured.value {
            measured.widen(binomial::interval(part, whole, self.level));
            if 0 < part && part < whole && replicates.units.count > 1 {
                measured.widen(self.logit_interval(measured.value.number(), &replicates));
            }
        }
        measured.replicates = Some(replicates);
    }

    /// A few subjects cause most rare errors, and a sample often lacks them, so its resamples
    /// understate how high the rate may be. An interval symmetric in the log odds corrects for
    /// this.
    fn logit_interval(&self, rate: f64, replicates: &Replicates) -> [f64; 2] {
        let values = || {
            replicates
                .values
                .iter()
                .copied()
                .filter(|value| !value.is_nan())
        };
        let deviation = mean(values().map(|value| (value - rate).powi(2))).sqrt();
        let reach = self.deviate(replicates.units) * deviation / (rate * (1.0 - rate));
        [reach, -reach].map(|reach| 1.0 / (1.0 + (1.0 - rate) / rate * reach.exp()))
    }

    /// The half-width of an interval, in standard deviations of the resamples. Resamples of few
    /// units vary less than new samples would (Hesterberg, 2015).
    fn deviate(&self, units: Units) -> f64 {
        let count = units.effective_count.max(2.0);
        let student = StudentsT::new(0.0, 1.0, count - 1.0).expect("there is a degree of freedom");
        student.inverse_cdf((1.0 + self.level) / 2.0) * (count / (count - 1.0)).sqrt()
    }

    /// The share of resamples beyond each end of the expanded percentile interval.
    pub fn tail(&self, units: Units) -> f64 {
        Normal::standard().cdf(-self.deviate(units))
    }

    /// The expanded percentile interval. It skips NaN, the value of a resample that lacks a class.
    pub fn interval(&self, values: impl Iterator<Item = f64>, units: Units) -> Option<[f64; 2]> {
        let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
        if values.is_empty() || units.count < 2 {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let tail = self.tail(units);
        Some([tail, 1.0 - tail].map(|share| quantile(&values, share)))
    }

    /// Records the settings.
    pub(super) fn describe_in(&self, report: &mut Report) {
        report.set("ci", self.level);
        report.set("resamples", self.resamples);
        report.set("seed", self.seed);
        if report.means.is_empty() {
            report.add_to_caption(&format!(
                "Brackets hold {}% confidence intervals.",
                shift_point(self.level, 2)
            ));
        } else {
            report.add_to_caption("Each run's own confidence intervals are in JSON and CSV.");
        }
        let mut lacking = report.shown_without_interval();
        // Every run shows d′, so a note on it would be noise unless the user has named it.
        lacking.retain(|key| key.metric != &D_PRIME || report.view.only.contains(key));
        if !lacking.is_empty() {
            report.add_note(Note::NoInterval {
                keys: lacking.iter().map(ToString::to_string).collect(),
            });
        }
    }
}
