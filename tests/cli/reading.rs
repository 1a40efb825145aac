//! A file is read rightly, or the run asks, and every answer that it offers works.

use fastrand::Rng;
use serde_json::Value;

use crate::sandbox::{Sandbox, doubles, scores};

/// Two genuine and two impostor trials, of which one pair is in the wrong order.
const CROSSED: [(&str, f64); 3] = [("genuine", 2.0), ("impostor", 2.0), ("auc", 0.75)];

fn normal(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}

/// The model, the subject and the score.
type Trial = (usize, usize, f64);

/// A table in a random layout, and the plain file of the same trials.
fn made_up_table(random: &mut Rng) -> (String, String) {
    let (count, has_whole_scores, has_numeric_ids) = (
        random.usize(40..400),
        random.u8(..4) == 0,
        random.u8(..4) == 0,
    );
    let mut trials: Vec<_> = (0..count)
        .map(|index| {
            let model = random.usize(..9);
            let subject = if index % 3 == 0 {
                model
            } else {
                (model + random.usize(1..9)) % 9
            };
            let score = normal(random) + if model == subject { 1.6 } else { 0.0 };
            (
                model,
                subject,
                if has_whole_scores {
                    (score * 20.0).round() + 200.0
                } else {
                    (score * 1e4).round() / 1e4
                },
            )
        })
        .collect();
    if random.bool() {
        trials.sort_by_key(|(model, subject, _)| model != subject);
    }
    let plain = trials
        .iter()
        .map(|(model, subject, score)| format!("{} {score}\n", u8::from(model == subject)))
        .collect();

    let pick = |random: &mut Rng, names: &[&'static str]| names[random.usize(..names.len())];
    let spelling = [
        ["0", "1"],
        ["nontarget", "target"],
        ["False", "True"],
        ["-1", "1"],
        ["I", "G"],
    ][random.usize(..5)];
    let id = |person: usize| {
        if has_numeric_ids {
            (person + 11).to_string()
        } else {
            format!("s{person}")
        }
    };
    let cut = if has_whole_scores { 216.0 } else { 0.8 };
    let column = |cell: &mut dyn FnMut(usize, &Trial) -> String| {
        trials
            .iter()
            .enumerate()
            .map(|(index, trial)| cell(index, trial))
            .collect::<Vec<_>>()
    };
    let mut columns = vec![(
        pick(random, &["score", "cos_sim", "arcface"]),
        column(&mut |_, trial| trial.2.to_string()),
    )];
    if random.bool() {
        columns.push((
            pick(random, &["label", "y_true", "flag"]),
            column(&mut |_, trial| spelling[usize::from(trial.0 == trial.1)].to_owned()),
        ));
    } else {
        let [model, subject] = [["model", "subject"], ["left", "right"]][random.usize(..2)];
        columns.push((model, column(&mut |_, trial| id(trial.0))));
        columns.push((subject, column(&mut |_, trial| id(trial.1))));
    }
    let extras = [
        (
            pick(random, &["index", "n"]),
            column(&mut |index, _| index.to_string()),
        ),
        (
            pick(random, &["probe", "file"]),
            column(&mut |index, _| format!("img/{index}.png")),
        ),
        (
            pick(random, &["decision", "hit"]),
            column(&mut |_, trial| u8::from(trial.2 > cut).to_string()),
        ),
        (
            pick(random, &["quality", "q"]),
            column(&mut |_, _| format!("{:.3}", random.f64())),
        ),
        (
            pick(random, &["male", "glasses"]),
            column(&mut |_, _| random.u8(..2).to_string()),
        ),
        (
            "site",
            column(&mut |_, _| ["north", "south"][random.usize(..2)].to_owned()),
        ),
    ];
    columns.extend(extras.into_iter().filter(|_| random.u8(..5) < 2));
    random.shuffle(&mut columns);
    let separator = pick(random, &[" ", ",", "\t"]);
    let mut text = String::new();
    if random.bool() {
        text += &(columns
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(separator)
            + "\n");
    }
    for row in 0..count {
        text += &(columns
            .iter()
            .map(|(_, cells)| &*cells[row])
            .collect::<Vec<_>>()
            .join(separator)
            + "\n");
    }
    (text, plain)
}

#[test]
fn any_layout_gives_the_right_result_or_offers_it() {
    const CASES: u64 = 100;
    let mut asked = 0;
    // The later seeds put two columns of 0 and 1 where four columns have their ids.
    for seed in (0..CASES).chain([181, 346, 715, 765]) {
        let (table, plain) = made_up_table(&mut Rng::with_seed(seed));
        println!(
            "seed {seed}:\n{}",
            table.lines().take(4).collect::<Vec<_>>().join("\n")
        );
        let sandbox = Sandbox::with(&[("s", &table), ("plain", &plain)]);
        let right = &sandbox.metrics("-d plain --columns label,score")[0];
        let run = sandbox.run("-d s --format json");
        if run.status == Some(0) {
            let report: Value = serde_json::from_str(&run.stdout).unwrap();
            assert_eq!(
                &report["results"][0]["metrics"], right,
                "{}",
                report["readings"]
            );
        } else {
            asked += 1;
            assert!(
                sandbox
                    .answers("-d s")
                    .iter()
                    .any(|(_, metrics)| metrics == right),
                "{}",
                run.stderr
            );
        }
    }
    assert!(0 < asked && asked < CASES * 4 / 5, "{asked} questions");
}

#[test]
fn a_spoof_is_an_attack_unless_there_are_no_impostors() {
    let three = "e a .9 target\ne b .3 target\ne c .1 nontarget\ne d .4 nontarget\ne f .95 spoof\n";
    let bob = scores(&[0.9, 0.3], &[0.1, 0.4]) + "a attack/print x 0.95\n";
    for text in [three, &bob] {
        Sandbox::with(&[("s", text)]).gives(
            "-d s",
            &[&CROSSED[..], &[("attacks", 1.0), ("iapmr", 1.0)]].concat(),
        );
    }
    for text in [
        "live .9\nlive .3\nfake .1\nspoof .4\n",
        "a a p .9\na a q .3\na attack r .1\na attack s .4\n",
    ] {
        let sandbox = Sandbox::with(&[("s", text)]);
        sandbox.gives("-d s --ci --worst 1 --calibrate", &CROSSED);
        assert!(
            sandbox
                .run("-d s")
                .stdout
                .contains("with the attacks as impostors")
        );
    }
}

#[test]
fn doubtful_score_files_are_asked_about() {
    let files = [
        "a.jpg a.jpg 1 .9\na.jpg b.jpg 1 .3\na.jpg c.jpg 0 .1\nb.jpg c.jpg 0 .4\n",
        "0,5,5,.9\n1,6,6,.3\n2,5,6,.1\n3,6,5,.4\n",
        "i,j,kind,score\n1,1,1,0.9\n2,2,1,0.3\n1,3,0,0.4\n1,2,1,0.1\n",
        "label,bozorth3,ms\n1,90,0.1\n0,10,0.2\n1,30,0.4\n0,40,0.5\n",
        "Results for March 2024\na a p .9\na a q .3\na b r .1\na b s .4\n",
    ];
    for text in files {
        Sandbox::with(&[("s", text)]).offers("-d s", &CROSSED);
    }
    let keyed = Sandbox::with(&[
        (
            "s",
            "id,it's one,two $(x)\na,.9,.1\nb,.3,.2\nc,.1,.3\nd,.4,.5\n",
        ),
        (
            "k",
            "id,cm-label,asv-label\na,bonafide,target\nb,bonafide,target\nc,bonafide,nontarget\nd,spoof,nontarget\n",
        ),
    ]);
    keyed.offers("-d s --dev-keys k", &CROSSED);
}

#[test]
fn a_class_may_first_show_far_down_a_sorted_file() {
    let mut random = Rng::with_seed(5);
    let row = |index: usize| {
        format!(
            "m p{index} {:.4} {} {}\n",
            random.f64() + f64::from(index >= 20_000) * 0.7,
            u8::from(index >= 20_000),
            index % 2
        )
    };
    Sandbox::with(&[("s", &(0..21_000).map(row).collect::<String>())])
        .offers("-d s", &[("genuine", 1000.0)]);

    let mut pairs: Vec<_> = (1..=70)
        .flat_map(|model| (4..284).map(move |probe| (model, probe / 4, probe)))
        .collect();
    pairs.sort_by_key(|(model, subject, _)| model == subject);
    let row = |(model, subject, probe): &(usize, usize, usize)| {
        format!("{model} {subject} {probe} {:.6}\n", random.f64())
    };
    Sandbox::with(&[("s", &pairs.iter().map(row).collect::<String>())])
        .gives("-d s", &[("genuine", 280.0)]);
}

#[test]
fn a_wide_table_gets_a_short_question() {
    let row = |label: u8, score: f64| format!("{label}{}\n", format!(",{score}").repeat(300));
    let run = Sandbox::with(&[(
        "s",
        &(row(1, 0.9) + &row(0, 0.1) + &row(0, 0.2).replacen("0.2", "0.95", 1)),
    )])
    .exits(2, "-d s", &["label=1,score="]);
    assert!(run.stderr.len() < 600, "{}", run.stderr);
}

#[test]
fn headers_and_labels_are_taken_as_they_are_meant() {
    let files = [
        ("0,1\n0.9,1\n0.3,1\n0.1,0\n0.4,0\n", ""),
        ("score,is_impostor\n.9,0\n.3,0\n.1,1\n.4,1\n", ""),
        (
            "class,predicted,score\n1,False,0.3\n0,False,0.1\n0,True,0.4\n1,True,0.9\n",
            "",
        ),
        (
            "mated,guess,score\nyes,0,0.3\nno,0,0.1\nno,1,0.4\nyes,1,0.9\n",
            "",
        ),
        (
            "2.0 .9\n2.0 .3\n1.0 .1\n1.0 .4\n",
            "--classes genuine=2,impostor=1",
        ),
        (
            "set,label,score\ntest,1,.9\ntrain,?,\ntest,1,.3\nval,0,.1\nTEST,0,.4\n",
            "--where set=test --where set=val",
        ),
        (
            "1_a 1_a 9\n1_a 1_b .9\n2_a 2_b .3\n1_a 2_a .1\n1_b 2_a .4\n",
            r"--id-pattern '^(\d+)_'",
        ),
        ("0 1\n1 .9\n1 .3\n0 .1\n0 .4\n", "--header yes"),
    ];
    for (text, options) in files {
        Sandbox::with(&[("s", text)]).gives(&format!("-d s {options}"), &CROSSED);
    }
}

#[test]
fn what_cannot_be_a_true_result_stops_the_run() {
    let mut random = Rng::with_seed(3);
    let values: Vec<_> = (0..300).map(|_| normal(&mut random)).collect();
    let with = |score: &dyn Fn(usize, f64) -> (f64, bool)| {
        let row = |(index, &value)| {
            format!(
                "u{index} {:.4} {}\n",
                score(index, value).0,
                u8::from(score(index, value).1)
            )
        };
        Sandbox::with(&[("s", &values.iter().enumerate().map(row).collect::<String>())])
    };
    let decisions = with(&|_, value| (value, value > 0.3));
    decisions.refuses("-d s", &["decisions", "--dev-keys"]);
    decisions.gives("-d s --columns probe,score,label", &[("eer", 0.0)]);
    with(&|index, value| (value + 6.5 * (index % 2) as f64, index % 2 == 1))
        .gives("-d s", &[("eer", 0.0)]);

    let keyed = Sandbox::with(&[("k", "1 a b\n0 a c\n"), ("s", ".9 a b\n.1 a c\n")]);
    keyed.refuses("-d k --dev-keys k", &["is this the key"]);
    keyed.refuses("-d k --dev-keys s", &["swapped"]);
    keyed.refuses("-d s --trials k", &["--dev-keys"]);
    keyed.refuses("-d s --key k", &["--dev-keys"]);
    Sandbox::with(&[("s", "score,label\n.9,1\n#N/A,1\n.1,0\n")]).refuses("-d s", &["s:3"]);
    Sandbox::with(&[("s", "label;score\n1;1,250\n0;900\n")]).refuses("-d s", &["s:2", "1,250"]);
}

#[test]
fn what_is_only_suspicious_gets_a_note() {
    let clean = scores(&[0.91, 0.31], &[0.11, 0.41]);
    let many: String = (0..300)
        .map(|index| format!("a b{index} p{index} 0.{index}\n"))
        .collect();
    let cases = [
        (clean.clone() + "Bob bob x 0.5\n", "similar-ids"),
        (clean.clone() + "07 7 x 0.5\n", "similar-ids"),
        (
            clean.clone() + "Ren\u{e9} Rene\u{301} x 0.5\n",
            "similar-ids",
        ),
        (clean.repeat(2), "repeated-trials"),
        ((clean.clone() + &many).repeat(2), "repeated-trials"),
        (clean.clone() + "a b x 0.", "cut-short"),
        (format!("A title above the rows\n{clean}"), "skipped-title"),
    ];
    let has_note = |text: &str, code: &str| {
        Sandbox::with(&[("s", text)]).report("-d s")["notes"]
            .to_string()
            .contains(code)
    };
    for (text, code) in cases {
        assert!(has_note(&text, code), "{code}: {text}");
        assert!(!has_note(clean.trim_end(), code), "{code}");
    }
}

#[test]
fn the_report_says_what_was_left_out() {
    let sandbox = Sandbox::with(&[
        ("s", "March\nid,score,ms\na,.9,3\nb,.1,4\nc,.5,5\n"),
        ("k", "a 1\nb 0\n"),
    ]);
    let report = sandbox.report("-d s --dev-keys k --ignore-extra-scores");
    assert_eq!(report["readings"][1]["layout"], "scores (id, score)");
    assert_eq!(
        report["readings"][1]["left_out"].to_string(),
        r#"["the title `March` on line 1","`ms`"]"#
    );
    assert_eq!(report["notes"][0]["code"], "ignored-scores");
    sandbox.exits(
        0,
        "-d s --dev-keys k --ignore-extra-scores --format csv",
        &["Read k as a key file (id, label)."],
    );
}

#[test]
fn keys_without_ids_or_without_labels_are_joined() {
    let by_position = Sandbox::with(&[
        ("s", ".9\n.1\n.3\n.4\n"),
        ("k", "a b 1\na c 0\nd e 1\nd c 0\n"),
        ("short", "1\n0\n"),
    ]);
    by_position.gives("-d s --dev-keys k", &CROSSED);
    by_position.refuses("-d s --dev-keys short", &["4 scores", "2 trials"]);
    let sorted_frame = Sandbox::with(&[
        ("s", ",score\n2,.1\n1,.3\n3,.4\n0,.9\n"),
        ("k", ",label\n0,1\n1,1\n2,0\n3,0\n"),
    ]);
    sorted_frame.gives("-d s --dev-keys k", &CROSSED);
    let with_quality = Sandbox::with(&[
        ("s", "a 90 .1\nb 30 .2\nc 10 .3\nd 40 .4\n"),
        ("k", "a 1\nb 1\nc 0\nd 0\n"),
    ]);
    with_quality.offers("-d s --dev-keys k", &CROSSED);
    let mates = Sandbox::with(&[
        ("s", "q1 r1 .9\nq1 r2 .4\nq2 r1 .1\nq2 r2 .3\n"),
        ("k", "q1 r1\nq2 r2\n"),
    ]);
    for rank in [1.0, 0.5] {
        mates.offers(
            "-d s --dev-keys k -r",
            &[&CROSSED[..], &[("rank@1", rank)]].concat(),
        );
    }
}

#[test]
fn files_of_one_class_take_several_forms() {
    let separate = "--genuine-files g --impostor-files i";
    let with = |genuine: &str, impostor: &str| Sandbox::with(&[("g", genuine), ("i", impostor)]);
    with(".9,.3\n", ".1,.4\n").offers(separate, &CROSSED);
    with("90 5\n30 2\n", "10 4\n40 3\n").offers(separate, &CROSSED);
    with(".9 1\n.3 1\n", ".1 0\n.4 0\n").gives(separate, &CROSSED);
    with("0\n.9\n.3\n", "0\n.1\n.4\n").gives(separate, &CROSSED);
    with(".9\n.3\n", "0\n.4\n").gives(separate, &CROSSED);
    with("0\n90\n30\n", "0\n10\n40\n").offers(separate, &CROSSED);
    with("5\n2\n", "0\n1\n0\n1\n").gives(&format!("{separate} --histograms impostor"), &CROSSED);
}

#[test]
fn each_score_column_is_a_system_with_its_own_direction() {
    let table = "label,sim,dist\n1,.9,1\n1,.3,7\n0,.1,9\n0,.4,6\n";
    let run = Sandbox::with(&[]).pipe(
        "-d - --score-columns sim dist --distance-for dist --format json",
        table.as_bytes(),
    );
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    for (result, name) in report["results"]
        .as_array()
        .unwrap()
        .iter()
        .zip(["sim", "dist"])
    {
        assert_eq!(
            (&result["system"], &result["metrics"]["auc"]),
            (&name.into(), &0.75.into())
        );
    }
}

#[test]
fn a_table_of_subjects_may_hold_spaces_and_row_numbers() {
    let trials = "1 1 a .9\n1 3 b .1\n2 2 c .8\n2 4 d .2\n";
    let arguments = "-d s --group-by site --subject-table t";
    let spaced = Sandbox::with(&[
        ("s", trials),
        (
            "t",
            "subject,site\n1,Site 1\n2,Site 2\n3,Site 1\n4,Site 2\n",
        ),
    ]);
    assert_eq!(spaced.report(arguments)["results"][2]["group"], "Site 2");
    spaced.write("t", "subject,site\n1,north\n2,North\n3,north\n4,North\n");
    spaced.exits(0, arguments, &["`North` and `north`"]);
    let numbered = Sandbox::with(&[
        ("s", trials),
        ("t", "no,who,site\n1,4,x\n2,1,y\n3,3,y\n4,2,x\n"),
    ]);
    assert_eq!(numbered.answers(arguments).len(), 2);
}

/// Six samples, whose nearest others are their mates. The first number of `{}` is the sample's
/// person, and the second a recording.
fn features(header: &str, row: impl Fn(usize, usize, String) -> String) -> String {
    let rows = (0..6).map(|index| {
        row(
            index / 2,
            50 * (index % 2),
            format!("{}.5,0.{}", index / 2, index + 1),
        ) + "\n"
    });
    header.to_owned() + &rows.collect::<String>()
}

#[test]
fn columns_beside_the_features_are_told_from_them() {
    let (command, found) = (
        "match f --metric euclidean",
        [("probes", 6.0), ("rank@1", 1.0)],
    );
    let with = |features: &str| Sandbox::with(&[("f", features)]);
    with(&features("user,session,a,b\n", |person, take, values| {
        format!("{person},{take},{values}")
    }))
    .gives(command, &found);
    with(&features("file,f0,f1,label\n", |person, take, values| {
        format!("{person}_{take},{values},{person}")
    }))
    .gives(command, &found);
    with(&features(",0,1,person\n", |person, take, values| {
        format!("{},{values},p{person}", take + person)
    }))
    .gives(command, &found);
    with(&features("", |person, take, values| {
        format!("p{person},{take},{values}")
    }))
    .offers(command, &found);
    with(&features("", |person, _, values| {
        format!("{values},{person}")
    }))
    .offers(command, &found);
    with(&features("", |person, _, values| {
        format!("{},p{person},{values}", person % 2)
    }))
    .offers(command, &found);
    with(&features("", |person, take, _| {
        format!("{},{},p{person}", 90 * person, take / 9)
    }))
    .offers(command, &found);
    with(&features("0,0,1,2\n", |person, _, values| {
        format!("p{person},{values},0.5")
    }))
    .gives(command, &found);
    let nameless = with(&features("", |_, _, values| values));
    nameless.write(
        "l",
        features("", |person, take, _| {
            format!("{},dir/p{person}/{take}.png", person + 1)
        }),
    );
    nameless.gives(
        &format!("{command} --labels l --id-pattern 'dir/(.*)/'"),
        &found,
    );
    nameless.refuses(
        &format!("{command} --labels l --probes f --probe-labels l"),
        &["--probes"],
    );
}

#[test]
fn boxes_are_read_in_their_own_form() {
    let command = "detections -a t -d d";
    let with = |truth: &str, detections: &str| Sandbox::with(&[("t", truth), ("d", detections)]);
    for detections in [
        "image,x,y,w,h,conf\na,100,100,40,40,.9\n",
        "file,x_center,y_center,width,height,score\na,120,120,40,40,.9\n",
    ] {
        with("a 100 100 140 140\n", detections)
            .gives(&format!("{command} --iou 1"), &[("ap", 1.0)]);
    }
    for detections in ["a 100 100 40 40 .9\n", "a .9 100 100 140 140\n"] {
        with("a 100 100 140 140\n", detections).offers(command, &[("ap", 1.0)]);
    }
    let relative = with(
        "a .1 .1 .3 .3\nb .1 .1 .3 .3\n",
        "a .1 .1 .3 .3 .9\nb .32 .1 .52 .3 .8\n",
    );
    relative.gives(command, &[("ap", 0.5)]);
    relative.write("d", "a 10 10 30 30 .9\n");
    relative.refuses(command, &["pixels"]);
    with(
        "image,left,top,right,bottom,class\na,0,0,9,9,face\na,50,50,70,70,dog\n",
        "a 0 0 9 9 .8\n",
    )
    .offers(command, &[("faces", 1.0), ("ap", 1.0)]);
}

#[test]
fn difficult_faces_neither_count_nor_cost() {
    let truth =
        "image,left,top,right,bottom,difficult\na,0,0,20,20,0\na,50,50,70,70,1\nb,0,0,20,20,1\n";
    let sandbox = Sandbox::with(&[
        ("t", truth),
        (
            "d",
            "a 50 50 70 70 .9\na 51 50 70 70 .85\na 0 0 20 20 .8\na 90 90 99 99 .1\n",
        ),
    ]);
    for protocol in ["voc", "fddb --no-clip"] {
        let expected = [
            ("faces", 1.0),
            ("detections", 4.0),
            ("false_positives", 1.0),
            ("ap", 1.0),
        ];
        sandbox.gives(
            &format!("detections -a t -d d --protocol {protocol}"),
            &expected,
        );
    }
}

#[test]
fn a_turned_photograph_has_the_size_that_it_is_shown_in() {
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg)
        .encode_image(&image::RgbImage::new(40, 20))
        .unwrap();
    // An EXIF segment with one entry: orientation 6, a quarter turn.
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let sandbox = Sandbox::with(&[("t", "a\n1\n0 0 9 9 1\n")]);
    sandbox.write("photos/a.jpg", [&jpeg[..2], exif, &jpeg[2..]].concat());
    sandbox.exits(
        0,
        "detections -a t -i photos --write-image-sizes sizes",
        &[],
    );
    assert!(sandbox.text("sizes").ends_with("a\t20\t40\n"));
}

#[test]
fn absent_true_points_are_left_out_of_their_face() {
    let fits = "a,103,104,203,104,203,204,103,204,153,154\n";
    let with = |last: &str| {
        Sandbox::with(&[
            ("t", &format!("a,100,100,200,100,200,200,100,200,{last}\n")),
            ("f", fits),
        ])
    };
    let (command, expected) = (
        "landmarks --truth t --fitted f",
        [("mean_error", 5.0), ("nme", 0.05)],
    );
    with("nan,nan").gives(
        &format!("{command} --per-point p.svg --mask triangles --draw d.svg"),
        &expected,
    );
    with("0,0").offers(command, &expected);
    with("-1,40").offers(command, &expected);
}

#[test]
fn files_pair_with_an_array_in_natural_order() {
    let sandbox = Sandbox::with(&[]);
    for number in [1, 2, 10] {
        sandbox.write(
            &format!("t/{number}.pts"),
            format!("{{\n0 0\n{number}0 {number}0\n}}\n"),
        );
    }
    let array = |sides: [f64; 3]| {
        doubles(
            "(3, 2, 2)",
            sides.map(|side| [0.0, 0.0, side, side]).as_flattened(),
        )
    };
    sandbox.write("f.npy", array([10.0, 20.0, 100.0]));
    sandbox.gives("landmarks --truth t --fitted f.npy", &[("mean_error", 0.0)]);
    sandbox.write("f.csv", "a,0,0,10,10\nb,,,,\nc,0,0,100,100\n");
    sandbox.gives(
        "landmarks --truth f.npy --fitted f.csv",
        &[("missing", 1.0), ("mean_error", 0.0)],
    );
    sandbox.write("f.npy", array([10.0, 100.0, 20.0]));
    sandbox.offers("landmarks --truth t --fitted f.npy", &[("mean_error", 0.0)]);
}

#[test]
fn a_digit_in_a_models_name_does_not_convert_its_distances() {
    let sandbox = Sandbox::with(&[]);
    for (heading, eer) in [("r101-distance", 0.0), ("1-distance", 1.0)] {
        sandbox.write(
            "s",
            format!("label,{heading}\n1,0.1\n1,0.2\n0,0.8\n0,0.9\n"),
        );
        sandbox.gives("s", &[("eer", eer)]);
    }
}

#[test]
fn a_total_is_refused_in_any_row_of_one_class() {
    let sandbox = Sandbox::with(&[
        ("g", "a 0.9\nb 0.8\ntotal 1.7\nc 0.7\n"),
        ("i", "a 0.1\nb 0.2\n"),
    ]);
    sandbox.refuses("--genuine-files g --impostor-files i", &["g:3", "sum up"]);
}

#[test]
fn one_file_as_both_sets_gets_a_note() {
    let sandbox = Sandbox::with(&[("s", "1 0.9\n0 0.1\n")]);
    sandbox.exits(0, "-d s -e s", &["are the same trials"]);
}

#[test]
fn a_column_that_a_listing_shows_is_not_said_to_be_left_out() {
    let sandbox = Sandbox::with(&[("s", "label,camera,score\n1,a,0.9\n0,a,0.1\n")]);
    assert!(sandbox.run("s").stdout.contains("left out `camera`"));
    assert!(
        sandbox
            .run("s --worst 1")
            .stdout
            .contains("attribute in `camera`")
    );
}
