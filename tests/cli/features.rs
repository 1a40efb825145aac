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
