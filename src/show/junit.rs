//! JUnit XML, with a test case for each check and for each experiment that could not be read.

use maud::html;

use crate::report::Report;
use crate::support::text::printable;

pub fn render(report: &Report) -> String {
    let (tests, failures, errors) = (
        report.checks.len() + report.errors.len(),
        report.failures().count(),
        report.errors.len(),
    );
    // Jenkins fails a report that has no test case.
    let (is_empty, tests) = (tests == 0, tests.max(1));
    let suites = html! {
        testsuites name="evaluate" tests=(tests) failures=(failures) errors=(errors) {
            "\n"
            testsuite name=(report.task) tests=(tests) failures=(failures) errors=(errors) {
                "\n"
                @if is_empty { testcase classname=(report.task) name="the evaluation finishes" {} "\n" }
                @for check in &report.checks {
                    @let finding = printable(&check.finding);
                    testcase classname=(printable(&check.whose())) name=(printable(&check.rule)) {
                        @if check.passed { system-out { (finding) } } @else { failure message=(finding) { (finding) } }
                    }
                    "\n"
                }
                @for message in report.error_messages().iter().map(|error| printable(error)) {
                    testcase classname=(report.task) name=(message) { error message=(message) { (message) } }
                    "\n"
                }
            }
            "\n"
        }
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        suites.into_string()
    )
}
