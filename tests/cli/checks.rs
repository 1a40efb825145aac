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
        &[
            "old (dev): eer is 25.000%, but must be <= 10.000%",
            "1 of 2",
        ],
    );
}

#[test]
fn a_requirement_never_passes_by_accident() {
    let sandbox = with_baseline();
    sandbox.refuses("-d old --require 'err <= 1%'", &["`eer`"]);
    sandbox.refuses("-d old --require 'eval.eer <= 1%'", &["no eval set"]);
    sandbox.refuses("-d old --require 'iapmr <= 1%'", &["iapmr"]);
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
    sandbox.exits(
        1,
        "-d worse --baseline base.json",
        &["eer rose from 25.000% to 50.000%", "min_cllr rose"],
    );
    sandbox.exits(0, "-d worse --baseline base.json --tolerance 200%", &[]);
    let named = sandbox.exits(
        1,
        "-d worse --baseline base.json --tolerance 200% --tolerance fnmr=10%",
        &["fnmr rose", "10.000%"],
    );
    assert_eq!(named.stderr.matches("FAILED").count(), 1);
}

#[test]
fn a_baseline_never_passes_by_accident() {
    let sandbox = with_baseline();
    sandbox.exits(
        1,
        "-d short --baseline base.json --tolerance 900%",
        &["genuine fell from 4 to 3"],
    );
    sandbox.refuses("-d old --baseline base.json -c HTER", &["criterion"]);
    sandbox.refuses("-d old --baseline base.json --distance", &["distance"]);
    sandbox.refuses(
        "-d old --baseline base.json --tolerance rank@1=1%",
        &["rank@1"],
    );
    sandbox.refuses("-d old --baseline base.json --tolerance eer=2", &["2%"]);
    sandbox.refuses("-d old --baseline old", &["not a report"]);
    sandbox.refuses(
        "-d old --baseline base.json --report base.json",
        &["overwrite"],
    );
    sandbox.exits(0, "-d old better --report two.json", &[]);
    sandbox.exits(
        1,
        "-d old --baseline two.json",
        &["better (dev)", "missing"],
    );
    sandbox.write(
        "next.json",
        sandbox
            .text("base.json")
            .replace("\"format_version\": 2", "\"format_version\": 3"),
    );
    sandbox.refuses("-d old --baseline next.json", &["newer"]);
}

#[test]
fn outputs_are_written_when_a_check_fails() {
    let sandbox = with_baseline();
    sandbox.exits(
        1,
        "-d worse --baseline base.json --report new.json --det det.svg",
        &[],
    );
    assert!(
        sandbox.text("new.json").contains("\"passed\": false")
            && sandbox.text("det.svg").contains("worse")
    );
}

/// These files are never made again: they stand for the baselines that users have stored.
#[test]
fn every_version_1_report_opens_as_a_baseline() {
    let (sandbox, scores) = (
        Sandbox::with_testdata(),
        format!("{TWO_SYSTEMS} -l PCA CNN"),
    );
    for (name, command, checks) in [
        ("scores", &*scores, 84),
        (
            "collect",
            "collect testdata/results -r -x -m --fpir 0.1 --group-by site --subject-table testdata/subjects.csv",
            232,
        ),
        (
            "keyed",
            "-d testdata/trials/scores.txt --dev-keys testdata/trials/key.txt --mindcf --calibrate --ci --resamples 96",
            // Its 150 impostors cannot resolve the fourteenth, fnmr@0.001.
            13,
        ),
        (
            "fddb",
            "detections -a testdata/faces/folds -d testdata/faces/cnn.txt --per-fold --min-score 1",
            54,
        ),
        (
            "boxes",
            "detections -a testdata/faces/boxes.txt -d testdata/faces/windows.txt --nms 0.3",
            10,
        ),
        (
            "landmarks",
            "landmarks --truth testdata/landmarks/truth.csv --fitted testdata/landmarks/aam.csv --markup ibug68 --normalize corners",
            8,
        ),
        (
            "match",
            "match testdata/features.csv --id-pattern '^\\d+' --verify",
            16,
        ),
        (
            "gestures",
            "gestures testdata/gestures/eer.csv --embeddings testdata/gestures/embeddings.csv --quantifier swipe-quality",
            8,
        ),
    ] {
        let arguments = format!("{command} --baseline testdata/reports-v1/{name}.json");
        sandbox.exits(0, &arguments, &[&format!("{checks} checks passed")]);
    }
}

#[test]
fn every_report_of_release_0_2_opens_as_a_baseline() {
    let sandbox = Sandbox::with_testdata();
    for (name, command, checks) in [
        (
            "scores",
            "-s testdata/results/pca -d scores-dev -e scores-eval --group-by site --subject-table testdata/subjects.csv --rr --cllr --mindcf --ci --resamples 96",
            122,
        ),
        (
            "collect",
            "collect testdata/results --fuse mean --group-by site --subject-table testdata/subjects.csv --fpir 0.1",
            270,
        ),
        (
            "tandem",
            "testdata/spoofing.csv --columns score=cm --asv-column asv --metrics spoof_eer,min_tdcf,t_eer --group-by attack_type",
            43,
        ),
        (
            "pad",
            "testdata/spoofing.csv --columns score=cm --protocol pad",
            12,
        ),
        (
            "quality",
            "testdata/results/pca/scores-dev --quality testdata/quality.csv --folds 5",
            16,
        ),
        (
            "fddb",
            "detections -a testdata/faces/folds -d testdata/faces/cnn.txt --per-fold --min-score 1",
            54,
        ),
        (
            "wider",
            "detections -a testdata/wider/ground_truth -d testdata/wider/predictions",
            30,
        ),
        (
            "landmarks",
            "landmarks --truth testdata/landmarks/truth.csv --fitted testdata/landmarks/aam.csv --group-by side --face-table testdata/reports-v1/0.2.0/sides.csv",
            24,
        ),
        (
            "match",
            "match testdata/features.csv --id-pattern '^[0-9]+' --cameras testdata/feature-cameras.txt --verify --group-by half --subject-table testdata/reports-v1/0.2.0/halves.csv",
            49,
        ),
        (
            "trials",
            "match testdata/features.csv --trials testdata/feature-trials.txt --protocol voxceleb",
            13,
        ),
        (
            "gestures",
            "gestures testdata/gestures/eer.csv --embeddings testdata/gestures/embeddings.csv --subjects testdata/gestures/subjects.txt",
            8,
        ),
    ] {
        let arguments = format!("{command} --baseline testdata/reports-v1/0.2.0/{name}.json");
        sandbox.exits(0, &arguments, &[&format!("{checks} checks passed")]);
    }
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
        sandbox.exits(
            0,
            &format!("{command} --report base.json --report all.pdf"),
            &[],
        );
        sandbox.exits(
            0,
            &format!("{command} --baseline base.json"),
            &["checks passed"],
        );
    }
    sandbox.refuses(
        &format!("{TWO_SYSTEMS} --baseline base.json"),
        &["gestures"],
    );
}

#[test]
fn a_system_that_lacks_what_is_required_fails() {
    let good = scores(&[3.0, 4.0], &[1.0, 2.0]);
    let with_attack = good.clone() + "a attack x 0\n";
    let sandbox = Sandbox::with(&[
        ("r/a/scores-dev", &with_attack),
        ("r/a/scores-eval", &good),
        ("r/b/scores-dev", &good),
    ]);
    sandbox.exits(
        1,
        "collect r --require 'eval.hter <= 5%' --report j.xml",
        &["b (eval): it has no eval set"],
    );
    assert!(
        sandbox
            .text("j.xml")
            .contains("<failure message=\"it has no eval set")
    );
    sandbox.exits(
        1,
        "collect r --require 'dev.iapmr <= 5%'",
        &["b (dev): it has no iapmr"],
    );
}

#[test]
fn a_bare_number_that_would_let_everything_pass_is_refused() {
    let sandbox = with_baseline();
    for tolerance in ["2", "0.5", "0.1", "eer=0.1", "auc=2"] {
        sandbox.refuses(
            &format!("-d worse --baseline base.json --tolerance {tolerance}"),
            &["%"],
        );
    }
    for check in [
        "eer <= 1",
        "fnmr < 0.5",
        "delta_eer <= 0.2",
        "delta_auc >= -1",
        "auc >= 95",
    ] {
        sandbox.refuses(&format!("-d old worse --require '{check}'"), &["%"]);
    }
    sandbox.exits(
        0,
        "-d old --baseline base.json --tolerance 0.09 --tolerance d_prime=2",
        &[],
    );
    sandbox.exits(
        0,
        "-d old --require 'eer <= 0.49' --require 'eer <= 50%' --require 'auc >= 0.8'",
        &[],
    );
}

#[test]
fn failures_are_shown_and_must_have_a_limit() {
    let sandbox = Sandbox::with(&[
        (
            "r/failing/scores-dev",
            &scores(&[9.0, f64::NAN, f64::NAN, f64::NAN], &[1.0, 2.0, 3.0, 4.0]),
        ),
        (
            "r/honest/scores-dev",
            &scores(&[9.0, 8.0, 7.0, 3.5], &[1.0, 2.0, 3.0, 4.0]),
        ),
        ("truth", "a,0,0,9,9\nb,0,0,9,9\n"),
        ("fits", "a,0,0,9,9\n"),
    ]);
    let command = "-d r/failing/scores-dev --require 'eer <= 1%'";
    sandbox.exits(1, command, &["leaves out 3 failures", "fta"]);
    sandbox.exits(
        1,
        &format!("{command} --require 'failed >= 0'"),
        &["leaves out"],
    );
    sandbox.exits(
        1,
        &format!("{command} --require 'fta <= 1%'"),
        &["fta is 37.500%", "1 of 2"],
    );
    sandbox.exits(0, &format!("{command} --require 'fta <= 40%'"), &[]);
    sandbox.exits(
        1,
        "landmarks --truth truth --fitted fits --require 'nme <= 1%'",
        &["failure_rate"],
    );
    for (format, heading) in [
        ("table", "FTA"),
        ("markdown", "FTA"),
        ("latex", "FTA"),
        ("csv", "fta"),
    ] {
        let table = sandbox
            .run(&format!(
                "collect r --sort eer --metrics eer --format {format}"
            ))
            .stdout;
        assert!(
            table.contains(heading) && table.find("honest") < table.find("failing"),
            "{table}"
        );
        assert!(
            format != "latex" || table.contains("honest & \\textbf{25.00}"),
            "{table}"
        );
    }
}

#[test]
fn at_a_fixed_threshold_each_rate_is_compared() {
    let sandbox = Sandbox::with(&[
        ("old", &scores(&[0.4, 0.9], &[0.1, 0.2])),
        ("new", &scores(&[0.6, 1.1], &[0.3, 0.55])),
    ]);
    sandbox.exits(0, "-d old --threshold 0.5 --report b.json", &[]);
    sandbox.exits(
        1,
        "-d new --threshold 0.5 --baseline b.json --tolerance d_prime=9",
        &["fmr rose from 0.000% to 50.000%", "1 of"],
    );
}

#[test]
fn too_few_trials_prove_no_low_rate() {
    let sandbox = Sandbox::with(&[("s", &scores(&[2.0; 300], &[0.0; 1000]))]);
    let says = ["1,000 non-mated trials", "at least 1,000,000"];
    sandbox.exits(1, "-d s --require 'fmr <= 1e-6'", &says);
    sandbox.exits(1, "-d s --require 'fnmr@1e-6 <= 5%'", &says);
    sandbox.exits(1, "-d s --far-value 1e-6 --require 'fnmr <= 5%'", &says);
    sandbox.exits(
        1,
        "-d s --require 'upper(fnmr@1e-6) <= 5%'",
        &["no interval"],
    );
    sandbox.exits(
        0,
        "-d s --require 'fmr <= 1e-3' --require 'fnmr@1e-3 <= 5%' --require 'fmr == 0'",
        &[],
    );
}

#[test]
fn a_limit_can_be_put_on_either_end_of_an_interval() {
    let sandbox = Sandbox::with_testdata();
    sandbox.write("s", scores(&[2.0; 300], &[0.0; 300]));
    sandbox.exits(
        0,
        "-d s --require 'upper(fmr) <= 1.3%' --require 'dev.lower(fmr) == 0'",
        &[],
    );
    sandbox.exits(
        1,
        "-d s --require 'UPPER(dev.fmr) <= 1.2%'",
        &["upper(fmr) is 1.222%"],
    );
    sandbox.exits(1, "-d s --require 'lower(d_prime) >= 1'", &["no interval"]);
    let not_worse = "-s testdata/results --resamples 64 --require 'lower(delta_eer) <= 0'";
    sandbox.exits(
        0,
        &format!("{not_worse} -d pca/scores-dev cnn/scores-dev"),
        &[],
    );
    sandbox.exits(
        1,
        &format!("{not_worse} -d cnn/scores-dev pca/scores-dev"),
        &[],
    );
}

#[test]
fn a_threshold_can_be_set_by_the_upper_bound_of_its_fmr() {
    let sandbox = Sandbox::with_testdata();
    let command = "-d testdata/results/pca/scores-dev --resamples 96 --require 'upper(fmr) <= 2%'";
    let threshold = sandbox.metrics(&format!("{command} --far-upper 2%"))[0]["threshold"]
        .as_f64()
        .unwrap();
    sandbox.exits(
        1,
        &format!("{command} --threshold {}", threshold - 0.01),
        &[],
    );
    sandbox.refuses(
        &format!("{command} --far-upper 1e-4"),
        &["36,887 impostor scores"],
    );
}

#[test]
fn a_run_that_breaks_says_so_in_its_junit_file() {
    let sandbox = with_baseline();
    sandbox.write("r/a/scores-dev", "a a p oops\n");
    for (broken, says) in [
        ("-d nowhere", "nowhere"),
        ("-d old --no-such-option", "no-such"),
        ("collect r --report p.pdf", "scores-dev"),
    ] {
        sandbox.exits(0, "-d old --require 'eer <= 30%' --report j.xml", &[]);
        sandbox.exits(
            2,
            &format!("{broken} --require 'eer <= 30%' --report j.xml"),
            &[],
        );
        let junit = sandbox.text("j.xml");
        assert!(
            junit.contains("errors=\"1\"") && junit.contains(says),
            "{junit}"
        );
    }
    assert!(
        sandbox
            .exits(2, "-d nowhere --format junit", &[])
            .stdout
            .contains("<error")
    );
    sandbox.write("input.xml", sandbox.text("old"));
    sandbox.refuses("-d ./input.xml --report input.xml", &["overwrite"]);
    assert_eq!(sandbox.text("input.xml"), sandbox.text("old"));
}
