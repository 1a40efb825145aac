//! Moving the findings about the systems into the report.

use super::groups;
use crate::analysis::findings::Findings;
use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::figures;
use crate::analysis::publish::plots::Plot;
use crate::metrics::catalogue::{FAILED, FAR, FMR, FNIR, FNMR, FNMR_AT, FPIR, FRR, HTER};
use crate::report::{MetricKey, Report, Scope};

/// Moves the systems' findings into the report.
pub fn publish(mut systems: Vec<Findings>, plan: &Plan, report: &mut Report) {
    if let ([first, others @ ..], true) = (&mut systems[..], plan.options.intervals.compare) {
        for other in others {
            let losses = other
                .conditions
                .iter()
                .zip(&first.conditions)
                .filter(|(ours, _)| ours.has_attributes());
            other
                .listings
                .extend(losses.map(|(ours, earlier)| ours.listing(Some(earlier))));
        }
    }
    let (mut curves, has_only_searches) = (
        Vec::new(),
        systems.iter().any(|system| system.has_only_searches),
    );
    plan.describe_in(has_only_searches, report);
    if has_only_searches {
        report
            .view
            .asked
            .extend([&FPIR, &FNIR].map(MetricKey::from));
    }
    for findings in systems {
        report.results.extend(findings.results);
        report.listings.extend(findings.listings);
        report.operating_points.extend(findings.operating_points);
        findings
            .notes
            .into_iter()
            .for_each(|note| report.add_note(note));
        curves.extend(findings.curves);
    }
    choose_headlines(plan, report);
    report.figures = figures::assemble(curves, plan, report);
    if plan.draws(Plot::Groups) {
        report.figures.extend(groups::figure(report));
    }
    if report
        .results
        .iter()
        .any(|result| result.number(&FAILED) > 0.0)
    {
        report.view.asked.extend([&FAR, &FRR].map(MetricKey::from));
        if report
            .results
            .iter()
            .any(|result| result.system != report.results[0].system)
        {
            report.add_to_caption("In ranking the systems, failures count as errors.");
        }
    }
    report.average_runs();
    if let Some(bootstrap) = plan.bootstrap {
        bootstrap.conclude(report);
    }
}

/// Picks what a paper would show: no number twice, and FNMR at an FMR that every result resolves.
fn choose_headlines(plan: &Plan, report: &mut Report) {
    let sets = report.sets();
    let (Some(&first), Some(&last)) = (sets.first(), sets.last()) else {
        return;
    };
    let mut repeated = vec![(Scope::Groups, &HTER)];
    match plan.rule {
        Rule::EqualError => {
            repeated.extend([&FMR, &FNMR, &HTER].map(|metric| (Scope::Whole(first), metric)));
            repeated.extend([&FMR, &FNMR].map(|metric| (Scope::Whole(last), metric)));
        }
        Rule::FmrAtMost(_) | Rule::FnmrAtMost(_) | Rule::FmrBoundAtMost(_) => {
            repeated.push((Scope::Whole(first), &HTER))
        }
        Rule::LeastHter | Rule::Fixed(_) => {}
    }
    report.view.redundant.extend(
        repeated
            .into_iter()
            .map(|(scope, metric)| (scope, metric.into())),
    );

    let is_resolved = |key: &MetricKey| {
        let mut wholes = report
            .results
            .iter()
            .filter(|result| result.set == last && result.group.is_none());
        wholes.all(|result| {
            result
                .get(*key)
                .is_some_and(|measured| measured.unresolved.is_none())
        })
    };
    if !report.view.asked.iter().any(|key| key.metric == &FNMR_AT) {
        let featured = [1e-3, 1e-2]
            .map(|fmr| FNMR_AT.at(fmr))
            .into_iter()
            .find(is_resolved);
        report
            .view
            .featured
            .extend(featured.map(|key| (Scope::Whole(last), key)));
    }
}
