use serde_json::{Value, json};

use crate::benchmarks::listed;
use crate::sandbox::{Sandbox, TWO_SYSTEMS, assert_metrics, scores};

fn interval(result: &Value, key: &str) -> [f64; 2] {
    [0, 1].map(|end| result["intervals"][key][end].as_f64().unwrap())
}

fn notes(report: &Value) -> Vec<&str> {
    report["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| note["code"].as_str().unwrap())
        .collect()
}

#[test]
fn intervals_hold_their_estimate_and_follow_the_level_and_the_seed() {
    let sandbox = Sandbox::with_testdata();
    let result = |options: &str| {
        sandbox.report(&format!(
            "-d testdata/results/pca/scores-dev -x -r --resamples 96 {options}"
        ))["results"][0]
            .clone()
    };
    let (wide, narrow) = (result("--ci"), result("--ci 60%"));
    for key in [
        "fmr",
        "fnmr",
        "hter",
        "eer",
        "fnmr@0.01",
        "auc",
        "cllr",
        "rank@1",
    ] {
        let ([a, d], [b, c], value) = (
            interval(&wide, key),
            interval(&narrow, key),
            wide["metrics"][key].as_f64().unwrap(),
        );
        assert!(
            a < b && b <= value && value <= c && c < d,
            "{key}: {a} {b} {value} {c} {d}"
        );
    }
    assert_ne!(
        interval(&result("--ci --seed 1"), "auc"),
        interval(&wide, "auc")
    );
}

#[test]
fn errors_that_all_come_from_one_subject_are_uncertain() {
    let row = |trial: usize| {
        format!(
            "s{0} s{0} p{trial} {1}\ns{0} s{2} p{trial} 0\n",
            trial % 10,
            if trial.is_multiple_of(10) { 0 } else { 2 },
            (trial + 1) % 10
        )
    };
    let sandbox = Sandbox::with(&[("s", &(0..500).map(row).collect::<String>())]);
    let [low, high] = interval(
        &sandbox.report("-d s --threshold 1 --ci")["results"][0],
        "fnmr",
    );
    assert!(low == 0.0 && high >= 0.3, "{low} {high}");
}

#[test]
fn without_subjects_rows_are_resampled_and_no_errors_get_an_exact_bound() {
    let genuine: Vec<_> = (0..400)
        .map(|index| if index < 200 { 0.0 } else { 2.0 })
        .collect();
    let report =
        Sandbox::with(&[("s", &scores(&genuine, &[0.0; 100]))]).report("-d s --threshold 1 --ci");
    assert!(notes(&report).contains(&"rows-resampled"));
    let ([low, high], [none, bound]) = (
        interval(&report["results"][0], "fnmr"),
        interval(&report["results"][0], "fmr"),
    );
    assert!(
        (low - 0.451).abs() < 0.012 && (high - 0.549).abs() < 0.012,
        "{low} {high}"
    );
    assert!(none == 0.0 && ((1.0 - bound).powi(100) - 0.025).abs() < 1e-12);
}

#[test]
fn the_speakers_of_a_trial_list_are_found_and_resampled() {
    // All the errors are of one speaker in ten, whose 51 recordings form a chain.
    let rows = |trial: usize| {
        let (speaker, take) = (trial % 10, trial / 10);
        let (own, next, other) = (
            100 * speaker + take,
            100 * speaker + take + 1,
            100 * ((speaker + 1) % 10) + take,
        );
        format!(
            "r{own} r{next} target {}\nr{own} r{other} nontarget 0\n",
            if speaker == 0 { 0.5 } else { 2.0 }
        )
    };
    let report = Sandbox::with(&[("s", &(0..500).map(rows).collect::<String>())])
        .report("-d s --threshold 1 --ci");
    let [low, high] = interval(&report["results"][0], "fnmr");
    assert!(low == 0.0 && high >= 0.3, "{low} {high}");
    assert!(report["notes"].to_string().contains("into 10 subjects"));
}

#[test]
fn more_errors_never_lower_the_upper_bound() {
    let upper = |errors: usize| {
        let genuine: Vec<_> = (0..300)
            .map(|index| if index < errors { 0.0 } else { 2.0 })
            .collect();
        let report = Sandbox::with(&[("s", &scores(&genuine, &[0.5; 300]))])
            .report("-d s --threshold 1 --ci --resamples 200");
        ["fnmr", "hter", "eer"].map(|key| interval(&report["results"][0], key)[1])
    };
    let [none, one, two] = [0, 1, 2].map(upper);
    assert!(
        (0..3).all(|key| none[key] < one[key] && one[key] < two[key]),
        "{none:?} {one:?} {two:?}"
    );
    assert!(one[0] >= 0.0184 && two[0] >= 0.0238);
}

#[test]
fn costs_and_differentials_have_intervals_but_an_unresolved_fmr_has_none() {
    let options = "-m --fmr 1% 1e-4 --group-by site --subject-table testdata/subjects.csv --compare --resamples 96";
    let report = Sandbox::with_testdata().report(&format!(
        "-s testdata/results -d pca/scores-dev pca/scores-eval {options}"
    ));
    let second = &report["results"][3];
    for key in [
        "min_dcf",
        "act_dcf",
        "fmr_max_over_min",
        "fmr_gini",
        "delta_min_dcf",
        "delta_fmr_gini",
    ] {
        let ([low, high], value) = (
            interval(second, key),
            second["metrics"][key].as_f64().unwrap(),
        );
        assert!(
            low <= value && value <= high && low < high,
            "{key}: {low} {value} {high}"
        );
    }
    assert!(second["intervals"]["fnmr@0.0001"].is_null());
    assert!(
        report["notes"]
            .to_string()
            .contains("no interval for fnmr@0.0001\"")
    );
}

#[test]
fn systems_are_compared_in_pairs_where_they_share_subjects() {
    let sandbox = Sandbox::with_testdata();
    let report = sandbox.report("-s testdata/results -d pca/scores-dev pca/scores-dev cnn/scores-dev cnn/scores-eval --compare --resamples 64");
    assert_eq!(interval(&report["results"][1], "delta_eer"), [0.0, 0.0]);
    let verdicts = report["listings"][0]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["metric"] == "AUC")
        .map(|row| row["verdict"].clone());
    assert_eq!(
        verdicts.collect::<Vec<_>>(),
        ["no clear difference", "better", "better (not paired)"]
    );
    assert_eq!(notes(&report), ["not-paired"]);
    sandbox.exits(
        0,
        &format!("{TWO_SYSTEMS} --resamples 32 --require 'eval.delta_hter < 0'"),
        &["1 check passed"],
    );
}

#[test]
fn groups_are_measured_at_the_common_threshold() {
    let rows = |site: &str, false_matches: usize| {
        (0..10)
            .map(|index| format!("0,{},{site}\n", u8::from(index < false_matches)))
            .collect::<String>()
    };
    let sandbox = Sandbox::with(&[(
        "s",
        &format!(
            "label,score,Site\n1,1,n\n1,1,s\n1,0,s\n{}{}",
            rows("n", 1),
            rows("s", 4)
        ),
    )]);
    let results = sandbox.metrics("-d s --group-by site --threshold 0.5");
    assert_metrics(
        &results[0],
        &[
            ("fmr_max_over_min", 4.0),
            ("fmr_max_over_geomean", 2.0),
            ("fmr_gini", 0.6),
            ("fnmr_gini", 1.0),
        ],
    );
    assert_eq!(results[0]["fnmr_max_over_min"], "inf");
    assert_metrics(&results[2], &[("fmr", 0.4), ("fnmr", 0.5)]);
    sandbox.refuses("-d s --group-by age", &["`age`", "`Site`"]);
}

#[test]
fn a_group_may_come_from_the_key_and_borrows_the_class_that_it_lacks() {
    let sandbox = Sandbox::with(&[
        ("s", "u1 3\nu2 4\nu3 1\nu4 5\n"),
        (
            "k",
            "u1 - bonafide\nu2 - bonafide\nu3 X spoof\nu4 Y spoof\n",
        ),
    ]);
    let results =
        sandbox.metrics("-d s --dev-keys k --key-columns probe,kind,label --group-by kind");
    assert_eq!(
        results
            .iter()
            .map(|result| result["eer"].clone())
            .collect::<Vec<_>>(),
        [0.5, 0.0, 1.0]
    );
}

#[test]
fn with_a_table_an_impostor_trial_needs_both_subjects_in_the_group() {
    let sandbox = Sandbox::with(&[
        (
            "s",
            "a a p 2\nc c p 2\na b p 0\na c p 0\nc d p 0\nd c p 0\n",
        ),
        ("t", "id,sex\na,f\nb,f\nc,m\nd,m\n"),
    ]);
    let results = sandbox.metrics("-d s --group-by sex --subject-table t");
    assert_eq!(
        results
            .iter()
            .map(|result| result["impostor"].clone())
            .collect::<Vec<_>>(),
        [4, 1, 2]
    );
    sandbox.write("t", "id,sex\na,f\nb,f\nc,m\n");
    sandbox.refuses("-d s --group-by sex --subject-table t", &["s:5", "`d`"]);
}

#[test]
fn open_set_needs_the_rank_as_well_as_the_threshold() {
    let sandbox = Sandbox::with(&[(
        "s",
        "a a p .9\nb a p .2\nb b q .7\na b q .8\na x r .95\nb x r .1\na y s .3\nb y s .2\n",
    )]);
    sandbox.gives(
        "-d s --threshold 0.5 --fpir 0.5 0",
        &[
            ("fpir", 0.5),
            ("dir", 0.5),
            ("dir@0.5", 0.5),
            ("dir@0", 0.0),
        ],
    );
}

#[test]
fn two_score_values_are_calibrated_to_their_likelihood_ratios() {
    let sandbox = Sandbox::with(&[(
        "s",
        &scores(&[7.0, 7.0, 7.0, 5.0, f64::NAN], &[7.0, 5.0, 5.0, 5.0]),
    )]);
    let expected = [
        ("calibration_slope", 3_f64.ln()),
        ("calibration_offset", -6.0 * 3_f64.ln()),
        ("failed", 1.0),
        ("threshold", 0.0),
    ];
    sandbox.gives("-d s --calibrate", &expected);
    sandbox.gives("-d s --calibrate --distance", &expected);
    sandbox.exits(0, "-d s -x", &["--calibrate"]);
    sandbox.write("s", scores(&[1.0, 2.0], &[0.0, 1.0]));
    sandbox.refuses("-d s --calibrate", &["separable"]);
}

#[test]
fn written_calibrated_scores_give_the_calibrated_results() {
    let sandbox = Sandbox::with_testdata();
    let inputs = [
        "-s testdata/results/pca -d scores-dev -e scores-eval",
        "-d testdata/trials/scores.txt -e testdata/trials/scores.txt --dev-keys testdata/trials/key.txt --eval-keys testdata/trials/key.txt",
    ];
    for input in inputs {
        let mut calibrated = sandbox.metrics(&format!(
            "{input} -x --calibrate --write-scores d --write-eval-scores e"
        ));
        calibrated.iter_mut().for_each(|metrics| {
            metrics
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !key.starts_with("calibration"))
        });
        assert_eq!(calibrated, sandbox.metrics("-d d -e e -x"));
    }
}

#[test]
fn the_worst_rows_come_with_their_ids_and_lines() {
    let report = Sandbox::with(&[("s", &scores(&[5.0, 1.0, 3.0], &[2.0, 4.0, 4.0]))])
        .report("-d s --worst 1");
    assert_eq!(
        report["listings"][0]["rows"],
        json!([{"line": 2, "model": "a", "subject": "a", "probe": "a1", "score": 1.0}])
    );
    assert_eq!(
        report["listings"][1]["rows"],
        json!([{"line": 5, "model": "a", "subject": "b", "probe": "b1", "score": 4.0}])
    );
}

#[test]
fn the_epc_takes_thresholds_from_dev_and_errors_from_eval() {
    let sandbox = Sandbox::with(&[
        ("d", &scores(&[2.0, 6.0, 7.0, 8.0], &[0.0, 4.0])),
        (
            "e",
            &scores(&[0.5, 3.0, 6.0, 9.0], &[0.0, 2.0, 3.0, 4.0, 7.0]),
        ),
    ]);
    sandbox.exits(0, "-d d -e e --epc epc.svg --curves c.csv", &[]);
    let curves = sandbox.text("c.csv");
    let rows: Vec<Vec<_>> = curves
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    let columns =
        ["x", "y", "threshold"].map(|name| rows[0].iter().position(|head| *head == name).unwrap());
    let points: Vec<[f64; 3]> = rows
        .iter()
        .filter(|row| row[0] == "epc")
        .map(|row| columns.map(|column| row[column].parse().unwrap()))
        .collect();
    // With a weight w on FMR, dev's cut at 1 costs w / 2 and that at 5 costs (1 − w) / 4: they
    // cross at w = 1/3.
    // On eval, the HTER is (4/5 + 1/4) / 2 at 1, and (1/5 + 2/4) / 2 at 5.
    for expected in [
        [0.01, 0.525, 1.0],
        [0.33, 0.525, 1.0],
        [0.34, 0.35, 5.0],
        [0.99, 0.35, 5.0],
    ] {
        let is_it = |point: &[f64; 3]| {
            point
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-9)
        };
        assert!(
            points.iter().any(is_it),
            "{expected:?} is not in {points:?}"
        );
    }
    assert_eq!([points[0][0], points[points.len() - 1][0]], [0.0, 1.0]);
}

#[test]
fn the_doubt_about_a_class_with_no_errors_reaches_the_hter() {
    let impostor: Vec<_> = (0..2000)
        .map(|index| if index < 4 { 0.95 } else { 0.1 })
        .collect();
    let result = &Sandbox::with(&[("s", &scores(&[0.9; 20], &impostor))])
        .report("-d s --threshold 0.5 --ci --resamples 64")["results"][0];
    assert!(
        ["hter", "eer"]
            .iter()
            .all(|key| interval(result, key)[1] > interval(result, "fnmr")[1] / 2.0)
    );
}

#[test]
fn written_scores_never_replace_an_input_that_is_read_later() {
    let text = scores(&[1.0, 3.0], &[0.0, 2.0]);
    let sandbox = Sandbox::with(&[("d", &text), ("e", &text)]);
    sandbox.refuses("-d d -e e --calibrate --write-scores e", &["overwrite"]);
    assert_eq!(
        (
            sandbox.text("e"),
            sandbox.path("").read_dir().unwrap().count()
        ),
        (text, 2)
    );
}

#[test]
fn systems_on_the_same_rows_are_paired_without_ids() {
    // B is always a little worse than A, by far less than either varies.
    let (mut table, mut columns) = ("label,A,B\n".to_owned(), <[String; 3]>::default());
    for row in 0..400 {
        let (label, a) = (row % 2, f64::from(row * 37 % 101 + 30 * (row % 2)));
        let b = a - 2.0 * f64::from(label);
        table += &format!("{label},{a},{b}\n");
        for (column, value) in columns.iter_mut().zip([f64::from(label), a + 0.5, b + 0.5]) {
            *column += &format!("{value}\n");
        }
    }
    let [key, a, b] = &columns;
    let sandbox = Sandbox::with(&[("both.csv", &table), ("key", key), ("a", a), ("b", b)]);
    for inputs in ["both.csv --score-columns A B", "a b --dev-keys key"] {
        let report = sandbox.report(&format!("{inputs} --compare --metrics auc"));
        assert_eq!(listed(&report, "comparison")[0][5], "worse", "{inputs}");
    }
}

#[test]
fn a_subject_with_most_genuine_trials_leaves_the_fmr_its_own_interval() {
    let (sandbox, mut random) = (Sandbox::with(&[]), fastrand::Rng::with_seed(1));
    let mut rows = String::new();
    for model in 0..40 {
        for probe in 0..if model == 0 { 2000 } else { 2 } {
            rows += &format!("s{model} s{model} p{probe} {}\n", 0.8 + random.f64());
        }
        for subject in (0..40).filter(|&subject| subject != model) {
            rows += &format!("s{model} s{subject} p0 {}\n", random.f64());
        }
    }
    sandbox.write("s", rows);
    let report = sandbox.report("s --threshold 0.9 --ci --resamples 200");
    let high = report["results"][0]["intervals"]["fmr"][1]
        .as_f64()
        .unwrap();
    assert!((0.1..0.16).contains(&high), "{high}");
    assert_eq!(notes(&report), ["unequal-subjects"]);
}
