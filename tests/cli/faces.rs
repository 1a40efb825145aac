//! WIDER FACE and the landmark benchmarks.

use std::io::Write;

use crate::sandbox::{Sandbox, assert_metrics, doubles};

const WIDER: &str = "detections -a testdata/wider/ground_truth -d";
const FILES: [&str; 2] = [
    "testdata/wider/predictions/0--Fair/a.txt",
    "testdata/wider/predictions/1--Hall/b.txt",
];

/// From the highest score down, the detections are: on an easy face, on a medium one, on one that no
/// setting keeps, on nothing, again on the medium one, on an easy one, on nothing, and on a hard one.
/// The sixth and the seventh are too close for the 1,000 thresholds to part them.
#[track_caller]
fn assert_the_three_settings(sandbox: &Sandbox, predictions: &str) {
    let results = sandbox.metrics(&format!("{WIDER} {predictions}"));
    assert_eq!(results.len(), 3);
    assert_metrics(
        &results[0],
        &[
            ("faces", 2.0),
            ("false_positives", 2.0),
            ("ap", (1.0 + 2.0 / 4.0) / 2.0),
        ],
    );
    assert_metrics(
        &results[1],
        &[
            ("faces", 3.0),
            ("false_positives", 3.0),
            ("ap", (2.0 + 3.0 / 6.0) / 3.0),
        ],
    );
    assert_metrics(
        &results[2],
        &[("faces", 4.0), ("ap", (2.0 + 2.0 * 4.0 / 7.0) / 4.0)],
    );
}

#[test]
fn wider_ignores_the_faces_that_a_setting_does_not_keep_in_any_order_of_rows() {
    let sandbox = Sandbox::with_testdata();
    assert_the_three_settings(&sandbox, "testdata/wider/predictions");
    for file in FILES {
        let text = sandbox.text(file);
        let mut rows: Vec<_> = text.lines().collect();
        rows[2..].reverse();
        sandbox.write(file, rows.join("\r\n"));
    }
    assert_the_three_settings(&sandbox, "testdata/wider/predictions");
    sandbox.exits(
        0,
        &format!("{WIDER} testdata/wider/predictions"),
        &["falling score"],
    );
}

#[test]
fn wider_predictions_may_be_an_archive_or_one_file() {
    let sandbox = Sandbox::with_testdata();
    let (mut tar, mut zip) = (
        tar::Builder::new(Vec::new()),
        zip::ZipWriter::new(std::io::Cursor::new(Vec::new())),
    );
    for file in FILES {
        tar.append_path_with_name(sandbox.path(file), file).unwrap();
        zip.start_file(file, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&sandbox.bytes(file)).unwrap();
    }
    tar.append_path_with_name(sandbox.path(FILES[0]), "./.ipynb_checkpoints/copy.txt")
        .unwrap();
    let tar = zstd::encode_all(&tar.into_inner().unwrap()[..], 1).unwrap();
    sandbox.write("all.tar.zst", &tar);
    sandbox.write("all.zip", zip.finish().unwrap().into_inner());
    sandbox.write("all.txt", FILES.map(|file| sandbox.text(file)).concat());
    for predictions in ["all.tar.zst", "all.zip", "all.txt"] {
        assert_the_three_settings(&sandbox, predictions);
    }
    sandbox.write("cut.tar.zst", &tar[..tar.len() - 9]);
    sandbox.refuses(&format!("{WIDER} cut.tar.zst"), &["cut.tar.zst"]);
}

#[test]
fn wider_has_checks_a_breakdown_and_needs_every_image() {
    let sandbox = Sandbox::with_testdata();
    let run = format!("{WIDER} testdata/wider/predictions");
    sandbox.exits(
        0,
        &format!("{run} --require 'ap >= 70%' --report old.json --pr pr.svg"),
        &[],
    );
    sandbox.exits(1, &format!("{run} --require 'ap >= 80%'"), &[]);
    sandbox.exits(
        0,
        &format!("{run} --require 'Medium.ap >= 80%'"),
        &["1 check"],
    );
    sandbox.exits(1, &format!("{run} --require 'hard.ap >= 80%'"), &[]);
    sandbox.refuses(&format!("{run} --require 'herd.ap >= 80%'"), &["`herd`"]);
    let table = sandbox
        .exits(
            0,
            &format!("{run} testdata/wider/predictions --metrics ap"),
            &[],
        )
        .stdout;
    assert!(table.find("medium") < table.find("hard"), "{table}");
    assert!(sandbox.text("pr.svg").contains("AP 83.33%"));
    let breakdown = &sandbox.report(&format!("{run} --min-score 0.5"))["listings"][1]["rows"];
    let found = |kind: &str| {
        breakdown
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["kind_of_face"] == kind)
            .unwrap()["recall"]
            .clone()
    };
    assert_eq!(
        [
            found("50 to 100 px"),
            found("20 to 50 px"),
            found("Heavy blur")
        ],
        [0.5, 1.0, 0.0]
    );

    std::fs::remove_file(sandbox.path(FILES[1])).unwrap();
    sandbox.refuses(&run, &["1--Hall/b", "--allow-missing"]);
    sandbox.exits(
        1,
        &format!("{run} --allow-missing --baseline old.json"),
        &[],
    );
}

#[test]
fn widers_text_annotations_ignore_invalid_and_empty_boxes() {
    let truth = "e/a.jpg\n3\n0 0 40 40 0 0 0 0 0 0\n90 0 40 40 0 0 0 1 0 0\n200 0 0 9 0 0 0 0 0 0\ne/b.jpg\n0\n0 0 0 0 0 0 0 0 0 0\n";
    let sandbox = Sandbox::with(&[
        ("truth", truth),
        (
            "found",
            "a\n2\n90 0 40 40 0.9\n0 0 40 40 0.2\nb\n1\n0 0 9 9 0.5\n",
        ),
    ]);
    sandbox.gives(
        "detections -a truth -d found",
        &[("faces", 1.0), ("false_positives", 1.0), ("ap", 0.5)],
    );
    sandbox.exits(0, "detections -a truth -d found", &["easy, medium or hard"]);
}

#[test]
fn files_of_general_object_detection_are_named() {
    let (xml, yolo) = (
        "<?xml version=\"1.0\"?>\n<annotation>\n</annotation>\n",
        "0 0.5 0.5 0.2 0.2\n",
    );
    let sandbox = Sandbox::with(&[
        ("voc/a.xml", xml),
        ("voc/b.xml", xml),
        ("yolo/a.txt", yolo),
        ("yolo/b.txt", yolo),
        ("coco.json", "{\"images\": [], \"annotations\": []}"),
    ]);
    for (path, name) in [
        ("voc", "PASCAL VOC"),
        ("yolo", "YOLO"),
        ("coco.json", "COCO"),
    ] {
        let run = sandbox.exits(2, &format!("detections -a {path} -d {path}"), &[name]);
        assert_eq!(run.stderr.lines().count(), 1);
    }
}

/// Points a unit apart on a line, all moved down by `error`.
fn shape(points: u32, error: f64) -> Vec<f64> {
    (0..points)
        .flat_map(|point| [f64::from(point) + 0.5, 7.5 + error])
        .collect()
}

fn spelled(values: &[f64], separator: &str) -> String {
    values
        .iter()
        .map(f64::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}

#[test]
fn wflws_flags_give_overlapping_groups() {
    let row = |flags: &str, path: &str| {
        format!(
            "{} 0 0 99 99 {flags} {path}\n",
            spelled(&shape(98, 0.0), " ")
        )
    };
    let rows = [
        row("1 0 0 0 1 0", "e/a.jpg"),
        row("1 0 0 0 0 0", "e/a.jpg"),
        row("0 0 0 0 0 0", "e/b.jpg"),
    ];
    let sandbox = Sandbox::with(&[
        ("list", &rows.concat()),
        ("turned", &[&rows[2][..], &rows[0], &rows[1]].concat()),
    ]);
    // The outer eye corners are 12 apart.
    sandbox.write(
        "fits.npy",
        doubles(
            "(3, 98, 2)",
            &[0.6, 1.8, 0.0].map(|error| shape(98, error)).concat(),
        ),
    );
    let report = sandbox.report("landmarks --truth list --fitted fits.npy --protocol wflw");
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[1]["group"], &results[2]["group"]),
        (3, &"pose".into(), &"occlusion".into())
    );
    assert_metrics(&results[0]["metrics"], &[("nme", 0.2 / 3.0), ("auc", 0.5)]);
    assert_metrics(
        &results[1]["metrics"],
        &[("nme", 0.1), ("failure_rate", 0.5)],
    );
    assert_metrics(&results[2]["metrics"], &[("nme", 0.05)]);
    sandbox.refuses(
        "landmarks --truth list --fitted turned",
        &["turned:1", "same order"],
    );
    let grouped = "landmarks --truth list --fitted fits.npy --group-by sex --face-table t";
    sandbox.write("t", "name,sex\ne/a.jpg,f\ne/a.jpg,m\ne/b.jpg,m\n");
    assert_metrics(
        &sandbox.metrics(&format!("{grouped} --protocol wflw"))[1],
        &[("nme", 0.05)],
    );
    sandbox.write("t", "name,sex\ne/b.jpg,m\ne/a.jpg,m\ne/a.jpg,f\n");
    sandbox.refuses(grouped, &["t:2", "same order"]);
}

#[test]
fn the_subsets_of_300w_come_from_folders_or_a_table() {
    let rows = |errors: [f64; 4]| {
        let faces = ["helen/a", "lfpw/b", "ibug/c", "afw/d"].iter().zip(errors);
        faces
            .map(|(name, error)| format!("{name}.jpg,{}\n", spelled(&shape(68, error), ",")))
            .collect::<String>()
    };
    // The outer eye corners are 9 apart.
    let sandbox = Sandbox::with(&[
        ("truth", &rows([0.0; 4])),
        ("fits", &rows([0.09, 0.27, 0.9, 0.5])),
        (
            "sets",
            "kind,image,set\nx,ibug/c.png,challenging\nx,helen/a.png,common\ny,lfpw/b.png,common\ny,afw/d.png,-\n",
        ),
    ]);
    let run = "landmarks --truth truth --fitted fits --protocol 300w";
    for options in ["", "--group-by set --face-table sets"] {
        let results = sandbox.metrics(&format!("{run} {options}"));
        assert_metrics(&results[1], &[("nme", 0.1), ("failure_rate", 1.0)]);
        assert_metrics(&results[2], &[("nme", 0.02), ("faces", 2.0)]);
    }
    assert_eq!(
        sandbox.metrics(&format!("{run} --group-by folder")).len(),
        5
    );
}
