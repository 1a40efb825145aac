use serde_json::Value;

use crate::sandbox::{Sandbox, doubles, npy, npz};

const NAMED: &str = "001_1.jpg,0,0\n001_2.jpg,3,0\n002_1.jpg,4,0\n002_2.jpg,9,0\n003_1.jpg,50,0\n";
const RANKS: [(&str, f64); 4] = [
    ("probes", 4.0),
    ("unmated_probes", 1.0),
    ("rank@1", 0.5),
    ("rank@2", 0.75),
];

#[test]
fn every_format_gives_the_same_ranks() {
    let sandbox = Sandbox::with(&[
        ("f.csv", &format!("Image_ID,0,1\n{NAMED}")),
        ("l.txt", "label\nAl B\nAl B\nCy\nCy\nDi\n"),
    ]);
    sandbox.write(
        "pairs.csv",
        "003_1.jpg,c\n001_1.jpg,a\n002_1.jpg,b\n001_2.jpg,a\n002_2.jpg,b\n",
    );
    sandbox.write("spaced.txt", "r1 1\nr2 1.0\nr3 2.000e+00\nr4 2\nr5 3\n");
    let columns: Vec<_> = [0_i16, 3, 4, 9, 50, 0, 0, 0, 0, 0]
        .iter()
        .flat_map(|value| value.to_be_bytes())
        .collect();
    sandbox.write(
        "f.npz",
        npz(&[
            ("x", npy(">i2", true, "(5, 2)", &columns)),
            ("y", npy("|S1", false, "(5,)", b"aabbc")),
        ]),
    );
    for input in [
        r"f.csv --id-pattern '^(\d+)_'",
        "f.csv --labels pairs.csv",
        "f.npz:x --labels f.npz:y",
        "f.npz:x --labels l.txt",
        "f.npz:x --labels spaced.txt",
    ] {
        sandbox.gives(
            &format!("match {input} --metric euclidean --rank 1 2"),
            &RANKS,
        );
    }
    sandbox.refuses("match f.npz --labels l.txt", &["f.npz:x"]);
}

/// Small whole numbers tie often, and a far offset defeats single precision.
#[test]
fn ranks_agree_with_comparing_every_pair() {
    let mut random = fastrand::Rng::with_seed(1);
    for (metric, offset, spread) in [
        ("cosine", 0, 3),
        ("cosine", 300, 4),
        ("euclidean", 0, 3),
        ("euclidean", 1 << 30, 9),
    ] {
        let sample = |index: usize| {
            (
                random.u8(..40),
                [0; 4].map(|_| random.i128(1..=spread) + offset * (index % 2) as i128),
            )
        };
        let samples: Vec<_> = (0..300).map(sample).collect();
        let dot = |a: &[i128; 4], b: &[i128; 4]| a.iter().zip(b).map(|(a, b)| a * b).sum::<i128>();
        // A fraction that rises with the score, for one probe.
        let score = |a, b| {
            if metric == "cosine" {
                (dot(a, b).pow(2), dot(b, b))
            } else {
                (2 * dot(a, b) - dot(b, b), 1)
            }
        };
        let order = |a: &(i128, i128), b: &(i128, i128)| (a.0 * b.1).cmp(&(b.0 * a.1));
        let rank = |probe: usize| {
            let (identity, vector) = &samples[probe];
            let others = || {
                samples
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| *index != probe)
                    .map(|(_, other)| other)
            };
            let mate = others()
                .filter(|other| other.0 == *identity)
                .map(|other| score(vector, &other.1))
                .max_by(order)?;
            Some(
                1 + others()
                    .filter(|other| {
                        other.0 != *identity && order(&score(vector, &other.1), &mate).is_ge()
                    })
                    .count(),
            )
        };
        let ranks: Vec<_> = (0..samples.len()).filter_map(rank).collect();
        let text: String = samples
            .iter()
            .map(|(identity, [a, b, c, d])| format!("s{identity},{a},{b},{c},{d}\n"))
            .collect();
        let all: Vec<_> = (1..100).map(|rank| rank.to_string()).collect();
        let metrics = Sandbox::with(&[("f", &text)]).metrics(&format!(
            "match f --metric {metric} --threads 2 --rank {}",
            all.join(" ")
        ));
        for limit in 1..100 {
            let expected =
                ranks.iter().filter(|&&rank| rank <= limit).count() as f64 / ranks.len() as f64;
            assert_eq!(
                metrics[0][format!("rank@{limit}")],
                expected,
                "{metric} {offset} {limit}"
            );
        }
    }
}

#[test]
fn written_scores_give_the_same_results() {
    let sandbox = Sandbox::with_testdata();
    let features = sandbox
        .text("testdata/features.csv")
        .replace("_1.jpg", " a.jpg");
    let (gallery, probes): (Vec<_>, Vec<_>) = features
        .split_inclusive('\n')
        .partition(|row| row.contains("_1 "));
    sandbox.write("gallery", gallery[5..].concat());
    sandbox.write("probes", probes.concat());
    let cases = [
        ("testdata/features.csv", "-r"),
        ("testdata/features.csv --verify --metric euclidean -x", "-x"),
        ("gallery --probes probes --fpir 0.2", "-r --fpir 0.2"),
    ];
    for (input, options) in cases {
        let matched = sandbox
            .metrics(&format!(
                r"match {input} --id-pattern '^\d+' --write-scores s"
            ))
            .remove(0);
        let read = sandbox.metrics(&format!("-d s {options}")).remove(0);
        let shared: Vec<_> = matched
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| read.get(key).is_some())
            .collect();
        assert!(
            shared.len() >= 5 && shared.iter().all(|&(key, value)| read[key] == *value),
            "{matched}\n{read}"
        );
    }
}

#[test]
fn probes_take_their_identities_from_their_own_labels() {
    let sandbox = Sandbox::with(&[
        ("gallery-labels", "a\nb\nc\n"),
        ("probe-labels", "b\na\nc\nd\na\n"),
    ]);
    sandbox.write("gallery.npy", doubles("(3, 1)", &[0.0, 10.0, 20.0]));
    sandbox.write(
        "probes.npy",
        doubles("(5, 1)", &[9.0, 1.0, 12.0, 5.0, 19.0]),
    );
    // Nearest first, 9 meets b, 1 meets a, 12 meets b c, and 19 meets c b a: ranks 1, 1, 2 and 3. d
    // has no mate.
    sandbox.gives(
        "match gallery.npy --labels gallery-labels --probes probes.npy --probe-labels probe-labels \
         --metric euclidean --rank 1 2 3",
        &[
            ("probes", 4.0),
            ("unmated_probes", 1.0),
            ("rank@1", 0.5),
            ("rank@2", 0.75),
            ("rank@3", 1.0),
        ],
    );
}

#[test]
fn pairs_count_once_and_top_matches_are_listed() {
    let sandbox = Sandbox::with(&[("f", NAMED)]);
    sandbox.gives(
        r"match f --id-pattern '^\d+' --metric euclidean --verify --rank 2 --top-matches top.csv",
        &[("genuine", 2.0), ("impostor", 8.0)],
    );
    assert!(
        sandbox.text("top.csv").contains(
            "001_2.jpg,001,1,002_1.jpg,002,1,false\n001_2.jpg,001,2,001_1.jpg,001,3,true\n"
        )
    );
}

#[test]
fn bad_features_are_refused() {
    let cases: [(Vec<u8>, &[&str]); 8] = [
        ("a,1,2\na,0,0\n".into(), &["f:2", "zero"]),
        ("a,1,2\na,1,2\na,1\n".into(), &["f:3", "2 fields"]),
        ("a,None,None\na,1,2\n".into(), &["f:1", "None"]),
        (doubles("(2, 1)", &[1.0, f64::NAN]), &["row 1", "finite"]),
        (doubles("(3, 1)", &[1.0; 3]), &["2 labels", "3 rows"]),
        (doubles("(999999999, 999999)", &[1.0]), &["truncated"]),
        (npy("|O", false, "(2, 1)", b"pickle"), &["pickled"]),
        (doubles("(2,)", &[1.0; 2]), &["shape"]),
    ];
    for (features, says) in cases {
        let sandbox = Sandbox::with(&[("l", "a\na\n")]);
        sandbox.write("f", features);
        sandbox.refuses("match f --labels l", says);
    }
    Sandbox::with(&[("f", "0.5,1,2\n0.5,1,3\n")]).refuses("match f", &["--labels"]);
    Sandbox::with(&[("f", NAMED)]).refuses("match f --metric euclidean", &["--id-pattern"]);
}

/// Every number that two lists of results have, to within rounding.
#[track_caller]
fn assert_alike(ours: &[Value], theirs: &[Value]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        for (key, value) in theirs.as_object().unwrap() {
            let is_close = ours[key]
                .as_f64()
                .zip(value.as_f64())
                .is_some_and(|(a, b)| (a - b).abs() < 1e-11);
            assert!(
                is_close || ours[key] == *value,
                "{key}: {} for {value}",
                ours[key]
            );
        }
    }
}

#[test]
fn counted_impostors_give_the_results_of_all_the_scores() {
    let (sandbox, mut random) = (Sandbox::with(&[]), fastrand::Rng::with_seed(3));
    // Few steps make ties, and little noise makes classes that do not overlap.
    for (metric, steps, noise, probes) in [
        ("cosine", 1000, 700, ""),
        ("cosine", 2, 2, "--probes p --accept probes-in-gallery"),
        ("cosine", 1000, 5, ""),
        ("euclidean", 1000, 900, "--probes p"),
        ("euclidean", 2, 2, ""),
    ] {
        let people: Vec<_> = (0..60)
            .map(|_| [0; 6].map(|_| random.i32(1..=steps)))
            .collect();
        for file in ["f", "p"] {
            let row = |index: usize| {
                let values =
                    people[index % 60].map(|value| format!(",{}.0", value + random.i32(0..noise)));
                format!("s{}{}\n", index % 60, values.concat())
            };
            sandbox.write(file, (0..320).map(row).collect::<String>());
        }
        sandbox.exits(
            0,
            &format!("match f {probes} --metric {metric} --verify --write-scores s"),
            &[],
        );
        let fixed = if metric == "cosine" {
            "--threshold 0.99"
        } else {
            "--threshold -1"
        };
        // A histogram needs every score, so the second run counts none.
        let [counted, kept] = ["", "--hist h.svg"].map(|plot| {
            sandbox.report(&format!(
                "match f {probes} --metric {metric} --explain {plot}"
            ))["listings"]
                .take()
        });
        assert_eq!(counted, kept);
        for rule in ["", "--criterion FAR --far-value 1%", fixed] {
            let options = format!("-x -m --p-target 0.3 --metrics act_dcf@0.275 {rule}");
            assert_alike(
                &sandbox.metrics(&format!("match f {probes} --metric {metric} {options}")),
                &sandbox.metrics(&format!("s {options}")),
            );
        }
    }
}

/// The scores that a run writes, in the order of its trials.
fn written_scores(sandbox: &Sandbox, arguments: &str) -> Vec<f64> {
    sandbox.exits(0, &format!("match {arguments} --write-scores out.csv"), &[]);
    let text = sandbox.text("out.csv");
    text.lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().unwrap())
        .collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert!(
        found.len() == expected.len()
            && found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-12),
        "{found:?}"
    );
}

fn kaldi(key: &str, values: &[f32]) -> Vec<u8> {
    let mut bytes = format!("{key} \0BFV \x04").into_bytes();
    bytes.extend((values.len() as i32).to_le_bytes());
    bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    bytes
}

#[test]
fn listed_trials_find_their_vectors_in_every_form() {
    let sandbox = Sandbox::with(&[
        ("key", "1 a/1.wav a/2.wav\n0 a/1.wav b/1.wav\n"),
        ("by-row", "0 1 target\n0 2 nontarget\n"),
        (
            "text.ark",
            "a/1  [ 1.0 0.0 ]\na/2  [ 4.0 3.0 ]\nb/1  [ -3.0 4.0 ]\n",
        ),
        (
            "deep.csv",
            "data/b/1.flac,-3,4\ndata/a/1.flac,1,0\ndata/a/2.flac,4,3\n",
        ),
        ("names", "a/1.wav\na/2.wav\nb/1.wav\n"),
        (
            "lists/v.scp",
            "b/1 v.ark:48\na/1 lists/v.ark:4\na/2 v.ark:26\n",
        ),
        ("short", "1 a/1.wav a/2.wav\n0 a/1.wav c/7.wav\n"),
        ("unsure", "1 a/1.wav a/2.wav\n0 a/2.wav 1.wav\n"),
    ]);
    let archive = [
        kaldi("a/1", &[1., 0.]),
        kaldi("a/2", &[4., 3.]),
        kaldi("b/1", &[-3., 4.]),
    ]
    .concat();
    sandbox.write("lists/v.ark", &archive);
    sandbox.write("v.npy", doubles("(3, 2)", &[1., 0., 4., 3., -3., 4.]));
    for input in [
        "lists/v.ark --trials key",
        "lists/v.scp --trials key",
        "text.ark --trials key",
        "deep.csv --trials key",
        "v.npy --names names --trials key",
        "v.npy --trials by-row",
    ] {
        assert_close(&written_scores(&sandbox, input), &[0.8, -0.6]);
    }
    sandbox.refuses("match text.ark --trials short", &["short:2", "c/7.wav"]);
    sandbox.refuses("match text.ark --trials unsure", &["unsure:2", "several"]);
    sandbox.write("uneven.ark", [&archive[..], &kaldi("c/1", &[1.])].concat());
    sandbox.refuses("match uneven.ark --trials key", &["c/1", "1 numbers"]);
    for length in 6..archive.len() {
        sandbox.write("cut.ark", &archive[..length]);
        sandbox.refuses("match cut.ark --trials key", &["cut.ark"]);
    }
}

#[test]
fn a_trial_list_has_the_analysis_of_its_score_file() {
    let sandbox = Sandbox::with_testdata();
    let (trials, options) = (
        "testdata/feature-trials.txt",
        "--ci --resamples 96 --folds 3 -m --calibrate",
    );
    let ours = sandbox.report(&format!(
        "match testdata/features.csv --trials {trials} --write-scores s.csv {options}"
    ));
    let theirs = sandbox.report(&format!("s.csv {options}"));
    for part in ["metrics", "intervals"] {
        assert_eq!(ours["results"][0][part], theirs["results"][0][part]);
    }
}

#[test]
fn centring_and_cohorts_normalise_as_defined() {
    let sandbox = Sandbox::with(&[
        ("v", "a,2.0,1.0\nb,1.0,2.0\nc,0.0,1.0\n"),
        ("key", "a b target\na c nontarget\n"),
        ("cohort", "w,4.0,5.0\nx,5.0,4.0\ny,-2.0,-3.0\nz,-3.0,-2.0\n"),
        ("wide", "w,4.0,5.0,1.0\nx,4.0,5.0,1.0\n"),
    ]);
    let run = "v --trials key --center cohort";
    assert_close(&written_scores(&sandbox, run), &[0.0, -1.0]);
    // Once centred, every vector has the cosines ±0.6 and ±0.8 with the cohort.
    assert_close(
        &written_scores(&sandbox, &format!("{run} --cohort cohort")),
        &[0.0, -1.0 / 0.5_f64.sqrt()],
    );
    assert_close(
        &written_scores(&sandbox, &format!("{run} --cohort cohort --cohort-top 2")),
        &[-7.0, -17.0],
    );
    sandbox.refuses("match v --trials key --cohort wide", &["wide has 3"]);
    sandbox.refuses(
        "match v --trials key --cohort cohort --cohort-top 5",
        &["4 vectors"],
    );
}

#[test]
fn a_template_sums_the_means_of_its_media() {
    let sandbox = Sandbox::with(&[
        (
            "media",
            "1.jpg 7 1\n2.jpg 7 1\n3.jpg 7 2\n4.jpg 8 1\n5.jpg 9 1\n",
        ),
        (
            "weights",
            "1.jpg 0 0 1\n2.jpg 0 0 1\n3.jpg 0 0 0.75\n4.jpg 0 0 1\n5.jpg 0 0 1\n",
        ),
        ("key", "7 8 1\n7 9 0\n"),
        (
            "named",
            "5.jpg,0.0,1.0\n4.jpg,1.0,0.0\n3.jpg,0.0,4.0\n2.jpg,4.0,0.0\n1.jpg,2.0,0.0\n",
        ),
    ]);
    sandbox.write(
        "v.npy",
        doubles("(5, 2)", &[2., 0., 4., 0., 0., 4., 1., 0., 0., 1.]),
    );
    for vectors in ["v.npy", "named"] {
        let run = format!("{vectors} --templates media --trials key");
        assert_close(&written_scores(&sandbox, &run), &[0.6, 0.8]);
        assert_close(
            &written_scores(&sandbox, &format!("{run} --weights weights")),
            &[0.5_f64.sqrt(); 2],
        );
    }
    sandbox.write("turned", "2.jpg 1\n1.jpg 1\n3.jpg 1\n4.jpg 1\n5.jpg 1\n");
    sandbox.refuses(
        "match v.npy --templates media --trials key --weights turned",
        &["media:1", "2.jpg"],
    );
    sandbox.write("v.npy", doubles("(4, 2)", &[1.0; 8]));
    sandbox.refuses(
        "match v.npy --templates media --trials key",
        &["media has 5 rows"],
    );
}

#[test]
fn re_identification_leaves_out_the_own_camera_and_junk() {
    let gallery =
        "1_c1,1.0,0.0\n-1_c2,2.0,0.0\n2_c1,3.0,0.0\n1_c2,4.0,0.0\n1_c3,5.0,0.0\n3_c2,5.0,0.0\n";
    let sandbox = Sandbox::with(&[("g", gallery), ("p", "1_c01,0.0,0.0\n")]);
    let run = r"match g --probes p --metric euclidean --id-pattern '^(-?\d+)_' --camera-pattern '_c(\d+)' --rank 1 2";
    // The mates come second and, after a tie, fourth.
    sandbox.gives(
        &format!("{run} --junk -1"),
        &[("map", 0.5), ("rank@1", 0.0), ("rank@2", 1.0)],
    );
    sandbox.offers(run, &[("map", (1.0 / 3.0 + 2.0 / 5.0) / 2.0)]);
    sandbox.offers(run, &[("map", 0.5)]);
}

#[test]
fn several_systems_are_compared_on_the_same_samples() {
    let sandbox = Sandbox::with_testdata();
    let fewer = |row: &str| row.split(',').take(5).collect::<Vec<_>>().join(",") + "\n";
    sandbox.write(
        "few.csv",
        sandbox
            .text("testdata/features.csv")
            .lines()
            .map(fewer)
            .collect::<String>(),
    );
    let both = "match testdata/features.csv few.csv";
    sandbox.exits(
        0,
        &format!(r"{both} --id-pattern '^(\d+)_' --require 'delta_map < 0'"),
        &[],
    );
    assert_eq!(
        sandbox
            .metrics(&format!(
                "{both} --trials testdata/feature-trials.txt --fuse mean"
            ))
            .len(),
        3
    );
    sandbox.refuses(
        &format!("{both} --probes few.csv"),
        &["--probes", "each system"],
    );
}

const TWO_PAIRS: &str = "name,x,y\na1,1,0\na2,1,0.1\nb1,0,1\nb2,0.1,1\n";

#[test]
fn templates_find_named_vectors_under_any_heading() {
    let sandbox = Sandbox::with(&[
        ("v.csv", TWO_PAIRS),
        ("trials", "1 A A2\n1 B B2\n0 A B2\n0 B A2\n"),
    ]);
    let run = "match v.csv --templates t.csv --trials trials";
    for heading in ["image", "id", "sample", "key"] {
        sandbox.write(
            "t.csv",
            format!("{heading},template\na1,A\nb1,B\na2,A2\nb2,B2\n"),
        );
        sandbox.gives(run, &[("eer", 0.0)]);
    }
    sandbox.write(
        "w.csv",
        "name,weight,age\na1,1,0\na2,1,30\nb1,1,40\nb2,1,50\n",
    );
    sandbox.gives(&format!("{run} --weights w.csv"), &[("eer", 0.0)]);
    sandbox.write("w.csv", "a1 1\na2 -1\nb1 1\nb2 1\n");
    sandbox.refuses(&format!("{run} --weights w.csv"), &["w.csv:2", "reverse"]);
    sandbox.write(
        "t.csv",
        "key,site,template\na1,x,A\nb1,x,B\na2,x,A2\nb2,x,B2\n",
    );
    sandbox.gives(run, &[("eer", 0.0)]);
    sandbox.write(
        "t.csv",
        "site,key,template\nx,a1,A\nx,b1,B\nx,a2,A2\nx,b2,B2\n",
    );
    sandbox.refuses(run, &["`x` has no vector"]);
    sandbox.write("t.csv", "image,template\na1,A\nb1,B\na2,A2\nb2,NaN\n");
    sandbox.refuses(run, &["t.csv:5", "missing"]);
}

#[test]
fn a_trial_never_takes_the_vector_of_another_sample() {
    let sandbox = Sandbox::with(&[
        ("v.csv", TWO_PAIRS),
        (
            "folders",
            "1 ann/a1.wav ann/a2.wav\n0 ann/a1.wav bob/a2.wav\n",
        ),
        (
            "dots.csv",
            "name,x,y\nj.doe,1,0\nk.doe,0.9,0.1\nm.roe,0,1\n",
        ),
        ("dots", "1 j.lee k.doe\n0 k.doe m.roe\n"),
    ]);
    sandbox.refuses(
        "match v.csv --trials folders",
        &["ann/a2.wav", "bob/a2.wav"],
    );
    sandbox.refuses("match dots.csv --trials dots", &["dots:1", "j.lee"]);
    sandbox.exits(0, "match v.csv --id-pattern '^(.)' --junk c", &["as junk"]);
}

#[test]
fn a_list_with_only_a_header_is_refused() {
    let sandbox = Sandbox::with(&[
        ("v.csv", TWO_PAIRS),
        ("trials", "1 a1 a2\n0 a1 b1\n"),
        ("names", "name\n"),
        ("templates", "image,template\n"),
    ]);
    sandbox.refuses("match v.csv --labels names", &["names", "0 labels"]);
    sandbox.refuses(
        "match v.csv --templates templates --trials trials",
        &["templates has no rows"],
    );
}

#[test]
fn a_system_fused_with_itself_keeps_its_ranks() {
    let sandbox = Sandbox::with(&[]);
    let vectors = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/features.csv");
    sandbox.write("f", std::fs::read_to_string(vectors).unwrap());
    let report =
        sandbox.report(r"match f f --legends A B --id-pattern '^(\d+)_' --fuse mean --metrics map");
    let [own, fused] = [0, 2].map(|system| &report["results"][system]["metrics"]);
    for key in ["probes", "rank@1", "rank@5", "map", "eer"] {
        let [own, fused] = [own, fused].map(|metrics| metrics[key].as_f64().unwrap());
        assert!((own - fused).abs() < 1e-12, "{key}: {own} {fused}");
    }
}

#[test]
fn the_pairs_above_a_floor_give_the_results_of_all_the_pairs() {
    let (sandbox, mut random) = (Sandbox::with(&[]), fastrand::Rng::with_seed(4));
    let people: Vec<_> = (0..300).map(|_| [0; 8].map(|_| random.f64())).collect();
    // The people from 250 on have one sample each, and only the file `p` has them.
    for (file, subjects) in [("f", 250), ("p", 300)] {
        let row = |index: usize| {
            let person = if index < subjects { index } else { index % 250 };
            let values = people[person].map(|value| format!(",{}", value + 0.45 * random.f64()));
            format!("s{person}{}\n", values.concat())
        };
        sandbox.write(file, (0..1030).map(row).collect::<String>());
    }
    let asked = "--metrics eer,tar@1e-3,min_dcf,threshold@1e-4 --worst 3";
    for (vectors, options) in [
        ("p", "--ci --resamples 32"),
        (
            "f --probes p --metric euclidean",
            "--ci --resamples 32 --criterion FAR --far-value 1e-3",
        ),
        ("f", "--threshold 0.98"),
    ] {
        sandbox.exits(
            0,
            &format!("match {vectors} --metrics eer --write-scores s"),
            &[],
        );
        let [mut ours, mut all] = [format!("match {vectors}"), "s".to_owned()]
            .map(|input| sandbox.report(&format!("{input} {asked} {options}")));
        // Only a run that leaves out the lower scores has no AUC.
        assert!(
            ours["results"][0]["metrics"].get("auc").is_none(),
            "{vectors}"
        );
        for part in ["metrics", "intervals"] {
            let [ours, all] = [&mut ours, &mut all].map(|report| report["results"][0][part].take());
            for (key, value) in all.as_object().into_iter().flatten() {
                let is_of_whole_curve = ["auc", "d_prime", "eer_rocch"].contains(&key.as_str());
                assert!(
                    is_of_whole_curve || ours[key] == *value,
                    "{key}: {} for {value}",
                    ours[key]
                );
            }
        }
        let worst_scores = |report: &Value| {
            let rows = report["listings"][1]["rows"].as_array().unwrap();
            rows.iter()
                .map(|row| row["score"].as_f64().unwrap())
                .collect::<Vec<_>>()
        };
        assert_eq!(worst_scores(&ours), worst_scores(&all));
    }
}
