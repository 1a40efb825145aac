//! The benchmarks of score files, on cases that can be checked by hand.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO_SYSTEMS, assert_metrics, scores};

/// A table of labels and scores.
fn labelled(classes: &[(&str, &[f64])]) -> String {
    let mut text = "label,score\n".to_owned();
    for (label, scores) in classes {
        text.extend(scores.iter().map(|score| format!("{label},{score}\n")));
    }
    text
}

pub fn listed(report: &Value, code: &str) -> Vec<Value> {
    let listings = report["listings"].as_array().unwrap();
    let listing = listings.iter().find(|listing| listing["code"] == code);
    let rows = listing.unwrap()["rows"].as_array().unwrap();
    rows.iter()
        .map(|row| row.as_object().unwrap().values().cloned().collect())
        .collect()
}

#[test]
fn tar_never_passes_its_far_and_each_prior_has_its_cost() {
    let sandbox = Sandbox::with(&[("s", &scores(&[1., 2., 3., 4.], &[0., 1.5, 1.6, 2.5]))]);
    sandbox.gives(
        "s --metrics tar@25%,tar@24%,min_dcf@0.5,min_dcf@0.9,act_dcf@0.5",
        &[
            ("tar@0.25", 0.75),
            ("tar@0.24", 0.5),
            ("min_dcf@0.5", 0.5),
            ("min_dcf@0.9", 0.75),
            ("act_dcf@0.5", 1.0),
        ],
    );
}

const PAD: &str = "is_bonafide,attack_type,score
True,,0.2\nTrue,,0.6\nTrue,,0.7\nTrue,,0.9
False,print,0.1\nFalse,print,0.55
False,replay,0\nFalse,replay,0.1\nFalse,replay,0.3\nFalse,replay,0.8\n";

#[test]
fn apcer_is_that_of_the_worst_type_while_hter_pools_them() {
    let sandbox = Sandbox::with(&[("s", PAD)]);
    let report = sandbox.report("s --threshold 0.5 --metrics apcer,bpcer,acer,bpcer@25%,bpcer@1%");
    assert_metrics(
        &report["results"][0]["metrics"],
        &[
            ("apcer", 0.5),
            ("bpcer", 0.25),
            ("acer", 0.375),
            ("hter", 7.0 / 24.0),
            ("bpcer@0.25", 0.25),
            ("bpcer@0.01", 0.75),
        ],
    );
    assert_eq!(
        listed(&report, "attack-types"),
        [json!(["print", 2, 1, 0.5]), json!(["replay", 4, 1, 0.25])]
    );
    sandbox.gives(
        "s --threshold 0.5 --where attack_type!=print --protocol pad",
        &[("apcer", 0.25)],
    );
    sandbox.refuses("s --where 'attack_type>=0.5'", &["compares numbers"]);
}

#[test]
fn three_classes_have_three_eers_and_one_cost() {
    let text = labelled(&[
        ("target", &[2., 4.]),
        ("nontarget", &[0., 1.]),
        ("spoof", &[1.5, 3.]),
    ]);
    let sandbox = Sandbox::with(&[("s", &text)]);
    sandbox.gives("s --where label!=nontarget", &[("eer", 0.5)]);
    sandbox.gives(
        "s --protocol sasv2022",
        &[
            ("eer_interpolated", 0.0),
            ("spoof_eer", 0.5),
            ("sasv_eer", 0.25),
        ],
    );
    // At best, half of the attacks are accepted. With dearer attacks, half of the targets are missed.
    sandbox.gives("s --metrics min_adcf", &[("min_adcf", 0.25 / 0.595)]);
    sandbox.gives(
        "s --metrics min_adcf --tandem-priors 0.25,0.25,0.5 --tandem-costs 1,1,2",
        &[("min_adcf", 0.5)],
    );
}

#[test]
fn the_tandem_cost_weighs_the_countermeasure_by_the_verifier() {
    let verifier = labelled(&[
        ("target", &[1., 3., 4., 5.]),
        ("nontarget", &[0., 0., 0., 2.]),
        ("spoof", &[0., 1.]),
    ]);
    let countermeasure = labelled(&[("bonafide", &[2., 4.]), ("spoof", &[1.5, 3.])]);
    let sandbox = Sandbox::with(&[("asv", &verifier), ("cm", &countermeasure)]);
    // The verifier's threshold is 1: it misses none, and accepts 1/4 of impostors and 1/2 of attacks.
    let (of_verifier, of_attacks) = (0.095 / 4.0, 0.5 / 2.0);
    let expected = [
        (
            "min_tdcf",
            (of_verifier + of_attacks / 2.0) / (of_verifier + of_attacks),
        ),
        ("min_tdcf_2019", 0.5),
    ];
    sandbox.gives("cm --asv-scores asv", &expected);
    sandbox.gives("cm --asv-rates 0,25%,50%", &expected);
}

#[test]
fn the_tandem_eer_is_where_three_rates_meet() {
    let verifier = labelled(&[
        ("target", &[2.]),
        ("nontarget", &[0., 2.]),
        ("spoof", &[2.]),
    ]);
    let countermeasure = labelled(&[
        ("bonafide", &[0., 2., 2., 2.]),
        ("spoof", &[-1., -1., -1., 1.]),
    ]);
    // The verifier stops no attack, and the countermeasure lets a quarter through.
    Sandbox::with(&[("asv", &verifier), ("cm", &countermeasure)])
        .gives("cm --asv-scores asv --metrics t_eer", &[("t_eer", 0.25)]);
}

/// The share of each class that each cut accepts, from the lowest cut up.
fn accepted<const N: usize>(classes: [&[f64]; N]) -> Vec<[f64; N]> {
    let mut cuts = classes.concat();
    cuts.push(f64::INFINITY);
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let rejected = |scores: &[f64], cut| {
        scores.iter().filter(|&&score| score < cut).count() as f64 / scores.len() as f64
    };
    cuts.iter()
        .map(|&cut| classes.map(|scores| 1.0 - rejected(scores, cut)))
        .collect()
}

#[test]
fn costs_and_the_tandem_eer_agree_with_trying_every_cut() {
    let sandbox = Sandbox::with(&[]);
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let steps = [6, 1000][seed as usize % 2];
        // Classes of 32 make every rate exact, so that ties are ties on both sides.
        let [genuine, impostor, attack, bona_fide, spoofed] = [4, 0, 2, 3, 0].map(|shift: i32| {
            (0..32)
                .map(|_| f64::from(random.i32(0..steps) + shift * steps / 6))
                .collect::<Vec<_>>()
        });
        sandbox.write(
            "asv",
            labelled(&[
                ("target", &genuine),
                ("nontarget", &impostor),
                ("spoof", &attack),
            ]),
        );
        sandbox.write(
            "cm",
            labelled(&[("bonafide", &bona_fide), ("spoof", &spoofed)]),
        );
        let (verifier, countermeasure) = (
            accepted([&genuine, &impostor, &attack]),
            accepted([&bona_fide, &spoofed]),
        );

        let costs = verifier.iter().map(|[hit, impostor, attack]| {
            (0.9405 * (1.0 - hit) + 0.095 * impostor + 0.5 * attack) / 0.595
        });
        sandbox.gives(
            "asv --metrics min_adcf",
            &[("min_adcf", costs.fold(f64::INFINITY, f64::min))],
        );

        let (mut least_gap, mut t_eer) = (f64::INFINITY, f64::NAN);
        for &[hit, impostor, attack] in verifier
            .iter()
            .filter(|[hit, impostor, attack]| 1.0 - hit < (impostor + attack) / 2.0)
        {
            let excess = |[kept, passed]: &[f64; 2]| {
                (1.0 - kept * hit - kept * impostor / 2.0 - passed * attack / 2.0).abs()
            };
            let [kept, passed] = countermeasure
                .iter()
                .min_by(|a, b| excess(a).total_cmp(&excess(b)))
                .unwrap();
            let gap = (impostor / attack - passed / kept).abs();
            if gap < least_gap {
                (least_gap, t_eer) = (gap, attack * passed);
            }
        }
        sandbox.gives("cm --asv-scores asv --metrics t_eer", &[("t_eer", t_eer)]);
    }
}

#[test]
fn each_fold_is_judged_at_the_strictest_best_threshold_of_the_others() {
    let rows = [
        "1,0.9,a", "1,0.6,a", "0,0.5,a", "0,0.1,a", "1,0.8,b", "1,0.4,b", "0,0.3,b", "0,0.7,b",
    ];
    let mixed = [0, 4, 1, 5, 2, 6, 3, 7].map(|row| rows[row]);
    let table = |rows: [&str; 8]| format!("label,score,part\n{}\n", rows.join("\n"));
    let sandbox = Sandbox::with(&[("s", &table(rows)), ("mixed", &table(mixed))]);
    // The first fold is judged at 0.75, and the second at 0.55.
    let expected = [("accuracy", 0.625), ("accuracy_std", 0.125)];
    sandbox.gives("s --folds 2", &expected);
    sandbox.gives("mixed --folds part", &expected);
    sandbox.gives("s --folds 2 --threshold-step 0.5", &[("accuracy", 0.5)]);
}

#[test]
fn folds_follow_the_order_of_lfws_pairs() {
    let pairs = "2\t1\nAl\t1\t2\nAl\t1\tBo\t1\nCy\t1\t2\nCy\t1\tDi\t10\n";
    let scores = "Cy/Cy_0001.jpg Cy/Cy_0002.jpg 0.4\nAl/Al_0001.jpg Al/Al_0002.jpg 0.9
Cy/Cy_0001.jpg Di/Di_0010.jpg 0.3\nAl/Al_0001.jpg Bo/Bo_0001.jpg 0.2\n";
    let cut_short = &pairs[..pairs.len() - 11];
    let sandbox = Sandbox::with(&[
        ("pairs.txt", pairs),
        ("s", scores),
        ("short.txt", cut_short),
    ]);
    sandbox.gives(
        "s --dev-keys pairs.txt --protocol lfw --folds 2",
        &[("accuracy", 0.75)],
    );
    sandbox.refuses("s --dev-keys short.txt --protocol lfw", &["short.txt", "4"]);
}

#[test]
fn logistic_fusion_finds_the_log_ratios_of_a_table_of_counts() {
    // Three pairs of scores and three parameters, so the fit gives each pair its own ratio.
    let cells = [
        ("1,0,0", 1),
        ("1,1,0", 2),
        ("1,0,1", 3),
        ("0,0,0", 4),
        ("0,1,0", 1),
        ("0,0,1", 1),
    ];
    let rows: String = cells
        .map(|(row, count)| format!("{row}\n").repeat(count))
        .concat();
    let sandbox = Sandbox::with(&[("s", &format!("label,a,b\n{rows}"))]);
    let weights = listed(
        &sandbox.report("s --score-columns a b --fuse logistic"),
        "fusion",
    );
    for (row, ratio) in weights.iter().zip([8.0, 12.0, 0.25_f64]) {
        assert!(
            (row[1].as_f64().unwrap() - ratio.ln()).abs() < 1e-6,
            "{weights:?}"
        );
    }
    assert_eq!(weights.len(), 3);
}

#[test]
fn fusion_joins_by_ids_and_is_fitted_on_dev_alone() {
    let sandbox = Sandbox::with(&[
        ("a", "m m p 1\nm m q -1\nm x r 1\nm x s -1\n"),
        ("b", "m x s 10\nm x r 10\nm m q 30\nm m p 30\n"),
        ("a2", "m m p 3\nm x r 0\nm x s nan\n"),
        ("b2", "m m p 40\nm x r 0\nm x s 5\n"),
        ("lacking", "m x s 10\nm m q 30\nm m p 30\n"),
    ]);
    let results =
        sandbox.metrics("-d a b -e a2 b2 --fuse mean --write-scores dev --write-eval-scores eval");
    assert_eq!(
        sandbox.text("dev"),
        "m m p 1.0\nm m q 0.0\nm x r 0.0\nm x s -1.0\n"
    );
    assert_eq!(sandbox.text("eval"), "m m p 2.5\nm x r -1.0\nm x s NaN\n");
    assert_metrics(&results[5], &[("failed", 1.0)]);
    sandbox.refuses("a lacking --fuse mean", &["lacking", "`m r`"]);
}

#[test]
fn discarding_goes_by_the_worse_sample_of_each_genuine_trial() {
    let scores = "model,probe,label,score\na1,a2,1,0\nb1,b2,1,1\nc1,c2,1,0\nd1,d2,1,1\na1,z,0,0\n";
    let quality = "sample,q\na1,9\na2,1\nb1,2\nb2,9\nc1,3\nc2,3\nd1,4\nd2,5\n";
    let sandbox = Sandbox::with(&[
        ("s", scores),
        ("q", quality),
        ("short", &quality[..quality.len() - 5]),
    ]);
    // The FNMR is 2/4 until a quarter is discarded, and then 1/3.
    let results = sandbox.metrics("s --quality q --threshold 0.5 --discard-limit 0.5");
    assert_metrics(&results[1], &[("edc_pauc", 0.25 / 2.0 + 0.25 / 3.0)]);
    sandbox.refuses("s --quality short", &["short", "d2"]);
}

#[test]
fn groups_by_two_columns_have_a_mean_eer() {
    let text = "label,score,sex,age\n1,1,f,old\n0,2,f,old\n1,5,f,young\n0,4,f,young\n1,1,m,old\n0,0,m,old\n";
    let report = Sandbox::with(&[("s", text)]).report("s --group-by sex,age");
    assert_metrics(
        &report["results"][0]["metrics"],
        &[("eer_group_mean", 1.0 / 3.0)],
    );
    assert_eq!(report["results"][2]["group"], "f/young");
}

#[test]
fn false_matches_are_counted_between_each_two_groups() {
    let sandbox = Sandbox::with(&[
        ("s", "a a p 9\na b q 1\na c r 0\na c s 1\nc a p 0\n"),
        ("people", "subject,site\na,north\nb,north\nc,south\n"),
    ]);
    let report =
        sandbox.report("s --threshold 1 --group-by site --subject-table people --cross-groups");
    assert_eq!(
        listed(&report, "cross-groups"),
        [
            json!(["north", "north", 1.0, 1, 1]),
            json!(["north", "south", 0.5, 1, 2]),
            json!(["south", "north", 0.0, 0, 1])
        ]
    );
}

#[test]
fn changed_decisions_are_listed_with_the_new_errors_first() {
    let sandbox = Sandbox::with(&[
        ("a", "m m p 0\nm m q 2\nm x r 0\n"),
        ("b", "m x r 3\nm m q 4\nm m p 5\n"),
    ]);
    assert_eq!(
        listed(&sandbox.report("a b --threshold 1 --changes"), "changes"),
        [
            json!([3, "m", "r", "impostor", "now wrong", 0.0, 3.0]),
            json!([1, "m", "p", "genuine", "now right", 0.0, 5.0])
        ]
    );
}

#[test]
fn a_missing_input_is_named() {
    let sandbox = Sandbox::with_testdata();
    for (options, says) in [
        ("--metrics min_adcf", "attack"),
        ("--metrics spoof_eer", "attack"),
        ("--metrics min_tdcf", "--asv-scores"),
        ("--metrics t_eer", "--asv-scores"),
        ("--metrics accuracy", "--folds"),
        ("--metrics edc_pauc", "--quality"),
        ("--folds fold", "fold"),
        ("--fuse mean", "--fuse"),
    ] {
        sandbox.refuses(
            &format!("testdata/results/cnn/scores-dev {options}"),
            &[says],
        );
    }
}

#[test]
fn the_new_metrics_have_intervals_differences_and_gates() {
    let sandbox = Sandbox::with_testdata();
    let spoofing = "testdata/spoofing.csv --score-columns asv cm --asv-rates 2%,2%,50%";
    let folds = format!("{TWO_SYSTEMS} --folds 4 --quality testdata/quality.csv");
    for (inputs, keys) in [
        (
            spoofing,
            "apcer,bpcer,acer,bpcer@0.1,spoof_eer,sasv_eer,min_adcf,min_tdcf,min_tdcf_2019",
        ),
        (
            &folds,
            "tar@0.01,min_dcf@0.05,act_dcf@0.05,accuracy,edc_pauc",
        ),
    ] {
        let run = format!("{inputs} --metrics {keys}");
        let report = sandbox.report(&format!("{run} --compare --resamples 96 --report old.json"));
        let last = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .rfind(|row| row["group"].is_null())
            .unwrap();
        for key in keys.split(',') {
            let value = last["metrics"][key].as_f64().unwrap();
            let [low, high] = [0, 1].map(|end| last["intervals"][key][end].as_f64().unwrap());
            assert!(low <= value && value <= high && low < high, "{key}");
            assert!(last["metrics"][format!("delta_{key}")].is_number(), "{key}");
            sandbox.exits(1, &format!("{run} --require '{key} < 0%'"), &[]);
        }
        sandbox.exits(0, &format!("{run} --baseline old.json"), &[]);
    }
}

#[test]
fn an_attack_with_no_type_is_still_an_attack() {
    let sandbox = Sandbox::with(&[("s", &format!("{PAD}False,,0.9\n"))]);
    sandbox.gives("s --protocol pad --threshold 0.5", &[("apcer", 1.0)]);
}

#[test]
fn a_subset_is_kept_of_both_keys_however_it_is_named() {
    let trials = [
        ("target", "eval", 5, 3),
        ("target", "eval", 6, 1),
        ("nontarget", "eval", 0, 4),
        ("spoof", "eval", 7, 2),
        ("spoof", "eval", 1, 0),
        ("target", "progress", 5, 3),
        ("nontarget", "progress", 9, 3),
        ("spoof", "progress", 9, 0),
    ];
    let mut files = [const { String::new() }; 4];
    for (id, (class, subset, asv, cm)) in trials.into_iter().enumerate() {
        let (attack, liveness) = if class == "spoof" {
            ("A07", class)
        } else {
            ("bonafide", "bonafide")
        };
        files[0] += &format!("LA_1 u{id} alaw tx {attack} {liveness} notrim {subset}\n");
        files[1] += &format!("LA_1 u{id} alaw tx {attack} {class} notrim {subset}\n");
        files[2] += &format!("LA_1 u{id} {asv}\n");
        files[3] += &format!("u{id} {cm}\n");
    }
    let sandbox = Sandbox::with(&[
        ("key", &files[0]),
        ("asv-key", &files[1]),
        ("asv", &files[2]),
        ("cm", &files[3]),
    ]);
    let run = "cm --dev-keys key --asv-scores asv --asv-keys asv-key --protocol asvspoof2021";
    // The verifier's threshold is 0, which accepts all. The countermeasure passes half of the attacks.
    for options in [
        "",
        "--where 8=eval",
        "--where subset=eval",
        "--where 8!=progress",
        "--group-by 8",
    ] {
        sandbox.gives(&format!("{run} {options}"), &[("min_tdcf", 0.345 / 0.595)]);
    }
    assert_eq!(
        sandbox.metrics(&format!("{run} --group-by subset")).len(),
        3
    );
}

#[test]
fn failures_do_not_flatter_a_tandem_or_a_comparison() {
    let sandbox = Sandbox::with_testdata();
    sandbox.write(
        "s",
        sandbox.text("testdata/spoofing.csv") + "target,-,nan,1\n",
    );
    sandbox.refuses(
        "s --columns score=cm --asv-column asv",
        &["1 of its trials"],
    );

    let all = sandbox.text("testdata/results/pca/scores-dev");
    let unless_hard = |line: &str| match line.rsplit_once(' ').unwrap() {
        (ids, score) if (0.1..0.35).contains(&score.parse::<f64>().unwrap()) => {
            format!("{ids} nan\n")
        }
        _ => format!("{line}\n"),
    };
    sandbox.write("easy", all.lines().map(unless_hard).collect::<String>());
    let report = sandbox
        .report("testdata/results/pca/scores-dev easy --compare --resamples 96 --metrics eer");
    let row = &listed(&report, "comparison")[0];
    assert!(
        row[4].as_f64().unwrap() < 0.0 && row[5] == "worse, with failures as errors",
        "{row}"
    );
}

#[test]
fn to_a_countermeasure_impostors_are_bona_fide() {
    // Target against nontarget would be 50%, and either against the attacks 0% or 100%.
    let rows = "label,score\ntarget,9\ntarget,6\nnontarget,8\nnontarget,1\nspoof,7\nspoof,2\nspoof,3\nspoof,4\n";
    let sandbox = Sandbox::with(&[("three.csv", rows)]);
    let expected = [("genuine", 4.0), ("impostor", 4.0), ("eer", 0.25)];
    for options in [
        "--countermeasure",
        "--protocol pad",
        "--protocol asvspoof2019",
        "--protocol asvspoof5",
    ] {
        sandbox.gives(
            &format!("three.csv {options} --metrics genuine,impostor,eer"),
            &expected,
        );
    }
    let piped = sandbox.pipe("-d - --protocol asvspoof2019", rows.as_bytes());
    assert!(piped.stdout.contains("25.000%") && piped.stdout.contains("all bona fide rows"));

    // Without attacks, the impostors stand for them.
    sandbox.write("two.csv", "label,score\ntarget,9\nnontarget,1\n");
    sandbox.gives(
        "two.csv --countermeasure",
        &[("impostor", 1.0), ("eer", 0.0)],
    );
}
