//! Groups that show only their own numbers, and gates that a team keeps.

use crate::sandbox::{Sandbox, assert_metrics};

const SITES: &str =
    "label,score,site\n1,.9,a\n1,.8,a\n1,.7,a\n1,.2,a\n0,.1,a\n0,.6,a\n0,.3,b\n0,.15,b\n";

#[test]
fn a_group_has_only_its_own_rates() {
    let sandbox = Sandbox::with(&[("s", SITES), ("failed", &format!("{SITES}1,nan,b\n"))]);
    let run = "--group-by site --threshold 0.5";
    let rows = sandbox.metrics(&format!("s {run} -x -m --ci"));
    assert_metrics(
        &rows[0],
        &[
            ("fmr_max_over_overall", 2.0),
            ("fnmr_max_over_overall", 1.0),
        ],
    );
    assert_metrics(&rows[2], &[("genuine", 0.0), ("fmr", 0.0), ("auc", 0.875)]);
    assert!(rows[2]["fnmr"].is_null());
    assert!(sandbox.run(&format!("s {run}")).stdout.contains("b*"));
    sandbox.exits(1, &format!("s {run} --require 'b.fnmr <= 30%'"), &[]);
    sandbox.exits(
        0,
        &format!("s {run} --require 'fnmr <= 30%' --require 'overall.fmr <= 30%'"),
        &["skips 1 group"],
    );
    let failed = &sandbox.metrics(&format!("failed {run} -x -m --ci --det d.svg"))[2];
    assert_metrics(failed, &[("failed", 1.0), ("frr", 1.0)]);
    assert!(
        ["fnmr", "eer", "auc", "cllr", "min_dcf"]
            .iter()
            .all(|key| failed[key].is_null())
    );
    sandbox.exits(
        1,
        &format!("failed {run} --require 'eer <= 49%' --require 'fta <= 40%'"),
        &["(dev, b)"],
    );
}

#[test]
fn a_few_impostors_give_the_hull_of_many_copies_of_them() {
    let genuine: String = (0..400)
        .map(|score| format!("1 {}.5 1\n", score / 2))
        .collect();
    let with = |copies: u32| {
        Sandbox::with(&[("s", &format!("{genuine}0 -3 {copies}\n0 20.5 {copies}\n0 20.7 {copies}\n0 90 {copies}\n0 300 {copies}\n"))]).metrics("s --columns label,score,count -x -m").remove(0)
    };
    let many = with(1000);
    assert_metrics(
        &with(1),
        &["auc", "eer_rocch", "min_cllr", "min_dcf"].map(|key| (key, many[key].as_f64().unwrap())),
    );
}

#[test]
fn groups_get_ranks_and_fold_accuracy() {
    let table = "model,subject,probe,score,site\na,a,p,.9,x\nb,a,p,.1,x\nb,b,q,.3,y\na,b,q,.4,y\na,a,r,.8,x\nb,a,r,.2,x\nb,b,s,.7,y\na,b,s,.1,y\n";
    let rows = Sandbox::with(&[("s", table)]).metrics("s --group-by site --rank 1 --folds 2");
    assert_metrics(
        &rows[1],
        &[("probes", 2.0), ("rank@1", 1.0), ("accuracy", 1.0)],
    );
    assert_metrics(&rows[2], &[("rank@1", 0.5), ("accuracy", 0.5)]);
}

#[test]
fn a_stored_group_with_borrowed_counts_still_serves_as_a_baseline() {
    let sandbox = Sandbox::with_testdata();
    sandbox.write("s", SITES);
    let run = "s --group-by site --threshold 0.5 --baseline testdata/reports-v1/borrowed.json";
    sandbox.exits(0, run, &["checks passed"]);
    sandbox.write("s", SITES.replace("0,.3,b", "0,.55,b"));
    sandbox.exits(
        1,
        &format!("{run} --baseline-metrics fmr"),
        &["(dev, b): fmr rose"],
    );
}

#[test]
fn a_baseline_compares_what_it_is_told_to() {
    let sandbox = Sandbox::with(&[("old", SITES), ("new", &SITES.replace("1,.7,a", "1,.12,a"))]);
    sandbox.exits(0, "old --report b.json", &[]);
    let run = "new --baseline b.json --baseline-metrics";
    let table = sandbox
        .exits(
            1,
            &format!("{run} eer --tolerance eer=1.5x"),
            &["1 of 4 checks failed"],
        )
        .stdout;
    assert!(
        table.lines().any(|line| line
            .split_whitespace()
            .eq(["new", "EER", "25.000%", "50.000%", "+25.000%", "FAILED"])),
        "{table}"
    );
    sandbox.exits(0, &format!("{run} eer --tolerance 2x"), &[]);
    sandbox.exits(
        1,
        &format!("{run} fnmr@1% --tolerance 9x"),
        &["cannot resolve"],
    );
    sandbox.refuses(&format!("{run} cllr"), &["no such value"]);
    sandbox.refuses("old --where site=a --baseline b.json", &["where was"]);
}

#[test]
fn a_system_that_lacks_a_data_set_fails() {
    Sandbox::with(&[
        ("r/a/x.txt", SITES),
        ("r/a/y.txt", SITES),
        ("r/b/x.txt", SITES),
    ])
    .exits(
        1,
        "collect r --pattern {system}/{dataset}.txt --require 'eer <= 30%'",
        &["FAILED b: it has no results on `y`"],
    );
}

#[test]
fn settings_come_from_a_file_unless_they_are_typed() {
    let sandbox = Sandbox::with(&[
        ("s", SITES),
        (
            "ci/gate.toml",
            "dev-files = [\"../s\"]\nthreshold = 0.5\nmindcf = true\ntitle = \"Ours\"\nseed = 3\nheader = true\nreport = \"out.xml\"\ntolerance = [\"1%\"]\n",
        ),
        ("bad.toml", "requre = 1\n"),
    ]);
    sandbox.gives("--config ci/gate.toml", &[("fmr", 0.25), ("min_dcf", 0.25)]);
    assert!(sandbox.text("ci/out.xml").contains("<testcase"));
    sandbox.gives("s --config ci/gate.toml --threshold 0.65", &[("fmr", 0.0)]);
    sandbox.gives(
        "--config=ci/gate.toml --criterion FMR --far-value 50%",
        &[("fmr", 0.5)],
    );
    sandbox.refuses("s --config bad.toml", &["bad.toml", "`requre`"]);
    sandbox.write("bad.toml", "");
    sandbox.refuses("s --config bad.toml", &["no settings"]);
}

#[test]
fn either_error_may_set_the_threshold() {
    let sandbox = Sandbox::with(&[("s", SITES)]);
    sandbox.gives(
        "s --frr-value 25% --metrics threshold@25%,fmr@0,fmr@1",
        &[
            ("threshold", 0.65),
            ("fnmr", 0.25),
            ("threshold@0.25", 0.45),
            ("fmr@0", 0.5),
            ("fmr@1", 0.0),
        ],
    );
}
