//! What to measure on each system's scores.

use std::sync::Arc;

use super::direction::Direction;
use super::groups::SubjectTable;
use super::plots::Plot;
use super::sweep::Cost;
use crate::bootstrap::Bootstrap;
use crate::memory::Memory;
use crate::report::stored::json_number;
use crate::report::{Report, Requested};
use crate::scores::metrics::{
    CLOSED_SET, DETECTION_COSTS, FNMR_AT, LIKELIHOOD_RATIO_COSTS, OPEN_SET, RANK_AT,
};
use crate::text::{shift_point, shortest};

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
    pub p_target: f64,
    pub c_miss: f64,
    pub c_fa: f64,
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

    pub fn cost(&self) -> Cost {
        Cost::new(self.p_target, self.c_miss, self.c_fa)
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
            || self.worst > 0
            || self.group_by.is_some()
    }

    pub fn wants_open_set(&self) -> bool {
        self.requested.any_of(&OPEN_SET) || self.requested.names_figure(Plot::OpenSet.name())
    }

    /// The highest rank that must be known, if probes are ranked at all.
    pub fn rank_depth(&self) -> Option<usize> {
        let ranks =
            self.requested.any_of(&CLOSED_SET) || self.wants_open_set() || self.draws(Plot::Cmc);
        let highest = self
            .requested
            .parameters(&RANK_AT, &[1.0])
            .into_iter()
            .fold(1.0, f64::max);
        ranks.then_some(if self.draws(Plot::Cmc) {
            usize::MAX
        } else {
            highest as usize
        })
    }

    /// A report with every figure leaves out those of metrics that nobody asked for.
    pub fn draws(&self, plot: Plot) -> bool {
        let suits = match plot {
            Plot::Roc | Plot::Det | Plot::Epc => true,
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
        if self.requested.any_of(&DETECTION_COSTS) {
            report.set("p_target", self.p_target);
            report.set("c_miss", self.c_miss);
            report.set("c_fa", self.c_fa);
            caption += &format!(
                " DCF: P(target) {}, C(miss) {}, C(fa) {}.",
                self.p_target, self.c_miss, self.c_fa
            );
        }
        if let Some(column) = &self.group_by {
            report.set("group_by", column.to_lowercase());
        }
        report.caption = Some(caption);
    }
}
