use crate::sandbox::{Sandbox, assert_metrics};

#[test]
fn a_perfect_estimate_on_orthogonal_gestures_scores_one() {
    let sandbox = Sandbox::with(&[
        ("t", "gesture,score,eer\na,98,2\nb,95,5\nc,80,20\n"),
        ("e", "a,1,0,0\nb,0,1,0\nc,0,0,1\n"),
    ]);
    sandbox.gives(
        "gestures t --embeddings e",
        &[("rank_deviation", 0.0), ("trend_match", 0.0), ("icgd", 0.0), ("normalized_acceptance", 1.0)],
    );
    assert!(sandbox.metrics("gestures t")[0]["normalized_acceptance"].is_null());
    sandbox.exits(0, "gestures t", &["--embeddings"]);
    sandbox.gives("gestures t --beta 0", &[("normalized_acceptance", 1.0)]);
}

#[test]
fn two_gestures_in_reverse() {
    let sandbox =
        Sandbox::with(&[("t", "Gesture;EER (%);Score\na;1,5;0\nb;2,5;1\n"), ("e", "a,1,0\na,-1,0\nb,3,4\n")]);
    let half = 0.5_f64.sqrt();
    // Of nine cosines, five are within a gesture, two are 0.6 and two are negative.
    let expected = [
        ("rank_deviation", 1.0),
        ("trend_match", 8.0 * half),
        ("relevance", 1.5 - 1.5 * half),
        ("icgd", 1.2 / 7.0),
    ];
    sandbox.gives("gestures t --embeddings e", &expected);
}

#[test]
fn a_tie_loses_no_gesture_unless_asked() {
    let sandbox = Sandbox::with(&[("t", "gesture,score,eer\na,1,2\nb,3,2\nc,2,5\n")]);
    sandbox.exits(0, "gestures t", &["--ties biomquant"]);
    let half = 0.5_f64.sqrt();
    sandbox.gives("gestures t", &[("relevance", 2.0 + half)]);
    sandbox.gives("gestures t --ties biomquant", &[("relevance", 2.0 - 7.0 / 3.0 * half)]);
}

/// In gesture a, the centroids are 4 apart and the spreads 2 and 0; in b, 3 apart, and 2 and 2.
fn with_subjects(padding: usize) -> Sandbox {
    let rows = ["a,1,1", "a,1,3", "a,5,2", "a,5,2", "b,1,1", "b,1,3", "b,4,1", "b,4,3"]
        .map(|row| format!("{row}{}\n", ",0".repeat(padding)));
    Sandbox::with(&[
        ("t", "gesture,eer\na,1\nb,2\n"),
        ("e", &rows.concat()),
        ("s", &"p\np\nq\nq\n".repeat(2)),
    ])
}

#[test]
fn quantifiers_give_their_scores() {
    let report = with_subjects(0)
        .report("gestures t --embeddings e --subjects s --quantifier dgbqa delta-distance swipe-quality");
    let expected = [3_f64.exp() - 0.25, 0.5, 0.25 / (3.1875_f64 + 4.0 + 1.0).sqrt()];
    (0..3).for_each(|system| {
        assert_metrics(&report["listings"][system]["rows"][0], &[("score", expected[system])])
    });
}

#[test]
fn masterface_works_in_many_dimensions() {
    with_subjects(2000)
        .gives("gestures t --embeddings e --subjects s --quantifier masterface", &[("trend_match", 0.0)]);
}

#[test]
fn what_is_undefined_is_refused() {
    for (table, says) in [
        ("a,1,2\n", "at least two"),
        ("a,1,2\nb,2,3\nTotal,3,5\n", "t:4"),
        ("a,1,2\nb,1,3\n", "same score"),
        ("a,1,2\nb,2,2\n", "same EER"),
        ("a,1,2\na,2,3\n", "t:3"),
    ] {
        Sandbox::with(&[("t", &format!("gesture,score,eer\n{table}"))]).refuses("gestures t", &[says]);
    }
    let sandbox = with_subjects(0);
    sandbox.refuses("gestures t", &["`score`", "--embeddings"]);
    sandbox.refuses("gestures t --embeddings e", &["--subjects"]);
    sandbox.refuses("gestures t --embeddings e --labels s", &["`p`"]);
    sandbox.refuses("gestures t --embeddings e --subjects s --quantifier generative-capacity", &["length 1"]);
}
