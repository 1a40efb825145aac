//! What to measure on each system's scores.

use std::sync::Arc;

use crate::analysis::options::{Folds, MetricOptions};
use crate::analysis::publish::plots::Plot;
use crate::error::Result;
use crate::input::Files;
use crate::input::trials::side_tables::Qualities;
use crate::metrics::catalogue::*;
use crate::metrics::direction::Direction;
use crate::metrics::intervals::bootstrap::Bootstrap;
use crate::metrics::verification::cut_metrics::Costs;
use crate::options::choice_name;
use crate::report::stored::json_number;
use crate::report::{Metric, Note, Report, Requested};
use crate::support::memory::Memory;
use crate::support::text::{counted, shift_point, shortest};
use crate::trials::batch::Field;
use crate::trials::collect::probes::RankNeeds;
use crate::trials::columns::side_tables::{SideTable, of_side};
use crate::trials::columns::steps::ColumnSteps;
use crate::trials::sink::Sink;
use crate::trials::source::TrialSource;
use crate::trials::table::Keep;

/// Each system has its own histograms, so more systems than this would swamp a report.
const MOST_HISTOGRAMS: usize = 12;

/// How the threshold is set on dev.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    EqualError,
    LeastHter,
    FmrAtMost(f64),
    FnmrAtMost(f64),
    /// The upper end of the FMR's interval is at most this.
    FmrBoundAtMost(f64),
    /// A given threshold, on the scale of the user's scores.
    Fixed(f64),
}

/// The resolved options of a run, with what follows from them.
#[derive(Clone)]
pub struct Plan {
    pub options: MetricOptions,
    pub requested: Requested,
    pub files: Files,
    pub rule: Rule,
    pub costs: Costs,
    pub bootstrap: Option<Bootstrap>,
    /// The steps of the folds' thresholds: for similarities, and for distances.
    pub threshold_steps: Option<[f64; 2]>,
    pub group_by: Vec<Field>,
    pub steps: ColumnSteps,
    /// Whether the trials have been through those steps already, as a fusion's have.
    pub has_taken_steps: bool,
    pub qualities: Option<Arc<Qualities>>,
    pub systems: usize,
    pub has_eval: bool,
    /// This and the fields below it may differ between the systems of a run.
    pub is_distance: bool,
    pub is_countermeasure: bool,
    pub calibrates: bool,
    /// Whether the trials of the systems are joined afterwards.
    pub joins_systems: bool,
    /// Whether the trials are every pair of some samples, each in one order.
    pub has_each_pair_once: bool,
}

impl Plan {
    pub fn memory(&self) -> &Memory {
        self.files.memory()
    }

    /// Hands `sink` the trials of `source`, with their attributes, filtered and pooled.
    pub fn scan(&self, source: &dyn TrialSource, sink: &dyn Sink) -> Result<()> {
        if self.has_taken_steps {
            return source.scan(sink);
        }
        let scanned = self.steps.scan(source, sink, self.memory())?;
        scanned
            .loose_matches
            .into_iter()
            .for_each(|found| self.files.record_loose_match(Some(found)));
        if scanned.left_out > 0 {
            self.files.add_to_reading(
                &source.name(),
                format!(
                    "less {} that --where leaves out by a table",
                    counted(scanned.left_out, "trial")
                ),
            );
        }
        Ok(())
    }

    /// Notes each condition that names a value missing from its table, which suggests a typo.
    pub fn note_unknown_values(&self) {
        for condition in self
            .steps
            .conditions
            .iter()
            .filter(|condition| !condition.compares_numbers())
        {
            if self
                .steps
                .find(&condition.column)
                .is_some_and(|(_, attribute)| !attribute.may_be(&condition.value))
            {
                self.files.note(Note::UnknownValue {
                    column: condition.column.clone(),
                    value: condition.value.clone(),
                });
            }
        }
    }

    /// The attributes shown beside a trial in a listing: those that options name, the side tables'
    /// columns for the model and the probe, and the spare columns.
    pub fn shown_fields(&self) -> Vec<Field> {
        let own = self
            .options
            .named_attributes(&[])
            .into_iter()
            .filter(|name| self.steps.find(name).is_none());
        let headings = self.steps.tables.iter().flat_map(SideTable::headings);
        let of_sides = headings.flat_map(|heading| {
            ["model", "probe"].map(|side| Field::Shown(format!("{side}.{heading}")))
        });
        Field::union(
            &own.map(Field::Attribute)
                .chain(of_sides)
                .chain(Field::spares())
                .collect::<Vec<_>>(),
            &[],
        )
    }

    /// The `shown` fields that `source` had in its last scan, with their headings.
    pub fn headed(shown: &[Field], source: &dyn TrialSource) -> Vec<(Field, String)> {
        let spare_columns = source.spare_columns();
        let headed = |field: &Field| {
            let spare = || {
                spare_columns
                    .iter()
                    .find(|(other, _)| other == field)
                    .map(|(_, heading)| heading.as_str())
            };
            Some((
                field.clone(),
                field
                    .attribute()
                    .or(field.shown_attribute())
                    .or_else(spare)?
                    .to_owned(),
            ))
        };
        shown.iter().filter_map(headed).collect()
    }

    /// How many of the worst trials are listed.
    pub fn worst(&self) -> usize {
        self.options.worst.unwrap_or(0)
    }

    /// The attributes that give the group of one side of a trial, `model` or `probe`.
    pub fn groups_of(&self, side: &str) -> Vec<Field> {
        self.group_by
            .iter()
            .filter_map(Field::attribute)
            .map(|name| of_side(side, name))
            .collect()
    }

    /// Calibrated scores are never distances.
    pub fn direction(&self) -> Direction {
        if self.is_distance && !self.calibrates {
            Direction::Distance
        } else {
            Direction::Similarity
        }
    }

    /// The columns and the trials that must be kept in a table, if any.
    pub fn table(&self) -> Option<(Vec<Field>, Keep)> {
        let (folds, mut fields) = (&self.options.benchmarks.folds, Vec::new());
        if self.joins_systems || self.qualities.is_some() {
            fields.extend(Field::IDS);
        }
        if self.joins_systems {
            fields.push(Field::Index);
        }
        if self.options.changes.is_some() {
            fields.extend(self.shown_fields());
        }

        if folds.is_some() {
            fields.extend(self.group_by.iter().cloned());
        }
        if let Some(Folds::Column(name)) = folds
            && !fields.contains(&Field::Attribute(name.clone()))
        {
            fields.push(Field::Attribute(name.clone()));
        }
        let fields = Field::union(&fields, &[]);
        if self.joins_systems || folds.is_some() {
            Some((fields, Keep::All))
        } else {
            self.qualities
                .is_some()
                .then_some((fields, Keep::OnlyGenuine))
        }
    }

    pub fn threshold_step(&self) -> Option<f64> {
        self.threshold_steps
            .map(|steps| steps[usize::from(self.direction() == Direction::Distance)])
    }

    /// The FMRs at which FNMR is given, from the highest down.
    pub fn fmr_targets(&self, impostors: u64) -> Vec<f64> {
        let mut usual = self.options.fmr.clone();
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
        let needs_threshold =
            self.requested.any_of(&OPEN_SET_AT_THRESHOLD) || self.draws(Plot::Gallery);
        self.requested
            .keys
            .iter()
            .any(|key| !self.is_of_searches(key.metric))
            || self
                .figure_beyond_searches()
                .is_some_and(|name| name != Plot::Gallery.name())
            || (needs_threshold && !matches!(self.rule, Rule::Fixed(_)))
            || self.calibrates
            || self.table().is_some()
            || self.worst() > 0
            || !self.group_by.is_empty()
            || self.options.explain
            || self.steps.pooling.is_some()
    }

    /// Whether a metric can be computed from each probe's rank and best scores.
    pub fn is_of_searches(&self, metric: &Metric) -> bool {
        CLOSED_SET.contains(&metric) || OPEN_SET.contains(&metric)
    }

    /// The first requested figure that needs more than ranks and best scores.
    pub fn figure_beyond_searches(&self) -> Option<&'static str> {
        Plot::ALL
            .into_iter()
            .filter(|plot| !Plot::OF_SEARCHES.contains(plot))
            .map(Plot::name)
            .find(|name| self.requested.names_figure(name))
    }

    pub fn wants_open_set(&self) -> bool {
        self.requested.any_of(&OPEN_SET)
            || [Plot::OpenSet, Plot::Fnir]
                .iter()
                .any(|plot| self.requested.names_figure(plot.name()))
    }

    /// What must be kept of each probe's scores, if probes are ranked at all.
    pub fn ranking(&self) -> Option<RankNeeds> {
        Some(RankNeeds {
            depth: self.rank_depth()?,
            keeps_all: self.draws(Plot::Gallery) || self.requested.any_of(&PRECISIONS),
            checks_gallery: true,
            numbers_subjects: self.bootstrap.is_some(),
            has_each_pair_once: self.has_each_pair_once,
        })
    }

    /// The highest rank that is requested.
    pub fn highest_rank(&self) -> usize {
        let ranks = self.requested.parameters(&RANK_AT, &[1.0]);
        ranks.into_iter().fold(1.0, f64::max) as usize
    }

    /// The highest rank that must be known, if probes are ranked at all.
    pub fn rank_depth(&self) -> Option<usize> {
        let needs_every_rank = self.draws(Plot::Cmc) || self.draws(Plot::Gallery);
        let ranks = self.requested.any_of(&CLOSED_SET) || self.wants_open_set() || needs_every_rank;
        ranks.then_some(if needs_every_rank {
            usize::MAX
        } else {
            self.highest_rank()
        })
    }

    /// Whether to draw `plot`. A report with all figures omits those of unrequested metrics.
    pub fn draws(&self, plot: Plot) -> bool {
        let suits = match plot {
            Plot::Roc | Plot::Det | Plot::Epc => true,
            Plot::Edc => self.qualities.is_some(),
            Plot::Hist => self.systems <= MOST_HISTOGRAMS,
            Plot::Cmc => self.requested.any_of(&CLOSED_SET),
            Plot::OpenSet | Plot::Fnir => self.requested.any_of(&OPEN_SET),
            Plot::Gallery => false,
            Plot::Groups => !self.group_by.is_empty(),
            Plot::Ape => self.requested.any_of(&LIKELIHOOD_RATIO_COSTS),
        };
        self.requested.names_figure(plot.name()) || (self.requested.wants_all_figures && suits)
    }

    /// Records the settings and the caption. With `has_only_searches`, there is a threshold only if
    /// the user has set one.
    pub fn describe_in(&self, has_only_searches: bool, report: &mut Report) {
        if has_only_searches && let Some(column) = &self.options.group_by {
            report.set("group_by", column.to_lowercase());
        }
        let (criterion, how) = match self.rule {
            Rule::EqualError if has_only_searches => return,
            Rule::FmrAtMost(rate) if has_only_searches => (
                "FPIR",
                format!("for an FPIR of at most {}%", shift_point(rate, 2)),
            ),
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
            Rule::FnmrAtMost(rate) => (
                "FRR",
                format!("for an FNMR of at most {}%", shift_point(rate, 2)),
            ),
            Rule::Fixed(threshold) => ("fixed", format!("to {}", shortest(threshold))),
        };
        report.set("criterion", criterion);
        match self.rule {
            Rule::FmrAtMost(rate) => report.set("far_value", rate),
            Rule::FnmrAtMost(rate) => report.set("frr_value", rate),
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
        if let Some(folds) = &self.options.benchmarks.folds {
            report.set("folds", folds.to_string());
            report.set("threshold_step", self.threshold_step());
            caption += " Each fold is judged at the best threshold of the others.";
        }
        if self.qualities.is_some() {
            report.set("discard_limit", self.options.benchmarks.discard_limit);
            caption += &format!(
                " The pAUC is up to {}% discarded; a whole set has that of its worst measure.",
                shift_point(self.options.benchmarks.discard_limit, 2)
            );
        }
        if let Some(columns) = &self.options.pool_by {
            let method = choice_name(self.options.pool.unwrap_or_default());
            caption += &format!(
                " Each trial is the {method} of the rows with one {}.",
                columns.replace(',', " and ")
            );
            report.set("pool_by", columns.to_lowercase());
            report.set("pool", method);
        }
        if !has_only_searches && let Some(column) = &self.options.group_by {
            report.set("group_by", column.to_lowercase());
            caption += " A group's FMR and FNMR are at that threshold. Its EER and its FNMR at an \
                        FMR use a threshold of its own.";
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
            ..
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
