//! What to measure on each system's scores.

use std::sync::Arc;

use crate::analysis::publish::plots::Plot;
use crate::metrics::catalogue::*;
use crate::metrics::direction::Direction;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::verification::cut_metrics::Costs;
use crate::metrics::verification::discard::Qualities;
use crate::metrics::verification::folds::Folds;
use crate::report::stored::json_number;
use crate::report::{Report, Requested};
use crate::scores::measure::groups::SubjectTable;
use crate::support::memory::Memory;
use crate::support::text::{shift_point, shortest};
use crate::trials::table::Keep;

/// Each system has charts of its own, and those of more would swamp a report.
const MOST_HISTOGRAMS: usize = 12;

/// How the threshold is set on dev.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    EqualError,
    LeastHter,
    FmrAtMost(f64),
    /// The upper end of the FMR's interval is at most this.
    FmrBoundAtMost(f64),
    /// On the scale of the user's scores.
    Fixed(f64),
}

#[derive(Clone)]
pub struct Plan {
    pub rule: Rule,
    pub systems: usize,
    pub has_eval: bool,
    /// Lower scores mean more alike.
    pub is_distance: bool,
    /// If empty, the powers of ten that the impostor count can resolve.
    pub fmr_targets: Vec<f64>,
    pub costs: Costs,
    pub folds: Option<Folds>,
    /// For similarities, and for distances.
    pub threshold_steps: Option<[f64; 2]>,
    pub qualities: Option<Arc<Qualities>>,
    pub discard_limit: f64,
    pub has_cross_groups: bool,
    /// Whether the trials of the systems are joined afterwards.
    pub joins_systems: bool,
    pub calibrates: bool,
    pub group_by: Option<String>,
    pub subject_table: Option<Arc<SubjectTable>>,
    pub worst: usize,
    pub bootstrap: Option<Bootstrap>,
    pub memory: Memory,
    pub requested: Requested,
}

impl Plan {
    /// Calibrated scores are never distances.
    pub fn direction(&self) -> Direction {
        if self.is_distance && !self.calibrates {
            Direction::Distance
        } else {
            Direction::Similarity
        }
    }

    /// What must be kept of every trial, if anything.
    pub fn table(&self) -> Option<Keep> {
        let ids = self.joins_systems
            || self.has_cross_groups
            || self.qualities.is_some()
            || matches!(self.folds, Some(Folds::Column(_)));
        let key_order = self.folds.is_some();
        let only_genuine = !(self.joins_systems || self.has_cross_groups || key_order);
        (ids || key_order).then_some(Keep {
            ids,
            key_order,
            only_genuine,
        })
    }

    pub fn threshold_step(&self) -> Option<f64> {
        self.threshold_steps
            .map(|steps| steps[usize::from(self.direction() == Direction::Distance)])
    }

    /// The FMRs at which FNMR is given, from the highest down.
    pub fn fmr_targets(&self, impostors: u64) -> Vec<f64> {
        let mut usual = self.fmr_targets.clone();
        if usual.is_empty() {
            usual.extend(
                (2..=impostors.ilog10().max(3) as i32).map(|exponent| shift_point(1.0, -exponent)),
            );
        }
        self.requested
            .parameters(&FNMR_AT, &usual)
            .into_iter()
            .rev()
            .collect()
    }

    /// Whether anything is wanted that ranks alone cannot give.
    pub fn needs_trials(&self) -> bool {
        self.requested
            .keys
            .iter()
            .any(|key| !CLOSED_SET.contains(&key.metric))
            || self
                .requested
                .figures
                .iter()
                .any(|&name| name != Plot::Cmc.name())
            || self.calibrates
            || self.table().is_some()
            || self.worst > 0
            || self.group_by.is_some()
    }

    pub fn wants_open_set(&self) -> bool {
        self.requested.any_of(&OPEN_SET) || self.requested.names_figure(Plot::OpenSet.name())
    }

    /// Of those that are asked for.
    pub fn highest_rank(&self) -> usize {
        let ranks = self.requested.parameters(&RANK_AT, &[1.0]);
        ranks.into_iter().fold(1.0, f64::max) as usize
    }

    /// The highest rank that must be known, if probes are ranked at all.
    pub fn rank_depth(&self) -> Option<usize> {
        let ranks =
            self.requested.any_of(&CLOSED_SET) || self.wants_open_set() || self.draws(Plot::Cmc);

        ranks.then_some(if self.draws(Plot::Cmc) {
            usize::MAX
        } else {
            self.highest_rank()
        })
    }

    /// A report with every figure leaves out those of metrics that nobody asked for.
    pub fn draws(&self, plot: Plot) -> bool {
        let suits = match plot {
            Plot::Roc | Plot::Det | Plot::Epc => true,
            Plot::Edc => self.qualities.is_some(),
            Plot::Hist => self.systems <= MOST_HISTOGRAMS,
            Plot::Cmc => self.requested.any_of(&CLOSED_SET),
            Plot::OpenSet => self.requested.any_of(&OPEN_SET),
            Plot::Ape => self.requested.any_of(&LIKELIHOOD_RATIO_COSTS),
        };
        self.requested.names_figure(plot.name()) || (self.requested.wants_all_figures && suits)
    }

    pub fn describe_in(&self, report: &mut Report) {
        let (criterion, how) = match self.rule {
            Rule::EqualError => ("EER", "at the EER".to_owned()),
            Rule::LeastHter => ("HTER", "at the least HTER".to_owned()),
            Rule::FmrAtMost(rate) => (
                "FAR",
                format!("for an FMR of at most {}%", shift_point(rate, 2)),
            ),
            Rule::FmrBoundAtMost(rate) => (
                "FAR",
                format!(
                    "for an FMR whose interval ends at or below {}%",
                    shift_point(rate, 2)
                ),
            ),
            Rule::Fixed(threshold) => ("fixed", format!("to {}", shortest(threshold))),
        };
        report.set("criterion", criterion);
        match self.rule {
            Rule::FmrAtMost(rate) => report.set("far_value", rate),
            Rule::FmrBoundAtMost(rate) => {
                report.set("far_upper", rate);
                report.set(
                    "far_upper_level",
                    self.bootstrap.map(|bootstrap| bootstrap.level),
                );
            }
            Rule::Fixed(threshold) => report.set("threshold", json_number(threshold)),
            Rule::EqualError | Rule::LeastHter => {}
        }
        report.set("distance", self.is_distance);
        report.set("calibrate", self.calibrates);
        let on_dev = if self.has_eval && criterion != "fixed" {
            " on the development set"
        } else {
            ""
        };
        let mut caption = format!("The threshold is set {how}{on_dev}.");
        caption += &self.describe_costs(report);
        if let Some(rates) = self.costs.verifier {
            let [miss, impostor, attack] =
                [rates.miss, rates.impostor, rates.attack].map(|rate| 100.0 * rate);
            caption += &format!(
                " The t-DCF takes the verifier's error rates to be {miss:.2}%, {impostor:.2}% and \
                 {attack:.2}%."
            );
        }
        if let Some(folds) = &self.folds {
            report.set("folds", folds.to_string());
            report.set("threshold_step", self.threshold_step());
            caption += " Each fold is judged at the best threshold of the others.";
        }
        if self.qualities.is_some() {
            report.set("discard_limit", self.discard_limit);
            caption += &format!(
                " The pAUC is up to {}% discarded; a whole set has that of its worst measure.",
                shift_point(self.discard_limit, 2)
            );
        }
        if let Some(column) = &self.group_by {
            report.set("group_by", column.to_lowercase());
        }
        report.caption = Some(caption);
    }

    /// Records the costs that are in use, and gives their part of the caption.
    fn describe_costs(&self, report: &mut Report) -> String {
        let Costs {
            p_target,
            c_miss,
            c_fa,
            of_three_classes: weights,
            verifier,
        } = self.costs;
        if self
            .requested
            .any_of(&[&MIN_ADCF, &MIN_TDCF, &MIN_TDCF_2019])
        {
            report.set(
                "tandem_weights",
                [weights.miss, weights.impostor, weights.attack],
            );
            report.set(
                "asv_rates",
                verifier.map(|rates| [rates.miss, rates.impostor, rates.attack]),
            );
        }
        let mut prior = String::new();
        if self.requested.any_of(&DETECTION_COSTS) {
            report.set("p_target", p_target);
            prior = format!("P(target) {p_target}, ");
        } else if !self.requested.any_of(&COSTS_AT_A_PRIOR) {
            return String::new();
        }
        report.set("c_miss", c_miss);
        report.set("c_fa", c_fa);
        format!(" DCF: {prior}C(miss) {c_miss}, C(fa) {c_fa}.")
    }
}
