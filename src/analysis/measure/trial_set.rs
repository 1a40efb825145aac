//! One set of one system, collected and ready to be measured.

use crate::analysis::explain::rows::AllPairs;
use crate::analysis::measure::gallery_size::CountFalseMatches;
use crate::analysis::measure::scanning::{
    collect_in_one_pass, collect_in_two_passes, collect_tandem_part,
};
use crate::analysis::plan::Plan;
use crate::error::{Doubt, Question, Result, ensure};
use crate::input::host::Export;
use crate::metrics::attacks::tandem::VerifierRates;
use crate::metrics::catalogue::BY_ATTACK_TYPE;
use crate::metrics::class::Class;
use crate::metrics::classes::Classes;
use crate::metrics::fitting::calibration::Calibration;
use crate::metrics::intervals::resampler::Resampler;
use crate::metrics::intervals::units;
use crate::metrics::intervals::units::Scheme;
use crate::metrics::pool::Pool;
use crate::metrics::ranks::Ranks;
use crate::metrics::sweep::Hull;
use crate::metrics::verification::cut_metrics::Costs;
use crate::report::Set;
use crate::trials::batch::Field;
use crate::trials::collect::collector::{Collected, Needs};
use crate::trials::source::TrialSource;
use crate::trials::table::{Keep, TrialTable};

pub struct TrialSet<'a> {
    pub all_pairs: Option<&'a dyn AllPairs>,
    /// None where the evaluation has no sets.
    pub set: Option<Set>,
    pub source: String,
    pub collected: Collected,
    pub hull: Hull,
    pub ranks: Option<Ranks>,
    pub count_false_matches: Option<CountFalseMatches<'a>>,
    /// The resampling scheme, if there are intervals.
    pub scheme: Option<Scheme>,
    /// The calibration that was applied to the scores.
    pub calibration: Option<Calibration>,
    /// The trials, if the plan needs them all. Higher scores mean more alike.
    pub table: Option<TrialTable>,
    /// The scores of the two parts of a tandem, where they are not the set's own.
    pub countermeasure: Option<Collected>,
    pub verifier: Option<Collected>,
    pub costs: Costs,
    /// The attributes that listings show beside a trial, with their headings.
    pub shown: Vec<(Field, String)>,
}

/// A faster substitute for a scan. It returns None if the scan is needed after all.
pub type CollectByCounting<'a> = &'a dyn Fn(Needs) -> Result<Option<Collected>>;

/// A set that is yet to be collected.
pub struct SetInput<'a> {
    pub set: Option<Set>,
    pub source: &'a dyn TrialSource,
    /// Whether each position is the same trial for every system.
    pub shares_rows: bool,
    /// Where to write the trials with their final scores, if the host wants that.
    pub export: Option<Export>,
    pub countermeasure: Option<&'a dyn TrialSource>,
    pub verifier: Option<&'a dyn TrialSource>,
    /// The ranks, if a search of the vectors has found them already, which is faster than a scan.
    pub ranks: Option<Ranks>,
    pub count_false_matches: Option<CountFalseMatches<'a>>,
    pub collect_by_counting: Option<CollectByCounting<'a>>,
    /// The same trials, in a form that `--explain` can use without storing them.
    pub all_pairs: Option<&'a dyn AllPairs>,
}

impl<'a> SetInput<'a> {
    pub fn new(set: Option<Set>, source: &'a dyn TrialSource) -> Self {
        Self {
            set,
            source,
            shares_rows: false,
            export: None,
            countermeasure: None,
            verifier: None,
            ranks: None,
            count_false_matches: None,
            collect_by_counting: None,
            all_pairs: None,
        }
    }
}

impl<'s> TrialSet<'s> {
    /// Collects a set. Any calibration uses `of_dev`, or else a fit on this set.
    pub fn collect(input: SetInput<'s>, of_dev: Option<Calibration>, plan: &Plan) -> Result<Self> {
        let (source, mut ranks) = (input.source, input.ranks);
        let compares = plan.bootstrap.is_some_and(|bootstrap| bootstrap.compares);
        let shown = if plan.options.wants_every_attribute() {
            plan.shown_fields()
        } else {
            Vec::new()
        };
        let sides = ["model", "probe"].map(|side| plan.groups_of(side));
        let needs = Needs {
            cross_groups: plan.options.cross_groups.then_some(&sides),
            shown: if plan.worst() > 0 { &shown } else { &[] },
            direction: plan.direction(),
            ranking: plan.ranking().filter(|_| ranks.is_none()),
            group_by: &plan.group_by,
            worst: plan.worst(),
            resampling: plan.bootstrap.is_some(),
            pairs_by_position: compares && (input.shares_rows || plan.joins_systems),
            attack_types: plan.requested.any_of(&BY_ATTACK_TYPE),
        };
        let export = input
            .export
            .filter(|&export| plan.files.host().wants(export));
        // Calibrated scores are not those of the vectors.
        let all_pairs = input.all_pairs.filter(|_| !plan.calibrates);
        let mut kept = plan.table();
        if plan.options.explain && all_pairs.is_none() {
            let own: Vec<_> = shown
                .iter()
                .filter(|field| field.shown_attribute().is_none())
                .cloned()
                .collect();
            let fields = Field::union(&kept.map_or(Vec::new(), |(fields, _)| fields), &own);
            kept = Some((Field::union(&fields, &Field::IDS), Keep::All));
        }
        let counted = match input.collect_by_counting {
            Some(collect) if kept.is_none() => collect(needs)?,
            _ => None,
        };
        let (mut collected, table, calibration) = match counted {
            Some(collected) => (collected, None, None),
            None if plan.calibrates || plan.joins_systems || export.is_some() => {
                collect_in_two_passes(source, needs, kept, of_dev, export, plan)?
            }
            None => {
                let (collected, table) = collect_in_one_pass(source, needs, kept, plan)?;
                (collected, table, None)
            }
        };
        if let (Some(calibration), Some(ranks)) = (calibration, &mut ranks) {
            for probe in ranks.mated.iter_mut().chain(&mut ranks.unmated) {
                probe.score = calibration.map(probe.score);
            }
        }

        let scheme = plan.bootstrap.map(|_| {
            let mut census = collected.whole.impostor.census.take();
            let pools = std::iter::once(&mut collected.whole).chain(collected.groups.values_mut());
            let scheme = units::prepare(
                &mut pools.flat_map(Pool::rows_mut).collect::<Vec<_>>(),
                &collected.subjects,
                census.as_mut(),
            );
            collected.whole.impostor.census = census;
            scheme
        });
        let countermeasure = input
            .countermeasure
            .map(|source| collect_tandem_part(source, &plan.group_by, plan))
            .transpose()?;
        let verifier = input
            .verifier
            .map(|source| collect_tandem_part(source, &[], plan))
            .transpose()?;
        let mut costs = plan.costs;
        if let Some((source, verifier)) = input.verifier.zip(verifier.as_ref()) {
            ensure!(
                verifier.valid(Class::Attack) > 0,
                InsufficientData,
                "{}: a verifier's scores need all three classes: genuine, impostor and attack",
                source.name()
            );
            costs
                .verifier
                .get_or_insert_with(|| VerifierRates::at_equal_error(&verifier.classes().scores()));
        }
        if let Some(probes) = collected.take_probes()? {
            if let Some(cause) = probes.why_partial() {
                let hint = "If these are each search's best candidates, give the enrolled \
                            subjects with --gallery.";
                plan.files.ask(
                    Doubt::PartialSearches,
                    Question::new(&source.name(), cause, Vec::new()).with_hint(hint),
                )?;
            }
            ranks = Some(probes.finish(|_, has_met_mate| Ok(has_met_mate))?);
        }
        Ok(Self {
            all_pairs,
            count_false_matches: input.count_false_matches,
            shown: Plan::headed(&shown, source),
            set: input.set,
            source: source.name(),
            hull: collected.classes().sweep().hull(),
            ranks,
            collected,
            scheme,
            calibration,
            table,
            countermeasure,
            verifier,
            costs,
        })
    }

    pub fn classes(&self) -> Classes<'_> {
        self.collected.classes()
    }

    /// A resampler for the whole set or one group; None without intervals.
    pub fn resampler<'a>(&'a self, classes: &'a Classes, plan: &'a Plan) -> Option<Resampler<'a>> {
        Some(Resampler::new(
            classes,
            plan.bootstrap.as_ref()?,
            self.scheme?,
            &self.costs,
            self.countermeasure.is_none(),
        ))
    }
}
