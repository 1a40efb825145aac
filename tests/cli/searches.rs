//! Candidate lists, smaller galleries, IJB's 1:N and matrices of distances.

use std::fmt::Write;

use crate::sandbox::{Sandbox, assert_metrics};

const NIST: &str = "searchId candidateRank searchRetCode isAssigned templateId score decision\n\
    q0 0 0 1 A 0.9 1\nq0 1 0 1 B 0.2 0\nq1 0 0 1 A 0.8 1\nq1 1 0 1 B 0.7 1\nq2 0 4 1 C 0.9 0\n\
    q3 0 0 1 A 0.3 0\nq3 1 0 0 D 0.9 0\nq4 0 0 1 B 0.6 1\nq4 1 0 1 A 0.1 0\nq5 0 4 1 A 0.9 0\n";
const MATES: &str = "q0 A\nq1 B\nq2 C\nq3 D\n";
const AT_A_HALF: [(&str, f64); 6] = [
    ("probes", 4.0),
    ("unmated_probes", 2.0),
    ("rank@1", 0.25),
    ("fnir", 0.5),
    ("dir", 0.25),
    ("fpir", 0.5),
];

/// The scores of `probes` people against the first `enrolled` of them, with many ties.
fn scores(seed: u64, probes: usize, enrolled: usize) -> Vec<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let row = |probe: usize| {
        (0..enrolled)
            .map(|model| f64::from(random.u32(..60) + 25 * u32::from(model == probe)) / 8.0)
            .collect()
    };
    (0..probes).map(row).collect()
}

#[test]
fn lists_cut_from_full_scores_agree_with_a_naive_search() {
    for seed in 0..12 {
        let (enrolled, length, threshold) = (20, 1 + seed as usize % 6, 7.0);
        let mut lists = Vec::new();
        for row in scores(seed, 40, enrolled) {
            let mut list: Vec<_> = row.into_iter().enumerate().collect();
            list.sort_by(|a, b| b.1.total_cmp(&a.1));
            lists.push(list[..length].to_vec());
        }
        let mate = |probe: usize| {
            lists[probe]
                .iter()
                .find(|(model, _)| *model == probe)
                .map_or(f64::NAN, |found| found.1)
        };
        let is_within = |probe: usize, rank: usize| {
            (1..=rank).contains(
                &lists[probe]
                    .iter()
                    .filter(|found| found.1 >= mate(probe))
                    .count(),
            )
        };
        let of_mated = |counts: &dyn Fn(usize) -> bool| {
            (0..enrolled).filter(|&probe| counts(probe)).count() as f64 / 20.0
        };
        let fpir = |threshold: f64| {
            lists[enrolled..]
                .iter()
                .filter(|list| list[0].1 >= threshold)
                .count() as f64
                / 20.0
        };
        let fnir =
            |threshold: f64| of_mated(&|probe| mate(probe).is_nan() || mate(probe) < threshold);
        let dir =
            |threshold: f64| of_mated(&|probe| is_within(probe, 1) && mate(probe) >= threshold);
        let lowest = (0..100)
            .map(|step| f64::from(step) / 8.0)
            .find(|&threshold| fpir(threshold) <= 0.15)
            .unwrap();
        let last_rank = format!("rank@{length}");
        let expected = [
            ("rank@1", of_mated(&|probe| is_within(probe, 1))),
            (&last_rank, of_mated(&|probe| is_within(probe, length))),
            ("fpir", fpir(threshold)),
            ("fnir", fnir(threshold)),
            ("dir", dir(threshold)),
            ("fnir@0.15", fnir(lowest)),
            ("dir@0.15", dir(lowest)),
        ];

        let (mut with_subjects, mut distances) =
            (String::new(), "query,candidate,distance\n".to_owned());
        for (probe, list) in lists.iter().enumerate() {
            for (model, score) in list {
                writeln!(with_subjects, "s{model} s{probe} q{probe} {score}").unwrap();
                writeln!(distances, "q{probe},s{model},{}", 20.0 - score).unwrap();
            }
        }
        let [gallery, key] = [false, true].map(|is_key| {
            (0..enrolled)
                .map(|model| {
                    if is_key {
                        format!("q{model} s{model}\n")
                    } else {
                        format!("s{model}\n")
                    }
                })
                .collect::<String>()
        });
        let sandbox = Sandbox::with(&[
            ("s", &with_subjects),
            ("d.csv", &distances),
            ("gallery", &gallery),
            ("key", &key),
        ]);
        let options = format!("--rank 1,{length} --fpir 15%");
        sandbox.gives(
            &format!("s --gallery gallery --threshold 7 {options}"),
            &expected,
        );
        sandbox.gives(
            &format!("d.csv --candidates --dev-keys key --threshold 13 {options}"),
            &expected,
        );
        let carried = sandbox.metrics("-d s -e s --gallery gallery --far-value 15%");
        assert_metrics(
            &carried[1],
            &[("fpir", fpir(lowest)), ("fnir", fnir(lowest))],
        );
    }
}

#[test]
fn a_failed_search_has_no_candidate_however_the_key_is_written() {
    for key in [
        MATES,
        "A q0\nB q1\nC q2\nD q3\n",
        "mate,search\nA,q0\nB,q1\nX,q1\nC,q2\nD,q3\n,q4\n-1,q5\n",
    ] {
        Sandbox::with(&[("s", NIST), ("k", key)])
            .gives("s --dev-keys k --threshold 0.5", &AT_A_HALF);
    }
    let bare = "A q0 0.9\nB q0 0.2\nA q1 0.8\nB q1 0.7\nA q3 0.3\nB q4 0.6\nA q4 0.1\n- q5 nan\n";
    let sandbox = Sandbox::with(&[
        ("s", bare),
        ("k", MATES),
        ("all", "q0 A\nq1 B\nq2 C\nq3 D\nq4 E\nq5 F\n"),
        ("g", "A\nB\nC\nD\n"),
        ("other", "q0 A\nz1 B\nz2 C\n"),
    ]);
    sandbox.gives("s --candidates --dev-keys k --threshold 0.5", &AT_A_HALF);
    sandbox.gives("s --gallery g --dev-keys all --threshold 0.5", &AT_A_HALF);
    sandbox.refuses(
        "s --candidates --dev-keys other",
        &["no row for 2 of its 3 searches"],
    );
}

#[test]
fn lists_refuse_what_they_cannot_give() {
    let sandbox = Sandbox::with_testdata();
    sandbox.write("few", "p000\n");
    sandbox.write("s", NIST);
    sandbox.write("four", "a a q0 0.9\nb a q0 0.1\nc b q1 0.8\nd b q1 0.2\n");
    let lists = "testdata/searches/dev.csv --gallery testdata/searches/gallery.txt";
    for (options, says) in [
        ("--metrics eer", "give no eer"),
        ("--metrics map", "give no map"),
        ("--rank 6", "at most 5 candidates"),
        ("--det d.pdf", "--fnir-plot"),
        ("--metrics fnir", "--far-value"),
        ("--criterion EER", "--far-value"),
        ("--explain", "cannot serve --explain"),
        ("--where score>0.5", "describes its candidates"),
        ("--similarity --distance", "--distance"),
    ] {
        sandbox.refuses(&format!("{lists} {options}"), &[says]);
    }
    assert!(sandbox.metrics(&format!("{lists} --rr"))[0]["rank@10"].is_null());
    sandbox.refuses(
        "testdata/searches/dev.csv --gallery few",
        &["is not in the gallery few"],
    );
    sandbox.refuses("s", &["a key file of mates"]);
    sandbox.refuses("four --rr", &["`q1` has no genuine row", "--gallery"]);
    sandbox.write(
        "negated",
        sandbox
            .text("testdata/searches/dev.csv")
            .replace("distance", "score"),
    );
    sandbox.refuses(
        "negated --gallery testdata/searches/gallery.txt",
        &["far worse than chance", "--distance"],
    );
}

#[test]
fn a_group_is_its_searches_and_has_intervals() {
    let sandbox = Sandbox::with_testdata();
    let lists = "testdata/searches/dev.csv --gallery testdata/searches/gallery.txt --threshold 0.9 --fpir 10%";
    let cctv = sandbox
        .metrics(&format!("{lists} --where camera=cctv"))
        .remove(0);
    assert_eq!(
        sandbox.metrics(&format!("{lists} --group-by camera"))[1],
        cctv
    );

    // No candidate shares its search's site, so a group by both sides would lose each miss.
    let sites: String = (0..600)
        .map(|person| format!("p{person:03},{person}\n"))
        .collect();
    sandbox.write("sites.csv", format!("subject,site\n{sites}"));
    let sites = sandbox.metrics(&format!(
        "{lists} --subject-table sites.csv --group-by site --bins site=100"
    ));
    assert_metrics(&sites[1], &[("probes", 100.0), ("unmated_probes", 0.0)]);
    assert_metrics(&sites[2], &[("probes", 100.0), ("unmated_probes", 200.0)]);

    let report = sandbox.report(&format!(
        "testdata/searches/eval.csv {lists} --compare --resamples 200"
    ));
    let (value, interval) = (
        report["results"][1]["metrics"]["fnir@0.1"].as_f64(),
        &report["results"][1]["intervals"],
    );
    assert!(interval["fnir@0.1"][0].as_f64() < value && value < interval["fnir@0.1"][1].as_f64());
    assert!(interval["delta_fnir@0.1"].is_array());
    sandbox.exits(
        1,
        &format!("{lists} --require 'tpir@1e-3 >= 1%'"),
        &["cannot resolve"],
    );
}

#[test]
fn files_matrices_and_vectors_give_the_same_ranks_precisions_and_smaller_galleries() {
    let sandbox = Sandbox::with_testdata();
    let vectors = r"match testdata/features.csv --id-pattern '^(\d+)_'";
    let options =
        "--metrics rank@1,rank@3,map,map_trapezoid,minp,fnir --threshold 0.7 --gallery-plot g.svg";
    sandbox.exits(0, &format!("{vectors} --write-scores all"), &[]);
    let rows: Vec<(String, Vec<f64>)> = sandbox
        .text("testdata/features.csv")
        .lines()
        .map(|line| {
            let (name, values) = line.split_once(',').unwrap();
            (
                name.to_owned(),
                values
                    .split(',')
                    .map(|value| value.parse().unwrap())
                    .collect(),
            )
        })
        .collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut matrix = format!(
        "name,{}\n",
        Vec::from_iter(rows.iter().map(|(name, _)| name.as_str())).join(",")
    );
    for (name, a) in &rows {
        let cosines = rows
            .iter()
            .map(|(_, b)| (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).to_string());
        writeln!(matrix, "{name},{}", Vec::from_iter(cosines).join(",")).unwrap();
    }
    sandbox.write("matrix.csv", matrix);
    let expected = sandbox.report(&format!("{vectors} {options}"));
    for input in [
        "all",
        r"match matrix.csv --metric similarities --id-pattern '^(\d+)_'",
    ] {
        let report = sandbox.report(&format!("{input} {options}"));
        let keys = ["rank@1", "rank@3", "map", "map_trapezoid", "minp", "fnir"];
        assert_metrics(
            &report["results"][0]["metrics"],
            &keys.map(|key| {
                (
                    key,
                    expected["results"][0]["metrics"][key].as_f64().unwrap(),
                )
            }),
        );
        assert_eq!(
            report["listings"][0]["rows"],
            expected["listings"][0]["rows"]
        );
    }
}

#[test]
fn a_smaller_gallery_has_the_mean_errors_of_all_its_draws() {
    // Of three non-mates, one is accepted by each probe. Two of them beat the first probe's mate.
    let sandbox = Sandbox::with(&[(
        "s",
        "a a p 3\nb a p 6\nc a p 4\nd a p 1\nb x q 7\nc x q 2\nd x q 1\n",
    )]);
    let report = sandbox.report("s --threshold 5 --gallery-plot g.svg");
    let rows = &report["listings"][0]["rows"];
    for (row, expected) in [
        [1.0, 1.0 / 3.0, 1.0],
        [2.0, 2.0 / 3.0, 1.0 / 3.0],
        [3.0, 1.0, 0.0],
    ]
    .into_iter()
    .enumerate()
    {
        assert_metrics(
            &rows[row],
            &Vec::from_iter(["size", "fpir", "rank@1"].into_iter().zip(expected)),
        );
    }
    assert!(rows[3].is_null());
}

#[test]
fn a_matrix_has_cameras_and_junk_and_three_precisions() {
    // Without the junk and its own camera's sample, the probe has its mates at the ranks 2 and 4.
    let names = [
        "-1_c2s1_0",
        "0001_c1s1_1",
        "0000_c2s1_2",
        "0001_c2s1_3",
        "0002_c1s1_4",
        "0001_c3s1_5",
    ];
    let gallery: String = names
        .iter()
        .map(|name| format!("market1501_cropped/{name}.jpg\n"))
        .collect();
    let sandbox = Sandbox::with(&[
        ("d", "0.1 0.2 0.3 0.4 0.5 0.6\n"),
        ("g", &gallery),
        ("q", "market1501_cropped/0001_c1s1_9.jpg\n"),
    ]);
    let run = "match d --metric distances --protocol market1501";
    sandbox.gives(
        &format!("{run} --labels g --probe-labels q"),
        &[
            ("rank@1", 0.0),
            ("map", 0.5),
            ("map_trapezoid", (0.25 + 5.0 / 12.0) / 2.0),
            ("minp", 0.5),
        ],
    );
    sandbox.refuses(
        &format!("{run} --labels q --probe-labels g"),
        &["has 1 label", "6 rows"],
    );
}

#[test]
fn each_gallery_is_searched_alone() {
    let sandbox = Sandbox::with(&[
        (
            "f.csv",
            "a0,1,0\nb0,0,1\nc0,-1,0\na1,1,0.1\nb1,0.9,1\nc1,-1,3\n",
        ),
        (
            "g1.csv",
            "TEMPLATE_ID,SUBJECT_ID,FILENAME\na0,A,1.jpg\na0,A,2.jpg\nc0,C,3.jpg\n",
        ),
        ("g2.csv", "b0 B\n"),
        ("p", "a1 A\nb1 B\nc1 C\n"),
        ("twice", "a1 A\na1 B\n"),
    ]);
    let run = "match f.csv --gallery g1.csv g2.csv --threshold 0.5 --searches";
    let results = sandbox.metrics(&format!("{run} p"));
    assert_metrics(
        &results[1],
        &[("probes", 2.0), ("fnir", 0.5), ("fpir", 1.0)],
    );
    assert_metrics(
        &results[2],
        &[("probes", 1.0), ("fnir", 0.0), ("fpir", 0.5)],
    );
    assert_metrics(
        &results[0],
        &[
            ("probes", 3.0),
            ("rank@1", 1.0),
            ("fnir", 0.25),
            ("fpir", 0.75),
        ],
    );
    sandbox.refuses(&format!("{run} twice"), &["twice:2", "another value"]);
}

#[test]
fn a_list_keeps_its_search_its_subject_and_its_group() {
    let rows = "1,7,7,0.9,a\n1,7,8,0.2,b\n2,8,7,0.8,a\n2,8,9,0.3,a\n3,,8,0.6,a\n3,,7,0.1,a\n4,-1,-1,0.4,a\n5,9,,,a\n";
    let bare =
        "1 7 7 0.9\n1 7 8 0.2\n2 8 7 0.8\n2 8 9 0.3\n7 1 8 0.6\n7 1 7 0.1\n4 2 7 0.4\n5 9 - nan\n";
    let sandbox = Sandbox::with(&[
        (
            "s.csv",
            &format!("search,subject,candidate,score,camera\n{rows}"),
        ),
        ("bare", bare),
        ("g", "7\n8\n9\n-1\n"),
    ]);
    for lists in ["s.csv", "bare", "s.csv --where camera!=c"] {
        sandbox.gives(
            &format!("{lists} --gallery g --threshold 0.5"),
            &[("probes", 3.0), ("rank@1", 1.0 / 3.0), ("fpir", 0.5)],
        );
    }
    sandbox.refuses(
        "s.csv --gallery g --where camera=a",
        &["only a part of the list of `1`"],
    );
    sandbox.refuses(
        "s.csv --gallery g --group-by camera",
        &["in several groups"],
    );
    sandbox.refuses(
        "bare --gallery g --columns probe,model,subject,score",
        &["bare:2", "in the row above"],
    );
}

#[test]
fn a_data_frame_of_distances_has_its_names_and_its_own_scale() {
    let distance = |probe: u32, sample: u32| if probe == sample { "0.25" } else { "0.75" };
    let mut text = format!(
        ",{}\n",
        Vec::from_iter((0..40).map(|sample| format!("{sample:04}_c1s1_0.jpg"))).join(",")
    );
    for probe in 0..30 {
        writeln!(
            text,
            "{probe:04}_c2s1_0.jpg,{}",
            Vec::from_iter((0..40).map(|sample| distance(probe, sample))).join(",")
        )
        .unwrap();
    }
    let sandbox = Sandbox::with(&[("d.csv", &text)]);
    let run = "match d.csv --protocol market1501 --metric";
    sandbox.gives(
        &format!("{run} distances --threshold 0.5"),
        &[
            ("map", 1.0),
            ("fmr", 0.0),
            ("fnmr", 0.0),
            ("threshold", 0.5),
        ],
    );
    sandbox.gives(
        &format!("{run} distances --threshold 0.2 --metrics fnir"),
        &[("fnir", 1.0)],
    );
    sandbox.refuses(
        &format!("{run} similarities"),
        &["change --metric to distances"],
    );
}

#[test]
fn lists_refuse_the_fmr_between_groups() {
    let sandbox = Sandbox::with(&[
        (
            "s",
            "search,subject,candidate,score\nq1,a,a,0.9\nq1,a,b,0.2\nq2,b,b,0.8\nq2,b,a,0.1\n",
        ),
        ("gallery", "a\nb\n"),
        ("people", "subject,sex\na,f\nb,m\n"),
    ]);
    sandbox.refuses(
        "s --gallery gallery --subject-table people --group-by sex --cross-groups",
        &["cannot serve", "--cross-groups"],
    );
}
