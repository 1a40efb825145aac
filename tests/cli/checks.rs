use crate::sandbox::{Sandbox, TWO_SYSTEMS, scores};

fn with_baseline() -> Sandbox {
    let impostor = [1.0, 2.0, 4.0, 5.0];
    let sandbox = Sandbox::with(&[
        ("old", &scores(&[3.0, 6.0, 7.0, 8.0], &impostor)),
        ("better", &scores(&[6.0, 7.0, 8.0, 9.0], &impostor)),
        ("worse", &scores(&[0.0, 3.0, 7.0, 8.0], &impostor)),
        ("short", &scores(&[6.0, 7.0, 8.0], &impostor)),
    ]);
    sandbox.exits(0, "-d old -x --report base.json", &[]);
    sandbox
}

#[test]
fn a_requirement_passes_or_fails_at_its_limit() {
    let sandbox = with_baseline();
    for (check, status) in [
        ("eer<=25%", 0),
        ("dev.EER < 0.25", 1),
        ("eer == 0.25", 0),
        ("genuine >= 5", 1),
        ("fnmr@50% > 0", 1),
        ("min_cllr < 1", 0),
    ] {
        sandbox.exits(status, &format!("-d old --require '{check}'"), &[]);
    }
    sandbox.exits(
        1,
        "-d old better --require 'eer <= 10%'",
        &["old (dev): eer is 25.000%, but must be <= 10.000%", "1 of 2"],
    );
}

#[test]
fn a_requirement_never_passes_by_accident() {
    let sandbox = with_baseline();
    sandbox.refuses("-d old --require 'err <= 1'", &["`eer`"]);
    sandbox.refuses("-d old --require 'eval.eer <= 1'", &["no eval set"]);
    sandbox.refuses("-d old --require 'iapmr <= 1'", &["iapmr"]);
    sandbox.refuses("-d old --require 'eer <= 5'", &["5%"]);
    sandbox.refuses("-d old --require eer", &["quotes"]);
    sandbox.write("flat", scores(&[1.0], &[1.0]));
    sandbox.exits(1, "-d flat --require 'd_prime < 9'", &["n/a"]);
}

#[test]
fn a_baseline_fails_what_is_worse() {
    let sandbox = with_baseline();
    sandbox.exits(0, "-d old --baseline base.json", &[]);
    sandbox.exits(0, "-d better --baseline base.json", &[]);
    sandbox.exits(1, "-d worse --baseline base.json", &["eer rose from 25.000% to 50.000%", "min_cllr rose"]);
    sandbox.exits(0, "-d worse --baseline base.json --tolerance 2", &[]);
    let named = sandbox.exits(
        1,
        "-d worse --baseline base.json --tolerance 2 --tolerance fnmr=10%",
        &["fnmr rose", "10.000%"],
    );
    assert_eq!(named.stderr.matches("FAILED").count(), 1);
}

#[test]
fn a_baseline_never_passes_by_accident() {
    let sandbox = with_baseline();
    sandbox.exits(1, "-d short --baseline base.json --tolerance 9", &["genuine fell from 4 to 3"]);
    sandbox.refuses("-d old --baseline base.json -c HTER", &["criterion"]);
    sandbox.refuses("-d old --baseline base.json --distance", &["distance"]);
    sandbox.refuses("-d old --baseline base.json --tolerance rank@1=1", &["rank@1"]);
    sandbox.refuses("-d old --baseline base.json --tolerance eer=2", &["2%"]);
    sandbox.refuses("-d old --baseline old", &["not a report"]);
    sandbox.refuses("-d old --baseline base.json --report base.json", &["overwrite"]);
    sandbox.exits(0, "-d old better --report two.json", &[]);
    sandbox.exits(1, "-d old --baseline two.json", &["better (dev)", "missing"]);
    sandbox.write(
        "next.json",
        sandbox.text("base.json").replace("\"format_version\": 1", "\"format_version\": 2"),
    );
    sandbox.refuses("-d old --baseline next.json", &["newer"]);
}

#[test]
fn outputs_are_written_when_a_check_fails() {
    let sandbox = with_baseline();
    sandbox.exits(1, "-d worse --baseline base.json --report new.json --det det.svg", &[]);
    assert!(
        sandbox.text("new.json").contains("\"passed\": false") && sandbox.text("det.svg").contains("worse")
    );
}

/// This file is never made again: it stands for the baselines that users have stored.
#[test]
fn a_version_1_report_opens_as_a_baseline() {
    let arguments = format!("{TWO_SYSTEMS} -l PCA CNN --baseline testdata/report-v1.json");
    Sandbox::with_testdata().exits(0, &arguments, &["84 checks passed"]);
}

#[test]
fn every_command_takes_its_own_report_as_a_baseline() {
    let sandbox = Sandbox::with_testdata();
    let commands = [
        "collect testdata/results -r --fpir 0.1 --group-by site --subject-table testdata/subjects.csv",
        "detections -a testdata/faces/folds -d testdata/faces/cnn.txt --per-fold --min-score 1",
        "landmarks --truth testdata/landmarks/truth.csv --fitted testdata/landmarks/aam.csv --ci",
        "match testdata/features.csv --id-pattern '^\\d+' --verify",
        "gestures testdata/gestures/eer.csv --embeddings testdata/gestures/embeddings.csv --quantifier swipe-quality",
    ];
    for command in commands {
        sandbox.exits(0, &format!("{command} --report base.json --report all.pdf"), &[]);
        sandbox.exits(0, &format!("{command} --baseline base.json"), &["checks passed"]);
    }
    sandbox.refuses(&format!("{TWO_SYSTEMS} --baseline base.json"), &["gestures"]);
}
