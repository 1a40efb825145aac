use serde_json::Value;

use crate::sandbox::{Sandbox, compressed, scores};

fn tree() -> Sandbox {
    let (good, poor) = (
        scores(&[3.0, 4.0], &[1.0, 2.0]),
        scores(&[1.0, 4.0], &[2.0, 3.0]),
    );
    let sandbox = Sandbox::with(&[
        ("r/a/nonorm/scores-dev", &good),
        ("r/a/nonorm/scores-eval", &poor),
        ("r/b/scores-dev.csv", &poor),
        ("r/b/scores-dev.bak", ""),
    ]);
    sandbox.write("r/b/scores-eval.csv.gz", &compressed(good.as_bytes())[0].1);
    sandbox
}

fn systems(report: &Value) -> Vec<&str> {
    let mut names: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["system"].as_str().unwrap())
        .collect();
    names.dedup();
    names
}

#[test]
fn experiments_are_named_by_directory_and_sorted_best_first() {
    let sandbox = tree();
    assert_eq!(systems(&sandbox.report("collect r")), ["a/nonorm", "b"]);
    assert_eq!(
        systems(&sandbox.report("collect r --sort eer")),
        ["b", "a/nonorm"]
    );
    assert_eq!(
        systems(&sandbox.report("collect r --sort dev.auc")),
        ["a/nonorm", "b"]
    );
    assert_eq!(
        systems(&sandbox.report("collect r/a/nonorm r/b")),
        ["r/a/nonorm", "r/b"]
    );
}

#[test]
fn a_broken_experiment_does_not_hide_the_rest() {
    let sandbox = tree();
    sandbox.write("r/c/scores-dev", "a a p 1\na b p x\n");
    sandbox.write("r/d/scores-eval", "");
    let run = sandbox.exits(
        2,
        "collect r --format json --require 'eer <= 100%'",
        &["scores-dev:2", "no development scores"],
    );
    assert_eq!(
        systems(&serde_json::from_str(&run.stdout).unwrap()),
        ["a/nonorm", "b"]
    );
}

#[test]
fn finding_nothing_says_what_was_looked_for() {
    tree().refuses(
        "collect r --dev-name dev.txt --eval-name test.txt",
        &["dev.txt", "test.txt"],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_loops_end() {
    let sandbox = tree();
    sandbox.write("elsewhere/scores-dev", scores(&[1.0], &[0.0]));
    std::os::unix::fs::symlink("..", sandbox.path("r/a/up")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", sandbox.path("r/linked")).unwrap();
    assert_eq!(
        systems(&sandbox.report("collect r")),
        ["a/nonorm", "b", "linked"]
    );
}
