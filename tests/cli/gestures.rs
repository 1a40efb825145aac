use crate::sandbox::{Sandbox, assert_metrics};

#[test]
fn a_perfect_estimate_on_orthogonal_gestures_scores_one() {
    let sandbox = Sandbox::with(&[
        ("t", "gesture,score,eer\na,98,2\nb,95,5\nc,80,20\n"),
        ("e", "a,1,0,0\nb,0,1,0\nc,0,0,1\n"),
    ]);
    sandbox.gives(
        "gestures t --embeddings e",
        &[
            ("rank_deviation", 0.0),
            ("trend_match", 0.0),
            ("icgd", 0.0),
            ("normalized_acceptance", 1.0),
        ],
    );
    assert!(sandbox.metrics("gestures t")[0]["normalized_acceptance"].is_null());
    sandbox.exits(0, "gestures t", &["--embeddings"]);
    sandbox.gives("gestures t --beta 0", &[("normalized_acceptance", 1.0)]);
}

#[test]
fn two_gestures_in_reverse() {
    let sandbox = Sandbox::with(&[
        ("t", "Gesture;EER (%);Score\na;1,5;0\nb;2,5;1\n"),
        ("e", "a,1,0\na,-1,0\nb,3,4\n"),
    ]);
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
    sandbox.gives(
        "gestures t --ties biomquant",
        &[("relevance", 2.0 - 7.0 / 3.0 * half)],
    );
}

/// In gesture a, the centroids are 4 apart and the spreads 2 and 0; in b, 3 apart, and 2 and 2.
fn with_subjects(padding: usize) -> Sandbox {
    let rows = [
        "a,1,1", "a,1,3", "a,5,2", "a,5,2", "b,1,1", "b,1,3", "b,4,1", "b,4,3",
    ]
    .map(|row| format!("{row}{}\n", ",0".repeat(padding)));
    Sandbox::with(&[
        ("t", "gesture,eer\na,1\nb,2\n"),
        ("e", &rows.concat()),
        ("s", &"p\np\nq\nq\n".repeat(2)),
    ])
}

#[test]
fn quantifiers_give_their_scores() {
    let report = with_subjects(0).report(
        "gestures t --embeddings e --subjects s --quantifier dgbqa delta-distance swipe-quality",
    );
    let expected = [
        3_f64.exp() - 0.25,
        0.5,
        0.25 / (3.1875_f64 + 4.0 + 1.0).sqrt(),
    ];
    (0..3).for_each(|system| {
        assert_metrics(
            &report["listings"][system]["rows"][0],
            &[("score", expected[system])],
        )
    });
}

/// Of the gestures a and b.
fn scores_by(quantifier: &str, sandbox: &Sandbox) -> [f64; 2] {
    let report = sandbox.report(&format!(
        "gestures t --embeddings e --subjects s --quantifier {quantifier}"
    ));
    [0, 1].map(|row| {
        report["listings"][0]["rows"][row]["score"]
            .as_f64()
            .unwrap()
    })
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2]) {
    assert!(
        (0..2).all(|row| (found[row] - expected[row]).abs() < 1e-9),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn masterface_gives_its_scores_in_few_and_in_many_dimensions() {
    let scores = |dimensions: usize| scores_by("masterface", &with_subjects(dimensions - 2));
    // The power is 2.301 D + 14.819 at u = 4, and 1.865 D + 11.113 at u = 3.
    assert_near(scores(2).map(f64::ln), [19.421, 14.843]);
    // Scores that overflow are divided by the largest, which leaves b a power of −(0.436 D +
    // 3.706).
    assert_near(scores(500).map(f64::ln), [0.0, -221.706]);
    assert_near(scores(2000), [1.0, 0.0]);
}

#[test]
fn generative_capacity_is_the_ratio_of_two_caps() {
    // Unit vectors on a great circle: gesture, subject, degrees and copies.
    let samples = [
        ("a", "p", 0.0, 1),
        ("a", "p", 60.0, 1),
        ("a", "q", 60.0, 1),
        ("a", "q", 180.0, 1),
        ("b", "p", 0.0, 1),
        ("b", "p", 60.0, 1),
        ("b", "q", 60.0, 28),
        ("b", "q", 120.0, 1),
    ];
    let embeddings = samples.map(|(gesture, _, degrees, copies)| {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        format!("{gesture},{cos},{},{}\n", 0.6 * sin, 0.8 * sin).repeat(copies)
    });
    let subjects = samples.map(|(_, subject, _, copies)| format!("{subject}\n").repeat(copies));
    let sandbox = Sandbox::with(&[
        ("t", "gesture,eer\na,1\nb,2\n"),
        ("e", &embeddings.concat()),
        ("s", &subjects.concat()),
    ]);
    // In three dimensions, a cap's share is 1 − cos.
    let cap = |degrees: f64| 1.0 - degrees.to_radians().cos();
    // a spans 180° and its subjects 60° and 120°, so θ = 90° and φ = (30° + 60°) / 2.
    // In b, the lowest dot products are −½ twice and ½ 29 times. Their 5% quantile, midway from the
    // second to the third, is 0, so θ = 45°. Each subject spans 60°, so φ = 30°.
    assert_near(
        scores_by("generative-capacity", &sandbox),
        [cap(90.0) / cap(45.0), cap(45.0) / cap(30.0)],
    );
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
        Sandbox::with(&[("t", &format!("gesture,score,eer\n{table}"))])
            .refuses("gestures t", &[says]);
    }
    let sandbox = with_subjects(0);
    sandbox.refuses("gestures t", &["`score`", "--embeddings"]);
    sandbox.refuses("gestures t --embeddings e", &["--subjects"]);
    sandbox.refuses("gestures t --embeddings e --labels s", &["`p`"]);
    sandbox.refuses(
        "gestures t --embeddings e --subjects s --quantifier generative-capacity",
        &["length 1"],
    );
}
