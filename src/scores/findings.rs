//! What was found about the systems, on its way into the report.

use super::figures::{self, Curve};
use super::metrics::{FAILED, FAR, FRR};
use super::plan::Plan;
use crate::report::{Key, Listing, Note, Outcome, Report};

/// All that was found about one system.
#[derive(Default)]
pub struct Findings {
    pub outcomes: Vec<Outcome>,
    pub notes: Vec<Note>,
    pub listings: Vec<Listing>,
    pub curves: Vec<Curve>,
}

/// Moves the systems' findings into the report.
pub fn publish(systems: Vec<Findings>, plan: &Plan, report: &mut Report) {
    let mut curves = Vec::new();
    for findings in systems {
        report.results.extend(findings.outcomes);
        report.listings.extend(findings.listings);
        findings.notes.into_iter().for_each(|note| report.add_note(note));
        curves.extend(findings.curves);
    }
    report.figures = figures::assemble(curves);
    if report.results.iter().any(|outcome| outcome.number(&FAILED) > 0.0) {
        report.view.asked.extend([&FAR, &FRR].map(Key::from));
        if report.results.iter().any(|outcome| outcome.system != report.results[0].system) {
            let caption = report.caption.take().unwrap_or_default();
            report.caption = Some(
                format!("{caption} In ranking the systems, failures count as errors.").trim().to_owned(),
            );
        }
    }
    plan.bootstrap.inspect(|bootstrap| bootstrap.conclude(report));
}
