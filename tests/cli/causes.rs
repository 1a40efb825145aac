//! `--explain`, on the faults that are planted in `testdata/faults`.

use std::fmt::Write;

use serde_json::Value;

use crate::sandbox::Sandbox;

const OPTIONS: &str = "--id-pattern '^(.*)/' --sample-table testdata/faults/samples.csv --explain";

/// The values of some fields in each row of the listings with this code.
fn found(report: &Value, code: &str, fields: &[&str]) -> Vec<String> {
    let listings = report["listings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|listing| listing["code"] == code);
    let row = |row: &Value| {
        fields
            .iter()
            .map(|&field| row[field].to_string().replace('"', ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    listings
        .flat_map(|listing| listing["rows"].as_array().unwrap())
        .map(row)
        .collect()
}

/// Every pair once, as `model probe score`, with the subjects and the cameras.
fn pairs(sandbox: &Sandbox) -> Vec<([String; 2], f64)> {
    let text = sandbox.text("testdata/faults/old.csv");
    let rows: Vec<_> = text
        .lines()
        .map(|line| {
            let (name, values) = line.split_once(',').unwrap();
            (
                name,
                values
                    .split(',')
                    .map(|value| value.parse().unwrap())
                    .collect::<Vec<f64>>(),
            )
        })
        .collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut pairs = Vec::new();
    for (place, (model, a)) in rows.iter().enumerate() {
        for (probe, b) in &rows[..place] {
            pairs.push((
                [model, probe].map(|name| (*name).to_owned()),
                dot(a, b) / (dot(a, a) * dot(b, b)).sqrt(),
            ));
        }
    }
    pairs
}

#[test]
fn vectors_and_their_scores_give_the_planted_faults_with_counts_that_a_naive_search_confirms() {
    let sandbox = Sandbox::with_testdata();
    let (pairs, table) = (pairs(&sandbox), sandbox.text("testdata/faults/samples.csv"));
    let text = |sign: f64| {
        pairs
            .iter()
            .fold(String::new(), |mut text, ([model, probe], score)| {
                writeln!(text, "{model} {probe} {}", sign * score).unwrap();
                text
            })
    };
    sandbox.write("scores", text(1.0));
    sandbox.write("distances", text(-1.0));

    let is_cctv = |name: &String| table.contains(&format!("{name},cctv"));
    let is_suspect = |name: &String| ["p14/2.jpg", "p23/4.jpg"].contains(&name.as_str());
    let of_camera: Vec<_> = pairs
        .iter()
        .filter(|([a, b], _)| {
            a[..3] == b[..3] && !is_suspect(a) && !is_suspect(b) && (is_cctv(a) || is_cctv(b))
        })
        .collect();
    let errors = of_camera.iter().filter(|(_, score)| *score < 0.25).count();

    for input in [
        "match testdata/faults/old.csv --threshold 0.25",
        "scores --threshold 0.25",
        "distances --distance --threshold -0.25 --threads 1",
    ] {
        let report = sandbox.report(&format!("{input} {OPTIONS}"));
        let mut samples = found(
            &report,
            "suspect-samples",
            &["sample", "subject", "resembles", "accepted_of"],
        );
        samples.sort();
        assert_eq!(
            samples,
            ["p14/2.jpg p14 p37 5", "p23/4.jpg p23 p05 5"],
            "{input}"
        );
        assert_eq!(
            found(
                &report,
                "suspect-subjects",
                &["subject", "other", "accepted_of"]
            ),
            ["p08 p52 25"]
        );
        assert_eq!(found(&report, "hard-subjects", &["subject"])[0], "p41");
        assert_eq!(
            found(
                &report,
                "hard-conditions",
                &["column", "value", "errors", "errors_of"]
            ),
            [format!("camera cctv {errors} {}", of_camera.len())]
        );

        let plain = sandbox.report(&format!("{input} --id-pattern '^(.*)/'"));
        assert_eq!(plain["results"], report["results"]);
    }
}

#[test]
fn a_key_without_subjects_has_them_linked_and_its_own_columns_searched() {
    let sandbox = Sandbox::with_testdata();
    let (mut scores, mut key) = (
        "model,probe,score\n".to_owned(),
        "model,probe,label,camera\n".to_owned(),
    );
    let table = sandbox.text("testdata/faults/samples.csv");
    for ([model, probe], score) in pairs(&sandbox) {
        let camera = if table.contains(&format!("{probe},cctv")) {
            "cctv"
        } else {
            "other"
        };
        writeln!(scores, "{model},{probe},{score}").unwrap();
        writeln!(
            key,
            "{model},{probe},{},{camera}",
            u8::from(model[..3] == probe[..3])
        )
        .unwrap();
    }
    sandbox.write("scores", scores);
    sandbox.write("key", key);
    let report = sandbox.report("-d scores scores --dev-keys key --explain");
    assert_eq!(
        found(&report, "suspect-subjects", &["subject", "other"]),
        ["p08/1.jpg p52/1.jpg"; 2]
    );
    assert_eq!(found(&report, "hard-conditions", &["value"]), ["cctv"; 2]);
}

#[test]
fn a_comparison_says_where_the_new_system_lost() {
    let sandbox = Sandbox::with_testdata();
    let lost = |new: &str| {
        let report = sandbox.report(&format!("match testdata/faults/old.csv testdata/faults/{new}.csv {OPTIONS} --compare --resamples 20"));
        found(&report, "hard-conditions", &["value", "before"])
            .into_iter()
            .filter(|row| !row.ends_with("null"))
            .collect::<Vec<_>>()
    };
    assert!(lost("new")[0].starts_with("night"));
    assert!(lost("old").is_empty());
}

#[test]
fn clean_data_gives_nothing_and_bare_scores_say_what_they_lack() {
    let sandbox = Sandbox::with_testdata();
    let clean = sandbox.exits(
        0,
        "match testdata/features.csv --id-pattern '^(\\d+)_' --explain --format markdown",
        &[],
    );
    assert!(
        clean
            .stdout
            .contains("No sample seems mislabelled.\n\nNo two subjects seem to be one person.")
    );
    sandbox.write("bare", "1,0.9\n1,0.4\n0,0.5\n0,0.1\n");
    let bare = sandbox
        .exits(0, "bare --explain --report page.html", &[])
        .stdout;
    for needs in [
        "must name its model and its probe",
        "must name their subjects",
        "--sample-table",
    ] {
        assert!(
            bare.replace('\n', " ").contains(needs) && sandbox.text("page.html").contains(needs),
            "{needs}"
        );
    }
}

#[test]
fn the_frames_of_a_video_are_not_taken_for_independent() {
    // Phone x has 6 bad videos of 20, and phone y has 4, which is chance unless each frame counts.
    let mut rows = "video,label,phone,score\n".to_owned();
    for video in 0..80 {
        let (label, phone) = (video / 40, ["x", "y"][video % 2]);
        let is_bad = video % 40 / 2 < [6, 4][video % 2];
        for frame in 0..200 {
            writeln!(
                rows,
                "v{video},{label},{phone},{}",
                f64::from((label == 1) != is_bad) + f64::from(frame) / 1e4
            )
            .unwrap();
        }
    }
    let sandbox = Sandbox::with(&[("frames.csv", &rows)]);
    let conditions = |columns: &str| {
        found(
            &sandbox.report(&format!("frames.csv --explain --threshold 0.5 {columns}")),
            "hard-conditions",
            &["value"],
        )
    };
    assert!(conditions("").is_empty());
    sandbox.write(
        "frames.csv",
        rows.lines()
            .map(|row| format!("{}\n", row.split_once(',').unwrap().1))
            .collect::<String>(),
    );
    assert_eq!(conditions(""), ["x", "x"]);
}

#[test]
fn a_square_matrix_and_a_strict_threshold_give_the_same_suspects() {
    let sandbox = Sandbox::with_testdata();
    let findings = |arguments: &str| {
        let report = sandbox.report(&format!("{arguments} {OPTIONS}"));
        [
            ("suspect-samples", ["sample", "resembles"]),
            ("suspect-subjects", ["subject", "other"]),
            ("hard-subjects", ["subject", "errors"]),
        ]
        .map(|(code, fields)| found(&report, code, &fields))
    };
    let mut scores = std::collections::BTreeMap::<_, std::collections::BTreeMap<_, _>>::new();
    for ([a, b], score) in pairs(&sandbox) {
        for (row, column, score) in [
            (&a, &b, score),
            (&b, &a, score),
            (&a, &a, 1.0),
            (&b, &b, 1.0),
        ] {
            scores
                .entry(row.clone())
                .or_default()
                .insert(column.clone(), score.to_string());
        }
    }
    let mut matrix = format!(
        "name,{}\n",
        Vec::from_iter(scores.keys().cloned()).join(",")
    );
    for (name, row) in scores {
        writeln!(
            matrix,
            "{name},{}",
            Vec::from_iter(row.into_values()).join(",")
        )
        .unwrap();
    }
    sandbox.write("matrix.csv", matrix);
    let usual = findings("match testdata/faults/old.csv");
    assert_eq!(findings("matrix.csv"), usual);
    assert_eq!(
        findings("match testdata/faults/old.csv --threshold 0.7")[..2],
        usual[..2]
    );
}
