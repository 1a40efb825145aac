//! The identification metrics of one set.

use crate::analysis::findings::Findings;
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::error::{Result, bail};
use crate::metrics::catalogue::{
    DIR, DIR_AT, FNIR, FNIR_AT, FPIR, PRECISIONS, PROBES, RANK_AT, UNMATED_PROBES,
};
use crate::metrics::curves;
use crate::metrics::intervals::bootstrap::units_named;
use crate::metrics::intervals::units::MOST_SUBJECTS;
use crate::metrics::intervals::widening::interval_at_false_rate;
use crate::metrics::ranks::{OpenSet, OpenSetRates, Precision, Probe, Ranks};
use crate::report::figure::Point;
use crate::report::{Measured, Metric, MetricKey, Note, ResultRow, Units, Unresolved, Value};
use crate::support::statistics::mean;
pub const USUAL_RANKS: [f64; 3] = [1.0, 5.0, 10.0];

/// Adds the ranks' metrics to `row`, and gives their notes and curves.
pub fn measure(
    row: &mut ResultRow,
    ranks: &Ranks,
    threshold: Option<f64>,
    plan: &Plan,
) -> Result<Findings> {
    let (mut findings, result) = (Findings::default(), row.name());
    Identification { ranks, plan }.measure(row, threshold, &mut findings)?;
    let [fewest, most] = ranks.models_met;
    if fewest != most {
        findings.notes.push(Note::UnevenGallery {
            result: result.clone(),
            fewest,
            most,
        });
    }
    if plan.wants_open_set() && ranks.unmated.is_empty() {
        if let Some(plot) = [Plot::OpenSet, Plot::Fnir]
            .into_iter()
            .find(|plot| plan.requested.names_figure(plot.name()))
        {
            bail!(
                InsufficientData,
                "{result} has no probe without a mate, so it has no open-set error to draw; leave \
                 out --{}",
                plot.name()
            );
        }
        findings.notes.push(Note::ClosedSet { result });
    } else {
        let keys = row.unresolved_keys(&[&FNIR_AT, &DIR_AT]);
        if !keys.is_empty() {
            findings.notes.push(Note::TooFewUnmated {
                probes: ranks.unmated.len(),
                keys,
            });
        }
    }
    if plan.draws(Plot::Cmc) {
        findings.draw(Plot::Cmc, row, vec![curves::cmc(ranks)]);
    }
    Ok(findings)
}

/// Gives each group the metrics and the open-set curves of its own probes.
pub fn measure_groups(
    rows: &mut [ResultRow],
    ranks: &Ranks,
    threshold: Option<f64>,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<()> {
    let (groups, none) = (ranks.of_groups(), Ranks::default());
    for row in rows {
        let number = row
            .group
            .as_ref()
            .and_then(|name| ranks.groups.find([name.as_bytes()]));
        let ranks = number.map_or(&none, |number| &groups[number as usize]);
        Identification { ranks, plan }.measure(row, threshold, findings)?;
    }
    Ok(())
}

struct Identification<'a> {
    ranks: &'a Ranks,
    plan: &'a Plan,
}

impl Identification<'_> {
    fn measure(
        &self,
        row: &mut ResultRow,
        threshold: Option<f64>,
        findings: &mut Findings,
    ) -> Result<()> {
        self.closed_set(row)?;
        if !self.plan.wants_open_set() {
            return Ok(());
        }
        if let Some(threshold) = threshold {
            self.at_threshold(row, threshold)?;
        }
        let open_set = OpenSet::new(self.ranks);
        for metric in [&FNIR_AT, &DIR_AT] {
            for target in self
                .plan
                .requested
                .parameters(metric, &[])
                .into_iter()
                .rev()
            {
                self.at_fpir(row, &open_set, metric, target)?;
            }
        }
        // The curve of several galleries together would not pass through the mean of their rates.
        if !open_set.mated.is_empty()
            && !open_set.unmated.is_empty()
            && !self.ranks.groups_are_galleries
        {
            self.draw(row, &open_set, findings);
        }
        Ok(())
    }

    fn closed_set(&self, row: &mut ResultRow) -> Result<()> {
        let (
            Ranks {
                mated,
                unmated,
                precisions,
                ..
            },
            requested,
        ) = (self.ranks, &self.plan.requested);
        row.add(&PROBES, mated.len());
        row.add(&UNMATED_PROBES, unmated.len());
        let names_a_rank = requested.any_of(&[&RANK_AT]);
        for rank in requested.parameters(&RANK_AT, if names_a_rank { &[] } else { &[1.0] }) {
            self.add_share(row, RANK_AT.at(rank), mated, |probe| {
                probe.rank <= rank as u64
            })?;
        }
        let parts: [fn(&Precision) -> f64; 3] =
            [|of| of.average, |of| of.trapezoid, |of| of.at_last_mate];
        for (metric, part) in PRECISIONS
            .into_iter()
            .zip(parts)
            .filter(|(metric, _)| requested.any_of(&[metric]))
        {
            let values = precisions.iter().map(part);
            self.add_interval(row.add(metric, mean(values.clone())), mated, values)?;
        }
        Ok(())
    }

    fn at_threshold(&self, row: &mut ResultRow, threshold: f64) -> Result<()> {
        let Ranks { mated, unmated, .. } = self.ranks;
        self.add_share(row, (&FPIR).into(), unmated, |probe| {
            probe.is_accepted(threshold)
        })?;
        self.add_share(row, (&FNIR).into(), mated, |probe| {
            !probe.is_accepted(threshold)
        })?;
        self.add_share(row, (&DIR).into(), mated, |probe| {
            probe.is_identified(threshold)
        })
    }

    /// Each resample finds its own threshold, since that dominates the uncertainty at a low FPIR.
    fn at_fpir(
        &self,
        row: &mut ResultRow,
        open_set: &OpenSet,
        metric: &'static Metric,
        target: f64,
    ) -> Result<()> {
        let is_miss = |probe: &Probe, threshold: f64| {
            !probe.is_accepted(threshold) || (metric == &DIR_AT && probe.rank > 1)
        };
        let count = |weight: &dyn Fn(&Probe) -> u64| {
            let (threshold, mut counts) = (open_set.threshold_at_fpir(target, weight), [0; 2]);
            open_set
                .mated
                .iter()
                .for_each(|probe| counts[usize::from(is_miss(probe, threshold))] += weight(probe));
            Value::Share(
                counts[usize::from(metric == &FNIR_AT)],
                counts[0] + counts[1],
            )
        };
        let has_both = !open_set.mated.is_empty() && !open_set.unmated.is_empty();
        let measured = row.add(
            metric.at(target),
            if has_both {
                count(&|_| 1)
            } else {
                f64::NAN.into()
            },
        );
        measured.unresolved = Unresolved::of(target, open_set.unmated.len() as u64);
        measured.has_no_attempts = !has_both;
        let Some(bootstrap) = self
            .plan
            .bootstrap
            .filter(|_| has_both && measured.unresolved.is_none())
        else {
            return Ok(());
        };
        let (units, unit_of) = self.units(open_set.mated.iter().chain(&open_set.unmated));
        bootstrap.add_interval(measured, units, |weights| {
            count(&|probe| weights[unit_of[probe.subject as usize]].into()).number()
        })?;
        let misses_with = |allowed: u64| {
            let threshold = open_set.threshold_with(allowed, |_| 1);
            open_set
                .mated
                .iter()
                .filter(|probe| is_miss(probe, threshold))
                .count() as u64
        };
        let [low, high] = interval_at_false_rate(
            target,
            [&open_set.mated, &open_set.unmated].map(|probes| probes.len() as u64),
            misses_with,
            bootstrap.level,
        );
        measured.widen(if metric == &FNIR_AT {
            [low, high]
        } else {
            [1.0 - high, 1.0 - low]
        });
        Ok(())
    }

    fn draw(&self, row: &ResultRow, open_set: &OpenSet, findings: &mut Findings) {
        for (plot, metric) in [(Plot::OpenSet, &DIR), (Plot::Fnir, &FNIR)]
            .into_iter()
            .filter(|&(plot, _)| self.plan.draws(plot))
        {
            let rate = |rates: &OpenSetRates| {
                if metric == &DIR {
                    rates.dir
                } else {
                    rates.fnir
                }
            };
            let operating = Point::new(row.number(&FPIR), row.number(metric));
            findings.draw(
                plot,
                row,
                vec![curves::open_set(
                    &open_set.curve(),
                    rate,
                    operating,
                    self.plan.direction(),
                )],
            );
        }
    }

    fn add_share(
        &self,
        row: &mut ResultRow,
        key: MetricKey,
        probes: &[Probe],
        counts: impl Fn(&Probe) -> bool,
    ) -> Result<()> {
        let share = Value::Share(
            probes.iter().filter(|probe| counts(probe)).count() as u64,
            probes.len() as u64,
        );
        self.add_interval(
            row.add(key, share),
            probes,
            probes.iter().map(|probe| f64::from(counts(probe))),
        )
    }

    /// Adds the interval of the mean of `values`, which has one value per probe.
    fn add_interval(
        &self,
        measured: &mut Measured,
        probes: &[Probe],
        values: impl Iterator<Item = f64>,
    ) -> Result<()> {
        measured.has_no_attempts = probes.is_empty();
        let Some(bootstrap) = self.plan.bootstrap.filter(|_| !probes.is_empty()) else {
            return Ok(());
        };
        let (units, unit_of) = self.units(probes.iter());
        let mut parts = vec![(0.0, 0.0); units.count];
        for (probe, value) in probes.iter().zip(values) {
            let part = &mut parts[unit_of[probe.subject as usize]];
            *part = (part.0 + value, part.1 + 1.0);
        }
        bootstrap.add_ratio_interval(measured, units, &parts)
    }

    /// The subjects of `probes` as the units of a bootstrap, and the unit of each subject.
    fn units<'p>(&self, probes: impl Iterator<Item = &'p Probe>) -> (Units, Vec<usize>) {
        let subjects = &self.ranks.subjects;
        let mut has_probe = vec![false; subjects.len()];
        probes.for_each(|probe| has_probe[probe.subject as usize] = true);
        let mut order = subjects.in_order();
        order.retain(|&subject| has_probe[subject as usize]);
        let mut unit_of = vec![0; subjects.len()];
        for (place, &subject) in order.iter().enumerate() {
            unit_of[subject as usize] = place % MOST_SUBJECTS as usize;
        }
        let named = units_named(order.iter().map(|&subject| subjects.get(subject)[0]));
        (
            Units::new(named.count.min(MOST_SUBJECTS as usize), named.digest),
            unit_of,
        )
    }
}
