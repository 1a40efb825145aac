use crate::sandbox::{Sandbox, assert_metrics, compressed, doubles, scores, tar};

const TRIALS: [(bool, &str); 7] = [
    (true, "3.5"),
    (false, "1.5"),
    (true, "6.5"),
    (false, "2.5"),
    (false, "4.5"),
    (true, "7.5"),
    (false, "5.5"),
];
const CLEAN: [(&str, f64); 4] = [
    ("genuine", 3.0),
    ("impostor", 4.0),
    ("eer", 7.0 / 24.0),
    ("threshold", 5.0),
];

/// The same trials in any form: `{a|b}` is `a` in a genuine row and `b` in the others, `<N>` the
/// row, and `<S>` or, with a decimal comma, `<C>` the score.
fn written(top: &str, row: &str) -> String {
    let of = |(index, (is_genuine, score)): (usize, (bool, &str))| {
        let parts = row.split(['{', '}']).enumerate().map(|(place, part)| {
            match part.split_once('|').filter(|_| place % 2 == 1) {
                Some((genuine, impostor)) => {
                    if is_genuine {
                        genuine
                    } else {
                        impostor
                    }
                }
                None => part,
            }
        });
        parts
            .collect::<String>()
            .replace("<N>", &index.to_string())
            .replace("<S>", score)
            .replace("<C>", &score.replace('.', ","))
    };
    top.to_owned() + &TRIALS.into_iter().enumerate().map(of).collect::<String>()
}

fn clean() -> String {
    written("", "a {a|b} p<N> <S>\n")
}

#[test]
fn every_layout_and_form_gives_the_clean_result() {
    let forms = [
        ("", "a {a|b} p<N> <S>\n", ""),
        ("", "a m1 {a|b} p<N> <S>\n", ""),
        ("", "1 {1|01} <N> <S>\n", ""),
        ("\u{feff}", "a {a|b} p<N> <S>\r\n", ""),
        ("", "a {a|b} p<N> <S>\r", ""),
        ("", " a \t {a|b}\t\tp<N>   <S> \n\n", ""),
        ("# run 7\n", "a,{a|b},p<N>,<S>\n,,,\n", ""),
        ("Results of the second try\n", "a {a|b} p<N> <S>\n", ""),
        (
            "Results;;;\n;;;\nMODEL;Subject;Probe;Score\n",
            "a;{a|b};p<N>;<C>\n",
            "",
        ),
        ("", "a {a|b} p<N> <C>\n", ""),
        (
            "model,subject,probe,score\n",
            "\"a\",\"{a|b}\",\"x, \"\"<N>\"\"\",\"<S>\"\n",
            "",
        ),
        ("", "Иван {Иван|李} p<N> <S>\n", ""),
        ("", "a\t{a|b}\tmy photos/<N>\t<S>\n", ""),
        ("", "a {a|b} {my  photos/|}<N> <S>\n", "--parser 4column"),
        (
            "probe_key,probe_subject_id,bio_ref_subject_id,score\n",
            "p<N>,{a|b},a,<S>\n",
            "",
        ),
        ("", "{1|-1} <S>\n", ""),
        ("", "<S> {Target|NONTARGET}\n", ""),
        ("", "u<N> {-|A07} {bonafide|spoof} <S>\n", ""),
        ("llr\tTarget\n", "<S>\t{TRUE|FALSE}\n", ""),
        (",label,score\n", "<N>,{1|0},<S>\n", ""),
        ("", "<S> p<N> {a|b} a\n", "--columns score,-,subject,model"),
        (
            "mine,yours,truth\n",
            "<S>,0.5,{1|0}\n",
            "--columns score=mine,label=truth",
        ),
    ];
    for (top, row, options) in forms {
        println!("{row:?}");
        Sandbox::with(&[("s", &written(top, row))]).gives(&format!("-d s {options}"), &CLEAN);
    }
}

#[test]
fn utf16_a_last_ctrl_z_and_joined_files_are_read() {
    let sandbox = Sandbox::with(&[
        ("dos", &(clean() + "\x1a")),
        (
            "joined",
            &written("label,score\n", "{1|0},<S>\nlabel,score\n"),
        ),
    ]);
    sandbox.write(
        "wide",
        format!("\u{feff}{}", clean())
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    ["dos", "joined", "wide"]
        .iter()
        .for_each(|name| sandbox.gives(&format!("-d {name}"), &CLEAN));
}

#[test]
fn archives_are_read_whole_or_refused() {
    let (sandbox, text) = (Sandbox::with(&[]), clean());
    let (start, rest) = text.as_bytes().split_at(30);
    for (((_, first), (_, second)), (_, archive)) in compressed(start)
        .into_iter()
        .zip(compressed(rest))
        .zip(compressed(&tar(&[text.as_bytes()])))
    {
        let joined = [first, second].concat();
        let piped: serde_json::Value =
            serde_json::from_str(&sandbox.pipe("-d - --format json", &joined).stdout).unwrap();
        assert_metrics(&piped["results"][0]["metrics"], &CLEAN);
        sandbox.write("archive", archive);
        sandbox.gives("-d archive", &CLEAN);
        sandbox.write("cut", &joined[..joined.len() - 3]);
        sandbox.refuses("-d cut", &["cut", "truncated"]);
    }
    sandbox.write("two.tar", tar(&[text.as_bytes(), text.as_bytes()]));
    sandbox.refuses("-d two.tar", &["several files"]);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let cases: [(String, &[&str]); 10] = [
        (clean() + "a b x 0.3x\n", &["s:8", "`0.3x`"]),
        (clean() + "a b", &["s:8", "2 fields"]),
        ("a a p 0.3x\n".to_owned() + &clean(), &["s:1", "`0.3x`"]),
        ("a a\n".to_owned() + &clean(), &["s:1"]),
        (written("", "{1|0} <S>\n") + "1 x\n7 0.5\n", &["s:8"]),
        (scores(&[1.0], &[]), &["no impostor"]),
        (
            "1 1\n0 1\n1 0\n0 0\n".to_owned(),
            &["--columns label,score", "--columns score,label"],
        ),
        (String::new(), &["empty"]),
        ("\0\x01\x02".to_owned(), &["not text"]),
        ("x".repeat(2 << 20), &["s:1", "1 MiB"]),
    ];
    for (text, says) in cases {
        Sandbox::with(&[("s", &text)]).refuses("-d s", says);
    }
    Sandbox::with(&[("s/other", "")]).refuses("-d s", &["directory"]);
}

#[test]
fn of_many_bad_rows_the_first_is_named() {
    let text = clean().repeat(5000) + &"a b x bad\n".repeat(50_000);
    Sandbox::with(&[("s", &text)]).refuses("-d s --threads 4", &["s:35001:"]);
}

#[test]
fn keys_are_joined_by_id() {
    let forms = [
        (("", "m u<N> <S>\n"), ("", "m u<N> {target|nontarget}\n")),
        (
            ("", "<S> a/<N>.wav b.wav\n"),
            ("", "{1|0} a/<N>.wav b.wav\n"),
        ),
        (
            ("", "LA_<N> <S>\n"),
            ("", "LA_0079 LA_<N> - {-|A07} {bonafide|spoof}\n"),
        ),
        (
            ("modelid\tsegmentid\tside\tLLR\n", "m\ts<N>\ta\t<S>\n"),
            (
                "modelid\tsegmentid\tside\ttargettype\tsex\n",
                "m\ts<N>\ta\t{target|nontarget}\tf\n",
            ),
        ),
    ];
    for ((top, row), (key_top, key_row)) in forms {
        let reversed: String = written("", key_row).split_inclusive('\n').rev().collect();
        Sandbox::with(&[
            ("s", &written(top, row)),
            ("k", &(key_top.to_owned() + &reversed)),
        ])
        .gives("-d s --dev-keys k", &CLEAN);
    }
}

#[test]
fn a_key_and_its_scores_must_agree() {
    let (scored, key) = (
        written("", "m u<N> <S>\n"),
        written("", "m u<N> {target|nontarget}\n"),
    );
    let with = |more_scores: &str, more_trials: &str| {
        Sandbox::with(&[
            ("s", &(scored.clone() + more_scores)),
            ("k", &(key.clone() + more_trials)),
        ])
    };
    with("", "m u9 target\n").refuses("-d s --dev-keys k", &["1 trial with no score", "u9", "k:8"]);
    with("m u2 0.5\n", "").refuses("-d s --dev-keys k", &["scored twice", "u2"]);
    with("m u9 0.5\n", "").refuses("-d s --dev-keys k", &["u9", "--ignore-extra-scores"]);
    with("m u9 0.5\nm u0 3.5\n", "").gives("-d s --dev-keys k --ignore-extra-scores", &CLEAN);
}

#[test]
fn an_array_follows_its_key_by_position() {
    let sandbox = Sandbox::with(&[("k", &written("", "11 2<N> {1|0}\n"))]);
    sandbox.write(
        "s.npy",
        doubles("(7,)", &TRIALS.map(|(_, score)| score.parse().unwrap())),
    );
    sandbox.gives("-d s.npy --dev-keys k", &CLEAN);
    sandbox.write("s.npy", doubles("(1,)", &[1.0]));
    sandbox.refuses("-d s.npy --dev-keys k", &["1 score", "7 trials"]);
}

#[test]
fn the_classes_may_come_in_separate_files() {
    let sandbox = Sandbox::with(&[
        ("g", "3.5\n6.5\n7.5\n"),
        ("i", "a b 1.5\na b 2.5\na b 4.5\na b 5.5\n"),
    ]);
    sandbox.gives("--genuine-files g --impostor-files i", &CLEAN);
}

#[test]
fn attacks_are_neither_genuine_nor_impostor() {
    let text = written(
        "bio_ref_subject_id,probe_subject_id,probe_attack_type,score\n",
        "a,{a|b},,<S>\n",
    ) + "a,a,print,9\na,a,mask,1\n";
    Sandbox::with(&[("s", &text)]).gives(
        "-d s",
        &[&CLEAN[..], &[("attacks", 2.0), ("iapmr", 0.5)]].concat(),
    );
}

#[test]
fn counts_in_part_files_give_the_direct_result_without_overflow() {
    let parts = [
        ("p/part-0.csv", "label,score,count\n1,3,2\n0,1,3\n"),
        ("p/part-1.csv", "label,score,count\n0,3,1\n1,1,1\n"),
        ("p/_SUCCESS", ""),
    ];
    let sandbox = Sandbox::with(&parts);
    sandbox.write("direct", scores(&[3.0, 3.0, 1.0], &[1.0, 1.0, 1.0, 3.0]));
    assert_eq!(
        sandbox.metrics("-d p -x -m"),
        sandbox.metrics("-d direct -x -m")
    );
    let many = 10_u64.pow(18);
    sandbox.write(
        "huge",
        format!(
            "label,score,count\n1,3,{0}\n1,1,{many}\n0,1,{0}\n0,3,{many}\n",
            3 * many
        ),
    );
    sandbox.gives("-d huge", &[("eer", 0.25), ("auc", 0.75)]);
    sandbox.write(
        "huge",
        format!("label,score,count\n1,3,{0}\n0,1,{0}\n", 5 * many),
    );
    sandbox.refuses("-d huge", &["2^63"]);
}

#[test]
fn a_single_column_loses_no_cell() {
    let separate = "--genuine-files g --impostor-files i";
    let with = |genuine: &str| Sandbox::with(&[("g", genuine), ("i", "0,25\n0,5\n")]);
    with("score\n0.9\n\"\"\n0.8\n").gives(
        separate,
        &[("genuine", 2.0), ("failed", 1.0), ("threshold", 0.65)],
    );
    with("0.9\n#DIV/0!\n0.8\n").refuses(separate, &["g:2"]);
    with("1,53\n2,61\n").refuses(separate, &["--columns -,score"]);
    with("1,53\n2,61\n").gives(
        &format!("{separate} --columns score"),
        &[("threshold", 1.015)],
    );
}

#[test]
fn a_mate_counts_once_wherever_the_key_lists_it() {
    let scores = "a p1 .2\na p2 .9\nb p1 .5\nb p2 .1\n";
    let sandbox = Sandbox::with(&[("s", scores), ("mates", "a p1\na p2\n")]);
    for rows in ["a,p1,dev\na,p1,eval\n", "a,p1,eval\na,p1,dev\n"] {
        sandbox.write("key.csv", format!("model,probe,set\na,p2,dev\n{rows}"));
        sandbox.gives(
            "s --dev-keys key.csv --mates-only --where set=dev",
            &[("genuine", 2.0)],
        );
    }
    sandbox.write("s", format!("{scores}a p1 .2\n"));
    sandbox.gives(
        "s --dev-keys mates --mates-only",
        &[("genuine", 2.0), ("impostor", 2.0)],
    );
    sandbox.write("s", format!("{scores}a p1 .95\n"));
    sandbox.refuses("s --dev-keys mates --mates-only", &["scored twice"]);
}
