use crate::sandbox::{Sandbox, assert_metrics};

const TRUTH: &str = "x/a\n1\n30 20 1.570796 50 50 1\nx/b\n1\n30 20 1.570796 50 50 1\n";

#[test]
fn names_match_in_any_order_and_the_official_files_are_written() {
    let sandbox = Sandbox::with(&[
        ("t", TRUTH),
        (
            "d",
            "x/b.JPG\r\n0\r\nx/a.jpg\r\n2\r\n30 20 1.570796 50 50 0.9\r\n5 5 0 200 200 0.00001\r\n",
        ),
    ]);
    sandbox.gives(
        "fddb -a t -d d --no-clip -r out",
        &[
            ("tpr", 0.5),
            ("cont_tpr", 0.5),
            ("false_positives", 1.0),
            ("ap", 0.5),
        ],
    );
    assert_eq!(
        sandbox.text("outDiscROC.txt"),
        "0.5 1 1e-05\n0.5 0 0.9\n0 0 1.79769e+308\n"
    );
    assert_eq!(sandbox.text("outContROC.txt"), "0.5 1\n0.5 0\n0 0\n");
}

#[test]
fn regions_are_clipped_to_sizes_that_must_be_known() {
    let sandbox = Sandbox::with(&[
        ("t", "a\n1\n0 0 9 9 1\n"),
        ("d", "a\n1\n0 0 39 9 0.9\n"),
        ("sizes", "a 10 10\n"),
    ]);
    sandbox.refuses(
        "detections -a t -d d",
        &["-i DIR", "--image-sizes", "--no-clip"],
    );
    sandbox.gives(
        "detections -a t -d d --no-clip",
        &[("tpr", 0.0), ("cont_tpr", 0.25)],
    );
    sandbox.gives(
        "detections -a t -d d --image-sizes sizes",
        &[("tpr", 1.0), ("cont_tpr", 1.0)],
    );
}

#[test]
fn written_sizes_stand_in_for_the_photographs() {
    let sandbox = Sandbox::with_testdata();
    let arguments = "detections -a testdata/faces/folds -d testdata/faces/cnn.txt";
    let expected = sandbox.metrics(&format!("{arguments} --write-image-sizes sizes.tsv"));
    std::fs::remove_dir_all(sandbox.path("testdata/faces/originalPics")).unwrap();
    assert_eq!(
        sandbox.metrics(&format!("{arguments} --image-sizes sizes.tsv")),
        expected
    );
}

#[test]
fn a_list_restricts_the_run_and_folds_are_summarised() {
    let sandbox = Sandbox::with(&[
        ("t/1.txt", "a\n1\n0 0 9 9 1\n"),
        ("t/2.txt", "b\n1\n0 0 9 9 1\n"),
        ("d", "a\n1\n0 0 9 9 1\nb\n0\n"),
        ("l", "a.png\n"),
    ]);
    sandbox.gives(
        "detections -a t -d d --no-clip -l l",
        &[("images", 1.0), ("tpr", 1.0)],
    );
    let report = sandbox.report("detections -a t -d d --no-clip --per-fold");
    assert_metrics(
        &report["results"][2]["metrics"],
        &[("faces", 1.0), ("tpr", 0.0)],
    );
    assert_metrics(
        &report["listings"][0]["rows"][1],
        &[("mean", 0.5), ("standard_deviation", 0.5_f64.sqrt())],
    );
}

#[test]
fn boxes_follow_the_voc_protocol() {
    let sandbox = Sandbox::with(&[
        ("t", "a 0 0 9 9\na 50 50 59 59\n"),
        ("d", "a 50 50 59 59 .7\na 1 0 10 9 .8\na 0 0 9 9 .9\n"),
    ]);
    sandbox.gives(
        "detections -a t -d d",
        &[
            ("ap", 5.0 / 6.0),
            ("ap_11", 28.0 / 33.0),
            ("false_positives", 1.0),
        ],
    );
    sandbox.gives(
        "detections -a t -d d --nms 0.3",
        &[("ap", 1.0), ("detections", 2.0)],
    );
    sandbox.gives(
        "detections -a t -d d --min-score 0.8 -1 --false-positives 0",
        &[
            ("precision@0.8", 0.5),
            ("missed@0.8", 1.0),
            ("recall@-1", 1.0),
            ("tpr@0", 0.5),
        ],
    );
    sandbox.write("d", "score,file,xmin,xmax,ymin,ymax\n0.5,a.jpg,0,9,0,4\n");
    sandbox.gives("detections -a t -d d", &[("tpr", 0.5)]);
    sandbox.gives("detections -a t -d d --iou 0.51", &[("tpr", 0.0)]);
}

#[test]
fn bad_detections_are_refused_with_their_line() {
    let cases: [(&str, &[&str]); 9] = [
        ("x/a\n2\n1 1 9 9 1\nx/b\n0\n", &["d:4", "count on line 2"]),
        (
            "x/a\n1\n1 1 9 9 1\n1 1 9 9 1\nx/b\n0\n",
            &["d:4", "more follow"],
        ),
        ("x/b\n0\nx/a\n4000000000\n", &["d:4", "cut short"]),
        ("x/a\n0\nx/b\n0\nx/a.png\n0\n", &["d:5", "again"]),
        ("x/a\n0\nx/b\n0\nx/c\n0\n", &["d:5", "x/c"]),
        ("x/a\n0\n", &["x/b", "--allow-missing"]),
        ("x/a\n1\n1 1 9 9 nan\n", &["d:3", "finite"]),
        ("x/a\n1\n1 1 -9 9 1\n", &["d:3", "negative"]),
        ("x/a\n1\n1e12 1 0 9 9 1\n", &["d:3", "limit"]),
    ];
    for (detections, says) in cases {
        Sandbox::with(&[("t", TRUTH), ("d", detections)])
            .refuses("detections -a t -d d --no-clip", says);
    }
}

#[test]
fn the_worst_images_are_drawn_with_a_panel_for_each_score() {
    let sandbox = Sandbox::with_testdata();
    let arguments = "detections -a testdata/faces/boxes.txt -d testdata/faces/windows.txt --nms 0.3 --min-score 0.4 1.4 --worst 1";
    sandbox.exits(0, &format!("{arguments} --draw worst.svg"), &[]);
    let picture = sandbox.text("worst.svg");
    assert!(
        picture.matches("<image").count() == 2
            && picture.contains("Score ≥ 0.4: 2 true, 3 false, 1 missed")
    );
}

#[test]
fn a_name_leads_neither_reading_nor_writing_out_of_its_directory() {
    let sandbox = Sandbox::with(&[
        ("t", "../../up 0 0 9 9\n"),
        ("d", "../../up 0 0 9 9 1\n"),
        ("photos/other", ""),
    ]);
    sandbox.refuses("detections -a t -d d -i photos --draw out", &["outside"]);
    sandbox.exits(0, "detections -a t -d d --draw out", &[]);
    assert!(sandbox.path("out/0001-______up.png").exists());
}

#[test]
fn published_curves_join_the_panel_of_their_kind() {
    let sandbox = Sandbox::with(&[
        ("t", "a 0 0 9 9\n"),
        ("d", "a 0 0 9 9 1\n"),
        ("Rival-DiscROC.txt", "0.5 3 0.1\n"),
        ("Rival-ContROC.txt", "0.25 3\n"),
    ]);
    sandbox.exits(
        0,
        "detections -a t -d d --published Rival-DiscROC.txt Rival-ContROC.txt --curves c.csv",
        &[],
    );
    assert!(
        [
            "Rival,false_positives,tpr,3,0.5",
            "Rival,false_positives,cont_tpr,3,0.25"
        ]
        .iter()
        .all(|row| sandbox.text("c.csv").contains(row))
    );
}

#[test]
fn a_header_of_a_box_list_is_followed_or_asked_about() {
    let with = |detections: &str| Sandbox::with(&[("t", "a 10 10 50 50\n"), ("d", detections)]);
    with("image_path,probability,x0,y0,x1,y1\na,.9,10,10,50,50\n")
        .gives("detections -a t -d d", &[("ap", 1.0)]);
    with("image,score,a,b,c,d\na,1,10,10,50,50\n").offers("detections -a t -d d", &[("ap", 1.0)]);
    with("a 60 60 90 90 .9\n").exits(0, "detections -a t -d d", &["order of its columns"]);
}

#[test]
fn a_short_first_row_is_no_title() {
    for first in ["first.jpg 10", "first 10 10 50"] {
        Sandbox::with(&[
            ("t", &format!("{first}\nb.jpg 0 0 9 9\n")),
            ("d", "b 0 0 9 9 1\n"),
        ])
        .refuses("detections -a t -d d", &["t:1"]);
    }
}

const ONE_FACE: &str = "a 0 0 9 9\n";
/// The face, the face again, a stray box, and a faint one in an image with no face.
const FOUR_BOXES: &str = "a 0 0 9 9 0.9\na 0 0 9 4 0.8\na 50 50 59 59 0.85\n=b 0 0 9 9 0.1\n";

#[test]
fn false_positives_are_written_as_a_list_of_boxes() {
    let sandbox = Sandbox::with(&[("faces", ONE_FACE), ("found", FOUR_BOXES)]);
    let run = "detections -a faces -d found --write-false-positives out.csv";
    sandbox.gives(run, &[("false_positives", 3.0)]);
    let confident =
        "image,left,top,right,bottom,score,overlap\na,50,50,59,59,0.85,0\na,0,0,9,4,0.8,0.5\n";
    assert_eq!(
        sandbox.text("out.csv"),
        format!("{confident}'=b,0,0,9,9,0.1,0\n")
    );
    sandbox.exits(0, &format!("{run} --min-score 0.88 0.5"), &[]);
    assert_eq!(sandbox.text("out.csv"), confident);
    sandbox.gives("detections -a faces -d out.csv", &[("detections", 2.0)]);
    sandbox.refuses(
        "detections -a faces -d found out.csv --write-false-positives x",
        &["for each system"],
    );
}

#[test]
fn detections_without_annotations_are_counted_and_drawn() {
    let sandbox = Sandbox::with(&[
        ("found", FOUR_BOXES),
        ("relative", "a 0.1 0.1 0.5 0.5 0.9\n"),
    ]);
    let run = "detections -d found --nms 0.3 --min-score 0.05 0.88 --draw out.svg --write-false-positives out.csv --report all.html";
    sandbox.gives(
        run,
        &[
            ("images", 2.0),
            ("detections", 3.0),
            ("detections@0.05", 3.0),
            ("detections@0.88", 1.0),
        ],
    );
    let drawing = sandbox.text("out.svg");
    assert!(
        drawing.contains("Score ≥ 0.05: 2 detections")
            && drawing.contains("Score ≥ 0.88: 1 detection")
    );
    assert!(!drawing.contains("False detection"));
    assert_eq!(sandbox.text("out.csv").lines().count(), 4);
    sandbox.gives("detections -d relative", &[("detections", 1.0)]);
    for option in ["--roc r.pdf", "--worst 1", "--ci", "-r out"] {
        sandbox.refuses(&format!("detections -d found {option}"), &["--annotations"]);
    }
}
