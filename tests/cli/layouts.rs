//! Files that gave a wrong number or were refused for their form, and results that cannot be meant.

use crate::sandbox::{Sandbox, doubles, npy};

/// Twenty rows of each class, with an AUC of 0.045 if higher scores mean more alike.
fn reversed(row: impl Fn(bool, u32) -> String) -> String {
    (0..40)
        .map(|index| row(index < 20, if index < 20 { index } else { index - 6 }) + "\n")
        .collect()
}
const TURNED: [(&str, f64); 2] = [("genuine", 20.0), ("auc", 0.955)];
const CROSSED: [(&str, f64); 3] = [("genuine", 2.0), ("impostor", 2.0), ("auc", 0.75)];

#[test]
fn the_heading_or_the_user_gives_the_direction() {
    let rows = reversed(|is_genuine, score| format!("{},{score}.5", u8::from(is_genuine)));
    let sandbox = Sandbox::with(&[
        ("dist", &format!("label,l2_dist\n{rows}")),
        ("negated", &format!("label,neg_dist\n{rows}")),
        ("s", &rows),
        ("fine", "1 .9\n0 .1\n"),
    ]);
    sandbox.gives("dist", &TURNED);
    assert!(sandbox.run("dist").stdout.contains("as distances"));
    assert!(
        sandbox
            .pipe("- --metrics auc", &sandbox.bytes("dist"))
            .stdout
            .contains("0.955")
    );
    sandbox.gives("dist --similarity", &[("auc", 0.045)]);
    for file in ["s", "negated"] {
        let answers: Vec<_> = sandbox
            .answers(file)
            .into_iter()
            .map(|(answer, _)| answer)
            .collect();
        assert_eq!(
            answers,
            [
                "--distance",
                "--classes genuine=0,impostor=1",
                "--similarity"
            ]
        );
    }
    sandbox.offers("s", &TURNED);
    assert_eq!(
        sandbox.answers("fine s s")[0].0,
        "--distance-for 2 --distance-for 3"
    );
}

#[test]
fn an_array_or_a_second_set_may_name_the_scale_too() {
    let sandbox = Sandbox::with(&[
        ("i.json", "{\"distances\": [0.8, 0.9, 0.7, 0.2]}"),
        ("dev", "label,score\n1,.9\n0,.1\n"),
        ("eval", "label,distance\n1,.1\n0,.9\n"),
    ]);
    sandbox.gives("--impostor-files i.json --threshold 0.5", &[("fmr", 0.25)]);
    sandbox.refuses("-d dev -e eval", &["different kinds"]);
}

#[test]
fn rows_that_were_reordered_are_not_paired_by_position() {
    let sandbox = Sandbox::with(&[
        (
            "s.json",
            "{\"score\":{\"0\":0.9,\"2\":0.8,\"3\":0.2,\"1\":0.1}}",
        ),
        ("indexed", ",label\n0,1\n1,0\n2,1\n3,0\n"),
        ("bare", "1\n0\n1\n0\n"),
        ("d/site=x/0.csv", "score\n.9\n.8\n"),
        ("d/site=y/0.csv", "score\n.1\n.2\n"),
    ]);
    sandbox.gives("s.json --dev-keys indexed", &[("eer", 0.0)]);
    for scores in ["s.json", "d"] {
        sandbox.refuses(
            &format!("{scores} --dev-keys bare"),
            &["--accept shuffled-index"],
        );
    }
}

#[test]
fn words_that_contradict_the_flags_are_a_question() {
    let rows = reversed(|is_live, score| {
        format!(
            "{},{score}.5,{}",
            u8::from(!is_live),
            if is_live { "live" } else { "printout" }
        )
    });
    let sandbox = Sandbox::with(&[("s", &rows)]);
    sandbox.refuses(
        "s",
        &["opposite", "--classes genuine=0,impostor=1 --distance"],
    );
    sandbox.offers("s", &TURNED);
}

#[test]
fn the_label_says_which_rows_are_bona_fide() {
    let table = "label,attack_type,score\nbonafide,original,.9\nlive,original,.3\nattack,print,.1\nattack,mask,.4\n";
    Sandbox::with(&[("s", table)]).gives("s", &CROSSED);
    Sandbox::with(&[("s", &format!("{table},Total,1.7\n"))]).refuses("s", &["s:6", "empty"]);
}

#[test]
fn subsets_are_pooled_only_on_purpose() {
    let sandbox = Sandbox::with(&[(
        "s",
        "split,label,score\ntrain,1,.9\ntrain,0,.4\ntest,1,.3\ntest,0,.1\n",
    )]);
    sandbox.offers("s", &CROSSED);
    sandbox.offers("s", &[("genuine", 1.0)]);
    sandbox.gives("s --where split=train --where split=test", &CROSSED);
}

#[test]
fn a_perfect_system_is_a_result_if_its_labels_are_vouched_for() {
    let column =
        |cell: &dyn Fn(u32) -> String| (0..40).map(|row| cell(row) + "\n").collect::<String>();
    let rows = column(&|row| format!("{},{row}.5", row / 20));
    let sandbox = Sandbox::with(&[
        ("bare", &rows),
        ("headed", &format!("label,score\n{rows}")),
        ("s", &column(&|row| format!("{row}.5"))),
        ("k", &column(&|row| (row / 20).to_string())),
    ]);
    sandbox.refuses("bare", &["decisions"]);
    for command in ["headed", "s --dev-keys k"] {
        sandbox.gives(command, &[("eer", 0.0)]);
    }
}

#[test]
fn other_forms_give_the_same_result() {
    let files = [
        "{\"system\": \"a\",\n \"genuine_scores\": [0.9, 0.3], \"impostor_scores\": [0.1, 0.4]}",
        "{\"score\": [0.9, 0.3, 0.1, 0.4], \"label\": [true, true, false, false]}",
        "{\"score\":{\"0\":0.9,\"1\":0.3,\"2\":0.1,\"3\":0.4},\"label\":{\"0\":1,\"1\":1,\"2\":0,\"3\":0}}",
        "{\"n\": 4, \"trials\": [{\"label\": 1, \"score\": 9e-14},\n{\"label\": 1,\n\"score\": 3e-14}, {\"label\": 0, \"score\": 1e-14}, {\"label\": 0, \"score\": 4e-14}]}",
        "# made today\n{\"label\": 1, \"score\": 0.9}\n{\"label\": 1, \"score\": 0.3}\n{\"label\": 0, \"score\": 0.1}\n{\"label\": 0, \"score\": 0.4}\n",
        "pair,label,score\r\n\"a\r\nb\",1,.9\r\nc,1,.3\r\n\"d\n\ne\",0,.1\r\nf,0,.4\r\n",
        "1E+00 .9\n1E+00 .3\n0E+00 .1\n0E+00 .4\n",
    ];
    for text in files {
        Sandbox::with(&[("s", text)]).gives("s", &CROSSED);
    }
}

#[test]
fn a_quoted_line_break_may_come_anywhere() {
    let rows: String = (0..60_000)
        .map(|row| {
            format!(
                "\"{row}{}x\",{},0.{row}\n",
                if row > 30_000 { "\n" } else { "" },
                row % 2
            )
        })
        .collect();
    Sandbox::with(&[("s", &format!("id,label,score\n{rows}"))])
        .gives("s", &[("genuine", 30_000.0), ("impostor", 30_000.0)]);
    Sandbox::with(&[("s", &format!("id,label,score\n{rows}z,1,oops\n"))])
        .refuses("s", &["s:90001:"]);
}

#[test]
fn a_later_row_must_fit_its_column() {
    let records = "{\"label\": 1, \"score\": 0.9}\n{\"label\": 0, \"score\": 0.1}\n";
    for later in [
        "{\"label\": 1, \"score\": [0.5]}",
        "{\"label\": 1, \"Score\": 0.5}",
    ] {
        Sandbox::with(&[("s", &format!("{records}{later}\n"))]).refuses("s", &["s:3"]);
    }
    let sandbox = Sandbox::with(&[
        ("m", ",a,b\na,.9,.1\nb,.4,.3\nTotal,1.3,.4\n"),
        ("g", "a,.9\nb,.3\nTotal,1.2\n"),
        ("i", "c,.1\n"),
        ("v", "a1,1,0\na2,1,.1\nb1,0,1\nb2,.1,1\n"),
        ("c", "a1 1\na2 2\nb1 1\nb2\n"),
        ("wide", "file,site,camera\na1,x,1\na2,x,2\nb1,y,1\nb2,y,2\n"),
    ]);
    sandbox.refuses("m", &["m:4", "Total"]);
    sandbox.refuses("--genuine-files g --impostor-files i", &["g:3", "Total"]);
    sandbox.refuses("match v --id-pattern ^. --cameras c", &["c:4"]);
    sandbox.gives("match v --id-pattern ^. --cameras wide", &[("map", 1.0)]);
    sandbox.refuses("match v --id-pattern '^()'", &["no identity"]);
    sandbox.write("v", "x1,1,0\nx2,1,.1\n");
    sandbox.refuses("match v --id-pattern ^.", &["identity `x`"]);
}

#[test]
fn the_diagonal_is_what_the_user_says() {
    let sandbox = Sandbox::with(&[
        ("m", ".9 .1\n.4 .3\n"),
        ("same", "7 .9 .1\n.3 7 .4\n.2 .2 7\n"),
        ("y", "a\na\nb\n"),
    ]);
    sandbox.write("named", ",a,b\nb,.1,.9\na,.3,.4\n");
    sandbox.refuses("named --diagonal genuine", &["one order"]);
    sandbox.gives("m --diagonal genuine", &CROSSED);
    sandbox.refuses("m --diagonal self", &["--row-labels"]);
    for genuine in [2.0, 5.0] {
        sandbox.offers(
            "same --row-labels y --column-labels y",
            &[("genuine", genuine)],
        );
    }
}

#[test]
fn every_group_of_a_pattern_is_part_of_the_subject() {
    Sandbox::with(&[(
        "s",
        "7_L_1 7_L_2 .9\n7_R_1 7_R_2 .3\n7_L_1 7_R_2 .4\n7_L_1 8_L_2 .1\n",
    )])
    .gives(r"s --id-pattern '^(\d+)_([LR])'", &CROSSED);
}

#[test]
fn one_class_alone_has_its_own_rate() {
    let sandbox = Sandbox::with(&[("s", ".1\n.7\nnan\n.2\n.4\n")]);
    sandbox.gives(
        "--impostor-files s --threshold 0.5",
        &[("impostor", 4.0), ("failed", 1.0), ("fmr", 0.25)],
    );
    sandbox.gives(
        "--genuine-files s --threshold 0.5 --distance",
        &[("genuine", 4.0), ("fnmr", 0.25)],
    );
    sandbox.refuses("--impostor-files s", &["--threshold"]);
    sandbox.refuses("--impostor-files s --threshold 0.5 --cllr", &["one class"]);
}

#[test]
fn ratios_in_another_base_cost_the_same() {
    let table = |heading: &str, scale: f64| {
        format!("label,{heading}\n")
            + &[(1, 5.0), (1, 0.3), (0, -2.0), (0, 4.0)]
                .map(|(label, ratio)| format!("{label},{}\n", ratio / scale))
                .concat()
    };
    let sandbox = Sandbox::with(&[
        ("e", &table("score", 1.0)),
        ("ten", &table("score", 10_f64.ln())),
        ("headed", &table("log10_lr", 10_f64.ln())),
    ]);
    let natural = &sandbox.metrics("e -x -m")[0];
    for command in ["ten --log-base 10", "headed"] {
        sandbox.gives(
            &format!("{command} -x -m"),
            &["cllr", "act_dcf"].map(|key| (key, natural[key].as_f64().unwrap())),
        );
    }
    sandbox.refuses("ten --log-base 10", &["--cllr"]);
}

#[test]
fn a_single_precision_score_meets_the_threshold_that_it_prints_as() {
    let sandbox = Sandbox::with(&[("k", "1\n0\n")]);
    sandbox.write(
        "s.npy",
        npy(
            "<f4",
            false,
            "(2,)",
            [0.7_f32, 0.1].map(f32::to_le_bytes).as_flattened(),
        ),
    );
    sandbox.gives(
        "s.npy --dev-keys k --threshold 0.7",
        &[("fnmr", 0.0), ("threshold", 0.7)],
    );
    sandbox.gives("s.npy --dev-keys k --threshold 0.7000001", &[("fnmr", 1.0)]);
}

#[test]
fn a_directory_is_one_table_only_if_all_of_it_is_read() {
    let [first, second] = [
        "id,label,score\na,1,.9\nb,0,.1\n",
        "id,label,score\nc,1,.3\nd,0,.4",
    ];
    for names in [
        ["00000009.csv", "0000000a.csv"],
        ["t-00000-of-00002.csv", "t-00001-of-00002.csv"],
        ["site=x/0.csv", "site=y/0.csv"],
    ] {
        let sandbox = Sandbox::with(&[
            ("k", "a 1\nb 0\nc 1\nd 0\n"),
            ("d/README.md", "Scores"),
            (&format!("d/{}", names[0]), first),
            (&format!("d/{}", names[1]), second),
        ]);
        sandbox.gives("d", &CROSSED);
        sandbox.gives("d --dev-keys k", &CROSSED);
        sandbox.write(&format!("d/{}", names[1]), format!("{second}x"));
        sandbox.refuses("d --dev-keys k", &[&format!("{}:3:", names[1])]);
        sandbox.write("d/rerun.csv", first);
        sandbox.refuses("d", &["rerun.csv"]);
    }
    Sandbox::with(&[
        (
            "d/site=x/part-0.jsonl",
            "{\"label\": 1, \"score\": 0.9}\n{\"label\": 0, \"score\": 0.1}\n",
        ),
        ("d/site=y/part-0.jsonl", "{\"label\": 1, \"score\": 0.3}\n"),
    ])
    .gives("d --where site=x", &[("genuine", 1.0)]);
    Sandbox::with(&[
        ("d/part-0.csv", "name,x,y\na,1,0\nb,0,1\n"),
        ("d/part-1.csv", "name,x,y\na,1,.1\nb,.1,1\n"),
    ])
    .gives("match d", &[("probes", 4.0), ("rank@1", 1.0)]);
    Sandbox::with(&[
        ("d/t-00000-of-00003.csv", first),
        ("d/t-00002-of-00003.csv", second),
    ])
    .refuses("d", &["00001-of-00003"]);
    Sandbox::with(&[("d/part-0.csv", first), ("d/_delta_log/0.json", "{}")])
        .refuses("d", &["Delta"]);
}

#[test]
fn shapes_come_in_other_orders() {
    let coordinate = |face: usize, point: usize, axis: usize| {
        (face + [10 * point, 500 - 7 * point][axis]) as f64
    };
    let values = |points: usize, place: &dyn Fn(usize) -> [usize; 3]| {
        (0..points * 12)
            .map(place)
            .map(|[face, point, axis]| coordinate(face, point, axis))
            .collect::<Vec<_>>()
    };
    for points in [29, 7] {
        let sandbox = Sandbox::with(&[]);
        sandbox.write(
            "usual",
            doubles(
                &format!("(6, {points}, 2)"),
                &values(points, &|index| {
                    [index / 2 / points, index / 2 % points, index % 2]
                }),
            ),
        );
        sandbox.write(
            "matlab",
            doubles(
                &format!("({points}, 2, 6)"),
                &values(points, &|index| [index % 6, index / 12, index / 6 % 2]),
            ),
        );
        sandbox.write(
            "split",
            doubles(
                &format!("(6, {})", 2 * points),
                &values(points, &|index| {
                    [index / 2 / points, index % points, index / points % 2]
                }),
            ),
        );
        let exact = [("faces", 6.0), ("nme", 0.0)];
        sandbox.offers("landmarks --truth usual --fitted split", &exact);
        if points == 29 {
            sandbox.gives("landmarks --truth usual --fitted matlab", &exact);
        } else {
            sandbox.offers("landmarks --truth matlab --fitted matlab", &exact);
        }
    }
}

#[test]
fn every_quality_is_a_measure_whatever_it_is_called() {
    let sandbox = Sandbox::with(&[
        (
            "s",
            "model,probe,label,score\na,b,1,.9\nc,d,1,.3\na,c,0,.4\n",
        ),
        (
            "q",
            "sample,face_id,MagFace,hybrid\na,1,30,4\nb,2,20,3\nc,3,10,2\nd,4,40,9\n",
        ),
    ]);
    let report = sandbox.report("s --quality q");
    let groups: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|result| result["group"].as_str())
        .collect();
    assert_eq!(groups, ["MagFace", "hybrid"]);
}

#[test]
fn limits_are_percentages_only_if_they_can_be_nothing_else() {
    Sandbox::with(&[("s", "1 .9\n0 .1\n")]).exits(2, "s --det d.svg --xlim 0.1,2", &["0.1%,2%"]);
}

#[test]
fn a_file_of_boxes_for_each_image_is_named_as_such() {
    for row in ["1 1 5 5 0.9\n", "face 0.9 1 1 5 5\n"] {
        Sandbox::with(&[("t", "a 1 1 5 5\n"), ("d/a.txt", row), ("d/b.txt", row)])
            .refuses("detections -a t -d d", &["one image each"]);
    }
}

#[test]
fn an_empty_file_of_wider_predictions_is_refused() {
    let sandbox = Sandbox::with_testdata();
    sandbox.write("d/event/a.txt", "");
    sandbox.write("d/event/b.txt", "b\n0\n");
    sandbox.refuses(
        "detections -a testdata/wider/ground_truth -d d",
        &["a.txt is empty"],
    );
}

#[test]
fn a_parquet_file_may_give_a_dictionary_the_offset_zero() {
    Sandbox::with_testdata().gives("testdata/quirks/offset-zero.parquet", &CROSSED);
}

#[test]
fn octave_may_overstate_the_length_of_short_text() {
    Sandbox::with_testdata().gives(
        "testdata/quirks/octave-short-text.mat",
        &[("genuine", 1.0), ("impostor", 1.0)],
    );
}
