//! What was found about the systems, on its way into the report.

use super::figures;
use super::measure::findings::Findings;
use super::measure::plan::Plan;
use super::metrics::{FAILED, FAR, FRR};
use crate::report::{MetricKey, Report};

/// Moves the systems' findings into the report.
pub fn publish(systems: Vec<Findings>, plan: &Plan, report: &mut Report) {
    let mut curves = Vec::new();
    for findings in systems {
        report.results.extend(findings.results);
        report.listings.extend(findings.listings);
        findings
            .notes
            .into_iter()
            .for_each(|note| report.add_note(note));
        curves.extend(findings.curves);
    }
    report.figures = figures::assemble(curves, report.names_its_sets());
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
            let caption = report.caption.take().unwrap_or_default();
            report.caption = Some(
                format!("{caption} In ranking the systems, failures count as errors.")
                    .trim()
                    .to_owned(),
            );
        }
    }
    if let Some(bootstrap) = plan.bootstrap {
        bootstrap.conclude(report);
    }
}
