//! The lines of FaceRecLib's `evaluate.py`, for the scripts that parse them.

use crate::report::{Report, ResultRow, Set};
use crate::support::text::printable;

/// The lines of each metric that was asked for.
pub fn render(report: &Report) -> String {
    let criterion = report
        .settings
        .get("criterion")
        .and_then(|name| name.as_str());
    let mut text = String::new();
    for key in ["hter", "min_dcf_raw", "cllr", "rank@1"] {
        // FaceRecLib's minDCF is the one that is not normalised.
        if !report
            .view
            .asked
            .iter()
            .map(ToString::to_string)
            .any(|asked| asked == key || asked + "_raw" == key)
        {
            continue;
        }
        for result in report
            .results
            .iter()
            .filter(|result| result.group.is_none())
        {
            let is_dev = result.set != Some(Set::Eval);
            let set = if is_dev { "development" } else { "evaluation" };
            let whose = format!("{set} set of '{}'", printable(&result.system));
            let value = number(result, key);
            let name = match key {
                "hter" if is_dev && criterion == Some("EER") => "EER",
                "hter" => "HTER",
                "min_dcf_raw" => "minDCF",
                "rank@1" => "Recognition Rate",
                _ => {
                    let least = number(result, "min_cllr");
                    text += &format!(
                        "Calibration performance on {whose} is Cllr {value:.5} and minCllr \
                         {least:.5}\n"
                    );
                    continue;
                }
            };
            text += &format!("The {name} of the {whose} is {:.3}%\n", 100.0 * value);
        }
    }
    text
}

fn number(result: &ResultRow, key: &str) -> f64 {
    let measured = result
        .metrics
        .values()
        .find(|measured| measured.key.to_string() == key);
    measured.map_or(f64::NAN, |measured| measured.value.number())
}
