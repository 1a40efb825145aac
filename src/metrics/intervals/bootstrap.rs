//! Confidence intervals and comparisons by resampling whole units: subjects, faces or images.

use indexmap::IndexMap;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::error::Result;
use crate::metrics::intervals::binomial;
use crate::report::result_row::result_name;
use crate::report::{Better, Entry, Listing, Measured, Note, Replicates, Report, Units, Value};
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

/// A hash that is the same on every machine and in every release, as a seed's results must be.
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

    /// No interval of a share is narrower than the binomial one, which resampling falls short of
    /// for rare events.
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

    /// A few subjects cause most rare errors, and a sample often lacks them. Its resamples then
    /// reach too little towards higher rates. An interval that is symmetric in the log odds leans
    /// the right way.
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

    /// How many standard deviations of the resamples an interval reaches to each side.
    /// Resamples of few units spread less than new samples would (Hesterberg, 2015).
    fn deviate(&self, units: Units) -> f64 {
        let count = units.effective_count.max(2.0);
        let student = StudentsT::new(0.0, 1.0, count - 1.0).expect("there is a degree of freedom");
        student.inverse_cdf((1.0 + self.level) / 2.0) * (count / (count - 1.0)).sqrt()
    }

    /// The share of resamples beyond each end of the expanded percentile interval.
    pub fn tail(&self, units: Units) -> f64 {
        Normal::standard().cdf(-self.deviate(units))
    }

    /// A resample that lacks a class has no value.
    pub fn interval(&self, values: impl Iterator<Item = f64>, units: Units) -> Option<[f64; 2]> {
        let mut values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
        if values.is_empty() || units.count < 2 {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let tail = self.tail(units);
        Some([tail, 1.0 - tail].map(|share| quantile(&values, share)))
    }

    /// Records the settings, and compares the systems if that was asked for.
    pub fn conclude(&self, report: &mut Report) {
        report.set("ci", self.level);
        report.set("resamples", self.resamples);
        report.set("seed", self.seed);
        let brackets = format!(
            "Brackets hold {}% confidence intervals.",
            shift_point(self.level, 2)
        );
        report.caption = Some(
            report
                .caption
                .take()
                .map_or(brackets.clone(), |caption| format!("{caption} {brackets}")),
        );
        if self.compares {
            self.compare(report);
        }
        let lacking = report.shown_without_interval();
        if !lacking.is_empty() {
            report.add_note(Note::NoInterval {
                keys: lacking.iter().map(ToString::to_string).collect(),
            });
        }
    }

    /// Compares each system with the first, on each data set.
    fn compare(&self, report: &mut Report) {
        let mut datasets: IndexMap<_, Vec<_>> = IndexMap::new();
        for (index, result) in report.results.iter().enumerate() {
            let dataset = report.view.dataset_of(&result.system).map(str::to_owned);
            datasets.entry(dataset).or_default().push(index);
        }
        for (dataset, members) in datasets {
            self.compare_on(dataset, &members, report);
        }
    }

    /// `members` are places in the report's results.
    fn compare_on(&self, dataset: Option<String>, members: &[usize], report: &mut Report) {
        let rival = report.results[members[0]].system.clone();
        let (firsts, others) = members
            .split_at(members.partition_point(|&index| report.results[index].system == rival));
        let name_of = |report: &Report, system: &str| {
            report
                .view
                .places
                .get(system)
                .map_or(system, |place| &place.system)
                .to_owned()
        };
        let (mut rows, names_sets) = (Vec::new(), report.names_its_sets());
        for &index in others {
            let result = &report.results[index];
            let mut firsts = firsts.iter().map(|&first| &report.results[first]);
            let Some(first) =
                firsts.find(|first| (first.set, &first.group) == (result.set, &result.group))
            else {
                continue;
            };
            let name = result_name(
                &name_of(report, &result.system),
                result.set.filter(|_| names_sets),
                result.group.as_deref(),
            );
            let differences = result.metrics.values().filter_map(|ours| {
                let charge =
                    result.charge_for_failures(ours.key) - first.charge_for_failures(ours.key);
                Some((self.difference(ours, first.get(ours.key)?)?, charge))
            });
            for ((difference, is_paired), charge) in differences.collect::<Vec<_>>() {
                let [low, high] = difference.interval.unwrap_or([f64::NAN; 2]);
                let (key, only) = (difference.key, &report.view.only);
                if only.is_empty() || only.iter().any(|shown| shown.delta() == key) {
                    let mut row = Vec::from(
                        [name.clone(), report.view.label(key.undelta())].map(Entry::Text),
                    );
                    row.extend(
                        [difference.value.number(), low, high]
                            .map(|number| Entry::Number(number, key.metric.unit)),
                    );
                    row.push(Entry::Text(verdict(&difference, charge, is_paired)));
                    rows.push(row);
                }
                if !is_paired {
                    let (result, rival) = (report.results[index].name(), rival.clone());
                    report.add_note(Note::NotPaired { result, rival });
                }
                report.results[index].metrics.insert(key, difference);
            }
        }
        let on_dataset = dataset.map_or(String::new(), |dataset| format!(" on {dataset}"));
        report.listings.push(Listing::new(
            Listing::COMPARISON,
            format!("Difference from {}{on_dataset}", name_of(report, &rival)),
            ["System", "Metric", "Difference", "Low", "High", "Verdict"],
            rows,
        ));
    }

    fn difference(&self, ours: &Measured, theirs: &Measured) -> Option<(Measured, bool)> {
        let (a, b) = (ours.replicates.as_ref()?, theirs.replicates.as_ref()?);
        let interval = self.interval(a.values.iter().zip(&b.values).map(|(a, b)| a - b), a.units);
        let value = Value::Number(ours.value.number() - theirs.value.number());
        let is_paired = (a.units.count, a.units.digest) == (b.units.count, b.units.digest);
        Some((
            Measured {
                interval,
                ..Measured::new(ours.key.delta(), value)
            },
            is_paired,
        ))
    }
}

/// `charge` is how much more this system's failures count against it than the other's do.
fn verdict(difference: &Measured, charge: f64, is_paired: bool) -> String {
    let [low, high] = difference.interval.unwrap_or([f64::NAN; 2]);
    let [least, most] = if difference.key.metric.better == Better::Higher {
        [-high, -low]
    } else {
        [low, high]
    };
    let mut verdict = if most + charge < 0.0 {
        "better"
    } else if least + charge > 0.0 {
        "worse"
    } else {
        "no clear difference"
    }
    .to_owned();
    if charge != 0.0 {
        verdict += ", with failures as errors";
    }
    if is_paired {
        verdict
    } else {
        format!("{verdict} (not paired)")
    }
}
