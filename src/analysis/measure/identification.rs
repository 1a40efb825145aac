//! The identification metrics of one set.

use crate::analysis::findings::Findings;
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::error::{Result, ensure};
use crate::metrics::catalogue::{DIR, DIR_AT, FPIR, MAP, PROBES, RANK_AT, UNMATED_PROBES};
use crate::metrics::curves;
use crate::metrics::intervals::bootstrap::{Bootstrap, units_named};
use crate::metrics::ranks::{Probe, Ranks};
use crate::report::figure::Point;
use crate::report::{Measured, MetricKey, Note, Requested, ResultRow, Unresolved, Value};
use crate::support::statistics::mean;

pub const USUAL_RANKS: [f64; 3] = [1.0, 5.0, 10.0];

/// Adds the ranks' metrics to `row`, and gives their notes and curves. Without a threshold, that is
/// NaN.
pub fn measure(
    row: &mut ResultRow,
    ranks: &Ranks,
    threshold: f64,
    plan: &Plan,
) -> Result<Findings> {
    let mut findings = Findings::default();
    let identification = Identification {
        ranks,
        requested: &plan.requested,
        bootstrap: plan.bootstrap.as_ref(),
    };
    ensure!(
        !plan.requested.any_of(&[&MAP]) || !ranks.precisions.is_empty(),
        MissingOption,
        "{} needs feature vectors, matched without a trial list or --pool-by",
        MAP.name
    );
    identification.closed_set(row)?;
    let ([fewest, most], result) = (ranks.models_met, row.name());
    if fewest != most {
        findings.notes.push(Note::UnevenGallery {
            result: result.clone(),
            fewest,
            most,
        });
    }
    if plan.wants_open_set() {
        identification.open_set(row, threshold)?;
        if ranks.unmated.is_empty() {
            ensure!(
                !plan.requested.names_figure(Plot::OpenSet.name()),
                InsufficientData,
                "{result} has no probe without a mate, so it has no open-set error to draw; leave \
                 out --open-set"
            );
            findings.notes.push(Note::ClosedSet { result });
        }
    }
    if plan.draws(Plot::Cmc) {
        findings.draw(Plot::Cmc, row, vec![curves::cmc(ranks)]);
    }
    if plan.draws(Plot::OpenSet) && !ranks.unmated.is_empty() {
        let operating = Point::new(row.number(&FPIR), row.number(&DIR));
        findings.draw(
            Plot::OpenSet,
            row,
            vec![curves::open_set(ranks, operating, plan.direction())],
        );
    }
    Ok(findings)
}

/// Gives each group the metrics of its own probes.
pub fn measure_groups(
    rows: &mut [ResultRow],
    ranks: &Ranks,
    threshold: f64,
    plan: &Plan,
) -> Result<()> {
    let (groups, none) = (ranks.of_groups(), Ranks::default());
    for row in rows {
        let number = row
            .group
            .as_ref()
            .and_then(|name| ranks.groups.find([name.as_bytes()]));
        let identification = Identification {
            ranks: number.map_or(&none, |number| &groups[number as usize]),
            requested: &plan.requested,
            bootstrap: plan.bootstrap.as_ref(),
        };
        identification.closed_set(row)?;
        if plan.wants_open_set() {
            identification.open_set(row, threshold)?;
        }
    }
    Ok(())
}

struct Identification<'a> {
    ranks: &'a Ranks,
    requested: &'a Requested,
    bootstrap: Option<&'a Bootstrap>,
}

impl Identification<'_> {
    fn closed_set(&self, result: &mut ResultRow) -> Result<()> {
        result.add(&PROBES, self.ranks.mated.len());
        result.add(&UNMATED_PROBES, self.ranks.unmated.len());
        let names_a_rank = self.requested.any_of(&[&RANK_AT]);
        for rank in self
            .requested
            .parameters(&RANK_AT, if names_a_rank { &[] } else { &[1.0] })
        {
            self.add_share(result, RANK_AT.at(rank), &self.ranks.mated, |probe| {
                probe.rank <= rank as u64
            })?;
        }
        if self.requested.any_of(&[&MAP]) {
            let precisions = self.ranks.precisions.iter().copied();
            self.add_interval(
                result.add(&MAP, mean(precisions.clone())),
                &self.ranks.mated,
                precisions,
            )?;
        }
        Ok(())
    }

    fn open_set(&self, result: &mut ResultRow, threshold: f64) -> Result<()> {
        let Ranks { mated, unmated, .. } = self.ranks;
        let is_identified_at =
            |threshold: f64| move |probe: &Probe| probe.rank == 1 && probe.score >= threshold;
        self.add_share(result, (&FPIR).into(), unmated, |probe| {
            probe.score >= threshold
        })?;
        self.add_share(result, (&DIR).into(), mated, is_identified_at(threshold))?;
        for target in self.requested.parameters(&DIR_AT, &[]).into_iter().rev() {
            let value = if unmated.is_empty() {
                f64::NAN.into()
            } else {
                share(
                    mated,
                    is_identified_at(self.ranks.threshold_at_fpir(target)),
                )
            };
            result.add(DIR_AT.at(target), value).unresolved =
                Unresolved::of(target, unmated.len() as u64);
        }
        Ok(())
    }

    fn add_share(
        &self,
        result: &mut ResultRow,
        key: MetricKey,
        probes: &[Probe],
        counts: impl Fn(&Probe) -> bool,
    ) -> Result<()> {
        let measured = result.add(key, share(probes, &counts));
        self.add_interval(
            measured,
            probes,
            probes.iter().map(|probe| f64::from(counts(probe))),
        )
    }

    /// For the mean of `values`, of which each probe has one.
    fn add_interval(
        &self,
        measured: &mut Measured,
        probes: &[Probe],
        values: impl Iterator<Item = f64>,
    ) -> Result<()> {
        measured.has_no_attempts = probes.is_empty();
        let Some(bootstrap) = self.bootstrap.filter(|_| !probes.is_empty()) else {
            return Ok(());
        };
        let subjects = &self.ranks.subjects;
        let mut parts = vec![(0.0, 0.0); subjects.len()];
        for (probe, value) in probes.iter().zip(values) {
            let part = &mut parts[probe.subject as usize];
            *part = (part.0 + value, part.1 + 1.0);
        }
        let mut order = subjects.in_order();
        order.retain(|&subject| parts[subject as usize].1 > 0.0);
        let units = units_named(order.iter().map(|&subject| subjects.get(subject)[0]));
        bootstrap.add_ratio_interval(
            measured,
            units,
            &order
                .iter()
                .map(|&subject| parts[subject as usize])
                .collect::<Vec<_>>(),
        )
    }
}

fn share(probes: &[Probe], counts: impl Fn(&Probe) -> bool) -> Value {
    Value::Share(
        probes.iter().filter(|probe| counts(probe)).count() as u64,
        probes.len() as u64,
    )
}
