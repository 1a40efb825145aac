//! Wording the page for a reader who never ran the command.

use std::path::Path;

use maud::{Markup, html};
use serde_json::Value as Json;

use crate::report::{Note, Report};
use crate::show::grid::Grid;

/// Each abbreviation, and what it means. `--terms` rewords both.
const GLOSSARY: [(&str, &str); 29] = [
    (
        "FMR",
        "False match rate, or false accepts: the share of impostors that are accepted.",
    ),
    (
        "FNMR",
        "False non-match rate, or false rejects: the share of genuine attempts that are rejected.",
    ),
    (
        "EER",
        "Equal error rate: the rate of errors at the threshold where both kinds are as common.",
    ),
    (
        "HTER",
        "Half total error rate: the mean of the two rates at the threshold.",
    ),
    (
        "TMR",
        "True match rate: the share of genuine attempts that are accepted.",
    ),
    (
        "FPIR",
        "False positive identification rate, or false accepts: the share of searches for someone \
         not enrolled that return a person.",
    ),
    (
        "FNIR",
        "False negative identification rate, or false rejects: the share of searches for someone \
         enrolled that miss them.",
    ),
    (
        "DIR",
        "Detection and identification rate: the share of searches for someone enrolled that put \
         them first, and accept them.",
    ),
    (
        "max/overall",
        "The worst group's rate over that of the whole set; 1 is equal treatment.",
    ),
    (
        "deviation",
        "Rank deviation: how many places the gestures' estimated order is from their true one, on \
         average.",
    ),
    (
        "ICGD",
        "How alike the embeddings of different gestures are; lower is better.",
    ),
    (
        "Ar",
        "Acceptance score: how well the estimates agree with the true order of the gestures.",
    ),
    (
        "Ar*",
        "The acceptance score, reduced for ICGD and for steps that differ from the true ones.",
    ),
    ("nAr*", "Ar* as a share of the best that it could be."),
    (
        "Rank",
        "The share of searches that have the right person among so many best candidates.",
    ),
    (
        "mAP",
        "Mean average precision: how early a search lists all the right samples.",
    ),
    (
        "mINP",
        "Mean inverse negative penalty: how early a search lists the last right sample.",
    ),
    (
        "FTA",
        "Failure to acquire: the share of attempts that gave no score.",
    ),
    ("AUC", "Area under the curve; 1 is perfect."),
    (
        "d′",
        "How many standard deviations lie between the genuine and the impostor scores.",
    ),
    (
        "Cllr",
        "The cost of the scores as likelihood ratios; 0 is perfect, and 1 is no better than none.",
    ),
    (
        "minDCF",
        "The least detection cost at any threshold; 0 is perfect, and 1 is no better than \
         guessing.",
    ),
    (
        "IAPMR",
        "The share of presentation attacks that are accepted.",
    ),
    (
        "APCER",
        "The share of attacks that pass for bona fide, for the worst type of attack.",
    ),
    (
        "BPCER",
        "The share of bona fide attempts that are taken for attacks.",
    ),
    ("ACER", "The mean of APCER and BPCER."),
    (
        "AP",
        "Average precision: the area under the curve of precision against recall.",
    ),
    (
        "TPR",
        "True positive rate: the share of the faces that are found. FP are false positives.",
    ),
    (
        "NME",
        "Normalised mean error: how far the fitted points are from the true ones, as a share of \
         the face's size.",
    ),
];

/// Two glossaries: the terms of the first screen, and those of the rest of the page.
pub fn glossary<'a>(
    report: &Report,
    leaderboard: Option<&'a Grid>,
    sentences: impl Iterator<Item = &'a String>,
) -> [Markup; 2] {
    let headings = leaderboard.iter().flat_map(|grid| {
        grid.header
            .iter()
            .map(|heading| &heading.text)
            .chain(&grid.title)
    });
    let first_screen: Vec<_> = headings.chain(sentences).cloned().collect();
    let labels: Vec<_> = report
        .keys()
        .into_iter()
        .map(|key| report.view.label(key))
        .collect();
    let has_ranks = report.keys().iter().any(|key| key.metric.name == "rank");
    let has = |texts: &[String], term: &str| {
        (term != "Rank" || has_ranks)
            && texts
                .iter()
                .flat_map(|text| text.split([' ', ',', ':', '.']))
                .any(|word| word == term)
    };
    let terms =
        GLOSSARY.map(|entry| <[&str; 2]>::from(entry).map(|text| report.view.terms().reword(text)));
    // The first two are the axes of the main plot.
    let is_first = |number: usize| number < 2 || has(&first_screen, &terms[number][0]);
    [true, false].map(|first| {
        let used = (0..terms.len()).filter(|&number| has(&labels, &terms[number][0]) && is_first(number) == first);
        let used: Vec<_> = used.map(|number| &terms[number]).collect();
        html! { @if !used.is_empty() { dl.terms { @for [term, meaning] in used { dt { (term) } dd { (meaning) } } } } }
    })
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Replaces the metric name at the start of a text with its label.
pub fn relabelled(text: &str, report: &Report) -> String {
    let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    report
        .keys()
        .into_iter()
        .find(|key| key.to_string() == first)
        .map_or(text.to_owned(), |key| report.view.label(key) + rest)
}

pub fn with_labels(note: &Note, report: &Report) -> Note {
    let mut note = note.clone();
    if let Note::TooFewImpostors { keys, .. }
    | Note::TooFewUnmated { keys, .. }
    | Note::NoInterval { keys } = &mut note
    {
        keys.iter_mut()
            .for_each(|key| *key = relabelled(key, report));
    }
    note
}

pub fn setting_name(name: &str) -> String {
    match name {
        "ci" => "confidence level",
        "far_value" => "target FMR",
        "far_upper" => "upper bound of the FMR",
        "frr_value" => "target FNMR",
        "nms" => "non-maximum suppression",
        name => name,
    }
    .replace('_', " ")
}

/// A setting's value in words, or `None` if the setting is off.
pub fn setting(value: &Json) -> Option<String> {
    match value {
        Json::Null | Json::Bool(false) => None,
        Json::Bool(true) => Some("yes".to_owned()),
        Json::String(text) => Some(text.clone()),
        Json::Array(items) => (!items.is_empty()).then(|| {
            items
                .iter()
                .filter_map(setting)
                .collect::<Vec<_>>()
                .join(", ")
        }),
        number => Some(number.to_string()),
    }
}

/// Shortens absolute paths, which mean nothing to the reader and may name the author. A path keeps
/// what lies below the folder that all share, up to its last three parts.
pub fn without_absolute_paths(mut page: String, report: &Report) -> String {
    let messages = [
        report.error_messages(),
        report.notes.iter().map(Note::to_string).collect(),
    ]
    .concat();
    let mentioned = messages
        .iter()
        .flat_map(|message| message.split([' ', '`', '\n']))
        .map(|word| word.trim_end_matches([',', ':', ';', '.']));
    let of_results = report
        .results
        .iter()
        .flat_map(|result| result.source.split(" + ").chain([&*result.system]));
    let mut paths: Vec<_> = of_results
        .chain(report.readings.iter().map(|reading| &*reading.file))
        .chain(mentioned)
        .collect();
    paths.retain(|path| Path::new(path).is_absolute() && Path::new(path).components().count() > 2);
    paths.sort_by_key(|path| (std::cmp::Reverse(path.len()), *path));
    paths.dedup();
    let folders = paths.iter().filter_map(|path| Path::new(path).parent());
    let common = folders.reduce(|common, folder| {
        common
            .ancestors()
            .find(|ancestor| folder.starts_with(ancestor))
            .unwrap_or(common)
    });
    for path in &paths {
        let parts: Vec<_> = Path::new(path)
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        // The part below the common folder is what distinguishes the files.
        let below_common = common
            .map_or(0, |common| common.iter().count())
            .max(parts.len().saturating_sub(3));
        let short = parts[below_common.max(2).min(parts.len() - 1)..].join("/");
        let [path, short] = [*path, &short].map(|text| html! { (text) }.0);
        page = page.replace(&path, &short);
    }
    page
}
