//! The operating points that a page's reader can choose from: the development threshold for each of
//! several targets, and each set's errors there.

use crate::analysis::measure::trial_set::TrialSet;
use crate::analysis::plan::{Plan, Rule};
use crate::metrics::catalogue::{APCER, BPCER, FMR, FNMR, IAPMR, THRESHOLD};
use crate::metrics::classes::Classes;
use crate::metrics::pool::Pool;
use crate::metrics::sweep::Sorted;
use crate::metrics::verification::rounding::SameCounts;
use crate::report::{Metric, ResultRow, Unresolved, Value};
use crate::support::text::{natural_order, shift_point};
#[derive(Default)]
pub struct Ladder {
    rungs: Vec<Rung>,
}

struct Rung {
    target: f64,
    threshold: f64,
    /// Set if dev has too few trials for the target.
    unresolved: Option<Unresolved>,
    same_counts: SameCounts,
    rows: Vec<ResultRow>,
}

impl Ladder {
    /// The targets are powers of ten, down to the first that dev's `negatives` are too few to
    /// resolve. The ladder is empty unless a page is made.
    pub fn new(negatives: u64, threshold_at: impl Fn(f64) -> f64, plan: &Plan) -> Self {
        let powers = (1..=negatives.max(1).ilog10() as i32 + 1)
            .filter(|_| plan.requested.wants_all_figures && negatives > 0);
        let mut targets: Vec<_> = powers.map(|power| shift_point(1.0, -power)).collect();
        if let (Rule::FmrAtMost(own), false) = (plan.rule, targets.is_empty())
            && !targets.contains(&own)
        {
            targets.push(own);
        }
        let rung = |target: f64| Rung {
            target,
            threshold: threshold_at(target),
            unresolved: Unresolved::of(target, negatives),
            same_counts: SameCounts::ANY,
            rows: Vec::new(),
        };
        Self {
            rungs: targets
                .into_iter()
                .map(rung)
                .filter(|rung| !rung.threshold.is_nan())
                .collect(),
        }
    }

    /// Adds a whole set or a group, which `result` names. `rates` gives its false accepts and its
    /// false rejects at a threshold.
    pub fn add(
        &mut self,
        result: &ResultRow,
        metrics: [&'static Metric; 2],
        scores: &Pool,
        rates: impl Fn(f64) -> [Value; 2],
    ) {
        for rung in &mut self.rungs {
            let mut row = ResultRow {
                set: result.set,
                group: result.group.clone(),
                ..ResultRow::new(&result.system, &result.source)
            };
            row.add(&THRESHOLD, rung.threshold).unresolved = rung.unresolved;
            let [accepts, rejects] = rates(rung.threshold);
            if let (measured, Value::Share(_, negatives @ 1..)) =
                (row.add(metrics[0], accepts), accepts)
            {
                measured.unresolved = Unresolved::of(rung.target, negatives);
            }
            row.add(metrics[1], rejects);
            if let (attacks, total @ 1..) = (&scores.attack.scores, scores.attack.scores.total()) {
                row.add(
                    &IAPMR,
                    Value::Share(attacks.accepted(rung.threshold), total),
                );
            }
            rung.same_counts.narrow(scores, rung.threshold);
            rung.rows.push(row);
        }
    }

    /// Adds a set of trials and each of its groups.
    pub fn add_trials(&mut self, system: &str, set: &TrialSet) {
        let metrics = if set.collected.attacks_are_impostors {
            [&APCER, &BPCER]
        } else {
            [&FMR, &FNMR]
        };
        let mut groups: Vec<_> = set
            .collected
            .groups
            .iter()
            .map(|(name, pool)| (Some(name.clone()), pool))
            .collect();
        groups.sort_by(|(a, _), (b, _)| {
            natural_order(
                a.as_deref().unwrap_or_default(),
                b.as_deref().unwrap_or_default(),
            )
        });
        for (group, pool) in std::iter::once((None, &set.collected.whole)).chain(groups) {
            let own = Classes::of(pool, pool);
            let rates = |threshold: f64| {
                let cut = own.sweep().cut_at(threshold);
                [
                    Value::Share(cut.false_matches, own.impostor.scores.total()),
                    Value::Share(cut.false_non_matches, own.genuine.scores.total()),
                ]
            };
            self.add(
                &ResultRow {
                    set: set.set,
                    group,
                    ..ResultRow::new(system, &set.source)
                },
                metrics,
                pool,
                rates,
            );
        }
    }

    pub fn finish(self, plan: &Plan) -> Vec<(f64, ResultRow)> {
        let mut points = Vec::new();
        for Rung {
            target,
            threshold,
            same_counts,
            rows,
            ..
        } in self.rungs
        {
            for mut row in rows {
                let measured = row.get_mut(&THRESHOLD).expect("each row has its threshold");
                measured.value = plan.direction().orient(threshold).into();
                measured.rounded = same_counts
                    .shorten(threshold)
                    .map(|short| plan.direction().orient(short));
                points.push((target, row));
            }
        }
        points
    }
}
