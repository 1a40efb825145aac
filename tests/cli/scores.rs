use crate::sandbox::{Sandbox, TWO_SYSTEMS, assert_metrics, scores};

fn with_scores(genuine: &[f64], impostor: &[f64]) -> Sandbox {
    Sandbox::with(&[("s", &scores(genuine, impostor))])
}

#[test]
fn the_three_eers_differ() {
    let expected = [
        ("eer", 7.0 / 24.0),
        ("eer_interpolated", 1.0 / 3.0),
        ("eer_rocch", 0.2),
        ("auc", 10.0 / 12.0),
    ];
    with_scores(&[3.0, 6.0, 7.0], &[1.0, 2.0, 4.0, 5.0]).gives("-d s", &expected);
}

#[test]
fn each_criterion_sets_its_threshold() {
    let sandbox = with_scores(&[3.0, 6.0, 7.0], &[1.0, 2.0, 4.0, 5.0]);
    sandbox.gives("-d s -c eer", &[("threshold", 4.5)]);
    sandbox.gives("-d s -c HTER", &[("threshold", 5.5)]);
    sandbox.gives("-d s -c FAR --far-value 50%", &[("threshold", 2.5)]);
    sandbox.gives("-d s --threshold -1e-3", &[("false_matches", 4.0)]);
    sandbox.refuses("-d s -c EER --far-value 0.1", &["--far-value"]);
}

#[test]
fn the_threshold_of_dev_is_carried_to_eval() {
    let sandbox = Sandbox::with(&[
        ("d", &scores(&[6.0, 8.0], &[2.0, 4.0])),
        ("e", &scores(&[3.0, 4.5], &[1.0, 2.0])),
    ]);
    assert_metrics(
        &sandbox.metrics("-d d -e e")[1],
        &[("threshold", 5.0), ("fnmr", 1.0), ("eer", 0.0)],
    );
}

#[test]
fn failures_count_as_rejections_only_in_far_and_frr() {
    let expected = [
        ("failed", 3.0),
        ("fnmr", 0.0),
        ("frr", 0.5),
        ("fmr", 0.5),
        ("far", 1.0 / 3.0),
    ];
    with_scores(&[5.0, 6.0, f64::NAN, f64::NAN], &[1.0, 4.0, f64::NAN])
        .gives("-d s --threshold 3", &expected);
}

#[test]
fn distances_are_noted_but_never_flipped_unasked() {
    let sandbox = with_scores(&[1.0, 2.0], &[4.0, 5.0]);
    sandbox.exits(0, "-d s", &["--distance"]);
    sandbox.gives("-d s", &[("auc", 0.0)]);
    sandbox.gives("-d s --distance", &[("auc", 1.0), ("threshold", 3.0)]);
    sandbox.gives(
        "-d s --distance --threshold 2",
        &[("fnmr", 0.0), ("fmr", 0.0)],
    );
}

#[test]
fn costs_follow_their_settings() {
    let sandbox = with_scores(&[0.0, 2.0], &[-1.0, 1.0]);
    sandbox.gives(
        "-d s -m --p-target 0.5 --c-miss 3",
        &[("min_dcf_raw", 0.25), ("min_dcf", 0.5), ("act_dcf", 1.0)],
    );
    assert_eq!(
        sandbox.report("-d s -m --cost 0.99"),
        sandbox.report("-d s -m")
    );
    with_scores(&[0.0], &[0.0]).gives("-d s -x", &[("cllr", 1.0), ("min_cllr", 1.0)]);
}

#[test]
fn a_tie_and_a_failed_mate_both_lose_their_rank() {
    let sandbox = Sandbox::with(&[(
        "s",
        "a a 1 1\nb a 1 1\nb b 1 9\na b 1 2\na a 2 nan\nb a 2 0\na c 3 5\nb c 3 4\n",
    )]);
    sandbox.gives(
        "-d s --rank 1 2",
        &[
            ("probes", 3.0),
            ("unmated_probes", 1.0),
            ("rank@1", 1.0 / 3.0),
            ("rank@2", 2.0 / 3.0),
        ],
    );
}

#[test]
fn a_printed_threshold_gives_the_same_counts() {
    let sandbox = with_scores(&[0.500_000_003, 0.9], &[0.1, 0.500_000_001]);
    let table = sandbox.run("-d s --metrics threshold").stdout;
    let printed = table
        .lines()
        .find_map(|line| line.strip_prefix("Threshold"))
        .unwrap()
        .trim();
    sandbox.gives(&format!("-d s --threshold {printed}"), &[("hter", 0.0)]);
}

#[test]
fn row_order_threads_and_the_memory_limit_change_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = Vec::new();
    for (model, probe) in (0..60).flat_map(|model| (0..600).map(move |probe| (model, probe))) {
        let score = random.f64() + if model == probe % 70 { 0.8 } else { 0.0 };
        rows.push(format!(
            "s{model},s{},p{probe},g{},{score:.5}\n",
            probe % 70,
            probe % 3
        ));
    }
    let sandbox = Sandbox::with(&[("s", &rows.concat())]);
    let plain = "-d s --columns model,subject,probe,site,score -x -m --curves c.csv";
    let analysed = format!("{plain} -r --fpir 0.1 --group-by site --calibrate --ci --resamples 20");
    let outputs = |arguments: &str| (sandbox.report(arguments), sandbox.text("c.csv"));
    let expected = [
        outputs(&format!("{plain} --threads 1")),
        outputs(&format!("{analysed} --threads 1")),
    ];
    random.shuffle(&mut rows);
    sandbox.write("s", rows.concat());
    assert!(outputs(&format!("{analysed} --threads 3")) == expected[1]);
    assert!(outputs(&format!("{plain} --threads 3 --max-memory 200K")) == expected[0]);
    sandbox.exits(
        0,
        &format!("{plain} --max-memory 200K -v"),
        &["temporary file"],
    );
    sandbox.refuses(
        &format!("{plain} --ci --max-memory 200K"),
        &["--ci needs more memory", "--max-memory"],
    );
}

#[test]
fn threads_change_nothing_in_a_join_with_a_key() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut scored, mut key) = (String::new(), Vec::new());
    for trial in 0..30_000 {
        let (ids, is_genuine) = (
            format!("-m{} probe{}", trial % 50, trial / 50),
            trial % 7 == 0,
        );
        scored += &format!(
            "{ids} {:.4}\n",
            random.f64() + if is_genuine { 0.5 } else { 0.0 }
        );
        key.push(format!("{ids} {}\n", u8::from(is_genuine)));
    }
    random.shuffle(&mut key);
    let key = key.concat();
    let sandbox = Sandbox::with(&[
        ("r/a/scores-dev", &scored),
        ("r/b/scores-dev", &scored),
        ("k", &key),
    ]);
    let outputs = |threads: u8| {
        let options = format!("--calibrate --write-scores w --worst 3 -r --threads {threads}");
        (
            sandbox.report(&format!("-d r/a/scores-dev --dev-keys k {options}")),
            sandbox.text("w"),
        )
    };
    let expected = outputs(1);
    assert!(outputs(3) == expected);
    assert!(
        expected
            .1
            .starts_with("model,probe,label,score\n-m0,probe0,genuine,"),
        "{}",
        &expected.1[..80]
    );
    let piped = sandbox.pipe(
        "collect r --dev-keys - --threads 2 --format csv",
        key.as_bytes(),
    );
    assert_eq!(
        piped.stdout,
        sandbox
            .run("collect r --dev-keys k --threads 1 --format csv")
            .stdout
    );
    assert_eq!(piped.status, Some(0));
}

#[test]
fn a_temporary_file_that_cannot_be_written_is_an_error() {
    let sandbox = with_scores(&[1.0], &(0..2000).map(f64::from).collect::<Vec<_>>());
    let mut command = sandbox.command("-d s --max-memory 4K");
    let output = command
        .env("TMPDIR", "absent")
        .env("TMP", "absent")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("TMPDIR"));
}

#[test]
fn plots_are_the_same_every_time_with_a_page_for_each_set() {
    let sandbox = Sandbox::with_testdata();
    let draw = || {
        sandbox.exits(
            0,
            &format!("{TWO_SYSTEMS} -l PCA CNN --roc r.pdf --det d.svg --cmc c.png"),
            &[],
        );
        ["r.pdf", "d.svg", "c.png"].map(|name| sandbox.bytes(name))
    };
    assert!(draw() == draw());
    assert!(
        String::from_utf8_lossy(&sandbox.bytes("r.pdf"))
            .replace(' ', "")
            .contains("/Count2")
    );
    for text in [
        "DET, development set",
        "DET, evaluation set",
        ">PCA<",
        ">CNN<",
        ">EER<",
    ] {
        assert!(sandbox.text("d.svg").contains(text), "{text}");
    }
    assert!(
        image::load_from_memory(&sandbox.bytes("c.png"))
            .is_ok_and(|image| image.width() > 2 * image.height())
    );
}

#[test]
fn every_figure_can_be_drawn_for_extreme_scores() {
    let infinite = [f64::INFINITY, f64::NEG_INFINITY];
    let cases: [(&[f64], &[f64]); 5] = [
        (&[2.0], &[1.0]),
        (&[1.0], &[1.0]),
        (&infinite, &infinite),
        (&[f64::MAX], &[f64::MIN, 0.0]),
        (&[5e-324], &[0.0]),
    ];
    for (genuine, impostor) in cases {
        let sandbox = with_scores(genuine, impostor);
        sandbox.exits(0, "-d s -e s -x -r --ci --resamples 5 --report r.html", &[]);
        let page = sandbox.text("r.html");
        assert!(
            page.split(" d=\"").skip(1).all(|path| !path
                .split('"')
                .next()
                .unwrap()
                .contains(['N', 'i']))
        );
    }
}

#[test]
fn an_output_is_checked_first_and_never_replaces_an_input() {
    let sandbox = Sandbox::with(&[("s.csv", &scores(&[1.0], &[0.0])), ("old.json", "old")]);
    sandbox.refuses("-d s.csv --report ./s.csv", &["overwrite"]);
    sandbox.refuses("-d absent --roc nowhere/roc.pdf", &["nowhere"]);
    sandbox.refuses("-d s.csv --roc a.pdf --det a.pdf", &["two outputs"]);
    sandbox.refuses("-d absent --report old.json", &["absent"]);
    assert_eq!(
        (sandbox.text("s.csv"), sandbox.text("old.json")),
        (scores(&[1.0], &[0.0]), "old".to_owned())
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with(&[]);
    let mut child = sandbox.command("-d -").spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(
        &mut child.stdin.take().unwrap(),
        scores(&[1.0], &[0.0]).as_bytes(),
    )
    .unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_binary_describes_itself() {
    let sandbox = Sandbox::with(&[]);
    for (arguments, text) in [
        ("completions zsh", "--dev-files"),
        ("man", ".TH evaluate"),
        ("man match", "FEATURES"),
        ("licenses", "Bitstream"),
    ] {
        assert!(
            sandbox.exits(0, arguments, &[]).stdout.contains(text),
            "{arguments}"
        );
    }
}

#[test]
fn a_plot_of_facereclib_needs_no_extension() {
    let sandbox = Sandbox::with_testdata();
    sandbox.exits(0, "-d testdata/results/cnn/scores-dev -R roc -D det", &[]);
    assert!(sandbox.bytes("roc").starts_with(b"%PDF") && sandbox.bytes("det").starts_with(b"%PDF"));
}

#[test]
fn the_short_help_shows_a_row_and_the_long_one_every_option() {
    let sandbox = Sandbox::with(&[]);
    let (short, long) = (
        sandbox.exits(0, "-h", &[]).stdout,
        sandbox.exits(0, "--help", &[]).stdout,
    );
    assert!(short.lines().count() < 100 && short.contains("alice/2.jpg"));
    assert!(!short.contains("--tandem-costs") && long.contains("--tandem-costs"));
}

#[test]
fn a_key_join_past_the_memory_limit_gives_the_same_results() {
    let trials = || (0..60_000_u64).map(|trial| (trial % 200, trial / 200));
    let key: String = trials()
        .map(|(model, probe)| format!("m{model} p{probe} {}\n", u8::from((model + probe) % 9 == 0)))
        .collect();
    let scores: String = trials()
        .rev()
        .map(|(model, probe)| {
            format!(
                "m{model} p{probe} 0.{}\n",
                (model * 7919 + probe * 31) % 9973
            )
        })
        .collect();
    let sandbox = Sandbox::with(&[("key", &key), ("s", &scores)]);
    let run = "s --dev-keys key --threads 2";
    sandbox.exits(0, &format!("{run} --max-memory 2M -v"), &["temporary file"]);
    assert_eq!(
        sandbox.metrics(&format!("{run} --max-memory 2M")),
        sandbox.metrics(run)
    );
}
