//! Evaluating a system on the best candidates of each search.

use std::sync::Arc;

use super::searches;
use crate::analysis::findings::Findings;
use crate::analysis::measure::identification::USUAL_RANKS;
use crate::analysis::measure::searches::SearchSet;
use crate::analysis::plan::Plan;
use crate::error::{Locate, Result, bail, ensure};
use crate::input::trials::searches::NO_MATE;
use crate::metrics::catalogue::{PRECISIONS, RANK_AT};
use crate::report::result_row::result_name;
use crate::report::{MetricKey, Note, Set};
use crate::support::text::{counted, quoted};
use crate::trials::collect::collector::{Collector, Needs};
use crate::trials::collect::probes::RankNeeds;
use crate::trials::columns::side_tables::Form;
use crate::trials::ids::IdIndex;
use crate::trials::source::TrialSource;
/// The candidate lists of one set.
pub struct CandidateLists<'a> {
    pub set: Set,
    pub source: &'a dyn TrialSource,
    /// Reads the enrolled subjects. Without them, a search is mated if a key file gives its
    /// subject.
    pub read_gallery: Box<dyn Fn() -> Result<Option<IdIndex>> + Sync + 'a>,
}

const WHAT: &str = "candidate lists";

pub fn evaluate(name: &str, lists: &[CandidateLists], plan: &Plan) -> Result<Findings> {
    let mut plan = searches::plan_for(WHAT, plan)?;
    if let Some(key) = plan.requested.keys_of(&PRECISIONS).first() {
        bail!(
            InsufficientData,
            "{WHAT} give no {key}, which needs the rank of every mate"
        );
    }
    describe_searches_only(&mut plan)?;
    let named_ranks = plan.requested.parameters(&RANK_AT, &[]);
    let are_usual = named_ranks.is_empty()
        || (plan.options.rr && plan.options.rank.is_empty() && named_ranks == USUAL_RANKS);
    plan.requested.keys.extend(
        USUAL_RANKS
            .iter()
            .filter(|_| are_usual)
            .map(|&rank| RANK_AT.at(rank)),
    );

    let (mut sets, mut of_rows) = (Vec::new(), Findings::default());
    for lists in lists {
        sets.push(collect(name, lists, &plan, &mut of_rows)?);
    }
    let shortest = sets
        .iter()
        .min_by_key(|set| set.ranks.models_met[1])
        .expect("every system has a set");
    let is_known = |key: &MetricKey| {
        key.metric != &RANK_AT || key.at <= Some(shortest.ranks.models_met[1] as f64)
    };
    if let Some(key) = plan
        .requested
        .keys
        .iter()
        .find(|key| !are_usual && !is_known(key))
    {
        bail!(
            InsufficientData,
            "the lists of {} have at most {}, so they give no {key}",
            shortest.source,
            counted(shortest.ranks.models_met[1], "candidate")
        );
    }
    plan.requested.keys.retain(is_known);
    searches::add_usual_fpirs(
        &mut plan,
        sets.iter()
            .map(|set| set.ranks.unmated.len())
            .min()
            .unwrap_or(0),
    );

    let mut findings = Findings {
        reversed_auc: of_rows.reversed_auc,
        ..searches::evaluate(name, &sets, &plan)?
    };
    findings.append(of_rows);
    Ok(findings)
}

/// Makes the side tables describe searches. Filtering by candidate is refused, because the next
/// candidates are not there to fill the gaps.
fn describe_searches_only(plan: &mut Plan) -> Result<()> {
    plan.steps.found_bins = Arc::default();
    plan.steps
        .tables
        .iter_mut()
        .for_each(|table| table.describes_probes = true);
    for name in plan.options.named_attributes(&plan.steps.conditions) {
        let is_of_search = plan.steps.find(&name).map_or(
            !["score", "model"].contains(&&*name.to_lowercase()),
            |(_, attribute)| attribute.form == Form::Probe,
        );
        ensure!(
            is_of_search,
            ConflictingOptions,
            "{WHAT} can be filtered and grouped only by what describes a search, and {} describes \
             its candidates",
            quoted(&name)
        );
    }
    Ok(())
}

/// Collects one set's searches, and adds to `findings` what needs the individual rows.
fn collect<'a>(
    name: &str,
    lists: &CandidateLists,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<SearchSet<'a>> {
    let (source, result) = (lists.source, result_name(name, Some(lists.set), None));
    let shown = if plan.worst() > 0 {
        plan.shown_fields()
    } else {
        Vec::new()
    };
    let ranking = plan.ranking().map(|ranking| RankNeeds {
        checks_gallery: false,
        ..ranking
    });
    let needs = Needs {
        direction: plan.direction(),
        ranking,
        group_by: &plan.group_by,
        worst: plan.worst(),
        shown: &shown,
        ..Needs::default()
    };
    let collector = Collector::new(needs, plan.memory());
    // The gallery may have as many rows as there are searches, so it is read alongside the lists.
    let (mut gallery, read_gallery) = (Ok(None), &lists.read_gallery);
    let collected = rayon::in_place_scope(|scope| {
        scope.spawn(|_| gallery = read_gallery());
        plan.scan(source, &collector)
            .and_then(|()| collector.finish())
    });
    let (gallery, mut collected) = (gallery?, collected?);
    source.check(&collected)?;
    let probes = collected.take_probes()?.expect("searches are ranked");
    if lists.set == Set::Dev || !plan.has_eval {
        findings.reversed_auc = collected
            .require_both_classes()
            .ok()
            .and_then(|()| collected.reversed_auc());
    }
    findings.listings.extend(collected.worst.listings(
        &result,
        &Plan::headed(&shown, source),
        plan.direction(),
    ));

    ensure!(
        !probes.has_mixed_groups,
        ConflictingOptions,
        "{}: the rows of one search are in several groups; group by what describes a search, and \
         not its candidates",
        source.name()
    );
    let count = probes.count_without_scores();
    if count > 0 {
        findings.notes.push(Note::EmptySearches { result, count });
    }
    let lookup = gallery.as_ref().map(IdIndex::lookup);
    let is_mated = |subject: &[u8], has_met_mate: bool| {
        if NO_MATE.contains(&subject) {
            ensure!(
                !has_met_mate,
                MissingColumn,
                "--gallery needs the subject of each search"
            );
            return Ok(false);
        }
        let Some((gallery, lookup)) = gallery.as_ref().zip(lookup.as_ref()) else {
            return Ok(true);
        };
        let is_enrolled = lookup.find(subject)?.is_some();
        ensure!(
            is_enrolled || !has_met_mate,
            UnmatchedId,
            "{} is a candidate, but is not in the gallery {}; list every enrolled subject there",
            quoted(subject),
            gallery.source()
        );
        Ok(is_enrolled)
    };
    let mut ranks = probes.finish(is_mated).at(|| source.name())?;
    plan.files
        .record_loose_match(lookup.map(|lookup| lookup.finish()).transpose()?.flatten());
    // Short lists do not imply a smaller gallery.
    ranks.models_met[0] = ranks.models_met[1];
    Ok(SearchSet {
        set: Some(lists.set),
        source: source.name(),
        ranks,
        count_false_matches: None,
    })
}
