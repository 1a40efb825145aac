//! Scores, vectors and shapes in files that are not rows of text.

use std::io::Write;

use crate::sandbox::{Sandbox, compressed, doubles, npy, npz};

/// Of the trials in `testdata/formats`: one of 5 and one of 7 are on the wrong side.
const TWELVE: [(&str, f64); 3] = [("genuine", 5.0), ("impostor", 7.0), ("eer", 6.0 / 35.0)];
const TWO: [(&str, f64); 3] = [("genuine", 1.0), ("impostor", 1.0), ("eer", 0.0)];

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn what_other_libraries_write_gives_one_result() {
    let sandbox = Sandbox::with_testdata();
    for input in [
        "pandas.parquet",
        "polars.parquet",
        "pyarrow.parquet",
        "pyarrow.parquet --worst 1",
        "duckdb",
        "run.npz",
        "run.npz:scores,labels",
        "run.npz:scores --dev-keys run.npz:labels",
        "scores.npy --dev-keys labels.npy",
        "struct.mat",
        "struct.mat:run.scores --dev-keys labels.npy",
        "classes.mat",
        "--genuine-files classes.mat:genuine --impostor-files classes.mat:impostor",
    ] {
        sandbox.gives(&format!("-s testdata/formats {input}"), &TWELVE);
    }
    for file in ["pandas.parquet", "run.npz", "classes.mat"] {
        let bytes = sandbox.bytes(&format!("testdata/formats/{file}"));
        assert!(
            sandbox.pipe("-", &bytes).stdout.contains("17.143%"),
            "{file}"
        );
        sandbox.write("packed", &compressed(&bytes)[0].1);
        sandbox.gives("packed", &TWELVE);
        sandbox.write(
            &format!("tree/{file}/scores-dev.{}", file.split_once('.').unwrap().1),
            bytes,
        );
    }
    assert_eq!(sandbox.metrics("collect tree").len(), 3);
}

#[test]
fn lists_are_vectors_and_shapes() {
    let sandbox = Sandbox::with_testdata();
    for input in [
        "vectors.parquet",
        "vectors.mat",
        "vectors.mat:vectors --labels testdata/formats/vectors.parquet",
    ] {
        sandbox.gives(
            &format!("match testdata/formats/{input}"),
            &[("rank@1", 0.75)],
        );
    }
    sandbox.write("truth.jsonl", ["a", "b"].map(|name| {
        format!("{{\"name\": \"{name}\", \"width\": 9, \"points\": [[3,4], [13,4], [3,14], [13,14]]}}\n")
    }).concat());
    sandbox.gives(
        "landmarks --truth truth.jsonl --fitted testdata/formats/faces.parquet --normalize box",
        &[("missing", 1.0), ("nme", 0.5)],
    );
}

#[test]
fn a_shape_that_fits_both_orders_is_asked_about() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "truth",
        doubles("(1, 3, 2)", &[0.0, 0.0, 10.0, 0.0, 0.0, 10.0]),
    );
    sandbox.write(
        "fits",
        doubles(
            "(1, 3, 3)",
            &[3.0, 13.0, 3.0, 4.0, 4.0, 14.0, 7.0, 7.0, 7.0],
        ),
    );
    sandbox.offers(
        "landmarks --truth truth --fitted fits --normalize box --accept large-errors",
        &[("nme", 0.5)],
    );
}

#[test]
fn boxes_may_be_json_lines() {
    let row = |rest: &str| {
        format!("{{\"image\": \"a\", \"x1\": 0, \"y1\": 0, \"x2\": 9, \"y2\": 9{rest}}}\n")
    };
    let sandbox = Sandbox::with(&[("truth", &row("")), ("found", &row(", \"score\": 0.9"))]);
    sandbox.gives("detections -a truth -d found", &[("ap", 1.0)]);
}

#[test]
fn no_list_is_taken_for_another() {
    let faces = |shift: u8| {
        let points = format!(
            "{{\"left\": [{shift}, 0], \"right\": [{}, 10]}}",
            10 + shift
        );
        format!("{{\"image\": \"a\", \"box\": [1, 2, 30, 40], \"keypoints\": {points}}}\n")
    };
    let vectors = [
        ("a", "1, 0", 9),
        ("a", "1, 0.1", 0),
        ("b", "0, 1", 9),
        ("b", "0.1, 1", 0),
    ]
    .map(|(label, vector, x)| {
        format!("{{\"label\": \"{label}\", \"e\": [{vector}], \"at\": [{x}, 1]}}\n")
    });
    let sandbox = Sandbox::with(&[
        ("truth", &faces(0)),
        ("fits", &faces(1)),
        ("vectors", &vectors.concat()),
        ("boxes", "a 2 2 6 6\n"),
        (
            "sized",
            "{\"image_id\": \"a\", \"bbox\": [2, 2, 4, 4], \"score\": 0.9}\n",
        ),
        (
            "corners",
            "{\"image\": \"a\", \"score\": 0.9, \"xyxy\": [2, 2, 6, 6]}\n",
        ),
        (
            "several",
            "{\"image\": \"a\", \"boxes\": [[2, 2, 6, 6], [3, 3, 9, 9]], \"scores\": [0.9, 0.8]}\n",
        ),
    ]);
    sandbox.gives(
        "landmarks --truth truth --fitted fits --normalize box",
        &[("nme", 0.1)],
    );
    sandbox.offers("match vectors", &[("rank@1", 1.0)]);
    sandbox.offers("detections -a boxes -d sized", &[("ap", 1.0)]);
    sandbox.gives("detections -a boxes -d corners", &[("ap", 1.0)]);
    sandbox.refuses("detections -a boxes -d several", &["one box"]);
}

#[test]
fn arrays_that_make_no_table_are_listed() {
    let sandbox = Sandbox::with(&[]);
    let list = |values: &[f64]| doubles(&format!("({},)", values.len()), values);
    let (scores, labels) = (list(&[0.9, 0.1]), list(&[1.0, 0.0]));
    sandbox.write("s", &scores);
    sandbox.write("l", &labels);
    sandbox.write("long", list(&[1.0, 0.0, 0.0]));
    let extra = [
        ("scores", scores.clone()),
        ("labels", labels.clone()),
        ("loss", list(&[3.0; 5])),
    ];
    sandbox.write("extra", npz(&extra));
    sandbox.gives("extra", &TWO);
    assert!(sandbox.run("extra").stdout.contains("`loss`"));
    sandbox.write(
        "two",
        npz(&[
            ("dev_scores", scores),
            ("labels", labels),
            ("test_scores", list(&[0.5; 3])),
        ]),
    );
    sandbox.refuses("two", &["`test_scores` [3]", "two:NAME,NAME"]);
    sandbox.refuses("two:nothing", &["no array named `nothing`"]);
    sandbox.refuses("s", &["--dev-keys"]);
    sandbox.refuses("l --dev-keys s", &["swapped"]);
    sandbox.refuses("s --dev-keys long", &["2", "3"]);
}

#[test]
fn long_arrays_stay_aligned_across_threads() {
    const COUNT: usize = 700_000;
    let labels: Vec<_> = (0..COUNT).map(|row| u8::from(row % 7 == 0)).collect();
    let scores: Vec<_> = labels
        .iter()
        .map(|&label| 10.0 * f64::from(label) + 0.5)
        .collect();
    let sandbox = Sandbox::with(&[]);
    sandbox.write("s", doubles(&format!("({COUNT},)"), &scores));
    sandbox.write("l", npy("|b1", false, &format!("({COUNT},)"), &labels));
    sandbox.gives(
        "s --dev-keys l",
        &[("genuine", 1e5), ("impostor", 6e5), ("eer", 0.0)],
    );
}

#[test]
fn json_lines_are_a_table() {
    let genuine = "{\"label\": 1, \"score\": 0.9, \"pair\": {\"id\": \"a\\\"\"}}\r\n\n";
    let sandbox = Sandbox::with(&[]);
    let with = |rest: &str| sandbox.write("s", format!("{genuine}{rest}\n"));
    with(
        "{\"score\": -Infinity, \"label\": 0, \"pair\": null}\n{\"label\": 0, \"score\": NaN}\n{\"label\": 0}",
    );
    sandbox.gives("s", &[("genuine", 1.0), ("impostor", 1.0), ("failed", 2.0)]);
    with("{\"label\": 0, \"score\": 0.1");
    sandbox.refuses("s", &["s:3", "not one JSON object"]);
    with("{\"label\": 0, \"score\": 0.1, \"score\": 0.2}");
    sandbox.refuses("s", &["s:3", "`score` occurs twice"]);
    with(&(genuine.repeat(9000) + "{\"label\": 0, \"score\": 0.1, \"attack\": \"mask\"}"));
    sandbox.refuses("s", &["s:18003", "`attack`"]);
}

#[test]
fn values_may_be_as_python_prints_them() {
    for text in [
        "tensor(1) tensor(0.9, device='cuda:0')\ntensor(0) tensor(0.1, device='cuda:0')\n",
        "label,score\nnp.True_,np.float32(0.9)\nnp.False_,[0.1]\n",
    ] {
        Sandbox::with(&[("s", text)]).gives("s", &TWO);
    }
    let pairs = Sandbox::with(&[("s", "label,score\n1,\"[0.1, 0.9]\"\n0,\"[0.8, 0.2]\"\n")]);
    pairs.refuses("s", &["s:2", "not a score"]);
}

#[test]
fn a_matrix_has_a_row_for_each_probe() {
    // Bob's second probe is taken for Ann.
    let expected = [
        ("genuine", 3.0),
        ("impostor", 3.0),
        ("rank@1", 2.0 / 3.0),
        ("auc", 8.0 / 9.0),
    ];
    let sandbox = Sandbox::with(&[
        ("named", ",ann,bob\nann,0.9,0.1\nbob,0.2,0.8\nbob,0.6,0.5\n"),
        (
            "samples",
            "probe;ann_0;bob_0\nann_1;0,9;0,1\nbob_1;0,2;0,8\nbob_2;0,6;0,5\n",
        ),
        ("bare", "0.9 0.1\n\n0.2 0.8\n0.6 0.5\n"),
        ("rows", "ann\nbob\nbob\n"),
        ("columns", "ann\nbob\n"),
    ]);
    let fortran = [0.9, 0.2, 0.6, 0.1, 0.8, 0.5_f64]
        .map(f64::to_le_bytes)
        .concat();
    sandbox.write("array", npy("<f8", true, "(3, 2)", &fortran));
    for input in [
        "named",
        "samples --id-pattern (.*)_",
        "bare --row-labels rows --column-labels columns",
        "array --row-labels rows --column-labels columns",
    ] {
        sandbox.gives(&format!("{input} --rr"), &expected);
    }
    sandbox.refuses(
        "array --row-labels rows",
        &["3 rows and 2 columns", "--column-labels"],
    );
    sandbox.refuses(
        "array --row-labels columns --column-labels rows",
        &["2 labels", "3 rows"],
    );
}

#[test]
fn no_sample_of_a_matrix_meets_itself() {
    let named = |[a, b, c]: [&str; 3]| {
        format!(",{a},{b},{c}\n{a},1,0.7,0.2\n{b},0.7,1,0.8\n{c},0.2,0.8,1\n")
    };
    let sandbox = Sandbox::with(&[
        ("people", &named(["ann", "ann", "bob"])),
        ("samples", &named(["ann_1", "ann_2", "bob_1"])),
        ("bare", "1 0.7 0.2\n0.7 1 0.8\n0.2 0.8 1\n"),
        ("half", "1 0.7 0.2\n0 1 0.8\n0 0 1\n"),
        ("labels", "ann\nann\nbob\n"),
    ]);
    for input in [
        "people",
        "samples --id-pattern (.*)_",
        "samples --row-labels labels",
        "bare --row-labels labels",
        "bare --row-labels labels --column-labels labels",
    ] {
        sandbox.gives(input, &[("genuine", 2.0), ("impostor", 4.0), ("auc", 0.5)]);
    }
    sandbox.refuses("samples", &["themselves", "--id-pattern"]);
    sandbox.refuses("half --row-labels labels", &["one side of the diagonal"]);
    sandbox.write("filled", "0 .1 .2 .3\n1 0 .4 .5\n1 1 0 .6\n1 1 1 0\n");
    sandbox.write("four", "a\na\nb\nb\n");
    sandbox.refuses("filled --row-labels four", &["one side of the diagonal"]);
    sandbox.write(
        "numbered",
        ",0,1,2,3\n0,.9,.1,.2,0\n1,.3,.8,.1,0\n2,.2,.4,.7,0\n3,0,0,0,.6\n",
    );
    sandbox.refuses("numbered", &["names no subjects"]);
}

#[test]
fn other_tables_are_not_taken_for_a_matrix() {
    let sandbox = Sandbox::with(&[
        ("shuffled", ",0,1\n1,0,0.1\n0,1,0.9\n2,0,0.2\n"),
        ("softmax", "label,real,fake\nreal,0.9,0.1\nfake,0.2,0.8\n"),
    ]);
    sandbox.gives("shuffled", &[("genuine", 1.0), ("impostor", 2.0)]);
    assert_eq!(sandbox.answers("softmax").len(), 2);
}

#[test]
fn sound_archives_are_read() {
    let text = b"1 0.9\n0 0.1\n";
    let mut long_names = tar::Builder::new(Vec::new());
    for (name, content) in [("._s", &b"\0\x05"[..]), ("s", text)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        long_names
            .append_data(&mut header, format!("{}/{name}", "d".repeat(120)), content)
            .unwrap();
    }
    let mut wide_window = zstd::Encoder::new(Vec::new(), 1).unwrap();
    wide_window.window_log(28).unwrap();
    wide_window.write_all(text).unwrap();
    let sandbox = Sandbox::with(&[]);
    for archive in [
        long_names.into_inner().unwrap(),
        wide_window.finish().unwrap(),
        [&compressed(text)[0].1[..], &[0; 700]].concat(),
        zip(&[("__MACOSX/._s", b"\0"), ("s", text)]),
    ] {
        sandbox.write("s", archive);
        sandbox.gives("s", &TWO);
    }
    sandbox.write("s", zip(&[("a", text), ("b", text)]));
    sandbox.refuses("s", &["several files", "`b`"]);
}

#[test]
fn a_subset_that_r_wrote_has_row_names() {
    let sandbox = Sandbox::with(&[
        ("s", "\"V1\" \"V2\"\n\"3\" 1 0.9\n\"7\" 0 0.1\n"),
        ("genuine", "\"x\"\n\"3\" 0.9\n"),
        ("impostor", "x\n7 0.1\n"),
    ]);
    sandbox.gives("s", &TWO);
    sandbox.gives("--genuine-files genuine --impostor-files impostor", &TWO);
}

#[test]
fn a_format_that_is_not_read_is_named_with_its_conversion() {
    let sandbox = Sandbox::with(&[]);
    for (content, says) in [
        (b"\x80\x04\x95".to_vec(), ["pickle", "read_pickle"]),
        (b"\x89HDF\r\n\x1a\n".to_vec(), ["HDF5", "h5py"]),
        (b"MATLAB 7.3 MAT-file".to_vec(), ["7.3", "-v7"]),
        (zip(&[("xl/workbook.xml", b"")]), ["workbook", "CSV"]),
        (zip(&[("a/data.pkl", b"")]), ["PyTorch", "numpy.save"]),
    ] {
        sandbox.write("s", content);
        sandbox.refuses("s", &says);
    }
}

#[test]
fn a_cut_binary_file_is_refused() {
    let sandbox = Sandbox::with_testdata();
    for file in ["pyarrow.parquet", "run.npz", "struct.mat", "classes.mat"] {
        let bytes = sandbox.bytes(&format!("testdata/formats/{file}"));
        for length in (4..bytes.len()).step_by(bytes.len() / 12) {
            sandbox.write("cut", &bytes[..length]);
            sandbox.refuses("cut", &["cut"]);
        }
    }
    sandbox.write("claims", npy("<f8", false, "(9000000000000,)", &[0; 16]));
    sandbox.refuses("claims --dev-keys claims", &["truncated"]);
}

#[test]
fn one_set_is_not_called_development() {
    let sandbox = Sandbox::with(&[("s", "1 0.9\n0 0.1\n")]);
    let page = sandbox
        .exits(0, "s s -l a b --det d.svg --report r.html", &[])
        .stdout
        + &sandbox.text("r.html");
    assert!(!page.to_lowercase().contains("development"));
    assert_eq!(sandbox.report("s"), sandbox.report("-d s"));
    assert_eq!(
        sandbox.report("-e s --require eval.eer<1%")["results"][0]["set"],
        "eval"
    );
    sandbox.refuses("-e s --epc e.svg", &["development"]);
    sandbox.refuses("colect .", &["`collect`"]);
}
