//! The benchmarks' files, as their authors give them.

use crate::sandbox::Sandbox;

#[test]
fn each_of_oulus_labels_is_a_type_of_attack() {
    Sandbox::with(&[
        ("s", "a,.9\nb,.8\nc,.1\nd,.2\ne,.3\n"),
        ("k", "+1,a\n-1,b\n-1,c\n-2,d\n-2,e\n"),
    ])
    .gives(
        "s --dev-keys k --protocol pad --threshold 0.5",
        &[("apcer", 0.5), ("fmr", 0.25)],
    );
}

#[test]
fn asvspoof5s_list_needs_no_header() {
    let scores = "spk\tfilename\tcm-score\tasv-score\tsasv-score\nD_1\tD_01\t-\t-\t3.5\nD_1\tD_02\t-\t-\t1.5\nD_2\tD_03\t-\t-\t0.5\n";
    Sandbox::with(&[
        ("s", scores),
        (
            "k",
            "D_1 D_01 M bonafide target\nD_1 D_02 M bonafide nontarget\nD_2 D_03 F A09 spoof\n",
        ),
    ])
    .gives(
        "s --dev-keys k --protocol asvspoof5",
        &[("attacks", 1.0), ("min_adcf", 0.0)],
    );
}

#[test]
fn a_condition_selects_the_verifiers_trials_too() {
    let rows = [
        ("alaw", "target", 5, 3),
        ("alaw", "target", 6, 1),
        ("alaw", "nontarget", 0, 4),
        ("alaw", "spoof", 7, 2),
        ("alaw", "spoof", -1, 0),
        ("gsm", "target", -5, 3),
        ("gsm", "nontarget", 9, 3),
        ("gsm", "spoof", 9, 0),
    ];
    let tdcf = |count: usize, condition: &str| {
        let [mut cm, mut asv] = [String::new(), String::new()];
        for (id, (codec, class, of_asv, of_cm)) in rows[..count].iter().enumerate() {
            cm += &format!(
                "LA_1 u{id} {codec} {} eval {of_cm}.5\n",
                if *class == "spoof" { class } else { "bonafide" }
            );
            asv += &format!("LA_1 u{id} {codec} {class} eval {of_asv}.5\n");
        }
        Sandbox::with(&[("cm", &cm), ("asv", &asv)]).metrics(&format!(
            "cm --asv-scores asv --protocol asvspoof2021 {condition}"
        ))[0]["min_tdcf"]
            .clone()
    };
    assert_eq!(tdcf(8, "--where 3=alaw"), tdcf(5, ""));
    assert_ne!(tdcf(8, ""), tdcf(5, ""));
}

#[test]
fn lfws_steps_are_asked_about_where_they_are_too_coarse() {
    let rows: String = (0..40)
        .map(|row| format!("{} 0.997{}{row}\n", row % 2, 2 + 5 * (row % 2)))
        .collect();
    for accuracy in [1.0, 0.5] {
        Sandbox::with(&[("s", &rows)]).offers("s --protocol lfw", &[("accuracy", accuracy)]);
    }
}

#[test]
fn an_image_and_its_mirror_are_added() {
    let sandbox = Sandbox::with(&[
        (
            "v",
            "a,2.,0.,0.,0.,1.,0.,0.,0.\nb,2.,0.,0.,0.,1.,4.,0.,0.\nc,0.,0.,1.,0.,0.,0.,1.,0.\n",
        ),
        ("t", "a b 1\na c 0\n"),
    ]);
    sandbox.refuses("match v --trials t --protocol ijb", &["--mirrored"]);
    sandbox.gives(
        "match v --trials t --protocol ijb --mirrored",
        &[("threshold", 0.3)],
    );
}

#[test]
fn kaldis_lists_and_vectors_are_read() {
    let sandbox = Sandbox::with(&[
        (
            "x.ark",
            "a1  [ 4.0 1.0 ]\na2  [ 2.0 -1.0 ]\na3  [ 3.0 4.0 ]\nb1  [ 0.0 2.0 ]\n",
        ),
        (
            "x.scp",
            "a1 x.ark:3\na2 x.ark:19\na3 x.ark:36\nb1 x.ark:52\n",
        ),
        ("utt2spk", "a1 a\na2 a\n"),
        ("spk2utt", "a a1 a2\n"),
        ("t", "a a3 target\na b1 nontarget\n"),
    ]);
    for (vectors, templates) in [("x.ark", "utt2spk"), ("x.scp", "spk2utt")] {
        sandbox.gives(
            &format!("match {vectors} --templates {templates} --trials t"),
            &[("threshold", 0.3)],
        );
    }
    sandbox.write(
        "mean.vec",
        [
            &b"\0BFV \x04\x02\0\0\0"[..],
            &0_f32.to_le_bytes(),
            &1_f32.to_le_bytes(),
        ]
        .concat(),
    );
    sandbox.write("t", "a1 a2 target\na1 a3 nontarget\n");
    sandbox.gives(
        "match x.ark --center mean.vec --trials t",
        &[("threshold", 0.5_f64.sqrt().next_up())],
    );
}

#[test]
fn flags_alone_pair_the_vectors_two_by_two() {
    let sandbox = Sandbox::with(&[
        ("v", "1.5,0.\n1.5,2.\n1.5,0.\n0.,1.5\n"),
        ("issame", "True\nFalse\n"),
        ("long", "True\nFalse\nTrue\n"),
    ]);
    sandbox.gives(
        "match v --trials issame",
        &[("genuine", 1.0), ("threshold", 0.3)],
    );
    sandbox.refuses("match v --trials long", &["two rows"]);
}
